//! The step: Algorithm 1 of Servin, Berglund and Nystedt (2021), around one solver.

use super::{State, World};
use crate::collision::touch_ground;
use crate::error::{Error, ErrorKind, MAX_SPEED, Result, require};
use crate::math::{Load, Vec3};
use crate::parallel::FloatMode;
use crate::rigid::{Contacts, GroundContact, Motion};
use crate::solver::{Problem, Solver};

/// A step shorter than this (s) only moves the clock: its forces would be rounding over nothing.
pub(super) const SHORTEST_STEP: f64 = 1e-9;
/// One call takes no more substeps than this, so that a wrong unit does not look like a hang.
const MAX_SUBSTEPS: f64 = 1e6;

/// What one call of [`World::step`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepStatistics {
    /// Internal steps.
    pub substeps: u32,
    /// Of bodies, in the last internal step.
    pub contacts: u32,
    /// In the bodies' solve, in the last internal step.
    pub rows: u32,
    /// By the direct solver.
    pub factorizations: u32,
    /// Of Gauss–Seidel over the bodies' rows.
    pub sweeps: u32,
    /// Direct solves whose pivoting did not end, and that Gauss–Seidel finished.
    pub fallbacks: u32,
    /// After the step.
    pub particles: u32,
    /// In the last internal step.
    pub particle_contacts: u32,
}

/// Buffers that a step fills anew, kept so that a steady step allocates nothing.
#[derive(Default)]
pub(super) struct Workspace {
    contacts: Contacts,
    problem: Problem,
    solver: Solver,
}

impl World {
    /// Advances exactly `duration` seconds, in equal substeps no longer than the world's `step`.
    /// A duration of zero does nothing.
    pub fn step(&mut self, duration: f64) -> Result<()> {
        let _mode = FloatMode::enter();
        let substeps = self.substeps(duration)?;
        self.state.check_ready()?;
        if duration >= SHORTEST_STEP {
            self.statistics = StepStatistics { substeps, ..StepStatistics::default() };
            self.state.take_inputs(duration);
            let step = duration / f64::from(substeps);
            for index in 0..substeps {
                self.substep(self.state.time + f64::from(index) * step, step)?;
            }
            self.state.publish(duration);
        }
        self.state.advance_clock(duration);
        Ok(())
    }

    pub(super) fn substeps(&self, duration: f64) -> Result<u32> {
        let step = self.state.settings.step;
        require("duration", duration, duration >= 0.0, "zero or a positive number of seconds")?;
        // A host's step that is ours but for rounding must not be taken in two halves.
        let substeps = (duration / step * (1.0 - 1e-6)).ceil().max(1.0);
        if substeps > MAX_SUBSTEPS {
            let why = format!(
                "is {duration:e}; one call may take at most {MAX_SUBSTEPS:e} steps of {step} s"
            );
            return Err(Error::new(ErrorKind::Limit, why).within("duration"));
        }
        Ok(substeps as u32)
    }

    fn substep(&mut self, time: f64, step: f64) -> Result<()> {
        let Self { state, work, .. } = self;
        let gravity = Vec3::from(state.settings.gravity);
        state.bodies.values_mut().for_each(|body| body.follow_path(time, step));
        work.contacts.find_between(&state.bodies, &gravity, step);
        for (key, body) in state.bodies.iter().filter(|(_, body)| body.motion != Motion::Static) {
            for (index, shape) in body.world_shapes().enumerate() {
                let margin = Contacts::margin(body, &shape, &gravity, step);
                for (ground, terrain) in state.terrains.iter() {
                    let modulus = terrain.soil.contact_modulus();
                    touch_ground(&shape, &terrain.columns, margin, true, |touch| {
                        work.contacts.add_ground(&GroundContact {
                            body: key,
                            shape: index,
                            ground,
                            touch,
                            modulus,
                        });
                    });
                }
            }
        }
        work.problem.clear();
        state.bodies.values_mut().for_each(|body| body.add_node(&mut work.problem, &gravity, step));
        work.contacts.add_rows(
            &mut work.problem,
            &state.bodies,
            &state.contacts,
            state.settings.solver.impact_speed,
            step,
        );
        work.solver.step(&mut work.problem, &state.settings.solver, step);
        if !work.problem.is_sane(MAX_SPEED) {
            state.diverged = true;
            return state.check_ready();
        }
        work.contacts.take_solution(&work.problem, &mut state.bodies, &mut state.contacts);
        state
            .bodies
            .values_mut()
            .for_each(|body| body.integrate(&work.problem, &Load::default(), step));
        Ok(())
    }
}

impl State {
    fn check_ready(&self) -> Result<()> {
        if self.diverged {
            let why = format!(
                "the simulation diverged in the step from {} s; restore a saved state, and check masses, speeds and overlaps",
                self.time
            );
            return Err(Error::new(ErrorKind::Diverged, why));
        }
        self.couplings.iter().try_for_each(|(key, coupling)| {
            coupling.input.validate().map_err(|error| error.within(&self.bodies[*key].name))
        })
    }

    fn take_inputs(&mut self, duration: f64) {
        for (key, coupling) in &mut self.couplings {
            if coupling.apply(&mut self.bodies[*key], duration) {
                self.contacts.forget(*key);
                self.tools.entry(*key).and_modify(|tool| tool.lift_out());
            }
        }
    }

    fn publish(&mut self, duration: f64) {
        for body in self.bodies.values_mut() {
            body.wrench = std::mem::take(&mut body.impulse).scaled(1.0 / duration);
        }
        for (key, coupling) in &mut self.couplings {
            coupling.carry_on(&self.bodies[*key]);
        }
    }

    /// Kahan's summation.
    fn advance_clock(&mut self, duration: f64) {
        let wanted = duration + self.time_remainder;
        let time = self.time + wanted;
        self.time_remainder = wanted - (time - self.time);
        self.time = time;
    }
}
