//! URDF machines as includes.

use crate::{assert_refused, bits_after, load_files, signal};
use gault::{Result, Scene, World};
use std::f64::consts::PI;

const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
/// An arm on the world, and a slider that follows it.
const CRANE: &str = "<robot name='crane'><link name='world'/><link name='foot'/>
<joint name='bolts' type='fixed'><parent link='world'/><child link='foot'/><origin xyz='0 0 2'/></joint>
<link name='arm'><inertial><mass value='2'/><origin xyz='1 0 0' rpy='0 0 1.5707963267949'/>
<inertia ixx='0.5' iyy='0.2' izz='0.6'/></inertial></link>
<joint name='arm' type='revolute'><parent link='foot'/><child link='arm'/><axis xyz='0 2 0'/>
<limit lower='0.2' upper='2' effort='900' velocity='3'/></joint>
<link name='ns/rod'><collision><geometry><mesh filename='package://crane/meshes/rod.obj'/></geometry></collision></link>
<joint name='slide' type='prismatic'><parent link='foot'/><child link='ns/rod'/><origin xyz='0 3 0'/>
<mimic joint='arm' multiplier='-0.5' offset='1'/></joint></robot>";

fn load_at(urdf: &str, mesh: &str, keys: &str) -> Result<Scene> {
    let scene = format!(
        "format = 1\n[terrain.t]\nsoil = 'dirt-1'\n[include.m]\nfile = 'crane/urdf/m.URDF'\n{keys}"
    );
    let files = [("s.toml", &*scene), ("crane/urdf/m.URDF", urdf), (mesh, OBJ)];
    load_files(&files.map(|(name, text)| (name, text.as_bytes())), &[])
}

fn load(urdf: &str, keys: &str) -> Result<Scene> {
    load_at(urdf, "crane/meshes/rod.obj", keys)
}

#[track_caller]
fn assert_near(world: &World, name: &str, expected: f64) {
    let found = signal(world, name);
    assert!((found - expected).abs() < 2e-3 * expected.abs().max(1.0), "{name} is {found}");
}

#[test]
fn joints_start_where_they_are_told_or_as_near_zero_as_their_limits_allow() {
    for (keys, angle) in [("", 0.2f64), ("start.arm = 1.5", 1.5)] {
        let world = load(CRANE, &format!("position = [4, 0, 0]\n{keys}")).unwrap().build().unwrap();
        assert_near(&world, "m.arm_joint.position", angle);
        assert_near(&world, "m.arm.orientation[3]", (angle / 2.0).sin());
        assert_near(&world, "m.arm.position[3]", 2.0);
        assert_near(&world, "m.slide.position", 1.0 - angle / 2.0);
        assert_near(&world, "m.ns_rod.position[1]", 5.0 - angle / 2.0);
    }
}

#[test]
fn a_mimic_joint_follows_its_leader_and_loads_it() {
    let keys = "[joint.m.arm_joint]\nmotor.position = 1.0\n[joint.m.slide]\nstiffness = 100";
    let mut world = load(CRANE, keys).unwrap().build().unwrap();
    world.step(2.0).unwrap();
    world.step(0.1).unwrap();
    assert_near(&world, "m.arm_joint.position", 1.0);
    assert_near(&world, "m.slide.position", 0.5);
    assert_near(&world, "m.ns_rod.position[1]", 0.5);
    assert_near(&world, "m.arm_joint.effort", 100.0 * 0.4 * 0.5 - 2.0 * 9.81 * 1f64.cos());
}

#[test]
fn a_link_swings_at_the_period_of_its_turned_inertia_whatever_mass_the_scene_gives_it() {
    let free = CRANE.replace("<mimic", "<idle");
    let quarter = PI / 2.0 * ((0.5 + 2.0) / (2.0 * 9.81f64)).sqrt();
    for mass in ["", "mass = 50"] {
        let keys = format!("start.arm = 1.4708\n[simulation]\nstep = 0.001\n[body.m.arm]\n{mass}");
        let mut world = load(&free, &keys).unwrap().build().unwrap();
        world.step(quarter).unwrap();
        assert_near(&world, "m.arm_joint.position", PI / 2.0);
    }
}

