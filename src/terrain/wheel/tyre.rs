//! A tyre as a bed of springs on its rim, each in series with the column beneath it.

use super::bed::{Bearing, Bed, Tread};
use super::series::Power;

/// A tyre is taken to be deflected by at least this share of its radius.
const LEAST_DEFLECTION: f64 = 0.005;
const ITERATIONS: usize = 8;

pub(super) struct Tyre {
    /// Its pressure over how far it is pressed in (Pa/m).
    modulus: f64,
}

impl Tyre {
    /// One that has `stiffness` (N/m) on hard ground at that `deflection`.
    pub fn new(stiffness: f64, [radius, width]: [f64; 2], deflection: f64) -> Self {
        let chord = 2.0 * (2.0 * radius * deflection.max(LEAST_DEFLECTION * radius)).sqrt();
        Self { modulus: stiffness / (2.0 / 3.0 * chord * width) }
    }

    /// How the column of `tread` answers it, and how far it gives itself.
    pub fn bear(&self, bed: &Bed, power: &Power, tread: &mut Tread) -> (Bearing, f64) {
        let excess = |bearing: &Bearing, give: f64| bearing.pressure - self.modulus * give;
        // While the column does not yield, both are linear.
        let unloaded = bed.bear(power, 0.0, tread).stiffness;
        let mut give = tread.overlap * unloaded / (unloaded + self.modulus);
        let mut bearing = bed.bear(power, tread.overlap - give, tread);
        // Newton's method, kept within a bracket: the soil's pressure only falls as the tyre gives.
        let mut bracket = [0.0, tread.overlap];
        for _ in 0..ITERATIONS {
            let error = excess(&bearing, give);
            if error.abs() <= 1e-4 * bearing.pressure {
                break;
            }
            bracket[usize::from(error < 0.0)] = give;
            let guess = give + error / (self.modulus + bearing.slope);
            give = if (bracket[0]..bracket[1]).contains(&guess) {
                guess
            } else {
                (bracket[0] + bracket[1]) / 2.0
            };
            bearing = bed.bear(power, tread.overlap - give, tread);
        }
        let [stiffness, slope] =
            [bearing.stiffness, bearing.slope].map(|it| 1.0 / (1.0 / it + 1.0 / self.modulus));
        (Bearing { pressure: self.modulus * give, stiffness, slope, ..bearing }, give)
    }
}
