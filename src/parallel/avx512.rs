//! Sixteen lanes in AVX-512.

use super::lanes::{Kernel, Lanes, Octet, Pack, Quad, Real, amend_lanes};
use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

pub(super) fn is_present() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && super::avx::is_present()
}

#[target_feature(enable = "avx512f,avx512dq,avx512vl,bmi1,popcnt")]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Avx512>();
}

/// Private, so that it exists only inside [`run`].
#[derive(Clone, Copy)]
struct Avx512(__m512);

/// Calls intrinsics that ask for nothing but what [`run`] enables.
macro_rules! avx512 {
    ($call:expr) => {
        // SAFETY: this type is used only under `run`, whose caller has asked `is_present`.
        Avx512(unsafe { $call })
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for Avx512 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                avx512!($intrinsic(self.0, other.0))
            }
        }
    };
}

operator!(Add, add, _mm512_add_ps);
operator!(Sub, sub, _mm512_sub_ps);
operator!(Mul, mul, _mm512_mul_ps);
operator!(Div, div, _mm512_div_ps);

/// Transposes the 4 × 4 matrix in each quarter.
#[inline(always)]
fn transpose([a, b, c, d]: [Avx512; 4]) -> [Avx512; 4] {
    let (ab_low, ab_high) =
        (avx512!(_mm512_unpacklo_ps(a.0, b.0)), avx512!(_mm512_unpackhi_ps(a.0, b.0)));
    let (cd_low, cd_high) =
        (avx512!(_mm512_unpacklo_ps(c.0, d.0)), avx512!(_mm512_unpackhi_ps(c.0, d.0)));
    [
        avx512!(_mm512_shuffle_ps::<0x44>(ab_low.0, cd_low.0)),
        avx512!(_mm512_shuffle_ps::<0xee>(ab_low.0, cd_low.0)),
        avx512!(_mm512_shuffle_ps::<0x44>(ab_high.0, cd_high.0)),
        avx512!(_mm512_shuffle_ps::<0xee>(ab_high.0, cd_high.0)),
    ]
}

impl Real for Avx512 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Self::splat(value as f32)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        avx512!(_mm512_sqrt_ps(self.0))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        avx512!(_mm512_min_ps(self.0, other.0))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        avx512!(_mm512_max_ps(self.0, other.0))
    }

    #[inline(always)]
    fn if_positive(self, then: Self, otherwise: Self) -> Self {
        let positive = self.positives() as u16;
        avx512!(_mm512_mask_blend_ps(positive, otherwise.0, then.0))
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

impl Lanes for Avx512 {
    const WIDTH: usize = 16;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        avx512!(_mm512_set1_ps(value))
    }

    #[inline(always)]
    fn read(values: &[f32]) -> Self {
        // SAFETY: AVX-512 is present, and there are sixteen floats.
        Self(unsafe { _mm512_loadu_ps(values[..16].as_ptr()) })
    }

    #[inline(always)]
    fn write(self, values: &mut [f32]) {
        // SAFETY: AVX-512 is present, and there are sixteen floats.
        unsafe { _mm512_storeu_ps(values[..16].as_mut_ptr(), self.0) };
    }

    #[inline(always)]
    fn load_pair([low, high]: [&Pack; 2], _: usize) -> Self {
        // SAFETY: AVX-512 is present, and a pack is eight aligned floats.
        Self(unsafe {
            let low = _mm512_castps256_ps512(_mm256_load_ps(low.0.as_ptr()));
            _mm512_insertf32x8::<1>(low, _mm256_load_ps(high.0.as_ptr()))
        })
    }

    #[inline(always)]
    fn store_half(self, pack: &mut Pack, half: usize, _: usize) {
        // SAFETY: AVX-512 is present, and a pack is eight aligned floats.
        unsafe {
            let lanes = match half {
                0 => _mm512_castps512_ps256(self.0),
                _ => _mm512_extractf32x8_ps::<1>(self.0),
            };
            _mm256_store_ps(pack.0.as_mut_ptr(), lanes);
        }
    }

    #[inline(always)]
    fn positives(self) -> u32 {
        // SAFETY: AVX-512 is present.
        unsafe { _mm512_cmp_ps_mask::<_CMP_GT_OQ>(self.0, _mm512_setzero_ps()).into() }
    }

    #[inline(always)]
    unsafe fn gather(at: impl Fn(usize) -> *const Quad) -> [Self; 4] {
        let mut rows = [Self::splat(0.0); 4];
        for (lane, row) in rows.iter_mut().enumerate() {
            // SAFETY: AVX-512 is present, and the caller vouches for the quads.
            *row = Self(unsafe {
                let low = _mm256_loadu2_m128(at(lane + 4).cast(), at(lane).cast());
                let high = _mm256_loadu2_m128(at(lane + 12).cast(), at(lane + 8).cast());
                _mm512_insertf32x8::<1>(_mm512_castps256_ps512(low), high)
            });
        }
        transpose(rows)
    }

    #[inline(always)]
    unsafe fn scatter(values: [Self; 4], at: impl Fn(usize) -> *mut Quad) {
        for (lane, row) in transpose(values).iter().enumerate() {
            // SAFETY: AVX-512 is present, and the caller vouches for the quads.
            unsafe {
                let (low, high) =
                    (_mm512_castps512_ps256(row.0), _mm512_extractf32x8_ps::<1>(row.0));
                _mm256_storeu2_m128(at(lane + 4).cast(), at(lane).cast(), low);
                _mm256_storeu2_m128(at(lane + 12).cast(), at(lane + 8).cast(), high);
            }
        }
    }

    #[inline(always)]
    unsafe fn gather_octets(at: impl Fn(usize) -> *const Octet) -> [[Self; 4]; 2] {
        let mut halves = [[Self::splat(0.0); 4]; 2];
        for (half, rows) in halves.iter_mut().enumerate() {
            for (lane, row) in (8 * half..).zip(rows.iter_mut()) {
                // SAFETY: AVX-512 is present, and the caller vouches for the octets.
                *row = Self(unsafe {
                    let low = _mm512_castps256_ps512(_mm256_loadu_ps(at(lane).cast()));
                    _mm512_insertf32x8::<1>(low, _mm256_loadu_ps(at(lane + 4).cast()))
                });
            }
        }
        let (early, late) = (transpose(halves[0]), transpose(halves[1]));
        for value in 0..4 {
            halves[0][value] = avx512!(_mm512_shuffle_f32x4::<0x88>(early[value].0, late[value].0));
            halves[1][value] = avx512!(_mm512_shuffle_f32x4::<0xdd>(early[value].0, late[value].0));
        }
        halves
    }

    #[inline(always)]
    unsafe fn scatter_octets([low, high]: [[Self; 4]; 2], at: impl Fn(usize) -> *mut Octet) {
        for (half, from) in [0, 8].into_iter().enumerate() {
            let mut mixed = low;
            for value in 0..4 {
                mixed[value] = avx512!({
                    let quarters =
                        _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
                    let order = _mm512_add_epi32(quarters, _mm512_set1_epi32(from));
                    _mm512_permutex2var_ps(low[value].0, order, high[value].0)
                });
            }
            for (lane, row) in (8 * half..).zip(&transpose(mixed)) {
                // SAFETY: AVX-512 is present, and the caller vouches for the octets.
                unsafe {
                    _mm256_storeu_ps(at(lane).cast(), _mm512_castps512_ps256(row.0));
                    _mm256_storeu_ps(at(lane + 4).cast(), _mm512_extractf32x8_ps::<1>(row.0));
                }
            }
        }
    }
}
