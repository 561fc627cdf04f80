//! A node's six freedoms in vector registers. Every instruction set adds in the same order and
//! fuses nothing, so all give the same bits.

#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{Add, Deref, DerefMut, Mul, Sub};
use wide::f64x2;

/// In memory, where it has a cache line to itself. The last two are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Six([f64; 8]);

impl From<[f64; 6]> for Six {
    #[inline(always)]
    fn from([x, y, z, a, b, c]: [f64; 6]) -> Self {
        Self([x, y, z, a, b, c, 0.0, 0.0])
    }
}

impl Deref for Six {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.0[..6]
    }
}

impl DerefMut for Six {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.0[..6]
    }
}

/// A [`Six`] in registers. Code that uses it must be inlined into its [`Job`], closures and all.
pub(super) trait Wide:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Mul<f64, Output = Self>
{
    fn load(six: &Six) -> Self;
    fn stored(self) -> Six;
    /// (0 + 1) + (2 + 3), and then + (4 + 5).
    fn sum(self) -> f64;
    /// The sum of each.
    fn sums(each: [Self; 6]) -> Self;

    #[inline(always)]
    fn zero() -> Self {
        Self::load(&Six([0.0; 8]))
    }
}

pub(super) trait Job {
    type Output;

    fn run<W: Wide>(self) -> Self::Output;
}

/// Runs `job` in the widest registers that this processor has, up to so many bits.
pub(super) fn dispatch<J: Job>(bits: u32, job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    if bits >= 512 && is_x86_feature_detected!("avx512f") {
        // SAFETY: the processor has AVX-512.
        return unsafe { x86::run_512(job) };
    } else if bits >= 256 && is_x86_feature_detected!("avx") {
        // SAFETY: the processor has AVX.
        return unsafe { x86::run_256(job) };
    }
    let _ = bits;
    job.run::<Pairs>()
}

/// For SSE2 and NEON.
#[derive(Clone, Copy)]
struct Pairs([f64x2; 3]);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Pairs {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([x, y, z]): Self) -> Self {
                Self([self.0[0].$method(x), self.0[1].$method(y), self.0[2].$method(z)])
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);

impl Mul<f64> for Pairs {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self * Self([f64x2::splat(factor); 3])
    }
}

impl Wide for Pairs {
    #[inline(always)]
    fn load(&Six([x, y, z, a, b, c, ..]): &Six) -> Self {
        Self([[x, y].into(), [z, a].into(), [b, c].into()])
    }

    #[inline(always)]
    fn stored(self) -> Six {
        let ([x, y], [z, a], [b, c]) =
            (self.0[0].to_array(), self.0[1].to_array(), self.0[2].to_array());
        [x, y, z, a, b, c].into()
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        let Six([x, y, z, a, b, c, ..]) = self.stored();
        ((x + y) + (z + a)) + (b + c)
    }

    #[inline(always)]
    fn sums([x, y, z, a, b, c]: [Self; 6]) -> Self {
        Self::load(&[x.sum(), y.sum(), z.sum(), a.sum(), b.sum(), c.sum()].into())
    }
}
