//! The worst step of a digging cycle, and what it asks of the system.

use crate::rigs::buckets::scene;
use crate::rigs::mean;
use crate::{ALLOCATIONS, REPEATS, verdict};
use std::sync::atomic::Ordering;
use std::time::Instant;

/// The worst step over the mean of those in which soil moves. Every run does the same work, so a step's
/// time is its least in any, which leaves out what else the machine was doing.
fn worst_step(name: &str, overrides: &[&str]) -> f64 {
    let scene = scene(name, overrides);
    let step = scene.build().unwrap().settings().step;
    let mut steps = vec![(f64::MAX, false); (scene.duration().unwrap() / step).round() as usize];
    let (mut allocations, mut peak) = (0, 0);
    for _ in 0..REPEATS {
        let mut world = scene.build().unwrap();
        for (least, is_digging) in &mut steps {
            world.follow_paths(step).unwrap();
            let (before, start) = (ALLOCATIONS.load(Ordering::Relaxed), Instant::now());
            world.step(step).unwrap();
            (*least, *is_digging) =
                (least.min(start.elapsed().as_secs_f64()), world.statistics().particles > 0);
            allocations += ALLOCATIONS.load(Ordering::Relaxed) - before;
        }
        peak = world.statistics().peak_memory;
    }
    let digging: Vec<_> = steps.iter().filter(|step| step.1).map(|step| step.0).collect();
    let (worst, mean) = (steps.iter().map(|step| step.0).fold(0.0, f64::max), mean(&digging));
    println!(
        "  {name} {}: worst {:.2} ms, {:.1} times the mean; {} allocations from the system, {:.1} MB from its own",
        overrides.join(" "),
        1e3 * worst,
        worst / mean,
        allocations / REPEATS as u64,
        peak as f64 / 1e6
    );
    worst / mean
}

pub fn all() {
    worst_step("excavation", &[]);
    let ratios = ["excavation", "bulldoze", "excavator"]
        .map(|name| worst_step(name, &["simulation.real_time={}"]));
    let worst = ratios.into_iter().fold(0.0, f64::max);
    println!("  goal of under 3 times the mean: {} ({worst:.1} times)", verdict(worst < 3.0));
}
