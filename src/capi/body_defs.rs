//! Describing a body.

use super::guard::guard;
use super::pointers::{Def, defs, optional, put_default};
use super::shapes::gault_shape_def;
use super::status::{Outcome, gault_status};
use super::values::{GAULT_UNSET, choice, flag, gault_vec3, unless_unset};
use crate::{BodyDef, CoupledInput, Delay, Motion, PathPoint};
use std::ptr;

/// What moves a body.
#[repr(C)]
pub enum gault_motion {
    /// Gravity and contacts.
    GAULT_MOTION_DYNAMIC = 0,
    /// Nothing.
    GAULT_MOTION_STATIC = 1,
    /// Its path.
    GAULT_MOTION_PRESCRIBED = 2,
    /// The host, which gives its state and reads the wrench on it.
    GAULT_MOTION_COUPLED = 3,
}

/// What a host gives for a coupled body.
#[repr(C)]
pub enum gault_coupled_input {
    /// Pose and velocity.
    GAULT_INPUT_STATE = 0,
    /// The pose alone; the velocity is that from the pose before.
    GAULT_INPUT_POSE = 1,
}

/// When a host applies the wrench on a coupled body that has a mass.
#[repr(C)]
pub enum gault_delay {
    /// In the step that it was asked for: the two sides step in turn.
    GAULT_DELAY_NONE = 0,
    /// In the next: both sides step at once.
    GAULT_DELAY_ONE_STEP = 1,
    /// In either.
    GAULT_DELAY_UNKNOWN = 2,
}

use {gault_coupled_input::*, gault_delay::*, gault_motion::*};

/// Where a body is at one time. Position and angles change linearly between points, and hold
/// beyond the first and the last.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_path_point_def {
    pub struct_size: usize,
    /// In seconds; later than the point before.
    pub time: f64,
    /// Of the body's origin (m).
    pub position: gault_vec3,
    pub rotation_deg: gault_vec3,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_path_point_def {}

impl Default for gault_path_point_def {
    fn default() -> Self {
        Self::of(&PathPoint::new(0.0, [0.0; 3], [0.0; 3]))
    }
}

impl gault_path_point_def {
    pub(super) fn of(point: &PathPoint) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            time: point.time,
            position: point.position.into(),
            rotation_deg: point.rotation_deg.into(),
        }
    }

    fn translate(self) -> PathPoint {
        let (position, rotation_deg) = (self.position.into(), self.rotation_deg.into());
        PathPoint { time: self.time, position, rotation_deg }
    }
}

/// The entries of an inertia tensor (kg m^2). It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_inertia {
    pub xx: f64,
    pub yy: f64,
    pub zz: f64,
    pub xy: f64,
    pub xz: f64,
    pub yz: f64,
}

/// A rigid body. Position and velocity are those of its origin, in the world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_body_def {
    pub struct_size: usize,
    /// A gault_motion.
    pub motion: i32,
    /// A gault_coupled_input, for a coupled body.
    pub input: i32,
    /// In kg, or GAULT_UNSET. A dynamic body needs this or `density`. With either, a coupled body
    /// is reset to the host's state and then stepped dynamically.
    pub mass: f64,
    /// Of its shapes (kg/m^3), in place of `mass`; or GAULT_UNSET.
    pub density: f64,
    /// In the body's frame (m). NULL takes it from the shapes.
    pub center_of_mass: *const gault_vec3,
    /// About the centre of mass, in the body's axes. NULL takes it from the shapes.
    pub inertia: *const gault_inertia,
    /// Against soil. Two bodies use the geometric mean of theirs.
    pub friction: f64,
    /// The speed of a rebound over that of the impact. Two bodies use the greater of theirs.
    pub restitution: f64,
    /// Where it starts (m), unless it has a path.
    pub position: gault_vec3,
    /// How it starts, unless it has a path.
    pub rotation_deg: gault_vec3,
    /// At the start (m/s).
    pub velocity: gault_vec3,
    /// At the start (rad/s).
    pub angular_velocity: gault_vec3,
    /// What it touches things with.
    pub shapes: *const gault_shape_def,
    pub shape_count: usize,
    /// Followed by a prescribed body, and by a coupled one in gault_world_follow_paths.
    pub path: *const gault_path_point_def,
    pub path_count: usize,
    /// A gault_delay, for a coupled body with a mass.
    pub delay: i32,
    /// 1 makes the load of gault_body_set_load a signal too.
    pub load_inputs: i32,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_body_def {}

impl Default for gault_body_def {
    fn default() -> Self {
        let def = BodyDef::default();
        Self {
            struct_size: size_of::<Self>(),
            motion: GAULT_MOTION_DYNAMIC as i32,
            input: GAULT_INPUT_STATE as i32,
            mass: GAULT_UNSET,
            density: GAULT_UNSET,
            center_of_mass: ptr::null(),
            inertia: ptr::null(),
            friction: def.friction,
            restitution: def.restitution,
            position: def.position.into(),
            rotation_deg: def.rotation_deg.into(),
            velocity: def.velocity.into(),
            angular_velocity: def.angular_velocity.into(),
            shapes: ptr::null(),
            shape_count: 0,
            path: ptr::null(),
            path_count: 0,
            delay: 0,
            load_inputs: 0,
        }
    }
}

impl gault_body_def {
    pub(super) unsafe fn translate(self) -> Outcome<BodyDef> {
        let motions = [
            (GAULT_MOTION_DYNAMIC as i32, Motion::Dynamic),
            (GAULT_MOTION_STATIC as i32, Motion::Static),
            (GAULT_MOTION_PRESCRIBED as i32, Motion::Prescribed),
            (GAULT_MOTION_COUPLED as i32, Motion::Coupled),
        ];
        let inputs = [
            (GAULT_INPUT_STATE as i32, CoupledInput::State),
            (GAULT_INPUT_POSE as i32, CoupledInput::Pose),
        ];
        let delays = [
            (GAULT_DELAY_NONE as i32, Delay::None),
            (GAULT_DELAY_ONE_STEP as i32, Delay::OneStep),
            (GAULT_DELAY_UNKNOWN as i32, Delay::Unknown),
        ];
        let entries = |gault_inertia { xx, yy, zz, xy, xz, yz }| [xx, yy, zz, xy, xz, yz];
        Ok(BodyDef {
            motion: choice("motion", self.motion, "gault_motion", motions)?,
            input: choice("input", self.input, "gault_coupled_input", inputs)?,
            delay: choice("delay", self.delay, "gault_delay", delays)?,
            load_inputs: flag("load_inputs", self.load_inputs)?,
            mass: unless_unset(self.mass),
            density: unless_unset(self.density),
            center_of_mass: optional("center_of_mass", self.center_of_mass)?.map(Into::into),
            inertia: optional("inertia", self.inertia)?.map(entries),
            friction: self.friction,
            restitution: self.restitution,
            position: self.position.into(),
            rotation_deg: self.rotation_deg.into(),
            velocity: self.velocity.into(),
            angular_velocity: self.angular_velocity.into(),
            shapes: defs("shapes", self.shapes, self.shape_count, |shape, name| {
                shape.pieces(name)
            })?
            .concat(),
            path: defs("path", self.path, self.path_count, |point, _| Ok(point.translate()))?,
        })
    }
}

/// The origin, at time 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_path_point_def_default(
    def: *mut gault_path_point_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// A dynamic body at rest at the origin, with a friction of 0.5, and no mass or shapes yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_def_default(
    def: *mut gault_body_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}
