//! Particles whose blocks are too many and too wide to be stored as rows.

use super::problem::{Point, Problem, Vec6};
use crate::math::Mat3;

/// The owner of some of a problem's points. It either finds their forces itself between substeps,
/// or is implicit and takes part in the nodal method, as a [`super::share::Share`] does.
pub(crate) trait Medium {
    /// The fewest substeps that it can follow a `step` in.
    fn substeps(&self, _step: f64) -> u32 {
        1
    }

    fn is_implicit(&self) -> bool {
        false
    }

    /// Sets its points' velocities and accelerations for a substep.
    fn begin(&mut self, _problem: &mut Problem, _step: f64) {}

    /// Takes their new velocities.
    fn end(&mut self, _problem: &Problem, _step: f64) {}

    /// Adds the pairs of nodes that its blocks join, the lower first.
    fn couple(&mut self, _pairs: &mut Vec<[usize; 2]>) {}

    /// Sets its penalties, and gives Jᵀ ρ J: a point's impulse from another's velocity, once for
    /// each pair.
    fn stiffen(&mut self, _add: &mut dyn FnMut(Point, Point, &Mat3)) {}

    /// Adds, by node, the impulses that it would give at the free velocities.
    fn push(&mut self, _impulses: &mut [Vec6]) {}

    /// Moves its blocks to their laws at these velocities. Returns their relative error.
    fn project(&mut self, _velocities: &[Vec6]) -> f64 {
        0.0
    }
}

/// No particles.
impl Medium for () {}
