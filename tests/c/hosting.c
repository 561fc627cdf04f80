/* Living in someone else's process: its log, its threads and its floating-point modes. */
#include "support.h"
#include <fenv.h>
#include <pthread.h>

static void library_and_header_have_one_version(void) {
  CHECK(strcmp(gault_version(), GAULT_VERSION) == 0);
}

typedef struct {
  gault_world *world, *other;
  int errors, rounding;
} Log;

static void reenter(void *user, gault_log_level level, const char *message) {
  Log *log = user;
  double time;
  CHECK(level == GAULT_LOG_ERROR && strstr(message, "duration is -1"));
  log->errors++;
  log->rounding = fegetround();
  FAILS(gault_world_step(log->world, STEP), BUSY, "log callback");
  FAILS(gault_world_get_time(log->world, &time), BUSY, "world");
  FAILS(gault_world_destroy(log->world), BUSY, "world");
  OK(gault_world_step(log->other, STEP));
}

static void a_log_callback_has_the_hosts_modes_and_cannot_reenter(void) {
  Log log = {empty_world(), empty_world(), 0, 0};
  OK(gault_world_set_log(log.world, reenter, &log));
  fesetround(FE_UPWARD);
  REFUSED(log.world, gault_world_step(log.world, -1.0), INVALID_VALUE, "duration is -1");
  fesetround(FE_TONEAREST);
  CHECK(log.errors == 1 && log.rounding == FE_UPWARD);
  OK(gault_world_set_log(log.world, NULL, NULL));
  FAILS(gault_world_step(log.world, -1.0), INVALID_VALUE, "duration");
  CHECK(log.errors == 1);
  OK(gault_world_destroy(log.world));
  OK(gault_world_destroy(log.other));
}

static Saved short_run(size_t threads) {
  const Site site = open_site();
  gault_shape_def shape;
  gault_body_id ball;
  gault_body_def def = ball_def(&shape, (gault_vec3){0.5, 0.25, 0.125});
  size_t in_use;
  def.rotation_deg = (gault_vec3){10.0, 20.0, 30.0};
  OK(gault_world_add_body(site.world, "ball", &def, &ball));
  OK(gault_world_set_threads(site.world, threads));
  OK(gault_world_get_threads(site.world, &in_use));
  CHECK(in_use == threads);
  push(site, 10);
  const Saved end = save(site.world);
  OK(gault_world_destroy(site.world));
  return end;
}

static void the_hosts_rounding_changes_no_bit_and_is_given_back(void) {
  gault_world *worlds[2] = {empty_world(), empty_world()};
  gault_shape_def shape;
  gault_body_id ball;
  gault_body_def def = ball_def(&shape, (gault_vec3){0.5, 0.25, 0.125});
  def.rotation_deg = (gault_vec3){10.0, 20.0, 30.0};
  def.angular_velocity.x = 3.0;
  for (int index = 0; index < 2; index++) {
    const int mode = index ? FE_TOWARDZERO : FE_TONEAREST;
    fesetround(mode);
    feclearexcept(FE_ALL_EXCEPT);
    OK(gault_world_add_body(worlds[index], "ball", &def, &ball));
    OK(gault_world_step(worlds[index], 0.25));
    CHECK(fegetround() == mode && !fetestexcept(FE_ALL_EXCEPT));
#ifdef __SSE2__
    /* fegetround reads only the x87 unit there. */
    CHECK((__builtin_ia32_stmxcsr() & 0x6000) == (index ? 0x6000u : 0u));
#endif
  }
  fesetround(FE_TONEAREST);
  CHECK(same(save(worlds[0]), save(worlds[1])));
  OK(gault_world_destroy(worlds[0]));
  OK(gault_world_destroy(worlds[1]));
}

static void *run_and_fail(void *end) {
  CHECK(gault_last_error()[0] == '\0');
  *(Saved *)end = short_run(1);
  FAILS(gault_world_step(NULL, STEP), NULL_POINTER, "world");
  return NULL;
}

static void threads_have_their_own_worlds_and_messages(void) {
  pthread_t threads[2];
  Saved ends[2];
  FAILS(gault_scene_load(NULL, NULL, 0, NULL), NULL_POINTER, "scene");
  for (int index = 0; index < 2; index++) {
    CHECK(pthread_create(&threads[index], NULL, run_and_fail, &ends[index]) == 0);
  }
  for (int index = 0; index < 2; index++) CHECK(pthread_join(threads[index], NULL) == 0);
  CHECK(strcmp(gault_last_error(), "scene is a null pointer") == 0);
  CHECK(same(ends[0], ends[1]));
}

static void one_worker_and_two_give_the_same_bits(void) {
  CHECK(same(short_run(1), short_run(2)));
}

void test_hosting(void) {
  RUN(library_and_header_have_one_version);
  RUN(a_log_callback_has_the_hosts_modes_and_cannot_reenter);
  RUN(the_hosts_rounding_changes_no_bit_and_is_given_back);
  RUN(threads_have_their_own_worlds_and_messages);
  RUN(one_worker_and_two_give_the_same_bits);
}
