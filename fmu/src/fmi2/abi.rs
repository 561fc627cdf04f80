//! The types and constants of `fmi2TypesPlatform.h` and `fmi2FunctionTypes.h`.

use std::ffi::{c_char, c_int, c_uint, c_void};

pub type Component = *mut c_void;
pub type FmuState = *mut c_void;
pub type Reference = c_uint;
pub type Boolean = c_int;
pub type Text = *const c_char;
pub type Status = c_uint;
pub type StatusKind = c_uint;
pub type FmuType = c_uint;

pub const OK: Status = 0;
pub const WARNING: Status = 1;
pub const DISCARD: Status = 2;
pub const ERROR: Status = 3;

pub const CO_SIMULATION: FmuType = 1;

pub const LAST_SUCCESSFUL_TIME: StatusKind = 2;
pub const TERMINATED: StatusKind = 3;

/// Takes the environment, the instance's name, a status, a category and a `printf` format.
pub type LogFunction = unsafe extern "C" fn(*mut c_void, Text, Status, Text, Text, ...);

#[repr(C)]
pub struct Callbacks {
    pub logger: Option<LogFunction>,
    pub allocate_memory: Option<unsafe extern "C" fn(usize, usize) -> *mut c_void>,
    pub free_memory: Option<unsafe extern "C" fn(*mut c_void)>,
    pub step_finished: Option<unsafe extern "C" fn(*mut c_void, Status)>,
    pub environment: *mut c_void,
}
