//! Semismooth Newton on the natural map: r − P(r − ρ û) = 0.

use super::newton;
use crate::friction::law::{Law, Linearised};
use crate::friction::search::Search;
use crate::math::{Mat3, Vec3};

pub(in crate::friction) fn solve(search: &mut Search) {
    newton::solve(search, &equation);
}

pub(super) fn equation(law: &Law, reaction: &Vec3, velocity: &Vec3, length: f64) -> Linearised {
    let trial = reaction - law.modified(velocity) * length;
    let projected = law.project(&trial);
    let projection = law.projection(&trial, &projected);
    Linearised {
        value: reaction - projected,
        by_reaction: Mat3::identity() - projection,
        by_velocity: projection * law.modification(velocity) * length,
    }
}
