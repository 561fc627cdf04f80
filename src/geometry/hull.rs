//! The convex hull of some points.

use super::Mesh;
use super::mesh::{check_count, check_points, check_size};
use crate::error::{Error, Result};
use crate::parallel::FloatMode;
use parry3d_f64::math::Vector;
use parry3d_f64::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};

/// Points are flat if they are thinner than this share of their length. It is above the rounding
/// of single precision, in which many files hold them.
const FLAT: f64 = 1e-6;

/// The smallest convex solid that holds some points. Clones share it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Hull(Mesh);

impl Hull {
    /// Needs at least four `points` (m) that are not in one plane.
    pub fn new(points: &[[f64; 3]]) -> Result<Self> {
        Self::named("points", points)
    }

    /// As [`Self::new`], with errors that call the points `key`.
    pub(crate) fn named(key: &str, points: &[[f64; 3]]) -> Result<Self> {
        let _mode = FloatMode::enter();
        check_count(key, points.len(), 3 * Mesh::MAX_TRIANGLES)?;
        check_points(key, points)?;
        let points: Vec<Vector> = points.iter().map(|&point| point.into()).collect();
        check_depth(key, &points)?;
        check_size(key, &points)?;
        // Parry asserts where rounding defeats it.
        let hull = std::panic::catch_unwind(|| try_convex_hull(&points).ok()).ok().flatten();
        let mesh = hull.and_then(|(corners, triangles)| {
            Mesh::new(&corners.iter().map(Vector::to_array).collect::<Vec<_>>(), &triangles).ok()
        });
        mesh.filter(|mesh| mesh.0.has_inside)
            .map(Self)
            .ok_or_else(|| Error::invalid(key, "are too nearly flat or coincident to have a hull"))
    }

    /// Its corners (m): those of the points that are not inside it.
    pub fn vertices(&self) -> &[[f64; 3]] {
        self.0.vertices()
    }

    /// Places in [`Self::vertices`], anticlockwise seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.0.triangles()
    }

    pub(crate) fn mesh(&self) -> &Mesh {
        &self.0
    }
}

/// Takes out the direction of the farthest point three times, and needs something left each time.
fn check_depth(key: &str, points: &[Vector]) -> Result<()> {
    let mut offsets: Vec<_> = points.iter().map(|&point| point - points[0]).collect();
    let mut length = 0.0f64;
    for fault in ["are all at one place", "lie in one line", "lie in one plane"] {
        let longer = |a: Vector, b: &Vector| if b.length() > a.length() { *b } else { a };
        let farthest = offsets.iter().fold(Vector::ZERO, longer);
        length = length.max(farthest.length());
        if farthest.length() <= FLAT * length {
            let why = format!("{fault}; a hull needs four that are not in one plane");
            return Err(Error::invalid(key, why));
        }
        offsets.iter_mut().for_each(|offset| *offset = offset.reject_from(farthest));
    }
    Ok(())
}
