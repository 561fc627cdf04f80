//! Terrains: ground that can be dug.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{
    self, Buffer, Def, Out, defs, items, optional, optional_def, put_default, text,
};
use super::status::{Outcome, gault_status};
use super::values::{
    GAULT_TEXT_SIZE, GAULT_UNSET, gault_soil_id, gault_terrain_id, gault_vec2, gault_vec3,
    inline_text, unless_unset,
};
use crate::{HeightGrid, LayerDef, SoilMass, SoilRegionDef, TerrainDef, TerrainInfo};
use std::ffi::c_char;
use std::fmt::Display;
use std::ptr;

/// Heights on a regular grid, to be resampled onto a terrain's cells. Between its points the
/// surface is bilinear; beyond the outermost it is level.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_height_grid_def {
    pub struct_size: usize,
    /// columns * rows heights above the terrain's `position` (m), x fastest and y rising.
    pub values: *const f64,
    /// Points along x.
    pub columns: usize,
    /// Points along y.
    pub rows: usize,
    /// Between points (m). GAULT_UNSET means the terrain's `cell`, or the solid's `spacing`.
    pub spacing: gault_vec2,
    /// Where the middle of the grid lies, from the terrain's `position` (m).
    pub offset: gault_vec2,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_height_grid_def {}

impl Default for gault_height_grid_def {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            values: ptr::null(),
            columns: 0,
            rows: 0,
            spacing: [GAULT_UNSET; 2].into(),
            offset: [0.0; 2].into(),
        }
    }
}

impl gault_height_grid_def {
    pub(super) unsafe fn translate(self, cell: f64) -> Outcome<HeightGrid> {
        let count = self.columns.saturating_mul(self.rows);
        Ok(HeightGrid {
            columns: self.columns,
            rows: self.rows,
            spacing: [self.spacing.x, self.spacing.y]
                .map(|given| unless_unset(given).unwrap_or(cell)),
            offset: self.offset.into(),
            values: items("heights.values", self.values, count)?.into(),
        })
    }
}

/// The soil from some depth down to the next layer.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_layer_def {
    pub struct_size: usize,
    pub soil: gault_soil_id,
    /// Of its top, below that of the terrain or the solid (m).
    pub depth: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_layer_def {}

impl Default for gault_layer_def {
    fn default() -> Self {
        Self { struct_size: size_of::<Self>(), soil: gault_soil_id { bits: 0 }, depth: 0.0 }
    }
}

impl gault_layer_def {
    pub(super) fn translate(self) -> LayerDef {
        LayerDef::new(self.soil.into(), self.depth)
    }
}

/// A part of a terrain that is of another soil.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_soil_region_def {
    pub struct_size: usize,
    pub soil: gault_soil_id,
    /// The corners of a polygon, from the terrain's `position` (m). A cell is in it if its centre is.
    pub outline: *const gault_vec2,
    pub outline_count: usize,
    /// The depth of its top below the surface (m).
    pub top: f64,
    /// The depth of its bottom. GAULT_UNSET means the bedrock.
    pub bottom: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_soil_region_def {}

impl Default for gault_soil_region_def {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            soil: gault_soil_id { bits: 0 },
            outline: ptr::null(),
            outline_count: 0,
            top: 0.0,
            bottom: GAULT_UNSET,
        }
    }
}

impl gault_soil_region_def {
    unsafe fn translate(self, name: &dyn Display) -> Outcome<SoilRegionDef> {
        let outline = items(&format!("{name}.outline"), self.outline, self.outline_count)?;
        Ok(SoilRegionDef {
            soil: self.soil.into(),
            outline: outline.iter().map(|&corner| corner.into()).collect(),
            top: self.top,
            bottom: unless_unset(self.bottom),
        })
    }
}

/// A rectangle of ground, along the world's x and y.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_terrain_def {
    pub struct_size: usize,
    /// Along x and y (m); rounded to whole cells.
    pub size: gault_vec2,
    /// The centre of its top surface (m), from which `heights` are measured.
    pub position: gault_vec3,
    /// The width of a cell (m). Particles are about as wide.
    pub cell: f64,
    /// Of soil below the surface (m); bedrock lies under it.
    pub depth: f64,
    /// The surface. NULL is level.
    pub heights: *const gault_height_grid_def,
    /// The easting, northing and height of `position` on a map, or NULL. It is only kept for you.
    pub map_position: *const gault_vec3,
    /// Other soils beneath its own, from the top down. They follow the surface.
    pub layers: *const gault_layer_def,
    pub layer_count: usize,
    /// Other soils in parts of it. They replace the layers, and later ones replace earlier ones.
    pub regions: *const gault_soil_region_def,
    pub region_count: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_terrain_def {}

impl Default for gault_terrain_def {
    fn default() -> Self {
        let def = TerrainDef::default();
        Self {
            struct_size: size_of::<Self>(),
            size: def.size.into(),
            position: def.position.into(),
            cell: def.cell,
            depth: def.depth,
            heights: ptr::null(),
            map_position: ptr::null(),
            layers: ptr::null(),
            layer_count: 0,
            regions: ptr::null(),
            region_count: 0,
        }
    }
}

