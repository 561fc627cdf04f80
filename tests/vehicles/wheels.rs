//! Wheels on terrain, by pressure–sinkage and shear–displacement.

use crate::assert_near;
use crate::rigs::evidence::{self, *};
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;

#[derive(Clone, Debug)]
struct Rig {
    soil: SoilDef,
    width: f64,
    mass: f64,
    slip: f64,
    cell: f64,
    step: f64,
    wheel: WheelDef,
}

/// Means over a second of steady rolling, and the ripple of the load.
#[derive(Debug)]
struct Rolled {
    sinkage: f64,
    pull: f64,
    /// What the torque gives that the pull does not.
    resistance: f64,
    ripple: f64,
}

impl Rig {
    fn on(soil: [f64; 5]) -> Self {
        Self {
            soil: bekker_soil(soil),
            width: 0.4,
            mass: 500.0,
            slip: 0.05,
            cell: 0.05,
            step: 0.005,
            wheel: WheelDef::default(),
        }
    }

    fn build(&self, way: &[[f64; 2]]) -> (World, TerrainId, BodyId) {
        let mut world = world(self.step);
        let ground = add_ground(&mut world, &self.soil, |def| {
            (def.size, def.cell, def.depth) = ([8.0, 2.0], self.cell, 1.0)
        });
        let Self { width, mass, slip, .. } = *self;
        let wheel = WheelRig { radius: 0.5, width, mass, friction: 0.8, slip }.add(
            &mut world,
            way,
            &self.wheel,
        );
        (world, ground, wheel)
    }

    fn roll(&self) -> Rolled {
        let (mut world, _, wheel) = self.build(&[[0.0, -2.0], [5.0, 2.0]]);
        run(&mut world, 3.0, |_| {});
        measure(&mut world, wheel)
    }
}

fn measure(world: &mut World, wheel: BodyId) -> Rolled {
    let mut rows = [(); 4].map(|()| Vec::new());
    run(world, 1.0, |world| {
        let Wrench { force: [pull, _, load], torque } = world.body_wrench(wheel).unwrap();
        let values = [world.wheel_report(wheel).unwrap().unwrap().sinkage, pull, load, torque[1]];
        rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
    });
    let [sinkage, pull, load, torque] = rows.each_ref().map(|row| mean(row));
    Rolled {
        sinkage,
        pull,
        resistance: (torque / 0.5 + pull).abs(),
        ripple: rows[2].iter().map(|it| (it / load - 1.0).abs()).fold(0.0, f64::max),
    }
}

#[test]
fn sinkage_at_low_slip_is_that_of_bekkers_rigid_wheel() {
    for soil @ [n, kc, kphi, ..] in [DRY_SAND, SANDY_LOAM, CLAYEY_SOIL] {
        for (width, mass) in [(0.4, 500.0), (0.4, 200.0), (0.25, 500.0), (0.63, 1500.0)] {
            let rolled = Rig { width, mass, ..Rig::on(soil) }.roll();
            let bekker = (3.0 * mass * GRAVITY / ((3.0 - n) * (kc + width * kphi)))
                .powf(2.0 / (2.0 * n + 1.0));
            println!("n = {n}, {width} m, {mass} kg: {rolled:.3?} for {bekker:.4}");
            evidence::traction(CLOSED_FORMS).require(
                "Sinkage of a rigid wheel at 5 % slip, by Bekker",
                [1e3 * rolled.sinkage, 1e3 * bekker],
                "mm",
                Within::Ratios(0.7, 1.4),
            );
        }
    }
}

#[test]
fn pull_rises_with_slip_below_the_soils_strength_and_the_wheel_digs_in() {
    let rolled =
        [-0.2, 0.0, 0.1, 0.2, 0.4, 0.7].map(|slip| Rig { slip, ..Rig::on(DRY_SAND) }.roll());
    println!("{rolled:.3?}");
    assert!(
        rolled[..5].is_sorted_by_key(|it| it.pull) && rolled[0].pull < 0.0 && rolled[4].pull > 0.0
    );
    assert!(rolled[2..].is_sorted_by_key(|it| it.sinkage));
    assert!(rolled.iter().all(|it| it.pull < 500.0 * GRAVITY * 28f64.to_radians().tan()));
}

