//! The types and constants that are the same in both versions of the standard.

use std::ffi::{c_char, c_uint, c_void};

pub type Component = *mut c_void;
pub type FmuState = *mut c_void;
pub type Reference = c_uint;
pub type Text = *const c_char;
pub type Status = c_uint;

pub const OK: Status = 0;
pub const WARNING: Status = 1;
pub const DISCARD: Status = 2;
pub const ERROR: Status = 3;

/// FMI 2's. Takes the environment, the instance's name, a status, a category and a `printf` format.
pub type LogFormat = unsafe extern "C" fn(*mut c_void, Text, Status, Text, Text, ...);
/// FMI 3's. Takes the environment, a status, a category and the message.
pub type LogMessage = unsafe extern "C" fn(*mut c_void, Status, Text, Text);
