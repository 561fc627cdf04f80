//! What a bucket does with its sides and its back.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

fn work(soil: &SoilDef, cell: f64, path: Vec<PathPoint>) -> (World, TerrainId, Vec<[f64; 3]>) {
    let (mut world, duration) = (world(0.01), path.last().unwrap().time);
    let ground = add_ground(&mut world, soil, |def| def.cell = cell);
    let (total, bucket, mut forces) =
        (account(&world, ground), add_bucket(&mut world, 0.01, path), Vec::new());
    run(&mut world, duration, |world| forces.push(force(world, bucket)));
    assert_near(account(&world, ground), total, 1e-12);
    (world, ground, forces)
}

#[test]
fn a_side_pushes_as_a_wall_does_and_leaves_a_berm() {
    for (soil, cell, heading_deg) in
        [("sand-1", 0.1, 0.0), ("dirt-1", 0.1, 25.0), ("dirt-1", 0.05, 90.0)]
    {
        // It cuts its way in, level, and then goes to its left.
        let points = [
            [0.0, -1.0, 0.0, -0.15, 0.0],
            [2.0, 0.0, 0.0, -0.15, 0.0],
            [3.0, 0.0, 0.03, -0.15, 0.0],
            [6.0, 0.0, 0.8, -0.15, 0.0],
        ];
        let (world, ground, forces) = work(&steady_soil(soil), cell, way(&points, heading_deg));
        let (sin, cos) = f64::to_radians(heading_deg).sin_cos();
        let sideways: Vec<_> = forces.iter().map(|[x, y, _]| x * sin - y * cos).collect();
        let wall = 0.8 * Cut { soil, depth: 0.16, friction: 0.4, ..Cut::PLAIN }.least_force();
        println!(
            "{soil}: {:.0} and later {:.0} N for {wall:.0}; jumps {:.3}",
            sideways[290],
            sideways[590],
            worst_jump(&forces[310..])
        );
        assert!((0.7..2.0).contains(&(sideways[290] / wall)) && sideways[590] > sideways[290]);
        assert!(worst_jump(&forces[310..]) < 0.1);
        let height = |x: f64, y: f64| {
            world.terrain_height_at(ground, [x * cos - y * sin, x * sin + y * cos]).unwrap()
        };
        assert!(
            (height(-0.4, 0.8) + 0.16).abs() < 0.015 && height(-0.4, 1.5) > 0.1,
            "{}, {}",
            height(-0.4, 0.8),
            height(-0.4, 1.5)
        );
    }
}

#[test]
fn dragging_backwards_levels_the_ground_with_the_edge_or_the_heel() {
    for (pitch, z, heading_deg) in [(50.0, -0.08, 0.0), (-25.0, 0.268, 0.0), (0.0, -0.07, 40.0)] {
        let points = [
            [0.0, 1.5, 0.0, z + 0.1, pitch],
            [1.0, 1.0, 0.0, z + 0.1, pitch],
            [1.5, 0.75, 0.0, z, pitch],
            [6.0, -1.5, 0.0, z, pitch],
        ];
        let (world, ground, forces) = work(&steady_soil("sand-1"), 0.1, way(&points, heading_deg));
        let (sin, cos) = f64::to_radians(heading_deg).sin_cos();
        let height = |x: f64| world.terrain_height_at(ground, [x * cos, x * sin]).unwrap();
        let (drag, levels) =
            (forces[590][0] * cos + forces[590][1] * sin, [-0.9, -0.6, -0.45, -0.3].map(height));
        let pile = (15..32).map(|at| height(-0.1 * f64::from(at))).fold(0.0, f64::max);
        println!(
            "at {pitch}°: {drag:.0} N, {levels:.3?}, a pile of {pile:.2} m, jumps {:.3}",
            worst_jump(&forces[250..])
        );
        assert!(levels.iter().all(|level| (level + 0.08).abs() < 0.01) && pile > 0.1);
        assert!((300.0..10e3).contains(&drag) && worst_jump(&forces[250..]) < 0.1);
    }
}

