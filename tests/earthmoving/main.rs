//! Buckets, compaction, mixed soils, rocks and loads.

#[path = "../rigs/mod.rs"]
mod rigs;

mod abuse;
mod buckets;
mod compaction;
mod deformers;
mod finding;
mod loads;
mod rocks;
mod scenes;
mod slopes;
mod soils;

use gault::*;

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}

fn library(name: &str) -> SoilDef {
    SoilDef::library(name).unwrap()
}

fn force(world: &World, body: BodyId) -> [f64; 3] {
    world.body_wrench(body).unwrap().force
}

/// The cells whose centres are within a rectangle.
fn cells(world: &World, terrain: TerrainId, [low, high]: [[f64; 2]; 2]) -> Region {
    let Layout { corner, cell, .. } = world.terrain_info(terrain).unwrap().layout;
    let [column, row] = [0, 1].map(|axis| ((low[axis] - corner[axis]) / cell).round() as usize);
    let [columns, rows] = [0, 1].map(|axis| ((high[axis] - low[axis]) / cell).round() as usize);
    Region { column, row, columns, rows }
}

/// What never changes for a terrain, by weighing it.
fn account(world: &World, terrain: TerrainId) -> f64 {
    let mass = world.weigh_terrain(terrain).unwrap();
    mass.held() + mass.lost - mass.received
}

/// The greatest change of force from one step to the next, over the greatest force.
fn worst_jump(forces: &[[f64; 3]]) -> f64 {
    let peak = forces.iter().map(|&force| rigs::norm(force)).fold(0.0, f64::max);
    forces.array_windows().map(|&[a, b]| rigs::distance(a, b)).fold(0.0, f64::max) / peak
}
