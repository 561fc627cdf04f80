//! Taking a load that lies still out of the solve.

use super::{LEANING, Parked, local_bounds};
use crate::granular::Support;
use crate::id::Key;
use crate::math::{Load, Vec3, to_local};
use crate::rigid::{Ballast, Heap, Passenger};
use crate::world::State;
use std::collections::BTreeSet;

impl State {
    /// Parks a load that has lain still for long enough, if there is one. `touched` are the body and the
    /// particle of each contact between such.
    pub(in crate::world) fn park_cargo(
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
}
