//! Sorting the particles by grid cell, and cutting the sorted list into blocks.
//!
//! A particle's neighbours then lie in a few runs of the list, which advance with it, so there is no
//! table to fill and no bound on the space.

use super::particles::{Particle, Particles};
use crate::math::Vec3;
use crate::parallel::WIDE;
use std::ops::Range;

/// The widest gap that the grid can see, as a share of the largest radius.
const REACH: f64 = 0.5;
const AXIS_BITS: u32 = 21;
pub(super) const ROW: u64 = 1 << AXIS_BITS;
pub(super) const LAYER: u64 = ROW << AXIS_BITS;
/// A block has at least this many particles, and fewer than four times that are one block.
const BLOCK: usize = 512;
/// Layers are stacked along the axis that is most spread by these weights, which makes blocks small.
/// They differ, so that a square bed keeps its axis.
const FAVOUR: [f64; 3] = [1.0, 0.6, 0.3];

/// Pairs that share a cell: in any grid, which takes seconds, and more for each particle.
const MAX_CELL_PAIRS: [f64; 2] = [1e9, 500.0];

#[derive(Default)]
pub(super) struct Grid {
    /// Each particle's, and then some that are past all.
    pub cells: Vec<u64>,
    /// A place among the particles.
    pub origin: Vec3,
    pub widest_gap: f64,
    order: Vec<(u64, u32)>,
    spare: Vec<Particle>,
}

impl Grid {
    pub fn sort(&mut self, particles: &mut Particles) {
        self.origin = particles[particles.len() / 2].position;
        let (mut largest, mut sum, mut squares) = (0.0, Vec3::zeros(), Vec3::zeros());
        for particle in particles.iter() {
            let offset = particle.position - self.origin;
            largest = if particle.radius > largest { particle.radius } else { largest };
            (sum, squares) = (sum + offset, squares + offset.component_mul(&offset));
        }
        let spread = squares - sum.component_mul(&sum) / particles.len() as f64;
        let slowest = spread.component_mul(&Vec3::from(FAVOUR)).imax();
        let axes = [[0, 2, 1], [1, 2, 0], [2, 1, 0]][slowest];
        self.widest_gap = REACH * largest;
        // A little wider than the reach, so that rounding puts no pair two cells apart.
        let per_metre = 0.999 / (2.0 * largest + self.widest_gap);
        // Those too far from the origin share the outermost cells.
        let half = f64::from(1 << (AXIS_BITS - 1));
        let shift = (self.origin * per_metre).map(|at| half - at.floor());
        let cell = |particle: &Particle| {
            axes.iter().fold(0, |cell, &axis| {
                let at = particle.position[axis] * per_metre + shift[axis];
                cell << AXIS_BITS | u64::from(at.clamp(1.0, 2.0 * half - 3.0) as u32)
            })
        };
        self.cells.clear();
        self.cells.extend(particles.iter().map(cell));
        if !self.cells.is_sorted() {
            self.order.clear();
            self.order.extend(self.cells.drain(..).zip(0..));
            self.order.sort_unstable();
            self.cells.extend(self.order.iter().map(|entry| entry.0));
            self.spare.clear();
            self.spare.extend(self.order.iter().map(|entry| particles[entry.1 as usize]));
            std::mem::swap(&mut self.spare, &mut particles.list);
        }
        self.cells.extend([u64::MAX; WIDE + 1]);
    }

    /// Whether a search would take too long, as when the largest particle's cell holds a bed of the smallest.
    pub fn is_crowded(&self) -> bool {
        let pairs = |cells: &[u64]| (cells.len() as f64).powi(2) / 2.0;
        let most = MAX_CELL_PAIRS[0] + MAX_CELL_PAIRS[1] * self.cells.len() as f64;
        pairs(&self.cells) > most && self.cells.chunk_by(u64::eq).map(pairs).sum::<f64>() > most
    }

    /// Runs of the list such that a particle touches only those of its own and of the ones beside it.
    /// They do not depend on the number of threads.
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let cells = &self.cells[..self.cells.len() - WIDE - 1];
        let least = if cells.len() < 4 * BLOCK { cells.len() } else { BLOCK };
        let from = move |start: usize| {
            let reach = start.checked_sub(1).map_or(0, |last| cells[last] + LAYER + ROW + 1);
            let end = cells.partition_point(|&cell| cell <= reach).max(start + least);
            start..if end + least / 2 > cells.len() { cells.len() } else { end }
        };
        std::iter::successors(Some(from(0)), move |last| {
            (last.end < cells.len()).then(|| from(last.end))
        })
    }
}
