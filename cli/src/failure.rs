//! Why a command stopped, and the exit code that says so.

use crate::console;
use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// An argument, a scene or a file cannot be used.
    BadInput(String),
    /// The input was good, but the work could not be finished.
    Failed(String),
}

impl Failure {
    pub fn unwritable(path: &Path, error: impl Display) -> Self {
        Self::BadInput(format!("cannot write {}: {error}", path.display()))
    }

    pub fn message(&self) -> &str {
        let (Self::BadInput(message) | Self::Failed(message)) = self;
        message
    }

    pub fn report(&self) -> ExitCode {
        console::error(self.message());
        ExitCode::from(match self {
            Self::BadInput(_) => 2,
            Self::Failed(_) => 1,
        })
    }
}

impl From<gault::Error> for Failure {
    fn from(error: gault::Error) -> Self {
        match error.kind() {
            gault::ErrorKind::Diverged => Self::Failed(error.to_string()),
            _ => Self::BadInput(error.to_string()),
        }
    }
}
