/* Solids: a coupled wheel ruts a soft patch in a terrain. */
#include "support.h"

#define RADIUS 0.3
#define SINKAGE 0.06

typedef struct {
  gault_world *world;
  gault_soil_id soil;
  gault_terrain_id site;
  gault_solid_id lane;
  gault_probe_id probe;
  gault_body_id wheel;
} Rig;

static gault_solid_def lane_def(void) {
  gault_solid_def def;
  OK(gault_solid_def_default(&def, sizeof def));
  def.size = (gault_vec3){1.5, 0.7, 0.4};
  return def;
}

static Rig open_rig(void) {
  Rig rig = {.world = empty_world()};
  gault_soil_def soil;
  OK(gault_soil_def_library("forest", &soil, sizeof soil));
  OK(gault_world_add_soil(rig.world, "forest", &soil, &rig.soil));
  gault_terrain_def terrain;
  OK(gault_terrain_def_default(&terrain, sizeof terrain));
  terrain.size = (gault_vec2){3.0, 2.0};
  terrain.position.z = 5.0;
  OK(gault_world_add_terrain(rig.world, "site", rig.soil, &terrain, &rig.site));
  gault_solid_def lane = lane_def();
  lane.terrain = rig.site;
  OK(gault_world_add_solid(rig.world, "lane", rig.soil, &lane, &rig.lane));
  OK(gault_world_add_probe_at_depth(rig.world, "rut", (gault_vec2){-0.2, 0.0}, 0.1, &rig.probe));

  gault_shape_def tyre;
  gault_body_def body;
  OK(gault_shape_def_default(&tyre, sizeof tyre));
  tyre.kind = GAULT_SHAPE_CYLINDER;
  tyre.radius = RADIUS;
  tyre.length = 0.35;
  OK(gault_body_def_default(&body, sizeof body));
  body.motion = GAULT_MOTION_COUPLED;
  body.position = (gault_vec3){-0.4, 0.0, 5.0 + RADIUS};
  body.shapes = &tyre;
  body.shape_count = 1;
  OK(gault_world_add_body(rig.world, "wheel", &body, &rig.wheel));
  return rig;
}

/* Rolls on at 1 m/s, and sinks at 0.6 m/s until it is deep enough. */
static gault_wrench roll(Rig rig, int steps) {
  gault_body_state state;
  gault_wrench wrench;
  while (steps-- > 0) {
    OK(gault_body_get_state(rig.world, rig.wheel, &state));
    state.velocity = (gault_vec3){1.0, 0.0, state.position.z > 5.001 + RADIUS - SINKAGE ? -0.6 : 0.0};
    state.angular_velocity.y = 1.0 / RADIUS;
    OK(gault_body_drive(rig.world, rig.wheel, &state));
    OK(gault_world_step(rig.world, STEP));
  }
  OK(gault_body_get_wrench(rig.world, rig.wheel, &wrench));
  return wrench;
}

