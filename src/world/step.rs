//! The step: Algorithm 1 of Servin, Berglund and Nystedt (2021), around one solver.

use super::boundaries::ParticleStage;
use super::halt::Halt;
use super::headroom::Headroom;
use super::sleep::Islands;
use super::statistics::Stopwatch;
use super::{State, StepStatistics, World};
use crate::error::{Error, ErrorKind, MAX_SPEED, Result, require};
use crate::friction::ContactProblem;
use crate::math::Vec3;
use crate::parallel::{FloatMode, Memory};
use crate::rigid::{Bond, Contacts, Joint};
use crate::solid::Media;
use crate::solver::{Effort, Problem, Solver};
use crate::terrain::Scratch;
use std::ops::ControlFlow;

/// A step shorter than this (s) only moves the clock: its forces would be rounding over nothing.
pub(super) const SHORTEST_STEP: f64 = 1e-9;
/// One call takes no more substeps than this, so that a wrong unit does not look like a hang.
const MAX_SUBSTEPS: f64 = 1e6;

/// A step is at most this share of √(particle width / g).
const PARTICLE_STEP: f64 = 0.25;

/// Buffers that a step fills anew, kept so that a steady step allocates nothing.
#[derive(Default)]
pub(super) struct Workspace {
    pub contacts: Contacts,
    problem: Problem,
    solver: Solver,
    digging: Scratch,
    neighbours: Vec<(Vec3, f64)>,
    pub particles: ParticleStage,
    headroom: Headroom,
    /// Why the world has stopped, until it is restored.
    pub halt: Option<Error>,
    pub islands: Islands,
    pub raised: super::warnings::Raised,
}

impl World {
    /// Advances exactly `duration` seconds, in equal substeps no longer than the world's `step`.
    /// A duration of zero does nothing.
    pub fn step(&mut self, duration: f64) -> Result<()> {
        self.step_with(duration, |_, _| {})
    }

    /// Calls `before` ahead of each substep, with the time from the step's start to its middle.
    pub(crate) fn step_with(
        &mut self,
        duration: f64,
        mut before: impl FnMut(&mut Self, f64),
    ) -> Result<()> {
        let (_mode, _memory) = (FloatMode::enter(), self.memory.as_ref().map(Memory::enter));
        let substeps = self.substeps(duration)?;
        if let Some(halt) = &self.work.halt {
            return Err(halt.clone());
        }
        self.state.check_ready()?;
        if duration >= SHORTEST_STEP {
            self.statistics = StepStatistics { substeps, ..StepStatistics::default() };
            self.state.take_inputs(duration);
            let step = duration / f64::from(substeps);
            for index in 0..substeps {
                before(self, (f64::from(index) + 0.5) * step);
                if let Err(halt) = self.substep(self.state.time + f64::from(index) * step, step) {
                    self.state.diverged = true;
                    return Err(self.work.halt.insert(self.state.explain(halt)).clone());
                }
            }
            self.state.publish(duration);
            (self.statistics.peak_memory, self.statistics.overflows) =
                self.memory.as_ref().map_or((0, 0), Memory::usage);
            self.raise_warnings();
        }
        self.state.advance_clock(duration);
        Ok(())
    }

    /// The residual of the last internal step's solve, by any method, as the exact one measures it.
    pub fn solver_residual(&self) -> Result<f64> {
        let _mode = FloatMode::enter();
        Ok(self.work.solver.residual(self.last_problem()?))
    }

    /// The last internal step's contacts between bodies and with the ground, in SI units. Joints,
    /// motors and bonds are eliminated as that step solved them.
    pub fn contact_problem(&self) -> Result<ContactProblem> {
        let _mode = FloatMode::enter();
        self.work.solver.contact_problem(self.last_problem()?)
    }

    fn last_problem(&self) -> Result<&Problem> {
        let why = if self.statistics.substeps == 0 || self.state.diverged {
            "no step has been solved since the world was made or restored"
        } else if self.state.solids.values().any(|solid| solid.is_implicit()) {
            "an implicit solid's forces are not among a step's rows"
        } else {
            return Ok(&self.work.problem);
        };
        Err(Error::new(ErrorKind::InvalidCall, why))
    }

