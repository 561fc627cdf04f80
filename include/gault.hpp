// gault for C++17, in one header over gault.h. SPDX-License-Identifier: MIT OR Apache-2.0
//
// docs/cpp.md is the guide, and gault.h describes every struct and call.

#ifndef GAULT_HPP
#define GAULT_HPP

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "gault.h"

namespace gault {

// Errors and definitions ==========================================================================

/// A call that failed. `what()` is the library's reason.
class Error : public std::runtime_error {
 public:
  Error(gault_status status, const std::string &reason)
      : std::runtime_error(reason), status_(status) {}

  gault_status status() const noexcept { return status_; }

 private:
  gault_status status_;
};

/// Throws unless the C call that has just given `status` worked.
inline void check(gault_status status) {
  if (status != GAULT_OK) throw Error(status, gault_last_error());
}

namespace detail {

template <class T, class Function, class... Arguments>
T get(Function function, Arguments... arguments) {
  T result{};
  if constexpr (std::is_invocable_v<Function, Arguments..., T *, std::size_t>) {
    check(function(arguments..., &result, sizeof result));
  } else {
    check(function(arguments..., &result));
  }
  return result;
}

template <class T, class Function, class... Arguments>
std::vector<T> list(Function function, Arguments... arguments) {
  std::size_t count = 0;
  const auto read = [&](T *items, std::size_t capacity) {
    if constexpr (std::is_invocable_v<Function, Arguments..., T *, std::size_t, std::size_t *>) {
      check(function(arguments..., items, capacity, &count));
    } else {
      check(function(arguments..., items, sizeof(T), capacity, &count));
    }
  };
  read(nullptr, 0);
  std::vector<T> items(count);
  if (count > 0) read(items.data(), items.size());
  items.resize(count);
  return items;
}

inline std::vector<const char *> c_strings(const std::vector<std::string> &texts) {
  std::vector<const char *> pointers;
  for (const std::string &text : texts) pointers.push_back(text.c_str());
  return pointers;
}

// A region that is too large is the library's to refuse, so it must not be allocated first.
template <class Info>
std::vector<double> room_for(gault_region region, const Info &whole) {
  const bool fits = region.columns <= whole.columns && region.rows <= whole.rows;
  return std::vector<double>(fits ? region.columns * region.rows : 0);
}

struct Destroy {
  void operator()(gault_world *world) const noexcept { gault_world_destroy(world); }
  void operator()(gault_scene *scene) const noexcept { gault_scene_destroy(scene); }
  void operator()(gault_snapshot *snapshot) const noexcept { gault_snapshot_destroy(snapshot); }
};

}  // namespace detail

/// A definition with its defaults, such as `make<gault_body_def>()`.
template <class Def>
Def make() = delete;

#define GAULT_DEFAULTS(kind)                                            \
  template <>                                                           \
  inline gault_##kind##_def make<gault_##kind##_def>() {                \
    return detail::get<gault_##kind##_def>(gault_##kind##_def_default); \
  }
GAULT_DEFAULTS(bed)
GAULT_DEFAULTS(belt)
GAULT_DEFAULTS(body)
GAULT_DEFAULTS(bond)
GAULT_DEFAULTS(brake)
GAULT_DEFAULTS(check_valve)
GAULT_DEFAULTS(clutch)
GAULT_DEFAULTS(converter)
GAULT_DEFAULTS(cylinder)
GAULT_DEFAULTS(differential)
GAULT_DEFAULTS(engine)
GAULT_DEFAULTS(exact)
GAULT_DEFAULTS(field)
GAULT_DEFAULTS(filter)
GAULT_DEFAULTS(gear)
GAULT_DEFAULTS(gearbox)
GAULT_DEFAULTS(height_grid)
GAULT_DEFAULTS(hydraulic_motor)
GAULT_DEFAULTS(joint)
GAULT_DEFAULTS(joint_set)
GAULT_DEFAULTS(layer)
GAULT_DEFAULTS(line)
GAULT_DEFAULTS(motor)
GAULT_DEFAULTS(particle)
GAULT_DEFAULTS(path_point)
GAULT_DEFAULTS(pump)
GAULT_DEFAULTS(relief_valve)
GAULT_DEFAULTS(rock)
GAULT_DEFAULTS(shaft)
GAULT_DEFAULTS(shape)
GAULT_DEFAULTS(simulation)
GAULT_DEFAULTS(soil)
GAULT_DEFAULTS(soil_region)
GAULT_DEFAULTS(solid)
GAULT_DEFAULTS(source)
GAULT_DEFAULTS(surcharge)
GAULT_DEFAULTS(tank)
GAULT_DEFAULTS(teeth)
GAULT_DEFAULTS(terrain)
GAULT_DEFAULTS(tool)
GAULT_DEFAULTS(track)
GAULT_DEFAULTS(valve)
GAULT_DEFAULTS(wheel)
#undef GAULT_DEFAULTS

