//! Adding, driving and reading bodies.

use super::body_defs::{gault_body_def, gault_coupled_input::*, gault_path_point_def};
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Buffer, Out, borrow, text};
use super::status::gault_status;
use super::values::{GAULT_TEXT_SIZE, gault_body_id, gault_quat, gault_vec3, inline_text};
use crate::{BodyState, CoupledInput, Wrench};
use std::ffi::c_char;

/// The pose and velocity of a body's origin, in the world. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_body_state {
    /// In metres.
    pub position: gault_vec3,
    /// It is normalised on the way in.
    pub orientation: gault_quat,
    /// In m/s.
    pub velocity: gault_vec3,
    /// In rad/s.
    pub angular_velocity: gault_vec3,
}

impl From<BodyState> for gault_body_state {
    fn from(state: BodyState) -> Self {
        Self {
            position: state.position.into(),
            orientation: state.orientation.into(),
            velocity: state.velocity.into(),
            angular_velocity: state.angular_velocity.into(),
        }
    }
}

impl From<&gault_body_state> for BodyState {
    fn from(state: &gault_body_state) -> Self {
        Self {
            position: state.position.into(),
            orientation: state.orientation.into(),
            velocity: state.velocity.into(),
            angular_velocity: state.angular_velocity.into(),
        }
    }
}

/// A force and a torque in the world's axes, about a body's origin. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_wrench {
    /// In N.
    pub force: gault_vec3,
    /// In N m.
    pub torque: gault_vec3,
}

impl From<Wrench> for gault_wrench {
    fn from(wrench: Wrench) -> Self {
        Self { force: wrench.force.into(), torque: wrench.torque.into() }
    }
}

impl From<&gault_wrench> for Wrench {
    fn from(wrench: &gault_wrench) -> Self {
        Self { force: wrench.force.into(), torque: wrench.torque.into() }
    }
}

/// What kind of body it is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_body_info {
    /// Empty if it has none.
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// 1 if the host drives it, or 0.
    pub is_coupled: i32,
    /// A gault_coupled_input, if it is coupled.
    pub input: i32,
    /// 1 if it digs, or 0.
    pub is_tool: i32,
    /// Always 0.
    pub reserved: i32,
}

/// A body after the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_body_report {
    pub id: gault_body_id,
    /// As from gault_body_get_state.
    pub state: gault_body_state,
    /// As from gault_body_get_wrench.
    pub wrench: gault_wrench,
}

/// Adds a body, at any time between steps. One whose `name` is "" publishes no signals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_body(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_body_def,
    body: *mut gault_body_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?.translate()?);
        Out::new("body", body)?.put(world.add_body(name, &def)?.into())
    })
}

/// Removes a body and its joints. Soil that it was pushing falls and settles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_remove_body(
    world: *mut gault_world,
    body: gault_body_id,
) -> gault_status {
    edit_world(world, |world| Ok(world.remove_body(body.into())?))
}

/// The body called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_body(
    world: *const gault_world,
    name: *const c_char,
    body: *mut gault_body_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("body", body)?.put(world.find_body(text("name", name)?)?.into())
    })
}

/// Lists every body, in an order that depends only on how the world was built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_bodies(
    world: *const gault_world,
    bodies: *mut gault_body_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("bodies", bodies, capacity, count)?
            .fill(world.bodies().count(), world.bodies().map(Into::into))
    })
}

/// Lists every body with its pose, velocity and wrench, in the order of gault_world_list_bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_read_bodies(
    world: *const gault_world,
    bodies: *mut gault_body_report,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("bodies", bodies, capacity, count)?.with_item_size(item_size)?;
        let reports = world.bodies().filter_map(|body| {
            let (state, wrench) = (world.body_state(body).ok()?, world.body_wrench(body).ok()?);
            Some(gault_body_report { id: body.into(), state: state.into(), wrench: wrench.into() })
        });
        buffer.fill(world.bodies().count(), reports)
    })
}

/// Its name, and whether it is coupled or a tool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_info(
    world: *const gault_world,
    body: gault_body_id,
    info: *mut gault_body_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let coupled = world.coupled_input(body.into())?;
        Out::sized("info", info, size)?.put(gault_body_info {
            name: inline_text(world.body_name(body.into())?),
            is_coupled: coupled.is_some().into(),
            input: match coupled.unwrap_or_default() {
                CoupledInput::State => GAULT_INPUT_STATE,
                CoupledInput::Pose => GAULT_INPUT_POSE,
            } as i32,
            is_tool: world.tool_report(body.into())?.is_some().into(),
            reserved: 0,
        })
    })
}

/// Lists the points of its path, if it has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_read_path(
    world: *const gault_world,
    body: gault_body_id,
    points: *mut gault_path_point_def,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("points", points, capacity, count)?.with_item_size(item_size)?;
        let path = world.body_path(body.into())?;
        let sized = |point| gault_path_point_def { struct_size: item_size, ..point };
        buffer.fill(path.len(), path.iter().map(gault_path_point_def::of).map(sized))
    })
}

/// Its pose and velocity after the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_state(
    world: *const gault_world,
    body: gault_body_id,
    state: *mut gault_body_state,
) -> gault_status {
    with_world(world, |world| Out::new("state", state)?.put(world.body_state(body.into())?.into()))
}

/// What soil and contacts exerted on it, as a mean over the last step. A payload's weight is in it;
/// the body's own is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_wrench(
    world: *const gault_world,
    body: gault_body_id,
    wrench: *mut gault_wrench,
) -> gault_status {
    with_world(world, |world| {
        Out::new("wrench", wrench)?.put(world.body_wrench(body.into())?.into())
    })
}

/// Gives a coupled body's state at the start of the next step.
///
/// The first pose that differs from the starting one places the body without sweeping through
/// soil. Until the next input, a body moves on at its velocity, or holds its pose if the pose is
/// all that the host gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_drive(
    world: *mut gault_world,
    body: gault_body_id,
    input: *const gault_body_state,
) -> gault_status {
    with_world(world, |world| Ok(world.drive_body(body.into(), &borrow("input", input)?.into())?))
}

/// The state that a coupled body will start the next step in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_input(
    world: *const gault_world,
    body: gault_body_id,
    input: *mut gault_body_state,
) -> gault_status {
    with_world(world, |world| Out::new("input", input)?.put(world.body_input(body.into())?.into()))
}

/// Puts a body in `state` at once, without sweeping through soil on the way. A static body takes
/// only the pose; one that follows a prescribed path cannot be moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_teleport(
    world: *mut gault_world,
    body: gault_body_id,
    state: *const gault_body_state,
) -> gault_status {
    with_world(
        world,
        |world| Ok(world.teleport_body(body.into(), &borrow("state", state)?.into())?),
    )
}
