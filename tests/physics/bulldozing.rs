//! A whole cut: its force, its shape and its mass.

use crate::rigs::*;
use gault::*;

/// Runs the bulldozing test and checks all that must hold of any such cut. Returns the draught at
/// each step of the level part.
fn bulldoze(soil: &str, step: f64, cell: f64, heading_deg: f64) -> Vec<f64> {
    let case = format!("{soil} at {step} s, {cell} m, {heading_deg}°");
    let settings = with(|settings: &mut SimulationDef| settings.step = step);
    let (mut world, ground, blade) = bulldozing(&steady_soil(soil), &settings, cell, heading_deg);
    let total = world.terrain_mass(ground).unwrap().held();
    let (mut forces, mut steps) = (Vec::new(), 0);
    run(&mut world, BULLDOZING_TIME + 2.0, |world| {
        if (1.0..10.99).contains(&world.time()) {
            forces.push(draught(world, blade, heading_deg));
        }
        steps += 1;
        if steps % 20 == 0 {
            let (booked, weighed) =
                (world.terrain_mass(ground).unwrap(), world.weigh_terrain(ground).unwrap());
            assert!(((weighed.held() + weighed.lost) / total - 1.0).abs() < 1e-12, "{case}");
            assert!((booked.moving() - weighed.moving()).abs() < 1e-12 * total, "{case}");
        }
    });
    assert_eq!(world.particles().len(), 0, "{case}");
    assert_eq!(world.terrain_mass(ground).unwrap().moving(), 0.0, "{case}");

    let heights = heights(&world, ground);
    let cut: f64 = heights.iter().map(|height| -height.min(0.0)).sum();
    let fill: f64 = heights.iter().map(|height| height.max(0.0)).sum();
    assert!((fill / cut - 1.0).abs() < 0.005 && cut * cell * cell > 0.25, "{case}: {cut}, {fill}");

    let (sin, cos) = heading_deg.to_radians().sin_cos();
    let height = |along: f64, across: f64| {
        world
            .terrain_height_at(ground, [along * cos - across * sin, along * sin + across * cos])
            .unwrap()
    };
    for along in (-24..=12).map(|i| 0.1 * f64::from(i)) {
        for across in [-0.4, -0.2, 0.0, 0.2, 0.4] {
            assert!(
                (height(along, across) + 0.05).abs() < 0.01,
                "{case}: {} at {along}, {across}",
                height(along, across)
            );
        }
    }
    let highest =
        |side: f64| (9..13).map(|i| height(1.5, side * 0.1 * f64::from(i))).fold(0.0, f64::max);
    // Sticky soil rolls up in front of the blade, as in the paper's reference, and does not spill.
    let spills = steady_soil(soil).cohesion == 0.0;
    assert!(!spills || highest(1.0).min(highest(-1.0)) > 0.02, "{case}: no berms");
    assert!(height(2.5, 0.0) > 2.0 * 0.05, "{case}: no pile");
    forces
}

#[test]
fn force_grows_with_the_pile_and_levels_off_as_soil_spills() {
    for soil in ["sand-1", "dirt-1", "gravel-1"] {
        let mut world = world(1.0 / 60.0);
        add_ground(&mut world, &steady_soil(soil), |def| def.size = [30.0, 6.0]);
        let mut tool = blade(1.6, 0.37);
        tool.0.path = path(&[[0.0, -12.0, -0.05], [40.0, 8.0, -0.05]], 90.0, 0.0);
        let (blade, mut forces) = (add_tool(&mut world, &tool), Vec::new());
        run(&mut world, 40.0, |world| forces.push(draught(world, blade, 0.0)));
        // Means over each 2 m of the cut.
        let means: Vec<f64> = forces.chunks(240).map(mean).collect();
        println!("{soil}: {means:.0?}");
        assert!(means[1] > 1.3 * means[0] && means[2] > means[1], "{soil}: {means:?}");
        assert!((mean(&means[8..]) / mean(&means[6..8]) - 1.0).abs() < 0.05, "{soil}: {means:?}");
        let jumps = forces[60..].windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs());
        assert!(jumps.fold(0.0, f64::max) < 0.1, "{soil}: the force has a spike");
    }
}

#[test]
fn the_cut_follows_the_edge_and_keeps_mass_in_any_soil_and_heading() {
    for (soil, heading_deg) in
        [("gravel-1", 30.0), ("dirt-1", 180.0), ("wet-sand-1", 45.0), ("cfs-weak", 270.0)]
    {
        bulldoze(soil, 1.0 / 60.0, 0.1, heading_deg);
    }
}

