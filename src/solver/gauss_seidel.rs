//! Projected Gauss–Seidel, with friction on its true cone.

use super::problem::{Block, Problem, Projection};
use super::system::System;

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
            shear = [1, 2].map(|local| self.trial(block, local, mobility));
            let size = (shear[0] * shear[0] + shear[1] * shear[1]).sqrt();
            if size > limit {
                shear = shear.map(|part| part * (limit / size));
            }
        }
        self.set(block, 1, shear[0]);
        self.set(block, 2, shear[1]);
    }
}
