// A Bullet host, y-up and at 60 Hz. A rover's wheels run on gault's soil. Bullet's own height field
// follows the ruts, and balls that gault knows nothing of come to rest in and beside one.
//
//     GAULT="-I$PREFIX/include -L$PREFIX/lib -lgault -Wl,-rpath,$PREFIX/lib"
//     c++ -std=c++17 bullet_rover.cpp $(pkg-config --cflags --libs bullet) $GAULT -o bullet_rover
//     ./bullet_rover ground.asc > rover.csv
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <gault.hpp>
#include <iostream>

namespace {

constexpr double time_step = 1.0 / 60.0;

gault_vec3 plain(const btVector3 &v) { return {v.x(), v.y(), v.z()}; }
btVector3 bullet(gault_vec3 v) { return {btScalar(v.x), btScalar(v.y), btScalar(v.z)}; }

// Bullet's world, and all that is in it.
class Host {
 public:
  Host() {
    world.setGravity({0, btScalar(-9.81), 0});
    world.getSolverInfo().m_numIterations = 50;  // with the usual 10, a braked wheel creeps
  }

  // Bodies that are `on_soil` are carried by gault, so Bullet's ground must let them through.
  btRigidBody &add_body(std::unique_ptr<btCollisionShape> shape, btScalar mass,
                        const btVector3 &position, bool on_soil = false) {
    btVector3 inertia(0, 0, 0);
    if (mass > 0) shape->calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape.get(), inertia);
    info.m_startWorldTransform.setOrigin(position);
    shapes_.push_back(std::move(shape));
    btRigidBody &body = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
    if (on_soil) {
      world.addRigidBody(&body, btBroadphaseProxy::DefaultFilter,
                         btBroadphaseProxy::AllFilter ^ btBroadphaseProxy::StaticFilter);
    } else {
      world.addRigidBody(&body);
    }
    // Bullet does not wake a body for a force, or for a change in the heights beneath it.
    if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
    return body;
  }

  btGeneric6DofSpring2Constraint &join(btRigidBody &first, btRigidBody &second) {
    const btTransform anchor = first.getWorldTransform().inverseTimes(second.getWorldTransform());
    joints_.push_back(std::make_unique<btGeneric6DofSpring2Constraint>(
        first, second, anchor, btTransform::getIdentity(), RO_XYZ));
    world.addConstraint(joints_.back().get(), true);
    return *joints_.back();
  }

 private:
  // The world touches these as it is destroyed, so they come before it.
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  std::vector<std::unique_ptr<btGeneric6DofSpring2Constraint>> joints_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;

