//! Particles.

use super::guard::guard;
use super::handle::{gault_world, with_world};
use super::pointers::{Buffer, Def, defs, put_default};
use super::status::gault_status;
use super::values::{gault_soil_id, gault_vec3};
use crate::{ParticleDef, ParticleState};

/// A free particle: one that belongs to no terrain, and never settles into one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_particle_def {
    pub struct_size: usize,
    /// Of its centre (m).
    pub position: gault_vec3,
    /// In metres.
    pub radius: f64,
    /// In m/s.
    pub velocity: gault_vec3,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_particle_def {}

impl Default for gault_particle_def {
    fn default() -> Self {
        let zero = gault_vec3::default();
        Self { struct_size: size_of::<Self>(), position: zero, radius: 0.0, velocity: zero }
    }
}

impl gault_particle_def {
    fn translate(self) -> ParticleDef {
        let (position, velocity) = (self.position.into(), self.velocity.into());
        ParticleDef { position, radius: self.radius, velocity }
    }
}

/// A particle, as a renderer needs it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_particle {
    /// The same for as long as the particle lasts, and never used again.
    pub id: u64,
    /// Of its centre (m).
    pub position: gault_vec3,
    /// In m/s.
    pub velocity: gault_vec3,
    /// In metres.
    pub radius: f64,
    /// In kg.
    pub mass: f64,
    /// What it is made of.
    pub soil: gault_soil_id,
}

impl From<ParticleState> for gault_particle {
    fn from(particle: ParticleState) -> Self {
        Self {
            id: particle.id,
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            radius: particle.radius,
            mass: particle.mass,
            soil: particle.soil.into(),
        }
    }
}

/// At rest at the origin, with no radius yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_particle_def_default(
    def: *mut gault_particle_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds `count` free particles of `soil`, all or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_particles(
    world: *mut gault_world,
    soil: gault_soil_id,
    particles: *const gault_particle_def,
    count: usize,
) -> gault_status {
    with_world(world, |world| {
        let particles = defs("particles", particles, count, |def, _| Ok(def.translate()))?;
        Ok(world.add_particles(soil.into(), &particles)?)
    })
}

/// Lists every particle, free or dug. Their order changes from step to step; their ids do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_read_particles(
    world: *const gault_world,
    particles: *mut gault_particle,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("particles", particles, capacity, count)?;
        let particles = world.particles();
        buffer.with_item_size(item_size)?.fill(particles.len(), particles.map(Into::into))
    })
}
