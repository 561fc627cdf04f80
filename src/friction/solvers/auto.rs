//! Gauss–Seidel is robust and slows down, and the proximal point method is quick and can get stuck.
//! They take turns, with more sweeps each time. If the first turn fails, path following gives a new start.

use super::{gauss_seidel, proximal, smoothing};
use crate::friction::search::{Patience, Search};

/// Newton steps in the first turn. From a good guess, a few do.
const FIRST_STEPS: u32 = 30;

pub(in crate::friction) fn solve(search: &mut Search) {
    let (mut patience, mut sweeps) =
        (Patience::new(6), search.problem.delassus.sweeps_for_a_solve());
    search.spend(sweeps, gauss_seidel::solve);
    search.spend(FIRST_STEPS, proximal::solve);
    if !search.is_over() {
        smoothing::solve(search);
    }
    search.return_to_best();
    while patience.lasts(search) {
        proximal::solve(search);
        search.return_to_best();
        sweeps = sweeps.saturating_mul(4);
        search.spend(sweeps, gauss_seidel::solve);
    }
}
