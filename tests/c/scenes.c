/* Scene files. */
#include "support.h"

#define SCENE "tests/c/site.toml"

static double cohesion_in(const gault_scene *scene) {
  gault_world *world;
  gault_soil_id soil;
  gault_soil_def def;
  OK(gault_world_create_from_scene(scene, &world));
  OK(gault_world_find_soil(world, "dirt", &soil));
  OK(gault_soil_get_def(world, soil, &def, sizeof def));
  OK(gault_world_destroy(world));
  return def.cohesion;
}

static void a_scene_and_calls_make_worlds_that_dig_alike(void) {
  const Site called = open_site();
  Site loaded = {0};
  gault_scene *scene;
  OK(gault_scene_load(SCENE, NULL, 0, &scene));
  OK(gault_world_create_from_scene(scene, &loaded.world));
  OK(gault_scene_destroy(scene));
  OK(gault_world_find_body(loaded.world, "blade", &loaded.blade));
  push(called, 10);
  push(loaded, 10);
  const double force = signal_value(loaded.world, "blade.force[1]");
  CHECK(force < -100.0 && force == signal_value(called.world, "blade.force[1]"));
  OK(gault_world_destroy(called.world));
  OK(gault_world_destroy(loaded.world));
}

static void overrides_and_parameters_reach_the_world(void) {
  const char *overrides[] = {"soil.dirt.cohesion=500", "simulation.duration=3"};
  gault_scene *scene;
  gault_scene_info info;
  OK(gault_scene_load(SCENE, overrides, 2, &scene));
  OK(gault_scene_get_info(scene, &info, sizeof info));
  CHECK(info.duration == 3.0 && info.output_interval == GAULT_UNSET && cohesion_in(scene) == 500.0);

  OK(gault_scene_set_parameter(scene, "soil.dirt.cohesion", 750.0));
  CHECK(cohesion_in(scene) == 750.0);
  size_t count, index = 0;
  OK(gault_scene_list_parameters(scene, NULL, sizeof(gault_parameter), 0, &count));
  gault_parameter *parameters = malloc(count * sizeof *parameters);
  OK(gault_scene_list_parameters(scene, parameters, sizeof *parameters, count, &count));
  while (index < count && strcmp(parameters[index].name, "soil.dirt.cohesion") != 0) index++;
  CHECK(index < count && parameters[index].value == 750.0);
  CHECK(strcmp(parameters[index].unit, "Pa") == 0 && !parameters[index].is_integer);
  CHECK(parameters[index].choices[0] == '\0');
  CHECK(strcmp(parameters[1].name, "simulation.solver.method") == 0);
  CHECK(strcmp(parameters[1].choices, "auto direct split iterative nodal exact") == 0);
  /* Text that does not fit would lose its middle. */
  for (index = 0; index < count; index++) CHECK(!strstr(parameters[index].choices, "..."));
  free(parameters);

  gault_world *world;
  FAILS(gault_scene_set_parameter(scene, "soil.dirt.cohesion", NAN), INVALID_VALUE, "cohesion");
  OK(gault_scene_set_parameter(scene, "soil.dirt.cohesion", -1.0));
  FAILS(gault_world_create_from_scene(scene, &world), INVALID_VALUE, "soil.dirt.cohesion");
  CHECK(world == NULL);
  OK(gault_scene_destroy(scene));
}

static void a_scene_chooses_its_outputs_and_keeps_every_input(void) {
  const char *chosen = "output.signals=[\"cut.height\"]";
  gault_scene *scene;
  gault_world *world;
  gault_signal_id signals[64];
  gault_signal_info last;
  size_t count;
  OK(gault_scene_load(SCENE, &chosen, 1, &scene));
  OK(gault_world_create_from_scene(scene, &world));
  OK(gault_scene_list_signals(scene, world, signals, 64, &count));
  OK(gault_signal_get_info(world, signals[count - 1], &last, sizeof last));
  CHECK(count == 13 + 1 && strcmp(last.name, "cut.height") == 0);
  OK(gault_world_destroy(world));
  OK(gault_scene_destroy(scene));
}

static void keep_warning(void *text, gault_log_level level, const char *message) {
  CHECK(level == GAULT_LOG_WARNING && *(char *)text == '\0' && strlen(message) < 512);
  strcpy(text, message);
}

