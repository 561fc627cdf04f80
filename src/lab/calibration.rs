//! Refining a soil's particles until the triaxial cell gives its bulk strength.

use super::{Triaxial, TriaxialDef};
use crate::error::Result;
use crate::soil::{MATCHED_ANGLES, ParticleMaterial, SoilDef};

/// The best particles that were tried for a soil.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calibration {
    /// The particles.
    pub particle: ParticleMaterial,
    /// What the cell gave for them.
    pub triaxial: Triaxial,
    /// How many were tried.
    pub rounds: u32,
    /// The greater of its errors in friction angle and in cohesion, each over its tolerance.
    pub miss: f64,
}

impl Calibration {
    /// The most sets of particles that are tried.
    pub const ROUNDS: u32 = 5;

    /// How near it must come to the friction angle (degrees) and the cohesion (Pa) of `soil`. A
    /// cell of the usual size scatters by about that.
    pub fn tolerances(soil: &SoilDef) -> [f64; 2] {
        [0.5, (0.05 * soil.cohesion).max(300.0)]
    }

    /// Whether it came that near.
    pub fn is_reached(&self) -> bool {
        self.miss <= 1.0
    }

    /// Each round asks the table of [`SoilDef::match_particles`] for as much more as the last one
    /// lacked. `progress` is called after each sample.
    pub fn run(
        soil: &SoilDef,
        cell: &TriaxialDef,
        threads: usize,
        progress: impl Fn() + Sync,
    ) -> Result<Self> {
        soil.validate()?;
        let (mut asked, mut tried) = (soil.clone(), Vec::<Self>::new());
        for rounds in 1..=Self::ROUNDS {
            asked.match_particles();
            if tried.iter().any(|it| it.is_reached() || it.particle == asked.particle) {
                break;
            }
            let triaxial = Triaxial::run(&asked.particle, cell, threads, &progress)?;
            let lacking = [
                soil.friction_angle_deg - triaxial.friction_angle_deg,
                soil.cohesion - triaxial.cohesion,
            ];
            let [angle, cohesion] = Self::tolerances(soil);
            let miss = (lacking[0] / angle).abs().max((lacking[1] / cohesion).abs());
            // Later steps are shorter, since by then the error is mostly scatter.
            let gain = 2.0 / f64::from(rounds + 1);
            asked.friction_angle_deg = (asked.friction_angle_deg + gain * lacking[0])
                .clamp(MATCHED_ANGLES[0], MATCHED_ANGLES[1]);
            asked.cohesion = (asked.cohesion + gain * lacking[1]).max(asked.cohesion / 2.0);
            tried.push(Self { particle: asked.particle.clone(), triaxial, rounds, miss });
        }
        let rounds = tried.len() as u32;
        let best = tried.into_iter().min_by(|a, b| a.miss.total_cmp(&b.miss));
        Ok(Self { rounds, ..best.expect("one is always tried") })
    }
}
