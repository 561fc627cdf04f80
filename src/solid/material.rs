//! What a particle's cell remembers, and the stress that follows from it.
//!
//! Elasticity is St Venant–Kirchhoff's on Fₑ, written for e = (Fₑ Fₑᵀ − I) / 2, which is small and
//! so keeps its digits. The stress is Kirchhoff's, per volume of the unloaded soil.

use super::def::{PlasticSplit, SolidDef};
use super::strength::{Moduli, Returned, Surface};
use super::tensor::{Matrix, Sym, adjugate, dot, plus, times, times_transposed, transposed};
use crate::parallel::Real;
use crate::soil::SoilDef;
use serde::{Deserialize, Serialize};

/// A cell that is thinner than the lattice is stiffer, by the square. Beyond this factor it keeps
/// its strength but not its modulus, so that no distortion shortens the substep. The second is for
/// a material that never yields.
const DISTORTION: [f64; 2] = [1.45, 3.0];
/// No cell counts as thinner than this share of the spacing, even turned inside out.
const THINNEST: f64 = 0.2;
/// One that is thinner keeps this share of its stress in each step. Its forces no longer follow from
/// its shape, and would feed its motion without end.
const WRECKED: f64 = 0.5;
/// St Venant–Kirchhoff's pressure falls again as a cell is crushed. One more is added below this
/// share of the volume, which is just past the paper's tests.
const CRUSHED: f64 = 0.6;
/// It also loses its shear stiffness under a pressure near its shear modulus, and then crumples.
/// It keeps the first share of that modulus instead, or the second of the pressure.
const LEAST_SHEAR: [f64; 2] = [0.25, 0.5];
/// The most strain in one step, and the most that is elastic. They keep any stress finite.
const MAX_INCREMENT: f64 = 0.25;
const MAX_ELASTIC: f64 = 0.8;
/// A bond yields at this share of the soil's strength: footings then reach Prandtl's load.
pub(super) const BOND_STRENGTH: f64 = 0.25;

#[derive(Clone, Copy, Default)]
pub(super) struct Cell<T> {
    /// F, from the level lattice.
    pub deformation: Matrix<T>,
    /// e; with the additive split, Green's elastic strain.
    pub elastic: Sym<T>,
    /// det Fₚ − 1.
    pub volume: T,
    /// See [`Returned::opening`].
    pub opening: T,
    /// The equivalent plastic shear strain, summed.
    pub slip: T,
}

/// The numbers in a [`Cell`].
pub(super) const CELL: usize = 18;

impl<T: Real> Cell<T> {
    #[inline(always)]
    pub fn from_parts(p: [T; CELL]) -> Self {
        Self {
            deformation: [[p[0], p[1], p[2]], [p[3], p[4], p[5]], [p[6], p[7], p[8]]],
            elastic: Sym([p[9], p[10], p[11], p[12], p[13], p[14]]),
            volume: p[15],
            opening: p[16],
            slip: p[17],
        }
    }

    #[inline(always)]
    pub fn parts(&self) -> [T; CELL] {
        let ([[a, b, c], [d, e, f], [g, h, i]], [j, k, l, m, n, o]) =
            (self.deformation, self.elastic.0);
        [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, self.volume, self.opening, self.slip]
    }
}

/// A cell's shape, as its strain sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame<T> {
    /// Takes a gradient from the lattice to where the stress is: F⁻¹, or I for the additive split.
    pub inverse: Matrix<T>,
    /// The share of its modulus that it keeps.
    pub softness: T,
}

/// A step's outcome if all of it were elastic.
#[derive(Clone, Copy, Default)]
pub(super) struct Trial<T> {
    pub stress: Sym<T>,
    elastic: Sym<T>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Material {
    pub density: f64,
    /// Lamé's λ and μ (Pa).
    pub lame: f64,
    pub shear: f64,
    pub surface: Surface,
    pub is_additive: bool,
}

impl Material {
    pub fn new(soil: &SoilDef, def: &SolidDef) -> Self {
        let (modulus, ratio) = (soil.youngs_modulus, soil.poissons_ratio);
        Self {
            density: soil.density,
            lame: modulus * ratio / ((1.0 + ratio) * (1.0 - 2.0 * ratio)),
            shear: modulus / (2.0 * (1.0 + ratio)),
            surface: Surface::new(soil, def.strength),
            is_additive: def.plastic_split == PlasticSplit::Additive,
        }
    }

