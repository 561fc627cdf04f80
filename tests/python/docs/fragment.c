/* All that the manual's fragments of C take for granted. */
#include <gault.h>
#include <stdio.h>

#define COUNT 1

gault_world *world, *worlds[COUNT];
gault_batch *batch;
gault_body_id blade, wheels[4];
gault_terrain_id site;
gault_soil_id forest;
gault_solid_id lane;
gault_probe_id probe;
gault_track_id track;
gault_body_state state = {.position.z = 1.0, .orientation.w = 1.0}, hubs[4];
gault_wrench wrench, wrenches[4];
const double duration = 0.01, h = 0.01;

void step_my_vehicle(double step, const gault_wrench *felt, gault_body_state *moved) {
  for (int i = 0; i < 4; i++) moved[i].velocity.z += step * felt[i].force.z / 50.0;
}

static void add_wheel(int i) {
  gault_shape_def rim;
  gault_shape_def_default(&rim, sizeof rim);
  rim.kind = GAULT_SHAPE_CYLINDER;
  rim.radius = 0.3;
  rim.length = 0.5;
  hubs[i] = (gault_body_state){.position = {i - 8.0, 0.0, 1.0}, .orientation.w = 1.0};
  gault_body_def body;
  gault_body_def_default(&body, sizeof body);
  body.motion = GAULT_MOTION_COUPLED;
  body.position = hubs[i].position;
  body.shapes = &rim;
  body.shape_count = 1;
  const char name[] = {'w', (char)('1' + i), 0};
  gault_world_add_body(world, name, &body, &wheels[i]);
}

int main(void) {
  gault_scene *scene;
  gault_scene_load("site.toml", NULL, 0, &scene);
  gault_world_create_from_scene(scene, &world);
  worlds[0] = world;
  gault_world_find_body(world, "blade", &blade);
  gault_world_find_terrain(world, "ground", &site);
  gault_soil_def soil;
  gault_soil_def_library("forest", &soil, sizeof soil);
  gault_world_add_soil(world, "forest", &soil, &forest);
  for (int i = 0; i < 4; i++) add_wheel(i);
  {
    /* FRAGMENT */
  }
  fputs(gault_last_error(), stderr);
  return *gault_last_error() != 0;
}
