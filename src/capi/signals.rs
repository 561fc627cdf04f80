//! Signals: numbers by the names that they have in signals.csv and in an FMU.

use super::handle::{Hosted, gault_world, with_hosted};
use super::pointers::{Buffer, Out, items, numbers_mut, text};
use super::signal_table::Indexed;
use super::status::{Outcome, gault_status};
use super::values::{GAULT_TEXT_SIZE, inline_text, item_at};
use crate::Signal;
use std::ffi::c_char;

/// Names a signal of one world, for as long as its object lasts, whatever else comes and goes.
/// It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_signal_id {
    pub object: u64,
    pub part: u64,
}

impl gault_signal_id {
    pub(super) fn at(table: &Indexed, index: usize) -> Self {
        let (object, part) = table.id_at(index);
        Self { object, part }
    }

    fn resolve(self, table: &Indexed) -> Outcome<&Signal> {
        table.resolve("signal", (self.object, self.part))
    }
}

/// The signals that `ids` name. Every id is checked before any is used.
fn resolve_all<'a>(
    table: &'a Indexed,
    ids: &'a [gault_signal_id],
) -> Outcome<impl Iterator<Item = &'a Signal> + Clone> {
    let signals = ids
        .iter()
        .zip(1usize..)
        .map(|(id, number)| table.resolve(format_args!("signals[{number}]"), (id.object, id.part)));
    signals.clone().try_for_each(|signal| signal.map(drop))?;
    Ok(signals.flatten())
}

/// What a signal is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_signal_info {
    /// Such as "blade.force[1]".
    pub name: [c_char; GAULT_TEXT_SIZE],
    /// In Modelica's notation, such as "m/s", "N.m" or "1".
    pub unit: [c_char; GAULT_TEXT_SIZE],
    pub description: [c_char; GAULT_TEXT_SIZE],
    /// 1 if the host sets it, or 0.
    pub is_input: i32,
    /// Always 0.
    pub reserved: i32,
}

/// The signal called `name`, such as "blade.force[1]".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_signal(
    world: *const gault_world,
    name: *const c_char,
    signal: *mut gault_signal_id,
) -> gault_status {
    with_hosted(world, |hosted| {
        let table = hosted.signals.current(&hosted.world);
        let index = table.signals.find(text("name", name)?)?;
        Out::new("signal", signal)?.put(gault_signal_id::at(table, index))
    })
}

/// Lists the signals that the world has now: those of each named body, terrain and probe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_signals(
    world: *const gault_world,
    signals: *mut gault_signal_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_hosted(world, |hosted| {
        let table = hosted.signals.current(&hosted.world);
        let ids = (0..table.signals.len()).map(|index| gault_signal_id::at(table, index));
        Buffer::new("signals", signals, capacity, count)?.fill(ids.len(), ids)
    })
}

/// The signal at `index`, from 0, in that list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_get_signal_at(
    world: *const gault_world,
    index: usize,
    signal: *mut gault_signal_id,
) -> gault_status {
    with_hosted(world, |hosted| {
        let table = hosted.signals.current(&hosted.world);
        item_at(&table.signals, index)?;
        Out::new("signal", signal)?.put(gault_signal_id::at(table, index))
    })
}

/// Its name, unit and meaning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_signal_get_info(
    world: *const gault_world,
    signal: gault_signal_id,
    info: *mut gault_signal_info,
    size: usize,
) -> gault_status {
    with_hosted(world, |hosted| {
        let signal = signal.resolve(hosted.signals.current(&hosted.world))?;
        Out::sized("info", info, size)?.put(gault_signal_info {
            name: inline_text(signal.name()),
            unit: inline_text(signal.unit()),
            description: inline_text(signal.description()),
            is_input: signal.is_input().into(),
            reserved: 0,
        })
    })
}

/// An output's value after the last step, or an input's for the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_signal_get(
    world: *const gault_world,
    signal: gault_signal_id,
    value: *mut f64,
) -> gault_status {
    with_hosted(world, |Hosted { world, signals, .. }| {
        Out::new("value", value)?.put(signal.resolve(signals.current(world))?.get(world)?)
    })
}

/// Sets an input for the next step. A quaternion may pass through zero as its parts are set; only
/// the step refuses one that stays there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_signal_set(
    world: *mut gault_world,
    signal: gault_signal_id,
    value: f64,
) -> gault_status {
    with_hosted(world, |Hosted { world, signals, .. }| {
        Ok(signal.resolve(signals.current(world))?.set(world, value)?)
    })
}

/// Gets the values of `count` signals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_read_signals(
    world: *const gault_world,
    signals: *const gault_signal_id,
    values: *mut f64,
    count: usize,
) -> gault_status {
    with_hosted(world, |Hosted { world, signals: table, .. }| {
        let signals = resolve_all(table.current(world), items("signals", signals, count)?)?;
        for (value, signal) in numbers_mut("values", values, count)?.iter_mut().zip(signals) {
            *value = signal.get(world)?;
        }
        Ok(())
    })
}

/// Sets `count` inputs, all or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_write_signals(
    world: *mut gault_world,
    signals: *const gault_signal_id,
    values: *const f64,
    count: usize,
) -> gault_status {
    with_hosted(world, |Hosted { world, signals: table, .. }| {
        let signals = resolve_all(table.current(world), items("signals", signals, count)?)?;
        let mut inputs = signals.zip(items("values", values, count)?);
        // Each value is tried and taken back first, so that a refusal leaves none of them set.
        for (signal, value) in inputs.clone() {
            let before = signal.get(world)?;
            signal.set(world, *value)?;
            signal.set(world, before)?;
        }
        Ok(inputs.try_for_each(|(signal, value)| signal.set(world, *value))?)
    })
}

/// As gault_world_step, while each of `count` inputs changes at its rate, in its unit per second.
/// A coupled body without a mass takes the rates of its velocities as its acceleration, or those of
/// its pose as its velocity if that is all that you give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_step_with_rates(
    world: *mut gault_world,
    duration: f64,
    signals: *const gault_signal_id,
    rates: *const f64,
    count: usize,
) -> gault_status {
    with_hosted(world, |Hosted { world, signals: table, .. }| {
        let signals = resolve_all(table.current(world), items("signals", signals, count)?)?;
        let rates: Vec<_> = signals.zip(items("rates", rates, count)?.iter().copied()).collect();
        Ok(world.step_with_rates(duration, &rates)?)
    })
}
