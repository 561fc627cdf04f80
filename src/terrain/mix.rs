//! An amount of soil that may be of several kinds.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

/// A soil's place among those of its world. Soils are never removed, so it never changes.
pub(crate) type Kind = usize;

/// The mass (kg) of each kind, in the kinds' order. None is zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mix(SmallVec<[(Kind, f64); 1]>);

impl Mix {
    pub fn of(kind: Kind, mass: f64) -> Self {
        if mass > 0.0 { Self(smallvec![(kind, mass)]) } else { Self::default() }
    }

    pub fn parts(&self) -> impl Iterator<Item = (Kind, f64)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its kind, if it has just one.
    #[inline]
    pub fn only_kind(&self) -> Option<Kind> {
        let mut parts = self.parts();
        parts.next().filter(|_| parts.next().is_none()).map(|(kind, _)| kind)
    }

    pub fn mass(&self) -> f64 {
        self.mass_of(None)
    }

    /// Of one kind, or of all.
    pub fn mass_of(&self, wanted: Option<Kind>) -> f64 {
        let parts = self.parts().filter(|part| wanted.is_none_or(|kind| kind == part.0));
        parts.fold(0.0, |sum, part| sum + part.1)
    }

    pub fn heaviest(&self) -> Option<(Kind, f64)> {
        self.parts().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether both are of one and the same kind.
    pub fn is_like(&self, other: &Self) -> bool {
        matches!((&self.0[..], &other.0[..]), ([own], [theirs]) if own.0 == theirs.0)
    }

    pub fn add(&mut self, other: &Self) {
        for (kind, mass) in other.parts() {
            match self.0.binary_search_by_key(&kind, |part| part.0) {
                Ok(place) => self.0[place].1 += mass,
                Err(place) => self.0.insert(place, (kind, mass)),
            }
        }
    }

    /// Takes `share` of each kind.
    pub fn split(&mut self, share: f64) -> Self {
        self.take(|_, mass| mass * share)
    }

    /// Takes up to `mass` of one kind.
    pub fn take_kind(&mut self, wanted: Kind, mass: f64) -> Self {
        self.take(|kind, _| if kind == wanted { mass } else { 0.0 })
    }

    fn take(&mut self, wanted: impl Fn(Kind, f64) -> f64) -> Self {
        let mut taken = Self::default();
        self.0.retain(|(kind, mass)| {
            // What is taken is what the rounded remainder leaves, so that the sum is exact.
            let left = (*mass - wanted(*kind, *mass)).max(0.0);
            let part = std::mem::replace(mass, left) - left;
            taken.0.extend((part > 0.0).then_some((*kind, part)));
            left > 0.0
        });
        taken
    }
}
