/* Soils, terrains and what a blade does to them. */
#include "support.h"

static void library_soils_come_back_as_they_went_in(void) {
  gault_world *world = empty_world();
  gault_soil_info library[21], info;
  gault_soil_id added[21], listed[21], found;
  size_t count;
  OK(gault_soil_list_library(library, sizeof *library, 21, &count));
  CHECK(count == 21);
  for (size_t index = 0; index < count; index++) {
    gault_soil_def given, back;
    OK(gault_soil_def_library(library[index].name, &given, sizeof given));
    CHECK(given.repose_angle_deg == GAULT_UNSET);
    if (index % 2) given.repose_angle_deg = 30.0;
    OK(gault_world_add_soil(world, library[index].name, &given, &added[index]));
    OK(gault_soil_get_def(world, added[index], &back, sizeof back));
    CHECK(memcmp(&given, &back, sizeof back) == 0);
  }
  OK(gault_world_list_soils(world, listed, 21, &count));
  CHECK(memcmp(added, listed, sizeof added) == 0);

  gault_soil_def dirt;
  OK(gault_world_find_soil(world, "dirt-1", &found));
  OK(gault_soil_get_info(world, found, &info, sizeof info));
  OK(gault_soil_get_def(world, found, &dirt, sizeof dirt));
  CHECK(strcmp(info.name, "dirt-1") == 0);
  CHECK(dirt.friction_angle_deg == 40.0 && dirt.cohesion == 2100.0 && dirt.density == 1474.0);
  OK(gault_world_destroy(world));
}

static void a_hosts_array_becomes_the_surface_x_fastest(void) {
  const Site site = open_site();
  const double given[] = {0.0, 0.125, 0.25, 0.5, 0.625, 0.75};
  const gault_vec3 on_map = {556471.5, 5394947.5, 540.0};
  gault_height_grid_def grid;
  gault_terrain_def def;
  gault_terrain_id hill, found, listed[2];
  OK(gault_height_grid_def_default(&grid, sizeof grid));
  grid.values = given;
  grid.columns = 3;
  grid.rows = 2;
  OK(gault_terrain_def_default(&def, sizeof def));
  def.size = (gault_vec2){6.0, 4.0};
  def.position = (gault_vec3){20.0, 0.0, 0.0};
  def.cell = 2.0;
  def.heights = &grid;
  def.map_position = &on_map;
  OK(gault_world_add_terrain(site.world, "hill", site.soil, &def, &hill));

  gault_terrain_info info;
  double heights[6], height;
  size_t count;
  OK(gault_terrain_get_info(site.world, hill, &info, sizeof info));
  CHECK(strcmp(info.name, "hill") == 0 && info.soil.bits == site.soil.bits);
  CHECK(info.columns == 3 && info.rows == 2 && info.corner.x == 17.0 && info.corner.y == -2.0);
  CHECK(info.has_map_position && info.map_position.y == on_map.y);
  OK(gault_terrain_read_heights(site.world, hill, (gault_region){0, 0, 3, 2}, heights, 6));
  CHECK(memcmp(heights, given, sizeof given) == 0);
  OK(gault_terrain_get_height(site.world, hill, (gault_vec2){18.0, 1.0}, &height));
  CHECK(height == 0.5);
  OK(gault_world_find_terrain(site.world, "hill", &found));
  OK(gault_world_list_terrains(site.world, listed, 2, &count));
  CHECK(count == 2 && found.bits == hill.bits && listed[1].bits == hill.bits);
  OK(gault_world_destroy(site.world));
}

