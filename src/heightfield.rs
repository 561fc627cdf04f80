//! Regular grids of heights, and the surface through their cell centres.

use crate::error::{Error, Result, all_in_range, coordinates};
use crate::math::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A cell's column (along x) and row (along y).
pub(crate) type Cell = [u32; 2];

/// Heights on a regular grid, to be resampled onto a terrain's cells.
///
/// Between its points the surface is bilinear; beyond the outermost it is level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeightGrid {
    /// Points along x.
    pub columns: usize,
    /// Points along y.
    pub rows: usize,
    /// Between points, along x and y (m).
    pub spacing: [f64; 2],
    /// Where the middle of the grid lies, from the terrain's `position` (m).
    pub offset: [f64; 2],
    /// Heights above the terrain's `position` (m), x fastest and y rising.
    pub values: Arc<[f64]>,
}

impl HeightGrid {
    /// A grid of square cells whose middle is at the terrain's `position`.
    pub fn new(columns: usize, rows: usize, spacing: f64, values: impl Into<Arc<[f64]>>) -> Self {
        Self { columns, rows, spacing: [spacing; 2], offset: [0.0; 2], values: values.into() }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let (columns, rows, count) = (self.columns, self.rows, self.values.len());
        if count == 0 || columns.checked_mul(rows) != Some(count) {
            let why =
                format!("has {count} numbers; it must have {columns} x {rows}, and at least 1");
            return Err(Error::invalid("values", why));
        }
        all_in_range("spacing", &self.spacing, crate::error::LENGTHS)?;
        coordinates("offset", &self.offset)?;
        coordinates("values", &self.values)
    }

    /// The height at `point`, measured from the terrain's `position`.
    pub(crate) fn sample(&self, point: Vec2) -> f64 {
        let along = |axis: usize, count: usize| {
            let index =
                (point[axis] - self.offset[axis]) / self.spacing[axis] + (count - 1) as f64 / 2.0;
            // A grid with the terrain's own cells must come through to the bit.
            let nearest = index.round();
            bracket(if (index - nearest).abs() < 1e-9 { nearest } else { index }, count)
        };
        let ([left, right], u) = along(0, self.columns);
        let ([near, far], v) = along(1, self.rows);
        let row = |row: usize| {
            let values = &self.values[row * self.columns..];
            values[left] + (values[right] - values[left]) * u
        };
        let (near, far) = (row(near), row(far));
        near + (far - near) * v
    }
}

impl HeightGrid {
    /// Between which all heights from `min` to `max` lie.
    pub(crate) fn range(&self, [min, max]: [Vec2; 2]) -> [f64; 2] {
        let span = |axis: usize, count: usize| {
            let index =
                |at: f64| (at - self.offset[axis]) / self.spacing[axis] + (count - 1) as f64 / 2.0;
            bracket(index(min[axis]), count).0[0]..bracket(index(max[axis]), count).0[1] + 1
        };
        let columns = span(0, self.columns);
        let rows =
            span(1, self.rows).map(|row| &self.values[row * self.columns..][columns.clone()]);
        rows.fold(NO_RANGE, widened)
    }
}

pub(crate) const NO_RANGE: [f64; 2] = [f64::MAX, f64::MIN];

/// The least and the greatest of `range` and `values`.
#[inline]
pub(crate) fn widened(range: [f64; 2], values: &[f64]) -> [f64; 2] {
    values.iter().fold(range, |[low, high], &it| {
        [if it < low { it } else { low }, if it > high { it } else { high }]
    })
}

/// The two of `count` points around the fractional `index`, and how far it is towards the second.
#[inline]
fn bracket(index: f64, count: usize) -> ([usize; 2], f64) {
    // Through u32, which converts in one instruction.
    let last = (count - 1) as u32;
    let index = index.clamp(0.0, last.into());
    let low = index as u32;
    ([low as usize, (low + 1).min(last) as usize], index - f64::from(low))
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    /// Its first cell along x.
    pub column: usize,
    /// Its first cell along y.
    pub row: usize,
    /// Its cells along x.
    pub columns: usize,
    /// Its cells along y.
    pub rows: usize,
}

impl Region {
    /// The cells that are in both.
    pub(crate) fn overlap(&self, other: &Self) -> Self {
        let (column, row) = (self.column.max(other.column), self.row.max(other.row));
        let columns = (self.column + self.columns).min(other.column + other.columns);
        let rows = (self.row + self.rows).min(other.row + other.rows);
        Self {
            column,
            row,
            columns: columns.saturating_sub(column),
            rows: rows.saturating_sub(row),
        }
    }

    /// Its cells, x fastest.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        (self.row..self.row + self.rows).flat_map(move |row| {
            (self.column..self.column + self.columns).map(move |column| [column as u32, row as u32])
        })
    }
}

/// Where a terrain's square cells lie in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layout {
    /// Cells along x.
    pub columns: usize,
    /// Cells along y.
    pub rows: usize,
    /// A cell's width (m).
    pub cell: f64,
    /// The x and y of the outer corner of the first cell, which has the least of both (m).
    pub corner: [f64; 2],
}

impl Layout {
    /// All of its cells.
    pub fn whole(&self) -> Region {
        Region { column: 0, row: 0, columns: self.columns, rows: self.rows }
    }

    #[inline]
    pub(crate) fn center(&self, [column, row]: Cell) -> Vec2 {
        Vec2::from(self.corner) + Vec2::new(column.into(), row.into()).add_scalar(0.5) * self.cell
    }

    #[inline]
    fn in_cells(&self, point: Vec2) -> Vec2 {
        (point - Vec2::from(self.corner)) / self.cell
    }

