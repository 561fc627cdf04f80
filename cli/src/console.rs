//! Lines for the user. Unlike `println!`, these do not panic when the reader has gone.

use gault::one_line;
use std::fmt::Display;
use std::io::{Write, stderr, stdout};

pub fn say(line: impl Display) {
    let _ = writeln!(stdout(), "{}", one_line(&line.to_string()));
}

pub fn warn(message: impl Display) {
    let _ = writeln!(stderr(), "warning: {}", one_line(&message.to_string()));
}

pub fn error(message: impl Display) {
    let _ = writeln!(stderr(), "error: {}", one_line(&message.to_string()));
}
