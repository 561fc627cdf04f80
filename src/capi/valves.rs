//! Valves.

use super::guard::guard;
use super::handle::gault_world;
use super::joints::gault_command;
use super::parts::{Translate, add, command, optional_name};
use super::pointers::{Def, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::{GAULT_UNSET, flag, gault_part_id, unless_unset};
use crate::{CheckValveDef, PartDef, ReliefValveDef, ValveDef};
use std::ffi::c_char;
use std::ptr;

/// A four-way valve. A positive opening joins `supply` to `a` and `b` to `tank`; a negative one
/// joins `supply` to `b` and `a` to `tank`. At zero, `a` and `b` are shut tight.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_valve_def {
    pub struct_size: usize,
    /// The pump's line.
    pub supply: *const c_char,
    /// Where oil returns. NULL is a tank.
    pub tank: *const c_char,
    /// One work line.
    pub a: *const c_char,
    /// The other. NULL is plugged.
    pub b: *const c_char,
    /// From -1 to 1.
    pub opening: f64,
    /// A table in its place, for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
    /// Through a fully open edge from the supply, under `rated_drop` (m^3/s).
    pub rated_flow: f64,
    /// The same for an edge to the tank. GAULT_UNSET is `rated_flow`.
    pub return_flow: f64,
    /// Across one edge (Pa).
    pub rated_drop: f64,
    /// The share of the spool's travel before the edges open.
    pub overlap: f64,
    /// The time constant with which the spool follows the opening (s).
    pub response_time: f64,
    /// Whether the supply runs to the tank until the spool moves. The centres of all such valves on
    /// one supply are in series, so that any of them can raise the pressure. 1 or 0.
    pub open_center: i32,
    /// Whether oil is kept from running back into the supply. 1 or 0.
    pub load_check: i32,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_valve_def {}

impl Default for gault_valve_def {
    fn default() -> Self {
        let def = ValveDef::default();
        Self {
            struct_size: size_of::<Self>(),
            supply: ptr::null(),
            tank: ptr::null(),
            a: ptr::null(),
            b: ptr::null(),
            opening: def.opening.split().0,
            commands: ptr::null(),
            command_count: 0,
            rated_flow: def.rated_flow,
            return_flow: GAULT_UNSET,
            rated_drop: def.rated_drop,
            overlap: def.overlap,
            response_time: def.response_time,
            open_center: def.open_center.into(),
            load_check: def.load_check.into(),
        }
    }
}

impl Translate for gault_valve_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Valve(ValveDef {
            supply: text("supply", self.supply)?.into(),
            tank: optional_name("tank", self.tank)?,
            a: text("a", self.a)?.into(),
            b: optional_name("b", self.b)?,
            opening: command(self.opening, self.commands, self.command_count)?,
            rated_flow: self.rated_flow,
            return_flow: unless_unset(self.return_flow),
            rated_drop: self.rated_drop,
            overlap: self.overlap,
            response_time: self.response_time,
            open_center: flag("open_center", self.open_center)?,
            load_check: flag("load_check", self.load_check)?,
        }))
    }
}

/// The defaults of a scene's `[valve.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_valve_def_default(
    def: *mut gault_valve_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a valve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_valve(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_valve_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// Limits the pressure of a line.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_relief_valve_def {
    pub struct_size: usize,
    /// The line that it guards.
    pub inlet: *const c_char,
    /// Where the oil goes. NULL is a tank.
    pub outlet: *const c_char,
    /// The inlet's pressure over the outlet's at which it opens (Pa).
    pub pressure: f64,
    /// A flow (m^3/s).
    pub rated_flow: f64,
    /// How much more pressure that flow takes (Pa).
    pub rated_drop: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_relief_valve_def {}

impl Default for gault_relief_valve_def {
    fn default() -> Self {
        let def = ReliefValveDef::default();
        Self {
            struct_size: size_of::<Self>(),
            inlet: ptr::null(),
            outlet: ptr::null(),
            pressure: def.pressure,
            rated_flow: def.rated_flow,
            rated_drop: def.rated_drop,
        }
    }
}

impl Translate for gault_relief_valve_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::ReliefValve(ReliefValveDef {
            inlet: text("inlet", self.inlet)?.into(),
            outlet: optional_name("outlet", self.outlet)?,
            pressure: self.pressure,
            rated_flow: self.rated_flow,
            rated_drop: self.rated_drop,
        }))
    }
}

/// The defaults of a scene's `[relief_valve.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_relief_valve_def_default(
    def: *mut gault_relief_valve_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a relief valve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_relief_valve(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_relief_valve_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// Passes oil one way.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_check_valve_def {
    pub struct_size: usize,
    /// Where the oil comes from. NULL is a tank, which keeps the outlet from cavitating.
    pub inlet: *const c_char,
    /// Where it goes. NULL is a tank.
    pub outlet: *const c_char,
    /// The inlet's pressure over the outlet's at which it opens (Pa).
    pub pressure: f64,
    /// A flow (m^3/s).
    pub rated_flow: f64,
    /// How much more pressure that flow takes (Pa).
    pub rated_drop: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_check_valve_def {}

impl Default for gault_check_valve_def {
    fn default() -> Self {
        let def = CheckValveDef::default();
        Self {
            struct_size: size_of::<Self>(),
            inlet: ptr::null(),
            outlet: ptr::null(),
            pressure: def.pressure,
            rated_flow: def.rated_flow,
            rated_drop: def.rated_drop,
        }
    }
}

impl Translate for gault_check_valve_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::CheckValve(CheckValveDef {
            inlet: optional_name("inlet", self.inlet)?,
            outlet: optional_name("outlet", self.outlet)?,
            pressure: self.pressure,
            rated_flow: self.rated_flow,
            rated_drop: self.rated_drop,
        }))
    }
}

/// The defaults of a scene's `[check_valve.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_check_valve_def_default(
    def: *mut gault_check_valve_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a check valve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_check_valve(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_check_valve_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}
