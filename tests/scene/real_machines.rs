//! Other people's URDF machines.

use crate::{heights, load, shared, signal};
use gault::Scene;

const EXCAVATOR: &str = "zx120_description/urdf/zx120.urdf";
const BULLDOZER: &str = "d37pxi/d37pxi24.urdf";
const ROVER: &str = "husky/husky.urdf";
const LEVEL: &str = "[terrain.site]\nsoil = 'dirt-1'\nsize = [20, 12]";

/// The keys that follow the excavator's `[include.m]`.
const TRENCH: &str = r#"
start = { boom_joint = -0.45, arm_joint = 1.2, bucket_joint = 0.6 }

[body.m]
track_link = { mass = 4200, shapes = [{ box = [3.5, 2.5, 0.8], position = [0, 0, 0.4] }] }
body_link = { mass = 5500, shapes = [{ box = [3, 2.4, 1.2], position = [-0.6, 0, 0.7] }] }
boom_link.mass = 1100
arm_link.mass = 550
bucket_end_link.mass = 1

[body.m.bucket_link]
mass = 420
tool.cuts_towards = [1, 0, 1]

[joint.m]
swing_joint.motor = { position = 0, max_effort = 4e4 }
boom_joint.motor = { max_effort = 3e5, position = [
  { time = 0, value = -0.45 }, { time = 1, value = -0.3 }, { time = 4, value = -0.42 }, { time = 6, value = -0.8 }] }
arm_joint.motor = { max_effort = 2e5, position = [{ time = 1, value = 1.2 }, { time = 4, value = 2.12 }] }
bucket_joint.motor = { max_effort = 1e5, max_speed = 2, position = [
  { time = 1, value = 0.6 }, { time = 4, value = 0.3 }, { time = 5.5, value = 2.0 }] }
"#;

fn machine(file: &str, site: &str, keys: &str) -> Option<Scene> {
    let file = shared(&format!("data/urdf/{file}"))?;
    Some(load(&format!("{site}\n[include.m]\nfile = {file:?}\n{keys}"), &[]).unwrap())
}

#[test]
fn each_has_its_joints_and_its_mass_and_says_what_it_lacks() {
    // Links without mass or shapes are no bodies, but for one of the bulldozer's, which moves.
    for (file, bodies, joints, mass, missing) in [
        (EXCAVATOR, 6, 5, 10.121, Some("zx120-body.dae")),
        (BULLDOZER, 8, 7, 0.21 + 0.1, Some("d37pxi24-body.dae")),
        (ROVER, 5, 4, 44.003, None),
    ] {
        let Some(scene) = machine(file, LEVEL, "") else { return };
        let mut world = scene.build().unwrap();
        assert_eq!((world.bodies().count(), world.joints().count()), (bodies, joints), "{file}");
        let masses = scene.parameters().into_iter().filter(|it| it.name.ends_with(".mass"));
        assert!((masses.map(|it| it.value).sum::<f64>() - mass).abs() < 1e-9, "{file}");
        match (missing, scene.warnings()) {
            (None, []) => {}
            (Some(name), [mesh, masses]) => {
                assert!(mesh.contains(name) && masses.matches(" kg)").count() == bodies);
            }
            (_, warnings) => panic!("{warnings:?}"),
        }
        world.step(0.2).unwrap();
    }
}

#[test]
fn the_bulldozers_pistons_follow_its_blade() {
    let keys = "position = [0, 0, 1]\n[body.m]\nbody_link.motion = 'static'\nblade_link.mass = 600\n\
        [joint.m]\nblade_arm_joint.motor = { position = -0.3, max_effort = 1e5 }\n\
        blade_angle_joint.motor = { position = 0.2, max_effort = 1e5 }\n\
        blade_tilt_joint.motor = { position = 0, max_effort = 1e5 }";
    let Some(scene) = machine(BULLDOZER, LEVEL, keys) else { return };
    let mut world = scene.build().unwrap();
    world.step(2.0).unwrap();
    for (joint, expected) in
        [("arm_cylinder", -0.27), ("arm_piston", -0.162), ("angle_piston_left", -0.1)]
    {
        let found = signal(&world, &format!("m.blade_{joint}_joint.position"));
        assert!((found - expected).abs() < 2e-3, "{joint}: {found}");
    }
}

#[test]
fn the_rover_drives_on_links_that_the_scene_names_as_wheels() {
    let wheels = ["front_left", "front_right", "rear_left", "rear_right"].map(|it| {
        format!(
            "[body.m.{it}_wheel_link]\nwheel = true\n\
            [joint.m.{it}_wheel]\nmotor = {{ speed = 3, max_effort = 20 }}\n"
        )
    });
    let Some(scene) = machine(ROVER, LEVEL, &wheels.concat()) else { return };
    let mut world = scene.build().unwrap();
    world.step(2.0).unwrap();
    let share = signal(&world, "m.base_link.velocity[1]") / (3.0 * 0.17775);
    assert!((0.8..1.01).contains(&share), "{share}");
    assert!(signal(&world, "m.front_left_wheel_link.sinkage") > 0.0);
}

#[test]
fn the_excavator_digs_a_trench_in_a_geotiff_site_from_a_short_scene() {
    let Some(bucket) = shared("data/urdf/zx120_description/meshes/zx120-bucket.dae") else {
        return;
    };
    // The file turns its bucket's picture, but forgets to turn its collision shape.
    let shape = format!("shapes = [{{ mesh.file = {bucket:?}, rotation_deg = [0, 43, 0] }}]");
    let keys = TRENCH.replace("tool.", &format!("{shape}\ntool."));
    let lidar = shared("data/elevation/prairie_lidar_1m.tif").unwrap();
    let ground = format!("{LEVEL}\nheights = {{ file = {lidar:?}, center = [429383, 5150625] }}");
    assert!(keys.lines().count() + ground.lines().count() + 4 < 60);
    let scene = machine(EXCAVATOR, &ground, &format!("position = [0, 0, 0.05]{keys}")).unwrap();
    let (before, mut world) = (scene.build().unwrap(), scene.build().unwrap());
    for _ in 0..420 {
        world.follow_paths(1.0 / 60.0).unwrap();
        world.step(1.0 / 60.0).unwrap();
    }
    let height = |world: &gault::World, x| {
        world.terrain_height_at(world.find_terrain("site").unwrap(), [x, -0.16]).unwrap()
    };
    let floor = [4.6, 5.1, 5.6].map(|x| height(&world, x) - height(&before, x));
    let drops = heights(&before).into_iter().zip(heights(&world)).map(|(old, new)| old - new);
    let dug = 0.01 * drops.map(|drop| drop.max(0.0)).sum::<f64>();
    let payload = signal(&world, "m.bucket_link.payload");
    let moved = signal(&world, "m.track_link.position[1]");
    let found = format!("{floor:?} m, {dug} m3, {payload} kg, {moved} m");
    assert!(floor.iter().all(|&it| it < -0.2) && dug > 0.4, "{found}");
    assert!(payload > 200.0 && moved.abs() < 0.2, "{found}");
}
