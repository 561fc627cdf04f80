//! A bad scene's error says where, what, and what would do.

use crate::{assert_refused, load, load_files};
use gault::Scene;

#[test]
fn a_value_out_of_range_is_named_with_its_line() {
    assert_refused(
        load("[soil.clay]\nbase = 'dirt-3'\nfriction_angle_deg = 95", &[]),
        "quarry.toml:4: soil.clay.friction_angle_deg is 95; it must be at least 0 and below 90",
    );
    assert_refused(
        load("[body.'a b']\nmass = 1\nshapes = [\n{ sphere = 1 },\n{ box = [1, -1, 1] },\n]", &[]),
        "quarry.toml:6: body.'a b'.shapes[2].box[2] is -1",
    );
    assert_refused(load("[simulation]\nduration = nan", &[]), ":3: simulation.duration is NaN");
    assert_refused(load("[output]\ninterval = 0", &[]), ":3: output.interval is 0");
}

#[test]
fn a_terrain_may_keep_the_keys_of_another_model_but_only_good_ones() {
    let with = |keys: &str| load(&format!("[terrain.t]\nsoil = 'dirt-1'\n{keys}"), &[]);
    with("spacing = 0.2\ndiameters = [0.04, 0.05]\nporosity = 0.4").unwrap();
    for (keys, expected) in [
        ("porosity = 7", "terrain.t.porosity is 7"),
        ("spacing = 0", "terrain.t.spacing is 0"),
        ("diameters = [-1, 0.05]", "terrain.t.diameters is -1"),
        ("grading = []", "terrain.t.grading must be rising"),
        ("diameters = [0.04, 0.05]\ngrading = [[0.04, 0], [0.05, 1]]", "give only one"),
    ] {
        assert_refused(with(keys), expected);
    }
}

