//! `[particles.NAME]`: a block of free particles.

use crate::error::{
    Error, ErrorKind, LENGTHS, Result, all_in_range, coordinates, in_range, speeds,
};
use crate::math::Random;
use crate::world::ParticleDef;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Block {
    pub soil: String,
    radius: f64,
    size: [f64; 3],
    #[serde(default)]
    position: [f64; 3],
    #[serde(default)]
    velocity: [f64; 3],
    /// How far a particle may lie from its lattice point along each axis, in radii.
    #[serde(default = "default_jitter")]
    jitter: f64,
}

/// Enough that columns of particles topple.
fn default_jitter() -> f64 {
    0.1
}

impl Block {
    /// A cubic lattice just wide enough that no two particles overlap, of at most `room` particles.
    pub fn fill(&self, room: usize, random: &mut Random) -> Result<Vec<ParticleDef>> {
        coordinates("position", &self.position)?;
        speeds("velocity", &self.velocity)?;
        ParticleDef::new(self.position, self.radius).validate()?;
        all_in_range("size", &self.size, LENGTHS)?;
        in_range("jitter", self.jitter, 0.0..=1.0)?;

        let play = self.jitter * self.radius;
        let pitch = 2.0 * (self.radius + play);
        // A side that is a whole number of pitches must not lose a layer to rounding.
        let counts = self.size.map(|side| (side / pitch + 1e-9).floor());
        let total: f64 = counts.iter().product();
        if total == 0.0 {
            let why = format!("is {:?}; each side must hold a particle, {pitch:.4}", self.size);
            return Err(Error::invalid("size", why));
        }
        if total > room as f64 {
            let why = format!(
                "holds {total} particles; simulation.particles.max_count leaves room for {room}"
            );
            return Err(Error::new(ErrorKind::Limit, why).within("size"));
        }

        crate::error::afford("size", total * crate::granular::PARTICLE_BYTES)?;
        let [columns, rows, _] = counts.map(|count| count as usize);
        let particles = (0..total as usize).map(|index| {
            let point = [index % columns, index / columns % rows, index / (columns * rows)];
            let position = [0, 1, 2].map(|axis| {
                let from_middle = point[axis] as f64 - (counts[axis] - 1.0) / 2.0;
                self.position[axis] + from_middle * pitch + random.between(-play, play)
            });
            ParticleDef { position, radius: self.radius, velocity: self.velocity }
        });
        Ok(particles.collect())
    }
}
