//! How a user describes a joint.

use crate::command::validate_table;
use crate::error::{Error, Result, coordinates, in_range, require, speeds};
use serde::{Deserialize, Serialize};

/// Forces (N) and torques (N·m), and stiffnesses and dampings in those.
const MAX_EFFORT: f64 = 1e15;

/// What a joint leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JointType {
    /// Turning about its axis.
    Hinge,
    /// Sliding along its axis.
    Prismatic,
    /// Any turning about its anchor.
    Ball,
    /// Nothing.
    Lock,
    /// Sliding along its axis, which is its position, and turning about it.
    Cylindrical,
    /// All but the distance between two anchors, which is its position. With limits, a motor, a
    /// spring, a damper or friction, that distance is left to them.
    Distance,
}

/// A joint, given in the world as its bodies are placed when it is added.
///
/// Its position is the second body's turn (rad) or travel (m) from there, relative to the first.
/// Efforts are in N·m for a hinge and in N otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointDef {
    /// What it leaves free.
    pub r#type: JointType,
    /// Where it is (m).
    pub anchor: [f64; 3],
    /// Of a distance joint: its end on the second body (m).
    pub second_anchor: Option<[f64; 3]>,
    /// Of a hinge, prismatic or cylindrical joint; of any length.
    pub axis: Option<[f64; 3]>,
    /// Its least and greatest position.
    pub limits: Option<[f64; 2]>,
    /// What drives it.
    pub motor: Option<MotorDef>,
    /// Of a spring: effort per position.
    pub stiffness: f64,
    /// Where that spring is slack. `None` is where the joint starts.
    pub rest_position: Option<f64>,
    /// Of a damper: effort per speed.
    pub damping: f64,
    /// The effort that dry friction holds.
    pub friction: f64,
    /// How far it gives where it is not free (m/N and rad/(N·m)).
    pub compliance: f64,
    /// Whether its two bodies still touch each other.
    pub collide: bool,
    /// The position that a hinge, prismatic or cylindrical joint has as it is added.
    #[serde(default)]
    pub start_position: f64,
}

/// What a motor is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// A speed, which it holds as far as its effort allows.
    Speed,
    /// A position, which it approaches and holds as far as its effort allows.
    Position,
    /// Its effort.
    Effort,
}

/// A motor on a joint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MotorDef {
    /// What its target means.
    pub control: Control,
    /// At the start, unless it has `commands`.
    pub target: f64,
    /// Times (s) and targets, followed on request: linearly between them, and level beyond.
    pub commands: Vec<[f64; 2]>,
    /// The most that it gives, either way.
    pub max_effort: f64,
    /// The fastest that it approaches a position. `None` is no limit.
    pub max_speed: Option<f64>,
    /// The time constant (s) with which it approaches a position.
    pub response_time: f64,
}

impl Control {
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Speed => "speed",
            Self::Position => "position",
            Self::Effort => "effort",
        }
    }

    pub(crate) fn check(self, key: &str, target: f64) -> Result<()> {
        let limit = match self {
            Self::Speed => crate::error::MAX_SPEED,
            Self::Position => crate::error::MAX_COORDINATE,
            Self::Effort => MAX_EFFORT,
        };
        in_range(key, target, -limit..=limit)
    }
}

impl MotorDef {
    /// A motor with no table of commands and no limit on its speed.
    pub fn new(control: Control, target: f64, max_effort: f64) -> Self {
        Self {
            control,
            target,
            commands: Vec::new(),
            max_effort,
            max_speed: None,
            response_time: 0.1,
        }
    }

    fn validate(&self) -> Result<()> {
        let key = self.control.key();
        self.control.check(key, self.target)?;
        validate_table(key, &self.commands, |key, target| self.control.check(key, target))?;
        in_range("max_effort", self.max_effort, 0.0..=MAX_EFFORT)?;
        in_range("max_speed", self.max_speed.unwrap_or(0.0), 0.0..=crate::error::MAX_SPEED)?;
        in_range("response_time", self.response_time, 0.0..=1e6)
    }
}

impl JointDef {
    /// A joint at `anchor` with nothing on it.
    pub fn new(r#type: JointType, anchor: [f64; 3]) -> Self {
        Self {
            r#type,
            anchor,
            second_anchor: None,
            axis: None,
            limits: None,
            motor: None,
            stiffness: 0.0,
            rest_position: None,
            damping: 0.0,
            friction: 0.0,
            compliance: 1e-10,
            collide: false,
            start_position: 0.0,
        }
    }

    /// The same joint with `axis`.
    #[must_use]
    pub fn along(self, axis: [f64; 3]) -> Self {
        Self { axis: Some(axis), ..self }
    }

    /// The first key given of those that act along a joint's one position.
    pub(super) fn fitting(&self) -> Option<&'static str> {
        let fittings = [
            ("limits", self.limits.is_some()),
            ("motor", self.motor.is_some()),
            ("stiffness", self.stiffness > 0.0),
            ("damping", self.damping > 0.0),
            ("friction", self.friction > 0.0),
        ];
        fittings.into_iter().find_map(|(key, given)| given.then_some(key))
    }

    pub(super) fn validate(&self) -> Result<()> {
        coordinates("anchor", &self.anchor)?;
        coordinates("second_anchor", &self.second_anchor.unwrap_or_default())?;
        speeds("axis", &self.axis.unwrap_or_default())?;
        let limits @ [lower, upper] = self.limits.unwrap_or_default();
        coordinates("limits", &limits)?;
        require("limits[2]", upper, upper >= lower, &format!("at least the lower limit, {lower}"))?;
        self.motor
            .as_ref()
            .map_or(Ok(()), MotorDef::validate)
            .map_err(|error| error.within("motor"))?;
        for (key, value) in
            [("stiffness", self.stiffness), ("damping", self.damping), ("friction", self.friction)]
        {
            let usable = value == 0.0 || (1.0 / MAX_EFFORT..=MAX_EFFORT).contains(&value);
            require(key, value, usable, "0, or between 1e-15 and 1e15")?;
        }
        in_range("rest_position", self.rest_position.unwrap_or(0.0), -1e9..=1e9)?;
        in_range("compliance", self.compliance, 1e-15..=1e3)?;
        self.validate_type()
    }

    fn validate_type(&self) -> Result<()> {
        use JointType::*;
        let has_axis = matches!(self.r#type, Hinge | Prismatic | Cylindrical);
        let start = self.start_position;
        in_range("start_position", start, -1e6..=1e6)?;
        require("start_position", start, has_axis || start == 0.0, "0 for this type of joint")?;
        let is_zero = |vector: [f64; 3]| vector.iter().all(|part| part.abs() < 1e-9);
        if has_axis && self.axis.is_none_or(is_zero) {
            return Err(Error::invalid(
                "axis",
                "is missing or zero; this type of joint needs a direction",
            ));
        }
        match (self.r#type, self.second_anchor, self.fitting()) {
            (Distance, None, _) => {
                Err(Error::invalid("second_anchor", "is missing; a distance joint has two ends"))
            }
            (Distance, Some(end), _)
                if is_zero([0, 1, 2].map(|axis| end[axis] - self.anchor[axis])) =>
            {
                Err(Error::invalid(
                    "second_anchor",
                    "is at anchor; use a ball joint for no distance",
                ))
            }
            (Distance, ..) => Ok(()),
            (_, Some(_), _) => Err(Error::invalid("second_anchor", "needs type = \"distance\"")),
            (Ball | Lock, _, Some(key)) => {
                Err(Error::invalid(key, "needs a joint with a position; a ball or a lock has none"))
            }
            _ => Ok(()),
        }
    }
}
