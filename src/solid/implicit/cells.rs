//! A cell's strain as a block of six rows, bounded by the yield surface.
//!
//! It meets the matrix as a contact does, by the alternating direction method. Its penalty is a
//! share of its elastic stiffness: all of it while it holds, and less the faster it flows.

use crate::math::{Mat3, Vec3};
use crate::solid::material::{Cell, Frame, Material, Trial};
use crate::solid::strength::Returned;
use crate::solid::tensor::{Matrix, Sym, from_mat3, to_mat3};

/// Soil without strength counts as yielding at this strain, when its share is chosen.
const LEAST_STRAIN: f64 = 1e-5;
const LEAST_SHARE: f64 = 1e-3;

/// The share of its stiffness for a block of that `strength`, whose trial stress has that `excess`.
pub(super) fn share(strength: f64, excess: f64, modulus: f64) -> f64 {
    let strength = strength + LEAST_STRAIN * modulus;
    (strength / (strength + excess)).max(LEAST_SHARE)
}

#[derive(Clone, Default)]
pub(super) struct StrainBlock {
    pub cell: Cell<f64>,
    pub frame: Frame<f64>,
    pub level: usize,
    /// In the lattice.
    pub volume: f64,
    /// The linear strain that the step would give without constraints, and that it gives now.
    free_strain: Sym<f64>,
    strain: Sym<f64>,
    change: Matrix<f64>,
    trial: Trial<f64>,
    /// A stress that the law allows, and the trial stress that it belongs with.
    pub returned: Returned<f64>,
    target: Sym<f64>,
    share: f64,
    /// No less than the true elastic stiffness over Hooke's.
    stiffening: f64,
}

impl StrainBlock {
    /// `changes` are those of F at the free velocities and at the last ones.
    pub fn new(
        material: &Material,
        cell: Cell<f64>,
        level: usize,
        volume: f64,
        changes: [Mat3; 2],
    ) -> Self {
        let frame = material.frame(&cell.deformation);
        let free_strain = material.strain(&cell, &frame, &from_mat3(&changes[0]));
        let mut block =
            Self { cell, frame, level, volume, free_strain, share: 1.0, ..Self::default() };
        block.project(material, &changes[1]);
        block
    }

    /// What Hooke's moduli are multiplied by in the matrix.
    fn scale(&self) -> f64 {
        self.share * self.frame.softness * self.stiffening
    }

    /// The same, summed over the cell.
    pub fn weight(&self, material: &Material) -> f64 {
        self.scale() * self.volume * if material.is_additive { 1.0 } else { 1.0 + self.cell.volume }
    }

    /// Takes a weight Λ to where the stress is.
    pub fn spatial(&self, weight: &Vec3) -> Vec3 {
        to_mat3(&self.frame.inverse).tr_mul(weight)
    }

    /// What takes a force from where the stress is to the solid's axes, if they differ.
    pub fn turn(&self, material: &Material) -> Option<Mat3> {
        material.is_additive.then(|| to_mat3(&self.cell.deformation))
    }

    pub fn retune(&mut self, material: &Material) {
        let excess = (self.target - self.returned.stress).norm_squared().sqrt();
        self.share = share(self.returned.strength, excess, material.shear);
        let [xx, yy, zz, yz, xz, xy] = self.cell.elastic.0;
        let widest = xx.max(yy).max(zz) + (yz * yz + xz * xz + xy * xy).sqrt();
        let stretch = if material.is_additive { 1.0 } else { 1.0 + 2.0 * widest.max(0.0) };
        self.stiffening = stretch * (2.0 * stretch - 1.0);
    }

    /// The stress that the matrix gives the particles at a linear `strain`.
    fn given(&self, material: &Material, strain: &Sym<f64>) -> Sym<f64> {
        self.returned.stress
            + (self.trial.stress - self.target) * self.share
            + material.hooke(&(*strain - self.strain), self.scale())
    }

    /// Its part of the right side: a Piola stress times its volume.
    pub fn demand(&self, material: &Material) -> Mat3 {
        let stress = self.given(material, &self.free_strain);
        to_mat3(&material.piola(&self.cell, &self.frame, &stress)) * self.volume
    }

    /// Moves to the point of its law that is nearest to a `change` of F. Returns the squares of how
    /// far that stress is from the one given, and of its size.
    pub fn project(&mut self, material: &Material, change: &Mat3) -> [f64; 2] {
        self.change = from_mat3(change);
        let strain = material.strain(&self.cell, &self.frame, &self.change);
        let (given, last) = (self.given(material, &strain), self.returned.stress);
        (self.strain, self.trial) =
            (strain, material.trial(&self.cell, &self.frame, &self.change, 0.0));
        let trial = last + (self.trial.stress - last) * self.share;
        self.returned =
            material.surface.restore(&trial, material.moduli(self.share), self.cell.volume);
        let stress = self.returned.stress;
        self.target = stress + (trial - stress) * (1.0 / self.share);
        [(given - stress).norm_squared(), stress.norm_squared()]
    }

    pub fn committed(&self, material: &Material) -> Cell<f64> {
        let mut cell = self.cell;
        material.commit(&mut cell, &self.change, &self.trial, &self.returned, 0.0);
        cell
    }
}

/// The force on one particle from another's displacement, through a cell that weighs them so.
#[inline]
pub(super) fn coupling(material: &Material, own: &Vec3, other: &Vec3) -> Mat3 {
    let mut block =
        (own * material.lame) * other.transpose() + (other * material.shear) * own.transpose();
    (0..3).for_each(|axis| block[(axis, axis)] += material.shear * own.dot(other));
    block
}
