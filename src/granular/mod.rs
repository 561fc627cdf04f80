//! Nonsmooth particles.

mod def;
mod particles;

pub use def::ParticleSolverDef;
pub(crate) use particles::{Particle, Particles};
