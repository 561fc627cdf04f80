//! The proximal point method (Moreau 1965, Rockafellar 1976): each round solves a problem whose
//! contacts are softened about their present reactions, which is regular however singular W is.

use super::alart_curnier;
use crate::friction::problem::Problem;
use crate::friction::search::{Patience, Search};

/// The least softening, and the greatest.
const SOFTENINGS: [f64; 2] = [1e-10, 10.0];
/// A round is solved to this share of its first error, in at most this many Newton steps. The
/// easier that is, the less the next is softened.
const SHARE: f64 = 0.1;
const STEPS: u32 = 8;

pub(in crate::friction) fn solve(search: &mut Search) {
    let (mut patience, mut softening) = (Patience::new(12), 1e-2);
    while patience.lasts(search) {
        let (whole, start) = (search.problem, search.reactions.clone());
        let anchored = |contact: usize| {
            whole.free[contact] - start[contact] * softening * whole.mobility(contact)
        };
        let free: Vec<_> = (0..start.len()).map(anchored).collect();
        let part = Problem { free: &free, softening: whole.softening + softening, ..whole };
        let (is_solved, steps) = search.solve_part(part, SHARE, STEPS, alart_curnier::solve);
        softening *= match (is_solved, steps) {
            (true, ..=2) => 0.1,
            (true, _) => 0.5,
            (false, _) => 5.0,
        };
        softening = softening.clamp(SOFTENINGS[0], SOFTENINGS[1]);
    }
}
