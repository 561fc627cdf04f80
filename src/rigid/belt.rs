//! A track without links: a body whose surface runs.

use crate::command::{Command, interpolate, validate_table};
use crate::error::{Error, Result, speeds};
use crate::math::{Rotation, Vec3};
use serde::{Deserialize, Serialize};

/// Faces that lean nearer than this sine to the belt's axis are its sides, and run less.
const SIDE: f64 = 0.5;

/// Makes a body's surface run round it, as a track's or a conveyor's does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BeltDef {
    /// What it runs round, in the body's frame. About y, a positive speed drives the body along x.
    pub axis: [f64; 3],
    /// Of the surface over the body (m/s).
    pub speed: Command,
}

impl Default for BeltDef {
    fn default() -> Self {
        Self { axis: [0.0, 1.0, 0.0], speed: Command::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Belt {
    pub axis: Vec3,
    table: Vec<[f64; 2]>,
    pub speed: f64,
    /// What its drive has given since the host's step began.
    pub impulse: f64,
    /// The mean of that over the host's last step (N).
    pub force: f64,
}

impl Belt {
    pub fn new(def: &BeltDef, time: f64) -> Result<Self> {
        speeds("axis", &def.axis)?;
        let axis = Vec3::from(def.axis)
            .try_normalize(1e-9)
            .ok_or_else(|| Error::invalid("axis", "is zero; it must be a direction"))?;
        let (speed, table) = def.speed.split();
        Self::check("speed", speed)?;
        validate_table("speed", table, Self::check)?;
        let mut belt = Self { axis, table: table.to_vec(), speed, impulse: 0.0, force: 0.0 };
        belt.follow_commands(time);
        Ok(belt)
    }

    pub fn check(key: &str, speed: f64) -> Result<()> {
        crate::error::in_range(key, speed, -1e3..=1e3)
    }

    pub fn follow_commands(&mut self, time: f64) {
        self.speed = interpolate(&self.table, time).unwrap_or(self.speed);
    }

    /// Its velocity for unit speed, where the surface of a body turned by `rotation` faces `outward`.
    pub fn run(&self, rotation: &Rotation, outward: &Vec3) -> Vec3 {
        let along = (rotation * self.axis).cross(outward);
        along / along.norm().max(SIDE)
    }

    /// Ends a host's step of `duration`.
    pub fn publish(&mut self, duration: f64) {
        self.force = std::mem::take(&mut self.impulse) / duration;
    }
}
