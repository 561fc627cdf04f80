//! The law of one contact, between two particles or a particle and a wall.

use super::Particle;
use crate::math::Vec3;
use crate::soil::{ParticleMaterial, SoilDef};
use std::f64::consts::PI;

/// Cohesion reaches across a gap of this share of the radius (the paper's 0.025 diameters).
const COHESIVE_REACH: f64 = 0.05;

/// A soil's side of a contact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Grain {
    pub friction: f64,
    pub rolling_resistance: f64,
    /// In Pa.
    pub cohesion: f64,
    /// (1 − ν²) / E; in a contact, the mean of both sides'.
    pub compliance: f64,
}

impl Grain {
    pub fn new(material: &ParticleMaterial) -> Self {
        Self {
            friction: material.friction,
            rolling_resistance: material.rolling_resistance,
            cohesion: material.cohesion,
            compliance: (1.0 - material.poissons_ratio.powi(2)) / material.youngs_modulus,
        }
    }

    /// Against a wall that has no friction and no cohesion.
    pub fn smooth(&self) -> Self {
        Self { compliance: self.compliance, ..Self::default() }
    }

    pub(super) fn mixed_with(&self, other: &Self) -> Self {
        if self == other {
            return *self;
        }
        Self {
            friction: (self.friction * other.friction).sqrt(),
            rolling_resistance: (self.rolling_resistance * other.rolling_resistance).sqrt(),
            cohesion: self.cohesion.min(other.cohesion),
            compliance: (self.compliance + other.compliance) / 2.0,
        }
    }
}

/// The ground or a body, where one particle meets it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    /// Tells it from the particle's other walls, from one step to the next.
    pub key: u64,
    /// Towards the particle.
    pub normal: Vec3,
    pub gap: f64,
    /// Of its surface, and its spin.
    pub velocity: Vec3,
    pub spin: Vec3,
    /// The law of the contact as a whole.
    pub grain: Grain,
    /// The index of the obstacle that feels the contact, if one does.
    pub obstacle: Option<usize>,
    /// That of a tool that carries the particle, and so feels the opposite.
    pub pusher: Option<usize>,
}

impl Wall {
    /// Still ground of `soil`. It is a bed of grains, not a plate: a particle shears it and does
    /// not roll.
    pub fn bed(key: u64, normal: Vec3, gap: f64, grain: &Grain, soil: &SoilDef) -> Self {
        let friction = soil.friction_angle().tan();
        let compliance = (grain.compliance + 1.0 / soil.contact_modulus()) / 2.0;
        let grain = Grain { friction, rolling_resistance: friction, compliance, ..*grain };
        Self::still(key, normal, gap, grain)
    }

    pub fn still(key: u64, normal: Vec3, gap: f64, grain: Grain) -> Self {
        let still = Vec3::zeros();
        Self { key, normal, gap, velocity: still, spin: still, grain, obstacle: None, pusher: None }
    }
}

/// All that particles can touch besides each other.
pub(crate) trait Boundaries: Sync {
    /// Calls `found` for each wall that `particle`, made of `grain`, is within `margin` of, or
    /// that moves far enough in the step to come that near.
    fn touch(&self, particle: &Particle, grain: &Grain, margin: f64, found: &mut impl FnMut(Wall));
}

/// A contact in the lanes' precision. Only differences are in it, so it keeps that precision
/// however far from the origin it is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contact {
    /// The particle that `normal` pushes, then the other particle or the wall's stand-in.
    pub slots: [u32; 2],
    /// The other particle's id, or the wall's key with the top bit set.
    pub other: u64,
    pub normal: [f32; 3],
    pub gap: f32,
    /// The second is zero for a wall.
    pub radii: [f32; 2],
    /// 1 / k in f = k δ^(3/2).
    pub hertz_compliance: f32,
    pub friction: f32,
    /// The greatest rolling torque per normal force (m).
    pub rolling_arm: f32,
    /// The greatest tension (N).
    pub pull: f32,
    /// The last step's forces, as in a trace.
    pub guess: [f32; 7],
}

impl Contact {
    /// `other_radius` is `None` for a wall, which is flat.
    pub fn new(
        normal: &Vec3,
        gap: f64,
        radius: f64,
        other_radius: Option<f64>,
        grain: &Grain,
    ) -> Self {
        let curvature = 1.0 / radius + other_radius.map_or(0.0, f64::recip);
        let smaller = other_radius.map_or(radius, |other| other.min(radius));
        let bonded = gap < COHESIVE_REACH * smaller;
        Self {
            normal: normal.cast().into(),
            gap: gap as f32,
            radii: [radius as f32, other_radius.unwrap_or(0.0) as f32],
            // Hertz: k = (4/3) E* √R*. The terrain paper prints a k that is 2.83 times less.
            hertz_compliance: (0.75 * 2.0 * grain.compliance * curvature.sqrt()) as f32,
            friction: grain.friction as f32,
            rolling_arm: (grain.rolling_resistance * smaller) as f32,
            pull: if bonded { (grain.cohesion * PI * smaller * smaller) as f32 } else { 0.0 },
            ..Self::default()
        }
    }
}
