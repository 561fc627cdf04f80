//! Saving, restoring and serialising states.

use super::abi::{Component, FmuState, Status};
use crate::hosting::states;
use std::ffi::c_char;

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetFMUstate(component: Component, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::get(component, "fmi2GetFMUstate", handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetFMUstate(component: Component, handle: FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::set(component, "fmi2SetFMUstate", handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2FreeFMUstate(component: Component, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::free(component, "fmi2FreeFMUstate", handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SerializedFMUstateSize(
    component: Component,
    handle: FmuState,
    size: *mut usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::size(component, "fmi2SerializedFMUstateSize", handle, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SerializeFMUstate(
    component: Component,
    handle: FmuState,
    buffer: *mut c_char,
    size: usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::serialize(component, "fmi2SerializeFMUstate", handle, buffer.cast(), size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2DeSerializeFMUstate(
    component: Component,
    buffer: *const c_char,
    size: usize,
    handle: *mut FmuState,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        states::deserialize(component, "fmi2DeSerializeFMUstate", buffer.cast(), size, handle)
    }
}
