//! Digging with a bucket, and carrying what it digs.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

#[test]
fn payload_felt_weight_and_missing_ground_agree() {
    for (soil, cell, heading_deg) in [
        ("dirt-1", 0.1, 0.0),
        ("sand-1", 0.1, 33.0),
        ("wet-sand-1", 0.1, 200.0),
        ("gravel-1", 0.07, 90.0),
    ] {
        let mut world = world(1.0 / 60.0);
        let ground = add_ground(&mut world, &steady_soil(soil), |def| def.cell = cell);
        let bucket = add_bucket(&mut world, 0.01, way(&SCOOP, heading_deg));
        run(&mut world, 9.0, |_| {});
        let (felt, payload) =
            (felt_mass(&mut world, bucket, 1.0), world.body_payload(bucket).unwrap());
        let gone = -heights(&world, ground).iter().sum::<f64>() * cell * cell * 1474.0;
        println!("{soil}: payload {payload:.1}, felt {felt:.1}, gone {gone:.1}");
        assert!(payload > 200.0);
        assert_near(felt, payload, 0.03);
        assert_near(gone, payload, 0.03);
    }
}

#[test]
fn a_bucket_with_thin_walls_swung_at_3_m_per_s_keeps_its_load() {
    for (soil, step, park_time) in
        [("sand-1", 1.0 / 60.0, 0.0), ("dirt-1", 0.005, 0.0), ("gravel-1", 1.0 / 60.0, 0.5)]
    {
        let mut world = World::new(&with(|def: &mut SimulationDef| {
            (def.step, def.particles.park_time) = (step, park_time)
        }))
        .unwrap();
        add_ground(&mut world, &steady_soil(soil), |def| def.size = [14.0; 2]);
        // It slews on 4 m to and fro, and then is hoisted and lowered, at up to 3 m/s.
        let point = |count: u32| {
            let time = f64::from(count) / 240.0;
            let swing = |start: f64, period: f64| {
                let phase = std::f64::consts::TAU * ((time - start) / period).clamp(0.0, 1.0);
                3.0 * period / std::f64::consts::TAU * (1.0 - phase.cos())
            };
            let angle = swing(4.0, 8.0) / 4.0;
            PathPoint::new(
                time,
                [4.0 * angle.cos(), 4.0 * angle.sin(), 1.5 + swing(12.0, 3.0)],
                [0.0, CARRYING, angle.to_degrees()],
            )
        };
        let bucket = add_bucket(&mut world, 0.01, (0..=3600).map(point).collect());
        let level = 0.95 * world.tool_report(bucket).unwrap().unwrap().capacity * 1474.0;
        let kind = world.find_soil("soil").unwrap();
        pour(&mut world, kind, [3.45, 0.0, 1.75], 150.0, level);
        run(&mut world, 4.0, |_| {});
        let (before, mut fastest) = (world.body_payload(bucket).unwrap(), 0.0f64);
        run(&mut world, 12.0, |world| {
            fastest = fastest.max(norm(world.body_state(bucket).unwrap().velocity))
        });
        let after = world.body_payload(bucket).unwrap();
        println!(
            "{soil}: {before:.1} of {level:.1} kg, and then {after:.1}, at up to {fastest:.2} m/s"
        );
        assert!(fastest > 2.99 && before > 0.85 * level && before - after < 0.01 * before);
    }
}

/// The forces of the paper's excavation test, and the payload at its end.
fn excavate(overrides: &[&str]) -> (Vec<[f64; 3]>, f64) {
    let mut world = scene("excavation", overrides).build().unwrap();
    let (bucket, mut forces) = (world.find_body("bucket").unwrap(), Vec::new());
    run(&mut world, 12.0, |world| forces.push(force(world, bucket)));
    (forces, world.body_payload(bucket).unwrap())
}

fn assert_excavations_agree(soil: &str, changes: &[&str]) {
    let soil = format!("terrain.ground.soil={soil}");
    let means = |(forces, payload): (Vec<[f64; 3]>, f64)| {
        let part = |axis: usize| mean(&forces.iter().map(|force| force[axis]).collect::<Vec<_>>());
        [part(0), part(2), payload]
    };
    // On coarse cells the payload scatters by 3 % with the seed.
    let seeds = [0, 1, 2, 3].map(|it| means(excavate(&[&soil, &format!("simulation.seed={it}")])));
    let plain = [0, 1, 2].map(|part| mean(&seeds.map(|means| means[part])));
    for change in changes {
        let changed = means(excavate(&[&soil, change]));
        println!("{soil}, {change}: {changed:.0?} for {plain:.0?}");
        (0..3).for_each(|part| assert_near(changed[part], plain[part], 0.1));
    }
}

#[test]
fn the_excavation_test_depends_on_neither_cell_nor_step() {
    assert_excavations_agree("dirt-1", &["terrain.ground.cell=0.05", "simulation.step=0.001"]);
}

