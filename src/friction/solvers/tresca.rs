//! A fixed point on Tresca's thresholds (Haslinger): each round bounds shear by the last one's normal
//! reactions, which leaves a convex problem.

use super::convex;
use crate::friction::law::Law;
use crate::friction::problem::Problem;
use crate::friction::search::{Patience, Search};
use crate::math::Vec3;

pub(in crate::friction) fn solve(search: &mut Search) {
    let mut patience = Patience::new(30);
    while patience.lasts(search) {
        let threshold = |(law, reaction): (&Law, &Vec3)| match law.as_disc() {
            Law::Disc { normal, friction, cohesion } => Law::Disc {
                normal,
                friction: 0.0,
                cohesion: cohesion + friction * reaction.x.max(0.0),
            },
            other => other,
        };
        let laws: Vec<_> =
            search.problem.laws.iter().zip(&search.reactions).map(threshold).collect();
        convex::minimise(search, Problem { laws: &laws, ..search.problem });
    }
}
