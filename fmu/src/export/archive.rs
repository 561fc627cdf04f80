//! The zip file.

use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

/// Writes `entries`, as paths and contents, so that no reader ever sees half a file.
pub(super) fn write(output: &Path, entries: &[(String, Vec<u8>)]) -> io::Result<()> {
    let bytes = compress(entries)?;
    if let Some(folder) = output.parent() {
        fs::create_dir_all(folder)?;
    }
    gault::replace_file(output, &bytes)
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
