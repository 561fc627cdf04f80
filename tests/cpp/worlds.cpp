#include <filesystem>
#include <fstream>
#include <optional>
#include <random>

#include "support.hpp"

using gault::make;
using gault::World;

template <class T>
constexpr bool only_moves =
    std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T> &&
    !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>;
static_assert(only_moves<World> && only_moves<gault::Scene> && only_moves<gault::Snapshot>);

static std::string scratch_file(const std::string &extension) {
  const std::string name = "gault-" + std::to_string(std::random_device()()) + extension;
  return (std::filesystem::temp_directory_path() / name).string();
}

static gault_terrain_id add_ground(World &world) {
  auto site = make<gault_terrain_def>();
  site.size = {3.0, 2.0};
  return world.add_terrain("ground", world.add_soil("dirt", gault::library_soil("dirt-1")), site);
}

static gault_body_id add_ball(World &world) {
  auto shape = make<gault_shape_def>();
  shape.kind = GAULT_SHAPE_SPHERE;
  shape.radius = 0.1;
  auto def = make<gault_body_def>();
  def.mass = 2.0;
  return world.add_body("ball", def, {shape});
}

TEST(definitions_come_with_their_defaults) {
  CHECK(make<gault_body_def>().struct_size == sizeof(gault_body_def));
  CHECK(make<gault_body_def>().mass == GAULT_UNSET);
  CHECK(make<gault_simulation_def>().step == 1.0 / 60.0);
}

TEST(errors_carry_the_status_and_the_reason) {
  World world;
  CHECK(throws(GAULT_ERROR_INVALID_VALUE, "duration is -1", [&] { world.step(-1.0); }));
  CHECK(throws(GAULT_ERROR_NOT_FOUND, "nobody", [&] { world.find_body("nobody"); }));
  CHECK(throws(GAULT_ERROR_INVALID_ID, "body", [&] { world.wrench({}); }));
  CHECK(throws(GAULT_ERROR_INVALID_ID, "terrain", [&] { world.changes({}, 0); }));
  CHECK(throws(GAULT_ERROR_FILE, "absent.toml", [] { gault::Scene("absent.toml"); }));
  CHECK(throws(GAULT_ERROR_INVALID_STATE, "", [] { World(std::vector<std::byte>(64)); }));
  const gault_terrain_id ground = add_ground(world);
  CHECK(throws(GAULT_ERROR_INVALID_VALUE, "region",
               [&] { world.heights(ground, {0, 0, SIZE_MAX, 3}); }));
  world.step(0.5);
  CHECK(world.time() == 0.5);
}

TEST(a_moved_world_keeps_its_bodies_and_its_log) {
  std::vector<std::string> messages;
  std::optional<World> first(std::in_place);
  first->set_log([&](gault_log_level, const char *message) { messages.push_back(message); });
  const gault_body_id ball = add_ball(*first);
  World second;
  second.set_log([](gault_log_level, const char *) {});
  second = std::move(*first);
  CHECK(throws(GAULT_ERROR_NULL_POINTER, "world", [&] { first->time(); }));
  first.reset();

  second.step(1.0);
  CHECK(near(second.state(ball).velocity.z, -9.81));
  CHECK(throws(GAULT_ERROR_INVALID_VALUE, "", [&] { second.step(-1.0); }));
  CHECK(messages == std::vector<std::string>{gault_last_error()});
  second.set_log(nullptr);
  CHECK(throws(GAULT_ERROR_INVALID_VALUE, "", [&] { second.step(-1.0); }));
  CHECK(messages.size() == 1);
}

TEST(snapshots_and_bytes_continue_bit_for_bit) {
  World world;
  const gault_body_id ball = add_ball(world);
  world.step(0.1);
  const gault::Snapshot snapshot = world.snapshot();
  const std::vector<std::byte> bytes = world.save();
  const auto fall = [](World &it) {
    it.step(0.2);
    return it.value(it.find_signal("ball.position[3]"));
  };
  const double reached = fall(world);
  CHECK(reached < -0.4 && reached == world.state(ball).position.z);
  world.restore(snapshot);
  CHECK(fall(world) == reached);
  world.restore(bytes);
  CHECK(fall(world) == reached);
  world = World(snapshot);
  CHECK(fall(world) == reached);
  world = World(bytes);
  CHECK(fall(world) == reached);

  const std::string path = scratch_file(".gault");
  World(snapshot).save_file(path);
  world.restore(gault::Snapshot::load(path));
  CHECK(std::filesystem::remove(path) && fall(world) == reached);
  CHECK(throws(GAULT_ERROR_FILE, path, [&] { gault::Snapshot::load(path); }));
}

TEST(a_scene_takes_overrides_and_parameters_and_digs) {
  gault::Scene scene(scene_path, {"simulation.duration=3.5"});
  CHECK(scene.info().duration == 3.5 && !scene.parameters().empty());
  scene.set_parameter("soil.loam.cohesion", 1234.0);
  World world(scene);
  CHECK(world.get<gault_soil_def>(gault_soil_get_def, world.find_soil("loam")).cohesion == 1234.0);

  const gault_terrain_id ground = world.find_terrain("ground");
  const gault_body_id blade = world.find_body("blade");
  const std::uint64_t start = world.revision(ground);
  CHECK(world.particles().empty() && world.changes(ground, start).empty());
  for (int step = 0; step < 30; step++) {
    world.follow_paths(0.02);
    world.step(0.02);
  }
  CHECK(!world.particles().empty() && world.particles().size() == world.statistics().particles);
  CHECK(!world.changes(ground, start).empty() && world.mass(ground).particles > 0.0);
  CHECK(world.wrench(blade).force.x < -100.0);
  CHECK(world.payload(blade) == world.tool_report(blade).payload);
}

