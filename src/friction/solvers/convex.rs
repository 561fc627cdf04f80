//! What the optimisation methods share: the solution of their convex parts.

use super::{gauss_seidel, proximal};
use crate::friction::problem::Problem;
use crate::friction::search::Search;

/// A part need only be solved to this share of its first error, since the next round changes it.
const SHARE: f64 = 0.01;
const LIMIT: u32 = 200;

pub(super) fn minimise(search: &mut Search, part: Problem) {
    search.solve_part(part, SHARE, LIMIT, |search| {
        search.spend(20, gauss_seidel::solve);
        proximal::solve(search);
    });
}
