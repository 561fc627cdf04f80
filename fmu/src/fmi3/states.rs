//! Saving, restoring and serialising states.

use super::abi::{Component, FmuState, Status};
use crate::hosting::states;

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3GetFMUState(component: Component, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::get(component, "fmi3GetFMUState", handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3SetFMUState(component: Component, handle: FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::set(component, "fmi3SetFMUState", handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3FreeFMUState(component: Component, handle: *mut FmuState) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::free(component, "fmi3FreeFMUState", handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3SerializedFMUStateSize(
    component: Component,
    handle: FmuState,
    size: *mut usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::size(component, "fmi3SerializedFMUStateSize", handle, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3SerializeFMUState(
    component: Component,
    handle: FmuState,
    buffer: *mut u8,
    size: usize,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::serialize(component, "fmi3SerializeFMUState", handle, buffer, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3DeserializeFMUState(
    component: Component,
    buffer: *const u8,
    size: usize,
    handle: *mut FmuState,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { states::deserialize(component, "fmi3DeserializeFMUState", buffer, size, handle) }
}
