//! What a component points to, and the one guard that every call passes.

use super::abi::{self, Component, Status, Text};
use super::arguments::{items, text};
use super::held::HeldStates;
use super::logger::Logger;
use crate::RUNTIME_MARK;
use crate::instance::Instance;
use crate::log::Category;
use gault::{Error, ErrorKind, FloatMode, Result};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub(crate) struct Slave {
    pub instance: Instance,
    logger: Logger,
    pub states: HeldStates,
}

impl Slave {
    /// Logs the engine's warnings, and says whether there were any.
    fn log_warnings(&mut self, call: &str) -> bool {
        let warnings = self.instance.take_warnings();
        for warning in &warnings {
            self.logger.log(Category::Warning, call, warning);
        }
        !warnings.is_empty()
    }
}

/// Why a call did not succeed, in words for the log.
enum Failure {
    Refused(String),
    Panicked(String),
}

impl Failure {
    fn log(&self, logger: &Logger, call: &str) {
        let (Self::Refused(message) | Self::Panicked(message)) = self;
        logger.log(Category::Error, call, message);
    }
}

/// Runs `work` in the standard floating-point modes, and stops any panic. Callers log afterwards,
/// so that the host's logger runs in the host's modes.
fn guard<T>(work: impl FnOnce() -> Result<T>) -> std::result::Result<T, Failure> {
    // The runtime has its own copy of Rust's library, so this hook is not that of a Rust host.
    static SILENCE: Once = Once::new();
    if !cfg!(test) {
        SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    }
    let _mode = FloatMode::enter();
    let refused = |error: gault::Error| Failure::Refused(error.to_string());
    panic::catch_unwind(AssertUnwindSafe(|| work().map_err(refused))).unwrap_or_else(|payload| {
        let cause = payload.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::Panicked(format!("a bug in {RUNTIME_MARK}: {cause}")))
    })
}

/// Does the `work` of the FMI function `call`, and logs whatever goes wrong.
///
/// # Safety
/// `component` is null or alive, and no other thread is using it.
pub(crate) unsafe fn with_slave(
    component: Component,
    call: &str,
    work: impl FnOnce(&mut Slave) -> Result<()>,
) -> Status {
    // SAFETY: the caller's promise.
    let Some(slave) = (unsafe { component.cast::<Slave>().as_mut() }) else {
        return abi::ERROR;
    };
    let outcome = guard(|| work(slave));
    let warned = slave.log_warnings(call);
    let Err(failure) = outcome else {
        return if warned { abi::WARNING } else { abi::OK };
    };
    if let Failure::Panicked(_) = failure {
        slave.instance.fail();
    }
    failure.log(&slave.logger, call);
    abi::ERROR
}

/// A component around what `make` gives, or null with the reason logged.
pub(crate) fn instantiate(
    call: &str,
    logger: Logger,
    make: impl FnOnce() -> Result<Instance>,
) -> Component {
    match guard(make) {
        Ok(instance) => {
            let mut slave = Box::new(Slave { instance, logger, states: HeldStates::default() });
            slave.log_warnings(call);
            Box::into_raw(slave).cast()
        }
        Err(failure) => {
            failure.log(&logger, call);
            std::ptr::null_mut()
        }
    }
}

/// Also joins the instance's threads, and frees the states that the host still holds.
///
/// # Safety
/// As for [`with_slave`], and the host gives the component up.
pub(crate) unsafe fn free(component: Component, call: &str) {
    if component.is_null() {
        return;
    }
    // SAFETY: `instantiate` made it from a box.
    let slave = unsafe { Box::from_raw(component.cast::<Slave>()) };
    let logger = slave.logger.clone();
    let freed = guard(|| {
        drop(slave);
        Ok(())
    });
    if let Err(failure) = freed {
        failure.log(&logger, call);
    }
}

/// Warnings and errors are always logged, and there are no debug messages to switch.
///
/// # Safety
/// The standard's contract.
pub(crate) unsafe fn set_debug_logging(
    component: Component,
    call: &str,
    count: usize,
    categories: *const Text,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe {
        with_slave(component, call, |_| {
            for &category in items("categories", categories, count)? {
                let name = text("a category", category)?;
                if !Category::ALL.iter().any(|known| known.name() == name) {
                    let why = format!("{name:?} is not in the model description");
                    return Err(Error::invalid("the category", why));
                }
            }
            Ok(())
        })
    }
}

/// # Safety
/// As for [`with_slave`].
pub(crate) unsafe fn unsupported(component: Component, call: &str, why: &str) -> Status {
    let error = Error::new(ErrorKind::InvalidCall, format!("not supported: {why}"));
    // SAFETY: the caller's promise.
    unsafe { with_slave(component, call, |_| Err(error)) }
}

#[cfg(test)]
mod tests {
    use super::{Failure, guard};

    #[test]
    fn a_panic_becomes_a_message() {
        let outcome = guard::<()>(|| panic!("row {} is missing", 7));
        assert!(
            matches!(outcome, Err(Failure::Panicked(why)) if why.ends_with("row 7 is missing"))
        );
    }
}
