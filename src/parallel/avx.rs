//! Eight lanes in AVX2.

use super::lanes::{Kernel, Lanes, Pack, Quad, Real, amend_lanes};
use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

pub(super) fn is_present() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Avx>();
}

/// Private, so that it exists only inside [`run`].
#[derive(Clone, Copy)]
struct Avx(__m256);

/// Calls intrinsics that ask for nothing but AVX.
macro_rules! avx {
    ($call:expr) => {
        // SAFETY: this type is used only under `run`, whose caller has checked for AVX.
        Avx(unsafe { $call })
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for Avx {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                avx!($intrinsic(self.0, other.0))
            }
        }
    };
}

operator!(Add, add, _mm256_add_ps);
operator!(Sub, sub, _mm256_sub_ps);
operator!(Mul, mul, _mm256_mul_ps);
operator!(Div, div, _mm256_div_ps);

/// Transposes the 4 × 4 matrix in each half.
#[inline(always)]
fn transpose([a, b, c, d]: [Avx; 4]) -> [Avx; 4] {
    let (ab_low, ab_high) =
        (avx!(_mm256_unpacklo_ps(a.0, b.0)), avx!(_mm256_unpackhi_ps(a.0, b.0)));
    let (cd_low, cd_high) =
        (avx!(_mm256_unpacklo_ps(c.0, d.0)), avx!(_mm256_unpackhi_ps(c.0, d.0)));
    [
        avx!(_mm256_shuffle_ps::<0x44>(ab_low.0, cd_low.0)),
        avx!(_mm256_shuffle_ps::<0xee>(ab_low.0, cd_low.0)),
        avx!(_mm256_shuffle_ps::<0x44>(ab_high.0, cd_high.0)),
        avx!(_mm256_shuffle_ps::<0xee>(ab_high.0, cd_high.0)),
    ]
}

impl Real for Avx {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Self::splat(value as f32)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        avx!(_mm256_sqrt_ps(self.0))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        avx!(_mm256_min_ps(self.0, other.0))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        avx!(_mm256_max_ps(self.0, other.0))
    }

    #[inline(always)]
    fn if_positive(self, then: Self, otherwise: Self) -> Self {
        let positive = avx!(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0, _mm256_setzero_ps()));
        avx!(_mm256_blendv_ps(otherwise.0, then.0, positive.0))
    }

    #[inline(always)]
    fn any_positive(self) -> bool {
        self.positives() != 0
    }

    #[inline(always)]
    fn amend<const N: usize>(self, values: &mut [Self; N], amend: impl Fn(&mut [f64; N])) {
        amend_lanes(self, values, amend);
    }
}

impl Lanes for Avx {
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        avx!(_mm256_set1_ps(value))
    }

    #[inline(always)]
    fn read(values: &[f32]) -> Self {
        // SAFETY: AVX is present, and there are eight floats.
        Self(unsafe { _mm256_loadu_ps(values[..8].as_ptr()) })
    }

    #[inline(always)]
    fn write(self, values: &mut [f32]) {
        // SAFETY: AVX is present, and there are eight floats.
        unsafe { _mm256_storeu_ps(values[..8].as_mut_ptr(), self.0) };
    }

    #[inline(always)]
    fn positives(self) -> u32 {
        // SAFETY: AVX is present.
        unsafe {
            _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0, _mm256_setzero_ps())) as u32
        }
    }

    #[inline(always)]
    fn load_before(previous: &Pack, pack: &Pack, _: usize) -> Self {
        let (previous, own) = (Self::load(previous, 0), Self::load(pack, 0));
        let between = avx!(_mm256_permute2f128_ps::<0x21>(previous.0, own.0));
        let ends = avx!(_mm256_shuffle_ps::<0x0f>(between.0, own.0));
        avx!(_mm256_shuffle_ps::<0x98>(ends.0, own.0))
    }

    #[inline(always)]
    fn load_after(pack: &Pack, next: &Pack, _: usize) -> Self {
        let (own, next) = (Self::load(pack, 0), Self::load(next, 0));
        let between = avx!(_mm256_permute2f128_ps::<0x21>(own.0, next.0));
        let ends = avx!(_mm256_shuffle_ps::<0x0f>(own.0, between.0));
        avx!(_mm256_shuffle_ps::<0x89>(own.0, ends.0))
    }

    #[inline(always)]
    unsafe fn gather(at: impl Fn(usize) -> *const Quad) -> [Self; 4] {
        let mut rows = [Self::splat(0.0); 4];
        for (lane, row) in rows.iter_mut().enumerate() {
            let (low, high) = (at(lane), at(lane + 4));
            // SAFETY: AVX is present, and the caller vouches for the quads.
            *row = Self(unsafe { _mm256_loadu2_m128(high.cast(), low.cast()) });
        }
        transpose(rows)
    }

    #[inline(always)]
    unsafe fn scatter(values: [Self; 4], at: impl Fn(usize) -> *mut Quad) {
        for (lane, row) in transpose(values).iter().enumerate() {
            let (low, high) = (at(lane), at(lane + 4));
            // SAFETY: AVX is present, and the caller vouches for the quads.
            unsafe { _mm256_storeu2_m128(high.cast(), low.cast(), row.0) };
        }
    }
}
