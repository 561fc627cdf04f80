//! Colouring contacts, and packing each colour into batches of eight.

use super::contact::Contact;
use super::kernel::Batch;
use super::particles::Particles;
use super::substeps::Motion;
use crate::parallel::LANES;
use rayon::prelude::*;
use std::ops::Range;

const NO_CONTACT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Batches {
    pub batches: Vec<Batch>,
    /// The batches of each colour. Within one, no two contacts share a slot.
    pub colours: Vec<Range<usize>>,
    /// For each contact, its colour and then its lane, counted through all batches.
    lanes: Vec<u32>,
    /// For each lane, its contact.
    contacts: Vec<u32>,
    taken: Vec<u64>,
    counts: Vec<u32>,
}

impl Batches {
    /// Walls get the last colours, so that the last word of a sweep keeps particles out of them.
    pub fn colour(&mut self, contacts: &[Contact], particles: usize, walls: usize) {
        let pairs = contacts.len() - walls;
        self.lanes.clear();
        self.lanes.resize(contacts.len(), NO_CONTACT);
        self.counts.clear();
        self.colour_greedily(contacts, 0..pairs, particles + walls);
        self.colour_greedily(contacts, pairs..contacts.len(), particles + walls);

        self.colours.clear();
        let mut batches = 0;
        for count in &mut self.counts {
            let end = batches + (*count as usize).div_ceil(LANES);
            self.colours.push(batches..end);
            *count = (batches * LANES) as u32;
            batches = end;
        }
        self.contacts.clear();
        self.contacts.resize(batches * LANES, NO_CONTACT);
        for (contact, lane) in (0..).zip(&mut self.lanes) {
            let next = &mut self.counts[*lane as usize];
            *lane = *next;
            self.contacts[*next as usize] = contact;
            *next += 1;
        }
    }

    /// Each round has 64 colours. Only a huge particle among small ones needs a second.
    fn colour_greedily(&mut self, contacts: &[Contact], range: Range<usize>, slots: usize) {
        let mut left = range.len();
        while left > 0 {
            let first_colour = self.counts.len();
            self.taken.clear();
            self.taken.resize(slots, 0);
            for (contact, colour) in
                contacts[range.clone()].iter().zip(&mut self.lanes[range.clone()])
            {
                let [a, b] = contact.slots.map(|slot| slot as usize);
                let free = (self.taken[a] | self.taken[b]).trailing_ones() as usize;
                if *colour != NO_CONTACT || free == 64 {
                    continue;
                }
                self.taken[a] |= 1 << free;
                self.taken[b] |= 1 << free;
                if first_colour + free == self.counts.len() {
                    self.counts.push(0);
                }
                self.counts[first_colour + free] += 1;
                *colour = (first_colour + free) as u32;
                left -= 1;
            }
        }
    }

    pub fn fill(&mut self, contacts: &[Contact], motion: &Motion, substep: f32, threaded: bool) {
        let lanes = self.contacts.as_chunks::<LANES>().0;
        self.batches.resize(lanes.len(), Batch::default());
        // Only a colour's last batch has idle lanes, so no two threads share the idle slot.
        let idle = Contact {
            slots: [motion.idle_slot(); 2],
            gap: 1.0,
            radii: [1.0; 2],
            ..Contact::default()
        };
        let fill = |(batch, lanes): (&mut Batch, &[u32; LANES])| {
            for (lane, &contact) in lanes.iter().enumerate() {
                batch.set(lane, contacts.get(contact as usize).unwrap_or(&idle), substep);
            }
        };
        if threaded {
            self.batches.par_iter_mut().zip(lanes).with_min_len(64).for_each(fill);
        } else {
            self.batches.iter_mut().zip(lanes).for_each(fill);
        }
    }

    pub fn contact_count(&self) -> usize {
        self.lanes.len()
    }

    /// A contact's impulses in the present substep, laid out as in a trace.
    pub fn impulses(&self, contact: usize) -> [f32; 7] {
        let lane = self.lanes[contact] as usize;
        self.batches[lane / LANES].impulses(lane % LANES)
    }

    /// Leaves with each particle the forces of the contacts that it is first in.
    pub fn remember(
        &self,
        contacts: &[Contact],
        walls: usize,
        particles: &mut Particles,
        substep: f32,
    ) {
        let pairs = contacts.len() - walls;
        let mut parts = [0..pairs, pairs..contacts.len()];
        particles.traces.clear();
        for (slot, particle) in (0..).zip(&mut particles.list) {
            let first = particles.traces.len() as u32;
            for part in &mut parts {
                while part.start < part.end && contacts[part.start].slots[0] == slot {
                    let impulses = self.impulses(part.start);
                    if impulses[0] != 0.0 {
                        particles.traces.push((
                            contacts[part.start].other,
                            impulses.map(|impulse| impulse / substep),
                        ));
                    }
                    part.start += 1;
                }
            }
            particle.traces = [first, particles.traces.len() as u32];
        }
    }
}
