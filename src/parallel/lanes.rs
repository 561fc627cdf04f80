//! Arithmetic on several f32 at once, in the width that the processor has.
//!
//! Every operation is a correctly rounded IEEE one, and none is fused, so all widths give the
//! same bits.

use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Sub};
use wide::f32x4;

/// How many values a [`Pack`] holds. Narrower lanes take it in parts.
pub(crate) const LANES: usize = 8;

/// One value of each of eight items.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Pack(pub [f32; LANES]);

/// Four values of one item, which lanes gather and scatter by transposing.
pub(crate) type Quad = [f32; 4];

/// A slice whose different items different threads read and write at once.
pub(crate) struct Shared<'a, T> {
    items: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it gives out only raw pointers, and whoever follows one keeps other threads off that item.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { items: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    #[inline(always)]
    pub fn at(&self, index: u32) -> *mut T {
        debug_assert!((index as usize) < self.len);
        self.items.wrapping_add(index as usize)
    }
}

/// A number, or several in lanes. A formula written on it has no branches.
pub(crate) trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn of(value: f64) -> Self;
    fn sqrt(self) -> Self;
    /// `self` where it is the less, and otherwise `other`.
    fn min(self, other: Self) -> Self;
    /// `self` where it is the greater, and otherwise `other`.
    fn max(self, other: Self) -> Self;
    fn if_positive(self, then: Self, otherwise: Self) -> Self;
    fn any_positive(self) -> bool;
    /// Lets `amend` change each lane's `values` on their own, where `self` is positive.
    fn amend<const N: usize>(self, values: &mut [Self; N], amend: impl Fn(&mut [f64; N]));
}

pub(crate) trait Lanes: Real {
    const WIDTH: usize;

    fn splat(value: f32) -> Self;
    /// The lanes of `pack` from `first`.
    fn load(pack: &Pack, first: usize) -> Self;
    fn store(self, pack: &mut Pack, first: usize);

    /// As [`Self::load`], but each lane has the value before its own in a row of packs.
    #[inline(always)]
    fn load_before(previous: &Pack, pack: &Pack, first: usize) -> Self {
        let mut shifted = Pack([previous.0[LANES - 1]; LANES]);
        shifted.0[1..].copy_from_slice(&pack.0[..LANES - 1]);
        Self::load(&shifted, first)
    }

    /// As [`Self::load`], but each lane has the value after its own.
    #[inline(always)]
    fn load_after(pack: &Pack, next: &Pack, first: usize) -> Self {
        let mut shifted = Pack([next.0[0]; LANES]);
        shifted.0[..LANES - 1].copy_from_slice(&pack.0[1..]);
        Self::load(&shifted, first)
    }

    /// # Safety
    /// The first `WIDTH` of `indices` are within `quads`, and no other thread is writing those.
    unsafe fn gather(quads: &Shared<Quad>, indices: &[u32]) -> [Self; 4];

    /// # Safety
    /// The first `WIDTH` of `indices` are within `quads`, and no other thread is using those.
    unsafe fn scatter(values: [Self; 4], quads: &Shared<Quad>, indices: &[u32]);
}

/// [`Real::amend`] for lanes.
#[inline(always)]
pub(super) fn amend_lanes<L: Lanes, const N: usize>(
    wanted: L,
    values: &mut [L; N],
    amend: impl Fn(&mut [f64; N]),
) {
    let (mut flags, mut packs) = (Pack::default(), [Pack::default(); N]);
    wanted.store(&mut flags, 0);
    for index in 0..N {
        values[index].store(&mut packs[index], 0);
    }
    for lane in (0..L::WIDTH).filter(|&lane| flags.0[lane] > 0.0) {
        let mut own = std::array::from_fn(|index| packs[index].0[lane].into());
        amend(&mut own);
        packs.iter_mut().zip(own).for_each(|(pack, value)| pack.0[lane] = value as f32);
    }
    for index in 0..N {
        values[index] = L::load(&packs[index], 0);
    }
}

/// Work written once for any lanes. `run` must be `#[inline(always)]`, and so must all it calls,
/// to be compiled for the instruction set that [`dispatch`] picks.
pub(crate) trait Kernel {
    fn run<L: Lanes>(self);
}

/// Runs `kernel` in the widest lanes that this processor has, or one value at a time.
pub(crate) fn dispatch(simd: bool, kernel: impl Kernel) {
    if !simd {
        return kernel.run::<f32>();
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx") {
        // SAFETY: the processor has AVX.
        return unsafe { super::avx::run(kernel) };
    }
    kernel.run::<f32x4>();
}

