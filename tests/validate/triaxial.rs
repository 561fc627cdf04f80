//! The triaxial cell against the terrain paper's, and the table that inverts it.

use crate::rigs::evidence::*;
use crate::rigs::shared::shared;
use crate::rigs::with;
use gault::*;

const PAPER: Truth =
    Truth { topic: "The triaxial cell", source: "Servin, Berglund and Nystedt (2021), Table 1" };

fn test(particle: &ParticleMaterial, cell: &TriaxialDef) -> Triaxial {
    Triaxial::run(
        particle,
        cell,
        std::thread::available_parallelism().unwrap().get().min(16),
        || {},
    )
    .unwrap()
}

fn report(
    truth: Truth,
    name: &str,
    found: &Triaxial,
    [angle, cohesion]: [f64; 2],
    margin_deg: f64,
) -> bool {
    let angles = [found.friction_angle_deg, angle];
    let holds =
        truth.report(format!("{name}: friction angle"), angles, "°", Within::Margin(margin_deg));
    let within = if 0.3 * cohesion > 2e3 { Within::Share(0.3) } else { Within::Margin(2.0) };
    let cohesions = [found.cohesion / 1e3, cohesion / 1e3];
    (cohesions == [0.0; 2] || truth.report(format!("{name}: cohesion"), cohesions, "kPa", within))
        && holds
}

#[test]
fn the_papers_particles_give_the_papers_soils() {
    /// The paper's bonds add no friction to a contact, and ours do, so the library's are this much weaker.
    const BOND: f64 = 0.75;
    let Some(path) = shared("data/soils.csv") else { return };
    let (mut met, mut points) = (0, Vec::new());
    for line in std::fs::read_to_string(path).unwrap().lines().skip(1) {
        let (name, numbers) = line.split_once(',').unwrap();
        let numbers: Vec<f64> = numbers.split(',').map(|it| it.parse().unwrap()).collect();
        let library = SoilDef::library(name).unwrap().particle;
        let mut particle = library.clone();
        (particle.friction, particle.rolling_resistance) = (numbers[4], numbers[5]);
        particle.cohesion = BOND * 1e3 * numbers[6];
        let (found, wanted) =
            (test(&particle, &TriaxialDef::default()), [numbers[0], 1e3 * numbers[1]]);
        met += u32::from(report(PAPER, name, &found, wanted, 4.0));
        points.push([wanted[0], found.friction_angle_deg]);
        if particle.friction != library.friction {
            let name = format!("{name}, with the library's particles");
            assert!(report(PAPER, &name, &test(&library, &TriaxialDef::default()), wanted, 4.0));
        }
    }
    let plot = ["Friction angle of the paper's particles", "the paper's cell (°)", "our cell (°)"];
    PAPER.plot(plot, "15 soils", Drawn::Reference, points);
    PAPER.plot(plot, "equal", Drawn::Ours, [[5.0; 2], [45.0; 2]]);
    assert!(met >= 12, "{met} of 15");
}

#[test]
fn bulk_numbers_make_the_round_trip() {
    const TRUTH: Truth = Truth { source: "the numbers that were asked for", ..PAPER };
    // Not the packings that the table was made from.
    let cell = with(|def: &mut TriaxialDef| def.seed = 7);
    for wanted @ [angle, cohesion] in [[18.0, 0.0], [27.0, 12e3], [36.5, 0.0], [43.0, 3.5e3]] {
        let mut soil =
            with(|soil: &mut SoilDef| (soil.friction_angle_deg, soil.cohesion) = (angle, cohesion));
        soil.match_particles();
        let name = format!("Particles matched to {angle}° and {} kPa", cohesion / 1e3);
        assert!(report(TRUTH, &name, &test(&soil.particle, &cell), wanted, 2.0));
    }
}

#[test]
fn neither_the_speed_nor_the_substep_matters() {
    const TRUTH: Truth = Truth { source: "the default cell", ..PAPER };
    let particle = SoilDef::library("dirt-2").unwrap().particle;
    let usual = test(&particle, &TriaxialDef::default());
    for (name, cell) in [
        ("dirt-2 at the paper's speed", with(|def: &mut TriaxialDef| def.speed = 0.005)),
        ("dirt-2 at half the substep", with(|def: &mut TriaxialDef| def.substep_scale = 0.5)),
    ] {
        assert!(report(
            TRUTH,
            name,
            &test(&particle, &cell),
            [usual.friction_angle_deg, usual.cohesion],
            2.0
        ));
    }
}

/// `make particle-map` runs it.
#[test]
fn write_the_particle_map() {
    const COHESION: f64 = 15e3;
    const LINE: [[f64; 2]; 9] = [
        [0.0, 0.0],
        [0.05, 0.01],
        [0.15, 0.025],
        [0.3, 0.05],
        [0.35, 0.1],
        [0.4, 0.2],
        [0.5, 0.3],
        [0.7, 0.5],
        [1.0, 1.0],
    ];
    let Some(path) = std::env::var_os("GAULT_PARTICLE_MAP") else { return };
    let rows = LINE.map(|[friction, rolling]| {
        let particle = with(|it: &mut ParticleMaterial| {
            (it.friction, it.rolling_resistance, it.cohesion) = (friction, rolling, COHESION)
        });
        let found = test(&particle, &with(|def: &mut TriaxialDef| def.samples = 8));
        format!(
            "    [{friction:?}, {rolling:?}, {:.1}, {:.3}],\n",
            found.friction_angle_deg,
            found.cohesion / COHESION
        )
    });
    std::fs::write(path, format!("// Written by `make particle-map`.\n[\n{}]\n", rows.concat()))
        .unwrap();
}
