//! Valves, alone and sharing a pump.

use crate::*;

#[test]
fn an_edge_passes_the_square_root_of_its_drop_times_its_opening() {
    for (drop, opening) in [(1e6, 1.0), (9e6, 1.0), (25e6, 0.4), (0.25e6, 0.7)] {
        let scene = format!(
            "tank.supply.pressure = {drop:?}\ntank.sump = {{}}
             valve.v = {{ supply = 'supply', a = 'sump', rated_flow = 1e-3, overlap = 0.2 }}"
        );
        let mut rig = Rig::new(0.01, &scene, &[]);
        rig.set("v.opening", opening).run(0.05).expect(
            "v.spool",
            opening * (1.0 - (-1f64).exp()),
            1e-9,
        );
        rig.run(1.0).expect("v.flow_a", 1e-3 * (opening - 0.2) / 0.8 * f64::sqrt(drop / 1e6), 1e-3);
        rig.set("v.opening", 0.19).run(1.0).expect_within("v.flow_a", 0.0, 0.0);
    }
}

#[test]
fn a_closed_valve_holds_ten_tonnes_for_a_minute() {
    let guards = "relief_valve.port = { inlet = 'ram_a', pressure = 25e6 }
        check_valve.fill = { outlet = 'ram_a' }";
    for step in [0.005, 0.02] {
        let scene = ram("ram", 1e4, UP) + &valve("ram") + POWER_PACK + guards;
        let mut rig = Rig::new(step, &scene, &[]);
        let settled = rig.run(3.0).get("ram.extension");
        rig.run(60.0).expect_within("ram.extension", settled, 1e-6);
        rig.expect("ram.force", 1e4 * GRAVITY, 1e-6);
    }
}

#[test]
fn every_solver_method_holds_a_load_behind_shut_port_valves() {
    let guards = "relief_valve.port = { inlet = 'ram_a', pressure = 35e6 }
        check_valve.fill = { outlet = 'ram_a' }";
    for method in ["direct", "split", "iterative", "nodal"] {
        let scene = ram("ram", 1e4, UP) + &valve("ram") + POWER_PACK + guards;
        let mut rig = Rig::new(0.01, &scene, &[&format!("simulation.solver.method={method}")]);
        rig.run(4.0).watch(1.0, |rig| rig.expect("ram.force", 1e4 * GRAVITY, 1e-3));
        rig.set("ram_valve.opening", 1.0).run(2.0).expect("ram_valve.flow_a", 1e-3, 1e-3);
    }
}

#[test]
fn a_port_relief_lets_an_overload_sink_at_its_pressure() {
    let port = "relief_valve.port = { inlet = 'ram_a', pressure = 10e6, rated_flow = 1e-3, rated_drop = 5e6 }";
    for step in STEPS {
        let mut rig = Rig::new(
            step,
            &(ram("ram", 1e4, UP) + port),
            &["cylinder.ram={ joint = 'ram_slide', a = 'ram_a', bore = 0.1 }"],
        );
        rig.run(2.0).expect("port.flow", 1e-3 * (1e4 * GRAVITY / CAP - 10e6) / 5e6, 1e-3);
    }
}

#[test]
fn an_overrunning_load_sinks_as_fast_as_the_return_edge_lets_it() {
    for step in STEPS {
        let scene = ram("ram", 1e4, DOWN) + &valve("ram") + POWER_PACK;
        let mut rig = Rig::new(step, &scene, &["valve.ram_valve.opening=0.3"]);
        // The pump cannot keep up, so the cap's side is void.
        let pressure = (1e4 * GRAVITY - 101_325.0 * CAP) / ANNULUS;
        let speed = 0.3e-3 * (pressure / 1e6).sqrt() / ANNULUS / (1.0 + pressure / 1.4e9);
        rig.run(1.0).watch(0.4, |rig| rig.expect("ram.speed", speed, 2e-3));
        rig.expect("ram_a.pressure", -101_325.0, 1e-12);
    }
}

#[test]
fn a_check_valve_from_the_tank_keeps_an_overrunning_cylinder_full() {
    let scene =
        ram("ram", 1e4, DOWN) + &valve("ram") + POWER_PACK + "check_valve.fill.outlet = 'ram_a'";
    let mut rig = Rig::new(0.01, &scene, &["valve.ram_valve.opening=0.3"]);
    rig.run(1.4);
    rig.expect("fill.flow", rig.get("ram.speed") * CAP - 1e-3, 2e-3);
}

