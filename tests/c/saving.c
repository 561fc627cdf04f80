/* Saved states and snapshots. */
#include "support.h"

static int ends_as(gault_world *world, const gault_world *reference) {
  for (int step = 0; step < 5; step++) OK(gault_world_step(world, STEP));
  return same(save(world), save(reference));
}

static void every_way_back_continues_bit_for_bit(void) {
  const Site site = open_site(), reference = open_site();
  push(reference, 17);
  push(site, 12);
  const Saved state = save(site.world);
  gault_snapshot *snapshot;
  OK(gault_snapshot_create(site.world, &snapshot));
  CHECK(ends_as(site.world, reference.world));

  OK(gault_world_restore(site.world, state.bytes, state.size));
  CHECK(ends_as(site.world, reference.world));
  OK(gault_world_restore_snapshot(site.world, snapshot));
  CHECK(ends_as(site.world, reference.world));
  OK(gault_world_destroy(site.world));

  gault_world *copies[2];
  OK(gault_world_create_from_state(state.bytes, state.size, &copies[0]));
  OK(gault_world_create_from_snapshot(snapshot, &copies[1]));
  for (int index = 0; index < 2; index++) {
    CHECK(ends_as(copies[index], reference.world));
    OK(gault_world_destroy(copies[index]));
  }
  free(state.bytes);
  OK(gault_snapshot_destroy(snapshot));
  OK(gault_world_destroy(reference.world));
}

static void a_restore_marks_every_height_changed(void) {
  const Site site = open_site();
  const Saved state = save(site.world);
  gault_region change;
  uint64_t revision;
  size_t count;
  OK(gault_terrain_get_revision(site.world, site.ground, &revision));
  OK(gault_world_restore(site.world, state.bytes, state.size));
  OK(gault_terrain_list_changes(site.world, site.ground, revision, &change, 1, &count));
  CHECK(count == 1 && change.columns == 30 && change.rows == 20);
  free(state.bytes);
  OK(gault_world_destroy(site.world));
}

static void a_damaged_state_is_refused(void) {
  const Site site = open_site();
  gault_world *world = site.world, *copy = site.world;
  const Saved state = save(world);
  push(site, 1);
  REFUSED(world, gault_world_restore(world, state.bytes, state.size - 1), INVALID_STATE, "state");
  REFUSED(world, gault_world_restore(world, state.bytes, 0), INVALID_STATE, "state");
  state.bytes[state.size / 2] ^= 1;
  REFUSED(world, gault_world_restore(world, state.bytes, state.size), INVALID_STATE, "damaged");
  FAILS(gault_world_create_from_state(state.bytes, state.size, &copy), INVALID_STATE, "damaged");
  CHECK(copy == NULL);
  free(state.bytes);
  OK(gault_world_destroy(world));
}

static void a_state_goes_through_a_file(void) {
  Site site = open_site();
  gault_snapshot *snapshot;
  push(site, 3);
  Saved before = save(site.world);
  OK(gault_world_save_file(site.world, "state.tmp"));
  push(site, 3);
  OK(gault_snapshot_load("state.tmp", &snapshot));
  OK(gault_world_restore_snapshot(site.world, snapshot));
  CHECK(remove("state.tmp") == 0 && same(before, save(site.world)));
  OK(gault_snapshot_destroy(snapshot));
  FAILS(gault_snapshot_load("Makefile", &snapshot), INVALID_STATE, "Makefile");
  FAILS(gault_world_save_file(site.world, "missing/state"), FILE, "missing/state");
  gault_world_destroy(site.world);
}

void test_saving(void) {
  RUN(a_state_goes_through_a_file);
  RUN(every_way_back_continues_bit_for_bit);
  RUN(a_restore_marks_every_height_changed);
  RUN(a_damaged_state_is_refused);
}
