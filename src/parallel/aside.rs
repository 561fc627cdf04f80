//! Running work on a thread of its own, so that it leaves nothing on the host's.
//!
//! Starting a Rust thread gives the thread that starts it a thread-local with a destructor. glibc
//! then keeps the library mapped until that thread ends, and a host that unloads and replaces it
//! would go on running the old code. So workers are started from a bare POSIX thread.

use crate::error::Result;

/// Runs `work` on a thread that has ended by the time this returns.
#[cfg(target_os = "linux")]
pub(super) fn run(work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    use crate::error::{Error, ErrorKind};
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::{io, ptr};

    type Job<'a> = &'a mut (dyn FnMut() + Send);

    extern "C" fn start(job: *mut c_void) -> *mut c_void {
        // SAFETY: `run` passes a `Job`, and does not touch it again before this thread has ended.
        unsafe { (*job.cast::<Job<'_>>())() };
        ptr::null_mut()
    }

    let (mut work, mut outcome) = (Some(work), None);
    let mut job: Job<'_> =
        &mut || outcome = work.take().map(|work| catch_unwind(AssertUnwindSafe(work)));
    let mut thread = MaybeUninit::uninit();
    // SAFETY: the thread is joined while `job` is alive, and only if it was started.
    let code = unsafe {
        match libc::pthread_create(thread.as_mut_ptr(), ptr::null(), start, (&raw mut job).cast()) {
            0 => libc::pthread_join(thread.assume_init(), ptr::null_mut()),
            code => code,
        }
    };
    let Some(outcome) = outcome else {
        let why = format!("cannot start a thread: {}", io::Error::from_raw_os_error(code));
        return Err(Error::new(ErrorKind::Limit, why));
    };
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Only glibc is known to need the detour.
#[cfg(not(target_os = "linux"))]
pub(super) fn run(work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    work()
}
