//! The types of `fmi3PlatformTypes.h` and `fmi3FunctionTypes.h`.

pub use crate::hosting::abi::*;
use std::ffi::{c_uint, c_void};

pub type DependencyKind = c_uint;
pub type IntervalQualifier = c_uint;

pub type IntermediateUpdate =
    unsafe extern "C" fn(*mut c_void, f64, bool, bool, bool, bool, *mut bool, *mut f64);
pub type ClockUpdate = unsafe extern "C" fn(*mut c_void);
pub type Preemption = unsafe extern "C" fn();
