//! From the rows' laws to one step's terms, and back. Each stepper gives a row a target rate and a
//! softness; a target of −∞ leaves it out.

use super::problem::{Block, Law, Problem};
use super::system::{System, Term};
use super::{SolverDef, moreau_jean, schatzman_paoli, spook};
use serde::{Deserialize, Serialize};

/// Overlap that no force explains is undone no faster than this (m/s), or it would throw bodies.
pub(super) const RECOVERY_SPEED: f64 = 1.0;
/// Redundant rows make J M⁻¹ Jᵀ singular; no row is stiffer than this share of its mobility.
const LEAST_SOFTNESS: f64 = 1e-9;
/// A gap (m) below this takes part in an impact.
pub(super) const TOUCHING: f64 = 1e-4;

/// How bodies are taken through a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stepper {
    /// Contacts are stiff, damped springs, and a gap closes exactly.
    #[default]
    Spook,
    /// The θ scheme. Contacts between bodies are rigid, and hold velocities.
    MoreauJean,
    /// Contacts between bodies are rigid, and hold positions. An impact takes two steps.
    SchatzmanPaoli,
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

pub(super) fn set_term(term: &mut Term, target: f64, softness: f64, bounds: [f64; 2]) {
    let softness = softness.max(LEAST_SOFTNESS * term.mobility).max(f64::MIN_POSITIVE);
    *term = Term { target, softness, bounds, impulse: 0.0, excess: 0.0, mobility: term.mobility };
}

pub(super) fn load_velocities(problem: &Problem, system: &mut System) {
    system.velocities.clear();
    system.velocities.extend(problem.nodes.iter().map(|node| node.velocity));
}

/// What the nodes give a row's rate, if its law has any use for that.
#[inline(always)]
fn own_rate(problem: &Problem, system: &System, block: &Block, local: usize) -> f64 {
    let is_used = problem.rows[block.rows.start + local].law.has_violation();
    if is_used { system.rate(problem, block, local) } else { 0.0 }
}

/// The terms start with the last step's impulses, which are not yet applied.
pub(super) fn form_step(
    problem: &Problem,
    system: &mut System,
    settings: &SolverDef,
    h: f64,
    upsilon: f64,
) {
    load_velocities(problem, system);
    system.duration = h;
    for block in &problem.blocks {
        for (local, index) in block.rows.clone().enumerate() {
            let row = &problem.rows[index];
            let rate = own_rate(problem, system, block, local) + row.known_rate;
            // Bodies move along chords, whose rates differ from the tangent's by this, either way.
            let bend = row.curvature * h / 2.0;
            let own = match settings.stepper {
                Stepper::Spook => None,
                Stepper::MoreauJean => {
                    moreau_jean::discretise(row, rate - bend, h, upsilon, settings.theta)
                }
                Stepper::SchatzmanPaoli => {
                    schatzman_paoli::discretise(row, rate - bend, system.terms[index].mobility, h)
                }
            };
            // Where nothing can move, as for a driven body in the ground, a rigid row has no answer.
            let own = own.filter(|_| system.terms[index].mobility > 0.0);
            let (target, softness) =
                own.unwrap_or_else(|| spook::discretise(row, rate - bend, h, upsilon));
            let bounds = if target == f64::NEG_INFINITY {
                [0.0; 2]
            } else {
                row.bounds.map(|force| force * h)
            };
            let target = if target == f64::NEG_INFINITY { 0.0 } else { target };
            let term = &mut system.terms[index];
            set_term(term, target - row.known_rate - bend, softness, bounds);
            term.impulse = (row.force * h).max(bounds[0]).min(bounds[1]);
        }
    }
}

pub(super) fn finish_step(problem: &mut Problem, system: &System, h: f64) {
    for index in 0..problem.blocks.len() {
        for (local, row) in problem.blocks[index].rows.clone().enumerate() {
            let rate = own_rate(problem, system, &problem.blocks[index], local);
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
