//! Arithmetic on several f32 at once, in the width that the processor has.
//!
//! Every operation is a correctly rounded IEEE one, and none is fused, so all widths give the
//! same bits.

use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Range, Sub};
use wide::f32x4;

/// How many values a [`Pack`] holds, unless it says otherwise. Narrower lanes take it in parts.
pub(crate) const LANES: usize = 8;
/// How many those of a [`Kernel::WIDE`] one hold.
pub(crate) const WIDE: usize = 16;

/// One value of each of `N` items.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Pack<const N: usize = LANES>(pub [f32; N]);

impl<const N: usize> Default for Pack<N> {
    fn default() -> Self {
        Self([0.0; N])
    }
}

/// Four values of one item, which lanes gather and scatter by transposing.
pub(crate) type Quad = [f32; 4];
/// Eight.
pub(crate) type Octet = [f32; 8];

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

    #[inline(always)]
    pub fn copy(&self) -> Self {
        Self { ..*self }
    }

    /// # Safety
    /// Nothing else uses those items while the result lives.
    #[expect(clippy::mut_from_ref, reason = "the caller makes it exclusive")]
    pub unsafe fn part(&self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is within the slice, and the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(self.items.add(range.start), range.len()) }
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
    /// The first `WIDTH` of `values`.
    fn read(values: &[f32]) -> Self;
    fn write(self, values: &mut [f32]);
    /// A bit for each lane that is positive, the first lowest.
    fn positives(self) -> u32;

    /// The lanes of `pack` from `first`, which is a multiple of `WIDTH`.
    #[inline(always)]
    fn load<const N: usize>(pack: &Pack<N>, first: usize) -> Self {
        Self::read(&pack.0[first & (N - Self::WIDTH.min(N))..])
    }

    #[inline(always)]
    fn store<const N: usize>(self, pack: &mut Pack<N>, first: usize) {
        self.write(&mut pack.0[first & (N - Self::WIDTH.min(N))..]);
    }

    /// As [`Self::load`], from two packs that stand for a wide one.
    #[inline(always)]
    fn load_pair(packs: [&Pack; 2], first: usize) -> Self {
        Self::load(packs[first / LANES % 2], first)
    }

    /// Stores those of its lanes that belong to one `half` of such a pair.
    #[inline(always)]
    fn store_half(self, pack: &mut Pack, half: usize, first: usize) {
        if first / LANES == half {
            self.store(pack, first);
        }
    }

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
    /// `at` gives a quad for each lane below `WIDTH`, and no other thread is writing those.
    unsafe fn gather(at: impl Fn(usize) -> *const Quad) -> [Self; 4];

    /// # Safety
    /// `at` gives a quad for each lane below `WIDTH`, and no other thread is using those.
    unsafe fn scatter(values: [Self; 4], at: impl Fn(usize) -> *mut Quad);

    /// # Safety
    /// As for [`Self::gather`].
    #[inline(always)]
    unsafe fn gather_octets(at: impl Fn(usize) -> *const Octet) -> [[Self; 4]; 2] {
        // SAFETY: the caller's promise; an octet is two quads.
        unsafe {
            [
                Self::gather(|lane| at(lane).cast()),
                Self::gather(|lane| at(lane).cast::<Quad>().wrapping_add(1)),
            ]
        }
    }

    /// # Safety
    /// As for [`Self::scatter`].
    #[inline(always)]
    unsafe fn scatter_octets([low, high]: [[Self; 4]; 2], at: impl Fn(usize) -> *mut Octet) {
        // SAFETY: the caller's promise; an octet is two quads.
        unsafe {
            Self::scatter(low, |lane| at(lane).cast());
            Self::scatter(high, |lane| at(lane).cast::<Quad>().wrapping_add(1));
        }
    }
}

/// [`Real::amend`] for lanes.
#[inline(always)]
pub(super) fn amend_lanes<L: Lanes, const N: usize>(
    wanted: L,
    values: &mut [L; N],
    amend: impl Fn(&mut [f64; N]),
) {
    let (mut flags, mut packs) = (Pack::<WIDE>::default(), [Pack::<WIDE>::default(); N]);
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

/// Asks for the first `bytes` of `item` to be brought into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for at in (0..bytes).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every such processor has SSE, and a hint reads nothing.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast::<i8>().wrapping_add(at))
        };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (item, bytes);
}

/// Work written once for any lanes. `run` must be `#[inline(always)]`, and so must all it calls,
/// to be compiled for the instruction set that [`dispatch`] picks.
pub(crate) trait Kernel {
    /// Whether its packs hold [`WIDE`] values, so that AVX-512 can take them whole.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    const WIDE: bool = false;

    fn run<L: Lanes>(self);
}

