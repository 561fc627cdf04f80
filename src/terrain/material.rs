//! How soil behaves, given what it is mixed from and how tightly it is packed.

use super::layer::{Layer, Origin};
use super::mix::{Kind, Mix};
use crate::id::Key;
use crate::soil::SoilDef;
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_4, PI};
use std::ops::Index;

/// Tipped soil that does not swell has its cohesion back once it is packed this much tighter.
const LEAST_BONDING: f64 = 0.02;
/// However loose, soil keeps this share of its stiffness.
const LEAST_STIFFNESS: f64 = 0.1;
const STEEPEST_FRICTION: f64 = 89f64.to_radians();

/// A world's soils, by their kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Soils(pub Vec<(Key, SoilDef)>);

impl Index<Kind> for Soils {
    type Output = SoilDef;

    fn index(&self, kind: Kind) -> &SoilDef {
        &self.0[kind].1
    }
}

impl Soils {
    pub fn key(&self, kind: Kind) -> Key {
        self.0[kind].0
    }

    /// A property of `mix`, as the mean by mass of its soils'.
    #[inline]
    pub(super) fn mean(&self, mix: &Mix, property: impl Fn(&SoilDef) -> f64) -> f64 {
        if let Some(kind) = mix.only_kind() {
            return property(&self[kind]);
        }
        let mass = mix.mass();
        mix.parts().map(|(kind, part)| part / mass * property(&self[kind])).sum()
    }

    /// In m³.
    pub(super) fn bank_volume(&self, mix: &Mix) -> f64 {
        mix.parts().map(|(kind, mass)| mass / self[kind].density).sum()
    }

    /// In m³.
    pub(super) fn loose_volume(&self, mix: &Mix) -> f64 {
        mix.parts().map(|(kind, mass)| mass / self[kind].loose_density()).sum()
    }

    /// The least and the greatest packing of `mix`.
    pub(super) fn packings(&self, mix: &Mix) -> [f64; 2] {
        let loosest = self.bank_volume(mix) / self.loose_volume(mix);
        [loosest, self.mean(mix, |soil| soil.max_density_ratio)]
    }

    /// The share of its cohesion that a layer has. Digging breaks it, and compaction mends it.
    pub(super) fn bonding(&self, layer: &Layer) -> f64 {
        if layer.origin != Origin::Tipped {
            return 1.0;
        }
        let [loosest, _] = self.packings(&layer.mix);
        ((layer.packing - loosest - 1e-9) / (1.0 - loosest).max(LEAST_BONDING)).clamp(0.0, 1.0)
    }

    /// The terrain paper's Eqs 27 to 29, with the bank's own dilatancy left in its friction angle.
    pub(super) fn material(&self, layer: &Layer) -> Material {
        let [youngs_modulus, contact_modulus] = self.moduli(layer);
        Material { youngs_modulus, contact_modulus, ..self.strength(layer) }
    }

    /// Young's and the contact modulus.
    pub(super) fn moduli(&self, layer: &Layer) -> [f64; 2] {
        let mean = |property: fn(&SoilDef) -> f64| self.mean(&layer.mix, property);
        let excess = layer.packing - 1.0;
        let stiffening = match excess {
            0.0 => 0.0,
            _ => mean(|it| it.stiffening) * excess.abs().powf(mean(|it| it.stiffening_exponent)),
        };
        let stiffness = (1.0 + stiffening.copysign(excess)).max(LEAST_STIFFNESS);
        [mean(|soil| soil.youngs_modulus) * stiffness, mean(SoilDef::contact_modulus) * stiffness]
    }

