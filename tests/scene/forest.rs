//! The forest machine of `scenes/`.

use crate::{own, signal};
use gault::{Scene, Snapshot, World};

const STEP: f64 = 0.01;

fn open(overrides: &[&str]) -> World {
    Scene::load(own("forest_machine.toml"), overrides).unwrap().build().unwrap()
}

fn drive(world: &mut World, duration: f64, mut watch: impl FnMut(&World)) {
    for _ in 0..(duration / STEP).round() as usize {
        world.follow_paths(STEP).unwrap();
        world.step(STEP).unwrap();
        watch(world);
    }
}

fn position(world: &World) -> [f64; 3] {
    world.body_state(world.find_body("machine.front").unwrap()).unwrap().position
}

#[test]
fn it_climbs_a_step_and_steers_for_a_minute_on_its_tracks() {
    let mut world = open(&[]);
    assert_eq!(world.bodies().count(), 200);
    let (start, mut highest, mut gap) = (position(&world), 0.0_f64, 0.0_f64);
    let mut watch = |world: &World| {
        for state in world.tracks().map(|track| world.track_report(track).unwrap()) {
            assert!(!state.is_shed, "at {} s", world.time());
            gap = gap.max(state.gap);
        }
        gap =
            world.joints().map(|joint| world.joint_report(joint).unwrap().gap).fold(gap, f64::max);
        highest = highest.max(position(world)[2]);
        assert_eq!(world.statistics().fallbacks, 0);
    };
    let mut yaw_rate_after = |world: &mut World, duration| {
        drive(world, duration, &mut watch);
        signal(world, "machine.front.angular_velocity[3]")
    };
    assert!(yaw_rate_after(&mut world, 28.0) > 0.05);
    assert!(yaw_rate_after(&mut world, 14.0) < -0.05);
    assert!(yaw_rate_after(&mut world, 18.0).abs() < 1e-3);
    assert!(gap < 1e-3, "{gap}");
    assert!(highest - start[2] > 0.24 && position(&world)[0] > 30.0);
    let weight = -signal(&world, "ground.force[3]");
    assert!((weight / (4000.0 * 9.81) - 1.0).abs() < 0.005, "{weight}");
}

fn assert_parks(gravity: &str) {
    let mut world = open(&[
        &format!("simulation.gravity={gravity}"),
        "brake.machine.brake.engagement=1",
        "engine.machine.engine.throttle=0",
        "gearbox.machine.gearbox.gear=0",
        "joint.machine.steering.motor.position=0",
    ]);
    // It is set down unloaded, and first leans into its tyres and gears.
    drive(&mut world, 3.0, |_| {});
    let parked = position(&world);
    drive(&mut world, 60.0, |world| {
        let moved = (0..3).map(|axis| (position(world)[axis] - parked[axis]).powi(2));
        assert!(moved.sum::<f64>().sqrt() < 1e-3, "{gravity}: {parked:?} to {:?}", position(world));
    });
}

#[test]
fn braked_on_twenty_degrees_it_moves_under_a_millimetre_in_a_minute() {
    assert_parks("[-3.3552, 0.0, -9.2184]");
}

#[test]
#[ignore = "slow: `make validate` runs it"]
fn it_parks_as_well_askew_on_the_slope() {
    assert_parks("[2.3725, 2.3725, -9.2184]");
}

#[test]
fn the_default_passes_drive_it_as_a_converged_solve_does() {
    let [quick, converged] = ["4", "50"].map(|passes| {
        let mut world = open(&[&format!("simulation.solver.passes={passes}")]);
        let start = position(&world)[0];
        drive(&mut world, 5.0, |_| {});
        position(&world)[0] - start
    });
    assert!((quick / converged - 1.0).abs() < 0.01, "{quick} for {converged}");
}

#[test]
fn it_continues_bit_for_bit_from_a_saved_state() {
    let mut world = open(&[]);
    drive(&mut world, 3.0, |_| {});
    let mut twin = World::from_snapshot(Snapshot::from_bytes(&world.save()).unwrap());
    [&mut world, &mut twin].into_iter().for_each(|world| drive(world, 1.0, |_| {}));
    assert!(world.save() == twin.save());
}
