//! Oil lines, tanks and pumps.

use super::guard::guard;
use super::handle::gault_world;
use super::joints::gault_command;
use super::parts::{Translate, add, command, optional_name};
use super::pointers::{Def, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::{GAULT_UNSET, gault_part_id, unless_unset};
use crate::{LineDef, PartDef, PumpDef, TankDef};
use std::ffi::c_char;
use std::ptr;

/// Hoses and chambers that are joined, and so share one pressure.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_line_def {
    pub struct_size: usize,
    /// Without what its cylinders' pistons sweep (m^3).
    pub volume: f64,
    /// Of the oil, with the give of its hoses (Pa).
    pub bulk_modulus: f64,
    /// At the start (Pa).
    pub pressure: f64,
    /// Its damping over its stiffness (s).
    pub damping_time: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_line_def {}

impl Default for gault_line_def {
    fn default() -> Self {
        let def = LineDef::default();
        Self {
            struct_size: size_of::<Self>(),
            volume: def.volume,
            bulk_modulus: def.bulk_modulus,
            pressure: def.pressure,
            damping_time: def.damping_time,
        }
    }
}

impl Translate for gault_line_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Line(LineDef {
            volume: self.volume,
            bulk_modulus: self.bulk_modulus,
            pressure: self.pressure,
            damping_time: self.damping_time,
        }))
    }
}

/// The defaults of a scene's `[line.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_line_def_default(
    def: *mut gault_line_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_line(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_line_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// Gives and takes any amount of oil at one pressure.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_tank_def {
    pub struct_size: usize,
    /// In Pa. Above zero it is an ideal supply.
    pub pressure: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_tank_def {}

impl Default for gault_tank_def {
    fn default() -> Self {
        let def = TankDef::default();
        Self { struct_size: size_of::<Self>(), pressure: def.pressure }
    }
}

impl Translate for gault_tank_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Tank(TankDef { pressure: self.pressure }))
    }
}

/// The defaults of a scene's `[tank.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_tank_def_default(
    def: *mut gault_tank_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a tank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_tank(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_tank_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// A pump with either a `flow` of its own, or a `displacement` and a `shaft` that it loads.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_pump_def {
    pub struct_size: usize,
    /// Where it draws. NULL is a tank.
    pub inlet: *const c_char,
    /// The line that it feeds.
    pub outlet: *const c_char,
    /// At full stroke (m^3/s). May be GAULT_UNSET.
    pub flow: f64,
    /// What turns it. May be NULL.
    pub shaft: *const c_char,
    /// At full stroke (m^3 per turn). May be GAULT_UNSET.
    pub displacement: f64,
    /// The share of its flow or displacement that it gives, from -1 to 1.
    pub stroke: f64,
    /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
    /// Makes it pressure-compensated: it gives only what keeps the outlet this far above the inlet
    /// (Pa). May be GAULT_UNSET.
    pub max_pressure: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_pump_def {}

impl Default for gault_pump_def {
    fn default() -> Self {
        let def = PumpDef::default();
        Self {
            struct_size: size_of::<Self>(),
            inlet: ptr::null(),
            outlet: ptr::null(),
            flow: GAULT_UNSET,
            shaft: ptr::null(),
            displacement: GAULT_UNSET,
            stroke: def.stroke.split().0,
            commands: ptr::null(),
            command_count: 0,
            max_pressure: GAULT_UNSET,
        }
    }
}

impl Translate for gault_pump_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Pump(PumpDef {
            inlet: optional_name("inlet", self.inlet)?,
            outlet: text("outlet", self.outlet)?.into(),
            flow: unless_unset(self.flow),
            shaft: optional_name("shaft", self.shaft)?,
            displacement: unless_unset(self.displacement),
            stroke: command(self.stroke, self.commands, self.command_count)?,
            max_pressure: unless_unset(self.max_pressure),
        }))
    }
}

/// The defaults of a scene's `[pump.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_pump_def_default(
    def: *mut gault_pump_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a pump.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_pump(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_pump_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}
