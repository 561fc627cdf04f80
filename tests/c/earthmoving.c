/* Buckets, several soils, sources and earthworks. */
#include "support.h"

static gault_soil_id add_sand(gault_world *world) {
  gault_soil_def def;
  gault_soil_id sand;
  OK(gault_soil_def_library("sand-1", &def, sizeof def));
  OK(gault_world_add_soil(world, "sand", &def, &sand));
  return sand;
}

static void strata_and_regions_are_read_and_changed(void) {
  const Site site = open_site();
  const gault_soil_id sand = add_sand(site.world);
  const gault_vec2 outline[] = {{0.0, -5.0}, {5.0, -5.0}, {5.0, 5.0}, {0.0, 5.0}};
  gault_layer_def layer;
  gault_soil_region_def half;
  gault_terrain_def def;
  gault_terrain_id pit;
  OK(gault_layer_def_default(&layer, sizeof layer));
  layer.soil = sand;
  layer.depth = 1.5;
  OK(gault_soil_region_def_default(&half, sizeof half));
  half.soil = sand;
  half.outline = outline;
  half.outline_count = 2;
  OK(gault_terrain_def_default(&def, sizeof def));
  def.size = (gault_vec2){2.0, 1.0};
  def.position.x = 20.0;
  def.cell = 1.0;
  def.layers = &layer;
  def.regions = &half;
  def.layer_count = def.region_count = 1;
  REFUSED(site.world, gault_world_add_terrain(site.world, "pit", site.soil, &def, &pit),
          INVALID_VALUE, "regions[1].outline");
  half.outline_count = LENGTH(outline);
  OK(gault_world_add_terrain(site.world, "pit", site.soil, &def, &pit));

  const gault_region both = {0, 0, 2, 1};
  gault_soil_mass mass, weighed;
  gault_soil_id soils[2];
  size_t count;
  OK(gault_terrain_get_soil_mass(site.world, pit, sand, &mass, sizeof mass));
  CHECK(mass.resting == 2.5 * 1474.0);
  OK(gault_terrain_read_soils(site.world, pit, both, 1.0, soils, 2, &count));
  CHECK(count == 2 && soils[0].bits == site.soil.bits && soils[1].bits == sand.bits);

  const double heights[] = {-0.25, 0.5}, packed[] = {0.1, 0.1};
  double read[2];
  gault_earthworks works;
  REFUSED(site.world, gault_terrain_set_heights(site.world, pit, both, heights, 1), INVALID_VALUE,
          "heights");
  OK(gault_terrain_set_heights(site.world, pit, both, heights, 2));
  OK(gault_terrain_get_earthworks(site.world, pit, NULL, &works, sizeof works));
  CHECK(works.cut == 0.25 && works.fill == 0.5);
  OK(gault_terrain_set_soil(site.world, pit, both, 0.0, 0.5, sand));
  OK(gault_terrain_read_soil_share(site.world, pit, both, 0.25, sand, read, 2));
  CHECK(read[0] == 1.0);
  OK(gault_terrain_set_compaction(site.world, pit, both, 0.0, 0.5, packed, 2));
  FAILS(gault_terrain_read_compaction(site.world, pit, both, 0.0, read, 1), BUFFER_TOO_SMALL, "values");
  OK(gault_terrain_read_compaction(site.world, pit, both, 0.0, read, 2));
  CHECK(fabs(read[1] - 0.1) < 1e-12);
  OK(gault_terrain_weigh_soil(site.world, pit, sand, &weighed, sizeof weighed));
  CHECK(fabs(weighed.resting - weighed.received - mass.resting) < 1e-9);
  OK(gault_probe_get_compaction(site.world, site.probe, read));
  CHECK(read[0] == 0.0);
  OK(gault_world_destroy(site.world));
}

