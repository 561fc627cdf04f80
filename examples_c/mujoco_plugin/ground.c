/* The instance's keys, the world that they describe, and MuJoCo's copy of its heights. */
#include "plugin.h"

/* The instance's keys ========================================================================== */

const char *setting(const mjModel *m, int instance, const char *key) {
  const char *text = mj_getPluginConfig(m, instance, key);
  return text && *text ? text : NULL;
}

/* Leaves `values` alone if the key is not given. */
bool read_numbers(const mjModel *m, int instance, const char *key, double *values, int count) {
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

bool make_world(Ground *ground, const mjModel *m, int instance) {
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

bool is_ours(const mjModel *m, int instance, int sensor) {
  return m->sensor_type[sensor] == mjSENS_PLUGIN && m->sensor_plugin[sensor] == instance;
}

/* Ids are a world's own, so they are found again when it takes the state of another. */
bool find_ids(Ground *ground, const mjModel *m, int instance) {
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

bool find_hfield(Ground *ground, const mjModel *m, int instance) {
  const char *name = setting(m, instance, "hfield");
  const int geom = ground->hfield_geom = name ? mj_name2id(m, mjOBJ_GEOM, name) : -1;
  return !name || (geom >= 0 && m->geom_type[geom] == mjGEOM_HFIELD && m->geom_bodyid[geom] == 0) ||
         fail("hfield: the worldbody has no geom \"%s\" of type hfield", name);
}

/* Its points must be the centres of the terrain's cells. */
bool fit_hfield(Ground *ground, const mjModel *m) {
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

bool refresh_hfield(Ground *ground, const mjModel *m) {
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
