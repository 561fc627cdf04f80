//! The Schatzman–Paoli scheme: central differences, with each gap held by g₁ + e g₋₁ ≥ 0.

use super::problem::{Law, Row};
use super::stepper::RECOVERY_SPEED;

/// `None` for a row that it treats as SPOOK does, which is also by central differences.
pub(super) fn discretise(row: &Row, rate: f64, mobility: f64, h: f64) -> Option<(f64, f64)> {
    let (Law::Position { violation, .. }, Some(restitution)) = (row.law, row.restitution) else {
        return None;
    };
    let target = restitution * rate - (1.0 + restitution) * violation / h;
    // An impact overlaps by up to a step's travel. Bodies that start deeper in each other would be thrown.
    let arrival = rate.abs() + row.force * h * mobility;
    let is_impact = restitution > 0.0 && -violation <= 2.0 * h * arrival;
    Some((if is_impact { target } else { target.min(RECOVERY_SPEED) }, 0.0))
}
