//! Shapes, their mass properties and the queries on one shape. Parry does the geometry.

mod triangles;

pub use triangles::Triangles;

use crate::error::{LENGTHS, Result, all_in_range, coordinates, in_range};
use crate::math::{Bounds, Mat3, Pose, Vec3, pose, rotation_from_degrees, to_local};
use parry3d_f64::query::Ray;
use parry3d_f64::{math as parry, shape};
use serde::{Deserialize, Serialize};

/// A solid, centred on its own origin. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangular block.
    Box {
        /// Full lengths along x, y and z.
        size: [f64; 3],
    },
    /// A ball.
    Sphere {
        /// Half its width.
        radius: f64,
    },
    /// A cylinder along y with round ends.
    Capsule {
        /// Half its width.
        radius: f64,
        /// Between the centres of its ends.
        length: f64,
    },
    /// A cylinder along y with flat ends.
    Cylinder {
        /// Half its width.
        radius: f64,
        /// From end to end.
        length: f64,
    },
}

/// A shape placed in a body's frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShapeDef {
    /// Its kind and size.
    pub shape: Shape,
    /// Of its centre (m).
    pub position: [f64; 3],
    /// Roll, pitch and yaw about the body's x, y and z axes.
    pub rotation_deg: [f64; 3],
}

impl ShapeDef {
    /// `shape` at the body's origin, along the body's axes.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: [0.0; 3], rotation_deg: [0.0; 3] }
    }

    /// The same shape with its centre at `position`.
    #[must_use]
    pub fn at(self, position: [f64; 3]) -> Self {
        Self { position, ..self }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        coordinates("position", &self.position)?;
        coordinates("rotation_deg", &self.rotation_deg)?;
        match self.shape {
            Shape::Box { size } => all_in_range("box", &size, LENGTHS),
            Shape::Sphere { radius } => in_range("sphere.radius", radius, LENGTHS),
            Shape::Capsule { radius, length } => {
                in_range("capsule.radius", radius, LENGTHS)?;
                in_range("capsule.length", length, LENGTHS)
            }
            Shape::Cylinder { radius, length } => {
                in_range("cylinder.radius", radius, LENGTHS)?;
                in_range("cylinder.length", length, LENGTHS)
            }
        }
    }

    pub(crate) fn placed(&self) -> PlacedShape {
        PlacedShape {
            shape: self.shape.clone(),
            pose: pose(self.position.into(), rotation_from_degrees(self.rotation_deg)),
        }
    }
}

/// A shape and its pose, in a body's frame or in the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PlacedShape {
    pub shape: Shape,
    pub pose: Pose,
}

impl PlacedShape {
    pub fn moved_by(&self, pose: &Pose) -> Self {
        Self { shape: self.shape.clone(), pose: pose * self.pose }
    }

    /// Its least width (m).
    pub fn thickness(&self) -> f64 {
        match self.shape {
            Shape::Box { size } => Vec3::from(size).min(),
            Shape::Sphere { radius } | Shape::Capsule { radius, .. } => 2.0 * radius,
            Shape::Cylinder { radius, length } => length.min(2.0 * radius),
        }
    }

    pub fn center(&self) -> Vec3 {
        self.pose.translation.vector
    }

    pub fn with_parry<R>(&self, query: impl FnOnce(&dyn shape::Shape) -> R) -> R {
        match self.shape {
            Shape::Box { size } => query(&shape::Cuboid::new(parry::Vector::from(size) / 2.0)),
            Shape::Sphere { radius } => query(&shape::Ball::new(radius)),
            Shape::Capsule { radius, length } => {
                query(&shape::Capsule::new_y(length / 2.0, radius))
            }
            Shape::Cylinder { radius, length } => {
                query(&shape::Cylinder::new(length / 2.0, radius))
            }
        }
    }

    pub fn bounds(&self) -> Bounds {
        let aabb = self.with_parry(|shape| shape.compute_aabb(&parry_pose(&self.pose)));
        Bounds { min: from_parry(aabb.mins), max: from_parry(aabb.maxs) }
    }

