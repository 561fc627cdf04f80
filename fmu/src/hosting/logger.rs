//! The way to the host's log.

use super::abi::{self, LogFormat, LogMessage};
use crate::log::Category;
use std::ffi::{CString, c_void};

/// Copies of what the host gave, whose own may be gone once the instance is made.
#[derive(Clone)]
pub(crate) enum Logger {
    Fmi2 { function: Option<LogFormat>, environment: *mut c_void, instance_name: CString },
    Fmi3 { function: Option<LogMessage>, environment: *mut c_void },
}

impl Logger {
    /// Logs `message` as coming from the FMI function `call`.
    pub fn log(&self, category: Category, call: &str, message: &str) {
        let status = match category {
            Category::Warning => abi::WARNING,
            Category::Error => abi::ERROR,
        };
        let line = plain_line(&format!("{call}: {message}"));
        let (category, line) = (category.name().as_ptr(), line.as_ptr());
        match *self {
            // SAFETY: the host gave the function for this use, and the format takes one string.
            Self::Fmi2 { function: Some(function), environment, ref instance_name } => unsafe {
                function(
                    environment,
                    instance_name.as_ptr(),
                    status,
                    category,
                    c"%s".as_ptr(),
                    line,
                );
            },
            // SAFETY: the host gave the function for this use.
            Self::Fmi3 { function: Some(function), environment } => unsafe {
                function(environment, status, category, line);
            },
            _ => {}
        }
    }
}

/// Escapes control characters, and `#`, which hosts take for the start of a value reference.
fn plain_line(message: &str) -> CString {
    CString::new(gault::one_line(message).replace('#', "\\u{23}")).unwrap_or_default()
}
