//! Particles that are set aside in a body's frame, with the forces that they had on each other.

use super::particles::Trace;
use super::{Particle, Particles};
use crate::math::{Pose, Rotation, Twist, Vec3, to_local, to_world};
use serde::{Deserialize, Serialize};
use std::ops::Deref;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stowed {
    list: Vec<Particle>,
    traces: Vec<Trace>,
}

impl Deref for Stowed {
    type Target = [Particle];

    fn deref(&self) -> &[Particle] {
        &self.list
    }
}

impl Particle {
    /// A stowed one in the world, at rest in a body with that pose and twist.
    pub fn carried_by(&self, pose: &Pose, twist: &Twist) -> Self {
        let velocity = twist.at(&(pose.rotation * self.position));
        Self { position: to_world(pose, &self.position), velocity, spin: twist.angular, ..*self }
    }

    /// Copies its traces `from` one list `to` another, turned.
    fn move_traces(mut self, from: &[Trace], to: &mut Vec<Trace>, turn: &Rotation) -> Self {
        let first = to.len() as u32;
        for &(other, mut forces) in &from[self.traces[0] as usize..self.traces[1] as usize] {
            for part in forces[1..].chunks_exact_mut(3) {
                let turned = turn * Vec3::new(part[0].into(), part[1].into(), part[2].into());
                part.copy_from_slice(turned.cast::<f32>().as_slice());
            }
            to.push((other, forces));
        }
        self.traces = [first, to.len() as u32];
        self
    }
}

impl Particles {
    /// Takes out those whose places are `wanted`.
    pub fn stow(&mut self, wanted: impl Fn(usize) -> bool, pose: &Pose) -> Stowed {
        let (mut stowed, mut places) = (Stowed { list: Vec::new(), traces: Vec::new() }, 0..);
        self.list.retain(|particle| {
            let is_wanted = places.next().is_some_and(&wanted);
            if is_wanted {
                let local = Particle { position: to_local(pose, &particle.position), ..*particle };
                stowed.list.push(local.move_traces(
                    &self.traces,
                    &mut stowed.traces,
                    &pose.rotation.inverse(),
                ));
            }
            !is_wanted
        });
        stowed
    }

    pub fn unstow(&mut self, stowed: Stowed, pose: &Pose, twist: &Twist) {
        for particle in &stowed.list {
            let particle = particle.carried_by(pose, twist);
            self.list.push(particle.move_traces(&stowed.traces, &mut self.traces, &pose.rotation));
        }
    }
}
