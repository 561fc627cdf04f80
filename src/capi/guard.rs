//! The one way in: our floating-point modes, and no panic out or on the host's terminal.

use super::status::{Failure, Outcome, gault_status, report, terminated};
use crate::parallel::FloatMode;
use std::any::Any;
use std::cell::Cell;
use std::ffi::CStr;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::OnceLock;
use std::thread;

type Hook = Box<dyn Fn(&PanicHookInfo<'_>) + Send + Sync>;

/// For panics that are not ours, where a Rust program shares its standard library with us. It is
/// kept here rather than captured, so that our hook allocates nothing for an unload to leak.
static OTHER_HOOK: OnceLock<Hook> = OnceLock::new();

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
    /// Where in the source this thread panicked.
    static PLACE: Cell<Option<[u8; 128]>> = const { Cell::new(None) };
}

/// Runs a call that has no world.
pub(super) fn guard(work: impl FnOnce() -> Outcome) -> gault_status {
    report(shield(work))
}

/// Runs `work` in our floating-point modes, and turns a panic into a failure.
pub(super) fn shield<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let _mode = FloatMode::enter();
    let outer = GUARDED.replace(true);
    let caught = panic::catch_unwind(AssertUnwindSafe(|| {
        install_hook();
        work()
    }));
    GUARDED.set(outer);
    caught.unwrap_or_else(|payload| Err(describe(&*payload)))
}

fn install_hook() {
    // Hooks cannot be changed from a destructor that a Rust host's own panic is running.
    if !thread::panicking() {
        OTHER_HOOK.get_or_init(|| {
            let other = panic::take_hook();
            panic::set_hook(Box::new(hook));
            other
        });
    }
}

fn hook(info: &PanicHookInfo<'_>) {
    // A worker's panic is passed on to the thread that called us.
    let is_worker = || thread::current().name().is_some_and(|name| name.starts_with("gault-"));
    if GUARDED.get() {
        PLACE.set(info.location().map(|place| terminated(&format!(" at {place}"))));
    } else if let Some(other) = OTHER_HOOK.get().filter(|_| !is_worker()) {
        other(info);
    }
}

fn describe(payload: &(dyn Any + Send)) -> Failure {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause is known");
    let place = PLACE.take().unwrap_or([0; _]);
    let place = CStr::from_bytes_until_nul(&place).unwrap_or_default().to_string_lossy();
    let message = format!("{} met a bug of its own{place}: {cause}", crate::VERSION);
    Failure::new(gault_status::GAULT_ERROR_PANIC, "gault", message)
}
