//! The world and its log.

use super::guard::shield;
use super::pointers::{borrow, destroy};
use super::signal_table::SignalTable;
use super::status::{Failure, Outcome, c_message, gault_status, gault_status::*, report};
use crate::World;
use std::cell::UnsafeCell;
use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};

/// Machines and ground, stepped together. Worlds are independent: any thread may use one, one
/// thread at a time, for const calls too.
pub struct gault_world {
    /// Whoever sets it has `hosted` to itself.
    busy: AtomicBool,
    hosted: UnsafeCell<Hosted>,
}

/// How much a message matters. Later releases may add levels.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum gault_log_level {
    /// A call on the world failed. The message is that of gault_last_error.
    GAULT_LOG_ERROR = 1,
    /// The run goes on, but perhaps not as you meant.
    GAULT_LOG_WARNING = 2,
    /// Never sent. It keeps the enum 32 bits wide under any compiler flags.
    #[allow(dead_code)]
    GAULT_LOG_FORCE_32_BITS = 0x7fffffff,
}

/// Takes a world's messages, on the caller's thread, just before the call that raised them returns.
/// `message` lasts until the callback returns, which it must: no exception, no longjmp. Its calls
/// on that world are refused.
pub type gault_log_callback =
    Option<unsafe extern "C" fn(user: *mut c_void, level: gault_log_level, message: *const c_char)>;

/// A world, and what the C API keeps beside it.
pub(super) struct Hosted {
    pub world: World,
    pub signals: SignalTable,
    pub log: (gault_log_callback, *mut c_void),
    /// Those that neither the callback nor the host has taken yet.
    warnings: Vec<String>,
    /// The message of the panic that ended its use.
    panic: Option<String>,
}

// SAFETY: the one raw pointer is the log's `user`, which only goes back to the host, and on the thread
// that called. `Claim::finish` does that, and a claim cannot leave its thread.
unsafe impl Send for Hosted where World: Send {}

/// A world that one call has to itself, until this is dropped.
pub(super) struct Claim<'a>(&'a gault_world);

impl gault_world {
    pub(super) fn new(world: World, warnings: &[String]) -> Self {
        let hosted = Hosted {
            world,
            signals: SignalTable::default(),
            log: (None, std::ptr::null_mut()),
            warnings: warnings.to_vec(),
            panic: None,
        };
        Self { busy: AtomicBool::new(false), hosted: UnsafeCell::new(hosted) }
    }
}

impl Claim<'_> {
    /// # Safety
    /// As for [`with_hosted`].
    pub unsafe fn new(name: impl Display, world: *const gault_world) -> Outcome<Self> {
        // SAFETY: this function's contract.
        let world = unsafe { borrow(&name, world) }?;
        if world.busy.swap(true, Ordering::Acquire) {
            let why = "is inside another call; use it from one thread at a time, \
                       and not from its log callback";
            return Err(Failure::new(GAULT_ERROR_BUSY, name, why));
        }
        Ok(Self(world))
    }

    pub fn hosted(&mut self) -> &mut Hosted {
        // SAFETY: `busy` keeps every other call out.
        unsafe { &mut *self.0.hosted.get() }
    }

    /// Tells the log how the call went.
    pub fn finish(&mut self, outcome: &Outcome) {
        self.hosted().log(outcome);
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.busy.store(false, Ordering::Release);
    }
}

impl Hosted {
    pub fn run(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if let Some(panic) = &self.panic {
            let why = format!("can only be destroyed, since {panic}");
            return Err(Failure::new(GAULT_ERROR_PANIC, "world", why));
        }
        shield(|| work(self)).inspect_err(|failure| {
            if failure.status == GAULT_ERROR_PANIC {
                self.panic = Some(failure.message.clone());
            }
        })
    }

    /// The warnings that wait to be taken, oldest first.
    pub fn warnings(&mut self) -> &mut Vec<String> {
        self.warnings.extend(self.world.take_warnings());
        &mut self.warnings
    }

    /// Runs outside the shield, so the host's code has the host's floating-point modes.
    fn log(&mut self, outcome: &Outcome) {
        let (Some(callback), user) = self.log else { return };
        // SAFETY: the host gave this function for this `user`, and the text is terminated.
        let send =
            |level, text: &str| unsafe { callback(user, level, c_message(text).as_ptr().cast()) };
        for warning in self.warnings().drain(..) {
            send(gault_log_level::GAULT_LOG_WARNING, &warning);
        }
        if let Err(failure) = outcome {
            send(gault_log_level::GAULT_LOG_ERROR, &failure.message);
        }
    }
}

/// Runs a call on a world and what is kept beside it.
///
/// # Safety
/// `world` is null, or was made by this library and not yet destroyed.
pub(super) unsafe fn with_hosted(
    world: *const gault_world,
    work: impl FnOnce(&mut Hosted) -> Outcome,
) -> gault_status {
    // SAFETY: this function's contract.
    report(unsafe { Claim::new("world", world) }.and_then(|mut claim| {
        let outcome = claim.hosted().run(work);
        claim.finish(&outcome);
        outcome
    }))
}

/// Runs a call that leaves the world with the objects that it had.
///
/// # Safety
/// As for [`with_hosted`].
pub(super) unsafe fn with_world(
    world: *const gault_world,
    work: impl FnOnce(&mut World) -> Outcome,
) -> gault_status {
    // SAFETY: the same contract.
    unsafe { with_hosted(world, |hosted| work(&mut hosted.world)) }
}

/// Runs a call that may change which signals the world has.
///
/// # Safety
/// As for [`with_hosted`].
pub(super) unsafe fn edit_world(
    world: *mut gault_world,
    work: impl FnOnce(&mut World) -> Outcome,
) -> gault_status {
    let edit = |hosted: &mut Hosted| {
        hosted.signals.forget();
        work(&mut hosted.world)
    };
    // SAFETY: the same contract.
    unsafe { with_hosted(world, edit) }
}

/// Frees a world, even one that panicked, unless it is inside a call.
///
/// # Safety
/// As for [`with_hosted`], and the caller gives the world up.
pub(super) unsafe fn destroy_world(world: *mut gault_world) -> Outcome {
    if !world.is_null() {
        // SAFETY: this function's contract. The world stays busy to its end.
        std::mem::forget(unsafe { Claim::new("world", world) }?);
    }
    // SAFETY: as above, and no other call is using it.
    unsafe { destroy("world", world) }
}
