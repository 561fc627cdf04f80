//! Constraints in, impulses out. Knows no soil, no joint and no shape.
//!
//! A [`Problem`] holds physical values. [`stepper`] turns them into one step's complementarity
//! problem, and [`Solver`] splits that between [`direct`] and [`gauss_seidel`].

mod block_cholesky;
mod dense;
mod direct;
mod exact;
mod export;
mod gauss_seidel;
mod medium;
mod mlcp;
mod moreau_jean;
mod nodal;
mod problem;
mod schatzman_paoli;
mod share;
mod six;
mod spook;
mod stepper;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use medium::Medium;
pub(crate) use problem::{BlockId, Law, NodeId, Point, Problem, Projection, Row, Vec6, jacobian};
pub(crate) use spook::{DAMPING_STEPS, upsilon};

pub use stepper::Stepper;

use crate::error::{Result, in_range};
use crate::friction::{ContactProblem, ExactDef, FrictionSolver};
use crate::sparse::Allowance;
use direct::Direct;
use nodal::{Nodal, PRODUCT_WORK};
use serde::{Deserialize, Serialize};
use system::System;

/// Up to this many contacts, `Auto` solves friction directly; pivoting slows quickly beyond.
const DIRECT_FRICTION_CONTACTS: usize = 200;
/// Above this many contacts, `Auto` iterates on everything (Nordberg and Servin 2018, §4.2.1).
const DIRECT_NORMAL_CONTACTS: usize = 1000;
/// Above this many rows that are not contacts, as with a track, `Auto` takes the nodal method.
const NODAL_JOINT_ROWS: usize = 200;
/// It does not if a factorisation takes more products than this for each node, as in a deep pile.
const NODAL_PRODUCTS: f64 = 1000.0;
/// What each of the settings' `passes` adds to a step's allowance: a second or two.
const PASS_WORK: f64 = 1.5e9;
/// An implicit medium has a pass in each substep whatever the allowance, if they come to no more.
const MAX_MEDIUM_WORK: f64 = 2e10;
/// Above this many rows, even ordering them may take long, so their nodes are ordered first.
const MANY_ROWS: usize = 20_000;
/// A sweep that changes no impulse by more than this share of the largest has converged.
const TOLERANCE: f64 = 1e-7;
/// Of the nodal method, where it stands in for the exact one.
const MEDIUM_PASSES: u32 = 20;
/// The iterative method spends its sweeps in substeps of this many.
const SWEEPS_PER_SUBSTEP: u32 = 3;

/// How the bodies' constraints are shared between the direct and the iterative solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SolverMethod {
    /// `Direct` up to 200 contacts, `Split` up to 1000, and `Iterative` above.
    #[default]
    Auto,
    /// Everything directly; Gauss–Seidel only updates the bounds on friction.
    Direct,
    /// Normal forces and soil wedges directly, friction between bodies by Gauss–Seidel.
    Split,
    /// Everything by Gauss–Seidel, in substeps.
    Iterative,
    /// Joints directly and contacts by iteration, in one matrix over the bodies' velocities.
    Nodal,
    /// Everything to the `tolerance`, by the `friction_solver`.
    Exact,
}

/// Settings of the solver for bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolverDef {
    /// Which solver gets which constraints.
    pub method: SolverMethod,
    /// The most Gauss–Seidel sweeps in a pass, or in a step of the iterative method.
    pub iterations: u32,
    /// The most times that a step goes from the direct solver to Gauss–Seidel.
    pub passes: u32,
    /// Whether the direct solver has the last word when the passes end unconverged.
    pub final_direct_pass: bool,
    /// Bodies that meet more slowly than this (m/s) do not bounce under SPOOK.
    pub impact_speed: f64,
    /// How bodies are taken through a step.
    pub stepper: Stepper,
    /// Of the Moreau–Jean scheme: from 0.5, which keeps energy, to 1, which damps most.
    pub theta: f64,
    /// Of the exact method.
    pub friction_solver: FrictionSolver,
    /// Of the exact method's residual.
    pub tolerance: f64,
    /// Of the exact method, in a step.
    pub max_iterations: u32,
}

impl Default for SolverDef {
    fn default() -> Self {
        Self {
            method: SolverMethod::Auto,
            iterations: 30,
            passes: 4,
            final_direct_pass: true,
            impact_speed: 0.2,
            stepper: Stepper::Spook,
            theta: 0.5,
            friction_solver: FrictionSolver::Auto,
            tolerance: ExactDef::default().tolerance,
            max_iterations: 2000,
        }
    }
}