#[test]
#[ignore = "slow; make validate runs it"]
fn nor_does_it_in_other_soils() {
    for soil in ["sand-1", "gravel-1", "wet-sand-1", "cfs-weak"] {
        assert_excavations_agree(soil, &["terrain.ground.cell=0.05", "simulation.step=0.001"]);
    }
}

#[test]
fn the_excavation_test_has_no_spike_from_entry_to_break_out() {
    let soils = ["dirt-1", "sand-1", "gravel-1", "wet-sand-1"];
    for (soil, seed) in soils.into_iter().flat_map(|soil| [0, 4, 5].map(move |seed| (soil, seed))) {
        let (forces, payload) =
            excavate(&[&format!("terrain.ground.soil={soil}"), &format!("simulation.seed={seed}")]);
        let felt = -mean(&forces[690..].iter().map(|force| force[2]).collect::<Vec<_>>()) / GRAVITY;
        println!("{soil}: jumps by {:.3}; feels {felt:.0} of {payload:.0} kg", worst_jump(&forces));
        assert!(worst_jump(&forces) < 0.1, "{soil}");
        assert_near(felt, payload, 0.03);
    }
}

#[test]
fn a_bucket_that_changes_heading_in_the_ground_has_no_spike() {
    let mut world = world(0.01);
    add_ground(&mut world, &library("dirt-1"), |_| {});
    // Straight, round a quarter of a circle of 2 m, and straight again, through every grid angle.
    let point = |count: u32| {
        let (time, along) = (f64::from(count) * 0.01, f64::from(count) * 0.004);
        let turn = ((along - 1.5) / 2.0).clamp(0.0, std::f64::consts::FRAC_PI_2);
        let x = along.min(1.5) + 2.0 * turn.sin() - 2.0;
        let y = 2.0 * (1.0 - turn.cos()) + (along - 1.5 - std::f64::consts::PI).max(0.0) - 1.0;
        PathPoint::new(
            time,
            [x, y, (0.02 - 0.3 * along).max(-0.15)],
            [0.0, 20.0, turn.to_degrees()],
        )
    };
    let (bucket, mut forces) =
        (add_bucket(&mut world, 0.02, (0..=1400).map(point).collect()), Vec::new());
    run(&mut world, 13.9, |world| forces.push(force(world, bucket)));
    println!("{:.3}", worst_jump(&forces));
    assert!(worst_jump(&forces) < 0.1);
}

#[test]
fn an_arm_that_is_too_weak_stalls_and_does_not_creep() {
    let mut world = scene("excavation", &["joint.swing.motor.max_effort=15e3"]).build().unwrap();
    let swing = world.find_joint("swing").unwrap();
    run(&mut world, 8.0, |_| {});
    let stalled = world.joint_report(swing).unwrap();
    run(&mut world, 10.0, |_| {});
    let creep = 4.0 * (world.joint_report(swing).unwrap().position - stalled.position);
    println!("{stalled:?}, and then {creep} m");
    assert!((0.1..0.45).contains(&stalled.position) && creep.abs() < 1e-3);
    assert_near(stalled.effort, 15e3, 0.01);
}

/// The failure plane's angles from the surface in the terrain paper's Fig 20: level dirt with the
/// plate at 42° to it, and a slope with the plate at 45°.
fn failure_angles(rule: FailureAngle) -> [f64; 2] {
    [(0.0, 42.0), (20.0, 45.0)].map(|(slope_deg, rake_deg): (f64, f64)| {
        let (mut world, slope) = (world(0.01), slope_deg.to_radians().tan());
        let ground = add_ground(&mut world, &steady_soil("dirt-1"), |def| {
            (def.size, def.cell) = ([6.0; 2], 0.04);
            def.heights = Some(relief(150, 0.04, |x, _| slope * x));
        });
        let (mut tool, before) = (blade(1.2, 0.9), heights(&world, ground));
        tool.0.path =
            path(&[[0.0, 0.0, -0.3], [1.0, 0.03, 0.03 * slope - 0.3]], rake_deg - slope_deg, 0.0);
        tool.1.failure_angle = rule;
        add_tool(&mut world, &tool);
        run(&mut world, 1.0, |_| {});
        let (after, row) = (heights(&world, ground), 75 * 150);
        let broken = (77..150).filter(|&column| after[row + column] < before[row + column] - 1e-3);
        let [first, last] = [broken.clone().min().unwrap(), broken.max().unwrap()];
        let climb = (after[row + last] - after[row + first]) / (0.04 * (last - first) as f64);
        // It comes out of the ground, however that slopes.
        assert!(before[row + last] - after[row + last] < 0.04 * climb + 1e-3 && last < 140);
        climb.atan().to_degrees() - slope_deg
    })
}

