//! The force on a blade as soil begins to fail.

use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use gault::*;

fn assert_meets_the_wedge(cases: impl IntoIterator<Item = Cut>) {
    let mut missed = Vec::new();
    for cut in cases {
        let ratios = cut.ratios();
        if !ratios.iter().all(|ratio| (0.85..=1.25).contains(ratio)) {
            missed.push(format!("{cut:?}: {ratios:.2?}"));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn smooth_wall_meets_rankine_pressure() {
    let rankine = 0.5 * 1474.0 * GRAVITY * 0.04 * (45f64 + 19.5).to_radians().tan().powi(2);
    assert!((Cut::PLAIN.least_force() / rankine - 1.0).abs() < 1e-4);
    assert_meets_the_wedge([Cut::PLAIN]);
    evidence::terrain(CLOSED_FORMS).require(
        "Force on a smooth wall in sand, by Rankine",
        [mean(&Cut::PLAIN.ratios()) * rankine, rankine],
        "N/m",
        Within::Ratios(0.85, 1.25),
    );
}

#[test]
fn every_library_soil_fails_at_its_least_force_wedge() {
    let cuts = |soil| {
        [(90.0, 0.0), (90.0, 0.4), (60.0, 0.4), (45.0, 0.2)].map(|(rake_deg, friction)| Cut {
            soil,
            rake_deg,
            friction,
            ..Cut::PLAIN
        })
    };
    assert_meets_the_wedge(SoilDef::library_names().flat_map(cuts));
}

#[test]
fn the_wedge_holds_at_any_depth_heading_cell_and_step() {
    let mut cases = Vec::new();
    for (soil, rake_deg, friction) in
        [("sand-1", 90.0, 0.4), ("dirt-1", 75.0, 0.6), ("gravel-1", 45.0, 0.4)]
    {
        let base = Cut { soil, rake_deg, friction, ..Cut::PLAIN };
        cases.extend([0.05, 0.1, 0.4].map(|depth| Cut { depth, ..base }));
        cases.extend([17.0, 45.0, 90.0, 200.0].map(|heading_deg| Cut { heading_deg, ..base }));
        cases.extend([0.05, 0.2].map(|cell| Cut { cell, ..base }));
        cases.extend([0.001, 0.02].map(|step| Cut { step, ..base }));
        cases.extend([0.035, 0.05, 0.07].map(|start| Cut { start, ..base }));
    }
    assert_meets_the_wedge(cases);
}

/// A blade 1 m wide and 0.2 m deep in level `soil`, on the given path.
fn buried_blade(
    soil: &str,
    points: &[[f64; 3]],
    edit: impl FnOnce(&mut (BodyDef, ToolDef)),
) -> (World, TerrainId, BodyId) {
    let mut world = world(0.01);
    let ground = add_ground(&mut world, &steady_soil(soil), |_| {});
    let mut tool = blade(1.0, 0.8);
    tool.0.path = path(points, 90.0, 0.0);
    edit(&mut tool);
    let blade = add_tool(&mut world, &tool);
    (world, ground, blade)
}

const CREEP: [[f64; 3]; 2] = [[0.0, 0.0, -0.2], [1.0, 0.05, -0.2]];

#[test]
fn a_rough_face_is_lifted_by_its_friction_and_adhesion() {
    let (mut world, _, blade) = buried_blade("dirt-1", &CREEP, |tool| tool.1.adhesion = 1500.0);
    run(&mut world, 0.3, |_| {});
    let [x, _, z] = world.body_wrench(blade).unwrap().force;
    // Adhesion acts on the buried face, and on the little heap that has risen against it.
    let adhesion = (z + 0.4 * x) / 1500.0;
    assert!((0.2..0.3).contains(&adhesion), "{adhesion} m² adhere");
}

#[test]
fn the_force_on_a_smooth_wall_acts_a_third_of_the_way_up() {
    let (mut world, _, blade) = buried_blade("sand-1", &CREEP, |tool| tool.0.friction = 0.0);
    run(&mut world, 0.2, |_| {});
    let Wrench { force, torque } = world.body_wrench(blade).unwrap();
    assert!((torque[1] / force[0] / (0.2 / 3.0) - 1.0).abs() < 0.25, "{torque:?} from {force:?}");
    assert!(torque[2].abs() < 0.01 * force[0].abs());
}

#[test]
fn a_slow_blade_feels_the_whole_force() {
    let (mut world, _, blade) =
        buried_blade("sand-1", &[[0.0, 0.0, -0.2], [20.0, 0.02, -0.2]], |tool| {
            tool.0.friction = 0.0
        });
    run(&mut world, 15.0, |_| {});
    assert!((0.85..1.25).contains(&(draught(&world, blade, 0.0) / 1271.0)));
}

#[test]
fn a_blade_that_stops_short_of_failure_keeps_its_load_and_leaves_no_mark() {
    let (mut world, ground, blade) =
        buried_blade("dirt-1", &[[0.0, 0.0, -0.2], [0.1, 0.0003, -0.2]], |_| {});
    run(&mut world, 0.5, |_| {});
    let held = draught(&world, blade, 0.0);
    run(&mut world, 5.0, |_| {});
    assert!(held > 500.0 && (draught(&world, blade, 0.0) / held - 1.0).abs() < 1e-3, "{held}");
    assert!(heights(&world, ground).iter().all(|&height| height == 0.0));
}

#[test]
fn a_blade_that_draws_back_is_no_longer_pushed() {
    let (mut world, _, blade) =
        buried_blade("sand-1", &[[0.0, 0.0, -0.2], [2.0, 0.3, -0.2], [3.0, 0.0, 0.3]], |_| {});
    run(&mut world, 2.0, |_| {});
    let pushing = draught(&world, blade, 0.0);
    run(&mut world, 0.1, |_| {});
    run(&mut world, 2.0, |world| assert!(draught(world, blade, 0.0) < 0.05 * pushing));
}

/// How far a sledge with a blade goes in the second after `wait`, pulled by `share` of the wedge.
fn sledge_travel(share: f64, wait: f64) -> f64 {
    let mass = 2000.0;
    let pull = share * Cut::PLAIN.least_force() / mass;
    let mut world = World::new(&with(|def: &mut SimulationDef| {
        (def.step, def.gravity) = (0.01, [0.0, 0.0, -GRAVITY])
    }))
    .unwrap();
    add_ground(&mut world, &steady_soil("sand-1"), |_| {});
    // It slides on a smooth rail above the ground, which falls just enough to give the pull.
    let pitch = (pull / GRAVITY).atan().to_degrees();
    let mut rail = block([8.0, 1.0, 0.2]).at([-1.0, 0.0, 1.0]);
    rail.rotation_deg = [0.0, pitch, 0.0];
    add_static(&mut world, vec![rail.clone()], 0.0);
    let mut tool = blade(1.0, 0.8);
    let mut runner = rail.at([-1.0, 0.0, 1.2 + 0.2 / pitch.to_radians().cos()]);
    runner.shape = Shape::Box { size: [3.0, 0.8, 0.2] };
    tool.0.shapes.push(runner);
    (tool.0.motion, tool.0.mass, tool.0.friction, tool.0.position) =
        (Motion::Dynamic, Some(mass), 0.0, [0.0, 0.0, -0.2]);
    let sledge = add_tool(&mut world, &tool);
    run(&mut world, wait, |_| {});
    let start = world.body_state(sledge).unwrap().position[0];
    run(&mut world, 1.0, |_| {});
    world.body_state(sledge).unwrap().position[0] - start
}

#[test]
fn a_weak_machine_stalls_without_creeping_and_a_strong_one_cuts() {
    assert!(sledge_travel(0.45, 6.0).abs() < 1e-5);
    assert!(sledge_travel(2.0, 0.0) > 0.05);
}

#[test]
fn teeth_resist_a_plunge_by_cavity_expansion_and_are_reported_apart() {
    let teeth =
        |tool: &mut (BodyDef, ToolDef)| tool.1.teeth = Some(TeethDef::new(24, 0.05, 0.05, 0.01));
    let (mut world, _, blade) = buried_blade("dirt-1", &[[0.0, 0.0, 0.0], [3.0, 0.0, -0.3]], teeth);
    run(&mut world, 2.0, |_| {});
    // Eq 39 of the terrain paper at 0.2 m: p0 = 1033.1 Pa, p = 2961.3 Pa, tan θ = 0.8.
    let expected = 24.0 * 2961.3 * (1.0 + 0.4 / 0.8) * std::f64::consts::PI * 0.05 * 0.05;
    let report = world.tool_report(blade).unwrap().unwrap();
    assert!(
        (report.penetration_force[2] / expected - 1.0).abs() < 0.02,
        "{report:?} for {expected}"
    );
    let parts =
        [0, 1, 2].map(|axis| report.penetration_force[axis] + report.separation_force[axis]);
    assert!(distance(parts, world.body_wrench(blade).unwrap().force) < 1e-6);
}

#[test]
fn the_back_of_an_upright_blade_cuts_as_its_face_does() {
    let force = |way: f64| {
        let (mut world, ground, blade) =
            buried_blade("sand-1", &[[0.0, 0.0, -0.15], [3.0, 1.5 * way, -0.15]], |_| {});
        run(&mut world, 2.9, |_| {});
        assert!((world.terrain_height_at(ground, [0.7 * way, 0.0]).unwrap() + 0.15).abs() < 0.01);
        way * draught(&world, blade, 0.0)
    };
    assert!((force(-1.0) / force(1.0) - 1.0).abs() < 0.1);
}

#[test]
fn a_pile_settles_once_the_blade_has_backed_away_along_its_cut() {
    let (mut world, ground, _) = buried_blade(
        "sand-1",
        &[[0.0, -2.0, -0.15], [6.0, 1.0, -0.15], [10.0, -1.0, -0.15]],
        |_| {},
    );
    run(&mut world, 14.0, |_| {});
    assert!(world.particles().all(|particle| particle.position[0] < -0.9));
    assert!(world.terrain_height_at(ground, [1.3, 0.0]).unwrap() > 0.1);
}

#[test]
fn a_thick_plate_and_side_wings_cut_like_a_plain_blade_on_a_fine_grid() {
    let force = |edit: fn(&mut Vec<ShapeDef>)| {
        let mut world = world(0.01);
        add_ground(&mut world, &steady_soil("sand-1"), |def| def.cell = 0.04);
        let mut tool = blade(1.0, 0.6);
        tool.0.path = path(&[[0.0, 0.0, -0.15], [2.0, 0.2, -0.15]], 60.0, 0.0);
        edit(&mut tool.0.shapes);
        let blade = add_tool(&mut world, &tool);
        run(&mut world, 1.0, |_| {});
        world.body_wrench(blade).unwrap().force
    };
    let plain = force(|_| {});
    let thick = force(|shapes| shapes[0] = block([0.05, 1.0, 0.6]).at([-0.025, 0.0, 0.3]));
    let winged = force(|shapes| {
        shapes.extend([-0.5, 0.5].map(|y| block([0.4, 0.02, 0.6]).at([0.2, y, 0.3])))
    });
    for other in [thick, winged] {
        assert!(distance(other, plain) < 0.25 * norm(plain), "{other:?} for {plain:?}");
    }
}

#[test]
fn entering_a_mound_at_speed_gives_no_spike() {
    let peak = |speed: f64| {
        let mut world = world(0.01);
        let mound = relief(100, 0.1, |x, y| (1.0 - 0.7 * x.hypot(y)).max(0.0));
        add_ground(&mut world, &steady_soil("sand-1"), |def| def.heights = Some(mound));
        let mut tool = blade(1.6, 1.2);
        tool.0.path = path(&[[0.0, -1.6, 0.0], [1.0 / speed, -0.6, 0.0]], 90.0, 0.0);
        let (blade, mut peak) = (add_tool(&mut world, &tool), 0.0f64);
        run(&mut world, 0.98 / speed, |world| peak = peak.max(draught(world, blade, 0.0)));
        peak
    };
    let (slow, fast) = (peak(0.1), peak(0.5));
    assert!(fast < 1.5 * slow, "{fast} for {slow}");
}

#[test]
fn a_long_step_is_divided_for_the_particles_sake() {
    let mut world = world(0.1);
    add_ground(&mut world, &steady_soil("sand-1"), |_| {});
    world.step(0.1).unwrap();
    assert_eq!(world.statistics().substeps, 1);
    add_tool(&mut world, &blade(0.08, 0.5));
    world.step(0.1).unwrap();
    assert_eq!(world.statistics().substeps, 4);
    assert!(world.take_warnings()[0].contains("shorter than a terrain's cell"));
}
