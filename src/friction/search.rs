//! What every solver works on: the present reactions, the best so far, and the effort that is left.

use super::lu::Lu;
use super::problem::Problem;
use crate::math::Vec3;

/// A solver. It starts from the search's reactions, and returns when the search is over or it is stuck.
pub(super) type Method = fn(&mut Search);

pub(super) struct Search<'a> {
    pub problem: Problem<'a>,
    pub reactions: Vec<Vec3>,
    /// Of the reactions as they were last judged, and their error.
    pub velocities: Vec<Vec3>,
    pub error: f64,
    pub best: Vec<Vec3>,
    pub least_error: f64,
    /// The error that is small enough.
    pub goal: f64,
    pub iterations: u32,
    pub limit: u32,
    pub lu: &'a mut Lu,
}

impl<'a> Search<'a> {
    pub fn new(
        problem: Problem<'a>,
        start: &[Vec3],
        goal: f64,
        limit: u32,
        lu: &'a mut Lu,
    ) -> Self {
        let (reactions, velocities, best) = (start.to_vec(), start.to_vec(), start.to_vec());
        let (error, least_error) = (f64::INFINITY, f64::INFINITY);
        let mut search = Self {
            problem,
            reactions,
            velocities,
            error,
            best,
            least_error,
            goal,
            iterations: 0,
            limit,
            lu,
        };
        search.judge(0);
        search
    }

    pub fn is_over(&self) -> bool {
        self.least_error <= self.goal || self.iterations >= self.limit || !self.error.is_finite()
    }

    pub fn iterations_left(&self) -> u32 {
        self.limit.saturating_sub(self.iterations)
    }

    /// Takes in the reactions that so many more `iterations` have given.
    pub fn judge(&mut self, iterations: u32) {
        self.iterations += iterations;
        self.problem.find_velocities(&self.reactions, &mut self.velocities);
        self.error = self.problem.error(&self.reactions, &self.velocities);
        if self.error < self.least_error {
            self.least_error = self.error;
            self.best.clone_from(&self.reactions);
        }
    }

    pub fn return_to_best(&mut self) {
        self.reactions.clone_from(&self.best);
        self.judge(0);
    }

    /// Runs `method` for at most that many `iterations`.
    pub fn spend(&mut self, iterations: u32, method: Method) {
        let limit = self.limit;
        self.limit = self.iterations + iterations.min(self.iterations_left());
        method(self);
        self.limit = limit;
    }

    /// Moves the reactions to the best that `method` finds for another problem on the same W, with
    /// a `share` of the present error as its goal. Returns whether that was reached, and in how many iterations.
    pub fn solve_part(
        &mut self,
        part: Problem,
        share: f64,
        limit: u32,
        method: Method,
    ) -> (bool, u32) {
        let limit = limit.min(self.iterations_left());
        let mut inner = Search::new(part, &self.reactions, 0.0, limit, self.lu);
        inner.goal = (share * inner.error).max(self.goal / 4.0);
        method(&mut inner);
        let outcome = (inner.least_error <= inner.goal, inner.iterations);
        self.reactions = inner.best;
        self.judge(outcome.1.max(1).min(limit));
        outcome
    }
}

/// Says when a solver has gone for some rounds without getting anywhere.
pub(super) struct Patience {
    rounds: u32,
    left: u32,
    mark: f64,
}

impl Patience {
    pub fn new(rounds: u32) -> Self {
        Self { rounds, left: rounds, mark: f64::INFINITY }
    }

    /// Whether to go on for another round.
    pub fn lasts(&mut self, search: &Search) -> bool {
        if search.least_error < 0.7 * self.mark {
            (self.mark, self.left) = (search.least_error, self.rounds);
        }
        self.left = self.left.saturating_sub(1);
        self.left > 0 && !search.is_over()
    }
}
