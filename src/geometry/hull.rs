//! The convex hull of some points.

use super::Mesh;
use super::mesh::{check_count, check_points, check_size};
use crate::error::{Error, Result};
use crate::parallel::FloatMode;
use parry3d_f64::math::Vector;
use parry3d_f64::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::panic::catch_unwind;

/// Points are flat if they are thinner than this share of their length. It is above the rounding
/// of single precision, in which many files hold them.
const FLAT: f64 = 1e-6;
const THIN: f64 = 1e-2;

/// The smallest convex solid that holds some points. Clones share it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Hull(Mesh);

impl Hull {
    /// While a hull is made.
    const POINT_BYTES: f64 = 200.0;

    /// Needs at least four `points` (m) that are not in one plane.
    pub fn new(points: &[[f64; 3]]) -> Result<Self> {
        Self::named("points", points)
    }

    /// As [`Self::new`], with errors that call the points `key`.
    pub(crate) fn named(key: &str, points: &[[f64; 3]]) -> Result<Self> {
        let _mode = FloatMode::enter();
        check_count(key, points.len(), 3 * Mesh::MAX_TRIANGLES)?;
        check_points(key, points)?;
        crate::error::afford(key, Self::POINT_BYTES * points.len() as f64)?;
        let points: Vec<Vector> = points.iter().map(|&point| point.into()).collect();
        let spans = spans(key, &points)?;
        check_size(key, &points)?;
        let hull = wrap(&points, spans);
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

/// Parry's hull. It takes thin points for flat ones, so those are first stretched to fill a cube.
fn wrap(points: &[Vector], mut spans: [Vector; 3]) -> Option<(Vec<Vector>, Vec<[u32; 3]>)> {
    // It asserts where rounding defeats it.
    let hull = |points: &[Vector]| catch_unwind(|| try_convex_hull(points).ok()).ok().flatten();
    if spans[2].length() > THIN * spans[0].length() {
        return hull(points);
    }
    spans[2] *= spans[0].cross(spans[1]).dot(spans[2]).signum();
    let stretch = |point: &Vector| {
        Vector::from(spans.map(|span| (point - points[0]).dot(span) / span.length_squared()))
    };
    let stretched: Vec<_> = points.iter().map(stretch).collect();
    let bits = |point: &Vector| point.to_array().map(f64::to_bits);
    let originals: HashMap<_, _> = stretched.iter().map(bits).zip(points).collect();
    let (corners, triangles) = hull(&stretched)?;
    let corners = corners.iter().map(|corner| originals.get(&bits(corner)).map(|&&point| point));
    Some((corners.collect::<Option<_>>()?, triangles))
}

/// The points' length, width and depth: each time, what is left of the farthest from the first.
fn spans(key: &str, points: &[Vector]) -> Result<[Vector; 3]> {
    let mut offsets: Vec<_> = points.iter().map(|&point| point - points[0]).collect();
    let (mut length, mut spans) = (0.0f64, [Vector::ZERO; 3]);
    let faults = ["are all at one place", "lie in one line", "lie in one plane"];
    for (span, fault) in spans.iter_mut().zip(faults) {
        let longer = |a: Vector, b: &Vector| if b.length() > a.length() { *b } else { a };
        let farthest = offsets.iter().fold(Vector::ZERO, longer);
        length = length.max(farthest.length());
        if farthest.length() <= FLAT * length {
            let why = format!("{fault}; a hull needs four that are not in one plane");
            return Err(Error::invalid(key, why));
        }
        offsets.iter_mut().for_each(|offset| *offset = offset.reject_from(farthest));
        *span = farthest;
    }
    Ok(spans)
}
