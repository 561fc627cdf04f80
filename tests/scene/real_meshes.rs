//! Other people's meshes, against the facts that trimesh gave for them.

use crate::{load_files, shared, signal};
use gault::{Mesh, World};
use std::path::PathBuf;

struct Sample {
    file: &'static str,
    triangles: usize,
    bounds: [[f64; 3]; 2],
    /// If it is watertight.
    volume: Option<f64>,
}

#[rustfmt::skip]
const SAMPLES: [Sample; 11] = [
    Sample { file: "mesh/excavator_bucket.obj", triangles: 12458, volume: None,
        bounds: [[-29.8767, -47.3764, -54.3695], [30.4019, 38.9378, 2.4679]] },
    Sample { file: "mesh/tractor_wheel.obj", triangles: 17018, volume: Some(0.21592),
        bounds: [[-0.2645, -0.7119, -0.7117], [0.2645, 0.7119, 0.7117]] },
    Sample { file: "mesh/viper_wheel.obj", triangles: 2499, volume: None,
        bounds: [[-0.2497, -0.1444, -0.2495], [0.25, 0.1536, 0.25]] },
    Sample { file: "mesh/rock1.obj", triangles: 80, volume: Some(0.45576),
        bounds: [[-0.6046, -0.1219, -0.5954], [0.6143, 0.525, 0.6211]] },
    // Wound both ways. It is 0.05 m thick along x, 1.6 m wide and 0.4 m tall.
    Sample { file: "mesh/flat_blade.obj", triangles: 20, volume: Some(0.032),
        bounds: [[-0.8, -0.8, -0.4], [0.45, 0.8, 0.0]] },
    Sample { file: "mesh/dozer_track_shoe.obj", triangles: 204, volume: None,
        bounds: [[-0.0285, -0.03, -0.1578], [0.2285, 0.079, 0.1578]] },
    Sample { file: "urdf/husky/meshes/base_link.stl", triangles: 1208, volume: None,
        bounds: [[-0.4044, -0.2855, -0.0032], [0.4044, 0.2855, 0.2246]] },
    Sample { file: "urdf/husky/meshes/bumper.stl", triangles: 477, volume: None,
        bounds: [[-0.075, -0.2667, -0.0129], [0.0133, 0.2668, 0.0129]] },
    Sample { file: "urdf/husky/meshes/top_plate.stl", triangles: 3078, volume: Some(0.0011112),
        bounds: [[-0.406, -0.2069, -0.0021], [0.4059, 0.2069, 0.2243]] },
    Sample { file: "urdf/husky/meshes/user_rail.stl", triangles: 2302, volume: None,
        bounds: [[-0.5465, -0.21, -0.054], [0.0025, 0.21, 0.001]] },
    Sample { file: "urdf/husky/meshes/wheel.stl", triangles: 7090, volume: None,
        bounds: [[-0.1777, -0.0572, -0.1777], [0.1778, 0.0572, 0.1777]] },
];

/// These are only read; how a mesh rests does not depend on its format.
#[rustfmt::skip]
const IN_SCENE_FORMATS: [Sample; 11] = [
    Sample { file: "mesh/box.glb", triangles: 12, volume: Some(8.0),
        bounds: [[-1.0, -1.0, -1.0], [1.0, 1.0, 1.0]] },
    Sample { file: "urdf/zx120_description/meshes/zx120-boom.dae", triangles: 1786, volume: None,
        bounds: [[-0.1387, -0.3486, -0.1358], [4.3208, 0.3486, 2.087]] },
    Sample { file: "urdf/zx120_description/meshes/zx120-arm.dae", triangles: 1556, volume: None,
        bounds: [[-0.0647, -0.127, -2.5424], [0.6767, 0.1271, 0.7168]] },
    Sample { file: "urdf/zx120_description/meshes/zx120-bucket.dae", triangles: 1792, volume: None,
        bounds: [[-0.9693, -0.3487, -0.3973], [0.0845, 0.3522, 0.8931]] },
    Sample { file: "urdf/zx120_description/meshes/zx120-crawler.dae", triangles: 11728, volume: None,
        bounds: [[-1.8142, -1.4452, -0.003], [1.7711, 1.4445, 0.8812]] },
    Sample { file: "urdf/d37pxi/meshes/d37pxi24-blade.dae", triangles: 514, volume: None,
        bounds: [[-0.1012, -1.6068, -0.3015], [0.4113, 1.6068, 0.7876]] },
    Sample { file: "urdf/d37pxi/meshes/d37pxi24-blade-arm.dae", triangles: 1380, volume: None,
        bounds: [[-0.1355, -0.5446, -0.2182], [1.7491, 0.5446, 0.6599]] },
    Sample { file: "urdf/d37pxi/meshes/d37pxi24-blade-arm-cylinder.dae", triangles: 224, volume: None,
        bounds: [[-0.0559, -0.5232, -0.1089], [0.6264, 0.5232, 0.048]] },
    Sample { file: "urdf/d37pxi/meshes/d37pxi24-blade-arm-piston.dae", triangles: 44, volume: None,
        bounds: [[0.3227, -0.4805, -0.0772], [1.0071, 0.4805, 0.0028]] },
    Sample { file: "urdf/d37pxi/meshes/d37pxi24-blade-angle-piston-left.dae", triangles: 22, volume: None,
        bounds: [[0.5116, 0.0006, -0.0896], [1.0952, 0.0865, -0.002]] },
    Sample { file: "urdf/d37pxi/meshes/d37pxi24-blade-angle-piston-right.dae", triangles: 22, volume: None,
        bounds: [[0.5116, -0.0865, -0.0896], [1.0952, -0.0006, -0.002]] },
];

