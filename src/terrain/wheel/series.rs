//! A power and an exponential whose arguments change little, by series where those are good to
//! 10⁻⁸. Every tread takes both in every step, and the library's would be a third of its time.

use serde::{Deserialize, Serialize};

/// The greatest arguments of the two series.
const NEAR: f64 = 0.09;
const SHORT: f64 = 0.4;

/// The last power that was taken in full: the reciprocal of its base, and its value.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Anchor([f64; 2]);

/// Raises positive numbers to one exponent, which is within ±2.
#[derive(Clone, Copy)]
pub(super) struct Power {
    exponent: f64,
    binomials: [f64; 8],
}

impl Power {
    pub fn new(exponent: f64) -> Self {
        let mut binomials = [1.0; 8];
        for order in 1..8 {
            binomials[order] = binomials[order - 1] * ((exponent + 1.0) / order as f64 - 1.0);
        }
        Self { exponent, binomials }
    }

    /// `anchor` must be new, or be of this exponent.
    #[inline]
    pub fn of(&self, base: f64, anchor: &mut Anchor) -> f64 {
        let Anchor([reciprocal, value]) = *anchor;
        let excess = base * reciprocal - 1.0;
        if excess.abs() < NEAR {
            return value * polynomial(&self.binomials, excess);
        }
        *anchor = Anchor([1.0 / base, base.powf(self.exponent)]);
        anchor.0[1]
    }
}

/// (1 − e⁻ˣ) / x, where x is not negative.
#[inline]
pub(super) fn mean_decay(x: f64) -> f64 {
    const TERMS: [f64; 8] = [
        1.0,
        -0.5,
        1.0 / 6.0,
        -1.0 / 24.0,
        1.0 / 120.0,
        -1.0 / 720.0,
        1.0 / 5040.0,
        -1.0 / 40320.0,
    ];
    if x < SHORT { polynomial(&TERMS, x) } else { (1.0 - (-x).exp()) / x }
}

/// By Estrin's scheme, whose terms do not wait for each other.
#[inline]
fn polynomial(&[a, b, c, d, e, f, g, h]: &[f64; 8], x: f64) -> f64 {
    let square = x * x;
    (a + b * x + (c + d * x) * square) + (e + f * x + (g + h * x) * square) * (square * square)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn series_agree_with_the_library() {
        for exponent in [-0.95, -0.5, 0.0, 0.1, 2.0] {
            let (power, mut anchor) = (Power::new(exponent), Anchor::default());
            for step in 0..2000 {
                let base = 1e-4 * 1.007_f64.powi(1000 - i32::abs(1000 - step));
                assert!((power.of(base, &mut anchor) / base.powf(exponent) - 1.0).abs() < 1e-8);
            }
        }
        for x in (0..300).map(|step| 1e-12 * 1.12_f64.powi(step)) {
            assert!((mean_decay(x) * x / -(-x).exp_m1() - 1.0).abs() < 1e-8, "{x}");
        }
    }
}
