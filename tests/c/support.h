/* Assertions, and the small site that most tests dig in. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <gault.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0 / 60.0)
#define LENGTH(array) (sizeof(array) / sizeof *(array))

void fail(const char *file, int line, const char *what);

#define CHECK(fact) ((fact) ? (void)0 : fail(__FILE__, __LINE__, #fact))
#define OK(call) CHECK((call) == GAULT_OK)
#define RUN(test) (printf("  %s\n", #test), fflush(stdout), test())

/* The call fails with GAULT_ERROR_<kind>, and its message holds `words`. */
#define FAILS(call, kind, words) \
  CHECK((call) == GAULT_ERROR_##kind && strstr(gault_last_error(), words))

/* As FAILS, and the world saves to the same bytes afterwards. */
#define REFUSED(world, call, kind, words) \
  do {                                    \
    Saved before_ = save(world);          \
    FAILS(call, kind, words);             \
    CHECK(same(before_, save(world)));    \
  } while (0)

typedef struct {
  unsigned char *bytes;
  size_t size;
} Saved;

Saved save(const gault_world *world);
/* Frees both. */
int same(Saved a, Saved b);

/* Level dirt, 3 m by 2 m, with a probe "cut" and a coupled blade whose edge is 0.1 m deep. */
typedef struct {
  gault_world *world;
  gault_soil_id soil;
  gault_terrain_id ground;
  gault_probe_id probe;
  gault_body_id blade;
} Site;

gault_world *empty_world(void);
Site open_site(void);
gault_tool_def blade_tool(void);
/* Pushes the blade along x at 1 m/s. */
void push(Site site, int steps);
/* A dynamic ball of 1 kg and 0.1 m radius, whose definition points at `shape`. */
gault_body_def ball_def(gault_shape_def *shape, gault_vec3 position);
gault_body_id add_ball(gault_world *world, const char *name, gault_vec3 position);
double signal_value(const gault_world *world, const char *name);

void test_ground(void);
void test_earthmoving(void);
void test_solids(void);
void test_beds(void);
void test_rock(void);
void test_bodies(void);
void test_shapes(void);
void test_drawing(void);
void test_joints(void);
void test_power(void);
void test_tracks(void);
void test_wheels(void);
void test_coupling(void);
void test_signals(void);
void test_saving(void);
void test_scenes(void);
void test_sizes(void);
void test_refusals(void);
void test_hosting(void);
void test_batches(void);

#endif
