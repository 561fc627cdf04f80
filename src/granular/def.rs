//! Settings of the particle solver.

use crate::error::{Result, in_range};
use serde::{Deserialize, Serialize};

/// Settings of the solver for particles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ParticleSolverDef {
    /// The longest substep (s). Contacts are found once a step, and solved in each substep.
    pub substep: f64,
    /// Gauss–Seidel sweeps in a substep.
    pub iterations: u32,
    /// The most particles in the world. At the limit, dug soil stays fluidised.
    pub max_count: u32,
    /// Whether to use the processor's vector instructions. The results are the same bits.
    pub simd: bool,
    /// Dug or poured soil that has lain still in a body for this long (s) leaves the solve, and
    /// weighs on the body as one piece until it is disturbed. With 0, none does.
    pub park_time: f64,
}

impl Default for ParticleSolverDef {
    fn default() -> Self {
        Self { substep: 0.003, iterations: 2, max_count: 1_000_000, simd: true, park_time: 0.5 }
    }
}

impl ParticleSolverDef {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("substep", self.substep, 1e-5..=1.0)?;
        in_range("iterations", self.iterations.into(), 1.0..=10_000.0)?;
        in_range("park_time", self.park_time, 0.0..=1e9)?;
        in_range("max_count", self.max_count.into(), 0.0..=1e8)
    }
}
