//! Statuses, messages and the version.

use crate::error::{Error, ErrorKind};
use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;

/// What a call came to. Later releases may add errors, so compare with GAULT_OK.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum gault_status {
    /// It worked.
    GAULT_OK = 0,
    /// A pointer that is needed is null.
    GAULT_ERROR_NULL_POINTER = 1,
    /// An argument or a definition's field has a value that cannot be used.
    GAULT_ERROR_INVALID_VALUE = 2,
    /// An id is null, stale, of another kind or from another world.
    GAULT_ERROR_INVALID_ID = 3,
    /// Nothing has that name.
    GAULT_ERROR_NOT_FOUND = 4,
    /// The call makes no sense for that object, or at this point.
    GAULT_ERROR_INVALID_CALL = 5,
    /// A file cannot be read, or its content is malformed.
    GAULT_ERROR_FILE = 6,
    /// A saved state is damaged, foreign or from a newer release.
    GAULT_ERROR_INVALID_STATE = 7,
    /// A stated limit would be passed.
    GAULT_ERROR_LIMIT = 8,
    /// The simulation has left the range of finite numbers, or a step passed a limit. Only a restore revives the world.
    GAULT_ERROR_DIVERGED = 9,
    /// The buffer is too small.
    GAULT_ERROR_BUFFER_TOO_SMALL = 10,
    /// The world is inside another call: this one came from its log callback, or another thread.
    GAULT_ERROR_BUSY = 11,
    /// A bug in gault. The world that met it refuses every call but gault_world_destroy.
    GAULT_ERROR_PANIC = 12,
    /// Never returned. It keeps the enum 32 bits wide under any compiler flags.
    #[allow(dead_code)]
    GAULT_STATUS_FORCE_32_BITS = 0x7fffffff,
}

use gault_status::*;

/// Why a call was refused.
#[derive(Debug)]
pub(super) struct Failure {
    pub status: gault_status,
    pub message: String,
}

pub(super) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    /// `message` continues the sentence that the name of the `argument` begins.
    pub fn new(status: gault_status, argument: impl Display, message: impl Display) -> Self {
        Self { status, message: format!("{argument} {message}") }
    }

    pub fn invalid(argument: impl Display, message: impl Display) -> Self {
        Self::new(GAULT_ERROR_INVALID_VALUE, argument, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidValue => GAULT_ERROR_INVALID_VALUE,
            ErrorKind::InvalidId => GAULT_ERROR_INVALID_ID,
            ErrorKind::NotFound => GAULT_ERROR_NOT_FOUND,
            ErrorKind::InvalidCall => GAULT_ERROR_INVALID_CALL,
            ErrorKind::File => GAULT_ERROR_FILE,
            ErrorKind::InvalidState => GAULT_ERROR_INVALID_STATE,
            ErrorKind::Limit => GAULT_ERROR_LIMIT,
            ErrorKind::Diverged => GAULT_ERROR_DIVERGED,
        };
        Self { status, message: error.to_string() }
    }
}

const MESSAGE_SIZE: usize = 2048;

thread_local! {
    /// An array, not a `String`: a destructor would be left to run after the library is unloaded.
    static LAST_ERROR: Cell<[u8; MESSAGE_SIZE]> = const { Cell::new([0; MESSAGE_SIZE]) };
}

/// `text` with a terminating zero, in `N` bytes. If it is too long it loses its middle, since a
/// message begins with where and ends with why.
pub(super) fn terminated<const N: usize>(text: &str) -> [u8; N] {
    const GAP: &str = "...";
    let kept = (N - 1 - GAP.len()) / 2;
    let parts = if text.len() < N {
        [text, "", ""]
    } else {
        let (head, tail) =
            (text.floor_char_boundary(kept), text.ceil_char_boundary(text.len() - kept));
        [&text[..head], GAP, &text[tail..]]
    };
    let mut bytes = [0; N];
    for (slot, byte) in bytes.iter_mut().zip(parts.into_iter().flat_map(str::bytes)) {
        *slot = if byte == 0 { b'?' } else { byte };
    }
    bytes
}

/// A message as C takes it.
pub(super) fn c_message(text: &str) -> [u8; MESSAGE_SIZE] {
    terminated(text)
}

/// The status to return, with a failure's message kept for [`gault_last_error`].
pub(super) fn report(outcome: Outcome) -> gault_status {
    outcome.map_or_else(
        |failure| {
            LAST_ERROR.set(c_message(&failure.message));
            failure.status
        },
        |()| GAULT_OK,
    )
}

/// Why the last call that failed on this thread did so; "" if none has. The text lasts until the
/// thread's next failure. Lists in it count from 1.
#[unsafe(no_mangle)]
pub extern "C" fn gault_last_error() -> *const c_char {
    LAST_ERROR.with(|message| message.as_ptr().cast())
}

/// The version of the library that is loaded. GAULT_VERSION is that of this header.
#[unsafe(no_mangle)]
pub extern "C" fn gault_version() -> *const c_char {
    let version = const {
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
            Ok(version) => version,
            Err(_) => panic!("a version holds no zero byte"),
        }
    };
    version.as_ptr()
}
