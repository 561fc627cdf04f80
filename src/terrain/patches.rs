//! Where solids take a terrain's place. Its soil there keeps its mass, and takes part in nothing.

use super::Terrain;
use super::workload::MOST_COLUMNS;
use crate::collision::{Footing, GroundTouch};
use crate::heightfield::{Cell, Surface};
use crate::id::Key;
use crate::math::{Bounds, Vec2};
use crate::solid::Solid;

impl Terrain {
    /// Lets `solid` take its place wherever that is ground and reaches down to its surface.
    pub fn make_way_for(&mut self, key: Key, solid: &Solid) {
        let (plan, layout) = (solid.plan(), self.columns.layout());
        let Bounds { min, max } = plan.bounds();
        let reached = layout
            .region_within(min.xy().add_scalar(-layout.cell), max.xy().add_scalar(layout.cell));
        if solid.is_ground() && reached.columns * reached.rows > 0 {
            self.patches.push((key, plan));
            self.columns.renew(self.columns.revision());
        }
    }

    pub fn has_patches(&self) -> bool {
        !self.patches.is_empty()
    }

    pub fn is_patched_by(&self, solid: Key) -> bool {
        self.patches.iter().any(|patch| patch.0 == solid)
    }

    /// The solids that take its place at `point`.
    pub fn patches_at(&self, point: Vec2) -> impl Iterator<Item = Key> {
        let cell = self.has_patches().then(|| self.columns.layout().cell_at(point)).flatten();
        let top = cell.map(|cell| point.push(self.columns.initial_height(cell)));
        let patches = self.patches.iter();
        patches.filter(move |(_, plan)| top.is_some_and(|top| plan.covers(&top))).map(|it| it.0)
    }

    #[inline]
    pub fn is_hidden_at(&self, point: Vec2) -> bool {
        self.has_patches() && self.patches_at(point).next().is_some()
    }

    /// The share of its load that the terrain takes at `touch`. A round shape `size` wide still
    /// bears on a patch's rim for as far as it is pressed in, and must not be held up twice.
    pub fn share_beside_patches(&self, touch: &GroundTouch, size: impl Fn() -> f64) -> f64 {
        if self.is_hidden_at(touch.touch.point.xy()) {
            return 0.0;
        }
        if !self.has_patches() || matches!(touch.footing, Footing::Flat { .. }) {
            return 1.0;
        }
        let half_chord_squared = size() * -touch.touch.gap;
        let distances = self.patches.iter().map(|(_, plan)| plan.distance(&touch.touch.point));
        let within = distances.filter(|&it| it > 0.0 && it * it < half_chord_squared);
        within
            .map(|distance| (distance * distance / half_chord_squared).max(1e-6))
            .fold(1.0, f64::min)
    }

    #[inline]
    pub(super) fn is_hidden(&self, cell: Cell) -> bool {
        self.has_patches() && self.is_hidden_at(self.center(cell))
    }

    /// Counts the heights over a patch's awake soil as changed.
    pub fn follow_patch(&mut self, key: Key, solid: &Solid) {
        if !self.is_patched_by(key) {
            return;
        }
        let mut count = 0;
        for bounds in solid.awake_bounds() {
            let region = self.beneath(&bounds);
            count += region.columns * region.rows;
            if count > MOST_COLUMNS {
                return self.columns.mark_all_changed();
            }
            self.columns.mark_changed(region);
        }
    }
}
