//! Adding, driving and reading bodies.

use super::{World, register};
use crate::coupling::{BodyState, Coupling, Wrench};
use crate::error::{Error, ErrorKind, Result};
use crate::id::{BodyId, Key};
use crate::rigid::{Body, BodyDef, Bond, CoupledInput, Motion, PathPoint};
use crate::terrain::Tool;

impl World {
    /// Adds a body. One with an empty `name` publishes no signals. A dynamic one with over a
    /// quarter of its height in a terrain is buried there, unless it then gets a joint, a track or a tool.
    pub fn add_body(&mut self, name: &str, def: &BodyDef) -> Result<BodyId> {
        let state = &mut self.state;
        if !name.is_empty() {
            state.names.check_new(name)?;
        }
        let body = Body::new(name, def, state.time, state.settings.step)?;
        let key = register::<BodyId, _>(&mut state.bodies, &mut state.names, name, body)?;
        if def.motion == Motion::Static {
            state.wake_all();
        }
        if def.motion == Motion::Coupled {
            state.couplings.insert(key, Coupling::new(def, &state.bodies[key]));
        }
        state.bury(key);
        state.make_room_in_beds(key);
        Ok(self.id(key))
    }

    /// Removes a body, its joints, its bonds and its sources. Soil that it was pushing falls and settles.
    pub fn remove_body(&mut self, body: BodyId) -> Result<()> {
        let key = self.body_key(body)?;
        if let Some(track) = self.state.bodies[key].track {
            self.remove_track(self.id(track))?;
        }
        let joined = self.state.joints.iter().filter(|(_, joint)| joint.joins(key));
        for joint in joined.map(|(joint, _)| self.id(joint)).collect::<Vec<_>>() {
            self.remove_joint(joint)?;
        }
        let bonded = self.state.bonds.iter().filter(|(_, bond)| bond.bodies.contains(&key));
        for bond in bonded.map(|(bond, _)| self.id(bond)).collect::<Vec<_>>() {
            self.remove_bond(bond)?;
        }
        let carried = self.state.sources.iter().filter(|(_, source)| source.body == Some(key));
        for source in carried.map(|(source, _)| self.id(source)).collect::<Vec<_>>() {
            self.remove_source(source)?;
        }
        let state = &mut self.state;
        state.exhume(key);
        state.unpark(key);
        state.cargoes.remove(&key);
        if let Some(removed) = state.bodies.remove(key) {
            state.names.remove(&removed.name);
        }
        state.couplings.remove(&key);
        state.tools.remove(&key);
        state.wheels.remove(&key);
        state.ignored.forget(key);
        state.wake_all();
        state.contacts.forget(key);
        state.solids.values_mut().for_each(|solid| solid.forget(key));
        Ok(())
    }

    /// The body called `name`.
    pub fn find_body(&self, name: &str) -> Result<BodyId> {
        self.find(name)
    }

