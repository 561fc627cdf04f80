/* The external functions of the Modelica package Gault. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Everything is in gault's axes, with z up. A call that fails frees what it has made, and ends in
 * ModelicaError. */

#ifndef GAULT_MODELICA_H
#define GAULT_MODELICA_H

#include <stddef.h>

/* `soil` is "" for a scene that is complete; the five arguments after it are then not used. */
void *GaultModelica_openGround(const char *scene, const char *soil, const double size[2],
                               double cell, double depth, const char *height_file,
                               const double center[3], const double gravity[3],
                               const char **overrides, size_t override_count, double period,
                               double rollback, int threads);

/* The ground lasts until its bodies are closed too, so they may be closed in any order. */
void GaultModelica_closeGround(void *ground);

/* A `mass` of 0 is a body that the ground cannot move, and a `tyre_stiffness` of 0 is rigid. */
void *GaultModelica_openWheel(void *ground, const char *name, double mass, int gives_load,
                              const double inertia[2], double friction, double radius, double width,
                              double tyre_stiffness, double grouser_height);

/* It is the `mesh`, or for "" a plate of width, height and thickness `plate`. An `inertia` of zeros
 * is taken from the shape. */
void *GaultModelica_openTool(void *ground, const char *name, double mass, int gives_load,
                             const double center[3], const double inertia[9], double friction,
                             const char *mesh, double mesh_scale, const double cuts_towards[3],
                             const double plate[3], double adhesion);

void GaultModelica_closeBody(void *body);

/* Notes a body's state at `sample`, which counts from 0, and its load if it gives that. Returns 1,
 * for the ground to add up. */
double GaultModelica_give(void *body, int sample, const double position[3],
                          const double orientation[4], const double velocity[3],
                          const double angular_velocity[3], const double load_force[3],
                          const double load_torque[3]);

/* Steps from `sample` to the next. Asked again with the same states it does nothing; with other
 * states, or for an earlier sample, it first goes back. Returns `sample`. */
int GaultModelica_step(void *ground, int sample, double given);

/* What the step from `sample` did. `report` is a wheel's sinkage, slip and deflection, or a tool's
 * payload, digging energy and 0. */
void GaultModelica_take(void *body, int sample, double force[3], double torque[3],
                        double report[3]);

/* The z of the topmost terrain after the step from `sample`, or for -1 before any. */
double GaultModelica_height(void *ground, int sample, const double position[2]);

#endif
