//! Projected Gauss–Seidel, with friction on its true cone.

use super::problem::{Block, Problem, Projection};
use super::system::System;

/// One is exact for a point with one contact, and few have more than two.
const POINT_SWEEPS: usize = 2;

/// Relaxes every block once. Returns the largest change of an impulse over the largest impulse.
pub(super) fn sweep(problem: &Problem, system: &mut System) -> f64 {
    let mut sweep = Sweep { problem, system, change: 0.0, scale: f64::MIN_POSITIVE };
    for block in &problem.blocks {
        match block.projection {
            Projection::Box => {
                (0..block.rows.len()).for_each(|local| sweep.relax_row(block, local))
            }
            Projection::Cone { friction, cohesion, .. } => {
                sweep.relax_row(block, 0);
                let limit = sweep.system.shear_limit(block, friction, cohesion);
                sweep.relax_shear(block, limit);
            }
        }
    }
    sweep.change / sweep.scale
}

/// Solves the contacts of points as if the bodies kept the velocities that they have.
///
/// A point is light and its contact changes from one substep to the next, while a body's motion
/// hardly does. So this finds which contacts stick, slide or open.
pub(super) fn relax_points(problem: &Problem, system: &mut System) {
    for block in (0..POINT_SWEEPS).flat_map(|_| &problem.blocks) {
        let (Projection::Cone { friction, cohesion, .. }, [point, others @ ..]) =
            (block.projection, problem.links_of(block))
        else {
            continue;
        };
        if !problem.nodes[point.node].holds_points {
            continue;
        }
        let mobility = |system: &System, local: usize| {
            let row = point.first_jacobian + local;
            problem.jacobians[row].dot(&system.responses[row])
                + system.terms[block.rows.start + local].softness
        };
        let trial = |system: &System, local: usize, mobility: f64| {
            let term = &system.terms[block.rows.start + local];
            let mut rate =
                problem.jacobians[point.first_jacobian + local].dot(&system.velocities[point.node]);
            for link in others {
                rate += problem.jacobians[link.first_jacobian + local]
                    .dot(&problem.nodes[link.node].velocity);
            }
            term.impulse + (term.target - rate - term.softness * term.impulse) / mobility
        };
        let [lower, upper] = system.terms[block.rows.start].bounds;
        let normal = trial(system, 0, mobility(system, 0)).max(lower).min(upper);
        system.set_impulse(problem, block, 0, normal);
        let (limit, mobility) = (
            system.shear_limit(block, friction, cohesion),
            mobility(system, 1).max(mobility(system, 2)),
        );
        let shear = within(limit, [1, 2].map(|local| trial(system, local, mobility)));
        system.set_impulse(problem, block, 1, shear[0]);
        system.set_impulse(problem, block, 2, shear[1]);
    }
}

#[inline]
fn within(limit: f64, shear: [f64; 2]) -> [f64; 2] {
    let size = (shear[0] * shear[0] + shear[1] * shear[1]).sqrt();
    if size > limit { shear.map(|part| part * (limit / size)) } else { shear }
}

struct Sweep<'a> {
    problem: &'a Problem,
    system: &'a mut System,
    change: f64,
    scale: f64,
}

impl Sweep<'_> {
    /// The row's impulse after a step of its residual over `mobility`.
    #[inline]
    fn trial(&self, block: &Block, local: usize, mobility: f64) -> f64 {
        let term = &self.system.terms[block.rows.start + local];
        let rate = self.system.rate(self.problem, block, local);
        term.impulse + (term.target - rate - term.softness * term.impulse) / mobility
    }

    fn mobility(&self, block: &Block, local: usize) -> f64 {
        let term = &self.system.terms[block.rows.start + local];
        term.mobility + term.softness
    }

    #[inline]
    fn set(&mut self, block: &Block, local: usize, impulse: f64) {
        let old = self.system.terms[block.rows.start + local].impulse;
        self.change = self.change.max((impulse - old).abs());
        self.scale = self.scale.max(impulse.abs());
        self.system.set_impulse(self.problem, block, local, impulse);
    }

    fn relax_row(&mut self, block: &Block, local: usize) {
        let [lower, upper] = self.system.terms[block.rows.start + local].bounds;
        let trial = self.trial(block, local, self.mobility(block, local));
        self.set(block, local, trial.max(lower).min(upper));
    }

    fn relax_shear(&mut self, block: &Block, limit: f64) {
        let mut shear = [0.0; 2];
        if limit > 0.0 {
            // One step length for both rows, or sliding friction would not oppose the slip.
            let mobility = self.mobility(block, 1).max(self.mobility(block, 2));
            shear = within(limit, [1, 2].map(|local| self.trial(block, local, mobility)));
        }
        self.set(block, 1, shear[0]);
        self.set(block, 2, shear[1]);
    }
}