    /// The signed distance from the surface to `point`, and the outward normal there.
    pub fn distance_to(&self, point: &Vec3) -> (f64, Vec3) {
        let local = to_local(&self.pose, point);
        let nearest = self.with_parry(|shape| shape.project_local_point(to_parry(&local), false));
        let sign = if nearest.is_inside { -1.0 } else { 1.0 };
        let offset = local - from_parry(nearest.point);
        let outward = (offset * sign)
            .try_normalize(1e-12)
            .or_else(|| local.try_normalize(1e-12))
            .unwrap_or_else(Vec3::z);
        (sign * offset.norm(), self.pose.rotation * outward)
    }

    /// The height of the shape's lowest point on the vertical through `x` and `y`.
    pub fn underside(&self, x: f64, y: f64) -> Option<f64> {
        let start = self.bounds().min.z - 1.0;
        let ray = Ray::new(parry::Vector::new(x, y, start), parry::Vector::Z);
        self.with_parry(|shape| shape.cast_ray(&parry_pose(&self.pose), &ray, f64::MAX, true))
            .map(|distance| start + distance)
    }
}

/// How mass is spread: `inertia` is about `center`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MassProperties {
    pub mass: f64,
    pub center: Vec3,
    pub inertia: Mat3,
}

impl MassProperties {
    /// Of `shapes` filled with unit density. Overlaps count twice.
    pub fn of(shapes: &[PlacedShape]) -> Self {
        let parts = || {
            shapes.iter().map(|placed| {
                let own = placed.with_parry(|shape| shape.mass_properties(1.0));
                let turn = placed.pose.rotation.to_rotation_matrix().into_inner();
                let inertia = Mat3::from(own.reconstruct_inertia_matrix().to_cols_array_2d());
                (own.mass(), placed.center(), turn * inertia * turn.transpose())
            })
        };
        let mass: f64 = parts().map(|(mass, ..)| mass).sum();
        let center = parts().map(|(part, at, _)| at * (part / mass)).sum();
        let inertia = parts()
            .map(|(part, at, inertia)| {
                let arm: Vec3 = at - center;
                inertia + (Mat3::identity() * arm.norm_squared() - arm * arm.transpose()) * part
            })
            .sum();
        Self { mass, center, inertia }
    }
}

pub(crate) fn to_parry(vector: &Vec3) -> parry::Vector {
    parry::Vector::new(vector.x, vector.y, vector.z)
}

pub(crate) fn from_parry(vector: parry::Vector) -> Vec3 {
    vector.to_array().into()
}

pub(crate) fn parry_pose(pose: &Pose) -> parry::Pose {
    let rotation = parry::Rotation::from_array(pose.rotation.coords.into());
    parry::Pose::from_parts(to_parry(&pose.translation.vector), rotation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_half_boxes_have_the_whole_boxes_inertia() {
        let half = |x| {
            let mut def = ShapeDef::new(Shape::Box { size: [2.0, 1.5, 1.0] }).at([x, 0.0, 0.0]);
            def.rotation_deg = [0.0, 0.0, 90.0];
            def.placed()
        };
        let whole = MassProperties::of(&[half(0.25), half(1.75)]);
        // 3 x 2 x 1 at unit density: m (b² + c²) / 12.
        let expected = Mat3::from_diagonal(&Vec3::new(2.5, 5.0, 6.5));
        assert!((whole.mass - 6.0).abs() < 1e-12);
        assert!((whole.center - Vec3::x()).norm() < 1e-12);
        assert!((whole.inertia - expected).norm() < 1e-12);
    }

    #[test]
    fn distance_is_negative_inside_and_the_normal_points_out() {
        let cylinder = ShapeDef::new(Shape::Cylinder { radius: 1.0, length: 4.0 }).placed();
        for (z, expected) in [(1.5, 0.5), (0.75, -0.25)] {
            let (distance, normal) = cylinder.distance_to(&Vec3::new(0.0, 0.5, z));
            assert!((distance - expected).abs() < 1e-12);
            assert!((normal - Vec3::z()).norm() < 1e-12);
        }
    }
}
