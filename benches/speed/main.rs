//! `make bench`: speed and memory, as ratios measured in one run on one core.

#[path = "../../tests/rigs/mod.rs"]
mod rigs;

mod beds;
mod earthmoving;
mod endurance;
mod friction;
mod loading;
mod real_time;
mod sweeps;
mod wheels;

use gault::{Scene, SimulationDef, SoilDef, SolidMethod, SurchargeDef, World};
use rigs::solids::add_solid;
use rigs::vehicles::{forest, lane};
use rigs::{BULLDOZING_TIME, Bed, bulldozing, centres, mean, mean_drift, run, with};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// Each figure is the best of this many runs, which leaves out what else the machine was doing.
const REPEATS: usize = 5;

static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static LIVE_BYTES: AtomicU64 = AtomicU64::new(0);

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        LIVE_BYTES.fetch_add(layout.size() as u64, Ordering::Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as u64, Ordering::Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: gault::Allocator<Counting> = gault::Allocator(Counting);

fn best_seconds<T>(mut prepare: impl FnMut() -> T, mut work: impl FnMut(T)) -> f64 {
    let time = |_| {
        let prepared = prepare();
        let start = Instant::now();
        work(prepared);
        start.elapsed().as_secs_f64()
    };
    (0..REPEATS).map(time).fold(f64::INFINITY, f64::min)
}

/// As [`best_seconds`], for two cases that take turns, so that whatever else the machine does slows both.
fn best_in_turn<T>(mut prepare: impl FnMut(usize) -> T, mut work: impl FnMut(T)) -> [f64; 2] {
    let mut best = [f64::INFINITY; 2];
    for case in [0, 1].repeat(2 * REPEATS) {
        let prepared = prepare(case);
        let start = Instant::now();
        work(prepared);
        best[case] = best[case].min(start.elapsed().as_secs_f64());
    }
    best
}

/// How many times as fast `duration` of `world` is on two threads.
fn gain_of_two_threads(world: &World, duration: f64) -> f64 {
    let warm = |case| {
        let mut world = World::from_snapshot(world.snapshot());
        world.set_threads(1 + case).unwrap();
        run(&mut world, 0.05, |_| {});
        world
    };
    let [one, two] = best_in_turn(warm, |mut world| run(&mut world, duration, |_| {}));
    one / two
}

/// The most memory that this process has held (MB), where the system says.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kilobytes.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1024.0)
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

fn bulldozing_test(soil: &str, cell: f64) -> f64 {
    let start =
        || bulldozing(&SoilDef::library(soil).unwrap(), &SimulationDef::default(), cell, 0.0).0;
    let seconds = best_seconds(start, |mut world| run(&mut world, BULLDOZING_TIME, |_| {}));
    let (mut world, mut particles, mut steps, mut quiet) = (start(), 0, 0, 0);
    let mut allocations = ALLOCATIONS.load(Ordering::Relaxed);
    run(&mut world, BULLDOZING_TIME, |world| {
        let before = std::mem::replace(&mut allocations, ALLOCATIONS.load(Ordering::Relaxed));
        particles = particles.max(world.particles().len());
        steps += 1;
        quiet += u32::from(before == allocations);
    });
    let factor = BULLDOZING_TIME / seconds;
    println!(
        "  {soil}, {cell} m cells: {factor:.0} times real time, {:.3} ms a step, up to {particles} particles, \
         {quiet} of {steps} steps allocate nothing",
        1e3 * seconds / f64::from(steps)
    );
    factor
}

/// A settled bed, and the seconds that a step of it takes.
fn settled(bed: &Bed, edit: impl FnOnce(&mut SimulationDef)) -> (World, f64) {
    let (mut world, _) = bed.particles(&with(edit));
    run(&mut world, 4.0, |_| {});
    let seconds = best_seconds(|| (), |()| run(&mut world, 1.0 / 3.0, |_| {})) / 20.0;
    (world, seconds)
}

/// Nanoseconds for one contact in one sweep: the slope of a step's time over its sweeps.
fn kernel_time(simd: bool) -> f64 {
    const SWEEPS: [u32; 2] = [2, 22];
    let [few, many] = SWEEPS.map(|sweeps| {
        let edit = |def: &mut SimulationDef| {
            (def.particles.simd, def.particles.iterations) = (simd, sweeps)
        };
        let (world, seconds) = settled(&Bed { side: 10, layers: 10 }, edit);
        let substeps = (world.settings().step / world.settings().particles.substep).ceil();
        seconds / (substeps * f64::from(world.statistics().particle_contacts))
    });
    1e9 * (many - few) / f64::from(SWEEPS[1] - SWEEPS[0])
}

/// Returns how many times as fast two threads are.
fn spheres_in_a_box(side: usize, layers: usize) -> f64 {
    let bed = Bed { side, layers };
    let (mut world, one) = settled(&bed, |_| {});
    let gain = gain_of_two_threads(&world, 1.0 / 3.0);
    let before = centres(&world);
    run(&mut world, 1.0, |_| {});
    println!(
        "  {} spheres: {:.2} ms a step, {:.2} times as fast on two threads, mean overlap {:.3} %, drift {:.3} mm/s",
        before.len(),
        1e3 * one,
        gain,
        100.0 * bed.mean_overlap(&centres(&world)),
        1e3 * mean_drift(&before, &centres(&world))
    );
    gain
}

/// Seconds for a step of `count` forest machines side by side, driving on hard ground.
fn forest_machines(count: usize) -> f64 {
    let scenes = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes");
    let mut overrides =
        vec!["body.ground.shapes=[{box=[200,200,1],position=[0,0,-0.5]}]".to_string()];
    for number in 1..count {
        let file = "machines/forest_machine.toml";
        overrides
            .push(format!("include.m{number}={{file='{file}',position=[0,{},0]}}", 4 * number));
    }
    let names = (1..count).map(|number| format!("m{number}")).chain(["machine".into()]);
    for name in names {
        overrides.push(format!("brake.{name}.brake.engagement=0"));
        overrides.push(format!("gearbox.{name}.gearbox.gear=1"));
        overrides.push(format!("engine.{name}.engine.throttle=0.8"));
    }
    let overrides: Vec<_> = overrides.iter().map(String::as_str).collect();
    let mut world =
        Scene::load(scenes.join("forest_machine.toml"), &overrides).unwrap().build().unwrap();
    run(&mut world, 2.0, |_| {});
    best_seconds(|| (), |()| run(&mut world, 1.0, |_| {})) / 100.0
}

fn tracked_machines() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/forest_machine.toml");
    let scene = Scene::load(path, &[]).unwrap();
    let duration = scene.duration().unwrap();
    let factor = duration
        / best_seconds(|| scene.build().unwrap(), |mut world| run(&mut world, duration, |_| {}));
    println!(
        "  its whole scene; goal of 5 times real time: {} ({factor:.1} times)",
        verdict(factor >= 5.0)
    );
    let costs = [1, 3, 11].map(|count| {
        let (links, seconds) = (184 * count, forest_machines(count));
        println!(
            "  {links} links: {:.2} ms a step, {:.1} µs a link",
            1e3 * seconds,
            1e6 * seconds / links as f64
        );
        seconds / links as f64
    });
    let growth = costs[2] / costs[0];
    println!(
        "  goal of about linear cost (1.5 times a link): {} ({growth:.2} times)",
        verdict(growth <= 1.5)
    );
}