#[test]
fn mean_force_hardly_depends_on_heading_cell_or_step() {
    let base = mean(&bulldoze("sand-1", 1.0 / 60.0, 0.1, 0.0));
    for (step, cell, heading_deg) in
        [(1.0 / 60.0, 0.1, 37.0), (1.0 / 60.0, 0.05, 0.0), (0.002, 0.1, 0.0)]
    {
        let force = mean(&bulldoze("sand-1", step, cell, heading_deg));
        assert!(
            (force / base - 1.0).abs() < 0.15,
            "{force} for {base} at {step}, {cell}, {heading_deg}"
        );
    }
}

#[test]
fn dug_soil_swells_by_its_factor() {
    let mut soil = steady_soil("sand-1");
    soil.swell_factor = 1.25;
    let (mut world, ground, _) = bulldozing(&soil, &SimulationDef::default(), 0.1, 0.0);
    run(&mut world, BULLDOZING_TIME + 2.0, |_| {});
    // At least the swept 0.42 m³ has swollen by a quarter; the last wedge adds a little.
    let gain = heights(&world, ground).iter().sum::<f64>() * 0.01;
    assert!((0.25 * 0.42..0.25 * 0.48).contains(&gain), "{gain} m³");
}

#[test]
fn a_rising_edge_grades_a_ramp() {
    let mut world = world(1.0 / 60.0);
    let ground = add_ground(&mut world, &steady_soil("sand-1"), |_| {});
    let mut tool = blade(1.6, 0.8);
    tool.0.path =
        path(&[[0.0, -3.0, -0.1], [6.0, 0.0, -0.1], [9.0, 1.5, 0.05], [10.0, 1.0, 1.0]], 90.0, 0.0);
    add_tool(&mut world, &tool);
    run(&mut world, 14.0, |_| {});
    for x in (0..11).map(|i| 0.1 * f64::from(i)) {
        let height = world.terrain_height_at(ground, [x, 0.0]).unwrap();
        assert!((height - (0.1 * x - 0.1)).abs() < 0.01, "{height} at {x}");
    }
}

#[test]
fn soil_pushed_over_the_edge_is_counted_as_lost() {
    let mut world = world(1.0 / 60.0);
    let ground = add_ground(&mut world, &steady_soil("dirt-1"), |def| {
        (def.size, def.depth) = ([3.0, 3.0], 0.3)
    });
    let total = world.terrain_mass(ground).unwrap().held();
    let mut tool = blade(1.0, 0.6);
    // It also goes down to the bedrock, and on through thin air.
    tool.0.path = path(&[[0.0, 0.0, -0.1], [2.0, 1.0, -0.35], [5.0, 2.5, -0.35]], 70.0, 10.0);
    let blade = add_tool(&mut world, &tool);
    run(&mut world, 8.0, |world| {
        assert!(norm(world.body_wrench(blade).unwrap().force).is_finite())
    });
    let mass = world.weigh_terrain(ground).unwrap();
    assert!(mass.lost > 200.0 && mass.moving() == 0.0, "{mass:?}");
    assert!(((mass.held() + mass.lost) / total - 1.0).abs() < 1e-12);
    assert!(heights(&world, ground).iter().all(|&height| height > -0.3 - 1e-9));
    assert!(world.take_warnings().iter().any(|warning| warning.contains("lost_mass")));
}

#[test]
fn at_the_particle_limit_soil_stays_fluid_and_keeps_its_mass() {
    let settings = with(|settings: &mut SimulationDef| settings.particles.max_count = 20);
    let (mut world, ground, _) = bulldozing(&steady_soil("sand-1"), &settings, 0.1, 0.0);
    run(&mut world, BULLDOZING_TIME + 2.0, |world| assert!(world.particles().len() <= 20));
    assert!(heights(&world, ground).iter().sum::<f64>().abs() < 1e-9);
    assert!(world.take_warnings().iter().any(|warning| warning.contains("max_count")));
}

#[test]
fn a_removed_tool_lets_its_soil_settle() {
    let (mut world, ground, blade) =
        bulldozing(&steady_soil("dirt-1"), &SimulationDef::default(), 0.1, 0.0);
    run(&mut world, 5.0, |_| {});
    assert!(world.tool_report(blade).unwrap().unwrap().payload > 100.0);
    world.remove_body(blade).unwrap();
    run(&mut world, 4.0, |_| {});
    assert_eq!(world.terrain_mass(ground).unwrap().moving(), 0.0);
    assert!(heights(&world, ground).iter().sum::<f64>().abs() < 1e-9);
}

