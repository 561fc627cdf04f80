//! Keeping a body from ringing under a heavy load that is awake.

use super::Cargo;
use crate::id::Key;
use crate::rigid::{Body, Steadier};
use crate::world::State;

/// A load that is over this share of a body's own mass would make it ring.
const HEAVY: f64 = 0.2;
/// A body under such a load ceases to yield to it within this time (s). The load hovers a little over a
/// yielding floor that joints hold, and would drop on one that stopped at once.
const FIRMING: f64 = 0.1;

impl Cargo {
    /// That of `body` and its steadier together.
    fn most_yielding(&self, body: &Body) -> f64 {
        let own = body.mass.filter(|_| self.steadier.is_some());
        own.map_or(1.0, |own| own.mass / (own.mass + Steadier::SHARE * self.borne.mass))
    }
}

impl State {
    /// `pushing` are the bodies that touch particles which something else holds too. They must yield.
    pub(in crate::world) fn steady_carriers(
        &mut self,
        pushing: impl Iterator<Item = Key>,
        step: f64,
    ) {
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
}