TEST(a_scene_from_text_has_a_solid_whose_heights_are_read) {
  const std::string text = "format = 1\n[solid.lane]\nsoil = 'forest'\nsize = [1, 1, 0.5]\n";
  const World world(gault::Scene::parse(text, "lane.toml", {"solid.lane.spacing=0.25"}));
  const gault_solid_id lane = world.find_solid("lane");
  CHECK(world.info(lane).name == std::string("lane") && world.info(lane).cell == 0.25);
  const std::vector<double> heights = world.heights(lane, {1, 1, 2, 2});
  CHECK(heights.size() == 4 && near(heights[3], 0.0, 1e-6));
  CHECK(throws(GAULT_ERROR_INVALID_VALUE, "region",
               [&] { world.heights(lane, {0, 0, SIZE_MAX, 3}); }));
}

TEST(a_scenes_warnings_are_taken_once_from_its_world) {
  const std::string mesh = scratch_file(".obj");
  std::ofstream(mesh) << "v 0 0 0\nv 900 0 0\nv 0 900 0\nv 0 0 900\n"
                         "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
  const gault::Scene scene = gault::Scene::parse(
      "format = 1\n[body.hill]\nmotion = 'static'\nshapes = [{ mesh.file = '" + mesh + "' }]\n");
  std::filesystem::remove(mesh);
  CHECK(scene.warnings().at(0).find("millimetres") != std::string::npos);
  World world(scene);
  CHECK(world.take_warnings().at(0) == scene.warnings().at(0) && world.take_warnings().empty());
}

TEST(signals_are_written_and_read_together) {
  World world{gault::Scene(scene_path)};
  const std::vector<gault_signal_id> ids = {world.find_signal("blade.velocity[1]"),
                                            world.find_signal("blade.velocity[3]")};
  world.write_signals(ids, {0.5, -0.25});
  CHECK(throws(GAULT_ERROR_INVALID_VALUE, "1 values", [&] { world.write_signals(ids, {1.0}); }));
  CHECK(world.read_signals(ids) == std::vector<double>{0.5, -0.25});
}

TEST(a_wheel_carries_its_weight_and_its_given_load) {
  World world;
  add_ground(world);
  auto rim = make<gault_shape_def>();
  rim.kind = GAULT_SHAPE_CYLINDER;
  rim.radius = rim.length = 0.4;
  auto def = make<gault_body_def>();
  def.motion = GAULT_MOTION_COUPLED;
  def.mass = 100.0;
  def.load_inputs = 1;
  def.position = {0.0, 0.0, 0.4};
  const gault_body_id wheel = world.add_body("wheel", def, {rim});
  world.set_wheel(wheel);
  world.set_load(wheel, {{0.0, 0.0, -500.0}, {}});
  CHECK(world.load(wheel).force.z == -500.0);
  for (int step = 0; step < 60; step++) world.step(1.0 / 60.0);
  CHECK(near(world.wrench(wheel).force.z, 1481.0, 0.02));
  CHECK(near(world.wheel_report(wheel).sinkage, 0.4 - world.state(wheel).position.z, 0.005));
}

TEST(a_plate_is_found_to_be_a_blade) {
  World world;
  auto plate = make<gault_shape_def>();
  plate.size = {0.02, 1.0, 0.5};
  auto def = make<gault_body_def>();
  def.motion = GAULT_MOTION_COUPLED;
  const gault_body_id blade = world.add_body("blade", def, {plate});
  const gault_tool_def tool = world.find_tool(blade, {1.0, 0.0, 0.0});
  CHECK(near(tool.cutting_edge[0].z, -0.25, 1e-3) && near(tool.top_edge[1].z, 0.25, 1e-3));
  world.set_tool(blade, tool);
  CHECK(world.get<gault_body_info>(gault_body_get_info, blade).is_tool == 1);
}

TEST(any_c_function_can_be_reached) {
  World world;
  add_ground(world);
  const gault_body_id ball = add_ball(world);
  const auto probe = world.add<gault_probe_id>(gault_world_add_probe, "peg", gault_vec2{});
  CHECK(world.list<gault_probe_id>(gault_world_list_probes).at(0).bits == probe.bits);
  CHECK(world.list<gault_shape_info>(gault_body_read_shapes, ball).at(0).radius == 0.1);
  CHECK(world.get<gault_probe_info>(gault_probe_get_info, probe).name == std::string("peg"));
  CHECK(world.bodies().size() == 1 && world.terrains().size() == 1);
  CHECK(world.info(world.signals().at(0)).name[0] != '\0');
  world.call(gault_world_remove_body, ball);
  CHECK(world.bodies().empty());
  gault::check(gault_world_step(world.handle(), 0.25));
  CHECK(world.time() == 0.25);
}
