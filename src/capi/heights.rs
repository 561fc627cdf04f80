//! The surface: heights, what has changed, and probes.

use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{Buffer, Out, numbers_mut, text};
use super::status::{Failure, Outcome, gault_status};
use super::values::{
    GAULT_TEXT_SIZE, gault_bed_id, gault_body_id, gault_probe_id, gault_solid_id, gault_terrain_id,
    gault_vec2, inline_text,
};
use crate::{ProbeId, Region};
use std::ffi::c_char;

/// A rectangle of cells, counted from 0. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_region {
    /// Its first cell along x.
    pub column: usize,
    /// Its first cell along y.
    pub row: usize,
    /// Its cells along x.
    pub columns: usize,
    /// Its cells along y.
    pub rows: usize,
}

impl From<Region> for gault_region {
    fn from(Region { column, row, columns, rows }: Region) -> Self {
        Self { column, row, columns, rows }
    }
}

impl From<gault_region> for Region {
    fn from(gault_region { column, row, columns, rows }: gault_region) -> Self {
        Self { column, row, columns, rows }
    }
}

/// What never changes about a probe.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_probe_info {
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// The solid whose material it follows, or the null id.
    pub solid: gault_solid_id,
    /// The bed that it is on, or the null id.
    pub bed: gault_bed_id,
}

/// A short buffer has a status of its own in C, where the engine calls it an invalid value.
pub(super) fn read_outcome(result: crate::Result<()>) -> Outcome {
    result.map_err(|error| match error.key() {
        Some("heights" | "values") => {
            Failure { status: gault_status::GAULT_ERROR_BUFFER_TOO_SMALL, ..error.into() }
        }
        _ => error.into(),
    })
}

/// Fills the start of `heights` with the resting surface's z (m) at the centres of the cells of
/// `region`, x fastest and y rising. Where a solid takes the terrain's place, it is the solid's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_read_heights(
    world: *const gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    heights: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let heights = numbers_mut("heights", heights, capacity)?;
        read_outcome(world.read_terrain_heights(terrain.into(), region.into(), heights))
    })
}

/// As gault_terrain_read_heights, for the surface that the terrain was made with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_read_initial_heights(
    world: *const gault_world,
    terrain: gault_terrain_id,
    region: gault_region,
    heights: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let heights = numbers_mut("heights", heights, capacity)?;
        read_outcome(world.read_terrain_initial_heights(terrain.into(), region.into(), heights))
    })
}

/// The resting surface's z (m) at an x and y on the terrain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_height(
    world: *const gault_world,
    terrain: gault_terrain_id,
    position: gault_vec2,
    height: *mut f64,
) -> gault_status {
    with_world(world, |world| {
        Out::new("height", height)?.put(world.terrain_height_at(terrain.into(), position.into())?)
    })
}

/// A number that grows whenever heights change, and on a restore. It is never 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_revision(
    world: *const gault_world,
    terrain: gault_terrain_id,
    revision: *mut u64,
) -> gault_status {
    with_world(world, |world| {
        Out::new("revision", revision)?.put(world.terrain_revision(terrain.into())?)
    })
}

/// Lists rectangles, none overlapping, that cover all heights changed after revision `since`. For
/// 0, or a revision from before a restore, that is the whole terrain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_list_changes(
    world: *const gault_world,
    terrain: gault_terrain_id,
    since: u64,
    regions: *mut gault_region,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let changes = || world.changed_regions(terrain.into(), since);
        Buffer::new("regions", regions, capacity, count)?
            .fill(changes()?.count(), changes()?.map(Into::into))
    })
}

/// A rectangle around every height that has ever changed; all zero if none has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_terrain_get_touched_region(
    world: *const gault_world,
    terrain: gault_terrain_id,
    region: *mut gault_region,
) -> gault_status {
    with_world(world, |world| {
        let touched = world.touched_region(terrain.into())?.unwrap_or_default();
        Out::new("region", region)?.put(touched.into())
    })
}

/// Publishes the topmost surface at an x and y, as NAME.height, .rut_depth and .compaction. On a solid it
/// also publishes the stress and strain of the material that started there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_probe(
    world: *mut gault_world,
    name: *const c_char,
    position: gault_vec2,
    probe: *mut gault_probe_id,
) -> gault_status {
    edit_world(world, |world| {
        Out::new("probe", probe)?.put(world.add_probe(text("name", name)?, position.into())?.into())
    })
}

/// Gives a probe the signals NAME.heights[]: the topmost surface at `columns` by `rows` points, x
/// fastest, `spacing` apart. Their centre, NAME.center[], is beneath `body`, or with a null id the probe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_probe_set_grid(
    world: *mut gault_world,
    probe: gault_probe_id,
    columns: usize,
    rows: usize,
    spacing: f64,
    body: gault_body_id,
) -> gault_status {
    edit_world(world, |world| {
        let body = (body.bits != 0).then(|| body.into());
        Ok(world.set_probe_grid(probe.into(), [columns, rows], spacing, body)?)
    })
}

/// The probe called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_probe(
    world: *const gault_world,
    name: *const c_char,
    probe: *mut gault_probe_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("probe", probe)?.put(world.find_probe(text("name", name)?)?.into())
    })
}

/// Lists the world's probes, in the order they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_probes(
    world: *const gault_world,
    probes: *mut gault_probe_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("probes", probes, capacity, count)?
            .fill(world.probes().count(), world.probes().map(Into::into))
    })
}

/// Its name, and the solid that it is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_probe_get_info(
    world: *const gault_world,
    probe: gault_probe_id,
    info: *mut gault_probe_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let probe = ProbeId::from(probe);
        let solid = world.probe_solid(probe)?.map_or(gault_solid_id { bits: 0 }, Into::into);
        let bed = world.probe_bed(probe)?.map_or(gault_bed_id { bits: 0 }, Into::into);
        let name = world.probe_name(probe)?;
        Out::sized("info", info, size)?.put(gault_probe_info {
            name: inline_text(name),
            solid,
            bed,
        })
    })
}

/// The z (m) of the topmost resting surface at the probe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_probe_get_height(
    world: *const gault_world,
    probe: gault_probe_id,
    height: *mut f64,
) -> gault_status {
    with_world(world, |world| Out::new("height", height)?.put(world.probe_height(probe.into())?))
}

/// How far that is below the surface that the ground was made with (m); negative if above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_probe_get_rut_depth(
    world: *const gault_world,
    probe: gault_probe_id,
    depth: *mut f64,
) -> gault_status {
    with_world(world, |world| Out::new("depth", depth)?.put(world.probe_rut_depth(probe.into())?))
}

/// The share of its volume that the soil at the probe has lost for good; negative if it is loose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_probe_get_compaction(
    world: *const gault_world,
    probe: gault_probe_id,
    compaction: *mut f64,
) -> gault_status {
    with_world(world, |world| {
        Out::new("compaction", compaction)?.put(world.probe_compaction(probe.into())?)
    })
}
