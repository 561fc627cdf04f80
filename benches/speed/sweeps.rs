//! The terrain paper's resolved runs: 50 000 particles at 1 ms, with 500 iterations.

use crate::rigs::{Bed, centres, mean, run, with};
use crate::verdict;
use gault::{ParticleDef, SimulationDef, SoilDef, World};
use std::time::Instant;

const STEP: f64 = 0.001;
const LAYERS: usize = 20;
/// Substeps in a step, and sweeps in each. The first is the paper's.
const SCHEMES: [(u32, u32); 7] = [(1, 500), (1, 80), (2, 40), (4, 16), (8, 6), (8, 2), (4, 2)];

fn settings((substeps, sweeps): (u32, u32)) -> SimulationDef {
    with(|def: &mut SimulationDef| {
        def.step = STEP;
        (def.particles.substep, def.particles.iterations) = (STEP / f64::from(substeps), sweeps);
    })
}

/// Where a bed's spheres lie once they have settled.
fn settle(bed: &Bed) -> Vec<ParticleDef> {
    let (mut world, _) = bed.particles(&SimulationDef::default());
    run(&mut world, 3.0, |_| {});
    centres(&world).into_iter().map(|at| ParticleDef::new(at, Bed::RADIUS)).collect()
}

fn world(bed: &Bed, particles: &[ParticleDef], scheme: (u32, u32)) -> World {
    let mut world = World::new(&settings(scheme)).unwrap();
    bed.add_box(&mut world);
    let soil = with(|soil: &mut SoilDef| {
        (soil.particle.friction, soil.particle.rolling_resistance) = (0.5, 0.0)
    });
    let soil = world.add_soil("spheres", &soil).unwrap();
    world.add_particles(soil, particles).unwrap();
    world
}

/// The mean overlap, over the diameter, while a narrow bed of the same depth falls and comes to rest.
fn error(scheme: (u32, u32)) -> f64 {
    let bed = Bed { side: 8, layers: LAYERS };
    let (mut world, _) = bed.particles(&settings(scheme));
    run(&mut world, 0.2, |_| {});
    let overlaps = [(); 40].map(|()| {
        run(&mut world, 0.02, |_| {});
        bed.mean_overlap(&centres(&world))
    });
    mean(&overlaps)
}

pub fn all() {
    let bed = Bed { side: 50, layers: LAYERS };
    let particles = settle(&bed);
    let results = SCHEMES.map(|scheme @ (substeps, sweeps)| {
        let (mut world, error) = (world(&bed, &particles, scheme), error(scheme));
        let step = |_| {
            let start = Instant::now();
            world.step(STEP).unwrap();
            start.elapsed().as_secs_f64()
        };
        let seconds = (0..6).map(step).fold(f64::MAX, f64::min);
        let contacts = world.statistics().particle_contacts;
        println!(
            "  {substeps} substep(s) of {sweeps} sweeps: {seconds:.3} s a step, {:.1} ns for each of {contacts} contacts in a sweep, mean overlap {:.4} %",
            1e9 * seconds / f64::from(contacts * substeps * sweeps),
            100.0 * error
        );
        (seconds, error)
    });
    let (paper, allowed) = results[0];
    println!("  goal of 0.7 s: {} ({paper:.2} s)", verdict(paper <= 0.7));
    let gain =
        results.iter().filter(|it| it.1 <= allowed).map(|it| paper / it.0).fold(0.0, f64::max);
    println!(
        "  goal of 5 times less for no more overlap: {} ({gain:.1} times)",
        verdict(gain >= 5.0)
    );
}
