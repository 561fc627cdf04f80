//! Wheels, belts and tracks on terrain.

use super::halt::Halt;
use super::{State, World};
use crate::error::{Error, ErrorKind, Result};
use crate::heightfield::Surface;
use crate::id::{BodyId, TrackId};
use crate::math::Vec3;
use crate::terrain::{Terrain, Wheel, WheelDef, WheelReport, slip};

impl World {
    /// Makes a body meet terrain by pressure–sinkage and shear–displacement, and leave a rut. That is
    /// with the outline of its belt if it has one, or else with its first cylinder, or else with the
    /// cylinder round its meshes. On solids and bodies its shapes stay as they are.
    pub fn set_wheel(&mut self, body: BodyId, def: &WheelDef) -> Result<()> {
        let (key, state) = (self.body_key(body)?, &mut self.state);
        if state.bodies[key].track.is_some_and(|track| state.tracks[track].links.contains(&key)) {
            return Err(Error::new(
                ErrorKind::InvalidCall,
                "is for a whole track, not one of its links",
            ));
        }
        state.wheels.insert(key, Wheel::new(def, &state.bodies[key])?);
        state.spare_burial(key);
        state.wake_all();
        Ok(())
    }

    /// The same for each link of a track. Its own grousers count, unless `def` has taller ones.
    pub fn set_track_wheel(&mut self, track: TrackId, def: &WheelDef) -> Result<()> {
        let (key, state) = (self.resolve(track, &self.state.tracks)?, &mut self.state);
        let track = &state.tracks[key];
        let mut link = Wheel::of_link(def, [track.pitch, track.def.width, track.def.thickness])?;
        link.def.grouser_height =
            def.grouser_height.max(track.def.grouser.map_or(0.0, |it| it.height));
        state.wheels.extend(track.links.iter().map(|&key| (key, link.clone())));
        state.wake_all();
        Ok(())
    }

    /// `None` for a body that is not a wheel.
    pub fn wheel_report(&self, body: BodyId) -> Result<Option<WheelReport>> {
        Ok(self.state.wheels.get(&self.body_key(body)?).map(|wheel| wheel.state))
    }

    /// The sinkage of its deepest link, and its slip. `None` unless it meets terrain as a wheel does.
    pub fn track_wheel_report(&self, track: TrackId) -> Result<Option<WheelReport>> {
        let ((track, bodies), wheels) = (self.track_among_bodies(track)?, &self.state.wheels);
        if !wheels.contains_key(&track.links[0]) {
            return Ok(None);
        }
        let links = || track.links.iter().map(|key| (&bodies[*key], wheels[key].state.sinkage));
        let hub =
            links().map(|(link, _)| link.twist.linear).sum::<Vec3>() / track.links.len() as f64;
        let (mut speeds, mut weight, mut state) =
            ([0.0; 2], f64::MIN_POSITIVE, WheelReport::default());
        for (link, sinkage) in links() {
            let ahead = link.pose.rotation * Vec3::x() * sinkage;
            speeds = [speeds[0] + hub.dot(&ahead), speeds[1] + link.twist.linear.dot(&ahead)];
            (weight, state.sinkage) = (weight + sinkage, state.sinkage.max(sinkage));
        }
        state.slip = slip(speeds[0] / weight, speeds[1] / weight, track.def.width);
        Ok(Some(state))
    }
}

impl State {
    /// Each wheel is on the highest terrain that its hub is over.
    pub(super) fn roll_wheels(&mut self, gravity: f64, step: f64) -> std::result::Result<(), Halt> {
        for (key, wheel) in &mut self.wheels {
            let (body, terrains) = (&self.bodies[*key], &mut self.terrains);
            let beneath = move |hub: &Vec3| {
                let is_over = |terrain: &Terrain| {
                    terrain.columns.layout().cell_at(hub.xy()).is_some()
                        && hub.z > terrain.bedrock_at(hub.xy())
                };
                let height = |terrain: &Terrain| terrain.columns.height_at(hub.xy());
                let over = { terrains }
                    .iter_mut()
                    .filter(|(_, terrain)| !body.filter.ignore_soil && is_over(terrain));
                over.max_by(|a, b| height(a.1).total_cmp(&height(b.1)))
            };
            wheel.roll(body, beneath, gravity, step);
            self.terrains.values().try_for_each(|terrain| Halt::if_overrun(terrain, *key))?;
            for solid in self.solids.values().filter(|solid| solid.touched().any(|it| it == *key)) {
                wheel.measure_on(body, |hub| solid.first_plane_at(hub.xy()));
            }
            for bed in self.beds.values() {
                wheel.measure_on(body, |hub| {
                    bed.layout.cell_at(hub.xy()).map(|_| bed.level_at(hub.xy()))
                });
            }
        }
        Ok(())
    }
}
