//! Parts of drivelines and hydraulic circuits, of any kind.

use super::handle::{edit_world, gault_world, with_world};
use super::joints::gault_command;
use super::pointers::{self, Buffer, Def, Out, items, text};
use super::status::{Outcome, gault_status};
use super::values::{GAULT_TEXT_SIZE, gault_part_id, gault_vec2, inline_text};
use crate::{Command, PartDef};
use std::ffi::c_char;

/// Which gault_world_add_* made a part. Later releases may add kinds.
#[repr(C)]
pub enum gault_part_kind {
    GAULT_PART_SHAFT = 0,
    GAULT_PART_ENGINE = 1,
    GAULT_PART_CONVERTER = 2,
    GAULT_PART_CLUTCH = 3,
    GAULT_PART_GEAR = 4,
    GAULT_PART_GEARBOX = 5,
    GAULT_PART_DIFFERENTIAL = 6,
    GAULT_PART_BRAKE = 7,
    GAULT_PART_LINE = 8,
    GAULT_PART_TANK = 9,
    GAULT_PART_PUMP = 10,
    GAULT_PART_VALVE = 11,
    GAULT_PART_RELIEF_VALVE = 12,
    GAULT_PART_CHECK_VALVE = 13,
    GAULT_PART_CYLINDER = 14,
    GAULT_PART_HYDRAULIC_MOTOR = 15,
}

impl gault_part_kind {
    fn of(def: &PartDef) -> Self {
        match def {
            PartDef::Shaft(_) => Self::GAULT_PART_SHAFT,
            PartDef::Engine(_) => Self::GAULT_PART_ENGINE,
            PartDef::Converter(_) => Self::GAULT_PART_CONVERTER,
            PartDef::Clutch(_) => Self::GAULT_PART_CLUTCH,
            PartDef::Gear(_) => Self::GAULT_PART_GEAR,
            PartDef::Gearbox(_) => Self::GAULT_PART_GEARBOX,
            PartDef::Differential(_) => Self::GAULT_PART_DIFFERENTIAL,
            PartDef::Brake(_) => Self::GAULT_PART_BRAKE,
            PartDef::Line(_) => Self::GAULT_PART_LINE,
            PartDef::Tank(_) => Self::GAULT_PART_TANK,
            PartDef::Pump(_) => Self::GAULT_PART_PUMP,
            PartDef::Valve(_) => Self::GAULT_PART_VALVE,
            PartDef::ReliefValve(_) => Self::GAULT_PART_RELIEF_VALVE,
            PartDef::CheckValve(_) => Self::GAULT_PART_CHECK_VALVE,
            PartDef::Cylinder(_) => Self::GAULT_PART_CYLINDER,
            PartDef::HydraulicMotor(_) => Self::GAULT_PART_HYDRAULIC_MOTOR,
        }
    }
}

/// What never changes about a part.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_part_info {
    /// Empty if it has none.
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// A gault_part_kind.
    pub kind: i32,
    /// Always 0.
    pub reserved: i32,
}

/// The definition of one kind of part.
pub(super) trait Translate: Def {
    unsafe fn translate(self) -> Outcome<PartDef>;
}

pub(super) unsafe fn add<T: Translate>(
    world: *mut gault_world,
    name: *const c_char,
    def: *const T,
    part: *mut gault_part_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?.translate()?);
        Out::new("part", part)?.put(world.add_part(name, &def)?.into())
    })
}

pub(super) unsafe fn optional_name(key: &str, name: *const c_char) -> Outcome<Option<String>> {
    (!name.is_null()).then(|| text(key, name).map(Into::into)).transpose()
}

pub(super) unsafe fn names(
    key: &str,
    names: *const *const c_char,
    count: usize,
) -> Outcome<Vec<String>> {
    let name = |(number, &name)| text(format_args!("{key}[{number}]"), name).map(Into::into);
    (1usize..).zip(items(key, names, count)?).map(name).collect()
}

pub(super) unsafe fn curve(
    key: &str,
    points: *const gault_vec2,
    count: usize,
) -> Outcome<Vec<[f64; 2]>> {
    Ok(items(key, points, count)?.iter().map(|&point| point.into()).collect())
}

pub(super) unsafe fn command(
    value: f64,
    table: *const gault_command,
    count: usize,
) -> Outcome<Command> {
    Ok(match items("commands", table, count)? {
        [] => value.into(),
        table => Command::Table(table.iter().map(|point| [point.time, point.value]).collect()),
    })
}

/// Removes a part, and those that name it; so does removing a joint. A brake stays while it has
/// another shaft.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_remove_part(
    world: *mut gault_world,
    part: gault_part_id,
) -> gault_status {
    edit_world(world, |world| Ok(world.remove_part(part.into())?))
}

/// The part called `name`, of whatever kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_part(
    world: *const gault_world,
    name: *const c_char,
    part: *mut gault_part_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("part", part)?.put(world.find_part(text("name", name)?)?.into())
    })
}

/// Lists every part, in an order that depends only on how the world was built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_parts(
    world: *const gault_world,
    parts: *mut gault_part_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("parts", parts, capacity, count)?;
        buffer.fill(world.parts().count(), world.parts().map(Into::into))
    })
}

/// Its name and its kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_part_get_info(
    world: *const gault_world,
    part: gault_part_id,
    info: *mut gault_part_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let name = inline_text(world.part_name(part.into())?);
        let kind = gault_part_kind::of(world.part_def(part.into())?) as i32;
        Out::sized("info", info, size)?.put(gault_part_info { name, kind, reserved: 0 })
    })
}

/// Sets its one input: a throttle, an engagement, a gear, a lock, a stroke or an opening. It holds
/// until it is changed. A gear is rounded and must exist; the others saturate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_part_command(
    world: *mut gault_world,
    part: gault_part_id,
    value: f64,
) -> gault_status {
    with_world(world, |world| Ok(world.command_part(part.into(), value)?))
}

/// One of its signals by the last word of that one's name, such as "speed" or "pressure".
/// docs/power.md lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_part_get_value(
    world: *const gault_world,
    part: gault_part_id,
    quantity: *const c_char,
    value: *mut f64,
) -> gault_status {
    with_world(world, |world| {
        Out::new("value", value)?.put(world.part_value(part.into(), text("quantity", quantity)?)?)
    })
}
