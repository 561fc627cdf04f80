//! `gault triaxial`.

use super::Bench;
use crate::failure::Result;
use crate::{console, progress, report};
use gault::{ParticleMaterial, Triaxial, TriaxialDef};
use serde_json::{Value, json};
use std::fmt::Write;

pub(super) const RESULTS: [&str; 3] = ["summary.json", "curves.csv", "triaxial.png"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bench: Bench,
}

pub fn execute(Args { bench }: &Args) -> Result<()> {
    let ((name, soil), cell) = (bench.soil()?, bench.cell()?);
    bench.prepare(&RESULTS, &[])?;
    let progress = progress::bar(samples(&cell));
    let found = Triaxial::run(&soil.particle, &cell, bench.threads(), || progress.inc(1))?;
    drop(progress);
    bench.write(RESULTS[0], summary(&name, &soil.particle, &found))?;
    write_curves(bench, &name, &found)?;
    console::say(format_args!("the results are in {}", bench.out.display()));
    Ok(())
}

pub(super) fn samples(cell: &TriaxialDef) -> u64 {
    u64::from(cell.samples) * cell.confinements.len() as u64
}

pub(super) fn summary(name: &str, particle: &ParticleMaterial, found: &Triaxial) -> Value {
    let tests = found.curves.iter().map(|curve| {
        json!({
            "confinement": curve.confinement,
            "porosity": curve.porosity,
            "failure_stress": curve.failure.axial_stress,
            "failure_strain": curve.failure.axial_strain,
        })
    });
    json!({
        "soil": name,
        "friction_angle_deg": found.friction_angle_deg,
        "cohesion": found.cohesion,
        "dilatancy_angle_deg": found.dilatancy_angle_deg,
        "youngs_modulus": found.youngs_modulus,
        "particle": particle,
        "tests": tests.collect::<Vec<_>>(),
    })
}

/// As a table and as a picture, and says what they give.
pub(super) fn write_curves(bench: &Bench, name: &str, found: &Triaxial) -> Result<()> {
    let mut table =
        String::from("confinement,axial_strain,volume_strain,axial_stress,lateral_stress");
    for curve in &found.curves {
        for it in &curve.points {
            let row = [it.axial_strain, it.volume_strain, it.axial_stress, it.lateral_stress];
            let _ = write!(
                table,
                "\n{:?},{}",
                curve.confinement,
                row.map(|it| format!("{it:?}")).join(",")
            );
        }
    }
    bench.write(RESULTS[1], table)?;
    let title = format!(
        "{name}: friction angle {:.1}°, cohesion {:.1} kPa, dilatancy angle {:.1}°, Young's modulus {:.1} MPa",
        found.friction_angle_deg,
        found.cohesion / 1e3,
        found.dilatancy_angle_deg,
        found.youngs_modulus / 1e6
    );
    console::say(&title);
    report::draw_triaxial(&title, found, &bench.out.join(RESULTS[2]))
}
