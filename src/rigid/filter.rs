//! Which bodies may touch.

use super::Body;
use crate::id::Key;
use serde::{Deserialize, Serialize};

/// What a body passes through. Two bodies do not touch if either ignores a group of the other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CollisionFilter {
    /// The groups that it is in: bit 0 is group 1.
    pub groups: u32,
    /// The groups that it passes through.
    pub ignore_groups: u32,
    /// Whether it passes through ground and particles. A tool still digs.
    pub ignore_soil: bool,
}

impl Default for CollisionFilter {
    fn default() -> Self {
        Self { groups: 1, ignore_groups: 0, ignore_soil: false }
    }
}

/// The pairs of bodies that a user has told not to touch, sorted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct IgnoredPairs(Vec<[Key; 2]>);

fn ordered(a: Key, b: Key) -> [Key; 2] {
    [a.min(b), a.max(b)]
}

impl IgnoredPairs {
    pub fn set(&mut self, first: Key, second: Key, ignored: bool) {
        let pair = ordered(first, second);
        match self.0.binary_search(&pair) {
            Err(at) if ignored => self.0.insert(at, pair),
            Ok(at) if !ignored => drop(self.0.remove(at)),
            _ => {}
        }
    }

    pub fn forget(&mut self, body: Key) {
        self.0.retain(|pair| !pair.contains(&body));
    }

    /// Becomes `given`, and the pairs that are `parted`.
    pub fn gather(&mut self, given: &Self, parted: impl Iterator<Item = [Key; 2]>) {
        self.0.clone_from(&given.0);
        self.0.extend(parted.map(|[first, second]| ordered(first, second)));
        self.0.sort_unstable();
    }

    pub(super) fn allow(&self, keys: [Key; 2], [a, b]: [&Body; 2]) -> bool {
        let ignored =
            a.filter.groups & b.filter.ignore_groups | b.filter.groups & a.filter.ignore_groups;
        keys[0] != keys[1]
            && (a.track.is_none() || a.track != b.track)
            && ignored == 0
            && self.0.binary_search(&ordered(keys[0], keys[1])).is_err()
    }
}
