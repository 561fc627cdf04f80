/* A host of FMI 2 for Windows and Linux. In each round it loads the FMU's library, steps it on two
 * threads and unloads it. It prints the outputs of each step of the last round.
 *
 *     fmu_host LIBRARY RESOURCES GUID ROUNDS STEPS THREADS_REFERENCE OUTPUT_REFERENCE... */
#include <stdio.h>
#include <stdlib.h>

#define CHECK(fact) ((fact) ? (void)0 : (fprintf(stderr, "failed: %s\n", #fact), exit(1)))

#ifdef _WIN32
#include <windows.h>

#include <tlhelp32.h>
#define LOAD(path) LoadLibraryA(path)
#define FIND(library, name) (void (*)(void)) GetProcAddress(library, name)
#define UNLOAD(library, path) (FreeLibrary(library) && !GetModuleHandleA(path))
#define PAUSE() Sleep(10)

static int threads(void) {
  THREADENTRY32 entry = {.dwSize = sizeof entry};
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  int count = 0;
  for (BOOL more = Thread32First(all, &entry); more; more = Thread32Next(all, &entry))
    count += entry.th32OwnerProcessID == GetCurrentProcessId();
  CloseHandle(all);
  return count;
}
#else
#include <dirent.h>
#include <dlfcn.h>
#include <unistd.h>
#define LOAD(path) dlopen(path, RTLD_NOW)
#define FIND(library, name) dlsym(library, name)
#define UNLOAD(library, path) (!dlclose(library) && !dlopen(path, RTLD_NOW | RTLD_NOLOAD))
#define PAUSE() usleep(10000)

static int threads(void) {
  DIR *all = opendir("/proc/self/task");
  int count = 0;
  while (readdir(all)) count++;
  closedir(all);
  return count;
}
#endif

#define CALL(result, name, ...) ((result(*)(__VA_ARGS__))FIND(library, name))

static void play(void *library, int argc, char **argv, int is_last) {
  const double step = 1.0 / 60.0;
  const unsigned threads_reference = (unsigned)atoi(argv[6]);
  const int two = 2, before = threads();
  void *callbacks[5] = {0};
  void *fmu = CALL(void *, "fmi2Instantiate", const char *, int, const char *, const char *, void *,
                   int, int)("host", 1, argv[3], argv[2], callbacks, 0, 0);
  CHECK(fmu);
  CHECK(!CALL(int, "fmi2SetInteger", void *, const unsigned *, size_t, const int *)(
      fmu, &threads_reference, 1, &two));
  CHECK(!CALL(int, "fmi2EnterInitializationMode", void *)(fmu));
  CHECK(!CALL(int, "fmi2ExitInitializationMode", void *)(fmu));
  for (int index = 0; index < atoi(argv[5]); index++) {
    CHECK(CALL(int, "fmi2DoStep", void *, double, double, int)(fmu, index * step, step, 1) <= 1);
    for (int at = 7; is_last && at < argc; at++) {
      unsigned reference = (unsigned)atoi(argv[at]);
      double value;
      CHECK(!CALL(int, "fmi2GetReal", void *, const unsigned *, size_t, double *)(fmu, &reference,
                                                                                  1, &value));
      printf("%.17g%c", value, at + 1 < argc ? ' ' : '\n');
    }
  }
  CHECK(!is_last || threads() >= before + 2);
  CALL(void, "fmi2FreeInstance", void *)(fmu);
}

/* The system lists a joined thread for a moment more. */
static int threads_fall_to(int count) {
  for (int wait = 0; wait < 500 && threads() > count; wait++) PAUSE();
  return threads() == count;
}

int main(int argc, char **argv) {
  const int at_first = threads();
  CHECK(argc > 7);
  for (int left = atoi(argv[4]); left > 0; left--) {
    void *library = LOAD(argv[1]);
    CHECK(library);
    play(library, argc, argv, left == 1);
    CHECK(UNLOAD(library, argv[1]));
    CHECK(threads_fall_to(at_first));
  }
  return EXIT_SUCCESS;
}