/// The sinkage and the pull of Wong's driven rigid wheel (Theory of Ground Vehicles, §2.5), with
/// Bekker's pressure, and soil that gives back a twentieth of the sinkage behind the hub.
fn wongs_wheel([n, kc, kphi, cohesion, friction_deg]: [f64; 5], rig: &Rig) -> [f64; 2] {
    const RADIUS: f64 = 0.5;
    let forces = |entry: f64| {
        let (sinkage, modulus) = (RADIUS * (1.0 - entry.cos()), kc / rig.width + kphi);
        let arc = entry + (1.0 - 0.05 * sinkage / RADIUS).acos();
        (0..1000).map(|at| entry - arc * (f64::from(at) + 0.5) / 1e3).fold(
            [0.0; 2],
            |[lift, pull], angle| {
                let depth = RADIUS * (angle.cos() - entry.cos());
                let pressure = modulus
                    * if angle > 0.0 {
                        depth.powf(n)
                    } else {
                        sinkage.powf(n) * (depth / sinkage - 0.95) / 0.05
                    };
                let slid =
                    RADIUS * (entry - angle - (1.0 - rig.slip) * (entry.sin() - angle.sin()));
                // Wong follows a point of the rim, which is in the soil for less long than a point of the soil is under the rim.
                let slid = slid / (1.0 - rig.slip);
                let strength =
                    (cohesion + pressure * friction_deg.to_radians().tan()).min(0.8 * pressure);
                let shear = strength * (1.0 - (-slid / 0.025).exp());
                let (area, (sin, cos)) = (rig.width * RADIUS * arc / 1e3, angle.sin_cos());
                [
                    lift + area * (pressure * cos + shear * sin),
                    pull + area * (shear * cos - pressure * sin),
                ]
            },
        )
    };
    let entry = (1..1500)
        .map(|at| f64::from(at) / 1e3)
        .find(|&entry| forces(entry)[0] > rig.mass * GRAVITY)
        .unwrap();
    [RADIUS * (1.0 - entry.cos()), forces(entry)[1]]
}

#[test]
fn without_slip_sinkage_the_pull_is_that_of_wongs_wheel() {
    for (soil, slip) in [DRY_SAND, SANDY_LOAM, CLAYEY_SOIL]
        .into_iter()
        .flat_map(|soil| [0.0, 0.1, 0.3, 0.6].map(|slip| (soil, slip)))
    {
        let rig =
            Rig { slip, wheel: with(|def: &mut WheelDef| def.slip_sinkage = 0.0), ..Rig::on(soil) };
        let (rolled, [sinkage, pull]) = (rig.roll(), wongs_wheel(soil, &rig));
        println!("{slip}: {rolled:.3?} for {sinkage:.3} and {pull:.0}");
        evidence::traction(CLOSED_FORMS).require(
            "Pull over load at 0 to 60 % slip, by Wong",
            [rolled.pull, pull].map(|it| it / (rig.mass * GRAVITY)),
            "",
            Within::Margin(0.05),
        );
        evidence::traction(CLOSED_FORMS).require(
            "Sinkage at 0 to 60 % slip, by Wong",
            [1e3 * rolled.sinkage, 1e3 * sinkage],
            "mm",
            Within::Share(0.15),
        );
    }
}

#[test]
fn it_rolls_smoothly_on_coarse_cells_of_firm_soil() {
    for (soil, cell) in [("gravel-1", 0.1), ("lete-sand", 0.1), ("dirt-1", 0.2), ("sand-1", 0.05)] {
        let rolled =
            Rig { soil: SoilDef::library(soil).unwrap(), cell, ..Rig::on(DRY_SAND) }.roll();
        println!("{soil}, {cell}: {rolled:.4?}");
        assert!(rolled.ripple < 0.15);
    }
}

#[test]
fn neither_cell_nor_step_nor_direction_matters() {
    let rig = Rig { slip: 0.2, ..Rig::on(DRY_SAND) };
    let plain = rig.roll();
    let (mut world, _, wheel) = rig.build(&[[0.0, 2.0], [5.0, -2.0]]);
    run(&mut world, 3.0, |_| {});
    let back = measure(&mut world, wheel);
    let others = [(0.02, 0.005), (0.1, 0.005), (0.05, 0.001), (0.05, 0.02)]
        .map(|(cell, step)| Rig { cell, step, ..rig.clone() }.roll());
    println!("{plain:.3?} {back:.3?} {others:.3?}");
    for other in others.into_iter().chain([Rolled { pull: -back.pull, ..back }]) {
        assert_near(other.sinkage, plain.sinkage, 0.1);
        assert!((other.pull - plain.pull).abs() < 0.03 * 500.0 * GRAVITY);
    }
}

