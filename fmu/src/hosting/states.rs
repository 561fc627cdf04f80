//! Saving, restoring and serialising states.

use super::abi::{Component, FmuState, Status};
use super::arguments::{items, result, room, variable};
use super::slave::with_slave;
use gault::Error;
use std::ffi::c_char;
use std::ptr;

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetFMUstate(component: Component, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2GetFMUstate", |slave| {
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

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetFMUstate(component: Component, handle: FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2SetFMUstate", |slave| {
            slave.instance.restore(slave.states.find(handle)?.state.clone())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2FreeFMUstate(component: Component, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2FreeFMUstate", |slave| {
            if let Some(handle) = handle.as_mut().filter(|handle| !handle.is_null()) {
                slave.states.remove(*handle)?;
                *handle = ptr::null_mut();
            }
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SerializedFMUstateSize(
    component: Component,
    handle: FmuState,
    size: *mut usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2SerializedFMUstateSize", |slave| {
            result("size", size)?.write(slave.states.find(handle)?.bytes().len());
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SerializeFMUstate(
    component: Component,
    handle: FmuState,
    buffer: *mut c_char,
    size: usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2SerializeFMUstate", |slave| {
            let held = slave.states.find(handle)?;
            let bytes = held.bytes();
            if size < bytes.len() {
                let why = format!("is {size}; the state needs {} bytes", bytes.len());
                return Err(Error::invalid("size", why));
            }
            room("serializedState", buffer.cast(), bytes.len())?.write_copy_of_slice(bytes);
            held.forget_bytes();
            Ok(())
        })
    }
}

/// The standard does not say that the handle is null on the way in. If it is one of this
/// instance's, its state is replaced.
#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2DeSerializeFMUstate(
    component: Component,
    buffer: *const c_char,
    size: usize,
    handle: *mut FmuState,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2DeSerializeFMUstate", |slave| {
            let handle = variable("FMUstate", handle)?;
            let state =
                slave.instance.read_state(items("serializedState", buffer.cast(), size)?)?;
            match slave.states.find(*handle) {
                Ok(held) => held.replace(state),
                Err(_) => *handle = slave.states.add(state),
            }
            Ok(())
        })
    }
}
