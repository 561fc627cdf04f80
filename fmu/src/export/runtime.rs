//! The libraries that go into an FMU, one for each platform.

use super::{Standard, file_error};
use gault::Result;
use std::path::Path;

/// How the marks of this release's runtimes begin.
const RELEASE: &str = concat!("gault's FMU runtime (", env!("CARGO_PKG_VERSION"));
/// The file beside a runtime that has the licences of what is linked into it.
const NOTICES: &str = "THIRD-PARTY.txt";

/// FMI 3's name for each platform, FMI 2's, and the end of a library's name there.
const PLATFORMS: [[&str; 3]; 6] = [
    ["x86_64-linux", "linux64", "so"],
    ["x86_64-windows", "win64", "dll"],
    ["x86_64-darwin", "darwin64", "dylib"],
    ["aarch64-linux", "linux64", "so"],
    ["aarch64-windows", "win64", "dll"],
    ["aarch64-darwin", "darwin64", "dylib"],
];

/// The FMU's entries for the runtimes at `paths`, and for their notices.
pub(super) fn entries(
    paths: &[impl AsRef<Path>],
    standard: Standard,
    identifier: &str,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut entries: Vec<(String, _)> = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let bytes =
            std::fs::read(path).map_err(|cause| file_error(path, "cannot be read", cause))?;
        let refuse = |why: String| file_error(path, "cannot be packed", why);
        let [fmi3, fmi2, suffix] =
            platform_of(&bytes).ok_or_else(|| refuse(format!("it is not {RELEASE})")))?;
        let folder = if standard == Standard::Fmi2 { fmi2 } else { fmi3 };
        let name = format!("binaries/{folder}/{identifier}.{suffix}");
        if entries.iter().any(|entry| entry.0 == name) {
            return Err(refuse(format!("another runtime is for {folder} too")));
        }
        entries.push((name, bytes));
    }
    let notices =
        paths.iter().find_map(|path| std::fs::read(path.as_ref().with_file_name(NOTICES)).ok());
    entries.extend(notices.map(|text| (format!("documentation/licenses/{NOTICES}"), text)));
    Ok(entries)
}

fn platform_of(library: &[u8]) -> Option<[&'static str; 3]> {
    let starts = (0..library.len()).filter(|&at| library[at..].starts_with(RELEASE.as_bytes()));
    starts.map(|at| &library[at + RELEASE.len()..]).find_map(|rest| {
        PLATFORMS.into_iter().find(|[name, ..]| rest.starts_with(format!(", {name})").as_bytes()))
    })
}
