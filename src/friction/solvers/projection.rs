//! What the projection methods share: a step whose length adapts by Khobotov's rule.

use crate::friction::problem::Problem;
use crate::friction::search::Search;
use crate::math::Vec3;

/// A step is taken if the velocities change by less than the second of these times as much as the
/// reactions, and the next is longer if by less than the first.
const CHANGES: [f64; 2] = [0.3, 0.9];
const SHRINKING: f64 = 2.0 / 3.0;

/// The reactions one step on, and their velocities.
pub(super) struct Trial {
    /// Of each contact's own step length.
    pub share: f64,
    pub reactions: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    is_short: bool,
}

/// Moves each reaction against its modified velocity, by a `share` of its step length.
pub(super) fn advance(problem: &Problem, reactions: &mut [Vec3], velocities: &[Vec3], share: f64) {
    for (contact, reaction) in reactions.iter_mut().enumerate() {
        *reaction = problem.laws[contact].advance(
            reaction,
            &velocities[contact],
            share * problem.step_length(contact),
        );
    }
}

impl Trial {
    pub fn new(search: &Search) -> Self {
        Self {
            share: 1.0,
            reactions: search.reactions.clone(),
            velocities: search.velocities.clone(),
            is_short: false,
        }
    }

    pub fn take(&mut self, Search { problem, reactions, velocities, .. }: &Search) {
        if self.is_short {
            self.share = (self.share / SHRINKING).min(1e6);
        }
        for _ in 0..100 {
            self.reactions.clone_from(reactions);
            advance(problem, &mut self.reactions, velocities, self.share);
            problem.find_velocities(&self.reactions, &mut self.velocities);
            let (mut pushed, mut moved) = (f64::MIN_POSITIVE, 0.0);
            for (contact, law) in problem.laws.iter().enumerate() {
                let length = problem.step_length(contact);
                pushed += (self.reactions[contact] - reactions[contact]).norm_squared() / length;
                moved += (law.modified(&self.velocities[contact])
                    - law.modified(&velocities[contact]))
                .norm_squared()
                    * length;
            }
            let change = self.share * (moved / pushed).sqrt();
            self.is_short = change < CHANGES[0];
            if change <= CHANGES[1] {
                return;
            }
            self.share *= SHRINKING;
        }
    }
}
