//! Soil that rides in bodies. Once it lies still in one it is **parked**: its particles leave the
//! solve and weigh on the body as one piece, until something could disturb them.

use super::{State, World};
use crate::error::Result;
use crate::granular::{Particle, Stowed, Support};
use crate::heightfield::Surface;
use crate::id::{BodyId, Key};
use crate::math::{Bounds, Load, Vec3, to_local, to_world};
use crate::rigid::{Ballast, Body, Contacts, Heap, Passenger, Steadier};
use crate::solver::Problem;
use crate::terrain::{Terrain, Tool};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A particle lies still if it moves in its body at less than this share of √(g · its width).
const STILL: f64 = 0.03;
/// A load lies still if those that do not have under this share of the energy that it would have at
/// that speed. So a crumb that rattles beneath it does not keep it awake.
const RATTLE: f64 = 1e-3;
/// A load is disturbed once its body has tilted by the first of these, or has sped up or turned
/// enough to lean its weight by the second. As cosines of 4° and 12°.
const LEANING: [f64; 2] = [0.9976, 0.978];
/// Or once spin pulls at its corners with this share of gravity.
const FLINGING: f64 = 0.2;
/// Or once its weight has changed by this share.
const JOLT: f64 = 0.5;
/// A load that is over this share of a body's own mass would make it ring.
const HEAVY: f64 = 0.2;
/// A body under such a load ceases to yield to it within this time (s). The load hovers a little over a
/// yielding floor that joints hold, and would drop on one that stopped at once.
const FIRMING: f64 = 0.1;
/// Another body that is slower than this (m/s) against it leaves it alone.
const NUDGE: f64 = 0.002;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cargo {
    /// The particles that are awake on the body.
    loose: Heap,
    /// The part of them that other bodies touch too (kg).
    shared: f64,
    /// The mass of those that slip, each by the square of its speed over [`STILL`].
    #[serde(skip)]
    slipping: f64,
    /// What the steadier allows for: those, or a bucket's load that something else touches too.
    borne: Heap,
    steadier: Option<Steadier>,
    /// For how long they have all lain still (s), and the way down in the body at the start of that.
    still_time: f64,
    down: Vec3,
    parked: Option<Parked>,
}

/// All in its body's frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parked {
    particles: Stowed,
    heap: Heap,
    corners: [Vec3; 2],
    ballast: Ballast,
    passengers: Vec<Passenger>,
}

impl Cargo {
    /// That of `body` and its steadier together.
    fn most_yielding(&self, body: &Body) -> f64 {
        let own = body.mass.filter(|_| self.steadier.is_some());
        own.map_or(1.0, |own| own.mass / (own.mass + Steadier::SHARE * self.borne.mass))
    }

    fn parked_mass(&self) -> f64 {
        self.parked.as_ref().map_or(0.0, |parked| parked.heap.mass)
    }
}

impl World {
    /// The soil that a body carries, or that a blade pushes (kg).
    pub fn body_payload(&self, body: BodyId) -> Result<f64> {
        let key = self.body_key(body)?;
        let (tool, cargo) = (self.state.tools.get(&key), self.state.cargoes.get(&key));
        let (loose, parked) =
            cargo.map_or((0.0, 0.0), |cargo| (cargo.loose.mass, cargo.parked_mass()));
        // A bucket knows what is in it, but not of a clod that hangs over its side.
        let with_tool = |tool: &Tool| {
            if tool.is_bucket() {
                tool.payload.max(loose - cargo.map_or(0.0, |cargo| cargo.shared))
            } else {
                tool.payload + loose
            }
        };
        Ok(parked + tool.map_or(loose, with_tool))
    }
}

fn local_bounds(points: impl Iterator<Item = (Vec3, f64)>) -> Option<Bounds> {
    points.map(|(at, radius)| Bounds::around(at, Vec3::repeat(radius))).reduce(|a, b| a.joined(&b))
}

impl State {
    pub(super) fn parked_count(&self) -> usize {
        self.cargoes.values().flat_map(|cargo| &cargo.parked).map(|it| it.particles.len()).sum()
    }

