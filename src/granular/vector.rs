//! A vector in each lane.

use crate::parallel::{Lanes, Pack, WIDE};
use std::ops::{Add, Mul, Sub};

/// Keeps a division finite where a length or a mobility is zero.
pub(super) const TINY: f32 = 1e-30;

#[derive(Clone, Copy)]
pub(super) struct Vector<L>(pub L, pub L, pub L);

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub fn load([x, y, z]: &[Pack<WIDE>; 3], first: usize) -> Self {
        Self(L::load(x, first), L::load(y, first), L::load(z, first))
    }

    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [Pack<WIDE>; 3], first: usize) {
        self.0.store(x, first);
        self.1.store(y, first);
        self.2.store(z, first);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self(
            self.1 * other.2 - self.2 * other.1,
            self.2 * other.0 - self.0 * other.2,
            self.0 * other.1 - self.1 * other.0,
        )
    }
}

impl<L: Lanes> Add for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<L: Lanes> Sub for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

impl<L: Lanes> Mul<L> for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self(self.0 * factor, self.1 * factor, self.2 * factor)
    }
}
