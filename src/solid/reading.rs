//! What a host reads of a solid's material.

use super::Solid;
use super::lattice::{Place, places_in};
use super::material::Cell;
use super::tensor::{Sym, from_mat3, to_mat3};
use crate::math::{Mat3, Vec3, to_local, to_world};

/// The state of a solid at one point of its material, along the world's axes.
///
/// Tensors are xx, yy, zz, yz, xz, xy, and tension is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SolidPoint {
    /// Where it is now (m).
    pub position: [f64; 3],
    /// From where it started (m).
    pub displacement: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// Cauchy's (Pa), with that of the solid's own weight.
    pub stress: [f64; 6],
    /// Green's, since the start. Its shear parts are half the angles.
    pub strain: [f64; 6],
    /// The equivalent plastic shear strain, summed over time.
    pub plastic_strain: f64,
    /// The share of its volume that it has lost for good; negative where it has dilated.
    pub compaction: f64,
}

impl SolidPoint {
    /// The mean compressive stress (Pa).
    pub fn pressure(&self) -> f64 {
        -Sym(self.stress).trace() / 3.0
    }

    /// Von Mises's equivalent stress (Pa).
    pub fn von_mises(&self) -> f64 {
        (1.5 * Sym(self.stress).deviator().norm_squared()).sqrt()
    }

    fn add(&mut self, other: &Self, weight: f64) {
        let add = |sum: &mut [f64], parts: &[f64]| {
            sum.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part * weight);
        };
        add(&mut self.position, &other.position);
        add(&mut self.displacement, &other.displacement);
        add(&mut self.velocity, &other.velocity);
        add(&mut self.strain, &other.strain);
        self.plastic_strain += other.plastic_strain * weight;
        self.compaction += other.compaction * weight;
    }
}

impl Solid {
    pub(super) fn world_position(&self, place: Place) -> Vec3 {
        to_world(&self.pose, &self.position(place))
    }

    /// A particle's cell, and its F since the start.
    fn cell(&self, place: Place) -> (Cell<f64>, Mat3) {
        let cell = Cell::from_parts(self.particles.cells.get(self.lattice.slot(place)));
        // The first shape is a shear, whose inverse is the opposite shear.
        let unsheared = Mat3::identity() * 2.0 - self.first_shape([place[0], place[1]]);
        (cell, to_mat3(&cell.deformation) * unsheared)
    }

    fn cauchy_stress(&self, place: Place) -> Mat3 {
        let material = &self.levels[place[2]];
        let cell = Cell::from_parts(self.particles.cells.get(self.lattice.slot(place)));
        let stress = to_mat3(&material.stress(&cell.elastic).matrix());
        if material.is_additive {
            let deformation = to_mat3(&cell.deformation);
            deformation * stress * deformation.transpose() / deformation.determinant().max(0.01)
        } else {
            stress / (cell.elastic * 2.0).shifted(1.0).determinant().max(1e-4).sqrt()
        }
    }

    fn in_world(&self, tensor: Mat3) -> [f64; 6] {
        let turn = self.pose.rotation.to_rotation_matrix().into_inner();
        Sym::of(&from_mat3(&(turn * tensor * turn.transpose()))).0
    }

    pub fn particle(&self, place: Place) -> SolidPoint {
        let (slot, turn, (cell, deformation)) =
            (self.lattice.slot(place), self.pose.rotation, self.cell(place));
        SolidPoint {
            position: self.world_position(place).into(),
            displacement: (turn * self.particles.shifts.vector(slot)).into(),
            velocity: (turn * self.particles.velocities.vector(slot)).into(),
            stress: self.in_world(self.cauchy_stress(place)),
            strain: self.in_world((deformation.tr_mul(&deformation) - Mat3::identity()) / 2.0),
            plastic_strain: cell.slip,
            compaction: 0.0 - cell.volume,
        }
    }

    /// Where in the lattice the material lies that started at `point`, if it did lie within.
    pub fn locate(&self, point: &Vec3) -> Option<Vec3> {
        let (local, axes) = (to_local(&self.pose, point), &self.lattice.axes);
        let mut at =
            Vec3::from([0, 1, 2].map(|axis| (local[axis] - axes[axis].start) / axes[axis].pitch));
        let base = self.corners(&at.xy().push(0.0));
        let floor: f64 = base.map(|(place, weight)| self.lattice.position(place).z * weight).sum();
        at.z = (local.z - floor) / axes[2].pitch;
        let is_within =
            |axis: usize| (-1e-6..=axes[axis].count as f64 - 1.0 + 1e-6).contains(&at[axis]);
        (0..3).all(is_within).then_some(at)
    }

    /// The eight particles around a place in the lattice, with their weights.
    fn corners(&self, at: &Vec3) -> impl Iterator<Item = (Place, f64)> + use<> {
        let last = self.lattice.counts().map(|count| count - 1);
        let at = [0, 1, 2].map(|axis| at[axis].clamp(0.0, last[axis] as f64));
        let spans = [0, 1, 2].map(|axis| {
            let low = (at[axis] as usize).min(last[axis] - 1);
            low..low + 2
        });
        places_in(spans).map(move |place| {
            (place, (0..3).map(|axis| 1.0 - (place[axis] as f64 - at[axis]).abs()).product())
        })
    }

    /// The material at a place from [`Self::locate`].
    pub fn sample(&self, at: &Vec3) -> SolidPoint {
        let mut point = SolidPoint::default();
        self.corners(at).for_each(|(place, weight)| point.add(&self.particle(place), weight));
        point.stress = self.in_world(self.mean_stress(at));
        point
    }

    /// Where soil has flowed, its stress alternates from one particle to the next in a way that
    /// exerts no force. This mean cancels that, and keeps a stress that changes linearly.
    fn mean_stress(&self, at: &Vec3) -> Mat3 {
        let rules = [0, 1, 2].map(|axis| {
            let last = self.lattice.axes[axis].count - 1;
            let at = at[axis].clamp(0.0, last as f64);
            let half = at.min(last as f64 - at).min(0.5);
            let tent =
                move |place: usize, side: f64| (1.0 - (place as f64 - at - side).abs()).max(0.0);
            ((at - half) as usize..((at + half).ceil() as usize).min(last) + 1, move |place| {
                (tent(place, half) + tent(place, -half)) / 2.0
            })
        });
        let weight = |place: Place| (0..3).map(|axis| rules[axis].1(place[axis])).product::<f64>();
        let places = places_in([0, 1, 2].map(|axis| rules[axis].0.clone()));
        places.map(|place| self.cauchy_stress(place) * weight(place)).sum()
    }

    /// How far the lowest particle of the top is below where it started (m).
    pub fn rut_depth(&self) -> f64 {
        self.awake.deepest()
    }
}
