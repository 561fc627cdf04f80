//! Semismooth Newton on Fischer and Burmeister's function for the second-order cone:
//! x + y − √(x² + y²) = 0, in its Jordan algebra (Fukushima, Luo and Tseng 2001).

use super::{natural_map, newton};
use crate::friction::law::{Law, Linearised, joined, tangential};
use crate::friction::search::Search;
use crate::math::{Mat3, Vec3};

pub(in crate::friction) fn solve(search: &mut Search) {
    newton::solve(search, &|law, reaction, velocity, length| {
        equation(law, reaction, velocity, length, 0.0)
    });
}

/// The matrix that multiplies by `it`.
fn arrow(it: &Vec3) -> Mat3 {
    Mat3::new(it.x, it.y, it.z, it.y, it.x, 0.0, it.z, 0.0, it.x)
}

/// With no eigenvalue beneath `least`.
fn root(square: &Vec3, least: f64) -> Vec3 {
    let size = tangential(square).norm();
    let [low, high] = [square.x - size, square.x + size].map(|it| it.max(least * least).sqrt());
    joined((high + low) / 2.0, &(tangential(square) / (high + low).max(f64::MIN_POSITIVE)))
}

/// Other laws than Coulomb's with friction have no such cone, and take the natural map.
///
/// With a `smoothing`, it has no kinks, and its zero is where a reaction times its velocity is that.
pub(super) fn equation(
    law: &Law,
    reaction: &Vec3,
    velocity: &Vec3,
    length: f64,
    smoothing: f64,
) -> Linearised {
    let Law::Coulomb { friction: friction @ 1e-6.. } = *law else {
        return natural_map::equation(law, reaction, velocity, length);
    };
    let scales = [Vec3::new(friction, 1.0, 1.0), Vec3::new(1.0, friction, friction) * length]
        .map(|it| Mat3::from_diagonal(&it));
    let (x, y) = (scales[0] * reaction, scales[1] * law.modified(velocity));
    let square = arrow(&x) * x + arrow(&y) * y + Vec3::x() * (2.0 * friction * smoothing * length);
    // The root has no derivative on the cone, so one is taken just inside it.
    let inverse = arrow(&root(&square, 1e-8 * square.x.sqrt())).try_inverse().unwrap_or_default();
    let by = |it: &Vec3| Mat3::identity() - inverse * arrow(it);
    Linearised {
        value: x + y - root(&square, 0.0),
        by_reaction: by(&x) * scales[0],
        by_velocity: by(&y) * scales[1] * law.modification(velocity),
    }
}
