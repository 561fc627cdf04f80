//! Exact friction, the classical steppers, bonds and rock.

#[path = "../rigs/mod.rs"]
mod rigs;

mod rock;
mod scenes;
mod solvers;
mod steppers;

use gault::*;
use rigs::evidence::*;
use rigs::*;

const STEPPERS: [Stepper; 3] = [Stepper::Spook, Stepper::MoreauJean, Stepper::SchatzmanPaoli];
const CLOSED: Truth = Truth { topic: "Exact friction and rock", source: CLOSED_FORMS };

fn exact(stepper: Stepper, step: f64, edit: impl FnOnce(&mut SimulationDef)) -> World {
    World::new(&with(|def: &mut SimulationDef| {
        (def.step, def.solver.stepper, def.solver.method) = (step, stepper, SolverMethod::Exact);
        edit(def);
    }))
    .unwrap()
}

/// Gravity as it is on an incline that falls along that heading.
fn tilted(slope_deg: f64, heading_deg: f64) -> [f64; 3] {
    let ((sin, cos), heading) = (slope_deg.to_radians().sin_cos(), heading_deg.to_radians());
    [sin * heading.cos(), sin * heading.sin(), -cos].map(|part| part * GRAVITY)
}

/// The least angle at which something `fails`, to a hundredth of a degree, within 5° of `near_deg`.
fn onset(near_deg: f64, fails: impl Fn(f64) -> bool) -> f64 {
    let mut bracket = [near_deg - 5.0, near_deg + 4.9];
    for _ in 0..10 {
        let middle = mean(&bracket);
        bracket[usize::from(fails(middle))] = middle;
    }
    mean(&bracket)
}
