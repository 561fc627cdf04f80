//! Beds: ground of resolved particles, and the fields that particles are smoothed into.

use super::earthworks::gault_earthworks;
use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::heights::{gault_region, read_outcome};
use super::pointers::{self, Buffer, Def, Out, items, numbers_mut, put_default, text};
use super::status::{Failure, Outcome, gault_status};
use super::terrains::{gault_soil_mass, gault_terrain_def};
use super::values::{
    GAULT_TEXT_SIZE, GAULT_UNSET, check_reserved, choice, gault_bed_id, gault_probe_id,
    gault_soil_id, gault_vec2, gault_vec3, inline_text, unless_unset,
};
use crate::{BedDef, BedInfo, Error, ErrorKind, FieldDef, FieldPoint, ParticleSizes, Smoothing};
use std::ffi::c_char;
use std::ptr;

/// The particles of a bed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_bed_def {
    pub struct_size: usize,
    /// There are as many of each diameter between these two (m). With both GAULT_UNSET and no
    /// grading, they are about the soil's grain_size or else half a cell, or as much larger as
    /// keeps to 100 000 particles.
    pub least_diameter: f64,
    pub greatest_diameter: f64,
    /// In their place, a sieve curve: x is a diameter, and y the share of the mass that passes it,
    /// from 0 to 1. May be NULL if the count is 0.
    pub grading: *const gault_vec2,
    pub grading_count: usize,
    /// The share of its volume that is void, as near as spheres allow.
    pub porosity: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_bed_def {}

impl Default for gault_bed_def {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            least_diameter: GAULT_UNSET,
            greatest_diameter: GAULT_UNSET,
            grading: ptr::null(),
            grading_count: 0,
            porosity: BedDef::default().porosity,
        }
    }
}

impl gault_bed_def {
    unsafe fn translate(self, ground: gault_terrain_def) -> Outcome<BedDef> {
        let (grading, range) = (
            items("grading", self.grading, self.grading_count)?,
            [self.least_diameter, self.greatest_diameter],
        );
        let sizes = match (grading.is_empty(), range.map(unless_unset)) {
            (true, [None, None]) => None,
            (true, [Some(_), Some(_)]) => Some(ParticleSizes::Uniform(range)),
            (false, [None, None]) => {
                Some(ParticleSizes::Graded(grading.iter().map(|&it| it.into()).collect()))
            }
            _ => {
                return Err(Failure::from(Error::invalid(
                    "least_diameter",
                    "must be given with greatest_diameter, and without grading",
                )));
            }
        };
        Ok(BedDef { ground: ground.translate()?, sizes, porosity: self.porosity })
    }
}

/// What never changes about a bed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_bed_info {
    pub name: [c_char; GAULT_TEXT_SIZE],
    pub soil: gault_soil_id,
    /// The cells of its map of heights along x.
    pub columns: usize,
    /// Those along y.
    pub rows: usize,
    /// A cell's width (m).
    pub cell: f64,
    /// The least x and y on it (m).
    pub corner: gault_vec2,
    /// As in gault_terrain_def.
    pub position: gault_vec3,
    /// As in gault_terrain_def.
    pub depth: f64,
    /// Of its particles (m).
    pub least_diameter: f64,
    pub greatest_diameter: f64,
    /// What it had once it had settled.
    pub porosity: f64,
    /// 1 if it has a place on a map, or 0.
    pub has_map_position: i32,
    /// As in gault_terrain_def; zero if it has none.
    pub map_position: gault_vec3,
}

impl gault_bed_info {
    fn of(info: BedInfo<'_>) -> Self {
        Self {
            name: inline_text(info.name),
            soil: info.soil.into(),
            columns: info.layout.columns,
            rows: info.layout.rows,
            cell: info.layout.cell,
            corner: info.layout.corner.into(),
            position: info.position.into(),
            depth: info.depth,
            least_diameter: info.diameters[0],
            greatest_diameter: info.diameters[1],
            porosity: info.porosity,
            has_map_position: info.map_position.is_some().into(),
            map_position: info.map_position.unwrap_or_default().into(),
        }
    }
}

/// How a particle is spread in space.
#[repr(C)]
pub enum gault_smoothing {
    /// A Gaussian whose standard deviation is the width, cut off at three times that.
    GAULT_SMOOTHING_GAUSSIAN = 0,
    /// Evenly, over a ball whose radius is the width.
    GAULT_SMOOTHING_HEAVISIDE = 1,
}

/// A lattice of points along the world's axes, and how particles are smoothed onto it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_field_def {
    pub struct_size: usize,
    /// The first point (m).
    pub origin: gault_vec3,
    /// Between points (m).
    pub spacing: gault_vec3,
    /// Of points along x, y and z.
    pub counts: [usize; 3],
    /// Of the kernel (m). About a diameter serves for a Gaussian, and two for a ball.
    pub width: f64,
    /// A gault_smoothing.
    pub smoothing: i32,
    /// Always 0.
    pub reserved: i32,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_field_def {}

impl Default for gault_field_def {
    fn default() -> Self {
        let FieldDef { origin, spacing, counts, width, .. } = FieldDef::at([0.0; 3], 0.05);
        Self {
            struct_size: size_of::<Self>(),
            origin: origin.into(),
            spacing: spacing.into(),
            counts,
            width,
            smoothing: gault_smoothing::GAULT_SMOOTHING_GAUSSIAN as i32,
            reserved: 0,
        }
    }
}

