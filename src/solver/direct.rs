//! The direct stage: the rows' sparse Schur complement J M⁻¹ Jᵀ, solved as a box MLCP.

use super::mlcp::{MAX_WORK, Mlcp, Outcome, Variable};
use super::problem::{Block, Problem, Projection, total};
use super::system::System;
use crate::sparse::Allowance;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Direct {
    mlcp: Mlcp,
    /// Each block's variables, which are its first rows. The rest keep their impulses.
    spans: Vec<Range<usize>>,
    /// Each node's blocks so far, with where that link's Jacobian starts.
    touching: Vec<Vec<(usize, usize)>>,
    /// For one block: an earlier block on a shared node, and both links' Jacobians.
    coupled: Vec<(usize, usize, usize)>,
    /// How many variables meet at each node.
    crowds: Vec<usize>,
}

impl Direct {
    /// Returns whether the matrix is small enough to be factorised.
    pub fn assemble(&mut self, problem: &Problem, system: &System, with_friction: bool) -> bool {
        if self.least_work(problem, with_friction) > MAX_WORK {
            return false;
        }
        self.spans.clear();
        self.touching.iter_mut().for_each(Vec::clear);
        self.touching.resize_with(self.touching.len().max(problem.nodes.len()), Vec::new);
        self.mlcp.clear();
        for (index, block) in problem.blocks.iter().enumerate() {
            let rows = variables(block, with_friction);
            let first = self.mlcp.variables.len();
            self.spans.push(first..first + rows);
            self.find_coupled(problem, index, block);
            for local in 0..rows {
                self.push_column(problem, system, first + local, local);
            }
        }
        self.mlcp.analyse().is_some()
    }

    /// The rows at a node are all coupled, so a matrix too full to store is known before it is made.
    fn least_work(&mut self, problem: &Problem, with_friction: bool) -> f64 {
        self.crowds.clear();
        self.crowds.resize(problem.nodes.len(), 0);
        for block in &problem.blocks {
            let rows = variables(block, with_friction);
            problem.links_of(block).iter().for_each(|link| self.crowds[link.node] += rows);
        }
        // Most rows are at two nodes, so this is half of what the nodes would take apart.
        self.crowds.iter().map(|&rows| (rows as f64).powi(3) / 12.0).sum()
    }

    fn find_coupled(&mut self, problem: &Problem, index: usize, block: &Block) {
        self.coupled.clear();
        for link in problem.links_of(block) {
            let touching = &mut self.touching[link.node];
            touching.push((index, link.first_jacobian));
            let pairs =
                touching.iter().map(|&(other, theirs)| (other, theirs, link.first_jacobian));
            self.coupled.extend(pairs);
        }
        self.coupled.sort_unstable();
    }

    fn push_column(&mut self, problem: &Problem, system: &System, column: usize, local: usize) {
        let mut diagonal = 0.0;
        for shared in self.coupled.chunk_by(|a, b| a.0 == b.0) {
            let span = self.spans[shared[0].0].clone();
            for (other_local, row) in span.enumerate().take_while(|&(_, row)| row <= column) {
                let mut value = 0.0;
                for &(_, theirs, ours) in shared {
                    let row = &problem.jacobians[theirs + other_local];
                    value += total(&row.component_mul(&system.responses[ours + local]));
                }
                if row == column {
                    diagonal = value;
                } else {
                    self.mlcp.push_entry(row, value);
                }
            }
        }
        self.mlcp.finish_column(diagonal);
    }

    /// Replaces the impulses of the assembled rows, unless pivoting fails.
    pub fn solve(
        &mut self,
        problem: &Problem,
        system: &mut System,
        allowance: &mut Allowance,
    ) -> Outcome {
        for (block, span) in problem.blocks.iter().zip(&self.spans) {
            let shear = shear_bounds(block, system);
            for (local, variable) in self.mlcp.variables[span.clone()].iter_mut().enumerate() {
                let term = system.terms[block.rows.start + local];
                let [lower, upper] = match shear {
                    Some(half_widths) if local > 0 => {
                        [-half_widths[local - 1], half_widths[local - 1]]
                    }
                    _ => term.bounds,
                };
                let (target, softness, value) = (term.target, term.softness, term.impulse);
                *variable = Variable { target, softness, lower, upper, value };
                system.set_impulse(problem, block, local, 0.0);
            }
        }
        for (block, span) in problem.blocks.iter().zip(&self.spans) {
            for (local, variable) in self.mlcp.variables[span.clone()].iter_mut().enumerate() {
                variable.target -= system.rate(problem, block, local);
            }
        }
        let outcome = self.mlcp.solve(allowance);
        for (block, span) in problem.blocks.iter().zip(&self.spans) {
            for (local, variable) in self.mlcp.variables[span.clone()].iter().enumerate() {
                system.set_impulse(problem, block, local, variable.value);
            }
        }
        outcome
    }
}

fn variables(block: &Block, with_friction: bool) -> usize {
    match block.projection {
        Projection::Cone { always_direct: false, .. } if !with_friction => 1,
        _ => block.rows.len(),
    }
}

/// The half-widths of a box that lies inside the friction disc and holds the present shear.
///
/// While a contact slides, the box's corner is that shear itself, so no heading is favoured.
fn shear_bounds(block: &Block, system: &System) -> Option<[f64; 2]> {
    let Projection::Cone { friction, cohesion, .. } = block.projection else {
        return None;
    };
    let limit = system.shear_limit(block, friction, cohesion);
    let squares = [1, 2].map(|local| system.terms[block.rows.start + local].impulse.powi(2));
    let used = squares[0] + squares[1];
    let spare = limit * limit - used;
    Some(squares.map(|square| {
        if spare >= 0.0 { (square + spare / 2.0).sqrt() } else { limit * (square / used).sqrt() }
    }))
}
