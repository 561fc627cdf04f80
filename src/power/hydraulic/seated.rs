//! Valves that a spring holds on a seat: they pass oil one way, above a pressure.

use super::{FLOWS, PRESSURES};
use crate::error::{Error, Result, in_range};
use crate::power::kind::{Kind, Label, Port, Sort, Values, given};
use crate::power::network::{Posing, Solution};
use crate::power::part::Working;
use serde::{Deserialize, Serialize};

/// A valve is wide if a flow loses less in it than this share of what it would add to the line's
/// pressure in a step.
const WIDE: f64 = 0.1;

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

/// Poses a valve that opens at `cracking`, and takes `drop` more for a `flow`.
///
/// A valve that is wide for its line is a very light node, on which Gauss–Seidel hardly converges.
/// So while it is shut against a tank it only bounds the line's pressure, and it passes the oil
/// that this holds back a step later.
fn add_valve(working: &mut Working, posing: &mut Posing, cracking: f64, flow: f64, drop: f64) {
    let (ends, resistance) = ([working.ends[0], working.ends[1]], drop / flow);
    let [inlet, outlet] = ends.map(|end| posing.network.pressure(end));
    let passage = &mut working.passages[0];
    let is_shut = inlet - outlet <= cracking && !passage.is_flowing();
    let is_wide = |stiffness: f64| resistance < WIDE * stiffness * posing.step;
    let (end, [least, most]) = match ends.map(|end| posing.network.line(end)?.stiffness()) {
        [Some(line), None] if is_shut && is_wide(line) => {
            (ends[0], [f64::NEG_INFINITY, outlet + cracking + drop])
        }
        [None, Some(line)] if is_shut && is_wide(line) => {
            (ends[1], [inlet - cracking - drop, f64::INFINITY])
        }
        _ => return passage.open(posing, ends, resistance, Some(cracking)),
    };
    if let Some(line) = posing.network.line(end) {
        line.fence(least, most);
    }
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
        add_valve(working, posing, self.pressure, self.rated_flow, self.rated_drop);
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
        add_valve(working, posing, self.pressure, self.rated_flow, self.rated_drop);
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        [working.passages[0].take_solution(solution), 0.0, 0.0]
    }
}
