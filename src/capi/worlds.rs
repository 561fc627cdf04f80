//! Making and stepping a world.

use super::friction::friction_solver;
use super::guard::guard;
use super::handle::{destroy_world, gault_log_callback, gault_world, with_hosted, with_world};
use super::pointers::{self, Buffer, Def, Out, create, put_default};
use super::status::{Outcome, gault_status};
use super::values::{check_reserved, choice, flag, gault_vec3, narrow};
use crate::{
    ParticleSolverDef, RealTimeDef, SimulationDef, SolverDef, SolverMethod, StepStatistics,
    Stepper, World,
};
use std::ffi::{c_char, c_void};

/// How the bodies' constraints are shared between the direct and the iterative solver.
#[repr(C)]
pub enum gault_solver_method {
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
}

/// How bodies are taken through a step.
#[repr(C)]
pub enum gault_stepper {
    /// Contacts are stiff, damped springs, and a gap closes exactly.
    GAULT_STEPPER_SPOOK = 0,
    /// The theta scheme. Contacts between bodies are rigid, and hold velocities.
    GAULT_STEPPER_MOREAU_JEAN = 1,
    /// Contacts between bodies are rigid, and hold positions.
    GAULT_STEPPER_SCHATZMAN_PAOLI = 2,
}

use gault_solver_method::*;
use gault_stepper::*;

/// The settings of a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_simulation_def {
    pub struct_size: usize,
    /// The longest internal step (s).
    pub step: f64,
    /// The time at which the world starts (s), on the clock that paths use.
    pub start_time: f64,
    /// In m/s^2. Terrain takes z to be up.
    pub gravity: gault_vec3,
    /// Of the sizes and places of new particles.
    pub seed: u64,
    /// Bodies that hold or touch each other leave the solve once all have been slower than
    /// sleep_speed for this long (s), until something disturbs them. With 0, none does.
    pub sleep_time: f64,
    /// Of a body's fastest point (m/s).
    pub sleep_speed: f64,
    /// A gault_solver_method.
    pub solver_method: i32,
    /// A gault_stepper.
    pub solver_stepper: i32,
    /// The most Gauss-Seidel sweeps in a pass, or in a step of the iterative method.
    pub solver_iterations: usize,
    /// The most times that a step goes from the direct solver to Gauss-Seidel.
    pub solver_passes: usize,
    /// 1 if the direct solver has the last word when the passes end unconverged, or 0.
    pub solver_final_direct_pass: i32,
    /// A gault_friction_solver, for the exact method.
    pub solver_friction_solver: i32,
    /// Of the exact method's residual.
    pub solver_tolerance: f64,
    /// Of the exact method, in a step.
    pub solver_max_iterations: usize,
    /// Of the Moreau-Jean scheme: from 0.5, which keeps energy, to 1, which damps most.
    pub solver_theta: f64,
    /// Bodies that meet more slowly than this (m/s) do not bounce.
    pub solver_impact_speed: f64,
    /// The longest substep of the particles' solver (s).
    pub particles_substep: f64,
    /// Gauss-Seidel sweeps in such a substep.
    pub particles_iterations: usize,
    /// The most particles in the world. At the limit, dug soil stays fluidised.
    pub particles_max_count: usize,
    /// Dug or poured soil that has lain still in a body for this long (s) leaves the solve until it
    /// is disturbed. With 0, none does.
    pub particles_park_time: f64,
    /// 1 to use the processor's vector instructions, or 0.
    pub particles_simd: i32,
    /// Always 0.
    pub reserved: i32,
    /// The bytes that the world takes as it is made, so that no step asks the system for any. With 0
    /// it takes none, and real_time_max_slides does not hold.
    pub real_time_memory: usize,
    /// The most columns of a terrain that an internal step looks at for slides. The rest wait.
    pub real_time_max_slides: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_simulation_def {}

impl Default for gault_simulation_def {
    fn default() -> Self {
        Self::of(&SimulationDef::default())
    }
}

