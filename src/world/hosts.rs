//! What a host with dynamics of its own gives and reads, besides a body's state and its wrench.

use super::World;
use crate::coupling::{Impedance, InterfaceReport, Wrench};
use crate::error::{Error, ErrorKind, MAX_SPEED, Result, all_in_range};
use crate::id::BodyId;
use crate::math::{Load, Twist, Vec3};

impl World {
    /// Exerts `load` on a body that has a mass, until it is changed. For a coupled body, it is what
    /// the host exerts besides gravity and this world's wrench; whatever is left out is estimated.
    pub fn set_body_load(&mut self, body: BodyId, load: &Wrench) -> Result<()> {
        let key = self.body_key(body)?;
        all_in_range("load_force", &load.force, -1e15..=1e15)?;
        all_in_range("load_torque", &load.torque, -1e15..=1e15)?;
        let body = &mut self.state.bodies[key];
        if body.mass.is_none() {
            let why = format!(
                "body {:?} takes no load; it must be dynamic, or coupled with a mass",
                body.name
            );
            return Err(Error::new(ErrorKind::InvalidCall, why));
        }
        body.given_load = Load { force: load.force.into(), torque: load.torque.into() };
        Ok(())
    }

    /// What [`Self::set_body_load`] last gave.
    pub fn body_load(&self, body: BodyId) -> Result<Wrench> {
        Ok(Wrench::new(&self.body(body)?.given_load))
    }

    pub(crate) fn has_load_inputs(&self, body: BodyId) -> Result<bool> {
        Ok(self.body(body)?.load_inputs)
    }

    /// `None` unless the body is coupled and has a mass.
    pub fn interface_report(&self, body: BodyId) -> Result<Option<InterfaceReport>> {
        let coupling = self.state.couplings.get(&self.body_key(body)?);
        let both = coupling.and_then(|it| it.interface.as_ref()).zip(self.body(body)?.mass);
        Ok(both.map(|(interface, given)| InterfaceReport {
            mass: given.mass * interface.mass_share(),
            energy_error: interface.energy_error,
        }))
    }

    /// That of all that a coupled body touched at the end of the last step, for a host that applies
    /// the wrench implicitly. `None` for any other body.
    pub fn body_impedance(&self, body: BodyId) -> Result<Option<Impedance>> {
        let matrices = self.body(body)?.impedance.as_deref();
        Ok(matrices.map(|&[stiffness, damping]| Impedance {
            stiffness: stiffness.into(),
            damping: damping.into(),
        }))
    }

    /// Within a step, gives a coupled body without a mass its velocity for the coming substep.
    pub(crate) fn steer_body(&mut self, body: BodyId, [linear, angular]: [Vec3; 2]) -> Result<()> {
        let key = self.body_key(body)?;
        let body = &mut self.state.bodies[key];
        if body.mass.is_none() {
            body.twist = Twist {
                linear: linear.cap_magnitude(MAX_SPEED),
                angular: angular.cap_magnitude(MAX_SPEED),
            };
        }
        Ok(())
    }
}