    pub fn bulk(&self) -> f64 {
        self.lame + 2.0 / 3.0 * self.shear
    }

    pub fn youngs_modulus(&self) -> f64 {
        9.0 * self.bulk() * self.shear / (3.0 * self.bulk() + self.shear)
    }

    /// The most that distortion stiffens a cell by.
    pub fn distortion(&self) -> f64 {
        DISTORTION[usize::from(self.surface.is_elastic())]
    }

    #[inline(always)]
    pub fn moduli<T: Real>(&self, scale: f64) -> Moduli<T> {
        Moduli { bulk: T::of(self.bulk() * scale), shear: T::of(self.shear * scale) }
    }

    /// Hooke's law, with the moduli times `scale`.
    #[inline(always)]
    pub fn hooke<T: Real>(&self, strain: &Sym<T>, scale: f64) -> Sym<T> {
        (*strain * T::of(2.0 * self.shear * scale))
            .shifted(strain.trace() * T::of(self.lame * scale))
    }

    /// Its inverse.
    #[inline(always)]
    pub fn compliance<T: Real>(&self, stress: &Sym<T>, scale: f64) -> Sym<T> {
        let per_shear = 1.0 / (2.0 * self.shear * scale);
        (*stress * T::of(per_shear))
            .shifted(stress.trace() * T::of(-per_shear * self.lame / (3.0 * self.bulk())))
    }

    #[inline(always)]
    pub fn stress<T: Real>(&self, elastic: &Sym<T>) -> Sym<T> {
        let linear = self.hooke(elastic, 1.0);
        if self.is_additive {
            return linear;
        }
        let stretch = (*elastic * T::of(2.0)).shifted(T::of(1.0));
        let crushed = (stretch.determinant() - T::of(CRUSHED * CRUSHED)).min(T::of(0.0));
        let shear = T::of(self.shear) + elastic.trace() * T::of(self.lame + 4.0 / 3.0 * self.shear);
        let least = self.least_shear(elastic);
        let lacking = (least - shear) * T::of(2.0);
        (Sym::product(&linear.matrix(), &stretch.matrix())
            + elastic.deviator() * lacking.max(T::of(0.0)))
        .shifted(crushed * T::of(self.lame + 2.0 * self.shear))
    }

    #[inline(always)]
    fn least_shear<T: Real>(&self, elastic: &Sym<T>) -> T {
        (elastic.trace() * T::of(-LEAST_SHEAR[1] * self.bulk()))
            .max(T::of(LEAST_SHEAR[0] * self.shear))
    }

    /// Lamé's λ and μ for further strain after `trial`, with what [`Self::stress`] adds under
    /// great pressure.
    pub fn tangent(&self, trial: &Trial<f64>) -> [f64; 2] {
        if self.is_additive {
            return [self.lame, self.shear];
        }
        let stretch = (trial.elastic * 2.0).shifted(1.0);
        let square = (stretch.trace() / 3.0).powi(2).max(0.1);
        let shear = self.shear.max(self.least_shear(&trial.elastic) / square);
        let crushed = Some(stretch.determinant()).filter(|volume| *volume < CRUSHED * CRUSHED);
        let added = crushed.unwrap_or(0.0).max(0.0) * 2.0 * (self.lame + 2.0 * self.shear) / square;
        [self.bulk() + added - 2.0 / 3.0 * shear, shear]
    }

    #[inline(always)]
    pub fn frame<T: Real>(&self, deformation: &Matrix<T>) -> Frame<T> {
        let (zero, one) = (T::of(0.0), T::of(1.0));
        if self.is_additive {
            return Frame {
                inverse: Sym([one, one, one, zero, zero, zero]).matrix(),
                softness: one,
            };
        }
        let [x, y, z] = adjugate(deformation);
        let area = dot(&x, &x).max(dot(&y, &y)).max(dot(&z, &z)).max(T::of(1e-6));
        let volume = dot(&x, &transposed(deformation)[0]).max(area.sqrt() * T::of(THINNEST));
        Frame {
            inverse: plus(&[[zero; 3]; 3], &[x, y, z], one / volume),
            softness: (volume * volume / area * T::of(self.distortion())).min(one),
        }
    }

