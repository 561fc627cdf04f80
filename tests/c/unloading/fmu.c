/* Loads an FMU's library, digs and unloads it, again and again, by both versions of the standard.
 * Prints how the heap's bytes, the mappings, the threads and the open files have grown.
 *
 *     fmu LIBRARY RESOURCES GUID ROUNDS THREADS THREADS_REFERENCE MASS_REFERENCE */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CHECK(fact) ((fact) ? (void)0 : (fprintf(stderr, "failed: %s\n", #fact), exit(1)))
#define CALL(result, name, ...) (__extension__(result(*)(__VA_ARGS__)) dlsym(library, name))
#define TEXTS const char *, const char *

typedef struct {
  const char *resources, *guid;
  int threads;
  unsigned threads_reference, mass_reference;
} Job;

static double run_fmi2(void *library, const Job *job) {
  void *callbacks[5] = {0}, *state = NULL;
  double mass = 0.0;
  void *fmu = CALL(void *, "fmi2Instantiate", const char *, int, TEXTS, void *, int, int)(
      "round", 1, job->guid, job->resources, callbacks, 0, 0);
  CHECK(fmu);
  CHECK(!CALL(int, "fmi2SetInteger", void *, const unsigned *, size_t, const int *)(
      fmu, &job->threads_reference, 1, &job->threads));
  CHECK(!CALL(int, "fmi2EnterInitializationMode", void *)(fmu));
  CHECK(!CALL(int, "fmi2ExitInitializationMode", void *)(fmu));
  CHECK(CALL(int, "fmi2DoStep", void *, double, double, int)(fmu, 0.0, 0.04, 1) <= 1);
  CHECK(CALL(int, "fmi2DoStep", void *, double, double, int)(fmu, 0.04, -1.0, 1) == 3);
  CHECK(!CALL(int, "fmi2GetFMUstate", void *, void **)(fmu, &state));
  CHECK(!CALL(int, "fmi2GetReal", void *, const unsigned *, size_t, double *)(
      fmu, &job->mass_reference, 1, &mass));
  CALL(void, "fmi2FreeInstance", void *)(fmu);
  return mass;
}

static double run_fmi3(void *library, const Job *job) {
  void *state = NULL;
  bool flag;
  double mass = 0.0, time;
  void *fmu = CALL(void *, "fmi3InstantiateCoSimulation", const char *, TEXTS, bool, bool, bool,
                   bool, void *, size_t, void *, void *, void *)(
      "round", job->guid, job->resources, 0, 0, 0, 0, NULL, 0, NULL, NULL, NULL);
  CHECK(fmu);
  CHECK(!CALL(int, "fmi3SetInt32", void *, const unsigned *, size_t, const int *, size_t)(
      fmu, &job->threads_reference, 1, &job->threads, 1));
  CHECK(!CALL(int, "fmi3EnterInitializationMode", void *, bool, double, double, bool, double)(
      fmu, 0, 0.0, 0.0, 0, 0.0));
  CHECK(!CALL(int, "fmi3ExitInitializationMode", void *)(fmu));
  CHECK(CALL(int, "fmi3DoStep", void *, double, double, bool, bool *, bool *, bool *, double *)(
            fmu, 0.0, 0.04, 1, &flag, &flag, &flag, &time) <= 1);
  CHECK(!CALL(int, "fmi3GetFMUState", void *, void **)(fmu, &state));
  CHECK(!CALL(int, "fmi3GetFloat64", void *, const unsigned *, size_t, double *, size_t)(
      fmu, &job->mass_reference, 1, &mass, 1));
  CALL(void, "fmi3FreeInstance", void *)(fmu);
  return mass;
}

static void visit(const char *path, const Job *job, int rounds) {
  for (int round = 0; round < rounds; round++) {
    void *library = dlopen(path, RTLD_NOW);
    CHECK(library);
    CHECK((round % 2 ? run_fmi3 : run_fmi2)(library, job) > 0.0);
    CHECK(dlclose(library) == 0 && dlopen(path, RTLD_NOW | RTLD_NOLOAD) == NULL);
  }
  usleep(100000); /* The kernel lists a joined thread for a moment more. */
}

static long entries(const char *path) {
  long count = 0;
  DIR *folder = opendir(path);
  CHECK(folder);
  while (readdir(folder)) count++;
  closedir(folder);
  return count;
}

static void measure(long use[4]) {
  FILE *maps = fopen("/proc/self/maps", "r");
  struct mallinfo2 heap;
  CHECK(maps);
  use[1] = 0;
  for (int letter; (letter = getc(maps)) != EOF;) use[1] += letter == '\n';
  fclose(maps);
  use[2] = entries("/proc/self/task");
  use[3] = entries("/proc/self/fd");
  heap = mallinfo2();
  use[0] = (long)(heap.uordblks + heap.hblkhd);
}

int main(int argc, char **argv) {
  long before[4], after[4];
  CHECK(argc == 8);
  Job job = {argv[2], argv[3], atoi(argv[5]), (unsigned)atoi(argv[6]), (unsigned)atoi(argv[7])};
  visit(argv[1], &job, 20); /* The C library fills its own caches. */
  measure(before);
  visit(argv[1], &job, atoi(argv[4]));
  measure(after);
  for (int at = 0; at < 4; at++) printf("%ld\n", after[at] - before[at]);
  return EXIT_SUCCESS;
}
