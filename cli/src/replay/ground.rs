//! The terrains: their relief at the start, and the cells whose fields changed in each frame.
//!
//! Changes are recorded cell by cell. Only at the end, when it is known where things happened, are
//! the terrains cut into patches and the changes addressed to the patches' samples.

use super::Stream;
use super::bytes::{Bytes, quantise};
use super::reel::{Frame, Reel, merge};
use crate::surface::{Activity, FIELDS, Field, Patch, QUADS};
use gault::{BodyId, Layout, Region, Result, TerrainId, World};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const MEMORY: usize = 64 << 20;
/// Of all terrains together: those spread evenly, and the most with the finer ones.
const EVEN_PATCHES: usize = 128;
const MAX_PATCHES: usize = 768;
/// Cells along the side of a square that is read at once.
const TILE: usize = 16;

/// A terrain's number, a row and a column.
type Cell = [u32; 3];

/// By how many quanta each field changed in each cell since the frame before; in order.
#[derive(Default)]
struct Changes(Vec<((u32, Cell), [i32; 1])>);

impl Frame for Changes {
    fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn absorb(&mut self, earlier: &Self) {
        merge(&mut self.0, &earlier.0);
    }
}

struct Watched {
    id: TerrainId,
    revision: u64,
    activity: Activity,
    /// The values that the frames add up to, by field and by a tile's first row and column.
    recorded: BTreeMap<(u32, [usize; 2]), Vec<i32>>,
}

impl Watched {
    fn changed_tiles(&mut self, world: &World) -> Result<BTreeSet<[usize; 2]>> {
        let mut tiles = BTreeSet::new();
        for region in world.changed_regions(self.id, self.revision)? {
            self.activity.add_region(region);
            let starts = |first, count| (first / TILE * TILE..first + count).step_by(TILE);
            for row in starts(region.row, region.rows) {
                tiles.extend(starts(region.column, region.columns).map(|column| [row, column]));
            }
        }
        self.revision = world.terrain_revision(self.id)?;
        Ok(tiles)
    }
}

pub struct Ground {
    terrains: Vec<Watched>,
    /// Of each field.
    quanta: Vec<f64>,
    reel: Reel<Changes>,
}

impl Ground {
    pub fn new(world: &World) -> Result<Self> {
        let watch = |id| {
            let mut activity = Activity::new(world.terrain_info(id)?.layout);
            activity.add_solids(world)?;
            Ok(Watched { id, revision: world.terrain_revision(id)?, activity, recorded: [].into() })
        };
        let terrains: Vec<_> =
            world.terrains().take(MAX_PATCHES).map(watch).collect::<Result<_>>()?;
        let cell = terrains.iter().map(|it| it.activity.layout.cell).fold(f64::MAX, f64::min);
        let quanta = FIELDS.iter().map(|field| (field.resolution)(cell)).collect();
        Ok(Self { terrains, quanta, reel: Reel::new(MEMORY) })
    }

    pub fn record(&mut self, world: &World, time: f64, moving: &[BodyId]) -> Result<()> {
        let (mut changes, mut values) = (Changes::default(), [0.0; TILE * TILE]);
        for (number, terrain) in (0..).zip(&mut self.terrains) {
            for &body in moving {
                terrain.activity.add_point(world.body_state(body)?.position);
            }
            let Layout { columns, rows, .. } = terrain.activity.layout;
            for tile @ [row, column] in terrain.changed_tiles(world)? {
                let (columns, rows) = (TILE.min(columns - column), TILE.min(rows - row));
                let values = &mut values[..columns * rows];
                for (field, (definition, &quantum)) in (0..).zip(FIELDS.iter().zip(&self.quanta)) {
                    let region = Region { column, row, columns, rows };
                    (definition.read)(world, terrain.id, region, values)?;
                    let recorded = terrain.recorded.entry((field, tile)).or_default();
                    recorded.resize(values.len(), 0);
                    for (index, (&value, recorded)) in values.iter().zip(recorded).enumerate() {
                        let value = quantise(value, quantum).clamp(-1 << 29, 1 << 29) as i32;
                        let change = value - std::mem::replace(recorded, value);
                        let [row, column] = [row + index / columns, column + index % columns];
                        let place = (field, [number, row as u32, column as u32]);
                        changes.0.extend((change != 0).then_some((place, [change])));
                    }
                }
            }
        }
        changes.0.sort_unstable();
        self.reel.push(time, changes);
        Ok(())
    }

