//! The return to a cap, in the plane of I₁ and √J₂. Both caps are ellipses that touch the cone.

use super::strength::Moduli;
use crate::soil::CapDef;
use serde::{Deserialize, Serialize};

/// The search halves its bracket at least every third time, so it always ends.
const MAX_ITERATIONS: usize = 100;
/// Of the cap's height.
const TOLERANCE: f64 = 1e-7;

/// The cone √J₂ = `height` − `slope` · I₁, and the slope of its plastic potential.
#[derive(Clone, Copy)]
pub(super) struct Meridian<T> {
    pub slope: T,
    pub height: T,
    pub flow: T,
}

/// (I₁ − `center`)² / `ratio`² + J₂ = `height`², which meets the cone where I₁ = `joint`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ellipse {
    pub center: f64,
    pub height: f64,
    pub ratio: f64,
    pub joint: f64,
}

impl Ellipse {
    /// The one whose compressive end is at `end`.
    pub fn compressive(cone: &Meridian<f64>, end: f64, ratio: f64) -> Self {
        let lean = cone.slope * ratio;
        let secant = (1.0 + lean * lean).sqrt();
        let height = (cone.height - cone.slope * end) / (lean + secant);
        let center = end + ratio * height;
        Self { center, height, ratio, joint: center + lean * ratio * height / secant }
    }

    /// The circle whose tensile end is at `end`.
    pub fn tensile(cone: &Meridian<f64>, end: f64) -> Self {
        let secant = (1.0 + cone.slope * cone.slope).sqrt();
        let height = (cone.height - cone.slope * end) / (secant - cone.slope);
        let center = end - height;
        Self { center, height, ratio: 1.0, joint: center + cone.slope * height / secant }
    }

    /// How far outside it a point is, over its height.
    fn excess(&self, [sum, size]: [f64; 2]) -> f64 {
        (((sum - self.center) / self.ratio).powi(2) + size * size).sqrt() / self.height - 1.0
    }

    /// The return to it while it stands still, with `share` of associated flow's change of volume.
    fn restore(&self, [sum, size]: [f64; 2], moduli: Moduli<f64>, share: f64) -> [f64; 2] {
        let rate = 9.0 * share * moduli.bulk / (moduli.shear * self.ratio * self.ratio);
        let keeping = |kept: f64| {
            let along = if rate > 0.0 { kept / (kept + rate * (1.0 - kept)) } else { 1.0 };
            [self.center + (sum - self.center) * along, size * kept]
        };
        keeping(find_root(1.0, 0.0, |kept| self.excess(keeping(kept))))
    }
}

