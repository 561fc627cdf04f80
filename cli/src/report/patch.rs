//! A rectangle of ground, before and after the run, no finer than a picture can show.

use super::earthworks::{Point, Rectangle};
use crate::surface::Ground;
use gault::{Region, Result, World};

const MAX_POINTS_ALONG: usize = 2000;

pub struct Patch {
    pub bounds: Rectangle,
    /// Between points (m).
    pub spacing: f64,
    first: Point,
    counts: [usize; 2],
    /// Before and after; x fastest and y rising.
    heights: Vec<[f64; 2]>,
}

impl Patch {
    pub fn read(world: &World, ground: Ground, region: Region) -> Result<Self> {
        let layout = ground.info(world)?.layout;
        let stride = region.columns.max(region.rows).div_ceil(MAX_POINTS_ALONG);
        let (mut before, mut after) = (vec![0.0; region.columns], vec![0.0; region.columns]);
        let mut heights = Vec::new();
        for row in (region.row..region.row + region.rows).step_by(stride) {
            let strip = Region { row, rows: 1, ..region };
            ground.read_both(world, strip, &mut before, &mut after)?;
            let pairs = before.iter().zip(&after).step_by(stride);
            heights.extend(pairs.map(|(&before, &after)| [before, after]));
        }
        let corner = |cells: [usize; 2]| {
            [0, 1].map(|axis| layout.corner[axis] + cells[axis] as f64 * layout.cell)
        };
        let low = corner([region.column, region.row]);
        Ok(Self {
            bounds: [low, corner([region.column + region.columns, region.row + region.rows])],
            spacing: layout.cell * stride as f64,
            first: low.map(|edge| edge + layout.cell / 2.0),
            counts: [region.columns, region.rows].map(|count| count.div_ceil(stride)),
            heights,
        })
    }

    /// The height before and after, bilinear between points and level beyond them.
    pub fn heights_at(&self, point: Point) -> [f64; 2] {
        let [(left, right, u), (near, far, v)] = [0, 1].map(|axis| {
            let last = self.counts[axis] - 1;
            let index = ((point[axis] - self.first[axis]) / self.spacing).clamp(0.0, last as f64);
            (index as usize, (index as usize + 1).min(last), index.fract())
        });
        let blend =
            |a: [f64; 2], b: [f64; 2], share: f64| [0, 1].map(|i| a[i] + (b[i] - a[i]) * share);
        let [near, far] = [near, far].map(|row| {
            let row = &self.heights[row * self.counts[0]..];
            blend(row[left], row[right], u)
        });
        blend(near, far, v)
    }

    /// The final heights.
    pub fn surface(&self) -> impl Iterator<Item = f64> {
        self.heights.iter().map(|&[_, after]| after)
    }
}
