//! The scenes of a day's work.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

fn signal(world: &World, name: &str) -> f64 {
    let table = Signals::of(world);
    table[table.find(name).unwrap()].get(world).unwrap()
}

fn play(name: &str, mut watch: impl FnMut(&World)) -> World {
    let scene = scene(name, &[]);
    let mut world = scene.build().unwrap();
    let ground = world.find_terrain("ground").unwrap();
    let total = account(&world, ground);
    run(&mut world, scene.duration().unwrap(), &mut watch);
    assert_near(account(&world, ground), total, 1e-12);
    assert_eq!(world.take_warnings(), [""; 0]);
    world
}

#[test]
fn the_loader_stalls_in_the_steep_pile_and_lifts_its_rear_wheels() {
    let mut places = Vec::new();
    let world = play("steep_pile", |world| {
        let bucket = world.find_body("loader.bucket").unwrap();
        places.extend(
            (5.2..5.7)
                .contains(&world.time())
                .then(|| world.body_state(bucket).unwrap().position[0]),
        );
    });
    assert!((places.last().unwrap() - places[0]).abs() < 2e-3, "{places:?}");
    for side in ["left", "right"] {
        let [rear, front] = ["rear", "front"]
            .map(|axle| signal(&world, &format!("loader.{axle}_{side}_wheel.position[3]")));
        println!("{rear:.3} and {front:.3} m");
        assert!(
            rear > front + 0.1
                && signal(&world, &format!("loader.rear_{side}_wheel.force[3]")) == 0.0
        );
    }
}

#[test]
fn the_excavator_trenches_among_rocks_and_loads_the_truck() {
    let world = play("trenching", |_| {});
    let (payload, rock) =
        (signal(&world, "truck.bed.payload"), signal(&world, "rock1.position[3]"));
    println!("{payload:.0} kg, with a rock at {rock:.2} m");
    assert!(payload > 700.0 && rock > 1.2 && signal(&world, "ground.cut_volume") > 0.7);
    assert_eq!(world.statistics().particles, 0, "the load is parked");
}

#[test]
fn the_roller_packs_the_fill_less_with_each_pass() {
    let mut heights = Vec::new();
    let world = play("roller", |world| {
        let is_between =
            [7.0, 14.0, 22.5, 33.0].iter().any(|time| (world.time() - time).abs() < 1e-6);
        heights.extend(is_between.then(|| signal(world, "fill.height")));
    });
    let drops: Vec<_> = heights.array_windows().map(|[before, after]| before - after).collect();
    println!("{heights:.3?}");
    assert!(heights[0] > 0.08 && drops[0] > drops[1] && drops[1] > drops[2] && drops[2] >= 0.0);
    assert!(signal(&world, "fill.compaction") > 0.0);
}

#[test]
fn the_bulldozer_grades_a_large_site_and_touches_little_of_it() {
    let world = play("grading", |_| {});
    let touched = world.touched_region(world.find_terrain("ground").unwrap()).unwrap().unwrap();
    assert!(touched.columns * touched.rows < 20_000 && signal(&world, "ground.fill_volume") > 0.5);
}