#[test]
fn a_rut_has_berms_keeps_its_mass_and_is_firmer_the_second_time() {
    let (mut world, ground, wheel) =
        Rig::on(DRY_SAND).build(&[[0.0, -2.0], [5.0, 2.0], [10.0, -2.0]]);
    let total = world.terrain_mass(ground).unwrap().held();
    let [(first, rut), (second, deeper)] = [2.0, 3.0].map(|wait| {
        run(&mut world, wait, |_| {});
        let rolled = measure(&mut world, wheel);
        run(&mut world, 1.0, |_| {});
        (rolled, -world.terrain_height_at(ground, [0.0; 2]).unwrap())
    });
    let berm = (4..10)
        .map(|at| world.terrain_height_at(ground, [0.0, 0.05 * f64::from(at)]).unwrap())
        .fold(0.0, f64::max);
    println!("{first:.3?} {second:.3?}: ruts of {rut:.3} and {deeper:.3} m, a berm of {berm:.3}");
    assert!(
        rut > 0.04
            && deeper > rut
            && deeper - rut < 0.5 * rut
            && berm > 0.01
            && second.resistance < first.resistance
    );
    assert_near(world.weigh_terrain(ground).unwrap().held(), total, 1e-12);
}

#[test]
fn a_soft_tyre_sinks_less_and_grousers_pull_more() {
    let with_wheel =
        |edit: fn(&mut WheelDef)| Rig { slip: 0.3, wheel: with(edit), ..Rig::on(DRY_SAND) };
    let (rigid, lugged) =
        (with_wheel(|_| {}).roll(), with_wheel(|def| def.grouser_height = 0.05).roll());
    let (mut world, _, wheel) =
        with_wheel(|def| def.tyre_stiffness = Some(1e5)).build(&[[0.0, -2.0], [5.0, 2.0]]);
    run(&mut world, 3.0, |_| {});
    let soft = measure(&mut world, wheel);
    println!("{rigid:.3?} {lugged:.3?} {soft:.3?}");
    assert!(
        soft.sinkage < 0.9 * rigid.sinkage && soft.pull > rigid.pull && lugged.pull > rigid.pull
    );
    assert_near(world.wheel_report(wheel).unwrap().unwrap().deflection, 500.0 * GRAVITY / 1e5, 0.2);
}

/// How far a braked cart of a tonne moves in the 10 s after it has settled, facing `heading_deg`.
fn creep_on_a_slope(soil: &SoilDef, slope_deg: f64, heading_deg: f64, step: f64) -> f64 {
    let (mut world, slope) = (world(step), slope_deg.to_radians().tan());
    add_ground(&mut world, soil, |def| {
        (def.size, def.cell, def.heights) =
            ([30.0, 6.0], 0.05, Some(relief(60, 1.0, |x, _| slope * x)))
    });
    let (sin, cos) = heading_deg.to_radians().sin_cos();
    let pitch = -(slope * cos).atan().to_degrees();
    let rotation_deg = [-(slope * sin).atan().to_degrees(), pitch, heading_deg];
    let mut frame = dynamic(Shape::Sphere { radius: 0.1 }, 800.0, [0.0, 0.0, 0.45]);
    frame.inertia = Some([300.0, 300.0, 300.0, 0.0, 0.0, 0.0]);
    let frame = world.add_body("", &frame).unwrap();
    for [along, across] in [[1.0, 0.8], [1.0, -0.8], [-1.0, 0.8], [-1.0, -0.8]] {
        let [x, y] = [along * cos - across * sin, along * sin + across * cos];
        let mut wheel = dynamic(
            Shape::Cylinder { radius: 0.4, length: 0.3 },
            50.0,
            [x, y, slope * x + 0.4 * slope.hypot(1.0)],
        );
        (wheel.rotation_deg, wheel.friction) = (rotation_deg, 0.8);
        let id = world.add_body("", &wheel).unwrap();
        world.set_wheel(id, &WheelDef::default()).unwrap();
        world
            .add_joint("", Some(frame), id, &JointDef::new(JointType::Lock, wheel.position))
            .unwrap();
    }
    let [before, after] = [5.0, 10.0].map(|duration| {
        run(&mut world, duration, |_| {});
        world.body_state(frame).unwrap().position
    });
    distance(before, after)
}

#[test]
fn a_braked_cart_holds_on_a_slope_facing_any_way() {
    let (sand, dirt) = (bekker_soil(DRY_SAND), SoilDef::library("dirt-1").unwrap());
    let creeps =
        [(&sand, 0.0, 0.005), (&sand, 90.0, 0.02), (&sand, 40.0, 0.001), (&dirt, 0.0, 1.0 / 60.0)]
            .map(|(soil, heading_deg, step)| creep_on_a_slope(soil, 20.0, heading_deg, step));
    println!("{creeps:?}");
    assert!(creeps.iter().all(|&creep| creep < 1e-3));
}

