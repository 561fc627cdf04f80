//! The Moreau–Jean θ scheme: q₁ = q₀ + h (θ v₁ + (1 − θ) v₀), with Newton's law on the velocities.
//!
//! Rows are formed at q₀ + (1 − θ) h v₀, which the world has moved its bodies to.

use super::problem::{Law, Row};
use super::stepper::{RECOVERY_SPEED, TOUCHING};

/// The scheme itself never undoes an overlap. One that is deeper than this (m), at a contact that
/// does not bounce, loses that share of the excess in a step.
const SLOP: f64 = 1e-3;
const RECOVERY: f64 = 0.1;
/// Of a gap (m).
const ROUNDING: f64 = 1e-6;

/// `None` for a row that it treats as SPOOK does.
pub(super) fn discretise(
    row: &Row,
    rate: f64,
    h: f64,
    upsilon: f64,
    theta: f64,
) -> Option<(f64, f64)> {
    let spring = |violation: f64, compliance: f64, damping_time: f64| {
        let lag = theta * theta * h + damping_time;
        (((1.0 - theta).powi(2) * h * rate - violation) / lag, compliance / (h * lag))
    };
    Some(match (row.law, row.restitution) {
        (Law::Position { violation, .. }, Some(restitution)) => {
            let halfway = violation + (theta - 0.5) * h * rate;
            // A corner that bears drifts upwards as its body turns, and would chatter if that opened it.
            let closed = if row.force > 0.0 { TOUCHING } else { ROUNDING };
            let target = match restitution {
                _ if halfway > closed => f64::NEG_INFINITY,
                0.0 => (RECOVERY * (-violation - SLOP) / h).clamp(0.0, RECOVERY_SPEED),
                _ => -restitution * rate,
            };
            (target, 0.0)
        }
        (Law::Position { violation, compliance }, None) if row.bounds != Row::ONE_SIDED => spring(
            violation,
            compliance,
            row.least_damping_time.max((1.0 / upsilon - 1.0) * h / 4.0),
        ),
        (Law::Elastic { violation, compliance, damping_time }, _) => {
            spring(violation, compliance, damping_time)
        }
        _ => return None,
    })
}
