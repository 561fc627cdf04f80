//! A concave mesh as a few hulls, by parry's V-HACD.

use super::{Hull, Mesh};
use crate::error::{Error, Result};
use crate::parallel::FloatMode;
use parry3d_f64::math::Vector;
use parry3d_f64::transformation::vhacd::{VHACD, VHACDParameters};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Along the mesh's greatest length. The time goes with its cube.
const VOXELS: u32 = 48;
/// Parry cuts once more than it is asked to, so this gives up to twice as many hulls.
const HULLS: u32 = 16;

impl Mesh {
    /// Up to 32 hulls that together follow its hollows.
    pub fn decompose(&self) -> Result<Vec<Hull>> {
        let _mode = FloatMode::enter();
        // Parry asserts where rounding defeats its hulls.
        let hulls = catch_unwind(AssertUnwindSafe(|| self.pieces())).unwrap_or_default();
        if hulls.is_empty() {
            return Err(Error::invalid("faces", "cannot be cut into hulls; use them as a mesh"));
        }
        Ok(hulls)
    }

    fn pieces(&self) -> Vec<Hull> {
        let (points, triangles) = (self.surface().vertices(), self.surface().indices());
        let settings =
            VHACDParameters { resolution: VOXELS, max_convex_hulls: HULLS, ..Default::default() };
        let cut = VHACD::decompose(&settings, points, triangles, true);
        let hull = |points: &[Vector]| {
            Hull::new(&points.iter().map(Vector::to_array).collect::<Vec<_>>()).ok()
        };
        let exact = cut.compute_primitive_intersections(points, triangles);
        // A flat piece of a sheet has no hull, and takes the thickness of its voxels.
        let pieces = exact.iter().zip(cut.voxel_parts()).filter_map(|(surface, voxels)| {
            hull(surface).or_else(|| hull(&voxels.compute_convex_hull(1).0))
        });
        pieces.collect()
    }
}
