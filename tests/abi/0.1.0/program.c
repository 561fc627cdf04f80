/* A host that was written for gault 0.1.0. Neither it nor the header beside it may change. */
#include <gault.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(fact) ((fact) ? (void)0 : (fprintf(stderr, "%s: %s\n", #fact, gault_last_error()), exit(1)))
#define OK(call) CHECK((call) == GAULT_OK)
/* A library whose struct has grown must not write past ours. */
#define FENCED(type, name) struct { type it; uint64_t fence; } name = {.fence = 0xfe9ce}
#define INTACT(name) CHECK(name.fence == 0xfe9ce)

static double push(gault_world *world, gault_body_id blade, int first, int count) {
  gault_body_state state = {.position.z = -0.1, .orientation.w = 1.0, .velocity.x = 0.5};
  gault_wrench wrench;
  for (int step = first; step < first + count; step++) {
    state.position.x = 0.005 * step;
    OK(gault_body_drive(world, blade, &state));
    OK(gault_world_step(world, 0.01));
  }
  OK(gault_body_get_wrench(world, blade, &wrench));
  return wrench.force.x;
}

static gault_body_id add_blade(gault_world *world) {
  FENCED(gault_shape_def, plate);
  FENCED(gault_body_def, body);
  FENCED(gault_tool_def, tool);
  gault_body_id blade;
  OK(gault_shape_def_default(&plate.it, sizeof plate.it));
  plate.it.size = (gault_vec3){0.02, 1.0, 0.5};
  plate.it.position = (gault_vec3){-0.01, 0.0, 0.25};
  OK(gault_body_def_default(&body.it, sizeof body.it));
  body.it.motion = GAULT_MOTION_COUPLED;
  body.it.shapes = &plate.it;
  body.it.shape_count = 1;
  OK(gault_world_add_body(world, "blade", &body.it, &blade));
  OK(gault_tool_def_default(&tool.it, sizeof tool.it));
  for (int end = 0; end < 2; end++) {
    tool.it.cutting_edge[end] = (gault_vec3){0.0, end - 0.5, 0.0};
    tool.it.top_edge[end] = (gault_vec3){0.0, end - 0.5, 0.5};
  }
  tool.it.face.x = 1.0;
  OK(gault_body_set_tool(world, blade, &tool.it));
  INTACT(plate), INTACT(body), INTACT(tool);
  return blade;
}

static void dig_save_and_restore(void) {
  FENCED(gault_simulation_def, settings);
  FENCED(gault_soil_def, dirt);
  FENCED(gault_terrain_def, site);
  FENCED(gault_statistics, statistics);
  gault_world *world;
  gault_soil_id soil;
  gault_terrain_id ground;
  OK(gault_simulation_def_default(&settings.it, sizeof settings.it));
  OK(gault_world_create(&settings.it, &world));
  OK(gault_soil_def_library("dirt-1", &dirt.it, sizeof dirt.it));
  OK(gault_world_add_soil(world, "dirt", &dirt.it, &soil));
  OK(gault_terrain_def_default(&site.it, sizeof site.it));
  OK(gault_world_add_terrain(world, "ground", soil, &site.it, &ground));
  const gault_body_id blade = add_blade(world);
  CHECK(push(world, blade, 0, 150) < -500.0);

  size_t size, count;
  OK(gault_world_save(world, NULL, 0, &size));
  void *state = malloc(size);
  OK(gault_world_save(world, state, size, &size));
  const double force = push(world, blade, 150, 20);
  OK(gault_world_restore(world, state, size));
  CHECK(push(world, blade, 150, 20) == force);
  free(state);

  double height;
  OK(gault_terrain_get_height(world, ground, (gault_vec2){0.3, 0.0}, &height));
  CHECK(fabs(height + 0.1) < 0.02);
  OK(gault_world_get_statistics(world, &statistics.it, sizeof statistics.it));
  OK(gault_world_read_particles(world, NULL, sizeof(gault_particle), 0, &count));
  CHECK(statistics.it.substeps == 1 && count > 0);
  CHECK(gault_world_step(world, -1.0) == GAULT_ERROR_INVALID_VALUE && *gault_last_error());
  INTACT(settings), INTACT(dirt), INTACT(site), INTACT(statistics);
  OK(gault_world_destroy(world));
}

static void turn_a_scenes_motor(void) {
  const char *text =
      "format = 1\n"
      "body.post = { motion = 'static' }\n"
      "body.fan = { mass = 1, position = [0, 0, 1], shapes = [{ sphere = 0.1 }] }\n"
      "joint.hub = { type = 'hinge', bodies = ['post', 'fan'], anchor = [0, 0, 1], axis = [0, 0, 1],"
      " motor = { speed = 0, max_effort = 100 } }\n";
  const double speed = 2.0;
  gault_scene *scene;
  gault_world *world;
  gault_signal_id target;
  gault_body_report bodies[2];
  size_t count;
  OK(gault_scene_create_from_text(text, "fan.toml", NULL, 0, &scene));
  OK(gault_world_create_from_scene(scene, &world));
  OK(gault_world_find_signal(world, "hub.target_speed", &target));
  OK(gault_world_write_signals(world, &target, &speed, 1));
  OK(gault_world_step(world, 1.0));
  OK(gault_world_read_bodies(world, bodies, sizeof *bodies, 2, &count));
  CHECK(count == 2 && fabs(bodies[1].state.angular_velocity.z - speed) < 1e-3);
  OK(gault_world_destroy(world));
  OK(gault_scene_destroy(scene));
}

int main(void) {
  dig_save_and_restore();
  turn_a_scenes_motor();
  return EXIT_SUCCESS;
}
