//! The stabilising blocks of three rows: bonds, or the paper's constraint on the stress divergence.

use super::cells::{StrainBlock, share};
use super::stencils::{Stencils, Sums, Weight};
use crate::math::{Mat3, Vec3};
use crate::solid::material::BOND_STRENGTH;

#[derive(Clone, Copy, Default)]
pub(super) struct Tie {
    /// The cells whose strength bounds it, if any do.
    pub ends: Option<[usize; 2]>,
    pub volume: f64,
    pub modulus: f64,
    /// Its stress when the step began.
    pub start: Vec3,
    /// As in a [`StrainBlock`].
    pub stress: Vec3,
    free_trial: Vec3,
    target: Vec3,
    share: f64,
}

impl Tie {
    pub fn new(ends: Option<[usize; 2]>, volume: f64, modulus: f64) -> Self {
        Self { ends, volume, modulus, ..Self::default() }
    }

    fn limit(&self, cells: &[StrainBlock]) -> f64 {
        let strength = |cell: usize| cells[cell].returned.strength;
        self.ends
            .map_or(f64::MAX.sqrt(), |[a, b]| (strength(a) + strength(b)) * BOND_STRENGTH / 2.0)
    }
}

#[derive(Default)]
pub(super) struct Ties<W> {
    pub ties: Vec<Tie>,
    pub stencils: Stencils<W>,
}

impl<W: Weight> Ties<W> {
    pub fn clear(&mut self) {
        self.ties.clear();
        self.stencils.clear();
    }

    fn trial(&self, index: usize, shifts: &[Vec3]) -> Vec3 {
        let terms = self.stencils.of(index).iter();
        let strain: Vec3 = terms.map(|(particle, weight)| weight.times(&shifts[*particle])).sum();
        self.ties[index].start + strain * self.ties[index].modulus
    }

    /// `shifts` are the step's displacements at the free velocities and at the last ones.
    pub fn begin(&mut self, cells: &[StrainBlock], shifts: [&[Vec3]; 2]) {
        for index in 0..self.ties.len() {
            let free_trial = self.trial(index, shifts[0]);
            let tie = &mut self.ties[index];
            (tie.free_trial, tie.share, tie.stress, tie.target) =
                (free_trial, 1.0, Vec3::zeros(), Vec3::zeros());
        }
        self.project(cells, shifts[1]);
    }

    pub fn retune(&mut self, cells: &[StrainBlock]) {
        for tie in &mut self.ties {
            tie.share = share(tie.limit(cells), (tie.target - tie.stress).norm(), tie.modulus);
        }
    }

    /// Adds the stiffness between `particle` and each one up to it.
    pub fn stiffen(&self, particle: usize, sums: &mut Sums<Mat3>) {
        for (index, term) in self.stencils.using(particle) {
            let (Tie { volume, modulus, share, .. }, own) =
                (self.ties[index], self.stencils.terms[term].1);
            for (other, weight) in
                self.stencils.of(index).iter().take_while(|term| term.0 <= particle)
            {
                own.add_product(weight, volume * modulus * share, sums.at(*other));
            }
        }
    }

    pub fn push(&self, forces: &mut [Vec3]) {
        for (index, tie) in self.ties.iter().enumerate() {
            let demand = (tie.stress + (tie.free_trial - tie.target) * tie.share) * tie.volume;
            for (particle, weight) in self.stencils.of(index) {
                forces[*particle] -= weight.transposed_times(&demand);
            }
        }
    }

    /// Returns the sum of the squares of how far the stresses are from those given.
    pub fn project(&mut self, cells: &[StrainBlock], shifts: &[Vec3]) -> f64 {
        let mut misfit = 0.0;
        for index in 0..self.ties.len() {
            let (full, tie) = (self.trial(index, shifts), &mut self.ties[index]);
            let given = tie.stress + (full - tie.target) * tie.share;
            let trial = tie.stress + (full - tie.stress) * tie.share;
            tie.stress = trial.cap_magnitude(tie.limit(cells));
            tie.target = tie.stress + (trial - tie.stress) / tie.share;
            misfit += (given - tie.stress).norm_squared();
        }
        misfit
    }
}