/// The forest machine driving along a lane of forest soil: seconds for a step, the fewest particles
/// awake in any, all that there are, and the world.
fn forest_lane([length, width]: [f64; 2], spacing: f64) -> (f64, usize, usize, World) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/forest_ditch.toml");
    let lane = format!(
        "solid.ditch={{soil='forest',size=[{length},{width},0.6],position=[{},0,0],spacing={spacing}}}",
        length / 2.0 - 3.2
    );
    let mut world = Scene::load(path, &[&lane]).unwrap().build().unwrap();
    let solid = world.find_solid("ditch").unwrap();
    run(&mut world, 2.5, |_| {});
    let (start, mut awake) = (world.snapshot(), usize::MAX);
    let warm = || {
        let mut world = World::from_snapshot(start.clone());
        run(&mut world, 0.05, |_| {});
        world
    };
    let seconds = best_seconds(warm, |mut world| run(&mut world, 1.5, |_| {})) / 150.0;
    run(&mut world, 1.5, |world| {
        awake = awake.min(world.solid_report(solid).unwrap().awake_particles)
    });
    (seconds, awake, world.solid_info(solid).unwrap().counts.iter().product(), world)
}

/// Seconds and bytes for one particle in a step of one substep, when all are awake, and the world.
fn loaded_solid(side: f64, simd: bool) -> (f64, f64, World) {
    let before = LIVE_BYTES.load(Ordering::Relaxed);
    let mut world =
        World::new(&with(|def: &mut SimulationDef| (def.step, def.particles.simd) = (0.001, simd)))
            .unwrap();
    let mut def = lane([side, side, 0.9], 0.1, SolidMethod::Fast);
    def.surcharges = vec![SurchargeDef::new(1e4, [1.0; 2])];
    (def.surcharges[0].ramp, def.wake_distance) = (10.0, Some(100.0));
    let solid = add_solid(&mut world, &forest(), &def);
    let seconds = best_seconds(|| (), |()| run(&mut world, 0.1, |_| {})) / 100.0;
    let count = world.solid_report(solid).unwrap().awake_particles as f64;
    (seconds / count, (LIVE_BYTES.load(Ordering::Relaxed) - before) as f64 / count, world)
}

