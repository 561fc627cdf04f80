//! A proportional directional valve: a spool whose edges are square-root orifices.

use super::{FLOWS, PRESSURES, approach};
use crate::command::Command;
use crate::error::{Result, in_range};
use crate::power::kind::{Input, Kind, Label, Port, Sort, Values, given};
use crate::power::network::{Network, Posing, Solution, View};
use crate::power::part::{End, Working};
use serde::{Deserialize, Serialize};

/// Below this share of the rated drop the flow turns laminar: in proportion to the drop.
const LAMINAR: f64 = 0.01;
/// An edge that is open by less than this share is shut.
const SHUT: f64 = 1e-6;

const SUPPLY: usize = 0;
const TANK: usize = 1;
const A: usize = 2;
const B: usize = 3;
/// The ends of each passage. A positive opening uses the first two, and a negative the next two.
const EDGES: [[usize; 2]; 5] = [[SUPPLY, A], [B, TANK], [SUPPLY, B], [A, TANK], [SUPPLY, TANK]];
const CENTER: usize = 4;

/// A four-way valve. A positive opening joins `supply` to `a` and `b` to `tank`; a negative one
/// joins `supply` to `b` and `a` to `tank`. At zero, `a` and `b` are shut tight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ValveDef {
    /// The pump's line.
    pub supply: String,
    /// Where oil returns. `None` is a tank.
    pub tank: Option<String>,
    /// One work line.
    pub a: String,
    /// The other. `None` is plugged.
    pub b: Option<String>,
    /// From −1 to 1.
    pub opening: Command,
    /// Through a fully open edge from the supply, under `rated_drop` (m³/s).
    pub rated_flow: f64,
    /// The same for an edge to the tank. `None` is `rated_flow`.
    pub return_flow: Option<f64>,
    /// Across one edge (Pa).
    pub rated_drop: f64,
    /// The share of the spool's travel before the edges open.
    pub overlap: f64,
    /// The time constant with which the spool follows the opening (s).
    pub response_time: f64,
    /// Whether the supply runs to the tank until the spool moves. The centres of all such valves
    /// on one supply are in series, so that any of them can raise the pressure.
    pub open_center: bool,
    /// Whether oil is kept from running back into the supply.
    pub load_check: bool,
}

impl Default for ValveDef {
    fn default() -> Self {
        Self {
            supply: String::new(),
            tank: None,
            a: String::new(),
            b: None,
            opening: Command::default(),
            rated_flow: 0.0,
            return_flow: None,
            rated_drop: 1e6,
            overlap: 0.0,
            response_time: 0.05,
            open_center: false,
            load_check: true,
        }
    }
}

/// The resistance (Pa·s/m³) that gives an orifice with Δp = `loss` · q² its flow under `drop`.
///
/// Unlike the tangent, this secant never drives oil uphill. Under a given drop it is exact at once,
/// and under a given flow each step halves its error.
fn secant_resistance(loss: f64, drop: f64, laminar_drop: f64) -> f64 {
    (loss * drop.hypot(laminar_drop)).sqrt()
}

impl ValveDef {
    /// Δp / q² of an edge that is open by `share`; infinite if it is shut.
    fn loss(&self, rated_flow: f64, share: f64) -> f64 {
        if share > SHUT { self.rated_drop / (rated_flow * share).powi(2) } else { f64::INFINITY }
    }

    fn open(&self, working: &mut Working, posing: &mut Posing, edge: usize, loss: f64) {
        let ends = EDGES[edge].map(|end| working.ends[end]);
        let is_plugged = EDGES[edge].contains(&B) && working.ends[B] == End::Open;
        if loss.is_finite() && !is_plugged {
            let drop = posing.network.pressure(ends[0]) - posing.network.pressure(ends[1]);
            let resistance = secant_resistance(loss, drop, LAMINAR * self.rated_drop);
            let is_checked = self.load_check && EDGES[edge][1] != TANK;
            working.passages[edge].open(posing, ends, resistance, is_checked.then_some(0.0));
        }
    }
}

impl Kind for ValveDef {
    fn validate(&self) -> Result<()> {
        given("rated_flow", self.rated_flow, FLOWS)?;
        in_range("return_flow", self.return_flow.unwrap_or(self.rated_flow), FLOWS)?;
        in_range("rated_drop", self.rated_drop, PRESSURES)?;
        in_range("overlap", self.overlap, 0.0..=0.9)?;
        in_range("response_time", self.response_time, 0.0..=1e3)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![
            Sort::Oil.port("supply", &self.supply),
            Sort::Oil.optional("tank", &self.tank),
            Sort::Oil.port("a", &self.a),
            Sort::Oil.optional("b", &self.b),
        ]
    }

    fn input(&self) -> Option<Input<'_>> {
        let label = ("opening", "1", "What the valve is told: 1 feeds line a, and -1 line b");
        Input::share(label, &self.opening, -1.0)
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[("spool", "1", "Where the spool is, from -1 to 1")],
            &[
                ("flow_a", "m3/s", "From the valve into line a, averaged over the step"),
                ("flow_b", "m3/s", "From the valve into line b, averaged over the step"),
            ],
        ]
    }

    fn prepare(&self, working: &mut Working, network: &mut Network, step: f64) {
        working.setting = approach(working.setting, working.input, self.response_time.abs(), step);
        if let Some(supply) = network.line(working.ends[SUPPLY]).filter(|_| self.open_center) {
            *supply.centers.get_or_insert(0.0) +=
                self.loss(self.rated_flow, 1.0 - working.setting.abs());
        }
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let share = (working.setting.abs() - self.overlap) / (1.0 - self.overlap);
        let feed = if working.setting > 0.0 { 0 } else { 2 };
        self.open(working, posing, feed, self.loss(self.rated_flow, share));
        let return_flow = self.return_flow.unwrap_or(self.rated_flow);
        self.open(working, posing, feed + 1, self.loss(return_flow, share));
        // The first open-centre valve on a supply stands for the whole series.
        let supply = posing.network.line(working.ends[SUPPLY]).filter(|_| self.open_center);
        if let Some(loss) = supply.and_then(|supply| supply.centers.take()) {
            self.open(working, posing, CENTER, loss);
        }
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        let [to_a, from_b, to_b, from_a, _] =
            working.passages.each_mut().map(|passage| passage.take_solution(solution));
        [to_a - from_a, to_b - from_b, 0.0]
    }

    fn read(&self, working: &Working, _: &View) -> Values {
        [working.setting, 0.0, 0.0]
    }
}
