//! Replacing a file whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Windows denies a rename while a reader or a virus scanner has either file open.
const RETRIES: usize = if cfg!(windows) { 5 } else { 0 };
/// Before the first retry. Each waits twice as long as the last.
const PAUSE: Duration = Duration::from_millis(10);

/// However the process ends, and whoever else writes it, the file is the old one or a whole new one.
#[doc(hidden)]
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would replace a device or a pipe instead of writing to it.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("it exists and is not a regular file"));
    }
    let (draft, mut file) = create_draft(path)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| rename(&draft, path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}

/// A new file beside `path` that no other writer has. Its name is short, however long that one's is.
fn create_draft(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0u64;
    loop {
        let draft = path.with_file_name(format!(".gault-{}-{number}.tmp", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return created.map(|file| (draft, file)),
        }
    }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut pauses = (0..).take(RETRIES).map(|retry| PAUSE * 2u32.pow(retry));
    loop {
        match (fs::rename(from, to), pauses.next()) {
            (Err(error), Some(pause)) if error.kind() == ErrorKind::PermissionDenied => {
                std::thread::sleep(pause);
            }
            (renamed, _) => return renamed,
        }
    }
}
