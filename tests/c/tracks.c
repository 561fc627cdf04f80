/* Tracks, belts, filters and sleep. */
#include "support.h"

static const gault_body_id WORLD = {0};

static gault_body_id add_wheel(gault_world *world, double x, double speed) {
  gault_shape_def shape;
  gault_body_def def = ball_def(&shape, (gault_vec3){x, 0.0, 0.0});
  shape.kind = GAULT_SHAPE_CYLINDER;
  shape.radius = shape.length = 0.3;
  gault_body_id wheel;
  OK(gault_world_add_body(world, "", &def, &wheel));

  gault_motor_def motor;
  OK(gault_motor_def_default(&motor, sizeof motor));
  motor.target = speed;
  motor.max_effort = speed > 0.0 ? 1e3 : 0.0;
  gault_joint_def hub;
  OK(gault_joint_def_default(&hub, sizeof hub));
  hub.anchor.x = x;
  hub.axis.y = 1.0;
  hub.motor = &motor;
  gault_joint_id joint;
  OK(gault_world_add_joint(world, "", WORLD, wheel, &hub, &joint));
  return wheel;
}

static void a_sprocket_runs_its_track(void) {
  gault_world *world = empty_world();
  const gault_body_id wheels[] = {add_wheel(world, 0.0, 2.0), add_wheel(world, 1.0, 0.0)};
  gault_track_def def;
  OK(gault_track_def_default(&def, sizeof def));
  def.wheels = def.sprockets = wheels;
  def.wheel_count = 2;
  def.sprocket_count = 1;
  def.width = 0.3;
  def.thickness = def.grouser_height = def.grouser_length = 0.02;
  def.link_mass = 1.0;
  def.tension = 2e3;
  gault_track_id track, found;
  REFUSED(world, gault_world_add_track(world, "track", &def, &track), INVALID_VALUE, "links");
  def.links = 40;
  OK(gault_world_add_track(world, "track", &def, &track));
  OK(gault_world_find_track(world, "track", &found));
  CHECK(found.bits == track.bits);
  gault_track_id listed;
  size_t count;
  OK(gault_world_list_tracks(world, &listed, 1, &count));
  CHECK(count == 1 && listed.bits == track.bits);

  gault_track_report report;
  OK(gault_world_step(world, 0.3));
  OK(gault_track_get_report(world, track, &report, sizeof report));
  CHECK(fabs(report.speed - 0.62) < 0.06 && !report.is_shed && report.gap < 1e-3);
  CHECK(signal_value(world, "track.tension") == report.tension);
  CHECK(signal_value(world, "track.gap") == report.gap && signal_value(world, "track.shed") == 0.0);

  gault_track_info info;
  OK(gault_track_get_info(world, track, &info, sizeof info));
  CHECK(strcmp(info.name, "track") == 0);

  gault_body_id links[40];
  OK(gault_track_list_links(world, track, links, LENGTH(links), &count));
  CHECK(count == 40);
  OK(gault_world_remove_track(world, track));
  REFUSED(world, gault_world_remove_body(world, links[7]), INVALID_ID, "stale");
  OK(gault_world_destroy(world));
}

static void a_ball_sleeps_on_a_belt_until_it_runs_and_falls_once_ignored(void) {
  gault_simulation_def settings;
  OK(gault_simulation_def_default(&settings, sizeof settings));
  settings.sleep_time = 0.1;
  gault_world *world;
  OK(gault_world_create(&settings, &world));
  gault_shape_def shape;
  gault_body_def def = ball_def(&shape, (gault_vec3){0.0, 0.0, -0.5});
  shape.kind = GAULT_SHAPE_BOX;
  shape.size = (gault_vec3){9.0, 1.0, 1.0};
  def.motion = GAULT_MOTION_STATIC;
  gault_body_id floor, ball = add_ball(world, "ball", (gault_vec3){0.0, 0.0, 0.1});
  OK(gault_world_add_body(world, "floor", &def, &floor));
  REFUSED(world, gault_body_command_belt(world, floor, 1.0), INVALID_CALL, "no belt");
  gault_belt_def belt;
  OK(gault_belt_def_default(&belt, sizeof belt));
  OK(gault_body_set_belt(world, floor, &belt));

  int32_t asleep;
  OK(gault_world_step(world, 0.5));
  OK(gault_body_is_asleep(world, ball, &asleep));
  CHECK(asleep);
  OK(gault_body_command_belt(world, floor, 0.7));
  OK(gault_world_step(world, 0.5));
  /* A ball comes to roll at two sevenths of the belt's speed, which takes the drive's impulse. */
  gault_belt_report report;
  OK(gault_body_get_belt_report(world, floor, &report, sizeof report));
  CHECK(fabs(signal_value(world, "ball.velocity[1]") - 0.2) < 1e-3);
  CHECK(report.speed == 0.7 && fabs(report.force * 0.5 - 0.2) < 1e-3);

  gault_filter_def filter;
  OK(gault_filter_def_default(&filter, sizeof filter));
  filter.ignore_groups = 1;
  OK(gault_body_set_filter(world, ball, &filter));
  REFUSED(world, gault_world_ignore_pair(world, ball, floor, 2), INVALID_VALUE, "ignored");
  OK(gault_world_step(world, 1.0));
  CHECK(signal_value(world, "ball.position[3]") < -4.0);
  OK(gault_world_destroy(world));
}

void test_tracks(void) {
  RUN(a_sprocket_runs_its_track);
  RUN(a_ball_sleeps_on_a_belt_until_it_runs_and_falls_once_ignored);
}
