//! What holds for a whole world.

use super::RealTimeDef;
use crate::error::{Result, all_in_range, in_range};
use crate::granular::ParticleSolverDef;
use crate::solver::SolverDef;
use serde::{Deserialize, Serialize};

/// The settings of a world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SimulationDef {
    /// The longest internal step (s).
    pub step: f64,
    /// The time at which the world starts (s), on the clock that paths use.
    pub start_time: f64,
    /// In m/s². Terrain takes z to be up.
    pub gravity: [f64; 3],
    /// Of the sizes and places of new particles.
    pub seed: u64,
    /// Bodies that hold or touch each other leave the solve once all have been slower than
    /// `sleep_speed` for this long (s), until something disturbs them. With 0, none does.
    pub sleep_time: f64,
    /// Of a body's fastest point (m/s).
    pub sleep_speed: f64,
    /// For bodies.
    pub solver: SolverDef,
    /// For particles.
    pub particles: ParticleSolverDef,
    /// With these, a step never asks the system for memory.
    pub real_time: Option<RealTimeDef>,
}

impl Default for SimulationDef {
    fn default() -> Self {
        Self {
            step: 1.0 / 60.0,
            start_time: 0.0,
            gravity: [0.0, 0.0, -9.81],
            seed: 0,
            sleep_time: 0.0,
            sleep_speed: 0.002,
            solver: SolverDef::default(),
            particles: ParticleSolverDef::default(),
            real_time: None,
        }
    }
}

impl SimulationDef {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("step", self.step, 1e-6..=1.0)?;
        in_range("start_time", self.start_time, -1e10..=1e10)?;
        all_in_range("gravity", &self.gravity, -1e4..=1e4)?;
        in_range("sleep_time", self.sleep_time, 0.0..=1e6)?;
        in_range("sleep_speed", self.sleep_speed, 0.0..=1e3)?;
        let real_time = self.real_time.as_ref().map_or(Ok(()), RealTimeDef::validate);
        real_time.map_err(|error| error.within("real_time"))?;
        self.solver.validate().map_err(|error| error.within("solver"))?;
        self.particles.validate().map_err(|error| error.within("particles"))
    }
}
