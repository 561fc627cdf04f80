/* gault: real-time deformable ground. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Written by `make header` from src/capi; do not edit. docs/c-api.md is the guide.
 *
 * - Units are SI, z is up, and text is UTF-8. Fields that end in _deg are in degrees.
 * - A call that fails returns an error, changes nothing, and leaves its reason in
 *   gault_last_error(). No pointer may be NULL unless its comment says so.
 * - Fill a definition with gault_*_def_default(&def, sizeof def), then change what you need.
 *   Definitions are copied, with all that they point to.
 * - `size` after a struct is its sizeof, and `item_size` is that of one item of an array. Structs
 *   may grow in later releases, and no call reads or writes past the size that you give.
 * - A call that lists things fills your array of `capacity` items and sets `count`. If they do not
 *   fit it sets only `count`, and fails. With NULL and a capacity of 0 it just counts them.
 * - What gault_*_create* and gault_*_load make is yours to destroy. It is NULL if they fail.
 */

#ifndef GAULT_H
#define GAULT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GAULT_VERSION "0.1.0"
#define GAULT_VERSION_MAJOR 0
#define GAULT_VERSION_MINOR 1
#define GAULT_VERSION_PATCH 0

/* Statuses, messages and the version =========================================================== */

/// What a call came to. Later releases may add errors, so compare with GAULT_OK.
typedef enum {
  /// It worked.
  GAULT_OK = 0,
  /// A pointer that is needed is null.
  GAULT_ERROR_NULL_POINTER = 1,
  /// An argument or a definition's field has a value that cannot be used.
  GAULT_ERROR_INVALID_VALUE = 2,
  /// An id is null, stale, of another kind or from another world.
  GAULT_ERROR_INVALID_ID = 3,
  /// Nothing has that name.
  GAULT_ERROR_NOT_FOUND = 4,
  /// The call makes no sense for that object, or at this point.
  GAULT_ERROR_INVALID_CALL = 5,
  /// A file cannot be read, or its content is malformed.
  GAULT_ERROR_FILE = 6,
  /// A saved state is damaged, foreign or from a newer release.
  GAULT_ERROR_INVALID_STATE = 7,
  /// A stated limit would be passed.
  GAULT_ERROR_LIMIT = 8,
  /// The simulation has left the range of finite numbers, or a step passed a limit. Only a restore revives the world.
  GAULT_ERROR_DIVERGED = 9,
  /// The buffer is too small.
  GAULT_ERROR_BUFFER_TOO_SMALL = 10,
  /// The world is inside another call: this one came from its log callback, or another thread.
  GAULT_ERROR_BUSY = 11,
  /// A bug in gault. The world that met it refuses every call but gault_world_destroy.
  GAULT_ERROR_PANIC = 12,
  /// Never returned. It keeps the enum 32 bits wide under any compiler flags.
  GAULT_STATUS_FORCE_32_BITS = 2147483647,
} gault_status;

/// Why the last call that failed on this thread did so; "" if none has. The text lasts until the
/// thread's next failure. Lists in it count from 1.
const char *gault_last_error(void);

/// The version of the library that is loaded. GAULT_VERSION is that of this header.
const char *gault_version(void);

/* Vectors and ids. These structs never grow ==================================================== */

/// Stands for a number that is not given, in the fields that say so.
#define GAULT_UNSET -1.0

/// The room for a name or a description in an info struct, with its terminating zero.
#define GAULT_TEXT_SIZE 256

/// A point or a vector. As a rotation in degrees: roll about x, then pitch about y, then yaw about
/// z, all fixed axes.
typedef struct {
  double x;
  double y;
  double z;
} gault_vec3;

/// An orientation. No rotation is {1, 0, 0, 0}.
typedef struct {
  double w;
  double x;
  double y;
  double z;
} gault_quat;

/// A point or a size in the horizontal plane, or a point of a curve.
typedef struct {
  double x;
  double y;
} gault_vec2;

/// Names a soil of one world. All zero is the null id, of every kind.
typedef struct {
  uint64_t bits;
} gault_soil_id;

/// Names a terrain of one world.
typedef struct {
  uint64_t bits;
} gault_terrain_id;

/// Names a solid of one world.
typedef struct {
  uint64_t bits;
} gault_solid_id;

/// Names a bed of one world.
typedef struct {
  uint64_t bits;
} gault_bed_id;

/// Names a probe of one world.
typedef struct {
  uint64_t bits;
} gault_probe_id;

/// Names a source of one world.
typedef struct {
  uint64_t bits;
} gault_source_id;

/// Names a body of one world.
typedef struct {
  uint64_t bits;
} gault_body_id;

/// Names a joint of one world.
typedef struct {
  uint64_t bits;
} gault_joint_id;

/// Names a bond of one world.
typedef struct {
  uint64_t bits;
} gault_bond_id;

/// Names a rock of one world.
typedef struct {
  uint64_t bits;
} gault_rock_id;

/// Names a track of one world.
typedef struct {
  uint64_t bits;
} gault_track_id;

/// Names a part of a driveline or of a hydraulic circuit, of any kind, in one world. A part's
/// definition names the shafts, lines and joints that it acts on, which must be there already.
/// Wherever it names a shaft, a hinge will do. One whose own name is "" publishes no signals.
typedef struct {
  uint64_t bits;
} gault_part_id;

/// The orientation for a roll, a pitch and a yaw in degrees.
gault_status gault_quat_from_degrees(gault_vec3 rotation_deg, gault_quat *orientation);

/* The world and its log ======================================================================== */

/// How much a message matters. Later releases may add levels.
typedef enum {
  /// A call on the world failed. The message is that of gault_last_error.
  GAULT_LOG_ERROR = 1,
  /// The run goes on, but perhaps not as you meant.
  GAULT_LOG_WARNING = 2,
  /// Never sent. It keeps the enum 32 bits wide under any compiler flags.
  GAULT_LOG_FORCE_32_BITS = 2147483647,
} gault_log_level;

/// Machines and ground, stepped together. Worlds are independent: any thread may use one, one
/// thread at a time, for const calls too.
typedef struct gault_world gault_world;

/// Takes a world's messages, on the caller's thread, just before the call that raised them returns.
/// `message` lasts until the callback returns, which it must: no exception, no longjmp. Its calls
/// on that world are refused.
typedef void (*gault_log_callback)(void *user, gault_log_level level, const char *message);

/* Making and stepping a world ================================================================== */

/// How the bodies' constraints are shared between the direct and the iterative solver.
typedef enum {
  /// Chosen in each step by the number of contacts.
  GAULT_SOLVER_AUTO = 0,
  /// Everything directly.
  GAULT_SOLVER_DIRECT = 1,
  /// Normal forces and soil wedges directly, friction between bodies by Gauss-Seidel.
  GAULT_SOLVER_SPLIT = 2,
  /// Everything by Gauss-Seidel.
  GAULT_SOLVER_ITERATIVE = 3,
  /// Joints directly and contacts by iteration, in one matrix over the bodies' velocities.
  GAULT_SOLVER_NODAL = 4,
  /// Everything to solver_tolerance, by solver_friction_solver.
  GAULT_SOLVER_EXACT = 5,
} gault_solver_method;

/// How bodies are taken through a step.
typedef enum {
  /// Contacts are stiff, damped springs, and a gap closes exactly.
  GAULT_STEPPER_SPOOK = 0,
  /// The theta scheme. Contacts between bodies are rigid, and hold velocities.
  GAULT_STEPPER_MOREAU_JEAN = 1,
  /// Contacts between bodies are rigid, and hold positions.
  GAULT_STEPPER_SCHATZMAN_PAOLI = 2,
} gault_stepper;

/// The settings of a world.
typedef struct {
  size_t struct_size;
  /// The longest internal step (s).
  double step;
  /// The time at which the world starts (s), on the clock that paths use.
  double start_time;
  /// In m/s^2. Terrain takes z to be up.
  gault_vec3 gravity;
  /// Of the sizes and places of new particles.
  uint64_t seed;
  /// Bodies that hold or touch each other leave the solve once all have been slower than
  /// sleep_speed for this long (s), until something disturbs them. With 0, none does.
  double sleep_time;
  /// Of a body's fastest point (m/s).
  double sleep_speed;
  /// A gault_solver_method.
  int32_t solver_method;
  /// A gault_stepper.
  int32_t solver_stepper;
  /// The most Gauss-Seidel sweeps in a pass, or in a step of the iterative method.
  size_t solver_iterations;
  /// The most times that a step goes from the direct solver to Gauss-Seidel.
  size_t solver_passes;
  /// 1 if the direct solver has the last word when the passes end unconverged, or 0.
  int32_t solver_final_direct_pass;
  /// A gault_friction_solver, for the exact method.
  int32_t solver_friction_solver;
  /// Of the exact method's residual.
  double solver_tolerance;
  /// Of the exact method, in a step.
  size_t solver_max_iterations;
  /// Of the Moreau-Jean scheme: from 0.5, which keeps energy, to 1, which damps most.
  double solver_theta;
  /// Bodies that meet more slowly than this (m/s) do not bounce.
  double solver_impact_speed;
  /// The longest substep of the particles' solver (s).
  double particles_substep;
  /// Gauss-Seidel sweeps in such a substep.
  size_t particles_iterations;
  /// The most particles in the world. At the limit, dug soil stays fluidised.
  size_t particles_max_count;
  /// Dug or poured soil that has lain still in a body for this long (s) leaves the solve until it
  /// is disturbed. With 0, none does.
  double particles_park_time;
  /// 1 to use the processor's vector instructions, or 0.
  int32_t particles_simd;
  /// Always 0.
  int32_t reserved;
  /// The bytes that the world takes as it is made, so that no step asks the system for any. With 0
  /// it takes none, and real_time_max_slides does not hold.
  size_t real_time_memory;
  /// The most columns of a terrain that an internal step looks at for slides. The rest wait.
  size_t real_time_max_slides;
} gault_simulation_def;

/// What the last call of gault_world_step did.
typedef struct {
  /// Internal steps.
  uint64_t substeps;
  /// Of bodies, in the last internal step.
  uint64_t contacts;
  /// In the bodies' solve, in the last internal step.
  uint64_t rows;
  /// By the direct solver.
  uint64_t factorizations;
  /// Of Gauss-Seidel over the bodies' rows.
  uint64_t sweeps;
  /// Direct solves that did not end or were too large, and that a cheaper method finished.
  uint64_t fallbacks;
  /// Those that are awake after the step; those parked in a body do not count.
  uint64_t particles;
  /// In the last internal step.
  uint64_t particle_contacts;
  /// Of the exact method.
  uint64_t iterations;
  /// Its solves that missed the tolerance, and went on with the best that they had.
  uint64_t unsolved;
  /// The most bytes of its real_time_memory that the world has used at once, in any step.
  uint64_t peak_memory;
  /// Allocations, in any step, that did not fit there and came from the system.
  uint64_t overflows;
  /// Seconds on the wall clock, over all internal steps, in cutting, converting, sliding and
  /// compacting soil, and in wheels' ruts.
  double terrain_time;
  /// In finding the bodies' contacts.
  double contacts_time;
  /// In building their rows.
  double rows_time;
  /// In solving those, with any implicit solids.
  double solve_time;
  /// In the substeps of fast solids.
  double solids_time;
  /// In sorting particles, and finding their contacts.
  double particle_search_time;
  /// In solving those.
  double particle_solve_time;
  /// In moving the bodies, weighing loads, and sleep.
  double integration_time;
} gault_statistics;

/// Steps of 1/60 s, under the Earth's gravity.
gault_status gault_simulation_def_default(gault_simulation_def *def, size_t size);

/// Makes an empty world that runs on the caller's thread.
gault_status gault_world_create(const gault_simulation_def *def, gault_world **world);

/// Frees a world and joins its threads. NULL is allowed. It fails only on a world that is busy.
gault_status gault_world_destroy(gault_world *world);

/// Sends the world's messages to `callback`, or nowhere for NULL. Warnings raised while it had
/// none, those of its scene too, arrive at once.
gault_status gault_world_set_log(gault_world *world, gault_log_callback callback, void *user);

/// Takes the oldest warning that no callback has had, as a list of chars whose `count` includes the
/// terminating zero. That is 0 if there is none. A warning that is only counted stays.
gault_status gault_world_take_warning(gault_world *world,
                                      char *message,
                                      size_t capacity,
                                      size_t *count);

/// Sets how many threads share a step's work; 1 at first. Results are the same for any number.
gault_status gault_world_set_threads(gault_world *world, size_t threads);

/// How many threads share a step's work.
gault_status gault_world_get_threads(const gault_world *world, size_t *threads);

/// The settings that the world was made with.
gault_status gault_world_get_def(const gault_world *world, gault_simulation_def *def, size_t size);

/// Drives each coupled body that has a path along it, and commands each motor and part that has a
/// table from it, for a coming step of `duration` seconds.
gault_status gault_world_follow_paths(gault_world *world, double duration);

/// Advances exactly `duration` seconds, in equal substeps no longer than the world's `step`.
/// Zero does nothing.
gault_status gault_world_step(gault_world *world, double duration);

/// The simulated time (s).
gault_status gault_world_get_time(const gault_world *world, double *time);

/// What the last step did.
gault_status gault_world_get_statistics(const gault_world *world,
                                        gault_statistics *statistics,
                                        size_t size);

/* Soils ======================================================================================== */

