//! Lines and tanks.

use super::PRESSURES;
use crate::error::{Result, in_range};
use crate::power::kind::{Kind, Label, Values};
use crate::power::line::{Line, OilSpring};
use crate::power::network::{Network, View};
use crate::power::part::{End, Working};
use serde::{Deserialize, Serialize};

/// Hoses and chambers that are joined, and so share one pressure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LineDef {
    /// Without what its cylinders' pistons sweep (m³).
    pub volume: f64,
    /// Of the oil, with the give of its hoses (Pa).
    pub bulk_modulus: f64,
    /// At the start (Pa).
    pub pressure: f64,
    /// Its damping over its stiffness (s).
    pub damping_time: f64,
}

impl Default for LineDef {
    fn default() -> Self {
        Self { volume: 1e-3, bulk_modulus: 1.4e9, pressure: 0.0, damping_time: 2e-3 }
    }
}

impl Kind for LineDef {
    fn validate(&self) -> Result<()> {
        in_range("volume", self.volume, 1e-9..=1e3)?;
        in_range("bulk_modulus", self.bulk_modulus, 1e6..=1e11)?;
        in_range("pressure", self.pressure, 0.0..=*PRESSURES.end())?;
        in_range("damping_time", self.damping_time, 0.0..=1.0)
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[
                ("pressure", "Pa", "The line's pressure above the atmosphere's"),
                ("oil", "m3", "The oil in the line and its cylinders, as under no pressure"),
            ],
            &[],
        ]
    }

    fn install(&self, working: &mut Working, network: &mut Network) {
        let Self { volume, bulk_modulus, pressure, damping_time } = *self;
        let line = Line::new(OilSpring { volume, bulk_modulus, damping_time }, pressure);
        working.own = End::Line(network.lines.insert(line));
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        let End::Line(key) = working.own else { return Values::default() };
        let line = &view.network.lines[key];
        [line.pressure, line.oil, 0.0]
    }
}

/// Gives and takes any amount of oil at one pressure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TankDef {
    /// In Pa. Above zero it is an ideal supply.
    pub pressure: f64,
}

impl Kind for TankDef {
    fn validate(&self) -> Result<()> {
        in_range("pressure", self.pressure, 0.0..=*PRESSURES.end())
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [&[("oil", "m3", "The oil that the tank has gained since the start")], &[]]
    }

    fn install(&self, working: &mut Working, network: &mut Network) {
        working.own = End::Line(network.lines.insert(Line::tank(self.pressure)));
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        let End::Line(key) = working.own else { return Values::default() };
        let tank = &view.network.lines[key];
        [tank.oil - tank.space, 0.0, 0.0]
    }
}