impl gault_simulation_def {
    fn of(def: &SimulationDef) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            step: def.step,
            start_time: def.start_time,
            gravity: def.gravity.into(),
            seed: def.seed,
            sleep_time: def.sleep_time,
            sleep_speed: def.sleep_speed,
            solver_method: match def.solver.method {
                SolverMethod::Auto => GAULT_SOLVER_AUTO,
                SolverMethod::Direct => GAULT_SOLVER_DIRECT,
                SolverMethod::Split => GAULT_SOLVER_SPLIT,
                SolverMethod::Iterative => GAULT_SOLVER_ITERATIVE,
                SolverMethod::Nodal => GAULT_SOLVER_NODAL,
                SolverMethod::Exact => GAULT_SOLVER_EXACT,
            } as i32,
            solver_stepper: def.solver.stepper as i32,
            solver_friction_solver: def.solver.friction_solver as i32,
            solver_theta: def.solver.theta,
            solver_tolerance: def.solver.tolerance,
            solver_max_iterations: def.solver.max_iterations as usize,
            solver_iterations: def.solver.iterations as usize,
            solver_passes: def.solver.passes as usize,
            solver_final_direct_pass: def.solver.final_direct_pass.into(),
            solver_impact_speed: def.solver.impact_speed,
            particles_substep: def.particles.substep,
            particles_iterations: def.particles.iterations as usize,
            particles_simd: def.particles.simd.into(),
            particles_park_time: def.particles.park_time,
            particles_max_count: def.particles.max_count as usize,
            reserved: 0,
            real_time_memory: def.real_time.as_ref().map_or(0, |it| it.memory as usize),
            real_time_max_slides: def.real_time.clone().unwrap_or_default().max_slides as usize,
        }
    }

    fn translate(self) -> Outcome<SimulationDef> {
        check_reserved(self.reserved)?;
        let methods = [
            (GAULT_SOLVER_AUTO as i32, SolverMethod::Auto),
            (GAULT_SOLVER_DIRECT as i32, SolverMethod::Direct),
            (GAULT_SOLVER_SPLIT as i32, SolverMethod::Split),
            (GAULT_SOLVER_ITERATIVE as i32, SolverMethod::Iterative),
            (GAULT_SOLVER_NODAL as i32, SolverMethod::Nodal),
            (GAULT_SOLVER_EXACT as i32, SolverMethod::Exact),
        ];
        let steppers = [
            (GAULT_STEPPER_SPOOK as i32, Stepper::Spook),
            (GAULT_STEPPER_MOREAU_JEAN as i32, Stepper::MoreauJean),
            (GAULT_STEPPER_SCHATZMAN_PAOLI as i32, Stepper::SchatzmanPaoli),
        ];
        Ok(SimulationDef {
            step: self.step,
            start_time: self.start_time,
            gravity: self.gravity.into(),
            seed: self.seed,
            sleep_time: self.sleep_time,
            sleep_speed: self.sleep_speed,
            solver: SolverDef {
                method: choice(
                    "solver_method",
                    self.solver_method,
                    "gault_solver_method",
                    methods,
                )?,
                iterations: narrow(self.solver_iterations),
                passes: narrow(self.solver_passes),
                final_direct_pass: flag("solver_final_direct_pass", self.solver_final_direct_pass)?,
                impact_speed: self.solver_impact_speed,
                stepper: choice("solver_stepper", self.solver_stepper, "gault_stepper", steppers)?,
                theta: self.solver_theta,
                friction_solver: friction_solver(
                    "solver_friction_solver",
                    self.solver_friction_solver,
                )?,
                tolerance: self.solver_tolerance,
                max_iterations: narrow(self.solver_max_iterations),
            },
            particles: ParticleSolverDef {
                substep: self.particles_substep,
                iterations: narrow(self.particles_iterations),
                max_count: narrow(self.particles_max_count),
                park_time: self.particles_park_time,
                simd: flag("particles_simd", self.particles_simd)?,
            },
            real_time: (self.real_time_memory > 0).then(|| RealTimeDef {
                memory: self.real_time_memory as f64,
                max_slides: narrow(self.real_time_max_slides),
            }),
        })
    }
}

/// What the last call of gault_world_step did.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_statistics {
    /// Internal steps.
    pub substeps: u64,
    /// Of bodies, in the last internal step.
    pub contacts: u64,
    /// In the bodies' solve, in the last internal step.
    pub rows: u64,
    /// By the direct solver.
    pub factorizations: u64,
    /// Of Gauss-Seidel over the bodies' rows.
    pub sweeps: u64,
    /// Direct solves that did not end or were too large, and that a cheaper method finished.
    pub fallbacks: u64,
    /// Those that are awake after the step; those parked in a body do not count.
    pub particles: u64,
    /// In the last internal step.
    pub particle_contacts: u64,
    /// Of the exact method.
    pub iterations: u64,
    /// Its solves that missed the tolerance, and went on with the best that they had.
    pub unsolved: u64,
    /// The most bytes of its real_time_memory that the world has used at once, in any step.
    pub peak_memory: u64,
    /// Allocations, in any step, that did not fit there and came from the system.
    pub overflows: u64,
    /// Seconds on the wall clock, over all internal steps, in cutting, converting, sliding and
    /// compacting soil, and in wheels' ruts.
    pub terrain_time: f64,
    /// In finding the bodies' contacts.
    pub contacts_time: f64,
    /// In building their rows.
    pub rows_time: f64,
    /// In solving those, with any implicit solids.
    pub solve_time: f64,
    /// In the substeps of fast solids.
    pub solids_time: f64,
    /// In sorting particles, and finding their contacts.
    pub particle_search_time: f64,
    /// In solving those.
    pub particle_solve_time: f64,
    /// In moving the bodies, weighing loads, and sleep.
    pub integration_time: f64,
}

