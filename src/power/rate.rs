//! A speed or a flow as a sum over the solver's nodes.

use crate::solver::{BlockId, NodeId, Problem, Projection, Row, Vec6};
use smallvec::SmallVec;

/// One row's Jacobian, gathered from any number of shafts, joints and flows.
#[derive(Clone, Debug, Default)]
pub(super) struct Rate {
    /// Three hinges of a differential have no more bodies than this.
    links: SmallVec<[(NodeId, Vec6); 6]>,
    /// The part that comes from things that are not nodes.
    known: f64,
}

impl Rate {
    pub fn clear(&mut self) {
        self.links.clear();
        self.known = 0.0;
    }

    pub fn add_known(&mut self, rate: f64) {
        self.known += rate;
    }

    pub fn add_link(&mut self, node: NodeId, jacobian: Vec6) {
        match self.links.iter_mut().find(|(linked, _)| *linked == node) {
            Some((_, sum)) => *sum += jacobian,
            None => self.links.push((node, jacobian)),
        }
    }

    /// Adds `weight` times the speed of a node with one freedom.
    pub fn add_scalar(&mut self, node: NodeId, weight: f64) {
        self.add_link(node, Vec6::x() * weight);
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        other.links.iter().for_each(|(node, jacobian)| self.add_link(*node, jacobian * weight));
        self.known += other.known * weight;
    }

    /// Its mean over a `step` just solved.
    pub fn mean(&self, problem: &Problem, step: f64) -> f64 {
        self.links.iter().fold(self.known, |sum, (node, jacobian)| {
            let twist = problem.mean_velocity(*node, step);
            sum + jacobian.fixed_rows::<3>(0).dot(&twist.linear)
                + jacobian.fixed_rows::<3>(3).dot(&twist.angular)
        })
    }

    /// Adds `row` as a block that acts along this rate.
    pub fn constrain(&self, problem: &mut Problem, mut row: Row) -> BlockId {
        row.known_rate += self.known;
        let links = self.links.iter().map(|&(node, jacobian)| (node, [jacobian]));
        problem.add_block([row], Projection::Box, links)
    }
}
