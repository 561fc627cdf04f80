//! Bodies on terrain, slopes, and what a renderer reads.

use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use gault::*;

fn assert_comes_to_rest_and_stays(
    case: &str,
    grid: Option<HeightGrid>,
    body: &BodyDef,
) -> [f64; 3] {
    let mut world = world(1.0 / 60.0);
    add_ground(&mut world, &steady_soil("gravel-1"), |def| def.heights = grid);
    let id = world.add_body("body", body).unwrap();
    run(&mut world, 10.0, |_| {});
    let rest = world.body_state(id).unwrap().position;
    run(&mut world, 10.0, |world| assert_eq!(world.statistics().fallbacks, 0, "{case}"));
    let moved = distance(world.body_state(id).unwrap().position, rest);
    assert!(moved < 1e-5, "{case} moved {moved} m");
    let weight = [0.0, 0.0, body.mass.unwrap() * GRAVITY];
    assert!(distance(world.body_wrench(id).unwrap().force, weight) < 1e-3 * weight[2], "{case}");
    rest
}

#[test]
fn a_box_comes_to_rest_on_any_ground_and_stays() {
    let slope = || Some(relief(100, 0.1, |x, y| 0.25 * x + 0.15 * y));
    let rough = || Some(relief(100, 0.1, |x, y| 0.04 * (7.0 * x + y).sin() * (5.0 * y).cos()));
    for (size, mass) in
        [([0.6, 0.6, 0.5], 500.0), ([0.08, 0.06, 0.04], 0.3), ([3.0, 2.0, 0.8], 20e3)]
    {
        for (name, grid) in [("level", None), ("slope", slope()), ("rough", rough())] {
            let mut body = dynamic(
                Shape::Box { size },
                mass,
                [0.13, 0.07, 0.2 + size[0] / 2.0 + size[2] / 2.0],
            );
            (body.rotation_deg, body.friction) = ([5.0, -8.0, 25.0], 0.7);
            assert_comes_to_rest_and_stays(&format!("{mass} kg on {name}"), grid, &body);
        }
    }
}

#[test]
fn a_flat_punch_and_a_ball_sink_as_in_an_elastic_half_space() {
    let modulus = 4.6e6 / (1.0 - 0.09);
    let mut punch = dynamic(Shape::Cylinder { radius: 0.3, length: 0.4 }, 500.0, [0.0, 0.0, 0.21]);
    punch.rotation_deg = [90.0, 0.0, 0.0];
    let sinkage = 0.2 - assert_comes_to_rest_and_stays("punch", None, &punch)[2];
    evidence::terrain(CLOSED_FORMS).require(
        "Sinkage of a flat punch, by Boussinesq",
        [1e3 * sinkage, 1e3 * 500.0 * GRAVITY / (2.0 * 0.3 * modulus)],
        "mm",
        Within::Share(0.01),
    );

    let ball = dynamic(Shape::Sphere { radius: 0.3 }, 300.0, [0.0, 0.0, 0.31]);
    let sinkage = 0.3 - assert_comes_to_rest_and_stays("ball", None, &ball)[2];
    let hertz = (0.75 * 300.0 * GRAVITY / (modulus * 0.3f64.sqrt())).powf(2.0 / 3.0);
    evidence::terrain(CLOSED_FORMS).require(
        "Sinkage of a ball, by Hertz",
        [1e3 * sinkage, 1e3 * hertz],
        "mm",
        Within::Share(0.01),
    );
}

#[test]
fn round_shapes_rest_in_a_groove_on_both_its_sides() {
    let shapes = [
        Shape::Capsule { radius: 0.4, length: 1.0 },
        Shape::Cylinder { radius: 0.4, length: 1.0 },
        Shape::Sphere { radius: 0.4 },
    ];
    for shape in shapes {
        let groove = relief(100, 0.1, |x, _| (x - 0.05).abs());
        let rest = assert_comes_to_rest_and_stays(
            &format!("{shape:?}"),
            Some(groove),
            &dynamic(shape, 50.0, [0.06, 0.0, 0.7]),
        );
        assert!((rest[2] - 0.4 * 2f64.sqrt()).abs() < 0.02, "{rest:?}");
    }
}

#[test]
fn a_wide_plate_rests_on_a_narrow_ridge() {
    let ridge = relief(100, 0.1, |x, _| if (x.abs() - 0.75).abs() < 0.01 { 0.1 } else { 0.0 });
    let plate = dynamic(Shape::Box { size: [3.0, 3.0, 0.1] }, 300.0, [0.0, 0.0, 0.3]);
    let rest = assert_comes_to_rest_and_stays("plate", Some(ridge), &plate);
    assert!((rest[2] - 0.15).abs() < 0.005, "{rest:?}");
}

