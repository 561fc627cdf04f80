//! `[body.NAME.inertial]`: what a machine's file says of a body's mass, which yields to the
//! body's own keys.

use crate::rigid::BodyDef;
use serde::Deserialize;

/// The radius of gyration (m) of a body that has neither an inertia nor shapes.
const STAND_IN_RADIUS: f64 = 0.1;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Inertial {
    mass: f64,
    #[serde(default)]
    center_of_mass: [f64; 3],
    /// At `mass`. Without it, all of this is a placeholder.
    inertia: Option<[f64; 6]>,
}

impl Inertial {
    /// Whether `def`, as the scene gives it, is left with a mass that means nothing.
    pub fn is_placeholder_in(&self, def: &BodyDef) -> bool {
        self.inertia.is_none() && def.mass.is_none() && def.density.is_none()
    }

    /// Gives `def` what it lacks. The inertia follows a new mass.
    pub fn complete(&self, def: &mut BodyDef, has_shapes: bool) {
        if def.density.is_some() {
            return;
        }
        let mass = *def.mass.get_or_insert(self.mass);
        let ball = mass * STAND_IN_RADIUS * STAND_IN_RADIUS;
        let inertia = match self.inertia {
            Some(inertia) => inertia.map(|entry| entry * (mass / self.mass)),
            None if has_shapes => return,
            None => [ball, ball, ball, 0.0, 0.0, 0.0],
        };
        def.inertia.get_or_insert(inertia);
        def.center_of_mass.get_or_insert(self.center_of_mass);
    }
}
