//! Finding the particles' contacts.
//!
//! Particles are sorted by grid cell, x fastest. A particle's neighbours then lie in a few runs of
//! the sorted list, which advance with it, so there is no table to fill and no bound on the space.

use super::contact::{Boundaries, Contact, Grain, Wall};
use super::particles::{Particle, Particles, WALL};
use crate::math::Vec3;
use rayon::prelude::*;

/// Contacts are kept across a gap of this share of the radius, which the step may yet close.
const SKIN: f64 = 0.1;
/// The widest gap that the grid can see, as a share of the largest radius.
const REACH: f64 = 0.5;
const AXIS_BITS: u32 = 21;
/// Particles are searched in runs of this many, however many threads there are.
const RUN: usize = 1024;

/// A wall, and the point at which it is touched.
pub(super) struct WallTouch {
    pub wall: Wall,
    pub point: Vec3,
}

#[derive(Default)]
pub(super) struct Search {
    /// Between particles, then with walls; each part in the order of its first particle.
    pub contacts: Vec<Contact>,
    /// Beside the last contacts.
    pub walls: Vec<WallTouch>,
    order: Vec<(u64, u32)>,
    spare: Vec<Particle>,
    /// Cell, centre and radius, packed tightly for the inner loop.
    spheres: Vec<(u64, Vec3, f64)>,
    runs: Vec<Vec<Contact>>,
    widest_gap: f64,
}

impl Search {
    pub fn sort(&mut self, particles: &mut Particles) {
        let largest = particles.iter().map(|particle| particle.radius).fold(0.0, f64::max);
        self.widest_gap = REACH * largest;
        let per_metre = 1.0 / (2.0 * largest + self.widest_gap);
        // Any particle will do for the middle; those too far from it share the outermost cells.
        let middle = (particles[particles.len() / 2].position * per_metre).map(f64::floor);
        let half = f64::from(1 << (AXIS_BITS - 1));
        let cell = |position: &Vec3| {
            let index = |axis: usize| {
                (position[axis] * per_metre - middle[axis] + half).clamp(1.0, 2.0 * half - 3.0)
                    as u64
            };
            (index(2) << AXIS_BITS | index(1)) << AXIS_BITS | index(0)
        };
        self.order.clear();
        self.order.extend(particles.iter().map(|particle| cell(&particle.position)).zip(0..));
        self.order.sort_unstable();
        self.spare.clear();
        self.spare.extend(self.order.iter().map(|&(_, index)| particles[index as usize]));
        std::mem::swap(&mut self.spare, &mut particles.list);
        self.spheres.clear();
        let sorted = self.order.iter().zip(particles.iter());
        self.spheres.extend(
            sorted.map(|(&(cell, _), particle)| (cell, particle.position, particle.radius)),
        );
    }

    pub fn find_pairs(
        &mut self,
        particles: &Particles,
        grains: &[Grain],
        step: f64,
        threaded: bool,
    ) {
        let count = particles.len().div_ceil(RUN);
        self.runs.resize_with(self.runs.len().max(count), Vec::new);
        let finder = PairFinder {
            particles,
            spheres: &self.spheres,
            grains,
            widest_gap: self.widest_gap,
            step,
        };
        let runs = &mut self.runs[..count];
        if threaded {
            runs.par_iter_mut().enumerate().for_each(|(run, found)| finder.search(run, found));
        } else {
            runs.iter_mut().enumerate().for_each(|(run, found)| finder.search(run, found));
        }
        self.contacts.clear();
        runs.iter().for_each(|run| self.contacts.extend_from_slice(run));
    }

