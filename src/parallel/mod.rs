//! Threads, SIMD lanes and floating-point modes: how the work runs, never what it computes.

mod float_mode;
mod pool;

pub use float_mode::FloatMode;
pub(crate) use pool::Pool;
