//! Where one particle meets one shape.
//!
//! A particle on the surface meets a shape as a point, so a footing is no wider than it is. A shape
//! that could slip between particles meets a ball instead, sunk so that its top is the particle.

use super::Solid;
use super::lattice::Place;
use super::material::Cell;
use super::tensor::{adjugate, from_mat3, to_mat3};
use crate::geometry::{PlacedShape, Shape};
use crate::math::Vec3;
use crate::rigid::Body;

/// Only the top of a ball is surface, out to this cosine. The ball's radius is up to a spacing, so
/// this is also how many spacings it reaches sideways.
pub(super) const CROWN: f64 = 0.7;
/// The radius, in spacings, that particles inside have for a shape too thin to hold any of them.
const GRAIN: f64 = 0.45;
/// Between these strains of height, ground loses its grip.
const DRAWN: [f64; 2] = [0.25, 0.5];
/// A normal that points down by this much or more presses.
const PRESSING: f64 = 0.3;

/// A body's shape, along the solid's axes.
pub(super) struct Visitor {
    pub shape: PlacedShape,
    /// The radius of the particles that are inside the solid.
    grain: f64,
    /// The velocity of its centre, if it is round.
    rolling: Option<Vec3>,
}

/// Along the solid's axes.
pub(super) struct Meeting {
    /// On the shape.
    pub point: Vec3,
    /// Out of the shape.
    pub normal: Vec3,
    pub gap: f64,
}

impl Solid {
    /// `shape` is one of `body`'s, in the world.
    pub(super) fn visitor(&self, body: &Body, shape: &PlacedShape) -> Visitor {
        let pitch = self.lattice.least_pitch();
        let is_round = matches!(
            shape.shape,
            Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Cylinder { .. }
        );
        let velocity =
            || self.pose.rotation.inverse_transform_vector(&body.velocity_at(&shape.center()));
        Visitor {
            shape: shape.moved_by(&self.pose.inverse()),
            grain: GRAIN * (2.0 * pitch - shape.thickness()).clamp(0.0, pitch),
            rolling: is_round.then(velocity),
        }
    }

    /// `nearest` is the signed distance and the normal of a wall of the shape, from the particle.
    pub(super) fn meet(
        &self,
        visitor: &Visitor,
        place: Place,
        mut nearest: (f64, Vec3),
        step: f64,
    ) -> Meeting {
        let (pitch, mut center) = (self.lattice.least_pitch(), self.position(place));
        let is_exposed = self.lattice.faces(place).next().is_some();
        let mut radius = if is_exposed { 0.0 } else { visitor.grain };
        let is_surface = is_exposed && nearest.0 > -pitch;
        if let Some((size, up)) =
            is_surface.then(|| self.ball(visitor, place, &nearest.1)).flatten()
        {
            let met = visitor.shape.distance_to(&(center - up * size));
            if -met.1.dot(&up) > CROWN {
                (center, radius, nearest) = (center - up * size, size, met);
            }
        }
        let mut slide = Vec3::zeros();
        if let Some(theirs) = visitor.rolling {
            // The normal holds through the step. That of its start would brake a rolling wheel.
            let shift = (self.particles.velocities.vector(self.lattice.slot(place)) - theirs)
                * (step / 2.0);
            slide = (shift - nearest.1 * shift.dot(&nearest.1)).cap_magnitude(pitch);
            nearest = visitor.shape.distance_to(&(center + slide));
        }
        let (distance, normal) = nearest;
        Meeting {
            point: center + slide - normal * distance,
            normal,
            gap: distance - normal.dot(&slide) - radius,
        }
    }

    /// The radius of the ball that stands for a particle, and the surface's normal above it.
    fn ball(&self, visitor: &Visitor, place: Place, outward: &Vec3) -> Option<(f64, Vec3)> {
        // In ground it keeps its place beside the particle, so that contact does no false work.
        let shape = if self.is_ground {
            from_mat3(&self.first_shape([place[0], place[1]]))
        } else {
            Cell::from_parts(self.particles.cells.get(self.lattice.slot(place))).deformation
        };
        let (turn, pitch) = (to_mat3(&adjugate(&shape)), self.lattice.least_pitch());
        let normals =
            self.lattice.faces(place).filter_map(|face| turn.tr_mul(&face).try_normalize(1e-6));
        let up = normals.min_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward)))?;
        let radius = (2.0 * pitch - width(&visitor.shape, &up)).min(pitch);
        (radius > 0.0).then_some((radius, up))
    }

    /// The share of a body's friction that a particle takes. Ground that is drawn up from the soil
    /// beneath lets go, or a wheel's side would pull single particles into spikes. What presses
    /// down along `normal` keeps its grip, or it would push its bow wave ahead for ever.
    pub(super) fn grip(&self, [x, y, z]: Place, normal: &Vec3) -> f64 {
        if !self.is_ground || z == 0 {
            return 1.0;
        }
        let [own, below] =
            [z, z - 1].map(|z| self.particles.shifts.get(self.lattice.slot([x, y, z]))[2]);
        let rooted =
            (DRAWN[1] - (own - below) / self.lattice.axes[2].pitch) / (DRAWN[1] - DRAWN[0]);
        rooted.max(-normal.z / PRESSING).clamp(0.0, 1.0)
    }
}

/// The least width of a shape's shadow on a surface. A hull or a mesh may be sharp anywhere.
fn width(shape: &PlacedShape, normal: &Vec3) -> f64 {
    let Shape::Box { size } = shape.shape else {
        return if shape.shape.triangulated().is_some() { 0.0 } else { shape.thickness() };
    };
    let normal = shape.pose.rotation.inverse_transform_vector(normal);
    let across = (0..3).filter_map(|axis| Vec3::ith(axis, 1.0).cross(&normal).try_normalize(1e-6));
    across.map(|across| across.abs().dot(&Vec3::from(size))).fold(f64::MAX, f64::min)
}
