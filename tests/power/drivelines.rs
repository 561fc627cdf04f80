//! Gears, differentials, clutches and brakes.

use crate::rigs::evidence::{self, *};
use crate::*;

#[test]
fn drag_slows_a_shaft_exponentially() {
    let mut rig = Rig::new(0.001, "shaft.s = { inertia = 2, drag = 1, speed = 10 }", &[]);
    rig.run(2.0).expect("s.speed", 10.0 / 1f64.exp(), 1e-3);
    rig.expect("s.angle", 20.0 * (1.0 - 1.0 / 1f64.exp()), 1e-3);
}

#[test]
fn a_gear_divides_speed_and_multiplies_torque_by_its_ratio() {
    for (step, ratio) in STEPS.into_iter().zip([0.25, -3.0, 40.0, -0.5]) {
        let gear = format!("gear.g = {{ input = 'drive', output = 's', ratio = {ratio:?} }}\n");
        let scene = wheel("drive", 0.01, 100.0) + &gear + "shaft.s = { inertia = 0.1, drag = 500 }";
        let mut rig = Rig::new(step, &scene, &[]);
        evidence::multibody(CLOSED_FORMS).require(
            "Torque through a gear",
            [rig.run(2.0).get("g.torque"), 100.0 * ratio],
            "N·m",
            Within::Share(1e-6),
        );
        rig.expect("s.speed", 100.0 * ratio / 500.0, 1e-6);
        rig.expect("drive.speed", rig.get("s.speed") * ratio, 1e-6);
    }
}

#[test]
fn a_gear_reflects_inertia_by_the_square_of_its_ratio() {
    let parts = "gear.g = { input = 'drive', output = 's', ratio = 5 }\nshaft.s.inertia = 50";
    for step in STEPS {
        let mut rig = Rig::new(step, &(wheel("drive", 1.0, 30.0) + parts), &[]);
        rig.run(1.0).expect("drive.speed", 30.0 / (1.0 + 50.0 / 25.0), 1e-6);
    }
}

#[test]
fn a_hinge_gives_its_first_body_the_reaction() {
    let scene = "
        simulation.gravity = [0, 0, 0]
        body.frame = { mass = 5, inertia = [4, 4, 4] }
        body.rotor = { mass = 1, inertia = [1, 1, 1] }
        joint.axle = { type = 'hinge', bodies = ['frame', 'rotor'], anchor = [0, 0, 0], axis = [0, 1, 0] }
        engine.e = { shaft = 'axle', torque_curve = [[500, 8]], throttle = 1 }";
    let mut rig = Rig::new(0.01, scene, &[]);
    rig.run(1.0).expect("rotor.angular_velocity[2]", 8.0, 1e-6);
    rig.expect("frame.angular_velocity[2]", -2.0, 1e-6);
}

const GEARBOX: &str = "
    shaft.out.inertia = 2
    gearbox.box = { input = 'drive', output = 'out', ratios = [4, 2], reverse_ratios = [5] }";

#[test]
fn a_gearbox_steps_through_its_table_of_gears() {
    let table =
        "gearbox.box.gear=[{time=0,value=1},{time=1,value=2},{time=2,value=0},{time=3,value=-1}]";
    for step in STEPS {
        let mut rig = Rig::new(step, &(dynamometer("drive", 100.0) + GEARBOX), &[table]);
        for (gear, speed) in [(1.0, 25.0), (2.0, 50.0), (0.0, 50.0), (-1.0, -20.0)] {
            rig.watch(1.0, |rig| assert_eq!(rig.get("box.gear"), gear));
            rig.expect("out.speed", speed, 1e-6);
        }
    }
}

#[test]
fn a_gearbox_with_a_torque_limit_takes_time_to_shift() {
    let scene = dynamometer("drive", 100.0) + GEARBOX;
    let mut rig = Rig::new(0.01, &scene, &["gearbox.box.max_torque=10"]);
    rig.run(1.0).expect("out.speed", 10.0 * 4.0 / 2.0, 1e-9);
    rig.run(1.0).expect("out.speed", 25.0, 1e-6);
}

