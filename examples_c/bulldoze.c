/* A host that bulldozes: it moves a blade itself, feels the soil, and keeps its own copy of the
 * ground current, as a simulator with a renderer would.
 *
 *     bulldoze SCENE [KEY=VALUE ...] > forces.csv
 *
 * The scene needs a duration, a terrain "ground", and a coupled body "blade" with a path. */
#include <gault.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char *why) {
  fprintf(stderr, "bulldoze: %s\n", why);
  exit(EXIT_FAILURE);
}

static void check(gault_status status) {
  if (status != GAULT_OK) fail(gault_last_error());
}

static void *resize(void *array, size_t count, size_t item_size) {
  array = realloc(array, count * item_size);
  if (!array) fail("out of memory");
  return array;
}

static void print_warning(void *stream, gault_log_level level, const char *message) {
  if (level == GAULT_LOG_WARNING) fprintf(stream, "bulldoze: warning: %s\n", message);
}

/* The machine. Yours would come from its own dynamics; this one plays back the scene's path. */

typedef struct {
  gault_body_id blade;
  gault_path_point_def *path;
  size_t points;
} Machine;

static Machine open_machine(const gault_world *world) {
  Machine machine = {0};
  const size_t size = sizeof *machine.path;
  check(gault_world_find_body(world, "blade", &machine.blade));
  check(gault_body_read_path(world, machine.blade, NULL, size, 0, &machine.points));
  if (machine.points == 0) fail("body \"blade\" has no path");
  machine.path = resize(NULL, machine.points, size);
  check(gault_body_read_path(world, machine.blade, machine.path, size, machine.points,
                             &machine.points));
  return machine;
}

static gault_vec3 blend(gault_vec3 a, gault_vec3 b, double share) {
  return (gault_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                      a.z + (b.z - a.z) * share};
}

static gault_body_state pose_at(const Machine *machine, double time) {
  size_t next = 0;
  while (next < machine->points && machine->path[next].time <= time) next++;
  const gault_path_point_def *from = &machine->path[next > 0 ? next - 1 : 0];
  const gault_path_point_def *to = &machine->path[next < machine->points ? next : next - 1];
  const double share = to == from ? 0.0 : (time - from->time) / (to->time - from->time);
  gault_body_state pose = {.position = blend(from->position, to->position, share)};
  check(gault_quat_from_degrees(blend(from->rotation_deg, to->rotation_deg, share),
                                &pose.orientation));
  return pose;
}

/* The angular velocity that turns a into b in a time of `step`, the shorter way. */
static gault_vec3 spin_between(gault_quat a, gault_quat b, double step) {
  const double w = b.w * a.w + b.x * a.x + b.y * a.y + b.z * a.z;
  const double x = (b.x * a.w - b.w * a.x) + (b.z * a.y - b.y * a.z);
  const double y = (b.y * a.w - b.w * a.y) + (b.x * a.z - b.z * a.x);
  const double z = (b.z * a.w - b.w * a.z) + (b.y * a.x - b.x * a.y);
  const double sine = sqrt(x * x + y * y + z * z);
  const double scale = sine > 0.0 ? copysign(2.0 * atan2(sine, fabs(w)), w) / sine / step : 0.0;
  return (gault_vec3){x * scale, y * scale, z * scale};
}

/* gault takes the blade's state at the start of the step. */
static void drive(const Machine *machine, gault_world *world, double time, double step) {
  gault_body_state now = pose_at(machine, time);
  const gault_body_state next = pose_at(machine, time + step);
  now.velocity = (gault_vec3){(next.position.x - now.position.x) / step,
                              (next.position.y - now.position.y) / step,
                              (next.position.z - now.position.z) / step};
  now.angular_velocity = spin_between(now.orientation, next.orientation, step);
  check(gault_body_drive(world, machine->blade, &now));
}

/* The host's own copy of the ground. */

typedef struct {
  gault_terrain_id terrain;
  gault_terrain_info info;
  double *heights;
  uint64_t revision; /* of the heights that we hold; 0 fetches them all */
  gault_region *changes;
  size_t capacity;
} Ground;