/// The library's soil called `name`, such as "dirt-1".
inline gault_soil_def library_soil(const std::string &name) {
  return detail::get<gault_soil_def>(gault_soil_def_library, name.c_str());
}

/// The orientation for a definition's `rotation_deg`.
inline gault_quat from_degrees(gault_vec3 rotation_deg) {
  return detail::get<gault_quat>(gault_quat_from_degrees, rotation_deg);
}

/// A definition's `rotation_deg` for an orientation, which need not be of unit length.
inline gault_vec3 to_degrees(gault_quat orientation) {
  constexpr double degrees = 180.0 / 3.14159265358979323846;
  const auto [w, x, y, z] = orientation;
  // At a pitch of 90 degrees either way one of these is noise, and also has no effect.
  const double half_sum = std::atan2(z + x, w - y), half_difference = std::atan2(z - x, w + y);
  const double pitch = 2.0 * std::atan2(std::hypot(w + y, z - x), std::hypot(w - y, z + x));
  return {std::remainder((half_sum - half_difference) * degrees, 360.0), pitch * degrees - 90.0,
          std::remainder((half_sum + half_difference) * degrees, 360.0)};
}

// Scenes, snapshots and worlds ====================================================================

/// A scene file, read and checked.
class Scene {
 public:
  /// Each override is "KEY=VALUE".
  explicit Scene(const std::string &path, const std::vector<std::string> &overrides = {}) {
    const auto texts = detail::c_strings(overrides);
    scene_.reset(
        detail::get<gault_scene *>(gault_scene_load, path.c_str(), texts.data(), texts.size()));
  }
  /// From the `toml` of a scene that stands at `path`, though no file need be there.
  static Scene parse(const std::string &toml, const std::string &path = "<scene>",
                     const std::vector<std::string> &overrides = {}) {
    const auto texts = detail::c_strings(overrides);
    return Scene(detail::get<gault_scene *>(gault_scene_create_from_text, toml.c_str(),
                                            path.c_str(), texts.data(), texts.size()));
  }

  gault_scene *handle() noexcept { return scene_.get(); }
  const gault_scene *handle() const noexcept { return scene_.get(); }

  gault_scene_info info() const {
    return detail::get<gault_scene_info>(gault_scene_get_info, handle());
  }
  /// What was doubtful in it, though not wrong.
  std::vector<std::string> warnings() const {
    std::vector<std::string> all(info().warning_count);
    for (std::size_t index = 0; index < all.size(); index++) {
      all[index] = detail::list<char>(gault_scene_read_warning, handle(), index).data();
    }
    return all;
  }
  std::vector<gault_parameter> parameters() const {
    return detail::list<gault_parameter>(gault_scene_list_parameters, handle());
  }
  void set_parameter(const std::string &name, double value) {
    check(gault_scene_set_parameter(handle(), name.c_str(), value));
  }

 private:
  explicit Scene(gault_scene *scene) noexcept : scene_(scene) {}

  std::unique_ptr<gault_scene, detail::Destroy> scene_;
};

/// A world's whole state, from `World::snapshot`. It may outlive that world.
class Snapshot {
 public:
  /// Reads what `World::save_file` wrote.
  static Snapshot load(const std::string &path) {
    return Snapshot(detail::get<gault_snapshot *>(gault_snapshot_load, path.c_str()));
  }

