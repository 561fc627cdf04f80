//! Buckets, loads and a large site.

use crate::rigs::buckets::{CYCLE, bed, dig_and_dump, pour, scene};
use crate::rigs::{run, with};
use crate::{LIVE_BYTES, best_in_turn, best_seconds, verdict};
use gault::{BodyDef, Motion, SimulationDef, SoilDef, World};
use std::sync::atomic::Ordering;
use std::time::Instant;

/// Prints and returns how many times real time a scene runs at.
fn real_time(name: &str, overrides: &[&str]) -> f64 {
    let (scene, mut most) = (scene(name, overrides), 0);
    let duration = scene.duration().unwrap();
    let play = |mut world| {
        run(&mut world, duration, |world| most = most.max(world.statistics().particles))
    };
    let factor = duration / best_seconds(|| scene.build().unwrap(), play);
    println!(
        "  {name} {}: {factor:.1} times real time, up to {most} particles",
        overrides.join(" ")
    );
    factor
}

fn large_site() {
    let (before, start) = (LIVE_BYTES.load(Ordering::Relaxed), Instant::now());
    let world = scene("grading", &[]).build().unwrap();
    let (seconds, megabytes) =
        (start.elapsed().as_secs_f64(), (LIVE_BYTES.load(Ordering::Relaxed) - before) as f64 / 1e6);
    drop(world);
    println!(
        "  goal of opening 1 km² in 2 s and 200 MB: {} ({seconds:.3} s, {megabytes:.1} MB)",
        verdict(seconds < 2.0 && megabytes < 200.0)
    );
    let growth = real_time("grading", &["terrain.ground.size=[24,12]"]) / real_time("grading", &[]);
    println!(
        "  goal of 1.2 times a small site's cost: {} ({growth:.2} times)",
        verdict(growth <= 1.2)
    );
}

fn cycles() {
    let (mut world, ..) = dig_and_dump(100);
    let starts = [1, 98].map(|count| {
        run(&mut world, CYCLE * f64::from(count), |_| {});
        world.snapshot()
    });
    let seconds = best_in_turn(
        |case| World::from_snapshot(starts[case].clone()),
        |mut world| run(&mut world, CYCLE, |_| {}),
    );
    let growth = seconds[1] / seconds[0];
    println!(
        "  goal of the 100th cycle in 1.2 times the second's time: {} ({growth:.2} times)",
        verdict(growth <= 1.2)
    );
}

fn parked_load() {
    let [awake, parked] = [0.0, 0.5].map(|park_time| {
        let mut world =
            World::new(&with(|def: &mut SimulationDef| def.particles.park_time = park_time))
                .unwrap();
        let soil = world.add_soil("soil", &SoilDef::library("dirt-1").unwrap()).unwrap();
        world
            .add_body(
                "bed",
                &with(|def: &mut BodyDef| (def.motion, def.shapes) = (Motion::Static, bed())),
            )
            .unwrap();
        pour(&mut world, soil, [0.0, 0.0, 0.9], 200.0, 1000.0);
        run(&mut world, 10.0, |_| {});
        best_seconds(|| (), |()| run(&mut world, 1.0, |_| {})) / 60.0
    });
    println!(
        "  a tonne in a bed: {:.0} µs a step awake, {:.1} µs parked",
        1e6 * awake,
        1e6 * parked
    );
}

pub fn all() {
    for (name, overrides, goal) in [
        ("excavation", &[][..], 30.0),
        ("excavation", &["simulation.step=0.001"], 1.0),
        ("excavator", &[], 3.0),
        ("trenching", &[], 3.0),
    ] {
        println!("  goal of {goal} times: {}", verdict(real_time(name, overrides) >= goal));
    }
    for name in ["wheel_loader", "steep_pile", "roller"] {
        real_time(name, &[]);
    }
    large_site();
    cycles();
    parked_load();
}
