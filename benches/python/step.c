/* The seconds that a step of a scene takes from C, for speed.py to compare with.
 *
 *     step SCENE STEPS ROUNDS
 */
#define _POSIX_C_SOURCE 199309L
#include <gault.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void check(gault_status status) {
  if (status == GAULT_OK) return;
  fprintf(stderr, "step: %s\n", gault_last_error());
  exit(EXIT_FAILURE);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv) {
  if (argc != 4) return EXIT_FAILURE;
  const int steps = atoi(argv[2]), rounds = atoi(argv[3]);
  gault_scene *scene;
  gault_world *world;
  gault_simulation_def settings;
  double best = INFINITY;
  check(gault_scene_load(argv[1], NULL, 0, &scene));
  check(gault_world_create_from_scene(scene, &world));
  check(gault_world_get_def(world, &settings, sizeof settings));
  for (int round = 0; round < rounds; round++) {
    const double start = now();
    for (int step = 0; step < steps; step++) check(gault_world_step(world, settings.step));
    best = fmin(best, (now() - start) / steps);
  }
  printf("%.9e\n", best);
  check(gault_world_destroy(world));
  check(gault_scene_destroy(scene));
  return EXIT_SUCCESS;
}
