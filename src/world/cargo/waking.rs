//! What disturbs a parked load, and giving its particles back to the solve.

use super::{Cargo, LEANING, Parked, local_bounds};
use crate::granular::Particle;
use crate::heightfield::Surface;
use crate::id::Key;
use crate::math::{Bounds, Vec3, to_local, to_world};
use crate::rigid::{Body, Contacts};
use crate::terrain::Terrain;
use crate::world::State;

/// Beside [`LEANING`], a load is disturbed once spin pulls at its corners with this share of gravity.
const FLINGING: f64 = 0.2;
/// Or once its weight has changed by this share.
const JOLT: f64 = 0.5;
/// Another body that is slower than this (m/s) against it leaves it alone.
const NUDGE: f64 = 0.002;

impl State {
    /// Whether the ground, another body or one of `others` may reach the `load` of the body at `key`.
    pub(super) fn disturbs<'a>(
        &self,
        key: Key,
        is_passenger: impl Fn(Key) -> bool,
        bounds: &Bounds,
        load: impl Iterator<Item = (Vec3, f64)> + Clone,
        mut others: impl Iterator<Item = &'a Particle>,
        step: f64,
    ) -> bool {
        let body = &self.bodies[key];
        let corners = (0..8).map(|corner| {
            let at = Vec3::from_fn(|axis, _| [bounds.min, bounds.max][corner >> axis & 1][axis]);
            to_world(&body.pose, &at)
        });
        let in_world = local_bounds(corners.clone().map(|at| (at, 0.0))).expect("there are eight");
        let is_grounded = |at: Vec3| {
            let is_under = |terrain: &Terrain| {
                terrain
                    .columns
                    .plane_at(at.xy())
                    .is_some_and(|plane| at.z + terrain.cell() / 2.0 < plane.height)
            };
            self.terrains.values().any(is_under)
        };
        let flinging = body.twist.angular.norm_squared() * (bounds.max - bounds.min).norm() / 2.0;
        let is_near = |particle: &Particle| {
            let travel = (particle.velocity - body.velocity_at(&particle.position)).norm() * step;
            let place = to_local(&body.pose, &particle.position);
            let reach = 1.5 * particle.radius + 2.0 * travel;
            Bounds::around(place, Vec3::repeat(reach)).overlaps(bounds)
                && load.clone().any(|(at, radius)| (at - place).norm() < reach + radius)
        };
        let intrudes = |other: &Body| {
            other.world_shapes().any(|shape| {
                let margin = 2.0
                    * (Contacts::margin(other, &shape, &Vec3::zeros(), step)
                        + body.top_speed() * step);
                let slip = (other.velocity_at(&shape.center()) - body.velocity_at(&shape.center()))
                    .norm()
                    + (other.twist.angular - body.twist.angular).norm() * shape.size();
                if slip < NUDGE || !shape.bounds().grown(margin).overlaps(&in_world) {
                    return false;
                }
                let shape = shape.moved_by(&body.pose.inverse());
                let (margin, around) = (2.0 * slip * step, shape.bounds());
                load.clone().any(|(at, radius)| {
                    let reach = 1.5 * radius + margin;
                    Bounds::around(at, Vec3::repeat(reach)).overlaps(&around)
                        && shape.distance_to(&at).0 < reach
                })
            })
        };
        body.belt.as_ref().is_some_and(|belt| belt.speed != 0.0)
            || self.tools.get(&key).is_some_and(|tool| tool.is_digging())
            || flinging > FLINGING * Vec3::from(self.settings.gravity).norm()
            || corners.clone().any(is_grounded)
            || others.any(is_near)
            || self.bodies.iter().any(|(other, it)| {
                other != key && !is_passenger(other) && !it.filter.ignore_soil && intrudes(it)
            })
    }

    pub(in crate::world) fn wake_cargoes(&mut self, step: f64) {
        let gravity = Vec3::from(self.settings.gravity);
        let is_disturbed = |(key, cargo): &(&Key, &Cargo)| {
            let Some(Parked { particles, heap, corners: [min, max], ballast, passengers }) =
                &cargo.parked
            else {
                return false;
            };
            let turn = self.bodies[**key].pose.rotation;
            let [weight, felt] = [gravity, ballast.load.force / heap.mass]
                .map(|it| turn.inverse_transform_vector(&it) / gravity.norm());
            let load = particles.iter().map(|particle| (particle.position, particle.radius));
            weight.dot(&cargo.down) < LEANING[0]
                || felt.dot(&cargo.down) < LEANING[1] * felt.norm()
                || (felt.norm() - 1.0).abs() > JOLT
                || self.bodies[**key].filter.ignore_soil
                || passengers.iter().any(|it| it.is_pushed(&self.bodies[it.body], gravity.norm()))
                || self.disturbs(
                    **key,
                    |other| passengers.iter().any(|it| it.body == other),
                    &Bounds { min: *min, max: *max },
                    load,
                    self.particles.iter(),
                    step,
                )
        };
        let disturbed: Vec<_> =
            self.cargoes.iter().filter(is_disturbed).map(|(key, _)| *key).collect();
        disturbed.into_iter().for_each(|key| self.unpark_from(key));
    }

    /// Wakes the loads that the body at `key` carries or lies in.
    pub(in crate::world) fn unpark(&mut self, key: Key) {
        let has_it = |cargo: &Cargo| {
            cargo.parked.iter().flat_map(|it| &it.passengers).any(|it| it.body == key)
        };
        let carriers: Vec<_> =
            self.cargoes.iter().filter(|it| has_it(it.1)).map(|it| *it.0).collect();
        carriers.into_iter().chain([key]).for_each(|carrier| self.unpark_from(carrier));
    }

    fn unpark_from(&mut self, key: Key) {
        let Some(cargo) = self.cargoes.get_mut(&key) else { return };
        let Some(Parked { particles, heap, ballast, passengers, .. }) = cargo.parked.take() else {
            return;
        };
        let body = &mut self.bodies[key];
        self.particles.unstow(particles, &body.pose, &body.twist);
        body.particle_load = ballast.load;
        for passenger in passengers {
            let load = passenger.load(&self.bodies[passenger.body], &self.bodies[key]);
            let back =
                load.moved(&(self.bodies[key].origin() - self.bodies[passenger.body].origin()));
            self.bodies[passenger.body].particle_load = load;
            self.bodies[key].particle_load.force -= back.force;
            self.bodies[key].particle_load.torque -= back.torque;
        }
        cargo.loose.join(&heap);
        cargo.still_time = 0.0;
    }
}
