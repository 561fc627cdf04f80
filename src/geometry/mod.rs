//! Shapes, their mass properties and the queries on one shape. Parry does the geometry.

mod decomposition;
mod facets;
mod hull;
mod mass;
mod mesh;
mod polyhedron;
mod probes;
mod solid;
mod stations;
#[cfg(test)]
mod tests;
mod topology;
mod triangles;

pub use hull::Hull;
pub(crate) use mass::MassProperties;
pub use mesh::Mesh;
pub(crate) use mesh::scaled;
pub(crate) use polyhedron::{Face, HalfSpace, Polyhedron};
pub(crate) use probes::{reach, support};
pub(crate) use stations::{Cluster, Stations};
pub use triangles::Triangles;

use crate::error::{LENGTHS, Result, all_in_range, coordinates, in_range};
use crate::math::{Bounds, Pose, Vec2, Vec3, pose, rotation_from_degrees, to_local, to_world};
use parry3d_f64::query::Ray;
use parry3d_f64::{math as parry, shape};
use serde::{Deserialize, Serialize};

/// Lengths are in metres. A hull or a mesh lies where its vertices say; the others are centred on
/// their own origin.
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
    /// A convex solid with flat faces.
    Convex(Hull),
    /// A surface of triangles.
    Mesh(Mesh),
}

impl Shape {
    /// The triangles of a hull or a mesh.
    pub(crate) fn triangulated(&self) -> Option<&Mesh> {
        match self {
            Self::Convex(hull) => Some(hull.mesh()),
            Self::Mesh(mesh) => Some(mesh),
            _ => None,
        }
    }
}

/// A shape placed in a body's frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShapeDef {
    /// Its kind and size.
    pub shape: Shape,
    /// Of its origin (m).
    pub position: [f64; 3],
    /// Roll, pitch and yaw about the body's x, y and z axes.
    pub rotation_deg: [f64; 3],
}

