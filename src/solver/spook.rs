//! The SPOOK stepper (Lacoursière 2007), and its stage for Newton's impact law.

use super::problem::{Law, Problem, Row};
use super::stepper::{RECOVERY_SPEED, TOUCHING, load_velocities, set_term};
use super::system::System;

/// The damping time τ, in steps. It closes a violation in a few of them.
pub(crate) const DAMPING_STEPS: f64 = 2.0;

/// SPOOK's Υ = 1 / (1 + 4τ/h), from τ/h.
pub(crate) const fn upsilon(damping_steps: f64) -> f64 {
    1.0 / (1.0 + 4.0 * damping_steps)
}

/// The target rate and the softness of `row` for a step of `h`, from its `rate` at the start.
#[inline]
pub(super) fn discretise(row: &Row, rate: f64, h: f64, upsilon: f64) -> (f64, f64) {
    match row.law {
        Law::Position { violation, compliance } => {
            let upsilon = match row.least_damping_time {
                0.0 => upsilon,
                time => upsilon.min(self::upsilon(time / h)),
            };
            let softness = 4.0 * upsilon * compliance / (h * h);
            let gain = 4.0 * upsilon / h;
            if row.bounds != Row::ONE_SIDED {
                (upsilon * rate - gain * violation, softness)
            } else if violation > 0.0 {
                // An open gap may close exactly, and must not brake a body that has not arrived.
                (-violation / h, softness)
            } else {
                let limit = RECOVERY_SPEED + gain * compliance * row.force;
                // A body that has just landed has had its impact: none of its approach carries on.
                (upsilon * rate.max(0.0) + (-gain * violation).min(limit), softness)
            }
        }
        Law::Elastic { violation, compliance, damping_time } => {
            let upsilon = self::upsilon(damping_time / h);
            (upsilon * (rate - 4.0 * violation / h), 4.0 * upsilon * compliance / (h * h))
        }
        Law::Velocity { compliance } => (0.0, compliance / h),
        Law::Spring { load, stiffness, damping_time } => {
            let compliance = 1.0 / (stiffness * (h + damping_time));
            (compliance * load, compliance / h)
        }
    }
}

/// An impact takes no time, so only unbounded forces give an impulse, and springs give none.
pub(super) fn form_impact(problem: &Problem, system: &mut System, h: f64) {
    load_velocities(problem, system);
    system.duration = 0.0;
    for (row, term) in problem.rows.iter().zip(&mut system.terms) {
        let takes_part = term.mobility > 0.0
            && match row.law {
                Law::Position { violation, .. } => {
                    row.bounds != Row::ONE_SIDED || row.rebound.is_some() || violation < TOUCHING
                }
                // A damper is no more felt in an instant than a spring is.
                Law::Elastic { .. } | Law::Velocity { compliance: f64::MIN_POSITIVE.. } => false,
                _ => true,
            };
        let bounds =
            row.bounds.map(|force| if takes_part && force.is_infinite() { force } else { 0.0 });
        let softness = match row.law {
            Law::Position { .. } if takes_part => 0.0,
            _ => discretise(row, 0.0, h, upsilon(DAMPING_STEPS)).1,
        };
        set_term(term, row.rebound.unwrap_or(0.0) - row.known_rate, softness, bounds);
    }
}

pub(super) fn finish_impact(problem: &mut Problem, system: &System) {
    for (row, term) in problem.rows.iter_mut().zip(&system.terms) {
        row.impulse += term.impulse + term.excess;
    }
    for (node, velocity) in problem.nodes.iter_mut().zip(&system.velocities) {
        node.velocity = *velocity;
    }
}
