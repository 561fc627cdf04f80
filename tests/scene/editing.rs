//! Overrides, parameters and packed copies.

use crate::{bits_after, load_files, own, shared, signal};
use gault::{Scene, SoilDef};

/// Long enough for the blade to dig and the bodies to land.
const STEPS: usize = 120;

pub fn packed(scene: &Scene) -> Scene {
    let files = scene.pack().unwrap();
    let files: Vec<_> = files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    assert_eq!(files[0].0, "scene.toml");
    load_files(&files, &[]).unwrap()
}

#[test]
fn overrides_reach_lists_absent_keys_and_library_soils() {
    let overrides = [
        "terrain.ground.soil=sand-2",
        "soil.'sand-2'.cohesion=1",
        "soil.sand-2.cohesion = .5",
        "body.blade.path[1].position[2]=0.25",
        "body.blade.velocity[3]=2",
        "probe.extra.position=[1, 1]",
    ];
    let world = Scene::load(own("bulldoze.toml"), &overrides).unwrap().build().unwrap();
    let mut soil = SoilDef::library("sand-2").unwrap();
    soil.cohesion = 0.5;
    soil.match_particles();
    let first = world.soils().next().unwrap();
    assert_eq!((world.soil_name(first), world.soil_def(first)), (Ok("sand-2"), Ok(&soil)));
    assert_eq!(signal(&world, "blade.position[2]"), 0.25);
    assert_eq!(signal(&world, "blade.velocity[3]"), 2.0);
    assert!(world.find_probe("extra").is_ok());
}

#[test]
fn parameters_go_by_their_scene_keys() {
    let scene = Scene::load(own("bulldoze.toml"), &[]).unwrap();
    let find = |name| scene.parameters().into_iter().find(|parameter| parameter.name == name);
    let cohesion = find("soil.'dirt-1'.cohesion").unwrap();
    assert_eq!((cohesion.value, cohesion.unit, cohesion.is_integer), (2100.0, "Pa", false));
    assert!(find("simulation.seed").unwrap().is_integer);
    assert_eq!(find("body.blade.tool.teeth.count").unwrap().value, 80.0);
    assert_eq!(find("body.blade.position[1]"), None, "its path says where it starts");
}

#[test]
fn setting_a_parameter_changes_no_other_but_the_particles_that_match_it() {
    for name in ["bulldoze.toml", "drop.toml"] {
        let scene = Scene::load(own(name), &[]).unwrap();
        for (index, parameter) in scene.parameters().iter().enumerate() {
            let (mut changed, mut expected) = (scene.clone(), scene.parameters());
            expected[index].value += if parameter.is_integer { 1.0 } else { 1e-3 };
            changed.set_parameter(&parameter.name, expected[index].value).unwrap();
            assert_eq!(changed.parameters(), expected);
            let is_strength =
                [".cohesion", ".friction_angle_deg"].iter().any(|it| parameter.name.ends_with(it));
            for (found, expected) in packed(&changed).parameters().iter().zip(&expected) {
                assert!(
                    found == expected || (is_strength && found.name.contains(".particle.")),
                    "{found:?}"
                );
            }
        }
    }
}

#[test]
fn parameters_set_away_and_back_change_no_bit() {
    for name in ["bulldoze.toml", "drop.toml"] {
        let scene = Scene::load(own(name), &[]).unwrap();
        let mut again = scene.clone();
        for parameter in scene.parameters() {
            again
                .set_parameter(
                    &parameter.name,
                    if parameter.choices.is_empty() { -1.0 } else { 1.0 },
                )
                .unwrap();
            again.set_parameter(&parameter.name, parameter.value).unwrap();
        }
        assert!(bits_after(&scene, STEPS) == bits_after(&again, STEPS), "{name}");
    }
}

#[test]
fn a_parameter_is_checked_when_set_and_its_range_when_built() {
    let mut scene = Scene::load(own("drop.toml"), &[]).unwrap();
    let before = scene.parameters();
    let mut refusal = |name, value| scene.set_parameter(name, value).unwrap_err().to_string();
    assert!(refusal("body.ball.mas", 1.0).contains("did you mean \"body.ball.mass\"?"));
    assert!(refusal("body.ball.mass", f64::NAN).contains("body.ball.mass is NaN"));
    assert!(refusal("simulation.seed", 0.5).contains("a whole number"));
    assert_eq!(scene.parameters(), before);
    scene.set_parameter("body.ball.mass", -1.0).unwrap();
    assert_eq!(scene.build().err().unwrap().key(), Some("body.ball.mass"));
}

#[test]
fn a_packed_scene_gives_the_same_bits() {
    let cropped =
        ["terrain.ground.size=[9.3, 5.1]", "terrain.ground.heights.center=[1007.7, 2004.9]"];
    let mut scenes = vec![
        Scene::load(own("bulldoze.toml"), &[]).unwrap(),
        Scene::load(own("bulldoze.toml"), &cropped).unwrap(),
        Scene::load(own("drop.toml"), &["body.ball.position[1]=0.1"]).unwrap(),
    ];
    scenes.extend(shared("scenes/bulldoze_site.toml").map(|path| Scene::load(path, &[]).unwrap()));
    for (index, scene) in scenes.iter().enumerate() {
        assert!(bits_after(scene, STEPS) == bits_after(&packed(scene), STEPS), "scene {index}");
    }
}