  const gault_snapshot *handle() const noexcept { return snapshot_.get(); }

 private:
  friend class World;
  explicit Snapshot(gault_snapshot *snapshot) noexcept : snapshot_(snapshot) {}

  std::unique_ptr<gault_snapshot, detail::Destroy> snapshot_;
};

/// Machines and ground, stepped together. All that goes in and out is in gault's frame and units.
class World {
 public:
  using Log = std::function<void(gault_log_level level, const char *message)>;

  World() : World(make<gault_simulation_def>()) {}
  explicit World(const gault_simulation_def &def)
      : world_(detail::get<gault_world *>(gault_world_create, &def)) {}
  explicit World(const Scene &scene)
      : world_(detail::get<gault_world *>(gault_world_create_from_scene, scene.handle())) {}
  explicit World(const Snapshot &snapshot)
      : world_(detail::get<gault_world *>(gault_world_create_from_snapshot, snapshot.handle())) {}
  /// From the bytes of `save`.
  explicit World(const std::vector<std::byte> &state)
      : world_(detail::get<gault_world *>(gault_world_create_from_state, state.data(),
                                          state.size())) {}

  // Any C function that takes a world first ------------------------------------------------------

  gault_world *handle() noexcept { return world_.get(); }
  const gault_world *handle() const noexcept { return world_.get(); }

