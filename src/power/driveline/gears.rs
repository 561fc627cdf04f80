//! Fixed gears, gearboxes and differentials. Each ratio is the input's speed over the output's.

use super::friction::add_friction;
use super::grip;
use crate::command::Command;
use crate::error::{Error, Result, all_in_range, in_range, require};
use crate::power::kind::{Input, Kind, Label, Port, Sort, TORQUES, Values, given};
use crate::power::network::{Posing, Solution};
use crate::power::part::Working;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const RATIOS: RangeInclusive<f64> = 1e-4..=1e4;
/// At the output (N·m/rad). A meganewton-metre twists it by a milliradian.
const USUAL_STIFFNESS: f64 = 1e9;
const STIFFNESSES: RangeInclusive<f64> = 1e-6..=1e15;

const OUTPUT_TORQUE: Label = ("torque", "N.m", "What it gives the output, averaged over the step");

fn check_ratio(ratio: f64) -> Result<()> {
    require("ratio", ratio, RATIOS.contains(&ratio.abs()), "between 1e-4 and 1e4, of either sign")
}

/// Two shafts whose speeds keep a ratio. Either may be a prismatic joint, as a rack is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GearDef {
    /// One shaft.
    pub input: String,
    /// The other.
    pub output: String,
    /// The input's speed over the output's. A negative one reverses.
    pub ratio: f64,
    /// Against twist, at the output (N·m/rad).
    pub stiffness: f64,
}

impl Default for GearDef {
    fn default() -> Self {
        Self { input: String::new(), output: String::new(), ratio: 1.0, stiffness: USUAL_STIFFNESS }
    }
}

impl Kind for GearDef {
    fn validate(&self) -> Result<()> {
        check_ratio(self.ratio)?;
        in_range("stiffness", self.stiffness, STIFFNESSES)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![Sort::Geared.port("input", &self.input), Sort::Geared.port("output", &self.output)]
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [&[], &[OUTPUT_TORQUE]]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let mesh = grip(self.stiffness, f64::INFINITY, posing.step);
        working.add_row(posing, 0, &[(0, -1.0 / self.ratio), (1, 1.0)], mesh);
    }

    fn take_solution(&self, working: &mut Working, _: &mut Solution) -> Values {
        [working.force(0), 0.0, 0.0]
    }
}

/// A gear whose ratio an input chooses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GearboxDef {
    /// One shaft.
    pub input: String,
    /// The other.
    pub output: String,
    /// Of gears 1, 2 and so on: the input's speed over the output's.
    pub ratios: Vec<f64>,
    /// Of gears −1, −2 and so on, as positive numbers.
    pub reverse_ratios: Vec<f64>,
    /// The gear, where 0 is neutral. In a table each holds until the next.
    pub gear: Command,
    /// The input's torque at which it slips, as in a shift (N·m). With `None` shifts are instant.
    pub max_torque: Option<f64>,
    /// Against twist, at the output (N·m/rad).
    pub stiffness: f64,
}

impl Default for GearboxDef {
    fn default() -> Self {
        Self {
            input: String::new(),
            output: String::new(),
            ratios: Vec::new(),
            reverse_ratios: Vec::new(),
            gear: 1.0.into(),
            max_torque: None,
            stiffness: USUAL_STIFFNESS,
        }
    }
}

impl Kind for GearboxDef {
    fn validate(&self) -> Result<()> {
        if self.ratios.is_empty() {
            return Err(Error::invalid("ratios", "is missing or empty; it must list the gears"));
        }
        all_in_range("ratios", &self.ratios, RATIOS)?;
        all_in_range("reverse_ratios", &self.reverse_ratios, RATIOS)?;
        self.max_torque.map_or(Ok(()), |torque| in_range("max_torque", torque, TORQUES))?;
        in_range("stiffness", self.stiffness, STIFFNESSES)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![Sort::Turning.port("input", &self.input), Sort::Turning.port("output", &self.output)]
    }

    fn input(&self) -> Option<Input<'_>> {
        Some(Input {
            label: ("gear", "1", "The gear: 0 is neutral, and those below it reverse"),
            command: &self.gear,
            range: 0.0 - self.reverse_ratios.len() as f64..=self.ratios.len() as f64,
            is_whole: true,
        })
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [&[], &[OUTPUT_TORQUE]]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let gear = working.input;
        if std::mem::replace(&mut working.setting, gear) != gear {
            working.rows.clear();
        }
        let ratios = if gear < 0.0 { &self.reverse_ratios } else { &self.ratios };
        let Some(ratio) = (gear.abs() as usize).checked_sub(1).and_then(|at| ratios.get(at)) else {
            return;
        };
        let held = self.max_torque.map_or(f64::INFINITY, |torque| torque * ratio);
        let mesh = grip(self.stiffness, held, posing.step);
        working.add_row(posing, 0, &[(0, -gear.signum() / ratio), (1, 1.0)], mesh);
    }

    fn take_solution(&self, working: &mut Working, _: &mut Solution) -> Values {
        [working.force(0), 0.0, 0.0]
    }
}

/// Shares one shaft's torque between two, and can lock them together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct DifferentialDef {
    /// The shaft that drives it.
    pub input: String,
    /// The two that it drives.
    pub outputs: [String; 2],
    /// The input's speed over the outputs' mean. A negative one reverses.
    pub ratio: f64,
    /// The first output's share of the torque, and its weight in that mean.
    pub split: f64,
    /// The share of `lock_torque` that it holds, from 0 (open) to 1.
    pub lock: Command,
    /// The most that the lock carries from one output to the other (N·m).
    pub lock_torque: f64,
    /// Against twist, at the outputs together (N·m/rad).
    pub stiffness: f64,
}

impl Default for DifferentialDef {
    fn default() -> Self {
        Self {
            input: String::new(),
            outputs: Default::default(),
            ratio: 1.0,
            split: 0.5,
            lock: Command::default(),
            lock_torque: 1e6,
            stiffness: USUAL_STIFFNESS,
        }
    }
}

impl Kind for DifferentialDef {
    fn validate(&self) -> Result<()> {
        check_ratio(self.ratio)?;
        in_range("split", self.split, 0.01..=0.99)?;
        given("lock_torque", self.lock_torque, TORQUES)?;
        in_range("stiffness", self.stiffness, STIFFNESSES)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        let [first, second] = &self.outputs;
        let ports = [("input", &self.input), ("outputs[1]", first), ("outputs[2]", second)];
        ports.map(|(key, name)| Sort::Turning.port(key, name)).into()
    }

    fn input(&self) -> Option<Input<'_>> {
        Input::share(
            ("lock", "1", "How far the differential is locked, from 0 to 1"),
            &self.lock,
            0.0,
        )
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[],
            &[
                ("first_torque", "N.m", "What it gives the first output, averaged over the step"),
                ("second_torque", "N.m", "What it gives the second output, averaged over the step"),
            ],
        ]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let weights = [(0, -1.0 / self.ratio), (1, self.split), (2, 1.0 - self.split)];
        working.add_row(posing, 0, &weights, grip(self.stiffness, f64::INFINITY, posing.step));
        add_friction(working, posing, 1, &[(1, 1.0), (2, -1.0)], self.lock_torque);
    }

    fn take_solution(&self, working: &mut Working, _: &mut Solution) -> Values {
        let (shared, locked) = (working.force(0), working.force(1));
        [shared * self.split + locked, shared * (1.0 - self.split) - locked, 0.0]
    }
}
