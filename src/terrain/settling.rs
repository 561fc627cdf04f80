//! The life of a terrain's particles: growing, coming to rest, and leaving over the edge.

use super::ledger::Form;
use super::{Site, Terrain};
use crate::granular::Particle;
use crate::heightfield::{Cell, Surface};
use crate::math::Vec2;

// Speeds are shares of √(g·cell) and times multiples of √(cell/g), so any scale behaves alike.
/// A new particle's radius grows at this speed: gently enough to lift a pile without throwing it.
const GROWTH_SPEED: f64 = 0.25;
const REST_SPEED: f64 = 0.15;
const REST_TIME: f64 = 1.0;
/// A particle whose centre is within this many radii of the surface lies on it.
const GROUNDED: f64 = 1.2;

impl Terrain {
    pub(super) fn settle_resting_particles(&mut self, site: &mut Site) {
        let speed = (site.gravity * self.cell()).sqrt();
        let time = self.cell() / speed;
        let mut any_left = false;
        site.particles.retain(|particle| {
            if particle.home != Some(site.key) {
                return true;
            }
            let Some(plane) = self.columns.plane_at(particle.position.xy()) else {
                self.ledger.transfer(Form::Particle, Form::Lost, particle.mass);
                return false;
            };
            // Rising and sinking do not count: the ground moves under a pile as it settles.
            let slow =
                particle.carrier.is_none() && particle.velocity.xy().norm() < REST_SPEED * speed;
            particle.rest_time = if slow { particle.rest_time + site.step } else { 0.0 };
            let clearance = plane.clearance(particle.position.z) / particle.radius;
            let buried = clearance < if particle.carrier.is_none() { 0.0 } else { -1.0 };
            let rests = clearance < GROUNDED && particle.rest_time >= REST_TIME * time;
            if (buried || rests) && self.settle(particle) {
                return false;
            }
            self.grow(particle, GROWTH_SPEED * speed * site.step);
            any_left = true;
            true
        });
        if !any_left {
            self.ledger.close(Form::Particle);
        }
    }

    fn grow(&self, particle: &mut Particle, growth: f64) {
        let volume = crate::granular::sphere_volume(particle.radius);
        if volume * self.particle_density() < particle.mass * (1.0 - 1e-9) {
            particle.radius = (particle.radius + growth).min(self.full_radius(particle.mass));
        }
    }

    /// Spreads the particle over about its own width, or it would stand as a spike. Returns false
    /// for one on a patch, which stays a particle.
    fn settle(&mut self, particle: &Particle) -> bool {
        let (place, spread) = (particle.position.xy(), self.cell() / 3.0);
        if self.is_hidden_at(place) {
            return false;
        }
        let shares = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|corner| {
            let stencil = self.columns.layout().stencil(place + Vec2::from(corner) * spread);
            let weights = stencil.weights();
            [0, 1, 2, 3].map(|index| (stencil.cells[index], weights[index]))
        });
        let shares: &[(Cell, f64)] = shares.as_flattened();
        let total = match self.has_patches() {
            true => shares.iter().filter(|it| !self.is_hidden(it.0)).map(|it| it.1).sum(),
            false => 4.0,
        };
        for &(cell, weight) in shares.iter().filter(|_| total > 0.0) {
            if !self.is_hidden(cell) {
                self.deposit(cell, particle.mass * weight / total, Form::Particle);
            }
        }
        total > 0.0
    }
}