#[test]
fn a_first_pose_and_a_teleport_do_not_sweep() {
    let mut world = world(0.01);
    let ground = add_ground(&mut world, &steady_soil("dirt-1"), |_| {});
    let mut tool = blade(1.0, 0.6);
    (tool.0.motion, tool.0.position) = (Motion::Coupled, [-3.0, 0.0, -0.1]);
    let blade = add_tool(&mut world, &tool);
    let at = |x| BodyState { position: [x, 0.0, -0.1], ..BodyState::default() };
    world.step(0.01).unwrap();
    world.drive_body(blade, &at(0.0)).unwrap();
    world.step(0.01).unwrap();
    world.teleport_body(blade, &at(3.0)).unwrap();
    world.step(0.01).unwrap();
    assert!(heights(&world, ground).iter().all(|&height| height == 0.0));
}

#[test]
fn poses_alone_give_the_force_that_poses_and_velocities_do() {
    let force = |input| {
        let mut world = world(0.01);
        add_ground(&mut world, &steady_soil("sand-1"), |_| {});
        let mut tool = blade(1.6, 0.6);
        (tool.0.motion, tool.0.input) = (Motion::Coupled, input);
        tool.0.path = path(&[[0.0, -2.0, 0.0], [1.0, -1.5, -0.1], [5.0, 0.5, -0.1]], 80.0, 0.0);
        let (blade, mut forces) = (add_tool(&mut world, &tool), Vec::new());
        run(&mut world, 4.0, |world| forces.push(draught(world, blade, 0.0)));
        mean(&forces)
    };
    assert!((force(CoupledInput::Pose) / force(CoupledInput::State) - 1.0).abs() < 0.05);
}

#[test]
fn a_hollow_blade_of_two_plates_pushes_like_the_flat_one_on_its_chord() {
    let forces = |hollow: bool| {
        let mut world = world(1.0 / 60.0);
        let ground = add_ground(&mut world, &steady_soil("sand-1"), |_| {});
        let mut tool = blade(1.6, 0.8);
        if hollow {
            let lean = 27.5f64.to_radians();
            let plate = |(z, pitch): (f64, f64)| {
                let mut plate =
                    block([0.02, 1.6, 0.4 / lean.cos()]).at([-0.2 * lean.tan() - 0.011, 0.0, z]);
                plate.rotation_deg = [0.0, pitch, 0.0];
                plate
            };
            tool.0.shapes = [(0.2, -27.5), (0.6, 27.5)].map(plate).into();
        }
        tool.0.path = path(&[[0.0, -3.0, 0.0], [1.0, -2.5, -0.1], [9.0, 1.5, -0.1]], 90.0, 0.0);
        let (blade, mut forces) = (add_tool(&mut world, &tool), Vec::new());
        run(&mut world, 8.9, |world| forces.push(draught(world, blade, 0.0)));
        assert!((world.terrain_height_at(ground, [0.0, 0.0]).unwrap() + 0.1).abs() < 0.01);
        forces
    };
    let (flat, hollow) = (forces(false), forces(true));
    let jumps = hollow[90..].windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs());
    let (ratio, jump) = (mean(&hollow) / mean(&flat), jumps.fold(0.0, f64::max));
    assert!((ratio - 1.0).abs() < 0.15 && jump < 0.1, "ratio {ratio}, jump {jump}");
}

#[test]
fn positions_without_velocities_get_a_warning() {
    for (input, velocity, warned) in [
        (CoupledInput::State, 0.0, true),
        (CoupledInput::State, 0.5, false),
        (CoupledInput::Pose, 0.0, false),
    ] {
        let mut world = world(0.01);
        let blade = world
            .add_body(
                "",
                &with(|def: &mut BodyDef| (def.motion, def.input) = (Motion::Coupled, input)),
            )
            .unwrap();
        for _ in 0..50 {
            let state = BodyState {
                position: [0.5 * world.time(), 0.0, 0.0],
                velocity: [velocity, 0.0, 0.0],
                ..BodyState::default()
            };
            world.drive_body(blade, &state).unwrap();
            world.step(0.01).unwrap();
        }
        assert_eq!(world.take_warnings().len(), usize::from(warned), "{input:?} at {velocity}");
    }
}
