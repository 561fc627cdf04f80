//! Where a solid's particles start, how they are numbered, and the weights between neighbours.

use super::def::{Boundary, SolidDef};
use crate::error::{Error, ErrorKind, Result, afford};
use crate::math::{Vec2, Vec3};
use crate::parallel::LANES;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// About 3 GB once all of them are awake.
const MAX_PARTICLES: f64 = 1e7;
/// What a particle takes, with a step's buffers.
const BYTES: f64 = 300.0;

/// A particle's place along x, y and z.
pub(super) type Place = [usize; 3];

/// The weights of the particle before, of itself, and of the one after.
pub(super) type Weights = [f64; 3];

/// One direction of a lattice. Particles lie on both of its ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Axis {
    pub count: usize,
    pub pitch: f64,
    /// The first particle's coordinate.
    pub start: f64,
    /// What holds its first and its last face.
    pub ends: [Boundary; 2],
}

impl Axis {
    /// The first, middle or last of `choices`; nothing for a lane past the end.
    fn choose<T: Copy + Default>(&self, at: usize, choices: [T; 3]) -> T {
        match at {
            0 => choices[0],
            _ if at + 1 < self.count => choices[1],
            _ if at + 1 == self.count => choices[2],
            _ => T::default(),
        }
    }

    /// Of a whole cell's width.
    pub fn share(&self, at: usize) -> f64 {
        self.choose(at, [0.5, 1.0, 0.5])
    }

    /// A linear interpolant's mean over the cell.
    pub fn mean(&self, at: usize) -> Weights {
        self.choose(at, [[0.0, 0.75, 0.25], [0.125, 0.75, 0.125], [0.25, 0.75, 0.0]])
    }

    /// Its mean slope there.
    pub fn slope(&self, at: usize) -> Weights {
        let weights = self.choose(at, [[0.0, -1.0, 1.0], [-0.5, 0.0, 0.5], [-1.0, 1.0, 0.0]]);
        weights.map(|weight| weight / self.pitch)
    }

    /// The adjoint of [`Self::slope`], which takes stress to force per volume.
    pub fn divergence(&self, at: usize) -> Weights {
        let [before, own, after] = self.slope(at);
        [before, -own, after]
    }

    /// The places that [`Weights`] belong to. Past an end, where the weight is zero, that is `at`.
    pub fn around(&self, at: usize) -> [usize; 3] {
        [at.saturating_sub(1), at, (at + 1).min(self.count - 1)]
    }

    /// The end that `at` is on, if any.
    pub fn end(&self, at: usize) -> Option<Boundary> {
        self.choose(at, [Some(self.ends[0]), None, Some(self.ends[1])])
    }

    pub fn coordinate(&self, at: usize) -> f64 {
        self.start + at as f64 * self.pitch
    }

    pub fn length(&self) -> f64 {
        (self.count - 1) as f64 * self.pitch
    }

