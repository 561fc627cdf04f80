//! A way for oil between two lines: a node whose speed is the flow.
//!
//! The node has the mass R·h for a resistance R, starts at its last flow q, and is slowed by R·q.
//! So it ends the step at Δp / R, with the step's own pressures, and can only take energy away.

use super::line::{MAX_PRESSURE, PISTON};
use super::network::{Posing, Solution};
use super::part::End;
use super::rate::Rate;
use crate::solver::{BlockId, Law, NodeId, Row};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Passage {
    /// At the end of the last step (m³/s).
    flow: f64,
    /// The last force of the row that keeps it from flowing backward.
    seating: f64,
    #[serde(skip)]
    posed: Option<Posed>,
}

#[derive(Clone, Copy, Debug)]
struct Posed {
    ends: [End; 2],
    node: NodeId,
    seat: Option<BlockId>,
}

impl Passage {
    pub fn is_flowing(&self) -> bool {
        self.flow > 0.0
    }

    /// Lets oil from the first end to the second in this step, against `resistance` (Pa·s/m³).
    /// With a `cracking` pressure it flows only that way, and only under what exceeds that.
    pub fn open(
        &mut self,
        posing: &mut Posing,
        ends: [End; 2],
        resistance: f64,
        cracking: Option<f64>,
    ) {
        let inverse_mass = 1.0 / (resistance * posing.step);
        let drop = resistance * self.flow + cracking.unwrap_or(0.0);
        let node = posing.problem.add_scalar_node(inverse_mass, self.flow, -drop * inverse_mass);
        let mut flow = Rate::default();
        flow.add_scalar(node, 1.0);
        posing.pass(ends, &flow, 1.0);
        let seat = cracking.map(|_| {
            let mut speed = Rate::default();
            speed.add(&flow, 1.0 / PISTON);
            let row = Row::new(Law::Velocity { compliance: 0.0 }, 0.0, self.seating);
            speed.constrain(
                posing.problem,
                Row { bounds: [0.0, 4.0 * MAX_PRESSURE * PISTON], ..row },
            )
        });
        self.posed = Some(Posed { ends, node, seat });
    }

    /// Moves the oil that passed, and returns its mean flow (m³/s).
    pub fn take_solution(&mut self, solution: &mut Solution) -> f64 {
        let Some(Posed { ends, node, seat }) = self.posed.take() else {
            *self = Self::default();
            return 0.0;
        };
        let Solution { problem, step, .. } = *solution;
        // No row is quite rigid, but a seat must not leak.
        let least = if seat.is_some() { 0.0 } else { f64::NEG_INFINITY };
        self.flow = problem.velocity(node).linear.x.max(least);
        self.seating = seat.map_or(0.0, |block| problem.rows_of(block)[0].force);
        let mean = problem.mean_velocity(node, step).linear.x.max(least);
        solution.network.carry(ends, mean * step);
        mean
    }
}

impl Posing<'_> {
    /// Lets `weight` times `rate` (m³/s) go from the first end to the second in this step.
    pub fn pass(&mut self, ends: [End; 2], rate: &Rate, weight: f64) {
        for (end, weight) in ends.into_iter().zip([weight, -weight]) {
            if let Some(line) = self.network.line(end) {
                line.drain(rate, weight);
            }
        }
    }
}
