//! Tools: bodies that dig.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Def, Out, optional_def, put_default};
use super::status::{Failure, Outcome, gault_status};
use super::values::{choice, gault_body_id, gault_vec3, narrow};
use crate::{FailureAngle, TeethDef, ToolDef};
use std::ptr;

/// Conical teeth spread evenly along a cutting edge. A blunt edge is many small ones.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_teeth_def {
    pub struct_size: usize,
    pub count: usize,
    /// From tip to root (m).
    pub length: f64,
    /// At the wide end (m).
    pub root_radius: f64,
    /// At the point (m); less than at the root.
    pub tip_radius: f64,
    /// Multiplies the resistance that cavity expansion gives.
    pub scale: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_teeth_def {}

impl Default for gault_teeth_def {
    fn default() -> Self {
        let TeethDef { length, root_radius, tip_radius, scale, .. } =
            TeethDef::new(0, 0.0, 0.0, 0.0);
        Self { struct_size: size_of::<Self>(), count: 0, length, root_radius, tip_radius, scale }
    }
}

impl gault_teeth_def {
    fn translate(self) -> TeethDef {
        let Self { length, root_radius, tip_radius, scale, .. } = self;
        TeethDef { count: narrow(self.count), length, root_radius, tip_radius, scale }
    }
}

/// How the plane that soil fails on ahead of a tool is chosen.
#[repr(C)]
pub enum gault_failure_angle {
    /// The plane that takes the least force, given the ground's shape and the pile.
    GAULT_FAILURE_LEAST_FORCE = 0,
    /// 90 degrees less half the sum of friction angle and rake. Too strong for a rough face.
    GAULT_FAILURE_RANKINE = 1,
}

use gault_failure_angle::*;

/// Makes a body a blade. Points and directions are in the body's frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_tool_def {
    pub struct_size: usize,
    /// The ends of the edge that cuts (m).
    pub cutting_edge: [gault_vec3; 2],
    /// The ends of the far edge of the working face (m).
    pub top_edge: [gault_vec3; 2],
    /// Any direction out of the working face.
    pub face: gault_vec3,
    /// The shear strength between the face and soil under no normal stress (Pa).
    pub adhesion: f64,
    /// What resists penetration. NULL is an ideally sharp edge.
    pub teeth: *const gault_teeth_def,
    /// A gault_failure_angle.
    pub failure_angle: i32,
    /// Always 0.
    pub reserved: i32,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_tool_def {}

impl Default for gault_tool_def {
    fn default() -> Self {
        let def = ToolDef::default();
        Self {
            struct_size: size_of::<Self>(),
            cutting_edge: def.cutting_edge.map(Into::into),
            top_edge: def.top_edge.map(Into::into),
            face: def.face.into(),
            adhesion: def.adhesion,
            teeth: ptr::null(),
            failure_angle: GAULT_FAILURE_LEAST_FORCE as i32,
            reserved: 0,
        }
    }
}

impl gault_tool_def {
    unsafe fn translate(self) -> Outcome<ToolDef> {
        let rules = [
            (GAULT_FAILURE_LEAST_FORCE as i32, FailureAngle::LeastForce),
            (GAULT_FAILURE_RANKINE as i32, FailureAngle::Rankine),
        ];
        Ok(ToolDef {
            cutting_edge: self.cutting_edge.map(Into::into),
            top_edge: self.top_edge.map(Into::into),
            face: self.face.into(),
            adhesion: self.adhesion,
            teeth: optional_def("teeth", self.teeth)?.map(gault_teeth_def::translate),
            failure_angle: choice(
                "failure_angle",
                self.failure_angle,
                "gault_failure_angle",
                rules,
            )?,
        })
    }
}

/// What the soil does to a tool. The forces are means over the last step, and parts of the body's
/// wrench.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_tool_report {
    /// From shearing, lifting and pushing soil with the face (N).
    pub separation_force: gault_vec3,
    /// From driving the edge or the teeth in (N).
    pub penetration_force: gault_vec3,
    /// The moving soil that it pushes or carries (kg).
    pub payload: f64,
}

/// A `scale` of 1; the rest is yours to give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_teeth_def_default(
    def: *mut gault_teeth_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// No adhesion and an ideally sharp edge; the edges and the face are yours to give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_tool_def_default(
    def: *mut gault_tool_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Makes a body dig, or changes how it does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_set_tool(
    world: *mut gault_world,
    body: gault_body_id,
    def: *const gault_tool_def,
) -> gault_status {
    edit_world(world, |world| {
        Ok(world.set_tool(body.into(), &pointers::def("def", def)?.translate()?)?)
    })
}

/// What the soil does to a body that is a tool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_tool_report(
    world: *const gault_world,
    body: gault_body_id,
    report: *mut gault_tool_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let Some(tool) = world.tool_report(body.into())? else {
            let name = world.body_name(body.into())?;
            let why = format!("{name:?} is not a tool; call gault_body_set_tool first");
            return Err(Failure::new(gault_status::GAULT_ERROR_INVALID_CALL, "body", why));
        };
        Out::sized("report", report, size)?.put(gault_tool_report {
            separation_force: tool.separation_force.into(),
            penetration_force: tool.penetration_force.into(),
            payload: tool.payload,
        })
    })
}
