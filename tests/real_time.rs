//! Worlds that take their memory up front. This program counts what reaches the system's allocator.

mod rigs;

use gault::*;
use rigs::buckets::scene;
use rigs::site::Site;
use rigs::{Bed, add_ground, heights, run, with};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

static CALLS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicIsize = AtomicIsize::new(0);
/// The counts are the process's, so the tests take turns.
static TURN: Mutex<()> = Mutex::new(());

thread_local! {
    /// Not the harness's own, which prints meanwhile.
    static IS_COUNTED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.fetch_add(IS_COUNTED.get().into(), Relaxed);
        BYTES.fetch_add(layout.size() as isize, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size() as isize, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Allocator<Counting> = Allocator(Counting);

/// Steps, and returns how often that asked the system for memory.
fn calls_in_step(world: &mut World, duration: f64) -> usize {
    let before = CALLS.load(Relaxed);
    IS_COUNTED.set(true);
    world.step(duration).unwrap();
    IS_COUNTED.set(false);
    CALLS.load(Relaxed) - before
}

fn real_time(edit: impl FnOnce(&mut RealTimeDef)) -> SimulationDef {
    with(|def: &mut SimulationDef| def.real_time = Some(with(edit)))
}

#[test]
fn no_step_of_any_kind_of_scene_allocates_and_the_results_are_the_same() {
    let _turn = TURN.lock();
    for (name, steps) in [
        ("excavation", 300),
        ("excavator", 200),
        ("forest_ditch", 30),
        ("beam", 3),
        ("rock/tunnel", 5),
    ] {
        let [(plain_calls, plain), (calls, signals)] =
            [&[][..], &["simulation.real_time.max_slides=1000000"]].map(|keys| {
                let mut world = scene(name, keys).build().unwrap();
                let step = world.settings().step;
                let mut calls = 0;
                for _ in 0..steps {
                    world.follow_paths(step).unwrap();
                    calls += calls_in_step(&mut world, step);
                }
                (
                    calls,
                    Signals::of(&world)
                        .iter()
                        .map(|it| it.get(&world).unwrap())
                        .collect::<Vec<_>>(),
                )
            });
        assert!(plain_calls > 0 && calls == 0, "{name}: {plain_calls} and {calls}");
        assert_eq!(signals, plain, "{name}");
    }
}

#[test]
fn workers_allocate_from_the_worlds_memory_too() {
    let _turn = TURN.lock();
    let (mut world, _) = Bed { side: 20, layers: 11 }.particles(&real_time(|_| {}));
    world.set_threads(2).unwrap();
    let before = BYTES.load(Relaxed);
    run(&mut world, 0.5, |_| {});
    // The workers' own start may come late.
    assert!(world.statistics().peak_memory > 3_000_000 && BYTES.load(Relaxed) - before < 50_000);
}

#[test]
fn a_site_is_worked_and_rolled_back_within_its_memory_and_keeps_its_mass() {
    let _turn = TURN.lock();
    let mut site = Site::new(&real_time(|def| def.max_slides = 200));
    let (mass, start) = (site.weigh(), site.world.save());
    for cycle in 0..6 {
        site.cycle(|world, step| assert_eq!(calls_in_step(world, step), 0));
        assert!((site.weigh() / mass - 1.0).abs() < 1e-12);
        if cycle == 1 {
            site.world.restore(&start).unwrap();
        }
    }
    assert!(site.world.terrain_earthworks(site.ground, None).unwrap().cut > 0.3);
}

#[test]
fn a_body_over_very_many_cells_takes_no_memory_that_it_does_not_need() {
    let _turn = TURN.lock();
    let text = "format = 1\nsimulation.real_time = {}\n\
        terrain.t = { soil = 'sand-1', size = [10, 10], cell = 0.01 }\n\
        body.b = { density = 2600, position = [0, 0, -0.1], shapes = [{ box = [3.3, 3.3, 0.5] }] }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    let mut world = Scene::load(&path, &[]).unwrap().build().unwrap();
    run(&mut world, 0.05, |_| {});
    assert_eq!(world.statistics().overflows, 0);
}

#[test]
fn too_little_memory_is_told_of_and_what_outlives_its_world_stays_sound() {
    let _turn = TURN.lock();
    let (mut world, _) = Bed { side: 8, layers: 8 }.particles(&real_time(|def| def.memory = 1e5));
    run(&mut world, 0.5, |_| {});
    let (statistics, warnings) = (*world.statistics(), world.take_warnings());
    drop(world);
    assert!(statistics.overflows > 0 && statistics.peak_memory <= 100_000);
    assert!(warnings[0].contains("real_time.memory is used up"));
}

#[test]
fn slides_that_wait_end_at_the_same_slope_and_survive_a_restore() {
    let _turn = TURN.lock();
    let [quick, slow] = [1_000_000, 50].map(|max_slides| {
        let mut world = World::new(&real_time(|def| def.max_slides = max_slides)).unwrap();
        let ground =
            add_ground(&mut world, &rigs::steady_soil("sand-1"), |def| def.size = [4.0; 2]);
        world
            .set_terrain_heights(
                ground,
                Region { column: 16, row: 16, columns: 8, rows: 8 },
                &[1.5; 64],
            )
            .unwrap();
        let peak = |world: &World| heights(world, ground).into_iter().fold(0.0, f64::max);
        run(&mut world, 0.5, |_| {});
        let (early, mut copy) =
            (peak(&world), World::from_snapshot(Snapshot::from_bytes(&world.save()).unwrap()));
        [&mut world, &mut copy].into_iter().for_each(|world| run(world, 60.0, |_| {}));
        assert!(world.save() == copy.save());
        [early, peak(&world)]
    });
    assert!(
        slow[0] > quick[0] + 0.1 && (slow[1] - quick[1]).abs() < 0.05,
        "{slow:?} and {quick:?}"
    );
}

#[test]
fn the_stages_that_ran_have_times() {
    let _turn = TURN.lock();
    let mut world = scene("forest_ditch", &["include.machine.position=[6,0,0]"]).build().unwrap();
    run(&mut world, 0.1, |_| {});
    let times = world.statistics().times;
    assert!(
        times.named().all(|(name, seconds)| (seconds > 0.0) == (name != "particle_solve")),
        "{times:?}"
    );
}
