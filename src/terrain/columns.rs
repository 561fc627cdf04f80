//! Resting soil: columns of layers, stored in tiles that are made on first touch.

use super::TerrainDef;
use super::geology::Geology;
use super::layer::Stack;
use super::material::Soils;
use super::mix::{Kind, Mix};
use crate::heightfield::{Cell, HeightGrid, Layout, NO_RANGE, Region, Surface, widened};
use crate::math::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Cells along a tile's side.
const TILE: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tile {
    /// Its first cell.
    corner: Cell,
    heights: Vec<f64>,
    /// The heights that it was given.
    #[serde(skip)]
    initial: Vec<f64>,
    stacks: Vec<Stack>,
    /// How far wheels have pressed each column down (m). Empty until one has.
    ruts: Vec<f64>,
    /// One more than each column's place among the open ones, or 0.
    openings: Vec<u32>,
    /// A bit for each column that a wheel is on, by rows.
    held: [u16; TILE],
    #[serde(skip)]
    revision: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Columns {
    layout: Layout,
    position: Vec3,
    depth: f64,
    pub soils: Soils,
    /// The soil that the terrain is named as being of.
    pub own_kind: Kind,
    geology: Geology,
    /// The sums of how far the columns are below and above the heights that they were given (m).
    earthworks: [f64; 2],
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
            .map_or_else(|| self.source_height(cell), |tile| tile.heights[within_tile(cell)])
    }

    #[inline]
    fn heights(&self, cells: [Cell; 4]) -> [f64; 4] {
        match self.tile_of_all(cells) {
            Some(tile) => cells.map(|cell| tile.heights[within_tile(cell)]),
            None => cells.map(|cell| self.height(cell)),
        }
    }

    fn range(&self, region: Region) -> Option<[f64; 2]> {
        let mut range = self.initial_range(region)?;
        for row in (region.row / TILE * TILE..region.row + region.rows).step_by(TILE) {
            for column in
                (region.column / TILE * TILE..region.column + region.columns).step_by(TILE)
            {
                let Some(tile) = self.tile([column as u32, row as u32]) else { continue };
                let part = region.overlap(&Region { column, row, columns: TILE, rows: TILE });
                for line in tile.heights.chunks_exact(TILE).skip(part.row - row).take(part.rows) {
                    range = widened(range, &line[part.column - column..][..part.columns]);
                }
            }
        }
        Some(range)
    }
}

fn within_tile([column, row]: Cell) -> usize {
    row as usize % TILE * TILE + column as usize % TILE
}

fn cells_from([column, row]: Cell) -> impl Iterator<Item = Cell> {
    Region { column: column as usize, row: row as usize, columns: TILE, rows: TILE }.cells()
}

/// How far `height` is below `initial`, and above it.
fn cut_and_fill(initial: f64, height: f64) -> [f64; 2] {
    [(initial - height).max(0.0), (height - initial).max(0.0)]
}

impl Columns {
    pub(super) fn new(
        def: &TerrainDef,
        layout: Layout,
        soils: Soils,
        own_kind: Kind,
        geology: Geology,
    ) -> Self {
        let mut columns = Self {
            layout,
            position: def.position.into(),
            depth: def.depth,
            soils,
            own_kind,
            geology,
            earthworks: [0.0; 2],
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
            let cells = cells_from(self.tiles[index].corner);
            self.tiles[index].initial = cells.map(|cell| self.source_height(cell)).collect();
        }
        self.revision = revision;
        self.mark_all_changed();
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
        self.tile(cell)
            .map_or_else(|| self.source_height(cell), |tile| tile.initial[within_tile(cell)])
    }

    /// From the middle, not from the world's origin, which may be millions of metres away.
    fn on_source(&self, [column, row]: Cell) -> Vec2 {
        let from_middle = |index: u32, count: usize| f64::from(index) + 0.5 - count as f64 / 2.0;
        let Layout { columns, rows, cell: width, .. } = self.layout;
        Vec2::new(from_middle(column, columns), from_middle(row, rows)) * width
    }

    #[inline]
    fn source_height(&self, cell: Cell) -> f64 {
        self.position.z + self.source.as_ref().map_or(0.0, |grid| grid.sample(self.on_source(cell)))
    }

