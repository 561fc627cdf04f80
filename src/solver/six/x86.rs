//! Six freedoms in AVX and in AVX-512.

use super::{Job, Six, Wide};
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Mul, Sub};

#[target_feature(enable = "avx")]
pub(super) fn run_256<J: Job>(job: J) -> J::Output {
    job.run::<Avx>()
}

#[target_feature(enable = "avx512f")]
pub(super) fn run_512<J: Job>(job: J) -> J::Output {
    job.run::<Avx512>()
}

/// Both are private, so that each exists only inside its own `run`.
#[derive(Clone, Copy)]
struct Avx(__m256d, __m128d);

#[derive(Clone, Copy)]
struct Avx512(__m512d);

/// For intrinsics that touch no memory, and for casts between arrays of floats.
macro_rules! checked {
    ($($call:tt)*) => {
        // SAFETY: each type is used only under its `run`, whose caller has checked the processor.
        unsafe { $($call)* }
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $two:ident, $four:ident, $eight:ident) => {
        impl $name for Avx {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                checked!(Self($four(self.0, other.0), $two(self.1, other.1)))
            }
        }

        impl $name for Avx512 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                checked!(Self($eight(self.0, other.0)))
            }
        }
    };
}

operator!(Add, add, _mm_add_pd, _mm256_add_pd, _mm512_add_pd);
operator!(Sub, sub, _mm_sub_pd, _mm256_sub_pd, _mm512_sub_pd);
operator!(Mul, mul, _mm_mul_pd, _mm256_mul_pd, _mm512_mul_pd);

impl Mul<f64> for Avx {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        let factor = checked!(_mm256_set1_pd(factor));
        self * Self(factor, checked!(_mm256_castpd256_pd128(factor)))
    }
}

impl Mul<f64> for Avx512 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self * Self(checked!(_mm512_set1_pd(factor)))
    }
}

impl Avx {
    /// Its own sum, and that of `other`.
    #[inline(always)]
    fn sum_with(self, other: Self) -> __m128d {
        checked! {
            let pairs = _mm256_hadd_pd(self.0, other.0);
            let fours = _mm_add_pd(_mm256_castpd256_pd128(pairs), _mm256_extractf128_pd::<1>(pairs));
            _mm_add_pd(fours, _mm_hadd_pd(self.1, other.1))
        }
    }
}

impl Wide for Avx {
    #[inline(always)]
    fn load(&Six([x, y, z, a, b, c, ..]): &Six) -> Self {
        checked!(Self(_mm256_setr_pd(x, y, z, a), _mm_setr_pd(b, c)))
    }

    #[inline(always)]
    fn stored(self) -> Six {
        checked!(transmute::<[__m256d; 2], Six>([self.0, _mm256_zextpd128_pd256(self.1)]))
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        checked!(_mm_cvtsd_f64(self.sum_with(self)))
    }

    #[inline(always)]
    fn sums([x, y, z, a, b, c]: [Self; 6]) -> Self {
        Self(checked!(_mm256_setr_m128d(x.sum_with(y), z.sum_with(a))), b.sum_with(c))
    }
}

impl Avx512 {
    /// The sums of neighbours: its own and those of `other`, in turn.
    #[inline(always)]
    fn pairs_with(self, other: Self) -> __m512d {
        checked!(_mm512_add_pd(
            _mm512_unpacklo_pd(self.0, other.0),
            _mm512_unpackhi_pd(self.0, other.0)
        ))
    }
}

impl Wide for Avx512 {
    #[inline(always)]
    fn load(six: &Six) -> Self {
        Self(checked!(transmute::<Six, __m512d>(*six)))
    }

    #[inline(always)]
    fn stored(self) -> Six {
        checked!(transmute::<__m512d, Six>(self.0))
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        checked! {
            let last = _mm256_castpd256_pd128(_mm512_extractf64x4_pd::<1>(self.0));
            Avx(_mm512_castpd512_pd256(self.0), last).sum()
        }
    }

    #[inline(always)]
    fn sums([x, y, z, a, b, c]: [Self; 6]) -> Self {
        let (first, second, third) = (x.pairs_with(y), z.pairs_with(a), b.pairs_with(c));
        // Transposes the quarters of those. Their last ones are zero.
        checked! {
            let low = _mm512_shuffle_f64x2::<0b01_00_01_00>(first, second);
            let high = _mm512_shuffle_f64x2::<0b11_10_11_10>(first, second);
            Self(_mm512_shuffle_f64x2::<0b11_00_10_00>(low, third))
                + Self(_mm512_shuffle_f64x2::<0b11_01_11_01>(low, third))
                + Self(_mm512_shuffle_f64x2::<0b11_10_10_00>(high, third))
        }
    }
}
