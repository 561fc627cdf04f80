//! Nonsmooth particles: spheres with Hertz contact, friction, rolling resistance and cohesion.
//!
//! Contacts are found once a step, coloured so that no two of a colour share a particle, and
//! relaxed eight at a time through several substeps.

mod batches;
mod bed;
mod contact;
mod def;
mod fields;
mod kernel;
mod obstacle;
mod packing;
mod particles;
mod search;
mod stowed;
mod substeps;
mod support;
mod surface;

pub(crate) use bed::{Bed, Recipe};
pub(crate) use contact::{Boundaries, Grain, Wall};
pub use def::ParticleSolverDef;
pub(crate) use fields::coarse_grain;
pub use fields::{FieldDef, FieldPoint, Smoothing};
pub(crate) use obstacle::Obstacle;
pub use packing::Sizes;
pub(crate) use packing::push_apart;
pub(crate) use particles::{Particle, Particles, sphere_volume};
pub(crate) use stowed::Stowed;
pub(crate) use support::Support;

use crate::math::Vec3;
use crate::parallel::Pool;
use batches::Batches;
use search::Search;
use substeps::{Motion, Timing};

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

/// The buffers of the particles' step.
#[derive(Default)]
pub(crate) struct ParticleSolver {
    search: Search,
    batches: Batches,
    motion: Motion,
    supports: support::Supports,
}

impl ParticleSolver {
    /// The obstacle and the particle of each contact between such in the last step.
    pub fn touched(&self) -> impl Iterator<Item = (usize, usize)> {
        let Search { contacts, walls, .. } = &self.search;
        let pairs = walls.iter().zip(&contacts[contacts.len() - walls.len()..]);
        pairs.filter_map(|(touch, contact)| Some((touch.wall.obstacle?, contact.slots[0] as usize)))
    }

    /// Marks those that were on or just over an obstacle's wall whose normal rises by over `least`.
    pub fn mark_floored(&self, particles: &mut Particles, least: f64) {
        particles.iter_mut().for_each(|particle| particle.is_floored = false);
        for ((_, slot), touch) in
            self.touched().zip(self.search.walls.iter().filter(|it| it.wall.obstacle.is_some()))
        {
            particles
                .get_mut(slot)
                .into_iter()
                .for_each(|it| it.is_floored |= touch.wall.normal.z > least);
        }
    }

    /// What each of `particles` lay on in the step that they have just been through.
    pub fn supports(&mut self, particles: &Particles) -> impl Iterator<Item = Support> {
        self.supports.find(&self.search, particles)
    }

    /// Moves `particles` through `step`. Returns the number of contacts, or `None`, with nothing
    /// moved, if the solve diverged.
    pub fn step(
        &mut self,
        particles: &mut Particles,
        around: Surroundings<impl Boundaries>,
        settings: &ParticleSolverDef,
        pool: &Pool,
        step: f64,
    ) -> Option<usize> {
        if particles.is_empty() {
            particles.traces.clear();
            return Some(0);
        }
        let Self { search, batches, motion, .. } = self;
        let timing = Timing::new(settings, step);
        pool.run(particles.len() >= WORTH_THREADS, |threaded| {
            search.sort(particles);
            search.find_pairs(particles, around.grains, step, threaded);
            search.find_walls(particles, around.grains, around.boundaries, step);
            motion.load(particles, &search.walls, around.obstacles);
            batches.colour(&search.contacts, particles.len(), search.walls.len());
            batches.fill(&search.contacts, motion, timing.substep, threaded);
            motion.solve(
                batches,
                &search.walls,
                around.obstacles,
                &around.gravity,
                &timing,
                threaded,
            );
            motion.is_sane().then(|| {
                motion.store(particles);
                batches.remember(&search.contacts, search.walls.len(), particles, timing.substep);
                search.contacts.len()
            })
        })
    }
}
