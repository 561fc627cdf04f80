/* A host that loads the library, digs, meets an error and unloads it finds nothing left behind.
 * A thread-local destructor would keep it mapped.
 *
 *     unloading LIBRARY SCENE */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gault.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(fact) ((fact) ? (void)0 : (fprintf(stderr, "failed: %s\n", #fact), exit(1)))
#define CALL(name) (__extension__(__typeof__(&name)) dlsym(library, #name))

static void visit(const char *path, const char *scene_path) {
  void *library = dlopen(path, RTLD_NOW);
  gault_scene *scene;
  gault_world *world;
  CHECK(library);
  CHECK(CALL(gault_scene_load)(scene_path, NULL, 0, &scene) == GAULT_OK);
  CHECK(CALL(gault_world_create_from_scene)(scene, &world) == GAULT_OK);
  CHECK(CALL(gault_world_follow_paths)(world, 0.25) == GAULT_OK);
  CHECK(CALL(gault_world_step)(world, 0.25) == GAULT_OK);
  CHECK(CALL(gault_world_step)(world, -1.0) == GAULT_ERROR_INVALID_VALUE);
  CHECK(CALL(gault_world_destroy)(world) == GAULT_OK);
  CHECK(CALL(gault_scene_destroy)(scene) == GAULT_OK);
  CHECK(dlclose(library) == 0);
  CHECK(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == NULL);
}

static void *visit_twice(void *arguments) {
  char **argv = arguments;
  for (int round = 0; round < 2; round++) visit(argv[1], argv[2]);
  return NULL;
}

/* On a thread, whose end runs any destructor that was left for it. */
int main(int argc, char **argv) {
  pthread_t thread;
  CHECK(argc == 3);
  CHECK(pthread_create(&thread, NULL, visit_twice, argv) == 0 && pthread_join(thread, NULL) == 0);
  return EXIT_SUCCESS;
}
