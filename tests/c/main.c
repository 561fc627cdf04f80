/* Tests of the C API. Run from the project's root, with no arguments or the name of one group. */
#include "support.h"

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(void);
  } groups[] = {
      {"bodies", test_bodies},   {"signals", test_signals}, {"scenes", test_scenes},
      {"drawing", test_drawing}, {"sizes", test_sizes},     {"refusals", test_refusals},
      {"saving", test_saving},   {"hosting", test_hosting}, {"ground", test_ground},
      {"joints", test_joints},   {"power", test_power},     {"tracks", test_tracks},
      {"shapes", test_shapes},   {"solids", test_solids},   {"earthmoving", test_earthmoving},
      {"coupling", test_coupling}, {"wheels", test_wheels}, {"beds", test_beds},
      {"rock", test_rock},       {"batches", test_batches},
  };
  int ran = 0;
  for (size_t index = 0; index < LENGTH(groups); index++) {
    if (argc > 1 && strcmp(argv[1], groups[index].name) != 0) continue;
    puts(groups[index].name);
    groups[index].run();
    ran++;
  }
  CHECK(ran > 0);
  return EXIT_SUCCESS;
}