    pub fn find_walls(
        &mut self,
        particles: &Particles,
        grains: &[Grain],
        boundaries: &impl Boundaries,
        step: f64,
    ) {
        self.walls.clear();
        for (slot, particle) in (0..).zip(particles.iter()) {
            let margin = 2.0 * SKIN * particle.radius + particle.velocity.norm() * step;
            boundaries.touch(particle, &grains[particle.soil.slot()], margin, &mut |wall| {
                let other = wall.key | WALL;
                self.contacts.push(Contact {
                    slots: [slot, (particles.len() + self.walls.len()) as u32],
                    other,
                    guess: recall(particles, particle, other).unwrap_or_default(),
                    ..Contact::new(&wall.normal, wall.gap, particle.radius, None, &wall.grain)
                });
                self.walls.push(WallTouch {
                    wall,
                    point: particle.position - wall.normal * particle.radius,
                });
            });
        }
    }
}

fn recall(particles: &Particles, particle: &Particle, other: u64) -> Option<[f32; 7]> {
    particles.traces_of(particle).iter().find(|trace| trace.0 == other).map(|trace| trace.1)
}

struct PairFinder<'a> {
    particles: &'a Particles,
    spheres: &'a [(u64, Vec3, f64)],
    grains: &'a [Grain],
    widest_gap: f64,
    step: f64,
}

impl PairFinder<'_> {
    /// Finds the contacts of the particles in `run` with those later in the list.
    fn search(&self, run: usize, found: &mut Vec<Contact>) {
        const ROW: u64 = 1 << AXIS_BITS;
        const LAYER: u64 = ROW << AXIS_BITS;
        const ROWS_AHEAD: [u64; 4] = [ROW, LAYER - ROW, LAYER, LAYER + ROW];
        found.clear();
        let (spheres, first) = (self.spheres, run * RUN);
        let mut cursors = ROWS_AHEAD
            .map(|row| spheres.partition_point(|other| other.0 < spheres[first].0 + row - 1));
        for index in first..spheres.len().min(first + RUN) {
            let cell = spheres[index].0;
            self.search_row(index, index + 1, cell + 1, found);
            for (cursor, row) in cursors.iter_mut().zip(ROWS_AHEAD) {
                while spheres.get(*cursor).is_some_and(|other| other.0 < cell + row - 1) {
                    *cursor += 1;
                }
                self.search_row(index, *cursor, cell + row + 1, found);
            }
        }
    }

    #[inline]
    fn search_row(&self, index: usize, from: usize, last_cell: u64, found: &mut Vec<Contact>) {
        let (_, center, radius) = self.spheres[index];
        let row = self.spheres[from..].iter().take_while(|other| other.0 <= last_cell);
        for (other, (_, other_center, other_radius)) in (from..).zip(row) {
            if (center - other_center).norm_squared()
                < (radius + other_radius + self.widest_gap).powi(2)
            {
                found.extend(self.contact(index, other));
            }
        }
    }

    fn contact(&self, index: usize, other_index: usize) -> Option<Contact> {
        let (own, other) = (&self.particles[index], &self.particles[other_index]);
        let offset = own.position - other.position;
        let distance = offset.norm();
        let normal = if distance > 1e-12 { offset / distance } else { Vec3::z() };
        let gap = distance - own.radius - other.radius;
        // Either may also be stopped by a third during the step.
        let fastest = own.velocity.norm_squared().max(other.velocity.norm_squared()).sqrt();
        let closing = normal.dot(&(other.velocity - own.velocity)).max(fastest / 2.0);
        if gap > SKIN * own.radius.min(other.radius) + closing * self.step {
            return None;
        }
        let reversed =
            |forces: [f32; 7]| std::array::from_fn(|i| if i == 0 { forces[i] } else { -forces[i] });
        let guess = recall(self.particles, own, other.id)
            .or_else(|| recall(self.particles, other, own.id).map(reversed));
        let grain = self.grains[own.soil.slot()].mixed_with(&self.grains[other.soil.slot()]);
        Some(Contact {
            slots: [index as u32, other_index as u32],
            other: other.id,
            guess: guess.unwrap_or_default(),
            ..Contact::new(&normal, gap, own.radius, Some(other.radius), &grain)
        })
    }
}
