//! How long a run's steps are, and which of them get a row.

/// A difference of less than this share of a step is rounding.
const ROUNDING: f64 = 1e-6;

pub struct Schedule {
    pub steps: u64,
    step: f64,
    /// Shorter than the others if the duration is not a whole number of steps.
    last_step: f64,
    /// At least 1, and not always whole.
    steps_per_row: f64,
}

impl Schedule {
    pub fn new(duration: f64, step: f64, interval: Option<f64>) -> Self {
        let steps = (duration / step - ROUNDING).ceil().max(0.0);
        let rest = duration - (steps - 1.0) * step;
        Self {
            steps: steps as u64,
            step,
            last_step: if rest < step * (1.0 - ROUNDING) { rest } else { step },
            steps_per_row: interval.map_or(1.0, |interval| (interval / step).max(1.0)),
        }
    }

    /// How many of its steps end at `elapsed` (s), if any do.
    pub fn steps_within(&self, elapsed: f64) -> Option<u64> {
        let done = (elapsed / self.step).round();
        let end = (self.steps as f64 - 1.0) * self.step + self.last_step;
        let is_near = |time: f64| (time - elapsed).abs() < 1e3 * ROUNDING * self.step;
        let whole = (done <= self.steps as f64 && is_near(done * self.step)).then_some(done as u64);
        is_near(end).then_some(self.steps).or(whole.filter(|&done| done < self.steps))
    }

    /// Of the step that follows `done` steps (s).
    pub fn length(&self, done: u64) -> f64 {
        if done + 1 == self.steps { self.last_step } else { self.step }
    }

    /// Rows are at the start, at the first step that reaches each interval, and at the end.
    pub fn has_row(&self, done: u64) -> bool {
        done == 0 || done == self.steps || self.intervals(done) > self.intervals(done - 1)
    }

    /// How many rows there are, to within one.
    pub fn rows(&self) -> u64 {
        self.intervals(self.steps) + 1
    }

    fn intervals(&self, done: u64) -> u64 {
        ((done as f64 + ROUNDING) / self.steps_per_row) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::Schedule;

    #[test]
    fn a_whole_number_of_steps_are_all_the_scenes_own() {
        for (duration, step, steps) in [(16.0, 1.0 / 60.0, 960), (0.8, 0.01, 80), (0.3, 0.1, 3)] {
            let schedule = Schedule::new(duration, step, None);
            assert_eq!(schedule.steps, steps);
            assert!(
                (0..=steps).all(|done| schedule.length(done) == step && schedule.has_row(done))
            );
        }
    }

    #[test]
    fn the_last_step_is_cut_to_end_on_time() {
        let schedule = Schedule::new(0.625, 0.25, None);
        assert_eq!((schedule.steps, schedule.length(1), schedule.length(2)), (3, 0.25, 0.125));
    }

    #[test]
    fn rows_follow_an_interval_that_is_no_multiple_of_the_step() {
        let schedule = Schedule::new(1.1, 0.1, Some(0.25));
        let rows: Vec<_> = (0..=schedule.steps).filter(|&done| schedule.has_row(done)).collect();
        assert_eq!(rows, [0, 3, 5, 8, 10, 11]);
    }
}
