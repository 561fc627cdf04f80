//! Shafts, engines and torque converters.

use super::guard::guard;
use super::handle::gault_world;
use super::joints::gault_command;
use super::parts::{Translate, add, command, curve};
use super::pointers::{Def, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::{GAULT_UNSET, choice, gault_part_id, gault_vec2, unless_unset};
use crate::{ConverterDef, EngineDef, Governor, PartDef, ShaftDef};
use std::ffi::c_char;
use std::ptr;

/// What an engine's throttle asks for.
#[repr(C)]
pub enum gault_governor {
    /// A share of the torque, as in a road vehicle. Only idle and top speed are governed.
    GAULT_GOVERNOR_MIN_MAX = 0,
    /// A speed from idle to top, as in an excavator.
    GAULT_GOVERNOR_ALL_SPEED = 1,
}

use gault_governor::*;

const GOVERNORS: [(i32, Governor); 2] = [
    (GAULT_GOVERNOR_MIN_MAX as i32, Governor::MinMax),
    (GAULT_GOVERNOR_ALL_SPEED as i32, Governor::AllSpeed),
];

/// Something that only turns. It has no place in the world, and no weight.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_shaft_def {
    pub struct_size: usize,
    /// Of all that turns with it (kg m^2).
    pub inertia: f64,
    /// Torque against it per speed (N m s/rad).
    pub drag: f64,
    /// At the start (rad/s).
    pub speed: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_shaft_def {}

impl Default for gault_shaft_def {
    fn default() -> Self {
        let def = ShaftDef::default();
        Self {
            struct_size: size_of::<Self>(),
            inertia: def.inertia,
            drag: def.drag,
            speed: def.speed,
        }
    }
}

impl Translate for gault_shaft_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Shaft(ShaftDef { inertia: self.inertia, drag: self.drag, speed: self.speed }))
    }
}

/// The defaults of a scene's `[shaft.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_shaft_def_default(
    def: *mut gault_shaft_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a shaft.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_shaft(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_shaft_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// An engine. It turns its shaft forward, and does not stall.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_engine_def {
    pub struct_size: usize,
    /// What it turns, which has its inertia.
    pub shaft: *const c_char,
    /// Speeds (rad/s) and torques at full throttle (N m): linear between them, and level beyond.
    pub torque_curve: *const gault_vec2,
    pub torque_curve_count: usize,
    /// From 0 to 1.
    pub throttle: f64,
    /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
    /// A gault_governor.
    pub governor: i32,
    /// Without load or throttle (rad/s).
    pub idle_speed: f64,
    /// Without load, at full throttle (rad/s). GAULT_UNSET is the curve's last speed.
    pub max_speed: f64,
    /// The share of the top speed by which a governor lets the speed fall under the peak torque.
    pub droop: f64,
    /// Against it at top speed without throttle (N m), and in proportion at other speeds.
    /// GAULT_UNSET is 15 % of the peak torque.
    pub braking_torque: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_engine_def {}

impl Default for gault_engine_def {
    fn default() -> Self {
        let def = EngineDef::default();
        Self {
            struct_size: size_of::<Self>(),
            shaft: ptr::null(),
            torque_curve: ptr::null(),
            torque_curve_count: 0,
            throttle: def.throttle.split().0,
            commands: ptr::null(),
            command_count: 0,
            governor: GAULT_GOVERNOR_MIN_MAX as i32,
            idle_speed: def.idle_speed,
            max_speed: GAULT_UNSET,
            droop: def.droop,
            braking_torque: GAULT_UNSET,
        }
    }
}

impl Translate for gault_engine_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Engine(EngineDef {
            shaft: text("shaft", self.shaft)?.into(),
            torque_curve: curve("torque_curve", self.torque_curve, self.torque_curve_count)?,
            throttle: command(self.throttle, self.commands, self.command_count)?,
            governor: choice("governor", self.governor, "gault_governor", GOVERNORS)?,
            idle_speed: self.idle_speed,
            max_speed: unless_unset(self.max_speed),
            droop: self.droop,
            braking_torque: unless_unset(self.braking_torque),
        }))
    }
}

/// The defaults of a scene's `[engine.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_engine_def_default(
    def: *mut gault_engine_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds an engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_engine(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_engine_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// A torque converter. Its speed ratio is the output's speed over the input's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_converter_def {
    pub struct_size: usize,
    /// The shaft of its impeller.
    pub input: *const c_char,
    /// The shaft of its turbine.
    pub output: *const c_char,
    /// The input's torque over the square of its speed, at stall (N m s^2/rad^2).
    pub capacity: f64,
    /// Output torque over input torque, at stall.
    pub stall_ratio: f64,
    /// The speed ratio at which the torque ratio has fallen to 1.
    pub coupling_point: f64,
    /// Speed ratios, and shares of `capacity`, which fall to none at a ratio of 1. If it is empty,
    /// the share is 1 less the fourth power of the speed ratio.
    pub capacity_curve: *const gault_vec2,
    pub capacity_curve_count: usize,
    /// Speed ratios and torque ratios, in place of `stall_ratio` and `coupling_point`.
    pub ratio_curve: *const gault_vec2,
    pub ratio_curve_count: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_converter_def {}

impl Default for gault_converter_def {
    fn default() -> Self {
        let def = ConverterDef::default();
        Self {
            struct_size: size_of::<Self>(),
            input: ptr::null(),
            output: ptr::null(),
            capacity: def.capacity,
            stall_ratio: def.stall_ratio,
            coupling_point: def.coupling_point,
            capacity_curve: ptr::null(),
            capacity_curve_count: 0,
            ratio_curve: ptr::null(),
            ratio_curve_count: 0,
        }
    }
}

impl Translate for gault_converter_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Converter(ConverterDef {
            input: text("input", self.input)?.into(),
            output: text("output", self.output)?.into(),
            capacity: self.capacity,
            stall_ratio: self.stall_ratio,
            coupling_point: self.coupling_point,
            capacity_curve: curve(
                "capacity_curve",
                self.capacity_curve,
                self.capacity_curve_count,
            )?,
            ratio_curve: curve("ratio_curve", self.ratio_curve, self.ratio_curve_count)?,
        }))
    }
}

/// The defaults of a scene's `[converter.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_converter_def_default(
    def: *mut gault_converter_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a converter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_converter(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_converter_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}
