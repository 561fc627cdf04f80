//! Reading solids: their surface, their particles, and the material at a point or a probe.

use super::handle::{edit_world, gault_world, with_world};
use super::heights::{gault_region, read_outcome};
use super::pointers::{Buffer, Out, numbers_mut, text};
use super::solid_defs::gault_solid_method::*;
use super::status::gault_status;
use super::values::{
    GAULT_TEXT_SIZE, gault_probe_id, gault_quat, gault_soil_id, gault_solid_id, gault_terrain_id,
    gault_vec2, gault_vec3, inline_text,
};
use crate::{SolidInfo, SolidMethod, SolidPoint, SolidReport};
use std::ffi::c_char;

/// What never changes about a solid.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_solid_info {
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// What its top is made of.
    pub soil: gault_soil_id,
    /// Its particles along its own x, y and z.
    pub counts: [usize; 3],
    /// As in gault_solid_def.
    pub size: gault_vec3,
    /// As in gault_solid_def.
    pub position: gault_vec3,
    /// Of its own axes.
    pub orientation: gault_quat,
    /// All of it (kg).
    pub mass: f64,
    /// The least z of the box that it started in (m).
    pub bottom: f64,
    /// The cells of its map of heights along the world's x. They cover its plan as it started.
    pub columns: usize,
    /// Those along y.
    pub rows: usize,
    /// A cell's width, which is its spacing (m).
    pub cell: f64,
    /// The least x and y of that map (m). The centre of a cell is corner + (index + 0.5) * cell.
    pub corner: gault_vec2,
    /// The gault_solid_method in use, so never GAULT_SOLID_AUTO.
    pub method: i32,
    /// 1 if it is upright and held by its base, or 0. Only then does it take a terrain's place.
    pub is_ground: i32,
    /// 1 if it has a place on a map, or 0.
    pub has_map_position: i32,
    /// As in gault_solid_def; zero if it has none.
    pub map_position: gault_vec3,
}

impl gault_solid_info {
    fn of(info: SolidInfo<'_>) -> Self {
        let is_implicit = info.method == SolidMethod::Implicit;
        Self {
            name: inline_text(info.name),
            soil: info.soil.into(),
            counts: info.counts,
            size: info.size.into(),
            position: info.position.into(),
            orientation: info.orientation.into(),
            mass: info.mass,
            bottom: info.bottom,
            columns: info.layout.columns,
            rows: info.layout.rows,
            cell: info.layout.cell,
            corner: info.layout.corner.into(),
            method: (if is_implicit { GAULT_SOLID_IMPLICIT } else { GAULT_SOLID_FAST }) as i32,
            is_ground: info.is_ground.into(),
            has_map_position: info.map_position.is_some().into(),
            map_position: info.map_position.unwrap_or_default().into(),
        }
    }
}

/// How a solid is as a whole.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_solid_report {
    /// The particles that a step works on.
    pub awake_particles: usize,
    /// Their mass (kg).
    pub awake_mass: f64,
    /// The furthest that any of its top has sunk (m).
    pub rut_depth: f64,
}

impl From<SolidReport> for gault_solid_report {
    fn from(SolidReport { awake_particles, awake_mass, rut_depth }: SolidReport) -> Self {
        Self { awake_particles, awake_mass, rut_depth }
    }
}

/// The state of a solid at one point of its material, along the world's axes. Tensors are xx, yy,
/// zz, yz, xz, xy, and tension is positive.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_solid_point {
    /// Where it is now (m).
    pub position: gault_vec3,
    /// From where it started (m).
    pub displacement: gault_vec3,
    /// In m/s.
    pub velocity: gault_vec3,
    /// Cauchy's (Pa), with that of the solid's own weight.
    pub stress: [f64; 6],
    /// Green's, since the start. Its shear parts are half the angles.
    pub strain: [f64; 6],
    /// The mean compressive stress (Pa).
    pub pressure: f64,
    /// Von Mises's equivalent stress (Pa).
    pub von_mises: f64,
    /// The equivalent plastic shear strain, summed over time.
    pub plastic_strain: f64,
    /// The share of its volume that it has lost for good; negative where it has dilated.
    pub compaction: f64,
}

impl From<SolidPoint> for gault_solid_point {
    fn from(point: SolidPoint) -> Self {
        Self {
            position: point.position.into(),
            displacement: point.displacement.into(),
            velocity: point.velocity.into(),
            stress: point.stress,
            strain: point.strain,
            pressure: point.pressure(),
            von_mises: point.von_mises(),
            plastic_strain: point.plastic_strain,
            compaction: point.compaction,
        }
    }
}

