/* Pushes a blade through level ground, and prints the soil's force and the new surface. */
#include <gault.h>
#include <stdio.h>
#include <stdlib.h>

#define TRY(call) if ((call) != GAULT_OK) fprintf(stderr, "%s\n", gault_last_error()), exit(1)

int main(void) {
  gault_world *world;
  gault_simulation_def settings;
  TRY(gault_simulation_def_default(&settings, sizeof settings));
  TRY(gault_world_create(&settings, &world));

  gault_soil_def dirt;
  gault_terrain_def site;
  gault_soil_id soil;
  gault_terrain_id ground;
  TRY(gault_soil_def_library("dirt-1", &dirt, sizeof dirt));
  TRY(gault_world_add_soil(world, "dirt", &dirt, &soil));
  TRY(gault_terrain_def_default(&site, sizeof site)); /* 10 m square, in 0.1 m cells */
  TRY(gault_world_add_terrain(world, "ground", soil, &site, &ground));

  gault_shape_def plate;
  gault_body_def body;
  gault_tool_def tool;
  gault_body_id blade;
  TRY(gault_shape_def_default(&plate, sizeof plate));
  plate.size = (gault_vec3){0.02, 1.0, 0.5};
  plate.position = (gault_vec3){-0.01, 0.0, 0.25};
  TRY(gault_body_def_default(&body, sizeof body));
  body.motion = GAULT_MOTION_COUPLED; /* we move it, and the soil pushes back */
  body.shapes = &plate;
  body.shape_count = 1;
  TRY(gault_world_add_body(world, "blade", &body, &blade));
  TRY(gault_tool_def_default(&tool, sizeof tool));
  for (int end = 0; end < 2; end++) {
    tool.cutting_edge[end] = (gault_vec3){0.0, end - 0.5, 0.0};
    tool.top_edge[end] = (gault_vec3){0.0, end - 0.5, 0.5};
  }
  tool.face.x = 1.0;
  TRY(gault_body_set_tool(world, blade, &tool));

  gault_body_state state = {.position.z = -0.1, .orientation.w = 1.0, .velocity.x = 0.5};
  for (int step = 0; step < 120; step++) {
    state.position.x = state.velocity.x * step * settings.step;
    TRY(gault_body_drive(world, blade, &state));
    TRY(gault_world_step(world, settings.step));
  }

  gault_wrench wrench;
  double height;
  TRY(gault_body_get_wrench(world, blade, &wrench));
  TRY(gault_terrain_get_height(world, ground, (gault_vec2){0.5, 0.0}, &height));
  printf("force on the blade %.0f N, ground behind it at %.3f m\n", wrench.force.x, height);
  return gault_world_destroy(world);
}
