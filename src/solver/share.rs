//! A row's side of the nodal method: a point on its own law, and how hard it draws the nodes there.
//!
//! A contact's penalty is its impulse over its slack, as in an interior-point method: high where
//! it bears or sticks, and low where it is open or slides. The constants below only bound that
//! ratio. They change how fast the method converges, and not what to.

use super::problem::Projection;
use super::system::Term;
use crate::parallel::Real;

/// Added to a contact's opening speed and to its slip (m/s), so that it can still let go quickly.
const LEAST_OPENING: f64 = 0.01;
const LEAST_SLIP: f64 = 0.02;
/// A contact without load counts as stopping its own mass from these speeds (m/s): open, closed
/// and sliding.
const UNLOADED: [f64; 3] = [0.01, 0.1, 0.003];
/// The penalty of any other row at its bound, and the most within them, over its own mass. These
/// rows are few, so they switch outright, as in pivoting.
const SWITCHED: [f64; 2] = [1e-6, 1e9];
/// Errors in a contact's speed (m/s), and in its impulse as a share of the largest.
const NEGLIGIBLE: f64 = 1e-4;
const FAIR: f64 = 3e-3;
const GROSS: f64 = 0.3;

/// How far the nodes' motion is from the rows' laws.
#[derive(Clone, Copy, Default)]
pub(super) struct Misfit {
    /// Of contacts: the worst error in a speed and in an impulse, and the largest impulse.
    speed: f64,
    impulse: f64,
    scale: f64,
    /// Whether any other row has met or left a bound.
    switched: bool,
    /// Of an implicit medium's stresses, as a share of their size.
    pub medium: f64,
}

impl Misfit {
    pub fn is_negligible(&self) -> bool {
        self.is_within(NEGLIGIBLE)
    }

    /// Whether it is not worth a dear factorisation.
    pub fn is_fair(&self) -> bool {
        self.is_within(FAIR)
    }

    pub fn is_gross(&self) -> bool {
        !self.is_within(GROSS)
    }

    fn is_within(&self, error: f64) -> bool {
        !self.switched && self.speed.max(self.medium) <= error && self.impulse <= error * self.scale
    }
}

#[derive(Clone, Copy)]
pub(super) struct Share {
    /// Its rate if no row acted.
    free_rate: f64,
    /// A rate and an impulse that its law allows together.
    rate: f64,
    pub impulse: f64,
    /// Impulse per rate, with which the nodes are drawn to that point.
    pub penalty: f64,
    /// Of a row with bounds: the rate that an impulse moves that point by.
    give: f64,
    /// The rate that the nodes last had, and the impulse that they got.
    actual: f64,
    pub given: f64,
    /// Whether the penalty is that of a row within its bounds.
    holds: bool,
}

impl Share {
    /// A row that holds, with the one penalty that makes its law exact in a single solve.
    #[inline(always)]
    pub fn new(term: &Term, present_rate: f64, free_rate: f64) -> Self {
        Self {
            free_rate,
            rate: term.target,
            impulse: 0.0,
            penalty: if term.mobility > 0.0 { 1.0 / term.softness } else { 0.0 },
            give: 0.0,
            actual: present_rate,
            given: 0.0,
            holds: true,
        }
    }

    /// Its part of the right side.
    #[inline(always)]
    pub fn demand(&self) -> f64 {
        self.impulse + self.penalty * (self.rate - self.free_rate)
    }

    /// Takes what a solve added to its rate.
    #[inline(always)]
    pub fn observe(&mut self, gain: f64) {
        self.actual = self.free_rate + gain;
        self.given = self.impulse + self.penalty * (self.rate - self.actual);
    }

    /// By how much `rate` exceeds what the law asks for at the present impulse.
    #[inline(always)]
    fn slack(&self, term: &Term, rate: f64) -> f64 {
        rate + term.softness * self.impulse - term.target
    }

    /// The impulse that would move it to its law, bounds aside.
    #[inline(always)]
    fn trial(&self, term: &Term) -> f64 {
        self.impulse - self.penalty * self.slack(term, self.actual)
    }

    #[inline(always)]
    fn accept(&mut self, impulse: f64) {
        self.rate = self.actual + (impulse - self.impulse) * self.give;
        self.impulse = impulse;
    }

    #[inline(always)]
    fn project(&mut self, term: &Term) {
        self.accept(Real::min(Real::max(self.trial(term), term.bounds[0]), term.bounds[1]));
    }

    #[inline(always)]
    fn set_penalty(&mut self, term: &Term, penalty: f64) {
        (self.penalty, self.give) = (penalty, 1.0 / penalty - term.softness);
    }

