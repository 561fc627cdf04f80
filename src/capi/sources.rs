//! Sources, which pour soil.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::joints::gault_command;
use super::pointers::{self, Buffer, Def, Out, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::{
    GAULT_TEXT_SIZE, GAULT_UNSET, gault_body_id, gault_soil_id, gault_source_id, gault_vec3,
    inline_text, unless_unset,
};
use crate::{Command, SourceDef, SourceReport};
use std::ffi::c_char;
use std::ptr;

/// A level disc that loose soil falls from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_source_def {
    pub struct_size: usize,
    /// The body that it moves with, or the null id.
    pub body: gault_body_id,
    /// Of its centre (m): in the world, or in the frame of its body.
    pub position: gault_vec3,
    /// In metres.
    pub radius: f64,
    /// Of the soil as it leaves (m/s), in the same frame.
    pub velocity: gault_vec3,
    /// In kg/s, unless it has commands. It pours less while earlier soil is in the way.
    pub rate: f64,
    /// A table for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
    /// It stops once it has poured this much (kg). GAULT_UNSET never stops.
    pub mass: f64,
    /// Of its particles (m). GAULT_UNSET means the least cell of the world's terrains.
    pub particle_width: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_source_def {}

impl Default for gault_source_def {
    fn default() -> Self {
        let def = SourceDef::default();
        Self {
            struct_size: size_of::<Self>(),
            body: gault_body_id { bits: 0 },
            position: def.position.into(),
            radius: def.radius,
            velocity: def.velocity.into(),
            rate: 0.0,
            commands: ptr::null(),
            command_count: 0,
            mass: GAULT_UNSET,
            particle_width: GAULT_UNSET,
        }
    }
}

impl gault_source_def {
    unsafe fn translate(self) -> Outcome<SourceDef> {
        let rate = match pointers::items("commands", self.commands, self.command_count)? {
            [] => Command::Value(self.rate),
            table => Command::Table(table.iter().map(|it| [it.time, it.value]).collect()),
        };
        Ok(SourceDef {
            position: self.position.into(),
            radius: self.radius,
            velocity: self.velocity.into(),
            rate,
            mass: unless_unset(self.mass),
            particle_width: unless_unset(self.particle_width),
        })
    }
}

/// What never changes about a source.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_source_info {
    pub name: [c_char; GAULT_TEXT_SIZE],
}

/// What a source is doing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_source_report {
    /// What it is told to pour, in the next step (kg/s).
    pub rate: f64,
    /// All that it has poured (kg).
    pub poured_mass: f64,
}

/// At the origin, 0.2 m in radius, and shut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_source_def_default(
    def: *mut gault_source_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a source of `soil`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_source(
    world: *mut gault_world,
    name: *const c_char,
    soil: gault_soil_id,
    def: *const gault_source_def,
    source: *mut gault_source_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?);
        let body = (def.body.bits != 0).then(|| def.body.into());
        Out::new("source", source)?
            .put(world.add_source(name, soil.into(), body, &def.translate()?)?.into())
    })
}

/// Removes a source. What it has poured stays. Removing its body does so too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_remove_source(
    world: *mut gault_world,
    source: gault_source_id,
) -> gault_status {
    edit_world(world, |world| Ok(world.remove_source(source.into())?))
}

/// The source called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_source(
    world: *const gault_world,
    name: *const c_char,
    source: *mut gault_source_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("source", source)?.put(world.find_source(text("name", name)?)?.into())
    })
}

/// Lists the world's sources.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_sources(
    world: *const gault_world,
    sources: *mut gault_source_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("sources", sources, capacity, count)?
            .fill(world.sources().count(), world.sources().map(Into::into))
    })
}

/// Its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_source_get_info(
    world: *const gault_world,
    source: gault_source_id,
    info: *mut gault_source_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let name = inline_text(world.source_name(source.into())?);
        Out::sized("info", info, size)?.put(gault_source_info { name })
    })
}

/// Tells it to pour `rate` kg/s, until it is told otherwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_source_command(
    world: *mut gault_world,
    source: gault_source_id,
    rate: f64,
) -> gault_status {
    with_world(world, |world| Ok(world.command_source(source.into(), rate)?))
}

/// Its rate, and what it has poured.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_source_get_report(
    world: *const gault_world,
    source: gault_source_id,
    report: *mut gault_source_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let SourceReport { rate, poured_mass } = world.source_report(source.into())?;
        Out::sized("report", report, size)?.put(gault_source_report { rate, poured_mass })
    })
}
