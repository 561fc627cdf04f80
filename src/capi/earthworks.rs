//! The soil in a terrain: reading it, changing it, and cut and fill.

use super::handle::{gault_world, with_world};
use super::heights::{gault_region, read_outcome};
use super::pointers::{Buffer, Out, items, numbers_mut, optional};
use super::status::gault_status;
use super::terrains::gault_soil_mass;
use super::values::{gault_soil_id, gault_terrain_id};

/// How far a terrain's surface is from the one that it was made with, as volumes (m^3).
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_earthworks {
    /// Where it is lower.
    pub cut: f64,
    /// Where it is higher.
    pub fill: f64,
}

/// Within `region`, or with NULL over all of it, which costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_earthworks(
    world: *const gault_world,
    terrain: gault_terrain_id,
    region: *const gault_region,
    earthworks: *mut gault_earthworks,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let found = world
            .terrain_earthworks(terrain.into(), optional("region", region)?.map(Into::into))?;
        Out::sized("earthworks", earthworks, size)?
            .put(gault_earthworks { cut: found.cut, fill: found.fill })
    })
}

/// As gault_terrain_get_mass, for one soil.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_soil_mass(
    world: *const gault_world,
    terrain: gault_terrain_id,
    soil: gault_soil_id,
    mass: *mut gault_soil_mass,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("mass", mass, size)?
            .put(world.terrain_soil_mass(terrain.into(), soil.into())?.into())
    })
}

/// As gault_terrain_weigh, for one soil.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_weigh_soil(
    world: *const gault_world,
    terrain: gault_terrain_id,
    soil: gault_soil_id,
    mass: *mut gault_soil_mass,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("mass", mass, size)?
            .put(world.weigh_terrain_soil(terrain.into(), soil.into())?.into())
    })
}

/// As gault_terrain_read_heights, for the share of its undisturbed volume that the soil at `depth`
/// below the surface has lost. It is negative for loose soil, and 0 in the bedrock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_read_compaction(
    world: *const gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    depth: f64,
    values: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let values = numbers_mut("values", values, capacity)?;
        read_outcome(world.read_terrain_compaction(terrain.into(), region.into(), depth, values))
    })
}

/// The same for the share of the mass there that is of `soil`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_read_soil_share(
    world: *const gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    depth: f64,
    soil: gault_soil_id,
    values: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let values = numbers_mut("values", values, capacity)?;
        read_outcome(world.read_terrain_soil_share(
            terrain.into(),
            region.into(),
            depth,
            soil.into(),
            values,
        ))
    })
}

/// Lists, in the same order, the soil that most of the mass there is of; the null id in the bedrock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_read_soils(
    world: *const gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    depth: f64,
    soils: *mut gault_soil_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("soils", soils, capacity, count)?;
        let found = world.terrain_soils(terrain.into(), region.into(), depth)?;
        buffer.fill(
            region.columns * region.rows,
            found.map(|soil| soil.map_or(gault_soil_id { bits: 0 }, Into::into)),
        )
    })
}

/// Gives the cells of `region` new heights, in the order of gault_terrain_read_heights. Soil is taken
/// away, or more of the topmost is added, undisturbed. Slopes that cannot stand then slide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_set_heights(
    world: *mut gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    heights: *const f64,
    count: usize,
) -> gault_status {
    with_world(world, |world| {
        Ok(world.set_terrain_heights(
            terrain.into(),
            region.into(),
            items("heights", heights, count)?,
        )?)
    })
}

/// Packs the soil between the depths `top` and `bottom` to `values`, which are as
/// gault_terrain_read_compaction gives them, or as near as that soil can go. It keeps its mass, so
/// the surface moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_set_compaction(
    world: *mut gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    top: f64,
    bottom: f64,
    values: *const f64,
    count: usize,
) -> gault_status {
    with_world(world, |world| {
        let values = items("values", values, count)?;
        Ok(world.set_terrain_compaction(terrain.into(), region.into(), [top, bottom], values)?)
    })
}

/// Replaces the soil between the depths `top` and `bottom` with undisturbed `soil`. The surface
/// stays, so the mass changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_set_soil(
    world: *mut gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    top: f64,
    bottom: f64,
    soil: gault_soil_id,
) -> gault_status {
    with_world(world, |world| {
        Ok(world.set_terrain_soil(terrain.into(), region.into(), [top, bottom], soil.into())?)
    })
}