#[test]
fn a_load_check_keeps_a_load_from_sinking_into_a_weak_supply() {
    let scene = ram("ram", 1e4, UP) + &valve("ram") + "tank.supply.pressure = 5e6";
    for (check, sinks) in [("true", false), ("false", true)] {
        let mut rig = Rig::new(0.01, &scene, &[&format!("valve.ram_valve.load_check={check}")]);
        rig.set("ram_valve.opening", 0.5).run(2.0);
        assert_eq!(rig.get("ram.speed") < -1e-6, sinks);
    }
}

fn three_rams() -> String {
    let rams = [("light", 1.0, LEVEL), ("heavy", 1e4, UP), ("hung", 3e3, DOWN)];
    rams.map(|(name, mass, axis)| ram(name, mass, axis) + &valve(name)).concat() + POWER_PACK
}

#[test]
fn open_centres_unload_the_pump_until_any_one_valve_moves() {
    let open =
        ["light", "heavy", "hung"].map(|name| format!("valve.{name}_valve.open_center=true"));
    for step in STEPS {
        let mut rig = Rig::new(step, &three_rams(), &open.each_ref().map(String::as_str));
        rig.run(1.0).expect("supply.pressure", 3e6, 1e-3);
        rig.set("heavy_valve.opening", 1.0).run(3.0).expect("heavy_valve.flow_a", 1e-3, 1e-3);
    }
}

#[test]
fn valves_on_one_pump_divide_its_flow_quietly() {
    for step in STEPS {
        let mut rig = Rig::new(step, &three_rams(), &[]);
        rig.set("light_valve.opening", 0.15).set("heavy_valve.opening", 0.3).run(3.0);
        // The drop over both edges of a valve is what the load leaves of the supply's pressure.
        let flow = |supply: f64, opening: f64, load: f64| {
            opening * 1e-3 * ((supply - load / CAP) / 1e6 / (1.0 + (ANNULUS / CAP).powi(3))).sqrt()
        };
        rig.watch(0.5, |rig| {
            let supply = rig.get("supply.pressure");
            rig.expect("light_valve.flow_a", flow(supply, 0.15, 0.0), 0.01);
            rig.expect("heavy_valve.flow_a", flow(supply, 0.3, 1e4 * GRAVITY), 0.01);
            rig.expect("heavy_valve.flow_a", 1e-3 - rig.get("light_valve.flow_a"), 1e-3);
        });
    }
}

/// [`three_rams`] with port reliefs, and all oil returned to the tank `sump`.
pub fn circuit() -> String {
    let mut scene = three_rams().replace("rated_flow", "tank = 'sump', rated_flow");
    scene = scene.replace("pump = {", "pump = { inlet = 'sump',");
    scene = scene.replace("relief = {", "relief = { outlet = 'sump',") + "tank.sump = {}\n";
    for line in LINES {
        scene += &format!(
            "relief_valve.{line}_port = {{ inlet = '{line}', outlet = 'sump', pressure = 25e6 }}\n"
        );
    }
    scene
}

const LINES: [&str; 7] = ["supply", "light_a", "light_b", "heavy_a", "heavy_b", "hung_a", "hung_b"];

pub fn slam_valves(rig: &mut Rig, turn: u32) -> &mut Rig {
    for (shift, valve) in [(7, "light"), (13, "heavy"), (19, "hung")] {
        let pick = (turn.wrapping_mul(2_654_435_761) >> shift) % 5;
        rig.set(&format!("{valve}_valve.opening"), f64::from(pick) / 2.0 - 1.0);
    }
    rig
}

#[test]
fn oil_is_conserved_and_pressures_are_bounded_however_the_valves_are_slammed() {
    let oil = |rig: &Rig| {
        LINES.iter().chain(&["sump"]).map(|line| rig.get(&format!("{line}.oil"))).sum::<f64>()
    };
    for step in [0.002, 0.01, 0.02] {
        let mut rig = Rig::new(step, &circuit(), &[]);
        let start = oil(&rig);
        for turn in 0..40 {
            slam_valves(&mut rig, turn).watch(0.4, |rig| {
                for line in LINES {
                    let pressure = rig.get(&format!("{line}.pressure"));
                    assert!((-101_326.0..25.2e6).contains(&pressure), "{line}: {pressure}");
                }
            });
            assert!((oil(&rig) - start).abs() < 1e-12);
        }
    }
}
