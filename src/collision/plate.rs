//! A large flat face under small triangles. Those that lie wholly over it touch it only with their
//! corners, so a fine mesh on level ground needs no clipping and gives each corner once.

use super::Touch;
use crate::geometry::from_parry;
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::shape::{Cuboid, TriMesh, Triangle};

/// In the frame of the mesh that meets it.
pub(super) struct Plate {
    normal: Vector,
    level: f64,
    /// A point is over it if it is within each level along each direction.
    rim: [(Vector, f64); 4],
    /// Corners must be higher than this (m).
    lowest: f64,
}

impl Plate {
    /// The face of a box that `point` is most in front of, less a border of `range`.
    pub fn of_block(block: &Cuboid, pose: &Pose, point: Vector, range: f64) -> Self {
        let (local, half) = (pose.inverse_transform_point(point), block.half_extents);
        let axis = (local.abs() - half).max_position();
        let side = |axis: usize, sign: f64, inset: f64| {
            let direction = pose.rotation * Vector::AXES[axis % 3] * sign;
            (direction, pose.translation.dot(direction) + half[axis % 3] - inset)
        };
        let (normal, level) = side(axis, local[axis].signum(), 0.0);
        let rim = [(1, 1.0), (1, -1.0), (2, 1.0), (2, -1.0)];
        let rim = rim.map(|(next, sign)| side(axis + next, sign, range));
        Self { normal, level, rim, lowest: -range.min(half[axis]) }
    }

    /// The side of `triangle` that `point` is on. It has no depth, so corners must be `clear` of it.
    pub fn of_triangle(triangle: &Triangle, point: Vector, clear: f64) -> Self {
        let (front, Triangle { a, b, c }) = (triangle.scaled_normal().normalize(), *triangle);
        let normal = front * (point - a).dot(front).signum();
        let rim = [[a, b], [b, c], [c, a], [c, a]].map(|[from, to]| {
            let outward = (to - from).cross(front);
            (outward, from.dot(outward))
        });
        Self { normal, level: a.dot(normal), rim, lowest: clear }
    }

    fn height(&self, point: Vector) -> f64 {
        point.dot(self.normal) - self.level
    }

    /// If the triangle `index` is wholly over it, adds that triangle's vertices to `corners`.
    pub fn takes(&self, surface: &TriMesh, index: u32, corners: &mut Vec<u32>) -> bool {
        let is_over = |point: &Vector| {
            self.height(*point) > self.lowest
                && self.rim.iter().all(|&(direction, level)| point.dot(direction) <= level)
        };
        let is_taken = surface.triangle(index).vertices().iter().all(is_over);
        if is_taken {
            corners.extend(surface.indices()[index as usize]);
        }
        is_taken
    }

    /// Empties `corners` into the touches of those within `range`, from the plate to the mesh, and
    /// in the frame in which the mesh is at `pose`.
    pub fn touches(
        &self,
        surface: &TriMesh,
        pose: &Pose,
        corners: &mut Vec<u32>,
        range: f64,
    ) -> impl Iterator<Item = Touch> {
        corners.sort_unstable();
        corners.dedup();
        corners.drain(..).filter_map(move |vertex| {
            let corner = surface.vertices()[vertex as usize];
            let gap = self.height(corner);
            let point = from_parry(pose * (corner - self.normal * (gap / 2.0)));
            let normal = from_parry(pose.rotation * self.normal);
            (gap <= range).then_some(Touch { point, normal, gap })
        })
    }
}