    /// Every body, in an order that depends only on how the world was built.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.state.bodies.iter().map(|(key, _)| self.id(key))
    }

    /// Empty if it has none.
    pub fn body_name(&self, body: BodyId) -> Result<&str> {
        Ok(&self.body(body)?.name)
    }

    /// The points of its path; none if it has no path.
    pub fn body_path(&self, body: BodyId) -> Result<&[PathPoint]> {
        Ok(self.body(body)?.path.as_ref().map_or(&[], |path| path.points()))
    }

    /// What a host gives for the body; `None` unless it is coupled.
    pub fn coupled_input(&self, body: BodyId) -> Result<Option<CoupledInput>> {
        Ok(self.state.couplings.get(&self.body_key(body)?).map(|coupling| coupling.kind))
    }

    /// Its pose and velocity after the last step.
    pub fn body_state(&self, body: BodyId) -> Result<BodyState> {
        self.body(body).map(BodyState::of)
    }

    /// What soil and contacts exerted on it, as a mean over the last step.
    pub fn body_wrench(&self, body: BodyId) -> Result<Wrench> {
        Ok(Wrench::new(&self.body(body)?.wrench))
    }

    /// Gives a coupled body's state at the start of the next step.
    ///
    /// The first pose that differs from the starting one places the body without sweeping through
    /// soil. Until the next input, a body moves on at its velocity, or holds its pose if the pose
    /// is all that the host gives.
    pub fn drive_body(&mut self, body: BodyId, input: &BodyState) -> Result<()> {
        input.validate()?;
        self.stage_input(body, input)
    }

    /// The state that a coupled body will start the next step in.
    pub fn body_input(&self, body: BodyId) -> Result<BodyState> {
        Ok(self.state.couplings[&self.coupled_key(body)?].input)
    }

    /// As [`Self::drive_body`], but an unfinished quaternion is refused only by the step.
    pub(crate) fn stage_input(&mut self, body: BodyId, input: &BodyState) -> Result<()> {
        let key = self.coupled_key(body)?;
        input.validate_parts()?;
        self.state.couplings.entry(key).and_modify(|coupling| coupling.input = *input);
        Ok(())
    }

    /// Drives each coupled body that has a path along it, and commands each motor, belt, part and source that
    /// has a table from it, for a coming step of `duration` seconds.
    pub fn follow_paths(&mut self, duration: f64) -> Result<()> {
        self.substeps(duration)?;
        let state = &mut self.state;
        state.joints.values_mut().for_each(|joint| joint.follow_commands(state.time));
        state.power.parts.values_mut().for_each(|part| part.follow_commands(state.time));
        let belts = state.bodies.values_mut().filter_map(|body| body.belt.as_mut());
        belts.for_each(|belt| belt.follow_commands(state.time));
        state.sources.values_mut().for_each(|source| source.follow_commands(state.time));
        let duration = duration.max(super::step::SHORTEST_STEP);
        for (key, coupling) in &mut state.couplings {
            if let Some(path) = &state.bodies[*key].path {
                let (pose, twist) = path.state_at(state.time, duration);
                coupling.input = BodyState::new(&pose, &twist);
            }
        }
        Ok(())
    }

    /// Puts a body in `state` at once, without sweeping through soil on the way. A static body
    /// takes only the pose; one that follows a prescribed path cannot be moved. Its hinges forget
    /// their whole turns, and its bonds break.
    pub fn teleport_body(&mut self, body: BodyId, state: &BodyState) -> Result<()> {
        let key = self.body_key(body)?;
        state.validate()?;
        let moved = &self.state.bodies[key];
        if moved.motion == Motion::Prescribed && moved.path.is_some() {
            let why = format!(
                "body {:?} follows a prescribed path, so it cannot be teleported",
                moved.name
            );
            return Err(Error::new(ErrorKind::InvalidCall, why));
        }
        self.state.unpark(key);
        self.state.exhume(key);
        let moved = &mut self.state.bodies[key];
        moved.pose = state.pose();
        if matches!(moved.motion, Motion::Dynamic | Motion::Coupled) {
            moved.twist = state.twist();
        }
        moved.particle_load = Default::default();
        let joined = self.state.joints.values_mut().filter(|joint| joint.joins(key));
        joined.for_each(|joint| joint.restart(&self.state.bodies));
        self.state
            .bonds
            .values_mut()
            .filter(|bond| bond.bodies.contains(&key))
            .for_each(Bond::sever);
        self.state.power.refit_lines(&self.state.joints);
        self.state.wake_all();
        self.state.contacts.forget(key);
        self.state.couplings.entry(key).and_modify(|coupling| coupling.teleport(state));
        self.state.tools.entry(key).and_modify(Tool::lift_out);
        self.state.wheels.entry(key).and_modify(|wheel| wheel.lift_out());
        self.state.bury(key);
        Ok(())
    }

    pub(super) fn body_key(&self, body: BodyId) -> Result<Key> {
        self.resolve(body, &self.state.bodies)
    }

    pub(super) fn body(&self, body: BodyId) -> Result<&Body> {
        Ok(&self.state.bodies[self.body_key(body)?])
    }

    fn coupled_key(&self, body: BodyId) -> Result<Key> {
        let key = self.body_key(body)?;
        if self.state.couplings.contains_key(&key) {
            return Ok(key);
        }
        let name = &self.state.bodies[key].name;
        let why = format!("body {name:?} has no inputs; it needs motion = \"coupled\"");
        Err(Error::new(ErrorKind::InvalidCall, why))
    }
}
