//! A solid as ground: its own weight, layers, slopes, sleep, buried bodies and seams.

use crate::assert_near;
use crate::rigs::solids::*;
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;

fn greatest_shift(world: &World, solid: SolidId) -> f64 {
    particles(world, solid).iter().map(|point| norm(point.displacement)).fold(0.0, f64::max)
}

fn awake(world: &World, solid: SolidId) -> usize {
    world.solid_report(solid).unwrap().awake_particles
}

/// Keeps all of it awake, under a load too small to matter.
fn rouse(def: &mut SolidDef) {
    (def.surcharges, def.wake_distance) = (vec![SurchargeDef::new(1e-6, [0.2; 2])], Some(100.0));
    def.surcharges[0].ramp = 100.0;
}

fn hill(rise: impl Fn(f64, f64) -> f64) -> Option<HeightGrid> {
    let at = |index: i32| rise(0.1 * f64::from(index % 41 - 20), 0.1 * f64::from(index / 41 - 20));
    Some(HeightGrid::new(41, 41, 0.1, (0..41 * 41).map(at).collect::<Vec<_>>()))
}

#[test]
fn layered_hilly_ground_starts_at_rest_under_its_own_weight() {
    for method in METHODS {
        let mut world = world(0.02);
        let below = world.add_soil("below", &SoilDef::library("sand-1").unwrap()).unwrap();
        let mut def = lane([2.0, 1.0, 1.0], 0.2, method);
        (def.layers, def.heights) =
            (vec![LayerDef::new(below, 0.5)], hill(|x, y| 0.1 * (2.0 * x).sin() + 0.1 * y));
        rouse(&mut def);
        let solid = add_solid(&mut world, &forest(), &def);
        run(&mut world, 1.0, |_| {});
        assert_eq!(awake(&world, solid), 11 * 6 * 6);
        assert!(
            greatest_shift(&world, solid) < 1e-6,
            "{method:?}: {}",
            greatest_shift(&world, solid)
        );
        let height = world.solid_height_at(solid, [0.4, 0.3]).unwrap().unwrap();
        assert!((height - 0.1 * 0.8_f64.sin() - 0.03).abs() < 1e-5);
        assert_near(world.solid_info(solid).unwrap().mass, 2000.0 + 1474.0, 1e-12);
    }
}

#[test]
fn its_stress_is_the_weight_above_and_jakys_share_of_that() {
    let (mut world, sand) = (world(0.01), material(1e8, 0.2, 30.0, 0.0));
    let solid = add_solid(&mut world, &sand, &lane([1.0, 1.0, 2.0], 0.2, SolidMethod::Auto));
    let stress = world.solid_point(solid, [0.1, 0.0, -1.3]).unwrap().stress;
    assert_near(stress[2], -2000.0 * GRAVITY * 1.3, 1e-3);
    assert_near(stress[0], 0.5 * stress[2], 1e-3);
}

#[test]
fn a_slope_of_sand_stands_below_its_friction_angle_and_slides_above() {
    for (slope_deg, stands) in [(27.0, true), (33.0, false)] {
        let mut world = world(0.01);
        let mut def = lane([8.0, 0.2, 0.4], 0.1, SolidMethod::Auto);
        (def.rotation_deg, def.walls) = ([0.0, slope_deg, 0.0], [Boundary::Fixed, Boundary::Slip]);
        rouse(&mut def);
        let solid = add_solid(&mut world, &material(5e6, 0.3, 30.0, 0.0), &def);
        run(&mut world, 1.0, |_| {});
        let shift = greatest_shift(&world, solid);
        assert!(if stands { shift < 1e-4 } else { shift > 0.02 }, "{slope_deg}°: {shift}");
    }
}

#[test]
fn a_block_too_weak_for_its_own_weight_slumps_unasked() {
    // An unconfined column stands to 2c / (ρg), which is 1 m for the first.
    for (cohesion, stands) in [(1.1e4, true), (3e3, false)] {
        let mut world = world(0.01);
        let mut def = lane([0.6, 0.6, 1.0], 0.1, SolidMethod::Auto);
        def.walls = [Boundary::Free; 2];
        let solid = add_solid(&mut world, &material(5e6, 0.3, 0.0, cohesion), &def);
        run(&mut world, 1.0, |_| {});
        let sunk = world.solid_report(solid).unwrap().rut_depth;
        assert!(if stands { sunk == 0.0 } else { sunk > 0.05 }, "{cohesion}: {sunk}");
    }
}

