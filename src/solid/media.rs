//! A world's solids, as the solver steps them.

use super::Solid;
use crate::id::Arena;
use crate::math::Mat3;
use crate::parallel::Pool;
use crate::solver::{Medium, Point, Problem, Vec6};
use std::time::Instant;

pub(crate) struct Media<'a> {
    solids: &'a mut Arena<Solid>,
    pool: &'a Pool,
    simd: bool,
    /// What the fast ones' substeps have taken.
    pub seconds: f64,
}

impl Solid {
    /// How many substeps the fast path takes for `step`.
    fn substeps(&self, step: f64) -> u32 {
        (step / self.scheme.substep * (1.0 - 1e-6)).ceil().max(1.0) as u32
    }

    /// The accelerations that bring touched particles to the velocities that the solver found.
    fn take_velocities(&mut self, problem: &Problem, step: f64) {
        for &(slot, point) in &self.work.rows.points {
            let gain = problem.point_velocity(point) - self.particles.velocities.vector(slot);
            self.particles.accelerations.set_vector(slot, gain / step);
        }
    }
}

impl<'a> Media<'a> {
    pub fn new(solids: &'a mut Arena<Solid>, pool: &'a Pool, simd: bool) -> Self {
        Self { solids, pool, simd, seconds: 0.0 }
    }

    fn implicit(&mut self) -> impl Iterator<Item = &mut Solid> {
        self.solids.values_mut().filter(|solid| solid.is_implicit() && !solid.awake.is_empty())
    }
}

impl Medium for Media<'_> {
    fn substeps(&self, step: f64) -> u32 {
        let touched = self.solids.values().filter(|solid| !solid.work.rows.points.is_empty());
        touched.map(|solid| solid.substeps(step)).max().unwrap_or(1)
    }

    fn is_implicit(&self) -> bool {
        self.solids.values().any(|solid| solid.is_implicit() && !solid.awake.is_empty())
    }

    fn begin(&mut self, problem: &mut Problem, step: f64) {
        for Solid { particles, work, .. } in self.solids.values() {
            for &(slot, point) in &work.rows.points {
                let (velocity, acceleration) =
                    (particles.velocities.vector(slot), particles.accelerations.vector(slot));
                problem.set_point(point, &velocity, &acceleration);
            }
        }
        self.implicit().for_each(|solid| solid.begin_implicit(problem, step));
    }

    fn end(&mut self, problem: &Problem, step: f64) {
        for solid in self.solids.values_mut().filter(|solid| !solid.awake.is_empty()) {
            if solid.is_implicit() {
                solid.end_implicit(problem);
                continue;
            }
            solid.take_velocities(problem, step);
            let (substeps, start) = (solid.substeps(step), Instant::now());
            for _ in 0..substeps {
                solid.substep(step / f64::from(substeps), self.pool, self.simd);
            }
            self.seconds += start.elapsed().as_secs_f64();
        }
    }

    fn couple(&mut self, pairs: &mut Vec<[usize; 2]>) {
        self.implicit().for_each(|solid| solid.work.implicit.couple(pairs));
    }

    fn stiffen(&mut self, add: &mut dyn FnMut(Point, Point, &Mat3)) {
        self.implicit().for_each(|solid| solid.work.implicit.stiffen(&solid.levels, add));
    }

    fn push(&mut self, impulses: &mut [Vec6]) {
        self.implicit().for_each(|solid| solid.work.implicit.push(&solid.levels, impulses));
    }

    fn project(&mut self, velocities: &[Vec6]) -> f64 {
        let misfits =
            self.implicit().map(|solid| solid.work.implicit.project(&solid.levels, velocities));
        misfits.fold(0.0, f64::max)
    }
}
