/* Beds of resolved particles, their fields, and particles from bulk numbers. */
#include "support.h"

static void a_bed_is_packed_and_its_stress_is_read(void) {
  gault_world *world = empty_world();
  gault_soil_def sand;
  gault_soil_id soil;
  OK(gault_soil_def_library("sand-1", &sand, sizeof sand));
  OK(gault_world_add_soil(world, "sand", &sand, &soil));
  gault_terrain_def ground;
  gault_bed_def def;
  gault_bed_id bed, found;
  OK(gault_terrain_def_default(&ground, sizeof ground));
  OK(gault_bed_def_default(&def, sizeof def));
  ground.size = (gault_vec2){0.4, 0.4};
  ground.depth = 0.3;
  def.least_diameter = 0.06;
  REFUSED(world, gault_world_add_bed(world, "bed", soil, &ground, &def, &bed), INVALID_VALUE,
          "greatest_diameter");
  def.greatest_diameter = 0.07;
  OK(gault_world_add_bed(world, "bed", soil, &ground, &def, &bed));
  OK(gault_world_find_bed(world, "bed", &found));
  CHECK(memcmp(&bed, &found, sizeof bed) == 0);
  OK(gault_world_step(world, STEP));

  gault_bed_info info;
  OK(gault_bed_get_info(world, bed, &info, sizeof info));
  CHECK(info.columns == 4 && info.least_diameter == 0.06 && info.porosity > 0.35);
  CHECK(fabs(signal_value(world, "bed.mass") / (sand.density * 0.048) - 1) < 1e-9);
  double heights[16], height;
  gault_region whole = {0, 0, 4, 4};
  FAILS(gault_bed_read_heights(world, bed, whole, heights, 15), BUFFER_TOO_SMALL, "heights");
  OK(gault_bed_read_heights(world, bed, whole, heights, 16));
  OK(gault_bed_get_height(world, bed, (gault_vec2){-0.05, -0.05}, &height));
  CHECK(fabs(height - heights[5]) < 1e-9 && fabs(height) < 0.05);

  gault_field_def field;
  gault_field_point points[2];
  size_t count;
  OK(gault_field_def_default(&field, sizeof field));
  field.origin.z = -0.15;
  field.spacing.z = 1.0;
  field.counts[2] = 2;
  OK(gault_world_coarse_grain(world, &field, points, sizeof *points, 2, &count));
  CHECK(count == 2 && fabs(points[0].density / sand.density - 1) < 0.25);
  CHECK(points[0].stress[2] < -1e3 && points[1].density == 0 && points[1].stress[2] == 0);
  field.width = NAN;
  FAILS(gault_world_coarse_grain(world, &field, points, sizeof *points, 2, &count), INVALID_VALUE,
        "width");
  gault_world_destroy(world);
}

static void particles_are_matched_to_bulk_numbers(void) {
  gault_soil_def soil;
  OK(gault_soil_def_library("gravel-1", &soil, sizeof soil));
  double friction = soil.particle_friction;
  soil.friction_angle_deg = 20.0;
  soil.cohesion = 3e3;
  OK(gault_soil_def_match_particles(&soil));
  CHECK(soil.particle_friction < friction && soil.particle_cohesion > 3e3);
  soil.cohesion = -1.0;
  FAILS(gault_soil_def_match_particles(&soil), INVALID_VALUE, "cohesion");
}

void test_beds(void) {
  RUN(a_bed_is_packed_and_its_stress_is_read);
  RUN(particles_are_matched_to_bulk_numbers);
}
