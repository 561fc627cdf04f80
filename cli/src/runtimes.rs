//! Finding the libraries that go into an FMU.

use crate::failure::{Failure, Result};
use clap::ValueEnum;
use std::env;
use std::path::{Path, PathBuf};

const VARIABLE: &str = "GAULT_FMU_RUNTIME";

#[derive(Clone, Copy, ValueEnum)]
pub enum Platform {
    Linux,
    Windows,
    Macos,
}

impl Platform {
    fn runtime(self) -> &'static Path {
        Path::new(match self {
            Self::Linux => "libgault_fmu.so",
            Self::Windows => "gault_fmu.dll",
            Self::Macos => "libgault_fmu.dylib",
        })
    }
}

/// Those of the `wanted` platforms, or of all if that is empty.
pub fn find(wanted: &[Platform]) -> Result<Vec<PathBuf>> {
    let mut found = named().unwrap_or_else(installed)?;
    let is_for =
        |path: &Path, platform: &Platform| path.extension() == platform.runtime().extension();
    if let Some(lacking) = wanted.iter().find(|it| !found.iter().any(|path| is_for(path, it))) {
        return Err(Failure::BadInput(format!(
            "--platform needs the runtime {}, which this gault lacks; the SDK has those of Linux and Windows",
            lacking.runtime().display()
        )));
    }
    found.retain(|path| wanted.is_empty() || wanted.iter().any(|it| is_for(path, it)));
    Ok(found)
}

fn named() -> Option<Result<Vec<PathBuf>>> {
    let list = env::var_os(VARIABLE).filter(|list| !list.is_empty())?;
    let check = |path: PathBuf| match path.is_file() {
        true => Ok(path),
        false => Err(Failure::BadInput(format!(
            "{VARIABLE} has {}, which is not a file",
            path.display()
        ))),
    };
    Some(env::split_paths(&list).map(check).collect())
}

/// Those that were built or installed with this program.
fn installed() -> Result<Vec<PathBuf>> {
    let program = env::current_exe().unwrap_or_default();
    let beside = program.parent().unwrap_or(Path::new(""));
    let prefix = beside.parent().unwrap_or(beside);
    let folders = [beside.to_owned(), prefix.join("lib").join("gault")];
    let place = |platform: &Platform| {
        folders.iter().map(|folder| folder.join(platform.runtime())).find(|path| path.is_file())
    };
    let found: Vec<_> = Platform::value_variants().iter().filter_map(place).collect();
    if found.is_empty() {
        return Err(Failure::BadInput(format!(
            "packing an FMU needs the FMU runtime, which `cargo install` leaves out. To add it, run \
             `make install PREFIX=\"{}\"` in a clone of gault, or copy the SDK's lib/gault to {}",
            prefix.display(),
            folders[1].display()
        )));
    }
    Ok(found)
}
