//! The weights Λ that give a particle's gradient from its neighbours' displacements.

use crate::math::Vec3;
use crate::solid::def::GradientOperator;
use crate::solid::lattice::{Lattice, Place, places_in};
use nalgebra::{SMatrix, SVector};
use std::collections::BTreeMap;

/// The paper's radius of influence, in spacings.
pub(super) const RADIUS: f64 = 2.0;
/// No support needs to reach more particles than this along an axis.
const WIDEST: usize = 3;

type Basis = SVector<f64, 10>;

/// The particles that there are before and after one, along each axis, up to [`WIDEST`].
type Surroundings = [[usize; 2]; 3];

pub(in crate::solid) struct Operator {
    kind: GradientOperator,
    /// Weights per spacing, at places that count from the first particle in reach.
    known: BTreeMap<Surroundings, Vec<(Place, Vec3)>>,
}

impl Operator {
    pub fn new(kind: GradientOperator) -> Self {
        Self { kind, known: BTreeMap::new() }
    }

    /// Fills `terms` with the neighbours of `place` and their weights.
    pub fn stencil(&mut self, lattice: &Lattice, place: Place, terms: &mut Vec<(Place, Vec3)>) {
        let room = [0, 1, 2].map(|axis| {
            [place[axis], lattice.axes[axis].count - 1 - place[axis]].map(|room| room.min(WIDEST))
        });
        let first = [0, 1, 2].map(|axis| place[axis] - room[axis][0]);
        let known = self.known.entry(room).or_insert_with(|| match self.kind {
            GradientOperator::Smoothed => {
                let local = |other: Place| [0, 1, 2].map(|axis| other[axis] - first[axis]);
                lattice.stencil(place).map(|(other, weight)| (local(other), weight)).collect()
            }
            GradientOperator::Mls => {
                let pitch = Vec3::from(lattice.axes.map(|axis| axis.pitch));
                let mut radii = (0..8).map(|widening| RADIUS + 0.25 * f64::from(widening));
                let terms =
                    radii.find_map(|radius| least_squares(&room, radius)).unwrap_or_default();
                terms.into_iter().map(|(at, weight)| (at, weight.component_div(&pitch))).collect()
            }
        });
        terms.clear();
        terms.extend(
            known
                .iter()
                .map(|(at, weight)| ([0, 1, 2].map(|axis| first[axis] + at[axis]), *weight)),
        );
    }
}

/// The gradients of the shape functions (Eq 20–22), unless the moment matrix is singular.
fn least_squares(room: &Surroundings, radius: f64) -> Option<Vec<(Place, Vec3)>> {
    // Two layers of particles cannot show a curve, so that term leaves the basis.
    let curves = room.map(|[before, after]| f64::from(before + after > 1));
    let neighbours: Vec<_> = places_in(room.map(|[before, after]| 0..before + after + 1))
        .filter_map(|place| {
            let offset =
                Vec3::from([0, 1, 2].map(|axis| place[axis] as f64 - room[axis][0] as f64));
            let ([x, y, z], [a, b, c]) = (offset.into(), curves);
            let basis =
                Basis::from([1.0, x, y, z, y * z, x * z, x * y, a * x * x, b * y * y, c * z * z]);
            let depth = 1.0 - offset.norm_squared() / (radius * radius);
            let slope = offset * (6.0 * depth * depth / (radius * radius));
            (depth > 1e-9).then_some((place, basis, depth.powi(3), slope))
        })
        .collect();
    let moment = |weight: &dyn Fn(f64, &Vec3) -> f64| -> SMatrix<f64, 10, 10> {
        neighbours
            .iter()
            .map(|(_, basis, own, slope)| basis * basis.transpose() * weight(*own, slope))
            .sum()
    };
    let mut matrix = moment(&|own, _| own);
    (0..3).for_each(|axis| matrix[(7 + axis, 7 + axis)] += 1.0 - curves[axis]);
    let factor = matrix.cholesky().filter(|factor| factor.l_dirty().diagonal().min() > 0.02)?;
    let value = factor.solve(&Basis::ith(0, 1.0));
    let slopes = [0, 1, 2].map(|axis| {
        factor.solve(&(Basis::ith(axis + 1, 1.0) - moment(&|_, slope| slope[axis]) * value))
    });
    let gradient = |(place, basis, own, slope): &(Place, Basis, f64, Vec3)| {
        (*place, Vec3::from(slopes.map(|slope| slope.dot(basis))) * *own + slope * value.dot(basis))
    };
    Some(neighbours.iter().map(gradient).collect())
}