/// A soil in its bank state, as it lies undisturbed, and the particles that stand for it.
typedef struct {
  size_t struct_size;
  /// Bulk density (kg/m^3).
  double density;
  /// Peak angle of internal friction.
  double friction_angle_deg;
  /// Shear strength under no normal stress (Pa).
  double cohesion;
  /// Terrain does not use it.
  double dilatancy_angle_deg;
  /// Bulk stiffness (Pa): how far a body sinks into the ground.
  double youngs_modulus;
  /// Of the bulk.
  double poissons_ratio;
  /// The volume of loose soil over its volume in the bank; at least 1.
  double swell_factor;
  /// The change of void ratio per unit of ln(stress).
  double compression_index;
  /// The steepest slope of loose soil. GAULT_UNSET means the friction angle.
  double repose_angle_deg;
  /// Of free particles (kg/m^3). Those dug from a terrain keep its bulk density.
  double particle_density;
  /// Coulomb coefficient.
  double particle_friction;
  /// The greatest torque over the radius times the normal force.
  double particle_rolling_resistance;
  /// The greatest pull over a particle's cross-section (Pa).
  double particle_cohesion;
  /// For Hertz contact (Pa).
  double particle_youngs_modulus;
  /// For Hertz contact.
  double particle_poissons_ratio;
  /// The sum of the three normal stresses (Pa) at which a solid starts to compact. GAULT_UNSET
  /// takes the cap from `compression_index`, and the four numbers below are then not used.
  double cap_compression;
  /// The sum at which it tears (Pa). GAULT_UNSET means the tip of its cone of strength.
  double cap_tension;
  /// The compression cap's length along that sum over its height in sqrt(J2).
  double cap_ratio;
  /// The greatest share of its volume that it can lose.
  double cap_max_compaction;
  /// In 1/Pa. It has lost 63 % of that once the cap has moved by the inverse of this.
  double cap_hardening_rate;
  /// The vertical stress (Pa) beyond which it compacts from its bank state.
  double consolidation_stress;
  /// The greatest density that a terrain packs it to, over `density`.
  double max_density_ratio;
  /// In a terrain, at w times its density, its modulus is 1 +- stiffening |w - 1|^n times as great.
  double stiffening;
  /// That n.
  double stiffening_exponent;
  /// Its friction angle then gains this times w - 1.
  double friction_gain_deg;
  /// Bekker's exponent of sinkage. GAULT_UNSET derives how it bears a wheel from its strength and
  /// stiffness, and the three numbers below are then not used.
  double bekker_n;
  /// In N/m^(n+1).
  double bekker_kc;
  /// In N/m^(n+2).
  double bekker_kphi;
  /// Janosi's K (m).
  double bekker_shear_modulus;
  /// The width of its grains (m), where they are coarse beside a cut; or 0.
  double grain_size;
} gault_soil_def;

/// A soil of a world, or of the library.
typedef struct {
  char name[GAULT_TEXT_SIZE];
} gault_soil_info;

/// The library's "sand-1", without compaction.
gault_status gault_soil_def_default(gault_soil_def *def, size_t size);

/// Fills `def` with the library soil called `name`, such as "dirt-1".
gault_status gault_soil_def_library(const char *name, gault_soil_def *def, size_t size);

