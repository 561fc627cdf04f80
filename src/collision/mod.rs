//! Where shapes touch each other and the ground. Geometry only: no forces.

mod broad;
mod facet;
mod faceted;
mod footprint;
mod ground;
mod pair;
mod piece;
mod plate;
mod reduce;

pub(crate) use broad::{FORESIGHT, overlapping_pairs};
pub(crate) use ground::{Footing, GroundTouch, Stations, touch_ground};
pub(crate) use pair::PairFinder;

use crate::math::Vec3;

/// A place where two things touch, or soon may.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub point: Vec3,
    /// From the first thing, or the ground, to the second.
    pub normal: Vec3,
    /// Negative where they overlap.
    pub gap: f64,
}
