//! Adding and reading particles.

use super::World;
use crate::error::{Error, ErrorKind, Result, afford, coordinates, in_range, speeds};
use crate::granular::{PARTICLE_BYTES, Particle};
use crate::id::SoilId;

/// A free particle: one that belongs to no terrain, and never settles into one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleDef {
    /// Of its centre (m).
    pub position: [f64; 3],
    /// In metres.
    pub radius: f64,
    /// In m/s.
    pub velocity: [f64; 3],
}

impl ParticleDef {
    /// A particle at rest.
    pub fn new(position: [f64; 3], radius: f64) -> Self {
        Self { position, radius, velocity: [0.0; 3] }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        coordinates("position", &self.position)?;
        in_range("radius", self.radius, 1e-4..=1e3)?;
        speeds("velocity", &self.velocity)
    }
}

/// A particle, as a renderer needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleState {
    /// The same for as long as the particle lasts, and never used again.
    pub id: u64,
    /// Of its centre (m).
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In metres.
    pub radius: f64,
    /// In kg.
    pub mass: f64,
    /// What it is made of.
    pub soil: SoilId,
}

impl World {
    /// Adds free particles of `soil`, all or none.
    pub fn add_particles(&mut self, soil: SoilId, particles: &[ParticleDef]) -> Result<()> {
        let soil = self.resolve(soil, &self.state.soils)?;
        for (index, def) in particles.iter().enumerate() {
            def.validate().map_err(|error| error.within(format!("particles[{}]", index + 1)))?;
        }
        let state = &mut self.state;
        let (count, limit) = (
            state.particles.len() + state.parked_count() + particles.len(),
            state.settings.particles.max_count,
        );
        if count > limit as usize {
            let why = format!("would make {count}; the world's particles.max_count is {limit}");
            return Err(Error::new(ErrorKind::Limit, why).within("particles"));
        }
        afford("particles", particles.len() as f64 * PARTICLE_BYTES)?;
        let density = state.soils[soil].1.particle.density;
        for def in particles {
            let mut particle = Particle::new(def.position.into(), def.radius, density, soil);
            particle.velocity = def.velocity.into();
            state.particles.add(particle);
        }
        Ok(())
    }

    /// Every particle, free, dug or parked. Their order changes from step to step; their ids do not.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = ParticleState> {
        let mut all = self.state.all_particles();
        let counted = (0..self.state.particles.len() + self.state.parked_count())
            .map(move |_| all.next().expect("they were counted"));
        counted.map(|particle| ParticleState {
            id: particle.id,
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            radius: particle.radius,
            mass: particle.mass,
            soil: self.id(particle.soil),
        })
    }
}
