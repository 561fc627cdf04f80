//! The pressure and the shear on each column under a wheel, after Bekker, Wong and Janosi.

use super::super::Terrain;
use super::super::material::Material;
use super::series::{Anchor, Power, mean_decay};
use crate::heightfield::Cell;
use crate::math::Vec3;
use crate::soil::{BekkerDef, usual_shear_modulus};
use serde::{Deserialize, Serialize};

/// The share of its sinkage that soil gives back when it is unloaded.
const REBOUND: f64 = 0.05;
/// Below this sinkage (m) pressure is linear in it, or an exponent under 1 would be infinitely stiff.
const SHALLOW: f64 = 1e-4;

/// One column under a wheel, or a strip of one that is too coarse to roll on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Tread {
    pub cell: Cell,
    pub strip: u32,
    /// Of its surface over its column's (m).
    pub relief: f64,
    /// Its column's height, and what that has yielded and had scoured since it was last lowered (m).
    pub height: f64,
    pub owed: [f64; 2],
    /// Of its sinkage's power.
    pub anchor: Anchor,
    /// The shear on the wheel over the soil's strength.
    pub shear: Vec3,
    /// On the wheel, and the normal into it there.
    pub point: Vec3,
    pub normal: Vec3,
    /// In plan (m²).
    pub area: f64,
    /// How far the wheel is below the surface, that is below where wheels found it, and the bedrock
    /// is below that (m).
    pub overlap: f64,
    pub rut: f64,
    pub soil_left: f64,
}

impl Tread {
    /// Takes what it remembers from the last step.
    #[inline]
    pub fn recall(&mut self, old: &Self) {
        (self.shear, self.relief, self.owed) = (old.shear, old.relief, old.owed);
        self.anchor = old.anchor;
        // Whatever else has lowered the column, such as the next link, has paid that much.
        let owed = old.owed[0] + old.owed[1];
        let paid = (old.height - self.height).min(owed);
        if paid > 0.0 {
            self.owed = old.owed.map(|part| part * (1.0 - paid / owed));
            self.relief += paid;
        }
        self.overlap += self.relief;
        self.rut = (self.rut - self.relief).max(0.0);
        self.soil_left = (self.soil_left - self.owed[0] - self.owed[1]).max(0.0);
    }

    /// Janosi's law for any history, as Dahl's: shear tends to its strength against the slide.
    /// Returns how much of the wheel's `motion` that is. `compliance` is 1/K.
    #[inline]
    pub fn slip(&mut self, motion: &Vec3, compliance: f64) -> f64 {
        let slide = motion - self.normal * motion.dot(&self.normal);
        let length = slide.norm();
        self.shear -= self.normal * self.shear.dot(&self.normal);
        let gain = mean_decay(length * compliance) * compliance;
        self.shear -= (self.shear * length + slide) * gain;
        length
    }
}

/// The soil under one wheel.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Bed {
    /// The pressure is `modulus` × sinkage to the power `exponent`.
    modulus: f64,
    pub exponent: f64,
    pub shear_modulus: f64,
    pub soil: Material,
}

/// How a column answers a wheel.
pub(super) struct Bearing {
    /// In Pa.
    pub pressure: f64,
    /// With which it unloads, and with which it bears more (Pa/m).
    pub stiffness: f64,
    pub slope: f64,
    /// How far it gives for good (m).
    pub yielded: f64,
}

impl Bed {
    pub fn under(terrain: &Terrain, cell: Cell, width: f64, gravity: f64) -> Self {
        let soil = terrain.columns.topsoil(cell, width);
        let kind = terrain.kind_at(cell, width / 4.0).unwrap_or(terrain.columns.own_kind);
        let BekkerDef { n, kc, kphi, shear_modulus } =
            terrain.columns.soils[kind].bekker.unwrap_or_else(|| {
                // A footing reaches its bearing capacity at a tenth of its width (Vesić), and sinks
                // elastically besides.
                let plastic = 0.1 * width / soil.bearing_capacity(width, gravity).max(1.0);
                let kphi = 1.0 / (plastic + width / soil.contact_modulus.max(1.0));
                BekkerDef { n: 1.0, kc: 0.0, kphi, shear_modulus: usual_shear_modulus() }
            });
        Self { modulus: kc / width + kphi, exponent: n, shear_modulus, soil }
    }

    /// The bed that is `share` of the way from this one to `other`.
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let mixed = |part: fn(&Self) -> f64| part(self) + (part(other) - part(self)) * share;
        Self {
            modulus: mixed(|it| it.modulus.ln()).exp(),
            exponent: mixed(|it| it.exponent),
            shear_modulus: mixed(|it| it.shear_modulus),
            soil: self.soil.towards(&other.soil, share),
        }
    }

    /// Of sinkage, in its stiffness.
    pub fn power(&self) -> Power {
        Power::new(self.exponent - 1.0)
    }

    /// With the wheel `overlap` into the column of `tread`. `power` is its own.
    #[inline]
    pub fn bear(&self, power: &Power, overlap: f64, tread: &mut Tread) -> Bearing {
        // Sinkage beyond the greatest so far follows Bekker's curve, and any less a line beneath it.
        let greatest = (tread.rut + overlap).max(tread.rut * (1.0 / (1.0 - REBOUND)));
        let stiffness =
            self.modulus * (1.0 / REBOUND) * power.of(greatest.max(SHALLOW), &mut tread.anchor);
        let yielded = (overlap - REBOUND * greatest).max(0.0).min(tread.soil_left);
        let slope = if yielded > 0.0 { stiffness * REBOUND * self.exponent } else { stiffness };
        Bearing { pressure: stiffness * (overlap - yielded), stiffness, slope, yielded }
    }

    /// The cohesion and friction under grousers that are `ends` of a wheel's width tall. They also
    /// shear the soil at both of their ends (Bekker).
    pub fn strength(&self, ends: f64) -> [f64; 2] {
        let friction = self.soil.friction_angle.tan() * (1.0 + 0.64 * ends * ends.recip().atan());
        [self.soil.cohesion * (1.0 + 2.0 * ends), friction]
    }
}
