//! Gears, gearboxes and differentials.

use super::guard::guard;
use super::handle::gault_world;
use super::joints::gault_command;
use super::parts::{Translate, add, command};
use super::pointers::{Def, items, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::{GAULT_UNSET, gault_part_id, unless_unset};
use crate::{DifferentialDef, GearDef, GearboxDef, PartDef};
use std::ffi::c_char;
use std::ptr;

/// Two shafts whose speeds keep a ratio.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_gear_def {
    pub struct_size: usize,
    /// One shaft.
    pub input: *const c_char,
    /// The other.
    pub output: *const c_char,
    /// The input's speed over the output's. A negative one reverses.
    pub ratio: f64,
    /// Against twist, at the output (N m/rad).
    pub stiffness: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_gear_def {}

impl Default for gault_gear_def {
    fn default() -> Self {
        let def = GearDef::default();
        Self {
            struct_size: size_of::<Self>(),
            input: ptr::null(),
            output: ptr::null(),
            ratio: def.ratio,
            stiffness: def.stiffness,
        }
    }
}

impl Translate for gault_gear_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Gear(GearDef {
            input: text("input", self.input)?.into(),
            output: text("output", self.output)?.into(),
            ratio: self.ratio,
            stiffness: self.stiffness,
        }))
    }
}

/// The defaults of a scene's `[gear.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_gear_def_default(
    def: *mut gault_gear_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a gear.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_gear(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_gear_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// A gear whose ratio an input chooses.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_gearbox_def {
    pub struct_size: usize,
    /// One shaft.
    pub input: *const c_char,
    /// The other.
    pub output: *const c_char,
    /// Of gears 1, 2 and so on: the input's speed over the output's.
    pub ratios: *const f64,
    pub ratio_count: usize,
    /// Of gears -1, -2 and so on, as positive numbers.
    pub reverse_ratios: *const f64,
    pub reverse_ratio_count: usize,
    /// The gear, where 0 is neutral. In a table each holds until the next.
    pub gear: f64,
    /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
    /// The input's torque at which it slips, as in a shift (N m). With GAULT_UNSET shifts are
    /// instant.
    pub max_torque: f64,
    /// Against twist, at the output (N m/rad).
    pub stiffness: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_gearbox_def {}

impl Default for gault_gearbox_def {
    fn default() -> Self {
        let def = GearboxDef::default();
        Self {
            struct_size: size_of::<Self>(),
            input: ptr::null(),
            output: ptr::null(),
            ratios: ptr::null(),
            ratio_count: 0,
            reverse_ratios: ptr::null(),
            reverse_ratio_count: 0,
            gear: def.gear.split().0,
            commands: ptr::null(),
            command_count: 0,
            max_torque: GAULT_UNSET,
            stiffness: def.stiffness,
        }
    }
}

impl Translate for gault_gearbox_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Gearbox(GearboxDef {
            input: text("input", self.input)?.into(),
            output: text("output", self.output)?.into(),
            ratios: items("ratios", self.ratios, self.ratio_count)?.to_vec(),
            reverse_ratios: items("reverse_ratios", self.reverse_ratios, self.reverse_ratio_count)?
                .to_vec(),
            gear: command(self.gear, self.commands, self.command_count)?,
            max_torque: unless_unset(self.max_torque),
            stiffness: self.stiffness,
        }))
    }
}

/// The defaults of a scene's `[gearbox.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_gearbox_def_default(
    def: *mut gault_gearbox_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a gearbox.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_gearbox(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_gearbox_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// Shares one shaft's torque between two, and can lock them together.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_differential_def {
    pub struct_size: usize,
    /// The shaft that drives it.
    pub input: *const c_char,
    /// The two that it drives.
    pub outputs: [*const c_char; 2],
    /// The input's speed over the outputs' mean. A negative one reverses.
    pub ratio: f64,
    /// The first output's share of the torque, and its weight in that mean.
    pub split: f64,
    /// The share of `lock_torque` that it holds, from 0 (open) to 1.
    pub lock: f64,
    /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
    /// The most that the lock carries from one output to the other (N m).
    pub lock_torque: f64,
    /// Against twist, at the outputs together (N m/rad).
    pub stiffness: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_differential_def {}

impl Default for gault_differential_def {
    fn default() -> Self {
        let def = DifferentialDef::default();
        Self {
            struct_size: size_of::<Self>(),
            input: ptr::null(),
            outputs: [ptr::null(); 2],
            ratio: def.ratio,
            split: def.split,
            lock: def.lock.split().0,
            commands: ptr::null(),
            command_count: 0,
            lock_torque: def.lock_torque,
            stiffness: def.stiffness,
        }
    }
}

impl Translate for gault_differential_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Differential(DifferentialDef {
            input: text("input", self.input)?.into(),
            outputs: [
                text("outputs[1]", self.outputs[0])?.into(),
                text("outputs[2]", self.outputs[1])?.into(),
            ],
            ratio: self.ratio,
            split: self.split,
            lock: command(self.lock, self.commands, self.command_count)?,
            lock_torque: self.lock_torque,
            stiffness: self.stiffness,
        }))
    }
}

/// The defaults of a scene's `[differential.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_differential_def_default(
    def: *mut gault_differential_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a differential.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_differential(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_differential_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}