/// The solid called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_solid(
    world: *const gault_world,
    name: *const c_char,
    solid: *mut gault_solid_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("solid", solid)?.put(world.find_solid(text("name", name)?)?.into())
    })
}

/// Lists the world's solids, in the order they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_solids(
    world: *const gault_world,
    solids: *mut gault_solid_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("solids", solids, capacity, count)?
            .fill(world.solids().count(), world.solids().map(Into::into))
    })
}

/// Its name, soil, lattice and place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_get_info(
    world: *const gault_world,
    solid: gault_solid_id,
    info: *mut gault_solid_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("info", info, size)?.put(gault_solid_info::of(world.solid_info(solid.into())?))
    })
}

/// How much of it is awake, and its deepest rut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_get_report(
    world: *const gault_world,
    solid: gault_solid_id,
    report: *mut gault_solid_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("report", report, size)?.put(world.solid_report(solid.into())?.into())
    })
}

/// Lists the particles of some columns: x fastest, then y, then z from the base up. The `region`
/// counts particles along the solid's own x and y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_read_particles(
    world: *const gault_world,
    solid: gault_solid_id,
    region: gault_region,
    particles: *mut gault_solid_point,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("particles", particles, capacity, count)?;
        let particles = world.solid_particles(solid.into(), region.into())?;
        buffer.with_item_size(item_size)?.fill(particles.len(), particles.map(Into::into))
    })
}

/// Lists the columns that are awake, as regions for gault_solid_read_particles that do not overlap.
/// No others change, and soil that has moved stays awake for a quarter of a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_list_awake(
    world: *const gault_world,
    solid: gault_solid_id,
    regions: *mut gault_region,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let awake = || world.awake_regions(solid.into());
        Buffer::new("regions", regions, capacity, count)?
            .fill(awake()?.count(), awake()?.map(Into::into))
    })
}

/// The material that started at `position`, wherever it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_get_point(
    world: *const gault_world,
    solid: gault_solid_id,
    position: gault_vec3,
    point: *mut gault_solid_point,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("point", point, size)?
            .put(world.solid_point(solid.into(), position.into())?.into())
    })
}

/// Fills the start of `heights` with the z (m) of its highest surface at the centres of the cells
/// of `region`, x fastest and y rising; with `missing` where none of it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_read_heights(
    world: *const gault_world,
    solid: gault_solid_id,
    region: gault_region,
    missing: f64,
    heights: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let heights = numbers_mut("heights", heights, capacity)?;
        read_outcome(world.read_solid_heights(solid.into(), region.into(), missing, heights))
    })
}

/// As gault_solid_read_heights, for the solid as it was made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_read_initial_heights(
    world: *const gault_world,
    solid: gault_solid_id,
    region: gault_region,
    missing: f64,
    heights: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let heights = numbers_mut("heights", heights, capacity)?;
        read_outcome(world.read_solid_initial_heights(
            solid.into(),
            region.into(),
            missing,
            heights,
        ))
    })
}

/// The z (m) of its highest surface at an x and y, or `missing` if none of it is there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_get_height(
    world: *const gault_world,
    solid: gault_solid_id,
    position: gault_vec2,
    missing: f64,
    height: *mut f64,
) -> gault_status {
    with_world(world, |world| {
        let found = world.solid_height_at(solid.into(), position.into())?;
        Out::new("height", height)?.put(found.unwrap_or(missing))
    })
}

/// The solid that takes the terrain's place at an x and y, or the null id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_solid_at(
    world: *const gault_world,
    terrain: gault_terrain_id,
    position: gault_vec2,
    solid: *mut gault_solid_id,
) -> gault_status {
    with_world(world, |world| {
        let patch = world.terrain_solid_at(terrain.into(), position.into())?;
        Out::new("solid", solid)?.put(patch.map_or(gault_solid_id { bits: 0 }, Into::into))
    })
}

/// As gault_world_add_probe, for the material of a solid that started `depth` (m) below its top,
/// the soil of a terrain that is so far below its surface, or that place in a bed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_probe_at_depth(
    world: *mut gault_world,
    name: *const c_char,
    position: gault_vec2,
    depth: f64,
    probe: *mut gault_probe_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, probe) = (text("name", name)?, Out::new("probe", probe)?);
        probe.put(world.add_probe_at_depth(name, position.into(), depth)?.into())
    })
}

/// The material that the probe follows, wherever that is now. The probe must be on a solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_probe_get_point(
    world: *const gault_world,
    probe: gault_probe_id,
    point: *mut gault_solid_point,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("point", point, size)?.put(world.probe_point(probe.into())?.into())
    })
}
