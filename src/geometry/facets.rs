//! A small convex mesh as the planes of its faces, which answer most questions without a search.

use parry3d_f64::math::Vector;
use parry3d_f64::shape::TriMesh;

/// With more triangles than this, the search is as quick.
const MOST_TRIANGLES: usize = 128;
/// Lengths below this share of the mesh's size are rounding.
const ROUNDING: f64 = 1e-9;

/// What the planes say of the wall that is nearest to a point.
pub(super) enum Nearest {
    OutOfRange,
    /// Its signed distance and its outward normal.
    Face(f64, Vector),
    /// An edge or a corner.
    Unknown,
}

pub(super) struct Facets {
    /// Outward normals, with their levels.
    planes: Vec<(Vector, f64)>,
    rounding: f64,
}

impl Facets {
    /// `None` unless `surface` is small, closed and convex. `turns` are as in a mesh.
    pub fn new(surface: &TriMesh, turns: &[i8]) -> Option<Self> {
        if turns.len() > MOST_TRIANGLES || turns.contains(&0) {
            return None;
        }
        let rounding = ROUNDING * surface.local_aabb().extents().max_element();
        let mut planes: Vec<(Vector, f64)> = Vec::new();
        for (triangle, &turn) in surface.triangles().zip(turns) {
            let normal = triangle.scaled_normal().normalize() * f64::from(turn);
            let level = normal.dot(triangle.a);
            if surface.vertices().iter().any(|vertex| normal.dot(*vertex) > level + rounding) {
                return None;
            }
            if planes.iter().all(|(known, _)| known.distance(normal) > ROUNDING) {
                planes.push((normal, level));
            }
        }
        Some(Self { planes, rounding })
    }

    pub fn nearest(&self, point: Vector, range: f64) -> Nearest {
        let heights =
            self.planes.iter().map(|&(normal, level)| (normal.dot(point) - level, normal));
        let highest = heights.reduce(|a, b| if b.0 > a.0 { b } else { a });
        let Some((distance, normal)) = highest.filter(|it| it.0 < range) else {
            return Nearest::OutOfRange;
        };
        let foot = point - normal * distance;
        let holds = |&(normal, level): &(Vector, f64)| normal.dot(foot) <= level + self.rounding;
        match distance <= 0.0 || self.planes.iter().all(holds) {
            true => Nearest::Face(distance, normal),
            false => Nearest::Unknown,
        }
    }
}
