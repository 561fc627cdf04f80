//! The kinds of message that an FMU sends to its host.

use std::ffi::CStr;

/// A log category, declared in the model description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Warning,
    Error,
}

impl Category {
    pub const ALL: [Self; 2] = [Self::Warning, Self::Error];

    pub fn name(self) -> &'static CStr {
        match self {
            Self::Warning => c"logStatusWarning",
            Self::Error => c"logStatusError",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Warning => "What may make the results less accurate",
            Self::Error => "Why a call was refused or failed",
        }
    }
}
