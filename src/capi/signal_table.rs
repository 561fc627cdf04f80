//! A world's table of signals, kept current, with ids that outlast changes to it.
//!
//! A place in the table shifts when an object comes or goes. So a signal's id is its object's id,
//! and a checksum of the rest of its name.

use super::status::{Failure, Outcome, gault_status};
use crate::{Signal, Signals, World};
use std::collections::BTreeMap;
use std::fmt::Display;

/// Made when it is first asked for after a change.
#[derive(Default)]
pub(super) struct SignalTable(Option<Indexed>);

pub(super) struct Indexed {
    pub signals: Signals,
    /// By id.
    places: BTreeMap<(u64, u64), usize>,
}

fn id_of(signal: &Signal) -> (u64, u64) {
    let quantity = signal.name().rsplit('.').next().unwrap_or_default();
    (signal.object(), crc32fast::hash(quantity.as_bytes()).into())
}

impl SignalTable {
    pub fn forget(&mut self) {
        self.0 = None;
    }

    pub fn current(&mut self, world: &World) -> &Indexed {
        self.0.get_or_insert_with(|| {
            let signals = Signals::of(world);
            let places = signals.iter().map(id_of).zip(0..).collect();
            Indexed { signals, places }
        })
    }
}

impl Indexed {
    /// The object and the part of the signal at `index`.
    pub fn id_at(&self, index: usize) -> (u64, u64) {
        id_of(&self.signals[index])
    }

    pub fn resolve(&self, name: impl Display, (object, part): (u64, u64)) -> Outcome<&Signal> {
        let found = self.places.get(&(object, part)).map(|&place| &self.signals[place]);
        found.ok_or_else(|| {
            let why = "is not a signal of this world: it is null, from another world, \
                       or stale because its object is gone";
            Failure::new(gault_status::GAULT_ERROR_INVALID_ID, name, why)
        })
    }
}
