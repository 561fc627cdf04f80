//! `gault calibrate`.

use super::{Bench, triaxial};
use crate::failure::{Failure, Result};
use crate::values::positive;
use crate::{console, progress, report};
use gault::{Calibration, PlateFit, PlateReading, SoilDef, TriaxialFit};
use serde_json::json;
use std::path::{Path, PathBuf};

const RESULTS: [&str; 2] = ["soil.toml", "plates.png"];
/// Beyond this error, Bekker's law does not describe the readings.
const PLATE_TOLERANCE: f64 = 0.25;

#[derive(clap::Args)]
pub struct Args {
    /// Fit Bekker's parameters to a table of sinkage, and pressure or force, under round plates
    #[arg(long, value_name = "FILE.csv", conflicts_with = "triaxial")]
    plate: Option<PathBuf>,
    /// Of the plate, if the table has no column for it (m)
    #[arg(long, value_name = "METRES", value_parser = positive, requires = "plate")]
    plate_diameter: Option<f64>,
    /// Take the strength and stiffness from a table of confinement, and axial stress or deviator
    #[arg(long, value_name = "FILE.csv")]
    triaxial: Option<PathBuf>,
    #[command(flatten)]
    bench: Bench,
}

pub fn execute(args: &Args) -> Result<()> {
    let (bench, (name, mut soil)) = (&args.bench, args.bench.soil()?);
    if let Some(path) = &args.plate {
        return fit_plates(args, path, &name, soil);
    }
    let cell = bench.cell()?;
    if let Some(path) = &args.triaxial {
        let fit = TriaxialFit::read(path)?;
        (soil.friction_angle_deg, soil.cohesion) = (fit.friction_angle_deg, fit.cohesion);
        soil.youngs_modulus = fit.youngs_modulus.unwrap_or(soil.youngs_modulus);
        // Its cap was for another strength.
        soil.cap = None;
        console::say(format_args!(
            "{} has {} confinements: friction angle {:.1}°, cohesion {:.1} kPa",
            path.display(),
            fit.failures.len(),
            fit.friction_angle_deg,
            fit.cohesion / 1e3
        ));
    }
    bench.prepare(
        &[&RESULTS[..], &triaxial::RESULTS].concat(),
        args.triaxial.as_deref().as_slice(),
    )?;
    let progress = progress::bar(triaxial::samples(&cell) * u64::from(Calibration::ROUNDS));
    let best = Calibration::run(&soil, &cell, bench.threads(), || progress.inc(1))?;
    drop(progress);
    soil.particle = best.particle.clone();
    let mut summary = triaxial::summary(&name, &best.particle, &best.triaxial);
    summary["target"] =
        json!({ "friction_angle_deg": soil.friction_angle_deg, "cohesion": soil.cohesion });
    (summary["reached"], summary["rounds"]) = (best.is_reached().into(), best.rounds.into());
    bench.write(triaxial::RESULTS[0], summary)?;
    triaxial::write_curves(bench, &name, &best.triaxial)?;
    write_soil(bench, &name, &soil)?;
    if best.is_reached() {
        return Ok(());
    }
    let [angle, cohesion] = Calibration::tolerances(&soil);
    Err(Failure::Failed(format!(
        "the target was not reached. The nearest of {} tries has a friction angle of {:.1}° for {:.1}° ± {angle}°, and a cohesion of {:.0} Pa for {:.0} ± {cohesion:.0} Pa",
        best.rounds,
        best.triaxial.friction_angle_deg,
        soil.friction_angle_deg,
        best.triaxial.cohesion,
        soil.cohesion
    )))
}

fn fit_plates(args: &Args, path: &Path, name: &str, mut soil: SoilDef) -> Result<()> {
    let (bench, readings) = (&args.bench, PlateReading::read(path, args.plate_diameter)?);
    let PlateFit { mut bekker, error, .. } =
        PlateFit::new(&readings).map_err(|error| error.in_file(path))?;
    bench.prepare(&[&RESULTS[..], &triaxial::RESULTS].concat(), &[path])?;
    bekker.shear_modulus = soil.bekker.unwrap_or(bekker).shear_modulus;
    soil.bekker = Some(bekker);
    let is_reached = error <= PLATE_TOLERANCE;
    let summary = json!({ "soil": name, "bekker": bekker, "error": error, "reached": is_reached });
    bench.write(triaxial::RESULTS[0], summary)?;
    let title = format!(
        "{name}: n = {}, kc = {:.4e}, kphi = {:.4e}, with an error of {:.0} %",
        bekker.n,
        bekker.kc,
        bekker.kphi,
        100.0 * error
    );
    console::say(&title);
    report::draw_plates(&title, &readings, &bekker, &bench.out.join(RESULTS[1]))?;
    write_soil(bench, name, &soil)?;
    if is_reached {
        return Ok(());
    }
    Err(Failure::Failed(format!(
        "the target was not reached. The nearest that Bekker's law comes is {:.0} % of the pressure, and a fit needs {:.0} %; fit one plate, or only the depths that matter",
        100.0 * error,
        100.0 * PLATE_TOLERANCE
    )))
}

/// As a scene that has nothing else.
fn write_soil(bench: &Bench, name: &str, soil: &SoilDef) -> Result<()> {
    let unwritable = |error| Failure::unwritable(&bench.out.join(RESULTS[0]), error);
    let soils =
        toml::Table::from_iter([(name.into(), toml::Value::try_from(soil).map_err(unwritable)?)]);
    let scene =
        toml::Table::from_iter([("format".into(), 1.into()), ("soil".into(), soils.into())]);
    bench.write(RESULTS[0], toml::to_string(&scene).map_err(unwritable)?.trim_end())?;
    console::say(format_args!("wrote {}", bench.out.join(RESULTS[0]).display()));
    Ok(())
}
