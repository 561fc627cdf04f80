/* What a renderer reads of bodies. */
#include "support.h"

/* A static ball, and then a box of 1 x 2 x 3 m that is moved and turned. */
static gault_body_id add_sign(gault_world *world) {
  gault_shape_def shapes[2];
  gault_body_def def = ball_def(&shapes[0], (gault_vec3){5.0, 0.0, 0.0});
  OK(gault_shape_def_default(&shapes[1], sizeof shapes[1]));
  shapes[1].size = (gault_vec3){1.0, 2.0, 3.0};
  shapes[1].position.y = 4.0;
  shapes[1].rotation_deg.z = 90.0;
  def.shape_count = LENGTH(shapes);
  def.motion = GAULT_MOTION_STATIC;
  def.mass = GAULT_UNSET;
  gault_body_id sign;
  OK(gault_world_add_body(world, "", &def, &sign));
  return sign;
}

static void a_body_gives_back_its_motion_and_shapes(void) {
  gault_world *world = empty_world();
  const gault_body_id sign = add_sign(world);
  int32_t motion;
  OK(gault_body_get_motion(world, sign, &motion));
  CHECK(motion == GAULT_MOTION_STATIC);

  gault_shape_info shapes[2];
  size_t count;
  FAILS(gault_body_read_shapes(world, sign, shapes, sizeof *shapes, 1, &count), BUFFER_TOO_SMALL,
        "needs 2");
  OK(gault_body_read_shapes(world, sign, shapes, sizeof *shapes, 2, &count));
  CHECK(count == 2 && shapes[0].kind == GAULT_SHAPE_SPHERE && shapes[0].radius == 0.1);
  CHECK(shapes[1].kind == GAULT_SHAPE_BOX && shapes[1].size.z == 3.0);
  CHECK(shapes[1].position.x == 0.0 && shapes[1].position.y == 4.0);
  CHECK(fabs(shapes[1].orientation.z - sqrt(0.5)) < 1e-15);

  OK(gault_world_remove_body(world, sign));
  FAILS(gault_body_get_motion(world, sign, &motion), INVALID_ID, "stale");
  FAILS(gault_body_read_shapes(world, sign, NULL, sizeof *shapes, 0, &count), INVALID_ID, "stale");
  OK(gault_world_destroy(world));
}

static void a_shapes_triangles_enclose_its_volume(void) {
  gault_world *world = empty_world();
  const gault_body_id sign = add_sign(world);
  gault_vec3 vertices[8];
  uint32_t corners[36];
  size_t count;
  OK(gault_body_read_shape_vertices(world, sign, 1, vertices, LENGTH(vertices), &count));
  OK(gault_body_read_shape_corners(world, sign, 1, corners, LENGTH(corners), &count));
  double volume = 0.0;
  for (size_t at = 0; at < count; at += 3) {
    const gault_vec3 a = vertices[corners[at]], b = vertices[corners[at + 1]],
                     c = vertices[corners[at + 2]];
    volume += (a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
               a.z * (b.x * c.y - b.y * c.x)) / 6.0;
  }
  CHECK(fabs(volume - 6.0) < 1e-12);
  FAILS(gault_body_read_shape_vertices(world, sign, 2, NULL, 0, &count), INVALID_VALUE, "below 2");
  OK(gault_world_destroy(world));
}

void test_drawing(void) {
  RUN(a_body_gives_back_its_motion_and_shapes);
  RUN(a_shapes_triangles_enclose_its_volume);
}
