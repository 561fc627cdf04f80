//! Soil under plates, rollers and tracks.

use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use crate::*;

/// The terrain paper's Eq 26 under a disc, as a share of volume lost.
fn expected(soil: &SoilDef, pressure: f64, area: f64, depth: f64) -> f64 {
    let stress =
        pressure * (1.0 - (depth / (area / std::f64::consts::PI + depth * depth).sqrt()).powi(3));
    let ratio = 1.0 + soil.compression_index * (stress / soil.consolidation_stress).ln();
    1.0 - 1.0 / ratio.clamp(1.0, soil.max_density_ratio)
}

#[test]
fn compaction_under_a_plate_follows_the_papers_law() {
    for (soil, pressure, side, yaw, cell, step) in [
        ("dirt-1", 300e3, 0.6, 0.0, 0.1, 0.01),
        ("dirt-1", 200e3, 0.75, 30.0, 0.1, 1.0 / 60.0),
        ("sand-1", 500e3, 0.45, 0.0, 0.05, 0.002),
        ("dirt-2", 90e3, 0.8, 0.0, 0.1, 0.01),
    ] {
        let (mut world, soil) = (world(step), library(soil));
        let ground = add_ground(&mut world, &soil, |def| def.cell = cell);
        let total = account(&world, ground);
        let mut plate = dynamic(Shape::Box { size: [side, side, 0.1] }, 100.0, [0.01, 0.02, 0.05]);
        plate.rotation_deg[2] = yaw;
        let plate = world.add_body("plate", &plate).unwrap();
        let mut ram = JointDef::new(JointType::Prismatic, [0.01, 0.02, 0.05]);
        let mut motor = MotorDef::new(Control::Effort, 0.0, 1e7);
        motor.commands = vec![[0.0, 0.0], [2.0, pressure * side * side - 100.0 * GRAVITY]];
        (ram.axis, ram.motor) = (Some([0.0, 0.0, -1.0]), Some(motor));
        world.add_joint("ram", None, plate, &ram).unwrap();
        run(&mut world, 5.0, |_| {});
        let (middle, mut read) = (cells(&world, ground, [[0.0; 2], [cell; 2]]), [0.0]);
        for depth in [0.05, 0.25, 0.45, 1.0] {
            world.read_terrain_compaction(ground, middle, depth, &mut read).unwrap();
            // A voxel has one value, which is the law's somewhere within it.
            let [most, least] =
                [-0.5, 0.5].map(|it| expected(&soil, pressure, side * side, depth + it * cell));
            println!("{pressure} Pa at {depth} m: {:.4} for {least:.4} to {most:.4}", read[0]);
            assert!((least - 0.005..most + 0.005).contains(&read[0]));
        }
        let settlement: f64 = (0..2000)
            .map(|at| 1e-3 * expected(&soil, pressure, side * side, 1e-3 * f64::from(at)))
            .sum();
        let settlements =
            [-world.terrain_height_at(ground, [0.0; 2]).unwrap(), settlement].map(|it| 1e3 * it);
        evidence::terrain(CLOSED_FORMS).require(
            "Settlement under a plate, by the terrain paper's Eq 26",
            settlements,
            "mm",
            Within::Share(0.12),
        );
        assert_near(account(&world, ground), total, 1e-12);
    }
}

