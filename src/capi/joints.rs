//! Joints and their motors.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Buffer, Def, Out, optional, optional_def, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::{
    GAULT_TEXT_SIZE, GAULT_UNSET, choice, flag, gault_body_id, gault_joint_id, gault_vec3,
    inline_text, unless_unset,
};
use crate::{Control, JointDef, JointReport, JointType, MotorDef};
use std::ffi::c_char;
use std::ptr;

/// What a joint leaves free.
#[repr(C)]
pub enum gault_joint_type {
    /// Turning about its axis.
    GAULT_JOINT_HINGE = 0,
    /// Sliding along its axis.
    GAULT_JOINT_PRISMATIC = 1,
    /// Any turning about its anchor.
    GAULT_JOINT_BALL = 2,
    /// Nothing.
    GAULT_JOINT_LOCK = 3,
    /// Sliding along its axis, which is its position, and turning about it.
    GAULT_JOINT_CYLINDRICAL = 4,
    /// All but the distance between two anchors, which is its position. With limits, a motor, a
    /// spring, a damper or friction, that distance is left to them.
    GAULT_JOINT_DISTANCE = 5,
}

/// What a motor's target means.
#[repr(C)]
pub enum gault_control {
    GAULT_CONTROL_SPEED = 0,
    GAULT_CONTROL_POSITION = 1,
    GAULT_CONTROL_EFFORT = 2,
}

use {gault_control::*, gault_joint_type::*};

/// A motor's target or a part's input at one time (s). It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_command {
    pub time: f64,
    pub value: f64,
}

/// The least and the greatest position of a joint. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_limits {
    pub lower: f64,
    pub upper: f64,
}

/// A motor on a joint.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_motor_def {
    pub struct_size: usize,
    /// A gault_control.
    pub control: i32,
    /// At the start, unless it has commands.
    pub target: f64,
    /// The most that it gives, either way.
    pub max_effort: f64,
    /// The fastest that it approaches a position, or GAULT_UNSET.
    pub max_speed: f64,
    /// The time constant (s) with which it approaches a position.
    pub response_time: f64,
    /// A table for gault_world_follow_paths. May be NULL if there are none.
    pub commands: *const gault_command,
    pub command_count: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_motor_def {}

impl Default for gault_motor_def {
    fn default() -> Self {
        let MotorDef { target, max_effort, response_time, .. } =
            MotorDef::new(Control::Speed, 0.0, 0.0);
        Self {
            struct_size: size_of::<Self>(),
            control: GAULT_CONTROL_SPEED as i32,
            target,
            max_effort,
            max_speed: GAULT_UNSET,
            response_time,
            commands: ptr::null(),
            command_count: 0,
        }
    }
}

impl gault_motor_def {
    unsafe fn translate(self) -> Outcome<MotorDef> {
        let controls = [
            (GAULT_CONTROL_SPEED as i32, Control::Speed),
            (GAULT_CONTROL_POSITION as i32, Control::Position),
            (GAULT_CONTROL_EFFORT as i32, Control::Effort),
        ];
        let commands = pointers::items("motor.commands", self.commands, self.command_count)?;
        Ok(MotorDef {
            control: choice("motor.control", self.control, "gault_control", controls)?,
            target: self.target,
            commands: commands.iter().map(|command| [command.time, command.value]).collect(),
            max_effort: self.max_effort,
            max_speed: unless_unset(self.max_speed),
            response_time: self.response_time,
        })
    }
}

/// A joint, given in the world as its bodies are placed when it is added. Its position is the
/// second body's turn (rad) or travel (m) from there, relative to the first. Efforts are in N m
/// for a hinge and in N otherwise.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_joint_def {
    pub struct_size: usize,
    /// A gault_joint_type.
    pub r#type: i32,
    /// 1 if its two bodies still touch each other, or 0.
    pub collide: i32,
    /// Where it is (m).
    pub anchor: gault_vec3,
    /// Of a distance joint: its end on the second body (m).
    pub second_anchor: gault_vec3,
    /// Of a hinge, prismatic or cylindrical joint; of any length.
    pub axis: gault_vec3,
    /// NULL for none.
    pub limits: *const gault_limits,
    /// NULL for none.
    pub motor: *const gault_motor_def,
    /// Of a spring: effort per position.
    pub stiffness: f64,
    /// Where that spring is slack. NULL is where the joint starts.
    pub rest_position: *const f64,
    /// Of a damper: effort per speed.
    pub damping: f64,
    /// The effort that dry friction holds.
    pub friction: f64,
    /// How far it gives where it is not free (m/N and rad/(N m)).
    pub compliance: f64,
    /// The position that a hinge, prismatic or cylindrical joint has as it is added.
    pub start_position: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_joint_def {}

impl Default for gault_joint_def {
    fn default() -> Self {
        let def = JointDef::new(JointType::Hinge, [0.0; 3]);
        Self {
            struct_size: size_of::<Self>(),
            r#type: GAULT_JOINT_HINGE as i32,
            collide: def.collide.into(),
            anchor: def.anchor.into(),
            second_anchor: gault_vec3::default(),
            axis: gault_vec3::default(),
            limits: ptr::null(),
            motor: ptr::null(),
            stiffness: def.stiffness,
            rest_position: ptr::null(),
            damping: def.damping,
            friction: def.friction,
            compliance: def.compliance,
            start_position: def.start_position,
        }
    }
}