    /// [`Self::material`] without the moduli, which take longest.
    pub(super) fn strength(&self, layer: &Layer) -> Material {
        let mean = |property: fn(&SoilDef) -> f64| self.mean(&layer.mix, property);
        let (mass, excess) = (layer.mix.mass(), layer.packing - 1.0);
        let hardening = mean(|soil| soil.friction_gain_deg).to_radians() * excess;
        Material {
            density: layer.packing * mass / self.bank_volume(&layer.mix),
            loose_density: mass / self.loose_volume(&layer.mix),
            friction_angle: (mean(SoilDef::friction_angle) + hardening)
                .clamp(0.0, STEEPEST_FRICTION),
            repose_angle: mean(SoilDef::repose_angle),
            cohesion: mean(|soil| soil.cohesion) * self.bonding(layer),
            ..Material::default()
        }
    }
}

/// Soil as it is in one place. Angles are radians.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Material {
    pub density: f64,
    pub loose_density: f64,
    pub friction_angle: f64,
    pub repose_angle: f64,
    pub cohesion: f64,
    pub youngs_modulus: f64,
    /// E / (1 − ν²).
    pub contact_modulus: f64,
}

impl Material {
    /// The material that is `share` of the way from this one to `other`.
    pub(super) fn towards(&self, other: &Self, share: f64) -> Self {
        let mixed = |part: fn(&Self) -> f64| part(self) + (part(other) - part(self)) * share;
        Self {
            density: mixed(|it| it.density),
            loose_density: mixed(|it| it.loose_density),
            friction_angle: mixed(|it| it.friction_angle),
            repose_angle: mixed(|it| it.repose_angle),
            cohesion: mixed(|it| it.cohesion),
            youngs_modulus: mixed(|it| it.youngs_modulus),
            contact_modulus: mixed(|it| it.contact_modulus),
        }
    }

    /// The height (m) to which a cut at `slope` stands (Culmann). For a vertical one that is
    /// 4c tan(45° + φ/2) / (ρg).
    pub(super) fn critical_height(&self, slope: f64, gravity: f64) -> f64 {
        if slope <= self.friction_angle {
            return f64::INFINITY;
        }
        4.0 * self.cohesion * slope.sin() * self.friction_angle.cos()
            / (self.density * gravity * (1.0 - (slope - self.friction_angle).cos()).max(1e-12))
    }

    /// Rankine's ratio of passive to vertical stress.
    pub(super) fn passive_ratio(&self) -> f64 {
        (FRAC_PI_4 + self.friction_angle / 2.0).tan().powi(2)
    }

    /// The pressure (Pa) that squeezes soil out from under a strip `width` wide, with the factors
    /// of Prandtl, Reissner and Vesić. They are taken at no more than 50°, where their tables end.
    pub(super) fn bearing_capacity(&self, width: f64, gravity: f64) -> f64 {
        let friction_angle = self.friction_angle.clamp(1e-6, 50f64.to_radians());
        let slope = friction_angle.tan();
        let surcharge = (PI * slope).exp() * Self { friction_angle, ..*self }.passive_ratio();
        self.cohesion * (surcharge - 1.0) / slope
            + self.density * gravity * width * (surcharge + 1.0) * slope
    }
}

/// The mean of some materials, by their thickness.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Core {
    thickness: f64,
    mean: Material,
}

impl Core {
    pub fn add(&mut self, material: &Material, thickness: f64) {
        if thickness > 0.0 {
            self.thickness += thickness;
            self.mean = self.mean.towards(material, thickness / self.thickness);
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.add(&other.mean, other.thickness);
    }

    /// `None` if it holds no soil.
    pub fn mean(&self) -> Option<Material> {
        (self.thickness > 0.0).then_some(self.mean)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bearing_capacity_meets_the_tabulated_factors() {
        let soil = |friction_deg: f64, cohesion, density| Material {
            friction_angle: friction_deg.to_radians(),
            cohesion,
            density,
            ..Material::default()
        };
        // N_c at 0° and 30°, and N_γ at 30°.
        for (soil, factor) in [
            (soil(0.0, 1.0, 0.0), 5.14),
            (soil(30.0, 1.0, 0.0), 30.14),
            (soil(30.0, 0.0, 2.0), 22.40),
        ] {
            assert!((soil.bearing_capacity(1.0, 1.0) - factor).abs() < 0.01);
        }
    }
}
