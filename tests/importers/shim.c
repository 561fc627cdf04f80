/* Calls the Modelica package's C as a tool might: again, out of order, and after going back. */
#include "gault_modelica.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCENE "modelica/Gault/Resources/Scenes/ground.toml"
#define FILES "tests/importers/Checks/Resources/"
#define PERIOD 0.01
enum { WINDOW = 5, SAMPLES = 24 };

static jmp_buf *catcher;
static char message[4096];
static int warnings;

void ModelicaError(const char *text) {
  snprintf(message, sizeof message, "%s", text);
  if (catcher) longjmp(*catcher, 1);
  fprintf(stderr, "unexpected error: %s\n", text);
  exit(1);
}

void ModelicaWarning(const char *text) {
  snprintf(message, sizeof message, "%s", text);
  warnings++;
}

static void expect(int holds, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d failed; the last message was: %s\n", __FILE__, line, message);
  exit(1);
}

#define EXPECT(condition) expect(condition, __LINE__)
#define FAILS(call, text)                    \
  do {                                       \
    jmp_buf here;                            \
    catcher = &here;                         \
    if (!setjmp(here)) (call), EXPECT(0);    \
    catcher = NULL;                          \
    EXPECT(strstr(message, (text)) != NULL); \
  } while (0)

static const double zeros[9], forward[3] = {1, 0, 0}, level[4] = {1, 0, 0, 0};

static void *open_ground(const char *soil, const char *heights, const char *override,
                         double rollback) {
  const double size[2] = {4, 3}, gravity[3] = {0, 0, -9.81};
  return GaultModelica_openGround(SCENE, soil, *heights ? zeros : size, 0.1, 1.0, heights, zeros,
                                  gravity, &override, 1, PERIOD, rollback, 1);
}

static void *open_wheel(void *ground, const char *name, double mass, double grousers) {
  const double inertia[2] = {5, 3};
  return GaultModelica_openWheel(ground, name, mass, 1, inertia, 0.8, 0.4, 0.3, 0.0, grousers);
}

static void *open_tool(void *ground, const char *mesh) {
  const double plate[3] = {0.5, 0.4, 0.02};
  return GaultModelica_openTool(ground, "M.tool", 0, 1, zeros, zeros, 0.5, mesh, 0.001, forward,
                                plate, 0);
}

typedef struct {
  void *ground, *wheel, *blade;
} Model;

typedef struct {
  double wheel[9], blade[9];
} Answer;

static Model open_model(double rollback) {
  void *ground = open_ground("sand-2", "", "", rollback);
  return (Model){ground, open_wheel(ground, "M.wheel[1]", 50, 0), open_tool(ground, "")};
}

/* The ground first, as some tools have it. */
static void close_model(Model model) {
  GaultModelica_closeGround(model.ground);
  GaultModelica_closeBody(model.wheel);
  GaultModelica_closeBody(model.blade);
}

static Answer exchange(Model model, int sample, double depth) {
  const double x = sample * PERIOD, spin[3] = {0, 3, 0}, load[3] = {0, 0, -100.0 * sample};
  const double hub[3] = {x, 0.6, 0.4 - depth}, edge[3] = {x, -0.6, -depth};
  Answer answer;
  double given = GaultModelica_give(model.wheel, sample, hub, level, forward, spin, load, zeros) +
                 GaultModelica_give(model.blade, sample, edge, level, forward, zeros, load, zeros);
  EXPECT(GaultModelica_step(model.ground, sample, given) == sample);
  GaultModelica_take(model.wheel, sample, answer.wheel, answer.wheel + 3, answer.wheel + 6);
  GaultModelica_take(model.blade, sample, answer.blade, answer.blade + 3, answer.blade + 6);
  return answer;
}

static Answer straight[SAMPLES];

static void run_straight(Model model, int from, int to) {
  for (int sample = from; sample < to; sample++) {
    Answer answer = exchange(model, sample, 0.03);
    EXPECT(memcmp(&answer, &straight[sample], sizeof answer) == 0);
  }
}

static void soil_resists(void) {
  Model model = open_model(0);
  for (int sample = 0; sample < SAMPLES; sample++) straight[sample] = exchange(model, sample, 0.03);
  EXPECT(straight[0].wheel[2] > 100 && straight[SAMPLES - 1].blade[0] < -10);
  close_model(model);
}

static void a_repeated_sample_steps_once(void) {
  Model model = open_model(0);
  for (int call = 0; call < 3 * SAMPLES; call++) run_straight(model, call / 3, call / 3 + 1);
  FAILS(exchange(model, SAMPLES - 1, 0.05), "more than the ground's rollback");
  close_model(model);
}

