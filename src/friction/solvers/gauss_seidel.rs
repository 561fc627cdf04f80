//! Nonsmooth Gauss–Seidel (Moreau 1994, Jean and Touzot 1988): each contact in turn is solved exactly.

use crate::friction::one_contact::OneContact;
use crate::friction::search::Search;
use crate::math::Mat3;

/// Judging costs as much as a sweep, so it waits for this share of the sweeps so far.
const UNJUDGED: u32 = 8;

pub(in crate::friction) fn solve(search: &mut Search) {
    let problem = search.problem;
    let own = |(contact, block): (usize, &Mat3)| {
        let block = block + Mat3::identity() * problem.softness(contact);
        let is_regular = block.determinant() > 1e-14 * block.diagonal().product();
        [block, block.try_inverse().filter(|_| is_regular).unwrap_or_default()]
    };
    let (blocks, mut done): (Vec<_>, _) =
        (problem.diagonal.iter().enumerate().map(own).collect(), 0);
    while !search.is_over() {
        let count = (1 + done / UNJUDGED).min(100).min(search.iterations_left());
        problem.delassus.sweep(&mut search.reactions, count, &mut |contact, reaction, product| {
            let [delassus, inverse] = &blocks[contact];
            let free = product + problem.free[contact] - problem.diagonal[contact] * reaction;
            OneContact { delassus, inverse, free }.solve(&problem.laws[contact], reaction)
        });
        search.judge(count);
        done += count;
    }
}
