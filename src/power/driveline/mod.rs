//! Parts that turn.

mod converter;
mod engine;
mod friction;
mod gears;
mod shaft;

pub use converter::ConverterDef;
pub use engine::{EngineDef, Governor};
pub use friction::{BrakeDef, ClutchDef};
pub use gears::{DifferentialDef, GearDef, GearboxDef};
pub use shaft::ShaftDef;

use crate::solver::{Law, Row};

/// A spring of `stiffness` (N·m/rad) that slips at `torque`. Unlike a row that holds a speed at
/// zero it cannot creep, and a loop of them that disagrees only winds up.
fn grip(stiffness: f64, torque: f64, step: f64) -> Row {
    let law = Law::Spring { load: 0.0, stiffness, damping_time: step };
    Row { bounds: [-torque, torque], ..Row::new(law, 0.0, 0.0) }
}

/// A torque of `damping` (N·m·s/rad) times how far the rate is below `speed`.
fn damper(damping: f64, speed: f64) -> Row {
    Row::new(Law::Velocity { compliance: 1.0 / damping }, -speed, 0.0)
}

/// Dampers (N·m·s/rad) and grips (N·m) weaker than this are left out of the problem.
const NEGLIGIBLE: f64 = 1e-12;