static void a_coupled_wheel_is_borne_leaves_a_rut_and_rolls_back(void) {
  const Rig rig = open_rig();
  gault_solid_point point, same_point;
  CHECK(roll(rig, 12).force.z > 500.0);
  OK(gault_probe_get_point(rig.world, rig.probe, &point, sizeof point));
  OK(gault_solid_get_point(rig.world, rig.lane, (gault_vec3){-0.2, 0.0, 4.9}, &same_point,
                           sizeof same_point));
  CHECK(memcmp(&point, &same_point, sizeof point) == 0);
  CHECK(point.stress[2] < -2.0 * 2000.0 * 9.81 * 0.1 && point.displacement.z < -0.005);
  CHECK(point.stress[2] == signal_value(rig.world, "rut.stress[3]"));

  const Saved middle = save(rig.world);
  const gault_wrench first = roll(rig, 20);
  const Saved end = save(rig.world);
  OK(gault_world_restore(rig.world, middle.bytes, middle.size));
  const gault_wrench again = roll(rig, 20);
  CHECK(memcmp(&first, &again, sizeof first) == 0 && same(end, save(rig.world)));
  free(middle.bytes);

  gault_solid_report state;
  double depth, of_solid, of_terrain;
  OK(gault_solid_get_report(rig.world, rig.lane, &state, sizeof state));
  OK(gault_probe_get_rut_depth(rig.world, rig.probe, &depth));
  OK(gault_solid_get_height(rig.world, rig.lane, (gault_vec2){-0.2, 0.0}, 0.0, &of_solid));
  OK(gault_terrain_get_height(rig.world, rig.site, (gault_vec2){-0.2, 0.0}, &of_terrain));
  CHECK(depth > 0.005 && depth <= state.rut_depth && state.rut_depth < 2.0 * SINKAGE);
  CHECK(of_solid == of_terrain && depth == 5.0 - of_solid);
  OK(gault_world_destroy(rig.world));
}

static void bulk_reads_agree_with_single_ones(void) {
  const Rig rig = open_rig();
  gault_solid_info info;
  gault_solid_id found, listed, patch;
  size_t count;
  OK(gault_world_find_solid(rig.world, "lane", &found));
  OK(gault_world_list_solids(rig.world, &listed, 1, &count));
  OK(gault_terrain_get_solid_at(rig.world, rig.site, (gault_vec2){0.0, 0.0}, &patch));
  CHECK(found.bits == rig.lane.bits && listed.bits == found.bits && patch.bits == found.bits);
  OK(gault_solid_get_info(rig.world, found, &info, sizeof info));
  CHECK(strcmp(info.name, "lane") == 0 && info.method == GAULT_SOLID_FAST && info.is_ground);
  CHECK(info.counts[0] == 16 && info.counts[1] == 8 && info.counts[2] == 5);
  CHECK(info.columns == 15 && info.rows == 7 && info.position.z == 5.0);
  roll(rig, 4);

  gault_region awake[8];
  gault_solid_report state;
  size_t particles = 0;
  OK(gault_solid_list_awake(rig.world, found, awake, LENGTH(awake), &count));
  OK(gault_solid_get_report(rig.world, found, &state, sizeof state));
  while (count-- > 0) particles += awake[count].columns * awake[count].rows * info.counts[2];
  CHECK(particles > 0 && particles == state.awake_particles);

  gault_solid_point points[2 * 3 * 5];
  OK(gault_solid_read_particles(rig.world, found, (gault_region){4, 2, 2, 3}, points,
                                sizeof *points, LENGTH(points), &count));
  const gault_solid_point last = points[count - 1];
  CHECK(count == LENGTH(points) && fabs(last.position.x - last.displacement.x + 0.25) < 1e-9);
  CHECK(fabs(last.position.y - last.displacement.y - 0.05) < 1e-9);
  CHECK(fabs(last.position.z - last.displacement.z - 5.0) < 1e-9);

  double now, before, single;
  const gault_region cell = {4, 3, 1, 1};
  OK(gault_solid_read_heights(rig.world, found, cell, -1.0, &now, 1));
  OK(gault_solid_read_initial_heights(rig.world, found, cell, -1.0, &before, 1));
  OK(gault_solid_get_height(rig.world, found, (gault_vec2){-0.3, 0.0}, -1.0, &single));
  CHECK(before == 5.0 && now < before && fabs(now - single) < 1e-9);
  OK(gault_solid_get_height(rig.world, found, (gault_vec2){9.0, 0.0}, -1.0, &single));
  CHECK(single == -1.0);
  OK(gault_world_destroy(rig.world));
}