#[test]
fn a_firm_layer_beneath_makes_a_rut_shallower() {
    let [deep, shallow] = [false, true].map(|is_layered| {
        let mut world = world(0.01);
        let mut def = lane([3.0, 1.5, 0.6], 0.075, SolidMethod::Auto);
        let firm = world.add_soil("firm", &SoilDef::library("dirt-3").unwrap()).unwrap();
        def.layers.extend(is_layered.then(|| LayerDef::new(firm, 0.1)));
        let solid = add_solid(&mut world, &forest(), &def);
        add_wheel(&mut world, 700.0, 0.1, &[[0.0, -1.0], [0.3, -1.0], [2.3, 1.0]])
            .pass(&mut world, solid, 2.3, [-0.4, 0.3])
            .rut
    });
    assert!(shallow < 0.7 * deep, "{shallow} against {deep}");
}

#[test]
fn only_soil_near_a_load_is_awake_and_the_rut_is_the_same() {
    let drive = |length: f64, wake_distance| {
        let mut world = world(0.01);
        let mut def = lane([length, 1.5, 0.6], 0.15, SolidMethod::Auto);
        def.wake_distance = wake_distance;
        let solid = add_solid(&mut world, &forest(), &def);
        assert_eq!(awake(&world, solid), 0);
        let wheel = add_wheel(&mut world, 500.0, 0.3, &[[0.0, -3.0], [0.3, -3.0], [6.3, 3.0]]);
        let pass = wheel.pass(&mut world, solid, 6.3, [-1.0, 1.0]);
        let count = awake(&world, solid);
        world.remove_body(wheel.bodies[0]).unwrap();
        run(&mut world, 2.0, |_| {});
        (pass, count, awake(&world, solid))
    };
    let ((pass, count, left), (all, ..)) = (drive(96.0, None), drive(12.0, Some(100.0)));
    assert!(count <= 5 * 8 * 11 * 5 && left == 0, "{count} and then {left}");
    assert_near(pass.rut, all.rut, 0.02);
    assert!((pass.pull - all.pull).abs() < 0.005 * 500.0 * GRAVITY, "{pass:?} against {all:?}");
}

#[test]
fn a_buried_rock_stays_put_and_takes_force_to_pull_out() {
    let mut world = world(0.01);
    add_solid(
        &mut world,
        &material(5e6, 0.3, 0.0, 5e3),
        &lane([2.0, 2.0, 1.5], 0.1, SolidMethod::Auto),
    );
    let rock = dynamic(Shape::Sphere { radius: 0.25 }, 170.0, [0.02, 0.03, -0.7]);
    let rock = world.add_body("rock", &rock).unwrap();
    let mut lift = JointDef::new(JointType::Prismatic, [0.0; 3]);
    (lift.axis, lift.motor) =
        (Some([0.0, 0.0, 1.0]), Some(MotorDef::new(Control::Effort, 0.0, 1e6)));
    let rope = world.add_joint("rope", None, rock, &lift).unwrap();
    run(&mut world, 1.0, |_| {});
    assert!(world.joint_report(rope).unwrap().position.abs() < 1e-3);
    assert_near(world.body_wrench(rock).unwrap().force[2], 170.0 * GRAVITY, 0.02);
    world.remove_joint(rope).unwrap();
    lift.motor = Some(MotorDef::new(Control::Speed, 0.05, 1e6));
    world.add_joint("winch", None, rock, &lift).unwrap();
    run(&mut world, 1.5, |_| {});
    // A deep anchor in undrained clay holds 9 to 15 times c on its area.
    let factor = -world.body_wrench(rock).unwrap().force[2] / (5e3 * std::f64::consts::PI * 0.0625);
    assert!((9.0..=15.0).contains(&factor), "{factor}");
}

#[test]
fn the_penetrometer_feels_a_rock_before_it_touches_it() {
    let [(_, clear), (_, rocky)] =
        [None, Some(0.45)].map(|rock| penetrometer(&forest(), 0.08, rock, 8));
    println!("{clear:.3?}\n{rocky:.3?}");
    assert!(clear.is_sorted() && rocky.iter().all(|depth| *depth < 0.43));
    assert_near(rocky[0], clear[0], 0.05);
    assert!(rocky[7] - rocky[3] < 0.75 * (clear[7] - clear[3]));
}

