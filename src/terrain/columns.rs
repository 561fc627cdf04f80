//! Resting soil: columns of layers, stored in tiles that are made on first touch.

use super::TerrainDef;
use crate::heightfield::{Cell, HeightGrid, Layout, Region, Surface};
use crate::math::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

/// Cells along a tile's side.
const TILE: usize = 16;

/// A run of voxels in the same state.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "(f64, f64, bool)", into = "(f64, f64, bool)")]
pub(super) struct Layer {
    /// In kg.
    pub mass: f64,
    /// In kg/m³.
    pub density: f64,
    /// It has been dug or has slid, and so has lost its cohesion.
    pub loose: bool,
}

// Saved without field names, which would triple the size of a state.
impl From<(f64, f64, bool)> for Layer {
    fn from((mass, density, loose): (f64, f64, bool)) -> Self {
        Self { mass, density, loose }
    }
}

impl From<Layer> for (f64, f64, bool) {
    fn from(layer: Layer) -> Self {
        (layer.mass, layer.density, layer.loose)
    }
}

/// From the bedrock up.
type Stack = SmallVec<[Layer; 2]>;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tile {
    /// Its first cell.
    corner: Cell,
    heights: Vec<f64>,
    stacks: Vec<Stack>,
    /// One more than each column's place among the open ones, or 0.
    openings: Vec<u32>,
    #[serde(skip)]
    revision: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Columns {
    layout: Layout,
    position: Vec3,
    depth: f64,
    bank_density: f64,
    source: Option<HeightGrid>,
    tiles: Vec<Tile>,
    /// For each place that a tile can be, one more than its index, or 0. Untouched pages of it
    /// cost no memory.
    #[serde(skip)]
    directory: Vec<u32>,
    /// Counts changes. It belongs to the host's view of this world, so a restore does not rewind it.
    #[serde(skip)]
    revision: u64,
    /// The revision at which everything last changed.
    #[serde(skip)]
    renewed: u64,
}

impl Surface for Columns {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    fn height(&self, cell: Cell) -> f64 {
        self.tile(cell)
            .map_or_else(|| self.initial_height(cell), |tile| tile.heights[within_tile(cell)])
    }
}

fn within_tile([column, row]: Cell) -> usize {
    row as usize % TILE * TILE + column as usize % TILE
}

impl Columns {
    pub(super) fn new(def: &TerrainDef, layout: Layout, bank_density: f64) -> Self {
        let mut columns = Self {
            layout,
            position: def.position.into(),
            depth: def.depth,
            bank_density,
            source: def.heights.clone(),
            tiles: Vec::new(),
            directory: Vec::new(),
            revision: 0,
            renewed: 0,
        };
        columns.renew(0);
        columns
    }

    /// Rebuilds what is not saved, and marks everything as changed since `revision`.
    pub fn renew(&mut self, revision: u64) {
        self.directory =
            vec![0; self.layout.columns.div_ceil(TILE) * self.layout.rows.div_ceil(TILE)];
        for index in 0..self.tiles.len() {
            let place = self.place(self.tiles[index].corner);
            self.directory[place] = index as u32 + 1;
            self.tiles[index].revision = 0;
        }
        self.revision = revision + 1;
        self.renewed = self.revision;
    }

    pub fn position(&self) -> Vec3 {
        self.position
    }

    pub fn depth(&self) -> f64 {
        self.depth
    }

    pub(super) fn area(&self) -> f64 {
        self.layout.cell * self.layout.cell
    }

    pub fn initial_height(&self, cell: Cell) -> f64 {
        let relief = |grid: &HeightGrid| {
            // From the middle, not from the world's origin, which may be millions of metres away.
            let from_middle =
                |index: u32, count: usize| f64::from(index) + 0.5 - count as f64 / 2.0;
            let Layout { columns, rows, cell: width, .. } = self.layout;
            grid.sample(
                crate::math::Vec2::new(from_middle(cell[0], columns), from_middle(cell[1], rows))
                    * width,
            )
        };
        self.position.z + self.source.as_ref().map_or(0.0, relief)
    }

    fn bank(&self) -> Layer {
        Layer {
            mass: self.depth * self.area() * self.bank_density,
            density: self.bank_density,
            loose: false,
        }
    }

    pub(super) fn initial_mass(&self) -> f64 {
        self.bank().mass * self.layout.columns as f64 * self.layout.rows as f64
    }

    /// What the layers hold now, less what they held at first. It reads every touched column.
    pub(super) fn counted_gain(&self) -> f64 {
        let bank = self.bank().mass;
        let gain = |stack: &Stack| stack.iter().map(|layer| layer.mass).sum::<f64>() - bank;
        self.tiles.iter().flat_map(|tile| &tile.stacks).map(gain).sum()
    }

    fn place(&self, [column, row]: Cell) -> usize {
        row as usize / TILE * self.layout.columns.div_ceil(TILE) + column as usize / TILE
    }

    #[inline]
    fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.tiles.get((self.directory[self.place(cell)] as usize).wrapping_sub(1))
    }

    fn tile_mut(&mut self, cell: Cell) -> &mut Tile {
        let place = self.place(cell);
        if self.directory[place] == 0 {
            let corner = cell.map(|index| index - index % TILE as u32);
            let cells = Region {
                column: corner[0] as usize,
                row: corner[1] as usize,
                columns: TILE,
                rows: TILE,
            };
            let heights = cells.cells().map(|cell| self.initial_height(cell)).collect();
            let stacks = vec![smallvec![self.bank()]; TILE * TILE];
            let openings = vec![0; TILE * TILE];
            self.tiles.push(Tile { corner, heights, stacks, openings, revision: 0 });
            self.directory[place] = self.tiles.len() as u32;
        }
        &mut self.tiles[self.directory[place] as usize - 1]
    }

    /// The column's height and layers, to be changed.
    fn touch(&mut self, cell: Cell) -> (&mut f64, &mut Stack) {
        self.revision += 1;
        let revision = self.revision;
        let tile = self.tile_mut(cell);
        tile.revision = revision;
        (&mut tile.heights[within_tile(cell)], &mut tile.stacks[within_tile(cell)])
    }

    /// Counts the heights in `region` as changed, though its columns stay as they are.
    pub(super) fn mark_changed(&mut self, region: Region) {
        let starts = |first: usize, count: usize| {
            let end = if count == 0 { 0 } else { first + count };
            (first / TILE * TILE..end).step_by(TILE).map(|index| index as u32)
        };
        for row in starts(region.row, region.rows) {
            for column in starts(region.column, region.columns) {
                self.touch([column, row]);
            }
        }
    }

    /// The column's height, if it is lower than it was given.
    pub(super) fn cut_height(&self, cell: Cell) -> Option<f64> {
        let height = self.tile(cell)?.heights[within_tile(cell)];
        (height < self.initial_height(cell)).then_some(height)
    }

    /// The column's place among the open ones.
    #[inline]
    pub(super) fn opening(&self, cell: Cell) -> Option<usize> {
        (self.tile(cell)?.openings[within_tile(cell)] as usize).checked_sub(1)
    }

    pub(super) fn set_opening(&mut self, cell: Cell, place: Option<usize>) {
        self.tile_mut(cell).openings[within_tile(cell)] = place.map_or(0, |place| place as u32 + 1);
    }

    /// `None` on bare bedrock.
    pub(super) fn top_layer(&self, cell: Cell) -> Option<Layer> {
        self.tile(cell)
            .map_or(Some(self.bank()), |tile| tile.stacks[within_tile(cell)].last().copied())
    }

    /// Removes the soil above `level`, as far down as the bedrock, and returns its mass.
    pub(super) fn cut(&mut self, cell: Cell, level: f64) -> f64 {
        if level >= self.height(cell) || self.top_layer(cell).is_none() {
            return 0.0;
        }
        let area = self.area();
        let (height, stack) = self.touch(cell);
        let mut removed = 0.0;
        while let Some(layer) = stack.last_mut() {
            let wanted = (*height - level) * area * layer.density;
            if wanted < layer.mass {
                let left = layer.mass - wanted;
                removed += std::mem::replace(&mut layer.mass, left) - left;
                *height = level;
                break;
            }
            removed += layer.mass;
            *height -= layer.mass / (area * layer.density);
            stack.pop();
        }
        removed
    }

    /// Removes up to `mass` from the top layer alone, and returns how much it got.
    pub(super) fn scrape(&mut self, cell: Cell, mass: f64) -> f64 {
        let area = self.area();
        let (height, stack) = self.touch(cell);
        let Some(layer) = stack.last_mut() else { return 0.0 };
        let left = (layer.mass - mass).max(0.0);
        let removed = std::mem::replace(&mut layer.mass, left) - left;
        *height -= removed / (area * layer.density);
        if left == 0.0 {
            stack.pop();
        }
        removed
    }

    /// Lays `mass` of loose soil on top.
    pub(super) fn fill(&mut self, cell: Cell, mass: f64, density: f64) {
        if mass <= 0.0 {
            return;
        }
        let area = self.area();
        let (height, stack) = self.touch(cell);
        *height += mass / (area * density);
        match stack.last_mut() {
            Some(layer) if layer.loose && layer.density == density => layer.mass += mass,
            _ => stack.push(Layer { mass, density, loose: true }),
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Rectangles that cover every cell changed after revision `since`.
    pub fn changed_since(&self, since: u64) -> impl Iterator<Item = Region> {
        // A revision from the future came from another world, whose cells say nothing about ours.
        let everything = since < self.renewed || since > self.revision;
        let tiles = self.tiles.iter().filter(move |tile| !everything && tile.revision > since);
        everything
            .then(|| self.layout.whole())
            .into_iter()
            .chain(tiles.map(|tile| self.region_of(tile)))
    }

    /// The rectangle around all that was ever changed.
    pub fn touched(&self) -> Option<Region> {
        self.tiles.iter().map(|tile| self.region_of(tile)).reduce(|a, b| {
            let (column, row) = (a.column.min(b.column), a.row.min(b.row));
            let columns = (a.column + a.columns).max(b.column + b.columns) - column;
            let rows = (a.row + a.rows).max(b.row + b.rows) - row;
            Region { column, row, columns, rows }
        })
    }

    fn region_of(&self, tile: &Tile) -> Region {
        let [column, row] = tile.corner.map(|index| index as usize);
        let (columns, rows) =
            (TILE.min(self.layout.columns - column), TILE.min(self.layout.rows - row));
        Region { column, row, columns, rows }
    }
}
