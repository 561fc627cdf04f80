//! The surface of a bed, as a scanner above it would find it.

use super::bed::Bed;
use super::particles::Particle;
use crate::math::Vec2;

/// A particle that is more than this many of the largest radii above the heap is in the air, or in a
/// bucket.
const CLEAR: f64 = 2.0;
/// Rays across a diameter, and at most across a cell.
const RAYS: [f64; 2] = [3.0, 16.0];

/// Gives each cell the mean height at which upright rays meet the heap that stands on the
/// floor, with the bed's roughness added so that it encloses the heap's volume.
pub(super) fn surface<'a>(bed: &Bed, particles: impl Iterator<Item = &'a Particle>) -> Vec<f64> {
    let layout = bed.layout;
    let (cell, [least, greatest]) = (bed.layout.cell, bed.diameters);
    let across = (RAYS[0] * cell / least).ceil().min(RAYS[1]) as usize;
    let (pitch, counts) =
        (cell / across as f64, [layout.columns, layout.rows].map(|it| it * across));
    let corner = Vec2::from(layout.corner);
    let ray = |column: usize, row: usize| {
        corner + Vec2::new(column as f64, row as f64).add_scalar(0.5) * pitch
    };
    let rays_near = |centre: Vec2, reach: f64| {
        [0, 1].map(|axis| {
            let index = |at: f64| ((at - corner[axis]) / pitch - 0.5).ceil() as usize;
            index(centre[axis] - reach)..index(centre[axis] + reach).min(counts[axis])
        })
    };
    let mut spheres: Vec<_> = particles.map(|it| (it.position, it.radius)).collect();
    spheres.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));

    // For each ray: where it has met the heap so far, and the highest of the heap beside it.
    let floor =
        |at: usize| [bed.level_at(ray(at % counts[0], at / counts[0])).height - bed.depth; 2];
    let mut tops: Vec<_> = (0..counts[0] * counts[1]).map(floor).collect();
    for (centre, radius) in spheres {
        let [columns, rows] = rays_near(centre.xy(), radius + greatest / 2.0);
        for (row, column) in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
            let [met, beside] = &mut tops[row * counts[0] + column];
            if centre.z - radius < *beside + CLEAR * greatest / 2.0 {
                *beside = beside.max(centre.z + radius);
                let rise = radius * radius - (ray(column, row) - centre.xy()).norm_squared();
                *met =
                    if rise > 0.0 { met.max(centre.z + rise.sqrt() + bed.roughness) } else { *met };
            }
        }
    }
    let mut heights = vec![0.0; bed.level.len()];
    for (at, [met, _]) in tops.into_iter().enumerate() {
        let (column, row) = (at % counts[0] / across, at / counts[0] / across);
        heights[row * layout.columns + column] += met / (across * across) as f64;
    }
    heights
}
