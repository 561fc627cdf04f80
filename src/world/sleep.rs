//! Leaving bodies at rest out of the solve, an island at a time, until something disturbs them.

use super::{State, World};
use crate::error::Result;
use crate::id::{BodyId, Key};
use crate::math::Twist;
use crate::rigid::{Body, Bond, Contacts, Motion, Slumber};

/// Bodies that joints, tracks or contacts hold together, as a forest over their slots.
#[derive(Default)]
pub(super) struct Islands {
    parents: Vec<usize>,
    /// By root.
    restless: Vec<bool>,
    /// The islands to wake, each named by a slot.
    woken: Vec<usize>,
    /// The terrains' revisions when sleepers last looked at the ground.
    seen: Option<u64>,
}

impl Islands {
    fn root(&mut self, body: Key) -> usize {
        let mut slot = body.slot();
        while self.parents[slot] != slot {
            self.parents[slot] = self.parents[self.parents[slot]];
            slot = self.parents[slot];
        }
        slot
    }

    fn stir(&mut self, body: Key) {
        let root = self.root(body);
        self.restless[root] = true;
    }

    /// A fixed body joins nothing, or all that lies on one floor would be one island.
    fn join(&mut self, state: &State, pair: [Key; 2]) {
        if !pair.iter().any(|&key| state.bodies[key].is_fixed()) {
            let [a, b] = pair.map(|key| self.root(key));
            self.parents[a] = b;
            self.restless[b] |= self.restless[a];
        }
    }

    /// After a restore, the ground's revisions say nothing.
    pub fn forget_ground(&mut self) {
        self.seen = None;
    }
}

impl World {
    /// Whether it is left out of the solve for now. See [`super::SimulationDef::sleep_time`].
    pub fn is_asleep(&self, body: BodyId) -> Result<bool> {
        Ok(self.state.bodies[self.body_key(body)?].slumber.is_some())
    }
}

impl State {
    pub(super) fn wake_all(&mut self) {
        if self.settings.sleep_time > 0.0 {
            self.bodies.values_mut().for_each(|body| (body.slumber, body.still_time) = (None, 0.0));
        }
    }

    /// Wakes the islands whose ground or commands have changed, or that particles have reached.
    pub(super) fn wake_disturbed(&mut self, islands: &mut Islands) {
        if self.settings.sleep_time == 0.0 {
            return;
        }
        let revision = self.terrains.values().map(|terrain| terrain.columns.revision()).sum();
        let reshaped = islands.seen.replace(revision) != Some(revision);
        for body in self.bodies.values() {
            let is_disturbed = |slumber: &Slumber| {
                body.is_driven() || (reshaped && slumber.ground != self.ground_under(body))
            };
            islands.woken.extend(body.slumber.filter(is_disturbed).map(|slumber| slumber.island));
        }
        for joint in self.joints.values().filter(|joint| joint.is_driven()) {
            islands
                .woken
                .extend(joint.bodies().filter_map(|key| Some(self.bodies[key].slumber?.island)));
        }
        let on_solids = self.solids.values().flat_map(|solid| solid.touched());
        islands.woken.extend(on_solids.filter_map(|key| Some(self.bodies[key].slumber?.island)));
        self.wake(islands);
    }

    /// Wakes the islands that anything has touched. Returns whether there were any.
    pub(super) fn wake_touched(&mut self, islands: &mut Islands, contacts: &Contacts) -> bool {
        if self.settings.sleep_time == 0.0 {
            return false;
        }
        islands.woken.extend(
            contacts.pairs().flatten().filter_map(|key| Some(self.bodies[key].slumber?.island)),
        );
        self.wake(islands)
    }

    fn wake(&mut self, Islands { woken, .. }: &mut Islands) -> bool {
        if woken.is_empty() {
            return false;
        }
        woken.sort_unstable();
        for body in self.bodies.values_mut() {
            if body
                .slumber
                .take_if(|slumber| woken.binary_search(&slumber.island).is_ok())
                .is_some()
            {
                body.still_time = 0.0;
            }
        }
        woken.clear();
        true
    }

    pub(super) fn fall_asleep(&mut self, islands: &mut Islands, contacts: &Contacts, step: f64) {
        let (time, speed) = (self.settings.sleep_time, self.settings.sleep_speed);
        if time == 0.0 {
            return;
        }
        for body in self.bodies.values_mut().filter(|body| body.slumber.is_none()) {
            let is_still =
                body.motion == Motion::Dynamic && !body.is_driven() && body.top_speed() < speed;
            body.still_time = if is_still { body.still_time + step } else { 0.0 };
        }
        self.find_islands(islands, contacts);
        let keys = self.bodies.iter().filter(|(_, body)| body.slumber.is_none());
        let tired: Vec<_> = keys
            .filter_map(|(key, body)| {
                let island = islands.root(key);
                (!islands.restless[island])
                    .then(|| (key, Slumber { island, ground: self.ground_under(body) }))
            })
            .collect();
        for (key, slumber) in tired {
            let body = &mut self.bodies[key];
            (body.slumber, body.twist) = (Some(slumber), Twist::default());
        }
    }

    fn find_islands(&self, islands: &mut Islands, contacts: &Contacts) {
        let slots = self.bodies.iter().last().map_or(0, |(key, _)| key.slot() + 1);
        islands.parents.clear();
        islands.parents.extend(0..slots);
        islands.restless.clear();
        islands.restless.resize(slots, false);
        for (key, body) in self.bodies.iter() {
            islands.restless[key.slot()] =
                body.still_time < self.settings.sleep_time || self.tools.contains_key(&key);
        }
        contacts.pairs().for_each(|pair| islands.join(self, pair));
        self.bonds.values().filter_map(Bond::parted).for_each(|pair| islands.join(self, pair));
        for joint in self.joints.values() {
            joint.first.into_iter().for_each(|first| islands.join(self, [first, joint.second]));
            joint.bodies().filter(|_| joint.is_driven()).for_each(|key| islands.stir(key));
        }
        // Engines and oil have states of their own, which go on.
        for joint in self.power.joints() {
            self.joints[joint].bodies().for_each(|key| islands.stir(key));
        }
        // So has a solid.
        let on_solids = self.solids.values().flat_map(|solid| solid.touched());
        on_solids.filter(|&key| !self.bodies[key].is_fixed()).for_each(|key| islands.stir(key));
        for track in self.tracks.values() {
            let bodies = track.links.iter().copied().chain(track.wheels());
            bodies.for_each(|key| islands.join(self, [track.links[0], key]));
        }
    }

    /// A number that changes if the ground near `body` does.
    fn ground_under(&self, body: &Body) -> f64 {
        let Some(bounds) = body.bounds() else { return 0.0 };
        self.terrains.values().map(|terrain| terrain.fingerprint(&bounds)).sum()
    }
}
