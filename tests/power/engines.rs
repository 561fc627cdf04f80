//! Engines and torque converters.

use crate::*;

const ENGINE: &str = "engine.e = { shaft = 'crank', idle_speed = 80, max_speed = 250, \
    torque_curve = [[80, 300], [150, 500], [230, 400]], braking_torque = 100 }\n";

#[test]
fn an_engine_gives_its_curve_by_its_throttle_and_brakes_without_it() {
    for (speed, full) in [(115.0, 400.0), (150.0, 500.0), (210.0, 425.0)] {
        let mut rig = Rig::new(0.01, &(dynamometer("crank", speed) + ENGINE), &[]);
        for throttle in [1.0, 0.5, 0.0] {
            let torque = throttle * full - (1.0 - throttle) * 100.0 * speed / 250.0;
            rig.set("e.throttle", throttle).run(0.1).expect("e.torque", torque, 1e-6);
            rig.expect("e.power", torque * speed, 1e-6);
        }
    }
}

#[test]
fn a_free_engine_settles_at_idle_and_at_its_top_speed() {
    for (step, inertia) in STEPS.into_iter().flat_map(|step| [(step, 1e-3), (step, 0.5)]) {
        for governor in ["engine.e.governor=min_max", "engine.e.governor=all_speed"] {
            let scene = format!("{ENGINE}shaft.crank.inertia = {inertia}");
            let mut rig = Rig::new(step, &scene, &[governor]);
            rig.run(1.0).expect("e.speed", 80.0, 1e-6);
            rig.set("e.throttle", 1.0).watch(1.0, |rig| assert!(rig.get("e.speed") < 250.001));
            rig.expect("e.speed", 250.0, 1e-6);
            rig.set("e.throttle", 0.0).run(3.0).expect("e.speed", 80.0, 1e-6);
        }
    }
}

#[test]
fn an_all_speed_governor_droops_in_proportion_to_the_load() {
    let scene = wheel("crank", 0.5, -250.0) + ENGINE;
    let mut rig = Rig::new(0.02, &scene, &["engine.e.governor=all_speed", "engine.e.throttle=0.5"]);
    rig.run(4.0).expect("e.speed", 165.0 - 0.05 * 250.0 * 250.0 / 500.0, 1e-6);
}

#[test]
fn a_light_engine_rests_on_a_steeply_falling_curve() {
    let engine = "engine.e = { shaft = 'crank', throttle = 1, \
        torque_curve = [[0, 400], [200, 400], [240, 0]] }";
    let mut rig = Rig::new(0.02, &(wheel("crank", 0.01, -300.0) + engine), &[]);
    rig.run(2.0).watch(0.2, |rig| rig.expect("e.speed", 210.0, 1e-6));
}

const CONVERTER: &str =
    "converter.c = { input = 'crank', output = 'turbine', capacity = 0.01, stall_ratio = 2.4 }\n";

#[test]
fn a_stalled_converter_holds_the_engine_and_multiplies_its_torque() {
    let scene = format!(
        "{CONVERTER}shaft.crank.inertia = 0.5\nshaft.turbine.inertia = 0.05
         engine.e = {{ shaft = 'crank', torque_curve = [[300, 400]], throttle = 1 }}
         brake.b = {{ shafts = ['turbine'], max_torque = 5000, engagement = 1 }}"
    );
    for step in STEPS {
        let mut rig = Rig::new(step, &scene, &[]);
        rig.run(3.0).expect("e.speed", (400.0f64 / 0.01).sqrt(), 1e-6);
        rig.expect("c.output_torque", 2.4 * 400.0, 1e-6);
        rig.expect("b.torque", 2.4 * 400.0, 1e-6);
    }
}

#[test]
fn a_converter_follows_its_curves_driving_overrun_and_reversed() {
    let curves = [
        "converter.c.capacity_curve=[[0, 1], [0.6, 0.9], [0.9, 0.5]]",
        "converter.c.ratio_curve=[[0, 2.2], [0.8, 1]]",
    ];
    // Both speeds, the input's torque, and the torque ratio.
    let points = [
        (200.0, 60.0, 400.0 * 0.95, 1.75),
        (200.0, 190.0, 400.0 * 0.25, 1.0),
        (200.0, -50.0, 400.0, 2.2),
        (120.0, 200.0, -400.0 * 0.9, 1.0),
        (-200.0, -60.0, -400.0 * 0.95, 1.75),
    ];
    for (input, output, torque, ratio) in points {
        let scene = dynamometer("crank", input) + &dynamometer("turbine", output) + CONVERTER;
        let mut rig = Rig::new(0.02, &scene, &curves);
        rig.run(0.1).expect("c.input_torque", torque, 1e-6);
        rig.expect("turbine.effort", -torque * ratio, 1e-6);
    }
}

#[test]
fn a_light_turbine_settles_where_the_converter_carries_its_load() {
    for (step, speed_ratio) in STEPS.into_iter().flat_map(|h| [0.2, 0.7, 0.95, 1.0].map(|r| (h, r)))
    {
        let ratio = (2.4 - 1.4 * speed_ratio / 0.85f64).max(1.0);
        let load = 400.0 * (1.0 - f64::powi(speed_ratio, 4)) * ratio;
        let scene = dynamometer("crank", 200.0) + &wheel("turbine", 1e-3, -load) + CONVERTER;
        let mut rig = Rig::new(step, &scene, &[]);
        rig.run(3.0).watch(0.1, |rig| rig.expect("turbine.speed", 200.0 * speed_ratio, 1e-3));
    }
}

#[test]
fn a_launch_through_a_converter_hardly_depends_on_the_step() {
    let scene = format!(
        "{ENGINE}{CONVERTER}shaft.crank = {{ inertia = 1, speed = 80 }}\nshaft.turbine.inertia = 8"
    );
    let [mut fine, mut coarse] =
        [0.001, 0.02].map(|step| Rig::new(step, &scene, &["engine.e.throttle=1"]));
    for _ in 0..5 {
        coarse.run(1.0).expect("turbine.speed", fine.run(1.0).get("turbine.speed"), 0.02);
    }
}