impl SolverDef {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("iterations", self.iterations.into(), 1.0..=10_000.0)?;
        in_range("passes", self.passes.into(), 1.0..=100.0)?;
        in_range("impact_speed", self.impact_speed, 0.0..=1e3)?;
        in_range("theta", self.theta, 0.5..=1.0)?;
        self.exact().validate()
    }

    fn exact(&self) -> ExactDef {
        ExactDef {
            solver: self.friction_solver,
            tolerance: self.tolerance,
            max_iterations: self.max_iterations,
        }
    }

    /// The share of a step that bodies move at their old velocities, before their rows are formed.
    pub(crate) fn lead(&self) -> f64 {
        if self.stepper == Stepper::MoreauJean { 1.0 - self.theta } else { 0.0 }
    }
}

/// The work of one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub factorizations: u32,
    pub sweeps: u32,
    /// Solves that were cut short or left to a cheaper method.
    pub fallbacks: u32,
    /// Of the exact method, and its solves that missed the tolerance.
    pub iterations: u32,
    pub unsolved: u32,
    allowance: Allowance,
}

/// Buffers and the symbolic factorisation. None of it affects a result, so none of it is saved.
#[derive(Default)]
pub(crate) struct Solver {
    system: System,
    direct: Direct,
    nodal: Nodal,
    effort: Effort,
}

impl Solver {
    /// Advances the nodes' velocities by `step`, and leaves each row's force in it. The Jacobians
    /// hold through any substeps that the `medium` needs. `None`, with nothing advanced, if that is
    /// implicit and the matrix too large.
    pub fn step(
        &mut self,
        problem: &mut Problem,
        medium: &mut dyn Medium,
        settings: &SolverDef,
        step: f64,
    ) -> Option<Effort> {
        let allowance = Allowance(PASS_WORK * f64::from(settings.passes));
        self.effort = Effort { allowance, ..Effort::default() };
        self.system.prepare(problem);
        let preferred = self.prefer(settings.method, problem, medium);
        let method = self.assemble(preferred, problem, medium, step)?;
        self.effort.fallbacks += u32::from(preferred == settings.method && method != preferred);
        let is_denied = settings.method == SolverMethod::Exact && method != SolverMethod::Exact;
        let mut settings = SolverDef { method, ..settings.clone() };
        if is_denied {
            // An implicit medium has no rows, so the most that can be done is to let its method converge.
            settings.passes = settings.passes.max(MEDIUM_PASSES);
        }
        if settings.stepper == Stepper::Spook
            && problem.rows.iter().any(|row| row.rebound.is_some())
        {
            spook::form_impact(problem, &mut self.system, step);
            self.solve(problem, &mut (), &settings);
            spook::finish_impact(problem, &self.system);
        }
        let mut substeps = medium.substeps(step);
        if method == SolverMethod::Iterative && problem.nodes.len() > problem.point_nodes {
            substeps = substeps.max(settings.iterations.div_ceil(SWEEPS_PER_SUBSTEP));
            settings.iterations = settings
                .iterations
                .div_ceil(substeps)
                .max(settings.iterations.min(SWEEPS_PER_SUBSTEP));
        } else if !medium.is_implicit() {
            // A substep starts so near its answer that the step's passes can be shared out.
            settings.passes = ((settings.passes + substeps / 2) / substeps).max(1);
        }
        let substep = step / f64::from(substeps);
        // Damping keeps the time of the whole step, or unconverged substeps would ring.
        let upsilon = upsilon(spook::DAMPING_STEPS * f64::from(substeps));
        for _ in 0..substeps {
            medium.begin(problem, substep);
            stepper::form_step(problem, &mut self.system, &settings, substep, upsilon);
            self.solve(problem, medium, &settings);
            stepper::finish_step(problem, &self.system, substep);
            medium.end(problem, substep);
        }
        Some(self.effort)
    }

    /// Of the `problem` that it has last stepped, by whichever method.
    pub fn residual(&self, problem: &Problem) -> f64 {
        exact::Posed::new(problem, &self.system).residual()
    }

    /// That step's contacts alone.
    pub fn contact_problem(&self, problem: &Problem) -> Result<ContactProblem> {
        export::contact_problem(&exact::Posed::new(problem, &self.system))
    }

