//! The C API from outside: its header, and a C host beside the Rust API. `make test` also runs the
//! C programs of `tests/c` and `examples_c`.

mod header;
#[cfg(target_os = "linux")]
mod host;

use std::path::{Path, PathBuf};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