/// Lists the library's soils.
gault_status gault_soil_list_library(gault_soil_info *soils,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

/// Adds a soil for terrains, solids and particles to be made of.
gault_status gault_world_add_soil(gault_world *world,
                                  const char *name,
                                  const gault_soil_def *def,
                                  gault_soil_id *soil);

/// The soil called `name`.
gault_status gault_world_find_soil(const gault_world *world, const char *name, gault_soil_id *soil);

/// Lists the world's soils, in the order they were added.
gault_status gault_world_list_soils(const gault_world *world,
                                    gault_soil_id *soils,
                                    size_t capacity,
                                    size_t *count);

/// Its name.
gault_status gault_soil_get_info(const gault_world *world,
                                 gault_soil_id soil,
                                 gault_soil_info *info,
                                 size_t size);

/// The definition that it was added with.
gault_status gault_soil_get_def(const gault_world *world,
                                gault_soil_id soil,
                                gault_soil_def *def,
                                size_t size);

/* Terrains: ground that can be dug ============================================================= */

/// Heights on a regular grid, to be resampled onto a terrain's cells. Between its points the
/// surface is bilinear; beyond the outermost it is level.
typedef struct {
  size_t struct_size;
  /// columns * rows heights above the terrain's `position` (m), x fastest and y rising.
  const double *values;
  /// Points along x.
  size_t columns;
  /// Points along y.
  size_t rows;
  /// Between points (m). GAULT_UNSET means the terrain's `cell`, or the solid's `spacing`.
  gault_vec2 spacing;
  /// Where the middle of the grid lies, from the terrain's `position` (m).
  gault_vec2 offset;
} gault_height_grid_def;

/// The soil from some depth down to the next layer.
typedef struct {
  size_t struct_size;
  gault_soil_id soil;
  /// Of its top, below that of the terrain or the solid (m).
  double depth;
} gault_layer_def;

/// A part of a terrain that is of another soil.
typedef struct {
  size_t struct_size;
  gault_soil_id soil;
  /// The corners of a polygon, from the terrain's `position` (m). A cell is in it if its centre is.
  const gault_vec2 *outline;
  size_t outline_count;
  /// The depth of its top below the surface (m).
  double top;
  /// The depth of its bottom. GAULT_UNSET means the bedrock.
  double bottom;
} gault_soil_region_def;

/// A rectangle of ground, along the world's x and y.
typedef struct {
  size_t struct_size;
  /// Along x and y (m); rounded to whole cells.
  gault_vec2 size;
  /// The centre of its top surface (m), from which `heights` are measured.
  gault_vec3 position;
  /// The width of a cell (m). Particles are about as wide.
  double cell;
  /// Of soil below the surface (m); bedrock lies under it.
  double depth;
  /// The surface. NULL is level.
  const gault_height_grid_def *heights;
  /// The easting, northing and height of `position` on a map, or NULL. It is only kept for you.
  const gault_vec3 *map_position;
  /// Other soils beneath its own, from the top down. They follow the surface.
  const gault_layer_def *layers;
  size_t layer_count;
  /// Other soils in parts of it. They replace the layers, and later ones replace earlier ones.
  const gault_soil_region_def *regions;
  size_t region_count;
} gault_terrain_def;

/// What never changes about a terrain.
typedef struct {
  char name[GAULT_TEXT_SIZE];
  /// What it is made of.
  gault_soil_id soil;
  /// Cells along x.
  size_t columns;
  /// Cells along y.
  size_t rows;
  /// A cell's width (m).
  double cell;
  /// The least x and y on it (m). The centre of a cell is corner + (index + 0.5) * cell.
  gault_vec2 corner;
  /// As in gault_terrain_def.
  gault_vec3 position;
  /// As in gault_terrain_def.
  double depth;
  /// 1 if it has a place on a map, or 0.
  int32_t has_map_position;
  /// As in gault_terrain_def; zero if it has none.
  gault_vec3 map_position;
} gault_terrain_info;

/// Where a terrain's soil is, in kg. The sum of the first four, less the last, never changes.
typedef struct {
  /// In its columns.
  double resting;
  /// Dug, but too little in one place to make a particle.
  double fluidised;
  /// In its particles, those that ride in bodies included.
  double particles;
  /// Fallen from its edge, and past every terrain.
  double lost;
  /// What came from other terrains, sources and the host, less what went to them or made way for
  /// buried bodies.
  double received;
} gault_soil_mass;

/// A grid with no points yet, spaced as the terrain's cells are and centred on it.
gault_status gault_height_grid_def_default(gault_height_grid_def *def, size_t size);

/// A layer with no soil and no depth yet.
gault_status gault_layer_def_default(gault_layer_def *def, size_t size);

/// From the surface to the bedrock; the soil and the outline are yours to give.
gault_status gault_soil_region_def_default(gault_soil_region_def *def, size_t size);

/// Level ground at the origin: 10 m square, 2 m deep, in cells of 0.1 m.
gault_status gault_terrain_def_default(gault_terrain_def *def, size_t size);

/// Adds a terrain of `soil`.
gault_status gault_world_add_terrain(gault_world *world,
                                     const char *name,
                                     gault_soil_id soil,
                                     const gault_terrain_def *def,
                                     gault_terrain_id *terrain);

/// The terrain called `name`.
gault_status gault_world_find_terrain(const gault_world *world,
                                      const char *name,
                                      gault_terrain_id *terrain);

/// Lists the world's terrains, in the order they were added.
gault_status gault_world_list_terrains(const gault_world *world,
                                       gault_terrain_id *terrains,
                                       size_t capacity,
                                       size_t *count);

/// Its name, soil, cells and place.
gault_status gault_terrain_get_info(const gault_world *world,
                                    gault_terrain_id terrain,
                                    gault_terrain_info *info,
                                    size_t size);

/// Where its soil is, from the ledger.
gault_status gault_terrain_get_mass(const gault_world *world,
                                    gault_terrain_id terrain,
                                    gault_soil_mass *mass,
                                    size_t size);

/// Where its soil is, by weighing every touched column and every particle: a check on the ledger
/// that costs more than a step.
gault_status gault_terrain_weigh(const gault_world *world,
                                 gault_terrain_id terrain,
                                 gault_soil_mass *mass,
                                 size_t size);

/* The surface: heights, what has changed, and probes =========================================== */

/// A rectangle of cells, counted from 0. It never grows.
typedef struct {
  /// Its first cell along x.
  size_t column;
  /// Its first cell along y.
  size_t row;
  /// Its cells along x.
  size_t columns;
  /// Its cells along y.
  size_t rows;
} gault_region;

/// What never changes about a probe.
typedef struct {
  char name[GAULT_TEXT_SIZE];
  /// The solid whose material it follows, or the null id.
  gault_solid_id solid;
  /// The bed that it is on, or the null id.
  gault_bed_id bed;
} gault_probe_info;

/// Fills the start of `heights` with the resting surface's z (m) at the centres of the cells of
/// `region`, x fastest and y rising. Where a solid takes the terrain's place, it is the solid's.
gault_status gault_terrain_read_heights(const gault_world *world,
                                        gault_terrain_id terrain,
                                        gault_region region,
                                        double *heights,
                                        size_t capacity);

/// As gault_terrain_read_heights, for the surface that the terrain was made with.
gault_status gault_terrain_read_initial_heights(const gault_world *world,
                                                gault_terrain_id terrain,
                                                gault_region region,
                                                double *heights,
                                                size_t capacity);

/// The resting surface's z (m) at an x and y on the terrain.
gault_status gault_terrain_get_height(const gault_world *world,
                                      gault_terrain_id terrain,
                                      gault_vec2 position,
                                      double *height);

/// A number that grows whenever heights change, and on a restore. It is never 0.
gault_status gault_terrain_get_revision(const gault_world *world,
                                        gault_terrain_id terrain,
                                        uint64_t *revision);

/// Lists rectangles, none overlapping, that cover all heights changed after revision `since`. For
/// 0, or a revision from before a restore, that is the whole terrain.
gault_status gault_terrain_list_changes(const gault_world *world,
                                        gault_terrain_id terrain,
                                        uint64_t since,
                                        gault_region *regions,
                                        size_t capacity,
                                        size_t *count);

/// A rectangle around every height that has ever changed; all zero if none has.
gault_status gault_terrain_get_touched_region(const gault_world *world,
                                              gault_terrain_id terrain,
                                              gault_region *region);

/// Publishes the topmost surface at an x and y, as NAME.height, .rut_depth and .compaction. On a solid it
/// also publishes the stress and strain of the material that started there.
gault_status gault_world_add_probe(gault_world *world,
                                   const char *name,
                                   gault_vec2 position,
                                   gault_probe_id *probe);

/// Gives a probe the signals NAME.heights[]: the topmost surface at `columns` by `rows` points, x
/// fastest, `spacing` apart. Their centre, NAME.center[], is beneath `body`, or with a null id the probe.
gault_status gault_probe_set_grid(gault_world *world,
                                  gault_probe_id probe,
                                  size_t columns,
                                  size_t rows,
                                  double spacing,
                                  gault_body_id body);

/// The probe called `name`.
gault_status gault_world_find_probe(const gault_world *world,
                                    const char *name,
                                    gault_probe_id *probe);

/// Lists the world's probes, in the order they were added.
gault_status gault_world_list_probes(const gault_world *world,
                                     gault_probe_id *probes,
                                     size_t capacity,
                                     size_t *count);

/// Its name, and the solid that it is on.
gault_status gault_probe_get_info(const gault_world *world,
                                  gault_probe_id probe,
                                  gault_probe_info *info,
                                  size_t size);

/// The z (m) of the topmost resting surface at the probe.
gault_status gault_probe_get_height(const gault_world *world, gault_probe_id probe, double *height);

/// How far that is below the surface that the ground was made with (m); negative if above.
gault_status gault_probe_get_rut_depth(const gault_world *world,
                                       gault_probe_id probe,
                                       double *depth);

/// The share of its volume that the soil at the probe has lost for good; negative if it is loose.
gault_status gault_probe_get_compaction(const gault_world *world,
                                        gault_probe_id probe,
                                        double *compaction);

/* The soil in a terrain: reading it, changing it, and cut and fill ============================= */

/// How far a terrain's surface is from the one that it was made with, as volumes (m^3).
typedef struct {
  /// Where it is lower.
  double cut;
  /// Where it is higher.
  double fill;
} gault_earthworks;

/// Within `region`, or with NULL over all of it, which costs nothing.
gault_status gault_terrain_get_earthworks(const gault_world *world,
                                          gault_terrain_id terrain,
                                          const gault_region *region,
                                          gault_earthworks *earthworks,
                                          size_t size);

/// As gault_terrain_get_mass, for one soil.
gault_status gault_terrain_get_soil_mass(const gault_world *world,
                                         gault_terrain_id terrain,
                                         gault_soil_id soil,
                                         gault_soil_mass *mass,
                                         size_t size);

/// As gault_terrain_weigh, for one soil.
gault_status gault_terrain_weigh_soil(const gault_world *world,
                                      gault_terrain_id terrain,
                                      gault_soil_id soil,
                                      gault_soil_mass *mass,
                                      size_t size);

/// As gault_terrain_read_heights, for the share of its undisturbed volume that the soil at `depth`
/// below the surface has lost. It is negative for loose soil, and 0 in the bedrock.
gault_status gault_terrain_read_compaction(const gault_world *world,
                                           gault_terrain_id terrain,
                                           gault_region region,
                                           double depth,
                                           double *values,
                                           size_t capacity);

/// The same for the share of the mass there that is of `soil`.
gault_status gault_terrain_read_soil_share(const gault_world *world,
                                           gault_terrain_id terrain,
                                           gault_region region,
                                           double depth,
                                           gault_soil_id soil,
                                           double *values,
                                           size_t capacity);

/// Lists, in the same order, the soil that most of the mass there is of; the null id in the bedrock.
gault_status gault_terrain_read_soils(const gault_world *world,
                                      gault_terrain_id terrain,
                                      gault_region region,
                                      double depth,
                                      gault_soil_id *soils,
                                      size_t capacity,
                                      size_t *count);

/// Gives the cells of `region` new heights, in the order of gault_terrain_read_heights. Soil is taken
/// away, or more of the topmost is added, undisturbed. Slopes that cannot stand then slide.
gault_status gault_terrain_set_heights(gault_world *world,
                                       gault_terrain_id terrain,
                                       gault_region region,
                                       const double *heights,
                                       size_t count);

/// Packs the soil between the depths `top` and `bottom` to `values`, which are as
/// gault_terrain_read_compaction gives them, or as near as that soil can go. It keeps its mass, so
/// the surface moves.
gault_status gault_terrain_set_compaction(gault_world *world,
                                          gault_terrain_id terrain,
                                          gault_region region,
                                          double top,
                                          double bottom,
                                          const double *values,
                                          size_t count);

/// Replaces the soil between the depths `top` and `bottom` with undisturbed `soil`. The surface
/// stays, so the mass changes.
gault_status gault_terrain_set_soil(gault_world *world,
                                    gault_terrain_id terrain,
                                    gault_region region,
                                    double top,
                                    double bottom,
                                    gault_soil_id soil);

/* Definitions of solids: ground that ruts and compacts, and blocks that bend =================== */

/// What holds a face of a solid.
typedef enum {
  /// It cannot move.
  GAULT_BOUNDARY_FIXED = 0,
  /// It stays in its plane, without friction.
  GAULT_BOUNDARY_SLIP = 1,
  /// Nothing; it meets bodies as the top does.
  GAULT_BOUNDARY_FREE = 2,
} gault_boundary;

/// Two ways to solve the same model.
typedef enum {
  /// Fast, unless the material is too stiff for it or the model needs the other.
  GAULT_SOLID_AUTO = 0,
  /// Explicit substeps, each shorter than a wave takes between particles.
  GAULT_SOLID_FAST = 1,
  /// In one matrix with the bodies, at the world's step.
  GAULT_SOLID_IMPLICIT = 2,
} gault_solid_method;

/// The yield surface, between the soil's caps.
typedef enum {
  /// The stated friction angle under any stress, and flow at the dilatancy angle.
  GAULT_STRENGTH_MOHR_COULOMB = 0,
  /// A cone with associated flow. It has the stated angle in triaxial compression only.
  GAULT_STRENGTH_DRUCKER_PRAGER = 1,
  /// It never yields.
  GAULT_STRENGTH_ELASTIC = 2,
} gault_strength;

/// How plastic strain is told from elastic.
typedef enum {
  /// F = Fe Fp, which holds at any strain.
  GAULT_SPLIT_MULTIPLICATIVE = 0,
  /// A sum of Green strains. It softens falsely beyond a few per cent.
  GAULT_SPLIT_ADDITIVE = 1,
} gault_plastic_split;

/// How strain is found from the particles.
typedef enum {
  /// The mean gradient over a particle's cell.
  GAULT_GRADIENT_SMOOTHED = 0,
  /// Moving least squares with a quadratic basis. Only the implicit method has it.
  GAULT_GRADIENT_MLS = 1,
} gault_gradient_operator;

/// A dead load on a rectangle of a solid's top.
typedef struct {
  size_t struct_size;
  /// Force over the undeformed area (Pa), along the solid's -z. A negative one pulls.
  double pressure;
  /// Along the solid's x and y (m).
  gault_vec2 size;
  /// Of its centre, from the solid's `position` along the solid's axes (m).
  gault_vec2 position;
  /// It rises from nothing in this time (s).
  double ramp;
} gault_surcharge_def;

/// A block of elastoplastic material. Its own axes are the world's, turned by `rotation_deg`.
typedef struct {
  size_t struct_size;
  /// Along its x, y and z (m).
  gault_vec3 size;
  /// The centre of its top surface (m), from which `heights` are measured.
  gault_vec3 position;
  /// Roll, pitch and yaw about `position`.
  gault_vec3 rotation_deg;
  /// Between particles (m). Each side is divided evenly, into parts as near to this as can be.
  double spacing;
  /// A gault_boundary for the two faces across its x, and one for the two across its y.
  int32_t walls[2];
  /// A gault_boundary for its bottom face.
  int32_t base;
  /// A gault_solid_method.
  int32_t method;
  /// Its top; the base and the layers follow that. NULL is level.
  const gault_height_grid_def *heights;
  /// Unless it is the null id, this terrain's surface gives the top, the z of `position` and the
  /// `map_position`.
  gault_terrain_id terrain;
  /// The easting, northing and height of `position` on a map, or NULL. It is only kept for you.
  const gault_vec3 *map_position;
  /// Other soils beneath its own, from the top down.
  const gault_layer_def *layers;
  size_t layer_count;
  const gault_surcharge_def *surcharges;
  size_t surcharge_count;
  /// Of its centre at the start (m/s), if its walls and base are free.
  gault_vec3 velocity;
  /// At the start (rad/s), if its walls and base are free.
  gault_vec3 angular_velocity;
  /// A gault_strength.
  int32_t strength;
  /// A gault_plastic_split.
  int32_t plastic_split;
  /// A gault_gradient_operator.
  int32_t gradient_operator;
  /// Always 0.
  int32_t reserved;
  /// The factor of a constraint on the divergence of stress, which only the implicit method has.
  /// GAULT_UNSET stabilises with bonds instead.
  double stress_divergence;
  /// Soil this near (m) to a load is awake. GAULT_UNSET means the solid's depth.
  double wake_distance;
} gault_solid_def;

/// On the middle of the top and all at once, with no pressure and no size yet.
gault_status gault_surcharge_def_default(gault_surcharge_def *def, size_t size);

/// Level ground at the origin between fixed walls: 4 m square, 1 m deep, at a spacing of 0.1 m.
gault_status gault_solid_def_default(gault_solid_def *def, size_t size);

/// Adds a solid of `soil`. Ground that lies in a terrain takes that terrain's place.
gault_status gault_world_add_solid(gault_world *world,
                                   const char *name,
                                   gault_soil_id soil,
                                   const gault_solid_def *def,
                                   gault_solid_id *solid);

/* Reading solids: their surface, their particles, and the material at a point or a probe ======= */

/// What never changes about a solid.
typedef struct {
  char name[GAULT_TEXT_SIZE];
  /// What its top is made of.
  gault_soil_id soil;
  /// Its particles along its own x, y and z.
  size_t counts[3];
  /// As in gault_solid_def.
  gault_vec3 size;
  /// As in gault_solid_def.
  gault_vec3 position;
  /// Of its own axes.
  gault_quat orientation;
  /// All of it (kg).
  double mass;
  /// The least z of the box that it started in (m).
  double bottom;
  /// The cells of its map of heights along the world's x. They cover its plan as it started.
  size_t columns;
  /// Those along y.
  size_t rows;
  /// A cell's width, which is its spacing (m).
  double cell;
  /// The least x and y of that map (m). The centre of a cell is corner + (index + 0.5) * cell.
  gault_vec2 corner;
  /// The gault_solid_method in use, so never GAULT_SOLID_AUTO.
  int32_t method;
  /// 1 if it is upright and held by its base, or 0. Only then does it take a terrain's place.
  int32_t is_ground;
  /// 1 if it has a place on a map, or 0.
  int32_t has_map_position;
  /// As in gault_solid_def; zero if it has none.
  gault_vec3 map_position;
} gault_solid_info;

/// How a solid is as a whole.
typedef struct {
  /// The particles that a step works on.
  size_t awake_particles;
  /// Their mass (kg).
  double awake_mass;
  /// The furthest that any of its top has sunk (m).
  double rut_depth;
} gault_solid_report;

/// The state of a solid at one point of its material, along the world's axes. Tensors are xx, yy,
/// zz, yz, xz, xy, and tension is positive.
typedef struct {
  /// Where it is now (m).
  gault_vec3 position;
  /// From where it started (m).
  gault_vec3 displacement;
  /// In m/s.
  gault_vec3 velocity;
  /// Cauchy's (Pa), with that of the solid's own weight.
  double stress[6];
  /// Green's, since the start. Its shear parts are half the angles.
  double strain[6];
  /// The mean compressive stress (Pa).
  double pressure;
  /// Von Mises's equivalent stress (Pa).
  double von_mises;
  /// The equivalent plastic shear strain, summed over time.
  double plastic_strain;
  /// The share of its volume that it has lost for good; negative where it has dilated.
  double compaction;
} gault_solid_point;

/// The solid called `name`.
gault_status gault_world_find_solid(const gault_world *world,
                                    const char *name,
                                    gault_solid_id *solid);

/// Lists the world's solids, in the order they were added.
gault_status gault_world_list_solids(const gault_world *world,
                                     gault_solid_id *solids,
                                     size_t capacity,
                                     size_t *count);

/// Its name, soil, lattice and place.
gault_status gault_solid_get_info(const gault_world *world,
                                  gault_solid_id solid,
                                  gault_solid_info *info,
                                  size_t size);

/// How much of it is awake, and its deepest rut.
gault_status gault_solid_get_report(const gault_world *world,
                                    gault_solid_id solid,
                                    gault_solid_report *report,
                                    size_t size);

/// Lists the particles of some columns: x fastest, then y, then z from the base up. The `region`
/// counts particles along the solid's own x and y.
gault_status gault_solid_read_particles(const gault_world *world,
                                        gault_solid_id solid,
                                        gault_region region,
                                        gault_solid_point *particles,
                                        size_t item_size,
                                        size_t capacity,
                                        size_t *count);

/// Lists the columns that are awake, as regions for gault_solid_read_particles that do not overlap.
/// No others change, and soil that has moved stays awake for a quarter of a second.
gault_status gault_solid_list_awake(const gault_world *world,
                                    gault_solid_id solid,
                                    gault_region *regions,
                                    size_t capacity,
                                    size_t *count);

/// The material that started at `position`, wherever it is now.
gault_status gault_solid_get_point(const gault_world *world,
                                   gault_solid_id solid,
                                   gault_vec3 position,
                                   gault_solid_point *point,
                                   size_t size);

/// Fills the start of `heights` with the z (m) of its highest surface at the centres of the cells
/// of `region`, x fastest and y rising; with `missing` where none of it is.
gault_status gault_solid_read_heights(const gault_world *world,
                                      gault_solid_id solid,
                                      gault_region region,
                                      double missing,
                                      double *heights,
                                      size_t capacity);

/// As gault_solid_read_heights, for the solid as it was made.
gault_status gault_solid_read_initial_heights(const gault_world *world,
                                              gault_solid_id solid,
                                              gault_region region,
                                              double missing,
                                              double *heights,
                                              size_t capacity);

/// The z (m) of its highest surface at an x and y, or `missing` if none of it is there.
gault_status gault_solid_get_height(const gault_world *world,
                                    gault_solid_id solid,
                                    gault_vec2 position,
                                    double missing,
                                    double *height);

/// The solid that takes the terrain's place at an x and y, or the null id.
gault_status gault_terrain_get_solid_at(const gault_world *world,
                                        gault_terrain_id terrain,
                                        gault_vec2 position,
                                        gault_solid_id *solid);

/// As gault_world_add_probe, for the material of a solid that started `depth` (m) below its top,
/// the soil of a terrain that is so far below its surface, or that place in a bed.
gault_status gault_world_add_probe_at_depth(gault_world *world,
                                            const char *name,
                                            gault_vec2 position,
                                            double depth,
                                            gault_probe_id *probe);

/// The material that the probe follows, wherever that is now. The probe must be on a solid.
gault_status gault_probe_get_point(const gault_world *world,
                                   gault_probe_id probe,
                                   gault_solid_point *point,
                                   size_t size);

/* Beds: ground of resolved particles, and the fields that particles are smoothed into ========== */

/// How a particle is spread in space.
typedef enum {
  /// A Gaussian whose standard deviation is the width, cut off at three times that.
  GAULT_SMOOTHING_GAUSSIAN = 0,
  /// Evenly, over a ball whose radius is the width.
  GAULT_SMOOTHING_HEAVISIDE = 1,
} gault_smoothing;

/// The particles of a bed.
typedef struct {
  size_t struct_size;
  /// There are as many of each diameter between these two (m). With both GAULT_UNSET and no
  /// grading, they are about the soil's grain_size or else half a cell, or as much larger as
  /// keeps to 100 000 particles.
  double least_diameter;
  double greatest_diameter;
  /// In their place, a sieve curve: x is a diameter, and y the share of the mass that passes it,
  /// from 0 to 1. May be NULL if the count is 0.
  const gault_vec2 *grading;
  size_t grading_count;
  /// The share of its volume that is void, as near as spheres allow.
  double porosity;
} gault_bed_def;

/// A lattice of points along the world's axes, and how particles are smoothed onto it.
typedef struct {
  size_t struct_size;
  /// The first point (m).
  gault_vec3 origin;
  /// Between points (m).
  gault_vec3 spacing;
  /// Of points along x, y and z.
  size_t counts[3];
  /// Of the kernel (m). About a diameter serves for a Gaussian, and two for a ball.
  double width;
  /// A gault_smoothing.
  int32_t smoothing;
  /// Always 0.
  int32_t reserved;
} gault_field_def;

/// What never changes about a bed.
typedef struct {
  char name[GAULT_TEXT_SIZE];
  gault_soil_id soil;
  /// The cells of its map of heights along x.
  size_t columns;
  /// Those along y.
  size_t rows;
  /// A cell's width (m).
  double cell;
  /// The least x and y on it (m).
  gault_vec2 corner;
  /// As in gault_terrain_def.
  gault_vec3 position;
  /// As in gault_terrain_def.
  double depth;
  /// Of its particles (m).
  double least_diameter;
  double greatest_diameter;
  /// What it had once it had settled.
  double porosity;
  /// 1 if it has a place on a map, or 0.
  int32_t has_map_position;
  /// As in gault_terrain_def; zero if it has none.
  gault_vec3 map_position;
} gault_bed_info;

/// The fields at one point. Tensors are xx, yy, zz, yz, xz, xy, and tension is positive.
typedef struct {
  /// In kg/m^3.
  double density;
  /// In m/s.
  gault_vec3 velocity;
  /// In 1/s.
  double strain_rate[6];
  /// From contacts and from the velocities' scatter (Pa).
  double stress[6];
} gault_field_point;

/// The resolved twin of a terrain.
gault_status gault_bed_def_default(gault_bed_def *def, size_t size);

/// One point at the origin, with a Gaussian 0.05 m wide.
gault_status gault_field_def_default(gault_field_def *def, size_t size);

/// Adds a bed in the place and the shape of `ground`, packed and at rest. That takes about a second
/// for 10 000 particles. They are as dense as gives it the bulk density of `soil`.
gault_status gault_world_add_bed(gault_world *world,
                                 const char *name,
                                 gault_soil_id soil,
                                 const gault_terrain_def *ground,
                                 const gault_bed_def *def,
                                 gault_bed_id *bed);

/// The bed called `name`.
gault_status gault_world_find_bed(const gault_world *world, const char *name, gault_bed_id *bed);

/// Lists the world's beds, in the order they were added.
gault_status gault_world_list_beds(const gault_world *world,
                                   gault_bed_id *beds,
                                   size_t capacity,
                                   size_t *count);

/// Its name, soil, cells, place and packing.
gault_status gault_bed_get_info(const gault_world *world,
                                gault_bed_id bed,
                                gault_bed_info *info,
                                size_t size);

/// Where its soil is. Particles that lie still count as resting.
gault_status gault_bed_get_mass(const gault_world *world,
                                gault_bed_id bed,
                                gault_soil_mass *mass,
                                size_t size);

/// As gault_terrain_get_earthworks, over all of a bed.
gault_status gault_bed_get_earthworks(const gault_world *world,
                                      gault_bed_id bed,
                                      gault_earthworks *earthworks,
                                      size_t size);

/// As gault_terrain_read_heights, for the heap that stands on a bed's floor.
gault_status gault_bed_read_heights(const gault_world *world,
                                    gault_bed_id bed,
                                    gault_region region,
                                    double *heights,
                                    size_t capacity);

/// As gault_bed_read_heights, for the surface that it was made with.
gault_status gault_bed_read_initial_heights(const gault_world *world,
                                            gault_bed_id bed,
                                            gault_region region,
                                            double *heights,
                                            size_t capacity);

/// That surface's z (m) at an x and y.
gault_status gault_bed_get_height(const gault_world *world,
                                  gault_bed_id bed,
                                  gault_vec2 position,
                                  double *height);

/// Lists the fields at the points of `def`, x fastest and z slowest, from all particles that are awake.
gault_status gault_world_coarse_grain(const gault_world *world,
                                      const gault_field_def *def,
                                      gault_field_point *points,
                                      size_t item_size,
                                      size_t capacity,
                                      size_t *count);

/// The fields at a probe that is at some depth in a bed.
gault_status gault_probe_get_fields(const gault_world *world,
                                    gault_probe_id probe,
                                    gault_field_point *point,
                                    size_t size);

/* From a soil's bulk numbers to its particles, and back ======================================== */

/// What a soil's particles do in bulk.
typedef struct {
  double friction_angle_deg;
  /// In Pa.
  double cohesion;
  double dilatancy_angle_deg;
  /// The secant to half of the strength, under 15 kPa (Pa).
  double youngs_modulus;
} gault_triaxial_report;

/// Gives its particles the friction, rolling resistance and cohesion with which they have its friction
/// angle and cohesion in bulk, or come as near as spheres can. Call it after changing either.
gault_status gault_soil_def_match_particles(gault_soil_def *def);

/// Tests its particles in the triaxial cell of `gault triaxial`. That takes some seconds.
gault_status gault_soil_def_test(const gault_soil_def *def,
                                 size_t threads,
                                 gault_triaxial_report *report,
                                 size_t size);

/* Describing a shape =========================================================================== */

/// What bodies are made of. A hull or a mesh lies where its vertices say; the others are centred on
/// their own origin.
typedef enum {
  /// Uses `size`.
  GAULT_SHAPE_BOX = 0,
  /// Uses `radius`.
  GAULT_SHAPE_SPHERE = 1,
  /// Along y, with round ends. Uses `radius`, and `length` between the centres of its ends.
  GAULT_SHAPE_CAPSULE = 2,
  /// Along y, with flat ends. Uses `radius` and `length`.
  GAULT_SHAPE_CYLINDER = 3,
  /// The convex hull of `vertices` or of those in `file`, times `scale`.
  GAULT_SHAPE_CONVEX = 4,
  /// A surface, which may be concave, open and wound either way. Uses `vertices` and `triangles`,
  /// or `file`; and `scale`.
  GAULT_SHAPE_MESH = 5,
} gault_shape_kind;

/// A shape placed in a body's frame. Lengths are in metres.
typedef struct {
  size_t struct_size;
  /// A gault_shape_kind.
  int32_t kind;
  /// 1 makes a body's convex shape up to 32 hulls, which follow the hollows of its `triangles` or
  /// its `file`; or 0. Each is then a shape of the body.
  int32_t decompose;
  /// Full lengths along x, y and z.
  gault_vec3 size;
  double radius;
  double length;
  /// Of its origin.
  gault_vec3 position;
  gault_vec3 rotation_deg;
  const gault_vec3 *vertices;
  size_t vertex_count;
  /// Three places in `vertices` for each triangle, counting from 0.
  const uint32_t *triangles;
  size_t triangle_count;
  /// The path of a mesh file, in place of `vertices` and `triangles`; or NULL.
  const char *file;
  /// Multiplies the vertices' x, y and z. A negative factor mirrors them.
  gault_vec3 scale;
} gault_shape_def;

/// A box at the body's origin, with no size yet, and a scale of 1.
gault_status gault_shape_def_default(gault_shape_def *def, size_t size);

/* Describing a body ============================================================================ */

/// What moves a body.
typedef enum {
  /// Gravity and contacts.
  GAULT_MOTION_DYNAMIC = 0,
  /// Nothing.
  GAULT_MOTION_STATIC = 1,
  /// Its path.
  GAULT_MOTION_PRESCRIBED = 2,
  /// The host, which gives its state and reads the wrench on it.
  GAULT_MOTION_COUPLED = 3,
} gault_motion;

/// What a host gives for a coupled body.
typedef enum {
  /// Pose and velocity.
  GAULT_INPUT_STATE = 0,
  /// The pose alone; the velocity is that from the pose before.
  GAULT_INPUT_POSE = 1,
} gault_coupled_input;

/// When a host applies the wrench on a coupled body that has a mass.
typedef enum {
  /// In the step that it was asked for: the two sides step in turn.
  GAULT_DELAY_NONE = 0,
  /// In the next: both sides step at once.
  GAULT_DELAY_ONE_STEP = 1,
  /// In either.
  GAULT_DELAY_UNKNOWN = 2,
} gault_delay;

/// Where a body is at one time. Position and angles change linearly between points, and hold
/// beyond the first and the last.
typedef struct {
  size_t struct_size;
  /// In seconds; later than the point before.
  double time;
  /// Of the body's origin (m).
  gault_vec3 position;
  gault_vec3 rotation_deg;
} gault_path_point_def;

/// The entries of an inertia tensor (kg m^2). It never grows.
typedef struct {
  double xx;
  double yy;
  double zz;
  double xy;
  double xz;
  double yz;
} gault_inertia;

/// A rigid body. Position and velocity are those of its origin, in the world.
typedef struct {
  size_t struct_size;
  /// A gault_motion.
  int32_t motion;
  /// A gault_coupled_input, for a coupled body.
  int32_t input;
  /// In kg, or GAULT_UNSET. A dynamic body needs this or `density`. With either, a coupled body
  /// is reset to the host's state and then stepped dynamically.
  double mass;
  /// Of its shapes (kg/m^3), in place of `mass`; or GAULT_UNSET.
  double density;
  /// In the body's frame (m). NULL takes it from the shapes.
  const gault_vec3 *center_of_mass;
  /// About the centre of mass, in the body's axes. NULL takes it from the shapes.
  const gault_inertia *inertia;
  /// Against soil. Two bodies use the geometric mean of theirs.
  double friction;
  /// The speed of a rebound over that of the impact. Two bodies use the greater of theirs.
  double restitution;
  /// Where it starts (m), unless it has a path.
  gault_vec3 position;
  /// How it starts, unless it has a path.
  gault_vec3 rotation_deg;
  /// At the start (m/s).
  gault_vec3 velocity;
  /// At the start (rad/s).
  gault_vec3 angular_velocity;
  /// What it touches things with.
  const gault_shape_def *shapes;
  size_t shape_count;
  /// Followed by a prescribed body, and by a coupled one in gault_world_follow_paths.
  const gault_path_point_def *path;
  size_t path_count;
  /// A gault_delay, for a coupled body with a mass.
  int32_t delay;
  /// 1 makes the load of gault_body_set_load a signal too.
  int32_t load_inputs;
} gault_body_def;

/// The origin, at time 0.
gault_status gault_path_point_def_default(gault_path_point_def *def, size_t size);

/// A dynamic body at rest at the origin, with a friction of 0.5, and no mass or shapes yet.
gault_status gault_body_def_default(gault_body_def *def, size_t size);

/* Adding, driving and reading bodies =========================================================== */

/// The pose and velocity of a body's origin, in the world. It never grows.
typedef struct {
  /// In metres.
  gault_vec3 position;
  /// It is normalised on the way in.
  gault_quat orientation;
  /// In m/s.
  gault_vec3 velocity;
  /// In rad/s.
  gault_vec3 angular_velocity;
} gault_body_state;

/// A force and a torque in the world's axes, about a body's origin. It never grows.
typedef struct {
  /// In N.
  gault_vec3 force;
  /// In N m.
  gault_vec3 torque;
} gault_wrench;

/// A body after the last step.
typedef struct {
  gault_body_id id;
  /// As from gault_body_get_state.
  gault_body_state state;
  /// As from gault_body_get_wrench.
  gault_wrench wrench;
} gault_body_report;

/// What kind of body it is.
typedef struct {
  /// Empty if it has none.
  char name[GAULT_TEXT_SIZE];
  /// 1 if the host drives it, or 0.
  int32_t is_coupled;
  /// A gault_coupled_input, if it is coupled.
  int32_t input;
  /// 1 if it digs, or 0.
  int32_t is_tool;
  /// Always 0.
  int32_t reserved;
} gault_body_info;

/// Adds a body, at any time between steps. One whose `name` is "" publishes no signals.
gault_status gault_world_add_body(gault_world *world,
                                  const char *name,
                                  const gault_body_def *def,
                                  gault_body_id *body);

/// Removes a body and its joints. Soil that it was pushing falls and settles.
gault_status gault_world_remove_body(gault_world *world, gault_body_id body);

/// The body called `name`.
gault_status gault_world_find_body(const gault_world *world, const char *name, gault_body_id *body);

/// Lists every body, in an order that depends only on how the world was built.
gault_status gault_world_list_bodies(const gault_world *world,
                                     gault_body_id *bodies,
                                     size_t capacity,
                                     size_t *count);

/// Lists every body with its pose, velocity and wrench, in the order of gault_world_list_bodies.
gault_status gault_world_read_bodies(const gault_world *world,
                                     gault_body_report *bodies,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

/// Its name, and whether it is coupled or a tool.
gault_status gault_body_get_info(const gault_world *world,
                                 gault_body_id body,
                                 gault_body_info *info,
                                 size_t size);

/// Lists the points of its path, if it has one.
gault_status gault_body_read_path(const gault_world *world,
                                  gault_body_id body,
                                  gault_path_point_def *points,
                                  size_t item_size,
                                  size_t capacity,
                                  size_t *count);

/// Its pose and velocity after the last step.
gault_status gault_body_get_state(const gault_world *world,
                                  gault_body_id body,
                                  gault_body_state *state);

/// What soil and contacts exerted on it, as a mean over the last step. A payload's weight is in it;
/// the body's own is not.
gault_status gault_body_get_wrench(const gault_world *world,
                                   gault_body_id body,
                                   gault_wrench *wrench);

/// Gives a coupled body's state at the start of the next step.
///
/// The first pose that differs from the starting one places the body without sweeping through
/// soil. Until the next input, a body moves on at its velocity, or holds its pose if the pose is
/// all that the host gives.
gault_status gault_body_drive(gault_world *world,
                              gault_body_id body,
                              const gault_body_state *input);

/// The state that a coupled body will start the next step in.
gault_status gault_body_get_input(const gault_world *world,
                                  gault_body_id body,
                                  gault_body_state *input);

/// Puts a body in `state` at once, without sweeping through soil on the way. A static body takes
/// only the pose; one that follows a prescribed path cannot be moved.
gault_status gault_body_teleport(gault_world *world,
                                 gault_body_id body,
                                 const gault_body_state *state);

/* What bodies look like ======================================================================== */

/// One of a body's shapes, in the body's frame. Lengths are in metres, and those that its kind
/// does not use are 0.
typedef struct {
  /// A gault_shape_kind.
  int32_t kind;
  /// Always 0.
  int32_t reserved;
  /// Full lengths along x, y and z.
  gault_vec3 size;
  double radius;
  double length;
  /// Of its origin.
  gault_vec3 position;
  gault_quat orientation;
} gault_shape_info;

/// Gives a gault_motion: what moves the body.
gault_status gault_body_get_motion(const gault_world *world, gault_body_id body, int32_t *motion);

/// Lists its shapes, which never change, in the order that they were given.
gault_status gault_body_read_shapes(const gault_world *world,
                                    gault_body_id body,
                                    gault_shape_info *shapes,
                                    size_t item_size,
                                    size_t capacity,
                                    size_t *count);

/// Lists the vertices of the surface of a body's shape of any kind, in the shape's own frame (m).
/// `index` counts the body's shapes from 0.
gault_status gault_body_read_shape_vertices(const gault_world *world,
                                            gault_body_id body,
                                            size_t index,
                                            gault_vec3 *vertices,
                                            size_t capacity,
                                            size_t *count);

/// Lists three of those vertices for each triangle, counted from 0 and anticlockwise from outside.
/// A mesh's open parts have no outside, so draw both their sides.
gault_status gault_body_read_shape_corners(const gault_world *world,
                                           gault_body_id body,
                                           size_t index,
                                           uint32_t *corners,
                                           size_t capacity,
                                           size_t *count);

/* Joints and their motors ====================================================================== */

/// What a joint leaves free.
typedef enum {
  /// Turning about its axis.
  GAULT_JOINT_HINGE = 0,
  /// Sliding along its axis.
  GAULT_JOINT_PRISMATIC = 1,
  /// Any turning about its anchor.
  GAULT_JOINT_BALL = 2,
  /// Nothing.
  GAULT_JOINT_LOCK = 3,
  /// Sliding along its axis, which is its position, and turning about it.
  GAULT_JOINT_CYLINDRICAL = 4,
  /// All but the distance between two anchors, which is its position. With limits, a motor, a
  /// spring, a damper or friction, that distance is left to them.
  GAULT_JOINT_DISTANCE = 5,
} gault_joint_type;

/// What a motor's target means.
typedef enum {
  GAULT_CONTROL_SPEED = 0,
  GAULT_CONTROL_POSITION = 1,
  GAULT_CONTROL_EFFORT = 2,
} gault_control;

/// A motor's target or a part's input at one time (s). It never grows.
typedef struct {
  double time;
  double value;
} gault_command;

/// A motor on a joint.
typedef struct {
  size_t struct_size;
  /// A gault_control.
  int32_t control;
  /// At the start, unless it has commands.
  double target;
  /// The most that it gives, either way.
  double max_effort;
  /// The fastest that it approaches a position, or GAULT_UNSET.
  double max_speed;
  /// The time constant (s) with which it approaches a position.
  double response_time;
  /// A table for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
} gault_motor_def;

/// The least and the greatest position of a joint. It never grows.
typedef struct {
  double lower;
  double upper;
} gault_limits;

/// A joint, given in the world as its bodies are placed when it is added. Its position is the
/// second body's turn (rad) or travel (m) from there, relative to the first. Efforts are in N m
/// for a hinge and in N otherwise.
typedef struct {
  size_t struct_size;
  /// A gault_joint_type.
  int32_t type;
  /// 1 if its two bodies still touch each other, or 0.
  int32_t collide;
  /// Where it is (m).
  gault_vec3 anchor;
  /// Of a distance joint: its end on the second body (m).
  gault_vec3 second_anchor;
  /// Of a hinge, prismatic or cylindrical joint; of any length.
  gault_vec3 axis;
  /// NULL for none.
  const gault_limits *limits;
  /// NULL for none.
  const gault_motor_def *motor;
  /// Of a spring: effort per position.
  double stiffness;
  /// Where that spring is slack. NULL is where the joint starts.
  const double *rest_position;
  /// Of a damper: effort per speed.
  double damping;
  /// The effort that dry friction holds.
  double friction;
  /// How far it gives where it is not free (m/N and rad/(N m)).
  double compliance;
  /// The position that a hinge, prismatic or cylindrical joint has as it is added.
  double start_position;
} gault_joint_def;

/// A joint after the last step. A ball or a lock has no position, and reads zero.
typedef struct {
  gault_joint_id id;
  /// A hinge counts whole turns.
  double position;
  double speed;
  /// Its motor's, as a mean over the step.
  double effort;
  /// Its motor's, for the next step.
  double target;
  /// How far its anchors have come apart where they should not (m).
  double gap;
} gault_joint_report;

/// What never changes about a joint.
typedef struct {
  /// Empty if it has none.
  char name[GAULT_TEXT_SIZE];
  /// A gault_joint_type.
  int32_t type;
  /// Always 0.
  int32_t reserved;
} gault_joint_info;

/// A speed motor; its `max_effort` is yours to give.
gault_status gault_motor_def_default(gault_motor_def *def, size_t size);

/// A free hinge at the origin; its `axis` is yours to give.
gault_status gault_joint_def_default(gault_joint_def *def, size_t size);

/// Joins `second` to `first`, or to the world if that is the null id. One whose `name` is ""
/// publishes no signals.
gault_status gault_world_add_joint(gault_world *world,
                                   const char *name,
                                   gault_body_id first,
                                   gault_body_id second,
                                   const gault_joint_def *def,
                                   gault_joint_id *joint);

/// Lets its bodies go. Removing a body removes its joints too.
gault_status gault_world_remove_joint(gault_world *world, gault_joint_id joint);

/// The joint called `name`.
gault_status gault_world_find_joint(const gault_world *world,
                                    const char *name,
                                    gault_joint_id *joint);

/// Lists every joint, in an order that depends only on how the world was built.
gault_status gault_world_list_joints(const gault_world *world,
                                     gault_joint_id *joints,
                                     size_t capacity,
                                     size_t *count);

/// Lists every joint's report, in the order of gault_world_list_joints.
gault_status gault_world_read_joints(const gault_world *world,
                                     gault_joint_report *joints,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

/// Its name and its type.
gault_status gault_joint_get_info(const gault_world *world,
                                  gault_joint_id joint,
                                  gault_joint_info *info,
                                  size_t size);

/// Its position, speed and effort.
gault_status gault_joint_get_report(const gault_world *world,
                                    gault_joint_id joint,
                                    gault_joint_report *report,
                                    size_t size);

/// Gives its motor a speed, a position or an effort, whichever that controls. It holds until it is
/// changed.
gault_status gault_joint_command(gault_world *world, gault_joint_id joint, double target);

/* Bonds: cohesive interfaces between bodies ==================================================== */

/// What holds two faces together. Friction is that of their bodies.
typedef struct {
  size_t struct_size;
  /// Normal stress over opening (Pa/m).
  double stiffness;
  /// Shear stress over slip (Pa/m). GAULT_UNSET is the same.
  double shear_stiffness;
  /// In Pa.
  double tensile_strength;
  /// Shear strength under no normal stress (Pa).
  double cohesion;
  /// The work that breaks it, by opening or by slip, beside that of friction (J/m^2).
  double fracture_energy;
} gault_bond_def;

/// What never changes about a bond.
typedef struct {
  /// Empty if it has none.
  char name[GAULT_TEXT_SIZE];
} gault_bond_info;

/// A bond after the last step.
typedef struct {
  gault_body_id first;
  gault_body_id second;
  /// In m^2.
  double area;
  /// The share of its strength that it has lost, as a mean over its area. At 1 it is broken.
  double damage;
  /// The work that has gone into that (J).
  double dissipated_energy;
  /// On its second body (N).
  gault_vec3 force;
} gault_bond_report;

/// With no stiffness, strength or energy yet.
gault_status gault_bond_def_default(gault_bond_def *def, size_t size);

/// Bonds two bodies wherever their flat faces now lie against each other. One whose name is ""
/// publishes no signals.
gault_status gault_world_add_bond(gault_world *world,
                                  const char *name,
                                  gault_body_id first,
                                  gault_body_id second,
                                  const gault_bond_def *def,
                                  gault_bond_id *bond);

/// Its bodies then touch as any do.
gault_status gault_world_remove_bond(gault_world *world, gault_bond_id bond);

/// The bond called `name`.
gault_status gault_world_find_bond(const gault_world *world, const char *name, gault_bond_id *bond);

/// Lists every bond, in an order that depends only on how the world was built.
gault_status gault_world_list_bonds(const gault_world *world,
                                    gault_bond_id *bonds,
                                    size_t capacity,
                                    size_t *count);

/// Its name.
gault_status gault_bond_get_info(const gault_world *world,
                                 gault_bond_id bond,
                                 gault_bond_info *info,
                                 size_t size);

/// Its bodies, area, damage and force.
gault_status gault_bond_get_report(const gault_world *world,
                                   gault_bond_id bond,
                                   gault_bond_report *report,
                                   size_t size);

/* Rock masses, which joints cut into blocks ==================================================== */

/// Parallel joints, each right through the rock.
typedef struct {
  size_t struct_size;
  /// From the horizontal.
  double dip_deg;
  /// In which they fall, clockwise from y, which is north.
  double dip_direction_deg;
  /// Between them (m). GAULT_UNSET is one joint alone.
  double spacing;
  /// A point of one of them, in the rock's frame (m).
  gault_vec3 through;
  /// The most that each is shifted at random, as a share of the spacing.
  double scatter;
  /// NULL is friction alone.
  const gault_bond_def *bond;
} gault_joint_set_def;

/// Rock that joints cut into rigid blocks. Its shapes are in its own frame, and are not meshes.
typedef struct {
  size_t struct_size;
  /// Its outline.
  const gault_shape_def *shape;
  /// What is taken out of that, such as a tunnel or a bench.
  const gault_shape_def *voids;
  size_t void_count;
  /// Blocks that reach into any of these are static.
  const gault_shape_def *fixed;
  size_t fixed_count;
  const gault_joint_set_def *joint_sets;
  size_t joint_set_count;
  gault_vec3 position;
  gault_vec3 rotation_deg;
  /// In kg/m^3.
  double density;
  /// Of its blocks, and so of its joints.
  double friction;
  double restitution;
} gault_rock_def;

/// What never changes about a rock.
typedef struct {
  /// Empty if it has none.
  char name[GAULT_TEXT_SIZE];
} gault_rock_info;

/// A rock mass after the last step.
typedef struct {
  /// Of its blocks that are not fixed (kg).
  double mass;
  /// The furthest that the centre of any is from where it started (m).
  double max_displacement;
  /// The mean of that, by mass (m).
  double mean_displacement;
  /// Of the fastest centre (m/s).
  double max_speed;
  /// The mean of its bonds', by area.
  double damage;
  /// By its bonds (J).
  double dissipated_energy;
} gault_rock_report;

/// One level joint through the rock's origin, with friction alone.
gault_status gault_joint_set_def_default(gault_joint_set_def *def, size_t size);

/// Of 2600 kg/m^3 and a friction of 0.7, with no shape yet.
gault_status gault_rock_def_default(gault_rock_def *def, size_t size);

/// Cuts a rock into blocks, which are bodies without names, and bonds those of its joints that have a
/// bond. One whose name is "" publishes no signals.
gault_status gault_world_add_rock(gault_world *world,
                                  const char *name,
                                  const gault_rock_def *def,
                                  gault_rock_id *rock);

/// Removes a rock, with its blocks and their bonds.
gault_status gault_world_remove_rock(gault_world *world, gault_rock_id rock);

/// The rock called `name`.
gault_status gault_world_find_rock(const gault_world *world, const char *name, gault_rock_id *rock);

/// Lists every rock, in an order that depends only on how the world was built.
gault_status gault_world_list_rocks(const gault_world *world,
                                    gault_rock_id *rocks,
                                    size_t capacity,
                                    size_t *count);

/// Its name.
gault_status gault_rock_get_info(const gault_world *world,
                                 gault_rock_id rock,
                                 gault_rock_info *info,
                                 size_t size);

/// Lists those of its blocks that have not been removed.
gault_status gault_rock_list_blocks(const gault_world *world,
                                    gault_rock_id rock,
                                    gault_body_id *blocks,
                                    size_t capacity,
                                    size_t *count);

/// How far it has moved and broken.
gault_status gault_rock_get_report(const gault_world *world,
                                   gault_rock_id rock,
                                   gault_rock_report *report,
                                   size_t size);

/* Frictional contact problems that stand apart from any world ================================== */

/// A solver on the true cone. All but the first are experimental.
typedef enum {
  /// Combines the others to reach the tolerance.
  GAULT_FRICTION_AUTO = 0,
  /// Nonsmooth Gauss-Seidel, with each contact solved exactly.
  GAULT_FRICTION_GAUSS_SEIDEL = 1,
  /// Fixed-point iterations with projection.
  GAULT_FRICTION_FIXED_POINT = 2,
  /// Korpelevich's extragradient method.
  GAULT_FRICTION_EXTRAGRADIENT = 3,
  /// Hyperplane projection.
  GAULT_FRICTION_HYPERPLANE = 4,
  /// Semismooth Newton on Alart and Curnier's equations.
  GAULT_FRICTION_ALART_CURNIER = 5,
  /// Semismooth Newton on the natural map.
  GAULT_FRICTION_NATURAL_MAP = 6,
  /// Semismooth Newton on Fischer and Burmeister's function.
  GAULT_FRICTION_FISCHER_BURMEISTER = 7,
  /// The proximal point method, around Newton on Alart-Curnier.
  GAULT_FRICTION_PROXIMAL = 8,
  /// A fixed point on Tresca's thresholds.
  GAULT_FRICTION_TRESCA = 9,
  /// A fixed point on the sizes of the slips.
  GAULT_FRICTION_TANGENTIAL_VELOCITY = 10,
  /// Normal reactions and shear in turn.
  GAULT_FRICTION_ALTERNATING = 11,
} gault_friction_solver;

/// How such a problem is solved.
typedef struct {
  size_t struct_size;
  /// A gault_friction_solver.
  int32_t solver;
  /// Of the residual.
  double tolerance;
  /// Sweeps, projections and Newton steps count as one each.
  size_t max_iterations;
} gault_exact_def;

/// How near a solver came.
typedef struct {
  /// It has missed if this is over the tolerance.
  double residual;
  uint64_t iterations;
} gault_exact_report;

/// GAULT_FRICTION_AUTO, to 1e-8.
gault_status gault_exact_def_default(gault_exact_def *def, size_t size);

/// Solves the problem in a file that `gault solve` reads, and lists the best reactions that it finds:
/// x is a contact's normal, and y and z are its tangents. Missing the tolerance is no error.
gault_status gault_contact_problem_solve(const char *path,
                                         const gault_exact_def *def,
                                         gault_vec3 *reactions,
                                         size_t capacity,
                                         size_t *count,
                                         gault_exact_report *report,
                                         size_t size);

/// Writes the last internal step's contacts to such a file. Joints, motors and bonds are eliminated as
/// that step solved them.
gault_status gault_world_write_contact_problem(const gault_world *world,
                                               const char *path);

/// The residual of the last internal step's solve, by any method, as the exact one measures it.
gault_status gault_world_get_solver_residual(const gault_world *world, double *residual);

/* What bodies ignore, belts, and sleep ========================================================= */

/// What a body passes through. Two bodies do not touch if either ignores a group of the other's.
typedef struct {
  size_t struct_size;
  /// The groups that it is in: bit 0 is group 1.
  uint32_t groups;
  /// The groups that it passes through.
  uint32_t ignore_groups;
  /// 1 if it passes through ground and particles, or 0. A tool still digs.
  int32_t ignore_soil;
  /// Always 0.
  int32_t reserved;
} gault_filter_def;

/// Makes a body's surface run round it, as a track's or a conveyor's does.
typedef struct {
  size_t struct_size;
  /// What it runs round, in the body's frame. About y, a positive speed drives the body along x.
  gault_vec3 axis;
  /// Of the surface over the body (m/s), unless it has commands.
  double speed;
  /// A table for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
} gault_belt_def;

/// A belt after the last step.
typedef struct {
  /// For the next step (m/s).
  double speed;
  /// What its drive gave against ground and bodies (N), as a mean over the step.
  double force;
} gault_belt_report;

/// In group 1, ignoring nothing.
gault_status gault_filter_def_default(gault_filter_def *def, size_t size);

/// Sets which groups of bodies it touches, and whether it touches soil.
gault_status gault_body_set_filter(gault_world *world,
                                   gault_body_id body,
                                   const gault_filter_def *def);

/// Lets two bodies pass through each other if `ignored` is 1, and ends that if it is 0.
gault_status gault_world_ignore_pair(gault_world *world,
                                     gault_body_id first,
                                     gault_body_id second,
                                     int32_t ignored);

/// At rest, about y.
gault_status gault_belt_def_default(gault_belt_def *def, size_t size);

/// Makes a body's surface run, or changes how it does.
gault_status gault_body_set_belt(gault_world *world, gault_body_id body, const gault_belt_def *def);

/// Gives a body's belt a speed (m/s), which holds until it is changed.
gault_status gault_body_command_belt(gault_world *world, gault_body_id body, double speed);

/// The speed and the force of a body's belt.
gault_status gault_body_get_belt_report(const gault_world *world,
                                        gault_body_id body,
                                        gault_belt_report *report,
                                        size_t size);

/// Writes 1 if the body is left out of the solve for now, and otherwise 0.
gault_status gault_body_is_asleep(const gault_world *world, gault_body_id body, int32_t *asleep);

/* Tracks of links ============================================================================== */

/// A loop of hinged links, wrapped round the outside of its wheels.
typedef struct {
  size_t struct_size;
  /// In any order. Each is a body whose first cylinder is its rim.
  const gault_body_id *wheels;
  size_t wheel_count;
  /// The wheels that hold it by teeth; the others do by friction. May be NULL if there are none.
  const gault_body_id *sprockets;
  size_t sprocket_count;
  /// Their length follows from the wheels.
  size_t links;
  /// Of a link's plate (m).
  double width;
  double thickness;
  /// In kg.
  double link_mass;
  /// What it is fitted with (N), before it sags or is driven.
  double tension;
  /// Of the links, as a body's.
  double friction;
  /// Of the bar across each link (m): how far it stands out, and its length along the track. Both
  /// are 0 for none.
  double grouser_height;
  double grouser_length;
  /// How far the guides and a sprocket's teeth stand out (m), or GAULT_UNSET.
  double guide_height;
  /// Of one pin (N/m), or GAULT_UNSET.
  double pin_stiffness;
  /// Of one pin against turning (N m s/rad).
  double pin_damping;
  /// Between a wheel and one link (N/m), or GAULT_UNSET.
  double wheel_stiffness;
  /// Of a link at each point where it touches anything else (N/m), or GAULT_UNSET.
  double contact_stiffness;
} gault_track_def;

/// What never changes about a track.
typedef struct {
  /// Empty if it has none.
  char name[GAULT_TEXT_SIZE];
} gault_track_info;

/// A track after the last step.
typedef struct {
  /// How fast its links run round (m/s), positive as its first wheel turns about its y.
  double speed;
  /// The mean pull along its links, and that along the tightest (N).
  double tension;
  double max_tension;
  /// The furthest that two links have come apart at a pin (m).
  double gap;
  /// 1 if a wheel has left the loop, or 0.
  int32_t is_shed;
  /// Always 0.
  int32_t reserved;
} gault_track_report;

/// No grousers; the wheels, the links' number, size and mass, and the tension are yours to give.
gault_status gault_track_def_default(gault_track_def *def, size_t size);

/// Wraps a track round its wheels, as they are placed now. Its links are bodies without names. One
/// whose `name` is "" publishes no signals.
gault_status gault_world_add_track(gault_world *world,
                                   const char *name,
                                   const gault_track_def *def,
                                   gault_track_id *track);

/// Removes a track and its links. Removing a link or a wheel does so too.
gault_status gault_world_remove_track(gault_world *world, gault_track_id track);

/// The track called `name`.
gault_status gault_world_find_track(const gault_world *world,
                                    const char *name,
                                    gault_track_id *track);

/// Lists every track, in an order that depends only on how the world was built.
gault_status gault_world_list_tracks(const gault_world *world,
                                     gault_track_id *tracks,
                                     size_t capacity,
                                     size_t *count);

/// Its name.
gault_status gault_track_get_info(const gault_world *world,
                                  gault_track_id track,
                                  gault_track_info *info,
                                  size_t size);

/// Lists its links, in order round the loop.
gault_status gault_track_list_links(const gault_world *world,
                                    gault_track_id track,
                                    gault_body_id *links,
                                    size_t capacity,
                                    size_t *count);

/// Its speed and tension, and whether it is still on its wheels.
gault_status gault_track_get_report(const gault_world *world,
                                    gault_track_id track,
                                    gault_track_report *report,
                                    size_t size);

/* Parts of drivelines and hydraulic circuits, of any kind ====================================== */

/// Which gault_world_add_* made a part. Later releases may add kinds.
typedef enum {
  GAULT_PART_SHAFT = 0,
  GAULT_PART_ENGINE = 1,
  GAULT_PART_CONVERTER = 2,
  GAULT_PART_CLUTCH = 3,
  GAULT_PART_GEAR = 4,
  GAULT_PART_GEARBOX = 5,
  GAULT_PART_DIFFERENTIAL = 6,
  GAULT_PART_BRAKE = 7,
  GAULT_PART_LINE = 8,
  GAULT_PART_TANK = 9,
  GAULT_PART_PUMP = 10,
  GAULT_PART_VALVE = 11,
  GAULT_PART_RELIEF_VALVE = 12,
  GAULT_PART_CHECK_VALVE = 13,
  GAULT_PART_CYLINDER = 14,
  GAULT_PART_HYDRAULIC_MOTOR = 15,
} gault_part_kind;

/// What never changes about a part.
typedef struct {
  /// Empty if it has none.
  char name[GAULT_TEXT_SIZE];
  /// A gault_part_kind.
  int32_t kind;
  /// Always 0.
  int32_t reserved;
} gault_part_info;

/// Removes a part, and those that name it; so does removing a joint. A brake stays while it has
/// another shaft.
gault_status gault_world_remove_part(gault_world *world, gault_part_id part);

/// The part called `name`, of whatever kind.
gault_status gault_world_find_part(const gault_world *world, const char *name, gault_part_id *part);

/// Lists every part, in an order that depends only on how the world was built.
gault_status gault_world_list_parts(const gault_world *world,
                                    gault_part_id *parts,
                                    size_t capacity,
                                    size_t *count);

/// Its name and its kind.
gault_status gault_part_get_info(const gault_world *world,
                                 gault_part_id part,
                                 gault_part_info *info,
                                 size_t size);

/// Sets its one input: a throttle, an engagement, a gear, a lock, a stroke or an opening. It holds
/// until it is changed. A gear is rounded and must exist; the others saturate.
gault_status gault_part_command(gault_world *world, gault_part_id part, double value);

/// One of its signals by the last word of that one's name, such as "speed" or "pressure".
/// docs/power.md lists them.
gault_status gault_part_get_value(const gault_world *world,
                                  gault_part_id part,
                                  const char *quantity,
                                  double *value);

/* Shafts, engines and torque converters ======================================================== */

/// What an engine's throttle asks for.
typedef enum {
  /// A share of the torque, as in a road vehicle. Only idle and top speed are governed.
  GAULT_GOVERNOR_MIN_MAX = 0,
  /// A speed from idle to top, as in an excavator.
  GAULT_GOVERNOR_ALL_SPEED = 1,
} gault_governor;

/// Something that only turns. It has no place in the world, and no weight.
typedef struct {
  size_t struct_size;
  /// Of all that turns with it (kg m^2).
  double inertia;
  /// Torque against it per speed (N m s/rad).
  double drag;
  /// At the start (rad/s).
  double speed;
} gault_shaft_def;

/// An engine. It turns its shaft forward, and does not stall.
typedef struct {
  size_t struct_size;
  /// What it turns, which has its inertia.
  const char *shaft;
  /// Speeds (rad/s) and torques at full throttle (N m): linear between them, and level beyond.
  const gault_vec2 *torque_curve;
  size_t torque_curve_count;
  /// From 0 to 1.
  double throttle;
  /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
  /// A gault_governor.
  int32_t governor;
  /// Without load or throttle (rad/s).
  double idle_speed;
  /// Without load, at full throttle (rad/s). GAULT_UNSET is the curve's last speed.
  double max_speed;
  /// The share of the top speed by which a governor lets the speed fall under the peak torque.
  double droop;
  /// Against it at top speed without throttle (N m), and in proportion at other speeds.
  /// GAULT_UNSET is 15 % of the peak torque.
  double braking_torque;
} gault_engine_def;

/// A torque converter. Its speed ratio is the output's speed over the input's.
typedef struct {
  size_t struct_size;
  /// The shaft of its impeller.
  const char *input;
  /// The shaft of its turbine.
  const char *output;
  /// The input's torque over the square of its speed, at stall (N m s^2/rad^2).
  double capacity;
  /// Output torque over input torque, at stall.
  double stall_ratio;
  /// The speed ratio at which the torque ratio has fallen to 1.
  double coupling_point;
  /// Speed ratios, and shares of `capacity`, which fall to none at a ratio of 1. If it is empty,
  /// the share is 1 less the fourth power of the speed ratio.
  const gault_vec2 *capacity_curve;
  size_t capacity_curve_count;
  /// Speed ratios and torque ratios, in place of `stall_ratio` and `coupling_point`.
  const gault_vec2 *ratio_curve;
  size_t ratio_curve_count;
} gault_converter_def;

/// The defaults of a scene's `[shaft.NAME]`.
gault_status gault_shaft_def_default(gault_shaft_def *def, size_t size);

/// Adds a shaft.
gault_status gault_world_add_shaft(gault_world *world,
                                   const char *name,
                                   const gault_shaft_def *def,
                                   gault_part_id *part);

/// The defaults of a scene's `[engine.NAME]`.
gault_status gault_engine_def_default(gault_engine_def *def, size_t size);

/// Adds an engine.
gault_status gault_world_add_engine(gault_world *world,
                                    const char *name,
                                    const gault_engine_def *def,
                                    gault_part_id *part);

/// The defaults of a scene's `[converter.NAME]`.
gault_status gault_converter_def_default(gault_converter_def *def, size_t size);

/// Adds a converter.
gault_status gault_world_add_converter(gault_world *world,
                                       const char *name,
                                       const gault_converter_def *def,
                                       gault_part_id *part);

/* Gears, gearboxes and differentials =========================================================== */

/// Two shafts whose speeds keep a ratio.
typedef struct {
  size_t struct_size;
  /// One shaft.
  const char *input;
  /// The other.
  const char *output;
  /// The input's speed over the output's. A negative one reverses.
  double ratio;
  /// Against twist, at the output (N m/rad).
  double stiffness;
} gault_gear_def;

/// A gear whose ratio an input chooses.
typedef struct {
  size_t struct_size;
  /// One shaft.
  const char *input;
  /// The other.
  const char *output;
  /// Of gears 1, 2 and so on: the input's speed over the output's.
  const double *ratios;
  size_t ratio_count;
  /// Of gears -1, -2 and so on, as positive numbers.
  const double *reverse_ratios;
  size_t reverse_ratio_count;
  /// The gear, where 0 is neutral. In a table each holds until the next.
  double gear;
  /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
  /// The input's torque at which it slips, as in a shift (N m). With GAULT_UNSET shifts are
  /// instant.
  double max_torque;
  /// Against twist, at the output (N m/rad).
  double stiffness;
} gault_gearbox_def;

/// Shares one shaft's torque between two, and can lock them together.
typedef struct {
  size_t struct_size;
  /// The shaft that drives it.
  const char *input;
  /// The two that it drives.
  const char *outputs[2];
  /// The input's speed over the outputs' mean. A negative one reverses.
  double ratio;
  /// The first output's share of the torque, and its weight in that mean.
  double split;
  /// The share of `lock_torque` that it holds, from 0 (open) to 1.
  double lock;
  /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
  /// The most that the lock carries from one output to the other (N m).
  double lock_torque;
  /// Against twist, at the outputs together (N m/rad).
  double stiffness;
} gault_differential_def;

/// The defaults of a scene's `[gear.NAME]`.
gault_status gault_gear_def_default(gault_gear_def *def, size_t size);

/// Adds a gear.
gault_status gault_world_add_gear(gault_world *world,
                                  const char *name,
                                  const gault_gear_def *def,
                                  gault_part_id *part);

/// The defaults of a scene's `[gearbox.NAME]`.
gault_status gault_gearbox_def_default(gault_gearbox_def *def, size_t size);

/// Adds a gearbox.
gault_status gault_world_add_gearbox(gault_world *world,
                                     const char *name,
                                     const gault_gearbox_def *def,
                                     gault_part_id *part);

/// The defaults of a scene's `[differential.NAME]`.
gault_status gault_differential_def_default(gault_differential_def *def, size_t size);

/// Adds a differential.
gault_status gault_world_add_differential(gault_world *world,
                                          const char *name,
                                          const gault_differential_def *def,
                                          gault_part_id *part);

/* Clutches and brakes ========================================================================== */

/// Dry friction between two shafts.
typedef struct {
  size_t struct_size;
  /// One shaft.
  const char *input;
  /// The other.
  const char *output;
  /// What it holds when fully engaged (N m).
  double max_torque;
  /// The share of that which it holds, from 0 to 1.
  double engagement;
  /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
} gault_clutch_def;

/// Dry friction on each of some shafts, under one input.
typedef struct {
  size_t struct_size;
  /// What it acts on.
  const char *const *shafts;
  size_t shaft_count;
  /// What it holds on each when fully engaged (N m).
  double max_torque;
  /// The share of that which it holds, from 0 to 1.
  double engagement;
  /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
} gault_brake_def;

/// The defaults of a scene's `[clutch.NAME]`.
gault_status gault_clutch_def_default(gault_clutch_def *def, size_t size);

/// Adds a clutch.
gault_status gault_world_add_clutch(gault_world *world,
                                    const char *name,
                                    const gault_clutch_def *def,
                                    gault_part_id *part);

/// The defaults of a scene's `[brake.NAME]`.
gault_status gault_brake_def_default(gault_brake_def *def, size_t size);

/// Adds a brake.
gault_status gault_world_add_brake(gault_world *world,
                                   const char *name,
                                   const gault_brake_def *def,
                                   gault_part_id *part);

/* Oil lines, tanks and pumps =================================================================== */

/// Hoses and chambers that are joined, and so share one pressure.
typedef struct {
  size_t struct_size;
  /// Without what its cylinders' pistons sweep (m^3).
  double volume;
  /// Of the oil, with the give of its hoses (Pa).
  double bulk_modulus;
  /// At the start (Pa).
  double pressure;
  /// Its damping over its stiffness (s).
  double damping_time;
} gault_line_def;

/// Gives and takes any amount of oil at one pressure.
typedef struct {
  size_t struct_size;
  /// In Pa. Above zero it is an ideal supply.
  double pressure;
} gault_tank_def;

/// A pump with either a `flow` of its own, or a `displacement` and a `shaft` that it loads.
typedef struct {
  size_t struct_size;
  /// Where it draws. NULL is a tank.
  const char *inlet;
  /// The line that it feeds.
  const char *outlet;
  /// At full stroke (m^3/s). May be GAULT_UNSET.
  double flow;
  /// What turns it. May be NULL.
  const char *shaft;
  /// At full stroke (m^3 per turn). May be GAULT_UNSET.
  double displacement;
  /// The share of its flow or displacement that it gives, from -1 to 1.
  double stroke;
  /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
  /// Makes it pressure-compensated: it gives only what keeps the outlet this far above the inlet
  /// (Pa). May be GAULT_UNSET.
  double max_pressure;
} gault_pump_def;

/// The defaults of a scene's `[line.NAME]`.
gault_status gault_line_def_default(gault_line_def *def, size_t size);

/// Adds a line.
gault_status gault_world_add_line(gault_world *world,
                                  const char *name,
                                  const gault_line_def *def,
                                  gault_part_id *part);

/// The defaults of a scene's `[tank.NAME]`.
gault_status gault_tank_def_default(gault_tank_def *def, size_t size);

/// Adds a tank.
gault_status gault_world_add_tank(gault_world *world,
                                  const char *name,
                                  const gault_tank_def *def,
                                  gault_part_id *part);

/// The defaults of a scene's `[pump.NAME]`.
gault_status gault_pump_def_default(gault_pump_def *def, size_t size);

/// Adds a pump.
gault_status gault_world_add_pump(gault_world *world,
                                  const char *name,
                                  const gault_pump_def *def,
                                  gault_part_id *part);

/* Valves ======================================================================================= */

/// A four-way valve. A positive opening joins `supply` to `a` and `b` to `tank`; a negative one
/// joins `supply` to `b` and `a` to `tank`. At zero, `a` and `b` are shut tight.
typedef struct {
  size_t struct_size;
  /// The pump's line.
  const char *supply;
  /// Where oil returns. NULL is a tank.
  const char *tank;
  /// One work line.
  const char *a;
  /// The other. NULL is plugged.
  const char *b;
  /// From -1 to 1.
  double opening;
  /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
  /// Through a fully open edge from the supply, under `rated_drop` (m^3/s).
  double rated_flow;
  /// The same for an edge to the tank. GAULT_UNSET is `rated_flow`.
  double return_flow;
  /// Across one edge (Pa).
  double rated_drop;
  /// The share of the spool's travel before the edges open.
  double overlap;
  /// The time constant with which the spool follows the opening (s).
  double response_time;
  /// Whether the supply runs to the tank until the spool moves. The centres of all such valves on
  /// one supply are in series, so that any of them can raise the pressure. 1 or 0.
  int32_t open_center;
  /// Whether oil is kept from running back into the supply. 1 or 0.
  int32_t load_check;
} gault_valve_def;

/// Limits the pressure of a line.
typedef struct {
  size_t struct_size;
  /// The line that it guards.
  const char *inlet;
  /// Where the oil goes. NULL is a tank.
  const char *outlet;
  /// The inlet's pressure over the outlet's at which it opens (Pa).
  double pressure;
  /// A flow (m^3/s).
  double rated_flow;
  /// How much more pressure that flow takes (Pa).
  double rated_drop;
} gault_relief_valve_def;

/// Passes oil one way.
typedef struct {
  size_t struct_size;
  /// Where the oil comes from. NULL is a tank, which keeps the outlet from cavitating.
  const char *inlet;
  /// Where it goes. NULL is a tank.
  const char *outlet;
  /// The inlet's pressure over the outlet's at which it opens (Pa).
  double pressure;
  /// A flow (m^3/s).
  double rated_flow;
  /// How much more pressure that flow takes (Pa).
  double rated_drop;
} gault_check_valve_def;

/// The defaults of a scene's `[valve.NAME]`.
gault_status gault_valve_def_default(gault_valve_def *def, size_t size);

/// Adds a valve.
gault_status gault_world_add_valve(gault_world *world,
                                   const char *name,
                                   const gault_valve_def *def,
                                   gault_part_id *part);

/// The defaults of a scene's `[relief_valve.NAME]`.
gault_status gault_relief_valve_def_default(gault_relief_valve_def *def, size_t size);

/// Adds a relief valve.
gault_status gault_world_add_relief_valve(gault_world *world,
                                          const char *name,
                                          const gault_relief_valve_def *def,
                                          gault_part_id *part);

/// The defaults of a scene's `[check_valve.NAME]`.
gault_status gault_check_valve_def_default(gault_check_valve_def *def, size_t size);

/// Adds a check valve.
gault_status gault_world_add_check_valve(gault_world *world,
                                         const char *name,
                                         const gault_check_valve_def *def,
                                         gault_part_id *part);

/* Cylinders and hydraulic motors =============================================================== */

/// A piston that drives a joint. It extends as the joint's position rises.
typedef struct {
  size_t struct_size;
  /// A prismatic, cylindrical or distance joint, whose limits are the ends of the stroke.
  const char *joint;
  /// The line that extends it. NULL is open to the air.
  const char *a;
  /// The line on the rod's side, which retracts it. NULL is open to the air.
  const char *b;
  /// The piston's diameter (m).
  double bore;
  /// The rod's diameter (m).
  double rod;
} gault_cylinder_def;

/// A motor that oil turns.
typedef struct {
  size_t struct_size;
  /// What it turns.
  const char *shaft;
  /// The line that turns it forward.
  const char *a;
  /// The line that turns it backward. NULL is a tank.
  const char *b;
  /// In m^3 per turn of `shaft`.
  double displacement;
} gault_hydraulic_motor_def;

/// The defaults of a scene's `[cylinder.NAME]`.
gault_status gault_cylinder_def_default(gault_cylinder_def *def, size_t size);

/// Adds a cylinder.
gault_status gault_world_add_cylinder(gault_world *world,
                                      const char *name,
                                      const gault_cylinder_def *def,
                                      gault_part_id *part);

/// The defaults of a scene's `[hydraulic_motor.NAME]`.
gault_status gault_hydraulic_motor_def_default(gault_hydraulic_motor_def *def, size_t size);

/// Adds a hydraulic motor.
gault_status gault_world_add_hydraulic_motor(gault_world *world,
                                             const char *name,
                                             const gault_hydraulic_motor_def *def,
                                             gault_part_id *part);

/* Tools: bodies that dig ======================================================================= */

/// How the plane that soil fails on ahead of a tool is chosen.
typedef enum {
  /// The plane that takes the least force, given the ground's shape and the pile.
  GAULT_FAILURE_LEAST_FORCE = 0,
  /// 90 degrees less half the sum of friction angle and rake. Too strong for a rough face.
  GAULT_FAILURE_RANKINE = 1,
} gault_failure_angle;

/// Conical teeth spread evenly along a cutting edge. A blunt edge is many small ones.
typedef struct {
  size_t struct_size;
  size_t count;
  /// From tip to root (m).
  double length;
  /// At the wide end (m).
  double root_radius;
  /// At the point (m); less than at the root.
  double tip_radius;
  /// Multiplies the resistance that cavity expansion gives.
  double scale;
} gault_teeth_def;

/// Makes a body a blade or a bucket. Points and directions are in the body's frame.
typedef struct {
  size_t struct_size;
  /// The ends of the edge that cuts (m).
  gault_vec3 cutting_edge[2];
  /// The ends of the far edge of the working face, which for a bucket is its mouth (m).
  gault_vec3 top_edge[2];
  /// Any direction out of the working face.
  gault_vec3 face;
  /// The shear strength between the face and soil under no normal stress (Pa).
  double adhesion;
  /// What resists penetration. NULL is an ideally sharp edge.
  const gault_teeth_def *teeth;
  /// A gault_failure_angle.
  int32_t failure_angle;
  /// Always 0.
  int32_t reserved;
  /// Points on the inside of a bucket's floor and back, anywhere along its width (m). With a count
  /// of 0 it is a blade. NULL takes them from the body's shapes, if those make a bucket behind the face.
  const gault_vec3 *inner_shape;
  size_t inner_count;
  /// The same for its outside, whose faces and ends are its soil deformers. With a count of 0, its
  /// outside meets the ground as any body's does. NULL takes them from the body's shapes.
  const gault_vec3 *outer_shape;
  size_t outer_count;
} gault_tool_def;

/// What the soil does to a tool. The forces are means over the last step, and parts of the body's
/// wrench.
typedef struct {
  /// From shearing, lifting and pushing soil with the face (N).
  gault_vec3 separation_force;
  /// From driving the edge or the teeth in (N).
  gault_vec3 penetration_force;
  /// The soil that a blade pushes, or that is in and on a bucket (kg).
  double payload;
  /// From pushing soil level with a bucket's sides and back (N).
  gault_vec3 deformation_force;
  /// The work that it has done on soil and on all else that it touches (J).
  double digging_energy;
  /// Of a bucket's inner shape (m^3); 0 for a blade.
  double capacity;
} gault_tool_report;

/// A tool's edges and face, as in gault_tool_def.
typedef struct {
  gault_vec3 cutting_edge[2];
  gault_vec3 top_edge[2];
  gault_vec3 face;
} gault_tool_geometry;

/// A `scale` of 1; the rest is yours to give.
gault_status gault_teeth_def_default(gault_teeth_def *def, size_t size);

/// No adhesion and an ideally sharp edge; the edges and the face are yours to give.
gault_status gault_tool_def_default(gault_tool_def *def, size_t size);

/// Makes a body dig, or changes how it does.
gault_status gault_body_set_tool(gault_world *world, gault_body_id body, const gault_tool_def *def);

/// What the soil does to a body that is a tool.
gault_status gault_body_get_tool_report(const gault_world *world,
                                        gault_body_id body,
                                        gault_tool_report *report,
                                        size_t size);

/// Finds the blade or bucket that a body's shapes make. `cuts_towards` is roughly the way that its
/// edge moves as it cuts, in the body's frame. Copy the edges and the face into a gault_tool_def.
gault_status gault_body_find_tool(const gault_world *world,
                                  gault_body_id body,
                                  gault_vec3 cuts_towards,
                                  gault_tool_geometry *geometry,
                                  size_t size);

/// The edges and the face that a tool works with.
gault_status gault_body_get_tool_geometry(const gault_world *world,
                                          gault_body_id body,
                                          gault_tool_geometry *geometry,
                                          size_t size);

/// Lists the points of the inner shape that a tool works with, as in gault_tool_def. A blade has none.
gault_status gault_body_read_tool_inner_shape(const gault_world *world,
                                              gault_body_id body,
                                              gault_vec3 *points,
                                              size_t capacity,
                                              size_t *count);

/// The same for its outer shape.
gault_status gault_body_read_tool_outer_shape(const gault_world *world,
                                              gault_body_id body,
                                              gault_vec3 *points,
                                              size_t capacity,
                                              size_t *count);

/// The soil that any body carries, or that a blade pushes (kg).
gault_status gault_body_get_payload(const gault_world *world, gault_body_id body, double *payload);

/* Wheels on terrain ============================================================================ */

/// Makes a wheel, a belt or a track meet terrain by pressure-sinkage and shear-displacement.
typedef struct {
  size_t struct_size;
  /// Of its tyre, towards the hub (N/m). GAULT_UNSET is rigid.
  double tyre_stiffness;
  /// The torque that flexing its tyre takes, over its load times its radius. A rigid one has none.
  double tyre_rolling_resistance;
  /// How far grousers stand out from the cylinder (m). With any, soil shears on soil.
  double grouser_height;
  /// The depth of soil that slip digs out, over the length of that slip.
  double slip_sinkage;
} gault_wheel_def;

/// What a wheel is doing on terrain.
typedef struct {
  /// Of its lowest point, below the ground as it was before any wheel (m).
  double sinkage;
  /// Its rim's speed less its hub's, over the greater of the two: 1 spinning, and -1 locked.
  double slip;
  /// Of its tyre (m).
  double deflection;
} gault_wheel_report;

/// Rigid and smooth.
gault_status gault_wheel_def_default(gault_wheel_def *def, size_t size);

/// Makes a body a wheel on terrain. It needs a belt, a cylinder, or a mesh that is round.
gault_status gault_body_set_wheel(gault_world *world,
                                  gault_body_id body,
                                  const gault_wheel_def *def);

/// A wheel's sinkage, slip and deflection.
gault_status gault_body_get_wheel_report(const gault_world *world,
                                         gault_body_id body,
                                         gault_wheel_report *report,
                                         size_t size);

/// Makes each link of a track meet terrain as a wheel does.
gault_status gault_track_set_wheel(gault_world *world,
                                   gault_track_id track,
                                   const gault_wheel_def *def);

/// The sinkage of its deepest link, and its slip.
gault_status gault_track_get_wheel_report(const gault_world *world,
                                          gault_track_id track,
                                          gault_wheel_report *report,
                                          size_t size);

/* For a host with dynamics of its own: its loads, and the ground's stiffness =================== */

/// How fast the wrench on a body falls as it moves on. Rows and columns are along the world's x, y
/// and z and then about them, at the body's origin.
typedef struct {
  /// In N/m, N and N m/rad.
  double stiffness[6][6];
  /// In the same, times seconds.
  double damping[6][6];
} gault_impedance;

/// How a coupled body with a mass is getting on with its host.
typedef struct {
  /// The mass that it is stepped for (kg): yours, or less once your body has shown itself lighter.
  double mass;
  /// The work that its wrench has done in the host, less what that did here (J).
  double energy_error;
} gault_interface_report;

/// Exerts a load on a body that has a mass: in the world, about its origin, until you change it. For
/// a coupled body it is what you exert besides gravity and gault's wrench; what you leave out is
/// estimated.
gault_status gault_body_set_load(gault_world *world,
                                 gault_body_id body,
                                 const gault_wrench *load);

/// What gault_body_set_load last gave; zero at first.
gault_status gault_body_get_load(const gault_world *world, gault_body_id body, gault_wrench *load);

/// The stiffness and damping of all that a coupled body touched at the end of the last step.
gault_status gault_body_get_impedance(const gault_world *world,
                                      gault_body_id body,
                                      gault_impedance *impedance,
                                      size_t size);

/// For a coupled body with a mass.
gault_status gault_body_get_interface_report(const gault_world *world,
                                             gault_body_id body,
                                             gault_interface_report *report,
                                             size_t size);

/* Particles ==================================================================================== */

/// A free particle: one that belongs to no terrain, and never settles into one.
typedef struct {
  size_t struct_size;
  /// Of its centre (m).
  gault_vec3 position;
  /// In metres.
  double radius;
  /// In m/s.
  gault_vec3 velocity;
} gault_particle_def;

/// A particle, as a renderer needs it.
typedef struct {
  /// The same for as long as the particle lasts, and never used again.
  uint64_t id;
  /// Of its centre (m).
  gault_vec3 position;
  /// In m/s.
  gault_vec3 velocity;
  /// In metres.
  double radius;
  /// In kg.
  double mass;
  /// What it is made of.
  gault_soil_id soil;
} gault_particle;

/// At rest at the origin, with no radius yet.
gault_status gault_particle_def_default(gault_particle_def *def, size_t size);

/// Adds `count` free particles of `soil`, all or none.
gault_status gault_world_add_particles(gault_world *world,
                                       gault_soil_id soil,
                                       const gault_particle_def *particles,
                                       size_t count);

/// Lists every particle, free or dug. Their order changes from step to step; their ids do not.
gault_status gault_world_read_particles(const gault_world *world,
                                        gault_particle *particles,
                                        size_t item_size,
                                        size_t capacity,
                                        size_t *count);

/* Sources, which pour soil ===================================================================== */

/// A level disc that loose soil falls from.
typedef struct {
  size_t struct_size;
  /// The body that it moves with, or the null id.
  gault_body_id body;
  /// Of its centre (m): in the world, or in the frame of its body.
  gault_vec3 position;
  /// In metres.
  double radius;
  /// Of the soil as it leaves (m/s), in the same frame.
  gault_vec3 velocity;
  /// In kg/s, unless it has commands. It pours less while earlier soil is in the way.
  double rate;
  /// A table for gault_world_follow_paths. May be NULL if there are none.
  const gault_command *commands;
  size_t command_count;
  /// It stops once it has poured this much (kg). GAULT_UNSET never stops.
  double mass;
  /// Of its particles (m). GAULT_UNSET means the least cell of the world's terrains.
  double particle_width;
} gault_source_def;

/// What never changes about a source.
typedef struct {
  char name[GAULT_TEXT_SIZE];
} gault_source_info;

/// What a source is doing.
typedef struct {
  /// What it is told to pour, in the next step (kg/s).
  double rate;
  /// All that it has poured (kg).
  double poured_mass;
} gault_source_report;

/// At the origin, 0.2 m in radius, and shut.
gault_status gault_source_def_default(gault_source_def *def, size_t size);

/// Adds a source of `soil`.
gault_status gault_world_add_source(gault_world *world,
                                    const char *name,
                                    gault_soil_id soil,
                                    const gault_source_def *def,
                                    gault_source_id *source);

/// Removes a source. What it has poured stays. Removing its body does so too.
gault_status gault_world_remove_source(gault_world *world, gault_source_id source);

/// The source called `name`.
gault_status gault_world_find_source(const gault_world *world,
                                     const char *name,
                                     gault_source_id *source);

/// Lists the world's sources.
gault_status gault_world_list_sources(const gault_world *world,
                                      gault_source_id *sources,
                                      size_t capacity,
                                      size_t *count);

/// Its name.
gault_status gault_source_get_info(const gault_world *world,
                                   gault_source_id source,
                                   gault_source_info *info,
                                   size_t size);

/// Tells it to pour `rate` kg/s, until it is told otherwise.
gault_status gault_source_command(gault_world *world, gault_source_id source, double rate);

/// Its rate, and what it has poured.
gault_status gault_source_get_report(const gault_world *world,
                                     gault_source_id source,
                                     gault_source_report *report,
                                     size_t size);

/* Signals: numbers by the names that they have in signals.csv and in an FMU ==================== */

/// Names a signal of one world, for as long as its object lasts, whatever else comes and goes.
/// It never grows.
typedef struct {
  uint64_t object;
  uint64_t part;
} gault_signal_id;

/// What a signal is.
typedef struct {
  /// Such as "blade.force[1]".
  char name[GAULT_TEXT_SIZE];
  /// In Modelica's notation, such as "m/s", "N.m" or "1".
  char unit[GAULT_TEXT_SIZE];
  char description[GAULT_TEXT_SIZE];
  /// 1 if the host sets it, or 0.
  int32_t is_input;
  /// Always 0.
  int32_t reserved;
} gault_signal_info;

/// The signal called `name`, such as "blade.force[1]".
gault_status gault_world_find_signal(const gault_world *world,
                                     const char *name,
                                     gault_signal_id *signal);

/// Lists the signals that the world has now: those of each named body, terrain and probe.
gault_status gault_world_list_signals(const gault_world *world,
                                      gault_signal_id *signals,
                                      size_t capacity,
                                      size_t *count);

/// The signal at `index`, from 0, in that list.
gault_status gault_world_get_signal_at(const gault_world *world,
                                       size_t index,
                                       gault_signal_id *signal);

/// Its name, unit and meaning.
gault_status gault_signal_get_info(const gault_world *world,
                                   gault_signal_id signal,
                                   gault_signal_info *info,
                                   size_t size);

/// An output's value after the last step, or an input's for the next.
gault_status gault_signal_get(const gault_world *world, gault_signal_id signal, double *value);

/// Sets an input for the next step. A quaternion may pass through zero as its parts are set; only
/// the step refuses one that stays there.
gault_status gault_signal_set(gault_world *world, gault_signal_id signal, double value);

/// Gets the values of `count` signals.
gault_status gault_world_read_signals(const gault_world *world,
                                      const gault_signal_id *signals,
                                      double *values,
                                      size_t count);

/// Sets `count` inputs, all or none.
gault_status gault_world_write_signals(gault_world *world,
                                       const gault_signal_id *signals,
                                       const double *values,
                                       size_t count);

/// As gault_world_step, while each of `count` inputs changes at its rate, in its unit per second.
/// A coupled body without a mass takes the rates of its velocities as its acceleration, or those of
/// its pose as its velocity if that is all that you give.
gault_status gault_world_step_with_rates(gault_world *world,
                                         double duration,
                                         const gault_signal_id *signals,
                                         const double *rates,
                                         size_t count);

/* Saving a world and going back to it ========================================================== */

/// A world's whole state, in memory. Quicker to take and to restore than its bytes. Threads may
/// share one.
typedef struct gault_snapshot gault_snapshot;

/// Writes all that affects later steps into `state`, as a list of `count` bytes. Asking for the
/// count costs as much as saving, so keep a buffer with room to spare.
gault_status gault_world_save(const gault_world *world,
                              void *state,
                              size_t capacity,
                              size_t *count);

/// Becomes the world that was saved in `size` bytes, and continues as that one did, bit for bit.
///
/// The threads and the log callback stay. If this world saved the state, the ids that it had then
/// are valid; otherwise look them up by name. All heights count as changed.
gault_status gault_world_restore(gault_world *world, const void *state, size_t size);

/// Makes a new world, on one thread, that continues from a saved state. Look its ids up by name.
gault_status gault_world_create_from_state(const void *state, size_t size, gault_world **world);

/// As gault_world_save, to a file. However the process ends, that is the old file or the whole new one.
gault_status gault_world_save_file(const gault_world *world,
                                   const char *path);

/// Reads such a file into a new snapshot, to restore a world from or to make one from.
gault_status gault_snapshot_load(const char *path, gault_snapshot **snapshot);

/// As gault_world_save, into a new snapshot, which may outlive the world.
gault_status gault_snapshot_create(const gault_world *world, gault_snapshot **snapshot);

/// Frees a snapshot. NULL is allowed.
gault_status gault_snapshot_destroy(gault_snapshot *snapshot);

/// As gault_world_restore, from a snapshot, which can be used again.
gault_status gault_world_restore_snapshot(gault_world *world, const gault_snapshot *snapshot);

/// As gault_world_create_from_state, from a snapshot.
gault_status gault_world_create_from_snapshot(const gault_snapshot *snapshot, gault_world **world);

/* Scene files ================================================================================== */

/// A scene file, read and checked, from which any number of worlds can be made. Threads may share
/// one while none of them sets a parameter.
typedef struct gault_scene gault_scene;

/// What a scene says about a run.
typedef struct {
  /// In seconds, or GAULT_UNSET.
  double duration;
  /// Between rows of output (s), or GAULT_UNSET for every step.
  double output_interval;
  /// For gault_scene_read_warning.
  size_t warning_count;
} gault_scene_info;

/// A number of a scene that can be changed before a world is made, as in an FMU.
typedef struct {
  /// Its scene key, such as "soil.sand.cohesion".
  char name[GAULT_TEXT_SIZE];
  /// In Modelica's notation.
  char unit[GAULT_TEXT_SIZE];
  char description[GAULT_TEXT_SIZE];
  /// 1 if it takes only whole numbers, or 0.
  int32_t is_integer;
  double value;
  /// If it picks one of some words, those, parted by spaces, for the values from 0. Otherwise "".
  char choices[GAULT_TEXT_SIZE];
} gault_parameter;

/// Takes one file of a packed scene: its relative `path`, and `size` bytes of `content`. Both last
/// until the callback returns, which it must.
typedef void (*gault_file_callback)(void *user, const char *path, const void *content, size_t size);

/// Reads and checks the scene at `path`, and the files that it names. Each of the `override_count`
/// overrides is "KEY=VALUE", as after --set on the command line.
gault_status gault_scene_load(const char *path,
                              const char *const *overrides,
                              size_t override_count,
                              gault_scene **scene);

/// As gault_scene_load, for the `toml` of a scene that stands at `path`, though no file need be there.
gault_status gault_scene_create_from_text(const char *toml,
                                          const char *path,
                                          const char *const *overrides,
                                          size_t override_count,
                                          gault_scene **scene);

/// Makes a scene like `original`, whose parameters can be set apart from that one's.
gault_status gault_scene_create_copy(const gault_scene *original, gault_scene **scene);

/// Frees a scene. Worlds made from it live on. NULL is allowed.
gault_status gault_scene_destroy(gault_scene *scene);

/// Makes the world that a scene describes. Look its ids up by name.
gault_status gault_world_create_from_scene(const gault_scene *scene, gault_world **world);

/// How long it runs, and how often it is sampled.
gault_status gault_scene_get_info(const gault_scene *scene, gault_scene_info *info, size_t size);

/// The warning at `index`, from 0, as a list of chars whose `count` includes the terminating zero.
/// The log of a world made from the scene gets the warnings too.
gault_status gault_scene_read_warning(const gault_scene *scene,
                                      size_t index,
                                      char *message,
                                      size_t capacity,
                                      size_t *count);

/// Lists its parameters, with their present values.
gault_status gault_scene_list_parameters(const gault_scene *scene,
                                         gault_parameter *parameters,
                                         size_t item_size,
                                         size_t capacity,
                                         size_t *count);

/// Sets a parameter for the worlds made afterwards. Its range is checked when one is made.
gault_status gault_scene_set_parameter(gault_scene *scene, const char *name, double value);

/// Lists the signals of `world` that the scene's [output] table chooses, and all its inputs.
gault_status gault_scene_list_signals(const gault_scene *scene,
                                      const gault_world *world,
                                      gault_signal_id *signals,
                                      size_t capacity,
                                      size_t *count);

/// Hands `callback` each file of a self-contained copy of the scene, overrides applied. Written
/// into one folder, its "scene.toml" loads and runs to the same bits.
gault_status gault_scene_pack(const gault_scene *scene, gault_file_callback callback, void *user);

/* Stepping many worlds in one call ============================================================= */

/// Threads that step worlds side by side. It holds no world, and threads may share one.
typedef struct gault_batch gault_batch;

/// How one world's step went.
typedef struct {
  /// The gault_status that gault_world_step would have returned.
  int32_t status;
  /// Those that wait for gault_world_take_warning.
  uint32_t warning_count;
  /// Why it failed, or "".
  char message[GAULT_TEXT_SIZE];
} gault_step_report;

/// Starts `threads` threads; with 1, the caller's thread does the work.
gault_status gault_batch_create(size_t threads, gault_batch **batch);

/// Frees a batch that no call is using, and joins its threads. NULL is allowed.
gault_status gault_batch_destroy(gault_batch *batch);

/// Calls gault_world_step for each of `count` worlds, after gault_world_follow_paths if
/// `follow_paths` is 1, and fills one of `reports` for each. A world that fails stops no other, and
/// is no failure of this call, so read the reports.
gault_status gault_batch_step(const gault_batch *batch,
                              gault_world *const *worlds,
                              size_t count,
                              double duration,
                              int32_t follow_paths,
                              gault_step_report *reports,
                              size_t item_size);

#ifdef __cplusplus
}
#endif

#endif /* GAULT_H */