  /// Calls `function` on this world, and throws if it fails.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) {
    check(function(handle(), arguments...));
  }
  /// The same for one that ends with a result, and perhaps its size. Leave those out.
  template <class T, class Function, class... Arguments>
  T get(Function function, Arguments... arguments) const {
    return detail::get<T>(function, handle(), arguments...);
  }
  /// The same for one that lists things. Leave out the array and all after it.
  template <class T, class Function, class... Arguments>
  std::vector<T> list(Function function, Arguments... arguments) const {
    return detail::list<T>(function, handle(), arguments...);
  }
  /// The same for a `gault_world_add_*`. Leave out the id.
  template <class Id, class Function, class... Arguments>
  Id add(Function function, const std::string &name, Arguments... arguments) {
    return detail::get<Id>(function, handle(), name.c_str(), arguments...);
  }

  // Stepping -------------------------------------------------------------------------------------

  void step(double duration) { call(gault_world_step, duration); }
  void follow_paths(double duration) { call(gault_world_follow_paths, duration); }
  double time() const { return get<double>(gault_world_get_time); }
  gault_statistics statistics() const { return get<gault_statistics>(gault_world_get_statistics); }
  void set_threads(std::size_t threads) { call(gault_world_set_threads, threads); }

  /// An empty `log` ends logging. An exception cannot cross the library, so one that leaves `log`
  /// ends the program.
  void set_log(Log log) {
    auto kept = log ? std::make_unique<Log>(std::move(log)) : nullptr;
    call(gault_world_set_log, kept ? &forward : nullptr, kept.get());
    log_ = std::move(kept);
  }
  /// The warnings that no log has had, oldest first.
  std::vector<std::string> take_warnings() {
    std::vector<std::string> taken;
    for (;;) {
      const std::vector<char> text = detail::list<char>(gault_world_take_warning, handle());
      if (text.empty()) return taken;
      taken.emplace_back(text.data());
    }
  }

  // Ground ---------------------------------------------------------------------------------------

  gault_soil_id add_soil(const std::string &name, const gault_soil_def &def) {
    return add<gault_soil_id>(gault_world_add_soil, name, &def);
  }
  gault_terrain_id add_terrain(const std::string &name, gault_soil_id soil,
                               const gault_terrain_def &def) {
    return add<gault_terrain_id>(gault_world_add_terrain, name, soil, &def);
  }
  gault_solid_id add_solid(const std::string &name, gault_soil_id soil,
                           const gault_solid_def &def) {
    return add<gault_solid_id>(gault_world_add_solid, name, soil, &def);
  }
  gault_soil_id find_soil(const std::string &name) const {
    return get<gault_soil_id>(gault_world_find_soil, name.c_str());
  }
  gault_terrain_id find_terrain(const std::string &name) const {
    return get<gault_terrain_id>(gault_world_find_terrain, name.c_str());
  }
  std::vector<gault_terrain_id> terrains() const {
    return list<gault_terrain_id>(gault_world_list_terrains);
  }
  gault_terrain_info info(gault_terrain_id terrain) const {
    return get<gault_terrain_info>(gault_terrain_get_info, terrain);
  }
  gault_soil_mass mass(gault_terrain_id terrain) const {
    return get<gault_soil_mass>(gault_terrain_get_mass, terrain);
  }
  double height(gault_terrain_id terrain, gault_vec2 position) const {
    return get<double>(gault_terrain_get_height, terrain, position);
  }
  std::vector<double> heights(gault_terrain_id terrain, gault_region region) const {
    std::vector<double> values = detail::room_for(region, info(terrain));
    check(gault_terrain_read_heights(handle(), terrain, region, values.data(), values.size()));
    return values;
  }
  void set_heights(gault_terrain_id terrain, gault_region region,
                   const std::vector<double> &values) {
    call(gault_terrain_set_heights, terrain, region, values.data(), values.size());
  }
  std::uint64_t revision(gault_terrain_id terrain) const {
    return get<std::uint64_t>(gault_terrain_get_revision, terrain);
  }
  std::vector<gault_region> changes(gault_terrain_id terrain, std::uint64_t since) const {
    return list<gault_region>(gault_terrain_list_changes, terrain, since);
  }
  gault_solid_id find_solid(const std::string &name) const {
    return get<gault_solid_id>(gault_world_find_solid, name.c_str());
  }
  gault_solid_info info(gault_solid_id solid) const {
    return get<gault_solid_info>(gault_solid_get_info, solid);
  }
  /// With `missing` where none of it is.
  std::vector<double> heights(gault_solid_id solid, gault_region region,
                              double missing = std::nan("")) const {
    std::vector<double> values = detail::room_for(region, info(solid));
    check(gault_solid_read_heights(handle(), solid, region, missing, values.data(), values.size()));
    return values;
  }
  std::vector<gault_particle> particles() const {
    return list<gault_particle>(gault_world_read_particles);
  }

  // Bodies ---------------------------------------------------------------------------------------

  gault_body_id add_body(const std::string &name, const gault_body_def &def) {
    return add<gault_body_id>(gault_world_add_body, name, &def);
  }
  /// With `shapes` in place of the definition's own.
  gault_body_id add_body(const std::string &name, gault_body_def def,
                         const std::vector<gault_shape_def> &shapes) {
    def.shapes = shapes.data();
    def.shape_count = shapes.size();
    return add_body(name, def);
  }
  void remove_body(gault_body_id body) { call(gault_world_remove_body, body); }
  gault_body_id find_body(const std::string &name) const {
    return get<gault_body_id>(gault_world_find_body, name.c_str());
  }
  std::vector<gault_body_report> bodies() const {
    return list<gault_body_report>(gault_world_read_bodies);
  }
  void drive(gault_body_id body, const gault_body_state &state) {
    call(gault_body_drive, body, &state);
  }
  void teleport(gault_body_id body, const gault_body_state &state) {
    call(gault_body_teleport, body, &state);
  }
  void set_load(gault_body_id body, const gault_wrench &load) {
    call(gault_body_set_load, body, &load);
  }
  gault_wrench load(gault_body_id body) const {
    return get<gault_wrench>(gault_body_get_load, body);
  }
  gault_body_state state(gault_body_id body) const {
    return get<gault_body_state>(gault_body_get_state, body);
  }
  gault_wrench wrench(gault_body_id body) const {
    return get<gault_wrench>(gault_body_get_wrench, body);
  }
  double payload(gault_body_id body) const { return get<double>(gault_body_get_payload, body); }

  void set_wheel(gault_body_id body, const gault_wheel_def &def = make<gault_wheel_def>()) {
    call(gault_body_set_wheel, body, &def);
  }
  gault_wheel_report wheel_report(gault_body_id body) const {
    return get<gault_wheel_report>(gault_body_get_wheel_report, body);
  }

  /// The blade or bucket that the body's shapes make, for `set_tool`.
  gault_tool_def find_tool(gault_body_id body, gault_vec3 cuts_towards) const {
    const auto found = get<gault_tool_geometry>(gault_body_find_tool, body, cuts_towards);
    auto def = make<gault_tool_def>();
    for (std::size_t end = 0; end < 2; end++) {
      def.cutting_edge[end] = found.cutting_edge[end];
      def.top_edge[end] = found.top_edge[end];
    }
    def.face = found.face;
    return def;
  }
  void set_tool(gault_body_id body, const gault_tool_def &def) {
    call(gault_body_set_tool, body, &def);
  }
  gault_tool_report tool_report(gault_body_id body) const {
    return get<gault_tool_report>(gault_body_get_tool_report, body);
  }

  // Signals and saved states ---------------------------------------------------------------------

  gault_signal_id find_signal(const std::string &name) const {
    return get<gault_signal_id>(gault_world_find_signal, name.c_str());
  }
  std::vector<gault_signal_id> signals() const {
    return list<gault_signal_id>(gault_world_list_signals);
  }
  gault_signal_info info(gault_signal_id signal) const {
    return get<gault_signal_info>(gault_signal_get_info, signal);
  }
  double value(gault_signal_id signal) const { return get<double>(gault_signal_get, signal); }
  void set_value(gault_signal_id signal, double value) { call(gault_signal_set, signal, value); }
  std::vector<double> read_signals(const std::vector<gault_signal_id> &ids) const {
    std::vector<double> values(ids.size());
    check(gault_world_read_signals(handle(), ids.data(), values.data(), ids.size()));
    return values;
  }
  /// Sets inputs, all or none.
  void write_signals(const std::vector<gault_signal_id> &ids, const std::vector<double> &values) {
    if (values.size() != ids.size()) {
      throw Error(GAULT_ERROR_INVALID_VALUE, "there are " + std::to_string(values.size()) +
                                                 " values for " + std::to_string(ids.size()) +
                                                 " signals");
    }
    call(gault_world_write_signals, ids.data(), values.data(), ids.size());
  }

  Snapshot snapshot() const { return Snapshot(get<gault_snapshot *>(gault_snapshot_create)); }
  std::vector<std::byte> save() const { return list<std::byte>(gault_world_save); }
  void save_file(const std::string &path) const {
    check(gault_world_save_file(handle(), path.c_str()));
  }
  void restore(const Snapshot &snapshot) { call(gault_world_restore_snapshot, snapshot.handle()); }
  void restore(const std::vector<std::byte> &state) {
    call(gault_world_restore, state.data(), state.size());
  }

 private:
  static void forward(void *log, gault_log_level level, const char *message) noexcept {
    (*static_cast<Log *>(log))(level, message);
  }

  // On the heap, so that the library's pointer to it survives a move.
  std::unique_ptr<Log> log_;
  std::unique_ptr<gault_world, detail::Destroy> world_;
};