fn solids() {
    let lanes = [(10.0, 0.15), (100.0, 0.15), (10.0, 0.075)].map(|(length, spacing)| {
        let (seconds, awake, all, world) = forest_lane([length, 3.6], spacing);
        println!(
            "  {length} m at {spacing} m: {:.2} ms a step, {:.2} times real time, {awake} or more of {all} particles awake",
            1e3 * seconds,
            0.01 / seconds
        );
        (seconds, world)
    });
    let (seconds, awake, all, _) = forest_lane([7.4, 2.6], 0.2);
    println!(
        "  goal of 5 times real time on the paper's 2100 particles: {} ({:.1} times, {awake} or more of {all} awake)",
        verdict(0.01 / seconds >= 5.0),
        0.01 / seconds
    );
    let (gain, growth) = (gain_of_two_threads(&lanes[2].1, 0.2), lanes[1].0 / lanes[0].0);
    let alone = gain_of_two_threads(&loaded_solid(6.3, true).2, 0.1);
    for (what, gain) in [("under the machine", gain), ("of 41 000 particles alone", alone)] {
        println!(
            "  goal of 1.6 times on two threads, {what}: {} ({gain:.2} times)",
            verdict(gain >= 1.6)
        );
    }
    println!(
        "  goal of 1.5 times the cost on the long lane: {} ({growth:.2} times)",
        verdict(growth <= 1.5)
    );
    let ((scalar, ..), (simd, bytes, _)) = (loaded_solid(3.1, false), loaded_solid(3.1, true));
    println!(
        "  a particle in a step of one substep: scalar {:.0} ns, SIMD {:.0} ns",
        1e9 * scalar,
        1e9 * simd
    );
    println!("  goal of 1 kB a particle: {} ({bytes:.0} bytes)", verdict(bytes < 1e3));
}

fn bulldozers() {
    let factors =
        ["sand-1", "gravel-1", "dirt-1", "wet-sand-1"].map(|soil| bulldozing_test(soil, 0.1));
    let slowest = factors.into_iter().fold(f64::INFINITY, f64::min);
    println!(
        "  goal of 30 times real time: {} (mean {:.0})",
        verdict(slowest >= 30.0),
        mean(&factors)
    );
    match peak_megabytes() {
        Some(peak) => println!(
            "  goal of 100 MB: {} ({peak:.1} MB for the whole process)",
            verdict(peak < 100.0)
        ),
        None => println!("  memory: not measured on this system"),
    }
    // Finer cells, for about the paper's 950 particles and for many more.
    for cell in [0.075, 0.05] {
        bulldozing_test("sand-1", cell);
    }
}

fn particles() {
    let (scalar, simd) = (kernel_time(false), kernel_time(true));
    println!("  scalar {scalar:.1} ns, SIMD {simd:.1} ns");
    println!("  goal of 2.5 times: {} ({:.1} times)", verdict(scalar / simd >= 2.5), scalar / simd);

    println!("Spheres settled in a box, at 1/60 s");
    spheres_in_a_box(10, 10);
    let gain = spheres_in_a_box(25, 16);
    println!("  goal of 1.6 times on two threads: {} ({gain:.2} times)", verdict(gain >= 1.6));
}

fn main() {
    // `make bench ONLY=solid` and the like.
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let sections: [(&str, &str, fn()); 12] = [
        ("terrain", "The terrain paper's bulldozing test", bulldozers),
        ("earthmoving", "Buckets, loads and a large site", earthmoving::all),
        ("wheels", "Four wheels of a host, at 1 ms", wheels::all),
        ("machines", "The forest machine on hard ground, at 10 ms", tracked_machines),
        ("solid", "The forest machine on a lane of forest soil, at 10 ms", solids),
        ("particles", "The particle kernel, for one contact in one sweep", particles),
        ("sweeps", "50 000 spheres in a box, at 1 ms", sweeps::all),
        ("real-time", "The worst step of a digging cycle", real_time::all),
        ("loading", "Loading and building a scene", loading::all),
        ("endurance", "Eight hours of random digging and driving", endurance::all),
        ("beds", "A blade in a bed of resolved particles, at 1/60 s", beds::all),
        (
            "friction",
            "Milliseconds to a residual of 1e-8, or the residual that is left",
            friction::all,
        ),
    ];
    // That one takes longer than all the others together.
    let is_wanted = |name: &str| only.as_ref().map_or(name != "endurance", |only| only == name);
    for (_, title, section) in sections.iter().filter(|section| is_wanted(section.0)) {
        println!("{title}");
        section();
    }
}
