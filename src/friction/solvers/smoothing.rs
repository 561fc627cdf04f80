//! Path following: Newton's method on a Fischer–Burmeister function whose kinks are rounded, less and
//! less. It starts from nothing, and has no set of sticking contacts to get wrong.

use super::{fischer_burmeister, newton};
use crate::friction::search::Search;
use crate::math::Vec3;

/// The path is lost after this many steps at one smoothing.
const TRIES: u32 = 10;

pub(super) fn solve(search: &mut Search) {
    let (problem, count) = (search.problem, search.reactions.len() as f64);
    let energy =
        |(contact, free): (usize, &Vec3)| free.x.min(0.0).powi(2) * problem.step_length(contact);
    let first = problem.free.iter().enumerate().map(energy).sum::<f64>() / count;
    search.reactions.fill(Vec3::zeros());
    search.judge(0);
    let (mut smoothing, mut merits, mut tries) = (first, Vec::new(), 0);
    while !search.is_over() && tries < TRIES && smoothing > 1e-30 * first {
        let equation = |law: &_, reaction: &_, velocity: &_, length| {
            fischer_burmeister::equation(law, reaction, velocity, length, smoothing)
        };
        let Some(merit) = newton::step(search, &equation, &mut merits) else { return };
        tries += 1;
        if merit < 0.5 * smoothing * count {
            (smoothing, tries) = (smoothing / 10.0, 0);
            merits.clear();
        }
    }
}
