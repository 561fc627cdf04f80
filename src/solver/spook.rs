//! The SPOOK stepper (Lacoursière 2007) and Newton's impact law, as terms for the solvers.

use super::problem::{Law, Problem, Row};
use super::system::{System, Term};

/// The damping time τ, in steps. It closes a violation in a few of them.
pub(crate) const DAMPING_STEPS: f64 = 2.0;
/// Overlap that no force explains is undone no faster than this (m/s), or it would throw bodies.
const RECOVERY_SPEED: f64 = 1.0;
/// Redundant rows make J M⁻¹ Jᵀ singular; no row is stiffer than this share of its mobility.
const LEAST_SOFTNESS: f64 = 1e-9;
/// A gap (m) below this takes part in an impact.
const TOUCHING: f64 = 1e-4;

/// SPOOK's Υ = 1 / (1 + 4τ/h), from τ/h.
pub(crate) const fn upsilon(damping_steps: f64) -> f64 {
    1.0 / (1.0 + 4.0 * damping_steps)
}

/// The target rate and the softness of `row` for a step of `h`, from its `rate` at the start.
fn discretise(row: &Row, rate: f64, h: f64, upsilon: f64) -> (f64, f64) {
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

/// `law` after a step of `h` at `rate` under `force`.
fn advance(law: &mut Law, rate: f64, force: f64, h: f64) {
    match law {
        Law::Position { violation, .. } | Law::Elastic { violation, .. } => *violation += h * rate,
        Law::Velocity { .. } => {}
        // Whether it stuck or slipped, spring and damper shared the force.
        Law::Spring { load, damping_time, .. } => {
            *load = (force * h + *load * *damping_time) / (h + *damping_time);
        }
    }
}

fn set_term(term: &mut Term, target: f64, softness: f64, bounds: [f64; 2]) {
    let softness = softness.max(LEAST_SOFTNESS * term.mobility).max(f64::MIN_POSITIVE);
    *term = Term { target, softness, bounds, impulse: 0.0, excess: 0.0, mobility: term.mobility };
}

fn load_velocities(problem: &Problem, system: &mut System) {
    system.velocities.clear();
    system.velocities.extend(problem.nodes.iter().map(|node| node.velocity));
}

pub(super) fn form_step(problem: &Problem, system: &mut System, h: f64, upsilon: f64) {
    load_velocities(problem, system);
    system.duration = h;
    for block in &problem.blocks {
        for (local, index) in block.rows.clone().enumerate() {
            let row = &problem.rows[index];
            let rate = system.rate(problem, block, local) + row.known_rate;
            // Bodies move along chords, whose rates differ from the tangent's by this, either way.
            let bend = row.curvature * h / 2.0;
            let (target, softness) = discretise(row, rate - bend, h, upsilon);
            let bounds = row.bounds.map(|force| force * h);
            set_term(&mut system.terms[index], target - row.known_rate - bend, softness, bounds);
        }
    }
    for (velocity, node) in system.velocities.iter_mut().zip(&problem.nodes) {
        *velocity += node.acceleration * h;
    }
    for block in &problem.blocks {
        for (local, row) in problem.rows[block.rows.clone()].iter().enumerate() {
            let guess = row.force.max(row.bounds[0]).min(row.bounds[1]);
            system.set_impulse(problem, block, local, guess * h);
        }
    }
}

pub(super) fn finish_step(problem: &mut Problem, system: &System, h: f64) {
    for index in 0..problem.blocks.len() {
        for (local, row) in problem.blocks[index].rows.clone().enumerate() {
            let rate = system.rate(problem, &problem.blocks[index], local);
            let (row, Term { impulse, excess, .. }) = (&mut problem.rows[row], system.terms[row]);
            row.force = impulse / h;
            row.impulse += impulse + excess;
            advance(&mut row.law, rate + row.known_rate + row.curvature * h / 2.0, row.force, h);
            row.known_rate += row.curvature * h;
        }
    }
    for (node, velocity) in problem.nodes.iter_mut().zip(&system.velocities) {
        node.velocity = *velocity;
        node.displacement += velocity * h;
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
