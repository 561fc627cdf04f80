//! Triangles, sampled onto a grid.

use super::limits::MAX_VISITS;
use super::map::{Map, Stated};
use super::raster::Frame;
use super::request::{Part, Request};
use super::window::Window;
use crate::error::{LENGTHS, Result};

/// Unless a spacing is given, the samples widen from the ground's cells to keep to this.
const USUAL_CELLS: f64 = 4e6;
/// A cell's centre that is this near a triangle, in cells, is on it.
const ON_EDGE: f64 = 1e-6;

pub(super) type Point = [f64; 3];

/// The grid of holes that a surface through `points` is sampled on, and how far apart those are.
pub(super) fn place(
    request: &mut Request,
    points: &[Point],
    stated: Stated,
) -> Result<(Part, f64)> {
    let bound = |pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|it| it[axis]).reduce(pick).unwrap_or(0.0))
    };
    let (corner, high) = (bound(f64::min), bound(f64::max));
    let extent = [high[0] - corner[0], high[1] - corner[1]];
    if extent.contains(&0.0) {
        return Err(request.fault("the points cover no area; give three that are not in a line"));
    }
    let step = (extent[0] * extent[1] / points.len() as f64).sqrt();
    let bounds = Frame { counts: [1, 1], corner, spacing: extent };
    let (mut window, map) = request.place(&bounds, step, stated)?;
    let (center, size) = (window.center, window.size);
    let usual = request.cell.max((size[0] * size[1] / USUAL_CELLS).sqrt()).max(*LENGTHS.start());
    let spacing = request.keys.spacing.map_or(usual, |it| it * map.metres_per_unit[1]);
    let counts = size.map(|size| (size / spacing).round().max(1.0) as usize);
    window.cells = counts.map(|count| 0..count);
    window.frame = Frame {
        counts,
        corner: [0, 1].map(|axis| center[axis] - size[axis] / 2.0),
        spacing: [0, 1].map(|axis| (size[axis] / counts[axis] as f64).max(*LENGTHS.start())),
    };
    Ok((Part { values: window.blank()?, window, map }, step))
}

/// With x and y in cells from the centre of the first.
fn on_grid(point: Point, window: &Window, map: &Map) -> Point {
    let Frame { corner, spacing, .. } = window.frame;
    let at = |i: usize| (point[i] * map.metres_per_unit[i] - corner[i]) / spacing[i] - 0.5;
    [at(0), at(1), point[2]]
}

/// The whole numbers from `low` to `high` that are below `count`.
fn between(low: f64, high: f64, count: usize) -> std::ops::Range<usize> {
    (low - ON_EDGE).ceil() as usize..(((high + ON_EDGE).floor() + 1.0) as usize).min(count)
}

/// Row by row, so that a long thin triangle costs its length and not its bounding box.
pub(super) fn draw(
    request: &Request,
    part: &mut Part,
    triangles: impl Iterator<Item = [Point; 3]>,
) -> Result<()> {
    let ([columns, rows], mut visits) = (part.window.frame.counts, 0);
    for triangle in triangles {
        let mut corners = triangle.map(|point| on_grid(point, &part.window, &part.map));
        corners.sort_by(|a, b| a[1].total_cmp(&b[1]));
        let [low, middle, high] = corners;
        for row in between(low[1], high[1], rows) {
            let y = row as f64;
            let cross = |a: Point, b: Point| {
                let share =
                    if b[1] > a[1] { ((y - a[1]) / (b[1] - a[1])).clamp(0.0, 1.0) } else { 0.0 };
                [0, 2].map(|axis| a[axis] + share * (b[axis] - a[axis]))
            };
            let short = if y < middle[1] { cross(low, middle) } else { cross(middle, high) };
            let mut ends = [cross(low, high), short];
            ends.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let [[west, first], [east, last]] = ends;
            let span = between(west, east, columns);
            visits += 1 + span.len() as u64;
            for column in span {
                let share = ((column as f64 - west) / (east - west).max(ON_EDGE)).clamp(0.0, 1.0);
                part.values[row * columns + column] = first + share * (last - first);
            }
        }
        let remedy = "remove faces that overlap, or give a wider heights.spacing";
        request.limit(visits, MAX_VISITS, "samples of triangles", remedy)?;
    }
    Ok(())
}