static void rejected_steps_leave_no_trace(void) {
  for (int length = 1; length <= WINDOW; length += 2) {
    Model model = open_model(WINDOW * PERIOD);
    for (int from = 0; from + length <= SAMPLES; from += length) {
      for (int sample = from; sample < from + length; sample++) exchange(model, sample, 0.08);
      run_straight(model, from, from + length);
    }
    close_model(model);
  }
}

static void it_goes_back_a_window_from_anywhere(void) {
  Model model = open_model(WINDOW * PERIOD);
  for (int to = 1; to <= SAMPLES; to++) run_straight(model, to > WINDOW ? to - WINDOW : 0, to);
  FAILS(exchange(model, 0, 0.03), "went back 0.24 s");
  close_model(model);
}

static void wheels_do_not_touch_each_other(void) {
  void *ground = open_ground("sand-2", "", "", 0);
  void *wheels[2] = {open_wheel(ground, "M.a", 50, 0), open_wheel(ground, "M.b", 50, 0)};
  for (int at = 0; at < 2; at++) {
    const double hub[3] = {0, 0.25 * at, 2};
    GaultModelica_give(wheels[at], 0, hub, level, zeros, zeros, zeros, zeros);
  }
  GaultModelica_step(ground, 0, 2);
  for (int at = 0; at < 2; at++) {
    double force[3], other[3];
    GaultModelica_take(wheels[at], 0, force, other, other);
    EXPECT(force[1] == 0);
    GaultModelica_closeBody(wheels[at]);
  }
  GaultModelica_closeGround(ground);
}

static void calls_out_of_order_are_refused(void) {
  Model model = open_model(0);
  double out[3];
  FAILS(GaultModelica_step(model.ground, 0, 0), "gave no state");
  FAILS(GaultModelica_take(model.wheel, 0, out, out, out), "sample 0 is read");
  FAILS(exchange(model, 1, 0.03), "has only reached 0");
  FAILS(exchange(model, 0, NAN), "position");
  run_straight(model, 0, SAMPLES);
  FAILS(open_wheel(model.ground, "late", 50, 0), "after its ground has started");
  close_model(model);
}

static void bad_definitions_give_gaults_message(void) {
  FAILS(open_ground("sand-9", "", "", 0), "sand-9");
  FAILS(open_ground("a\"b\\\n", "", "", 0), "terrain.ground.soil");
  FAILS(open_ground("sand-2", "nowhere.asc", "", 0), "nowhere.asc");
  FAILS(open_ground("sand-2", "", "soil.sand-2.cohesoin=1", 0), "cohesion");
  FAILS(open_ground("sand-2", "", "", -1), "rollback is -1");

  Model model = open_model(0);
  FAILS(open_wheel(model.ground, "M.w", -1, 0), "M.w: mass is -1");
  FAILS(open_wheel(model.ground, "M.w", 50, -1), "M.w: grouser_height is -1");
  FAILS(open_tool(model.ground, "nowhere.stl"), "nowhere.stl");
  run_straight(model, 0, SAMPLES);
  close_model(model);
}

static void files_are_read_and_any_name_will_do(void) {
  const double on[2] = {1, 0}, off[2] = {9, 0};
  char long_name[300] = {0};
  memset(long_name, '.', sizeof long_name - 1);
  warnings = 0;
  /* A relative path starts from the scene. */
  void *ground = open_ground("sand-2", "../../../../" FILES "slope.asc", "", 0);
  EXPECT(warnings == 1 && strstr(message, "slope.asc"));
  EXPECT(fabs(GaultModelica_height(ground, -1, on) - 0.1) < 1e-6);
  FAILS(GaultModelica_height(ground, -1, off), "no terrain");

  void *bodies[] = {open_tool(ground, FILES "bucket.obj"), open_wheel(ground, long_name, 50, 0),
                    open_wheel(ground, long_name, 50, 0),
                    open_wheel(ground, "M.'r\xc3\xa4 d'", 0, 0)};
  for (size_t at = 0; at < sizeof bodies / sizeof *bodies; at++)
    GaultModelica_closeBody(bodies[at]);
  GaultModelica_closeGround(ground);
}

int main(void) {
  soil_resists();
  a_repeated_sample_steps_once();
  rejected_steps_leave_no_trace();
  it_goes_back_a_window_from_anywhere();
  wheels_do_not_touch_each_other();
  calls_out_of_order_are_refused();
  bad_definitions_give_gaults_message();
  files_are_read_and_any_name_will_do();
  puts("the Modelica shim passed");
  return 0;
}
