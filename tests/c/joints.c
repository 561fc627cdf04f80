/* Joints and motors. */
#include "support.h"

static const gault_body_id WORLD = {0};

static gault_joint_def upright_slide(const gault_motor_def *motor) {
  gault_joint_def def;
  OK(gault_joint_def_default(&def, sizeof def));
  def.type = GAULT_JOINT_PRISMATIC;
  def.axis.z = 1.0;
  def.motor = motor;
  return def;
}

static void a_motor_follows_its_table_and_then_the_host(void) {
  gault_world *world = empty_world();
  const gault_body_id ball = add_ball(world, "ball", (gault_vec3){0.0, 0.0, 0.0});
  const gault_command table[] = {{0.0, 0.5}, {10.0, 0.5}};
  const gault_limits limits = {-0.25, 2.0};
  gault_motor_def motor;
  OK(gault_motor_def_default(&motor, sizeof motor));
  motor.max_effort = 100.0;
  motor.commands = table;
  motor.command_count = LENGTH(table);
  gault_joint_def def = upright_slide(&motor);
  def.limits = &limits;
  gault_joint_id lift, found;
  OK(gault_world_add_joint(world, "lift", WORLD, ball, &def, &lift));
  OK(gault_world_find_joint(world, "lift", &found));
  CHECK(found.bits == lift.bits);

  size_t count;
  gault_body_id body;
  gault_joint_info info;
  OK(gault_world_list_bodies(world, &body, 1, &count));
  CHECK(count == 1 && body.bits == ball.bits);
  OK(gault_world_list_joints(world, &found, 1, &count));
  OK(gault_joint_get_info(world, found, &info, sizeof info));
  CHECK(count == 1 && strcmp(info.name, "lift") == 0 && info.type == GAULT_JOINT_PRISMATIC);

  gault_joint_report report;
  OK(gault_world_follow_paths(world, 1.0));
  OK(gault_world_step(world, 1.0));
  OK(gault_joint_get_report(world, lift, &report, sizeof report));
  CHECK(fabs(report.position - 0.5) < 1e-6 && fabs(report.effort - 9.81 - 0.5) < 1e-4);
  CHECK(signal_value(world, "lift.position") == report.position);

  OK(gault_joint_command(world, lift, -1.0));
  OK(gault_world_step(world, 1.0));
  OK(gault_world_read_joints(world, &report, sizeof report, 1, &count));
  CHECK(count == 1 && report.id.bits == lift.bits && fabs(report.position + 0.25) < 1e-6);
  CHECK(signal_value(world, "lift.target_speed") == -1.0);

  REFUSED(world, gault_joint_command(world, lift, NAN), INVALID_VALUE, "target is NaN");
  OK(gault_world_remove_joint(world, lift));
  REFUSED(world, gault_joint_command(world, lift, 0.0), INVALID_ID, "stale");
  OK(gault_world_destroy(world));
}

static void a_bad_joint_is_refused(void) {
  gault_world *world = empty_world();
  const gault_body_id ball = add_ball(world, "ball", (gault_vec3){0.0, 0.0, 0.0});
  gault_joint_def def = upright_slide(NULL);
  gault_joint_id joint;
  REFUSED(world, gault_world_add_joint(world, "j", ball, WORLD, &def, &joint), INVALID_ID, "null");
  REFUSED(world, gault_world_add_joint(world, "j", ball, ball, &def, &joint), INVALID_VALUE,
          "twice");
  def.axis.z = 0.0;
  REFUSED(world, gault_world_add_joint(world, "j", WORLD, ball, &def, &joint), INVALID_VALUE,
          "axis");
  def.type = 99;
  REFUSED(world, gault_world_add_joint(world, "j", WORLD, ball, &def, &joint), INVALID_VALUE,
          "type is 99");
  OK(gault_world_destroy(world));
}

void test_joints(void) {
  RUN(a_motor_follows_its_table_and_then_the_host);
  RUN(a_bad_joint_is_refused);
}
