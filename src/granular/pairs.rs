//! Finding the pairs of particles that may touch in a step, a pack of candidates at a time.

use super::grid::{Grid, LAYER, ROW};
use super::spheres::{COARSE, COLUMNS, FINE, RADIUS, SPEED, Spheres, VELOCITY};
use super::vector::Vector;
use crate::parallel::{Kernel, Lanes, WIDE};
use std::ops::Range;

/// Contacts are kept across a gap of this share of the radius, which the step may yet close.
pub(super) const SKIN: f64 = 0.1;
/// The rows of cells in which a particle's later neighbours are, from its own cell.
const ROWS: [u64; 5] = [0, ROW, LAYER - ROW, LAYER, LAYER + ROW];
/// So many are noted without asking whether there are any, since a branch would be mispredicted.
const USUAL: usize = 3;

/// For each particle of a run, the later ones that it may touch.
#[derive(Default)]
pub(super) struct Neighbours {
    /// Has room to spare after the last end.
    others: Vec<u32>,
    ends: Vec<u32>,
}

impl Neighbours {
    pub fn count(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    pub fn lists(&self) -> impl Iterator<Item = &[u32]> {
        self.ends.iter().scan(0, |start, &end| {
            Some(&self.others[std::mem::replace(start, end) as usize..end as usize])
        })
    }

    #[inline(always)]
    fn note(&mut self, count: usize, first: usize, mut hits: u32) -> usize {
        if self.others.len() < count + WIDE {
            self.others.resize(2 * (count + WIDE), 0);
        }
        let (room, found) = (&mut self.others[count..count + WIDE], hits.count_ones() as usize);
        let mut next = || {
            let other = first as u32 + hits.trailing_zeros();
            hits &= hits.wrapping_sub(1);
            other
        };
        room[..USUAL].fill_with(&mut next);
        room.iter_mut().take(found).skip(USUAL).for_each(|other| *other = next());
        count + found
    }
}

pub(super) struct PairSearch<'a> {
    pub grid: &'a Grid,
    pub spheres: &'a Spheres,
    pub slots: Range<usize>,
    pub step: f64,
    /// It gives up once it has found more pairs than this.
    pub most: usize,
    pub found: &'a mut Neighbours,
}

impl Kernel for PairSearch<'_> {
    const WIDE: bool = true;

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (cells, total) = (&self.grid.cells[..], self.spheres.list.len() - 1);
        let columns = self.spheres.columns.each_ref().map(|column| &column[..total + WIDE]);
        let limits = [L::of(self.grid.widest_gap), L::of(self.step)];
        let (mut starts, mut count) = ([total; ROWS.len() + 1], 0);
        for (start, row) in starts.iter_mut().zip(ROWS) {
            *start = cells.partition_point(|&cell| cell < cells[self.slots.start] + row - 1);
        }
        self.found.ends.clear();
        for slot in self.slots {
            let (cell, mut own) = (cells[slot], [L::splat(0.0); COLUMNS]);
            for (value, column) in own.iter_mut().zip(columns) {
                *value = L::splat(column[slot]);
            }
            starts[0] = slot + 1;
            for row in 1..ROWS.len() {
                starts[row] = advance(cells, starts[row], cell + ROWS[row] - 1);
            }
            for row in 0..ROWS.len() {
                // A pack may run past its row, but must leave the next row to its own turn.
                let (mut first, end) = (starts[row], starts[row + 1]);
                loop {
                    let within = (1 << (end - first).min(L::WIDTH)) - 1;
                    let hits = nearness(&own, &columns, first, limits).positives() & within;
                    count = self.found.note(count, first, hits);
                    first += L::WIDTH;
                    if cells[first] > cell + ROWS[row] + 1 {
                        break;
                    }
                }
            }
            self.found.ends.push(count as u32);
            if count > self.most {
                return;
            }
        }
    }
}

/// The first place from `start` whose cell is not before `wanted`.
#[inline(always)]
fn advance(cells: &[u64], mut start: usize, wanted: u64) -> usize {
    start += cells[start..start + 4].iter().filter(|&&cell| cell < wanted).count();
    while cells[start] < wanted {
        start += 1;
    }
    start
}

/// Positive for those from `first` that may touch `own` within the `step`.
#[inline(always)]
fn nearness<L: Lanes>(
    own: &[L; COLUMNS],
    columns: &[&[f32]; COLUMNS],
    first: usize,
    [widest_gap, step]: [L; 2],
) -> L {
    let mut other = *own;
    for (value, column) in other.iter_mut().zip(columns) {
        *value = L::read(&column[first..]);
    }
    let offset = difference(own, &other, COARSE) + difference(own, &other, FINE);
    let distance = offset.dot(offset).sqrt();
    let gap = distance - own[RADIUS] - other[RADIUS];
    // Either may also be stopped by a third during the step. This is times the distance.
    let closing = offset
        .dot(difference(&other, own, VELOCITY))
        .max(own[SPEED].max(other[SPEED]) * distance * L::splat(0.5));
    let beyond_skin = gap - L::of(SKIN) * own[RADIUS].min(other[RADIUS]);
    (closing * step - beyond_skin * distance).max(L::splat(0.0) - gap).min(widest_gap - gap)
}

#[inline(always)]
fn difference<L: Lanes>(a: &[L; COLUMNS], b: &[L; COLUMNS], x: usize) -> Vector<L> {
    Vector(a[x] - b[x], a[x + 1] - b[x + 1], a[x + 2] - b[x + 2])
}
