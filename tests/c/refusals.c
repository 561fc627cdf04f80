/* Each mistake gets a status and a message that names it, and leaves the world as it was. */
#include "support.h"

/* In the middle of a cut, so that there is something to disturb. */
static Site site;
static gault_world *world;

#define REFUSES(call, kind, words) REFUSED(world, call, kind, words)
#define NULL_IS(name, call) REFUSES(call, NULL_POINTER, name " is a null pointer")

static const gault_vec3 ALOFT = {1.0, 0.0, 2.0};

static void a_null_pointer_is_named(void) {
  gault_shape_def shape;
  gault_soil_def soil;
  gault_terrain_def terrain;
  gault_height_grid_def grid;
  gault_body_def body = ball_def(&shape, ALOFT);
  gault_world *made = world;
  gault_snapshot *snapshot = (gault_snapshot *)world;
  Site ids;
  size_t count;
  OK(gault_soil_def_default(&soil, sizeof soil));
  OK(gault_terrain_def_default(&terrain, sizeof terrain));
  OK(gault_height_grid_def_default(&grid, sizeof grid));

  NULL_IS("world", gault_world_step(NULL, STEP));
  NULL_IS("world", gault_snapshot_create(NULL, &snapshot));
  NULL_IS("def", gault_world_create(NULL, &made));
  CHECK(made == NULL && snapshot == NULL);
  NULL_IS("def", gault_body_def_default(NULL, sizeof body));
  NULL_IS("name", gault_world_add_body(world, NULL, &body, &ids.blade));
  NULL_IS("def", gault_world_add_body(world, "ball", NULL, &ids.blade));
  NULL_IS("def", gault_body_set_tool(world, site.blade, NULL));
  NULL_IS("input", gault_body_drive(world, site.blade, NULL));
  NULL_IS("load", gault_body_set_load(world, site.blade, NULL));
  NULL_IS("state", gault_body_teleport(world, site.blade, NULL));
  NULL_IS("state", gault_world_restore(world, NULL, 0));
  NULL_IS("snapshot", gault_world_restore_snapshot(world, NULL));
  NULL_IS("wrench", gault_body_get_wrench(world, site.blade, NULL));
  NULL_IS("particles", gault_world_add_particles(world, site.soil, NULL, 1));
  NULL_IS("soils", gault_world_list_soils(world, NULL, 4, &count));
  NULL_IS("count", gault_world_list_soils(world, &ids.soil, 1, NULL));
  NULL_IS("heights",
          gault_terrain_read_heights(world, site.ground, (gault_region){0, 0, 1, 1}, NULL, 1));

  /* With nowhere to put its id, a good object is not made either. */
  NULL_IS("body", gault_world_add_body(world, "ball", &body, NULL));
  NULL_IS("soil", gault_world_add_soil(world, "sand", &soil, NULL));
  NULL_IS("terrain", gault_world_add_terrain(world, "more", site.soil, &terrain, NULL));
  NULL_IS("probe", gault_world_add_probe(world, "middle", (gault_vec2){0.0, 0.0}, NULL));

  body.shapes = NULL;
  NULL_IS("shapes", gault_world_add_body(world, "ball", &body, &ids.blade));
  grid.columns = grid.rows = 2;
  terrain.heights = &grid;
  NULL_IS("heights.values", gault_world_add_terrain(world, "t", site.soil, &terrain, &ids.ground));

  OK(gault_world_destroy(NULL));
  OK(gault_scene_destroy(NULL));
  OK(gault_snapshot_destroy(NULL));
}