    #[inline(always)]
    fn is_inside(&self, term: &Term) -> bool {
        term.bounds[0] < self.impulse && self.impulse < term.bounds[1]
    }
}

/// The rows of a block that has bounds.
pub(super) struct Shares<'a> {
    pub shares: &'a mut [Share],
    pub terms: &'a [Term],
    pub projection: Projection,
    pub duration: f64,
}

impl Shares<'_> {
    /// Of a cone, from its normal impulse.
    #[inline(always)]
    fn shear_limit(&self) -> Option<f64> {
        let Projection::Cone { friction, cohesion, .. } = self.projection else { return None };
        Some(friction * Real::max(self.shares[0].impulse, 0.0) + cohesion * self.duration)
    }

    /// Starts from the last impulses and the present rates.
    pub fn guess(&mut self) {
        for (share, term) in self.shares.iter_mut().zip(self.terms) {
            share.impulse = term.impulse;
            let (slack, [lower, upper]) = (share.slack(term, share.actual), term.bounds);
            let near = 1e-6 * term.impulse.abs();
            let at_lower = term.impulse <= lower + near && (slack > 0.0 || lower == upper);
            let at_upper = term.impulse >= upper - near && slack < 0.0;
            share.holds = !at_lower && !at_upper;
            share.rate = if share.holds { share.actual - slack } else { share.actual };
        }
        if let Some(limit) = self.shear_limit() {
            let shear = (self.shares[1].impulse.powi(2) + self.shares[2].impulse.powi(2)).sqrt();
            for share in self.shares[1..].iter_mut().filter(|_| shear >= 0.99 * limit) {
                share.rate = share.actual;
                share.impulse *= if shear > limit { limit / shear } else { 1.0 };
            }
        }
        self.tune();
    }

    /// Moves the rows to the points of their laws that are nearest to what the nodes did.
    #[inline(always)]
    pub fn project(&mut self, misfit: &mut Misfit) {
        self.shares[0].project(&self.terms[0]);
        let (Some(limit), [normal, along, across], [_, first, second]) =
            (self.shear_limit(), &mut *self.shares, self.terms)
        else {
            for (index, (share, term)) in self.shares.iter_mut().zip(self.terms).enumerate() {
                if index > 0 {
                    share.project(term);
                }
                misfit.switched |= share.holds != share.is_inside(term);
            }
            return;
        };
        let shear = [along.trial(first), across.trial(second)];
        let square = shear[0] * shear[0] + shear[1] * shear[1];
        let kept = if square > limit * limit { limit / square.sqrt() } else { 1.0 };
        along.accept(shear[0] * kept);
        across.accept(shear[1] * kept);
        let (mut speed, mut impulse) = (0.0, 0.0);
        for share in [&*normal, &*along, &*across] {
            speed = Real::max((share.rate - share.actual).abs(), speed);
            impulse = Real::max((share.given - share.impulse).abs(), impulse);
        }
        misfit.scale = Real::max(normal.impulse, misfit.scale);
        misfit.speed = Real::max(speed, misfit.speed);
        misfit.impulse = Real::max(impulse, misfit.impulse);
    }

    /// Sets the penalties from the states that the rows have come to.
    pub fn retune(&mut self) {
        for (share, term) in self.shares.iter_mut().zip(self.terms) {
            share.holds = share.is_inside(term);
        }
        self.tune();
    }

    /// No penalty is above the row's own stiffness, at which one solve is exact.
    fn tune(&mut self) {
        let mass = |term: &Term| 1.0 / (term.mobility + term.softness).max(1e-30);
        let (Some(limit), [normal, along, across], [own, first, second]) =
            (self.shear_limit(), &mut *self.shares, self.terms)
        else {
            for (share, term) in self.shares.iter_mut().zip(self.terms) {
                let wanted = SWITCHED[usize::from(share.holds)] * mass(term);
                share.set_penalty(term, wanted.min(1.0 / term.softness));
            }
            return;
        };
        let opening = normal.slack(own, normal.rate).abs();
        let load = normal.impulse.abs() + UNLOADED[usize::from(normal.holds)] * mass(own);
        normal.set_penalty(own, (load / (opening + LEAST_OPENING)).min(1.0 / own.softness));
        let slip = (along.slack(first, along.rate).powi(2)
            + across.slack(second, across.rate).powi(2))
        .sqrt();
        let grip = limit + UNLOADED[2] * mass(first).min(mass(second));
        // One penalty for both rows, or sliding friction would not oppose the slip.
        let penalty =
            (grip / (slip + opening + LEAST_SLIP)).min(1.0 / first.softness.max(second.softness));
        along.set_penalty(first, penalty);
        across.set_penalty(second, penalty);
    }
}
