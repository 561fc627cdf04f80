//! How a soil bears and grips a wheel.

use crate::error::{Result, in_range, require};
use serde::{Deserialize, Serialize};

/// Bekker's pressure under a load of width b at sinkage z, (kc / b + kphi) zⁿ, and Janosi's law of
/// shear. All are in SI units, so a table's kN must be multiplied by 1000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BekkerDef {
    /// The exponent of sinkage.
    pub n: f64,
    /// In N/mⁿ⁺¹.
    pub kc: f64,
    /// In N/mⁿ⁺².
    pub kphi: f64,
    /// Janosi's K: the slip (m) at which shear has 63 % of its strength.
    #[serde(default = "usual_shear_modulus")]
    pub shear_modulus: f64,
}

/// Published values run from about 0.01 m to 0.05 m.
pub(crate) const fn usual_shear_modulus() -> f64 {
    0.025
}

impl BekkerDef {
    /// With a `shear_modulus` of 0.025 m.
    pub fn new(n: f64, kc: f64, kphi: f64) -> Self {
        Self { n, kc, kphi, shear_modulus: usual_shear_modulus() }
    }

    /// Under a load of `width` at `sinkage` (Pa).
    pub fn pressure(&self, width: f64, sinkage: f64) -> f64 {
        (self.kc / width + self.kphi) * sinkage.max(0.0).powf(self.n)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        in_range("n", self.n, 0.05..=3.0)?;
        in_range("kc", self.kc, 0.0..=1e12)?;
        in_range("kphi", self.kphi, 0.0..=1e13)?;
        require("kphi", self.kphi, self.kc + self.kphi >= 1.0, "at least 1, if kc is not")?;
        in_range("shear_modulus", self.shear_modulus, 1e-4..=10.0)
    }
}
