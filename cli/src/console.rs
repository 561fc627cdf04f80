//! Lines for the user. Unlike `println!`, these do not panic when the reader has gone.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

pub fn say(line: impl Display) {
    let _ = writeln!(stdout(), "{line}");
}

pub fn warn(message: impl Display) {
    let _ = writeln!(stderr(), "warning: {message}");
}

pub fn error(message: impl Display) {
    let _ = writeln!(stderr(), "error: {message}");
}