    /// As [`Surface::range`], of the heights that it was given.
    pub(super) fn initial_range(&self, region: Region) -> Option<[f64; 2]> {
        const MOST_SCANNED: f64 = 1024.0;
        let finest = self.source.as_ref().map_or(f64::MAX, |it| it.spacing[0].min(it.spacing[1]));
        let scanned =
            (region.columns * region.rows) as f64 * (self.layout.cell / finest).max(1.0).powi(2);
        (1.0..=MOST_SCANNED).contains(&scanned).then(|| {
            let last = [region.column + region.columns - 1, region.row + region.rows - 1];
            let corners = [[region.column, region.row], last].map(|it| it.map(|at| at as u32));
            let relief = |grid: &HeightGrid| grid.range(corners.map(|cell| self.on_source(cell)));
            let rises = self.source.as_ref().map_or([0.0; 2], relief);
            widened(NO_RANGE, &rises.map(|rise| self.position.z + rise))
        })
    }

    fn initial_stack(&self, cell: Cell) -> Stack {
        self.geology.stack(&self.soils, &self.layout, cell)
    }

    #[inline]
    pub(super) fn stack(&self, cell: Cell) -> Cow<'_, Stack> {
        match self.tile(cell) {
            Some(tile) => Cow::Borrowed(&tile.stacks[within_tile(cell)]),
            None => Cow::Owned(self.initial_stack(cell)),
        }
    }

    pub(super) fn initial_soil(&self) -> Mix {
        self.geology.whole(&self.soils, &self.layout)
    }

    /// What the layers hold now, less what they held at first. It reads every touched column.
    pub(super) fn counted_gain(&self, kind: Option<Kind>) -> f64 {
        let columns = self.tiles.iter().flat_map(|tile| cells_from(tile.corner).zip(&tile.stacks));
        columns
            .map(|(cell, stack)| stack.mass_of(kind) - self.initial_stack(cell).mass_of(kind))
            .sum()
    }

    /// The volumes (m³) by which the surface is below and above the one that was given.
    pub fn earthworks(&self) -> [f64; 2] {
        self.earthworks.map(|sum| sum.max(0.0) * self.area())
    }

    /// The same within `region`. It reads the touched columns there.
    pub fn earthworks_within(&self, region: Region) -> [f64; 2] {
        let cells =
            self.tiles.iter().flat_map(|tile| self.region_of(tile).overlap(&region).cells());
        let parts = cells.map(|cell| cut_and_fill(self.initial_height(cell), self.height(cell)));
        parts.fold([0.0; 2], |sum, part| [0, 1].map(|at| sum[at] + part[at] * self.area()))
    }

    #[inline]
    fn place(&self, [column, row]: Cell) -> usize {
        row as usize / TILE * self.layout.columns.div_ceil(TILE) + column as usize / TILE
    }

    #[inline]
    fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.tiles.get((self.directory[self.place(cell)] as usize).wrapping_sub(1))
    }

    /// The tile of a stencil's `cells`, if one has them all.
    #[inline]
    fn tile_of_all(&self, [first, .., last]: [Cell; 4]) -> Option<&Tile> {
        let is_one = ((first[0] ^ last[0]) | (first[1] ^ last[1])) < TILE as u32;
        self.tile(first).filter(|_| is_one)
    }

    /// Those of a stencil's `cells`, each with its place among the open columns.
    #[inline]
    pub(super) fn heights_and_openings(&self, cells: [Cell; 4]) -> [(f64, Option<usize>); 4] {
        match self.tile_of_all(cells) {
            Some(tile) => cells
                .map(within_tile)
                .map(|index| (tile.heights[index], (tile.openings[index] as usize).checked_sub(1))),
            None => cells.map(|cell| (self.height(cell), self.opening(cell))),
        }
    }

    #[inline]
    fn tile_mut(&mut self, cell: Cell) -> &mut Tile {
        let place = self.place(cell);
        if self.directory[place] == 0 {
            self.make_tile(cell);
        }
        &mut self.tiles[self.directory[place] as usize - 1]
    }

    #[cold]
    fn make_tile(&mut self, cell: Cell) {
        let place = self.place(cell);
        let corner = cell.map(|index| index - index % TILE as u32);
        let heights: Vec<_> = cells_from(corner).map(|cell| self.source_height(cell)).collect();
        let stacks = cells_from(corner).map(|cell| self.initial_stack(cell)).collect();
        let openings = vec![0; TILE * TILE];
        self.tiles.push(Tile {
            corner,
            initial: heights.clone(),
            heights,
            stacks,
            ruts: Vec::new(),
            openings,
            held: [0; TILE],
            revision: 0,
        });
        self.directory[place] = self.tiles.len() as u32;
    }

    /// Lets `change` have the column's height and layers, which it must keep in step.
    pub(super) fn edit(&mut self, cell: Cell, change: impl FnOnce(&Soils, &mut f64, &mut Stack)) {
        self.tile_mut(cell);
        self.revision += 1;
        let (place, index) = (self.place(cell), within_tile(cell));
        let tile = &mut self.tiles[self.directory[place] as usize - 1];
        tile.revision = self.revision;
        let before = cut_and_fill(tile.initial[index], tile.heights[index]);
        let height = tile.heights[index];
        change(&self.soils, &mut tile.heights[index], &mut tile.stacks[index]);
        // What is cut or filled is no longer the floor of a rut.
        if let Some(rut) = tile.ruts.get_mut(index) {
            *rut = (*rut - (tile.heights[index] - height).abs()).max(0.0);
        }
        let after = cut_and_fill(tile.initial[index], tile.heights[index]);
        self.earthworks = [0, 1].map(|at| self.earthworks[at] + (after[at] - before[at]));
    }

    /// Counts the heights in `region` as changed, though its columns stay as they are.
    pub(super) fn mark_changed(&mut self, region: Region) {
        let starts = |first: usize, count: usize| {
            let end = if count == 0 { 0 } else { first + count };
            (first / TILE * TILE..end).step_by(TILE).map(|index| index as u32)
        };
        for row in starts(region.row, region.rows) {
            for column in starts(region.column, region.columns) {
                self.edit([column, row], |_, _, _| {});
            }
        }
    }

    /// The same for them all, without making a tile.
    pub(super) fn mark_all_changed(&mut self) {
        self.revision += 1;
        self.renewed = self.revision;
    }

    /// About what its tiles take.
    pub fn bytes(&self) -> usize {
        self.tiles.len() * TILE * TILE * (size_of::<Stack>() + 3 * size_of::<f64>())
    }

    /// The column's height, if it is lower than it was given.
    pub(super) fn cut_height(&self, cell: Cell) -> Option<f64> {
        let height = self.tile(cell)?.heights[within_tile(cell)];
        (height < self.initial_height(cell)).then_some(height)
    }

    #[inline]
    pub(super) fn rut(&self, cell: Cell) -> f64 {
        self.tile(cell).and_then(|tile| tile.ruts.get(within_tile(cell)).copied()).unwrap_or(0.0)
    }

    /// Over the bedrock (m).
    #[inline]
    pub(super) fn soil_depth(&self, cell: Cell) -> f64 {
        self.tile(cell).map_or(self.depth, |tile| {
            let index = within_tile(cell);
            (tile.heights[index] - tile.initial[index] + self.depth).max(0.0)
        })
    }

    pub(super) fn set_rut(&mut self, cell: Cell, rut: f64) {
        let ruts = &mut self.tile_mut(cell).ruts;
        ruts.resize(TILE * TILE, 0.0);
        ruts[within_tile(cell)] = rut;
    }

    /// The column's place among the open ones.
    #[inline]
    pub(super) fn opening(&self, cell: Cell) -> Option<usize> {
        (self.tile(cell)?.openings[within_tile(cell)] as usize).checked_sub(1)
    }

    pub(super) fn set_opening(&mut self, cell: Cell, place: Option<usize>) {
        self.tile_mut(cell).openings[within_tile(cell)] = place.map_or(0, |place| place as u32 + 1);
    }

    #[inline]
    pub(super) fn is_held(&self, cell @ [column, row]: Cell) -> bool {
        self.tile(cell)
            .is_some_and(|tile| tile.held[row as usize % TILE] >> (column as usize % TILE) & 1 == 1)
    }

    #[inline]
    pub(super) fn set_held(&mut self, cell @ [column, row]: Cell, is_held: bool) {
        let (bits, place) =
            (&mut self.tile_mut(cell).held[row as usize % TILE], column as usize % TILE);
        *bits = *bits & !(1 << place) | u16::from(is_held) << place;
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