    pub(crate) fn substeps(&self, duration: f64) -> Result<u32> {
        let step = self.state.longest_step();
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

    fn substep(&mut self, time: f64, step: f64) -> std::result::Result<(), Halt> {
        let Self { state, work, pool, statistics, .. } = self;
        let (mut clock, times) = (Stopwatch::start(), &mut statistics.times);
        state.bodies.values_mut().for_each(|body| body.follow_path(time, step));
        state.drift(step);
        state.pour(&mut work.neighbours, step);
        state.wake_cargoes(step);
        state.convert_soil(&mut work.digging, step)?;
        times.terrain += clock.lap();
        state.touch_solids(step);
        state.follow_patches();
        state.bonds.values_mut().for_each(|bond| bond.measure(&state.bodies));
        state.wake_disturbed(&mut work.islands);
        state.find_contacts(&mut work.contacts, step)?;
        while state.wake_touched(&mut work.islands, &work.contacts) {
            state.find_contacts(&mut work.contacts, step)?;
        }
        times.contacts += clock.lap();
        state.build_rows(&mut work.problem, &mut work.contacts, step);
        times.rows += clock.lap();
        let mut media = Media::new(&mut state.solids, pool, state.settings.particles.simd);
        let effort = work
            .solver
            .step(&mut work.problem, &mut media, &state.settings.solver, step)
            .ok_or(Halt::Matrix)?;
        times.solids += media.seconds;
        times.solve += clock.lap() - media.seconds;
        let is_sane = state.solids.values_mut().all(|solid| solid.rest(step));
        (is_sane && work.problem.is_sane(MAX_SPEED)).then_some(()).ok_or(Halt::Diverged)?;
        state.take_solution(&work.problem, &work.contacts, step);
        times.integration += clock.lap();
        state.compact_terrains(&work.contacts, &work.problem, &mut work.digging, step);
        times.terrain += clock.lap();
        let particle_contacts = work.particles.step(state, pool, step).map_err(Halt::Particles)?;
        times.particle_solve += work.particles.solving_time();
        times.particle_search += clock.lap() - work.particles.solving_time();
        state.integrate(&work.problem, &work.particles, step);
        work.particles.load_bodies(state, step);
        state.follow_beds();
        state.fall_asleep(&mut work.islands, &work.contacts, step);
        times.integration += clock.lap();
        // In real time a step asks the system for nothing.
        let has_room = self.memory.is_some() || work.headroom.remains(state);
        self.count(effort, particle_contacts);
        has_room.then_some(()).ok_or(Halt::Memory)
    }

    fn count(&mut self, effort: Effort, particle_contacts: usize) {
        let Self { state, work, statistics, .. } = self;
        let on_solids: usize = state.solids.values().map(|solid| solid.contact_count()).sum();
        statistics.contacts = (work.contacts.len() + on_solids) as u32;
        statistics.rows = work.problem.row_count() as u32;
        statistics.factorizations = statistics.factorizations.saturating_add(effort.factorizations);
        statistics.sweeps = statistics.sweeps.saturating_add(effort.sweeps);
        statistics.fallbacks = statistics.fallbacks.saturating_add(effort.fallbacks);
        statistics.iterations = statistics.iterations.saturating_add(effort.iterations);
        statistics.unsolved = statistics.unsolved.saturating_add(effort.unsolved);
        statistics.particles = state.particles.len() as u32;
        statistics.particle_contacts = particle_contacts as u32;
    }
}

impl State {
    /// The world's `step`, or less if in that time particles would fall through each other.
    fn longest_step(&self) -> f64 {
        let dug =
            self.terrains.values().map(|terrain| terrain.cell()).filter(|_| !self.tools.is_empty());
        let free = self.particles.iter().filter(|particle| !particle.settles);
        let widths =
            dug.chain(self.source_widths()).chain(free.map(|particle| 2.0 * particle.radius));
        let width = widths.fold(f64::INFINITY, |least, it| if it < least { it } else { least });
        let fall_time = (width / Vec3::from(self.settings.gravity).norm()).sqrt();
        self.settings.step.min(PARTICLE_STEP * fall_time)
    }

    fn check_ready(&self) -> Result<()> {
        if self.diverged {
            return Err(self.explain(Halt::Diverged));
        }
        self.couplings.iter().try_for_each(|(key, coupling)| {
            coupling.input.validate().map_err(|error| error.within(&self.bodies[*key].name))
        })
    }

    fn take_inputs(&mut self, duration: f64) {
        let mut jumped = false;
        for (key, coupling) in &mut self.couplings {
            if coupling.apply(&mut self.bodies[*key], &self.settings.gravity.into(), duration) {
                self.wheels.entry(*key).and_modify(|wheel| wheel.lift_out());
                self.contacts.forget(*key);
                self.solids.values_mut().for_each(|solid| solid.forget(*key));
                self.tools.entry(*key).and_modify(|tool| tool.lift_out());
                jumped = true;
            }
        }
        if jumped {
            self.wake_all();
        }
    }

    /// Moves the bodies to where the stepper forms its rows, or with a negative `step` back again.
    fn drift(&mut self, step: f64) {
        let time = self.settings.solver.lead() * step;
        self.bodies.values_mut().filter(|_| time != 0.0).for_each(|body| body.drift(time));
    }

