/* A MuJoCo engine plugin, "gault.ground", that puts named bodies of a model on gault's soil.
 * mujoco_dozer.xml uses it, and mujoco_dozer.c says how to build it.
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

static bool fail(const char *format, ...) {
  char message[800];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  mju_warning(PLUGIN ": %s", message);
  return false;
}

static bool ok(gault_status status) { return status == GAULT_OK || fail("%s", gault_last_error()); }

static bool allocated(const void *memory) { return memory || fail("out of memory"); }

static void pass_on_warning(void *user, gault_log_level level, const char *message) {
  (void)user;
  if (level == GAULT_LOG_WARNING) mju_warning(PLUGIN ": %s", message);
}

static gault_vec3 vec3(const mjtNum v[3]) { return (gault_vec3){v[0], v[1], v[2]}; }

static Ground *ground_of(const mjData *d, int instance) {
  return (Ground *)d->plugin_data[instance];
}

/* The instance's keys ========================================================================== */

static const char *setting(const mjModel *m, int instance, const char *key) {
  const char *text = mj_getPluginConfig(m, instance, key);
  return text && *text ? text : NULL;
}

/* Leaves `values` alone if the key is not given. */
static bool read_numbers(const mjModel *m, int instance, const char *key, double *values,
                         int count) {
  const char *const text = setting(m, instance, key), *rest = text;
  if (!text) return true;
  int found = 0;
  for (char *end; found < count; found++, rest = end) {
    values[found] = strtod(rest, &end);
    if (end == rest) break;
  }
  return (found == count && !rest[strspn(rest, SPACE)]) ||
         fail("%s is \"%s\"; it must be %d number%s", key, text, count, count > 1 ? "s" : "");
}

/* Bodies ======================================================================================= */

/* Where a frame of the body `part` is in the frame of `body`, if `part` is that body or hangs from
 * it without a joint. */
static bool place_in(const mjModel *m, int body, int part, mjtNum pos[3], mjtNum quat[4]) {
  for (; part != body; part = m->body_parentid[part]) {
    if (part == 0 || m->body_jntnum[part] > 0) return false;
    mjtNum inner_pos[3], inner_quat[4];
    mju_copy3(inner_pos, pos);
    mju_copy4(inner_quat, quat);
    mju_mulPose(pos, quat, m->body_pos + 3 * part, m->body_quat + 4 * part, inner_pos, inner_quat);
  }
  return true;
}

static gault_vec3 degrees(const mjtNum quat[4]) {
  const double w = quat[0], x = quat[1], y = quat[2], z = quat[3], scale = 180.0 / mjPI;
  /* At a pitch of 90 degrees either way one of these is noise, and also has no effect. */
  const double half_sum = atan2(z + x, w - y), half_difference = atan2(z - x, w + y);
  const double pitch = 2.0 * atan2(hypot(w + y, z - x), hypot(w - y, z + x)) - mjPI / 2.0;
  return (gault_vec3){(half_sum - half_difference) * scale, pitch * scale,
                      (half_sum + half_difference) * scale};
}

static void add_outer_product(mjtNum tensor[9], const mjtNum v[3], mjtNum factor) {
  for (int at = 0; at < 9; at++) tensor[at] += factor * v[at / 3] * v[at % 3];
}

/* Of the body and all that hangs from it without a joint. */
static double weigh(const mjModel *m, int body, gault_vec3 *center, gault_inertia *inertia) {
  mjtNum mass = 0, moment[3] = {0}, tensor[9] = {0}, diagonal = 0;
  for (int part = body; part < m->nbody; part++) {
    mjtNum pos[3], quat[4], axes[9];
    mju_copy3(pos, m->body_ipos + 3 * part);
    mju_copy4(quat, m->body_iquat + 4 * part);
    if (!place_in(m, body, part, pos, quat)) continue;
    mju_quat2Mat(axes, quat);
    for (int i = 0; i < 3; i++) {
      const mjtNum axis[3] = {axes[i], axes[3 + i], axes[6 + i]};
      add_outer_product(tensor, axis, m->body_inertia[3 * part + i]);
    }
    add_outer_product(tensor, pos, -m->body_mass[part]);
    diagonal += m->body_mass[part] * mju_dot3(pos, pos);
    mju_addToScl3(moment, pos, m->body_mass[part]);
    mass += m->body_mass[part];
  }
  mju_scl3(moment, moment, 1.0 / mju_max(mass, mjMINVAL));
  add_outer_product(tensor, moment, mass);
  diagonal -= mass * mju_dot3(moment, moment);
  *center = vec3(moment);
  *inertia = (gault_inertia){tensor[0] + diagonal,
                             tensor[4] + diagonal,
                             tensor[8] + diagonal,
                             tensor[1],
                             tensor[2],
                             tensor[5]};
  return mass;
}

