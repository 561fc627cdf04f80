//! Questions to a mesh, in its own frame. None depends on how its triangles are wound.

use super::Mesh;
use super::facets::Nearest;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::math::Vector;
use parry3d_f64::partitioning::BvhNode;
use parry3d_f64::query::{PointQuery, Ray, RayCast};
use parry3d_f64::shape::{TriMesh, Triangle};
use smallvec::SmallVec;

/// A corner of a box has three walls, and the tip of a hopper four.
const MAX_WALLS: usize = 4;
/// Walls whose normals are nearer than this cosine (10°) are one.
const SAME_WALL: f64 = 0.985;
/// A slope below this is flat: the rest is rounding in a file.
const FLAT: f64 = 1e-4;
/// A normal that was found for a triangle may lean over it by this slope: near a round shape the
/// search is only approximate.
const SLACK: f64 = 0.02;
/// Triangles meet if they are nearer than this share of the mesh's greatest length.
const SEAM: f64 = 1e-7;
/// Up to this many vertices, looking at all is quicker than searching the tree.
const FEW: usize = 96;

/// A ray in a direction that no edge of a designed part lies in.
pub(super) fn ray_from(point: Vector) -> Ray {
    Ray::new(point, Vector::new(0.271_828_182_845, 0.314_159_265_358, 0.909_623_142_071))
}

/// 1 if `ray` leaves through the front of `triangle`, -1 if it enters there, and 0 if it misses.
pub(super) fn crossing(triangle: &Triangle, ray: &Ray) -> i32 {
    let is_hit = triangle.intersects_local_ray(ray, f64::MAX);
    if is_hit { triangle.scaled_normal().dot(ray.dir).signum() as i32 } else { 0 }
}

/// How far the box of `node` reaches along `direction`.
pub(crate) fn reach(node: &BvhNode, direction: Vector) -> f64 {
    (node.mins() * direction).max(node.maxs() * direction).element_sum()
}

/// The vertex that is farthest along `direction`.
pub(crate) fn support(surface: &TriMesh, direction: Vector) -> Vector {
    let farthest = |points: &[Vector]| {
        let farther = |a: Vector, b: &Vector| if (*b - a).dot(direction) > 0.0 { *b } else { a };
        points.iter().fold(points[0], farther)
    };
    if surface.vertices().len() <= FEW {
        return farthest(surface.vertices());
    }
    let best = surface.bvh().find_best(
        f64::MAX,
        |node, _| -reach(node, direction),
        |index, _| {
            let corner = farthest(surface.triangle(index).vertices());
            Some((-corner.dot(direction), corner))
        },
    );
    best.map_or(surface.vertices()[0], |(_, (_, corner))| corner)
}

impl Mesh {
    /// Whether `point` is inside a closed part.
    fn contains(&self, point: Vector) -> bool {
        let (surface, ray) = (self.surface(), ray_from(point));
        if !self.0.has_inside || !surface.local_aabb().contains_local_point(point) {
            return false;
        }
        let near = surface.bvh().leaves(|node| node.cast_ray(&ray, f64::MAX) < f64::MAX);
        let turned = |index: u32| {
            i32::from(self.0.turns[index as usize]) * crossing(&surface.triangle(index), &ray)
        };
        near.map(turned).sum::<i32>() > 0
    }

    /// Calls `found` with the signed distance and the outward normal of each wall within `range`
    /// of `point`, nearest first and at most `limit` times. In a hollow there are several. From
    /// inside a solid there is one, however far: the way out.
    pub(super) fn walls(
        &self,
        point: Vector,
        range: f64,
        limit: usize,
        mut found: impl FnMut(f64, Vector),
    ) {
        match self.0.facets.as_ref().map(|facets| facets.nearest(point, range)) {
            Some(Nearest::OutOfRange) => return,
            Some(Nearest::Face(distance, normal)) => return found(distance, normal),
            Some(Nearest::Unknown) | None => {}
        }
        if self.0.facets.is_none() && self.contains(point) {
            if let Some((distance, normal)) = self.next_wall(point, f64::MAX, &[]) {
                found(-distance, -normal);
            }
            return;
        }
        let mut walls = SmallVec::<[_; MAX_WALLS]>::new();
        while walls.len() < limit.min(MAX_WALLS)
            && let Some((distance, normal)) = self.next_wall(point, range, &walls)
        {
            found(distance, normal);
            walls.push((distance, normal));
        }
    }

    /// The nearest place that stands in front of all the `known` walls: its distance, and the
    /// direction from it to `point`.
    fn next_wall(
        &self,
        point: Vector,
        range: f64,
        known: &[(f64, Vector)],
    ) -> Option<(f64, Vector)> {
        let surface = self.surface();
        let is_clear = |height: &dyn Fn(Vector) -> f64| {
            known.iter().all(|&(distance, normal)| {
                height(normal) - point.dot(normal) + distance > FLAT * range
            })
        };
        let to_box = |node: &BvhNode, _| {
            let distance = point.distance(point.clamp(node.mins(), node.maxs()));
            if is_clear(&|normal| reach(node, normal)) { distance } else { f64::MAX }
        };
        let to_triangle = |index: u32, _| {
            let triangle = surface.triangle(index);
            let nearest = triangle.project_local_point(point, true).point;
            let (offset, turn) = (point - nearest, self.0.turns[index as usize]);
            let normal = if offset.length() > 1e-12 {
                offset.normalize()
            } else {
                let outward =
                    triangle.scaled_normal().normalize() * if turn < 0 { -1.0 } else { 1.0 };
                if self.contains(point) { -outward } else { outward }
            };
            let is_new = known.iter().all(|(_, other)| other.dot(normal) < SAME_WALL);
            (is_new && is_clear(&|normal| nearest.dot(normal))).then(|| (offset.length(), normal))
        };
        surface.bvh().find_best(range, to_box, to_triangle).map(|(_, wall)| wall)
    }

    /// Whether `normal` points away from all the surface around `point`, which is on the triangle
    /// `own`. At a seam in flat ground only the ground's normal does; at a ridge, a fan of them.
    pub(crate) fn is_exposed(&self, own: u32, point: Vector, normal: Vector) -> bool {
        let surface = self.surface();
        let seam = SEAM * self.size().max();
        let own = surface.indices()[own as usize];
        let is_ahead = |vertex: &u32| {
            let offset = surface.vertices()[*vertex as usize] - point;
            let slope = if own.contains(vertex) { SLACK } else { FLAT };
            offset.dot(normal) > slope * offset.length() + seam
        };
        let around = Aabb::from_half_extents(point, Vector::splat(seam));
        !surface.bvh().intersect_aabb(&around).any(|index| {
            surface.indices()[index as usize].iter().any(is_ahead)
                && surface.triangle(index).distance_to_local_point(point, true) <= seam
        })
    }

    /// How far along `direction` the surface gets, going only that way from the triangle `start`.
    /// It stops once it is past `enough`.
    pub(crate) fn summit(&self, start: u32, direction: Vector, enough: f64) -> f64 {
        let surface = self.surface();
        let highest = |vertices: &[u32]| {
            let height = |&at: &u32| (surface.vertices()[at as usize].dot(direction), at);
            vertices.iter().map(height).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (mut best, mut next) = (f64::MIN, highest(&surface.indices()[start as usize]));
        while let Some((height, vertex)) = next.filter(|next| next.0 > best && best <= enough) {
            (best, next) = (height, highest(self.0.neighbours.of(vertex)));
        }
        best
    }
}
