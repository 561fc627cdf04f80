/* Passes the limits that only a host can reach, and prints each refusal. */
#include <gault.h>
#include <stdio.h>

static int is_refused(gault_status status) {
  puts(gault_last_error());
  return status != GAULT_OK;
}

int main(void) {
  gault_world *world;
  gault_simulation_def settings;
  gault_body_def def;
  gault_body_id body;
  gault_status status = GAULT_OK;
  int refusals = 0;
  gault_simulation_def_default(&settings, sizeof settings);
  gault_body_def_default(&def, sizeof def);
  def.motion = GAULT_MOTION_STATIC;
  if (gault_world_create(&settings, &world) != GAULT_OK) return 1;
  refusals += is_refused(gault_world_step(world, 1e9));
  refusals += is_refused(gault_world_set_threads(world, 100000));
  while (status == GAULT_OK) status = gault_world_add_body(world, "", &def, &body);
  refusals += is_refused(status);
  return refusals == 3 && status == GAULT_ERROR_LIMIT && gault_world_destroy(world) == GAULT_OK ? 0 : 1;
}
