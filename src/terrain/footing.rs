//! Where a body's shapes bear on resting soil. A tool sees that soil in its own way.

use super::columns::Columns;
use super::{Terrain, Tool};
use crate::collision::{GroundTouch, Stations, touch_ground};
use crate::geometry::PlacedShape;
use crate::heightfield::{Cell, Layout, Plane, Region, Surface};
use crate::math::{Pose, Vec2, Vec3};

/// Tells contacts with bedrock from those with the surface.
const BEDROCK_FEATURE: u32 = 1 << 31;

impl Terrain {
    /// Off the edge, that of the nearest point on it.
    pub fn bedrock_at(&self, point: Vec2) -> f64 {
        Bedrock(&self.columns).height_at(point)
    }

    /// Calls `found` for each place where `shape` is less than `margin` above the ground. `tool`
    /// is that of the shape's body, with the body's pose.
    pub fn touch(
        &self,
        shape: &PlacedShape,
        tool: Option<(&Tool, &Pose)>,
        margin: f64,
        stations: Stations,
        mut found: impl FnMut(GroundTouch),
    ) {
        // What has fallen past the edge may pass underneath.
        if shape.bounds().max.z < self.bedrock_at(shape.center().xy()) {
            return;
        }
        if tool.is_some_and(|(tool, _)| tool.has_deformers()) {
            return touch_ground(shape, &Bedrock(&self.columns), margin, false, stations, found);
        }
        let Some(blade) = tool.and_then(|(tool, pose)| tool.blade(pose)) else {
            return touch_ground(shape, &Exposed(self), margin, true, stations, found);
        };
        // At the edge soil is cut, and just ahead of it wings stand in the wedges' soil. There,
        // only bedrock bears.
        let kerf = blade.kerf(shape, self.cell());
        let at_edge = |touch: &GroundTouch| {
            let mut place = blade.locate(touch.touch.point.xy());
            place.ahead -= place.ahead.clamp(0.0, blade.height);
            blade.distance(place) <= kerf
        };
        touch_ground(shape, &Worked(&self.columns), margin, false, stations, |touch| {
            if !at_edge(&touch) {
                found(touch);
            }
        });
        touch_ground(shape, &Bedrock(&self.columns), margin, false, stations, |touch| {
            if at_edge(&touch) {
                found(GroundTouch { feature: touch.feature | BEDROCK_FEATURE, ..touch });
            }
        });
    }
}

/// The surface, where no solid takes its place.
struct Exposed<'a>(&'a Terrain);

impl Surface for Exposed<'_> {
    fn layout(&self) -> &Layout {
        self.0.columns.layout()
    }

    #[inline]
    fn height(&self, cell: Cell) -> f64 {
        self.0.columns.height(cell)
    }

    #[inline]
    fn heights(&self, cells: [Cell; 4]) -> [f64; 4] {
        self.0.columns.heights(cells)
    }

    fn range(&self, region: Region) -> Option<[f64; 2]> {
        self.0.columns.range(region)
    }

    fn plane_at(&self, point: Vec2) -> Option<Plane> {
        if self.0.is_hidden_at(point) { None } else { self.0.columns.plane_at(point) }
    }
}

/// The surface, with the walls of cuts left out. Interpolation leans a wall a cell into its cut,
/// where it would jam the very tool that made it.
struct Worked<'a>(&'a Columns);

impl Worked<'_> {
    /// The height of the lowest cut column at or beside `point`.
    fn cut_floor(&self, point: Vec2) -> Option<f64> {
        let layout = self.layout();
        let middle = layout.cell_at(point)?;
        let around =
            (0..9).filter_map(|index| layout.neighbour(middle, [index % 3 - 1, index / 3 - 1]));
        around.filter_map(|cell| self.0.cut_height(cell)).reduce(f64::min)
    }
}

impl Surface for Worked<'_> {
    fn layout(&self) -> &Layout {
        self.0.layout()
    }

    fn height(&self, cell: Cell) -> f64 {
        self.0.height(cell)
    }

    fn range(&self, region: Region) -> Option<[f64; 2]> {
        self.0.range(region)
    }

    fn plane_at(&self, point: Vec2) -> Option<Plane> {
        let plane = self.0.plane_at(point)?;
        let floor = self.cut_floor(point).filter(|&floor| floor < plane.height);
        Some(floor.map_or(plane, |height| Plane { height, normal: Vec3::z() }))
    }

    fn height_at(&self, point: Vec2) -> f64 {
        self.0.height_at(point).min(self.cut_floor(point).unwrap_or(f64::INFINITY))
    }
}

struct Bedrock<'a>(&'a Columns);

impl Surface for Bedrock<'_> {
    fn layout(&self) -> &Layout {
        self.0.layout()
    }

    fn height(&self, cell: Cell) -> f64 {
        self.0.initial_height(cell) - self.0.depth()
    }

    fn range(&self, region: Region) -> Option<[f64; 2]> {
        Some(self.0.initial_range(region)?.map(|height| height - self.0.depth()))
    }
}