#[test]
fn a_wheel_crosses_the_seams_of_a_patch_without_a_jolt() {
    // Square on, it meets whole rows of particles at once, and so needs a finer lattice.
    for (soil, heading_deg, spacing) in
        [("dirt-3", 0.0, 0.05), ("dirt-3", 25.0, 0.1), ("cfs-weak", 25.0, 0.1)]
    {
        let mut world = world(0.01);
        add_ground(&mut world, &SoilDef::library("dirt-3").unwrap(), |_| {});
        let mut def = lane([2.0, 2.0, 0.6], spacing, SolidMethod::Auto);
        def.rotation_deg[2] = heading_deg;
        let solid = add_solid(&mut world, &SoilDef::library(soil).unwrap(), &def);
        let wheel = add_wheel(&mut world, 400.0, 0.0, &[[0.0, -2.5], [5.0, 2.5]]);
        run(&mut world, 1.0, |_| {});
        let mut loads = Vec::new();
        run(&mut world, 4.0, |world| {
            loads.push(world.body_wrench(wheel.bodies[0]).unwrap().force[2] / (400.0 * GRAVITY))
        });
        let [least, most] =
            [f64::min, f64::max].map(|pick| loads.iter().copied().reduce(pick).unwrap());
        println!("{soil} at {heading_deg}°: {least:.2} to {most:.2} of its weight");
        assert!(least > 0.5 && most < 1.5);
        assert!(
            world.solid_report(solid).unwrap().rut_depth
                > if soil == "cfs-weak" { 0.001 } else { 0.0 }
        );
    }
}

#[test]
fn a_free_block_holds_or_slides_on_a_ramp_as_coulomb_says() {
    for (method, (slope_deg, slides)) in METHODS
        .into_iter()
        .flat_map(|method| [(24.0, false), (32.0, true)].map(|case| (method, case)))
    {
        let (sin, cos) = f64::to_radians(slope_deg).sin_cos();
        let gravity = [GRAVITY * sin, 0.0, -GRAVITY * cos];
        let mut world =
            World::new(&with(|def: &mut SimulationDef| (def.step, def.gravity) = (0.01, gravity)))
                .unwrap();
        add_static(&mut world, vec![block([20.0, 20.0, 1.0]).at([0.0, 0.0, -0.5])], 0.5);
        let mut def = cube(4, method);
        (def.size[2], def.position[2], def.strength) = (0.33, 0.33, Strength::Elastic);
        let solid = add_solid(&mut world, &material(1e7, 0.3, 0.0, 0.0), &def);
        let speed = |world: &World| {
            mean(&particles(world, solid).iter().map(|point| point.velocity[0]).collect::<Vec<_>>())
        };
        run(&mut world, 0.5, |_| {});
        let before = speed(&world);
        run(&mut world, 1.0, |_| {});
        match slides {
            true => assert_near(speed(&world) - before, GRAVITY * (sin - 0.5 * cos), 0.03),
            false => assert!(speed(&world).abs() < 1e-3, "{method:?}: {}", speed(&world)),
        }
    }
}

#[test]
fn a_free_block_lands_on_a_terrain() {
    let mut world = world(0.01);
    add_ground(&mut world, &SoilDef::default(), |_| {});
    let mut def = cube(5, SolidMethod::Auto);
    def.position[2] = 1.2;
    let solid = add_solid(&mut world, &material(1e7, 0.3, 0.0, 2e4), &def);
    run(&mut world, 2.0, |_| {});
    let lowest =
        particles(&world, solid).iter().map(|point| point.position[2]).fold(f64::MAX, f64::min);
    assert!(lowest.abs() < 2e-3, "{lowest}");
}

#[test]
fn a_spike_or_a_plate_narrower_than_the_spacing_does_not_slip_through() {
    let rod = Shape::Capsule { radius: 0.005, length: 0.4 };
    for (shape, roll_deg) in [(Shape::Box { size: [0.01, 0.5, 0.4] }, 0.0), (rod, 90.0)] {
        let mut world = world(0.01);
        add_solid(
            &mut world,
            &SoilDef::library("dirt-3").unwrap(),
            &lane([1.0, 1.0, 0.5], 0.1, SolidMethod::Auto),
        );
        let mut def = dynamic(shape, 5.0, [0.05, 0.05, 0.21]);
        def.rotation_deg[0] = roll_deg;
        let body = world.add_body("", &def).unwrap();
        let mut guide = JointDef::new(JointType::Prismatic, [0.0; 3]);
        guide.axis = Some([0.0, 0.0, -1.0]);
        let guide = world.add_joint("", None, body, &guide).unwrap();
        run(&mut world, 1.0, |_| {});
        assert!(world.joint_report(guide).unwrap().position < 0.04);
    }
}