/* The mass that a push on the body meets, which includes some of the machine behind its joints. Too
 * much is unstable, so this is a lower bound for any direction: MuJoCo keeps the mean of the
 * inverse over three. gault estimates the rest of the machine as a load. */
static double mass_behind(const mjModel *m, int body) {
  const double inverse = 3.0 * m->body_invweight0[2 * body];
  return inverse > 0.0 ? fmin(1.0 / inverse, m->body_subtreemass[m->body_rootid[body]]) : 0.0;
}

/* A tool keeps its mesh's hollow. Any other mesh is its hull, as it is to MuJoCo. */
static bool describe_mesh(const mjModel *m, int mesh, Role role, gault_shape_def *shape) {
  const float *from = m->mesh_vert + 3 * m->mesh_vertadr[mesh];
  shape->kind = role == TOOL ? GAULT_SHAPE_MESH : GAULT_SHAPE_CONVEX;
  shape->vertex_count = (size_t)m->mesh_vertnum[mesh];
  gault_vec3 *vertices = calloc(shape->vertex_count, sizeof *vertices);
  if (!allocated(shape->vertices = vertices)) return false;
  for (size_t at = 0; at < shape->vertex_count; at++, from += 3) {
    vertices[at] = (gault_vec3){from[0], from[1], from[2]};
  }
  if (role == TOOL) {
    shape->triangles = (const uint32_t *)(m->mesh_face + 3 * m->mesh_faceadr[mesh]);
    shape->triangle_count = (size_t)m->mesh_facenum[mesh];
  }
  return true;
}

/* `pos` and `quat` place the geom in its link's body. */
static bool describe_geom(const mjModel *m, int geom, const mjtNum pos[3], const mjtNum quat[4],
                          Role role, gault_shape_def *shape) {
  /* MuJoCo's cylinders and capsules lie along z, and gault's along y. */
  const mjtNum y_to_z[4] = {sqrt(0.5), sqrt(0.5), 0, 0}, *half = m->geom_size + 3 * geom;
  mjtNum turned[4];
  if (!ok(gault_shape_def_default(shape, sizeof *shape))) return false;
  shape->position = vec3(pos);
  shape->rotation_deg = degrees(quat);
  switch (m->geom_type[geom]) {
    case mjGEOM_BOX:
      shape->size = (gault_vec3){2.0 * half[0], 2.0 * half[1], 2.0 * half[2]};
      return true;
    case mjGEOM_SPHERE:
      shape->kind = GAULT_SHAPE_SPHERE;
      shape->radius = half[0];
      return true;
    case mjGEOM_CAPSULE:
    case mjGEOM_CYLINDER:
      shape->kind =
          m->geom_type[geom] == mjGEOM_CAPSULE ? GAULT_SHAPE_CAPSULE : GAULT_SHAPE_CYLINDER;
      shape->radius = half[0];
      shape->length = 2.0 * half[1];
      mju_mulQuat(turned, quat, y_to_z);
      shape->rotation_deg = degrees(turned);
      return true;
    case mjGEOM_MESH:
      return describe_mesh(m, m->geom_dataid[geom], role, shape);
    default:
      return fail("geom %d must be a box, a sphere, a capsule, a cylinder or a mesh", geom);
  }
}