static void a_warning_waits_for_a_log_and_arrives_once(void) {
  const char *idle = "body.blade.position=[1.0, 0.0, 0.0]";
  char read[512], logged[512] = "";
  gault_scene *scene;
  gault_scene_info info;
  gault_world *world;
  size_t count;
  OK(gault_scene_load(SCENE, &idle, 1, &scene));
  OK(gault_scene_get_info(scene, &info, sizeof info));
  OK(gault_scene_read_warning(scene, 0, read, sizeof read, &count));
  CHECK(info.warning_count == 1 && count == strlen(read) + 1 && strstr(read, "blade.position"));
  FAILS(gault_scene_read_warning(scene, 1, read, sizeof read, &count), INVALID_VALUE, "index is 1");

  OK(gault_world_create_from_scene(scene, &world));
  OK(gault_world_step(world, STEP));
  OK(gault_world_set_log(world, keep_warning, logged));
  CHECK(strcmp(logged, read) == 0);
  OK(gault_world_step(world, STEP));
  OK(gault_world_destroy(world));
  OK(gault_scene_destroy(scene));
}

static void keep_entry(void *text, const char *path, const void *content, size_t size) {
  CHECK(strcmp(path, "scene.toml") == 0 && size < 8192);
  memcpy(text, content, size);
}

static void a_packed_scene_holds_its_overrides(void) {
  const char *override = "soil.dirt.cohesion=1234.5";
  char text[8192] = "";
  gault_scene *scene;
  OK(gault_scene_load(SCENE, &override, 1, &scene));
  OK(gault_scene_pack(scene, keep_entry, text));
  CHECK(strstr(text, "1234.5"));
  FAILS(gault_scene_pack(scene, NULL, NULL), NULL_POINTER, "callback");
  OK(gault_scene_destroy(scene));
}

static void a_bad_scene_is_named_and_makes_nothing(void) {
  const char *overrides[] = {"terrain.ground.dpeth=1", NULL};
  gault_scene *scene = (gault_scene *)overrides;
  FAILS(gault_scene_load("no/such.toml", NULL, 0, &scene), FILE, "no/such.toml");
  CHECK(scene == NULL);
  CHECK(gault_scene_load(SCENE, overrides, 1, &scene) != GAULT_OK);
  CHECK(strstr(gault_last_error(), "dpeth") && strstr(gault_last_error(), "\"depth\""));
  FAILS(gault_scene_load(SCENE, overrides, 2, &scene), NULL_POINTER, "overrides[2]");
  FAILS(gault_scene_load(SCENE, NULL, 1, &scene), NULL_POINTER, "overrides");
  FAILS(gault_scene_load(NULL, NULL, 0, &scene), NULL_POINTER, "path");
  FAILS(gault_scene_load(SCENE, NULL, 0, NULL), NULL_POINTER, "scene");
}

static void a_scene_from_text_and_its_copy_have_their_own_parameters(void) {
  const char *text = "format = 1\nsoil.dirt = {}\nterrain.ground = { soil = 'dirt', size = [1, 1] }";
  const char *override = "soil.dirt.cohesion=700";
  gault_scene *scene, *copy;
  FAILS(gault_scene_create_from_text("format =", "made.toml", NULL, 0, &scene), FILE, "made.toml:1");
  FAILS(gault_scene_create_copy(NULL, &copy), NULL_POINTER, "original");
  OK(gault_scene_create_from_text(text, "made.toml", &override, 1, &scene));
  OK(gault_scene_create_copy(scene, &copy));
  OK(gault_scene_set_parameter(copy, "soil.dirt.cohesion", 900.0));
  CHECK(cohesion_in(scene) == 700.0);
  OK(gault_scene_destroy(scene));
  CHECK(cohesion_in(copy) == 900.0);
  OK(gault_scene_destroy(copy));
}

void test_scenes(void) {
  RUN(a_scene_from_text_and_its_copy_have_their_own_parameters);
  RUN(overrides_and_parameters_reach_the_world);
  RUN(a_scene_chooses_its_outputs_and_keeps_every_input);
  RUN(a_warning_waits_for_a_log_and_arrives_once);
  RUN(a_packed_scene_holds_its_overrides);
  RUN(a_bad_scene_is_named_and_makes_nothing);
  RUN(a_scene_and_calls_make_worlds_that_dig_alike);
}