// A host's axes and unit of length ================================================================

/// A direction along one of a host's axes.
enum class Axis { x = 1, y = 2, z = 3, minus_x = -1, minus_y = -2, minus_z = -3 };

/// How many points a grid of heights has along its first level axis, and along its second.
struct GridSize {
  std::size_t columns;
  std::size_t rows;
};

/// One way between a host's frame and gault's. A body's own axes are renamed as the world's are, so
/// it serves for what is given in those too. Both sides use kilograms, seconds and radians.
class Conversion {
 public:
  /// Whether it swaps left and right, and so turns a triangle's winding round.
  bool mirrors() const noexcept { return handedness_ < 0.0; }

  double length(double length) const noexcept { return length * scale_; }
  /// A position, a velocity, an acceleration or a force.
  gault_vec3 vector(gault_vec3 vector) const noexcept { return turn(vector, scale_); }
  /// A unit vector, such as a normal.
  gault_vec3 direction(gault_vec3 direction) const noexcept { return turn(direction, 1.0); }
  /// An angular velocity, or an axis that something turns about.
  gault_vec3 spin(gault_vec3 spin) const noexcept { return turn(spin, handedness_); }
  gault_vec3 torque(gault_vec3 torque) const noexcept {
    return turn(torque, handedness_ * scale_ * scale_);
  }
  /// A box's lengths along the axes.
  gault_vec3 size(gault_vec3 size) const noexcept {
    const double parts[] = {size.x, size.y, size.z};
    return {length(parts[from_[0]]), length(parts[from_[1]]), length(parts[from_[2]])};
  }
  gault_quat orientation(gault_quat orientation) const noexcept {
    const gault_vec3 axis = spin({orientation.x, orientation.y, orientation.z});
    return {orientation.w, axis.x, axis.y, axis.z};
  }
  gault_inertia inertia(const gault_inertia &inertia) const noexcept {
    const auto [xx, yy, zz, xy, xz, yz] = inertia;
    const double tensor[3][3] = {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
    const auto entry = [&](std::size_t i, std::size_t j) {
      return sign_[i] * sign_[j] * tensor[from_[i]][from_[j]] * scale_ * scale_;
    };
    return {entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2), entry(1, 2)};
  }
  gault_body_state state(const gault_body_state &state) const noexcept {
    return {vector(state.position), orientation(state.orientation), vector(state.velocity),
            spin(state.angular_velocity)};
  }
  gault_wrench wrench(const gault_wrench &wrench) const noexcept {
    return {vector(wrench.force), torque(wrench.torque)};
  }

