//! A run of the sorted particles, with the contacts that they are first in.
//!
//! Those reach no further than the next block. So all even blocks can be worked on at once, and then all
//! odd ones, and what one needs stays in a core's own cache.

use super::batches::{Batches, Link};
use super::contact::{Boundaries, Grain, Wall};
use super::pairs::{Neighbours, SKIN};
use super::particles::{Particle, Particles, Trace, WALL};
use super::reactions::Reactions;
use crate::math::Vec3;
use crate::parallel::{Memory, Octet};
use rayon::prelude::*;
use std::ops::Range;

/// A block's pairs: in any, and more for each particle. A dense bed has under ten for each, so only
/// particles that are inside one another have so many.
const MAX_PAIRS: [usize; 2] = [100_000, 200];
/// A wall counts as this many pairs, for its memory.
const PAIRS_IN_WALL: usize = 10;

/// A wall, and the point at which it is touched.
pub(super) struct WallTouch {
    pub wall: Wall,
    pub point: Vec3,
    /// The particle's.
    pub slot: u32,
    pub trace: u32,
}

#[derive(Default)]
pub(super) struct Block {
    /// Of its particles.
    pub slots: Range<usize>,
    pub neighbours: Neighbours,
    pub pairs: Vec<Link>,
    pub walls: Vec<WallTouch>,
    /// Of each particle's pairs and then its walls: the last step's forces, and after a solve this one's.
    pub traces: Vec<Trace>,
    /// Where each particle's end.
    pub trace_ends: Vec<u32>,
    /// Where its traces start among all blocks'.
    pub first_trace: usize,
    /// The slot of its first wall's stand-in. After the last comes one for idle lanes.
    pub first_stand_in: usize,
    pub batches: Batches,
    pub reactions: Reactions,
}

/// Calls `work` on the blocks whose places are `wanted`.
pub(super) fn each(
    blocks: &mut [Block],
    threaded: bool,
    wanted: impl Fn(usize) -> bool + Sync,
    work: impl Fn(&mut Block) + Sync,
) {
    let memory = threaded.then(Memory::current).flatten();
    let work = |(place, block)| {
        if wanted(place) {
            let _memory = memory.as_ref().map(Memory::enter);
            work(block);
        }
    };
    if threaded {
        blocks.par_iter_mut().enumerate().with_max_len(1).for_each(work);
    } else {
        blocks.iter_mut().enumerate().for_each(work);
    }
}

pub(super) fn all(_: usize) -> bool {
    true
}

impl Block {
    pub fn stand_ins(&self) -> Range<usize> {
        self.first_stand_in..self.first_stand_in + self.walls.len()
    }

    pub fn most_pairs(&self) -> usize {
        MAX_PAIRS[0] + MAX_PAIRS[1] * self.slots.len()
    }

    /// Whether it has too many contacts, which are then not all listed.
    pub fn is_crowded(&self) -> bool {
        self.neighbours.count() + PAIRS_IN_WALL * self.walls.len() > self.most_pairs()
    }

    /// Lists its contacts: with the `neighbours` that it has found, and with walls.
    pub fn list_contacts(
        &mut self,
        particles: &Particles,
        grains: &[Grain],
        boundaries: &impl Boundaries,
        step: f64,
    ) {
        let spare = self.most_pairs().checked_sub(self.neighbours.count());
        let Self { pairs, walls, traces, trace_ends, .. } = self;
        pairs.clear();
        walls.clear();
        traces.clear();
        trace_ends.clear();
        for (slot, others) in (self.slots.start as u32..).zip(self.neighbours.lists()) {
            if spare.is_none_or(|spare| PAIRS_IN_WALL * walls.len() > spare) {
                return;
            }
            let own = &particles[slot as usize];
            let mut past = Past { traces: particles.traces_of(own), next: 0 };
            for &other_slot in others {
                let other = &particles[other_slot as usize];
                let forces =
                    past.recall(other.id).unwrap_or_else(|| reversed(particles, other, own));
                pairs.push(Link { slots: [slot, other_slot], trace: traces.len() as u32 });
                traces.push((other.id, forces));
            }
            let margin = 2.0 * SKIN * own.radius + own.velocity.norm() * step;
            boundaries.touch(own, &grains[own.soil.slot()], margin, &mut |wall| {
                let (key, point) = (wall.key | WALL, own.position - wall.normal * own.radius);
                walls.push(WallTouch { wall, point, slot, trace: traces.len() as u32 });
                traces.push((key, past.recall(key).unwrap_or_default()));
            });
            trace_ends.push(traces.len() as u32);
        }
    }
}

/// One particle's traces, which are mostly asked for in the order that they were left.
struct Past<'a> {
    traces: &'a [Trace],
    next: usize,
}

impl Past<'_> {
    #[inline]
    fn recall(&mut self, other: u64) -> Option<Octet> {
        if self.traces.get(self.next).is_none_or(|trace| trace.0 != other) {
            self.next = self.traces.iter().position(|trace| trace.0 == other)?;
        }
        self.next += 1;
        Some(self.traces[self.next - 1].1)
    }
}

/// The forces on `second`, if `first` was first in their contact.
fn reversed(particles: &Particles, first: &Particle, second: &Particle) -> Octet {
    let trace = particles.traces_of(first).iter().find(|trace| trace.0 == second.id);
    trace.map_or_else(Octet::default, |&(_, forces)| {
        std::array::from_fn(|at| if at == 0 { forces[at] } else { -forces[at] })
    })
}
