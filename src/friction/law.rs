//! What one contact's reaction may be, given its velocity. Both are a normal and two tangents.

use crate::math::{Mat3, Vec2, Vec3};
use nalgebra::Matrix2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Law {
    /// Signorini's condition and Coulomb's friction, in De Saxcé's form.
    Coulomb { friction: f64 },
    /// The same cone without his term, so that a sliding contact lifts off. It is convex.
    Associated { friction: f64 },
    /// A normal within bounds, and shear within `friction · max(normal, 0) + cohesion`.
    Disc { normal: [f64; 2], friction: f64, cohesion: f64 },
    /// Three rows, each within its bounds.
    Box([[f64; 2]; 3]),
}

/// A function that is zero where a law holds, and its derivatives.
#[derive(Clone, Copy)]
pub(super) struct Linearised {
    pub value: Vec3,
    pub by_reaction: Mat3,
    pub by_velocity: Mat3,
}

pub(super) fn tangential(vector: &Vec3) -> Vec2 {
    vector.yz()
}

pub(super) fn joined(normal: f64, tangential: &Vec2) -> Vec3 {
    Vec3::new(normal, tangential.x, tangential.y)
}

impl Law {
    pub const OPENING: [f64; 2] = [0.0, f64::INFINITY];

    /// The same law, with the normal taken first.
    pub(super) fn as_disc(self) -> Self {
        match self {
            Self::Coulomb { friction } => {
                Self::Disc { normal: Self::OPENING, friction, cohesion: 0.0 }
            }
            other => other,
        }
    }

    /// De Saxcé's modified velocity.
    #[inline]
    pub(super) fn modified(&self, velocity: &Vec3) -> Vec3 {
        match self {
            Self::Coulomb { friction } => {
                velocity + Vec3::x() * (friction * tangential(velocity).norm())
            }
            _ => *velocity,
        }
    }

    /// Its derivative.
    pub(super) fn modification(&self, velocity: &Vec3) -> Mat3 {
        let Self::Coulomb { friction } = self else { return Mat3::identity() };
        let slip = tangential(velocity).try_normalize(0.0).unwrap_or_default() * *friction;
        Mat3::identity() + Vec3::x() * joined(0.0, &slip).transpose()
    }

    /// Onto the reactions that it allows.
    #[inline]
    pub fn project(&self, trial: &Vec3) -> Vec3 {
        let (shear, clamp) =
            (tangential(trial), |value: f64, [least, most]: [f64; 2]| value.max(least).min(most));
        let size = shear.norm();
        let (normal, radius) = match *self {
            Self::Box(bounds) => return Vec3::from_fn(|row, _| clamp(trial[row], bounds[row])),
            Self::Disc { normal, friction, cohesion } => {
                let normal = clamp(trial.x, normal);
                (normal, friction * normal.max(0.0) + cohesion)
            }
            Self::Coulomb { friction } | Self::Associated { friction } => {
                let normal =
                    trial.x.max((trial.x + friction * size) / (1.0 + friction * friction)).max(0.0);
                (normal, friction * normal)
            }
        };
        joined(normal, &if size > radius { shear * (radius / size) } else { shear })
    }

    /// A derivative of that, which gave `projected`.
    pub(super) fn projection(&self, trial: &Vec3, projected: &Vec3) -> Mat3 {
        let inside = |value: f64, [least, most]: [f64; 2]| f64::from(least < value && value < most);
        let (size, kept) = (tangential(trial).norm(), tangential(projected).norm());
        let heading = tangential(trial).try_normalize(0.0).unwrap_or_default();
        let (normal, friction, is_limp) = match *self {
            Self::Box(bounds) => {
                return Mat3::from_diagonal(&Vec3::from_fn(|row, _| {
                    inside(trial[row], bounds[row])
                }));
            }
            Self::Disc { normal, friction, cohesion } => {
                let friction = if projected.x > 0.0 { friction } else { 0.0 };
                (Vec3::x() * inside(trial.x, normal), friction, friction + cohesion == 0.0)
            }
            Self::Coulomb { .. } | Self::Associated { .. } if projected.x == 0.0 => {
                return Mat3::zeros();
            }
            Self::Coulomb { friction } | Self::Associated { friction } if kept < size => (
                joined(1.0, &(heading * friction)) / (1.0 + friction * friction),
                friction,
                friction == 0.0,
            ),
            Self::Coulomb { friction } | Self::Associated { friction } => {
                (Vec3::x(), friction, friction == 0.0)
            }
        };
        let (rim, turning) = match () {
            () if is_limp => (Vec2::zeros(), Matrix2::zeros()),
            () if kept < size => (
                heading * friction,
                (Matrix2::identity() - heading * heading.transpose()) * (kept / size),
            ),
            () => (Vec2::zeros(), Matrix2::identity()),
        };
        let mut derivative = joined(1.0, &rim) * normal.transpose();
        let mut corner = derivative.fixed_view_mut::<2, 2>(1, 1);
        corner += turning;
        derivative
    }

    /// The reaction after a step of `length` against the velocity. Only a solution stays as it is.
    #[inline]
    pub(super) fn advance(&self, reaction: &Vec3, velocity: &Vec3, length: f64) -> Vec3 {
        self.project(&(reaction - self.modified(velocity) * length))
    }
}
