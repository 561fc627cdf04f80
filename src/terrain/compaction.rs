//! Soil packed tighter by what presses on it (the terrain paper's Eq 26).

use super::Terrain;
use super::layer::Layer;
use super::material::Soils;
use crate::geometry::PlacedShape;
use crate::heightfield::{Cell, Surface};
use crate::math::{Vec2, Vec3};
use smallvec::SmallVec;
use std::f64::consts::PI;

/// A layer this near to the packing that its stress asks for is left alone.
const TOLERANCE: f64 = 1e-4;
/// A shape's underside is sampled twice in a cell, but within these counts along each side.
const SAMPLES: [f64; 2] = [4.0, 24.0];
/// A column settles in this time (s) by as much as would end its yielding, if its load stayed put.
const RELIEF_TIME: f64 = 0.0125;
/// No part of a patch is taken to bear more than this many times its mean pressure, when deciding
/// whether to look closer.
const PEAK: f64 = 3.0;

/// Vertical stress (Pa) at `depth` under the centre of an evenly loaded disc (Boussinesq).
fn subsoil_stress(pressure: f64, area: f64, depth: f64) -> f64 {
    pressure * (1.0 - (depth / (area / PI + depth * depth).sqrt()).powi(3))
}

impl Soils {
    /// How much tighter `stress` packs `layer`.
    fn repacking(&self, layer: &Layer, stress: f64) -> f64 {
        let index = self.mean(&layer.mix, |soil| soil.compression_index);
        if index == 0.0 || !layer.is_soil() || stress <= 0.0 {
            return 0.0;
        }
        let bank = self.mean(&layer.mix, |soil| soil.consolidation_stress);
        let tightest = self.mean(&layer.mix, |soil| soil.max_density_ratio);
        let gain = (1.0 + index * (stress / bank).ln()).min(tightest) - layer.packing;
        if gain > TOLERANCE { gain } else { 0.0 }
    }
}

/// What presses on one column.
#[derive(Clone, Copy)]
pub(super) struct Pressure {
    /// In Pa.
    pub surface: f64,
    /// Of the whole patch (m²).
    pub area: f64,
    /// How far the column is pressed in elastically (m).
    pub overlap: f64,
    /// For how long (s).
    pub step: f64,
}

/// A column under a shape: the sums of its samples' weights, and of their weighted undersides.
pub(super) type Covered = (Cell, f64, f64);