#[test]
fn a_back_pressed_into_the_ground_feels_a_force_that_grows_smoothly() {
    for (soil, pitch, cell) in [
        ("dirt-1", 0.0, 0.1),
        ("dirt-1", -30.0, 0.1),
        ("sand-1", -10.0, 0.07),
        ("cfs-weak", -90.0, 0.1),
    ] {
        let (sin, cos) = f64::to_radians(-pitch).sin_cos();
        let touching = 0.81 * sin + 0.01 * cos;
        let points =
            [[0.0, 0.03, 0.0, touching + 0.01, pitch], [5.5, 0.03, 0.0, touching - 0.1, pitch]];
        let (_, _, forces) = work(&library(soil), cell, way(&points, 20.0));
        let lifts: Vec<_> = forces.iter().map(|force| force[2]).collect();
        println!(
            "{soil} at {pitch}°: {:.0?}, jumps {:.3}",
            lifts.iter().step_by(50).collect::<Vec<_>>(),
            worst_jump(&forces)
        );
        assert!(
            lifts[40] == 0.0
                && lifts[200] > 100.0
                && lifts[540] > lifts[200]
                && worst_jump(&forces) < 0.05
        );
        let dip = (1..lifts.len()).find(|&at| lifts[at] < 0.97 * lifts[at - 1] - 1.0);
        assert!(dip.is_none(), "{:.0?}", dip.map(|at| &lifts[at - 8..at + 8]));
    }
}

#[test]
fn tamping_compacts_tipped_soil() {
    let mut world = world(0.01);
    let ground = add_ground(&mut world, &library("dirt-1"), |_| {});
    let region = cells(&world, ground, [[-2.0; 2], [2.0; 2]]);
    world.set_terrain_compaction(ground, region, [0.0, 0.4], &[-0.1; 1600]).unwrap();
    let probe = world.add_probe_at_depth("probe", [-0.4, 0.0], 0.05).unwrap();
    let points =
        [[0.0, 0.0, 0.0, 0.1, 0.0], [1.0, 0.0, 0.0, -0.02, 0.0], [2.0, 0.0, 0.0, 0.3, 0.0]];
    add_bucket(&mut world, 0.01, eased(&points, 0.0));
    run(&mut world, 2.0, |_| {});
    assert!(
        world.probe_compaction(probe).unwrap() > -0.03 && world.probe_height(probe).unwrap() < 0.02
    );
}

#[test]
fn a_bucket_that_is_dropped_comes_to_rest_on_the_ground_any_way_up() {
    for rotation_deg in
        [[0.0; 3], [0.0, -60.0, 30.0], [90.0, 0.0, 0.0], [0.0, 139.0, 10.0], [30.0, 70.0, 0.0]]
    {
        let mut world = world(0.01);
        add_ground(&mut world, &library("dirt-1"), |_| {});
        let (mut body, mut tool) = bucket(0.02);
        (body.motion, body.mass, body.position, body.rotation_deg) =
            (Motion::Dynamic, Some(300.0), [0.0, 0.0, 1.0], rotation_deg);
        tool.teeth = Some(TeethDef::new(5, 0.12, 0.04, 0.012));
        let id = add_tool(&mut world, &(body, tool));
        let [before, state] = [10.0, 4.0].map(|duration| {
            run(&mut world, duration, |_| {});
            world.body_state(id).unwrap()
        });
        println!("{rotation_deg:?}: {:.3?} at {:.4} m/s", state.position, norm(state.velocity));
        assert!(
            distance(before.position, state.position) < 5e-3
                && state.position[2] > -0.8
                && norm(state.position) < 2.0
        );
    }
}

#[test]
fn a_bucket_on_its_side_still_feels_the_soil_that_it_shears() {
    let point = |&[time, x, z]: &[f64; 3]| PathPoint::new(time, [x, 0.0, z], [85.0, 0.0, 0.0]);
    let path = [[0.0, 0.0, 0.55], [1.0, 0.0, 0.35], [4.0, -1.5, 0.35]].iter().map(point).collect();
    let (_, _, forces) = work(&steady_soil("dirt-1"), 0.1, path);
    let wall = 0.7 * Cut { soil: "dirt-1", depth: 0.1, friction: 0.4, ..Cut::PLAIN }.least_force();
    assert!((wall..5.0 * wall).contains(&forces[390][0]), "{:?} for {wall}", forces[390]);
}
