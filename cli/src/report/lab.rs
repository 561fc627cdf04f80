//! A soil's tests: triaxial curves with their Mohr circles, and plates beside their fit.

use super::canvas::{self, Area, Axis, COLORS, Drawn, INK, MARGINS, bounds, font, padded, px};
use crate::failure::Result;
use gault::{BekkerDef, PlateReading, Triaxial, TriaxialPoint};
use plotters::prelude::{Circle, Color};
use std::f64::consts::PI;
use std::path::Path;

const WIDTH: u32 = 1400;
const HEADING: u32 = 60;
const PANEL_HEIGHT: u32 = 450;
const LEGEND_WIDTH: u32 = 130;

/// A page with `rows` of panels, and a legend beside them.
fn page(
    path: &Path,
    title: &str,
    rows: u32,
    labels: impl Iterator<Item = String>,
    draw: impl FnOnce(&Area) -> Drawn,
) -> Result<()> {
    canvas::paint(path, [WIDTH, HEADING + rows * PANEL_HEIGHT], |page| {
        let (heading, body) = page.split_vertically(px(HEADING));
        canvas::write(&heading, title, [MARGINS[0], 16], &font(24))?;
        let (panels, side) = body.split_horizontally(px(WIDTH - LEGEND_WIDTH));
        canvas::legend(&side, [0, MARGINS[1]], &labels.zip(COLORS).collect::<Vec<_>>())?;
        draw(&panels)
    })
}

pub fn draw_triaxial(title: &str, found: &Triaxial, path: &Path) -> Result<()> {
    let labels = found.curves.iter().map(|curve| format!("{} kPa", curve.confinement / 1e3));
    page(path, title, 2, labels, |panels| {
        let (above, below) = panels.split_vertically(px(PANEL_HEIGHT));
        let halves = above.split_evenly((1, 2));
        draw_curves(&halves[0], ["Stress", "axial less lateral stress (kPa)"], found, |it| {
            it.deviator() / 1e3
        })?;
        draw_curves(&halves[1], ["Volume", "swelling (%)"], found, |it| 100.0 * it.volume_strain)?;
        draw_circles(&below, found)
    })
}

fn draw_curves(
    area: &Area,
    [title, label]: [&str; 2],
    found: &Triaxial,
    value: fn(&TriaxialPoint) -> f64,
) -> Drawn {
    let points = || found.curves.iter().flat_map(|curve| &curve.points);
    let strains =
        Axis("axial strain (%)", 0.0..100.0 * bounds(points().map(|it| it.axial_strain))[1]);
    let mut chart = canvas::chart(
        area,
        title,
        strains,
        Axis(label, padded(bounds(points().map(value)), 1e-3)),
    )?;
    found.curves.iter().zip(COLORS.iter().cycle()).try_for_each(|(curve, &color)| {
        canvas::line(
            &mut chart,
            curve.points.iter().map(|it| (100.0 * it.axial_strain, value(it))),
            color,
        )
    })
}

/// To one scale on both axes.
fn draw_circles(area: &Area, found: &Triaxial) -> Drawn {
    let [left, top, right, bottom] = MARGINS;
    let shape =
        f64::from(WIDTH - LEGEND_WIDTH - left - right) / f64::from(PANEL_HEIGHT - top - bottom);
    let failures = || found.curves.iter().map(|curve| curve.failure);
    let end = 1.1e-3
        * bounds(failures().flat_map(|it| [it.axial_stress, shape * it.deviator() / 2.0]))[1];
    let axes =
        [Axis("normal stress (kPa)", 0.0..end), Axis("shear stress (kPa)", 0.0..end / shape)];
    let [normal, shear] = axes;
    let mut chart = canvas::chart(area, "Mohr circles at failure", normal, shear)?;
    for (failure, &color) in failures().zip(COLORS.iter().cycle()) {
        let (least, radius) = (failure.lateral_stress / 1e3, failure.deviator() / 2e3);
        let angles = (0..=90).map(|at| PI * f64::from(at) / 90.0);
        canvas::line(
            &mut chart,
            angles.map(|it| (least + radius * (1.0 - it.cos()), radius * it.sin())),
            color,
        )?;
    }
    let (cohesion, slope) = (found.cohesion / 1e3, found.friction_angle_deg.to_radians().tan());
    let last = end.min((end / shape - cohesion) / slope);
    canvas::line(&mut chart, [(0.0, cohesion), (last, cohesion + slope * last)], INK)
}

pub fn draw_plates(
    title: &str,
    readings: &[PlateReading],
    bekker: &BekkerDef,
    path: &Path,
) -> Result<()> {
    let mut readings = readings.to_vec();
    readings.retain(|it| it.width > 0.0 && it.sinkage >= 0.0);
    readings.sort_by(|a, b| a.width.total_cmp(&b.width).then(a.sinkage.total_cmp(&b.sinkage)));
    let plates = || readings.chunk_by(|a, b| a.width == b.width);
    page(path, title, 1, plates().map(|plate| format!("{:.1} mm", 2e3 * plate[0].width)), |area| {
        let measured = |it: &PlateReading| (1e3 * it.sinkage, it.pressure / 1e3);
        let fitted =
            |it: &PlateReading| (1e3 * it.sinkage, bekker.pressure(it.width, it.sinkage) / 1e3);
        let points = || readings.iter().flat_map(|it| [measured(it), fitted(it)]);
        let sinkages = Axis("sinkage (mm)", padded(bounds(points().map(|it| it.0)), 1e-3));
        let pressures = Axis("pressure (kPa)", padded(bounds(points().map(|it| it.1)), 1e-3));
        let mut chart =
            canvas::chart(area, "Readings, and the fit as a line", sinkages, pressures)?;
        plates().zip(COLORS.iter().cycle()).try_for_each(|(plate, &color)| {
            chart.draw_series(
                plate.iter().map(|it| Circle::new(measured(it), px(2), color.filled())),
            )?;
            canvas::line(&mut chart, plate.iter().map(fitted), color)
        })
    })
}
