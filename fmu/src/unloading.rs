//! Frees, as the runtime is unloaded, what worker threads would leave behind.
//!
//! The pool's queues reclaim memory through crossbeam's one global collector, which nothing ever
//! drops: about 11 kB for each time that a host loads the library. The runtime has its own copy of
//! that global, so it alone knows when the last user has gone.

use gault::{Error, ErrorKind, Result};
use std::sync::{Mutex, Once, PoisonError};

/// How many permits there are; `None` once the collector is gone.
static PERMITS: Mutex<Option<usize>> = Mutex::new(Some(0));

/// Keeps the collector alive. It must outlive the threads that it was taken for.
pub(crate) struct ThreadPermit(());

impl ThreadPermit {
    pub fn new() -> Result<Self> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(drop_collector_on_unloading);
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

/// Not by `atexit`: a library that Zig has linked would leave its function in glibc's list as it
/// is unloaded, and the host would crash as it ends.
#[cfg(target_os = "linux")]
fn drop_collector_on_unloading() {
    use std::sync::atomic::{AtomicBool, Ordering};
    static IS_NEEDED: AtomicBool = AtomicBool::new(false);
    extern "C" fn finish() {
        if IS_NEEDED.load(Ordering::Relaxed) {
            drop_collector();
        }
    }
    #[used]
    #[unsafe(link_section = ".fini_array")]
    static FINISH: extern "C" fn() = finish;
    IS_NEEDED.store(true, Ordering::Relaxed);
}

#[cfg(not(target_os = "linux"))]
fn drop_collector_on_unloading() {
    unsafe extern "C" {
        /// In a shared library, the function runs when that is unloaded.
        safe fn atexit(function: extern "C" fn()) -> std::ffi::c_int;
    }
    atexit(drop_collector);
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
