//! Saving parts, and changing a world that has them.

use crate::valves::{circuit, slam_valves};
use crate::*;
use gault::{ErrorKind, ShaftDef};

const DRIVELINE: &str = "
    shaft.crank.inertia = 1
    shaft.turbine.inertia = 0.1
    shaft.out.inertia = 0.1
    engine.e = { shaft = 'crank', torque_curve = [[250, 400]], idle_speed = 80, throttle = [{ time = 0, value = 0 }, { time = 2, value = 1 }] }
    converter.c = { input = 'crank', output = 'turbine', capacity = 0.01 }
    clutch.lockup = { input = 'crank', output = 'turbine', max_torque = 50 }
    gearbox.box = { input = 'turbine', output = 'out', ratios = [3] }
    differential.d = { input = 'out', outputs = ['left', 'right'], ratio = 4, lock = 1 }
    brake.b = { shafts = ['left', 'right'], max_torque = 300, engagement = 1 }
    pump.driven = { shaft = 'crank', outlet = 'supply', displacement = 2e-5, max_pressure = 18e6 }
    hydraulic_motor.m = { shaft = 'left', a = 'light_a', b = 'light_b', displacement = 1e-4 }
    check_valve.fill.outlet = 'light_a'\n";

/// Has every kind of part.
fn machine() -> String {
    circuit() + DRIVELINE + &wheel("left", 50.0, 0.0) + &wheel("right", 20.0, -100.0)
}

#[test]
fn a_restored_machine_continues_bit_for_bit() {
    let carry_on = |rig: &mut Rig| {
        for turn in 3..8 {
            slam_valves(rig, turn).run(0.3);
        }
        let bits = rig.signals.iter().map(|signal| signal.get(&rig.world).unwrap().to_bits());
        (bits.collect::<Vec<_>>(), rig.world.save())
    };
    let mut rig = Rig::new(0.01, &machine(), &[]);
    let (saved, snapshot) = (slam_valves(&mut rig, 2).run(0.53).world.save(), rig.world.snapshot());
    let first = carry_on(&mut rig);
    rig.world.restore(&saved).unwrap();
    assert!(carry_on(&mut rig) == first);
    rig.world.restore_snapshot(snapshot);
    assert!(carry_on(&mut rig) == first);
}

#[test]
fn the_manuals_example_lifts_its_load() {
    let manual = include_str!("../../docs/power.md");
    let (_, objects) = manual.split_once("duration = 6").unwrap();
    let mut rig = Rig::new(0.01, objects.split("```").next().unwrap(), &[]);
    rig.run(6.0).expect_within("ram.extension", 1.0, 1e-4);
}

#[test]
fn an_included_machine_keeps_its_connections() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("machine.toml");
    std::fs::write(&file, format!("format = 1\n{}", machine())).unwrap();
    let mut included = Rig::new(0.01, &format!("include.one.file = {file:?}"), &[]);
    let speed = Rig::new(0.01, &machine(), &[]).run(1.0).get("left.speed");
    included.run(1.0).expect("one.left.speed", speed, 1e-9);
}

#[test]
fn parts_go_with_what_they_name_and_the_rest_work_on() {
    let mut rig = Rig::new(0.01, &machine(), &[]);
    let world = &mut rig.run(0.5).world;
    let (differential, count) = (world.find_part("d").unwrap(), world.parts().count());
    world.remove_body(world.find_body("left_wheel").unwrap()).unwrap();
    assert_eq!(world.parts().count(), count - 2);
    assert_eq!(world.command_part(differential, 1.0).unwrap_err().kind(), ErrorKind::InvalidId);
    rig.run(5.0).expect("b.torque", 100.0, 1e-6);
    for name in ["crank", "supply", "heavy_a", "sump"] {
        rig.world.remove_part(rig.world.find_part(name).unwrap()).unwrap();
        rig.run(0.1);
    }
    assert!(["e", "c", "pump", "heavy"].iter().all(|name| rig.world.find_part(name).is_err()));
    let mut shaft = ShaftDef::default();
    shaft.inertia = 1.0;
    rig.world.add_part("crank", &shaft.into()).unwrap();
}

#[test]
fn a_line_keeps_its_pressure_when_its_piston_jumps_or_goes() {
    let mut rig = Rig::new(0.01, &ram("ram", 1e4, UP), &[]);
    let pressure = rig.run(2.0).get("ram_a.pressure");
    let load = rig.world.find_body("ram_load").unwrap();
    let mut state = rig.world.body_state(load).unwrap();
    state.position[2] = -0.4;
    rig.world.teleport_body(load, &state).unwrap();
    rig.run(0.1).expect("ram_a.pressure", pressure, 1e-6);
    rig.world.remove_joint(rig.world.find_joint("ram_slide").unwrap()).unwrap();
    rig.run(0.1).expect("ram_a.pressure", pressure, 1e-6);
}

#[test]
fn shares_saturate_and_a_missing_gear_is_refused() {
    let mut rig = Rig::new(0.01, &machine(), &[]);
    rig.set("light_valve.opening", -7.0).run(1.0).expect("light_valve.spool", -1.0, 0.0);
    let world = &mut rig.world;
    let [gearbox, shaft] = ["box", "out"].map(|name| world.find_part(name).unwrap());
    let before = world.save();
    for gear in [2.0, -1.0, f64::NAN] {
        assert_eq!(world.command_part(gearbox, gear).unwrap_err().kind(), ErrorKind::InvalidValue);
    }
    assert_eq!(world.command_part(shaft, 1.0).unwrap_err().kind(), ErrorKind::InvalidCall);
    assert!(world.part_value(shaft, "torque").unwrap_err().to_string().contains("angle, speed"));
    assert_eq!(world.part_value(gearbox, "gear"), Ok(1.0));
    assert!(world.save() == before);
}
