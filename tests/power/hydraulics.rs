//! Cylinders, motors and pumps.

use crate::rigs::evidence::{self, *};
use crate::*;
use std::f64::consts::TAU;

const BULK_MODULUS: f64 = 1.4e9;

#[test]
fn a_cylinder_moves_at_its_flow_over_its_area() {
    for (step, mass) in STEPS.into_iter().flat_map(|step| [(step, 1.0), (step, 1000.0)]) {
        let scene = ram("ram", mass, LEVEL) + &valve("ram") + POWER_PACK;
        let mut rig = Rig::new(step, &scene, &["valve.ram_valve.rated_flow=2e-3"]);
        rig.set("ram_valve.opening", 1.0).run(2.0);
        rig.watch(0.5, |rig| rig.expect("ram.speed", 1e-3 / CAP, 2e-3));
        rig.expect("ram_valve.flow_b", -1e-3 * ANNULUS / CAP, 2e-3);
        evidence::multibody(CLOSED_FORMS).require(
            "Speed of a cylinder",
            [rig.get("ram.speed"), 1e-3 / CAP],
            "m/s",
            Within::Share(2e-3),
        );
        rig.set("ram_valve.opening", -1.0).run(2.0);
        rig.watch(0.5, |rig| rig.expect("ram.speed", -1e-3 / ANNULUS, 2e-3));
    }
}

#[test]
fn a_cylinder_stalls_at_the_relief_pressure_times_its_area() {
    for step in STEPS {
        let scene = ram("ram", 10.0, LEVEL) + &valve("ram") + POWER_PACK;
        let held = "joint.ram_slide.motor={ speed = 0, max_effort = 1e9 }";
        let mut rig = Rig::new(step, &scene, &[held]);
        rig.set("ram_valve.opening", 1.0).run(1.0).expect("ram_slide.effort", -20e6 * CAP, 1e-3);
        evidence::multibody(CLOSED_FORMS).require(
            "Force of a cylinder that stalls at the relief pressure",
            [rig.get("ram.force"), 20e6 * CAP],
            "N",
            Within::Share(1e-3),
        );
        rig.expect("relief.flow", 1e-3, 1e-4);
        rig.set("ram_valve.opening", -1.0).run(1.0).expect("ram.force", -20e6 * ANNULUS, 1e-3);
    }
}

#[test]
fn a_cylinder_comes_to_rest_on_its_end_stops() {
    for (step, mass) in STEPS.into_iter().flat_map(|step| [(step, 1.0), (step, 1e4)]) {
        let mut rig = Rig::new(step, &(ram("ram", mass, UP) + &valve("ram") + POWER_PACK), &[]);
        for (opening, end, time) in [(1.0, 1.0, 5.0), (-1.0, 0.0, 12.0)] {
            rig.set("ram_valve.opening", opening).watch(time, |rig| {
                rig.expect_within("ram.extension", 0.5, 0.5 + 2e-4);
                // The setting and the rated drop, to rounding.
                assert!(rig.get("supply.pressure") < 20e6 + 1e5 + 1e-3);
            });
            rig.watch(0.5, |rig| rig.expect_within("ram.speed", 0.0, 1e-6));
            rig.expect_within("ram.extension", end, 1e-4);
        }
    }
}

#[test]
fn a_load_on_trapped_oil_swings_at_the_frequency_of_the_oil_spring() {
    let edits = [
        "line.ram_a={ pressure = 3e6, damping_time = 0 }",
        "line.ram_b={ pressure = 4.6875e6, damping_time = 0 }",
        "body.ram_load.velocity=[0.02, 0, 0]",
    ];
    let stiffness = [CAP, ANNULUS].map(|area| BULK_MODULUS * area * area / (1e-3 + 0.5 * area));
    for mass in [2e3, 1e4] {
        let mut rig = Rig::new(0.001, &ram("ram", mass, LEVEL), &edits);
        let (mut last, mut zeros) = (0.02, Vec::new());
        rig.watch(0.6, |rig| {
            let speed = rig.get("ram.speed");
            if last < 0.0 && speed >= 0.0 {
                zeros.push(rig.world.time() - 0.001 * speed / (speed - last));
            }
            last = speed;
        });
        let period = (zeros[zeros.len() - 1] - zeros[0]) / (zeros.len() - 1) as f64;
        let expected = TAU * (mass / (stiffness[0] + stiffness[1])).sqrt();
        evidence::multibody(CLOSED_FORMS).require(
            "Period of a load on trapped oil",
            [period, expected],
            "s",
            Within::Share(0.01),
        );
    }
}

