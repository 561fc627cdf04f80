//! Parts that hold, drive, steer and use oil. Pressures are measured from the atmosphere's.

mod cylinder;
mod rotary;
mod seated;
mod valve;
mod volumes;

pub use cylinder::CylinderDef;
pub use rotary::{HydraulicMotorDef, PumpDef};
pub use seated::{CheckValveDef, ReliefValveDef};
pub use valve::ValveDef;
pub use volumes::{LineDef, TankDef};

use super::line::MAX_PRESSURE;
use std::ops::RangeInclusive;

/// In m³/s.
const FLOWS: RangeInclusive<f64> = 1e-9..=1e2;
/// Settings and drops (Pa).
const PRESSURES: RangeInclusive<f64> = 1.0..=MAX_PRESSURE / 2.0;

/// `from` after a `step` of approaching `to` with the time constant `time`.
fn approach(from: f64, to: f64, time: f64, step: f64) -> f64 {
    /// Nearer than this it has arrived, so that a valve does close.
    const ARRIVED: f64 = 1e-4;
    let left = (from - to) * (-step / time).exp();
    if left.abs() > ARRIVED { to + left } else { to }
}