#[test]
fn a_cylinder_rolls_down_a_slope_at_two_thirds_of_free_sliding() {
    let mut world = world(0.005);
    let slope = 10f64.to_radians();
    add_ground(&mut world, &steady_soil("gravel-1"), |def| {
        def.heights = Some(relief(100, 0.1, |x, _| -x * slope.tan()))
    });
    let wheel =
        dynamic(Shape::Cylinder { radius: 0.5, length: 0.4 }, 100.0, [0.0, 0.0, 0.5 / slope.cos()]);
    let wheel = world.add_body("wheel", &wheel).unwrap();
    run(&mut world, 2.0, |_| {});
    let speed = norm(world.body_state(wheel).unwrap().velocity);
    assert!((speed / (2.0 * GRAVITY * slope.sin() * 2.0 / 3.0) - 1.0).abs() < 0.02, "{speed}");
}

#[test]
fn a_dragged_body_feels_coulomb_friction() {
    let mut world = world(0.01);
    add_ground(&mut world, &steady_soil("sand-1"), |_| {});
    let mut plate = dynamic(Shape::Box { size: [0.5, 0.5, 0.2] }, 1.0, [0.0; 3]);
    (plate.motion, plate.path) =
        (Motion::Prescribed, path(&[[0.0, 0.0, 0.099], [2.0, 1.0, 0.099]], 90.0, 30.0));
    let plate = world.add_body("plate", &plate).unwrap();
    run(&mut world, 1.0, |_| {});
    let load = world.body_wrench(plate).unwrap().force[2];
    assert!(load > 1e3 && (draught(&world, plate, 30.0) / load - 0.5).abs() < 1e-3);
}

/// Cuts a trench 0.3 m deep, and returns the world and the steepest slope across its middle.
fn trench(soil: &str, grid: Option<HeightGrid>) -> (World, TerrainId, f64) {
    let mut world = world(1.0 / 60.0);
    let ground = add_ground(&mut world, &steady_soil(soil), |def| def.heights = grid);
    let mut tool = blade(1.0, 1.5);
    tool.0.path = path(&[[0.0, -1.0, -0.3], [4.0, 1.0, -0.3], [5.0, 0.8, 2.0]], 70.0, 0.0);
    add_tool(&mut world, &tool);
    run(&mut world, 12.0, |_| {});
    let across: Vec<f64> = (-15..15)
        .map(|i| world.terrain_height_at(ground, [-0.35, 0.05 + 0.1 * f64::from(i)]).unwrap())
        .collect();
    let steepest =
        across.windows(2).map(|pair| (pair[1] - pair[0]).abs() / 0.1).fold(0.0, f64::max);
    (world, ground, steepest.atan().to_degrees())
}

#[test]
fn a_trench_slumps_to_the_angle_of_repose_in_sand_and_stands_in_dirt() {
    let (sand, (world, ground, _)) = (trench("sand-1", None).2, trench("dirt-1", None));
    assert!((sand - 39.0).abs() < 1.0, "{sand}");
    // Spill lies at the foot of its walls, but none of the bank has come down.
    let [left, floor, right] =
        [-0.55, 0.05, 0.55].map(|y| world.terrain_height_at(ground, [-0.35, y]).unwrap());
    assert!(left.min(right) > -1e-9 && floor < -0.29, "{left}, {floor}, {right}");
}

#[test]
fn steep_ground_that_nothing_disturbed_stays_as_it_was_given() {
    let cliff = relief(100, 0.1, |_, y| (3.0 * (y - 3.0)).max(0.0));
    let (world, ground, _) = trench("sand-1", Some(cliff.clone()));
    assert_eq!(heights(&world, ground)[80 * 100..], cliff.values[80 * 100..]);
}

#[test]
fn changed_regions_keep_a_hosts_copy_exact() {
    let (mut world, ground, _) =
        bulldozing(&steady_soil("sand-1"), &SimulationDef::default(), 0.1, 20.0);
    let columns = world.terrain_info(ground).unwrap().layout.columns;
    let (mut copy, mut revision) = (vec![f64::NAN; columns * columns], 0);
    let mut update = |world: &World| {
        let mut cells = 0;
        for region in world.changed_regions(ground, revision).unwrap() {
            let mut part = vec![0.0; region.columns * region.rows];
            world.read_terrain_heights(ground, region, &mut part).unwrap();
            for (row, values) in (region.row..).zip(part.chunks(region.columns)) {
                copy[row * columns + region.column..][..region.columns].copy_from_slice(values);
            }
            cells += part.len();
        }
        revision = world.terrain_revision(ground).unwrap();
        assert_eq!(copy, heights(world, ground));
        cells
    };
    assert_eq!(update(&world), columns * columns);
    let start = world.snapshot();
    run(&mut world, 6.0, |world| assert!(update(world) < columns * columns / 5));
    world.restore_snapshot(start);
    assert_eq!(update(&world), columns * columns);
    assert_eq!(update(&world), 0);
}

#[test]
fn a_body_under_the_bedrock_falls_freely() {
    let mut world = world(0.01);
    add_ground(&mut world, &steady_soil("sand-1"), |_| {});
    let body =
        world.add_body("", &dynamic(Shape::Sphere { radius: 0.3 }, 1.0, [0.0, 0.0, -3.0])).unwrap();
    run(&mut world, 1.0, |_| {});
    assert!((world.body_state(body).unwrap().velocity[2] + GRAVITY).abs() < 1e-9);
}
