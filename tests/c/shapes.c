/* Hulls and meshes, from arrays and from files. */
#include "support.h"

/* The same as tests/c/corner.obj: a sixth of a cubic metre. */
static const gault_vec3 CORNERS[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint32_t TRIANGLES[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

static gault_body_def corner_def(gault_shape_def *shape, int kind, int from_file) {
  gault_body_def def = ball_def(shape, (gault_vec3){0.0, 0.0, 0.01});
  def.mass = GAULT_UNSET;
  def.density = 6000.0;
  shape->kind = kind;
  shape->scale = (gault_vec3){0.5, -0.4, 0.3};
  if (from_file) {
    shape->file = "tests/c/corner.obj";
  } else {
    shape->vertices = CORNERS;
    shape->vertex_count = LENGTH(CORNERS);
    shape->triangles = TRIANGLES;
    shape->triangle_count = LENGTH(TRIANGLES) / 3;
  }
  return def;
}

static void hulls_and_meshes_rest_under_the_weight_of_their_scaled_volume(void) {
  for (int kind = GAULT_SHAPE_CONVEX; kind <= GAULT_SHAPE_MESH; kind++) {
    for (int from_file = 0; from_file < 2; from_file++) {
      const Site site = open_site();
      gault_shape_def shape;
      gault_body_id body;
      const gault_body_def def = corner_def(&shape, kind, from_file);
      OK(gault_world_remove_body(site.world, site.blade));
      OK(gault_world_add_body(site.world, "corner", &def, &body));
      OK(gault_world_step(site.world, 1.0));
      OK(gault_world_step(site.world, STEP));
      CHECK(fabs(signal_value(site.world, "corner.force[3]") / (60.0 * 9.81) - 1.0) < 0.01);
      OK(gault_world_destroy(site.world));
    }
  }
}

static void a_decomposed_shape_is_several_hulls(void) {
  gault_world *world = empty_world();
  gault_vec3 vertices[2 * LENGTH(CORNERS)];
  uint32_t triangles[2 * LENGTH(TRIANGLES)];
  for (size_t at = 0; at < LENGTH(vertices); at++) {
    vertices[at] = CORNERS[at % LENGTH(CORNERS)];
    if (at >= LENGTH(CORNERS)) vertices[at].x += 8.0;
  }
  for (size_t at = 0; at < LENGTH(triangles); at++) {
    triangles[at] = TRIANGLES[at % LENGTH(TRIANGLES)] + (at < LENGTH(TRIANGLES) ? 0u : 4u);
  }
  gault_shape_def shape;
  gault_shape_info pieces[32];
  gault_body_id body;
  size_t count;
  const gault_body_def def = corner_def(&shape, GAULT_SHAPE_CONVEX, 0);
  shape.vertices = vertices;
  shape.vertex_count = LENGTH(vertices);
  shape.triangles = triangles;
  shape.triangle_count = LENGTH(triangles) / 3;
  shape.decompose = 1;
  OK(gault_world_add_body(world, "", &def, &body));
  OK(gault_body_read_shapes(world, body, pieces, sizeof *pieces, LENGTH(pieces), &count));
  CHECK(count >= 2 && pieces[1].kind == GAULT_SHAPE_CONVEX);
  shape.kind = GAULT_SHAPE_MESH;
  REFUSED(world, gault_world_add_body(world, "", &def, &body), INVALID_VALUE,
          "shapes[1].decompose is only for");
  OK(gault_world_destroy(world));
}

static void a_faulty_hull_or_mesh_is_refused_by_name(void) {
  gault_world *world = empty_world();
  gault_shape_def shape;
  gault_body_id body;
  gault_body_def def = corner_def(&shape, GAULT_SHAPE_MESH, 0);
#define ADDING_FAILS(kind, words) \
  REFUSED(world, gault_world_add_body(world, "", &def, &body), kind, words)
  shape.vertex_count = 3;
  ADDING_FAILS(INVALID_VALUE, "shapes[1].triangles[2][3] is 3");
  shape.triangles = NULL;
  ADDING_FAILS(NULL_POINTER, "shapes[1].triangles");
  shape.kind = GAULT_SHAPE_CONVEX;
  ADDING_FAILS(INVALID_VALUE, "shapes[1].vertices lie in one plane");
  shape.vertex_count = (size_t)-1;
  ADDING_FAILS(INVALID_VALUE, "shapes[1].vertices has a length");
  shape.file = "tests/c/corner.obj";
  ADDING_FAILS(INVALID_VALUE, "shapes[1].file is given beside vertices");
  def = corner_def(&shape, GAULT_SHAPE_MESH, 1);
  shape.scale.y = NAN;
  ADDING_FAILS(INVALID_VALUE, "shapes[1].scale is NaN");
  shape.file = "tests/c/missing.stl";
  ADDING_FAILS(FILE, "shapes[1].file cannot be used: tests/c/missing.stl");
  OK(gault_world_destroy(world));
}

void test_shapes(void) {
  RUN(hulls_and_meshes_rest_under_the_weight_of_their_scaled_volume);
  RUN(a_decomposed_shape_is_several_hulls);
  RUN(a_faulty_hull_or_mesh_is_refused_by_name);
}
