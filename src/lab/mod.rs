//! A soil laboratory: from particles to bulk numbers by a triaxial cell, and back, and from
//! measurements to a soil.

mod calibration;
mod cell;
mod measured;
mod plates;
mod triaxial;

pub use calibration::Calibration;
pub use measured::TriaxialFit;
pub use plates::{PlateFit, PlateReading};
pub use triaxial::{Triaxial, TriaxialCurve, TriaxialDef, TriaxialPoint};
