//! A triangle that knows the mesh around it.

use super::piece::Piece;
use crate::geometry::Mesh;
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::shape::Triangle;

/// Two directions are the same above this cosine.
const PARALLEL: f64 = 1.0 - 1e-9;

/// One triangle of a mesh, whose frame is at `pose` in the host's.
#[derive(Clone, Copy)]
pub(super) struct Facet<'a> {
    pub mesh: &'a Mesh,
    pub pose: &'a Pose,
    index: u32,
    pub triangle: Triangle,
    pub normal: Vector,
}

impl<'a> Facet<'a> {
    pub fn new(mesh: &'a Mesh, pose: &'a Pose, index: u32) -> Self {
        let triangle = mesh.surface().triangle(index).transformed(pose);
        Self { mesh, pose, index, triangle, normal: triangle.scaled_normal().normalize() }
    }

    pub fn piece(&self) -> Piece<'a> {
        Piece::Triangle(self.triangle)
    }

    pub fn faces(&self, direction: Vector) -> bool {
        self.normal.dot(direction).abs() > PARALLEL
    }

    pub fn is_exposed(&self, point: Vector, direction: Vector) -> bool {
        let local = self.pose.rotation.inverse() * direction;
        self.mesh.is_exposed(self.index, self.pose.inverse_transform_point(point), local)
    }

    /// How far past `point` its mesh goes on along `direction`, or at least `enough`.
    pub fn overshoot(&self, point: Vector, direction: Vector, enough: f64) -> f64 {
        let level = (point - self.pose.translation).dot(direction);
        let local = self.pose.rotation.inverse() * direction;
        self.mesh.summit(self.index, local, level + enough) - level
    }
}
