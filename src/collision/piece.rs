//! Two convex pieces: the direction that parts them, and the points where their faces overlap.
//!
//! Parry finds both. Its own manifolds see only four corners of a hull's face, so a hull's face is
//! here all the triangles that look that way.

use crate::geometry::{PlacedShape, Shape, reach, support};
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::ContactManifold;
use parry3d_f64::query::epa::EPA;
use parry3d_f64::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use parry3d_f64::shape::{
    Cuboid, Cylinder, PolygonalFeature, PolygonalFeatureMap, Segment, SupportMap, TriMesh, Triangle,
};
use smallvec::SmallVec;

/// Lengths below this share of the smaller shape's size are rounding.
pub(super) const ROUNDING: f64 = 1e-7;
/// Overlaps below this share of it are those of resting contact.
pub(super) const SHALLOW: f64 = 1e-4;

/// A convex shape without its rounding, in the frame that the pair shares.
pub(super) enum Piece<'a> {
    Point(Vector),
    Segment(Segment),
    Triangle(Triangle),
    Block(Cuboid, Pose),
    Cylinder(Cylinder, Pose),
    Hull(&'a TriMesh, Pose),
}

impl<'a> Piece<'a> {
    /// `shape` at `pose`, and the radius that rounds it. A mesh counts as its hull.
    pub fn new(shape: &'a PlacedShape, pose: Pose) -> (Self, f64) {
        match shape.shape {
            Shape::Box { size } => (Self::Block(Cuboid::new(Vector::from(size) / 2.0), pose), 0.0),
            Shape::Sphere { radius } => (Self::Point(pose.translation), radius),
            Shape::Capsule { radius, length } => {
                let half = Vector::Y * (length / 2.0);
                (Self::Segment(Segment::new(pose * -half, pose * half)), radius)
            }
            Shape::Cylinder { radius, length } => {
                (Self::Cylinder(Cylinder::new(length / 2.0, radius), pose), 0.0)
            }
            Shape::Convex(ref hull) => (Self::Hull(hull.mesh().surface(), pose), 0.0),
            Shape::Mesh(ref mesh) => (Self::Hull(mesh.surface(), pose), 0.0),
        }
    }

    pub fn bounds(&self) -> Aabb {
        let end = |sign: f64| {
            Vector::from([0, 1, 2].map(|at| self.local_support_point(Vector::AXES[at] * sign)[at]))
        };
        match self {
            Self::Triangle(triangle) => triangle.local_aabb(),
            Self::Hull(surface, pose) => surface.aabb(pose),
            _ => Aabb::new(end(-1.0), end(1.0)),
        }
    }

    /// How far it gets along `direction`.
    pub fn reach(&self, direction: Vector) -> f64 {
        self.local_support_point(direction).dot(direction)
    }

    /// The normals of its faces, up to their sign, if it has only a few.
    pub fn axes(&self) -> SmallVec<[Vector; 3]> {
        match self {
            Self::Triangle(triangle) => {
                [triangle.scaled_normal().normalize()].into_iter().collect()
            }
            Self::Block(_, pose) => Vector::AXES.map(|axis| pose.rotation * axis).into(),
            _ => SmallVec::new(),
        }
    }

