//! Adding and reading tracks.

use super::{World, register};
use crate::error::{Error, ErrorKind, Result};
use crate::id::{Arena, BodyId, Key, TrackId};
use crate::rigid::{Body, Fit, Track, TrackDef};

/// A track after the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackReport {
    /// How fast its links run round (m/s), positive as its first wheel turns about its y.
    pub speed: f64,
    /// The mean pull along its links (N).
    pub tension: f64,
    /// The pull along the tightest link (N).
    pub max_tension: f64,
    /// The furthest that two links have come apart at a pin (m).
    pub gap: f64,
    /// Whether a wheel has left the loop.
    pub is_shed: bool,
}

impl World {
    /// Wraps a track round `wheels`, as they are placed now. Each is a body whose first cylinder is
    /// its rim. Those that are also `sprockets` hold it by teeth, and the others by friction.
    ///
    /// Its links are bodies without names. A track with an empty `name` publishes no signals.
    pub fn add_track(
        &mut self,
        name: &str,
        wheels: &[BodyId],
        sprockets: &[BodyId],
        def: &TrackDef,
    ) -> Result<TrackId> {
        let keys = |ids: &[BodyId]| -> Result<Vec<Key>> {
            ids.iter().map(|&id| self.resolve(id, &self.state.bodies)).collect()
        };
        let (wheels, sprockets) = (keys(wheels)?, keys(sprockets)?);
        let state = &mut self.state;
        if !name.is_empty() {
            state.names.check_new(name)?;
        }
        let mut fit = Fit::new(def, &wheels, &sprockets, &state.bodies)?;
        if state.bodies.room() < fit.links.len() {
            return Err(Error::new(ErrorKind::Limit, "are more than the world has room for")
                .within("links"));
        }
        let links: Vec<_> = fit.links.drain(..).map(|link| state.bodies.insert(link)).collect();
        let track = Track::new(name, def, fit, links.clone());
        let key = register::<TrackId, _>(&mut state.tracks, &mut state.names, name, track)?;
        wheels.iter().for_each(|&wheel| state.spare_burial(wheel));
        links.into_iter().chain(wheels).for_each(|body| state.bodies[body].track = Some(key));
        state.wake_all();
        Ok(self.id(key))
    }

    /// Removes a track and its links. Removing a link or a wheel does so too.
    pub fn remove_track(&mut self, track: TrackId) -> Result<()> {
        let key = self.resolve(track, &self.state.tracks)?;
        let Some(removed) = self.state.tracks.remove(key) else { return Ok(()) };
        self.state.names.remove(&removed.name);
        for body in removed.wheels().chain(removed.links.iter().copied()) {
            self.state.bodies[body].track = None;
        }
        removed.links.iter().try_for_each(|&link| self.remove_body(self.id(link)))
    }

    /// The track called `name`.
    pub fn find_track(&self, name: &str) -> Result<TrackId> {
        self.find(name)
    }

    /// Every track, in an order that depends only on how the world was built.
    pub fn tracks(&self) -> impl Iterator<Item = TrackId> {
        self.state.tracks.iter().map(|(key, _)| self.id(key))
    }

    /// Empty if it has none.
    pub fn track_name(&self, track: TrackId) -> Result<&str> {
        Ok(&self.track_of(track)?.name)
    }

    /// What it was added with.
    pub fn track_def(&self, track: TrackId) -> Result<&TrackDef> {
        Ok(&self.track_of(track)?.def)
    }

    /// Its links, in order round the loop.
    pub fn track_links(&self, track: TrackId) -> Result<impl ExactSizeIterator<Item = BodyId>> {
        Ok(self.track_of(track)?.links.iter().map(|&key| self.id(key)))
    }

    /// Its speed and tension, and whether it is still on its wheels.
    pub fn track_report(&self, track: TrackId) -> Result<TrackReport> {
        let (track, bodies) = self.track_among_bodies(track)?;
        let [tension, max_tension] = track.tensions();
        let (speed, gap) = (track.speed(bodies), track.gap(bodies));
        Ok(TrackReport { speed, tension, max_tension, gap, is_shed: !track.is_seated(bodies) })
    }

    pub(crate) fn track_among_bodies(&self, track: TrackId) -> Result<(&Track, &Arena<Body>)> {
        Ok((self.track_of(track)?, &self.state.bodies))
    }

    fn track_of(&self, track: TrackId) -> Result<&Track> {
        Ok(&self.state.tracks[self.resolve(track, &self.state.tracks)?])
    }
}
