//! Pumps and motors: each turn carries a volume of oil from one line to another.

use super::{FLOWS, PRESSURES, approach};
use crate::command::Command;
use crate::error::{Error, Result, in_range};
use crate::power::kind::{Input, Kind, Label, Port, Sort, Values, given};
use crate::power::network::{Network, Posing, Solution, View};
use crate::power::part::{End, Working};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use std::ops::RangeInclusive;

/// In m³ per turn.
const DISPLACEMENTS: RangeInclusive<f64> = 1e-12..=1e2;
/// The share of its full flow that a compensated pump spills at its pressure, as its control flow.
const CONTROL_FLOW: f64 = 0.02;
/// It heads for full stroke when the pressure is this share below that.
const CONTROL_BAND: f64 = 0.1;
/// Spilling its full flow raises the pressure by this share.
const SPILL_RISE: f64 = 0.01;
/// The time constant of its swash plate (s).
const SWASH_TIME: f64 = 0.05;

/// Both have a shaft, then the line that turning forward draws from, then the one that it feeds.
const SHAFT: usize = 0;

fn lines(working: &Working) -> [End; 2] {
    [working.ends[1], working.ends[2]]
}

/// Carries `displacement` (m³/rad) for each radian, less the void in what it draws at `speed`.
fn displace(working: &mut Working, posing: &mut Posing, displacement: f64, speed: f64) {
    let lines = lines(working);
    let source = posing.network.line(lines[usize::from(displacement * speed < 0.0)]);
    working.gain = displacement * source.map_or(1.0, |line| line.fill());
    posing.pass(lines, &working.speeds[SHAFT], working.gain);
}

/// Moves the oil that was displaced. Returns its flow, and the pressure that it lost on the way.
fn take_displaced(working: &Working, solution: &mut Solution) -> [f64; 2] {
    let flow = working.gain * working.mean_speed(SHAFT, solution);
    solution.network.carry(lines(working), flow * solution.step);
    let [from, to] = lines(working).map(|end| solution.network.mean_pressure(end));
    [flow, from - to]
}

/// A pump with either a `flow` of its own, or a `displacement` and a `shaft` that it loads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PumpDef {
    /// Where it draws. `None` is a tank.
    pub inlet: Option<String>,
    /// The line that it feeds.
    pub outlet: String,
    /// At full stroke (m³/s).
    pub flow: Option<f64>,
    /// What turns it.
    pub shaft: Option<String>,
    /// At full stroke (m³ per turn).
    pub displacement: Option<f64>,
    /// The share of its flow or displacement that it gives, from −1 to 1.
    pub stroke: Command,
    /// Makes it pressure-compensated: it gives only what keeps the outlet this far above the
    /// inlet (Pa).
    pub max_pressure: Option<f64>,
}

impl Default for PumpDef {
    fn default() -> Self {
        Self {
            inlet: None,
            outlet: String::new(),
            flow: None,
            shaft: None,
            displacement: None,
            stroke: 1.0.into(),
            max_pressure: None,
        }
    }
}

impl PumpDef {
    /// At full stroke (m³/rad). One with a flow of its own counts as turning at 1 rad/s.
    fn per_radian(&self) -> f64 {
        self.flow.or(self.displacement.map(|per_turn| per_turn / TAU)).unwrap_or(0.0)
    }
}

impl Kind for PumpDef {
    fn validate(&self) -> Result<()> {
        match (self.flow, self.displacement, &self.shaft) {
            (Some(flow), None, None) => in_range("flow", flow, FLOWS),
            (None, Some(per_turn), Some(_)) => in_range("displacement", per_turn, DISPLACEMENTS),
            (Some(_), ..) => Err(Error::invalid(
                "flow",
                "is given with a shaft or a displacement; leave one out",
            )),
            (None, Some(_), None) => {
                Err(Error::invalid("shaft", "is missing; a displacement needs one"))
            }
            (None, None, _) => Err(Error::invalid(
                "displacement",
                "is missing; give it and a shaft, or give a flow",
            )),
        }?;
        self.max_pressure.map_or(Ok(()), |pressure| in_range("max_pressure", pressure, PRESSURES))
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![
            Sort::Turning.optional("shaft", &self.shaft),
            Sort::Oil.optional("inlet", &self.inlet),
            Sort::Oil.port("outlet", &self.outlet),
        ]
    }

    fn input(&self) -> Option<Input<'_>> {
        let label = ("stroke", "1", "The share of its full flow that the pump gives, from -1 to 1");
        Input::share(label, &self.stroke, -1.0)
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[],
            &[
                ("flow", "m3/s", "Into the outlet, averaged over the step"),
                ("power", "W", "What the pump takes, averaged over the step"),
            ],
        ]
    }

    /// Its setting is the share of the stroke that compensation leaves.
    fn install(&self, working: &mut Working, _: &mut Network) {
        working.setting = 1.0;
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let mut speed = posing.speed(working.ends[SHAFT]);
        if self.flow.is_some() {
            speed = 1.0;
            working.speeds[SHAFT].add_known(speed);
        }
        displace(working, posing, self.per_radian() * working.input * working.setting, speed);
        // The swash plate is slower than the oil, so what it gives too much is spilled meanwhile.
        if let Some(pressure) = self.max_pressure {
            let ([inlet, outlet], full) =
                (lines(working), self.per_radian() * speed.abs().max(1.0));
            let resistance = SPILL_RISE * pressure / full;
            working.passages[0].open(posing, [outlet, inlet], resistance, Some(pressure));
        }
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        let [displaced, drop] = take_displaced(working, solution);
        let flow = displaced - working.passages[0].take_solution(solution);
        if let Some(pressure) = self.max_pressure {
            let used = if displaced > 0.0 { working.setting * flow / displaced } else { 1.0 };
            let shortfall = ((1.0 + drop / pressure) / CONTROL_BAND).max(0.0);
            let wanted = (used.max(0.0) + CONTROL_FLOW + shortfall).min(1.0);
            working.setting = approach(working.setting, wanted, SWASH_TIME, solution.step);
        }
        [flow, -drop * displaced, 0.0]
    }
}

/// A motor that oil turns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HydraulicMotorDef {
    /// What it turns.
    pub shaft: String,
    /// The line that turns it forward.
    pub a: String,
    /// The line that turns it backward. `None` is a tank.
    pub b: Option<String>,
    /// In m³ per turn of `shaft`.
    pub displacement: f64,
}

impl Kind for HydraulicMotorDef {
    fn validate(&self) -> Result<()> {
        given("displacement", self.displacement, DISPLACEMENTS)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![
            Sort::Turning.port("shaft", &self.shaft),
            Sort::Oil.port("a", &self.a),
            Sort::Oil.optional("b", &self.b),
        ]
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[("speed", "rad/s", "The motor's speed")],
            &[
                ("torque", "N.m", "The motor's torque, averaged over the step"),
                ("flow", "m3/s", "From line a to line b, averaged over the step"),
            ],
        ]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let speed = posing.speed(working.ends[SHAFT]);
        displace(working, posing, self.displacement / TAU, speed);
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        let [flow, drop] = take_displaced(working, solution);
        [working.gain * drop, flow, 0.0]
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        [view.speed(working.ends[SHAFT]), 0.0, 0.0]
    }
}