const AXLE: &str = "
    shaft.left = { inertia = 1, drag = 100 }
    shaft.right = { inertia = 1, drag = 300 }
    differential.d = { input = 'drive', outputs = ['left', 'right'], ratio = 6, lock_torque = 200 }";

#[test]
fn an_open_differential_shares_torque_and_averages_speed() {
    for (step, split) in STEPS.into_iter().zip([0.5, 0.5, 0.3, 0.5]) {
        let scene = wheel("drive", 0.1, 100.0) + AXLE;
        let mut rig = Rig::new(step, &scene, &[&format!("differential.d.split={split}")]);
        let (left, right) = (600.0 * split, 600.0 * (1.0 - split));
        rig.run(2.0).expect("d.first_torque", left, 1e-6);
        rig.expect("d.second_torque", right, 1e-6);
        rig.expect("left.speed", left / 100.0, 1e-6);
        let mean = split * left / 100.0 + (1.0 - split) * right / 300.0;
        rig.expect("drive.speed", 6.0 * mean, 1e-6);
    }
}

#[test]
fn a_locked_differential_turns_both_alike_as_far_as_its_lock_holds() {
    for step in STEPS {
        let mut rig = Rig::new(step, &(wheel("drive", 0.1, 100.0) + AXLE), &[]);
        rig.set("d.lock", 1.0).run(2.0).expect("left.speed", 1.5, 1e-6);
        rig.expect("right.speed", 1.5, 1e-6);
        rig.set("d.lock", 0.25).run(2.0).expect("d.first_torque", 250.0, 1e-6);
        rig.expect("d.second_torque", 350.0, 1e-6);
    }
}

#[test]
fn a_clutch_slips_at_its_torque_and_locks_with_the_same_momentum() {
    let scene = "
        shaft.a = { inertia = 2, speed = 100 }
        shaft.b = { inertia = 3, speed = -10 }
        clutch.c = { input = 'a', output = 'b', max_torque = 200, engagement = 0.5 }";
    for step in STEPS {
        let mut rig = Rig::new(step, scene, &[]);
        let keeps_momentum =
            |rig: &Rig| rig.expect_within("a.speed", 85.0 - 1.5 * rig.get("b.speed"), 1e-9);
        rig.watch(1.0, keeps_momentum).expect("a.speed", 50.0, 1e-9);
        rig.expect("c.torque", 100.0, 1e-9);
        rig.watch(1.0, keeps_momentum).expect("b.speed", 34.0, 1e-9);
    }
}

#[test]
fn a_brake_slows_each_of_its_shafts_with_its_torque() {
    let scene = wheel("w", 1.0, 10.0)
        + "shaft.s = { inertia = 4, speed = -30 }
           brake.b = { shafts = ['s', 'w'], max_torque = 80, engagement = 0.5 }";
    let mut rig = Rig::new(0.01, &scene, &[]);
    rig.run(2.0).expect("s.speed", -10.0, 1e-9);
    rig.expect("b.torque", 40.0 + 10.0, 1e-6);
    rig.run(2.0).expect_within("s.speed", 0.0, 1e-9);
    rig.expect_within("w.position", 0.0, 1e-5);
}