    /// Awake or parked, in the world.
    pub(super) fn all_particles(&self) -> impl Iterator<Item = Particle> {
        let parked = self.cargoes.iter().flat_map(|(key, cargo)| {
            let body = &self.bodies[*key];
            let particles = cargo.parked.iter().flat_map(|parked| parked.particles.iter());
            particles.map(move |particle| particle.carried_by(&body.pose, &body.twist))
        });
        self.particles.iter().copied().chain(parked)
    }

    /// `supports` are beside the particles, and name bodies by their order.
    pub(super) fn weigh_cargoes(&mut self, supports: &[Support], order: &[Key], step: f64) {
        for cargo in self.cargoes.values_mut() {
            (cargo.loose, cargo.shared, cargo.slipping) = Default::default();
            cargo.still_time += step;
        }
        let gravity = Vec3::from(self.settings.gravity);
        for (particle, support) in self.particles.iter().zip(supports) {
            let (Support::Body(place) | Support::Bodies(place)) = *support else { continue };
            let (body, cargo) =
                (&self.bodies[order[place]], self.cargoes.entry(order[place]).or_default());
            cargo.loose.add(particle.mass, &to_local(&body.pose, &particle.position));
            let slip = (particle.velocity - body.velocity_at(&particle.position)).norm_squared();
            let still = STILL * STILL * 2.0 * particle.radius * gravity.norm();
            cargo.shared += if *support == Support::Body(place) { 0.0 } else { particle.mass };
            cargo.slipping += if slip < still { 0.0 } else { particle.mass * slip / still };
            if !particle.settles {
                cargo.still_time = 0.0;
            }
        }
        for cargo in self.cargoes.values_mut() {
            let is_still = cargo.slipping < RATTLE * cargo.loose.mass;
            cargo.still_time = if is_still { cargo.still_time } else { 0.0 };
        }
    }

    /// `pushing` are the bodies that touch particles which something else holds too. They must yield.
    pub(super) fn steady_carriers(&mut self, pushing: impl Iterator<Item = Key>, step: f64) {
        self.cargoes.values_mut().for_each(|cargo| cargo.borne = cargo.loose);
        // A bucket's load weighs on it even while that touches the ground, and so is not loose.
        for (key, load) in
            self.tools.iter().filter_map(|(key, tool)| Some((key, tool.felt_load()?)))
        {
            let cargo = self.cargoes.entry(*key).or_default();
            if cargo.loose.mass < load.mass / 2.0 {
                cargo.borne = *load;
            }
        }
        for (key, cargo) in &mut self.cargoes {
            let body = &mut self.bodies[*key];
            let is_laden = body.mass.is_some_and(|own| cargo.borne.mass > HEAVY * own.mass);
            cargo.steadier = is_laden.then(|| cargo.steadier.take().unwrap_or_default());
            let firmer = body.yielding.min(cargo.most_yielding(body)) - step / FIRMING;
            body.yielding = if is_laden { firmer.max(0.0) } else { 1.0 };
        }
        for key in pushing {
            let body = &mut self.bodies[key];
            body.yielding = self.cargoes.get(&key).map_or(1.0, |cargo| cargo.most_yielding(body));
        }
        self.cargoes.retain(|_, cargo| cargo.borne.mass > 0.0 || cargo.parked.is_some());
    }

    /// Parks a load that has lain still for long enough, if there is one. `touched` are the body and the
    /// particle of each contact between such.
    pub(super) fn park_cargo(
        &mut self,
        supports: &[Support],
        order: &[Key],
        touched: impl Iterator<Item = (usize, usize)>,
        step: f64,
    ) {
        let gravity = Vec3::from(self.settings.gravity);
        for (key, cargo) in self.cargoes.iter_mut().filter(|(_, cargo)| cargo.parked.is_none()) {
            let down = self.bodies[*key]
                .pose
                .rotation
                .inverse_transform_vector(&gravity.try_normalize(0.0).unwrap_or_default());
            // A body that is tipping must go on feeling when its load starts to slide.
            if cargo.still_time == 0.0 || down.dot(&cargo.down) < 1.0 - (1.0 - LEANING[0]) / 16.0 {
                (cargo.still_time, cargo.down) = (0.0, down);
            }
        }
        let time = self.settings.particles.park_time;
        let ready =
            self.cargoes.iter().find(|(_, it)| it.parked.is_none() && it.still_time >= time);
        if let Some((&key, _)) = ready.filter(|_| time > 0.0) {
            let place = order.iter().position(|&other| other == key).expect("it is a body");
            let is_load = |slot: usize| {
                [Support::Body(place), Support::Bodies(place)].contains(&supports[slot])
            };
            let others: BTreeSet<_> = touched
                .filter(|&(other, slot)| other != place && is_load(slot))
                .map(|it| order[it.0])
                .collect();
            self.park(key, is_load, &others, step);
        }
    }

