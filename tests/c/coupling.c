/* A host with dynamics of its own: its mass, its loads, the ground's stiffness, and rates. */
#include "support.h"

static const double MASS = 100.0, GRAVITY = 9.81, HALF = 0.2;
static const gault_vec3 ZERO = {0.0, 0.0, 0.0};

static gault_body_def block_def(gault_shape_def *shape, double mass) {
  gault_body_def def = ball_def(shape, (gault_vec3){0.5, 0.0, HALF});
  shape->kind = GAULT_SHAPE_BOX;
  shape->size = (gault_vec3){2.0 * HALF, 2.0 * HALF, 2.0 * HALF};
  def.motion = GAULT_MOTION_COUPLED;
  def.mass = mass;
  return def;
}

/* The site, with a block in place of its blade. */
static gault_world *site_with(const gault_body_def *def, gault_body_id *block) {
  const Site site = open_site();
  OK(gault_world_remove_body(site.world, site.blade));
  OK(gault_world_add_body(site.world, "block", def, block));
  return site.world;
}

/* An explicit host lets the block down under `load`, and applies each force `lag` steps late. */
static gault_body_state let_down(gault_world *world, gault_body_id block, double mass, double load,
                                 int lag) {
  gault_body_state state;
  double forces[2] = {0.0, 0.0};
  OK(gault_body_get_state(world, block, &state));
  for (int step = 0; step < 120; step++) {
    OK(gault_body_drive(world, block, &state));
    OK(gault_world_step(world, STEP));
    forces[1] = forces[0];
    forces[0] = signal_value(world, "block.force[3]");
    state.velocity.z += ((forces[lag] + load) / mass - GRAVITY) * STEP;
    state.position.z += state.velocity.z * STEP;
  }
  return state;
}

static void a_hosts_block_rests_under_its_given_load_with_each_delay(void) {
  const int masters[][2] = {{GAULT_DELAY_NONE, 0},
                            {GAULT_DELAY_ONE_STEP, 1},
                            {GAULT_DELAY_UNKNOWN, 0},
                            {GAULT_DELAY_UNKNOWN, 1}};
  for (size_t index = 0; index < LENGTH(masters); index++) {
    gault_shape_def shape;
    gault_body_id block;
    gault_interface_report report;
    gault_body_def def = block_def(&shape, MASS);
    def.delay = masters[index][0];
    gault_world *world = site_with(&def, &block);
    OK(gault_body_set_load(world, block, &(gault_wrench){.force.z = -500.0}));
    CHECK(fabs(let_down(world, block, MASS, -500.0, masters[index][1]).velocity.z) < 0.002);
    CHECK(fabs(signal_value(world, "block.force[3]") / (MASS * GRAVITY + 500.0) - 1.0) < 0.02);
    OK(gault_body_get_interface_report(world, block, &report, sizeof report));
    CHECK(report.mass == MASS && report.energy_error == signal_value(world, "block.energy_error"));
    OK(gault_world_destroy(world));
  }
}

static void the_report_has_the_mass_of_a_host_that_is_lighter_than_it_said(void) {
  gault_shape_def shape;
  gault_body_id block;
  gault_interface_report report;
  const gault_body_def def = block_def(&shape, 3.0 * MASS);
  gault_world *world = site_with(&def, &block);
  CHECK(fabs(let_down(world, block, MASS, 0.0, 0).velocity.z) < 0.002);
  OK(gault_body_get_interface_report(world, block, &report, sizeof report));
  CHECK(fabs(report.mass / MASS - 1.0) < 0.2);
  OK(gault_world_destroy(world));
}

static void a_load_moves_a_dynamic_body_and_is_a_signal_only_if_asked_for(void) {
  gault_world *world = empty_world();
  gault_shape_def shape;
  gault_body_id ball, plain = add_ball(world, "plain", (gault_vec3){5.0, 0.0, 0.0});
  gault_signal_id signal;
  gault_body_def def = ball_def(&shape, ZERO);
  def.load_inputs = 1;
  OK(gault_world_add_body(world, "ball", &def, &ball));
  OK(gault_body_set_load(world, ball, &(gault_wrench){.force.x = 2.0, .torque.z = 0.004}));
  OK(gault_body_set_load(world, plain, &(gault_wrench){.force.z = GRAVITY}));
  gault_wrench load;
  OK(gault_body_get_load(world, ball, &load));
  CHECK(load.force.x == 2.0 && load.force.z == 0.0 && load.torque.z == 0.004);
  CHECK(signal_value(world, "ball.load_force[1]") == 2.0);
  FAILS(gault_world_find_signal(world, "plain.load_force[1]", &signal), NOT_FOUND, "load_force");
  for (int half = 0; half < 2; half++) OK(gault_world_step(world, 0.5));
  CHECK(fabs(signal_value(world, "ball.velocity[1]") - 2.0) < 1e-9);
  CHECK(fabs(signal_value(world, "ball.angular_velocity[3]") - 1.0) < 1e-6);
  CHECK(fabs(signal_value(world, "plain.position[3]")) < 1e-9);
  OK(gault_world_destroy(world));
}