#[test]
fn the_wedge_follows_the_slope_that_it_digs_into() {
    let [least, rankine] = [FailureAngle::LeastForce, FailureAngle::Rankine].map(failure_angles);
    println!("{least:.1?} and {rankine:.1?} from the surface");
    // Eq 22 gives 49° and 47.5°. The paper's resolved model has 53° and 40°.
    assert!((rankine[0] - 49.0).abs() < 2.0 && (rankine[1] - 47.5).abs() < 2.0);
    assert!((least[0] - 13.0..least[0]).contains(&least[1]));
}

#[test]
fn digging_energy_is_the_work_of_the_motor_less_what_lifts_the_machine() {
    let mut world = scene("excavation", &[]).build().unwrap();
    let (swing, bucket) = (world.find_joint("swing").unwrap(), world.find_body("bucket").unwrap());
    let mut work = 0.0;
    // It is as high again at the end as it was at the start.
    let height = |world: &World| {
        let turned = world.joint_report(swing).unwrap().position - 44.5f64.to_radians();
        -300.0 * 1.5 * turned.cos() - 100.0 * 3.65 * (turned + 0.11).cos()
    };
    let start = height(&world);
    run(&mut world, 11.0, |world| {
        let JointReport { effort, speed, .. } = world.joint_report(swing).unwrap();
        work += effort * speed / 60.0;
    });
    let energy = world.tool_report(bucket).unwrap().unwrap().digging_energy;
    assert_near(energy, work - GRAVITY * (height(&world) - start), 0.02);
}

#[test]
fn two_buckets_dig_one_terrain_as_each_does_alone() {
    let payloads = |sides: &[f64], seed: u64| {
        let mut world = World::new(&with(|def: &mut SimulationDef| def.seed = seed)).unwrap();
        let ground = add_ground(&mut world, &library("dirt-1"), |_| {});
        let total = account(&world, ground);
        let add = |&side: &f64| {
            let (mut body, tool) = bucket(0.02);
            body.path = way(&SCOOP.map(|[time, x, _, z, pitch]| [time, x, side, z, pitch]), 0.0);
            let id = world.add_body("", &body).unwrap();
            world.set_tool(id, &tool).unwrap();
            id
        };
        let buckets: Vec<_> = sides.iter().map(add).collect();
        run(&mut world, 8.0, |_| {});
        assert_near(account(&world, ground), total, 1e-12);
        buckets.iter().map(|&id| world.body_payload(id).unwrap()).collect::<Vec<_>>()
    };
    // How much of a heap spills depends on where its particles were born.
    let [alone, both] =
        [&[0.0][..], &[-0.6, 0.6]].map(|sides| [0, 1, 2, 3, 4].map(|seed| payloads(sides, seed)));
    println!("{alone:.0?} alone, and {both:.0?} together");
    let average = |runs: &[Vec<f64>; 5], side: usize| mean(&runs.each_ref().map(|it| it[side]));
    (0..2).for_each(|side| assert_near(average(&both, side), average(&alone, 0), 0.1));
}

#[test]
fn a_slow_narrow_tine_feels_a_steady_force() {
    for (soil, aside, heading_deg) in
        [("dirt-1", 0.0, 0.0), ("dirt-1", 0.05, 0.0), ("sand-1", 0.02, 30.0)]
    {
        let mut world = world(0.01);
        add_ground(&mut world, &library(soil), |def| def.position[1] = aside);
        let mut tool = blade(0.03, 0.6);
        tool.0.path = path(&[[0.0, 0.0, -0.2], [200.0, 0.2, -0.2]], 70.0, heading_deg);
        let (tine, mut forces) = (add_tool(&mut world, &tool), Vec::new());
        run(&mut world, 20.0, |_| {});
        run(&mut world, 170.0, |world| forces.push(draught(world, tine, heading_deg)));
        let [least, most] =
            [f64::min, f64::max].map(|pick| forces.iter().copied().reduce(pick).unwrap());
        let plane = 0.03 * Cut { soil, rake_deg: 70.0, friction: 0.4, ..Cut::PLAIN }.least_force();
        println!("{soil}: {least:.1} to {most:.1} N, where a plane wedge takes {plane:.1}");
        assert!(least > plane && most < 1.25 * least);
    }
}

#[test]
fn a_dig_continues_bit_for_bit_after_a_restore_at_any_moment() {
    let (mut world, ground, _) = dig_and_dump(1);
    let mut states = Vec::new();
    for _ in 0..6 {
        run(&mut world, 1.7, |_| {});
        states.push(world.save());
    }
    run(&mut world, 1.0, |_| {});
    let outcome = |world: &World| (heights(world, ground), centres(world));
    let (expected, end) = (outcome(&world), world.time());
    for state in states {
        world.restore(&state).unwrap();
        let left = end - world.time();
        run(&mut world, left, |_| {});
        assert!(outcome(&world) == expected, "from {} s", end - left);
    }
}
