//! The yield surface, and the return of a trial stress to it. Tension is positive.

use super::caps::{Caps, Meridian};
use super::def::Strength;
use super::tensor::Sym;
use crate::parallel::Real;
use crate::soil::SoilDef;
use serde::{Deserialize, Serialize};

/// Stands for a strength (Pa) that is never reached, and still fits an f32 when squared.
const UNLIMITED: f64 = 1e18;
/// Sheared soil reaches its critical state, and stops dilating, at this gain of volume or at its
/// swell factor.
const LOOSEST: f64 = 0.1;
const ROOT_3: f64 = 1.732_050_807_568_877_2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Surface {
    kind: Strength,
    sin_friction: f64,
    /// c cos φ (Pa).
    cohesion: f64,
    sin_dilatancy: f64,
    loosest: f64,
    /// The I₁ of the cone's tip.
    tip: f64,
    caps: Option<Caps>,
    /// Between these values of I₁ no cap matters, at any Lode angle.
    clear: [f64; 2],
}

/// The bulk and the shear modulus (Pa) with which plastic strain takes stress away.
#[derive(Clone, Copy)]
pub(super) struct Moduli<T> {
    pub bulk: T,
    pub shear: T,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Returned<T> {
    pub stress: Sym<T>,
    /// The strain of volume that stays: dilation, less compaction.
    pub dilation: T,
    /// The strain of volume that is cracks, and closes again before the soil bears.
    pub opening: T,
    /// The √J₂ at which the cone yields under that stress (Pa).
    pub strength: T,
}

/// The sine of the Lode angle, which is 30° in triaxial compression, from the sine of three times
/// that. The polynomial is a least-squares fit, exact at 0° and ±30° and within 2·10⁻⁴ between.
#[inline(always)]
fn lode_sine<T: Real>(triple: T) -> T {
    let (zero, one) = (T::of(0.0), T::of(1.0));
    let t = (one - triple.max(zero - triple)).max(zero).sqrt();
    let fit = T::of(0.5) + t * (T::of(0.094_309) + t * (T::of(0.018_129) + t * T::of(0.049_245)));
    let size = (one - t) * fit;
    triple.if_positive(size, zero - size)
}

impl Surface {
    pub fn new(soil: &SoilDef, kind: Strength) -> Self {
        let (sin_friction, cos_friction) = soil.friction_angle().sin_cos();
        let is_associated = kind == Strength::DruckerPrager;
        let dilatancy = soil.dilatancy_angle_deg.min(soil.friction_angle_deg).to_radians();
        let mut surface = Self {
            kind,
            sin_friction,
            cohesion: soil.cohesion * cos_friction,
            sin_dilatancy: if is_associated { sin_friction } else { dilatancy.sin() },
            loosest: if is_associated { 1.0 } else { LOOSEST.max(soil.swell_factor - 1.0) },
            tip: soil.cone_tip().min(UNLIMITED),
            caps: soil.effective_cap().filter(|_| kind != Strength::Elastic).map(Caps::new),
            clear: [-UNLIMITED, UNLIMITED],
        };
        surface.find_clear();
        surface
    }

    pub fn is_elastic(&self) -> bool {
        self.kind == Strength::Elastic
    }

    /// Whether the two caps would overlap.
    pub fn is_pinched(&self) -> bool {
        self.clear[0] > self.clear[1]
    }

    fn find_clear(&mut self) {
        self.clear = [-UNLIMITED, UNLIMITED];
        let Some(caps) = &self.caps else { return };
        for step in -10..=10 {
            let [low, high] = caps.joints(&self.meridian(f64::from(step) / 20.0, 0.0));
            self.clear = [self.clear[0].max(low), self.clear[1].min(high)];
        }
    }

    /// Moves the compression cap out past `stress`, as bearing that for ever has.
    pub fn consolidate(&mut self, stress: &Sym<f64>) {
        let (size, cone) = self.locate(&stress.deviator(), 0.0);
        if let Some(caps) = &mut self.caps {
            caps.enclose(&cone, stress.trace(), size);
        }
        self.find_clear();
    }

