//! A torque converter.
//!
//! It is one damper on the rate `input − ratio · output`, as strong as gives the curves' torque at
//! the speeds that the step starts with. A damper is stable at any step, and creates no energy.

use super::{NEGLIGIBLE, damper};
use crate::command::interpolate;
use crate::error::{Error, Result, in_range};
use crate::power::kind::{Kind, Label, Port, Sort, Values, check_curve, given};
use crate::power::network::{Posing, Solution, View};
use crate::power::part::Working;
use serde::{Deserialize, Serialize};

/// At a speed ratio of 1 both torque and slip vanish, so their quotient is taken here.
const NEARLY_LOCKED: f64 = 0.999;
/// Efficiency is checked at this many speed ratios up to that.
const SAMPLES: u32 = 999;

/// A torque converter. Its speed ratio is the output's speed over the input's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ConverterDef {
    /// The shaft of its impeller.
    pub input: String,
    /// The shaft of its turbine.
    pub output: String,
    /// The input's torque over the square of its speed, at stall (N·m·s²/rad²).
    pub capacity: f64,
    /// Output torque over input torque, at stall.
    pub stall_ratio: f64,
    /// The speed ratio at which the torque ratio has fallen to 1.
    pub coupling_point: f64,
    /// Speed ratios, and shares of `capacity`, which fall to none at a ratio of 1. If it is empty,
    /// the share is 1 less the fourth power of the speed ratio.
    pub capacity_curve: Vec<[f64; 2]>,
    /// Speed ratios and torque ratios, in place of `stall_ratio` and `coupling_point`.
    pub ratio_curve: Vec<[f64; 2]>,
}

impl Default for ConverterDef {
    fn default() -> Self {
        Self {
            input: String::new(),
            output: String::new(),
            capacity: 0.0,
            stall_ratio: 2.0,
            coupling_point: 0.85,
            capacity_curve: Vec::new(),
            ratio_curve: Vec::new(),
        }
    }
}

impl ConverterDef {
    fn torque_ratio(&self, speed_ratio: f64) -> f64 {
        let line = [[0.0, self.stall_ratio], [self.coupling_point, 1.0]];
        let curve = if self.ratio_curve.is_empty() { &line[..] } else { &self.ratio_curve };
        along(curve, speed_ratio, 1.0)
    }

    fn capacity_share(&self, speed_ratio: f64) -> f64 {
        if self.capacity_curve.is_empty() {
            return 1.0 - speed_ratio.max(0.0).powi(4);
        }
        along(&self.capacity_curve, speed_ratio, 0.0)
    }

    /// The torque ratio, and the input's torque over `input − ratio · output`.
    fn linearise(&self, input: f64, output: f64) -> Option<(f64, f64)> {
        let drives = input.abs() >= output.abs();
        let (fast, slow) = if drives { (input, output) } else { (output, input) };
        if fast == 0.0 {
            return None;
        }
        let speed_ratio = (slow / fast).min(NEARLY_LOCKED);
        // In overrun the stator turns freely. Against a reversed input it takes hold by degrees.
        let (ratio, slip) = if drives {
            let ratio = self.torque_ratio(speed_ratio);
            (ratio, 1.0 - ratio * speed_ratio)
        } else {
            let ratio = 1.0 + (self.torque_ratio(0.0) - 1.0) * (-speed_ratio).max(0.0);
            (ratio, ratio - speed_ratio)
        };
        let torque_per_speed = self.capacity * self.capacity_share(speed_ratio) * fast.abs();
        Some((ratio, torque_per_speed / slip.max(1.0 - NEARLY_LOCKED)))
    }
}

/// The value of `curve`, which runs on from its last point to `locked` at a speed ratio of 1.
fn along(curve: &[[f64; 2]], speed_ratio: f64, locked: f64) -> f64 {
    let value = match curve.last() {
        Some(&last) if speed_ratio > last[0] => interpolate(&[last, [1.0, locked]], speed_ratio),
        _ => interpolate(curve, speed_ratio),
    };
    value.unwrap_or(locked)
}

impl Kind for ConverterDef {
    fn validate(&self) -> Result<()> {
        given("capacity", self.capacity, 1e-12..=1e9)?;
        in_range("stall_ratio", self.stall_ratio, 1.0..=20.0)?;
        in_range("coupling_point", self.coupling_point, 0.01..=1.0)?;
        check_curve("capacity_curve", &self.capacity_curve, [0.0..=1.0, 0.0..=1e3])?;
        check_curve("ratio_curve", &self.ratio_curve, [0.0..=1.0, 1.0..=20.0])?;
        if self.capacity_curve.last().is_some_and(|&[at, share]| at == 1.0 && share > 0.0) {
            let why = "has torque at a speed ratio of 1; without slip it must have none";
            return Err(Error::invalid("capacity_curve", why));
        }
        let samples = (1..=SAMPLES).map(|n| NEARLY_LOCKED * f64::from(n) / f64::from(SAMPLES));
        let points = self.ratio_curve.iter().map(|point| point[0]);
        samples.chain(points).find(|&at| at * self.torque_ratio(at) > 1.0).map_or(Ok(()), |at| {
            let key = if self.ratio_curve.is_empty() { "stall_ratio" } else { "ratio_curve" };
            let why = format!(
                "gives more power out than in at a speed ratio of {at:.3}; the torque ratio times \
                 the speed ratio must be at most 1"
            );
            Err(Error::invalid(key, why))
        })
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![Sort::Turning.port("input", &self.input), Sort::Turning.port("output", &self.output)]
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[("slip", "rad/s", "The input's speed less the output's")],
            &[
                ("input_torque", "N.m", "What it takes from the input, averaged over the step"),
                ("output_torque", "N.m", "What it gives the output, averaged over the step"),
            ],
        ]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let [input, output] = [0, 1].map(|end| posing.speed(working.ends[end]));
        if let Some((ratio, damping @ NEGLIGIBLE..)) = self.linearise(input, output) {
            working.gain = ratio;
            working.add_row(posing, 0, &[(0, -1.0), (1, ratio)], damper(damping, 0.0));
        }
    }

    fn take_solution(&self, working: &mut Working, _: &mut Solution) -> Values {
        [working.force(0), working.force(0) * working.gain, 0.0]
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        [view.speed(working.ends[0]) - view.speed(working.ends[1]), 0.0, 0.0]
    }
}
