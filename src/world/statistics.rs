//! What a step did, and where its time went.

use std::time::Instant;

/// What one call of [`super::World::step`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepStatistics {
    /// Internal steps.
    pub substeps: u32,
    /// Of bodies, in the last internal step.
    pub contacts: u32,
    /// In the bodies' solve, in the last internal step.
    pub rows: u32,
    /// By the direct solver.
    pub factorizations: u32,
    /// Of Gauss–Seidel over the bodies' rows.
    pub sweeps: u32,
    /// Direct solves that did not end or were too large, and that a cheaper method finished.
    pub fallbacks: u32,
    /// Of the exact method.
    pub iterations: u32,
    /// Its solves that missed the tolerance, and went on with the best that they had.
    pub unsolved: u32,
    /// That are awake after the step.
    pub particles: u32,
    /// In the last internal step.
    pub particle_contacts: u32,
    /// The most bytes of its `real_time.memory` that the world has used at once, in any step.
    pub peak_memory: u64,
    /// Allocations, in any step, that did not fit there and came from the system.
    pub overflows: u64,
    /// Where the time went.
    pub times: StageTimes,
}

/// Seconds on the wall clock in each stage of a step, summed over its internal steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StageTimes {
    /// Cutting, converting, settling, sliding and compacting soil, and wheels' ruts.
    pub terrain: f64,
    /// Finding the bodies' contacts.
    pub contacts: f64,
    /// Building their rows.
    pub rows: f64,
    /// Solving those, with any implicit solids.
    pub solve: f64,
    /// The substeps of fast solids.
    pub solids: f64,
    /// Sorting particles, and finding their contacts.
    pub particle_search: f64,
    /// Solving those.
    pub particle_solve: f64,
    /// Moving the bodies, weighing loads, and sleep.
    pub integration: f64,
}

impl StageTimes {
    /// Each with its field's name.
    pub fn named(&self) -> impl ExactSizeIterator<Item = (&'static str, f64)> + use<> {
        [
            ("terrain", self.terrain),
            ("contacts", self.contacts),
            ("rows", self.rows),
            ("solve", self.solve),
            ("solids", self.solids),
            ("particle_search", self.particle_search),
            ("particle_solve", self.particle_solve),
            ("integration", self.integration),
        ]
        .into_iter()
    }
}

pub(super) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// The seconds since the last lap.
    pub fn lap(&mut self) -> f64 {
        let last = std::mem::replace(&mut self.0, Instant::now());
        (self.0 - last).as_secs_f64()
    }
}
