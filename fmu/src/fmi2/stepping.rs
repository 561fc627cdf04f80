//! Stepping, asking how a step went, and the parts of the standard that this FMU does without.

use super::abi::{self, Boolean, Component, Reference, Status, StatusKind, Text};
use crate::hosting::arguments::{items, result};
use crate::hosting::slave::{unsupported, with_slave};
use crate::instance::Instance;
use std::ffi::c_int;

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2DoStep(
    component: Component,
    time: f64,
    duration: f64,
    _no_earlier_state: Boolean,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { with_slave(component, "fmi2DoStep", |slave| slave.instance.step(time, duration)) }
}

/// Writes the `answer` to a status query that `is_known`.
///
/// # Safety
/// The standard's contract.
unsafe fn report<T>(
    component: Component,
    call: &str,
    is_known: bool,
    value: *mut T,
    answer: fn(&Instance) -> T,
) -> Status {
    if !is_known {
        return no_answer(component);
    }
    // SAFETY: the caller's promise.
    unsafe {
        with_slave(component, call, |slave| {
            result("value", value)?.write(answer(&slave.instance));
            Ok(())
        })
    }
}

fn no_answer(component: Component) -> Status {
    if component.is_null() { abi::ERROR } else { abi::DISCARD }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetRealStatus(
    component: Component,
    kind: StatusKind,
    value: *mut f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        report(
            component,
            "fmi2GetRealStatus",
            kind == abi::LAST_SUCCESSFUL_TIME,
            value,
            Instance::time,
        )
    }
}

/// The FMU never asks to end a simulation.
#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetBooleanStatus(
    component: Component,
    kind: StatusKind,
    value: *mut Boolean,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { report(component, "fmi2GetBooleanStatus", kind == abi::TERMINATED, value, |_| 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetStatus(
    component: Component,
    _kind: StatusKind,
    _value: *mut Status,
) -> Status {
    no_answer(component)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetIntegerStatus(
    component: Component,
    _kind: StatusKind,
    _value: *mut c_int,
) -> Status {
    no_answer(component)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetStringStatus(
    component: Component,
    _kind: StatusKind,
    _value: *mut Text,
) -> Status {
    no_answer(component)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2CancelStep(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe { unsupported(component, "fmi2CancelStep", "a step is over when fmi2DoStep returns") }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetRealInputDerivatives(
    component: Component,
    references: *const Reference,
    count: usize,
    orders: *const c_int,
    values: *const f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2SetRealInputDerivatives", |slave| {
            let (references, orders) =
                (items("vr", references, count)?, items("order", orders, count)?);
            slave.instance.set_derivatives(references, orders, items("value", values, count)?)
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetRealOutputDerivatives(
    component: Component,
    _references: *const Reference,
    _count: usize,
    _orders: *const c_int,
    _values: *mut f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { unsupported(component, "fmi2GetRealOutputDerivatives", "outputs have no derivatives") }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetDirectionalDerivative(
    component: Component,
    _unknowns: *const Reference,
    _unknown_count: usize,
    _knowns: *const Reference,
    _known_count: usize,
    _seed: *const f64,
    _values: *mut f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { unsupported(component, "fmi2GetDirectionalDerivative", "outputs have no derivatives") }
}
