//! Threads, SIMD lanes, memory and floating-point modes: how the work runs, never what it computes.

mod aside;
#[cfg(target_arch = "x86_64")]
mod avx;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod float_mode;
mod lanes;
mod memory;
mod pool;

pub use float_mode::FloatMode;
pub(crate) use lanes::{
    Kernel, LANES, Lanes, Octet, Pack, Quad, Real, Shared, WIDE, dispatch, prefetch,
};
pub use memory::Allocator;
pub(crate) use memory::Memory;
pub(crate) use pool::Pool;
