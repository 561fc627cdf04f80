/* Many worlds in one call, and warnings without a callback. */
#include "support.h"
#include <pthread.h>

enum { WORLDS = 3 };

static gault_world *load(const char *override) {
  gault_scene *scene;
  gault_world *world;
  OK(gault_scene_load("tests/c/site.toml", &override, 1, &scene));
  OK(gault_world_create_from_scene(scene, &world));
  OK(gault_scene_destroy(scene));
  return world;
}

static void each_world_of_a_batch_steps_as_it_would_alone(void) {
  const char *overrides[WORLDS] = {"soil.dirt.cohesion=1e3", "soil.dirt.cohesion=2e3",
                                   "soil.dirt.cohesion=3e3"};
  for (size_t threads = 1; threads <= 2; threads++) {
    gault_world *worlds[WORLDS];
    gault_step_report reports[WORLDS];
    gault_batch *batch;
    OK(gault_batch_create(threads, &batch));
    for (int index = 0; index < WORLDS; index++) worlds[index] = load(overrides[index]);
    for (int step = 0; step < 3; step++) {
      OK(gault_batch_step(batch, worlds, WORLDS, STEP, 1, reports, sizeof *reports));
    }
    for (int index = 0; index < WORLDS; index++) {
      gault_world *alone = load(overrides[index]);
      for (int step = 0; step < 3; step++) {
        OK(gault_world_follow_paths(alone, STEP));
        OK(gault_world_step(alone, STEP));
      }
      CHECK(reports[index].status == GAULT_OK && reports[index].message[0] == '\0');
      CHECK(signal_value(alone, "blade.force[1]") < 0.0 && same(save(alone), save(worlds[index])));
      OK(gault_world_destroy(alone));
      OK(gault_world_destroy(worlds[index]));
    }
    OK(gault_batch_destroy(batch));
  }
}

static void note_thread(void *thread, gault_log_level level, const char *message) {
  CHECK(level == GAULT_LOG_ERROR && strstr(message, "orientation"));
  *(pthread_t *)thread = pthread_self();
}

static void a_failing_world_stops_no_other_and_logs_on_the_callers_thread(void) {
  gault_world *worlds[2] = {load("simulation.seed=1"), load("simulation.seed=2")};
  gault_step_report reports[2];
  gault_signal_id w;
  gault_batch *batch;
  pthread_t logged = 0;
  double time;
  OK(gault_world_find_signal(worlds[0], "blade.orientation[1]", &w));
  OK(gault_signal_set(worlds[0], w, 0.0));
  OK(gault_world_set_log(worlds[0], note_thread, &logged));
  OK(gault_batch_create(2, &batch));
  OK(gault_batch_step(batch, worlds, 2, STEP, 0, reports, sizeof *reports));
  CHECK(reports[0].status == GAULT_ERROR_INVALID_VALUE && strstr(reports[0].message, "orientation"));
  CHECK(pthread_equal(logged, pthread_self()));
  OK(gault_world_get_time(worlds[1], &time));
  CHECK(reports[1].status == GAULT_OK && time == STEP);
  OK(gault_batch_destroy(batch));
  for (int index = 0; index < 2; index++) OK(gault_world_destroy(worlds[index]));
}

static void a_bad_list_of_worlds_steps_none(void) {
  gault_world *world = empty_world(), *twice[2] = {world, world}, *null[2] = {world, NULL};
  gault_step_report reports[2];
  const size_t size = sizeof *reports;
  gault_batch *batch;
  FAILS(gault_batch_create(0, &batch), INVALID_VALUE, "threads");
  OK(gault_batch_create(1, &batch));
  REFUSED(world, gault_batch_step(batch, twice, 2, STEP, 0, reports, size), INVALID_VALUE,
          "worlds[2] is worlds[1] again");
  REFUSED(world, gault_batch_step(batch, null, 2, STEP, 0, reports, size), NULL_POINTER, "worlds[2]");
  REFUSED(world, gault_batch_step(batch, null, 1, STEP, 0, NULL, size), NULL_POINTER, "reports");
  REFUSED(world, gault_batch_step(batch, null, 1, STEP, 2, reports, size), INVALID_VALUE, "follow");
  REFUSED(world, gault_batch_step(NULL, null, 1, STEP, 0, reports, size), NULL_POINTER, "batch");
  OK(gault_batch_step(batch, NULL, 0, STEP, 0, NULL, size));
  OK(gault_batch_destroy(batch));
  OK(gault_world_destroy(world));
}

static void a_warning_is_counted_until_it_is_taken(void) {
  gault_world *world = load("terrain.ground.cell=1");
  gault_step_report report;
  gault_batch *batch;
  char message[200];
  size_t count;
  OK(gault_batch_create(1, &batch));
  OK(gault_batch_step(batch, &world, 1, STEP, 0, &report, sizeof report));
  CHECK(report.warning_count == 1);
  OK(gault_world_take_warning(world, NULL, 0, &count));
  FAILS(gault_world_take_warning(world, message, count - 1, &count), BUFFER_TOO_SMALL, "message");
  OK(gault_world_take_warning(world, message, sizeof message, &count));
  CHECK(strstr(message, "cutting edge is shorter") && count == strlen(message) + 1);
  OK(gault_world_take_warning(world, message, sizeof message, &count));
  CHECK(count == 0);
  OK(gault_batch_destroy(batch));
  OK(gault_world_destroy(world));
}

void test_batches(void) {
  RUN(each_world_of_a_batch_steps_as_it_would_alone);
  RUN(a_failing_world_stops_no_other_and_logs_on_the_callers_thread);
  RUN(a_bad_list_of_worlds_steps_none);
  RUN(a_warning_is_counted_until_it_is_taken);
}
