//! A world's table of signals, kept current, with ids that outlast changes to it.
//!
//! A place in the table shifts when an object comes or goes. So a signal's id is its object's id,
//! and its place among that object's signals, which only ever gain more at their end.

use super::status::{Failure, Outcome, gault_status};
use crate::{Signal, Signals, World};
use std::collections::BTreeMap;
use std::fmt::Display;

/// Made when it is first asked for after a change.
#[derive(Default)]
pub(super) struct SignalTable(Option<Indexed>);

pub(super) struct Indexed {
    pub signals: Signals,
    /// The place of each object's first signal.
    starts: BTreeMap<u64, usize>,
}

impl SignalTable {
    pub fn forget(&mut self) {
        self.0 = None;
    }

    pub fn current(&mut self, world: &World) -> &Indexed {
        self.0.get_or_insert_with(|| {
            let signals = Signals::of(world);
            let mut starts = BTreeMap::new();
            for (index, signal) in signals.iter().enumerate() {
                starts.entry(signal.object()).or_insert(index);
            }
            Indexed { signals, starts }
        })
    }
}

impl Indexed {
    /// The object and the part of the signal at `index`.
    pub fn id_at(&self, index: usize) -> (u64, u64) {
        let object = self.signals[index].object();
        (object, (index - self.starts[&object]) as u64)
    }

    pub fn resolve(&self, name: impl Display, (object, part): (u64, u64)) -> Outcome<&Signal> {
        let found = self.starts.get(&object).and_then(|start| {
            let signal = self.signals.get(start.checked_add(part.try_into().ok()?)?)?;
            (signal.object() == object).then_some(signal)
        });
        found.ok_or_else(|| {
            let why = "is not a signal of this world: it is null, from another world, \
                       or stale because its object is gone";
            Failure::new(gault_status::GAULT_ERROR_INVALID_ID, name, why)
        })
    }
}
