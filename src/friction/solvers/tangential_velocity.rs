//! A fixed point on the sizes of the slips (Acary, Cadoux, Lemaréchal and Malick 2011): each round
//! takes De Saxcé's term from the last one, which leaves a convex problem on the cones.

use super::convex;
use crate::friction::law::Law;
use crate::friction::problem::Problem;
use crate::friction::search::{Patience, Search};
use crate::math::Vec3;

pub(in crate::friction) fn solve(search: &mut Search) {
    let (mut patience, whole) = (Patience::new(30), search.problem);
    let associated = |law: &Law| match *law {
        Law::Coulomb { friction } => Law::Associated { friction },
        other => other,
    };
    let laws: Vec<_> = whole.laws.iter().map(associated).collect();
    while patience.lasts(search) {
        let lifted = |(contact, velocity): (usize, &Vec3)| {
            whole.free[contact] + (whole.laws[contact].modified(velocity) - velocity)
        };
        let free: Vec<_> = search.velocities.iter().enumerate().map(lifted).collect();
        convex::minimise(search, Problem { laws: &laws, free: &free, ..whole });
    }
}
