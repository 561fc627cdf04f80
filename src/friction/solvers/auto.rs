//! Gauss–Seidel is robust and slows down, and the proximal point method is quick and can get stuck.
//! They take turns, with more sweeps each time.

use super::{gauss_seidel, proximal};
use crate::friction::search::{Patience, Search};

pub(in crate::friction) fn solve(search: &mut Search) {
    let (mut patience, mut sweeps) = (Patience::new(8), 10);
    while patience.lasts(search) {
        search.spend(sweeps, gauss_seidel::solve);
        proximal::solve(search);
        search.return_to_best();
        sweeps = sweeps.saturating_mul(4);
    }
}
