//! Soils from measurements, and the triaxial cell at a size that is quick.

use crate::rigs::evidence::*;
use crate::rigs::shared::{measured, shared};
use crate::rigs::*;
use gault::*;
use std::fs;

fn small_cell() -> TriaxialDef {
    with(|def: &mut TriaxialDef| {
        (def.width, def.samples, def.confinements) = (0.18, 1, vec![1e4, 5e4])
    })
}

#[test]
fn the_cell_holds_its_confinement_and_gives_the_same_on_any_threads() {
    let particle = SoilDef::library("gravel-1").unwrap().particle;
    let [one, two] =
        [1, 2].map(|threads| Triaxial::run(&particle, &small_cell(), threads, || {}).unwrap());
    assert_eq!(one, two);
    for curve in &one.curves {
        assert!(
            (curve.failure.lateral_stress / curve.confinement - 1.0).abs() < 0.02,
            "{:?}",
            curve.failure
        );
    }
    assert!(
        (38.0..52.0).contains(&one.friction_angle_deg) && one.cohesion == 0.0,
        "{}",
        one.friction_angle_deg
    );
}

#[test]
fn a_calibration_that_cannot_reach_its_target_says_how_near_it_came() {
    let soil = with(|soil: &mut SoilDef| soil.friction_angle_deg = 80.0);
    let best = Calibration::run(&soil, &small_cell(), 1, || {}).unwrap();
    assert!(!best.is_reached() && best.miss > 10.0 && best.triaxial.friction_angle_deg > 45.0);
}

#[test]
fn a_scenes_particles_follow_its_bulk_numbers_unless_they_are_given() {
    let particle = |keys: &str| {
        let text = format!("format = 1\n[soil.own]\nbase = 'dirt-1'\n{keys}");
        let world = Scene::parse(&text, "own", &[]).unwrap().build().unwrap();
        world.soil_def(world.find_soil("own").unwrap()).unwrap().particle.clone()
    };
    let (weak, strong) = (particle("friction_angle_deg = 20"), particle("friction_angle_deg = 45"));
    assert!(weak.friction < strong.friction && weak.rolling_resistance < strong.rolling_resistance);
    assert!(particle("cohesion = 9000").cohesion > 9000.0);
    assert_eq!(particle("friction_angle_deg = 20\nparticle.friction = 0.7").friction, 0.7);
    assert_eq!(particle("density = 1700"), SoilDef::library("dirt-1").unwrap().particle);
}

#[test]
fn bekkers_parameters_come_back_from_their_own_readings() {
    let given = BekkerDef::new(0.7, 5270.0, 1_515_040.0);
    let reading = |at: u32| {
        let (width, sinkage) = (0.02 * f64::from(1 + at % 3), 0.002 * f64::from(1 + at));
        PlateReading {
            width,
            sinkage,
            pressure: (given.kc / width + given.kphi) * sinkage.powf(0.7),
        }
    };
    let PlateFit { bekker, error, .. } =
        PlateFit::new(&(0..30).map(reading).collect::<Vec<_>>()).unwrap();
    assert!(
        error < 1e-9 && bekker.n == 0.7 && (bekker.kc / given.kc - 1.0).abs() < 1e-6,
        "{bekker:?}"
    );
    assert!(PlateFit::new(&[reading(0), reading(1)]).is_err());
}

#[test]
fn a_triaxial_table_gives_its_mohr_coulomb_line_however_it_is_saved() {
    let (passive, folder) = (3.0f64, tempfile::tempdir().unwrap());
    let rows =
        [50.0, 100.0, 200.0].map(|lateral| [lateral, passive * lateral + 20.0 * passive.sqrt()]);
    let lines = |line: fn([f64; 2]) -> String| rows.map(line).concat();
    for text in [
        format!("confinement_kPa,axial_stress_kPa\n{}", lines(|[a, b]| format!("{a},{b}\n"))),
        format!(
            "\u{feff}Site 4\r\n\r\nCell pressure (kPa);Deviator [MPa]\r\n{}",
            lines(|[a, b]| format!("{a};{}\r\n", (b - a) / 1e3).replace('.', ","))
        ),
        format!("SIGMA1\tSIGMA3\n{}", lines(|[a, b]| format!("{:e}\t{:e}\n", 1e3 * b, 1e3 * a))),
    ] {
        let path = folder.path().join("tests.csv");
        fs::write(&path, &text).unwrap();
        let fit = TriaxialFit::read(&path).unwrap();
        assert!(
            (fit.friction_angle_deg - 30.0).abs() < 1e-6 && (fit.cohesion - 1e4).abs() < 1e-3,
            "{text}: {fit:?}"
        );
    }
}

