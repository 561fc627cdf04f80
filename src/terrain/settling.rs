//! The life of a terrain's particles: growing, coming to rest, arriving and leaving.

use super::ledger::Form;
use super::mix::Mix;
use super::{Site, Terrain};
use crate::granular::{Particle, sphere_volume};
use crate::heightfield::{Cell, Surface};
use crate::id::Key;
use crate::math::{Vec2, Vec3};
use crate::soil::SoilDef;

/// The solid share of a loose random heap of rough spheres. Particles are as much denser than
/// their soil, so that a pile keeps its size when it settles.
pub(super) const PACKING: f64 = 0.58;

// Speeds are shares of √(g·cell) and times multiples of √(cell/g), so any scale behaves alike.
/// A new particle's radius grows at this speed: gently enough to lift a pile without throwing it.
const GROWTH_SPEED: f64 = 0.25;
const REST_SPEED: f64 = 0.15;
/// One that slides on the ground more slowly than this goes on as an avalanche. As a ball it would
/// roll on to the foot of its pile, and flatten that.
const SLIDING_SPEED: f64 = 3.0;
const REST_TIME: f64 = 1.0;
/// A particle whose centre is within this many radii of the surface lies on it.
const GROUNDED: f64 = 1.2;

/// A particle that stands for loose `soil`, at the origin and of no terrain yet.
pub(crate) fn dug_particle(key: Key, soil: &SoilDef, width: f64) -> Particle {
    let free = Particle::new(Vec3::zeros(), width / 2.0, soil.loose_density() / PACKING, key);
    Particle { settles: true, ..free }
}

/// The radius that such a particle of `mass` grows to.
pub(super) fn full_radius(soil: &SoilDef, mass: f64) -> f64 {
    (mass * PACKING / (soil.loose_density() * sphere_volume(1.0))).cbrt()
}

fn soil_of(particle: &Particle) -> Mix {
    Mix::of(particle.soil.slot(), particle.mass)
}

impl Terrain {
    /// Takes `particle` onto its account.
    pub fn receive(&mut self, particle: &Particle) {
        self.ledger.transfer(Form::Elsewhere, Form::Particle, &soil_of(particle));
    }

    /// Takes `particle` off its account, for another terrain's.
    pub fn hand_over(&mut self, particle: &Particle) {
        self.ledger.transfer(Form::Particle, Form::Elsewhere, &soil_of(particle));
    }

    pub fn lose(&mut self, particle: &Particle) {
        self.ledger.transfer(Form::Particle, Form::Lost, &soil_of(particle));
    }

    pub(super) fn settle_resting_particles(&mut self, site: &mut Site) {
        let speed = (site.gravity * self.cell()).sqrt();
        let time = self.cell() / speed;
        let mut any_left = site.any_parked;
        site.particles.retain(|particle| {
            if particle.home != Some(site.key) {
                return true;
            }
            let plane = if particle.sheltered {
                None
            } else {
                self.columns.plane_at(particle.position.xy())
            };
            let clearance = plane
                .map_or(f64::MAX, |plane| plane.clearance(particle.position.z) / particle.radius);
            // Rising and sinking do not count: the ground moves under a pile as it settles.
            let limit = speed * if clearance < GROUNDED { SLIDING_SPEED } else { REST_SPEED };
            let slow = particle.carrier.is_none() && particle.velocity.xy().norm() < limit;
            particle.rest_time = if slow { particle.rest_time + site.step } else { 0.0 };
            let buried = clearance < if particle.carrier.is_none() { 0.0 } else { -1.0 };
            let rests = clearance < GROUNDED
                && !particle.is_floored
                && particle.rest_time >= REST_TIME * time;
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
        let soil = &self.columns.soils[particle.soil.slot()];
        let full = sphere_volume(particle.radius) * soil.loose_density() / PACKING;
        if full < particle.mass * (1.0 - 1e-9) {
            particle.radius = (particle.radius + growth).min(full_radius(soil, particle.mass));
        }
    }

    /// Spreads the particle over about its own width, or it would stand as a spike. Returns false
    /// for one on a patch, which stays a particle.
    fn settle(&mut self, particle: &Particle) -> bool {
        let (place, spread) =
            (particle.position.xy(), self.cell().max(2.0 * particle.radius) / 3.0);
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
                let soil = Mix::of(particle.soil.slot(), particle.mass * weight / total);
                self.deposit(cell, soil, Form::Particle);
            }
        }
        total > 0.0
    }
}