    fn find_contacts(
        &mut self,
        contacts: &mut Contacts,
        step: f64,
    ) -> std::result::Result<(), Halt> {
        let gravity = Vec3::from(self.settings.gravity);
        let parted = self
            .joints
            .values()
            .filter_map(Joint::parted)
            .chain(self.bonds.values().filter_map(Bond::parted));
        if let ControlFlow::Break(bodies) =
            contacts.find_between(&self.bodies, &self.ignored, parted, &gravity, step)
        {
            return Err(Halt::Bodies(bodies));
        }
        self.tracks
            .values_mut()
            .filter(|track| !track.is_asleep(&self.bodies))
            .for_each(|track| track.find_contacts(contacts, &self.bodies, step));
        self.touch_terrains(contacts, step);
        Ok(())
    }

    fn build_rows(&mut self, problem: &mut Problem, contacts: &mut Contacts, step: f64) {
        let gravity = Vec3::from(self.settings.gravity);
        problem.clear();
        self.joints.values().for_each(|joint| joint.stiffen(&mut self.bodies));
        self.tracks.values().for_each(|track| track.stiffen(&mut self.bodies));
        self.bodies.values_mut().for_each(|body| body.add_node(problem, &gravity, step));
        for joint in self.joints.values_mut().filter(|joint| !joint.is_asleep(&self.bodies)) {
            joint.add_rows(problem, &self.bodies, step);
        }
        self.bonds.values_mut().for_each(|bond| bond.add_rows(problem, &self.bodies, step));
        self.power.add_rows(problem, &self.bodies, &self.joints, step);
        for track in self.tracks.values_mut().filter(|track| !track.is_asleep(&self.bodies)) {
            track.add_rows(problem, &self.bodies, step);
        }
        contacts.add_rows(
            problem,
            &self.bodies,
            &self.contacts,
            self.settings.solver.impact_speed,
            step,
        );
        self.solids.values_mut().for_each(|solid| solid.add_rows(problem, &self.bodies, step));
        for (body, tool) in &mut self.tools {
            tool.add_rows(problem, &self.bodies[*body], &gravity, step);
        }
        self.burials.iter_mut().for_each(|(body, it)| it.add_rows(problem, &self.bodies[*body]));
        self.wheels
            .iter_mut()
            .for_each(|(body, it)| it.add_rows(problem, &self.bodies[*body], step));
        self.add_cargo_rows(problem, step);
    }

    fn take_solution(&mut self, problem: &Problem, contacts: &Contacts, step: f64) {
        self.bodies.values_mut().for_each(|body| body.take_solution(problem, step));
        for joint in self.joints.values_mut() {
            match joint.is_asleep(&self.bodies) {
                true => joint.keep_effort(step),
                false => joint.take_solution(problem),
            }
        }
        self.bonds
            .values_mut()
            .for_each(|bond| bond.take_solution(problem, &mut self.bodies, step));
        self.power.take_solution(problem, &mut self.joints, step);
        for track in self.tracks.values_mut().filter(|track| !track.is_asleep(&self.bodies)) {
            track.take_solution(problem);
        }
        contacts.take_solution(problem, &mut self.bodies, &mut self.contacts, step);
        for solid in self.solids.values_mut() {
            solid.take_solution(problem, &mut self.bodies, step);
        }
        for (body, tool) in &mut self.tools {
            tool.take_solution(problem, &mut self.bodies[*body], step);
        }
        for (body, burial) in &mut self.burials {
            burial.take_solution(problem, &mut self.bodies[*body], step);
        }
        for (body, wheel) in &mut self.wheels {
            wheel.take_solution(problem, &mut self.bodies[*body], step);
        }
        self.take_cargo_solution(problem, step);
    }

    fn integrate(&mut self, problem: &Problem, particles: &ParticleStage, step: f64) {
        for (index, body) in self.bodies.values_mut().enumerate() {
            body.integrate(problem, &particles.impulse_on(index, &body.origin()), step);
        }
        self.drift(-step);
        self.tools.iter_mut().for_each(|(body, tool)| tool.count_work(&self.bodies[*body]));
        self.joints.values_mut().for_each(|joint| joint.measure(&self.bodies, step));
        self.power.follow_pistons(&self.joints);
    }

    fn publish(&mut self, duration: f64) {
        self.tools.values_mut().for_each(|tool| tool.publish(duration));
        self.joints.values_mut().for_each(|joint| joint.publish(duration));
        self.power.publish(duration);
        for body in self.bodies.values_mut() {
            body.wrench = std::mem::take(&mut body.impulse).scaled(1.0 / duration);
            body.belt.iter_mut().for_each(|belt| belt.publish(duration));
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
