//! What a component points to, and the one guard that every call passes.

use super::abi::{self, Component, Status};
use super::held::HeldStates;
use super::logger::Logger;
use crate::RUNTIME_MARK;
use crate::instance::Instance;
use crate::log::Category;
use gault::{FloatMode, Result};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub(super) struct Slave {
    pub instance: Instance,
    pub logger: Logger,
    pub states: HeldStates,
}

impl Slave {
    /// Logs the engine's warnings, and says whether there were any.
    pub fn log_warnings(&mut self, call: &str) -> bool {
        let warnings = self.instance.take_warnings();
        for warning in &warnings {
            self.logger.log(Category::Warning, call, warning);
        }
        !warnings.is_empty()
    }
}

/// Why a call did not succeed, in words for the log.
pub(super) enum Failure {
    Refused(String),
    Panicked(String),
}

impl Failure {
    pub fn log(&self, logger: &Logger, call: &str) {
        let (Self::Refused(message) | Self::Panicked(message)) = self;
        logger.log(Category::Error, call, message);
    }
}

/// Runs `work` in the standard floating-point modes, and stops any panic. Callers log afterwards,
/// so that the host's logger runs in the host's modes.
pub(super) fn guard<T>(work: impl FnOnce() -> Result<T>) -> std::result::Result<T, Failure> {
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
pub(super) unsafe fn with_slave(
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