#[test]
fn trapped_oil_never_gains_energy_though_it_cavitates() {
    for (step, mass) in STEPS.into_iter().flat_map(|step| [(step, 1.0), (step, 1e4)]) {
        let mut rig =
            Rig::new(step, &ram("ram", mass, LEVEL), &["body.ram_load.velocity=[1, 0, 0]"]);
        let mut last = mass / 2.0;
        rig.watch(1.0, |rig| {
            let out = rig.get("ram.extension");
            let stored = |(line, space): (&str, f64)| {
                let excess = rig.get(&format!("{line}.oil")) - space;
                let pressure = (BULK_MODULUS * excess / space).max(-101_325.0);
                pressure * (excess - pressure * space / BULK_MODULUS / 2.0)
            };
            let chambers = [("ram_a", 1e-3 + CAP * out), ("ram_b", 1e-3 + ANNULUS * (1.0 - out))];
            let energy = mass * rig.get("ram.speed").powi(2) / 2.0
                + chambers.map(stored).into_iter().sum::<f64>();
            assert!(energy <= last + 1e-9, "{energy} after {last}");
            last = energy;
        });
    }
}

#[test]
fn cylinders_that_share_lines_share_the_load() {
    let twin = "cylinder.twin = { joint = 'ram_slide', a = 'ram_a', b = 'ram_b', bore = 0.1, rod = 0.06 }\n";
    let scene = ram("ram", 1e4, UP) + twin + &valve("ram") + POWER_PACK;
    let mut rig = Rig::new(0.01, &scene, &["valve.ram_valve.opening=1"]);
    rig.run(3.0).expect("twin.force", 1e4 * GRAVITY / 2.0, 1e-3);
    let squeeze = 1.0 + rig.get("ram_a.pressure") / BULK_MODULUS;
    rig.expect("ram.speed", 1e-3 / (2.0 * CAP * squeeze), 1e-3);
}

#[test]
fn a_cylinder_on_a_distance_joint_lifts_a_boom_with_the_force_that_its_lever_needs() {
    let boom = "
        body.boom = { mass = 2000, inertia = [100, 3000, 3000], position = [3, 0, 0] }
        joint.pivot = { type = 'hinge', bodies = ['boom'], anchor = [0, 0, 0], axis = [0, -1, 0] }
        joint.span = { type = 'distance', bodies = ['boom'], anchor = [0, 0, -1], second_anchor = [2, 0, 0], limits = [1.8, 2.9] }
        line.ram_a = {}
        line.ram_b = {}
        cylinder.ram = { joint = 'span', a = 'ram_a', b = 'ram_b', bore = 0.1, rod = 0.06 }\n";
    for step in STEPS {
        let scene = valve("ram") + boom + POWER_PACK;
        let mut rig = Rig::new(step, &scene, &["joint.pivot.damping=2e4"]);
        rig.set("ram_valve.opening", 1.0).run(3.0).set("ram_valve.opening", 0.0).run(10.0);
        let angle = rig.get("pivot.position");
        let lever = 2.0 * angle.cos() / (5.0 + 4.0 * angle.sin()).sqrt();
        assert!(angle > 0.3, "{angle}");
        rig.expect("ram.force", 2000.0 * GRAVITY * 3.0 * angle.cos() / lever, 1e-3);
    }
}

