/* Signals by name, by index and in bulk. */
#include "support.h"

static gault_signal_id find(const gault_world *world, const char *name) {
  gault_signal_id signal;
  OK(gault_world_find_signal(world, name, &signal));
  return signal;
}

static void name_index_and_list_agree(void) {
  const Site site = open_site();
  gault_signal_id listed[64];
  gault_signal_info info;
  double values[64];
  size_t count;
  push(site, 2);
  OK(gault_world_list_signals(site.world, listed, 64, &count));
  OK(gault_world_read_signals(site.world, listed, values, count));
  CHECK(count > 0);
  for (size_t index = 0; index < count; index++) {
    gault_signal_id at;
    OK(gault_world_get_signal_at(site.world, index, &at));
    OK(gault_signal_get_info(site.world, at, &info, sizeof info));
    const gault_signal_id found = find(site.world, info.name);
    CHECK(memcmp(&at, &listed[index], sizeof at) == 0 && memcmp(&at, &found, sizeof at) == 0);
    CHECK(values[index] == signal_value(site.world, info.name));
  }
  FAILS(gault_world_get_signal_at(site.world, count, listed), INVALID_VALUE, "index is");
  OK(gault_signal_get_info(site.world, find(site.world, "blade.torque[2]"), &info, sizeof info));
  CHECK(strcmp(info.unit, "N.m") == 0 && info.description[0] && !info.is_input);
  OK(gault_world_destroy(site.world));
}

static void inputs_set_by_signal_are_those_of_a_drive(void) {
  const Site driven = open_site(), set = open_site();
  push(driven, 3);
  OK(gault_signal_set(set.world, find(set.world, "blade.velocity[1]"), 1.0));
  for (int step = 0; step < 3; step++) OK(gault_world_step(set.world, STEP));
  CHECK(same(save(driven.world), save(set.world)));
  OK(gault_world_destroy(driven.world));
  OK(gault_world_destroy(set.world));
}

static void ids_keep_their_meaning_as_objects_come_and_go(void) {
  const Site site = open_site();
  const gault_body_id ball = add_ball(site.world, "ball", (gault_vec3){0.0, 0.0, 7.0});
  const gault_signal_id height = find(site.world, "ball.position[3]");
  const gault_signal_id force = find(site.world, "blade.force[1]");
  const gault_tool_def tool = blade_tool();
  const Saved with_blade = save(site.world);
  gault_signal_id energy;
  double value;

  OK(gault_world_remove_body(site.world, site.blade));
  FAILS(gault_world_find_signal(site.world, "ball.digging_energy", &energy), NOT_FOUND, "ball.digging");
  OK(gault_body_set_tool(site.world, ball, &tool));
  OK(gault_world_find_signal(site.world, "ball.digging_energy", &energy));
  add_ball(site.world, "blade", (gault_vec3){0.0, 0.0, 9.0});
  CHECK(signal_value(site.world, "blade.position[3]") == 9.0);
  OK(gault_signal_get(site.world, height, &value));
  CHECK(value == 7.0);
  FAILS(gault_signal_get(site.world, force, &value), INVALID_ID, "signal is not");

  OK(gault_world_restore(site.world, with_blade.bytes, with_blade.size));
  OK(gault_signal_get(site.world, force, &value));
  FAILS(gault_signal_get(site.world, energy, &value), INVALID_ID, "signal is not");
  free(with_blade.bytes);
  OK(gault_world_destroy(site.world));
}

static void a_bulk_write_sets_all_or_none(void) {
  const Site site = open_site(), other = open_site();
  gault_world *world = site.world;
  gault_signal_id ids[] = {find(world, "blade.position[1]"), find(world, "blade.velocity[2]")};
  double values[] = {0.25, NAN};
  REFUSED(world, gault_world_write_signals(world, ids, values, 2), INVALID_VALUE,
          "blade.velocity[2] is NaN");
  values[1] = 0.5;
  OK(gault_world_write_signals(world, ids, values, 2));
  CHECK(signal_value(world, "blade.position[1]") == 0.25);
  CHECK(signal_value(world, "blade.velocity[2]") == 0.5);

  values[0] = 0.75;
  ids[1] = find(world, "blade.force[1]");
  REFUSED(world, gault_world_write_signals(world, ids, values, 2), INVALID_CALL, "is an output");
  ids[1] = find(other.world, "blade.velocity[2]");
  REFUSED(world, gault_world_write_signals(world, ids, values, 2), INVALID_ID, "signals[2]");
  ids[1] = (gault_signal_id){ids[0].object, UINT64_MAX};
  FAILS(gault_world_read_signals(world, ids, values, 2), INVALID_ID, "signals[2]");
  CHECK(values[0] == 0.75);
  OK(gault_world_destroy(world));
  OK(gault_world_destroy(other.world));
}

void test_signals(void) {
  RUN(name_index_and_list_agree);
  RUN(inputs_set_by_signal_are_those_of_a_drive);
  RUN(ids_keep_their_meaning_as_objects_come_and_go);
  RUN(a_bulk_write_sets_all_or_none);
}