impl ShapeDef {
    /// `shape` at the body's origin, along the body's axes.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: [0.0; 3], rotation_deg: [0.0; 3] }
    }

    /// The same shape with its origin at `position`.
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
            Shape::Convex(_) | Shape::Mesh(_) => Ok(()),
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
            Shape::Convex(ref hull) => hull.mesh().thickness(),
            Shape::Mesh(ref mesh) => mesh.thickness(),
        }
    }

    /// The longest side of the box around it, along its own axes (m).
    pub fn size(&self) -> f64 {
        self.with_parry(|shape| shape.compute_local_aabb().extents().max_element())
    }

    /// The middle of its bounds.
    pub fn center(&self) -> Vec3 {
        match self.shape.triangulated() {
            Some(mesh) => to_world(&self.pose, &from_parry(mesh.surface().local_aabb().center())),
            None => self.pose.translation.vector,
        }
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
            Shape::Convex(ref hull) => query(hull.mesh().surface()),
            Shape::Mesh(ref mesh) => query(mesh.surface()),
        }
    }

    pub fn bounds(&self) -> Bounds {
        if let Shape::Box { size } = self.shape {
            let turn = self.pose.rotation.to_rotation_matrix().into_inner().abs();
            return Bounds::around(self.pose.translation.vector, turn * Vec3::from(size) / 2.0);
        }
        let aabb = self.with_parry(|shape| shape.compute_aabb(&parry_pose(&self.pose)));
        Bounds { min: from_parry(aabb.mins), max: from_parry(aabb.maxs) }
    }

    /// The signed distance from the surface to `point`, and the outward normal there.
    pub fn distance_to(&self, point: &Vec3) -> (f64, Vec3) {
        let local = to_local(&self.pose, point);
        if let Some(mesh) = self.shape.triangulated() {
            let mut nearest = (f64::MAX, Vec3::z());
            mesh.walls(to_parry(&local), f64::MAX, 1, |distance, normal| {
                nearest = (distance, self.pose.rotation * from_parry(normal));
            });
            return nearest;
        }
        // Most questions are of a point outside a box.
        if let Shape::Box { size } = self.shape {
            let offset = local
                .zip_map(&Vec3::from(size), |at, side| at - at.min(side / 2.0).max(-side / 2.0));
            if let Some((outward, distance)) = nalgebra::Unit::try_new_and_get(offset, 1e-12) {
                return (distance, self.pose.rotation * outward.into_inner());
            }
        }
        let nearest = self.with_parry(|shape| shape.project_local_point(to_parry(&local), false));
        let sign = if nearest.is_inside { -1.0 } else { 1.0 };
        let offset = local - from_parry(nearest.point);
        let outward = (offset * sign)
            .try_normalize(1e-12)
            .or_else(|| local.try_normalize(1e-12))
            .unwrap_or_else(Vec3::z);
        (sign * offset.norm(), self.pose.rotation * outward)
    }

    /// Calls `found` as [`Self::distance_to`] answers, for each wall within `range` of `point`; a
    /// hollow in a mesh has several. A number below 27 tells them apart from step to step.
    pub fn walls_near(&self, point: &Vec3, range: f64, mut found: impl FnMut(u8, f64, Vec3)) {
        let Some(mesh) = self.shape.triangulated() else {
            let (distance, normal) = self.distance_to(point);
            if distance < range {
                found(0, distance, normal);
            }
            return;
        };
        let limit = if matches!(self.shape, Shape::Mesh(_)) { usize::MAX } else { 1 };
        mesh.walls(to_parry(&to_local(&self.pose, point)), range, limit, |distance, normal| {
            let third = |part: f64| u8::from(part > -0.4) + u8::from(part > 0.4);
            let facing = normal.to_array().into_iter().fold(0, |sum, part| 3 * sum + third(part));
            found(facing, distance, self.pose.rotation * from_parry(normal));
        });
    }

    /// The height of the shape's lowest point on the vertical through `x` and `y`.
    pub fn underside(&self, x: f64, y: f64) -> Option<f64> {
        self.first_met([x, y, self.bounds().min.z - 1.0], 1.0)
    }

    /// That of its highest.
    pub fn topside(&self, x: f64, y: f64) -> Option<f64> {
        self.first_met([x, y, self.bounds().max.z + 1.0], -1.0)
    }

    fn first_met(&self, start: [f64; 3], way: f64) -> Option<f64> {
        // Parry searches for a cylinder's surface, which under wheels would take most of a step.
        if let Shape::Cylinder { radius, length } = self.shape {
            let along = self.pose.rotation.inverse_transform_vector(&(Vec3::z() * way));
            let distance =
                enter_cylinder(&to_local(&self.pose, &start.into()), &along, radius, length);
            return distance.map(|distance| start[2] + way * distance);
        }
        let ray = Ray::new(start.into(), parry::Vector::Z * way);
        self.with_parry(|shape| shape.cast_ray(&parry_pose(&self.pose), &ray, f64::MAX, true))
            .map(|distance| start[2] + way * distance)
    }

    /// Its surface, with round parts in facets.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        const FACETS: u32 = 16;
        let (vertices, triangles) = self.shape.tessellate(FACETS);
        let corner = |index: u32| to_world(&self.pose, &from_parry(vertices[index as usize]));
        triangles.iter().map(|triangle| triangle.map(corner)).collect()
    }
}

/// How far a ray from outside a cylinder along y goes before it is in it.
fn enter_cylinder(start: &Vec3, along: &Vec3, radius: f64, length: f64) -> Option<f64> {
    // Where |from + t way| is within `half`, for the section and then for the axis.
    let within = |from: Vec2, way: Vec2, half: f64| {
        let speed_squared = way.norm_squared();
        if speed_squared < 1e-24 {
            return (from.norm() <= half).then_some([f64::MIN, f64::MAX]);
        }
        let nearest = -from.dot(&way) / speed_squared;
        let room = half * half - (from + way * nearest).norm_squared();
        (room >= 0.0)
            .then(|| [-1.0, 1.0].map(|side| nearest + side * (room / speed_squared).sqrt()))
    };
    let section = within(start.xz(), along.xz(), radius)?;
    let axis = within(Vec2::x() * start.y, Vec2::x() * along.y, length / 2.0)?;
    let entry = section[0].max(axis[0]);
    (entry <= section[1].min(axis[1])).then_some(entry)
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