const MOTOR: &str = "hydraulic_motor.m = { shaft = 'axle', a = 'supply', displacement = 2e-4 }\n";

#[test]
fn a_motor_turns_at_its_flow_over_its_displacement_and_stalls_at_the_relief_pressure() {
    for (step, inertia) in STEPS.into_iter().flat_map(|step| [(step, 0.001), (step, 0.05)]) {
        let mut rig = Rig::new(step, &(wheel("axle", inertia, -300.0) + MOTOR + POWER_PACK), &[]);
        rig.run(2.0).expect("m.speed", TAU * 1e-3 / 2e-4, 1e-6);
        rig.expect("supply.pressure", TAU * 300.0 / 2e-4, 1e-6);
        let mut rig = Rig::new(step, &(dynamometer("axle", 0.0) + MOTOR + POWER_PACK), &[]);
        rig.run(1.0).expect("m.torque", 20e6 * 2e-4 / TAU, 1e-3);
    }
}

#[test]
fn a_closed_loop_is_a_gear_whose_ratio_is_the_stroke() {
    let parts = "
        line.high = { pressure = 2e6 }
        line.low = { pressure = 2e6 }
        tank.charge = { pressure = 2e6 }
        check_valve.high_fill = { inlet = 'charge', outlet = 'high' }
        check_valve.low_fill = { inlet = 'charge', outlet = 'low' }
        pump.p = { shaft = 'crank', inlet = 'low', outlet = 'high', displacement = 5e-5 }
        hydraulic_motor.m = { shaft = 'axle', a = 'high', b = 'low', displacement = 2e-4 }
        shaft.axle = { inertia = 0.05, drag = 5 }";
    for step in STEPS {
        let mut rig = Rig::new(step, &(dynamometer("crank", 200.0) + parts), &[]);
        for stroke in [0.5, -1.0] {
            rig.set("p.stroke", stroke).run(1.0).expect("axle.speed", 50.0 * stroke, 1e-6);
            rig.expect("crank.effort", 5.0 * 50.0 * stroke * stroke / 4.0, 1e-6);
        }
    }
}

#[test]
fn a_compensated_pump_holds_its_pressure_and_takes_little_more_power_than_is_used() {
    let pump = "line.supply = {}
        pump.p = { shaft = 'crank', outlet = 'supply', displacement = 1e-4, max_pressure = 16e6 }\n";
    let bleed = "tank.sump = {}\nvalve.v = { supply = 'supply', a = 'sump', rated_flow = 1e-3 }";
    let full = 1e-4 * 200.0 / TAU;
    for step in STEPS {
        let mut rig = Rig::new(step, &(dynamometer("crank", 200.0) + pump + bleed), &[]);
        for opening in [0.0, 0.5, 0.1, 0.0] {
            rig.set("v.opening", opening).run(1.0).watch(0.2, |rig| {
                rig.expect("supply.pressure", 16e6, 1e-3);
                rig.expect("crank.effort", 16e6 * (4e-3 * opening + 0.02 * full) / 200.0, 0.01);
            });
        }
        rig.set("v.opening", 1.0).run(1.0).expect("p.flow", full, 1e-6);
    }
}

#[test]
fn a_motor_cannot_draw_more_oil_than_a_line_holds() {
    let scene = dynamometer("axle", 30.0) + MOTOR + "line.supply = {}";
    let mut rig = Rig::new(0.01, &scene, &[]);
    rig.watch(20.0, |rig| assert!(rig.get("supply.oil") >= 0.0)).expect(
        "supply.pressure",
        -101_325.0,
        1e-12,
    );
}

#[test]
fn a_pump_with_nowhere_to_go_is_warned_of() {
    let mut rig = Rig::new(0.01, "line.l = {}\npump.p = { outlet = 'l', flow = 1e-3 }", &[]);
    rig.run(0.1).expect("l.pressure", BULK_MODULUS * (0.1 + 0.002), 1e-9);
    assert!(rig.run(1.0).world.take_warnings()[0].contains("relief valve"));
}
