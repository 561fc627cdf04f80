//! Frees, as the runtime is unloaded, what worker threads would leave behind.
//!
//! The pool's queues reclaim memory through crossbeam's one global collector, which nothing ever
//! drops: about 11 kB for each time that a host loads the library. The runtime has its own copy of
//! that global, so it alone knows when the last user has gone.

use gault::{Error, ErrorKind, Result};
use std::ffi::c_int;
use std::sync::{Mutex, Once, PoisonError};

/// How many permits there are; `None` once the collector is gone.
static PERMITS: Mutex<Option<usize>> = Mutex::new(Some(0));

/// Keeps the collector alive. It must outlive the threads that it was taken for.
pub(crate) struct ThreadPermit(());

impl ThreadPermit {
    pub fn new() -> Result<Self> {
        unsafe extern "C" {
            /// In a shared library, the function runs when that is unloaded.
            safe fn atexit(function: extern "C" fn()) -> c_int;
        }
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| _ = atexit(drop_collector));
        let mut permits = PERMITS.lock().unwrap_or_else(PoisonError::into_inner);
        let ending =
            || Error::new(ErrorKind::InvalidCall, "cannot start threads: the process is ending");
        *permits.as_mut().ok_or_else(ending)? += 1;
        Ok(Self(()))
    }
}

impl Drop for ThreadPermit {
    fn drop(&mut self) {
        let mut permits = PERMITS.lock().unwrap_or_else(PoisonError::into_inner);
        *permits = permits.map(|count| count - 1);
    }
}

/// Does nothing if the process ends with an instance still alive.
extern "C" fn drop_collector() {
    if let Ok(mut permits) = PERMITS.try_lock()
        && permits.take_if(|count| *count == 0).is_some()
    {
        // SAFETY: statics are never dropped, so this is the only drop. Only workers use the
        // collector; all have been joined, and no permit for another will be given.
        drop(unsafe { std::ptr::read(crossbeam_epoch::default_collector()) });
    }
}
