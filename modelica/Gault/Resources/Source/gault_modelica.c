/* SPDX-License-Identifier: MIT OR Apache-2.0 */

#include "gault_modelica.h"

#include <gault.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From ModelicaUtilities.h. Every tool defines them, but keeps that header in its own place. */
void ModelicaError(const char *text);
void ModelicaWarning(const char *text);

enum { MESSAGE_SIZE = 2048, NAME_SIZE = 90, MOST_ROLLBACK = 1000000 };

typedef struct {
  gault_snapshot *snapshot;
  /* It is the world before the step from this sample. */
  int sample;
} Checkpoint;

/* OLDER and NEWER leapfrog a window apart. REVISITED is where the last rollback went, since a
 * master that repeats one step will repeat the next. */
enum { OLDER, NEWER, REVISITED, CHECKPOINTS };

typedef struct {
  gault_body_state state;
  gault_wrench load;
} Input;

typedef struct Body Body;

typedef struct {
  gault_world *world;
  double period;
  /* The model's handle and each body's. */
  size_t owners;
  Body *bodies;
  /* The sample that the world steps from next. */
  int next;
  /* How many samples it can always go back. */
  int window;
  Checkpoint checkpoints[CHECKPOINTS];
  int is_replaying;
} Ground;

struct Body {
  Ground *ground;
  Body *next;
  gault_body_id id;
  int is_wheel;
  int gives_load;
  Input given;
  int given_at;
  /* The inputs that it was stepped with, in a ring that reaches back to the older checkpoint. */
  Input history[];
};

/* Messages ------------------------------------------------------------------------------------- */

/* ModelicaError jumps out, so callers free what they hold first. */
static void fail(const char *format, ...) {
  char text[MESSAGE_SIZE] = "gault: ";
  size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, sizeof text - used, format, arguments);
  va_end(arguments);
  ModelicaError(text);
  abort();
}

static void check(gault_status status) {
  if (status != GAULT_OK) fail("%s", gault_last_error());
}

static void *allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) fail("out of memory");
  return memory;
}

static void warn(void *ground, gault_log_level level, const char *message) {
  char text[MESSAGE_SIZE];
  if (level != GAULT_LOG_WARNING || ((Ground *)ground)->is_replaying) return;
  snprintf(text, sizeof text, "gault: %s", message);
  ModelicaWarning(text);
}

#define TRY(call)                        \
  do {                                   \
    gault_status tried = (call);         \
    if (tried != GAULT_OK) return tried; \
  } while (0)

static gault_vec3 vector(const double v[3]) { return (gault_vec3){v[0], v[1], v[2]}; }

static void unpack(gault_vec3 v, double to[3]) { to[0] = v.x, to[1] = v.y, to[2] = v.z; }

/* Opening a ground ----------------------------------------------------------------------------- */

/* Scene overrides, whose text is written at `end`, one after another. */
typedef struct {
  const char **list;
  size_t count;
  char *end;
} Overrides;

/* Room for the ground's own overrides, apart from the text that they quote. */
enum { OWN_OVERRIDES = 8, OWN_OVERRIDE_SIZE = 128, ESCAPE_SIZE = 6 };

static void begin(Overrides *overrides, const char *key) {
  overrides->list[overrides->count++] = overrides->end;
  overrides->end += sprintf(overrides->end, "%s=", key);
}

static void set_numbers(Overrides *overrides, const char *key, const double *values, int count) {
  begin(overrides, key);
  char *end = overrides->end;
  if (count > 1) *end++ = '[';
  for (int at = 0; at < count; at++) {
    char *number = end;
    end += sprintf(end, "%.16e", values[at]);
    /* A tool may run in a locale with a decimal comma. */
    if ((number = strchr(number, ','))) *number = '.';
    if (count > 1) *end++ = at + 1 < count ? ',' : ']';
  }
  *end++ = '\0';
  overrides->end = end;
}

