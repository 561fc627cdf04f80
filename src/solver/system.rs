//! The complementarity problem that a stepper forms and the solvers work on.
//!
//! Each row asks for `J v + softness · impulse = target`, as far as its bounds allow, where `v` is
//! the nodes' free velocity plus the response to all impulses.

use super::problem::{Block, Node, Problem, Vec6, total};

#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    pub target: f64,
    pub softness: f64,
    pub bounds: [f64; 2],
    pub impulse: f64,
    /// What an unconverged solve gave the nodes beyond that. It counts, but is not remembered.
    pub excess: f64,
    /// The row's own entry of J M⁻¹ Jᵀ.
    pub mobility: f64,
}

#[derive(Default)]
pub(super) struct System {
    pub terms: Vec<Term>,
    /// Each node's, with the terms' impulses in it once they are applied.
    pub velocities: Vec<Vec6>,
    /// M⁻¹ Jᵀ, beside the problem's Jacobians.
    pub responses: Vec<Vec6>,
    /// For how long finite forces act: zero in an impact.
    pub duration: f64,
}

impl System {
    pub fn prepare(&mut self, problem: &Problem) {
        self.terms.clear();
        self.terms.resize(problem.rows.len(), Term::default());
        self.responses.clear();
        for block in &problem.blocks {
            for link in problem.links_of(block) {
                let jacobians = &problem.jacobians[link.first_jacobian..];
                for (term, jacobian) in self.terms[block.rows.clone()].iter_mut().zip(jacobians) {
                    let response = problem.nodes[link.node].response_to(jacobian);
                    term.mobility += total(&jacobian.component_mul(&response));
                    self.responses.push(response);
                }
            }
        }
    }

    /// Gives the `wanted` nodes their free velocities plus the response to the terms' impulses.
    /// The nodal method finds the velocities anew, and so has no need of most.
    #[inline]
    pub fn apply_impulses(&mut self, problem: &Problem, wanted: impl Fn(&Node) -> bool) {
        for (velocity, node) in self.velocities.iter_mut().zip(&problem.nodes) {
            *velocity = node.velocity + node.acceleration * self.duration;
        }
        for block in &problem.blocks {
            let terms = &self.terms[block.rows.clone()];
            for link in problem.links_of(block) {
                if wanted(&problem.nodes[link.node]) {
                    let mut velocity = self.velocities[link.node];
                    for (term, response) in terms.iter().zip(&self.responses[link.first_jacobian..])
                    {
                        velocity += response * term.impulse;
                    }
                    self.velocities[link.node] = velocity;
                }
            }
        }
    }

    /// J v for the block's row number `local`.
    #[inline(always)]
    pub fn rate(&self, problem: &Problem, block: &Block, local: usize) -> f64 {
        let mut parts = Vec6::zeros();
        for link in problem.links_of(block) {
            let row = &problem.jacobians[link.first_jacobian + local];
            parts += row.component_mul(&self.velocities[link.node]);
        }
        total(&parts)
    }

    #[inline(always)]
    pub fn set_impulse(&mut self, problem: &Problem, block: &Block, local: usize, impulse: f64) {
        let term = &mut self.terms[block.rows.start + local];
        let change = impulse - std::mem::replace(&mut term.impulse, impulse);
        if change != 0.0 {
            for link in problem.links_of(block) {
                self.velocities[link.node] += self.responses[link.first_jacobian + local] * change;
            }
        }
    }

    /// The greatest shear impulse of a cone block, from its present normal impulse.
    pub fn shear_limit(&self, block: &Block, friction: f64, cohesion: f64) -> f64 {
        friction * self.terms[block.rows.start].impulse.max(0.0) + cohesion * self.duration
    }
}