/* Fetches only what has changed, so it costs no more on a large site than on a small one. */
static void refresh(Ground *ground, const gault_world *world) {
  size_t count = 0;
  for (;;) {
    const gault_status status = gault_terrain_list_changes(
        world, ground->terrain, ground->revision, ground->changes, ground->capacity, &count);
    if (status != GAULT_ERROR_BUFFER_TOO_SMALL) check(status);
    if (count <= ground->capacity) break;
    ground->capacity = 2 * count;
    ground->changes = resize(ground->changes, ground->capacity, sizeof *ground->changes);
  }
  for (size_t index = 0; index < count; index++) {
    const gault_region change = ground->changes[index];
    for (size_t row = change.row; row < change.row + change.rows; row++) {
      const gault_region strip = {change.column, row, change.columns, 1};
      double *into = &ground->heights[row * ground->info.columns + change.column];
      check(gault_terrain_read_heights(world, ground->terrain, strip, into, strip.columns));
    }
  }
  check(gault_terrain_get_revision(world, ground->terrain, &ground->revision));
}

static Ground open_ground(const gault_world *world) {
  Ground ground = {0};
  check(gault_world_find_terrain(world, "ground", &ground.terrain));
  check(gault_terrain_get_info(world, ground.terrain, &ground.info, sizeof ground.info));
  ground.heights = resize(NULL, ground.info.columns * ground.info.rows, sizeof(double));
  refresh(&ground, world);
  return ground;
}

/* Cut and fill from our own heights, which must also be gault's to the bit. */
static void report_earthwork(const Ground *ground, const gault_world *world) {
  const size_t columns = ground->info.columns;
  const double area = ground->info.cell * ground->info.cell;
  double *before = resize(NULL, 2 * columns, sizeof(double)), *after = before + columns;
  double cut = 0.0, fill = 0.0;
  for (size_t row = 0; row < ground->info.rows; row++) {
    const gault_region strip = {0, row, columns, 1};
    check(gault_terrain_read_initial_heights(world, ground->terrain, strip, before, columns));
    check(gault_terrain_read_heights(world, ground->terrain, strip, after, columns));
    for (size_t column = 0; column < columns; column++) {
      const double height = ground->heights[row * columns + column];
      if (height != after[column]) fail("our copy of the heights is out of date");
      cut += fmax(before[column] - height, 0.0) * area;
      fill += fmax(height - before[column], 0.0) * area;
    }
  }
  fprintf(stderr, "bulldoze: cut %.3f m^3, filled %.3f m^3\n", cut, fill);
  free(before);
}

int main(int argc, char **argv) {
  if (argc < 2) fail("usage: bulldoze SCENE [KEY=VALUE ...]");
  gault_scene *scene;
  gault_scene_info run;
  gault_world *world;
  gault_simulation_def settings;
  check(gault_scene_load(argv[1], (const char *const *)argv + 2, (size_t)argc - 2, &scene));
  check(gault_scene_get_info(scene, &run, sizeof run));
  check(gault_world_create_from_scene(scene, &world));
  check(gault_scene_destroy(scene));
  check(gault_world_set_log(world, print_warning, stderr));
  check(gault_world_get_def(world, &settings, sizeof settings));
  if (run.duration == GAULT_UNSET) fail("the scene has no simulation.duration");

  Machine machine = open_machine(world);
  Ground ground = open_ground(world);
  double time = settings.start_time;
  puts("time,blade.force[1],blade.force[2],blade.force[3],"
       "blade.torque[1],blade.torque[2],blade.torque[3]");
  for (long long steps = llround(run.duration / settings.step); steps > 0; steps--) {
    gault_wrench on;
    drive(&machine, world, time, settings.step);
    check(gault_world_step(world, settings.step));
    check(gault_world_get_time(world, &time));
    check(gault_body_get_wrench(world, machine.blade, &on));
    refresh(&ground, world);
    printf("%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n", time, on.force.x, on.force.y, on.force.z,
           on.torque.x, on.torque.y, on.torque.z);
  }
  report_earthwork(&ground, world);

  free(machine.path);
  free(ground.heights);
  free(ground.changes);
  check(gault_world_destroy(world));
  return EXIT_SUCCESS;
}
