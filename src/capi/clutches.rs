//! Clutches and brakes.

use super::guard::guard;
use super::handle::gault_world;
use super::joints::gault_command;
use super::parts::{Translate, add, command, names};
use super::pointers::{Def, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::gault_part_id;
use crate::{BrakeDef, ClutchDef, PartDef};
use std::ffi::c_char;
use std::ptr;

/// Dry friction between two shafts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_clutch_def {
    pub struct_size: usize,
    /// One shaft.
    pub input: *const c_char,
    /// The other.
    pub output: *const c_char,
    /// What it holds when fully engaged (N m).
    pub max_torque: f64,
    /// The share of that which it holds, from 0 to 1.
    pub engagement: f64,
    /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_clutch_def {}

impl Default for gault_clutch_def {
    fn default() -> Self {
        let def = ClutchDef::default();
        Self {
            struct_size: size_of::<Self>(),
            input: ptr::null(),
            output: ptr::null(),
            max_torque: def.max_torque,
            engagement: def.engagement.split().0,
            commands: ptr::null(),
            command_count: 0,
        }
    }
}

impl Translate for gault_clutch_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Clutch(ClutchDef {
            input: text("input", self.input)?.into(),
            output: text("output", self.output)?.into(),
            max_torque: self.max_torque,
            engagement: command(self.engagement, self.commands, self.command_count)?,
        }))
    }
}

/// The defaults of a scene's `[clutch.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_clutch_def_default(
    def: *mut gault_clutch_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a clutch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_clutch(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_clutch_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// Dry friction on each of some shafts, under one input.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_brake_def {
    pub struct_size: usize,
    /// What it acts on.
    pub shafts: *const *const c_char,
    pub shaft_count: usize,
    /// What it holds on each when fully engaged (N m).
    pub max_torque: f64,
    /// The share of that which it holds, from 0 to 1.
    pub engagement: f64,
    /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_brake_def {}

impl Default for gault_brake_def {
    fn default() -> Self {
        let def = BrakeDef::default();
        Self {
            struct_size: size_of::<Self>(),
            shafts: ptr::null(),
            shaft_count: 0,
            max_torque: def.max_torque,
            engagement: def.engagement.split().0,
            commands: ptr::null(),
            command_count: 0,
        }
    }
}

impl Translate for gault_brake_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Brake(BrakeDef {
            shafts: names("shafts", self.shafts, self.shaft_count)?,
            max_torque: self.max_torque,
            engagement: command(self.engagement, self.commands, self.command_count)?,
        }))
    }
}

/// The defaults of a scene's `[brake.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_brake_def_default(
    def: *mut gault_brake_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a brake.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_brake(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_brake_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}