impl gault_terrain_def {
    pub(super) unsafe fn translate(self) -> Outcome<TerrainDef> {
        let heights = optional_def("heights", self.heights)?;
        Ok(TerrainDef {
            size: self.size.into(),
            position: self.position.into(),
            cell: self.cell,
            depth: self.depth,
            heights: heights.map(|grid| grid.translate(self.cell)).transpose()?,
            map_position: optional("map_position", self.map_position)?.map(Into::into),
            layers: defs(
                "layers",
                self.layers,
                self.layer_count,
                |layer, _| Ok(layer.translate()),
            )?,
            regions: defs("regions", self.regions, self.region_count, |it, name| {
                it.translate(name)
            })?,
        })
    }
}

/// What never changes about a terrain.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_terrain_info {
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// What it is made of.
    pub soil: gault_soil_id,
    /// Cells along x.
    pub columns: usize,
    /// Cells along y.
    pub rows: usize,
    /// A cell's width (m).
    pub cell: f64,
    /// The least x and y on it (m). The centre of a cell is corner + (index + 0.5) * cell.
    pub corner: gault_vec2,
    /// As in gault_terrain_def.
    pub position: gault_vec3,
    /// As in gault_terrain_def.
    pub depth: f64,
    /// 1 if it has a place on a map, or 0.
    pub has_map_position: i32,
    /// As in gault_terrain_def; zero if it has none.
    pub map_position: gault_vec3,
}

impl gault_terrain_info {
    fn of(info: TerrainInfo<'_>) -> Self {
        Self {
            name: inline_text(info.name),
            soil: info.soil.into(),
            columns: info.layout.columns,
            rows: info.layout.rows,
            cell: info.layout.cell,
            corner: info.layout.corner.into(),
            position: info.position.into(),
            depth: info.depth,
            has_map_position: info.map_position.is_some().into(),
            map_position: info.map_position.unwrap_or_default().into(),
        }
    }
}

/// Where a terrain's soil is, in kg. The sum of the first four, less the last, never changes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_soil_mass {
    /// In its columns.
    pub resting: f64,
    /// Dug, but too little in one place to make a particle.
    pub fluidised: f64,
    /// In its particles, those that ride in bodies included.
    pub particles: f64,
    /// Fallen from its edge, and past every terrain.
    pub lost: f64,
    /// What came from other terrains, sources and the host, less what went to them or made way for
    /// buried bodies.
    pub received: f64,
}

impl From<SoilMass> for gault_soil_mass {
    fn from(SoilMass { resting, fluidised, particles, lost, received }: SoilMass) -> Self {
        Self { resting, fluidised, particles, lost, received }
    }
}

/// A grid with no points yet, spaced as the terrain's cells are and centred on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_height_grid_def_default(
    def: *mut gault_height_grid_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// A layer with no soil and no depth yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_layer_def_default(
    def: *mut gault_layer_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// From the surface to the bedrock; the soil and the outline are yours to give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_region_def_default(
    def: *mut gault_soil_region_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Level ground at the origin: 10 m square, 2 m deep, in cells of 0.1 m.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_def_default(
    def: *mut gault_terrain_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a terrain of `soil`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_terrain(
    world: *mut gault_world,
    name: *const c_char,
    soil: gault_soil_id,
    def: *const gault_terrain_def,
    terrain: *mut gault_terrain_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?.translate()?);
        Out::new("terrain", terrain)?.put(world.add_terrain(name, soil.into(), &def)?.into())
    })
}

/// The terrain called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_terrain(
    world: *const gault_world,
    name: *const c_char,
    terrain: *mut gault_terrain_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("terrain", terrain)?.put(world.find_terrain(text("name", name)?)?.into())
    })
}

/// Lists the world's terrains, in the order they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_terrains(
    world: *const gault_world,
    terrains: *mut gault_terrain_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("terrains", terrains, capacity, count)?
            .fill(world.terrains().count(), world.terrains().map(Into::into))
    })
}

/// Its name, soil, cells and place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_info(
    world: *const gault_world,
    terrain: gault_terrain_id,
    info: *mut gault_terrain_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let terrain = gault_terrain_info::of(world.terrain_info(terrain.into())?);
        Out::sized("info", info, size)?.put(terrain)
    })
}

/// Where its soil is, from the ledger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_mass(
    world: *const gault_world,
    terrain: gault_terrain_id,
    mass: *mut gault_soil_mass,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("mass", mass, size)?.put(world.terrain_mass(terrain.into())?.into())
    })
}

/// Where its soil is, by weighing every touched column and every particle: a check on the ledger
/// that costs more than a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_weigh(
    world: *const gault_world,
    terrain: gault_terrain_id,
    mass: *mut gault_soil_mass,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("mass", mass, size)?.put(world.weigh_terrain(terrain.into())?.into())
    })
}
