/* Wheels and tracks on terrain. */
#include "support.h"

static const double RADIUS = 0.4, WIDTH = 0.3;

/* Level sand, 4 m by 2 m, that bears as given. */
static gault_world *sand(double kphi) {
  gault_world *world = empty_world();
  gault_soil_def def;
  gault_soil_id soil;
  OK(gault_soil_def_library("dry-sand", &def, sizeof def));
  CHECK(def.bekker_n == 1.1 && def.bekker_kc == 990.0 && def.bekker_shear_modulus > 0.0);
  def.bekker_kphi = kphi;
  OK(gault_world_add_soil(world, "sand", &def, &soil));

  gault_terrain_def terrain;
  gault_terrain_id ground;
  OK(gault_terrain_def_default(&terrain, sizeof terrain));
  terrain.size = (gault_vec2){4.0, 2.0};
  terrain.cell = 0.05;
  OK(gault_world_add_terrain(world, "ground", soil, &terrain, &ground));
  return world;
}

static gault_body_id add_rim(gault_world *world, const char *name, gault_motion motion, double x) {
  gault_shape_def shape;
  gault_body_id body;
  gault_body_def def = ball_def(&shape, (gault_vec3){x, 0.0, RADIUS});
  shape.kind = GAULT_SHAPE_CYLINDER;
  shape.radius = RADIUS;
  shape.length = WIDTH;
  def.motion = motion;
  def.mass = motion == GAULT_MOTION_DYNAMIC ? 200.0 : GAULT_UNSET;
  OK(gault_world_add_body(world, name, &def, &body));
  return body;
}

static gault_wheel_def rigid_wheel(void) {
  gault_wheel_def def;
  OK(gault_wheel_def_default(&def, sizeof def));
  return def;
}

static gault_wheel_report report_on(const gault_world *world, gault_body_id wheel) {
  gault_wheel_report report;
  OK(gault_body_get_wheel_report(world, wheel, &report, sizeof report));
  return report;
}

static gault_wheel_report set_down(double kphi, double tyre_stiffness) {
  gault_world *world = sand(kphi);
  const gault_body_id wheel = add_rim(world, "wheel", GAULT_MOTION_DYNAMIC, 0.0);
  gault_wheel_def def = rigid_wheel();
  def.tyre_stiffness = tyre_stiffness;
  OK(gault_body_set_wheel(world, wheel, &def));
  OK(gault_world_step(world, 2.0));

  const gault_wheel_report report = report_on(world, wheel);
  const double drop = RADIUS - signal_value(world, "wheel.position[3]");
  CHECK(fabs((report.sinkage + report.deflection) / drop - 1.0) < 0.1);
  CHECK(report.sinkage == signal_value(world, "wheel.sinkage"));
  CHECK(report.slip == signal_value(world, "wheel.slip"));
  CHECK(report.deflection == signal_value(world, "wheel.deflection"));
  OK(gault_world_destroy(world));
  return report;
}

static void a_wheel_sinks_deeper_in_softer_sand_and_its_tyre_gives(void) {
  const gault_wheel_report firm = set_down(1.5e6, GAULT_UNSET), soft = set_down(5e5, GAULT_UNSET);
  CHECK(firm.deflection == 0.0 && firm.sinkage > 0.02 && soft.sinkage > 1.5 * firm.sinkage);
  const gault_wheel_report tyred = set_down(1.5e6, 1e5);
  CHECK(tyred.deflection > 0.0 && tyred.sinkage < firm.sinkage);
  CHECK(fabs(set_down(1e9, 1e5).deflection * 1e5 / (200.0 * 9.81) - 1.0) < 0.15);
}

static void a_wheel_that_stands_in_soft_sand_does_not_slip(void) {
  CHECK(fabs(set_down(1.5e6, GAULT_UNSET).slip) < 0.02);
  CHECK(fabs(set_down(5e5, GAULT_UNSET).slip) < 0.02);
}

static void slip_is_positive_when_driving_and_negative_when_braking_either_way(void) {
  const struct {
    double hub, rim, slip;
  } cases[] = {
      {0.8, 1.0, 0.2}, {-0.8, -1.0, 0.2}, {1.0, 0.5, -0.5}, {1.0, 0.0, -1.0}, {0.0, 1.0, 1.0}};
  for (size_t index = 0; index < LENGTH(cases); index++) {
    gault_world *world = sand(1.5e6);
    const gault_body_id wheel = add_rim(world, "wheel", GAULT_MOTION_COUPLED, 0.0);
    const gault_wheel_def def = rigid_wheel();
    gault_body_state state;
    OK(gault_body_set_wheel(world, wheel, &def));
    OK(gault_body_get_state(world, wheel, &state));
    state.position.z -= 0.03;
    state.velocity.x = cases[index].hub;
    state.angular_velocity.y = cases[index].rim / RADIUS;
    OK(gault_body_drive(world, wheel, &state));
    OK(gault_world_step(world, 0.3));
    CHECK(fabs(report_on(world, wheel).slip - cases[index].slip) < 0.01);
    CHECK(signal_value(world, "wheel.torque[2]") * (cases[index].rim - cases[index].hub) < 0.0);
    OK(gault_world_destroy(world));
  }
}

