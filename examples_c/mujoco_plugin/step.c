/* A step: poses go to gault, and wrenches and signals come back. */
#include "plugin.h"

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

void apply_wrenches(Ground *ground, const mjModel *m, mjData *d) {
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

void read_sensors(const Ground *ground, const mjModel *m, mjData *d, int instance) {
  for (int sensor = 0; sensor < m->nsensor; sensor++) {
    if (!is_ours(m, instance, sensor)) continue;
    double value = NAN;
    if (!ground->failed) ok(gault_signal_get(ground->world, ground->signals[sensor], &value));
    d->sensordata[m->sensor_adr[sensor]] = value;
  }
}