    fn solve(&mut self, problem: &Problem, medium: &mut dyn Medium, settings: &SolverDef) {
        let SolverDef { method, iterations: sweeps, .. } = *settings;
        if method != SolverMethod::Nodal || problem.rows.is_empty() {
            self.system.apply_impulses(problem, |_| true);
        }
        if problem.rows.is_empty() && !medium.is_implicit() {
            return;
        }
        if method == SolverMethod::Iterative {
            self.iterate(problem, sweeps);
            return;
        }
        if method == SolverMethod::Exact {
            let (residual, iterations) = exact::solve(problem, &mut self.system, &settings.exact());
            self.effort.iterations = self.effort.iterations.saturating_add(iterations);
            self.effort.unsolved += u32::from(residual > settings.tolerance);
            return;
        }
        if method == SolverMethod::Nodal {
            if !self.nodal.solve(problem, medium, &mut self.system, settings, &mut self.effort) {
                self.effort.fallbacks += 1;
                self.system.apply_impulses(problem, |_| true);
                self.iterate(problem, sweeps);
            }
            return;
        }
        for _ in 0..settings.passes {
            self.solve_directly(problem, sweeps);
            if self.iterate(problem, sweeps) {
                return;
            }
        }
        if settings.final_direct_pass {
            self.solve_directly(problem, sweeps);
        }
    }

    fn solve_directly(&mut self, problem: &Problem, sweeps: u32) {
        let outcome = self.direct.solve(problem, &mut self.system, &mut self.effort.allowance);
        self.effort.factorizations += outcome.factorizations;
        if !outcome.solved {
            self.effort.fallbacks += 1;
            self.iterate(problem, sweeps);
        }
    }

    /// Returns whether the impulses were a solution already.
    fn iterate(&mut self, problem: &Problem, sweeps: u32) -> bool {
        for sweep in 0..sweeps {
            self.effort.sweeps += 1;
            if gauss_seidel::sweep(problem, &mut self.system) <= TOLERANCE {
                return sweep == 0;
            }
        }
        false
    }

    /// Makes the matrix of the `preferred` method, or if that is too large, of the next that is not.
    fn assemble(
        &mut self,
        preferred: SolverMethod,
        problem: &Problem,
        medium: &mut dyn Medium,
        step: f64,
    ) -> Option<SolverMethod> {
        if matches!(preferred, SolverMethod::Iterative | SolverMethod::Exact) {
            return Some(preferred);
        }
        if preferred != SolverMethod::Nodal {
            // Rows take more to factorise than the nodes that they join.
            let is_hopeless = problem.rows.len() > MANY_ROWS
                && PRODUCT_WORK * self.nodal.analyse(problem, medium) > mlcp::MAX_WORK;
            let with_friction = preferred == SolverMethod::Direct;
            if !is_hopeless && self.direct.assemble(problem, &self.system, with_friction) {
                return Some(preferred);
            }
            self.nodal.analyse(problem, medium);
        }
        let is_implicit = medium.is_implicit();
        let allowance = match is_implicit {
            true => Allowance(MAX_MEDIUM_WORK / f64::from(medium.substeps(step))),
            false => self.effort.allowance,
        };
        if allowance.covers(self.nodal.work_of_pass()) && self.nodal.reserve() {
            self.nodal.assemble(problem);
            return Some(SolverMethod::Nodal);
        }
        (!is_implicit).then_some(SolverMethod::Iterative)
    }

    /// The method that suits the problem. If that is the nodal one, its nodes are then ordered.
    fn prefer(
        &mut self,
        wanted: SolverMethod,
        problem: &Problem,
        medium: &mut dyn Medium,
    ) -> SolverMethod {
        if medium.is_implicit() || wanted == SolverMethod::Nodal {
            self.nodal.analyse(problem, medium);
            return SolverMethod::Nodal;
        }
        if wanted != SolverMethod::Auto {
            return wanted;
        }
        let (contacts, has_points) = (problem.contacts(), problem.point_nodes > 0);
        let jointed = problem.rows.len() - 3 * contacts;
        let is_chain = jointed > NODAL_JOINT_ROWS && contacts > 0;
        let limit = NODAL_PRODUCTS * problem.nodes.len() as f64;
        if has_points && problem.point_nodes == problem.nodes.len() {
            // Each point then answers for itself.
            SolverMethod::Iterative
        } else if (is_chain || has_points || (jointed > 0 && contacts > DIRECT_FRICTION_CONTACTS))
            && self.nodal.analyse(problem, medium) < limit
        {
            SolverMethod::Nodal
        } else if contacts <= DIRECT_FRICTION_CONTACTS {
            SolverMethod::Direct
        } else if contacts <= DIRECT_NORMAL_CONTACTS {
            SolverMethod::Split
        } else {
            SolverMethod::Iterative
        }
    }
}