static bool collide(const mjModel *m, int first, int second) {
  return (m->geom_contype[first] & m->geom_conaffinity[second]) ||
         (m->geom_contype[second] & m->geom_conaffinity[first]);
}

/* Fills `shapes` with the body's geoms, leaving out those that are only drawn. */
static bool describe_geoms(const Ground *ground, const mjModel *m, int body, Role role,
                           gault_shape_def *shapes, gault_body_def *def) {
  const char *name = mj_id2name(m, mjOBJ_BODY, body);
  def->shapes = shapes;
  for (int geom = 0; geom < m->ngeom; geom++) {
    mjtNum pos[3], quat[4];
    mju_copy3(pos, m->geom_pos + 3 * geom);
    mju_copy4(quat, m->geom_quat + 4 * geom);
    if (!m->geom_contype[geom] && !m->geom_conaffinity[geom]) continue;
    if (!place_in(m, body, m->geom_bodyid[geom], pos, quat)) continue;
    if (ground->hfield_geom >= 0 && collide(m, geom, ground->hfield_geom)) {
      return fail(
          "body \"%s\" collides with the hfield, which would hold it off the soil; "
          "part them by contype and conaffinity",
          name);
    }
    if (def->shape_count == 0) def->friction = m->geom_friction[3 * geom];
    if (!describe_geom(m, geom, pos, quat, role, &shapes[def->shape_count++])) return false;
  }
  return def->shape_count > 0 ||
         fail("body \"%s\" has no geom with a contype or a conaffinity", name);
}

static bool has_joints_behind(const mjModel *m, int body) {
  while (body > 0 && m->body_jntnum[body] == 0) body = m->body_parentid[body];
  return body > 0;
}

static bool add_twin(Ground *ground, const mjModel *m, Link *link, Role role) {
  const char *name = mj_id2name(m, mjOBJ_BODY, link->body);
  gault_body_def def;
  gault_vec3 center;
  gault_inertia inertia;
  if (!ok(gault_body_def_default(&def, sizeof def))) return false;
  def.motion = GAULT_MOTION_COUPLED;
  if (has_joints_behind(m, link->body)) {
    def.mass = fmax(weigh(m, link->body, &center, &inertia), mass_behind(m, link->body));
    def.center_of_mass = &center;
    def.inertia = &inertia;
  } else {
    def.input = GAULT_INPUT_POSE; /* MuJoCo gives a mocap body no velocity */
  }
  gault_shape_def *shapes = calloc((size_t)m->ngeom + 1, sizeof *shapes);
  const bool added = allocated(shapes) &&
                     describe_geoms(ground, m, link->body, role, shapes, &def) &&
                     (gault_world_add_body(ground->world, name, &def, &link->twin) == GAULT_OK ||
                      fail("body \"%s\": %s", name, gault_last_error()));
  for (size_t at = 0; at < def.shape_count; at++) free((void *)shapes[at].vertices);
  free(shapes);
  return added;
}

static bool make_wheel(Ground *ground, const mjModel *m, int instance, const Link *link) {
  gault_wheel_def def;
  return ok(gault_wheel_def_default(&def, sizeof def)) &&
         read_numbers(m, instance, "tyre_stiffness", &def.tyre_stiffness, 1) &&
         read_numbers(m, instance, "grouser_height", &def.grouser_height, 1) &&
         (gault_body_set_wheel(ground->world, link->twin, &def) == GAULT_OK ||
          fail("wheel \"%s\": %s", mj_id2name(m, mjOBJ_BODY, link->body), gault_last_error()));
}

static bool make_tool(Ground *ground, const mjModel *m, int instance, const Link *link) {
  double way[3] = {1.0, 0.0, 0.0};
  gault_tool_geometry found;
  gault_tool_def def;
  if (!read_numbers(m, instance, "cuts_towards", way, 3)) return false;
  if (gault_body_find_tool(ground->world, link->twin, (gault_vec3){way[0], way[1], way[2]}, &found,
                           sizeof found) != GAULT_OK) {
    return fail("tool \"%s\": %s", mj_id2name(m, mjOBJ_BODY, link->body), gault_last_error());
  }
  if (!ok(gault_tool_def_default(&def, sizeof def))) return false;
  memcpy(def.cutting_edge, found.cutting_edge, sizeof def.cutting_edge);
  memcpy(def.top_edge, found.top_edge, sizeof def.top_edge);
  def.face = found.face;
  return ok(gault_body_set_tool(ground->world, link->twin, &def));
}