const PLATES: &str = "Measured plates";

/// Returns whether Bekker's law, as it fits `known`, gives the pressures in the deeper half of `judged`.
fn foretell(truth: Truth, case: String, known: &[PlateReading], judged: &[PlateReading]) -> bool {
    let BekkerDef { n, kc, kphi, .. } = PlateFit::new(known).unwrap().bekker;
    let deepest = judged.iter().map(|it| it.sinkage).fold(0.0, f64::max);
    let deep = judged.iter().filter(|it| it.sinkage > deepest / 2.0);
    let (ours, measured): (Vec<_>, Vec<_>) =
        deep.map(|it| ((kc / it.width + kphi) * it.sinkage.powf(n), it.pressure)).unzip();
    // As for the forces on tools.
    truth.report(case, [mean(&ours) / 1e3, mean(&measured) / 1e3], "kPa", Within::Share(0.25))
}

#[test]
fn a_fit_to_one_run_of_a_plate_foretells_the_others() {
    let truth = Truth {
        topic: PLATES,
        source: "C. Pavlov, Carnegie Mellon University: round plates in dry sand",
    };
    let Some(trials) = measured("cmu_plate_large_box.csv", ["trial"]) else { return };
    let readings =
        PlateReading::read(shared("data/measured/cmu_plate_large_box.csv").unwrap(), None).unwrap();
    let mut rest = &readings[..];
    let runs: Vec<_> =
        trials.chunk_by(|a, b| a == b).map(|run| rest.split_off(..run.len()).unwrap()).collect();
    let label = |run: &[PlateReading]| format!("{:.0} mm", 2e3 * run[0].width);
    let plot = ["Round plates, each fitted on its first run", "sinkage (mm)", "pressure (kPa)"];
    for &[first, second, third] in runs.as_chunks().0 {
        let case = format!("The {} plate, from its first run", label(first));
        assert!(
            [second, third].map(|judged| foretell(truth, case.clone(), first, judged)) == [true; 2]
        );
        let (bekker, others) = (PlateFit::new(first).unwrap().bekker, [second, third].concat());
        truth.plot(
            plot,
            label(first),
            Drawn::Reference,
            others.iter().map(|it| [1e3 * it.sinkage, it.pressure / 1e3]),
        );
        let fitted = first
            .iter()
            .map(|it| [1e3 * it.sinkage, bekker.kphi * it.sinkage.max(0.0).powf(bekker.n) / 1e3]);
        truth.plot(plot, label(first), Drawn::Ours, fitted);
    }
    for judged in [runs[0], runs[6]] {
        foretell(
            truth,
            format!("The {} plate, from the {} one", label(judged), label(runs[3])),
            runs[3],
            judged,
        );
    }
}

#[test]
fn the_first_half_of_a_plate_test_beside_its_second() {
    let truth = Truth {
        topic: PLATES,
        source: "Bendix for NASA (1968), digitised by SBEL: a 101.6 mm plate in scoria",
    };
    for (name, file) in [("Loose", "bendix_plate_lpt095.csv"), ("Dense", "bendix_plate_lpt024.csv")]
    {
        let Some(path) = shared(&format!("data/measured/{file}")) else { return };
        let readings = PlateReading::read(path, None).unwrap();
        let shallow =
            readings.partition_point(|it| it.sinkage < readings[readings.len() - 1].sinkage / 2.0);
        assert!(PlateFit::new(&readings).unwrap().error < 0.25);
        foretell(
            truth,
            format!("{name} scoria, from the shallower half of the run"),
            &readings[..shallow],
            &readings,
        );
    }
}
