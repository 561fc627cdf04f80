//! Scene files and the elevation files that they name.

#[allow(dead_code)]
#[path = "../rigs/shared.rs"]
mod outside;

mod editing;
mod elevation;
mod elevation_formats;
mod forest;
mod includes;
mod logs;
mod machines;
mod mesh_formats;
mod meshes;
mod reading;
mod real_machines;
mod real_meshes;
mod refusals;
mod solids;
mod urdf;

use gault::{Result, Scene, Signals, World};
use outside::shared;
use std::path::{Path, PathBuf};

/// Loads the first of `files` from a folder that holds only them, and is gone afterwards.
fn load_files(files: &[(&str, &[u8])], overrides: &[&str]) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    Scene::load(folder.path().join(files[0].0), overrides)
}

/// `text` starts on line 2 of `quarry.toml`.
fn load(text: &str, overrides: &[&str]) -> Result<Scene> {
    load_files(&[("quarry.toml", format!("format = 1\n{text}").as_bytes())], overrides)
}

#[track_caller]
fn assert_refused(outcome: Result<Scene>, expected: &str) {
    let message = outcome.expect_err(expected).to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

fn own(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes").join(name)
}

/// Of the first terrain.
fn heights(world: &World) -> Vec<f64> {
    let terrain = world.terrains().next().unwrap();
    let whole = world.terrain_info(terrain).unwrap().layout.whole();
    let mut heights = vec![0.0; whole.columns * whole.rows];
    world.read_terrain_heights(terrain, whole, &mut heights).unwrap();
    heights
}

fn signal(world: &World, name: &str) -> f64 {
    let table = Signals::of(world);
    table[table.find(name).unwrap()].get(world).unwrap()
}

/// Every signal and height after a run along the scene's paths.
fn bits_after(scene: &Scene, steps: usize) -> Vec<u64> {
    let mut world = scene.build().unwrap();
    let step = world.settings().step;
    for _ in 0..steps {
        world.follow_paths(step).unwrap();
        world.step(step).unwrap();
    }
    let table = Signals::of(&world);
    let signals = table.iter().map(|signal| signal.get(&world).unwrap());
    signals.chain(heights(&world)).map(f64::to_bits).collect()
}
