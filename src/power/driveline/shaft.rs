//! Shafts.

use super::{NEGLIGIBLE, damper};
use crate::error::{Result, in_range};
use crate::power::kind::{Kind, Label, Values, given};
use crate::power::network::{Network, Posing, Shaft, View};
use crate::power::part::{End, Working};
use serde::{Deserialize, Serialize};

/// Something that only turns. It has no place in the world, and no weight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ShaftDef {
    /// Of all that turns with it (kg·m²).
    pub inertia: f64,
    /// Torque against it per speed (N·m·s/rad).
    pub drag: f64,
    /// At the start (rad/s).
    pub speed: f64,
}

impl Kind for ShaftDef {
    fn validate(&self) -> Result<()> {
        given("inertia", self.inertia, 1e-9..=1e12)?;
        in_range("drag", self.drag, 0.0..=1e12)?;
        in_range("speed", self.speed, -1e5..=1e5)
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [&[("angle", "rad", "How far the shaft has turned"), ("speed", "rad/s", "Its speed")], &[]]
    }

    fn install(&self, working: &mut Working, network: &mut Network) {
        working.own = End::Shaft(network.shafts.insert(Shaft::new(self.inertia, self.speed)));
        working.ends.push(working.own);
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        if self.drag > NEGLIGIBLE {
            working.add_row(posing, 0, &[(0, 1.0)], damper(self.drag, 0.0));
        }
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        let End::Shaft(key) = working.own else { return Values::default() };
        let Shaft { angle, speed, .. } = view.network.shafts[key];
        [angle, speed, 0.0]
    }
}
