//! Belts and tracks of links on terrain, by pressure–sinkage and shear–displacement.

use crate::assert_near;
use crate::rigs::evidence::{self, *};
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;

const LENGTH: f64 = 2.0;
const WIDTH: f64 = 0.4;
const MASS: f64 = 3000.0;

/// The sinkage, the thrust and the pull of a level belt that is drawn along `heading_deg` with `slip`.
fn belt(soil: [f64; 5], slip: f64, heading_deg: f64, cell: f64) -> [f64; 3] {
    let mut world = world(0.005);
    add_ground(&mut world, &bekker_soil(soil), |def| (def.size, def.cell) = ([12.0; 2], cell));
    let (sin, cos) = heading_deg.to_radians().sin_cos();
    let at = |along: f64| [along * cos, along * sin, 0.2];
    let carriage = with(|def: &mut BodyDef| {
        def.motion = Motion::Prescribed;
        def.path =
            vec![PathPoint::new(0.0, at(-3.0), [0.0; 3]), PathPoint::new(6.0, at(3.0), [0.0; 3])];
    });
    let mut def = dynamic(Shape::Box { size: [LENGTH, WIDTH, 0.4] }, MASS, at(-3.0));
    (def.friction, def.rotation_deg) = (2.0, [0.0, 0.0, heading_deg]);
    let [carriage, track] = [carriage, def].map(|def| world.add_body("", &def).unwrap());
    let mut lift = JointDef::new(JointType::Prismatic, at(-3.0)).along([0.0, 0.0, 1.0]);
    // Or it would drop to twice the depth, and take long to climb out.
    lift.damping = 3e5;
    world.add_joint("", Some(carriage), track, &lift).unwrap();
    world
        .set_belt(track, &with(|def: &mut BeltDef| def.speed = (1.0 / (1.0 - slip)).into()))
        .unwrap();
    world.set_wheel(track, &with(|def: &mut WheelDef| def.slip_sinkage = 0.0)).unwrap();
    run(&mut world, 4.5, |_| {});
    let mut rows = [(); 3].map(|()| Vec::new());
    run(&mut world, 1.0, |world| {
        let values = [
            world.wheel_report(track).unwrap().unwrap().sinkage,
            world.belt_report(track).unwrap().unwrap().force,
            -draught(world, track, heading_deg),
        ];
        rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    });
    assert!((world.wheel_report(track).unwrap().unwrap().slip - slip).abs() < 1e-3);
    rows.map(|row| mean(&row))
}

#[test]
fn a_belt_has_bekkers_sinkage_and_resistance_and_janosis_thrust() {
    let cases = [
        (DRY_SAND, 0.05, 0.0, 0.05),
        (DRY_SAND, 0.2, 33.0, 0.1),
        (CLAYEY_SOIL, 0.05, 90.0, 0.05),
        (SANDY_LOAM, 0.4, 225.0, 0.05),
    ];
    for (soil @ [n, kc, kphi, cohesion, friction_deg], slip, heading_deg, cell) in cases {
        let (weight, modulus, slid) =
            (MASS * GRAVITY, kc / WIDTH + kphi, slip * LENGTH / (1.0 - slip) / 0.025);
        let sinkage = (weight / (LENGTH * WIDTH) / modulus).powf(1.0 / n);
        let thrust = (cohesion * LENGTH * WIDTH + weight * friction_deg.to_radians().tan())
            * (1.0 - (1.0 - (-slid).exp()) / slid);
        let resistance = WIDTH * modulus * sinkage.powf(n + 1.0) / (n + 1.0);
        let found = belt(soil, slip, heading_deg, cell);
        println!("{found:.4?} for {sinkage:.4}, {thrust:.0} and {:.0}", thrust - resistance);
        evidence::traction(CLOSED_FORMS).require(
            "Sinkage of a belt, by Bekker",
            [1e3 * found[0], 1e3 * sinkage],
            "mm",
            Within::Share(0.1),
        );
        evidence::traction(CLOSED_FORMS).require(
            "Thrust of a belt, by Janosi",
            [found[1], thrust],
            "N",
            Within::Share(0.05),
        );
        evidence::traction(CLOSED_FORMS).require(
            "Pull of a belt, by both",
            [found[2], thrust - resistance],
            "N",
            Within::Share(0.05),
        );
    }
}

#[test]
fn a_track_of_links_sinks_and_pulls_with_slip_and_keeps_the_soils_mass() {
    let [low, high] = [0.02, 0.3].map(|slip| {
        let (mut world, carriage) = bogie(slip, &[[0.0, 0.0], [0.5, 0.0], [5.5, 4.0]]);
        let ground = add_ground(&mut world, &bekker_soil(DRY_SAND), |def| {
            (def.size, def.cell) = ([12.0, 3.0], 0.05)
        });
        let (track, total) =
            (world.tracks().next().unwrap(), world.terrain_mass(ground).unwrap().held());
        world.set_track_wheel(track, &WheelDef::default()).unwrap();
        run(&mut world, 3.5, |_| {});
        let mut rows = [(); 4].map(|()| Vec::new());
        run(&mut world, 1.5, |world| {
            let force = |axis: usize| {
                carriage
                    .bodies
                    .iter()
                    .map(|&body| world.body_wrench(body).unwrap().force[axis])
                    .sum()
            };
            let state = world.track_wheel_report(track).unwrap().unwrap();
            rows.iter_mut()
                .zip([force(0), force(2), state.sinkage, state.slip])
                .for_each(|(row, value)| row.push(value));
        });
        let [pull, load, sinkage, found_slip] = rows.map(|row| mean(&row));
        let rut = -world.terrain_height_at(ground, [1.5, 0.0]).unwrap();
        println!(
            "{slip}: {pull:.0} of {load:.0} N, {sinkage:.4} m, slip {found_slip:.3}, rut {rut:.4}"
        );
        assert!(!world.track_report(track).unwrap().is_shed && (found_slip - slip).abs() < 0.06);
        assert_near(rut, sinkage, 0.3);
        assert_near(world.weigh_terrain(ground).unwrap().held(), total, 1e-12);
        [pull / load, sinkage]
    });
    assert!(0.0 < low[0] && low[0] < high[0] && low[1] < high[1]);
    // It sinks more than a stiff track 1.2 m long would, and less than its two wheels alone.
    let ([n, _, kphi, ..], load) = (DRY_SAND, 9.8e3);
    let bounds = [
        (load / (1.2 * 0.45 * kphi)).powf(1.0 / n),
        (1.5 * load / ((3.0 - n) * 0.45 * kphi * 0.92f64.sqrt())).powf(2.0 / (2.0 * n + 1.0)),
    ];
    assert!((bounds[0]..bounds[1]).contains(&low[1]), "{bounds:?}");
}