/// Where `excess` falls to zero between `outside`, where it is positive, and `inside`.
fn find_root(outside: f64, inside: f64, excess: impl Fn(f64) -> f64) -> f64 {
    let (mut high, mut low) = ((outside, excess(outside)), (inside, excess(inside)));
    if high.1 <= 0.0 || low.1 >= 0.0 {
        return if high.1 <= 0.0 { outside } else { inside };
    }
    let (mut older, mut newer) = (low, high);
    for iteration in 1..=MAX_ITERATIONS {
        let secant = newer.0 - newer.1 * (newer.0 - older.0) / (newer.1 - older.1);
        let is_slow = iteration > 8 && iteration % 3 == 0;
        let is_between = (secant - high.0) * (secant - low.0) < 0.0;
        let at = if is_between && !is_slow { secant } else { (high.0 + low.0) / 2.0 };
        (older, newer) = (newer, (at, excess(at)));
        if newer.1.abs() < TOLERANCE || at == high.0 || at == low.0 {
            return at;
        }
        *(if newer.1 > 0.0 { &mut high } else { &mut low }) = newer;
    }
    low.0
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Caps(CapDef);

impl Caps {
    pub fn new(def: CapDef) -> Self {
        Self(def)
    }

    /// The compression cap of soil that has gained `volume` (Eq 19 of the paper).
    fn compressive(&self, cone: &Meridian<f64>, volume: f64) -> Ellipse {
        let CapDef { compression, ratio, max_compaction, hardening_rate, .. } = self.0;
        let mut end = -compression;
        if volume < 0.0 {
            end += (1.0 + volume / max_compaction).max(1e-300).ln() / hardening_rate;
        }
        Ellipse::compressive(cone, end, ratio)
    }

    fn tensile(&self, cone: &Meridian<f64>) -> Option<Ellipse> {
        self.0.tension.map(|end| Ellipse::tensile(cone, end))
    }

    /// The values of I₁ between which fresh soil yields on `cone`.
    pub fn joints(&self, cone: &Meridian<f64>) -> [f64; 2] {
        [self.compressive(cone, 0.0).joint, self.tensile(cone).map_or(f64::MAX, |cap| cap.joint)]
    }

    /// Moves the compression cap out until it holds a stress.
    pub fn enclose(&mut self, cone: &Meridian<f64>, sum: f64, size: f64) {
        let is_outside = |cap: Ellipse| sum < cap.joint && cap.excess([sum, size]) > 0.0;
        while is_outside(self.compressive(cone, 0.0)) {
            self.0.compression *= 1.01;
        }
    }

    /// I₁, √J₂ and the lasting change of volume. `on_cone` has those as if there were no caps.
    pub fn restore(
        &self,
        cone: &Meridian<f64>,
        trial: [f64; 2],
        on_cone: [f64; 3],
        moduli: Moduli<f64>,
        volume: f64,
    ) -> [f64; 3] {
        let gain = |sum: f64| (trial[0] - sum) / (3.0 * moduli.bulk);
        if let Some(cap) = self.tensile(cone).filter(|cap| on_cone[0] > cap.joint) {
            let [mut sum, mut size] = cap.restore(trial, moduli, 1.0);
            if sum < cap.joint {
                [sum, size] = [cap.joint, cone.height - cone.slope * cap.joint];
            }
            return [
                sum,
                size,
                (3.0 * cone.flow * (trial[1] - size) / moduli.shear).min(gain(sum)),
            ];
        }
        let cap = self.compressive(cone, volume);
        if on_cone[0] >= cap.joint {
            return on_cone;
        }
        if trial[0] <= cap.joint && cap.excess(trial) <= 0.0 {
            return [trial[0], trial[1], 0.0];
        }
        let [sum, size] = if trial[0] < cap.center {
            self.compact(cone, trial, moduli, volume)
        } else {
            // This side dilates, and at the joint just as the cone does.
            cap.restore(trial, moduli, cone.flow / cone.slope.max(f64::MIN_POSITIVE))
        };
        [sum, size, gain(sum)]
    }

    /// The return to a cap that hardens as it goes. The unknown is the new I₁.
    fn compact(
        &self,
        cone: &Meridian<f64>,
        [trial, size]: [f64; 2],
        Moduli { bulk, shear }: Moduli<f64>,
        volume: f64,
    ) -> [f64; 2] {
        let cap_at = |sum: f64| self.compressive(cone, volume - (sum - trial) / (3.0 * bulk));
        let excess = |sum: f64| {
            let cap = cap_at(sum);
            let beyond = (cap.center - sum).max(0.0);
            let flowed = (sum - trial) * shear * cap.ratio * cap.ratio / (9.0 * bulk);
            let kept = if flowed > 0.0 { beyond / (beyond + flowed) } else { 1.0 };
            cap.excess([cap.center - beyond, size * kept])
        };
        let densest = trial + 3.0 * bulk * (volume + self.0.max_compaction).max(0.0);
        let sum = find_root(trial, cap_at(trial).center.min(densest), excess);
        let cap = cap_at(sum);
        let room = cap.height.powi(2) - ((cap.center - sum).max(0.0) / cap.ratio).powi(2);
        let strength = room.max(0.0).sqrt().min(cone.height - cone.slope * sum);
        [sum, size.min(strength.max(0.0))]
    }
}