#[test]
fn missing_meshes_and_placeholder_masses_are_named_until_they_are_given() {
    let lost = load_at(CRANE, "far/crane/meshes/rod.obj", "").unwrap();
    let [mesh, mass] = lost.warnings() else { panic!("{:?}", lost.warnings()) };
    assert!(mesh.contains("\"ns/rod\" goes without its mesh package://crane/meshes/rod.obj"));
    assert!(mass.ends_with("give each body a mass: m.ns_rod (0.1 kg)"), "{mass}");
    let keys = "package_path = ['far']\n[body.m.ns_rod]\ndensity = 7800";
    assert!(load_at(CRANE, "far/crane/meshes/rod.obj", keys).unwrap().warnings().is_empty());
}

#[test]
fn a_mesh_is_found_by_every_kind_of_path() {
    for uri in ["package://renamed/", "$(find crane)/", "model://crane/", "../", "..\\", ""] {
        let scene = load(&CRANE.replace("package://crane/", uri), "").unwrap();
        assert_eq!(scene.files().count(), 2, "{uri}");
    }
    assert_eq!(load(&CRANE.replace("rod.obj", "Rod.OBJ"), "").unwrap().files().count(), 2);
}

#[test]
fn a_mesh_of_another_package_is_not_taken_from_this_one() {
    for (package, count) in [("hoist", 2), ("vendor", 1)] {
        let urdf = CRANE.replace("package://crane/", &format!("package://{package}/"));
        let files = [
            ("s.toml", "format = 1\ninclude.m.file = 'crane/m.urdf'"),
            ("crane/m.urdf", &urdf),
            ("crane/package.xml", "<package><name> hoist </name></package>"),
            ("crane/meshes/rod.obj", OBJ),
        ];
        let scene = load_files(&files.map(|(name, text)| (name, text.as_bytes())), &[]).unwrap();
        assert_eq!(scene.files().count(), count, "{package}");
    }
}

#[test]
fn a_machine_in_latin_1_loads_and_one_without_shapes_says_so() {
    let urdf = b"<?xml version='1.0' encoding='ISO-8859-1'?><robot name='r'><!-- 90\xb0 -->
        <link name='a'><inertial><mass value='2'/></inertial></link></robot>";
    let files = [("s.toml", &b"format = 1\ninclude.m.file = 'm.urdf'"[..]), ("m.urdf", urdf)];
    assert!(load_files(&files, &[]).unwrap().warnings()[0].contains("no link has a <collision>"));
}

#[test]
fn a_packed_machine_gives_the_same_bits() {
    let mut scene = load(CRANE, "rotation_deg = [0, 10, 30]\nstart.arm = 0.7").unwrap();
    scene.set_parameter("body.m.arm.mass", 7.0).unwrap();
    let packed = scene.pack().unwrap();
    let packed: Vec<_> = packed.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    assert_eq!(bits_after(&load_files(&packed, &[]).unwrap(), 30), bits_after(&scene, 30));
}

#[test]
fn a_faulty_machine_is_refused_with_its_line_and_what_would_do() {
    let many: String = (0..501).map(|n| format!("<link name='l{n}'/>")).collect();
    for (old, new, expected) in [
        ("'0 0 2'", "'0 0 2,5'", "m.URDF:2: <origin> has xyz=\"0 0 2,5\"; it must be 3 numbers"),
        ("'0 0 2'", "'0 0 nan'", "it must be 3 numbers"),
        ("'0 0 2'", "'0 0 ${h}'", "it must be expanded with xacro first"),
        ("<child link='arm'", "<child link='arn'", "no link; did you mean \"arm\"?"),
        ("<child link='ns/rod'", "<child link='arm'", "gives \"arm\" a second parent"),
        ("<parent link='world'", "<parent link='arm'", "form a loop"),
        ("<mimic joint='arm'", "<mimic joint='slide'", "mimic each other in a circle"),
        ("<mimic joint='arm'", "<mimic joint='bolts'", "no joint that turns or slides"),
        ("'0 2 0'", "'0 0 0'", "m.URDF:5: <joint> has an axis of no length"),
        ("</robot>", "<link name='x'/></robot>", "no joints that connect \"world\" and \"x\""),
        ("</robot>", &format!("{many}</robot>"), "has 505 links; it must have 1 to 500"),
        ("</robot>", "", "is not valid XML"),
        ("<robot", "<!DOCTYPE a [<!ENTITY b 'c'>]><robot", "DTD"),
    ] {
        assert_refused(load(&CRANE.replace(old, new), ""), expected);
    }
    assert_refused(load(CRANE, "start.arm = 3"), "s.toml:6: include.m.start.arm is 3; it must be");
    assert_refused(load(CRANE, "start.slide = 0"), "is no joint that moves by itself");
}
