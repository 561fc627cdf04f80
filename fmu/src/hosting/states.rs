//! Saving, restoring and serialising states.
//!
//! # Safety
//! Each function has the contract of the standard's that `call` names.

use super::abi::{Component, FmuState, Status};
use super::arguments::{items, result, room, variable};
use super::slave::with_slave;
use gault::Error;
use std::ptr;

pub(crate) unsafe fn get(component: Component, call: &str, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, call, |slave| {
            let handle = variable("FMUstate", handle)?;
            if handle.is_null() {
                *handle = slave.states.add(slave.instance.state());
            } else {
                slave.states.find(*handle)?.replace(slave.instance.state());
            }
            Ok(())
        })
    }
}

pub(crate) unsafe fn set(component: Component, call: &str, handle: FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, call, |slave| {
            slave.instance.restore(slave.states.find(handle)?.state.clone())
        })
    }
}

pub(crate) unsafe fn free(component: Component, call: &str, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, call, |slave| {
            if let Some(handle) = handle.as_mut().filter(|handle| !handle.is_null()) {
                slave.states.remove(*handle)?;
                *handle = ptr::null_mut();
            }
            Ok(())
        })
    }
}

pub(crate) unsafe fn size(
    component: Component,
    call: &str,
    handle: FmuState,
    size: *mut usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, call, |slave| {
            result("size", size)?.write(slave.states.find(handle)?.bytes().len());
            Ok(())
        })
    }
}

pub(crate) unsafe fn serialize(
    component: Component,
    call: &str,
    handle: FmuState,
    buffer: *mut u8,
    size: usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, call, |slave| {
            let held = slave.states.find(handle)?;
            let bytes = held.bytes();
            if size < bytes.len() {
                let why = format!("is {size}; the state needs {} bytes", bytes.len());
                return Err(Error::invalid("size", why));
            }
            room("serializedState", buffer, bytes.len())?.write_copy_of_slice(bytes);
            held.forget_bytes();
            Ok(())
        })
    }
}

/// The standard does not say that the handle is null on the way in. If it is one of this
/// instance's, its state is replaced.
pub(crate) unsafe fn deserialize(
    component: Component,
    call: &str,
    buffer: *const u8,
    size: usize,
    handle: *mut FmuState,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, call, |slave| {
            let handle = variable("FMUstate", handle)?;
            let state = slave.instance.read_state(items("serializedState", buffer, size)?)?;
            match slave.states.find(*handle) {
                Ok(held) => held.replace(state),
                Err(_) => *handle = slave.states.add(state),
            }
            Ok(())
        })
    }
}