/// Runs `kernel` in the widest lanes that this processor has, or one value at a time.
pub(crate) fn dispatch<K: Kernel>(simd: bool, kernel: K) {
    if !simd {
        return kernel.run::<f32>();
    }
    #[cfg(target_arch = "x86_64")]
    if K::WIDE && super::avx512::is_present() {
        // SAFETY: the processor has those instructions.
        return unsafe { super::avx512::run(kernel) };
    }
    #[cfg(target_arch = "x86_64")]
    if super::avx::is_present() {
        // SAFETY: the processor has those instructions.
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
    fn read(values: &[f32]) -> Self {
        values[0]
    }

    #[inline(always)]
    fn write(self, values: &mut [f32]) {
        values[0] = self;
    }

    #[inline(always)]
    fn positives(self) -> u32 {
        u32::from(self > 0.0)
    }

    #[inline(always)]
    unsafe fn gather(at: impl Fn(usize) -> *const Quad) -> [Self; 4] {
        // SAFETY: the caller's promise.
        unsafe { *at(0) }
    }

    #[inline(always)]
    unsafe fn scatter(values: [Self; 4], at: impl Fn(usize) -> *mut Quad) {
        // SAFETY: the caller's promise.
        unsafe { *at(0) = values };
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
        // NEON's own passes a NaN on, and orders the zeros.
        if cfg!(target_arch = "x86_64") {
            self.fast_min(other)
        } else {
            self.simd_lt(other).select(self, other)
        }
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if cfg!(target_arch = "x86_64") {
            self.fast_max(other)
        } else {
            self.simd_gt(other).select(self, other)
        }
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
    fn read(values: &[f32]) -> Self {
        f32x4::from_array(values.as_chunks().0[0])
    }

    #[inline(always)]
    fn write(self, values: &mut [f32]) {
        values.as_chunks_mut().0[0] = self.to_array();
    }

    #[inline(always)]
    fn positives(self) -> u32 {
        self.simd_gt(f32x4::ZERO).to_bitmask()
    }

    #[inline(always)]
    unsafe fn gather(at: impl Fn(usize) -> *const Quad) -> [Self; 4] {
        // SAFETY: the caller's promise.
        f32x4::transpose(std::array::from_fn(|lane| f32x4::from_array(unsafe { *at(lane) })))
    }

    #[inline(always)]
    unsafe fn scatter(values: [Self; 4], at: impl Fn(usize) -> *mut Quad) {
        for (lane, quad) in f32x4::transpose(values).iter().enumerate() {
            // SAFETY: the caller's promise.
            unsafe { *at(lane) = quad.to_array() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Mix<'a, const IS_WIDE: bool>(&'a mut [Octet]);

    impl<const IS_WIDE: bool> Kernel for Mix<'_, IS_WIDE> {
        const WIDE: bool = IS_WIDE;

        #[inline(always)]
        fn run<L: Lanes>(self) {
            let (octets, mut signs) = (Shared::new(self.0), 0);
            let mut pack = Pack::<WIDE>(std::array::from_fn(|lane| (lane as f32).cos()));
            for first in (0..WIDE).step_by(L::WIDTH) {
                let at = |lane: usize| octets.at(7 * (first + lane) as u32 % 19 + 1);
                // SAFETY: the indices are distinct and below twenty, and there is one thread.
                let [[a, b, c, d], high] = unsafe { L::gather_octets(|lane| at(lane)) };
                // SAFETY: as above.
                let [same, ..] = unsafe { L::gather(|lane| at(lane).cast()) };
                (L::load(&pack, first) * same).store(&mut pack, first);
                let key = L::load(&pack, first);
                signs |= key.positives() << first;
                let mixed = [
                    key.if_positive(b, c),
                    b.min(d) / c,
                    (a * a + L::splat(1.0)).sqrt(),
                    a.max(d) - key,
                ];
                // SAFETY: as above.
                unsafe {
                    L::scatter_octets([high, mixed], at);
                    L::scatter([high[3], high[0] + key, high[1], high[2]], |lane| at(lane).cast());
                }
            }
            self.0[0][0] = signs as f32;
        }
    }

    #[test]
    fn every_width_gives_the_same_bits() {
        let start: Vec<Octet> =
            (0..20).map(|i| std::array::from_fn(|j| ((8 * i + j) as f32).sin())).collect();
        let [mut scalar, mut four, mut eight, mut widest] = [(); 4].map(|()| start.clone());
        dispatch(false, Mix::<false>(&mut scalar));
        Mix::<false>(&mut four).run::<f32x4>();
        dispatch(true, Mix::<false>(&mut eight));
        dispatch(true, Mix::<true>(&mut widest));
        assert_ne!(scalar, start);
        assert!([four, eight, widest].iter().all(|result| *result == scalar));
    }
}
