/* The sizes that a program gives. Those of an older header, which are shorter, are tested in
 * src/capi/pointers.rs with a struct that has grown. */
#include "support.h"

#define FENCE 0x5a

static int untouched(const void *buffer, size_t from, size_t to) {
  while (from < to && ((const unsigned char *)buffer)[from] == FENCE) from++;
  return from == to;
}

#define TAKES_ONLY_ITS_SIZE(type)                                                \
  {                                                                              \
    type defs[2];                                                                \
    memset(defs, FENCE, sizeof defs);                                            \
    for (size_t size = 8; size < sizeof(type); size += 8) {                      \
      FAILS(type##_default(defs, size), INVALID_VALUE, "has never had under");   \
    }                                                                            \
    CHECK(untouched(defs, 0, sizeof defs));                                      \
    OK(type##_default(defs, sizeof(type)));                                      \
    CHECK(defs[0].struct_size == sizeof(type));                                  \
    CHECK(untouched(defs, sizeof(type), sizeof defs));                           \
  }

static void defaults_take_only_a_whole_struct(void) {
  TAKES_ONLY_ITS_SIZE(gault_simulation_def)
  TAKES_ONLY_ITS_SIZE(gault_soil_def)
  TAKES_ONLY_ITS_SIZE(gault_height_grid_def)
  TAKES_ONLY_ITS_SIZE(gault_terrain_def)
  TAKES_ONLY_ITS_SIZE(gault_layer_def)
  TAKES_ONLY_ITS_SIZE(gault_soil_region_def)
  TAKES_ONLY_ITS_SIZE(gault_source_def)
  TAKES_ONLY_ITS_SIZE(gault_surcharge_def)
  TAKES_ONLY_ITS_SIZE(gault_solid_def)
  TAKES_ONLY_ITS_SIZE(gault_shape_def)
  TAKES_ONLY_ITS_SIZE(gault_path_point_def)
  TAKES_ONLY_ITS_SIZE(gault_body_def)
  TAKES_ONLY_ITS_SIZE(gault_teeth_def)
  TAKES_ONLY_ITS_SIZE(gault_tool_def)
  TAKES_ONLY_ITS_SIZE(gault_particle_def)
  TAKES_ONLY_ITS_SIZE(gault_wheel_def)
}

static void a_definition_that_is_cut_short_is_refused(void) {
  const Site site = open_site();
  gault_shape_def shape;
  gault_teeth_def teeth;
  gault_body_id body;
  gault_body_def def = ball_def(&shape, (gault_vec3){0.0, 0.0, 1.0});
  gault_tool_def tool = blade_tool();
  shape.struct_size -= 8;
  REFUSED(site.world, gault_world_add_body(site.world, "", &def, &body), INVALID_VALUE,
          "shapes[1].struct_size");
  def.struct_size = 8;
  REFUSED(site.world, gault_world_add_body(site.world, "", &def, &body), INVALID_VALUE,
          "def.struct_size is 8");
  OK(gault_teeth_def_default(&teeth, sizeof teeth));
  teeth.struct_size -= 8;
  tool.teeth = &teeth;
  REFUSED(site.world, gault_body_set_tool(site.world, site.blade, &tool), INVALID_VALUE,
          "teeth.struct_size");
  OK(gault_world_destroy(site.world));
}

static void the_size_of_a_pointer_is_not_that_of_a_result(void) {
  const Site site = open_site();
  gault_soil_mass mass;
  gault_body_report bodies[8];
  size_t count;
  memset(&mass, FENCE, sizeof mass);
  FAILS(gault_terrain_get_mass(site.world, site.ground, &mass, sizeof &mass), INVALID_VALUE,
        "it must be the sizeof of the struct");
  CHECK(untouched(&mass, 0, sizeof mass));
  FAILS(gault_world_read_bodies(site.world, bodies, sizeof &bodies[0], LENGTH(bodies), &count),
        INVALID_VALUE, "it must be the sizeof of one item");
  OK(gault_world_destroy(site.world));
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
  RUN(defaults_take_only_a_whole_struct);
  RUN(a_definition_that_is_cut_short_is_refused);
  RUN(the_size_of_a_pointer_is_not_that_of_a_result);
  RUN(a_short_buffer_gets_the_count_and_nothing_else);
  RUN(sizes_that_no_release_has_had_are_refused);
}