static bool add_links(Ground *ground, const mjModel *m, int instance, Role role) {
  static const char *const keys[ROLES] = {"wheels", "tools", "bodies"};
  const char *rest = setting(m, instance, keys[role]);
  while (rest && *(rest += strspn(rest, SPACE))) {
    char name[GAULT_TEXT_SIZE];
    const size_t length = strcspn(rest, SPACE);
    snprintf(name, sizeof name, "%.*s", (int)length, rest);
    rest += length;
    Link link = {.body = mj_name2id(m, mjOBJ_BODY, name)};
    if (link.body <= 0) return fail("%s: the model has no body \"%s\"", keys[role], name);
    /* gault refuses a name twice, so there is at most a link for each body. */
    if (!add_twin(ground, m, &link, role)) return false;
    if (role == WHEEL && !make_wheel(ground, m, instance, &link)) return false;
    if (role == TOOL && !make_tool(ground, m, instance, &link)) return false;
    ground->links[ground->link_count++] = link;
  }
  return true;
}

/* The world ==================================================================================== */

static bool load_scene(Ground *ground, const char *path, gault_vec3 gravity) {
  char text[128];
  const char *override = text;
  gault_scene *scene = NULL;
  snprintf(text, sizeof text, "simulation.gravity=[%.17e,%.17e,%.17e]", gravity.x, gravity.y,
           gravity.z);
  const bool loaded = ok(gault_scene_load(path, &override, 1, &scene)) &&
                      ok(gault_world_create_from_scene(scene, &ground->world));
  gault_scene_destroy(scene);
  return loaded;
}

static bool make_world(Ground *ground, const mjModel *m, int instance) {
  const char *scene = setting(m, instance, "scene"), *name = setting(m, instance, "soil");
  const gault_vec3 gravity = vec3(m->opt.gravity);
  if (scene && (name || setting(m, instance, "size") || setting(m, instance, "cell"))) {
    return fail("a scene has its own ground; leave out soil, size and cell");
  }
  if (scene) return load_scene(ground, scene, gravity);

  gault_simulation_def settings;
  gault_soil_def material;
  gault_terrain_def site;
  gault_soil_id soil;
  double size[2] = {10.0, 10.0}, cell = 0.05;
  if (!name) name = "dirt-1";
  if (!read_numbers(m, instance, "size", size, 2) || !read_numbers(m, instance, "cell", &cell, 1) ||
      !ok(gault_simulation_def_default(&settings, sizeof settings)) ||
      !ok(gault_soil_def_library(name, &material, sizeof material)) ||
      !ok(gault_terrain_def_default(&site, sizeof site))) {
    return false;
  }
  settings.gravity = gravity;
  site.size = (gault_vec2){size[0], size[1]};
  site.cell = cell;
  return ok(gault_world_create(&settings, &ground->world)) &&
         ok(gault_world_add_soil(ground->world, name, &material, &soil)) &&
         ok(gault_world_add_terrain(ground->world, "ground", soil, &site, &ground->terrain));
}

static bool find_terrain(Ground *ground) {
  size_t count = 0;
  if (!ok(gault_world_list_terrains(ground->world, NULL, 0, &count))) return false;
  if (count == 0) return ground->hfield_geom < 0 || fail("hfield: the scene has no terrain");
  gault_terrain_id *all = calloc(count, sizeof *all);
  const bool listed =
      allocated(all) && ok(gault_world_list_terrains(ground->world, all, count, &count));
  if (listed) ground->terrain = all[0];
  free(all);
  return listed && ok(gault_terrain_get_info(ground->world, ground->terrain, &ground->info,
                                             sizeof ground->info));
}