  // On either side, a grid's columns count along the first level axis of x, y and z, and its rows
  // along the second. It is stored row by row, and a height is a coordinate on the third axis.

  GridSize grid(GridSize grid) const noexcept {
    return transposes() ? GridSize{grid.rows, grid.columns} : grid;
  }
  /// Where a `region` of a grid of size `whole` is in the converted grid.
  gault_region region(gault_region region, GridSize whole) const noexcept {
    if (transposes()) region = {region.row, region.column, region.rows, region.columns};
    whole = grid(whole);
    if (sign_[level(0)] < 0.0) region.column = whole.columns - region.column - region.columns;
    if (sign_[level(1)] < 0.0) region.row = whole.rows - region.row - region.rows;
    return region;
  }
  /// The heights of a whole grid, or of one region, of the given `size`.
  template <class T>
  std::vector<double> heights(const std::vector<T> &values, GridSize size) const {
    if (size.rows == 0 ? !values.empty()
                       : values.size() % size.rows || values.size() / size.rows != size.columns) {
      throw Error(GAULT_ERROR_INVALID_VALUE, "there are " + std::to_string(values.size()) +
                                                 " heights for " + std::to_string(size.columns) +
                                                 " by " + std::to_string(size.rows) + " points");
    }
    std::vector<double> converted(values.size());
    const std::size_t stride = grid(size).columns;
    for (std::size_t row = 0; row < size.rows; row++) {
      for (std::size_t column = 0; column < size.columns; column++) {
        const gault_region to = region({column, row, 1, 1}, size);
        const auto height = static_cast<double>(values[row * size.columns + column]);
        converted[to.row * stride + to.column] = sign_[vertical_] * length(height);
      }
    }
    return converted;
  }

 private:
  friend class Frame;
  Conversion() = default;

  gault_vec3 turn(gault_vec3 vector, double factor) const noexcept {
    const double parts[] = {vector.x * factor, vector.y * factor, vector.z * factor};
    return {sign_[0] * parts[from_[0]], sign_[1] * parts[from_[1]], sign_[2] * parts[from_[2]]};
  }
  std::size_t level(std::size_t index) const noexcept { return index + (index >= vertical_); }
  bool transposes() const noexcept { return from_[level(0)] > from_[level(1)]; }

  // For each axis of the result: the axis that it comes from, and whether it runs with that.
  std::array<std::size_t, 3> from_{};
  std::array<double, 3> sign_{};
  // Among the result's axes.
  std::size_t vertical_ = 2;
  double handedness_ = 1.0;
  double scale_ = 1.0;
};