static void layers_and_surcharges_reach_the_solid(void) {
  gault_world *world = empty_world();
  gault_soil_def soil;
  gault_soil_id light;
  gault_layer_def layer;
  gault_surcharge_def load;
  OK(gault_soil_def_library("dirt-3", &soil, sizeof soil));
  OK(gault_world_add_soil(world, "light", &soil, &light));
  OK(gault_layer_def_default(&layer, sizeof layer));
  soil.density = 2000.0;
  OK(gault_world_add_soil(world, "heavy", &soil, &layer.soil));
  layer.depth = 0.25;
  OK(gault_surcharge_def_default(&load, sizeof load));
  load.pressure = 1e4;
  load.size = (gault_vec2){0.3, 0.3};
  gault_solid_def def = lane_def();
  def.layers = &layer;
  def.surcharges = &load;
  def.layer_count = def.surcharge_count = 1;
  gault_solid_id solid;
  OK(gault_world_add_solid(world, "bed", light, &def, &solid));
  OK(gault_world_step(world, STEP));
  CHECK(fabs(signal_value(world, "bed.mass") - 1.5 * 0.7 * (0.25 * 1474.0 + 0.15 * 2000.0)) < 1e-9);
  CHECK(signal_value(world, "bed.rut_depth") > 1e-5);
  OK(gault_world_destroy(world));
}

static void bad_solids_and_readings_are_refused(void) {
  const Rig rig = open_rig();
  gault_world *world = rig.world;
  gault_solid_id solid;
  gault_solid_def def = lane_def();
  def.walls[1] = 7;
  REFUSED(world, gault_world_add_solid(world, "b", rig.soil, &def, &solid), INVALID_VALUE,
          "walls[2] is 7");
  def = lane_def();
  def.spacing = NAN;
  def.terrain = rig.site;
  REFUSED(world, gault_world_add_solid(world, "b", rig.soil, &def, &solid), INVALID_VALUE, "spacing");
  def = lane_def();
  REFUSED(world, gault_world_add_solid(world, "b", rig.soil, &def, NULL), NULL_POINTER, "solid");
  def.layer_count = 1;
  REFUSED(world, gault_world_add_solid(world, "b", rig.soil, &def, &solid), NULL_POINTER, "layers");

  gault_soil_def soil;
  gault_soil_id unused;
  OK(gault_soil_get_def(world, rig.soil, &soil, sizeof soil));
  CHECK(soil.cap_compression == 0.5e6 && soil.cap_tension == 5e3);
  soil.cap_ratio = 0.0;
  REFUSED(world, gault_world_add_soil(world, "s", &soil, &unused), INVALID_VALUE, "cap.ratio");

  gault_probe_id firm;
  gault_solid_point point;
  size_t count;
  REFUSED(world, gault_world_add_probe_at_depth(world, "p", (gault_vec2){0.0, 0.0}, 2.0, &firm),
          INVALID_VALUE, "below solid");
  OK(gault_world_add_probe(world, "p", (gault_vec2){1.2, 0.0}, &firm));
  FAILS(gault_probe_get_point(world, firm, &point, sizeof point), INVALID_CALL, "not on a solid");
  FAILS(gault_solid_read_particles(world, rig.lane, (gault_region){16, 0, 1, 1}, NULL, sizeof point,
                                   0, &count),
        INVALID_VALUE, "within 16 x 8");
  FAILS(gault_solid_read_particles(world, rig.lane, (gault_region){0, 0, 1, 1}, &point,
                                   sizeof point, 1, &count),
        BUFFER_TOO_SMALL, "needs 5");
  FAILS(gault_solid_get_point(world, (gault_solid_id){0}, (gault_vec3){0.0, 0.0, 0.0},
                              &point, sizeof point),
        INVALID_ID, "solid");
  OK(gault_world_destroy(world));
}

void test_solids(void) {
  RUN(a_coupled_wheel_is_borne_leaves_a_rut_and_rolls_back);
  RUN(bulk_reads_agree_with_single_ones);
  RUN(layers_and_surcharges_reach_the_solid);
  RUN(bad_solids_and_readings_are_refused);
}
