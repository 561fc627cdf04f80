//! The exact method: a step's terms as a frictional contact problem in its global form.

use super::gauss_seidel;
use super::problem::{Block, Problem, Projection};
use super::system::System;
use crate::friction::{self, Contact, Delassus, ExactDef, Global, Law, Side};
use crate::math::Vec3;
use nalgebra::Matrix6x3;
use std::ops::Range;

/// Up to three rows of one block, which are a contact of the problem.
pub(super) struct Group<'a> {
    block: &'a Block,
    rows: Range<usize>,
    /// A row's impulse over its reaction. With these, W's diagonal is about 1, and the residual
    /// weighs a gram and a tonne, or a force and a torque, by their energy.
    pub scales: Vec3,
}

pub(super) struct Posed<'a> {
    pub groups: Vec<Group<'a>>,
    pub global: Global,
    pub laws: Vec<Law>,
    pub free: Vec<Vec3>,
    /// As the system has them.
    pub reactions: Vec<Vec3>,
}

/// Replaces the system's impulses. Returns their residual, and the iterations that were taken.
pub(super) fn solve(problem: &Problem, system: &mut System, def: &ExactDef) -> (f64, u32) {
    // That settles the blocks which have no node or no normal force, and are left out.
    gauss_seidel::sweep(problem, system);
    let Posed { groups, global, laws, free, mut reactions } = Posed::new(problem, system);
    let outcome = friction::solve(&global, &free, &laws, def, &mut reactions);
    for ((group, reaction), law) in groups.iter().zip(&reactions).zip(&laws) {
        // One that has missed the tolerance may be outside its law.
        let reaction = if outcome.0 > def.tolerance { law.project(reaction) } else { *reaction };
        for (at, local) in group.rows.clone().enumerate() {
            system.set_impulse(problem, group.block, local, reaction[at] * group.scales[at]);
        }
    }
    outcome
}

impl<'a> Posed<'a> {
    pub fn new(problem: &'a Problem, system: &System) -> Self {
        let global = Global { bodies: problem.nodes.len(), contacts: Vec::new() };
        let mut posed = Self {
            groups: Vec::new(),
            global,
            laws: Vec::new(),
            free: Vec::new(),
            reactions: Vec::new(),
        };
        for block in problem.blocks.iter().filter(|block| !block.links.is_empty()) {
            for first in (0..block.rows.len()).step_by(3) {
                posed.add(problem, system, block, first..block.rows.len().min(first + 3));
            }
        }
        // So far those are the velocities that the present reactions give.
        let mut given = posed.free.clone();
        posed.global.multiply(&posed.reactions, &mut given);
        posed.free.iter_mut().zip(given).for_each(|(free, given)| *free -= given);
        posed
    }

    fn add(&mut self, problem: &Problem, system: &System, block: &'a Block, rows: Range<usize>) {
        let terms = &system.terms[block.rows.clone()][rows.clone()];
        let each = |idle: f64, of: &dyn Fn(usize) -> f64| {
            Vec3::from_fn(|at, _| if at < terms.len() { of(at) } else { idle })
        };
        let mut scales =
            each(1.0, &|at| (terms[at].mobility + terms[at].softness).max(1e-30).powf(-0.5));
        let law = match block.projection {
            Projection::Box => Law::Box([0, 1, 2].map(|at| {
                terms.get(at).map_or([0.0; 2], |it| it.bounds.map(|it| it / scales[at]))
            })),
            Projection::Cone { friction, cohesion, .. } => {
                scales.fill(scales.min());
                match (
                    terms[0].bounds.map(|it| it / scales.x),
                    cohesion * system.duration / scales.x,
                ) {
                    ([0.0, 0.0], 0.0) => return,
                    (Law::OPENING, 0.0) => Law::Coulomb { friction },
                    (normal, cohesion) => Law::Disc { normal, friction, cohesion },
                }
            }
        };
        let sides = problem.links_of(block).iter().map(|link| {
            let [jacobian, response] = [&problem.jacobians, &system.responses].map(|all| {
                let own = &all[link.first_jacobian..][rows.clone()];
                Matrix6x3::from_fn(|freedom, at| {
                    own.get(at).map_or(0.0, |row| row[freedom] * scales[at])
                })
            });
            Side { body: link.node, jacobian, response }
        });
        let compliance = each(1.0, &|at| (terms[at].softness * scales[at] * scales[at]).max(1e-12));
        let slack = |at: usize| {
            system.rate(problem, block, rows.start + at) + terms[at].softness * terms[at].impulse
                - terms[at].target
        };
        self.global.contacts.push(Contact { sides: sides.collect(), compliance });
        self.laws.push(law);
        self.free.push(each(0.0, &slack).component_mul(&scales));
        self.reactions.push(each(0.0, &|at| terms[at].impulse).component_div(&scales));
        self.groups.push(Group { block, rows, scales });
    }

    pub fn residual(mut self) -> f64 {
        let def = ExactDef { max_iterations: 0, ..ExactDef::default() };
        friction::solve(&self.global, &self.free, &self.laws, &def, &mut self.reactions).0
    }
}
