//! The frictional contact problem on the true cone, and its solvers. Knows no body and no step.

mod global;
mod law;
mod lu;
mod one_contact;
mod problem;
mod reduced;
mod search;
mod solvers;
mod standalone;

pub(crate) use global::{Contact, Global, Side};
pub(crate) use law::Law;
pub(crate) use problem::Delassus;
pub(crate) use reduced::Reduced;
pub use solvers::FrictionSolver;
pub use standalone::{ContactProblem, ContactSolution};

use crate::error::{Result, in_range};
use crate::math::Vec3;
use crate::sparse::Allowance;
use problem::{Problem, norm};
use search::Search;

/// What each of `max_iterations` allows for factorising. Past that, only sweeps and projections go on.
const ITERATION_WORK: f64 = 5e6;

/// How a frictional contact problem is solved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExactDef {
    /// Which solver.
    pub solver: FrictionSolver,
    /// Of the residual, |r − P(r − û)| / |q|.
    pub tolerance: f64,
    /// Sweeps, projections and Newton steps count as one each.
    pub max_iterations: u32,
}

impl Default for ExactDef {
    fn default() -> Self {
        Self { solver: FrictionSolver::Auto, tolerance: 1e-8, max_iterations: 100_000 }
    }
}

impl ExactDef {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("tolerance", self.tolerance, 1e-16..=1.0)?;
        in_range("max_iterations", self.max_iterations.into(), 1.0..=1e9)
    }
}

/// Replaces the guess in `reactions` with the best that is found. Returns its residual, and the
/// iterations that were taken.
pub(crate) fn solve(
    delassus: &dyn Delassus,
    free: &[Vec3],
    laws: &[Law],
    def: &ExactDef,
    reactions: &mut Vec<Vec3>,
) -> (f64, u32) {
    let diagonal: Vec<_> = (0..laws.len()).map(|contact| delassus.diagonal(contact)).collect();
    let problem = Problem { delassus, diagonal: &diagonal, free, laws, softening: 0.0 };
    let scale = Some(norm(free)).filter(|&it| it > 0.0).unwrap_or(1.0);
    let mut lu = lu::Lu::within(Allowance(ITERATION_WORK * f64::from(def.max_iterations)));
    // A little under, so that another's rounding does not find it over.
    let mut search =
        Search::new(problem, reactions, 0.99 * def.tolerance * scale, def.max_iterations, &mut lu);
    def.solver.method()(&mut search);
    *reactions = search.best;
    (search.least_error / scale, search.iterations)
}
