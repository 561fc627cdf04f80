//! `summary.json`: how fast the run was.

use crate::failure::{Failure, Result};
use gault::{StageTimes, World};
use std::fmt;
use std::path::Path;
use std::time::Duration;

pub struct Summary {
    start_time: f64,
    simulated_time: f64,
    wall_time: Duration,
    step_ms: Vec<f64>,
    peak_particles: usize,
    /// Of solids.
    peak_awake_particles: usize,
    /// Solves of the exact method that missed its tolerance.
    unsolved: u64,
    /// Each stage, with its seconds.
    stages: Vec<(&'static str, f64)>,
    /// Of `real_time.memory`, if the scene has that.
    peak_memory: Option<u64>,
}

fn awake_particles(world: &World) -> usize {
    world.solids().flat_map(|solid| world.solid_report(solid)).map(|it| it.awake_particles).sum()
}

impl Summary {
    pub fn new(world: &World) -> Self {
        Self {
            start_time: world.time(),
            simulated_time: 0.0,
            wall_time: Duration::ZERO,
            step_ms: Vec::new(),
            peak_particles: world.particles().len(),
            peak_awake_particles: awake_particles(world),
            unsolved: 0,
            stages: StageTimes::default().named().collect(),
            peak_memory: None,
        }
    }

    pub fn count_step(&mut self, world: &World, took: Duration) {
        self.simulated_time = world.time() - self.start_time;
        self.wall_time += took;
        self.unsolved += u64::from(world.statistics().unsolved);
        let stages = self.stages.iter_mut().zip(world.statistics().times.named());
        stages.for_each(|((_, sum), (_, seconds))| *sum += seconds);
        self.peak_memory =
            world.settings().real_time.as_ref().map(|_| world.statistics().peak_memory);
        self.step_ms.push(took.as_secs_f64() * 1e3);
        self.peak_particles = self.peak_particles.max(world.particles().len());
        self.peak_awake_particles = self.peak_awake_particles.max(awake_particles(world));
    }

    fn real_time_factor(&self) -> f64 {
        if self.wall_time.is_zero() {
            0.0
        } else {
            self.simulated_time / self.wall_time.as_secs_f64()
        }
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let mut sorted = self.step_ms.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let percentile = |percent: usize| {
            let rank = (sorted.len() * percent).div_ceil(100);
            rank.checked_sub(1).map_or(0.0, |index| sorted[index])
        };
        let wall_time = self.wall_time.as_secs_f64();
        let mean_ms = |seconds: f64| seconds * 1e3 / sorted.len().max(1) as f64;
        let stages =
            self.stages.iter().map(|&(name, seconds)| (name.into(), mean_ms(seconds).into()));
        let mut json = serde_json::json!({
            "simulated_time": self.simulated_time,
            "wall_time": wall_time,
            "real_time_factor": self.real_time_factor(),
            "step_ms": {
                "mean": mean_ms(wall_time),
                "p99": percentile(99),
                "max": percentile(100),
            },
            "stage_ms": stages.collect::<serde_json::Map<_, _>>(),
            "peak_particles": self.peak_particles,
            "peak_awake_particles": self.peak_awake_particles,
            "unsolved": self.unsolved,
        });
        if let Some(bytes) = self.peak_memory {
            json["peak_memory"] = bytes.into();
        }
        std::fs::write(path, format!("{json:#}\n"))
            .map_err(|error| Failure::unwritable(path, error))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "simulated {:.3} s in {:.3} s, {:.1} times real time, with at most {} particles",
            self.simulated_time,
            self.wall_time.as_secs_f64(),
            self.real_time_factor(),
            self.peak_particles
        )?;
        match self.peak_awake_particles {
            0 => Ok(()),
            awake => write!(out, " loose, and {awake} awake in solids"),
        }
    }
}