    /// The places whose coordinates are between `min` and `max`.
    pub fn within(&self, min: f64, max: f64) -> Range<usize> {
        let first = (((min - self.start) / self.pitch).ceil() as usize).min(self.count);
        first..(((max - self.start) / self.pitch + 1.0) as usize).clamp(first, self.count)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lattice {
    pub axes: [Axis; 3],
    /// How far each column is raised, x fastest; empty for a level top.
    rises: Vec<f64>,
    /// The least and the greatest of those.
    pub whole_relief: [f64; 2],
}

impl Lattice {
    pub fn new(def: &SolidDef) -> Result<Self> {
        let parts = def.size.map(|length| (length / def.spacing).round().max(1.0));
        let [x, y, z] = parts.map(|parts| parts + 1.0);
        if (x / LANES as f64).ceil() * LANES as f64 * y * z > MAX_PARTICLES {
            let why = format!(
                "gives {x} x {y} x {z} particles; the limit is {MAX_PARTICLES:e}, so use a larger spacing"
            );
            return Err(Error::new(ErrorKind::Limit, why).within("size"));
        }
        afford("size", BYTES * (x / LANES as f64).ceil() * LANES as f64 * y * z)?;
        let axes = [0, 1, 2].map(|axis| Axis {
            count: parts[axis] as usize + 1,
            pitch: def.size[axis] / parts[axis],
            start: -def.size[axis] / if axis == 2 { 1.0 } else { 2.0 },
            ends: if axis == 2 { [def.base, Boundary::Free] } else { [def.walls[axis]; 2] },
        });
        let mut lattice = Self { axes, rises: Vec::new(), whole_relief: [0.0; 2] };
        if let Some(grid) = &def.heights {
            let plan = |[x, y]: [usize; 2]| Vec2::new(axes[0].coordinate(x), axes[1].coordinate(y));
            lattice.rises = lattice.columns().map(|column| grid.sample(plan(column))).collect();
            lattice.whole_relief = lattice.relief(0..axes[0].count, 0..axes[1].count);
        }
        Ok(lattice)
    }

    pub fn counts(&self) -> [usize; 3] {
        self.axes.map(|axis| axis.count)
    }

    pub fn len(&self) -> usize {
        self.counts().iter().product()
    }

    pub fn columns(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [x, y, _] = self.counts();
        (0..x * y).map(move |column| [column % x, column / x])
    }

    /// Every place, x fastest and z slowest.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        places_in(self.counts().map(|count| 0..count))
    }

    pub fn least_pitch(&self) -> f64 {
        self.axes.iter().fold(f64::MAX, |least, axis| least.min(axis.pitch))
    }

    /// In a row along x.
    pub fn packs_in_row(&self) -> usize {
        self.axes[0].count.div_ceil(LANES)
    }

    pub fn packs(&self) -> usize {
        self.row(self.axes[1].count, 0)
    }

    /// The first pack of a row along x.
    #[inline]
    pub fn row(&self, y: usize, z: usize) -> usize {
        (y * self.axes[2].count + z) * self.packs_in_row()
    }

    /// Where a particle is stored: its pack times the lanes, plus its lane.
    #[inline]
    pub fn slot(&self, [x, y, z]: Place) -> usize {
        self.row(y, z) * LANES + x
    }

    pub fn place(&self, slot: usize) -> Place {
        let (width, levels) = (self.packs_in_row() * LANES, self.axes[2].count);
        [slot % width, slot / width / levels, slot / width % levels]
    }

    #[inline]
    fn rise(&self, x: usize, y: usize) -> f64 {
        self.rises.get(y * self.axes[0].count + x).copied().unwrap_or(0.0)
    }

    /// The least and the greatest rise of some columns.
    pub fn relief(&self, xs: Range<usize>, ys: Range<usize>) -> [f64; 2] {
        if self.rises.is_empty() {
            return [0.0; 2];
        }
        let rises = places_in([xs, ys, 0..1]).map(|[x, y, _]| self.rise(x, y));
        rises.fold([f64::MAX, f64::MIN], |[low, high], rise| [low.min(rise), high.max(rise)])
    }

    /// The slope of the top along x and y.
    pub fn gradient(&self, [x, y]: [usize; 2]) -> Vec2 {
        if self.rises.is_empty() {
            return Vec2::zeros();
        }
        let terms = self.stencil([x, y, 0]);
        terms.map(|([x, y, _], weight)| weight.xy() * self.rise(x, y)).sum()
    }

    /// Where a particle starts.
    #[inline]
    pub fn position(&self, [x, y, z]: Place) -> Vec3 {
        let [along, across, up] = &self.axes;
        Vec3::new(along.coordinate(x), across.coordinate(y), up.coordinate(z) + self.rise(x, y))
    }

    pub fn volume(&self, place: Place) -> f64 {
        self.axes.iter().zip(place).map(|(axis, at)| axis.share(at) * axis.pitch).product()
    }

    /// 1 along each axis that the walls let a particle move along, and 0 along the others.
    pub fn freedom(&self, place: Place) -> Vec3 {
        let ends = [0, 1, 2].map(|axis| self.axes[axis].end(place[axis]));
        let is_fixed = ends.contains(&Some(Boundary::Fixed));
        Vec3::from(ends.map(|end| f64::from(!is_fixed && end != Some(Boundary::Slip))))
    }

    /// Whether any wall holds it.
    pub fn is_anchored(&self) -> bool {
        self.axes.iter().any(|axis| axis.ends[0] != Boundary::Free)
    }

    /// The outward normals of the free faces that a particle is on.
    pub fn faces(&self, place: Place) -> impl Iterator<Item = Vec3> {
        let is_on = move |&axis: &usize| self.axes[axis].end(place[axis]) == Some(Boundary::Free);
        let outward = move |axis: usize| Vec3::ith(axis, if place[axis] == 0 { -1.0 } else { 1.0 });
        (0..3).filter(is_on).map(outward)
    }

    /// The smoothed gradient at `place`: its neighbours, each with its weight.
    pub fn stencil(&self, place: Place) -> impl Iterator<Item = (Place, Vec3)> + use<> {
        let means = [0, 1, 2].map(|axis| self.axes[axis].mean(place[axis]));
        let slopes = [0, 1, 2].map(|axis| self.axes[axis].slope(place[axis]));
        places_in([0..3, 0..3, 0..3]).filter_map(move |step| {
            let [x, y, z] = [0, 1, 2].map(|axis| means[axis][step[axis]]);
            let slope = Vec3::from([0, 1, 2].map(|axis| slopes[axis][step[axis]]));
            (x * y * z > 0.0).then(|| {
                let weight = slope.component_mul(&Vec3::new(y * z, x * z, x * y));
                ([0, 1, 2].map(|axis| place[axis] + step[axis] - 1), weight)
            })
        })
    }
}

/// The places in a box, x fastest.
pub(super) fn places_in([x, y, z]: [Range<usize>; 3]) -> impl Iterator<Item = Place> {
    let mut next = [x.start, y.start, if x.is_empty() || y.is_empty() { z.end } else { z.start }];
    std::iter::from_fn(move || {
        let place = next;
        next = match place {
            [_, _, level] if level >= z.end => return None,
            [along, across, level] if along + 1 < x.end => [along + 1, across, level],
            [_, across, level] if across + 1 < y.end => [x.start, across + 1, level],
            [_, _, level] => [x.start, y.start, level + 1],
        };
        Some(place)
    })
}