    /// Lists what it turns towards `direction`. A hull leaves out what does not get as far as
    /// `level` that way, or is not `near`.
    fn faces(&self, direction: Vector, level: f64, near: &Aabb, out: &mut Vec<PolygonalFeature>) {
        let of = |shape: &dyn PolygonalFeatureMap, pose: &Pose| {
            let mut face = PolygonalFeature::new();
            shape.local_support_feature(pose.rotation.inverse() * direction, &mut face);
            face.transform_by(pose);
            face
        };
        out.clear();
        match self {
            &Self::Point(point) => {
                out.push(PolygonalFeature { num_vertices: 1, ..Segment::new(point, point).into() });
            }
            &Self::Segment(segment) => out.push(segment.into()),
            &Self::Triangle(triangle) => out.push(triangle.into()),
            Self::Block(block, pose) => out.push(of(block, pose)),
            Self::Cylinder(cylinder, pose) => out.push(of(cylinder, pose)),
            Self::Hull(surface, pose) => {
                let (local, near) =
                    (pose.rotation.inverse() * direction, near.transform_by(&pose.inverse()));
                let level = level - pose.translation.dot(direction);
                let tree = surface.bvh();
                let found = tree
                    .leaves(|node| reach(node, local) >= level && node.aabb().intersects(&near));
                let faces = found.map(|index| surface.triangle(index)).filter(|face| {
                    face.scaled_normal().normalize().dot(local) > SHALLOW
                        && face.local_support_point(local).dot(local) >= level
                });
                out.extend(faces.map(|face| PolygonalFeature::from(face.transformed(pose))));
            }
        }
    }
}

impl SupportMap for Piece<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        match self {
            Self::Point(point) => *point,
            Self::Segment(segment) => segment.local_support_point(direction),
            Self::Triangle(triangle) => triangle.local_support_point(direction),
            Self::Block(block, pose) => block.support_point(pose, direction),
            Self::Cylinder(cylinder, pose) => cylinder.support_point(pose, direction),
            Self::Hull(surface, pose) => {
                pose * support(surface, pose.rotation.inverse() * direction)
            }
        }
    }
}

/// Leaves the triangles that face along `normal` about as squarely as any. Two hulls' triangles meet
/// in pairs, and the bevels round a face would add hundreds of spots that hold nothing.
fn keep_squarest(triangles: &mut Vec<PolygonalFeature>, normal: Vector) {
    /// Of a cosine. Beside a face that is square, it leaves those within 32°.
    const LEEWAY: f64 = 0.15;
    const MOST: usize = 1000;
    let squareness = |PolygonalFeature { vertices: [a, b, c, _], .. }: &PolygonalFeature| {
        (b - a).cross(c - a).normalize().dot(normal).abs()
    };
    let least = triangles.iter().map(squareness).fold(0.0, f64::max) - LEEWAY;
    triangles.retain(|triangle| squareness(triangle) >= least);
    if triangles.len() > MOST {
        triangles.select_nth_unstable_by(MOST, |a, b| squareness(b).total_cmp(&squareness(a)));
        triangles.truncate(MOST);
    }
}

/// A point of each piece, one over the other.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub points: [Vector; 2],
    pub distance: f64,
    /// The piece whose corner it is, if that is over the other's face.
    pub corner: Option<usize>,
}

/// Holds only buffers.
#[derive(Default)]
pub(super) struct Clipper {
    /// Pieces farther apart than this (m) do not meet.
    pub range: f64,
    /// Of the smaller shape (m).
    pub size: f64,
    pub spots: Vec<Spot>,
    /// Counts the pairs of pieces and of faces that it tries.
    pub trials: usize,
    faces: [Vec<PolygonalFeature>; 2],
    manifold: ContactManifold<(), ()>,
    expander: EPA,
}

impl Clipper {
    /// If the pieces are in range: the normal from the first to the second and their distance,
    /// with `spots` filled.
    pub fn meet(&mut self, pieces: [&Piece; 2]) -> Option<(Vector, f64)> {
        self.trials += 1;
        // Most contacts are with a face, whose own normal is exact however near they are.
        let axes = pieces.iter().flat_map(|piece| piece.axes()).flat_map(|axis| [axis, -axis]);
        let clearance = |axis: Vector| (axis, -pieces[1].reach(-axis) - pieces[0].reach(axis));
        if let Some((normal, distance)) = axes.map(clearance).max_by(|a, b| a.1.total_cmp(&b.1)) {
            if distance > self.range {
                return None;
            }
            if distance > -SHALLOW * self.size && self.clip_at(pieces, normal, distance) {
                return Some((normal, distance));
            }
        }
        let (normal, points) = self.nearest(pieces)?;
        let distance = (points[1] - points[0]).dot(normal);
        if !self.clip_at(pieces, normal, distance) {
            self.spots.push(Spot { points, distance, corner: None });
        }
        (distance <= self.range).then_some((normal, distance))
    }

