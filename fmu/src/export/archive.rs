//! The zip file.

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

/// Writes `entries`, as paths and contents, so that no reader ever sees half a file.
pub(super) fn write(output: &Path, entries: &[(String, Vec<u8>)]) -> io::Result<()> {
    // Renaming would replace a device or a pipe instead of writing to it.
    if output.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("it exists and is not a regular file"));
    }
    let bytes = compress(entries)?;
    if let Some(folder) = output.parent() {
        fs::create_dir_all(folder)?;
    }
    let draft_name = format!(".gault-{}-{:08x}.tmp", std::process::id(), name_hash(output));
    let draft = output.with_file_name(draft_name);
    let written = File::create(&draft)
        .and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&draft, output));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written
}

/// Tells apart the drafts of one process, without making a long name longer.
fn name_hash(output: &Path) -> u32 {
    crc32fast::hash(output.as_os_str().as_encoded_bytes())
}

/// Deflated and without zip64, as the standard asks, and with no trace of when it was made.
fn compress(entries: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let permissions = if name.starts_with("binaries/") { 0o755 } else { 0o644 };
        archive.start_file(name, options.unix_permissions(permissions))?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