static void what_cannot_be_a_wheel_is_refused(void) {
  gault_world *world = sand(1.5e6);
  const gault_body_id wheel = add_rim(world, "wheel", GAULT_MOTION_DYNAMIC, 0.0);
  const gault_body_id ball = add_ball(world, "ball", (gault_vec3){0.0, 0.0, 3.0});
  gault_wheel_def def = rigid_wheel();
  gault_wheel_report report;
  FAILS(gault_body_get_wheel_report(world, wheel, &report, sizeof report), INVALID_CALL,
        "gault_body_set_wheel");
  REFUSED(world, gault_body_set_wheel(world, ball, &def), INVALID_VALUE, "cylinder");
  REFUSED(world, gault_body_set_wheel(world, wheel, NULL), NULL_POINTER, "def");
  def.tyre_stiffness = 0.0;
  REFUSED(world, gault_body_set_wheel(world, wheel, &def), INVALID_VALUE, "tyre_stiffness is 0");
  def = rigid_wheel();
  def.grouser_height = NAN;
  REFUSED(world, gault_body_set_wheel(world, wheel, &def), INVALID_VALUE, "grouser_height is NaN");
  def = rigid_wheel();
  def.slip_sinkage = 2.0;
  REFUSED(world, gault_body_set_wheel(world, wheel, &def), INVALID_VALUE, "slip_sinkage is 2");
  def = rigid_wheel();
  OK(gault_body_set_wheel(world, wheel, &def));
  OK(gault_world_remove_body(world, wheel));
  OK(gault_world_step(world, STEP));
  FAILS(gault_body_get_wheel_report(world, wheel, &report, sizeof report), INVALID_ID, "stale");
  OK(gault_world_destroy(world));
}

static void a_track_held_in_the_sand_reports_its_depth_and_its_spin(void) {
  const double depth = 0.02, thickness = 0.02;
  gault_world *world = sand(1.5e6);
  gault_body_id wheels[2];
  for (int end = 0; end < 2; end++) {
    gault_shape_def shape;
    gault_body_def body = ball_def(&shape, (gault_vec3){end - 0.5, 0.0, 0.3 + thickness - depth});
    shape.kind = GAULT_SHAPE_CYLINDER;
    shape.radius = shape.length = 0.3;
    body.mass = 50.0;
    OK(gault_world_add_body(world, "", &body, &wheels[end]));
    gault_motor_def motor;
    gault_joint_def hub;
    gault_joint_id joint;
    OK(gault_motor_def_default(&motor, sizeof motor));
    motor.target = 1.0;
    motor.max_effort = end ? 0.0 : 1e4;
    OK(gault_joint_def_default(&hub, sizeof hub));
    hub.anchor = body.position;
    hub.axis.y = 1.0;
    hub.motor = &motor;
    OK(gault_world_add_joint(world, "", (gault_body_id){0}, wheels[end], &hub, &joint));
  }
  gault_track_def def;
  gault_track_id track;
  OK(gault_track_def_default(&def, sizeof def));
  def.wheels = def.sprockets = wheels;
  def.wheel_count = 2;
  def.sprocket_count = 1;
  def.links = 30;
  def.width = WIDTH;
  def.thickness = thickness;
  def.link_mass = 1.0;
  def.tension = 5e3;
  OK(gault_world_add_track(world, "track", &def, &track));

  gault_wheel_def wheel = rigid_wheel();
  gault_wheel_report report;
  gault_body_id links[30];
  size_t count;
  FAILS(gault_track_get_wheel_report(world, track, &report, sizeof report), INVALID_CALL,
        "gault_track_set_wheel");
  OK(gault_track_list_links(world, track, links, LENGTH(links), &count));
  REFUSED(world, gault_body_set_wheel(world, links[0], &wheel), INVALID_CALL, "whole track");
  wheel.tyre_stiffness = 1e5;
  REFUSED(world, gault_track_set_wheel(world, track, &wheel), INVALID_VALUE, "tyre_stiffness");
  wheel = rigid_wheel();
  OK(gault_track_set_wheel(world, track, &wheel));

  OK(gault_world_step(world, 0.3));
  OK(gault_track_get_wheel_report(world, track, &report, sizeof report));
  CHECK(report.sinkage > 0.5 * depth && report.sinkage < 2.0 * depth);
  CHECK(report.slip > 0.9 && report.deflection == 0.0);
  CHECK(report.sinkage == signal_value(world, "track.sinkage"));
  CHECK(report.slip == signal_value(world, "track.slip"));
  OK(gault_world_remove_track(world, track));
  OK(gault_world_step(world, STEP));
  FAILS(gault_track_get_wheel_report(world, track, &report, sizeof report), INVALID_ID, "stale");
  OK(gault_world_destroy(world));
}

void test_wheels(void) {
  RUN(a_wheel_sinks_deeper_in_softer_sand_and_its_tyre_gives);
  RUN(slip_is_positive_when_driving_and_negative_when_braking_either_way);
  RUN(what_cannot_be_a_wheel_is_refused);
  RUN(a_track_held_in_the_sand_reports_its_depth_and_its_spin);
  RUN(a_wheel_that_stands_in_soft_sand_does_not_slip);
}
