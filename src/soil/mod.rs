//! What a soil is made of: bulk strength and stiffness, and the particles that stand for it.

mod bekker;
mod cap;
mod library;
mod matching;

pub use bekker::BekkerDef;
pub(crate) use bekker::usual_shear_modulus;
pub use cap::CapDef;
pub(crate) use matching::MATCHED_ANGLES;

use crate::error::{Result, in_range, require};
use serde::{Deserialize, Serialize};

const DENSITIES: std::ops::RangeInclusive<f64> = 1.0..=1e5;
const MODULI: std::ops::RangeInclusive<f64> = 1.0..=1e13;
/// Cohesions and adhesions (Pa).
pub(crate) const STRENGTHS: std::ops::RangeInclusive<f64> = 0.0..=1e9;
pub(crate) const FRICTIONS: std::ops::RangeInclusive<f64> = 0.0..=100.0;

/// A soil in its bank state, as it lies undisturbed. The default is the library's `sand-1`
/// without compaction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SoilDef {
    /// Bulk density (kg/m³).
    pub density: f64,
    /// Peak angle of internal friction.
    pub friction_angle_deg: f64,
    /// Shear strength under no normal stress (Pa).
    pub cohesion: f64,
    /// Angle of dilatancy. Terrain does not use it.
    pub dilatancy_angle_deg: f64,
    /// Bulk stiffness (Pa): how far a body sinks into the ground.
    pub youngs_modulus: f64,
    /// Bulk Poisson's ratio.
    pub poissons_ratio: f64,
    /// The volume of loose soil over its volume in the bank; at least 1.
    pub swell_factor: f64,
    /// The change of void ratio per unit of ln(stress).
    pub compression_index: f64,
    /// The vertical stress (Pa) beyond which it compacts from its bank state.
    pub consolidation_stress: f64,
    /// The greatest density that a terrain packs it to, over `density`.
    pub max_density_ratio: f64,
    /// In a terrain, at w times its density, its modulus is 1 ± `stiffening` |w − 1|ⁿ times as great.
    pub stiffening: f64,
    /// That n.
    pub stiffening_exponent: f64,
    /// Its friction angle then gains this times w − 1.
    pub friction_gain_deg: f64,
    /// The steepest slope of loose soil. `None` means the friction angle.
    pub repose_angle_deg: Option<f64>,
    /// The width of its grains (m), where they are coarse beside a cut. An edge drags out those that
    /// it catches, and so cuts deeper than it goes.
    pub grain_size: f64,
    /// Where a solid compacts and tears. `None` takes the first from `compression_index`.
    pub cap: Option<CapDef>,
    /// How it bears a wheel. `None` derives that from its strength and stiffness.
    pub bekker: Option<BekkerDef>,
    /// The contact law between its particles.
    pub particle: ParticleMaterial,
}

/// What a soil's particles are made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ParticleMaterial {
    /// Of free particles (kg/m³). Those dug from a terrain are as dense as keeps its bulk density.
    pub density: f64,
    /// Coulomb coefficient.
    pub friction: f64,
    /// The greatest torque over the radius times the normal force.
    pub rolling_resistance: f64,
    /// The greatest pull over a particle's cross-section (Pa).
    pub cohesion: f64,
    /// For Hertz contact (Pa).
    pub youngs_modulus: f64,
    /// For Hertz contact.
    pub poissons_ratio: f64,
}

impl SoilDef {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("density", self.density, DENSITIES)?;
        acute_angle("friction_angle_deg", self.friction_angle_deg)?;
        in_range("cohesion", self.cohesion, STRENGTHS)?;
        acute_angle("dilatancy_angle_deg", self.dilatancy_angle_deg)?;
        elasticity(self.youngs_modulus, self.poissons_ratio)?;
        in_range("swell_factor", self.swell_factor, 1.0..=3.0)?;
        in_range("compression_index", self.compression_index, 0.0..=10.0)?;
        in_range("consolidation_stress", self.consolidation_stress, 1.0..=1e12)?;
        in_range("max_density_ratio", self.max_density_ratio, 1.0..=10.0)?;
        in_range("stiffening", self.stiffening, 0.0..=1e3)?;
        in_range("stiffening_exponent", self.stiffening_exponent, 0.1..=10.0)?;
        in_range("friction_gain_deg", self.friction_gain_deg, 0.0..=360.0)?;
        acute_angle("repose_angle_deg", self.repose_angle_deg.unwrap_or(0.0))?;
        in_range("grain_size", self.grain_size, 0.0..=1.0)?;
        if let Some(cap) = &self.cap {
            cap.validate(self).map_err(|error| error.within("cap"))?;
        }
        self.bekker
            .map_or(Ok(()), |bekker| bekker.validate())
            .map_err(|error| error.within("bekker"))?;
        self.particle.validate().map_err(|error| error.within("particle"))
    }

    pub(crate) fn friction_angle(&self) -> f64 {
        self.friction_angle_deg.to_radians()
    }

    pub(crate) fn repose_angle(&self) -> f64 {
        self.repose_angle_deg.unwrap_or(self.friction_angle_deg).to_radians()
    }

    pub(crate) fn loose_density(&self) -> f64 {
        self.density / self.swell_factor
    }

    /// E / (1 − ν²) (Pa), the stiffness of a half-space under a rigid body.
    pub(crate) fn contact_modulus(&self) -> f64 {
        self.youngs_modulus / (1.0 - self.poissons_ratio.powi(2))
    }
}

impl ParticleMaterial {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("density", self.density, DENSITIES)?;
        in_range("friction", self.friction, FRICTIONS)?;
        in_range("rolling_resistance", self.rolling_resistance, FRICTIONS)?;
        in_range("cohesion", self.cohesion, STRENGTHS)?;
        elasticity(self.youngs_modulus, self.poissons_ratio)
    }
}

fn acute_angle(key: &str, degrees: f64) -> Result<()> {
    require(key, degrees, (0.0..90.0).contains(&degrees), "at least 0 and below 90")
}

fn elasticity(youngs_modulus: f64, poissons_ratio: f64) -> Result<()> {
    in_range("youngs_modulus", youngs_modulus, MODULI)?;
    let possible = (0.0..0.5).contains(&poissons_ratio);
    require("poissons_ratio", poissons_ratio, possible, "at least 0 and below 0.5")
}