    /// The part of the strain that is linear in a `change` of F.
    #[inline(always)]
    pub fn strain<T: Real>(&self, cell: &Cell<T>, frame: &Frame<T>, change: &Matrix<T>) -> Sym<T> {
        Sym::of(&self.gradient(cell, frame, change))
    }

    #[inline(always)]
    fn gradient<T: Real>(&self, cell: &Cell<T>, frame: &Frame<T>, change: &Matrix<T>) -> Matrix<T> {
        if self.is_additive {
            times(&transposed(&cell.deformation), change)
        } else {
            times(change, &frame.inverse)
        }
    }

    /// After a `change` of F. A damper beside the spring has `damping` times its stiffness in this
    /// step, and yields with it.
    #[inline(always)]
    pub fn trial<T: Real>(
        &self,
        cell: &Cell<T>,
        frame: &Frame<T>,
        change: &Matrix<T>,
        damping: f64,
    ) -> Trial<T> {
        let (one, half) = (T::of(1.0), T::of(0.5));
        let gradient = self.gradient(cell, frame, change);
        let strain = Sym::of(&gradient);
        let elastic = if self.is_additive {
            let columns = transposed(change);
            cell.elastic + strain + Sym::product(&columns, &columns) * half
        } else {
            let allowed = T::of(MAX_INCREMENT) / strain.norm_squared().sqrt().max(T::of(1e-6));
            let gradient = plus(&gradient, &strain.matrix(), frame.softness.min(allowed) - one);
            // b becomes (I + l) b (I + l)ᵀ, which no rotation strains, however large.
            let carried = times_transposed(&gradient, &cell.elastic.shifted(half).matrix());
            cell.elastic + Sym::of(&carried) * T::of(2.0) + Sym::product(&carried, &gradient)
        };
        let size = elastic.norm_squared().sqrt().max(T::of(MAX_ELASTIC));
        let soundness = frame.softness - T::of(1.01 * THINNEST * THINNEST * self.distortion());
        let kept = T::of(MAX_ELASTIC) / size * soundness.if_positive(one, T::of(WRECKED));
        let gained = elastic * kept - cell.elastic;
        let viscous = self.hooke(&gained, damping);
        let open = cell.opening * T::of(self.bulk() * (1.0 + damping));
        let elastic = elastic * kept;
        Trial { stress: (self.stress(&elastic) + viscous).shifted(open), elastic }
    }

    /// Ends the step: what the trial stress has lost is plastic strain.
    #[inline(always)]
    pub fn commit<T: Real>(
        &self,
        cell: &mut Cell<T>,
        change: &Matrix<T>,
        trial: &Trial<T>,
        returned: &Returned<T>,
        damping: f64,
    ) {
        cell.deformation = plus(&cell.deformation, change, T::of(1.0));
        cell.elastic = trial.elastic;
        if self.surface.is_elastic() {
            return;
        }
        let plastic = self
            .compliance(&(trial.stress - returned.stress), 1.0 + damping)
            .shifted(cell.opening * T::of(-1.0 / 3.0));
        let size = plastic.norm_squared().sqrt().max(T::of(MAX_INCREMENT));
        let plastic = plastic * (T::of(MAX_INCREMENT) / size);
        cell.elastic = trial.elastic
            - if self.is_additive {
                plastic
            } else {
                // b becomes exp(−2Δ) b, to second order, so that shear keeps the volume.
                let eased = plastic - Sym::product(&plastic.matrix(), &plastic.matrix());
                let stretch = (trial.elastic * T::of(2.0)).shifted(T::of(1.0));
                Sym::of(&times_transposed(&eased.matrix(), &stretch.matrix()))
            };
        let growth = if self.is_additive { T::of(1.0) } else { T::of(1.0) + cell.volume };
        cell.volume = (cell.volume + returned.dilation * growth).max(T::of(-0.95)).min(T::of(3.0));
        cell.opening = returned.opening.min(T::of(3.0));
        cell.slip = cell.slip + (plastic.deviator().norm_squared() * T::of(2.0 / 3.0)).sqrt();
    }

    /// The first Piola stress: force over the lattice's area.
    #[inline(always)]
    pub fn piola<T: Real>(&self, cell: &Cell<T>, frame: &Frame<T>, stress: &Sym<T>) -> Matrix<T> {
        if self.is_additive {
            times(&cell.deformation, &stress.matrix())
        } else {
            times_transposed(&(*stress * (T::of(1.0) + cell.volume)).matrix(), &frame.inverse)
        }
    }
}
