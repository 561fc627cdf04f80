//! What bodies ignore, belts, and sleep.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::joints::gault_command;
use super::pointers::{self, Def, Out, put_default};
use super::status::{Failure, gault_status};
use super::values::{check_reserved, flag, gault_body_id, gault_vec3};
use crate::{BeltDef, CollisionFilter, Command};
use std::ptr;

/// What a body passes through. Two bodies do not touch if either ignores a group of the other's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_filter_def {
    pub struct_size: usize,
    /// The groups that it is in: bit 0 is group 1.
    pub groups: u32,
    /// The groups that it passes through.
    pub ignore_groups: u32,
    /// 1 if it passes through ground and particles, or 0. A tool still digs.
    pub ignore_soil: i32,
    /// Always 0.
    pub reserved: i32,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_filter_def {}

impl Default for gault_filter_def {
    fn default() -> Self {
        let CollisionFilter { groups, ignore_groups, ignore_soil } = CollisionFilter::default();
        Self {
            struct_size: size_of::<Self>(),
            groups,
            ignore_groups,
            ignore_soil: ignore_soil.into(),
            reserved: 0,
        }
    }
}

/// Makes a body's surface run round it, as a track's or a conveyor's does.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_belt_def {
    pub struct_size: usize,
    /// What it runs round, in the body's frame. About y, a positive speed drives the body along x.
    pub axis: gault_vec3,
    /// Of the surface over the body (m/s), unless it has commands.
    pub speed: f64,
    /// A table for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_belt_def {}

impl Default for gault_belt_def {
    fn default() -> Self {
        let axis = BeltDef::default().axis.into();
        Self {
            struct_size: size_of::<Self>(),
            axis,
            speed: 0.0,
            commands: ptr::null(),
            command_count: 0,
        }
    }
}

/// A belt after the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_belt_report {
    /// For the next step (m/s).
    pub speed: f64,
    /// What its drive gave against ground and bodies (N), as a mean over the step.
    pub force: f64,
}

/// In group 1, ignoring nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_filter_def_default(
    def: *mut gault_filter_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Sets which groups of bodies it touches, and whether it touches soil.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_set_filter(
    world: *mut gault_world,
    body: gault_body_id,
    def: *const gault_filter_def,
) -> gault_status {
    with_world(world, |world| {
        let gault_filter_def { groups, ignore_groups, ignore_soil, reserved, .. } =
            pointers::def("def", def)?;
        check_reserved(reserved)?;
        let filter = CollisionFilter {
            groups,
            ignore_groups,
            ignore_soil: flag("ignore_soil", ignore_soil)?,
        };
        Ok(world.set_collision_filter(body.into(), &filter)?)
    })
}

/// Lets two bodies pass through each other if `ignored` is 1, and ends that if it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_ignore_pair(
    world: *mut gault_world,
    first: gault_body_id,
    second: gault_body_id,
    ignored: i32,
) -> gault_status {
    with_world(world, |world| {
        Ok(world.ignore_pair(first.into(), second.into(), flag("ignored", ignored)?)?)
    })
}

/// At rest, about y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_belt_def_default(
    def: *mut gault_belt_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Makes a body's surface run, or changes how it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_set_belt(
    world: *mut gault_world,
    body: gault_body_id,
    def: *const gault_belt_def,
) -> gault_status {
    edit_world(world, |world| {
        let def = pointers::def("def", def)?;
        let speed = match pointers::items("commands", def.commands, def.command_count)? {
            [] => Command::Value(def.speed),
            table => {
                Command::Table(table.iter().map(|command| [command.time, command.value]).collect())
            }
        };
        Ok(world.set_belt(body.into(), &BeltDef { axis: def.axis.into(), speed })?)
    })
}

/// Gives a body's belt a speed (m/s), which holds until it is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_command_belt(
    world: *mut gault_world,
    body: gault_body_id,
    speed: f64,
) -> gault_status {
    with_world(world, |world| Ok(world.command_belt(body.into(), speed)?))
}

/// The speed and the force of a body's belt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_belt_report(
    world: *const gault_world,
    body: gault_body_id,
    report: *mut gault_belt_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let Some(belt) = world.belt_report(body.into())? else {
            let name = world.body_name(body.into())?;
            let why = format!("{name:?} has no belt; call gault_body_set_belt first");
            return Err(Failure::new(gault_status::GAULT_ERROR_INVALID_CALL, "body", why));
        };
        Out::sized("report", report, size)?
            .put(gault_belt_report { speed: belt.speed, force: belt.force })
    })
}

/// Writes 1 if the body is left out of the solve for now, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_is_asleep(
    world: *const gault_world,
    body: gault_body_id,
    asleep: *mut i32,
) -> gault_status {
    with_world(world, |world| Out::new("asleep", asleep)?.put(world.is_asleep(body.into())?.into()))
}
