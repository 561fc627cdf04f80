//! Alternating optimisation (Panagiotopoulos 1975): the normal reactions with the shear held, and
//! then the shear with those held.

use super::convex;
use crate::friction::law::Law;
use crate::friction::problem::Problem;
use crate::friction::search::{Patience, Search};
use crate::math::Vec3;

pub(in crate::friction) fn solve(search: &mut Search) {
    let mut patience = Patience::new(100);
    while patience.lasts(search) {
        for holds_shear in [true, false] {
            let half = |(law, reaction): (&Law, &Vec3)| match law.as_disc() {
                Law::Disc { normal, .. } if holds_shear => {
                    Law::Box([normal, [reaction.y; 2], [reaction.z; 2]])
                }
                Law::Disc { friction, cohesion, .. } => {
                    Law::Disc { normal: [reaction.x; 2], friction, cohesion }
                }
                other => other,
            };
            let laws: Vec<_> =
                search.problem.laws.iter().zip(&search.reactions).map(half).collect();
            convex::minimise(search, Problem { laws: &laws, ..search.problem });
        }
    }
}
