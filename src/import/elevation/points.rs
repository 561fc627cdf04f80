//! Points without faces: a grid if they lie on one, and else their Delaunay triangles.

use super::limits::MAX_TRIANGULATED_POINTS;
use super::map::Stated;
use super::raster::Frame;
use super::request::{Part, Request};
use super::tin::{self, Point};
use crate::error::Result;
use crate::import::text::afford_reading;

/// A printed coordinate may be off its grid by this share of a cell.
const ROUNDING: f64 = 0.02;
/// Any points lie on a fine enough grid, so one needs a point for so many cells.
const MAX_CELLS_PER_POINT: f64 = 4.0;
/// Points are triangulated this far around the window, in their mean spacings.
const MARGIN: f64 = 32.0;
/// For a point: while its grid is looked for, and while it is triangulated.
const SORTING_BYTES: usize = 16;
const TRIANGULATING_BYTES: usize = 160;

/// A height of NaN is a hole.
pub(super) fn surface(
    request: &mut Request,
    mut points: Vec<Point>,
    stated: Stated,
) -> Result<Part> {
    merge_doubles(request, &mut points);
    afford_reading(request.path, SORTING_BYTES * points.len())?;
    let grid = axis(&points, 0).zip(axis(&points, 1)).filter(|(x, y)| {
        x[0] * y[0] <= MAX_CELLS_PER_POINT * points.len() as f64 && request.keys.spacing.is_none()
    });
    let Some(([columns, west, dx], [rows, south, dy])) = grid else {
        return triangulate(request, points, stated);
    };
    let counts = [columns as usize, rows as usize];
    let frame = Frame { counts, corner: [west - dx / 2.0, south - dy / 2.0], spacing: [dx, dy] };
    let (window, map) = request.place(&frame, frame.step(), stated)?;
    let (mut values, [columns, rows]) = (window.blank()?, &window.cells);
    for [x, y, height] in points {
        let [column, row] = [(x - west) / dx, (y - south) / dy].map(|at| at.round() as usize);
        if columns.contains(&column) && rows.contains(&row) {
            values[(row - rows.start) * columns.len() + column - columns.start] = height;
        }
    }
    Ok(Part { window, map, values })
}

/// As [`surface`], but never as a grid, whose cells would reach beyond the points.
pub(super) fn scattered(
    request: &mut Request,
    mut points: Vec<Point>,
    stated: Stated,
) -> Result<Part> {
    merge_doubles(request, &mut points);
    triangulate(request, points, stated)
}

/// Also sorts them, so that their order in the file changes nothing.
fn merge_doubles(request: &mut Request, points: &mut Vec<Point>) {
    points.sort_unstable_by(|a, b| {
        a[1].total_cmp(&b[1]).then(a[0].total_cmp(&b[0])).then(a[2].total_cmp(&b[2]))
    });
    let mut clashes = 0;
    points.dedup_by(|later, kept| {
        let is_double = later[..2] == kept[..2];
        clashes += usize::from(is_double && later[2] > kept[2]);
        is_double
    });
    if clashes > 0 {
        request.notes.push(format!("{clashes} points lie straight above others, and are left out"));
    }
}

/// The count, the first and the step of evenly spaced lines that hold all `points`.
fn axis(points: &[Point], axis: usize) -> Option<[f64; 3]> {
    let mut lines: Vec<_> = points.iter().map(|point| point[axis]).collect();
    lines.sort_unstable_by(f64::total_cmp);
    lines.dedup();
    let mut gaps: Vec<_> = lines.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    let usual = *gaps.get(gaps.len().checked_sub(1)? / 2)?;
    let steps: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
    let (first, step) = (lines[0], (lines[gaps.len()] - lines[0]) / steps);
    let mut places = lines.iter().map(|line| (line - first) / step);
    places.all(|at| (at - at.round()).abs() < ROUNDING).then_some([steps + 1.0, first, step])
}

fn triangulate(request: &mut Request, mut points: Vec<Point>, stated: Stated) -> Result<Part> {
    points.retain(|point| !point[2].is_nan());
    let (mut part, step) = tin::place(request, &points, stated)?;
    let (window, scale) = (&part.window, part.map.metres_per_unit);
    let from_center = |point: &Point, axis: usize| point[axis] * scale[axis] - window.center[axis];
    let reach = [0, 1].map(|axis| window.size[axis] / 2.0 + MARGIN * step * scale[axis]);
    points.retain(|point| (0..2).all(|axis| from_center(point, axis).abs() <= reach[axis]));
    let (count, remedy) = (points.len() as u64, "thin them, or give a smaller size");
    request.limit(count, MAX_TRIANGULATED_POINTS, "scattered points in the crop", remedy)?;
    afford_reading(request.path, TRIANGULATING_BYTES * points.len())?;
    let plan = |point| delaunator::Point { x: from_center(point, 0), y: from_center(point, 1) };
    let corners = delaunator::triangulate(&points.iter().map(plan).collect::<Vec<_>>()).triangles;
    let triangles = corners.chunks_exact(3).map(|it| [0, 1, 2].map(|at| points[it[at]]));
    tin::draw(request, &mut part, triangles).map(|()| part)
}
