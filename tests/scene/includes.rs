//! One file's objects in another.

use crate::editing::packed;
use crate::{assert_refused, bits_after, load_files, signal};
use gault::{Result, Scene, Signals, World};
use nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};

/// Has every key that is given in the world.
const RIG: &str = "
[simulation]
step = 0.005
[body.cart]
motion = 'prescribed'
rotation_deg = [0, 90, 0]
shapes = [{ box = [0.2, 0.2, 0.2] }]
path = [{ time = 0, position = [0, 0, 0] }, { time = 2, position = [0.4, 0.2, 0] }]
[body.arm]
mass = 2
position = [0.5, 0, 0]
rotation_deg = [10, 20, 30]
velocity = [0.2, 0.1, 0.25]
angular_velocity = [0, -0.5, 0]
shapes = [{ box = [0.6, 0.1, 0.05] }]
[body.bob]
mass = 1
position = [1, 0.5, 0]
shapes = [{ sphere = 0.05 }]
[joint.pivot]
type = 'hinge'
bodies = ['cart', 'arm']
anchor = [0.1, 0, 0]
axis = [0, 1, 0]
motor = { speed = 0, max_effort = 1 }
[joint.rod]
type = 'distance'
bodies = ['arm', 'bob']
anchor = [0.8, 0, 0]
second_anchor = [1, 0.5, 0]";

const BALL: &str = "[body.ball]\nmass = 1\nshapes = [{ sphere = 0.1 }]";
const GRID: &str = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1\n1 1";

/// Loads the first. A scene's text starts on line 2 of its file.
fn load_all(files: &[(&str, &str)], overrides: &[&str]) -> Result<Scene> {
    let head = |name: &str| if name.ends_with(".toml") { "format = 1\n" } else { "" };
    let texts: Vec<_> = files.iter().map(|(name, text)| format!("{}{text}", head(name))).collect();
    let files: Vec<_> = files.iter().zip(&texts).map(|(f, text)| (f.0, text.as_bytes())).collect();
    load_files(&files, overrides)
}

/// `text` follows an include of the rig as `a`, from line 4 of `top.toml`.
fn with_rig(text: &str, overrides: &[&str]) -> Result<Scene> {
    let top = format!("[include.a]\nfile = 'rig.toml'\n{text}");
    load_all(&[("top.toml", &top), ("rig.toml", RIG)], overrides)
}

fn after_a_second(scene: &Scene) -> World {
    let mut world = scene.build().unwrap();
    for _ in 0..100 {
        world.follow_paths(0.01).unwrap();
        world.step(0.01).unwrap();
    }
    world
}

fn frame(position: [f64; 3], degrees: [f64; 3]) -> Isometry3<f64> {
    let [roll, pitch, yaw] = degrees.map(f64::to_radians);
    Isometry3::from_parts(position.into(), UnitQuaternion::from_euler_angles(roll, pitch, yaw))
}

#[track_caller]
fn assert_moved(copy: &World, name: &str, by: Isometry3<f64>, original: &World, was: &str) {
    let pose = |world: &World, name| {
        let state = world.body_state(world.find_body(name).unwrap()).unwrap();
        let [w, x, y, z] = state.orientation;
        (Point3::from(state.position), UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z)))
    };
    let (found, expected) = (pose(copy, name), pose(original, was));
    let distance = (found.0 - by * expected.0).norm();
    let angle = 2.0 * (found.1.inverse() * by.rotation * expected.1).imag().norm();
    assert!(distance < 1e-6 && angle < 1e-6, "{name} is {distance} m and {angle} rad off");
}

#[test]
fn a_moved_and_turned_include_behaves_as_the_original() {
    let original = after_a_second(&load_all(&[("rig.toml", RIG)], &[]).unwrap());
    let (inner_position, inner_angles) = ([0.0, 1.0, 2.0], [0.0, 0.0, -40.0]);
    let middle = format!(
        "[include.b]\nfile = 'rig.toml'\nposition = {inner_position:?}\nrotation_deg = {inner_angles:?}"
    );
    for angles in [[0.0, 0.0, 0.0], [0.0, 0.0, 130.0], [20.0, -50.0, 200.0], [0.0, 90.0, 40.0]] {
        let position = [30.0, -20.0, 5.0];
        let by = frame(position, angles) * frame(inner_position, inner_angles);
        let gravity: [f64; 3] = (by * Vector3::new(0.0, 0.0, -9.81)).into();
        let top = format!(
            "[simulation]\nstep = 0.005\ngravity = {gravity:?}\n[include.a]\nfile = 'middle.toml'\n\
             position = {position:?}\nrotation_deg = {angles:?}"
        );
        let files = [("top.toml", &*top), ("middle.toml", &middle), ("rig.toml", RIG)];
        let scene = load_all(&files, &[]).unwrap();
        assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
        let copy = after_a_second(&scene);
        for body in ["cart", "arm", "bob"] {
            assert_moved(&copy, &format!("a.b.{body}"), by, &original, body);
        }
        let swing = signal(&original, "pivot.position");
        assert!(swing.abs() > 0.5 && (signal(&copy, "a.b.pivot.position") - swing).abs() < 1e-6);
    }
}