static void a_bucket_is_found_from_its_shapes_and_holds_what_is_poured(void) {
  const Site site = open_site();
  const gault_vec3 sizes[] = {{0.6, 0.6, 0.02}, {0.02, 0.6, 0.4}, {0.6, 0.02, 0.4}, {0.6, 0.02, 0.4}};
  const gault_vec3 places[] = {{-0.3, 0, -0.01}, {-0.61, 0, 0.2}, {-0.3, 0.29, 0.2}, {-0.3, -0.29, 0.2}};
  gault_shape_def shapes[4];
  gault_body_def def;
  gault_body_id bucket;
  for (size_t index = 0; index < LENGTH(shapes); index++) {
    OK(gault_shape_def_default(&shapes[index], sizeof *shapes));
    shapes[index].kind = GAULT_SHAPE_BOX;
    shapes[index].size = sizes[index];
    shapes[index].position = places[index];
  }
  OK(gault_body_def_default(&def, sizeof def));
  def.motion = GAULT_MOTION_COUPLED;
  def.position = (gault_vec3){1.0, 0.0, 1.0};
  def.rotation_deg.y = -30.0;
  def.shapes = shapes;
  def.shape_count = LENGTH(shapes);
  OK(gault_world_add_body(site.world, "bucket", &def, &bucket));

  gault_tool_geometry found, used;
  gault_tool_def tool;
  gault_tool_report report;
  FAILS(gault_body_get_tool_geometry(site.world, bucket, &used, sizeof used), INVALID_CALL, "not a tool");
  OK(gault_body_find_tool(site.world, bucket, (gault_vec3){1.0, 0.0, 0.0}, &found, sizeof found));
  OK(gault_tool_def_default(&tool, sizeof tool));
  memcpy(tool.cutting_edge, found.cutting_edge, sizeof tool.cutting_edge);
  memcpy(tool.top_edge, found.top_edge, sizeof tool.top_edge);
  tool.face = found.face;
  gault_vec3 points[40];
  size_t inner, outer;
  FAILS(gault_body_read_tool_inner_shape(site.world, bucket, NULL, 0, &inner), INVALID_CALL, "not a tool");
  OK(gault_body_set_tool(site.world, bucket, &tool));
  OK(gault_body_read_tool_inner_shape(site.world, bucket, points, LENGTH(points), &inner));
  OK(gault_body_read_tool_outer_shape(site.world, bucket, NULL, 0, &outer));
  CHECK(inner > 0 && outer > 0);

  /* A round back that is given comes back as the corners that the tool keeps of it. */
  gault_vec3 arc[24];
  for (size_t at = 0; at < LENGTH(arc); at++) {
    const double angle = 0.125 * (double)(at + 1);
    arc[at] = (gault_vec3){-0.5 * sin(angle), 0.0, 0.2 - 0.2 * cos(angle)};
  }
  tool.inner_shape = arc;
  tool.inner_count = LENGTH(arc);
  OK(gault_body_set_tool(site.world, bucket, &tool));
  OK(gault_body_read_tool_inner_shape(site.world, bucket, points, LENGTH(points), &inner));
  CHECK(inner > 4 && inner <= LENGTH(arc) && points[inner / 2].x < -0.3);

  tool.inner_shape = NULL;
  tool.inner_count = 0;
  tool.outer_shape = points;
  OK(gault_body_set_tool(site.world, bucket, &tool));
  OK(gault_body_get_tool_geometry(site.world, bucket, &used, sizeof used));
  OK(gault_body_read_tool_outer_shape(site.world, bucket, NULL, 0, &outer));
  CHECK(outer == 0 && used.cutting_edge[0].x == found.cutting_edge[0].x);

  gault_source_def chute;
  gault_source_id source, listed;
  gault_source_report poured;
  gault_source_info info;
  size_t count;
  double payload;
  OK(gault_source_def_default(&chute, sizeof chute));
  chute.body = bucket;
  chute.position = (gault_vec3){-0.3, 0.0, 0.2};
  chute.radius = 0.1;
  chute.mass = 10.0;
  OK(gault_world_add_source(site.world, "chute", site.soil, &chute, &source));
  REFUSED(site.world, gault_source_command(site.world, source, NAN), INVALID_VALUE, "chute.rate");
  OK(gault_source_command(site.world, source, 50.0));
  OK(gault_world_step(site.world, 1.0));
  OK(gault_source_get_report(site.world, source, &poured, sizeof poured));
  OK(gault_body_get_payload(site.world, bucket, &payload));
  OK(gault_body_get_tool_report(site.world, bucket, &report, sizeof report));
  OK(gault_source_get_info(site.world, source, &info, sizeof info));
  CHECK(strcmp(info.name, "chute") == 0 && fabs(poured.poured_mass - 10.0) < 1e-9);
  CHECK(fabs(payload - 10.0) < 1e-9 && report.payload == payload);
  CHECK(fabs(report.capacity - 0.072) < 0.005 && signal_value(site.world, "chute.rate") == 50.0);

  OK(gault_world_find_source(site.world, "chute", &listed));
  OK(gault_world_remove_source(site.world, listed));
  OK(gault_world_list_sources(site.world, &listed, 1, &count));
  CHECK(count == 0);
  FAILS(gault_source_command(site.world, source, 1.0), INVALID_ID, "stale");
  OK(gault_world_destroy(site.world));
}

void test_earthmoving(void) {
  RUN(strata_and_regions_are_read_and_changed);
  RUN(a_bucket_is_found_from_its_shapes_and_holds_what_is_poured);
}
