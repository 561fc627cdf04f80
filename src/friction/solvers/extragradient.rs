//! Korpelevich's extragradient method: r ← P(r − ρ û(P(r − ρ û(r)))).

use super::projection::{Trial, advance};
use crate::friction::search::Search;

pub(in crate::friction) fn solve(search: &mut Search) {
    let mut trial = Trial::new(search);
    while !search.is_over() {
        trial.take(search);
        advance(&search.problem, &mut search.reactions, &trial.velocities, trial.share);
        search.judge(1);
    }
}
