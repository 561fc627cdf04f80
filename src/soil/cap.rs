//! The caps that close a soil's strength in compression and in tension.

use super::SoilDef;
use crate::error::{Result, in_range, require};
use serde::{Deserialize, Serialize};

/// A cap this flat takes under 0.5 % from the shear strength of any soil up to 45°.
const FLAT: f64 = 0.25;

/// The caps of Nordberg and Servin (2018). Stresses are values of I₁, the sum of the three normal
/// stresses, so they are three times a pressure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CapDef {
    /// Where compaction starts under equal stress from all sides: −κ₀ (Pa).
    pub compression: f64,
    /// Where it tears under equal stress from all sides: T (Pa). `None` is the cone's own tip.
    pub tension: Option<f64>,
    /// The compression cap's length along I₁ over its height in √J₂: R.
    pub ratio: f64,
    /// The greatest share of its volume that it can lose: W.
    pub max_compaction: f64,
    /// D (1/Pa). It has lost 63 % of that once the cap has moved by 1/D.
    pub hardening_rate: f64,
}

impl Default for CapDef {
    /// The compression cap of the library's `forest`.
    fn default() -> Self {
        Self {
            compression: 0.5e6,
            tension: None,
            ratio: 4.0,
            max_compaction: 0.2,
            hardening_rate: 1e-6,
        }
    }
}

impl CapDef {
    pub(super) fn validate(&self, soil: &SoilDef) -> Result<()> {
        in_range("compression", self.compression, 1.0..=1e13)?;
        in_range("ratio", self.ratio, 0.01..=100.0)?;
        in_range("max_compaction", self.max_compaction, 1e-4..=0.9)?;
        in_range("hardening_rate", self.hardening_rate, 1e-15..=1.0)?;
        let Some(tension) = self.tension else { return Ok(()) };
        let tip = soil.cone_tip();
        let rule = format!(
            "above 0 and below the cone's tip, 3 × cohesion / tan(friction angle) = {:.5}",
            tip.min(1e13) as f32
        );
        require("tension", tension, 0.0 < tension && tension < tip, &rule)
    }
}

impl SoilDef {
    /// The I₁ (Pa) at which it has no shear strength left.
    pub(crate) fn cone_tip(&self) -> f64 {
        let slope = self.friction_angle().tan();
        if slope > 0.0 { 3.0 * self.cohesion / slope } else { f64::INFINITY }
    }

    /// Its own `cap`, or one that starts at the slope of its compression index and ends when half
    /// of its pores are gone.
    pub(crate) fn effective_cap(&self) -> Option<CapDef> {
        let solid_share = (self.density / self.particle.density).min(0.95);
        let (compression, max_compaction) =
            (3.0 * self.consolidation_stress, (1.0 - solid_share) / 2.0);
        let derived = CapDef {
            compression,
            tension: None,
            ratio: FLAT,
            max_compaction,
            hardening_rate: self.compression_index * solid_share / (max_compaction * compression),
        };
        self.cap.clone().or((derived.hardening_rate > 1e-15).then_some(derived))
    }
}
