#include "support.h"

void fail(const char *file, int line, const char *what) {
  fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, what, gault_last_error());
  exit(EXIT_FAILURE);
}

Saved save(const gault_world *world) {
  Saved saved;
  OK(gault_world_save(world, NULL, 0, &saved.size));
  saved.bytes = malloc(saved.size);
  OK(gault_world_save(world, saved.bytes, saved.size, &saved.size));
  return saved;
}

int same(Saved a, Saved b) {
  const int equal = a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
  free(a.bytes);
  free(b.bytes);
  return equal;
}

gault_world *empty_world(void) {
  gault_simulation_def settings;
  gault_world *world;
  OK(gault_simulation_def_default(&settings, sizeof settings));
  OK(gault_world_create(&settings, &world));
  return world;
}

gault_tool_def blade_tool(void) {
  gault_tool_def tool;
  OK(gault_tool_def_default(&tool, sizeof tool));
  for (int end = 0; end < 2; end++) {
    tool.cutting_edge[end] = (gault_vec3){0.0, 0.6 * end - 0.3, 0.0};
    tool.top_edge[end] = (gault_vec3){0.0, 0.6 * end - 0.3, 0.5};
  }
  tool.face.x = 1.0;
  return tool;
}

Site open_site(void) {
  Site site = {.world = empty_world()};
  gault_soil_def dirt;
  OK(gault_soil_def_library("dirt-1", &dirt, sizeof dirt));
  OK(gault_world_add_soil(site.world, "dirt", &dirt, &site.soil));

  gault_terrain_def terrain;
  OK(gault_terrain_def_default(&terrain, sizeof terrain));
  terrain.size = (gault_vec2){3.0, 2.0};
  OK(gault_world_add_terrain(site.world, "ground", site.soil, &terrain, &site.ground));
  OK(gault_world_add_probe(site.world, "cut", (gault_vec2){-0.75, 0.05}, &site.probe));

  gault_shape_def plate;
  gault_body_def body;
  OK(gault_shape_def_default(&plate, sizeof plate));
  plate.size = (gault_vec3){0.02, 0.6, 0.5};
  plate.position = (gault_vec3){-0.01, 0.0, 0.25};
  OK(gault_body_def_default(&body, sizeof body));
  body.motion = GAULT_MOTION_COUPLED;
  body.position = (gault_vec3){-1.0, 0.0, -0.1};
  body.shapes = &plate;
  body.shape_count = 1;
  OK(gault_world_add_body(site.world, "blade", &body, &site.blade));
  const gault_tool_def tool = blade_tool();
  OK(gault_body_set_tool(site.world, site.blade, &tool));
  return site;
}

void push(Site site, int steps) {
  gault_body_state state;
  OK(gault_body_get_state(site.world, site.blade, &state));
  state.velocity.x = 1.0;
  OK(gault_body_drive(site.world, site.blade, &state));
  while (steps-- > 0) OK(gault_world_step(site.world, STEP));
}

gault_body_def ball_def(gault_shape_def *shape, gault_vec3 position) {
  gault_body_def def;
  OK(gault_shape_def_default(shape, sizeof *shape));
  shape->kind = GAULT_SHAPE_SPHERE;
  shape->radius = 0.1;
  OK(gault_body_def_default(&def, sizeof def));
  def.mass = 1.0;
  def.position = position;
  def.shapes = shape;
  def.shape_count = 1;
  return def;
}

gault_body_id add_ball(gault_world *world, const char *name, gault_vec3 position) {
  gault_shape_def shape;
  gault_body_id ball;
  const gault_body_def def = ball_def(&shape, position);
  OK(gault_world_add_body(world, name, &def, &ball));
  return ball;
}

double signal_value(const gault_world *world, const char *name) {
  gault_signal_id signal;
  double value;
  OK(gault_world_find_signal(world, name, &signal));
  OK(gault_signal_get(world, signal, &value));
  return value;
}
