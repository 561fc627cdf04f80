//! Cylinders and hydraulic motors.

use super::guard::guard;
use super::handle::gault_world;
use super::parts::{Translate, add, optional_name};
use super::pointers::{Def, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::gault_part_id;
use crate::{CylinderDef, HydraulicMotorDef, PartDef};
use std::ffi::c_char;
use std::ptr;

/// A piston that drives a joint. It extends as the joint's position rises.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_cylinder_def {
    pub struct_size: usize,
    /// A prismatic, cylindrical or distance joint, whose limits are the ends of the stroke.
    pub joint: *const c_char,
    /// The line that extends it. NULL is open to the air.
    pub a: *const c_char,
    /// The line on the rod's side, which retracts it. NULL is open to the air.
    pub b: *const c_char,
    /// The piston's diameter (m).
    pub bore: f64,
    /// The rod's diameter (m).
    pub rod: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_cylinder_def {}

impl Default for gault_cylinder_def {
    fn default() -> Self {
        let def = CylinderDef::default();
        Self {
            struct_size: size_of::<Self>(),
            joint: ptr::null(),
            a: ptr::null(),
            b: ptr::null(),
            bore: def.bore,
            rod: def.rod,
        }
    }
}

impl Translate for gault_cylinder_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::Cylinder(CylinderDef {
            joint: text("joint", self.joint)?.into(),
            a: optional_name("a", self.a)?,
            b: optional_name("b", self.b)?,
            bore: self.bore,
            rod: self.rod,
        }))
    }
}

/// The defaults of a scene's `[cylinder.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_cylinder_def_default(
    def: *mut gault_cylinder_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a cylinder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_cylinder(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_cylinder_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}

/// A motor that oil turns.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_hydraulic_motor_def {
    pub struct_size: usize,
    /// What it turns.
    pub shaft: *const c_char,
    /// The line that turns it forward.
    pub a: *const c_char,
    /// The line that turns it backward. NULL is a tank.
    pub b: *const c_char,
    /// In m^3 per turn of `shaft`.
    pub displacement: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_hydraulic_motor_def {}

impl Default for gault_hydraulic_motor_def {
    fn default() -> Self {
        let def = HydraulicMotorDef::default();
        Self {
            struct_size: size_of::<Self>(),
            shaft: ptr::null(),
            a: ptr::null(),
            b: ptr::null(),
            displacement: def.displacement,
        }
    }
}

impl Translate for gault_hydraulic_motor_def {
    unsafe fn translate(self) -> Outcome<PartDef> {
        Ok(PartDef::HydraulicMotor(HydraulicMotorDef {
            shaft: text("shaft", self.shaft)?.into(),
            a: text("a", self.a)?.into(),
            b: optional_name("b", self.b)?,
            displacement: self.displacement,
        }))
    }
}

/// The defaults of a scene's `[hydraulic_motor.NAME]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_hydraulic_motor_def_default(
    def: *mut gault_hydraulic_motor_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a hydraulic motor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_hydraulic_motor(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_hydraulic_motor_def,
    part: *mut gault_part_id,
) -> gault_status {
    add(world, name, def, part)
}