#[test]
fn a_path_keeps_its_whole_turns_and_is_not_tilted() {
    let spinner = "[body.b]\nmotion = 'prescribed'\npath = [{ time = 0, position = [1, 0, 0] },
        { time = 1.3, position = [1, 1, 0], rotation_deg = [30, 100, 720] }]";
    let turned = |angles: &str| {
        let top = format!("[include.a]\nfile = 'b.toml'\nrotation_deg = {angles}");
        load_all(&[("top.toml", &top), ("b.toml", spinner)], &[])
    };
    let original = after_a_second(&load_all(&[("b.toml", spinner)], &[]).unwrap());
    let copy = after_a_second(&turned("[0, 0, 170]").unwrap());
    assert_moved(&copy, "a.b", frame([0.0; 3], [0.0, 0.0, 170.0]), &original, "b");
    assert_refused(turned("[5, 0, 0]"), "top.toml:4: include.a.rotation_deg is [5.0, 0.0, 0.0]; b");
}

#[test]
fn copies_are_apart_and_the_including_file_joins_and_overrides_them() {
    let text = "[include.'b 2']\nfile = 'rig.toml'\nposition = [0, 3, 0]
        [joint.tie]\ntype = 'distance'\nbodies = ['a.bob', 'b 2.bob']
        anchor = [1, 0.5, 0]\nsecond_anchor = [1, 3.5, 0]
        [joint.a.pivot]\nmotor.speed = [{ time = 0, value = 0 }, { time = 0.5, value = 2 }]
        [body.'b 2.arm']\nmass = 7
        [output]\nsignals = ['b 2.pivot', 'a.*.position[3]']";
    let scene = with_rig(text, &["body.a.bob.mass=3", "body.'a.bob'.position[3]=0.25"]).unwrap();
    let parameter = |name| scene.parameters().iter().find(|it| it.name == name).unwrap().value;
    assert_eq!(["body.a.arm.mass", "body.'b 2'.arm.mass"].map(parameter), [2.0, 7.0]);
    assert_eq!(["body.a.bob.mass", "body.a.bob.position[3]"].map(parameter), [3.0, 0.25]);

    let world = after_a_second(&scene);
    assert_eq!(world.settings().step, 1.0 / 60.0, "the rig's own step is ignored");
    assert_eq!(signal(&world, "a.pivot.target_speed"), 2.0);
    assert_eq!(signal(&world, "b 2.pivot.target_speed"), 0.0);
    let table = Signals::of(&world);
    let published = scene.published(&table).unwrap();
    let names: Vec<_> = published.iter().map(|&index| table[index].name()).collect();
    assert!(names.contains(&"'b 2'.pivot.speed") && names.contains(&"a.bob.position[3]"));
    assert!(!names.contains(&"a.pivot.speed"));
}

#[test]
fn nested_includes_can_be_moved_and_swapped() {
    let files = [
        ("top.toml", "[include.a]\nfile = 'parts/m.toml'\n[include.a.c]\nfile = 'rig.toml'"),
        (
            "parts/m.toml",
            "[include]\nb = { file = 'ball.toml', position = [1, 2, 3] }\nc.file = 'ball.toml'",
        ),
        ("parts/ball.toml", BALL),
        ("rig.toml", RIG),
    ];
    let overrides = ["include.a.b.position[1]=5", "include.a.position[3]=10"];
    let world = load_all(&files, &overrides).unwrap().build().unwrap();
    let ball = world.body_state(world.find_body("a.b.ball").unwrap()).unwrap();
    assert_eq!(ball.position, [5.0, 2.0, 13.0]);
    assert_eq!(signal(&world, "a.c.bob.position[3]"), 10.0);
}

#[test]
fn ground_is_included_with_its_soils_and_files_and_packed() {
    let site = "[soil.dirt-1]\ncohesion = 5\n[terrain.own]\nsoil = 'dirt-1'
        heights.file = 'data\\grid.asc'\n[terrain.shared]\nsoil = 'sand-2'\nposition = [20, 0, 0]
        [probe.p]\nposition = [0, 0]\n[include.x]\nfile = '../rig.toml'\nposition = [0, 0, 2]";
    let top = "[include.s]\nfile = 'sites/site.toml'\nposition = [100, 0, 3]";
    let files = [
        ("top.toml", top),
        ("sites/site.toml", site),
        ("sites/data/grid.asc", GRID),
        ("rig.toml", RIG),
    ];
    let mut scene = load_all(&files, &[]).unwrap();
    let world = scene.build().unwrap();
    let mut dirt = gault::SoilDef::library("dirt-1").unwrap();
    dirt.cohesion = 5.0;
    dirt.match_particles();
    assert_eq!(world.soil_def(world.find_soil("s.dirt-1").unwrap()).unwrap(), &dirt);
    assert!(world.find_soil("sand-2").is_ok());
    assert_eq!(signal(&world, "s.p.height"), 3.0);
    let mut read: Vec<_> = scene.files().map(|path| path.file_name().unwrap()).collect();
    read.sort();
    assert_eq!(read, ["grid.asc", "rig.toml", "site.toml"]);

    scene.set_parameter("body.s.x.arm.mass", 4.0).unwrap();
    scene.set_parameter("soil.s.'dirt-1'.density", 1600.0).unwrap();
    let mut copy = packed(&scene);
    assert_eq!(copy.parameters(), scene.parameters());
    assert!(bits_after(&scene, 60) == bits_after(&copy, 60));
    copy.set_parameter("body.s.x.arm.mass", -1.0).unwrap();
    assert_eq!(copy.build().err().unwrap().key(), Some("body.s.x.arm.mass"));
    assert_refused(load_all(&files, &["include.s.rotation_deg[3]=90"]), "cannot be turned");
}

