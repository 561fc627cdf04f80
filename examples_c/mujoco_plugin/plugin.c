/* A MuJoCo engine plugin, "gault.ground", that puts named bodies of a model on gault's soil.
 * ../mujoco_dozer.xml uses it, and ../mujoco_dozer.c says how to build it.
 *
 * Key             Default  Value
 * soil            dirt-1   A library soil, for a level terrain "ground" about the origin
 * size            10 10    Of that terrain, along x and y (m)
 * cell            0.05     The width of its cells (m)
 * scene           none     A scene file in place of those three, from the working directory
 * wheels          none     Bodies whose first cylinder is a wheel
 * tools           none     Bodies whose geoms make a blade or a bucket
 * bodies          none     Others that touch the soil
 * tyre_stiffness  rigid    Of the wheels (N/m)
 * grouser_height  0        Of the wheels (m)
 * cuts_towards    1 0 0    Roughly the way that a tool's edge moves, in its body's frame
 * hfield          none     A geom whose height field is kept equal to the first terrain
 *
 * Geoms with neither a contype nor a conaffinity are left out. Shapes, masses and gravity are read
 * when an mjData is made. A sensor of the instance gives the gault signal that it is named after.
 *
 * Each mjData has its own ground, which mj_resetData and mj_copyData reset and copy. A height field
 * is in the mjModel, so leave `hfield` out where several mjData run on one model. A viewer shows
 * its changes after mjr_uploadHField. */
#include "plugin.h"

static void pass_on_warning(void *user, gault_log_level level, const char *message) {
  (void)user;
  if (level == GAULT_LOG_WARNING) mju_warning(PLUGIN ": %s", message);
}

static Ground *ground_of(const mjData *d, int instance) {
  return (Ground *)d->plugin_data[instance];
}

/* What MuJoCo calls ============================================================================ */

static int count_states(const mjModel *m, int instance) {
  (void)m, (void)instance;
  return 0;
}

static int count_sensor_values(const mjModel *m, int instance, int sensor) {
  (void)m, (void)instance, (void)sensor;
  return 1;
}

static void destroy(mjData *d, int instance) {
  Ground *ground = ground_of(d, instance);
  if (!ground) return;
  gault_world_destroy(ground->world);
  gault_snapshot_destroy(ground->start);
  free(ground->links);
  free(ground->signals);
  free(ground->row);
  free(ground);
  d->plugin_data[instance] = 0;
}

static int init(const mjModel *m, mjData *d, int instance) {
  Ground *ground = calloc(1, sizeof *ground);
  d->plugin_data[instance] = (uintptr_t)ground;
  if (allocated(ground) &&
      allocated(ground->links = calloc((size_t)m->nbody, sizeof *ground->links)) &&
      allocated(ground->signals = calloc((size_t)m->nsensor + 1, sizeof *ground->signals)) &&
      find_hfield(ground, m, instance) && make_world(ground, m, instance) &&
      ok(gault_world_set_log(ground->world, pass_on_warning, NULL)) &&
      add_links(ground, m, instance, WHEEL) && add_links(ground, m, instance, TOOL) &&
      add_links(ground, m, instance, PLAIN) && find_ids(ground, m, instance) &&
      fit_hfield(ground, m) && ok(gault_snapshot_create(ground->world, &ground->start))) {
    return 0;
  }
  destroy(d, instance);
  return -1;
}

static void reset(const mjModel *m, mjtNum *state, void *data, int instance) {
  Ground *ground = data;
  (void)state;
  ground->placed = ground->stepped = false;
  ground->revision = 0;
  ground->failed = !(ok(gault_world_restore_snapshot(ground->world, ground->start)) &&
                     find_ids(ground, m, instance) && refresh_hfield(ground, m));
}

static void copy(mjData *dest, const mjModel *m, const mjData *src, int instance) {
  Ground *to = ground_of(dest, instance);
  const Ground *from = ground_of(src, instance);
  gault_snapshot *state = NULL;
  if (to == from) return;
  memcpy(to->links, from->links, from->link_count * sizeof *from->links);
  to->placed = from->placed;
  to->stepped = from->stepped;
  to->time = from->time;
  to->revision = 0;
  to->failed = from->failed ||
               !(ok(gault_snapshot_create(from->world, &state)) &&
                 ok(gault_world_restore_snapshot(to->world, state)) && find_ids(to, m, instance));
  gault_snapshot_destroy(state);
}

static void compute(const mjModel *m, mjData *d, int instance, int capability) {
  if (capability == mjPLUGIN_PASSIVE) apply_wrenches(ground_of(d, instance), m, d);
  if (capability == mjPLUGIN_SENSOR) read_sensors(ground_of(d, instance), m, d, instance);
}

static void advance(const mjModel *m, mjData *d, int instance) {
  Ground *ground = ground_of(d, instance);
  ground->stepped = false;
  ground->failed = ground->failed || !refresh_hfield(ground, m);
}

/* Soil in motion is not in the heights, so it is drawn as balls. */
static void visualize(const mjModel *m, mjData *d, const mjvOption *options, mjvScene *scene,
                      int instance) {
  static const float brown[4] = {0.45f, 0.33f, 0.22f, 1.0f};
  const Ground *ground = ground_of(d, instance);
  const size_t size = sizeof(gault_particle);
  size_t count = 0;
  (void)m, (void)options;
  if (ground->failed || !ok(gault_world_read_particles(ground->world, NULL, size, 0, &count)))
    return;
  gault_particle *particles = calloc(count + 1, size);
  if (allocated(particles) &&
      ok(gault_world_read_particles(ground->world, particles, size, count, &count))) {
    for (size_t at = 0; at < count && scene->ngeom < scene->maxgeom; at++) {
      const gault_vec3 p = particles[at].position;
      const mjtNum pos[3] = {p.x, p.y, p.z}, radius[3] = {particles[at].radius};
      mjvGeom *geom = &scene->geoms[scene->ngeom];
      mjv_initGeom(geom, mjGEOM_SPHERE, radius, pos, NULL, brown);
      geom->objtype = mjOBJ_UNKNOWN;
      geom->objid = -1;
      geom->category = mjCAT_DECOR;
      geom->segid = scene->ngeom++;
    }
  }
  free(particles);
}

mjPLUGIN_LIB_INIT(gault) {
  static const char *const keys[] = {"soil",           "size",         "cell",   "scene",
                                     "wheels",         "tools",        "bodies", "tyre_stiffness",
                                     "grouser_height", "cuts_towards", "hfield"};
  mjpPlugin plugin;
  mjp_defaultPlugin(&plugin);
  plugin.name = PLUGIN;
  plugin.attributes = keys;
  plugin.nattribute = sizeof keys / sizeof *keys;
  plugin.capabilityflags = mjPLUGIN_PASSIVE | mjPLUGIN_SENSOR;
  plugin.needstage = mjSTAGE_ACC;
  plugin.nstate = count_states;
  plugin.nsensordata = count_sensor_values;
  plugin.init = init;
  plugin.destroy = destroy;
  plugin.reset = reset;
  plugin.copy = copy;
  plugin.compute = compute;
  plugin.advance = advance;
  plugin.visualize = visualize;
  mjp_registerPlugin(&plugin);
}