static bool is_ours(const mjModel *m, int instance, int sensor) {
  return m->sensor_type[sensor] == mjSENS_PLUGIN && m->sensor_plugin[sensor] == instance;
}

/* Ids are a world's own, so they are found again when it takes the state of another. */
static bool find_ids(Ground *ground, const mjModel *m, int instance) {
  for (Link *link = ground->links; link < ground->links + ground->link_count; link++) {
    const char *name = mj_id2name(m, mjOBJ_BODY, link->body);
    if (!ok(gault_world_find_body(ground->world, name, &link->twin))) return false;
  }
  for (int sensor = 0; sensor < m->nsensor; sensor++) {
    if (!is_ours(m, instance, sensor)) continue;
    const char *name = mj_id2name(m, mjOBJ_SENSOR, sensor);
    if (!name) return fail("sensor %d needs a signal's name", sensor);
    if (!ok(gault_world_find_signal(ground->world, name, &ground->signals[sensor]))) return false;
  }
  return find_terrain(ground);
}

/* MuJoCo's height field ======================================================================== */

static bool find_hfield(Ground *ground, const mjModel *m, int instance) {
  const char *name = setting(m, instance, "hfield");
  const int geom = ground->hfield_geom = name ? mj_name2id(m, mjOBJ_GEOM, name) : -1;
  return !name || (geom >= 0 && m->geom_type[geom] == mjGEOM_HFIELD && m->geom_bodyid[geom] == 0) ||
         fail("hfield: the worldbody has no geom \"%s\" of type hfield", name);
}

/* Its points must be the centres of the terrain's cells. */
static bool fit_hfield(Ground *ground, const mjModel *m) {
  const int geom = ground->hfield_geom;
  if (geom < 0) return true;
  const gault_terrain_info *info = &ground->info;
  const int field = m->geom_dataid[geom];
  const mjtNum *size = m->hfield_size + 4 * field, *pos = m->geom_pos + 3 * geom;
  const double half_x = (double)(info->columns - 1) * info->cell / 2.0;
  const double half_y = (double)(info->rows - 1) * info->cell / 2.0;
  const double x = info->corner.x + info->cell / 2.0 + half_x;
  const double y = info->corner.y + info->cell / 2.0 + half_y;
  const double misfit = hypot(size[0] - half_x, size[1] - half_y) + hypot(pos[0] - x, pos[1] - y);
  if ((size_t)m->hfield_ncol[field] != info->columns ||
      (size_t)m->hfield_nrow[field] != info->rows || misfit > 0.01 * info->cell ||
      fabs(m->geom_quat[4 * geom]) < 1.0 - 1e-12) {
    return fail(
        "hfield: it needs nrow=\"%zu\" ncol=\"%zu\" size=\"%.9g %.9g ...\", "
        "and its geom pos=\"%.4f %.4f ...\" with no rotation",
        info->rows, info->columns, half_x, half_y, x, y);
  }
  return allocated(ground->row = calloc(info->columns, sizeof *ground->row));
}

/* Heights beyond the height field's range are clamped to it. */
static bool copy_region(Ground *ground, const mjModel *m, gault_region region) {
  const int geom = ground->hfield_geom, field = m->geom_dataid[geom];
  const double bottom = m->geom_pos[3 * geom + 2], range = m->hfield_size[4 * field + 2];
  for (size_t row = region.row; row < region.row + region.rows; row++) {
    const gault_region strip = {region.column, row, region.columns, 1};
    float *into = m->hfield_data + m->hfield_adr[field] + row * ground->info.columns + strip.column;
    if (!ok(gault_terrain_read_heights(ground->world, ground->terrain, strip, ground->row,
                                       strip.columns))) {
      return false;
    }
    for (size_t at = 0; at < strip.columns; at++) {
      into[at] = (float)mju_clip((ground->row[at] - bottom) / range, 0.0, 1.0);
    }
  }
  return true;
}

