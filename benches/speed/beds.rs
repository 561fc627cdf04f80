//! Beds of resolved particles.

use super::{peak_megabytes, verdict};
use crate::rigs::{add_tool, blade, path, run, with, world};
use gault::{BedDef, ParticleSizes, SoilDef, TerrainDef};
use std::time::Instant;

/// Seconds for one particle in a step, while a blade ploughs a bed 0.24 m deep.
fn plough(side: f64) -> f64 {
    let mut world = world(1.0 / 60.0);
    let soil = world.add_soil("sand", &SoilDef::library("sand-1").unwrap()).unwrap();
    let mut def = BedDef::new(with(|it: &mut TerrainDef| (it.size, it.depth) = ([side; 2], 0.24)));
    def.sizes = Some(ParticleSizes::Uniform([0.045, 0.055]));
    let start = Instant::now();
    world.add_bed("bed", soil, &def).unwrap();
    let (packing, mut tool) = (start.elapsed().as_secs_f64(), blade(1.6, 0.66));
    tool.0.path = path(&[[0.0, 0.0, -0.1], [1.0, 0.5, -0.1]], 90.0, 0.0);
    add_tool(&mut world, &tool);
    let seconds = super::best_seconds(|| (), |()| run(&mut world, 0.05, |_| {})) / 3.0;
    let count = world.particles().len();
    println!(
        "  {count} particles: packed in {packing:.0} s, {:.0} ms a step, {:.2} µs a particle, {:.0} MB",
        1e3 * seconds,
        1e6 * seconds / count as f64,
        peak_megabytes().unwrap_or(f64::NAN)
    );
    seconds / count as f64
}

pub fn all() {
    let few = plough(4.8);
    if let Some(peak) = peak_megabytes() {
        println!(
            "  goal of 200 MB: {} ({peak:.0} MB for the whole process)",
            verdict(peak < 200.0)
        );
    }
    let growth = [8.5, 15.1].map(plough)[1] / few;
    println!(
        "  goal of linear cost (1.5 times a particle): {} ({growth:.2} times)",
        verdict(growth <= 1.5)
    );
}