    #[inline]
    pub(crate) fn cell_at(&self, point: Vec2) -> Option<Cell> {
        let at = self.in_cells(point);
        let (columns, rows) = (self.columns as u32, self.rows as u32);
        let inside = (0.0..=columns.into()).contains(&at.x) && (0.0..=rows.into()).contains(&at.y);
        inside.then(|| [(at.x as u32).min(columns - 1), (at.y as u32).min(rows - 1)])
    }

    #[inline]
    pub(crate) fn neighbour(&self, [column, row]: Cell, [right, up]: [i32; 2]) -> Option<Cell> {
        let cell = [column.checked_add_signed(right)?, row.checked_add_signed(up)?];
        ((cell[0] as usize) < self.columns && (cell[1] as usize) < self.rows).then_some(cell)
    }

    /// The cells whose centres lie between `min` and `max`.
    pub(crate) fn region_within(&self, min: Vec2, max: Vec2) -> Region {
        let (min, max) = (self.in_cells(min), self.in_cells(max));
        let span = |axis: usize, count: usize| {
            // A cast rounds down without the library call that `floor` and `ceil` are on plain x86-64.
            let (from, below) = (min[axis] - 0.5, (min[axis] - 0.5) as u32);
            let first = (below as usize + usize::from(from > below.into())).min(count);
            let end = ((max[axis] + 0.5) as u32 as usize).min(count);
            (first, end.saturating_sub(first))
        };
        let ((column, columns), (row, rows)) = (span(0, self.columns), span(1, self.rows));
        Region { column, row, columns, rows }
    }

    /// The four cell centres around `point`.
    #[inline]
    pub(crate) fn stencil(&self, point: Vec2) -> Stencil {
        let at = self.in_cells(point);
        let ([left, right], u) = bracket(at.x - 0.5, self.columns);
        let ([near, far], v) = bracket(at.y - 0.5, self.rows);
        let cells = [[left, near], [right, near], [left, far], [right, far]];
        Stencil { cells: cells.map(|cell| cell.map(|index| index as u32)), u, v }
    }
}

/// Four cells around a point, and where the point lies between them.
pub(crate) struct Stencil {
    pub cells: [Cell; 4],
    u: f64,
    v: f64,
}

impl Stencil {
    pub fn weights(&self) -> [f64; 4] {
        let Self { u, v, .. } = *self;
        [(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v]
    }

    pub fn nearest(&self) -> Cell {
        self.cells[usize::from(self.u > 0.5) + 2 * usize::from(self.v > 0.5)]
    }

    #[inline]
    pub fn interpolate(&self, [a, b, c, d]: [f64; 4]) -> f64 {
        let (near, far) = (a + (b - a) * self.u, c + (d - c) * self.u);
        near + (far - near) * self.v
    }

    /// The plane that touches the bilinear surface through `heights` at the point.
    #[inline]
    pub fn plane(&self, heights @ [a, b, c, d]: [f64; 4], cell: f64) -> Plane {
        let rise_x = (b - a) * (1.0 - self.v) + (d - c) * self.v;
        let rise_y = (c - a) * (1.0 - self.u) + (d - b) * self.u;
        let normal = Vec3::new(-rise_x, -rise_y, cell).normalize();
        Plane { height: self.interpolate(heights), normal }
    }
}

/// The ground near one point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub height: f64,
    pub normal: Vec3,
}

impl Plane {
    /// How far a point at height `z`, over the place sampled, is clear of the plane.
    #[inline]
    pub fn clearance(&self, z: f64) -> f64 {
        (z - self.height) * self.normal.z
    }
}

/// Anything with a height in each cell.
pub(crate) trait Surface {
    fn layout(&self) -> &Layout;

    fn height(&self, cell: Cell) -> f64;

    /// Those of a stencil's cells.
    #[inline]
    fn heights(&self, cells: [Cell; 4]) -> [f64; 4] {
        cells.map(|cell| self.height(cell))
    }

    /// Between which the heights in `region` lie, if that is quicker to say than to probe them.
    fn range(&self, _region: Region) -> Option<[f64; 2]> {
        None
    }

    /// `None` off the edge.
    fn plane_at(&self, point: Vec2) -> Option<Plane> {
        let layout = self.layout();
        layout.cell_at(point)?;
        let stencil = layout.stencil(point);
        Some(stencil.plane(self.heights(stencil.cells), layout.cell))
    }

    /// Off the edge, that of the nearest point on it.
    fn height_at(&self, point: Vec2) -> f64 {
        let stencil = self.layout().stencil(point);
        stencil.interpolate(self.heights(stencil.cells))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_reproduces_a_plane_and_is_level_beyond_the_grid() {
        let values: Vec<f64> =
            (0..12).map(|i| 0.5 * f64::from(i % 4) - 0.25 * f64::from(i / 4)).collect();
        let mut grid = HeightGrid::new(4, 3, 2.0, values);
        grid.offset = [1.0, -1.0];
        let plane = |x: f64, y: f64| 0.25 * (x + 2.0) - 0.125 * (y + 3.0);
        assert!((grid.sample(Vec2::new(0.3, -0.4)) - plane(0.3, -0.4)).abs() < 1e-15);
        assert_eq!(grid.sample(Vec2::new(50.0, -50.0)), plane(4.0, -3.0));
    }

    #[test]
    fn a_region_holds_the_cells_whose_centres_are_inside() {
        let layout = Layout { columns: 10, rows: 4, cell: 0.5, corner: [-2.5, -1.0] };
        let region = layout.region_within(Vec2::new(-0.3, -9.0), Vec2::new(0.74, 0.3));
        assert_eq!(region, Region { column: 4, row: 0, columns: 2, rows: 3 });
        assert_eq!(layout.region_within(Vec2::new(8.0, 0.0), Vec2::new(9.0, 1.0)).columns, 0);
    }
}