static bool refresh_hfield(Ground *ground, const mjModel *m) {
  if (ground->hfield_geom < 0) return true;
  const gault_world *world = ground->world;
  const uint64_t since = ground->revision;
  size_t count = 0;
  if (!ok(gault_terrain_list_changes(world, ground->terrain, since, NULL, 0, &count))) return false;
  if (count == 0) return true;
  gault_region *changes = calloc(count, sizeof *changes);
  bool copied = allocated(changes) && ok(gault_terrain_list_changes(world, ground->terrain, since,
                                                                    changes, count, &count));
  for (size_t at = 0; copied && at < count; at++) copied = copy_region(ground, m, changes[at]);
  free(changes);
  return copied && ok(gault_terrain_get_revision(world, ground->terrain, &ground->revision));
}

/* A step ======================================================================================= */

static gault_body_state state_of(const mjModel *m, const mjData *d, int body) {
  const mjtNum *quat = d->xquat + 4 * body;
  mjtNum twist[6];
  mj_objectVelocity(m, d, mjOBJ_XBODY, body, twist, 0);
  return (gault_body_state){
      vec3(d->xpos + 3 * body), {quat[0], quat[1], quat[2], quat[3]}, vec3(twist + 3), vec3(twist)};
}

/* Whether the user has put the body somewhere else, so that it must not plough its way there. */
static bool has_jumped(const Link *link, const mjModel *m, const mjData *d) {
  const double least_jump = 0.1; /* m; beyond what a change of speed explains */
  const gault_vec3 p = link->state.position, v = link->state.velocity;
  const mjtNum before[3] = {p.x, p.y, p.z}, velocity[3] = {v.x, v.y, v.z};
  return mju_dist3(d->xpos + 3 * link->body, before) >
         least_jump + mju_norm3(velocity) * m->opt.timestep;
}

/* MuJoCo may ask for forces many times for one step: in mj_forward, or in the stages of RK4. gault
 * takes its step at the first, and only a jump makes it take another. */
static bool needs_step(const Ground *ground, const mjModel *m, const mjData *d) {
  if (!ground->stepped) return true;
  for (size_t at = 0; at < ground->link_count && d->time == ground->time; at++) {
    if (has_jumped(&ground->links[at], m, d)) return true;
  }
  return false;
}

static bool step(Ground *ground, const mjModel *m, const mjData *d) {
  Link *const end = ground->links + ground->link_count;
  for (Link *link = ground->links; link < end; link++) {
    const bool jumped = !ground->placed || has_jumped(link, m, d);
    link->state = state_of(m, d, link->body);
    if (jumped && !ok(gault_body_teleport(ground->world, link->twin, &link->state))) return false;
    if (!ok(gault_body_drive(ground->world, link->twin, &link->state))) return false;
  }
  if (!ok(gault_world_step(ground->world, m->opt.timestep))) return false;
  for (Link *link = ground->links; link < end; link++) {
    if (!ok(gault_body_get_wrench(ground->world, link->twin, &link->wrench))) return false;
  }
  ground->placed = ground->stepped = true;
  ground->time = d->time;
  return true;
}

static void apply_wrenches(Ground *ground, const mjModel *m, mjData *d) {
  if (!ground->failed && needs_step(ground, m, d)) ground->failed = !step(ground, m, d);
  if (ground->failed) {
    /* MuJoCo then treats the run as one that has diverged, and does not go on without ground. */
    mju_fill(d->qfrc_passive, NAN, (int)m->nv);
    return;
  }
  for (const Link *link = ground->links; link < ground->links + ground->link_count; link++) {
    const gault_vec3 f = link->wrench.force, t = link->wrench.torque;
    const mjtNum force[3] = {f.x, f.y, f.z}, torque[3] = {t.x, t.y, t.z};
    mj_applyFT(m, d, force, torque, d->xpos + 3 * link->body, link->body, d->qfrc_passive);
  }
}

static void read_sensors(const Ground *ground, const mjModel *m, mjData *d, int instance) {
  for (int sensor = 0; sensor < m->nsensor; sensor++) {
    if (!is_ours(m, instance, sensor)) continue;
    double value = NAN;
    if (!ground->failed) ok(gault_signal_get(ground->world, ground->signals[sensor], &value));
    d->sensordata[m->sensor_adr[sensor]] = value;
  }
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
