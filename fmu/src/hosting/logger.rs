//! The way to the host's log.

use super::abi::{self, Callbacks, LogFunction};
use crate::log::Category;
use std::ffi::{CStr, CString, c_void};

/// Copies of what the host gave, whose own may be gone when `fmi2Instantiate` returns.
#[derive(Clone)]
pub(super) struct Logger {
    function: Option<LogFunction>,
    environment: *mut c_void,
    instance_name: CString,
}

impl Logger {
    pub fn new(callbacks: &Callbacks, instance_name: &CStr) -> Self {
        Self {
            function: callbacks.logger,
            environment: callbacks.environment,
            instance_name: instance_name.into(),
        }
    }

    /// Logs `message` as coming from the FMI function `call`.
    pub fn log(&self, category: Category, call: &str, message: &str) {
        let Some(function) = self.function else { return };
        let status = match category {
            Category::Warning => abi::WARNING,
            Category::Error => abi::ERROR,
        };
        let line = plain_line(&format!("{call}: {message}"));
        // SAFETY: the host gave the function for this use, and the format takes one string.
        unsafe {
            function(
                self.environment,
                self.instance_name.as_ptr(),
                status,
                category.name().as_ptr(),
                c"%s".as_ptr(),
                line.as_ptr(),
            );
        }
    }
}

/// Escapes control characters, and `#`, which hosts take for the start of a value reference.
fn plain_line(message: &str) -> CString {
    let mut line = String::new();
    for character in message.chars() {
        if character == '#' || character.is_control() {
            line.extend(character.escape_unicode());
        } else {
            line.push(character);
        }
    }
    CString::new(line).unwrap_or_default()
}