const BOX: &str = "[body.floor]\nmotion = 'static'\nposition = [0, 0, -0.5]\n\
    shapes = [{ box = [40, 40, 1] }]";
const SHEET: &str = "[body.floor]\nmotion = 'static'\nshapes = [{ mesh = { file = 'floor.obj' } }]";
const TERRAIN: &str =
    "[soil.dirt-1]\ncompression_index = 0\n[terrain.floor]\nsoil = 'dirt-1'\nsize = [40, 40]";

fn samples() -> impl Iterator<Item = (&'static Sample, PathBuf)> {
    SAMPLES.iter().filter_map(|sample| Some((sample, shared(&format!("data/{}", sample.file))?)))
}

/// The body `b`, with `keys`, over a level `floor`.
fn build(floor: &str, keys: &str) -> World {
    let vertices = (0..41 * 41).map(|n| format!("v {} {} 0\n", n % 41 - 20, n / 41 - 20));
    let square = |n: i32| format!("f {n} {} {} {}\n", n + 1, n + 42, n + 41);
    let sheet: String =
        vertices.chain((0..1600).map(|n| square(n / 40 * 41 + n % 40 + 1))).collect();
    let text = format!("format = 1\n[simulation]\nstep = 0.01\n{floor}\n[body.b]\n{keys}");
    let files = [("s.toml", text.as_bytes()), ("floor.obj", sheet.as_bytes())];
    load_files(&files, &[]).unwrap().build().unwrap()
}

/// The height of the lowest of `mesh`'s vertices, on the body `b`.
fn lowest(world: &World, mesh: &Mesh) -> f64 {
    let state = world.body_state(world.find_body("b").unwrap()).unwrap();
    let [w, x, y, z] = state.orientation;
    let up = [2.0 * (x * z - w * y), 2.0 * (y * z + w * x), 1.0 - 2.0 * (x * x + y * y)];
    let height = |at: &[f64; 3]| (0..3).map(|axis| up[axis] * at[axis]).sum::<f64>();
    state.position[2] + mesh.vertices().iter().map(height).fold(f64::MAX, f64::min)
}