static void the_stiffness_foretells_the_force_on_a_block_that_is_pressed_in(void) {
  const double depths[] = {1e-5, 2e-5};
  double forces[2];
  gault_impedance impedance;
  gault_shape_def shape;
  gault_body_id block;
  gault_body_state state;
  const gault_body_def def = block_def(&shape, GAULT_UNSET);
  gault_world *world = site_with(&def, &block);
  OK(gault_body_get_state(world, block, &state));
  for (int index = 0; index < 2; index++) {
    state.position.z = HALF - depths[index];
    OK(gault_body_drive(world, block, &state));
    OK(gault_world_step(world, 0.1));
    forces[index] = signal_value(world, "block.force[3]");
  }
  OK(gault_body_get_impedance(world, block, &impedance, sizeof impedance));
  const double stiffness = impedance.stiffness[2][2];
  CHECK(fabs(stiffness * (depths[1] - depths[0]) / (forces[1] - forces[0]) - 1.0) < 0.1);
  CHECK(stiffness == signal_value(world, "block.stiffness[3]"));
  CHECK(impedance.damping[2][2] == signal_value(world, "block.damping[3]"));
  CHECK(impedance.stiffness[3][3] == signal_value(world, "block.angular_stiffness[1]"));
  for (int row = 0; row < 6; row++) {
    CHECK(impedance.stiffness[row][row] >= 0.0 && impedance.damping[row][row] >= 0.0);
    for (int column = 0; column < row; column++) {
      const double skew = impedance.stiffness[row][column] - impedance.stiffness[column][row];
      CHECK(fabs(skew) < 1e-9 * stiffness);
    }
  }

  state.position.z = 1.0;
  OK(gault_body_drive(world, block, &state));
  OK(gault_world_step(world, STEP));
  OK(gault_body_get_impedance(world, block, &impedance, sizeof impedance));
  CHECK(impedance.stiffness[2][2] == 0.0 && impedance.damping[2][2] == 0.0);
  OK(gault_world_destroy(world));
}

static void calls_for_another_kind_of_body_are_refused(void) {
  const Site site = open_site();
  gault_world *world = site.world;
  const gault_body_id ball = add_ball(world, "ball", (gault_vec3){0.0, 0.0, 7.0});
  gault_impedance impedance;
  gault_interface_report report;
  const gault_wrench none = {ZERO, ZERO}, wild = {.torque.y = NAN};
  REFUSED(world, gault_body_set_load(world, site.blade, &none), INVALID_CALL, "takes no load");
  REFUSED(world, gault_body_set_load(world, ball, &wild), INVALID_VALUE, "torque[2] is NaN");
  FAILS(gault_body_get_impedance(world, ball, &impedance, sizeof impedance), INVALID_CALL,
        "not coupled");
  FAILS(gault_body_get_impedance(world, site.blade, NULL, sizeof impedance), NULL_POINTER,
        "impedance");
  FAILS(gault_body_get_interface_report(world, site.blade, &report, sizeof report), INVALID_CALL,
        "no mass");

  gault_shape_def shape;
  gault_body_id block;
  gault_body_def def = block_def(&shape, MASS);
  def.delay = 3;
  REFUSED(world, gault_world_add_body(world, "", &def, &block), INVALID_VALUE, "gault_delay");
  def.delay = GAULT_DELAY_NONE;
  def.load_inputs = 2;
  REFUSED(world, gault_world_add_body(world, "", &def, &block), INVALID_VALUE, "load_inputs");
  OK(gault_world_destroy(world));
}

static void a_load_follows_its_rate_within_a_step_and_is_then_as_it_was_set(void) {
  gault_world *world = empty_world();
  gault_shape_def shape;
  gault_body_id ball;
  gault_signal_id push, output;
  gault_body_def def = ball_def(&shape, ZERO);
  def.load_inputs = 1;
  OK(gault_world_add_body(world, "ball", &def, &ball));
  OK(gault_world_find_signal(world, "ball.load_force[1]", &push));
  OK(gault_world_find_signal(world, "ball.force[1]", &output));
  OK(gault_signal_set(world, push, 1.0));
  const double rate = 4.0, bad = NAN;
  OK(gault_world_step_with_rates(world, 1.0, &push, &rate, 1));
  CHECK(fabs(signal_value(world, "ball.velocity[1]") - 3.0) < 1e-9);
  CHECK(signal_value(world, "ball.load_force[1]") == 1.0);

  REFUSED(world, gault_world_step_with_rates(world, STEP, &push, &bad, 1), INVALID_VALUE,
          "rate of ball.load_force[1]");
  REFUSED(world, gault_world_step_with_rates(world, STEP, &output, &rate, 1), INVALID_CALL,
          "is an output");
  REFUSED(world, gault_world_step_with_rates(world, STEP, &push, NULL, 1), NULL_POINTER, "rates");
  REFUSED(world, gault_world_step_with_rates(world, -1.0, &push, &rate, 1), INVALID_VALUE,
          "duration");
  OK(gault_world_destroy(world));
}

static void a_step_with_no_rates_is_a_plain_step(void) {
  const Site plain = open_site(), rated = open_site();
  push(plain, 3);
  push(rated, 2);
  OK(gault_world_step_with_rates(rated.world, STEP, NULL, NULL, 0));
  CHECK(same(save(plain.world), save(rated.world)));
  OK(gault_world_destroy(plain.world));
  OK(gault_world_destroy(rated.world));
}

void test_coupling(void) {
  RUN(a_hosts_block_rests_under_its_given_load_with_each_delay);
  RUN(the_report_has_the_mass_of_a_host_that_is_lighter_than_it_said);
  RUN(a_load_moves_a_dynamic_body_and_is_a_signal_only_if_asked_for);
  RUN(the_stiffness_foretells_the_force_on_a_block_that_is_pressed_in);
  RUN(calls_for_another_kind_of_body_are_refused);
  RUN(a_load_follows_its_rate_within_a_step_and_is_then_as_it_was_set);
  RUN(a_step_with_no_rates_is_a_plain_step);
}