    /// The relief, and the changes to it.
    pub fn finish(self, world: &World, origin: [f64; 3]) -> Result<(Bytes, SampledChanges)> {
        let (mut bytes, mut samples) = (Bytes::default(), Vec::new());
        bytes.count(QUADS);
        bytes.count(self.terrains.len());
        for (number, terrain) in (0..).zip(&self.terrains) {
            let (info, count) = (world.terrain_info(terrain.id)?, self.terrains.len());
            let Layout { columns, rows, cell, corner, .. } = info.layout;
            let patches = terrain.activity.patches(EVEN_PATCHES / count, MAX_PATCHES / count);
            bytes.singles([corner[0] - origin[0], corner[1] - origin[1], cell, info.depth]);
            [columns, rows, patches.len()].into_iter().for_each(|count| bytes.count(count));
            for patch in patches {
                let mut heights = Vec::new();
                for cell in sampled_cells(patch, info.layout) {
                    let mut height = [0.0];
                    world.read_terrain_initial_heights(terrain.id, cell, &mut height)?;
                    heights.push(height[0] - origin[2]);
                    let cell = [number, cell.row as u32, cell.column as u32];
                    samples.push((cell, samples.len() as u32));
                }
                encode_patch(patch, &heights, self.quanta[0] / 8.0, &mut bytes);
            }
        }
        samples.sort_unstable();
        Ok((bytes, SampledChanges { samples, quanta: self.quanta, reel: self.reel }))
    }
}

/// Its grid, and one more all round for the slopes at its edges.
fn sampled_cells(patch: Patch, layout: Layout) -> impl Iterator<Item = Region> {
    let along = || -1..=QUADS as isize + 1;
    along().flat_map(move |y| along().map(move |x| patch.cell(&layout, [x, y])))
}

/// Light shows steps in a gentle slope, so `quantum` is finer than the eye needs for heights.
fn encode_patch(patch: Patch, heights: &[f64], quantum: f64, bytes: &mut Bytes) {
    let low = heights.iter().copied().fold(f64::MAX, f64::min);
    let range = heights.iter().copied().fold(low, f64::max) - low;
    let quantum = quantum.max(range / 65536.0);
    [patch.first[0], patch.first[1], patch.stride].into_iter().for_each(|it| bytes.count(it));
    bytes.double(low);
    bytes.double(quantum);
    bytes.second_differences(heights.iter().map(|height| quantise(height - low, quantum)));
}

pub struct SampledChanges {
    /// Each sample's cell and number, in order of cell.
    samples: Vec<(Cell, u32)>,
    quanta: Vec<f64>,
    reel: Reel<Changes>,
}

impl SampledChanges {
    /// For the header.
    pub fn fields(&self) -> Vec<Value> {
        let describe = |(Field { name, unit, .. }, quantum): (&Field, &f64)| json!({ "name": name, "unit": unit, "quantum": quantum });
        FIELDS.iter().zip(&self.quanta).map(describe).collect()
    }

    fn samples_of(&self, cell: Cell) -> impl Iterator<Item = u32> {
        let first = self.samples.partition_point(|sample| sample.0 < cell);
        self.samples[first..].iter().take_while(move |it| it.0 == cell).map(|sample| sample.1)
    }
}

impl Stream for SampledChanges {
    fn encode(&self) -> Bytes {
        let mut bytes = Bytes::default();
        bytes.count(self.reel.frames().len());
        for (time, changes) in self.reel.frames() {
            bytes.double(*time);
            for field in 0..FIELDS.len() as u32 {
                let mut sampled = Vec::new();
                for &((_, cell), [change]) in changes.0.iter().filter(|it| it.0.0 == field) {
                    sampled.extend(self.samples_of(cell).map(|sample| (sample, change)));
                }
                sampled.sort_unstable();
                bytes.count(sampled.len());
                bytes.differences(sampled.iter().map(|&(sample, _)| sample.into()));
                sampled.iter().for_each(|&(_, change)| bytes.integer(change.into()));
            }
        }
        bytes
    }

    fn thin(&mut self) -> bool {
        self.reel.halve()
    }
}
