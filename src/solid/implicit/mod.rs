//! The implicit path: every awake particle is a node, and every cell and bond a compliant
//! constraint, in the matrix that holds the bodies, their joints and the contacts.

mod cells;
mod operator;
mod pattern;
mod stencils;
mod ties;

pub(super) use operator::Operator;

use super::Solid;
use super::landing::{land, tear};
use super::lattice::Place;
use super::material::{Cell, Material};
use crate::math::{Mat3, Vec3};
use crate::solver::{Point, Problem, Vec6};
use cells::{StrainBlock, Term, coupling};
use stencils::{Stencils, Sums};
use ties::Ties;

/// A stress at this strain is too small for its error to matter.
const NEGLIGIBLE_STRAIN: f64 = 1e-9;

#[derive(Default)]
pub(super) struct Implicit {
    /// The tiles' revision that the pattern is for.
    revision: Option<u64>,
    /// The awake particles, each of which has a cell.
    places: Vec<Place>,
    /// Those that can move: each one's slot, and whether it shares a node with the one before.
    movers: Vec<(usize, bool)>,
    /// By slot, which of those it is.
    numbers: Vec<Option<u32>>,
    /// Of the movers that a block reads together.
    pairs: Vec<[usize; 2]>,
    gradients: Stencils<Vec3>,
    /// The slot and the axis of each bond.
    bond_places: Vec<(usize, usize)>,
    bonds: Ties<f64>,
    divergences: Ties<Mat3>,
    /// The rest is made anew in each step.
    cells: Vec<StrainBlock>,
    /// Beside the gradients' terms.
    spatial: Vec<Term>,
    points: Vec<Point>,
    step: f64,
    /// By mover: a displacement or a force.
    vectors: [Vec<Vec3>; 2],
    sums: Sums<Mat3>,
}

impl Solid {
    /// Gives each particle that can move its half of a node.
    pub(super) fn add_particles(&mut self, problem: &mut Problem) {
        if self.work.implicit.revision.replace(self.awake.revision) != Some(self.awake.revision) {
            self.find_pattern();
        }
        self.work.implicit.points.clear();
        for index in 0..self.work.implicit.movers.len() {
            let (slot, shares) = self.work.implicit.movers[index];
            let mobility = self.work.activity.freedoms.vector(slot)
                / self.particle_mass(self.lattice.place(slot));
            let points = &mut self.work.implicit.points;
            let point = problem.add_point(mobility, points.last().copied().filter(|_| shares));
            problem.set_point(point, &self.particles.velocities.vector(slot), &Vec3::zeros());
            points.push(point);
        }
    }

    pub(super) fn begin_implicit(&mut self, problem: &mut Problem, step: f64) {
        let is_ground = self.is_ground();
        let Self { lattice, levels, particles, work, .. } = self;
        let own = &mut work.implicit;
        own.step = step;
        let [free, last] = &mut own.vectors;
        free.clear();
        last.clear();
        for (&(slot, _), &point) in own.movers.iter().zip(&own.points) {
            let velocity = problem.point_velocity(point);
            let mut load =
                particles.loads.vector(slot).component_mul(&work.activity.freedoms.vector(slot));
            if is_ground {
                let tear = tear(&Cell::from_parts(particles.cells.get(slot)));
                land(load.as_mut(), velocity.as_ref(), tear, particles.shifts.get(slot)[2], step);
            }
            problem.set_point(point, &velocity, &load);
            free.push((velocity + load * step) * step);
            last.push(velocity * step);
        }
        own.cells.clear();
        own.spatial.clear();
        for (index, &place) in own.places.iter().enumerate() {
            let (terms, z) = (own.gradients.of(index), place[2]);
            let cell = Cell::from_parts(particles.cells.get(lattice.slot(place)));
            let changes = [gradient(terms, free), gradient(terms, last)];
            let block = StrainBlock::new(&levels[z], cell, z, lattice.volume(place), changes);
            let turn = block.turn(&levels[z]);
            own.spatial
                .extend(terms.iter().map(|(_, weight)| Term::new(block.spatial(weight), &turn)));
            own.cells.push(block);
        }
        for (tie, &(slot, axis)) in own.bonds.ties.iter_mut().zip(&own.bond_places) {
            tie.start = Vec3::from_column_slice(&particles.bonds.get(slot)[3 * axis..][..3]);
        }
        self.find_divergences();
        let Implicit { cells, bonds, divergences, vectors: [free, last], .. } =
            &mut self.work.implicit;
        bonds.begin(cells, [free, last]);
        divergences.begin(cells, [free, last]);
    }