impl gault_joint_def {
    unsafe fn translate(self) -> Outcome<JointDef> {
        let kinds = [
            (GAULT_JOINT_HINGE as i32, JointType::Hinge),
            (GAULT_JOINT_PRISMATIC as i32, JointType::Prismatic),
            (GAULT_JOINT_BALL as i32, JointType::Ball),
            (GAULT_JOINT_LOCK as i32, JointType::Lock),
            (GAULT_JOINT_CYLINDRICAL as i32, JointType::Cylindrical),
            (GAULT_JOINT_DISTANCE as i32, JointType::Distance),
        ];
        let kind = choice("type", self.r#type, "gault_joint_type", kinds)?;
        Ok(JointDef {
            r#type: kind,
            anchor: self.anchor.into(),
            second_anchor: (kind == JointType::Distance).then(|| self.second_anchor.into()),
            axis: Some(self.axis.into()),
            limits: optional("limits", self.limits)?.map(|limits| [limits.lower, limits.upper]),
            motor: optional_def("motor", self.motor)?.map(|motor| motor.translate()).transpose()?,
            stiffness: self.stiffness,
            rest_position: optional("rest_position", self.rest_position)?,
            damping: self.damping,
            friction: self.friction,
            compliance: self.compliance,
            start_position: self.start_position,
            collide: flag("collide", self.collide)?,
        })
    }
}

/// What never changes about a joint.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_joint_info {
    /// Empty if it has none.
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// A gault_joint_type.
    pub r#type: i32,
    /// Always 0.
    pub reserved: i32,
}

/// A joint after the last step. A ball or a lock has no position, and reads zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_joint_report {
    pub id: gault_joint_id,
    /// A hinge counts whole turns.
    pub position: f64,
    pub speed: f64,
    /// Its motor's, as a mean over the step.
    pub effort: f64,
    /// Its motor's, for the next step.
    pub target: f64,
    /// How far its anchors have come apart where they should not (m).
    pub gap: f64,
}

fn report(id: gault_joint_id, state: JointReport) -> gault_joint_report {
    let JointReport { position, speed, effort, target, gap } = state;
    gault_joint_report { id, position, speed, effort, target, gap }
}

/// A speed motor; its `max_effort` is yours to give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_motor_def_default(
    def: *mut gault_motor_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// A free hinge at the origin; its `axis` is yours to give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_joint_def_default(
    def: *mut gault_joint_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Joins `second` to `first`, or to the world if that is the null id. One whose `name` is ""
/// publishes no signals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_joint(
    world: *mut gault_world,
    name: *const c_char,
    first: gault_body_id,
    second: gault_body_id,
    def: *const gault_joint_def,
    joint: *mut gault_joint_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?.translate()?);
        let first = (first.bits != 0).then(|| first.into());
        Out::new("joint", joint)?.put(world.add_joint(name, first, second.into(), &def)?.into())
    })
}

/// Lets its bodies go. Removing a body removes its joints too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_remove_joint(
    world: *mut gault_world,
    joint: gault_joint_id,
) -> gault_status {
    edit_world(world, |world| Ok(world.remove_joint(joint.into())?))
}

/// The joint called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_joint(
    world: *const gault_world,
    name: *const c_char,
    joint: *mut gault_joint_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("joint", joint)?.put(world.find_joint(text("name", name)?)?.into())
    })
}

/// Lists every joint, in an order that depends only on how the world was built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_joints(
    world: *const gault_world,
    joints: *mut gault_joint_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("joints", joints, capacity, count)?
            .fill(world.joints().count(), world.joints().map(Into::into))
    })
}

/// Lists every joint's report, in the order of gault_world_list_joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_read_joints(
    world: *const gault_world,
    joints: *mut gault_joint_report,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("joints", joints, capacity, count)?.with_item_size(item_size)?;
        let reports = world
            .joints()
            .filter_map(|joint| Some(report(joint.into(), world.joint_report(joint).ok()?)));
        buffer.fill(world.joints().count(), reports)
    })
}

/// Its name and its type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_joint_get_info(
    world: *const gault_world,
    joint: gault_joint_id,
    info: *mut gault_joint_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let name = inline_text(world.joint_name(joint.into())?);
        let r#type = match world.joint_def(joint.into())?.r#type {
            JointType::Hinge => GAULT_JOINT_HINGE,
            JointType::Prismatic => GAULT_JOINT_PRISMATIC,
            JointType::Ball => GAULT_JOINT_BALL,
            JointType::Lock => GAULT_JOINT_LOCK,
            JointType::Cylindrical => GAULT_JOINT_CYLINDRICAL,
            JointType::Distance => GAULT_JOINT_DISTANCE,
        } as i32;
        Out::sized("info", info, size)?.put(gault_joint_info { name, r#type, reserved: 0 })
    })
}

/// Its position, speed and effort.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_joint_get_report(
    world: *const gault_world,
    joint: gault_joint_id,
    report: *mut gault_joint_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("report", report, size)?
            .put(self::report(joint, world.joint_report(joint.into())?))
    })
}

/// Gives its motor a speed, a position or an effort, whichever that controls. It holds until it is
/// changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_joint_command(
    world: *mut gault_world,
    joint: gault_joint_id,
    target: f64,
) -> gault_status {
    with_world(world, |world| Ok(world.command_joint(joint.into(), target)?))
}