    /// The cone √J₂ = k − a I₁ at a Lode angle, for soil that has gained `volume`.
    #[inline(always)]
    fn meridian<T: Real>(&self, sin_lode: T, volume: T) -> Meridian<T> {
        let one = T::of(1.0);
        let cos_lode = (one - sin_lode * sin_lode).sqrt();
        let scale = one / (cos_lode - sin_lode * T::of(self.sin_friction / ROOT_3));
        let flow_scale = one / (cos_lode - sin_lode * T::of(self.sin_dilatancy / ROOT_3));
        // It fades over the last fifth, so that the stress does not jump.
        let room = (T::of(5.0) - volume * T::of(5.0 / self.loosest)).max(T::of(0.0)).min(one);
        Meridian {
            slope: scale * T::of(self.sin_friction / 3.0),
            height: scale * T::of(self.cohesion),
            flow: flow_scale * room * T::of(self.sin_dilatancy / 3.0),
        }
    }

    /// √J₂, and the cone in that deviator's direction.
    #[inline(always)]
    fn locate<T: Real>(&self, deviator: &Sym<T>, volume: T) -> (T, Meridian<T>) {
        let size = (deviator.norm_squared() * T::of(0.5)).sqrt().max(T::of(1e-10));
        let sin_lode = if self.kind == Strength::MohrCoulomb {
            lode_sine((*deviator * (T::of(1.0) / size)).determinant() * T::of(-1.5 * ROOT_3))
        } else {
            T::of(0.5)
        };
        (size, self.meridian(sin_lode, volume))
    }

    /// The return is radial, so the Lode angle stays. `volume` is what the soil has gained so far.
    #[inline(always)]
    pub fn restore<T: Real>(&self, trial: &Sym<T>, moduli: Moduli<T>, volume: T) -> Returned<T> {
        let zero = T::of(0.0);
        if self.is_elastic() {
            let strength = T::of(UNLIMITED);
            return Returned { stress: *trial, dilation: zero, opening: zero, strength };
        }
        let (sum, deviator) = (trial.trace(), trial.deviator());
        let (size, Meridian { slope, height, flow }) = self.locate(&deviator, volume);
        let Moduli { bulk, shear } = moduli;
        let (stiffness, excess) = (bulk * T::of(3.0), (size + slope * sum - height).max(zero));
        let relief = (excess * shear / (shear + stiffness * T::of(3.0) * slope * flow)).min(size);
        let dilation = relief / shear * flow * T::of(3.0);
        let dilated = sum - stiffness * dilation;
        let mut point = [dilated.min(T::of(self.tip)), size - relief, dilation];
        let capped = (T::of(self.clear[0]) - point[0]).max(point[0] - T::of(self.clear[1]));
        if let Some(caps) = &self.caps
            && capped.any_positive()
        {
            let [a, b, c] = point;
            let mut values = [a, b, c, sum, size, slope, height, flow, bulk, shear, volume];
            capped.amend(&mut values, |values| {
                let [a, b, c, sum, size, slope, height, flow, bulk, shear, volume] = *values;
                let (cone, moduli) = (Meridian { slope, height, flow }, Moduli { bulk, shear });
                let point = caps.restore(&cone, [sum, size], [a, b, c], moduli, volume);
                values[..3].copy_from_slice(&point);
            });
            point = [values[0], values[1], values[2]];
        }
        let [new_sum, new_size, dilation] = point;
        // As a change, so that a stress within the surface comes back to the bit.
        let lost = (deviator * ((size - new_size) / size)).shifted((sum - new_sum) / T::of(3.0));
        Returned {
            stress: *trial - lost,
            dilation,
            opening: ((sum - new_sum) / stiffness - dilation).max(zero),
            strength: (height - slope * new_sum).max(zero),
        }
    }
}
