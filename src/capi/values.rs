//! Vectors and ids. These structs never grow.

use super::guard::guard;
use super::pointers::Out;
use super::status::{Failure, Outcome, gault_status, terminated};
use crate::{
    BedId, BodyId, BondId, JointId, PartId, ProbeId, RockId, SoilId, SolidId, SourceId, TerrainId,
    TrackId,
};
use std::ffi::c_char;
use std::fmt::Display;

/// Stands for a number that is not given, in the fields that say so.
pub const GAULT_UNSET: f64 = -1.0;

/// The room for a name or a description in an info struct, with its terminating zero.
pub const GAULT_TEXT_SIZE: usize = 256;

/// A point or a size in the horizontal plane, or a point of a curve.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_vec2 {
    pub x: f64,
    pub y: f64,
}

/// A point or a vector. As a rotation in degrees: roll about x, then pitch about y, then yaw about
/// z, all fixed axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct gault_vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// An orientation. No rotation is {1, 0, 0, 0}.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_quat {
    pub w: f64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// Names a soil of one world. All zero is the null id, of every kind.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_soil_id {
    pub bits: u64,
}

/// Names a terrain of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_terrain_id {
    pub bits: u64,
}

/// Names a solid of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_solid_id {
    pub bits: u64,
}

/// Names a bed of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_bed_id {
    pub bits: u64,
}

/// Names a probe of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_probe_id {
    pub bits: u64,
}

/// Names a source of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_source_id {
    pub bits: u64,
}

/// Names a body of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_body_id {
    pub bits: u64,
}

/// Names a joint of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_joint_id {
    pub bits: u64,
}

/// Names a bond of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_bond_id {
    pub bits: u64,
}

/// Names a rock of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_rock_id {
    pub bits: u64,
}

/// Names a track of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_track_id {
    pub bits: u64,
}

/// Names a part of a driveline or of a hydraulic circuit, of any kind, in one world. A part's
/// definition names the shafts, lines and joints that it acts on, which must be there already.
/// Wherever it names a shaft, a hinge will do. One whose own name is "" publishes no signals.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_part_id {
    pub bits: u64,
}

/// The orientation for a roll, a pitch and a yaw in degrees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_quat_from_degrees(
    rotation_deg: gault_vec3,
    orientation: *mut gault_quat,
) -> gault_status {
    guard(|| {
        let angles: [f64; 3] = rotation_deg.into();
        crate::error::coordinates("rotation_deg", &angles)?;
        Out::new("orientation", orientation)?.put(crate::orientation_from_degrees(angles).into())
    })
}

macro_rules! converts_as_array {
    ($name:ident, $length:literal, $($field:ident),+) => {
        impl From<[f64; $length]> for $name {
            fn from([$($field),+]: [f64; $length]) -> Self {
                Self { $($field),+ }
            }
        }

        impl From<$name> for [f64; $length] {
            fn from(value: $name) -> Self {
                [$(value.$field),+]
            }
        }
    };
}

converts_as_array!(gault_vec2, 2, x, y);
converts_as_array!(gault_vec3, 3, x, y, z);
converts_as_array!(gault_quat, 4, w, x, y, z);

macro_rules! converts_as_id {
    ($name:ident, $id:ident) => {
        impl From<$id> for $name {
            fn from(id: $id) -> Self {
                Self { bits: id.to_bits() }
            }
        }

        impl From<$name> for $id {
            fn from(id: $name) -> Self {
                Self::from_bits(id.bits)
            }
        }
    };
}

converts_as_id!(gault_soil_id, SoilId);
converts_as_id!(gault_terrain_id, TerrainId);
converts_as_id!(gault_solid_id, SolidId);
converts_as_id!(gault_bed_id, BedId);
converts_as_id!(gault_bond_id, BondId);
converts_as_id!(gault_rock_id, RockId);
converts_as_id!(gault_source_id, SourceId);
converts_as_id!(gault_probe_id, ProbeId);
converts_as_id!(gault_body_id, BodyId);
converts_as_id!(gault_joint_id, JointId);
converts_as_id!(gault_part_id, PartId);
converts_as_id!(gault_track_id, TrackId);

pub(super) fn unless_unset(value: f64) -> Option<f64> {
    (value != GAULT_UNSET).then_some(value)
}

pub(super) fn inline_text(text: &str) -> [c_char; GAULT_TEXT_SIZE] {
    terminated(text).map(|byte| byte as c_char)
}

pub(super) fn flag(name: &str, value: i32) -> Outcome<bool> {
    match value {
        0 | 1 => Ok(value == 1),
        _ => Err(Failure::invalid(name, format!("is {value}; it must be 0 or 1"))),
    }
}

/// A later release can give the field a meaning only if every program leaves it 0.
pub(super) fn check_reserved(value: i32) -> Outcome {
    match value {
        0 => Ok(()),
        _ => Err(Failure::invalid("reserved", format!("is {value}; it must be 0"))),
    }
}

/// A count for the engine, whose own range check then refuses one that did not fit.
pub(super) fn narrow(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

/// The meaning of an integer that C gave for an enum, among the `known` numbers and meanings.
pub(super) fn choice<T, const N: usize>(
    name: impl Display,
    value: i32,
    enum_name: &str,
    known: [(i32, T); N],
) -> Outcome<T> {
    let found = known.into_iter().find(|(number, _)| *number == value);
    found
        .map(|(_, meaning)| meaning)
        .ok_or_else(|| Failure::invalid(name, format!("is {value}; it must be a {enum_name}")))
}

/// The item at an `index` that C gave.
pub(super) fn item_at<T>(items: &[T], index: usize) -> Outcome<&T> {
    let why = || format!("is {index}; it must be below {}", items.len());
    items.get(index).ok_or_else(|| Failure::invalid("index", why()))
}
