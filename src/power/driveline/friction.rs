//! Clutches and brakes: dry friction that holds without creep.

use super::{NEGLIGIBLE, grip};
use crate::command::Command;
use crate::error::{Error, Result};
use crate::power::kind::{Input, Kind, Label, Port, Sort, TORQUES, Values, given};
use crate::power::network::{Posing, Solution, View};
use crate::power::part::Working;
use serde::{Deserialize, Serialize};

/// How far friction twists under its full torque before it slips (rad).
const TWIST: f64 = 1e-5;

/// Poses row `slot` as friction that holds the part's input times `torque`.
pub(super) fn add_friction(
    working: &mut Working,
    posing: &mut Posing,
    slot: usize,
    weights: &[(usize, f64)],
    torque: f64,
) {
    let held = working.input * torque;
    if held > NEGLIGIBLE {
        working.add_row(posing, slot, weights, grip(torque / TWIST, held, posing.step));
    }
}

/// Dry friction between two shafts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ClutchDef {
    /// One shaft.
    pub input: String,
    /// The other.
    pub output: String,
    /// What it holds when fully engaged (N·m).
    pub max_torque: f64,
    /// The share of that which it holds, from 0 to 1.
    pub engagement: Command,
}

impl Default for ClutchDef {
    fn default() -> Self {
        Self {
            input: String::new(),
            output: String::new(),
            max_torque: 0.0,
            engagement: 1.0.into(),
        }
    }
}

impl Kind for ClutchDef {
    fn validate(&self) -> Result<()> {
        given("max_torque", self.max_torque, TORQUES)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![Sort::Turning.port("input", &self.input), Sort::Turning.port("output", &self.output)]
    }

    fn input(&self) -> Option<Input<'_>> {
        let label = ("engagement", "1", "How far the clutch is engaged, from 0 to 1");
        Input::share(label, &self.engagement, 0.0)
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[("slip", "rad/s", "The input's speed less the output's")],
            &[("torque", "N.m", "What it gives the output, averaged over the step")],
        ]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        add_friction(working, posing, 0, &[(0, -1.0), (1, 1.0)], self.max_torque);
    }

    fn take_solution(&self, working: &mut Working, _: &mut Solution) -> Values {
        [working.force(0), 0.0, 0.0]
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        [view.speed(working.ends[0]) - view.speed(working.ends[1]), 0.0, 0.0]
    }
}

/// Dry friction on each of some shafts, under one input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BrakeDef {
    /// What it acts on.
    pub shafts: Vec<String>,
    /// What it holds on each when fully engaged (N·m).
    pub max_torque: f64,
    /// The share of that which it holds, from 0 to 1.
    pub engagement: Command,
}

impl Kind for BrakeDef {
    fn validate(&self) -> Result<()> {
        if self.shafts.is_empty() {
            return Err(Error::invalid(
                "shafts",
                "is missing or empty; it must list shafts or hinges",
            ));
        }
        given("max_torque", self.max_torque, TORQUES)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        let port =
            |(number, name): (usize, _)| Sort::Turning.port(format!("shafts[{number}]"), name);
        (1..).zip(self.shafts.iter().map(String::as_str)).map(port).collect()
    }

    fn input(&self) -> Option<Input<'_>> {
        let label = ("engagement", "1", "How hard the brake is on, from 0 to 1");
        Input::share(label, &self.engagement, 0.0)
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [&[], &[("torque", "N.m", "The sizes of its torques, summed and averaged over the step")]]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        for end in 0..working.ends.len() {
            add_friction(working, posing, end, &[(end, 1.0)], self.max_torque);
        }
    }

    fn take_solution(&self, working: &mut Working, _: &mut Solution) -> Values {
        [working.rows.iter().fold(0.0, |sum, row| sum + row.mean.abs()), 0.0, 0.0]
    }
}
