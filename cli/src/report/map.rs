//! A hill-shaded map with contours, coloured by cut and fill.

use super::canvas::{self, Area, Axis, Chart, Drawn, MARGINS, bounds, font, px};
use super::earthworks::{Earthworks, NOTICEABLE, Point};
use super::patch::Patch;
use plotters::prelude::*;

type Rgb = [f64; 3];

/// From no change to the most, after ColorBrewer's RdBu.
const CUT: [Rgb; 4] = [LEVEL, [146.0, 197.0, 222.0], [67.0, 147.0, 195.0], [33.0, 102.0, 172.0]];
const FILL: [Rgb; 4] = [LEVEL, [244.0, 165.0, 130.0], [214.0, 96.0, 77.0], [178.0, 24.0, 43.0]];
const LEVEL: Rgb = [234.0, 231.0, 224.0];
/// Towards the sun: in the north-west, 45° up.
const SUN: [f64; 3] = [-0.5, 0.5, std::f64::consts::FRAC_1_SQRT_2];
/// The share of the light that comes from the sky, and so reaches every slope.
const AMBIENT: f64 = 0.45;
const CONTOUR_SHADE: f64 = 0.72;

/// Cut and fill each have their own range, or a tall pile would leave a shallow cut unseen.
pub struct ColorScale {
    deepest: f64,
    highest: f64,
}

impl ColorScale {
    pub fn new(works: &Earthworks) -> Self {
        let least = (0.1 * works.deepest.max(works.highest)).max(0.01);
        Self { deepest: works.deepest.max(least), highest: works.highest.max(least) }
    }

    fn color(&self, change: f64) -> Rgb {
        ramp(change / if change < 0.0 { self.deepest } else { self.highest })
    }

    /// Draws the legend down the left of `area`.
    pub fn draw(&self, area: &Area) -> Drawn {
        let (left, width, top) = (10, 20, MARGINS[1] + 40);
        let height = area.dim_in_pixel().1 / px(1) - top - MARGINS[3] - 30;
        canvas::write(area, "change (m)", [left, MARGINS[1] - 22], &font(17))?;
        canvas::write(area, "fill", [left, top - 26], &font(17))?;
        canvas::write(area, "cut", [left, top + height + 10], &font(17))?;
        for down in 0..px(height) {
            let color = shaded(ramp(1.0 - 2.0 * f64::from(down) / f64::from(px(height))), 1.0);
            for x in px(left)..px(left + width) {
                area.draw_pixel((x as i32, (px(top) + down) as i32), &color)?;
            }
        }
        let ticks = [self.highest, self.highest / 2.0, 0.0, -self.deepest / 2.0, -self.deepest];
        for (quarter, change) in (0..).zip(ticks) {
            let label = if change == 0.0 { "0".into() } else { format!("{change:+.3}") };
            let corner = [left + width + 6, top + height * quarter / 4 - 7];
            canvas::write(area, &label, corner, &font(15))?;
        }
        Ok(())
    }
}

/// From -1, the deepest cut, to 1, the highest fill.
fn ramp(share: f64) -> Rgb {
    let stops = if share < 0.0 { CUT } else { FILL };
    let place = share.abs().min(1.0) * (stops.len() - 1) as f64;
    let low = (place as usize).min(stops.len() - 2);
    [0, 1, 2].map(|i| stops[low][i] + (stops[low + 1][i] - stops[low][i]) * (place - low as f64))
}

fn shaded(color: Rgb, light: f64) -> RGBColor {
    let [red, green, blue] = color.map(|channel| (channel * light) as u8);
    RGBColor(red, green, blue)
}

/// The part of `area` in which a chart of `patch` has the same scale along x and y.
pub fn fit<'a>(area: &Area<'a>, patch: &Patch) -> Area<'a> {
    /// A sliver of ground is drawn this wide, out of scale, to leave room for its axes.
    const NARROWEST: u32 = px(60);
    let [left, top, right, bottom] = MARGINS.map(px);
    let (width, height) = area.dim_in_pixel();
    let room = [width - left - right, height - top - bottom];
    let size = [0, 1].map(|axis| patch.bounds[1][axis] - patch.bounds[0][axis]);
    let scale = f64::min(f64::from(room[0]) / size[0], f64::from(room[1]) / size[1]);
    let [spare_x, spare_y] =
        [0, 1].map(|axis| room[axis].saturating_sub(((size[axis] * scale) as u32).max(NARROWEST)));
    area.margin(0, spare_y, 0, spare_x)
}

pub fn draw<'a, 'b>(
    area: &'a Area<'b>,
    title: &str,
    patch: &Patch,
    scale: &ColorScale,
) -> Drawn<Chart<'a, 'b>> {
    let [low, high] = patch.bounds;
    let interval = contour_interval(patch);
    let title = match interval {
        Some(interval) => format!("{title}, contours every {interval} m"),
        None => title.into(),
    };
    let chart = canvas::chart(
        area,
        &title,
        Axis("x (m)", low[0]..high[0]),
        Axis("y (m)", low[1]..high[1]),
    )?;
    let pixels = chart.plotting_area().strip_coord_spec();
    let (width, height) = pixels.dim_in_pixel();
    let pixel = [(high[0] - low[0]) / f64::from(width), (high[1] - low[1]) / f64::from(height)];
    for (column, row) in (0..height).flat_map(|row| (0..width).map(move |column| (column, row))) {
        let point = [
            low[0] + (f64::from(column) + 0.5) * pixel[0],
            high[1] - (f64::from(row) + 0.5) * pixel[1],
        ];
        let [before, after] = patch.heights_at(point);
        let slope = slope(patch, point, pixel[0].max(patch.spacing / 2.0));
        // A graded floor often lies at a round height, where a contour would trace only rounding.
        let on_contour = interval.filter(|_| after > before - NOTICEABLE).is_some_and(|interval| {
            let band = |x, y| (patch.heights_at([x, y])[1] / interval + 1e-6).floor();
            let ([x, y], here) = (point, band(point[0], point[1]));
            band(x + pixel[0], y) != here || band(x, y + pixel[1]) != here
        });
        let light = light(slope) * if on_contour { CONTOUR_SHADE } else { 1.0 };
        pixels
            .draw_pixel((column as i32, row as i32), &shaded(scale.color(after - before), light))?;
    }
    Ok(chart)
}

/// Of the final surface, over `reach` to each side.
fn slope(patch: &Patch, [x, y]: Point, reach: f64) -> [f64; 2] {
    let height = |x, y| patch.heights_at([x, y])[1];
    [height(x + reach, y) - height(x - reach, y), height(x, y + reach) - height(x, y - reach)]
        .map(|rise| rise / (2.0 * reach))
}

/// Lambert's law; 1 on level ground.
fn light([along_x, along_y]: [f64; 2]) -> f64 {
    let facing = (SUN[2] - SUN[0] * along_x - SUN[1] * along_y) / along_x.hypot(along_y).hypot(1.0);
    (AMBIENT + (1.0 - AMBIENT) * facing.max(0.0) / SUN[2]).min(1.08)
}

/// A round height that gives at most a dozen contours; `None` on level ground.
fn contour_interval(patch: &Patch) -> Option<f64> {
    const ROUND: [f64; 13] =
        [0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0];
    let [low, high] = bounds(patch.surface());
    ROUND.into_iter().find(|interval| high - low <= 12.0 * interval).filter(|&it| high - low > it)
}
