//! A cell's strain as a block of six rows, bounded by the yield surface.
//!
//! It meets the matrix as a contact does, by the alternating direction method. Its penalty is a
//! share of its elastic stiffness: all of it while it holds, and less the faster it flows.

use crate::math::{Mat3, Vec3};
use crate::solid::material::{Cell, Frame, Material, Trial};
use crate::solid::strength::Returned;
use crate::solid::tensor::{Matrix, Sym, from_mat3, times_transposed, to_mat3};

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
    /// Fₑ but for a rotation, or I for the additive split. Hooke's law holds in its axes.
    stretch: Mat3,
    /// Its λ and μ in the matrix.
    moduli: [f64; 2],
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
        let square = to_mat3(&(cell.elastic * 2.0).shifted(1.0).matrix());
        let root = square.cholesky().filter(|_| !material.is_additive);
        let stretch = root.map_or_else(Mat3::identity, |root| root.unpack());
        let mut block = Self {
            cell,
            frame,
            level,
            volume,
            free_strain,
            stretch,
            share: 1.0,
            ..Self::default()
        };
        block.project(material, &changes[1]);
        block
    }

    /// Its λ and μ in the matrix, times its volume.
    pub fn weights(&self, material: &Material) -> [f64; 2] {
        let growth = if material.is_additive { 1.0 } else { 1.0 + self.cell.volume };
        self.moduli.map(|modulus| modulus * self.volume * growth)
    }

    /// Takes a weight Λ to the axes in which Hooke's law holds.
    pub fn spatial(&self, weight: &Vec3) -> Vec3 {
        self.stretch.tr_mul(&to_mat3(&self.frame.inverse).tr_mul(weight))
    }

    /// Takes a force from those axes to the solid's.
    pub fn turn(&self, material: &Material) -> Mat3 {
        if material.is_additive { to_mat3(&self.cell.deformation) } else { self.stretch }
    }

    pub fn retune(&mut self, material: &Material) {
        let excess = (self.target - self.returned.stress).norm_squared().sqrt();
        self.share = share(self.returned.strength, excess, material.shear);
        self.moduli =
            material.tangent(&self.trial).map(|modulus| modulus * self.share * self.frame.softness);
    }

    /// The stress that the matrix gives the particles at a linear `strain`.
    fn given(&self, strain: &Sym<f64>) -> Sym<f64> {
        let carried = |by: Mat3, tensor: Sym<f64>| {
            let by = from_mat3(&by);
            Sym::product(&times_transposed(&by, &tensor.matrix()), &by)
        };
        let strain = carried(self.stretch.transpose(), *strain - self.strain);
        let linear = (strain * (2.0 * self.moduli[1])).shifted(self.moduli[0] * strain.trace());
        self.returned.stress
            + (self.trial.stress - self.target) * self.share
            + carried(self.stretch, linear)
    }

    /// Its part of the right side: a Piola stress times its volume.
    pub fn demand(&self, material: &Material) -> Mat3 {
        let stress = self.given(&self.free_strain);
        to_mat3(&material.piola(&self.cell, &self.frame, &stress)) * self.volume
    }

    /// Moves to the point of its law that is nearest to a `change` of F. Returns the squares of how
    /// far that stress is from the one given, and of its size.
    pub fn project(&mut self, material: &Material, change: &Mat3) -> [f64; 2] {
        self.change = from_mat3(change);
        let strain = material.strain(&self.cell, &self.frame, &self.change);
        let (given, last) = (self.given(&strain), self.returned.stress);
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

/// The force on one particle from another's displacement, through a cell that weighs them so (Eq 25
/// and 26 of the paper, on either side of the stiffness). `metric` is that of the weights' axes.
#[inline]
pub(super) fn coupling([lame, shear]: [f64; 2], [own, other]: [&Term; 2], metric: &Mat3) -> Mat3 {
    (own.turned * lame) * other.turned.transpose()
        + (other.turned * shear) * own.turned.transpose()
        + metric * (shear * own.weight.dot(&other.weight))
}

/// A particle's weight in a cell, in the axes of Hooke's law and turned to the solid's.
#[derive(Clone, Copy)]
pub(super) struct Term {
    weight: Vec3,
    turned: Vec3,
}

impl Term {
    pub fn new(weight: Vec3, turn: &Mat3) -> Self {
        Self { weight, turned: turn * weight }
    }
}