    fn park(
        &mut self,
        key: Key,
        is_load: impl Fn(usize) -> bool,
        passengers: &BTreeSet<Key>,
        step: f64,
    ) {
        let body = &self.bodies[key];
        let slots = || self.particles.iter().enumerate();
        let load = || {
            slots()
                .filter(|it| is_load(it.0))
                .map(|(_, it)| (to_local(&body.pose, &it.position), it))
        };
        let bounds = local_bounds(load().map(|(at, it)| (at, it.radius))).expect("it has a load");
        let others = slots().filter(|it| !is_load(it.0)).map(|it| it.1);
        // Where two loads meet, neither can be said to ride in the other's body.
        let is_carrier =
            |other: &Key| self.tools.contains_key(other) || self.bodies[*other].mass.is_none();
        let is_disturbed = passengers.iter().any(is_carrier)
            || self.disturbs(
                key,
                |it| passengers.contains(&it),
                &bounds,
                load().map(|(at, it)| (at, it.radius)),
                others,
                step,
            );
        let mut heap = Heap::default();
        load().for_each(|(at, particle)| heap.add(particle.mass, &at));
        let cargo = self.cargoes.get_mut(&key).expect("it was found there");
        cargo.still_time = 0.0;
        if is_disturbed {
            return;
        }
        let (particles, mut ballast) =
            (self.particles.stow(is_load, &body.pose), Ballast::new(body));
        let passengers: Vec<_> =
            passengers.iter().map(|&it| Passenger::new(it, &self.bodies[it], body)).collect();
        ballast.load = Load::default();
        ballast.load.add_at(
            Vec3::from(self.settings.gravity) * heap.mass,
            &(body.pose.rotation * heap.center()),
        );
        for key in passengers.iter().map(|passenger| passenger.body).chain([key]) {
            (self.bodies[key].particle_load, self.bodies[key].yielding) = (Load::default(), 1.0);
        }
        (cargo.loose, cargo.shared, cargo.steadier) = Default::default();
        let corners = [bounds.min, bounds.max];
        cargo.parked = Some(Parked { particles, heap, corners, ballast, passengers });
        self.tools.entry(key).and_modify(|tool| tool.payload = (tool.payload - heap.mass).max(0.0));
    }

    /// Whether the ground, another body or one of `others` may reach the `load` of the body at `key`.
    fn disturbs<'a>(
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

    pub(super) fn wake_cargoes(&mut self, step: f64) {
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
    pub(super) fn unpark(&mut self, key: Key) {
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

    pub(super) fn add_cargo_rows(&mut self, problem: &mut Problem, step: f64) {
        for (key, cargo) in &mut self.cargoes {
            if let Some(steadier) = &mut cargo.steadier {
                steadier.add_rows(problem, &self.bodies[*key], &cargo.borne, step);
            }
            if let Some(Parked { heap, ballast, passengers, .. }) = &mut cargo.parked {
                for passenger in passengers {
                    passenger.add_rows(problem, &self.bodies[passenger.body], &self.bodies[*key]);
                }
                ballast.add_rows(
                    problem,
                    &self.bodies[*key],
                    heap,
                    &self.settings.gravity.into(),
                    step,
                );
            }
        }
    }

    pub(super) fn take_cargo_solution(&mut self, problem: &Problem, step: f64) {
        for (key, cargo) in &mut self.cargoes {
            cargo.steadier.iter_mut().for_each(|it| it.take_solution(&self.bodies[*key]));
            if let Some(parked) = &mut cargo.parked {
                parked
                    .passengers
                    .iter_mut()
                    .for_each(|it| it.take_solution(problem, &mut self.bodies, *key));
                parked.ballast.take_solution(problem, &mut self.bodies[*key], step);
            }
        }
    }
}
