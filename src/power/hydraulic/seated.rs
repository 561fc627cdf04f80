//! Valves that a spring holds on a seat: they pass oil one way, above a pressure.

use super::{FLOWS, PRESSURES};
use crate::error::{Error, Result, in_range};
use crate::power::kind::{Kind, Label, Port, Sort, Values, given};
use crate::power::network::{Posing, Solution};
use crate::power::part::Working;
use serde::{Deserialize, Serialize};

const FLOW: Label = ("flow", "m3/s", "Through the valve, averaged over the step");

/// Limits the pressure of a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReliefValveDef {
    /// The line that it guards.
    pub inlet: String,
    /// Where the oil goes. `None` is a tank.
    pub outlet: Option<String>,
    /// The inlet's pressure over the outlet's at which it opens (Pa).
    pub pressure: f64,
    /// A flow (m³/s).
    pub rated_flow: f64,
    /// How much more pressure that flow takes (Pa).
    pub rated_drop: f64,
}

impl Default for ReliefValveDef {
    fn default() -> Self {
        let CheckValveDef { rated_flow, rated_drop, .. } = CheckValveDef::default();
        Self { inlet: String::new(), outlet: None, pressure: 0.0, rated_flow, rated_drop }
    }
}

/// Passes oil one way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CheckValveDef {
    /// Where the oil comes from. `None` is a tank, which keeps the outlet from cavitating.
    pub inlet: Option<String>,
    /// Where it goes. `None` is a tank.
    pub outlet: Option<String>,
    /// The inlet's pressure over the outlet's at which it opens (Pa).
    pub pressure: f64,
    /// A flow (m³/s).
    pub rated_flow: f64,
    /// How much more pressure that flow takes (Pa).
    pub rated_drop: f64,
}

impl Default for CheckValveDef {
    fn default() -> Self {
        Self { inlet: None, outlet: None, pressure: 0.0, rated_flow: 1e-2, rated_drop: 1e5 }
    }
}

fn check_rating(flow: f64, drop: f64) -> Result<()> {
    in_range("rated_flow", flow, FLOWS)?;
    in_range("rated_drop", drop, PRESSURES)
}

fn open(working: &mut Working, posing: &mut Posing, resistance: f64, cracking: f64) {
    let ends = [working.ends[0], working.ends[1]];
    working.passages[0].open(posing, ends, resistance, Some(cracking));
}

impl Kind for ReliefValveDef {
    fn validate(&self) -> Result<()> {
        given("pressure", self.pressure, PRESSURES)?;
        check_rating(self.rated_flow, self.rated_drop)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![Sort::Oil.port("inlet", &self.inlet), Sort::Oil.optional("outlet", &self.outlet)]
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [&[], &[FLOW]]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        open(working, posing, self.rated_drop / self.rated_flow, self.pressure);
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        [working.passages[0].take_solution(solution), 0.0, 0.0]
    }
}

impl Kind for CheckValveDef {
    fn validate(&self) -> Result<()> {
        if self.inlet.is_none() && self.outlet.is_none() {
            return Err(Error::invalid(
                "outlet",
                "is missing, and so is inlet; one must name a line",
            ));
        }
        in_range("pressure", self.pressure, 0.0..=*PRESSURES.end())?;
        check_rating(self.rated_flow, self.rated_drop)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![Sort::Oil.optional("inlet", &self.inlet), Sort::Oil.optional("outlet", &self.outlet)]
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [&[], &[FLOW]]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        open(working, posing, self.rated_drop / self.rated_flow, self.pressure);
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        [working.passages[0].take_solution(solution), 0.0, 0.0]
    }
}