static void a_null_stale_or_foreign_id_is_named(void) {
  const Site other = open_site();
  const gault_body_id gone = add_ball(world, "ball", ALOFT);
  gault_terrain_def def;
  gault_terrain_id terrain;
  gault_probe_info info;
  gault_body_state state;
  uint64_t revision;
  OK(gault_terrain_def_default(&def, sizeof def));
  OK(gault_world_remove_body(world, gone));
  const gault_body_id heir = add_ball(world, "ball", ALOFT);
  OK(gault_body_get_state(world, heir, &state));

  REFUSES(gault_world_remove_body(world, gone), INVALID_ID, "body is not a body of this world");
  REFUSES(gault_body_teleport(world, gone, &state), INVALID_ID, "stale");
  REFUSES(gault_body_drive(world, other.blade, &state), INVALID_ID, "another world");
  REFUSES(gault_world_remove_body(world, (gault_body_id){0}), INVALID_ID, "null");
  REFUSES(gault_world_remove_body(world, (gault_body_id){site.soil.bits}), INVALID_ID, "kind");
  REFUSES(gault_world_add_terrain(world, "t", other.soil, &def, &terrain), INVALID_ID, "soil is");
  REFUSES(gault_terrain_get_revision(world, other.ground, &revision), INVALID_ID, "terrain is");
  REFUSES(gault_probe_get_info(world, other.probe, &info, sizeof info), INVALID_ID, "probe is");
  REFUSES(gault_signal_set(world, (gault_signal_id){0, 0}, 1.0), INVALID_ID, "signal is");
  OK(gault_world_remove_body(world, heir));
  OK(gault_world_destroy(other.world));
}

static void a_bad_number_is_named(void) {
  REFUSES(gault_world_step(world, -STEP), INVALID_VALUE, "duration is -0.01");
  REFUSES(gault_world_step(world, NAN), INVALID_VALUE, "duration is NaN");
  REFUSES(gault_world_step(world, INFINITY), INVALID_VALUE, "duration is inf");
  REFUSES(gault_world_step(world, 1e12), LIMIT, "duration");
  REFUSES(gault_world_follow_paths(world, -1.0), INVALID_VALUE, "duration");
  REFUSES(gault_world_set_threads(world, 0), INVALID_VALUE, "threads is 0");
  REFUSES(gault_world_set_threads(world, (size_t)-1), INVALID_VALUE, "threads");

  gault_body_state state = {.position.y = NAN, .orientation.w = 1.0};
  REFUSES(gault_body_drive(world, site.blade, &state), INVALID_VALUE, "position[2] is NaN");
  REFUSES(gault_body_teleport(world, site.blade, &state), INVALID_VALUE, "position[2] is NaN");
  state = (gault_body_state){0};
  REFUSES(gault_body_drive(world, site.blade, &state), INVALID_VALUE, "orientation is zero");
  FAILS(gault_quat_from_degrees((gault_vec3){0.0, 0.0, NAN}, &state.orientation), INVALID_VALUE,
        "rotation_deg[3]");

  double height;
  const gault_region outside = {(size_t)-1, 0, 1, 1};
  REFUSES(gault_terrain_read_heights(world, site.ground, outside, &height, 1), INVALID_VALUE,
          "region");
  REFUSES(gault_terrain_get_height(world, site.ground, (gault_vec2){NAN, 0.0}, &height),
          INVALID_VALUE, "position[1]");
}

static void a_bad_definition_leaves_nothing_half_made(void) {
  gault_shape_def shape;
  gault_body_id id;
  gault_body_def body = ball_def(&shape, ALOFT);
  REFUSES(gault_world_add_body(world, "blade", &body, &id), INVALID_VALUE, "is taken");
  REFUSES(gault_world_add_body(world, "b\xe4ll", &body, &id), INVALID_VALUE, "not UTF-8");
  shape.radius = NAN;
  REFUSES(gault_world_add_body(world, "ball", &body, &id), INVALID_VALUE,
          "shapes[1].sphere.radius");
  shape.radius = 0.1;
  body.mass = NAN;
  REFUSES(gault_world_add_body(world, "ball", &body, &id), INVALID_VALUE, "mass is NaN");

  gault_tool_def tool = blade_tool();
  tool.face.x = 0.0;
  REFUSES(gault_body_set_tool(world, site.blade, &tool), INVALID_VALUE, "face");

  gault_soil_def soil;
  gault_soil_id soil_id;
  FAILS(gault_soil_def_library("dirt1", &soil, sizeof soil), NOT_FOUND, "did you mean \"dirt-1\"");
  OK(gault_soil_def_default(&soil, sizeof soil));
  soil.friction_angle_deg = 95.0;
  REFUSES(gault_world_add_soil(world, "s", &soil, &soil_id), INVALID_VALUE, "friction_angle_deg");

  const double values[] = {0.0, NAN};
  gault_height_grid_def grid = {sizeof grid, values, 2, 1, {1.0, 1.0}, {0.0, 0.0}};
  gault_terrain_def terrain;
  gault_terrain_id terrain_id;
  OK(gault_terrain_def_default(&terrain, sizeof terrain));
  terrain.heights = &grid;
  REFUSES(gault_world_add_terrain(world, "t", site.soil, &terrain, &terrain_id), INVALID_VALUE,
          "heights.values[2] is NaN");
  grid.rows = (size_t)-1;
  REFUSES(gault_world_add_terrain(world, "t", site.soil, &terrain, &terrain_id), INVALID_VALUE,
          "heights.values has a length");

  gault_particle_def particles[2];
  OK(gault_particle_def_default(particles, sizeof *particles));
  particles[1] = particles[0];
  particles[0].radius = 0.1;
  REFUSES(gault_world_add_particles(world, site.soil, particles, 2), INVALID_VALUE,
          "particles[2].radius");
}

