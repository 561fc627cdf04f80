//! Tools: bodies that dig.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Buffer, Def, Out, optional_def, put_default};
use super::status::{Failure, Outcome, gault_status};
use super::values::{check_reserved, choice, gault_body_id, gault_vec3, narrow};
use crate::{FailureAngle, TeethDef, ToolDef, World};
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

/// Makes a body a blade or a bucket. Points and directions are in the body's frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_tool_def {
    pub struct_size: usize,
    /// The ends of the edge that cuts (m).
    pub cutting_edge: [gault_vec3; 2],
    /// The ends of the far edge of the working face, which for a bucket is its mouth (m).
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
    /// Points on the inside of a bucket's floor and back, anywhere along its width (m). With a count
    /// of 0 it is a blade. NULL takes them from the body's shapes, if those make a bucket behind the face.
    pub inner_shape: *const gault_vec3,
    pub inner_count: usize,
    /// The same for its outside, whose faces and ends are its soil deformers. With a count of 0, its
    /// outside meets the ground as any body's does. NULL takes them from the body's shapes.
    pub outer_shape: *const gault_vec3,
    pub outer_count: usize,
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
            inner_shape: ptr::null(),
            inner_count: 0,
            outer_shape: ptr::null(),
            outer_count: 0,
        }
    }
}

impl gault_tool_def {
    unsafe fn translate(self) -> Outcome<ToolDef> {
        check_reserved(self.reserved)?;
        let rules = [
            (GAULT_FAILURE_LEAST_FORCE as i32, FailureAngle::LeastForce),
            (GAULT_FAILURE_RANKINE as i32, FailureAngle::Rankine),
        ];
        let shape = |name, points: *const gault_vec3, count| -> Outcome<Option<Vec<[f64; 3]>>> {
            let given = pointers::items(name, points, count)?;
            Ok((!points.is_null()).then(|| given.iter().map(|&point| point.into()).collect()))
        };
        Ok(ToolDef {
            inner_shape: shape("inner_shape", self.inner_shape, self.inner_count)?,
            outer_shape: shape("outer_shape", self.outer_shape, self.outer_count)?,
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
    /// The soil that a blade pushes, or that is in and on a bucket (kg).
    pub payload: f64,
    /// From pushing soil level with a bucket's sides and back (N).
    pub deformation_force: gault_vec3,
    /// The work that it has done on soil and on all else that it touches (J).
    pub digging_energy: f64,
    /// Of a bucket's inner shape (m^3); 0 for a blade.
    pub capacity: f64,
}

/// A tool's edges and face, as in gault_tool_def.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct gault_tool_geometry {
    pub cutting_edge: [gault_vec3; 2],
    pub top_edge: [gault_vec3; 2],
    pub face: gault_vec3,
}

impl gault_tool_geometry {
    fn of(def: &ToolDef) -> Self {
        Self {
            cutting_edge: def.cutting_edge.map(Into::into),
            top_edge: def.top_edge.map(Into::into),
            face: def.face.into(),
        }
    }
}

fn not_a_tool(world: &World, body: gault_body_id) -> Outcome {
    let why = format!(
        "{:?} is not a tool; call gault_body_set_tool first",
        world.body_name(body.into())?
    );
    Err(Failure::new(gault_status::GAULT_ERROR_INVALID_CALL, "body", why))
}

fn read_shape(
    world: &World,
    body: gault_body_id,
    shape: fn(&ToolDef) -> &Option<Vec<[f64; 3]>>,
    buffer: &Buffer<gault_vec3>,
) -> Outcome {
    let Some(def) = world.tool(body.into())? else { return not_a_tool(world, body) };
    let points = shape(def).as_deref().unwrap_or_default();
    buffer.fill(points.len(), points.iter().map(|&point| point.into()))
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
            return not_a_tool(world, body);
        };
        Out::sized("report", report, size)?.put(gault_tool_report {
            separation_force: tool.separation_force.into(),
            penetration_force: tool.penetration_force.into(),
            payload: tool.payload,
            deformation_force: tool.deformation_force.into(),
            digging_energy: tool.digging_energy,
            capacity: tool.capacity,
        })
    })
}

/// Finds the blade or bucket that a body's shapes make. `cuts_towards` is roughly the way that its
/// edge moves as it cuts, in the body's frame. Copy the edges and the face into a gault_tool_def.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_find_tool(
    world: *const gault_world,
    body: gault_body_id,
    cuts_towards: gault_vec3,
    geometry: *mut gault_tool_geometry,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("geometry", geometry, size)?
            .put(gault_tool_geometry::of(&world.find_tool(body.into(), cuts_towards.into())?))
    })
}

/// The edges and the face that a tool works with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_tool_geometry(
    world: *const gault_world,
    body: gault_body_id,
    geometry: *mut gault_tool_geometry,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let Some(def) = world.tool(body.into())? else { return not_a_tool(world, body) };
        Out::sized("geometry", geometry, size)?.put(gault_tool_geometry::of(def))
    })
}

/// Lists the points of the inner shape that a tool works with, as in gault_tool_def. A blade has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_read_tool_inner_shape(
    world: *const gault_world,
    body: gault_body_id,
    points: *mut gault_vec3,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        read_shape(
            world,
            body,
            |def| &def.inner_shape,
            &Buffer::new("points", points, capacity, count)?,
        )
    })
}

/// The same for its outer shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_read_tool_outer_shape(
    world: *const gault_world,
    body: gault_body_id,
    points: *mut gault_vec3,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        read_shape(
            world,
            body,
            |def| &def.outer_shape,
            &Buffer::new("points", points, capacity, count)?,
        )
    })
}

/// The soil that any body carries, or that a blade pushes (kg).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_payload(
    world: *const gault_world,
    body: gault_body_id,
    payload: *mut f64,
) -> gault_status {
    with_world(world, |world| Out::new("payload", payload)?.put(world.body_payload(body.into())?))
}