 public:
  btDiscreteDynamicsWorld world{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

// All that joins Bullet to gault. Take this into your own host.
class Ground {
 public:
  const gault::Frame frame = gault::Frame::y_up_right_handed();

  Ground(gault::World &world, gault_terrain_id terrain)
      : world_(world), heights_(world, terrain, frame) {}

  // A shape that reads our heights in place, to be put at `center()`. They must stay within `reach`
  // of zero: Bullet centres the shape between the two bounds.
  std::unique_ptr<btCollisionShape> make_shape(btScalar reach) const {
    const gault::GridSize size = heights_.size();
    const auto spacing = btScalar(heights_.spacing());
    auto shape = std::make_unique<btHeightfieldTerrainShape>(
        int(size.columns), int(size.rows), heights_.values().data(), -reach, reach, 1, false);
    shape->setLocalScaling({spacing, 1, spacing});
    return shape;
  }
  btVector3 center() const { return bullet(heights_.center()); }

  // `body` is a cylinder about Bullet's z, which is gault's y. `mass` is what a push on it meets
  // within one step.
  gault_body_id add_wheel(const std::string &name, btRigidBody &body, double mass, double radius,
                          double width, const gault_wheel_def &wheel) {
    auto rim = gault::make<gault_shape_def>();
    rim.kind = GAULT_SHAPE_CYLINDER;
    rim.radius = radius;
    rim.length = width;
    const gault_vec3 own = plain(body.getLocalInertia());
    const gault_inertia inertia = frame.to_gault().inertia({own.x, own.y, own.z, 0, 0, 0});
    auto def = gault::make<gault_body_def>();
    def.motion = GAULT_MOTION_COUPLED;
    def.mass = mass;
    def.inertia = &inertia;
    def.friction = body.getFriction();
    const gault_body_id twin = world_.add_body(name, def, {rim});
    world_.set_wheel(twin, wheel);
    world_.teleport(twin, state_of(body));
    links_.push_back({&body, twin});
    return twin;
  }

  // Call it before each of Bullet's steps, which must be of the same length.
  void step(double duration) {
    for (const Link &link : links_) world_.drive(link.twin, state_of(*link.body));
    world_.step(duration);
    for (const Link &link : links_) {
      const gault_wrench wrench = frame.to_host().wrench(world_.wrench(link.twin));
      link.body->applyCentralForce(bullet(wrench.force));
      link.body->applyTorque(bullet(wrench.torque));
    }
    heights_.refresh(world_);
  }

 private:
  struct Link {
    btRigidBody *body;
    gault_body_id twin;
  };

  gault_body_state state_of(const btRigidBody &body) const {
    const btQuaternion q = body.getOrientation();
    return frame.to_gault().state({plain(body.getCenterOfMassPosition()),
                                   {q.w(), q.x(), q.y(), q.z()},
                                   plain(body.getLinearVelocity()),
                                   plain(body.getAngularVelocity())});
  }

  gault::World &world_;
  gault::HeightField<btScalar> heights_;
  std::vector<Link> links_;
};

// Four sprung wheels, each with a motor. It faces along x.
class Rover {
 public:
  static constexpr btScalar radius = btScalar(0.4), width = btScalar(0.25);
  static constexpr btScalar half_track = btScalar(0.7), half_base = btScalar(0.9);

  struct Wheel {
    std::string name;
    btGeneric6DofSpring2Constraint *joint;
    gault_body_id twin;
  };

  btRigidBody &chassis;
  std::vector<Wheel> wheels;

  Rover(Host &host, Ground &ground, const btVector3 &place)
      : chassis(host.add_body(std::make_unique<btBoxShape>(btVector3(1.25, 0.25, 0.5)), 600,
                              place + btVector3(0, radius + btScalar(0.25), 0))) {
    add_wheel(host, ground, "front_left", place + btVector3(half_base, radius, -half_track));
    add_wheel(host, ground, "front_right", place + btVector3(half_base, radius, half_track));
    add_wheel(host, ground, "rear_left", place + btVector3(-half_base, radius, -half_track));
    add_wheel(host, ground, "rear_right", place + btVector3(-half_base, radius, half_track));
  }

  // Of the rims (m/s).
  void set_speed(double speed) {
    for (Wheel &wheel : wheels) wheel.joint->setTargetVelocity(axle, btScalar(speed) / radius);
  }

 private:
  static constexpr int strut = 1, axle = 5;

  void add_wheel(Host &host, Ground &ground, const std::string &name, const btVector3 &hub) {
    constexpr btScalar mass = 50, stiffness = 30e3, damping = 2500, greatest_torque = 600;
    btRigidBody &body = host.add_body(
        std::make_unique<btCylinderShapeZ>(btVector3(radius, radius, width / 2)), mass, hub, true);
    btGeneric6DofSpring2Constraint &joint = host.join(chassis, body);
    for (int axis = 0; axis < 6; axis++) joint.setLimit(axis, 0, 0);
    // Bullet's own springs are explicit, and chatter at 60 Hz. A soft limit is an implicit spring.
    const auto h = btScalar(time_step), resistance = damping + h * stiffness;
    const btScalar inverse_mass = 1 / mass + chassis.computeImpulseDenominator(hub, {0, 1, 0});
    joint.setParam(BT_CONSTRAINT_STOP_ERP, h * stiffness / resistance, strut);
    joint.setParam(BT_CONSTRAINT_STOP_CFM, 1 / (h * resistance * inverse_mass), strut);
    joint.setLimit(axle, 1, -1);  // free
    joint.enableMotor(axle, true);
    joint.setMaxMotorForce(axle, greatest_torque);

    auto wheel = gault::make<gault_wheel_def>();
    wheel.grouser_height = 0.015;
    wheels.push_back({name, &joint, ground.add_wheel(name, body, mass, radius, width, wheel)});
  }
};

// Dry sand that rises gently along x from the origin on.
gault_terrain_id add_sand(gault::World &world) {
  const double rise[] = {0.0, 0.0, 0.5, 0.0, 0.0, 0.5};
  auto surface = gault::make<gault_height_grid_def>();
  surface.values = rise;
  surface.columns = 3;
  surface.rows = 2;
  surface.spacing = {7.0, 5.0};
  auto site = gault::make<gault_terrain_def>();
  site.size = {14.0, 5.0};
  site.cell = 0.05;
  site.heights = &surface;
  return world.add_terrain("ground", world.add_soil("sand", gault::library_soil("sand-2")), site);
}

// The height at which one of Bullet's rays, going down, meets its ground.
double sound(const Host &host, btScalar x, btScalar z) {
  const btVector3 from(x, 2, z), to(x, -2, z);
  btCollisionWorld::ClosestRayResultCallback ray(from, to);
  ray.m_collisionFilterMask = btBroadphaseProxy::StaticFilter;
  host.world.rayTest(from, to, ray);
  return ray.hasHit() ? ray.m_hitPointWorld.y() : std::nan("");
}

// Writes Bullet's ground as an ESRI ASCII grid, and returns how far it is from gault's at most.
double survey(const Host &host, const gault::World &world, gault_terrain_id terrain,
              const gault::Frame &frame, const std::string &path) {
  const gault_terrain_info info = world.info(terrain);
  std::ofstream file(path);
  file << "ncols " << info.columns - 2 << "\nnrows " << info.rows - 2 << "\nxllcenter "
       << info.corner.x + 1.5 * info.cell << "\nyllcenter " << info.corner.y + 1.5 * info.cell
       << "\ncellsize " << info.cell << '\n';
  double worst = 0.0;
  // The outermost points are on the shape's very rim, where a ray may miss.
  for (std::size_t row = info.rows - 2; row > 0; row--) {
    for (std::size_t column = 1; column + 1 < info.columns; column++) {
      const double x = info.corner.x + (double(column) + 0.5) * info.cell;
      const double y = info.corner.y + (double(row) + 0.5) * info.cell;
      const btVector3 point = bullet(frame.to_host().vector({x, y, world.height(terrain, {x, y})}));
      const double height = sound(host, point.x(), point.z());
      worst = std::isnan(height) ? HUGE_VAL : std::max(worst, std::abs(height - point.y()));
      file << height << (column + 2 < info.columns ? ' ' : '\n');
    }
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
  return worst;
}

// Its speed (m/s): it stands, drives up the slope, and stops there.
double plan(double time) { return 1.5 * std::clamp(std::min(time - 1.5, 7.5 - time), 0.0, 1.0); }

void run(const std::string &heights_path) {
  gault::World world;
  world.set_log([](gault_log_level level, const char *message) {
    if (level == GAULT_LOG_WARNING) std::cerr << "bullet_rover: warning: " << message << '\n';
  });
  const gault_terrain_id terrain = add_sand(world);
  Ground ground(world, terrain);

  Host host;
  host.add_body(ground.make_shape(2), 0, ground.center());
  const btVector3 start(-5, 0, btScalar(0.5));
  Rover rover(host, ground, start);
  const auto step = [&] {
    ground.step(time_step);
    // With no substeps of its own, Bullet keeps to gault's clock.
    host.world.stepSimulation(btScalar(time_step), 0);
  };

  std::cout.precision(17);
  std::cout << "time,x,y,z,speed,rim_speed,support,soil_mass";
  for (const Rover::Wheel &wheel : rover.wheels) {
    std::cout << ',' << wheel.name << ".sinkage," << wheel.name << ".slip";
  }
  std::cout << '\n';
  while (world.time() < 10.0) {
    const double rim_speed = plan(world.time());
    rover.set_speed(rim_speed);
    step();
    double support = 0.0;
    for (const Rover::Wheel &wheel : rover.wheels) support += world.wrench(wheel.twin).force.z;
    const auto soil = world.get<gault_soil_mass>(gault_terrain_weigh, terrain);
    const btVector3 &place = rover.chassis.getCenterOfMassPosition();
    std::cout << world.time() << ',' << place.x() << ',' << place.y() << ',' << place.z() << ','
              << rover.chassis.getLinearVelocity().length() << ',' << rim_speed << ',' << support
              << ',' << soil.resting + soil.fluidised + soil.particles;
    for (const Rover::Wheel &wheel : rover.wheels) {
      const gault_wheel_report report = world.wheel_report(wheel.twin);
      std::cout << ',' << report.sinkage << ',' << report.slip;
    }
    std::cout << '\n';
  }

  constexpr btScalar ball_radius = btScalar(0.06);
  const auto drop = [&](btScalar z) -> const btRigidBody & {
    btRigidBody &ball = host.add_body(std::make_unique<btSphereShape>(ball_radius), 1,
                                      {btScalar(-2.5), 2 * ball_radius, z});
    ball.setDamping(0, btScalar(0.9));
    return ball;
  };
  const btRigidBody &in_rut = drop(start.z() + Rover::half_track), &beside = drop(start.z());
  while (world.time() < 11.5) step();
  std::cerr << "bullet_rover: the ball in the rut lies "
            << beside.getCenterOfMassPosition().y() - in_rut.getCenterOfMassPosition().y()
            << " m below the other\n";
  const double worst = survey(host, world, terrain, ground.frame, heights_path);
  std::cerr << "bullet_rover: Bullet's ground is within " << worst << " m of gault's\n";
}

}  // namespace

int main(int argc, char **argv) try {
  if (argc != 2) throw std::runtime_error("usage: bullet_rover HEIGHTS.asc");
  run(argv[1]);
  return EXIT_SUCCESS;
} catch (const std::exception &error) {
  std::cerr << "bullet_rover: " << error.what() << '\n';
  return EXIT_FAILURE;
}