static void set_text(Overrides *overrides, const char *key, const char *value) {
  begin(overrides, key);
  char *end = overrides->end;
  *end++ = '"';
  for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
    int is_plain = *at >= ' ' && *at != 0x7f && *at != '"' && *at != '\\';
    end += is_plain ? sprintf(end, "%c", *at) : sprintf(end, "\\u%04x", (unsigned)*at);
  }
  overrides->end = end + sprintf(end, "\"") + 1;
}

static void release(Ground *ground) {
  if (--ground->owners > 0) return;
  for (int at = 0; at < CHECKPOINTS; at++) gault_snapshot_destroy(ground->checkpoints[at].snapshot);
  gault_world_destroy(ground->world);
  free(ground);
}

static gault_status load(Ground *ground, const char *path, const Overrides *overrides,
                         int threads) {
  gault_scene *scene;
  TRY(gault_scene_load(path, overrides->list, overrides->count, &scene));
  gault_status status = gault_world_create_from_scene(scene, &ground->world);
  gault_scene_destroy(scene);
  TRY(status);
  TRY(gault_world_set_threads(ground->world, threads > 0 ? (size_t)threads : 0));
  return gault_world_set_log(ground->world, warn, ground);
}

void *GaultModelica_openGround(const char *scene, const char *soil, const double size[2],
                               double cell, double depth, const char *height_file,
                               const double center[3], const double gravity[3],
                               const char **overrides, size_t override_count, double period,
                               double rollback, int threads) {
  if (!(period > 0.0 && isfinite(period))) fail("samplePeriod is %g; it must be positive", period);
  if (!(rollback >= 0.0 && rollback / period <= MOST_ROLLBACK))
    fail("rollback is %g; it must be from 0 to %d sample periods", rollback, MOST_ROLLBACK);

  size_t most = OWN_OVERRIDES + override_count;
  size_t text_size =
      OWN_OVERRIDES * OWN_OVERRIDE_SIZE + ESCAPE_SIZE * (strlen(soil) + strlen(height_file));
  Overrides all = {allocate(most * sizeof *all.list + text_size), 0, NULL};
  all.end = (char *)(all.list + most);
  set_numbers(&all, "simulation.gravity", gravity, 3);
  if (*soil) {
    set_text(&all, "terrain.ground.soil", soil);
    if (size[0] != 0.0 || size[1] != 0.0) set_numbers(&all, "terrain.ground.size", size, 2);
    set_numbers(&all, "terrain.ground.cell", &cell, 1);
    set_numbers(&all, "terrain.ground.depth", &depth, 1);
    set_numbers(&all, "terrain.ground.position", center, 3);
    if (*height_file) set_text(&all, "terrain.ground.heights.file", height_file);
  }
  for (size_t at = 0; at < override_count; at++)
    if (*overrides[at]) all.list[all.count++] = overrides[at];

  Ground *ground = calloc(1, sizeof *ground);
  if (!ground) free(all.list), fail("out of memory");
  *ground = (Ground){.period = period, .owners = 1, .window = (int)ceil(rollback / period)};
  gault_status status = load(ground, scene, &all, threads);
  free(all.list);
  if (status != GAULT_OK) release(ground);
  check(status);
  return ground;
}

void GaultModelica_closeGround(void *ground) {
  if (ground) release(ground);
}

/* Opening bodies ------------------------------------------------------------------------------- */