    pub(super) fn end_implicit(&mut self, problem: &Problem) {
        let Self { lattice, levels, particles, work, .. } = self;
        let own = &work.implicit;
        for (&(slot, _), &point) in own.movers.iter().zip(&own.points) {
            let velocity = problem.point_velocity(point);
            particles.velocities.set_vector(slot, velocity);
            particles.shifts.set_vector(slot, particles.shifts.vector(slot) + velocity * own.step);
        }
        for (block, &place) in own.cells.iter().zip(&own.places) {
            particles.cells.set(lattice.slot(place), block.committed(&levels[block.level]).parts());
        }
        for (tie, &(slot, axis)) in own.bonds.ties.iter().zip(&own.bond_places) {
            let mut bonds = particles.bonds.get(slot);
            bonds[3 * axis..][..3].copy_from_slice(tie.stress.as_slice());
            particles.bonds.set(slot, bonds);
        }
    }
}

fn gradient(terms: &[(usize, Vec3)], shifts: &[Vec3]) -> Mat3 {
    terms.iter().map(|(particle, weight)| shifts[*particle] * weight.transpose()).sum()
}

impl Implicit {
    pub fn point(&self, slot: usize) -> Option<Point> {
        self.numbers[slot].map(|number| self.points[number as usize])
    }

    pub fn couple(&self, pairs: &mut Vec<[usize; 2]>) {
        pairs.extend(self.pairs.iter().map(|pair| pair.map(|mover| self.points[mover].node())));
    }

    pub fn stiffen(&mut self, levels: &[Material], add: &mut dyn FnMut(Point, Point, &Mat3)) {
        self.cells.iter_mut().for_each(|block| block.retune(&levels[block.level]));
        self.bonds.retune(&self.cells);
        for particle in 0..self.movers.len() {
            for (index, term) in self.gradients.using(particle) {
                let (block, span) = (&self.cells[index], self.gradients.span(index));
                let material = &levels[block.level];
                let (own, moduli, turn) =
                    (self.spatial[term], block.weights(material), block.turn(material));
                let metric = turn * turn.transpose();
                for other in span.start..=term {
                    *self.sums.at(self.gradients.terms[other].0) +=
                        coupling(moduli, [&own, &self.spatial[other]], &metric);
                }
            }
            self.bonds.stiffen(particle, &mut self.sums);
            self.divergences.stiffen(particle, &mut self.sums);
            for (other, sum) in self.sums.drain() {
                add(self.points[particle], self.points[other], &(sum * (self.step * self.step)));
            }
        }
    }

    pub fn push(&mut self, levels: &[Material], impulses: &mut [Vec6]) {
        let forces = &mut self.vectors[0];
        forces.fill(Vec3::zeros());
        for (index, block) in self.cells.iter().enumerate() {
            let demand = block.demand(&levels[block.level]);
            for (particle, weight) in self.gradients.of(index) {
                forces[*particle] -= demand * weight;
            }
        }
        self.bonds.push(forces);
        self.divergences.push(forces);
        for (point, force) in self.points.iter().zip(forces) {
            point.add_to(impulses, &(*force * self.step));
        }
    }

    /// Returns how far the stresses given are from the laws', over their size.
    pub fn project(&mut self, levels: &[Material], velocities: &[Vec6]) -> f64 {
        let shifts = &mut self.vectors[1];
        for (shift, point) in shifts.iter_mut().zip(&self.points) {
            *shift = point.part_of(velocities) * self.step;
        }
        let [mut misfit, mut scale] = [0.0, (NEGLIGIBLE_STRAIN * levels[0].shear).powi(2)];
        for (index, block) in self.cells.iter_mut().enumerate() {
            let change = gradient(self.gradients.of(index), shifts);
            let [error, size] = block.project(&levels[block.level], &change);
            [misfit, scale] = [misfit + error, scale + size];
        }
        misfit += self.bonds.project(&self.cells, shifts);
        self.divergences.project(&self.cells, shifts);
        (misfit / scale).sqrt()
    }
}