impl Terrain {
    /// Compacts the ground under `shape`, which bears on it at `points` with `force` in all, over
    /// about `area`, for a `step`.
    pub fn press(
        &mut self,
        shape: &PlacedShape,
        points: &[Vec3],
        [force, area, step]: [f64; 3],
        scratch: &mut super::Scratch,
    ) {
        let (layout, area) = (*self.columns.layout(), area.max(self.columns.area()));
        let yields = |point: &Vec3| {
            layout
                .cell_at(point.xy())
                .is_some_and(|cell| self.yields(cell, PEAK * force / area, area))
        };
        if !points.iter().any(yields) {
            return;
        }
        let covered = &mut scratch.covered;
        let Some((area, deepest)) = self.cover(shape, points, covered) else { return };
        let overlap_of = |terrain: &Self, column: &[Covered]| {
            let (weight, level) =
                column.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.1, sum.1 + it.2));
            terrain.columns.height(column[0].0) - level / weight
        };
        let columns = || covered.chunk_by(|a, b| a.0 == b.0);
        // A column's mean is less than the peak within it, but the peak is what packs it.
        let peak =
            columns().map(|column| overlap_of(self, column)).fold(0.0, f64::max).min(deepest);
        for column in columns() {
            let (cell, overlap) = (column[0].0, overlap_of(self, column));
            if overlap > 0.0 && !self.is_hidden(cell) {
                let surface = force / area * (overlap / peak).min(1.0);
                self.compact(cell, Pressure { surface, area, overlap, step });
            }
        }
    }

    /// Lists the columns that `shape` is over, sorted. Returns its deepest overlap (m), and the
    /// area (m²) over which that would displace as much as it does.
    fn cover(
        &self,
        shape: &PlacedShape,
        points: &[Vec3],
        covered: &mut Vec<Covered>,
    ) -> Option<(f64, f64)> {
        let (ground, bounds) = (&self.columns, shape.bounds());
        let (cell, size) = (self.cell(), bounds.max - bounds.min);
        let sunk = points.iter().map(|at| ground.height_at(at.xy()) - at.z).fold(0.0, f64::max);
        // A wheel is longer than its patch, which is the chord at that depth.
        let reach = (size.max() * sunk).sqrt() + cell;
        let (min, max) =
            points.iter().fold((bounds.max.xy(), bounds.min.xy()), |(min, max), at| {
                (min.inf(&at.xy().add_scalar(-reach)), max.sup(&at.xy().add_scalar(reach)))
            });
        let (min, max) = (min.sup(&bounds.min.xy()), max.inf(&bounds.max.xy()));
        let counts =
            (max - min).map(|side| (2.0 * side / cell).round().clamp(SAMPLES[0], SAMPLES[1]));
        let pitch = (max - min).component_div(&counts);

        covered.clear();
        let mut sample = |at: Vec3, weight: f64| {
            let stencil = ground.layout().stencil(at.xy());
            let shares = stencil.cells.into_iter().zip(stencil.weights()).filter(|it| it.1 > 1e-6);
            covered
                .extend(shares.map(|(cell, share)| (cell, share * weight, share * weight * at.z)));
        };
        let (mut volume, mut deepest) = (0.0, 0.0f64);
        for index in 0..counts.product() as usize {
            let place = Vec2::new(index as f64 % counts.x, (index as f64 / counts.x).floor());
            let at = min + place.add_scalar(0.5).component_mul(&pitch);
            let Some(underside) = shape.underside(at.x, at.y) else { continue };
            let overlap = (ground.height_at(at) - underside).max(0.0);
            (volume, deepest) = (volume + overlap * pitch.product(), deepest.max(overlap));
            sample(at.push(underside), 1.0);
        }
        // Or the shape would hang on the columns at its rim.
        points.iter().for_each(|point| sample(*point, 1e-3));
        covered.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.total_cmp(&b.2))
        });
        // A load on less than a column is spread over that.
        (volume > 0.0).then(|| ((volume / deepest).max(cell * cell), deepest))
    }

    fn yields(&self, cell: Cell, pressure: f64, area: f64) -> bool {
        let half = self.cell() / 2.0;
        self.columns.stack(cell).downwards().any(|(top, layer)| {
            let stress = subsoil_stress(pressure, area, top + half.min(layer.thickness / 2.0));
            self.columns.soils.repacking(layer, stress) > 0.0
        })
    }

    /// Settling takes load off the column, so it goes a part of the way. A load that follows it down
    /// takes it the rest in the next tenths of a second.
    pub(super) fn compact(
        &mut self,
        cell: Cell,
        Pressure { surface, area, overlap, step }: Pressure,
    ) {
        if !self.yields(cell, surface, area) {
            return;
        }
        let voxel = self.cell();
        self.columns.edit(cell, |soils, height, stack| {
            let gain = |layer: &Layer, top: f64| {
                let stress = subsoil_stress(surface, area, top + layer.thickness.min(voxel) / 2.0);
                soils.repacking(layer, stress)
            };
            // Counted from the top, which splitting the layers beneath does not change.
            let mut gains = SmallVec::<[f64; 32]>::new();
            let (mut top, mut settlement, mut give) = (0.0, 0.0, 0.0);
            while let Some(layer) = stack.0.iter().rev().nth(gains.len()) {
                let (gain, index) =
                    (gain(layer, top), soils.mean(&layer.mix, |it| it.compression_index));
                if gain > 0.0 && layer.thickness > 1.5 * voxel {
                    stack.part_at(top + voxel);
                }
                let layer = &stack.0[stack.0.len() - 1 - gains.len()];
                settlement += layer.thickness * gain / layer.packing;
                give += if gain > 0.0 { layer.thickness * index } else { 0.0 };
                top += layer.thickness;
                gains.push(gain);
            }
            let relief = (step / RELIEF_TIME).min(1.5) * overlap / (overlap + give);
            let share = relief.min(overlap / settlement).min(1.0);
            for (layer, gain) in stack.0.iter_mut().rev().zip(gains).filter(|it| it.1 > 0.0) {
                let before = layer.thickness;
                layer.repack(layer.packing + share * gain);
                *height += layer.thickness - before;
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stress_under_a_disc_meets_the_tabulated_influence_factors() {
        for (radii, factor) in [(0.0, 1.0), (0.5, 0.911), (1.0, 0.646), (2.0, 0.284)] {
            assert!((subsoil_stress(1.0, PI, radii) - factor).abs() < 1e-3);
        }
    }
}