impl gault_field_def {
    fn translate(self) -> Outcome<FieldDef> {
        use gault_smoothing::*;
        check_reserved(self.reserved)?;
        let known = [
            (GAULT_SMOOTHING_GAUSSIAN as i32, Smoothing::Gaussian),
            (GAULT_SMOOTHING_HEAVISIDE as i32, Smoothing::Heaviside),
        ];
        let smoothing = choice("smoothing", self.smoothing, "gault_smoothing", known)?;
        Ok(FieldDef {
            origin: self.origin.into(),
            spacing: self.spacing.into(),
            counts: self.counts,
            smoothing,
            width: self.width,
        })
    }
}

/// The fields at one point. Tensors are xx, yy, zz, yz, xz, xy, and tension is positive.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_field_point {
    /// In kg/m^3.
    pub density: f64,
    /// In m/s.
    pub velocity: gault_vec3,
    /// In 1/s.
    pub strain_rate: [f64; 6],
    /// From contacts and from the velocities' scatter (Pa).
    pub stress: [f64; 6],
}

impl From<FieldPoint> for gault_field_point {
    fn from(FieldPoint { density, velocity, strain_rate, stress }: FieldPoint) -> Self {
        Self { density, velocity: velocity.into(), strain_rate, stress }
    }
}

/// The resolved twin of a terrain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bed_def_default(
    def: *mut gault_bed_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// One point at the origin, with a Gaussian 0.05 m wide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_field_def_default(
    def: *mut gault_field_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a bed in the place and the shape of `ground`, packed and at rest. That takes about a second
/// for 10 000 particles. They are as dense as gives it the bulk density of `soil`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_bed(
    world: *mut gault_world,
    name: *const c_char,
    soil: gault_soil_id,
    ground: *const gault_terrain_def,
    def: *const gault_bed_def,
    bed: *mut gault_bed_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (
            text("name", name)?,
            pointers::def("def", def)?.translate(pointers::def("ground", ground)?)?,
        );
        Out::new("bed", bed)?.put(world.add_bed(name, soil.into(), &def)?.into())
    })
}

/// The bed called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_bed(
    world: *const gault_world,
    name: *const c_char,
    bed: *mut gault_bed_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("bed", bed)?.put(world.find_bed(text("name", name)?)?.into())
    })
}

/// Lists the world's beds, in the order they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_beds(
    world: *const gault_world,
    beds: *mut gault_bed_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("beds", beds, capacity, count)?
            .fill(world.beds().count(), world.beds().map(Into::into))
    })
}

/// Its name, soil, cells, place and packing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bed_get_info(
    world: *const gault_world,
    bed: gault_bed_id,
    info: *mut gault_bed_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("info", info, size)?.put(gault_bed_info::of(world.bed_info(bed.into())?))
    })
}

/// Where its soil is. Particles that lie still count as resting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bed_get_mass(
    world: *const gault_world,
    bed: gault_bed_id,
    mass: *mut gault_soil_mass,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("mass", mass, size)?.put(world.bed_mass(bed.into())?.into())
    })
}

/// As gault_terrain_get_earthworks, over all of a bed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bed_get_earthworks(
    world: *const gault_world,
    bed: gault_bed_id,
    earthworks: *mut gault_earthworks,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let found = world.bed_earthworks(bed.into())?;
        Out::sized("earthworks", earthworks, size)?
            .put(gault_earthworks { cut: found.cut, fill: found.fill })
    })
}

/// As gault_terrain_read_heights, for the heap that stands on a bed's floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bed_read_heights(
    world: *const gault_world,
    bed: gault_bed_id,
    region: gault_region,
    heights: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let heights = numbers_mut("heights", heights, capacity)?;
        read_outcome(world.read_bed_heights(bed.into(), region.into(), heights))
    })
}

/// As gault_bed_read_heights, for the surface that it was made with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bed_read_initial_heights(
    world: *const gault_world,
    bed: gault_bed_id,
    region: gault_region,
    heights: *mut f64,
    capacity: usize,
) -> gault_status {
    with_world(world, |world| {
        let heights = numbers_mut("heights", heights, capacity)?;
        read_outcome(world.read_bed_initial_heights(bed.into(), region.into(), heights))
    })
}

/// That surface's z (m) at an x and y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bed_get_height(
    world: *const gault_world,
    bed: gault_bed_id,
    position: gault_vec2,
    height: *mut f64,
) -> gault_status {
    with_world(world, |world| {
        Out::new("height", height)?.put(world.bed_height_at(bed.into(), position.into())?)
    })
}

/// Lists the fields at the points of `def`, x fastest and z slowest, from all particles that are awake.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_coarse_grain(
    world: *const gault_world,
    def: *const gault_field_def,
    points: *mut gault_field_point,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("points", points, capacity, count)?.with_item_size(item_size)?;
        let found = world.coarse_grain(&pointers::def("def", def)?.translate()?)?;
        buffer.fill(found.len(), found.into_iter().map(Into::into))
    })
}

/// The fields at a probe that is at some depth in a bed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_probe_get_fields(
    world: *const gault_world,
    probe: gault_probe_id,
    point: *mut gault_field_point,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let refusal =
            || Error::new(ErrorKind::InvalidCall, "is not at any depth in a bed").within("probe");
        Out::sized("point", point, size)?
            .put(world.probe_fields(probe.into())?.ok_or_else(refusal)?.into())
    })
}
