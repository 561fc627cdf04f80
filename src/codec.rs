//! The envelope of a saved state: magic, version, length, checksum, then MessagePack.
//!
//! Fields are stored by name, so a later release can add one with a default and still open this.

mod reader;

use crate::error::{Error, ErrorKind, Result};
use crate::file::replace_file;
use serde::{Serialize, de::DeserializeOwned};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAGIC: &[u8; 8] = b"GAULTSTA";
const VERSION: u32 = 1;
const HEADER: usize = 24;

pub(crate) fn encode(state: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; HEADER];
    rmp_serde::encode::write_named(&mut bytes, state).expect("plain data encodes into memory");
    let (header, body) = bytes.split_at_mut(HEADER);
    header[..8].copy_from_slice(MAGIC);
    header[8..12].copy_from_slice(&VERSION.to_le_bytes());
    header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
    header[20..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    bytes
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let refuse = |why: String| Error::new(ErrorKind::InvalidState, why).within("state");
    let Some((header, body)) = bytes.split_at_checked(HEADER).filter(|_| bytes.starts_with(MAGIC))
    else {
        return Err(refuse("is not a saved gault world".into()));
    };
    let number = |field: &[u8]| field.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    let (version, length) = (number(&header[8..12]), number(&header[12..20]));
    if version != u64::from(VERSION) {
        return Err(refuse(format!(
            "has format version {version}; this release reads version {VERSION}"
        )));
    }
    if length != body.len() as u64 {
        let expected = length.saturating_add(HEADER as u64);
        return Err(refuse(format!("has {} bytes; it should have {expected}", bytes.len())));
    }
    if number(&header[20..]) != u64::from(crc32fast::hash(body)) {
        return Err(refuse("is damaged: its checksum does not match".into()));
    }
    T::deserialize(&mut reader::Reader::new(body))
        .map_err(|cause| refuse(format!("is damaged: {cause}")))
}

/// Whenever the process ends, the file is the old one or the new one.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, bytes).map_err(|error| {
        Error::new(ErrorKind::File, format!("cannot write the file: {error}")).in_file(path)
    })
}

/// A file that is not a state is refused by its first bytes, however long it is.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || -> std::io::Result<_> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&mut file).take(HEADER as u64).read_to_end(&mut bytes)?;
        if bytes.starts_with(MAGIC) {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    let bytes = read()
        .map_err(|error| Error::new(ErrorKind::File, format!("cannot read the file: {error}")));
    bytes.and_then(|bytes| decode(&bytes)).map_err(|error| error.in_file(path))
}
