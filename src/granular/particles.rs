//! The particles' state.

use crate::id::Key;
use crate::math::Vec3;
use crate::parallel::Octet;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Particle {
    pub id: u64,
    pub position: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub radius: f64,
    pub mass: f64,
    pub soil: Key,
    /// It was dug or poured, and so can become ground again.
    pub settles: bool,
    /// A bucket's floor is between it and the ground, which it therefore does not feel.
    pub sheltered: bool,
    /// It lay on a body in the last step, and so does not become ground however near that is.
    pub is_floored: bool,
    /// The terrain whose ledger holds its mass, if any.
    pub home: Option<Key>,
    /// The bed that it is a part of, if any.
    pub bed: Option<Key>,
    /// The body that already feels it through an aggregate, and so must not feel its contacts.
    pub carrier: Option<Key>,
    /// For how long (s) it has hardly moved.
    pub rest_time: f64,
    /// Where its contacts of the last step start and end in [`Particles::traces`].
    pub traces: [u32; 2],
}

pub(crate) fn sphere_volume(radius: f64) -> f64 {
    4.0 / 3.0 * PI * radius * radius * radius
}

impl Particle {
    pub fn volume(&self) -> f64 {
        sphere_volume(self.radius)
    }

    /// At rest, and free.
    pub fn new(position: Vec3, radius: f64, density: f64, soil: Key) -> Self {
        Self {
            id: 0,
            position,
            velocity: Vec3::zeros(),
            spin: Vec3::zeros(),
            radius,
            mass: density * sphere_volume(radius),
            soil,
            settles: false,
            sheltered: false,
            is_floored: false,
            home: None,
            bed: None,
            carrier: None,
            rest_time: 0.0,
            traces: [0; 2],
        }
    }
}

/// A contact's last forces, to warm-start from: what was touched, then the normal force, the
/// friction and the rolling torque on the particle, and last the gap over its radius.
pub(super) type Trace = (u64, Octet);

/// Set in what was touched, if that was a wall.
pub(super) const WALL: u64 = 1 << 63;

/// All of a world's particles, sorted in space by each step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Particles {
    pub(super) list: Vec<Particle>,
    pub(super) traces: Vec<Trace>,
    last_id: u64,
}

impl Particles {
    pub fn add(&mut self, particle: Particle) {
        self.last_id += 1;
        self.list.push(Particle { id: self.last_id, ..particle });
    }

    /// Takes in `others` under new ids, with the forces between them.
    pub fn append(&mut self, others: Self) {
        let (last_id, first_trace) = (self.last_id, self.traces.len() as u32);
        let renamed = |other: u64| if other & WALL == 0 { other + last_id } else { other };
        self.traces.extend(others.traces.iter().map(|&(other, forces)| (renamed(other), forces)));
        self.list.extend(others.list.iter().map(|particle| Particle {
            id: particle.id + last_id,
            traces: particle.traces.map(|at| at + first_trace),
            ..*particle
        }));
        self.last_id += others.last_id;
    }

    pub(super) fn traces_of(&self, particle: &Particle) -> &[Trace] {
        &self.traces[particle.traces[0] as usize..particle.traces[1] as usize]
    }

    pub fn retain(&mut self, keep: impl FnMut(&mut Particle) -> bool) {
        self.list.retain_mut(keep);
    }
}

impl Deref for Particles {
    type Target = [Particle];

    fn deref(&self) -> &[Particle] {
        &self.list
    }
}

impl DerefMut for Particles {
    fn deref_mut(&mut self) -> &mut [Particle] {
        &mut self.list
    }
}