fn speed(world: &World, of: &str) -> f64 {
    (1..=3).map(|axis| signal(world, &format!("b.{of}[{axis}]")).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn each_has_its_triangles_and_its_box() {
    for sample in SAMPLES.iter().chain(&IN_SCENE_FORMATS) {
        let Some(path) = shared(&format!("data/{}", sample.file)) else { continue };
        let mesh = Mesh::read(path, [1.0; 3]).unwrap();
        assert_eq!(mesh.triangles().len(), sample.triangles, "{}", sample.file);
        for (corner, pick) in sample.bounds.iter().zip([f64::min, f64::max]) {
            for axis in 0..3 {
                let found = mesh.vertices().iter().map(|at| at[axis]).reduce(pick).unwrap();
                assert!((found - corner[axis]).abs() < 6e-5, "{}: {found}", sample.file);
            }
        }
    }
}

fn each_comes_to_rest_on(floor: &str) {
    let mut faults = Vec::new();
    for (sample, path) in samples() {
        let scale = if sample.file.contains("bucket") { 0.01 } else { 1.0 };
        let mesh = Mesh::read(&path, [scale; 3]).unwrap();
        // Wheels lie on their sides, or they would roll for ever.
        let turn = match sample.file {
            file if file.contains("tractor") => [3, 85, 20],
            file if file.contains("wheel") => [85, 3, 20],
            _ => [4, 3, 20],
        };
        for kind in ["mesh", "convex"] {
            let keys = format!(
                "density = 2000\nrotation_deg = {turn:?}\n\
                shapes = [{{ {kind} = {{ file = {path:?}, scale = {scale} }} }}]\n"
            );
            let z = 0.05 - lowest(&build("", &keys), &mesh);
            let mut world = build(floor, &format!("{keys}position = [0.1, 0.2, {z}]"));
            world.step(6.0).unwrap();
            let mut unrest = 0.0f64;
            for _ in 0..50 {
                world.step(0.01).unwrap();
                unrest =
                    unrest.max(speed(&world, "velocity")).max(speed(&world, "angular_velocity"));
            }
            let (low, weight) = (lowest(&world, &mesh), signal(&world, "b.force[3]"));
            let volume = weight / (2000.0 * 9.81);
            let is_right = sample.volume.is_none_or(|known| {
                if kind == "mesh" {
                    (volume / known - 1.0).abs() < 1e-4
                } else {
                    volume > 0.9999 * known
                }
            });
            // Soil is elastic, and the rock weighs 900 kg.
            let depth = if floor == TERRAIN { 5e-3 } else { 2e-4 };
            if !(unrest < 1e-3 && low.abs() < depth && is_right) {
                faults.push(format!("{} as {kind}: {unrest}, {low}, {volume}", sample.file));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_rests_on_a_box_under_the_weight_of_its_volume() {
    each_comes_to_rest_on(BOX);
}

#[test]
fn each_rests_on_a_mesh_under_the_weight_of_its_volume() {
    each_comes_to_rest_on(SHEET);
}

#[test]
fn each_rests_on_terrain_under_the_weight_of_its_volume() {
    each_comes_to_rest_on(TERRAIN);
}

#[test]
fn a_lugged_wheel_rolls_on_every_floor_without_hopping_or_gaining_speed() {
    let Some(path) = shared("data/mesh/tractor_wheel.obj") else { return };
    let mesh = Mesh::read(&path, [1.0; 3]).unwrap();
    for floor in [TERRAIN, BOX, SHEET] {
        let keys = format!(
            "mass = 200\nposition = [0.3, 0, 0.712]\nvelocity = [0, 2, 0]\n\
            angular_velocity = [-2.81, 0, 0]\nshapes = [{{ mesh = {{ file = {path:?} }} }}]"
        );
        let mut world = build(floor, &keys);
        let mut off = 0.0f64;
        for _ in 0..200 {
            world.step(0.01).unwrap();
            off = off.max(lowest(&world, &mesh).abs());
        }
        let left = signal(&world, "b.velocity[2]");
        assert!(off < 3e-3 && (1.5..2.01).contains(&left), "{floor}: {off}, {left}");
    }
}

/// A body of the mesh `file`, which is turned to cut along x and dragged through the ground.
fn dig_with(file: &str, keys: &str, towards: &str, path: &str) -> Option<World> {
    let file = shared(&format!("data/mesh/{file}"))?;
    let body = format!(
        "motion = 'prescribed'\nshapes = [{{ mesh = {{ file = {file:?}{keys} }} }}]\ntool.cuts_towards = {towards}\npath = [{path}]"
    );
    let mut world = build(TERRAIN, &body);
    for _ in 0..800 {
        world.step(0.01).unwrap();
        assert!(signal(&world, "b.force[1]").abs() < 5e4);
    }
    Some(world)
}

#[test]
fn a_real_bucket_is_found_from_its_mesh_and_digs() {
    let point = |time, x, z, roll| {
        format!("{{ time = {time}, position = [{x}, 0, {z}], rotation_deg = [{roll}, 0, 90] }},")
    };
    let path = [
        point(0, -2.0, 1.2, 25),
        point(2, -1.0, 0.95, 20),
        point(4, 0.2, 0.95, 10),
        point(6, 0.6, 2.2, -45),
    ]
    .concat();
    let Some(world) = dig_with("excavator_bucket.obj", ", scale = 0.02", "[0, -1, 0]", &path)
    else {
        return;
    };
    let body = world.find_body("b").unwrap();
    let (tool, report) =
        (world.tool(body).unwrap().unwrap(), world.tool_report(body).unwrap().unwrap());
    // Its lip, between its teeth, as a section of the mesh shows it.
    assert!(
        tool.cutting_edge
            .iter()
            .all(|end| (end[1] + 0.66).abs() < 0.03 && (end[2] + 1.075).abs() < 0.02)
    );
    assert!((0.6..1.0).contains(&report.capacity) && report.payload > 300.0, "{report:?}");
    assert!((-signal(&world, "b.force[3]") / 9.81 / report.payload - 1.0).abs() < 0.03);
}

#[test]
fn a_real_plough_is_found_to_be_a_blade_and_cuts() {
    let path = "{ time = 0, position = [-2, 0, 0.45] }, { time = 2, position = [-1, 0, 0.3] }, { time = 9, position = [2.5, 0, 0.3] }";
    let Some(world) = dig_with("flat_blade.obj", "", "[1, 0, 0]", path) else { return };
    let (body, ground) = (world.find_body("b").unwrap(), world.find_terrain("floor").unwrap());
    assert_eq!(world.tool_report(body).unwrap().unwrap().capacity, 0.0);
    assert!((world.terrain_height_at(ground, [0.0; 2]).unwrap() + 0.1).abs() < 0.01);
}