static void an_enum_or_a_flag_out_of_range_is_named(void) {
  gault_shape_def shape;
  gault_body_id id;
  gault_body_def body = ball_def(&shape, ALOFT);
  shape.kind = 99;
  REFUSES(gault_world_add_body(world, "", &body, &id), INVALID_VALUE, "shapes[1].kind is 99");
  body.input = 2;
  REFUSES(gault_world_add_body(world, "", &body, &id), INVALID_VALUE, "input is 2");
  body.motion = -1;
  REFUSES(gault_world_add_body(world, "", &body, &id), INVALID_VALUE, "motion is -1");

  gault_simulation_def settings;
  gault_world *made;
  OK(gault_simulation_def_default(&settings, sizeof settings));
  settings.particles_simd = 2;
  FAILS(gault_world_create(&settings, &made), INVALID_VALUE, "particles_simd is 2");
  settings.solver_method = 99;
  FAILS(gault_world_create(&settings, &made), INVALID_VALUE, "solver_method is 99");
}

static void a_reserved_field_must_be_zero(void) {
  gault_simulation_def settings;
  gault_filter_def filter;
  gault_field_def field;
  gault_tool_def tool = blade_tool();
  gault_world *made;
  size_t count;
  OK(gault_simulation_def_default(&settings, sizeof settings));
  OK(gault_filter_def_default(&filter, sizeof filter));
  OK(gault_field_def_default(&field, sizeof field));
  settings.reserved = filter.reserved = field.reserved = tool.reserved = 1;
  FAILS(gault_world_create(&settings, &made), INVALID_VALUE, "reserved is 1");
  REFUSES(gault_body_set_filter(world, site.blade, &filter), INVALID_VALUE, "reserved is 1");
  REFUSES(gault_body_set_tool(world, site.blade, &tool), INVALID_VALUE, "reserved is 1");
  REFUSES(gault_world_coarse_grain(world, &field, NULL, sizeof(gault_field_point), 0, &count),
          INVALID_VALUE, "reserved is 1");
}

static void a_call_out_of_order_is_named(void) {
  const gault_body_id ball = add_ball(world, "ball", ALOFT);
  const gault_body_state state = {.orientation.w = 1.0};
  gault_tool_report report;
  gault_signal_id w;
  REFUSES(gault_body_drive(world, ball, &state), INVALID_CALL, "body \"ball\" has no inputs");
  REFUSES(gault_body_get_tool_report(world, ball, &report, sizeof report), INVALID_CALL,
          "body \"ball\" is not a tool");

  OK(gault_world_find_signal(world, "blade.orientation[1]", &w));
  OK(gault_signal_set(world, w, 0.0));
  REFUSES(gault_world_step(world, STEP), INVALID_VALUE, "blade.orientation is zero");
  OK(gault_signal_set(world, w, 1.0));
  OK(gault_world_step(world, STEP));
}

void test_refusals(void) {
  site = open_site();
  world = site.world;
  push(site, 6);
  RUN(a_null_pointer_is_named);
  RUN(a_null_stale_or_foreign_id_is_named);
  RUN(a_bad_number_is_named);
  RUN(a_bad_definition_leaves_nothing_half_made);
  RUN(an_enum_or_a_flag_out_of_range_is_named);
  RUN(a_reserved_field_must_be_zero);
  RUN(a_call_out_of_order_is_named);
  OK(gault_world_destroy(world));
}
