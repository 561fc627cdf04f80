//! The law of one contact, between two particles or a particle and a wall.

use super::Particle;
use crate::math::Vec3;
use crate::parallel::Quad;
use crate::soil::{ParticleMaterial, SoilDef};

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

    /// Its fields in their order, for lanes.
    pub(super) fn quad(&self) -> Quad {
        [self.friction, self.rolling_resistance, self.cohesion, self.compliance].map(|it| it as f32)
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