#[test]
fn a_second_pass_of_a_roller_adds_less_than_the_first() {
    let ruts = [(0.1, 0.0, 0.01), (0.05, 30.0f64, 0.01), (0.1, 0.0, 0.002)].map(
        |(cell, heading_deg, step)| {
            let mut world = world(step);
            let ground = add_ground(&mut world, &library("dirt-1"), |def| {
                (def.cell, def.size) = (cell, [8.0; 2])
            });
            let whole = world.terrain_info(ground).unwrap().layout.whole();
            world
                .set_terrain_compaction(
                    ground,
                    whole,
                    [0.0, 0.3],
                    &vec![-0.1; whole.columns * whole.rows],
                )
                .unwrap();
            let (top, (sin, cos)) = (
                world.terrain_height_at(ground, [0.0; 2]).unwrap(),
                heading_deg.to_radians().sin_cos(),
            );
            let start = [-2.0 * cos, -2.0 * sin, top + 0.6];
            let mut drum = dynamic(Shape::Cylinder { radius: 0.6, length: 1.5 }, 4000.0, start);
            drum.rotation_deg[2] = heading_deg;
            let drum = world.add_body("drum", &drum).unwrap();
            let mut frame = dynamic(Shape::Sphere { radius: 0.01 }, 50.0, start);
            frame.shapes.clear();
            frame.inertia = Some([1e6, 1e6, 1e6, 0.0, 0.0, 0.0]);
            let frame = world.add_body("frame", &frame).unwrap();
            let (mut axle, mut motor) =
                (JointDef::new(JointType::Hinge, start), MotorDef::new(Control::Speed, 0.0, 1e5));
            motor.commands =
                vec![[1.0, 0.0], [2.0, 1.5], [5.0, 1.5], [7.0, -1.5], [10.0, -1.5], [11.0, 0.0]];
            (axle.axis, axle.motor) = (Some([-sin, cos, 0.0]), Some(motor));
            world.add_joint("axle", Some(frame), drum, &axle).unwrap();
            let [first, second] = [6.0, 5.0].map(|duration| {
                run(&mut world, duration, |_| {});
                let along = |at: i32| {
                    world
                        .terrain_height_at(ground, [cos, sin].map(|it| it * 0.05 * f64::from(at)))
                        .unwrap()
                };
                top - mean(&(-12..4).map(along).collect::<Vec<_>>())
            });
            println!("{cell} m: {first:.4} and then {second:.4}");
            assert!(first > 0.005 && second >= first && second - first < first);
            first
        },
    );
    ruts.into_iter().for_each(|rut| assert_near(rut, ruts[0], 0.15));
}

/// The draught of a blade 0.2 m deep, and how far a crate sinks, in dirt packed so.
fn strength_and_sinkage(compaction: f64) -> [f64; 2] {
    let (mut world, mut soil) = (world(0.01), library("dirt-1"));
    soil.compression_index = 0.0;
    let ground = add_ground(&mut world, &soil, |_| {});
    let whole = world.terrain_info(ground).unwrap().layout.whole();
    world.set_terrain_compaction(ground, whole, [0.0, 1.0], &[compaction; 10_000]).unwrap();
    let (top, mut tool) = (world.terrain_height_at(ground, [0.0; 2]).unwrap(), blade(1.0, 0.8));
    tool.0.path = path(&[[0.0, 0.0, top - 0.2], [3.0, 0.015, top - 0.2]], 60.0, 0.0);
    let blade = add_tool(&mut world, &tool);
    let crate_ = world
        .add_body("", &dynamic(Shape::Box { size: [0.5; 3] }, 1e3, [-3.0, 0.0, top + 0.25]))
        .unwrap();
    run(&mut world, 3.0, |_| {});
    [draught(&world, blade, 0.0), top + 0.25 - world.body_state(crate_).unwrap().position[2]]
}

#[test]
fn strength_and_stiffness_follow_compaction() {
    let [loose, bank, packed] = [-0.1, 0.0, 0.1].map(strength_and_sinkage);
    println!("{loose:?}, {bank:?}, {packed:?}");
    assert!(loose[0] < 0.6 * bank[0] && packed[0] > 1.1 * bank[0]);
    // Eq 27, at 1/1.1 and 1/0.9 times the bank's density.
    assert_near(bank[1] / loose[1], 1.0 - (1.0f64 / 11.0).sqrt(), 0.02);
    assert_near(bank[1] / packed[1], 1.0 + (1.0f64 / 9.0).sqrt(), 0.02);
}
