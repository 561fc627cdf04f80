//! A cylinder: each chamber is part of a line, and grows with the joint's position.

use crate::error::{Error, LENGTHS, Result, require};
use crate::id::Arena;
use crate::power::kind::{Kind, Label, Port, Sort, Values, given};
use crate::power::network::{Network, Posing, Solution, View};
use crate::power::part::{End, Working};
use crate::rigid::Joint;
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_PI_4;

const JOINT: usize = 0;
const CHAMBERS: [usize; 2] = [1, 2];

/// A piston that drives a joint. It extends as the joint's position rises.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CylinderDef {
    /// A prismatic, cylindrical or distance joint, whose limits are the ends of the stroke.
    pub joint: String,
    /// The line that extends it. `None` is open to the air.
    pub a: Option<String>,
    /// The line on the rod's side, which retracts it. `None` is open to the air.
    pub b: Option<String>,
    /// The piston's diameter (m).
    pub bore: f64,
    /// The rod's diameter (m).
    pub rod: f64,
}

/// How far the piston is from each end of its stroke (m). It may pass one by the stop's give.
fn travels(working: &Working, joints: &Arena<Joint>) -> [f64; 2] {
    let End::Joint(key) = working.ends[JOINT] else { return [0.0; 2] };
    let [lower, upper] = joints[key].def.limits.unwrap_or_default();
    [joints[key].position - lower, upper - joints[key].position]
}

impl CylinderDef {
    /// Of the piston's two faces (m²).
    fn areas(&self) -> [f64; 2] {
        [0.0, self.rod].map(|rod| FRAC_PI_4 * (self.bore * self.bore - rod * rod))
    }

    pub(in crate::power) fn add_chambers(
        &self,
        working: &Working,
        joints: &Arena<Joint>,
        network: &mut Network,
    ) {
        let (areas, travels) = (self.areas(), travels(working, joints));
        for (side, end) in CHAMBERS.into_iter().enumerate() {
            if let Some(line) = network.line(working.ends[end]) {
                line.chambers += areas[side] * travels[side];
            }
        }
    }
}

impl Kind for CylinderDef {
    fn validate(&self) -> Result<()> {
        given("bore", self.bore, *LENGTHS.start()..=10.0)?;
        let rule = format!("at least 0 and below the bore, {}", self.bore);
        require("rod", self.rod, (0.0..self.bore).contains(&self.rod), &rule)?;
        if self.a.is_none() && self.b.is_none() {
            return Err(Error::invalid("a", "is missing, and so is b; one must name a line"));
        }
        Ok(())
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![
            Sort::Stroke.port("joint", &self.joint),
            Sort::Oil.optional("a", &self.a),
            Sort::Oil.optional("b", &self.b),
        ]
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[
                ("extension", "m", "How far the piston is from fully in"),
                ("speed", "m/s", "How fast it extends"),
            ],
            &[("force", "N", "The oil's push on the piston, averaged over the step")],
        ]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let [cap, annulus] = self.areas();
        for (end, growth) in CHAMBERS.into_iter().zip([cap, -annulus]) {
            if let Some(line) = posing.network.line(working.ends[end]) {
                line.drain(&working.speeds[JOINT], growth);
            }
        }
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        let [cap, annulus] = self.areas();
        let [a, b] = CHAMBERS.map(|end| solution.network.mean_pressure(working.ends[end]));
        let force = a * cap - b * annulus;
        if let End::Joint(key) = working.ends[JOINT] {
            solution.joints[key].add_push(force);
        }
        [force, 0.0, 0.0]
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        [travels(working, view.joints)[0], view.speed(working.ends[JOINT]), 0.0]
    }
}
