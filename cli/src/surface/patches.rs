//! Covers a terrain of any size with a bounded number of square patches: a quadtree that is finest
//! where soil moved and bodies went.

use gault::{Layout, Region, Result, World};
use std::collections::{BTreeSet, BinaryHeap};

/// Along a patch's side.
pub const QUADS: usize = 32;

/// The column and row of a square of `QUADS` cells.
type Block = [usize; 2];

/// A grid through every `stride`th cell centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Patch {
    pub stride: usize,
    /// The column and row of its first cell.
    pub first: [usize; 2],
}

impl Patch {
    /// The cell at a point of its grid, or the nearest one on the terrain.
    pub fn cell(&self, layout: &Layout, point: [isize; 2]) -> Region {
        let [column, row] = [(0, layout.columns), (1, layout.rows)].map(|(axis, count)| {
            self.first[axis]
                .saturating_add_signed(point[axis] * self.stride as isize)
                .min(count - 1)
        });
        Region { column, row, columns: 1, rows: 1 }
    }

    /// Those that have some of the terrain in them.
    fn quarters(self, layout: &Layout) -> impl Iterator<Item = Self> {
        let (stride, counts) = (self.stride / 2, [layout.columns, layout.rows]);
        let quarter = move |side: [usize; 2]| Self {
            stride,
            first: [0, 1].map(|axis| self.first[axis] + side[axis] * stride * QUADS),
        };
        [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().map(quarter).filter(move |quarter| {
            (0..2).all(|axis| quarter.first[axis] < (counts[axis] - 1).max(1))
        })
    }

    /// Whether `block` is in it or next to it.
    fn is_near(&self, block: &Block) -> bool {
        (0..2).all(|axis| {
            let first = self.first[axis] / QUADS;
            block[axis] + 1 >= first && block[axis] <= first + self.stride
        })
    }
}

/// Where on one terrain things have happened.
pub struct Activity {
    pub layout: Layout,
    blocks: BTreeSet<Block>,
}

impl Activity {
    pub fn new(layout: Layout) -> Self {
        Self { layout, blocks: BTreeSet::new() }
    }

    pub fn add_region(&mut self, Region { column, row, columns, rows }: Region) {
        for row in row / QUADS..(row + rows).div_ceil(QUADS) {
            let columns = column / QUADS..(column + columns).div_ceil(QUADS);
            self.blocks.extend(columns.map(|column| [column, row]));
        }
    }

    /// The ground that solids cover, so that the seams around them are sharp.
    pub fn add_solids(&mut self, world: &World) -> Result<()> {
        for solid in world.solids() {
            let Layout { columns, rows, cell, corner, .. } = world.solid_info(solid)?.layout;
            let far = [corner[0] + columns as f64 * cell, corner[1] + rows as f64 * cell];
            self.add_region(super::cells_under(&self.layout, [corner, far]));
        }
        Ok(())
    }

    /// A point of the world, which may be off the terrain.
    pub fn add_point(&mut self, point: [f64; 3]) {
        let Layout { columns, rows, cell, corner, .. } = self.layout;
        let [x, y] = [0, 1].map(|axis| (point[axis] - corner[axis]) / cell);
        if (0.0..columns as f64).contains(&x) && (0.0..rows as f64).contains(&y) {
            self.blocks.insert([x as usize / QUADS, y as usize / QUADS]);
        }
    }

    /// Splits the whole terrain evenly into as many as `evenly` patches, and then the active
    /// ones until there are `most`.
    pub fn patches(&self, evenly: usize, most: usize) -> Vec<Patch> {
        let quads = self.layout.columns.max(self.layout.rows) - 1;
        let root = Patch { stride: quads.div_ceil(QUADS).next_power_of_two(), first: [0; 2] };
        // The coarsest comes out first, and of those the busiest.
        let entry = |patch: Patch, blocks: Vec<Block>| (patch.stride, blocks.len(), patch, blocks);
        let mut open = BinaryHeap::from([entry(root, self.blocks.iter().copied().collect())]);
        let mut leaves = Vec::new();
        while let Some((stride, activity, patch, blocks)) = open.pop() {
            let limit = if activity > 0 { most } else { evenly };
            if stride == 1 || leaves.len() + open.len() + 4 > limit {
                leaves.push(patch);
                continue;
            }
            open.extend(patch.quarters(&self.layout).map(|quarter| {
                entry(quarter, blocks.iter().copied().filter(|it| quarter.is_near(it)).collect())
            }));
        }
        leaves.sort_unstable();
        leaves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gault::{SimulationDef, SoilDef, TerrainDef};

    fn activity(size: [f64; 2]) -> Activity {
        let mut world = World::new(&SimulationDef::default()).unwrap();
        let soil = world.add_soil("soil", &SoilDef::library("sand-1").unwrap()).unwrap();
        let mut def = TerrainDef::default();
        def.size = size;
        let terrain = world.add_terrain("ground", soil, &def).unwrap();
        Activity::new(world.terrain_info(terrain).unwrap().layout)
    }

    #[test]
    fn patches_cover_a_terrain_once_and_are_finest_where_a_body_went() {
        for size in [[0.1, 0.1], [3.3, 3.4], [16.0, 6.5], [1000.0, 1000.0], [5000.0, 0.2]] {
            let mut activity = activity(size);
            activity.add_point([0.01, 0.01, 0.0]);
            let (layout, patches) = (activity.layout, activity.patches(64, 200));
            let corners =
                |patch: &Patch| [0, QUADS as isize].map(|at| patch.cell(&layout, [at; 2]));
            let area = |[low, high]: [Region; 2]| (high.column - low.column) * (high.row - low.row);
            let covered: usize = patches.iter().map(corners).map(area).sum();
            assert_eq!(covered, (layout.columns - 1) * (layout.rows - 1), "{size:?}");
            assert!((1..=200).contains(&patches.len()));
            let middle = [layout.columns / 2 / QUADS, layout.rows / 2 / QUADS];
            assert!(patches.iter().all(|patch| patch.stride == 1 || !patch.is_near(&middle)));
        }
    }
}
