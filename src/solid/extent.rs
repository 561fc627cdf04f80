//! Where a solid is, and which part of it can move, for the terrains and the hosts around it.

use super::Solid;
use crate::heightfield::Region;
use crate::math::{Bounds, Pose, Vec3, to_local, to_world};
use serde::{Deserialize, Serialize};

/// The box that a solid started in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pose: Pose,
    /// Its corners, along the solid's axes.
    min: Vec3,
    max: Vec3,
}

impl Plan {
    /// Whether `point` is between its walls and no lower than its base.
    pub fn covers(&self, point: &Vec3) -> bool {
        let local = to_local(&self.pose, point);
        (0..2).all(|axis| self.min[axis] < local[axis] && local[axis] < self.max[axis])
            && local.z >= self.min.z
    }

    /// How far `point` is outside its walls (m).
    pub fn distance(&self, point: &Vec3) -> f64 {
        let local = to_local(&self.pose, point);
        (local.sup(&self.min).inf(&self.max) - local).xy().norm()
    }

    /// Along the world's axes.
    pub fn bounds(&self) -> Bounds {
        let turn = self.pose.rotation.to_rotation_matrix().into_inner().abs();
        let middle = to_world(&self.pose, &((self.min + self.max) / 2.0));
        Bounds::around(middle, turn * (self.max - self.min) / 2.0)
    }
}

impl Solid {
    pub fn plan(&self) -> Plan {
        let Bounds { min, max } = self.first_bounds();
        Plan { pose: self.pose, min, max }
    }

    /// The z of the bottom of its plan. It stands for the height where no surface is left.
    pub fn bottom(&self) -> f64 {
        self.plan().bounds().min.z
    }

    /// The columns of particles that are awake.
    pub fn awake_regions(&self) -> impl Iterator<Item = Region> {
        self.awake.tiles().map(|tile| {
            let [xs, ys] = self.lattice.tile_span(tile);
            Region { column: xs.start, row: ys.start, columns: xs.len(), rows: ys.len() }
        })
    }

    /// Boxes in the world around all the surface that awake particles can move.
    pub fn awake_bounds(&self) -> impl Iterator<Item = Bounds> {
        let ([least, most], [along, across, _]) = (self.awake.reach, self.lattice.axes);
        let whole = self.plan();
        self.awake_regions().map(move |Region { column, row, columns, rows }| {
            let corner = |x, y, z| Vec3::new(along.coordinate(x), across.coordinate(y), z);
            // A particle is a corner of the quads on both of its sides, and moves during the step.
            let beyond = Vec3::new(along.pitch, across.pitch, 0.0) * 2.0;
            let min = corner(column, row, whole.min.z) + least - beyond;
            let max = corner(column + columns - 1, row + rows - 1, whole.max.z) + most + beyond;
            Plan { min, max, ..whole }.bounds()
        })
    }

    /// As [`Self::locate`], for a point that is on the drawn top or beneath it. Where the top is
    /// warped, its triangles pass a little above the material.
    pub fn locate_beneath_top(&self, point: &Vec3) -> Option<Vec3> {
        let up = &self.lattice.axes[2];
        self.locate(point).or_else(|| {
            let lower = self.locate(&(point - self.pose.rotation * Vec3::z() * up.pitch / 2.0))?;
            Some(lower.xy().push((up.count - 1) as f64))
        })
    }
}