static void a_blade_feels_the_soil_cuts_it_and_keeps_its_mass(void) {
  const Site site = open_site();
  gault_soil_mass before, after, weighed;
  gault_teeth_def teeth;
  gault_tool_def tool = blade_tool();
  OK(gault_teeth_def_default(&teeth, sizeof teeth));
  teeth.count = 30;
  teeth.length = teeth.root_radius = 0.01;
  teeth.tip_radius = 0.0025;
  tool.teeth = &teeth;
  OK(gault_body_set_tool(site.world, site.blade, &tool));
  OK(gault_terrain_get_mass(site.world, site.ground, &before, sizeof before));
  push(site, 36);

  gault_wrench wrench;
  gault_tool_report report;
  OK(gault_body_get_wrench(site.world, site.blade, &wrench));
  OK(gault_body_get_tool_report(site.world, site.blade, &report, sizeof report));
  CHECK(wrench.force.x < -100.0 && report.separation_force.x < -100.0 && report.payload > 0.0);
  CHECK(report.penetration_force.z == signal_value(site.world, "blade.penetration_force[3]"));

  gault_probe_id probe, listed;
  gault_probe_info info;
  double height;
  size_t count;
  OK(gault_world_find_probe(site.world, "cut", &probe));
  OK(gault_world_list_probes(site.world, &listed, 1, &count));
  OK(gault_probe_get_info(site.world, listed, &info, sizeof info));
  OK(gault_probe_get_height(site.world, probe, &height));
  CHECK(strcmp(info.name, "cut") == 0 && fabs(height + 0.1) < 0.01);

  OK(gault_terrain_get_mass(site.world, site.ground, &after, sizeof after));
  OK(gault_terrain_weigh(site.world, site.ground, &weighed, sizeof weighed));
  const double total = weighed.resting + weighed.fluidised + weighed.particles + weighed.lost;
  CHECK(after.particles > 0.0 && fabs(total / before.resting - 1.0) < 1e-12);

  gault_statistics statistics;
  OK(gault_world_get_statistics(site.world, &statistics, sizeof statistics));
  OK(gault_world_read_particles(site.world, NULL, sizeof(gault_particle), 0, &count));
  CHECK(statistics.substeps == 1 && statistics.particles == count);
  gault_particle *particles = malloc(count * sizeof *particles);
  OK(gault_world_read_particles(site.world, particles, sizeof *particles, count, &count));
  double mass = 0.0;
  for (size_t index = 0; index < count; index++) {
    CHECK(particles[index].soil.bits == site.soil.bits && particles[index].radius > 0.0);
    mass += particles[index].mass;
  }
  CHECK(fabs(mass / after.particles - 1.0) < 1e-12);
  free(particles);
  OK(gault_world_destroy(site.world));
}

static int holds(gault_region region, size_t column, size_t row) {
  return column - region.column < region.columns && row - region.row < region.rows;
}

static void changes_cover_every_height_that_moved(void) {
  const Site site = open_site();
  const gault_region whole = {0, 0, 30, 20};
  gault_region changes[64], touched;
  uint64_t revision;
  size_t count, moved = 0;
  OK(gault_terrain_list_changes(site.world, site.ground, 0, changes, 64, &count));
  CHECK(count == 1 && memcmp(changes, &whole, sizeof whole) == 0);
  OK(gault_terrain_get_revision(site.world, site.ground, &revision));
  OK(gault_terrain_list_changes(site.world, site.ground, revision, changes, 64, &count));
  OK(gault_terrain_get_touched_region(site.world, site.ground, &touched));
  CHECK(count == 0 && touched.columns == 0);

  push(site, 15);
  double before[600], after[600];
  OK(gault_terrain_read_initial_heights(site.world, site.ground, whole, before, 600));
  OK(gault_terrain_read_heights(site.world, site.ground, whole, after, 600));
  OK(gault_terrain_list_changes(site.world, site.ground, revision, changes, 64, &count));
  OK(gault_terrain_get_touched_region(site.world, site.ground, &touched));
  for (size_t cell = 0; cell < 600; cell++) {
    if (before[cell] == after[cell]) continue;
    int covers = 0;
    for (size_t index = 0; index < count; index++) {
      covers += holds(changes[index], cell % 30, cell / 30);
    }
    CHECK(covers == 1 && holds(touched, cell % 30, cell / 30));
    moved++;
  }
  CHECK(moved > 0);
  OK(gault_world_destroy(site.world));
}

static void a_free_particle_falls_and_keeps_its_id(void) {
  const Site site = open_site();
  gault_particle_def def;
  gault_particle before, after;
  size_t count;
  OK(gault_particle_def_default(&def, sizeof def));
  def.position = (gault_vec3){1.0, 0.5, 2.0};
  def.velocity.y = -1.0;
  def.radius = 0.05;
  OK(gault_world_remove_body(site.world, site.blade));
  OK(gault_world_add_particles(site.world, site.soil, &def, 1));
  OK(gault_world_read_particles(site.world, &before, sizeof before, 1, &count));
  CHECK(before.position.z == 2.0 && before.velocity.y == -1.0 && before.radius == 0.05);
  OK(gault_world_step(site.world, 0.1));
  OK(gault_world_read_particles(site.world, &after, sizeof after, 1, &count));
  CHECK(after.id == before.id && fabs(after.velocity.z + 0.981) < 1e-4);
  OK(gault_world_destroy(site.world));
}

void test_ground(void) {
  RUN(library_soils_come_back_as_they_went_in);
  RUN(a_hosts_array_becomes_the_surface_x_fastest);
  RUN(a_blade_feels_the_soil_cuts_it_and_keeps_its_mass);
  RUN(changes_cover_every_height_that_moved);
  RUN(a_free_particle_falls_and_keeps_its_id);
}
