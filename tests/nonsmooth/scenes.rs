//! The scenes of `scenes/rock`.

use crate::*;

fn load(name: &str, overrides: &[&str]) -> (World, f64) {
    let scene =
        Scene::load(format!("{}/scenes/rock/{name}.toml", env!("CARGO_MANIFEST_DIR")), overrides)
            .unwrap();
    (scene.build().unwrap(), scene.duration().unwrap())
}

fn rock(world: &World) -> RockReport {
    world.rock_report(world.rocks().next().unwrap()).unwrap()
}

#[test]
fn the_slope_sheds_blocks_unless_its_joints_are_strong() {
    let strong = ["rock.slope.bond.cohesion=2e5", "rock.slope.bond.tensile_strength=2e5"];
    let [weak, strong] = [&[][..], &strong].map(|overrides| {
        let (mut world, _) = load("tunnel", overrides);
        run(&mut world, 1.0, |_| {});
        rock(&world)
    });
    assert!(weak.max_displacement > 0.2 && weak.damage > 0.01, "{weak:?}");
    assert!(strong.max_displacement < 0.01 && strong.damage < 1e-3, "{strong:?}");
}

#[test]
#[ignore = "slow"]
fn the_avalanche_runs_out_no_further_than_the_line_of_its_friction() {
    let (mut world, duration) = load("avalanche", &[]);
    let centre = |world: &World| {
        let places: Vec<_> =
            world.bodies().map(|it| world.body_state(it).unwrap().position).collect();
        [0, 2].map(|axis| mean(&places.iter().map(|it| it[axis]).collect::<Vec<_>>()))
    };
    let start = centre(&world);
    run(&mut world, duration, |_| {});
    let (end, state) = (centre(&world), rock(&world));
    // Impacts and the packing of the ground take energy too, so it stops short of that line.
    let slope = (start[1] - end[1]) / (end[0] - start[0]);
    CLOSED.report(
        "Fall over run of a rock avalanche, by Heim",
        [slope, 0.5],
        "",
        Within::Share(0.2),
    );
    assert!(slope > 0.5, "{slope}");
    assert!(state.damage > 0.9 && state.mean_displacement > 25.0, "{state:?}");
}

#[test]
#[ignore = "slow"]
fn the_fault_folds_the_marker_by_its_throw() {
    let (mut world, duration) = load("fault", &[]);
    run(&mut world, duration, |_| {});
    let marker = world.find_soil("dirt-1").unwrap();
    let level = |x: f64| {
        let near =
            world.particles().filter(|it| it.soil == marker && (it.position[0] - x).abs() < 0.15);
        mean(&near.map(|it| it.position[2]).collect::<Vec<_>>())
    };
    assert!(
        (level(-0.45) - level(0.55) - 0.15).abs() < 0.03,
        "{} and {}",
        level(-0.45),
        level(0.55)
    );
}

#[test]
fn on_the_shaking_base_the_slender_block_rocks_and_the_squat_one_slides() {
    let ((mut world, _), mut most) = (load("shaking", &[]), [[0.0f64; 2]; 2]);
    run(&mut world, 1.0, |world| {
        let state = |name| world.body_state(world.find_body(name).unwrap()).unwrap();
        for ([tilt, slip], name) in most.iter_mut().zip(["slender", "squat"]) {
            *tilt = tilt.max(2.0 * state(name).orientation[2].abs());
            *slip = slip.max((state(name).velocity[0] - state("base").velocity[0]).abs());
        }
    });
    assert!(most[0][0] > 0.05 && most[1][0] < 1e-3 && most[1][1] > 0.1, "{most:?}");
}

#[test]
fn under_the_elastic_block_a_point_sticks_and_slips_in_turn() {
    let (mut world, _) = load("stick_slip", &[]);
    let (solid, mut places) = (world.find_solid("block").unwrap(), Vec::new());
    run(&mut world, 0.6, |_| {});
    run(&mut world, 0.9, |world| {
        places.push(world.solid_point(solid, [0.0; 3]).unwrap().displacement[0])
    });
    // The plane goes 0.1 mm in a step.
    let sticks: Vec<_> =
        places.windows(2).map(|pair| (pair[1] - pair[0] - 1e-4).abs() < 1e-5).collect();
    let spells = sticks.chunk_by(|a, b| a == b).filter(|spell| spell[0] && spell.len() > 3).count();
    assert!(spells >= 5 && (places[899] - places[0]).abs() < 0.01, "{spells} spells");
}
