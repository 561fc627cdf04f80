//! Where one particle meets one shape.
//!
//! A particle on the surface meets a shape as a point, so a footing is no wider than it is. A shape
//! that could slip between particles meets a ball instead, sunk so that its top is the particle. A
//! wheel rolls on the particle's own flat piece of the surface, or it would feel each as a bump.

use super::Solid;
use super::lattice::Place;
use super::material::Cell;
use super::tensor::{adjugate, from_mat3, to_mat3};
use crate::geometry::{PlacedShape, Shape};
use crate::math::{Mat3, Vec3};
use crate::rigid::Body;

/// Only the top of a ball is surface, out to this cosine. The ball's radius is up to a spacing, so
/// this is also how many spacings it reaches sideways.
pub(super) const CROWN: f64 = 0.7;
/// The radius, in spacings, that particles inside have for a shape too thin to hold any of them.
const GRAIN: f64 = 0.45;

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
            if is_surface {
                center +=
                    self.tread(visitor, place, &(center + slide), &nearest.1).unwrap_or_default();
            }
            nearest = visitor.shape.distance_to(&(center + slide));
        }
        let (distance, normal) = nearest;
        Meeting {
            point: center + slide - normal * distance,
            normal,
            gap: distance - normal.dot(&slide) - radius,
        }
    }

    fn deformation(&self, place: Place) -> Mat3 {
        to_mat3(&Cell::from_parts(self.particles.cells.get(self.lattice.slot(place))).deformation)
    }

    /// The axis and the normal of that free face of a particle which looks most against `outward`.
    fn facing(&self, place: Place, deformation: &Mat3, outward: &Vec3) -> Option<(usize, Vec3)> {
        let turn = to_mat3(&adjugate(&from_mat3(deformation)));
        let normals = self
            .lattice
            .faces(place)
            .filter_map(|face| Some((face.iamax(), turn.tr_mul(&face).try_normalize(1e-6)?)));
        normals.min_by(|a, b| a.1.dot(outward).total_cmp(&b.1.dot(outward)))
    }

    /// The radius of the ball that stands for a particle, and the surface's normal above it.
    fn ball(&self, visitor: &Visitor, place: Place, outward: &Vec3) -> Option<(f64, Vec3)> {
        // In ground it keeps its place beside the particle, so that contact does no false work.
        let shape = if self.is_ground {
            self.first_shape([place[0], place[1]])
        } else {
            self.deformation(place)
        };
        let (up, pitch) = (self.facing(place, &shape, outward)?.1, self.lattice.least_pitch());
        let radius = (2.0 * pitch - width(&visitor.shape, &up)).min(pitch);
        (radius > 0.0).then_some((radius, up))
    }

    /// From a particle `at` some point to where a round shape is nearest to its piece of surface.
    fn tread(&self, visitor: &Visitor, place: Place, at: &Vec3, outward: &Vec3) -> Option<Vec3> {
        let deformation = self.deformation(place);
        let (face, up) =
            self.facing(place, &deformation, outward).filter(|(_, up)| -up.dot(outward) > CROWN)?;
        let to_center = visitor.shape.center() - at;
        let mut offset = match visitor.shape.shape {
            Shape::Sphere { .. } => to_center - up * up.dot(&to_center),
            _ => {
                let ahead =
                    (visitor.shape.pose.rotation * Vec3::y()).cross(&up).try_normalize(0.5)?;
                ahead * ahead.dot(&to_center)
            }
        };
        // The piece ends where the solid does.
        for axis in (0..3)
            .filter(|&axis| axis != face && self.lattice.axes[axis].end(place[axis]).is_some())
        {
            let out = deformation.column(axis).try_normalize(1e-6)?
                * if place[axis] == 0 { -1.0 } else { 1.0 };
            offset -= out * out.dot(&offset).max(0.0);
        }
        Some(offset.cap_magnitude(self.lattice.least_pitch() / 2.0))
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
