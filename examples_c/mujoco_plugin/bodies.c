/* Gives each named body of the model a twin in gault. */
#include "plugin.h"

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

bool add_links(Ground *ground, const mjModel *m, int instance, Role role) {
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