/// A host's axes, and its unit of length in metres. Its origin is gault's.
class Frame {
 public:
  /// gault's own, and MuJoCo's.
  static Frame z_up_right_handed(double unit = 1.0) { return {Axis::x, Axis::y, Axis::z, unit}; }
  /// As in Bullet and OpenGL.
  static Frame y_up_right_handed(double unit = 1.0) {
    return {Axis::x, Axis::minus_z, Axis::y, unit};
  }
  /// As in Unity.
  static Frame y_up_left_handed(double unit = 1.0) { return {Axis::x, Axis::z, Axis::y, unit}; }
  /// As in Unreal, whose unit is 0.01.
  static Frame z_up_left_handed(double unit = 1.0) {
    return {Axis::x, Axis::minus_y, Axis::z, unit};
  }

  /// Any other, by where gault's x, y and z point in the host.
  Frame(Axis x, Axis y, Axis z, double unit = 1.0) {
    const int axes[] = {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)};
    if (!(unit > 0.0 && std::isfinite(unit))) {
      throw Error(GAULT_ERROR_INVALID_VALUE, "a frame's unit must be a positive number of metres");
    }
    for (std::size_t ours = 0; ours < 3; ours++) {
      const auto theirs = static_cast<std::size_t>(axes[ours] < 0 ? -axes[ours] : axes[ours]) - 1;
      if (theirs > 2 || to_host_.sign_[theirs] != 0.0) {
        throw Error(GAULT_ERROR_INVALID_VALUE, "a frame must use each of x, y and z once");
      }
      to_gault_.from_[ours] = theirs;
      to_host_.from_[theirs] = ours;
      to_gault_.sign_[ours] = to_host_.sign_[theirs] = axes[ours] < 0 ? -1.0 : 1.0;
    }
    const auto &from = to_gault_.from_;
    const auto &sign = to_gault_.sign_;
    const double parity = (from[0] + 1) % 3 == from[1] ? 1.0 : -1.0;
    to_gault_.handedness_ = to_host_.handedness_ = parity * sign[0] * sign[1] * sign[2];
    to_gault_.scale_ = unit;
    to_host_.scale_ = 1.0 / unit;
    to_host_.vertical_ = from[2];
  }

  const Conversion &to_gault() const noexcept { return to_gault_; }
  const Conversion &to_host() const noexcept { return to_host_; }

 private:
  Conversion to_gault_, to_host_;
};

/// A host's copy of a terrain's heights, in the host's frame and type of number.
template <class T = double>
class HeightField {
 public:
  HeightField(const World &world, gault_terrain_id terrain, const Frame &frame)
      : terrain_(terrain), info_(world.info(terrain)), to_host_(frame.to_host()) {
    values_.resize(info_.columns * info_.rows);
    refresh(world);
  }

  /// Fetches what has changed since it last did, and returns those regions of the host's grid.
  std::vector<gault_region> refresh(const World &world) {
    std::vector<gault_region> regions = world.changes(terrain_, revision_);
    const std::size_t stride = size().columns;
    for (gault_region &region : regions) {
      const std::vector<double> block =
          to_host_.heights(world.heights(terrain_, region), {region.columns, region.rows});
      region = to_host_.region(region, {info_.columns, info_.rows});
      for (std::size_t row = 0; row < region.rows; row++) {
        for (std::size_t column = 0; column < region.columns; column++) {
          values_[(region.row + row) * stride + region.column + column] =
              static_cast<T>(block[row * region.columns + column]);
        }
      }
    }
    revision_ = world.revision(terrain_);
    return regions;
  }

  /// Row by row. They stay at one address, so a collision shape may point to them.
  const std::vector<T> &values() const noexcept { return values_; }
  GridSize size() const noexcept { return to_host_.grid({info_.columns, info_.rows}); }
  /// Between neighbouring points.
  double spacing() const noexcept { return to_host_.length(info_.cell); }
  /// The middle of the grid, at a height of zero.
  gault_vec3 center() const noexcept {
    const double half = info_.cell / 2.0;
    return to_host_.vector({info_.corner.x + half * static_cast<double>(info_.columns),
                            info_.corner.y + half * static_cast<double>(info_.rows), 0.0});
  }

 private:
  gault_terrain_id terrain_;
  gault_terrain_info info_;
  Conversion to_host_;
  std::vector<T> values_;
  std::uint64_t revision_ = 0;
};

}  // namespace gault

#endif  // GAULT_HPP
