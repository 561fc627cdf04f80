//! Soil that is torn loose, as by a spinning wheel. The lattice has no contact with itself, so such
//! a particle would fall through the ground for ever. It lands at the level that it came from.

use super::material::Cell;
use super::tensor::dot;
use crate::parallel::Real;

/// A cell is torn if it bears no pressure and is stretched or sheared by about this factor.
const TORN: f64 = 3.0;
/// A strain of volume below this is no pressure.
const SLACK: f64 = 1e-4;
/// It stops at no more than this (m/s²), which bounds what a body feels of it.
const BRAKING: f64 = 200.0;

/// Positive if the cell is torn.
#[inline(always)]
pub(super) fn tear<T: Real>(cell: &Cell<T>) -> T {
    let [x, y, z] = &cell.deformation;
    let stretch = dot(x, x) + dot(y, y) + dot(z, z) - T::of(2.0 + TORN * TORN);
    stretch.min(cell.opening.max(cell.elastic.trace() + T::of(SLACK)))
}

/// Brakes a torn particle that is sinking below where it started, by `rise` so far.
#[inline(always)]
pub(super) fn land<T: Real>(
    acceleration: &mut [T; 3],
    velocity: &[T; 3],
    tear: T,
    rise: T,
    step: f64,
) {
    let (zero, mut coming) = (T::of(0.0), *velocity);
    for axis in 0..3 {
        coming[axis] = velocity[axis] + acceleration[axis] * T::of(step);
    }
    let rate =
        (T::of(BRAKING) / dot(&coming, &coming).sqrt().max(T::of(1e-10))).min(T::of(1.0 / step));
    let lands = tear.min(zero - rise).min(zero - coming[2]);
    for axis in 0..3 {
        acceleration[axis] =
            lands.if_positive(acceleration[axis] - coming[axis] * rate, acceleration[axis]);
    }
}
