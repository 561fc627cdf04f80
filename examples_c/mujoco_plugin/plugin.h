/* What the plugin's files share. plugin.c says how to use it. */
#ifndef GAULT_MUJOCO_PLUGIN_H
#define GAULT_MUJOCO_PLUGIN_H

#include <gault.h>
#include <math.h>
#include <mujoco/mujoco.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PLUGIN "gault.ground"
#define SPACE " \t\r\n"

typedef enum { WHEEL, TOOL, PLAIN, ROLES } Role;

/* One of MuJoCo's bodies, and its twin in gault. */
typedef struct {
  int body;
  gault_body_id twin;
  gault_body_state state; /* as last given */
  gault_wrench wrench;
} Link;

typedef struct {
  gault_world *world;
  gault_snapshot *start;
  Link *links;
  size_t link_count;
  gault_signal_id *signals; /* one for each of the model's sensors; only ours are set */
  gault_terrain_id terrain;
  gault_terrain_info info;

  bool placed;  /* the links have states */
  bool stepped; /* the wrenches are those for MuJoCo's coming step, which starts at `time` */
  bool failed;
  mjtNum time;

  int hfield_geom; /* or -1 */
  uint64_t revision;
  double *row;
} Ground;

/* A plugin may not call mju_error, so each failure is a warning and a false result. */

static inline bool fail(const char *format, ...) {
  char message[800];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  mju_warning(PLUGIN ": %s", message);
  return false;
}

static inline bool ok(gault_status status) {
  return status == GAULT_OK || fail("%s", gault_last_error());
}

static inline bool allocated(const void *memory) { return memory || fail("out of memory"); }

static inline gault_vec3 vec3(const mjtNum v[3]) { return (gault_vec3){v[0], v[1], v[2]}; }

/* Hidden, or a function of the same name in the host's process would take the place of one. */
#ifdef __GNUC__
#pragma GCC visibility push(hidden)
#endif

/* ground.c */
const char *setting(const mjModel *m, int instance, const char *key);
bool read_numbers(const mjModel *m, int instance, const char *key, double *values, int count);
bool make_world(Ground *ground, const mjModel *m, int instance);
bool is_ours(const mjModel *m, int instance, int sensor);
bool find_ids(Ground *ground, const mjModel *m, int instance);
bool find_hfield(Ground *ground, const mjModel *m, int instance);
bool fit_hfield(Ground *ground, const mjModel *m);
bool refresh_hfield(Ground *ground, const mjModel *m);

/* bodies.c */
bool add_links(Ground *ground, const mjModel *m, int instance, Role role);

/* step.c */
void apply_wrenches(Ground *ground, const mjModel *m, mjData *d);
void read_sensors(const Ground *ground, const mjModel *m, mjData *d, int instance);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#endif
