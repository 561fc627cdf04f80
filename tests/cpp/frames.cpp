// Conversions are held to laws that are true in any frame, in all 48 ways to name the axes.
#include <cstdlib>

#include "support.hpp"

using gault::Axis;
using gault::Frame;
using gault::make;
using Vec = gault_vec3;

static Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec operator*(Vec a, double b) { return {a.x * b, a.y * b, a.z * b}; }
static Vec operator-(Vec a, Vec b) { return a + b * -1.0; }
static double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vec cross(Vec a, Vec b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static Vec rotate(gault_quat q, Vec v) {
  const Vec axis{q.x, q.y, q.z};
  return v + cross(axis, cross(axis, v) + v * q.w) * 2.0;
}
static Vec times(const gault_inertia &i, Vec v) {
  return {dot({i.xx, i.xy, i.xz}, v), dot({i.xy, i.yy, i.yz}, v), dot({i.xz, i.yz, i.zz}, v)};
}

static Vec along(Axis axis) {
  const int code = static_cast<int>(axis), index = std::abs(code);
  return Vec{double(index == 1), double(index == 2), double(index == 3)} * (code < 0 ? -1.0 : 1.0);
}

// A frame, beside what it was made from: gault's axes as the host sees them, and the unit.
struct Host {
  Frame frame;
  Vec x, y, up;
  double unit;

  Host(Axis gault_x, Axis gault_y, Axis gault_z, double metres)
      : frame(gault_x, gault_y, gault_z, metres),
        x(along(gault_x)),
        y(along(gault_y)),
        up(along(gault_z)),
        unit(metres) {}

  Vec point(Vec p) const { return (x * p.x + y * p.y + up * p.z) * (1.0 / unit); }
  Vec column_axis() const { return up.x != 0.0 ? Vec{0, 1, 0} : Vec{1, 0, 0}; }
  Vec row_axis() const { return up.z != 0.0 ? Vec{0, 1, 0} : Vec{0, 0, 1}; }
  Vec height_axis() const { return up * (up.x + up.y + up.z); }
  Vec grid_point(gault::GridSize size, std::size_t index, double spacing) const {
    return column_axis() *
               (spacing * (double(index % size.columns) - double(size.columns - 1) / 2)) +
           row_axis() * (spacing * (double(index / size.columns) - double(size.rows - 1) / 2));
  }
};

static std::vector<Host> hosts() {
  std::vector<Host> all;
  const int codes[] = {1, 2, 3, -1, -2, -3};
  for (int x : codes) {
    for (int y : codes) {
      for (int z : codes) {
        if (std::abs(x * y * z) != 6) continue;
        all.emplace_back(Axis(x), Axis(y), Axis(z), all.size() % 3 ? 0.01 : 1.0);
      }
    }
  }
  CHECK(all.size() == 48);
  return all;
}

static const gault_body_state moving{
    {1.0, -2.0, 3.0}, {0.1, 0.7, -0.5, 0.5}, {0.4, 0.5, -0.6}, {-0.7, 0.8, 1.9}};
static const gault_wrench pushing{{10.0, 20.0, -35.0}, {-4.0, 5.0, 7.0}};
static const Vec arm{0.3, -0.9, 0.2};

TEST(the_named_frames_are_as_documented) {
  const auto seen = [](const Frame &frame) { return frame.to_host().vector({1, 2, 3}); };
  CHECK(near(seen(Frame::z_up_right_handed()), {1, 2, 3}));
  CHECK(near(seen(Frame::y_up_right_handed()), {1, 3, -2}));
  CHECK(near(seen(Frame::y_up_left_handed()), {1, 3, 2}));
  CHECK(near(seen(Frame::z_up_left_handed(0.01)), {100, -200, 300}));
}

TEST(impossible_frames_and_grids_are_refused) {
  const gault_status invalid = GAULT_ERROR_INVALID_VALUE;
  CHECK(throws(invalid, "once", [] { Frame(Axis::x, Axis::minus_x, Axis::z); }));
  CHECK(throws(invalid, "once", [] { Frame(Axis::x, Axis::y, Axis{}); }));
  for (double unit : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
    CHECK(throws(invalid, "unit", [&] { Frame::y_up_left_handed(unit); }));
  }
  const Frame frame = Frame::y_up_right_handed();
  CHECK(throws(invalid, "5 heights",
               [&] { frame.to_gault().heights(std::vector<float>(5), {2, 2}); }));
  CHECK(frame.to_gault().heights(std::vector<float>(), {0, 0}).empty());
}

TEST(a_point_of_a_body_is_and_moves_the_same_on_both_sides) {
  for (const Host &host : hosts()) {
    const gault_body_state state = host.frame.to_host().state(moving);
    const Vec ours = rotate(moving.orientation, arm);
    const Vec theirs = rotate(state.orientation, host.point(arm));
    CHECK(near(state.position + theirs, host.point(moving.position + ours)));
    CHECK(near(state.velocity + cross(state.angular_velocity, theirs),
               host.point(moving.velocity + cross(moving.angular_velocity, ours))));
    const gault_body_state back = host.frame.to_gault().state(state);
    CHECK(near(back.position, moving.position) && near(back.velocity, moving.velocity));
    CHECK(near(rotate(back.orientation, arm), ours));
    CHECK(near(back.angular_velocity, moving.angular_velocity));
  }
}

TEST(power_and_moments_are_the_same_on_both_sides) {
  const auto power = [](const gault_wrench &wrench, const gault_body_state &state) {
    return dot(wrench.force, state.velocity) + dot(wrench.torque, state.angular_velocity);
  };
  for (const Host &host : hosts()) {
    const gault::Conversion &out = host.frame.to_host(), &in = host.frame.to_gault();
    const double watt = host.unit * host.unit;
    CHECK(near(power(out.wrench(pushing), out.state(moving)) * watt, power(pushing, moving)));
    CHECK(near(power(in.wrench(pushing), in.state(moving)), power(pushing, moving) * watt));
    CHECK(near(out.torque(cross(arm, pushing.force)),
               cross(host.point(arm), host.point(pushing.force))));
  }
}

TEST(inertia_is_that_of_the_converted_masses) {
  const auto of_unit_mass = [](Vec r) {
    return gault_inertia{r.y * r.y + r.z * r.z,
                         r.x * r.x + r.z * r.z,
                         r.x * r.x + r.y * r.y,
                         -r.x * r.y,
                         -r.x * r.z,
                         -r.y * r.z};
  };
  for (const Host &host : hosts()) {
    const gault_inertia inertia = host.frame.to_gault().inertia(of_unit_mass(host.point(arm)));
    const Vec spin = moving.angular_velocity;
    CHECK(near(times(inertia, spin), cross(arm, cross(spin, arm))));
  }
}

TEST(sizes_stay_positive_and_directions_stay_unit) {
  for (const Host &host : hosts()) {
    const gault::Conversion &out = host.frame.to_host();
    const Vec corner = host.point({1, 2, 3});
    CHECK(near(out.size({1, 2, 3}), {std::abs(corner.x), std::abs(corner.y), std::abs(corner.z)}));
    CHECK(near(out.direction({0, 0, 1}), host.up));
    CHECK(out.mirrors() == (dot(cross(host.x, host.y), host.up) < 0.0));
  }
}

TEST(degrees_give_the_same_rotation_even_at_a_pitch_of_90) {
  CHECK(near(gault::to_degrees(gault::from_degrees({10, -20, 170})), {10, -20, 170}));
  for (double pitch : {-90.0, -89.9999999, -30.0, 0.0, 90.0, 135.0}) {
    for (double scale : {1.0, -3.0}) {
      const gault_quat q = gault::from_degrees({-140.0, pitch, 75.0});
      const Vec angles = gault::to_degrees({q.w * scale, q.x * scale, q.y * scale, q.z * scale});
      CHECK(near(rotate(gault::from_degrees(angles), arm), rotate(q, arm)));
    }
  }
}

static double slope(double x, double y) { return 0.2 * x - 0.1 * y; }

// The host lays out a tilted plane in its own terms, and hands it over.
static gault_terrain_id add_slope(gault::World &world, const Host &host) {
  const gault::GridSize size{7, 5};
  std::vector<double> theirs(size.columns * size.rows);
  for (std::size_t at = 0; at < theirs.size(); at++) {
    const Vec p = host.grid_point(size, at, 1.0);
    const double x = dot(p, host.x), y = dot(p, host.y);
    theirs[at] = dot(host.point({x, y, slope(x, y)}), host.height_axis());
  }
  const gault::Conversion &in = host.frame.to_gault();
  const std::vector<double> ours = in.heights(theirs, size);
  auto grid = make<gault_height_grid_def>();
  grid.values = ours.data();
  grid.columns = in.grid(size).columns;
  grid.rows = in.grid(size).rows;
  grid.spacing.x = grid.spacing.y = in.length(1.0 / host.unit);
  auto site = make<gault_terrain_def>();
  site.size = {3.6, 2.0};
  site.heights = &grid;
  return world.add_terrain("ground", world.add_soil("dirt", gault::library_soil("dirt-1")), site);
}

TEST(a_height_field_follows_the_regions_that_change) {
  gault::World world;
  auto site = make<gault_terrain_def>();
  site.size = {7.0, 3.7};
  site.position = {5.0, -3.0, 1.0};
  const auto ground =
      world.add_terrain("ground", world.add_soil("dirt", make<gault_soil_def>()), site);
  const gault::Snapshot level = world.snapshot();
  const std::vector<Host> all = hosts();
  std::vector<gault::HeightField<float>> fields;
  for (const Host &host : all) fields.emplace_back(world, ground, host.frame);
  world.set_heights(ground, {66, 2, 3, 2}, {1.01, 1.02, 1.03, 1.04, 1.05, 1.06});

  for (std::size_t which = 0; which < all.size(); which++) {
    const Host &host = all[which];
    gault::HeightField<float> &field = fields[which];
    const std::vector<float> before = field.values();
    const float *address = field.values().data();
    const std::vector<gault_region> regions = field.refresh(world);
    CHECK(field.values().data() == address && field.refresh(world).empty());
    std::size_t changed = 0, fetched = 0;
    for (const gault_region &region : regions) {
      for (std::size_t cell = 0; cell < region.columns * region.rows; cell++, fetched++) {
        const std::size_t at = (region.row + cell / region.columns) * field.size().columns +
                               region.column + cell % region.columns;
        if (field.values().at(at) == before[at]) continue;
        changed++;
        const Vec p = field.center() + host.grid_point(field.size(), at, field.spacing()) +
                      host.height_axis() * field.values()[at];
        const Vec q = p * host.unit;
        CHECK(near(dot(q, host.up), world.height(ground, {dot(q, host.x), dot(q, host.y)}), 1e-6));
      }
    }
    CHECK(changed == 6 && fetched < before.size());
  }
  world.restore(level);
  fields[0].refresh(world);
  CHECK(fields[0].values() == std::vector<float>(70 * 37, 1.0f));
}

// An explicit host, wholly in its own frame, drops a ball on the slope. Gives where it has rolled
// to.
static Vec drop(const Host &host) {
  const double mass = 50.0, radius = 0.3, step = 1.0 / 60.0;
  gault::World world;
  const gault_terrain_id ground = add_slope(world, host);
  CHECK(near(world.height(ground, {1.2, -0.7}), slope(1.2, -0.7), 1e-9));
  auto shape = make<gault_shape_def>();
  shape.kind = GAULT_SHAPE_SPHERE;
  shape.radius = radius;
  auto def = make<gault_body_def>();
  def.motion = GAULT_MOTION_COUPLED;
  def.mass = mass;
  const gault_body_id ball = world.add_body("ball", def, {shape});

  const double inertia = 0.4 * mass * std::pow(radius / host.unit, 2);
  gault_body_state state{host.point({0.0, 0.0, 0.35}), {1.0, 0.0, 0.0, 0.0}, {}, {}};
  for (int count = 0; count < 40; count++) {
    world.drive(ball, host.frame.to_gault().state(state));
    world.step(step);
    const gault_wrench wrench = host.frame.to_host().wrench(world.wrench(ball));
    state.velocity =
        state.velocity + (wrench.force * (1 / mass) - host.up * (9.81 / host.unit)) * step;
    state.angular_velocity = state.angular_velocity + wrench.torque * (step / inertia);
    state.position = state.position + state.velocity * step;
  }
  const Vec normal = host.point({-0.2, 0.1, 1.0});
  const Vec contact = normal * (-radius / host.unit / std::sqrt(dot(normal, normal)));
  const Vec slide = state.velocity + cross(state.angular_velocity, contact);
  CHECK(dot(slide, slide) < 0.01 * dot(state.velocity, state.velocity));
  return Vec{dot(state.position, host.x), dot(state.position, host.y),
             dot(state.position, host.up)} *
         host.unit;
}

TEST(a_ball_rolls_down_a_slope_the_same_in_every_frame) {
  const Vec plain = drop({Axis::x, Axis::y, Axis::z, 1.0});
  CHECK(plain.x < -0.1 && near(plain.y / plain.x, -0.5, 0.1));
  for (const Host &host : hosts()) CHECK(near(drop(host) - plain, {}, 1e-6));
}