#[test]
fn an_unknown_key_suggests_the_nearest() {
    for (text, key, nearest) in [
        ("[simulaton]", ":2: simulaton", "simulation"),
        ("[simulation]\nduraton = 1", ":3: simulation.duraton", "duration"),
        ("[soil.s]\nbasee = 'dirt-1'", ":3: soil.s.basee", "base"),
        ("[soil.s.particle]\nfrction = 1", ":3: soil.s.particle.frction", "friction"),
        ("[probe.p]\npositon = [0, 0]", ":3: probe.p.positon", "position"),
        ("[body.b]\nshapes = [{ sphere = { radus = 1 } }]", "shapes[1].sphere.radus", "radius"),
        ("[body.b.tool]\ncuting_edge = 1", ":3: body.b.tool.cuting_edge", "cutting_edge"),
    ] {
        let expected = format!("{key} is not a known key; did you mean \"{nearest}\"?");
        assert_refused(load(text, &[]), &expected);
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_told_what_it_must_be() {
    for (text, expected) in [
        ("[simulation]\nstep = '1'", "step is the text \"1\"; it must be a number"),
        ("[simulation]\ngravity = [0, 0, 0, 0]", "gravity is a list of 4; it must be a list of 3"),
        ("[simulation]\nseed = 1.5", "seed is 1.5; it must be a whole number"),
        ("[simulation]\nseed = -1", "seed is -1; it must be a whole number"),
        ("[body.b]\nmotion = 'fixed'", "it must be \"dynamic\" or \"static\""),
        ("[body.b]\ninertia = [1, 1]", "body.b.inertia is a list of 2"),
        ("[body.b]\nshapes = [{ sphere = 1, box = [1, 1, 1] }]", "shapes[1] must have exactly one"),
        ("[terrain]\nsoil = 'dirt-1'", "each object is a [terrain.NAME]"),
        ("[terrain.t]\ncell = 1", ":2: terrain.t.soil is missing"),
    ] {
        assert_refused(load(text, &[]), expected);
    }
}

#[test]
fn a_misspelt_soil_or_signal_suggests_the_nearest() {
    assert_refused(load("[terrain.t]\nsoil = 'gravel1'", &[]), "did you mean \"gravel-1\"?");
    assert_refused(load("[soil.s]\nbase = 'gravel1'", &[]), ":3: soil.s.base is not known");
    let text = "[terrain.t]\nsoil = 'dirt-1'\n[output]\nsignals = ['t.mas']";
    assert_refused(load(text, &[]), "matches no signal; did you mean \"t.mass\"?");
}

#[test]
fn names_keep_to_the_rule_and_are_unique_across_kinds() {
    let block = "soil = 'sand-1'\nradius = 0.1\nsize = [1, 1, 1]";
    assert_refused(load("[terrain.'../t']\nsoil = 'dirt-1'", &[]), ":2: terrain.'../t'.name is");
    assert_refused(load(&format!("[particles.'=1+1']\n{block}"), &[]), "name is \"=1+1\"");
    assert_refused(load(&format!("[soil.a]\n[particles.a]\n{block}"), &[]), "taken by a soil");
}

#[test]
fn too_many_particles_are_refused_before_they_are_made() {
    let text = "[particles.p]\nsoil = 'sand-1'\nradius = 0.001\nsize = [1e3, 1e3, 1e3]";
    assert_refused(load(text, &[]), "max_count leaves room for");
}

#[test]
fn a_file_that_is_no_scene_is_refused() {
    let load_bytes = |bytes: &[u8]| load_files(&[("s.toml", bytes)], &[]);
    assert_refused(load_bytes(b""), "s.toml: format is missing");
    assert_refused(load_bytes(b"format = 2\n[novelty]"), "s.toml:1: format is 2; it must be 1");
    assert_refused(
        load_bytes(b"format = 1\n\nstep = 0,5"),
        "s.toml:3: \"step = 0,5\" is not valid",
    );
    assert_refused(load_bytes(b"format = 1\n# gr\xe4v"), "s.toml:2: this line is not UTF-8");
    assert_refused(Scene::load("nowhere.toml", &[]), "nowhere.toml: cannot read the file");
}

#[test]
fn a_bad_override_is_named() {
    let text = "[terrain.ground]\nsoil = 'dirt-1'\nsize = [4, 4]\n[body.blade]\nmotion = 'static'";
    for (given, why) in [
        ("simulation.step", "it must be KEY=VALUE"),
        ("terrain.ground.size[0]=1", "its key must be like"),
        ("terrain.ground.size[3]=1", "terrain.ground.size is a list of only 2"),
        ("terrain.ground.size[2]=-1", "terrain.ground.size[2] is -1"),
        ("terrain.ground.soil.x=1", "terrain.ground.soil is not a table"),
        ("simulation.stepp=1", "simulation.stepp is not a known key"),
        ("simulation.step=0,5", "simulation.step is the text \"0,5\""),
        ("soil.dirt-1.cohesion=-1", "soil.'dirt-1'.cohesion is -1"),
        ("soil.dirt1.cohesion=1", "soil.dirt1 is not a soil that the scene uses"),
        ("body.blde.friction=1", "body.blde.mass is missing"),
    ] {
        assert_refused(load(text, &[given]), &format!("override {given:?}: {why}"));
    }
    assert_refused(load(text, &["body.blde.friction=1"]), "did you mean \"blade\"?");
}

#[test]
fn a_fault_in_the_file_is_not_blamed_on_an_override_beside_it() {
    let outcome = load("[terrain.t]\nsoil = 'dirt-1'\ncell = 0", &["terrain.t.depth=1"]);
    assert_refused(outcome, "quarry.toml:4: terrain.t.cell is 0");
}

#[test]
fn a_bad_joint_is_named() {
    let joint = |keys: &str| {
        let body = "[body.arm]\nmass = 1\nshapes = [{ sphere = 1 }]";
        load(&format!("{body}\n[joint.j]\nanchor = [0, 0, 0]\n{keys}"), &[])
    };
    let hinge =
        |keys: &str| joint(&format!("type = 'hinge'\nbodies = ['arm']\naxis = [0, 0, 1]\n{keys}"));
    assert_refused(
        joint("type = 'ball'\nbodies = ['amr']"),
        ":8: joint.j.bodies is wrong: no body is named \"amr\"; did you mean \"arm\"?",
    );
    assert_refused(joint("type = 'hinge'\nbodies = ['arm']"), "joint.j.axis is missing");
    assert_refused(
        joint("type = 'ball'\nbodies = ['arm']\nfriction = 1"),
        "joint.j.friction needs",
    );
    assert_refused(hinge("limits = [1, 0]"), "joint.j.limits[2] is 0");
    assert_refused(hinge("motor = { max_effort = 1 }"), "joint.j.motor must have exactly one");
    assert_refused(hinge("motor = { sped = 1, max_effort = 1 }"), "did you mean \"speed\"");
    assert_refused(
        hinge(
            "motor = { max_effort = 1, speed = [{ time = 1, value = 0 }, { time = 1, value = 2 }] }",
        ),
        "joint.j.motor.speed[2].time is 1",
    );
}