#[test]
fn a_cart_braked_on_a_slope_stays_put_for_a_minute() {
    let slope = 20f64.to_radians();
    let mut scene = format!(
        "simulation.gravity = [{:?}, 0, {:?}]
         body.road = {{ motion = 'static', position = [0, 0, -1], friction = 1, shapes = [{{ box = [20, 20, 1] }}] }}
         body.cart = {{ mass = 4000, inertia = [2000, 4000, 4000] }}
         differential.mid = {{ input = 'main', outputs = ['front', 'rear'], lock = 1 }}
         differential.fore = {{ input = 'front', outputs = ['w0', 'w1'], ratio = 8 }}
         differential.aft = {{ input = 'rear', outputs = ['w2', 'w3'], ratio = 8 }}
         brake.park = {{ shafts = ['main'], max_torque = 2000, engagement = 1 }}\n",
        -GRAVITY * slope.sin(),
        -GRAVITY * slope.cos()
    );
    for name in ["main", "front", "rear"] {
        scene += &format!("shaft.{name}.inertia = 0.05\n");
    }
    for (n, at) in [[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]].into_iter().enumerate() {
        scene += &format!(
            "body.tyre{n} = {{ mass = 50, position = {at:?}, friction = 1, shapes = [{{ sphere = 0.5 }}] }}
             joint.w{n} = {{ type = 'hinge', bodies = ['cart', 'tyre{n}'], anchor = {at:?}, axis = [0, 1, 0] }}\n"
        );
    }
    let mut rig = Rig::new(0.01, &scene, &[]);
    rig.run(60.0).expect_within("cart.position[1]", 0.0, 1e-3);
    rig.expect("park.torque", 4200.0 * GRAVITY * slope.sin() * 0.5 / 8.0, 1e-3);
    assert!(rig.set("park.engagement", 0.0).run(1.0).get("cart.position[1]") < -1.0);
}

#[test]
fn gears_that_contradict_each_other_lock() {
    let scene = wheel("drive", 1.0, 1000.0)
        + "shaft.s = { inertia = 1, speed = 50 }
           gear.one = { input = 'drive', output = 's', ratio = 2 }
           gear.same = { input = 'drive', output = 's', ratio = 2 }
           gear.other = { input = 'drive', output = 's', ratio = -3 }";
    for step in STEPS {
        let mut rig = Rig::new(step, &scene, &[]);
        rig.run(2.0).expect_within("s.speed", 0.0, 1e-6);
        rig.expect_within("drive.position", 0.0, 1e-4);
    }
}

#[test]
fn a_driveline_that_is_shifted_and_braked_at_random_never_gains_energy() {
    let inertias = [("crank", 0.8), ("turbine", 0.02), ("out", 0.05), ("l", 300.0), ("r", 40.0)];
    let mut scene = "
        converter.c = { input = 'crank', output = 'turbine', capacity = 0.01, stall_ratio = 3 }
        clutch.lockup = { input = 'crank', output = 'turbine', max_torque = 300 }
        gearbox.box = { input = 'turbine', output = 'out', ratios = [4, 1], reverse_ratios = [3] }
        differential.d = { input = 'out', outputs = ['l', 'r'], ratio = 9 }
        brake.b = { shafts = ['l', 'r'], max_torque = 50 }\n"
        .to_string();
    for ((name, inertia), speed) in inertias.into_iter().zip([250, 0, 0, 20, -5]) {
        scene += &format!("shaft.{name} = {{ inertia = {inertia}, speed = {speed} }}\n");
    }
    let energy = |rig: &Rig| {
        let each = |(name, inertia)| inertia * rig.get(&format!("{name}.speed")).powi(2) / 2.0;
        inertias.map(each).into_iter().sum::<f64>()
    };
    for step in STEPS {
        let mut rig = Rig::new(step, &scene, &[]);
        let mut least = energy(&rig);
        for turn in 0..40u32 {
            let pick = |choices: u32| f64::from((turn.wrapping_mul(2_654_435_761) >> 9) % choices);
            rig.set("box.gear", pick(4) - 1.0).set("lockup.engagement", pick(3) - 1.0);
            rig.set("d.lock", pick(7) - 5.0).set("b.engagement", pick(5) / 4.0);
            rig.watch(0.2, |rig| {
                // Twisted gears hold a little, and give it back.
                assert!(energy(rig) < least * (1.0 + 1e-6) + 1e-3, "{} after {least}", energy(rig));
                least = least.min(energy(rig));
            });
        }
    }
}
