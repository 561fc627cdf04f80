//! An instance's whole state, in memory and as bytes.
//!
//! The bytes are a header (magic, version, length, GUID, checksum), the [`Progress`] as
//! MessagePack, and then the world in the engine's own format.

use crate::model::{Guid, Model};
use gault::{Error, ErrorKind, Result, Snapshot, World};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"GAULTFMU";
const VERSION: u32 = 1;
const HEADER: usize = 40;

/// Where an instance stands in the standard's state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    Instantiated,
    Initializing,
    Stepping,
    Terminated,
    /// The world diverged, or a call panicked. A call that is only refused never leads here.
    Failed,
}

/// How far an instance's world has been built. Each stage includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Built {
    /// A parameter or the start time has changed since.
    Outdated,
    /// Its beds have no particles. They take long to settle, so that waits for the parameters.
    Outline,
    Whole,
}

impl Built {
    pub fn of_outline(world: &World) -> Self {
        if world.beds().next().is_some() { Self::Outline } else { Self::Whole }
    }
}

/// All that an instance holds beside its world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub mode: Mode,
    pub start_time: f64,
    pub stop_time: Option<f64>,
    /// Where the last step ended, on the host's clock.
    pub time: f64,
    /// For each variable, the value that the host gave. From the end of initialisation, every
    /// input has one.
    pub given: Vec<Option<f64>>,
    /// Of inputs, for the next step, by their places among the signals.
    pub rates: Vec<(usize, f64)>,
    pub built: Built,
}

impl Progress {
    pub fn new(model: &Model) -> Self {
        Self {
            mode: Mode::Instantiated,
            start_time: model.start_time,
            stop_time: None,
            time: model.start_time,
            given: vec![None; model.variables.len()],
            rates: Vec::new(),
            built: Built::Outdated,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub guid: Guid,
    pub progress: Progress,
    pub world: Snapshot,
}

impl State {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; HEADER];
        rmp_serde::encode::write_named(&mut bytes, &self.progress)
            .expect("plain data encodes into memory");
        bytes.extend(self.world.to_bytes());
        let length = bytes.len() as u64;
        let (header, body) = bytes.split_at_mut(HEADER);
        header[..8].copy_from_slice(MAGIC);
        header[8..12].copy_from_slice(&VERSION.to_le_bytes());
        header[12..20].copy_from_slice(&length.to_le_bytes());
        header[20..36].copy_from_slice(&self.guid.0);
        header[36..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote for an instance of `model`.
    pub fn from_bytes(bytes: &[u8], model: &Model) -> Result<Self> {
        let refuse = |why: &str| Err(Error::new(ErrorKind::InvalidState, why).within("state"));
        let Some((header, mut body)) =
            bytes.split_at_checked(HEADER).filter(|_| bytes.starts_with(MAGIC))
        else {
            return refuse("is not one that a gault FMU serialised");
        };
        let number =
            |field: &[u8]| field.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let (version, length) = (number(&header[8..12]), number(&header[12..20]));
        if version != u64::from(VERSION) {
            return refuse(&format!("has format version {version}; this FMU reads {VERSION}"));
        }
        if length != bytes.len() as u64 {
            return refuse(&format!("has {} bytes; it should have {length}", bytes.len()));
        }
        if header[20..36] != model.guid.0 {
            return refuse(&format!("is from another FMU; this one's GUID is {}", model.guid));
        }
        if number(&header[36..]) != u64::from(crc32fast::hash(body)) {
            return refuse("is damaged: its checksum does not match");
        }
        match rmp_serde::from_read::<_, Progress>(&mut body) {
            Ok(progress) if progress.given.len() == model.variables.len() => {
                Ok(Self { guid: model.guid, progress, world: Snapshot::from_bytes(body)? })
            }
            _ => refuse("is damaged: it does not hold this FMU's variables"),
        }
    }
}