#[test]
fn an_error_names_the_file_and_line_that_hold_it() {
    let inner = |text: &str| {
        let top = format!("{BALL}\n[include.a]\nfile = 'b.toml'\n[body.a.b]\nfriction = 1");
        load_all(&[("top.toml", &top), ("b.toml", &format!("[body.b]\n{text}"))], &[])
    };
    let sound = "mass = 1\ninertia = [1, 1, 1]";
    for (text, expected) in [
        ("mass = -1", "b.toml:3: body.a.b.mass is -1"),
        ("", "b.toml:2: body.a.b.mass is missing"),
        ("position = [0, nan, 0]", "b.toml:3: body.a.b.position[2] is NaN"),
        ("position = [0, 0]", "b.toml:3: body.a.b.position is a list of 2"),
        ("mass = 0,5", "b.toml:3: \"mass = 0,5\" is not valid TOML"),
        ("[bodie.c]", "b.toml:3: bodie is not a known key"),
        ("[include.c]", "b.toml:3: include.a.c.file is missing"),
        ("[include.c]\nfile = 'none.toml'", "b.toml:4: include.a.c.file cannot be used"),
        (
            &format!("{sound}\n[joint.j]\ntype = 'ball'\nanchor = [0, 0, 0]\nbodies = ['ball']"),
            "b.toml:8: joint.a.j.bodies is wrong: no body is named \"a.ball\"",
        ),
    ] {
        assert_refused(inner(text), expected);
    }
    for (text, expected) in [
        ("[body.a.arm]\nmass = -1", "top.toml:5: body.a.arm.mass is -1"),
        ("[body.'a.arm']\nmas = 1", "top.toml:5: body.a.arm.mas is not a known key"),
        ("[body.a.arm]\nshapes = [{}]", "top.toml:5: body.a.arm.shapes[1] must have"),
        ("[body.a.amr]", "top.toml:4: body.a.amr is no body of \"a\"; did you mean \"a.arm\"?"),
        ("[body.a]\nmass = 1", "top.toml:4: body.a.name \"a\" is taken by an include"),
        ("positon = [0, 0, 0]", "top.toml:4: include.a.positon is not a known key; did you mean"),
        ("position = [0, 0, inf]", "top.toml:4: include.a.position[3] is inf"),
        ("[include.'=']\nfile = 'rig.toml'", "top.toml:4: include.'='.name is \"=\""),
        ("[body.b]\n[probe.'b.c']", "top.toml:4: body.b.name \"b\" also begins the names"),
    ] {
        assert_refused(with_rig(text, &[]), expected);
    }
    for (given, why) in [
        ("body.a.arm.mass=-1", "body.a.arm.mass is -1"),
        ("include.a.file=none", "include.a.file cannot be used"),
        ("include.b.position[1]=1", "include.b.file is missing"),
        ("include=1", "include is 1; it must be a table"),
    ] {
        assert_refused(with_rig("", &[given]), &format!("override {given:?}: {why}"));
    }
    assert_refused(with_rig("", &["body.a.amr.friction=1"]), "did you mean \"a.arm\"?");
    let files = [("top.toml", "[include.a]\nfile = 'b.txt'"), ("b.txt", BALL)];
    assert_refused(load_all(&files, &[]), "b.txt: format is missing");
}

#[test]
fn includes_are_bounded() {
    let files =
        [("a.toml", "include.x.file = 'b.toml'"), ("b.toml", "include.y.file = './a.toml'")];
    assert_refused(
        load_all(&files, &[]),
        "b.toml:2: include.x.y.file is \"./a.toml\", which would",
    );

    // Each file includes the next `copies` times.
    let tree = |levels: usize, copies: usize, last: &str| {
        let includes =
            |next| (0..copies).map(move |n| format!("include.i{n}.file = '{next}.toml'\n"));
        let text =
            |level| if level < levels { includes(level + 1).collect() } else { last.to_owned() };
        let files: Vec<_> = (0..=levels).map(|n| (format!("{n}.toml"), text(n))).collect();
        load_all(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(), &[])
    };
    assert_eq!(tree(8, 2, BALL).unwrap().build().unwrap().bodies().count(), 256);
    assert_refused(tree(9, 1, BALL), "includes nest only 8 deep");
    assert_refused(tree(8, 30, BALL), "at most 1000 includes");
    assert_refused(tree(1, 9, &"#".repeat(4 << 20)), "over 32 MiB");
}