    /// The points of the spots that are level with the deepest.
    pub fn deepest(&self) -> impl Iterator<Item = [Vector; 2]> {
        let least = self.spots.iter().map(|spot| spot.distance).fold(f64::MAX, f64::min);
        let level = least + 1e-3 * ROUNDING * self.size;
        self.spots.iter().filter(move |spot| spot.distance <= level).map(|spot| spot.points)
    }

    /// Returns whether a spot is at the pieces' `distance`.
    fn clip_at(&mut self, pieces: [&Piece; 2], normal: Vector, distance: f64) -> bool {
        self.clip(pieces, normal, distance - SHALLOW * self.size);
        self.spots.iter().any(|spot| spot.distance <= distance + 10.0 * ROUNDING * self.size)
    }

    /// Fills `spots` with the corners of the overlap, seen along `normal`, whose distance is from
    /// `least` to the range.
    pub fn clip(&mut self, pieces: [&Piece; 2], normal: Vector, least: f64) {
        let Self { range, faces, manifold, spots, trials, .. } = self;
        for (own, direction) in [(0, normal), (1, -normal)] {
            let (other, mut level, mut near) = (pieces[1 - own], 0.0, Aabb::new_invalid());
            if matches!(pieces[own], Piece::Hull(..)) {
                level = -other.reach(-direction) - *range;
                near = other.bounds().loosened(range.max(-least));
            }
            pieces[own].faces(direction, level, &near, &mut faces[own]);
        }
        if pieces.iter().all(|piece| matches!(piece, Piece::Hull(..))) {
            faces.iter_mut().for_each(|faces| keep_squarest(faces, normal));
        }
        *trials += faces[0].len() * faces[1].len();
        manifold.points.clear();
        for (first, second) in faces[0].iter().flat_map(|a| faces[1].iter().map(move |b| (a, b))) {
            let same = &Pose::IDENTITY;
            PolygonalFeature::contacts(same, same, normal, -normal, first, second, manifold, false);
        }
        spots.clear();
        let in_range =
            manifold.points.iter().filter(|point| (least..=*range).contains(&point.dist));
        spots.extend(in_range.map(|point| Spot {
            points: [point.local_p1, point.local_p2],
            distance: point.dist,
            corner: [point.fid1, point.fid2].iter().position(|feature| feature.is_vertex()),
        }));
    }

    /// The normal and the nearest or deepest points. Where the pieces only just touch there is no
    /// direction between them, so the second is then moved a little.
    fn nearest(&mut self, [first, second]: [&Piece; 2]) -> Option<(Vector, [Vector; 2])> {
        let rounding = ROUNDING * self.size;
        for shift in [Vector::ZERO, Vector::new(3.1, 4.3, 5.9) * rounding] {
            let (pose, mut simplex) = (Pose::from_translation(shift), VoronoiSimplex::new());
            simplex.reset(CsoPoint::from_shapes(&pose, first, second, Vector::Z));
            let found =
                match gjk::closest_points(&pose, first, second, self.range, true, &mut simplex) {
                    GJKResult::ClosestPoints(a, b, normal) => Some((a, b, normal)),
                    GJKResult::Intersection => {
                        self.expander.closest_points(&pose, first, second, &simplex)
                    }
                    _ => return None,
                };
            if let Some((a, b, normal)) = found
                && normal.is_normalized()
                && (a.distance(b) > 1e-3 * rounding || shift != Vector::ZERO)
            {
                return Some((normal, [a, b - shift]));
            }
        }
        None
    }
}
