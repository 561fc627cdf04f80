//! Colouring a block's contacts, and packing each colour into batches.

use super::block::WallTouch;
use super::kernel::Batch;
use crate::parallel::WIDE;

const NO_COLOUR: u32 = u32::MAX;

/// A contact.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The particle that the normal pushes, then the other particle or the wall's stand-in.
    pub slots: [u32; 2],
    /// Its place among its block's.
    pub trace: u32,
}

/// Within a batch, no two contacts share a slot.
#[derive(Default)]
pub(super) struct Batches {
    /// Those of pairs, then those of walls, and then some that are unused.
    list: Vec<Batch>,
    /// For each that is used, its lanes' traces.
    pub traces: Vec<[u32; WIDE]>,
    /// And whether it is the last of its colour.
    is_last: Vec<bool>,
    pub first_of_walls: usize,
    /// For each wall, its lane, counted through all batches.
    wall_lanes: Vec<u32>,
    colours: Vec<u32>,
    taken: Vec<u64>,
    counts: Vec<u32>,
}

impl Batches {
    /// Lanes without a contact get `idle`, whose slot is the one after the walls' stand-ins.
    pub fn pack(&mut self, pairs: &[Link], walls: &[WallTouch], idle: Link) {
        self.traces.clear();
        self.is_last.clear();
        self.colour(pairs.iter().map(|link| link.slots));
        self.place(pairs.iter().copied(), idle);
        self.first_of_walls = self.traces.len();
        self.colour(walls.iter().map(|touch| [touch.slot; 2]));
        let stand_ins = idle.slots[0] - walls.len() as u32..;
        let link = |(touch, stand_in): (&WallTouch, u32)| Link {
            slots: [touch.slot, stand_in],
            trace: touch.trace,
        };
        self.place(walls.iter().zip(stand_ins).map(link), idle);
        self.wall_lanes.clone_from(&self.colours);
    }

    /// Greedily, in rounds of 64 colours. Only a huge particle among small ones needs a second.
    fn colour(&mut self, contacts: impl ExactSizeIterator<Item = [u32; 2]> + Clone) {
        let mut left = contacts.len();
        let first = contacts.clone().next().map_or(0, |slots| slots[0]);
        let last = contacts.clone().map(|slots| slots[1]).max().unwrap_or(0);
        self.colours.clear();
        self.colours.resize(left, NO_COLOUR);
        self.counts.clear();
        while left > 0 {
            let first_colour = self.counts.len();
            self.counts.resize(first_colour + 64, 0);
            self.taken.clear();
            self.taken.resize((last - first) as usize + 1, 0);
            let (taken, counts) = (&mut self.taken[..], &mut self.counts[first_colour..]);
            for (slots, colour) in contacts.clone().zip(&mut self.colours) {
                let [a, b] = slots.map(|slot| (slot - first) as usize);
                let free = (taken[a] | taken[b]).trailing_ones() as usize;
                if *colour == NO_COLOUR && free < 64 {
                    taken[a] |= 1 << free;
                    taken[b] |= 1 << free;
                    counts[free] += 1;
                    *colour = (first_colour + free) as u32;
                    left -= 1;
                }
            }
        }
    }

    /// Puts `links` in new batches by their colours, and leaves their lanes in place of those.
    fn place(&mut self, links: impl Iterator<Item = Link>, idle: Link) {
        let first = self.traces.len();
        let mut end = first;
        for count in &mut self.counts {
            end += (std::mem::replace(count, (end * WIDE) as u32) as usize).div_ceil(WIDE);
            self.is_last.extend((self.is_last.len()..end).map(|batch| batch + 1 == end));
        }
        self.traces.resize(end, [idle.trace; WIDE]);
        self.list.resize_with(self.list.len().max(end), Batch::default);
        for batch in &mut self.list[first..end] {
            batch.slots = idle.slots.map(|slot| [slot; WIDE]);
        }
        for (link, colour) in links.zip(&mut self.colours) {
            let next = &mut self.counts[*colour as usize];
            let (batch, lane) = (*next as usize / WIDE, *next as usize % WIDE);
            let [a, b] = &mut self.list[batch].slots;
            ([a[lane], b[lane]], self.traces[batch][lane]) = (link.slots, link.trace);
            (*colour, *next) = (*next, *next + 1);
        }
    }

    /// Each that is used, with its traces.
    pub fn used(&mut self) -> impl Iterator<Item = (&mut Batch, &[u32; WIDE])> {
        self.list.iter_mut().zip(&self.traces)
    }

    /// Those of pairs or those of walls, and whether each is the last of its colour.
    pub fn part(&mut self, of_walls: bool) -> (&mut [Batch], &[bool]) {
        let range =
            if of_walls { self.first_of_walls..self.traces.len() } else { 0..self.first_of_walls };
        (&mut self.list[range.clone()], &self.is_last[range])
    }

    /// A wall's impulses in the present substep, laid out as in a trace.
    #[inline]
    pub fn impulses(&self, wall: usize) -> [f32; 7] {
        let lane = self.wall_lanes[wall] as usize;
        self.list[lane / WIDE].impulses(lane % WIDE)
    }
}
