//! Bounds on a terrain's work in a step, which grows as the square of a body's size over the cell.

use super::Terrain;
use crate::error::can_afford;
use crate::heightfield::Region;
use crate::parallel::Memory;
use crate::sparse::Allowance;

/// In one pass of one body: 14 m square at 1 cm.
pub(super) const MOST_COLUMNS: usize = 2_000_000;
/// Fewer are cheap to read, and not worth asking the system about.
pub(super) const MANY_COLUMNS: usize = 100_000;
/// Of a column that is open or trodden, with its part of a tile.
const COLUMN_BYTES: f64 = 800.0;
/// Of what the terrain has.
const SPARE: f64 = 0.25;

/// How many particles the columns may look at in a step, when there are `count`. Each that makes or
/// wears some looks at them all, and soil that has no turn stays as it is.
pub(crate) fn particle_looks(count: usize) -> Allowance {
    Allowance(2e8 + 2e3 * count as f64)
}

impl Terrain {
    /// Whether a body may work all of `region` in a step. If not, the terrain is overrun.
    pub(super) fn admits(&mut self, region: Region) -> bool {
        let count = region.columns * region.rows;
        self.is_overrun |= count > MOST_COLUMNS;
        count < MANY_COLUMNS || (count <= MOST_COLUMNS && self.can_open(count))
    }

    /// Whether there is memory for `count` more columns, with some to spare. If not, it is overrun.
    pub(super) fn can_open(&mut self, count: usize) -> bool {
        let bytes = COLUMN_BYTES * count as f64 + SPARE * self.columns.bytes() as f64;
        // In real time a step asks the system for nothing.
        let has_room = Memory::current().is_some() || can_afford(bytes);
        self.is_overrun |= !has_room;
        has_room
    }

    /// All of `region` if it [`Self::admits`] that, and else none.
    pub(super) fn workable(&mut self, region: Region) -> Region {
        if self.admits(region) { region } else { Region { rows: 0, ..region } }
    }

    /// Whether work has been left undone, so that the step cannot go on.
    pub fn is_overrun(&self) -> bool {
        self.is_overrun
    }
}
