/* Programs built against an older header, whose structs are shorter. Each is played by a heap block
 * of just that size, so that valgrind sees any access past it, or by a buffer with a fence. */
#include "support.h"

#define FENCE 0x5a

static int untouched(const void *buffer, size_t from, size_t to) {
  while (from < to && ((const unsigned char *)buffer)[from] == FENCE) from++;
  return from == to;
}

/* `count` definitions as an older program would hold them: cut to `size`, and that far apart. */
static void *older(const void *defs, size_t full_size, size_t size, size_t count) {
  char *block = malloc(size * count);
  for (size_t index = 0; index < count; index++) {
    memcpy(block + index * size, (const char *)defs + index * full_size, size);
    memcpy(block + index * size, &size, sizeof size);
  }
  return block;
}

#define STOPS_AT_EVERY_SIZE(type)                                            \
  for (size_t size = 8; size <= sizeof(type); size += 8) {                   \
    type defs[2];                                                            \
    memset(defs, FENCE, sizeof defs);                                        \
    OK(type##_default(defs, size));                                          \
    CHECK(defs[0].struct_size == size && untouched(defs, size, sizeof defs)); \
  }

static void defaults_stop_at_the_callers_size(void) {
  STOPS_AT_EVERY_SIZE(gault_simulation_def)
  STOPS_AT_EVERY_SIZE(gault_soil_def)
  STOPS_AT_EVERY_SIZE(gault_height_grid_def)
  STOPS_AT_EVERY_SIZE(gault_terrain_def)
  STOPS_AT_EVERY_SIZE(gault_layer_def)
  STOPS_AT_EVERY_SIZE(gault_soil_region_def)
  STOPS_AT_EVERY_SIZE(gault_source_def)
  STOPS_AT_EVERY_SIZE(gault_surcharge_def)
  STOPS_AT_EVERY_SIZE(gault_solid_def)
  STOPS_AT_EVERY_SIZE(gault_shape_def)
  STOPS_AT_EVERY_SIZE(gault_path_point_def)
  STOPS_AT_EVERY_SIZE(gault_body_def)
  STOPS_AT_EVERY_SIZE(gault_teeth_def)
  STOPS_AT_EVERY_SIZE(gault_tool_def)
  STOPS_AT_EVERY_SIZE(gault_particle_def)
  STOPS_AT_EVERY_SIZE(gault_wheel_def)
}

static void fields_that_a_program_lacks_take_their_defaults(void) {
  gault_simulation_def full, back;
  gault_world *world;
  OK(gault_simulation_def_default(&full, sizeof full));
  full.step = 0.002;
  void *def = older(&full, sizeof full, offsetof(gault_simulation_def, gravity), 1);
  OK(gault_world_create(def, &world));
  OK(gault_world_get_def(world, &back, sizeof back));
  CHECK(memcmp(&back, &full, sizeof full) == 0);
  free(def);
  OK(gault_world_destroy(world));
}

static void nested_structs_and_arrays_have_sizes_of_their_own(void) {
  const Site now = open_site(), then = open_site();
  gault_shape_def shapes[2];
  gault_teeth_def teeth;
  gault_body_id body;
  gault_body_def def = ball_def(shapes, (gault_vec3){0.0, 0.0, 1.0});
  gault_tool_def tool = blade_tool();
  shapes[1] = shapes[0];
  shapes[1].radius = 0.3;
  def.shape_count = 2;
  OK(gault_teeth_def_default(&teeth, sizeof teeth));
  teeth.count = 4;
  teeth.length = teeth.root_radius = 0.05;
  tool.teeth = &teeth;
  OK(gault_world_add_body(now.world, "b", &def, &body));
  OK(gault_body_set_tool(now.world, body, &tool));

  void *old_shapes = older(shapes, sizeof *shapes, offsetof(gault_shape_def, length), 2);
  void *old_teeth = older(&teeth, sizeof teeth, offsetof(gault_teeth_def, scale), 1);
  def.shapes = old_shapes;
  tool.teeth = old_teeth;
  OK(gault_world_add_body(then.world, "b", &def, &body));
  OK(gault_body_set_tool(then.world, body, &tool));
  CHECK(same(save(now.world), save(then.world)));
  free(old_shapes);
  free(old_teeth);
  OK(gault_world_destroy(now.world));
  OK(gault_world_destroy(then.world));
}

static void results_stop_at_the_callers_size(void) {
  const Site site = open_site();
  const gault_body_id ball = add_ball(site.world, "ball", (gault_vec3){0.0, 0.0, 7.0});
  gault_soil_mass mass;
  memset(&mass, FENCE, sizeof mass);
  OK(gault_terrain_get_mass(site.world, site.ground, &mass, sizeof(double)));
  CHECK(fabs(mass.resting / (12.0 * 1474.0) - 1.0) < 1e-12);
  CHECK(untouched(&mass, sizeof(double), sizeof mass));

  struct {
    gault_body_id id;
    gault_body_state state;
  } old[3];
  size_t count;
  memset(old, FENCE, sizeof old);
  OK(gault_world_read_bodies(site.world, (void *)old, sizeof *old, 3, &count));
  CHECK(count == 2 && old[1].id.bits == ball.bits && old[1].state.position.z == 7.0);
  CHECK(untouched(old, 2 * sizeof *old, sizeof old));
  OK(gault_world_destroy(site.world));
}

static void a_wheels_reports_stop_at_the_callers_size(void) {
  gault_world *world = empty_world();
  gault_shape_def shape;
  gault_body_id body;
  gault_wheel_def wheel;
  gault_body_def def = ball_def(&shape, (gault_vec3){0.0, 0.0, 0.0});
  shape.kind = GAULT_SHAPE_CYLINDER;
  shape.length = 0.1;
  def.motion = GAULT_MOTION_COUPLED;
  OK(gault_world_add_body(world, "wheel", &def, &body));
  OK(gault_wheel_def_default(&wheel, sizeof wheel));
  void *old_wheel = older(&wheel, sizeof wheel, offsetof(gault_wheel_def, grouser_height), 1);
  OK(gault_body_set_wheel(world, body, old_wheel));
  free(old_wheel);

  gault_wheel_report report;
  gault_interface_report interface;
  gault_impedance impedance;
  memset(&report, FENCE, sizeof report);
  memset(&interface, FENCE, sizeof interface);
  memset(&impedance, FENCE, sizeof impedance);
  OK(gault_body_get_wheel_report(world, body, &report, sizeof(double)));
  OK(gault_body_get_interface_report(world, body, &interface, sizeof(double)));
  OK(gault_body_get_impedance(world, body, &impedance, sizeof impedance.stiffness));
  CHECK(report.sinkage == 0.0 && untouched(&report, sizeof(double), sizeof report));
  CHECK(interface.mass == 1.0 && untouched(&interface, sizeof(double), sizeof interface));
  CHECK(impedance.stiffness[5][5] == 0.0);
  CHECK(untouched(&impedance, sizeof impedance.stiffness, sizeof impedance));
  OK(gault_world_destroy(world));
}

static void a_short_buffer_gets_the_count_and_nothing_else(void) {
  const Site site = open_site();
  double buffer[8];
  size_t count = 0;
  memset(buffer, FENCE, sizeof buffer);
  FAILS(gault_world_save(site.world, buffer, sizeof buffer, &count), BUFFER_TOO_SMALL, "state");
  CHECK(count > sizeof buffer);
  FAILS(gault_world_list_signals(site.world, (void *)buffer, 0, &count), BUFFER_TOO_SMALL,
        "signals");
  FAILS(gault_terrain_read_heights(site.world, site.ground, (gault_region){0, 0, 3, 3}, buffer, 8),
        BUFFER_TOO_SMALL, "heights");
  CHECK(untouched(buffer, 0, sizeof buffer));
  OK(gault_world_destroy(site.world));
}

static void sizes_that_no_release_has_had_are_refused(void) {
  gault_world *world = empty_world();
  gault_shape_def shapes[2];
  gault_body_id body;
  gault_statistics statistics;
  size_t count;
  gault_body_def def = ball_def(shapes, (gault_vec3){0.0, 0.0, 0.0});
  FAILS(gault_body_def_default(&def, sizeof def + 8), INVALID_VALUE, "as new as the header");
  FAILS(gault_world_get_statistics(world, &statistics, 12), INVALID_VALUE, "size is 12");
  FAILS(gault_world_read_particles(world, NULL, 0, 0, &count), INVALID_VALUE, "item_size is 0");

  shapes[1] = shapes[0];
  shapes[1].struct_size -= 8;
  def.shape_count = 2;
  REFUSED(world, gault_world_add_body(world, "", &def, &body), INVALID_VALUE,
          "shapes[2].struct_size");
  def.shape_count = (size_t)-1;
  REFUSED(world, gault_world_add_body(world, "", &def, &body), INVALID_VALUE,
          "shapes has a length");
  memset(&def, 0, sizeof def);
  REFUSED(world, gault_world_add_body(world, "", &def, &body), INVALID_VALUE, "_def_default");
  OK(gault_world_destroy(world));
}

void test_sizes(void) {
  RUN(defaults_stop_at_the_callers_size);
  RUN(fields_that_a_program_lacks_take_their_defaults);
  RUN(nested_structs_and_arrays_have_sizes_of_their_own);
  RUN(results_stop_at_the_callers_size);
  RUN(a_wheels_reports_stop_at_the_callers_size);
  RUN(a_short_buffer_gets_the_count_and_nothing_else);
  RUN(sizes_that_no_release_has_had_are_refused);
}
