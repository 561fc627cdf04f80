//! Nonsmooth particles: spheres with Hertz contact, friction, rolling resistance and cohesion.
//!
//! Contacts are found once a step, coloured so that no two of a colour share a particle, and
//! relaxed sixteen at a time through several substeps.

mod batches;
mod bed;
mod block;
mod contact;
mod def;
mod fields;
mod forming;
mod grid;
mod kernel;
mod obstacle;
mod packing;
mod pairs;
mod particles;
mod reactions;
mod search;
mod spheres;
mod stowed;
mod substeps;
mod support;
mod surface;
mod vector;

pub(crate) use bed::{Bed, Recipe};
pub(crate) use contact::{Boundaries, Grain, Wall};
pub use def::ParticleSolverDef;
pub(crate) use fields::coarse_grain;
pub use fields::{FieldDef, FieldPoint, Smoothing};
pub(crate) use obstacle::Obstacle;
pub use packing::ParticleSizes;
pub(crate) use packing::push_apart;
pub(crate) use particles::{Particle, Particles, sphere_volume};
pub(crate) use stowed::Stowed;
pub(crate) use support::Support;

use crate::math::Vec3;
use crate::parallel::Pool;
use search::{Means, Search};
use std::time::Instant;
use substeps::Substeps;

/// What a particle in a bed takes, with its contacts.
pub(crate) const PARTICLE_BYTES: f64 = 1700.0;
/// With fewer particles than this, waking other threads costs more than it saves.
const WORTH_THREADS: usize = 4000;

/// What particles move in.
pub(crate) struct Surroundings<'a, B> {
    pub gravity: Vec3,
    /// By the slot of their soil.
    pub grains: &'a [Grain],
    pub boundaries: &'a B,
    /// The bodies that walls name. Each is left with the impulse that it received.
    pub obstacles: &'a mut [Obstacle],
}

/// Why particles could not be taken through a step.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Failure {
    Diverged,
    /// They have too many contacts.
    Crowded,
    /// Too many fit into a cell that is sized for the largest.
    Unlike,
}

/// The buffers of the particles' step.
#[derive(Default)]
pub(crate) struct ParticleSolver {
    search: Search,
    buffers: substeps::Buffers,
    supports: support::Supports,
    /// What the last step took (s), once it had its contacts.
    pub solving_time: f64,
}

impl ParticleSolver {
    /// The obstacle and the particle of each contact between such in the last step.
    pub fn touched(&self) -> impl Iterator<Item = (usize, usize)> {
        self.search.walls().filter_map(|touch| Some((touch.wall.obstacle?, touch.slot as usize)))
    }

    /// Whether any step has looked less far ahead than its particles go.
    pub fn has_narrowed(&self) -> bool {
        self.search.has_narrowed
    }

    /// Marks those that were on or just over an obstacle's wall whose normal rises by over `least`.
    pub fn mark_floored(&self, particles: &mut Particles, least: f64) {
        particles.iter_mut().for_each(|particle| particle.is_floored = false);
        for touch in self.search.walls() {
            let is_floor = touch.wall.obstacle.is_some() && touch.wall.normal.z > least;
            particles[touch.slot as usize].is_floored |= is_floor;
        }
    }

    /// What each of `particles` lay on in the step that they have just been through.
    pub fn supports(&mut self, particles: &Particles) -> impl Iterator<Item = Support> {
        self.supports.find(&self.search, particles)
    }

    /// Moves `particles` through `step`. Returns the number of contacts. If it fails, nothing has moved.
    pub fn step(
        &mut self,
        particles: &mut Particles,
        around: Surroundings<impl Boundaries>,
        settings: &ParticleSolverDef,
        pool: &Pool,
        step: f64,
    ) -> Result<usize, Failure> {
        if particles.is_empty() {
            particles.traces.clear();
            self.search.clear();
            self.solving_time = 0.0;
            return Ok(0);
        }
        let Self { search, buffers, solving_time, .. } = self;
        let Surroundings { gravity, grains, boundaries, obstacles } = around;
        pool.run(particles.len() >= WORTH_THREADS, |threaded| {
            let means = Means { simd: settings.simd, threaded };
            search.find(particles, grains, boundaries, step, means)?;
            let start = Instant::now();
            let substeps =
                Substeps::new(buffers, &mut search.blocks, obstacles, settings, step, means);
            substeps.load(search, particles, obstacles);
            let blocks = &mut search.blocks;
            substeps.solve(blocks, obstacles, &gravity);
            let contacts = substeps.is_sane(blocks).then(|| substeps.store(blocks, particles));
            *solving_time = start.elapsed().as_secs_f64();
            contacts.ok_or(Failure::Diverged)
        })
    }
}