#[test]
fn a_wheel_at_a_slip_angle_feels_a_side_force_and_may_leave_the_map() {
    let side_forces = [0.0, 5.0, 15.0, 30.0f64].map(|angle_deg| {
        let mut world = world(0.005);
        let ground = add_ground(&mut world, &bekker_soil(DRY_SAND), |def| {
            (def.size, def.cell) = ([4.0; 2], 0.05)
        });
        let total = world.terrain_mass(ground).unwrap().held();
        let mut def = dynamic(Shape::Cylinder { radius: 0.5, length: 0.4 }, 1.0, [0.0; 3]);
        let (sin, cos) = angle_deg.to_radians().sin_cos();
        let point = |at: u32| {
            let along = 0.1 * f64::from(at);
            PathPoint::new(
                along,
                [along * cos - 1.5, along * sin, 0.5 - along.min(0.05)],
                [0.0, (2.0 * along).to_degrees(), 0.0],
            )
        };
        (def.motion, def.friction, def.path) =
            (Motion::Prescribed, 0.8, (0..60).map(point).collect());
        let wheel = world.add_body("", &def).unwrap();
        world.set_wheel(wheel, &WheelDef::default()).unwrap();
        let mut forces = Vec::new();
        run(&mut world, 5.5, |world| forces.push(world.body_wrench(wheel).unwrap().force));
        let mass = world.weigh_terrain(ground).unwrap();
        assert_near(mass.held() + mass.lost, total, 1e-12);
        assert_eq!(forces.last(), Some(&[0.0; 3]));
        let [side, load] = [1, 2]
            .map(|axis| mean(&forces[200..400].iter().map(|it| it[axis]).collect::<Vec<_>>()));
        -side / load
    });
    println!("{side_forces:.3?}");
    assert!(side_forces[0].abs() < 0.01 && side_forces.is_sorted() && side_forces[3] < 1.0);
}

#[test]
fn a_wheel_needs_a_cylinder() {
    let mut world = world(0.01);
    let ball = world.add_body("", &dynamic(Shape::Sphere { radius: 0.5 }, 1.0, [0.0; 3])).unwrap();
    assert!(
        world.set_wheel(ball, &WheelDef::default()).unwrap_err().to_string().contains("cylinder")
    );
}

#[test]
fn a_rolling_wheel_continues_bit_for_bit_from_a_saved_state() {
    let rig = Rig {
        slip: 0.3,
        wheel: with(|def: &mut WheelDef| def.tyre_stiffness = Some(2e5)),
        ..Rig::on(DRY_SAND)
    };
    let (mut world, ..) = rig.build(&[[0.0, -2.0], [5.0, 2.0]]);
    run(&mut world, 1.0, |_| {});
    let saved = world.save();
    let [first, second] = [(); 2].map(|()| {
        run(&mut world, 0.5, |_| {});
        let reached = world.save();
        world.restore(&saved).unwrap();
        reached
    });
    assert!(first == second);
}

#[test]
fn inputs_that_jump_about_give_finite_answers_and_keep_the_mass() {
    let mut seed = 1u64;
    let mut any = move |most: f64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        most * ((seed >> 11) as f64 / (1u64 << 52) as f64 - 1.0)
    };
    for (mass, tyre_stiffness, delay) in [
        (None, None, Delay::None),
        (Some(40.0), Some(2e5), Delay::None),
        (Some(40.0), None, Delay::OneStep),
    ] {
        let mut world = world(0.005);
        let ground = add_ground(&mut world, &bekker_soil(CLAYEY_SOIL), |def| {
            (def.size, def.cell, def.depth) = ([3.0; 2], 0.05, 0.4)
        });
        let total = world.terrain_mass(ground).unwrap().held();
        let mut def = dynamic(Shape::Cylinder { radius: 0.4, length: 0.3 }, 1.0, [0.0, 0.0, 0.4]);
        (def.motion, def.mass, def.delay) = (Motion::Coupled, mass, delay);
        let wheel = world.add_body("wheel", &def).unwrap();
        world
            .set_wheel(wheel, &with(|def: &mut WheelDef| def.tyre_stiffness = tyre_stiffness))
            .unwrap();
        let signals = Signals::of(&world);
        for count in 0..600 {
            let state = BodyState {
                position: [any(2.0), any(2.0), any(0.7)],
                orientation: [any(9.0), any(3.0), any(9.0), any(9.0)],
                velocity: [any(30.0), any(30.0), any(30.0)],
                angular_velocity: [any(100.0), any(100.0), any(100.0)],
            };
            world.drive_body(wheel, &state).unwrap();
            world.step([0.0, 1e-7, 0.001, 0.02][count % 4]).unwrap();
            assert!(
                signals.iter().all(|signal| signal.get(&world).unwrap().is_finite()),
                "{count}"
            );
        }
        let left = world.weigh_terrain(ground).unwrap();
        assert_near(left.held() + left.lost, total, 1e-12);
        world
            .teleport_body(wheel, &BodyState { position: [5.0, 0.0, 0.2], ..BodyState::default() })
            .unwrap();
        world.step(0.01).unwrap();
        assert_eq!(world.body_wrench(wheel).unwrap(), Wrench::default());
    }
}
