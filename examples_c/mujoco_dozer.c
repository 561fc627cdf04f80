/* Drives the dozer of mujoco_dozer.xml: it stands, drives, grades a strip and backs away. This is a
 * plain MuJoCo program; all that knows of gault is in mujoco_plugin/.
 *
 *     GAULT="-I$PREFIX/include -L$PREFIX/lib -lgault -Wl,-rpath,$PREFIX/lib"
 *     MJ=$(python -c 'import mujoco; print(mujoco.__path__[0])')
 *     MUJOCO="-isystem $MJ/include $(echo "$MJ"/libmujoco.so.*) -Wl,-rpath,$MJ -lm"
 *     cc -shared -fPIC mujoco_plugin/{plugin,ground,bodies,step}.c $GAULT $MUJOCO -o libgault_mujoco.so
 *     cc mujoco_dozer.c $MUJOCO -o mujoco_dozer
 *     ./mujoco_dozer ./libgault_mujoco.so mujoco_dozer.xml ground.asc > sensors.csv */
#include <math.h>
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <stdlib.h>

#define DURATION 12.0
#define ROWS_PER_SECOND 50.0

static void fail(const char *why, const char *what) {
  fprintf(stderr, "mujoco_dozer: %s%s\n", why, what);
  exit(EXIT_FAILURE);
}

static void print_warning(const char *message) {
  fprintf(stderr, "mujoco_dozer: warning: %s\n", message);
}

static int find(const mjModel *m, mjtObj type, const char *name) {
  const int id = mj_name2id(m, type, name);
  if (id < 0) fail("the model lacks ", name);
  return id;
}

/* From 0 before `start` to 1 after `end`. */
static double ramp(double time, double start, double end) {
  return mju_clip((time - start) / (end - start), 0.0, 1.0);
}

static void operate(const mjModel *m, mjData *d) {
  static const char *const wheels[] = {"front_left", "front_right", "rear_left", "rear_right"};
  const double t = d->time;
  const double spin = 2.0 * (ramp(t, 1.0, 1.5) - 2.0 * ramp(t, 8.5, 9.5) + ramp(t, 10.5, 11.0));
  for (int at = 0; at < 4; at++) d->ctrl[find(m, mjOBJ_ACTUATOR, wheels[at])] = spin;

  /* The edge is held to a grade. At a fixed angle it would dive as the wheels enter the cut. */
  const double grade = 0.1 - 0.15 * ramp(t, 3.5, 4.5) + 0.35 * ramp(t, 7.5, 9.0);
  const double edge = d->xpos[3 * find(m, mjOBJ_BODY, "blade") + 2], gain = 5.0; /* rad/s per m */
  const int lift = find(m, mjOBJ_ACTUATOR, "lift");
  const mjtNum *range = m->actuator_ctrlrange + 2 * lift;
  d->ctrl[lift] =
      mju_clip(d->ctrl[lift] + gain * (grade - edge) * m->opt.timestep, range[0], range[1]);
}

static void print_names(const mjModel *m) {
  printf("time");
  for (int sensor = 0; sensor < m->nsensor; sensor++) {
    const char *name = mj_id2name(m, mjOBJ_SENSOR, sensor);
    for (int part = 1; part <= m->sensor_dim[sensor]; part++) {
      printf(",%s", name ? name : "");
      if (m->sensor_dim[sensor] > 1) printf("[%d]", part);
    }
  }
  putchar('\n');
}

static void print_sensors(const mjModel *m, const mjData *d) {
  printf("%.9g", d->time);
  for (int at = 0; at < m->nsensordata; at++) printf(",%.17g", d->sensordata[at]);
  putchar('\n');
}

/* MuJoCo's own height field, as an ESRI ASCII grid. */
static void write_ground(const mjModel *m, const char *path) {
  const int geom = find(m, mjOBJ_GEOM, "ground"), field = find(m, mjOBJ_HFIELD, "ground");
  const int columns = m->hfield_ncol[field], rows = m->hfield_nrow[field];
  const mjtNum *size = m->hfield_size + 4 * field, *pos = m->geom_pos + 3 * geom;
  const float *data = m->hfield_data + m->hfield_adr[field];
  FILE *file = fopen(path, "w");
  if (!file) fail("cannot write ", path);
  fprintf(file, "ncols %d\nnrows %d\nxllcenter %.9g\nyllcenter %.9g\ncellsize %.9g\n", columns,
          rows, pos[0] - size[0], pos[1] - size[1], 2.0 * size[0] / (columns - 1));
  for (int row = rows - 1; row >= 0; row--) {
    for (int column = 0; column < columns; column++) {
      fprintf(file, "%.6f%c", pos[2] + size[2] * data[row * columns + column],
              column + 1 < columns ? ' ' : '\n');
    }
  }
  if (fclose(file) != 0) fail("cannot write ", path);
}

int main(int argc, char **argv) {
  if (argc != 4) fail("usage: mujoco_dozer PLUGIN MODEL HEIGHTS.asc", "");
  char error[1000];
  mju_user_warning = print_warning;
  mj_loadPluginLibrary(argv[1]);
  mjModel *m = mj_loadXML(argv[2], NULL, error, sizeof error);
  if (!m) fail(error, "");
  mjData *d = mj_makeData(m);
  if (!d) fail("cannot simulate ", argv[2]);
  mj_forward(m, d);

  const long steps = lround(DURATION / m->opt.timestep);
  const long stride = lround(fmax(1.0 / ROWS_PER_SECOND / m->opt.timestep, 1.0));
  print_names(m);
  for (long step = 1; step <= steps; step++) {
    operate(m, d);
    mj_step(m, d);
    if (d->warning[mjWARN_BADQACC].number > 0) fail("the simulation has diverged", "");
    if (step % stride == 0) print_sensors(m, d);
  }
  write_ground(m, argv[3]);

  mj_deleteData(d);
  mj_deleteModel(m);
  return EXIT_SUCCESS;
}
