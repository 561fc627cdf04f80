//! Getting and setting variables, of which the time is one and a probe's heights are an array.

use super::abi::{Component, Reference, Status};
use crate::hosting::arguments::{items, room};
use crate::hosting::slave::with_slave;
use crate::variables::{Shape, TIME, Type, Variables};
use gault::{Error, ErrorKind, Result};

/// The references of the single numbers that `references` stand for, of which the host has `count`.
fn elements(
    variables: &Variables,
    kind: Type,
    references: &[Reference],
    count: usize,
) -> Result<Vec<Reference>> {
    let length = |reference| {
        if (reference, kind) == (TIME, Type::Real) {
            return Ok(1);
        }
        let variable = &variables[variables.place(reference, kind)?];
        match variable.shape {
            Shape::Scalar => Ok(1),
            Shape::Grid([rows, columns]) => Ok(rows * columns),
            Shape::InGrid => {
                let why = format!(
                    "value reference {reference} is unknown; {} is part of an array",
                    variable.name
                );
                Err(Error::new(ErrorKind::NotFound, why))
            }
        }
    };
    let needed: usize = references.iter().map(|&reference| length(reference)).sum::<Result<_>>()?;
    if needed != count {
        return Err(Error::invalid("nValues", format!("is {count}; the variables hold {needed}")));
    }
    let all = |&first| (first..).take(length(first).unwrap_or(0));
    Ok(references.iter().flat_map(all).collect())
}

/// # Safety
/// The standard's contract.
unsafe fn get<T>(
    component: Component,
    call: &str,
    (kind, convert): (Type, fn(f64) -> T),
    (references, count): (*const Reference, usize),
    (values, value_count): (*mut T, usize),
) -> Status {
    // SAFETY: the caller's promise.
    unsafe {
        with_slave(component, call, |slave| {
            let (instance, references) =
                (&mut slave.instance, items("valueReferences", references, count)?);
            let values = room("values", values, value_count)?;
            // A refused call writes nothing.
            let numbers = (elements(instance.variables(), kind, references, value_count)?
                .into_iter())
            .map(|reference| match reference {
                TIME => Ok(instance.time()),
                _ => instance.get(kind, reference),
            })
            .collect::<Result<Vec<_>>>()?;
            for (value, number) in values.iter_mut().zip(numbers) {
                value.write(convert(number));
            }
            Ok(())
        })
    }
}

/// # Safety
/// The standard's contract.
unsafe fn set<T: Copy + Into<f64>>(
    component: Component,
    call: &str,
    kind: Type,
    (references, count): (*const Reference, usize),
    (values, value_count): (*const T, usize),
) -> Status {
    // SAFETY: the caller's promise.
    unsafe {
        with_slave(component, call, |slave| {
            let references = items("valueReferences", references, count)?;
            let references = elements(slave.instance.variables(), kind, references, value_count)?;
            if references.contains(&TIME) {
                let why = "is the independent variable; it cannot be set";
                return Err(Error::new(ErrorKind::InvalidCall, why).within("time"));
            }
            let values = items("values", values, value_count)?.iter().map(|&value| value.into());
            slave.instance.set(kind, references.iter().copied().zip(values))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3GetFloat64(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *mut f64,
    value_count: usize,
) -> Status {
    let (references, values) = ((references, count), (values, value_count));
    // SAFETY: the standard's contract.
    unsafe { get(component, "fmi3GetFloat64", (Type::Real, |number| number), references, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3SetFloat64(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *const f64,
    value_count: usize,
) -> Status {
    let (references, values) = ((references, count), (values, value_count));
    // SAFETY: the standard's contract.
    unsafe { set(component, "fmi3SetFloat64", Type::Real, references, values) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3GetInt32(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *mut i32,
    value_count: usize,
) -> Status {
    let (references, values) = ((references, count), (values, value_count));
    // SAFETY: the standard's contract.
    unsafe {
        get(component, "fmi3GetInt32", (Type::Integer, |number| number as i32), references, values)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3SetInt32(
    component: Component,
    references: *const Reference,
    count: usize,
    values: *const i32,
    value_count: usize,
) -> Status {
    let (references, values) = ((references, count), (values, value_count));
    // SAFETY: the standard's contract.
    unsafe { set(component, "fmi3SetInt32", Type::Integer, references, values) }
}
