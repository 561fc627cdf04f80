//! The types and constants of `fmi2TypesPlatform.h` and `fmi2FunctionTypes.h`.

pub use crate::hosting::abi::*;
use std::ffi::{c_int, c_uint, c_void};

pub type Boolean = c_int;
pub type StatusKind = c_uint;
pub type FmuType = c_uint;

pub const CO_SIMULATION: FmuType = 1;

pub const LAST_SUCCESSFUL_TIME: StatusKind = 2;
pub const TERMINATED: StatusKind = 3;

#[repr(C)]
pub struct Callbacks {
    pub logger: Option<LogFormat>,
    pub allocate_memory: Option<unsafe extern "C" fn(usize, usize) -> *mut c_void>,
    pub free_memory: Option<unsafe extern "C" fn(*mut c_void)>,
    pub step_finished: Option<unsafe extern "C" fn(*mut c_void, Status)>,
    pub environment: *mut c_void,
}
