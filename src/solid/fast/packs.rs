//! Fields that threads share, in lanes.

use crate::parallel::{Lanes, Pack, Shared};
use crate::solid::field::Field;
use crate::solid::lattice::Lattice;

/// A field that a stage may read anywhere or write in its own packs.
pub(super) struct Packs<'a, const N: usize>(Shared<'a, [Pack; N]>);

impl<'a, const N: usize> Packs<'a, N> {
    pub fn new(field: &'a mut Field<N>, lattice: &Lattice) -> Self {
        assert_eq!(field.0.len(), lattice.packs());
        Self(Shared::new(&mut field.0))
    }

    #[inline(always)]
    pub fn at(&self, pack: usize) -> &[Pack; N] {
        // SAFETY: packs come from the lattice that the field was checked against, and see `Stage`.
        unsafe { &*self.0.at(pack as u32) }
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, pack: usize, first: usize) -> [L; N] {
        let mut values = [L::splat(0.0); N];
        for (value, pack) in values.iter_mut().zip(self.at(pack)) {
            *value = L::load(pack, first);
        }
        values
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&self, pack: usize, first: usize, values: &[L; N]) {
        // SAFETY: as in `at`; no reference from there lives across a store to the same pack.
        for (pack, value) in unsafe { &mut *self.0.at(pack as u32) }.iter_mut().zip(values) {
            value.store(pack, first);
        }
    }

    #[inline(always)]
    pub fn store_one<L: Lanes>(&self, pack: usize, place: usize, first: usize, value: L) {
        // SAFETY: as in `store`.
        value.store(&mut unsafe { &mut *self.0.at(pack as u32) }[place], first);
    }

    /// The lanes from `first` of two packs, which may be the same one.
    #[inline(always)]
    pub fn load_pair<L: Lanes>(&self, [early, late]: [usize; 2], first: usize) -> [L; N] {
        let mut values = [L::splat(0.0); N];
        for ((value, early), late) in values.iter_mut().zip(self.at(early)).zip(self.at(late)) {
            *value = L::load_pair([early, late], first);
        }
        values
    }

    /// Stores the values from `from` on.
    #[inline(always)]
    pub fn store_pair<L: Lanes>(&self, packs: [usize; 2], first: usize, from: usize, values: &[L]) {
        for (half, pack) in packs.into_iter().enumerate() {
            // SAFETY: as in `store`.
            let own = unsafe { &mut *self.0.at(pack as u32) };
            for (pack, value) in own[from..].iter_mut().zip(values) {
                value.store_half(pack, half, first);
            }
        }
    }
}