macro_rules! scalar {
    ($float:ident) => {
        impl Real for $float {
            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $float
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                $float::sqrt(self)
            }

            #[inline(always)]
            fn min(self, other: Self) -> Self {
                if self < other { self } else { other }
            }

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                if self > other { self } else { other }
            }

            #[inline(always)]
            fn if_positive(self, then: Self, otherwise: Self) -> Self {
                if self > 0.0 { then } else { otherwise }
            }

            #[inline(always)]
            fn any_positive(self) -> bool {
                self > 0.0
            }

            #[inline(always)]
            fn amend<const N: usize>(self, values: &mut [Self; N], amend: impl Fn(&mut [f64; N])) {
                if self > 0.0 {
                    let mut own = values.map(f64::from);
                    amend(&mut own);
                    *values = own.map(Self::of);
                }
            }
        }
    };
}

scalar!(f32);
scalar!(f64);

impl Lanes for f32 {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn load(pack: &Pack, first: usize) -> Self {
        pack.0[first]
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, first: usize) {
        pack.0[first] = self;
    }

    #[inline(always)]
    unsafe fn gather(quads: &Shared<Quad>, indices: &[u32]) -> [Self; 4] {
        // SAFETY: the caller's promise.
        unsafe { *quads.at(indices[0]) }
    }

    #[inline(always)]
    unsafe fn scatter(values: [Self; 4], quads: &Shared<Quad>, indices: &[u32]) {
        // SAFETY: the caller's promise.
        unsafe { *quads.at(indices[0]) = values };
    }
}

impl Real for f32x4 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Self::splat(value as f32)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32x4::sqrt(self)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.fast_min(other)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.fast_max(other)
    }

    #[inline(always)]
    fn if_positive(self, then: Self, otherwise: Self) -> Self {
        self.simd_gt(f32x4::ZERO).select(then, otherwise)
    }

    #[inline(always)]
    fn any_positive(self) -> bool {
        self.simd_gt(f32x4::ZERO).any()
    }

    #[inline(always)]
    fn amend<const N: usize>(self, values: &mut [Self; N], amend: impl Fn(&mut [f64; N])) {
        amend_lanes(self, values, amend);
    }
}

/// SSE2 or NEON, which every 64-bit processor has.
impl Lanes for f32x4 {
    const WIDTH: usize = 4;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        f32x4::splat(value)
    }

    #[inline(always)]
    fn load(pack: &Pack, first: usize) -> Self {
        f32x4::from_array(pack.0.as_chunks().0[first / 4])
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, first: usize) {
        pack.0.as_chunks_mut().0[first / 4] = self.to_array();
    }

    #[inline(always)]
    unsafe fn gather(quads: &Shared<Quad>, indices: &[u32]) -> [Self; 4] {
        f32x4::transpose(std::array::from_fn(|lane| {
            // SAFETY: the caller's promise.

            f32x4::from_array(unsafe { *quads.at(indices[lane]) })
        }))
    }

    #[inline(always)]
    unsafe fn scatter(values: [Self; 4], quads: &Shared<Quad>, indices: &[u32]) {
        for (quad, &index) in f32x4::transpose(values).iter().zip(indices) {
            // SAFETY: the caller's promise.
            unsafe { *quads.at(index) = quad.to_array() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Mix<'a>(&'a mut [Quad]);

    impl Kernel for Mix<'_> {
        #[inline(always)]
        fn run<L: Lanes>(self) {
            let (quads, indices) = (Shared::new(self.0), [9, 2, 7, 0, 4, 5, 1, 8]);
            let mut pack = Pack([0.5, -1.0, 2.0, 0.0, 3.5, -0.25, 1.0, 7.0]);
            for first in (0..LANES).step_by(L::WIDTH) {
                // SAFETY: the indices are distinct and below ten, and there is one thread.
                let [a, b, c, d] = unsafe { L::gather(&quads, &indices[first..]) };
                (L::load(&pack, first) * a).store(&mut pack, first);
                let key = L::load(&pack, first);
                let mixed = [
                    key.if_positive(b, c),
                    b.min(d) / c,
                    (a * a + L::splat(1.0)).sqrt(),
                    a.max(d) - key,
                ];
                // SAFETY: as above.
                unsafe { L::scatter(mixed, &quads, &indices[first..]) };
            }
        }
    }

    #[test]
    fn every_width_gives_the_same_bits() {
        let start: Vec<Quad> =
            (0..10).map(|i| [1, 2, 3, 4].map(|j| ((4 * i + j) as f32).sin())).collect();
        let (mut scalar, mut four, mut widest) = (start.clone(), start.clone(), start.clone());
        dispatch(false, Mix(&mut scalar));
        Mix(&mut four).run::<f32x4>();
        dispatch(true, Mix(&mut widest));
        assert_ne!(scalar, start);
        assert_eq!(scalar, four);
        assert_eq!(scalar, widest);
    }
}
