//! Wheels in scene files.

use crate::assert_near;
use crate::rigs::shared::shared;
use crate::rigs::*;
use gault::*;

/// Its mean sinkage, slip and pull in the fourth second.
fn single_wheel(overrides: &[&str]) -> Option<[f64; 3]> {
    let mut world =
        Scene::load(shared("scenes/single_wheel.toml")?, overrides).unwrap().build().unwrap();
    let signals = Signals::of(&world);
    let read = ["wheel.sinkage", "wheel.slip", "wheel.force[1]"]
        .map(|name| &signals[signals.find(name).unwrap()]);
    let mut rows = [(); 3].map(|()| Vec::new());
    run(&mut world, 3.0, |_| {});
    run(&mut world, 1.0, |world| {
        rows.iter_mut().zip(read).for_each(|(row, it)| row.push(it.get(world).unwrap()))
    });
    println!("{overrides:?}: {:.4?}", rows.each_ref().map(|row| mean(row)));
    Some(rows.map(|row| mean(&row)))
}

#[test]
fn the_single_wheel_runs_on_the_terrain_and_by_one_setting_on_the_solid() {
    for overrides in [&[][..], &["terrain.ground.model=solid", "terrain.ground.spacing=0.1"]] {
        let Some([sinkage, slip, pull]) = single_wheel(overrides) else { return };
        assert_near(slip, 0.2, 0.02);
        assert!(
            (0.02..0.2).contains(&sinkage) && pull < 500.0 * GRAVITY * 28f64.to_radians().tan()
        );
    }
}

#[test]
fn a_meshed_wheel_rolls_as_the_cylinder_round_it() {
    let Some(mesh) = shared("data/mesh/tractor_wheel.obj") else { return };
    let scale = [0.4 / 0.529, 0.5 / 0.7119, 0.5 / 0.7119];
    let shapes = format!(
        "body.wheel.shapes=[{{ mesh = {{ file = {mesh:?}, scale = {scale:?} }}, rotation_deg = [0, 0, 90] }}]"
    );
    let [meshed, plain] =
        [&[shapes.as_str()][..], &[]].map(|overrides| single_wheel(overrides).unwrap());
    assert_near(meshed[0], plain[0], 0.03);
    assert_near(meshed[2], plain[2], 0.03);
}

#[test]
fn the_measured_soils_are_those_of_wongs_table() {
    let Some(table) = shared("data/measured/bekker_wong_soils.csv") else { return };
    let names = ["dry-sand", "sandy-loam", "clayey-soil", "heavy-clay", "lete-sand"];
    for (row, name) in std::fs::read_to_string(table).unwrap().lines().skip(1).zip(names) {
        let soil = SoilDef::library(name).unwrap();
        let BekkerDef { n, kc, kphi, .. } = soil.bekker.unwrap();
        for (ours, printed) in
            [n, kc / 1e3, kphi / 1e3, soil.cohesion / 1e3, soil.friction_angle_deg]
                .into_iter()
                .zip(row.split(',').skip(1))
        {
            assert_near(ours, printed.parse().unwrap(), 1e-12);
        }
    }
}

#[test]
fn keys_that_make_no_sense_are_refused_by_name() {
    let text =
        "format = 1\n[body.a]\nmass = 5\nshapes = [{ cylinder = { radius = 1, length = 1 } }]";
    for (edit, expected) in [
        ("body.a.delay=1", "body.a.delay needs motion"),
        ("body.a.delay=2", "\"unknown\""),
        ("body.a.wheel=3", "body.a.wheel"),
        ("body.a.wheel.tyre_stifness=3", "tyre_stiffness"),
        ("body.a.wheel.slip_sinkage=3", "body.a.wheel.slip_sinkage is 3"),
        ("terrain.t={ soil = 'sand-1', model = 'solids' }", "\"solid\""),
    ] {
        let error = Scene::parse(text, "a.toml", &[edit]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