impl gault_statistics {
    fn of(step: &StepStatistics) -> Self {
        Self {
            substeps: step.substeps.into(),
            contacts: step.contacts.into(),
            rows: step.rows.into(),
            factorizations: step.factorizations.into(),
            sweeps: step.sweeps.into(),
            fallbacks: step.fallbacks.into(),
            iterations: step.iterations.into(),
            unsolved: step.unsolved.into(),
            peak_memory: step.peak_memory,
            overflows: step.overflows,
            terrain_time: step.times.terrain,
            contacts_time: step.times.contacts,
            rows_time: step.times.rows,
            solve_time: step.times.solve,
            solids_time: step.times.solids,
            particle_search_time: step.times.particle_search,
            particle_solve_time: step.times.particle_solve,
            integration_time: step.times.integration,
            particles: step.particles.into(),
            particle_contacts: step.particle_contacts.into(),
        }
    }
}

/// Steps of 1/60 s, under the Earth's gravity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_simulation_def_default(
    def: *mut gault_simulation_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Makes an empty world that runs on the caller's thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_create(
    def: *const gault_simulation_def,
    world: *mut *mut gault_world,
) -> gault_status {
    let make = || Ok(gault_world::new(World::new(&pointers::def("def", def)?.translate()?)?, &[]));
    guard(|| create("world", world, make))
}

/// Frees a world and joins its threads. NULL is allowed. It fails only on a world that is busy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_destroy(world: *mut gault_world) -> gault_status {
    guard(|| destroy_world(world))
}

/// Sends the world's messages to `callback`, or nowhere for NULL. Warnings raised while it had
/// none, those of its scene too, arrive at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_set_log(
    world: *mut gault_world,
    callback: gault_log_callback,
    user: *mut c_void,
) -> gault_status {
    with_hosted(world, |hosted| {
        hosted.log = (callback, user);
        Ok(())
    })
}

/// Takes the oldest warning that no callback has had, as a list of chars whose `count` includes the
/// terminating zero. That is 0 if there is none. A warning that is only counted stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_take_warning(
    world: *mut gault_world,
    message: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_hosted(world, |hosted| {
        let buffer = Buffer::new("message", message.cast::<u8>(), capacity, count)?;
        let warnings = hosted.warnings();
        let Some(oldest) = warnings.first() else { return buffer.copy(&[]) };
        buffer.fill(oldest.len() + 1, oldest.bytes().chain([0]))?;
        if !message.is_null() {
            warnings.remove(0);
        }
        Ok(())
    })
}

/// Sets how many threads share a step's work; 1 at first. Results are the same for any number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_set_threads(
    world: *mut gault_world,
    threads: usize,
) -> gault_status {
    with_world(world, |world| Ok(world.set_threads(threads)?))
}

/// How many threads share a step's work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_get_threads(
    world: *const gault_world,
    threads: *mut usize,
) -> gault_status {
    with_world(world, |world| Out::new("threads", threads)?.put(world.threads()))
}

/// The settings that the world was made with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_get_def(
    world: *const gault_world,
    def: *mut gault_simulation_def,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("def", def, size)?.put_def(gault_simulation_def::of(world.settings()))
    })
}

/// Drives each coupled body that has a path along it, and commands each motor and part that has a
/// table from it, for a coming step of `duration` seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_follow_paths(
    world: *mut gault_world,
    duration: f64,
) -> gault_status {
    with_world(world, |world| Ok(world.follow_paths(duration)?))
}

/// Advances exactly `duration` seconds, in equal substeps no longer than the world's `step`.
/// Zero does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_step(world: *mut gault_world, duration: f64) -> gault_status {
    with_world(world, |world| Ok(world.step(duration)?))
}

/// The simulated time (s).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_get_time(
    world: *const gault_world,
    time: *mut f64,
) -> gault_status {
    with_world(world, |world| Out::new("time", time)?.put(world.time()))
}

/// What the last step did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_get_statistics(
    world: *const gault_world,
    statistics: *mut gault_statistics,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("statistics", statistics, size)?.put(gault_statistics::of(world.statistics()))
    })
}
