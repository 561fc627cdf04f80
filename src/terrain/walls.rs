//! Cohesive walls, which stand to their critical height and then fall as a wedge (Culmann).

use super::Terrain;
use crate::heightfield::{Cell, Surface};
use std::f64::consts::FRAC_PI_2;

/// A wall that was given too tall is taken to have this much strength to spare.
const SPARE_STRENGTH: f64 = 1.1;

impl Terrain {
    /// Loosens the wedge of the wall that rises from `toe` towards `offset`, if that is too tall.
    pub(super) fn undermine(&mut self, toe: Cell, offset: [i32; 2], gravity: f64) {
        let Some((plane, length)) = self.failure_plane(toe, offset, gravity) else { return };
        let (foot, pitch) = (self.columns.height(toe), self.distance(offset));
        let (mut cell, mut run) = (toe, pitch / 2.0);
        while let Some(next) = self.wall_column(cell, offset) {
            let level = foot + run * plane.tan();
            if self.columns.height(next) > level {
                self.columns.loosen(next, level);
                self.avalanche.disturb(next);
            } else if run > length {
                break;
            }
            (cell, run) = (next, run + pitch);
        }
    }

    /// Its angle, and how far from the toe the crest is. Loose soil slides by itself, so it is no part of a wall.
    fn failure_plane(&self, toe: Cell, offset: [i32; 2], gravity: f64) -> Option<(f64, f64)> {
        let (columns, pitch) = (&self.columns, self.distance(offset));
        let foot = columns.height(toe);
        let (mut cell, mut crest, mut run) = (toe, foot, 0.0);
        loop {
            cell = self.wall_column(cell, offset)?;
            let top = columns.height(cell) - columns.loose_depth(cell);
            let soil = columns.core(cell, [foot, top]).mean()?;
            // Walls lower than the grid can show are left to the avalanche.
            let has_walls = soil.critical_height(FRAC_PI_2, gravity) > self.cell() / 2.0;
            if !has_walls || top - crest <= soil.friction_angle.tan() * pitch {
                return None;
            }
            let strain = |height: f64| height / soil.critical_height(height.atan2(run), gravity);
            let given = (columns.initial_height(cell) - columns.initial_height(toe)).max(0.0);
            if strain(top - foot) > (SPARE_STRENGTH * strain(given)).max(1.0) {
                return Some((((top - foot).atan2(run) + soil.friction_angle) / 2.0, run));
            }
            (crest, run) = (top, run + pitch);
        }
    }

    fn wall_column(&self, before: Cell, offset: [i32; 2]) -> Option<Cell> {
        self.columns.layout().neighbour(before, offset).filter(|&cell| self.can_slide(cell))
    }
}
