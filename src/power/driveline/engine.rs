//! An engine: a torque curve, under a throttle and a governor.

use super::{NEGLIGIBLE, damper};
use crate::command::{Command, interpolate};
use crate::error::{Error, Result, in_range, require};
use crate::power::kind::{Input, Kind, Label, Port, Sort, Values, check_curve, given};
use crate::power::network::{Posing, Solution, View};
use crate::power::part::Working;
use crate::solver::Row;
use serde::{Deserialize, Serialize};

/// Unless it is given, engine braking at top speed is this share of the peak torque.
const USUAL_BRAKING: f64 = 0.15;

/// What an engine's throttle asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Governor {
    /// A share of the torque, as in a road vehicle. Only idle and top speed are governed.
    #[default]
    MinMax,
    /// A speed from idle to top, as in an excavator.
    AllSpeed,
}

/// An engine. It turns its shaft forward, and does not stall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct EngineDef {
    /// What it turns, which has its inertia.
    pub shaft: String,
    /// Speeds (rad/s) and torques at full throttle (N·m): linear between them, and level beyond.
    pub torque_curve: Vec<[f64; 2]>,
    /// From 0 to 1.
    pub throttle: Command,
    /// What the throttle asks for.
    pub governor: Governor,
    /// Without load or throttle (rad/s).
    pub idle_speed: f64,
    /// Without load, at full throttle (rad/s). `None` is the curve's last speed.
    pub max_speed: Option<f64>,
    /// The share of the top speed by which a governor lets the speed fall under the peak torque.
    pub droop: f64,
    /// Against it at top speed without throttle (N·m), and in proportion at other speeds. `None`
    /// is 15 % of the peak torque.
    pub braking_torque: Option<f64>,
}

impl Default for EngineDef {
    fn default() -> Self {
        Self {
            shaft: String::new(),
            torque_curve: Vec::new(),
            throttle: Command::default(),
            governor: Governor::default(),
            idle_speed: 0.0,
            max_speed: None,
            droop: 0.05,
            braking_torque: None,
        }
    }
}

impl EngineDef {
    fn top_speed(&self) -> f64 {
        self.max_speed.or(self.torque_curve.last().map(|point| point[0])).unwrap_or(0.0)
    }

    fn peak_torque(&self) -> f64 {
        self.torque_curve.iter().fold(0.0, |peak, point| point[1].max(peak))
    }

    /// How steeply the curve falls at `speed` (N·m·s/rad); zero where it rises.
    fn fall(&self, speed: f64) -> f64 {
        let mut spans = self.torque_curve.windows(2);
        let span = spans.find(|span| (span[0][0]..span[1][0]).contains(&speed));
        span.map_or(0.0, |span| ((span[0][1] - span[1][1]) / (span[1][0] - span[0][0])).max(0.0))
    }
}

impl Kind for EngineDef {
    fn validate(&self) -> Result<()> {
        check_curve("torque_curve", &self.torque_curve, [0.0..=1e5, 0.0..=1e12])?;
        if self.peak_torque() < 1e-9 {
            let why = "is missing or has no torque; it must be a list of [speed, torque]";
            return Err(Error::invalid("torque_curve", why));
        }
        let (top, idle) = (self.top_speed(), self.idle_speed);
        given("max_speed", top, 1e-3..=1e5)?;
        let rule = format!("at least 0 and below the top speed, {top}");
        require("idle_speed", idle, (0.0..top).contains(&idle), &rule)?;
        in_range("droop", self.droop, 1e-4..=1.0)?;
        in_range("braking_torque", self.braking_torque.unwrap_or(0.0), 0.0..=1e12)
    }

    fn ports(&self) -> Vec<Port<'_>> {
        vec![Sort::Turning.port("shaft", &self.shaft)]
    }

    fn input(&self) -> Option<Input<'_>> {
        Input::share(("throttle", "1", "The engine's throttle, from 0 to 1"), &self.throttle, 0.0)
    }

    fn outputs(&self) -> [&'static [Label]; 2] {
        [
            &[("speed", "rad/s", "The engine's speed")],
            &[
                ("torque", "N.m", "The engine's net torque, averaged over the step"),
                ("power", "W", "The engine's net power, averaged over the step"),
            ],
        ]
    }

    fn add_rows(&self, working: &mut Working, posing: &mut Posing) {
        let (throttle, speed) = (working.input, posing.speed(working.ends[0]));
        let (top, peak) = (self.top_speed(), self.peak_torque());
        let full = interpolate(&self.torque_curve, speed).unwrap_or(0.0);
        let braking = self.braking_torque.unwrap_or(USUAL_BRAKING * peak) / top;
        let gain = peak / (self.droop * top);
        let governor = |target, bounds| Row { bounds, ..damper(gain, target) };
        let mut add = |slot, row| working.add_row(posing, slot, &[(0, 1.0)], row);
        // A falling curve is taken at the step's end, or a light shaft would hunt along it.
        let (fall, drag) = match self.governor {
            Governor::MinMax => {
                let drag = (1.0 - throttle) * braking;
                let spare = (1.0 - throttle) * full + drag * speed.max(0.0);
                add(0, governor(top, [0.0, throttle * full]));
                add(1, governor(self.idle_speed * (1.0 + drag / gain), [0.0, spare]));
                (throttle * self.fall(speed), drag)
            }
            Governor::AllSpeed => {
                let target = self.idle_speed + throttle * (top - self.idle_speed);
                add(0, governor(target, [-braking * speed.max(0.0), full]));
                (self.fall(speed), 0.0)
            }
        };
        if fall + drag > NEGLIGIBLE {
            add(2, damper(fall + drag, speed * fall / (fall + drag)));
        }
    }

    fn take_solution(&self, working: &mut Working, solution: &mut Solution) -> Values {
        let torque = working.rows.iter().map(|row| row.mean).sum();
        [torque, torque * working.mean_speed(0, solution), 0.0]
    }

    fn read(&self, working: &Working, view: &View) -> Values {
        [view.speed(working.ends[0]), 0.0, 0.0]
    }
}
