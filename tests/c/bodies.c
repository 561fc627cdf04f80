/* Making, moving and reading bodies. */
#include "support.h"

static void settings_come_back_as_they_went_in(void) {
  const gault_simulation_def given = {sizeof given, 0.01, 5.0, {0.0, 1.0, -2.0}, 7, 0.5, 0.01,
                                      GAULT_SOLVER_SPLIT, GAULT_STEPPER_SCHATZMAN_PAOLI, 11, 3, 0,
                                      GAULT_FRICTION_TRESCA, 1e-5, 77, 0.75, 0.3,
                                      0.002, 4, 500, 2.0, 1, 0, 1 << 22, 300};
  gault_simulation_def back;
  gault_world *world;
  double time;
  OK(gault_world_create(&given, &world));
  OK(gault_world_get_def(world, &back, sizeof back));
  CHECK(memcmp(&given, &back, sizeof back) == 0);
  OK(gault_world_step(world, 0.25));
  OK(gault_world_get_time(world, &time));
  CHECK(time == 5.25);
  OK(gault_world_destroy(world));
}

static void each_kind_of_shape_rests_under_its_own_weight(void) {
  const double pi = acos(-1.0), ball = 4.0 / 3.0 * pi * 0.001, drum = pi * 0.01 * 0.3;
  const double volumes[] = {0.4 * 0.3 * 0.2, ball, ball + drum, drum};
  const Site site = open_site();
  OK(gault_world_remove_body(site.world, site.blade));
  for (int kind = GAULT_SHAPE_BOX; kind <= GAULT_SHAPE_CYLINDER; kind++) {
    gault_shape_def shape;
    gault_body_id body;
    gault_body_def def = ball_def(&shape, (gault_vec3){0.6 * kind - 0.9, 0.0, 0.1});
    shape.kind = kind;
    shape.size = (gault_vec3){0.4, 0.3, 0.2};
    shape.length = 0.3;
    def.mass = GAULT_UNSET;
    def.density = 1000.0;
    OK(gault_world_add_body(site.world, "", &def, &body));
  }
  OK(gault_world_step(site.world, 0.5));
  OK(gault_world_step(site.world, STEP));
  gault_body_report bodies[4];
  size_t count;
  OK(gault_world_read_bodies(site.world, bodies, sizeof *bodies, 4, &count));
  CHECK(count == 4);
  for (size_t kind = 0; kind < count; kind++) {
    CHECK(fabs(bodies[kind].wrench.force.z / (9810.0 * volumes[kind]) - 1.0) < 0.01);
    CHECK(fabs(bodies[kind].state.position.z - 0.1) < 0.005);
  }
  OK(gault_world_destroy(site.world));
}

static void a_body_spins_about_the_centre_of_mass_that_it_is_given(void) {
  gault_world *world = empty_world();
  const gault_vec3 center = {1.0, 0.0, 0.0};
  const gault_inertia inertia = {1.0, 2.0, 2.5, 0.0, 0.0, 0.0};
  gault_body_def def;
  gault_body_id body;
  gault_body_state state;
  OK(gault_body_def_default(&def, sizeof def));
  def.mass = 3.0;
  def.center_of_mass = &center;
  def.inertia = &inertia;
  def.velocity.y = -1.0;
  def.angular_velocity.z = 1.0;
  OK(gault_world_add_body(world, "top", &def, &body));
  OK(gault_world_step(world, 1.0));
  OK(gault_body_get_state(world, body, &state));
  CHECK(fabs(hypot(state.position.x - 1.0, state.position.y) - 1.0) < 1e-9);
  CHECK(fabs(state.orientation.z - sin(0.5)) < 1e-9);
  OK(gault_world_destroy(world));
}

static void paths_move_prescribed_bodies_always_and_coupled_ones_on_request(void) {
  gault_world *world = empty_world();
  gault_path_point_def path[2], back[2];
  gault_body_def def;
  gault_body_id prescribed, coupled;
  OK(gault_path_point_def_default(&path[0], sizeof *path));
  path[1] = path[0];
  path[1].time = 2.0;
  path[1].position.x = 4.0;
  path[1].rotation_deg.z = 90.0;
  OK(gault_body_def_default(&def, sizeof def));
  def.path = path;
  def.path_count = 2;
  def.motion = GAULT_MOTION_PRESCRIBED;
  OK(gault_world_add_body(world, "prescribed", &def, &prescribed));
  def.motion = GAULT_MOTION_COUPLED;
  OK(gault_world_add_body(world, "coupled", &def, &coupled));
  size_t count;
  OK(gault_body_read_path(world, coupled, back, sizeof *back, 2, &count));
  CHECK(count == 2 && memcmp(path, back, sizeof path) == 0);

  gault_body_state state;
  gault_quat halfway;
  OK(gault_quat_from_degrees((gault_vec3){0.0, 0.0, 45.0}, &halfway));
  OK(gault_world_step(world, 1.0));
  OK(gault_body_get_state(world, prescribed, &state));
  CHECK(fabs(state.position.x - 2.0) < 1e-12 && fabs(state.orientation.z - halfway.z) < 1e-12);
  OK(gault_body_get_input(world, coupled, &state));
  CHECK(state.position.x == 0.0);
  OK(gault_world_follow_paths(world, 0.5));
  OK(gault_body_get_input(world, coupled, &state));
  CHECK(state.position.x == 2.0 && state.velocity.x == 2.0);
  OK(gault_world_destroy(world));
}

static void a_body_can_be_found_teleported_and_removed(void) {
  const Site site = open_site();
  const gault_body_id ball = add_ball(site.world, "b\xc3\xa4ll", (gault_vec3){0.0, 0.0, 1.0});
  const gault_body_state there = {{1, 2, 3}, {0, 1, 0, 0}, {4, 5, 6}, {7, 8, 9}};
  gault_body_state state;
  gault_body_info info;
  gault_body_id found;
  OK(gault_world_find_body(site.world, "b\xc3\xa4ll", &found));
  OK(gault_body_get_info(site.world, found, &info, sizeof info));
  CHECK(strcmp(info.name, "b\xc3\xa4ll") == 0 && !info.is_coupled && !info.is_tool);
  OK(gault_body_get_info(site.world, site.blade, &info, sizeof info));
  CHECK(info.is_coupled && info.input == GAULT_INPUT_STATE && info.is_tool);

  OK(gault_body_teleport(site.world, ball, &there));
  OK(gault_body_get_state(site.world, ball, &state));
  CHECK(memcmp(&state, &there, sizeof state) == 0);
  OK(gault_world_remove_body(site.world, ball));
  FAILS(gault_world_find_body(site.world, "b\xc3\xa4ll", &found), NOT_FOUND, "no body is named");
  OK(gault_world_destroy(site.world));
}

void test_bodies(void) {
  RUN(settings_come_back_as_they_went_in);
  RUN(each_kind_of_shape_rests_under_its_own_weight);
  RUN(a_body_spins_about_the_centre_of_mass_that_it_is_given);
  RUN(paths_move_prescribed_bodies_always_and_coupled_ones_on_request);
  RUN(a_body_can_be_found_teleported_and_removed);
}
