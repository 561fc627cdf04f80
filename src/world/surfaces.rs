//! How a body's surface meets others: what it ignores, and whether it runs.

use super::World;
use crate::error::{Error, ErrorKind, Result};
use crate::id::BodyId;
use crate::rigid::{Belt, BeltDef, CollisionFilter};
use crate::terrain::Wheel;

/// A belt after the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BeltReport {
    /// For the next step (m/s).
    pub speed: f64,
    /// What its drive gave against ground and bodies (N), as a mean over the step.
    pub force: f64,
}

impl World {
    /// Sets which groups of bodies it touches, and whether it touches soil.
    pub fn set_collision_filter(&mut self, body: BodyId, filter: &CollisionFilter) -> Result<()> {
        let key = self.body_key(body)?;
        self.state.bodies[key].filter = *filter;
        if filter.ignore_soil {
            self.state.exhume(key);
        }
        self.state.wake_all();
        Ok(())
    }

    /// Lets two bodies pass through each other, or ends that.
    pub fn ignore_pair(&mut self, first: BodyId, second: BodyId, ignored: bool) -> Result<()> {
        let (first, second) = (self.body_key(first)?, self.body_key(second)?);
        self.state.ignored.set(first, second, ignored);
        self.state.wake_all();
        Ok(())
    }

    /// Makes its surface run, or changes how it does.
    pub fn set_belt(&mut self, body: BodyId, def: &BeltDef) -> Result<()> {
        let key = self.body_key(body)?;
        let state = &mut self.state;
        let before = state.bodies[key].belt.replace(Belt::new(def, state.time)?);
        // A wheel's outline is then that of the belt.
        if let Some(wheel) = state.wheels.get_mut(&key).filter(|wheel| !wheel.is_link()) {
            *wheel = Wheel::new(&wheel.def, &state.bodies[key])
                .inspect_err(|_| state.bodies[key].belt = before)?;
        }
        Ok(())
    }

    /// `None` for a body without a belt.
    pub fn belt_report(&self, body: BodyId) -> Result<Option<BeltReport>> {
        let belt = self.state.bodies[self.body_key(body)?].belt.as_ref();
        Ok(belt.map(|belt| BeltReport { speed: belt.speed, force: belt.force }))
    }

    /// Gives its belt a speed (m/s), which holds until it is changed.
    pub fn command_belt(&mut self, body: BodyId, speed: f64) -> Result<()> {
        let key = self.body_key(body)?;
        let body = &mut self.state.bodies[key];
        let Some(belt) = &mut body.belt else {
            let why = format!("body {:?} has no belt to command", body.name);
            return Err(Error::new(ErrorKind::InvalidCall, why));
        };
        Belt::check("speed", speed)?;
        belt.speed = speed;
        Ok(())
    }
}
