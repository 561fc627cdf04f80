//! Solids that are set into terrains, and the one surface that the two show together.

use super::{State, World};
use crate::error::{Error, Result, coordinates};
use crate::heightfield::{Cell, HeightGrid, Surface};
use crate::id::{SolidId, TerrainId};
use crate::math::{Vec2, rotation_from_degrees};
use crate::parallel::FloatMode;
use crate::solid::{Solid, SolidDef};
use crate::terrain::Terrain;

/// No solid has more columns, and one that asks for more is refused when it is added.
const MAX_COLUMNS: f64 = 1e7;

/// Which of the ground's surfaces is meant.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    Start,
    Now,
}

impl Moment {
    pub fn of_solid(self, solid: &Solid, point: Vec2) -> Option<f64> {
        match self {
            Self::Start => solid.first_plane_at(point),
            Self::Now => solid.plane_at(point),
        }
        .map(|plane| plane.height)
    }

    fn of_column(self, terrain: &Terrain, cell: Cell) -> f64 {
        match self {
            Self::Start => terrain.columns.initial_height(cell),
            Self::Now => terrain.columns.height(cell),
        }
    }
}

impl World {
    /// `def` with the terrain's present surface for its top. That sets its `heights`, the z of its
    /// `position`, and its `map_position`.
    pub fn fit_to_terrain(&self, terrain: TerrainId, def: &SolidDef) -> Result<SolidDef> {
        let _mode = FloatMode::enter();
        let terrain = self.terrain(terrain)?;
        def.validate()?;
        let given =
            [("heights", def.heights.is_some()), ("map_position", def.map_position.is_some())];
        if let Some((key, _)) = given.into_iter().find(|(_, is_given)| *is_given) {
            return Err(Error::invalid(
                key,
                "is given beside terrain, which sets it; give only one",
            ));
        }
        if def.rotation_deg[..2] != [0.0; 2] {
            let angles = def.rotation_deg;
            let why = format!("is {angles:?}; a solid that follows a terrain turns only about z");
            return Err(Error::invalid("rotation_deg", why));
        }
        let (ground, middle) = (&terrain.columns, Vec2::new(def.position[0], def.position[1]));
        if ground.layout().cell_at(middle).is_none() {
            let why = format!("is {:?}, which is off terrain {:?}", def.position, terrain.name);
            return Err(Error::invalid("position", why));
        }
        let position = middle.push(ground.height_at(middle));
        let on_map = |origin: [f64; 3]| {
            [0, 1, 2].map(|axis| origin[axis] + (position[axis] - ground.position()[axis]))
        };
        Ok(SolidDef {
            position: position.into(),
            heights: relief(terrain, def, position.z),
            map_position: terrain.map_position.map(on_map),
            ..def.clone()
        })
    }

    /// The solid that takes the terrain's place at an x and y, if one does.
    pub fn terrain_solid_at(
        &self,
        terrain: TerrainId,
        position: [f64; 2],
    ) -> Result<Option<SolidId>> {
        coordinates("position", &position)?;
        Ok(self.terrain(terrain)?.patches_at(position.into()).last().map(|key| self.id(key)))
    }
}

/// The terrain's heights above `datum` at the solid's columns; `None` if all are level with it.
fn relief(terrain: &Terrain, def: &SolidDef, datum: f64) -> Option<HeightGrid> {
    let parts = [0, 1].map(|axis| (def.size[axis] / def.spacing).round().max(1.0));
    if parts[0] * parts[1] > MAX_COLUMNS {
        return None;
    }
    let spacing = [0, 1].map(|axis| def.size[axis] / parts[axis]);
    let [columns, rows] = parts.map(|parts| parts as usize + 1);
    let (turn, middle) = (rotation_from_degrees(def.rotation_deg), &def.position[..2]);
    let rise = |index: usize| {
        let place = [index % columns, index / columns];
        let local =
            Vec2::from_fn(|axis, _| (place[axis] as f64 - parts[axis] / 2.0) * spacing[axis]);
        terrain.columns.height_at(Vec2::from_row_slice(middle) + (turn * local.push(0.0)).xy())
            - datum
    };
    let values: Vec<_> = (0..columns * rows).map(rise).collect();
    let is_level = values.iter().all(|&rise| rise == 0.0);
    (!is_level).then(|| HeightGrid {
        columns,
        rows,
        spacing,
        offset: [0.0; 2],
        values: values.into(),
    })
}

impl State {
    /// The top of the solids that take the terrain's place at `point`, if any do.
    fn patch_height(&self, terrain: &Terrain, point: Vec2, moment: Moment) -> Option<f64> {
        let solids = terrain.patches_at(point).map(|key| &self.solids[key]);
        solids
            .map(|solid| moment.of_solid(solid, point).unwrap_or_else(|| solid.bottom()))
            .reduce(f64::max)
    }

    /// What a terrain shows in a cell.
    pub(super) fn cell_height(&self, terrain: &Terrain, cell: Cell, moment: Moment) -> f64 {
        let center = || terrain.columns.layout().center(cell);
        let patch = terrain.has_patches().then(|| self.patch_height(terrain, center(), moment));
        patch.flatten().unwrap_or_else(|| moment.of_column(terrain, cell))
    }

    /// What a terrain shows at a `point` on it.
    pub(super) fn terrain_height(&self, terrain: &Terrain, point: Vec2, moment: Moment) -> f64 {
        self.patch_height(terrain, point, moment).unwrap_or_else(|| {
            let stencil = terrain.columns.layout().stencil(point);
            stencil.interpolate(stencil.cells.map(|cell| moment.of_column(terrain, cell)))
        })
    }

    /// Tells the terrains' readers of the soil that is about to move in their patches.
    pub(super) fn follow_patches(&mut self) {
        for (key, solid) in self.solids.iter() {
            self.terrains.values_mut().for_each(|terrain| terrain.follow_patch(key, solid));
        }
    }
}
