//! The states that an instance keeps for its host.

use super::abi::FmuState;
use crate::state::State;
use gault::{Error, ErrorKind, Result};
use std::collections::BTreeMap;
use std::ptr;

pub(crate) struct Held {
    pub state: State,
    /// Kept from the call that asks for the size to the one that asks for the bytes.
    bytes: Option<Vec<u8>>,
}

impl Held {
    pub fn replace(&mut self, state: State) {
        *self = Self { state, bytes: None };
    }

    pub fn bytes(&mut self) -> &[u8] {
        self.bytes.get_or_insert_with(|| self.state.to_bytes())
    }

    pub fn forget_bytes(&mut self) {
        self.bytes = None;
    }
}

/// A handle is a state's address, so no two instances give out the same one. It is only ever
/// looked up, so a wrong one is an error and not a crash.
#[derive(Default)]
pub(crate) struct HeldStates(BTreeMap<usize, Box<Held>>);

impl HeldStates {
    pub fn add(&mut self, state: State) -> FmuState {
        let held = Box::new(Held { state, bytes: None });
        let address = ptr::from_ref(&*held).addr();
        self.0.insert(address, held);
        ptr::without_provenance_mut(address)
    }

    pub fn find(&mut self, handle: FmuState) -> Result<&mut Held> {
        self.0.get_mut(&handle.addr()).map(Box::as_mut).ok_or_else(|| unknown(handle))
    }

    pub fn remove(&mut self, handle: FmuState) -> Result<()> {
        self.0.remove(&handle.addr()).map(drop).ok_or_else(|| unknown(handle))
    }
}

fn unknown(handle: FmuState) -> Error {
    let why = if handle.is_null() {
        "is a null pointer"
    } else {
        "was freed, or is not from this instance; serialise a state to move it to another"
    };
    Error::new(ErrorKind::InvalidState, why).within("FMUstate")
}
