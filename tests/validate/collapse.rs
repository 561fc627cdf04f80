//! A column of particles that collapses along a channel.

use crate::rigs::evidence::*;
use crate::rigs::*;
use gault::*;

const TRUTH: Truth = Truth {
    topic: "Resolved particles",
    source: "Lube, Huppert, Sparks and Freundt (2005): columns of sand in a channel",
};
const DIAMETER: f64 = 0.01;
const WIDTH: f64 = 8.0 * DIAMETER;

/// The particles of a bed of those sizes, which starts at the origin.
fn column(soil: &SoilDef, [length, height]: [f64; 2]) -> Vec<ParticleDef> {
    let mut mould = world(0.005);
    let mut def = BedDef::new(with(|it: &mut TerrainDef| {
        (it.size, it.depth, it.cell) = ([length, WIDTH], height, DIAMETER);
        it.position = [length / 2.0, 0.0, height + DIAMETER / 2.0];
    }));
    def.sizes = Some(ParticleSizes::Uniform([0.8 * DIAMETER, 1.2 * DIAMETER]));
    let soil = mould.add_soil("soil", soil).unwrap();
    mould.add_bed("column", soil, &def).unwrap();
    mould.particles().map(|it| ParticleDef::new(it.position, it.radius)).collect()
}

/// Over its length. The front is where the deposit has thinned to a single layer.
fn run_out(soil: &SoilDef, [length, height]: [f64; 2]) -> f64 {
    let mut world =
        World::new(&with(|def: &mut SimulationDef| def.particles.substep = 4e-4)).unwrap();
    // A terrain is a rough floor, on which spheres do not roll.
    add_ground(&mut world, soil, |_| {});
    let sides =
        [-1.0, 1.0].map(|side| block([6.0, 1.0, 3.0]).at([2.0, side * (0.5 + WIDTH / 2.0), 1.0]));
    add_static(
        &mut world,
        [&sides[..], &[block([1.0, 1.0, 3.0]).at([-0.5, 0.0, 1.0])]].concat(),
        0.0,
    );
    let id = world.find_soil("soil").unwrap();
    world.add_particles(id, &column(soil, [length, height])).unwrap();
    run(&mut world, 0.2 + 5.0 * (height / GRAVITY).sqrt(), |_| {});
    let places = centres(&world);
    let layers = |x: f64| {
        let count = places.iter().filter(|at| (at[0] - x).abs() < 2.0 * DIAMETER).count();
        count as f64 * DIAMETER / (4.0 * WIDTH)
    };
    let front = (0..).map(|at| length + f64::from(at) * DIAMETER / 2.0).find(|&x| layers(x) < 0.5);
    front.unwrap() / length - 1.0
}

#[test]
fn a_column_runs_out_as_far_as_sand_does() {
    // Their sand rests at about 30°, which is this one's friction angle less its dilatancy.
    let soil = SoilDef::library("sand-1").unwrap();
    let cases =
        [(0.3, 0.7), (0.2, 1.5), (0.12, 4.0), (0.1, 7.0)].map(|(length, aspect): (f64, f64)| {
            let law = if aspect < 2.3 { 1.2 * aspect } else { 1.9 * aspect.powf(2.0 / 3.0) };
            let values = [run_out(&soil, [length, aspect * length]), law];
            let case = format!("Run-out of a column {aspect} times as tall as it is long");
            (aspect, values, TRUTH.report(case, values, "lengths", Within::Share(0.2)))
        });
    let plot = ["Collapse of a column", "height over length", "run-out over length"];
    TRUTH.plot(plot, "sand-2", Drawn::Ours, cases.map(|it| [it.0, it.1[0]]));
    TRUTH.plot(plot, "Lube et al.", Drawn::Reference, cases.map(|it| [it.0, it.1[1]]));
    assert!(cases.iter().all(|it| it.2));
}
