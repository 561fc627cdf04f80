//! Getting and setting variables.

use super::abi::{Boolean, Component, Reference, Status, Text};
use crate::hosting::arguments::{items, room};
use crate::hosting::slave::with_slave;
use crate::variables::Type;
use std::ffi::c_int;

/// The C type that carries the variables of one [`Type`].
struct Carrier<T> {
    kind: Type,
    from_number: fn(f64) -> T,
    to_number: fn(T) -> f64,
}

const REAL: Carrier<f64> =
    Carrier { kind: Type::Real, from_number: |value| value, to_number: |value| value };
const INTEGER: Carrier<c_int> =
    Carrier { kind: Type::Integer, from_number: |value| value as c_int, to_number: f64::from };
// No variable has these types, so every reference is refused before a value is converted.
const BOOLEAN: Carrier<Boolean> = Carrier { kind: Type::Boolean, ..INTEGER };
const STRING: Carrier<Text> =
    Carrier { kind: Type::String, from_number: |_| c"".as_ptr(), to_number: |_| 0.0 };

impl<T: Copy> Carrier<T> {
    /// # Safety
    /// The standard's contract.
    unsafe fn get(
        &self,
        component: Component,
        call: &str,
        references: *const Reference,
        count: usize,
        values: *mut T,
    ) -> Status {
        // SAFETY: the caller's promise.
        unsafe {
            with_slave(component, call, |slave| {
                let (references, values) =
                    (items("vr", references, count)?, room("value", values, count)?);
                // A refused call writes nothing.
                for &reference in references {
                    slave.instance.variables().place(reference, self.kind)?;
                }
                let numbers =
                    references.iter().map(|&reference| slave.instance.get(self.kind, reference));
                for (value, number) in
                    values.iter_mut().zip(numbers.collect::<gault::Result<Vec<_>>>()?)
                {
                    value.write((self.from_number)(number));
                }
                Ok(())
            })
        }
    }

    /// # Safety
    /// The standard's contract.
    unsafe fn set(
        &self,
        component: Component,
        call: &str,
        references: *const Reference,
        count: usize,
        values: *const T,
    ) -> Status {
        // SAFETY: the caller's promise.
        unsafe {
            with_slave(component, call, |slave| {
                let references = items("vr", references, count)?.iter().copied();
                let values = items("value", values, count)?.iter().copied().map(self.to_number);
                slave.instance.set(self.kind, references.zip(values))
            })
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetReal(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *mut f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { REAL.get(component, "fmi2GetReal", references, count, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetInteger(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *mut c_int,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { INTEGER.get(component, "fmi2GetInteger", references, count, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetBoolean(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *mut Boolean,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { BOOLEAN.get(component, "fmi2GetBoolean", references, count, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetString(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *mut Text,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { STRING.get(component, "fmi2GetString", references, count, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetReal(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *const f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { REAL.set(component, "fmi2SetReal", references, count, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetInteger(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *const c_int,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { INTEGER.set(component, "fmi2SetInteger", references, count, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetBoolean(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *const Boolean,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { BOOLEAN.set(component, "fmi2SetBoolean", references, count, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetString(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *const Text,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { STRING.set(component, "fmi2SetString", references, count, values) }
}
