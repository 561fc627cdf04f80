//! What contacts remember from one step to the next.

use crate::id::{Arena, Key};
use crate::math::Vec3;
use crate::rigid::Body;
use serde::{Deserialize, Serialize};

/// What a body touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Other {
    Body { body: Key, shape: u32 },
    Ground { ground: Key, feature: u32 },
}

impl Other {
    pub(super) fn body(self) -> Option<Key> {
        match self {
            Self::Body { body, .. } => Some(body),
            Self::Ground { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Pair {
    pub body: Key,
    pub shape: u32,
    pub other: Other,
}

impl Pair {
    pub(super) fn exchange(&self, bodies: &mut Arena<Body>, impulse: Vec3, point: &Vec3) {
        bodies[self.body].receive(impulse, point);
        self.other.body().into_iter().for_each(|other| bodies[other].receive(-impulse, point));
    }
}

/// What one step leaves for the next.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trace {
    /// From the body's origin; tells apart the points of one pair.
    pub offset: Vec3,
    pub force: Vec3,
    /// The shear that elastic ground holds.
    pub shear: Vec3,
    /// The body landed in that step, and leaves at this speed in the next.
    pub rebound: Option<f64>,
}

/// The contacts' part of a world's state, sorted by pair.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ContactMemory(pub(super) Vec<(Pair, Trace)>);

impl ContactMemory {
    pub(super) fn recall(&self, pair: &Pair, offset: &Vec3) -> Trace {
        let first = self.0.partition_point(|(other, _)| other < pair);
        let same = self.0[first..].iter().take_while(|(other, _)| other == pair);
        let distance = |trace: &Trace| (trace.offset - offset).norm_squared();
        same.map(|(_, trace)| *trace)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or_default()
    }

    pub fn forget(&mut self, body: Key) {
        self.0.retain(|(pair, _)| pair.body != body && pair.other.body() != Some(body));
    }

    /// Forgets all but the contacts of sleeping bodies, which go on giving their forces.
    pub(super) fn keep_sleepers(&mut self, bodies: &mut Arena<Body>, step: f64) {
        self.0.retain(|(pair, _)| bodies[pair.body].slumber.is_some());
        for (pair, trace) in &self.0 {
            pair.exchange(bodies, trace.force * step, &(bodies[pair.body].origin() + trace.offset));
        }
    }
}