/* An instance's name as gault allows it: "Car.wheel[1]" is "Car_wheel_1". */
static void choose_name(const Ground *ground, const char *instance, char name[GAULT_TEXT_SIZE]) {
  size_t length = strlen(instance), used = 0;
  gault_body_id taken;
  for (size_t at = length > NAME_SIZE ? length - NAME_SIZE : 0; at < length; at++) {
    char c = instance[at];
    int is_plain = (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
    if (c != ']') name[used++] = is_plain ? c : '_';
  }
  name[used] = '\0';
  for (int copy = 2; gault_world_find_body(ground->world, name, &taken) == GAULT_OK; copy++)
    sprintf(name + used, "-%d", copy);
}

static gault_status add_body(Ground *ground, const char *instance, double mass, int gives_load,
                             const double center[3], const gault_inertia *inertia, double friction,
                             const gault_shape_def *shape, gault_body_id *id) {
  gault_body_def def;
  gault_vec3 center_of_mass = vector(center);
  char name[GAULT_TEXT_SIZE];
  TRY(gault_body_def_default(&def, sizeof def));
  def.motion = GAULT_MOTION_COUPLED;
  def.friction = friction;
  def.shapes = shape;
  def.shape_count = 1;
  if (mass != 0.0) {
    def.mass = mass;
    def.load_inputs = gives_load != 0;
    def.center_of_mass = &center_of_mass;
    def.inertia = inertia->xx != 0.0 || inertia->yy != 0.0 || inertia->zz != 0.0 ? inertia : NULL;
  }
  choose_name(ground, instance, name);
  return gault_world_add_body(ground->world, name, &def, id);
}

static size_t history_length(const Ground *ground) { return 2 * (size_t)ground->window + 1; }

/* Makes the handle of a body that was added with `status`, or takes the body out and fails. */
static Body *adopt(Ground *ground, const char *name, gault_body_id id, gault_status status) {
  Body *body = NULL;
  if (status == GAULT_OK)
    body = calloc(1, sizeof *body + history_length(ground) * sizeof *body->history);
  if (!body) {
    if (id.bits) gault_world_remove_body(ground->world, id);
    fail("%s: %s", name, status == GAULT_OK ? "out of memory" : gault_last_error());
  }
  body->ground = ground;
  body->next = ground->bodies;
  body->id = id;
  body->given_at = -1;
  ground->bodies = body;
  ground->owners++;
  return body;
}

static gault_world *world_to_join(const Ground *ground, const char *name, double mass) {
  /* Going back to a checkpoint would lose a body that came after it. */
  if (ground->next > 0) fail("%s is made after its ground has started", name);
  /* -1 would pass for GAULT_UNSET. */
  if (mass < 0.0) fail("%s: mass is %g; it must be positive, or 0", name, mass);
  return ground->world;
}

void *GaultModelica_openWheel(void *ground, const char *name, double mass, int gives_load,
                              const double inertia[2], double friction, double radius, double width,
                              double tyre_stiffness, double grouser_height) {
  const double hub[3] = {0.0, 0.0, 0.0};
  const gault_inertia tensor = {inertia[1], inertia[0], inertia[1], 0.0, 0.0, 0.0};
  gault_world *world = world_to_join(ground, name, mass);
  gault_shape_def rim;
  gault_wheel_def wheel;
  gault_body_id id = {0};
  if (tyre_stiffness < 0.0)
    fail("%s: tyreStiffness is %g; it must be positive, or 0", name, tyre_stiffness);
  check(gault_shape_def_default(&rim, sizeof rim));
  rim.kind = GAULT_SHAPE_CYLINDER;
  rim.radius = radius;
  rim.length = width;
  check(gault_wheel_def_default(&wheel, sizeof wheel));
  if (tyre_stiffness != 0.0) wheel.tyre_stiffness = tyre_stiffness;
  wheel.grouser_height = grouser_height;

  gault_status status = add_body(ground, name, mass, gives_load, hub, &tensor, friction, &rim, &id);
  if (status == GAULT_OK) status = gault_body_set_wheel(world, id, &wheel);
  Body *body = adopt(ground, name, id, status);
  body->is_wheel = 1;
  body->gives_load = gives_load && mass != 0.0;
  return body;
}

static gault_status find_edges(gault_world *world, gault_body_id id, const double cuts_towards[3],
                               gault_tool_def *tool) {
  gault_tool_geometry found;
  TRY(gault_body_find_tool(world, id, vector(cuts_towards), &found, sizeof found));
  memcpy(tool->cutting_edge, found.cutting_edge, sizeof tool->cutting_edge);
  memcpy(tool->top_edge, found.top_edge, sizeof tool->top_edge);
  tool->face = found.face;
  return GAULT_OK;
}

void *GaultModelica_openTool(void *ground, const char *name, double mass, int gives_load,
                             const double center[3], const double inertia[9], double friction,
                             const char *mesh, double mesh_scale, const double cuts_towards[3],
                             const double plate[3], double adhesion) {
  const double width = plate[0], height = plate[1], thickness = plate[2];
  const gault_inertia tensor = {inertia[0], inertia[4], inertia[8],
                                inertia[1], inertia[2], inertia[5]};
  gault_world *world = world_to_join(ground, name, mass);
  gault_shape_def shape;
  gault_tool_def tool;
  gault_body_id id = {0};
  check(gault_shape_def_default(&shape, sizeof shape));
  check(gault_tool_def_default(&tool, sizeof tool));
  tool.adhesion = adhesion;
  if (*mesh) {
    shape.kind = GAULT_SHAPE_MESH;
    shape.file = mesh;
    shape.scale = (gault_vec3){mesh_scale, mesh_scale, mesh_scale};
  } else {
    shape.size = (gault_vec3){thickness, width, height};
    shape.position = (gault_vec3){-thickness / 2.0, 0.0, height / 2.0};
    for (int end = 0; end < 2; end++) {
      tool.cutting_edge[end] = (gault_vec3){0.0, (end - 0.5) * width, 0.0};
      tool.top_edge[end] = (gault_vec3){0.0, (end - 0.5) * width, height};
    }
    tool.face = (gault_vec3){1.0, 0.0, 0.0};
  }

  gault_status status =
      add_body(ground, name, mass, gives_load, center, &tensor, friction, &shape, &id);
  if (status == GAULT_OK && *mesh) status = find_edges(world, id, cuts_towards, &tool);
  if (status == GAULT_OK) status = gault_body_set_tool(world, id, &tool);
  Body *body = adopt(ground, name, id, status);
  body->gives_load = gives_load && mass != 0.0;
  return body;
}

void GaultModelica_closeBody(void *handle) {
  Body *body = handle;
  if (!body) return;
  Body **link = &body->ground->bodies;
  while (*link != body) link = &(*link)->next;
  *link = body->next;
  gault_world_remove_body(body->ground->world, body->id);
  release(body->ground);
  free(body);
}

/* Stepping, and going back --------------------------------------------------------------------- */

static Input *recorded(Body *body, int sample) {
  return &body->history[(size_t)sample % history_length(body->ground)];
}

static void forget(Checkpoint *checkpoint) {
  gault_snapshot_destroy(checkpoint->snapshot);
  checkpoint->snapshot = NULL;
}

static gault_status remember(Ground *ground, Checkpoint *checkpoint) {
  forget(checkpoint);
  checkpoint->sample = ground->next;
  return gault_snapshot_create(ground->world, &checkpoint->snapshot);
}

static gault_status keep_checkpoints(Ground *ground) {
  Checkpoint *older = &ground->checkpoints[OLDER], *newer = &ground->checkpoints[NEWER];
  if (ground->window == 0) return GAULT_OK;
  if (!older->snapshot) return remember(ground, older);
  if (ground->next < (newer->snapshot ? newer : older)->sample + ground->window) return GAULT_OK;
  if (newer->snapshot) {
    forget(older);
    *older = *newer;
    newer->snapshot = NULL;
  }
  return remember(ground, newer);
}

/* One step, from the recorded inputs. */
static gault_status advance(Ground *ground) {
  TRY(gault_world_follow_paths(ground->world, ground->period));
  for (Body *body = ground->bodies; body; body = body->next) {
    const Input *input = recorded(body, ground->next);
    TRY(ground->next == 0 ? gault_body_teleport(ground->world, body->id, &input->state)
                          : gault_body_drive(ground->world, body->id, &input->state));
    if (body->gives_load)
      TRY(gault_body_set_load(ground->world, body->id, &input->load));
  }
  TRY(gault_world_step(ground->world, ground->period));
  ground->next++;
  return GAULT_OK;
}

/* gault repeats itself bit for bit, so a checkpoint and the inputs since give any later sample. */
static void go_back(Ground *ground, int sample) {
  Checkpoint *best = &ground->checkpoints[OLDER];
  if (!best->snapshot || sample < best->sample)
    fail("the simulation went back %g s, which is more than the ground's rollback",
         (ground->next - sample) * ground->period);
  for (Checkpoint *it = best; it < ground->checkpoints + CHECKPOINTS; it++) {
    if (it->sample > sample) forget(it);
    if (it->snapshot && it->sample > best->sample) best = it;
  }
  check(gault_world_restore_snapshot(ground->world, best->snapshot));
  ground->next = best->sample;
  if (ground->next == sample) return;

  gault_status status = GAULT_OK;
  ground->is_replaying = 1;
  while (status == GAULT_OK && ground->next < sample) status = advance(ground);
  ground->is_replaying = 0;
  check(status);
  check(remember(ground, &ground->checkpoints[REVISITED]));
}

double GaultModelica_give(void *handle, int sample, const double position[3],
                          const double orientation[4], const double velocity[3],
                          const double angular_velocity[3], const double load_force[3],
                          const double load_torque[3]) {
  Body *body = handle;
  const gault_quat turn = {orientation[0], orientation[1], orientation[2], orientation[3]};
  body->given = (Input){{vector(position), turn, vector(velocity), vector(angular_velocity)},
                        {vector(load_force), vector(load_torque)}};
  body->given_at = sample;
  return 1.0;
}

int GaultModelica_step(void *handle, int sample, double given) {
  Ground *ground = handle;
  int is_repeat = sample == ground->next - 1;
  /* It is an argument only so that the tool sorts this call after every body's. */
  (void)given;
  if (sample < 0 || sample > ground->next)
    fail("sample %d is asked for, but the ground has only reached %d", sample, ground->next);
  for (Body *body = ground->bodies; body; body = body->next) {
    if (body->given_at != sample) fail("a wheel or a tool gave no state for sample %d", sample);
    is_repeat = is_repeat && memcmp(&body->given, recorded(body, sample), sizeof body->given) == 0;
  }
  if (is_repeat) return sample;

  if (sample < ground->next) go_back(ground, sample);
  check(keep_checkpoints(ground));
  for (Body *body = ground->bodies; body; body = body->next) *recorded(body, sample) = body->given;
  check(advance(ground));
  return sample;
}

/* Reading -------------------------------------------------------------------------------------- */

static gault_world *stepped(const Ground *ground, int sample) {
  if (sample != ground->next - 1)
    fail("sample %d is read, but the ground was last stepped from %d", sample, ground->next - 1);
  return ground->world;
}

void GaultModelica_take(void *handle, int sample, double force[3], double torque[3],
                        double report[3]) {
  const Body *body = handle;
  const gault_world *world = stepped(body->ground, sample);
  gault_wrench wrench;
  check(gault_body_get_wrench(world, body->id, &wrench));
  unpack(wrench.force, force);
  unpack(wrench.torque, torque);
  if (body->is_wheel) {
    gault_wheel_report wheel;
    check(gault_body_get_wheel_report(world, body->id, &wheel, sizeof wheel));
    unpack((gault_vec3){wheel.sinkage, wheel.slip, wheel.deflection}, report);
  } else {
    gault_tool_report tool;
    check(gault_body_get_tool_report(world, body->id, &tool, sizeof tool));
    unpack((gault_vec3){tool.payload, tool.digging_energy, 0.0}, report);
  }
}

double GaultModelica_height(void *ground, int sample, const double position[2]) {
  const gault_world *world = stepped(ground, sample);
  const gault_vec2 at = {position[0], position[1]};
  double top = -HUGE_VAL, height;
  size_t count;
  check(gault_world_list_terrains(world, NULL, 0, &count));
  gault_terrain_id *terrains = allocate((count + 1) * sizeof *terrains);
  if (gault_world_list_terrains(world, terrains, count, &count) != GAULT_OK) count = 0;
  for (size_t it = 0; it < count; it++)
    if (gault_terrain_get_height(world, terrains[it], at, &height) == GAULT_OK)
      top = fmax(top, height);
  free(terrains);
  if (top == -HUGE_VAL) fail("no terrain lies under the probe at x = %g, y = %g", at.x, at.y);
  return top;
}
