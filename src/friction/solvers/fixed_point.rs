//! Fixed-point iterations with projection: r ← P(r − ρ û(r)).

use super::projection::Trial;
use crate::friction::search::Search;

pub(in crate::friction) fn solve(search: &mut Search) {
    let mut trial = Trial::new(search);
    while !search.is_over() {
        trial.take(search);
        search.reactions.clone_from(&trial.reactions);
        search.judge(1);
    }
}
