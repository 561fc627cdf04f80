//! What all pictures share: the PNG file, the font and the look of axes.

use crate::failure::{Failure, Result};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::path::Path;

pub type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;
pub type Chart<'a, 'b> =
    ChartContext<'a, BitMapBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub type Drawn<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Pictures are drawn this many times too large and then shrunk, which smooths their lines.
const OVERSAMPLING: u32 = 2;
const FONT: &str = "sans-serif";
pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const FAINT_INK: RGBColor = RGBColor(110, 110, 110);
const GRID: RGBColor = RGBColor(230, 230, 230);
/// Tableau's ten; a chart has no more lines than colours.
#[rustfmt::skip]
pub const COLORS: [RGBColor; 10] = [
    RGBColor(31, 119, 180), RGBColor(255, 127, 14), RGBColor(44, 160, 44), RGBColor(214, 39, 40),
    RGBColor(148, 103, 189), RGBColor(140, 86, 75), RGBColor(227, 119, 194),
    RGBColor(127, 127, 127), RGBColor(188, 189, 34), RGBColor(23, 190, 207),
];
/// Around a chart's frame, in the picture's pixels: left, top, right, bottom.
pub const MARGINS: [u32; 4] = [90, 40, 20, 44];

/// A length in the picture's pixels, as drawn.
pub const fn px(pixels: u32) -> u32 {
    pixels * OVERSAMPLING
}

pub fn font(size: u32) -> TextStyle<'static> {
    (FONT, px(size)).into_font().color(&INK)
}

/// Writes `text` with its top left corner at (`x`, `y`).
pub fn write(area: &Area, text: &str, [x, y]: [u32; 2], style: &TextStyle) -> Drawn {
    Ok(area.draw_text(text, style, (px(x) as i32, px(y) as i32))?)
}

/// Writes the picture of `size` that `draw` makes.
pub fn paint(path: &Path, size: [u32; 2], draw: impl FnOnce(&Area) -> Drawn) -> Result<()> {
    let pixels = render(size, draw)
        .map_err(|error| Failure::Failed(format!("cannot draw {}: {error}", path.display())))?;
    save(path, size, &pixels).map_err(|error| Failure::unwritable(path, error))
}

fn render(size: [u32; 2], draw: impl FnOnce(&Area) -> Drawn) -> Drawn<Vec<u8>> {
    plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
        .map_err(|_| "the built-in font is damaged")?;
    let [width, height] = size.map(px);
    let mut large = vec![u8::MAX; 3 * width as usize * height as usize];
    draw(&BitMapBackend::with_buffer(&mut large, (width, height)).into_drawing_area())?;
    Ok(shrink(&large, width as usize))
}

fn shrink(large: &[u8], width: usize) -> Vec<u8> {
    const SIDE: usize = OVERSAMPLING as usize;
    let mut small = Vec::with_capacity(large.len() / (SIDE * SIDE));
    for band in large.chunks(3 * width * SIDE) {
        for left in (0..width).step_by(SIDE) {
            small.extend([0, 1, 2].map(|channel| {
                let block = (0..SIDE * SIDE).map(|at| at / SIDE * width + left + at % SIDE);
                let sum: usize = block.map(|pixel| usize::from(band[3 * pixel + channel])).sum();
                (sum / (SIDE * SIDE)) as u8
            }));
        }
    }
    small
}

fn save(path: &Path, [width, height]: [u32; 2], pixels: &[u8]) -> Drawn {
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}

/// An axis's label and range.
pub struct Axis<'a>(pub &'a str, pub Range<f64>);

/// Draws a title, axes and a grid that fill `area` but for [`MARGINS`].
pub fn chart<'a, 'b>(area: &'a Area<'b>, title: &str, x: Axis, y: Axis) -> Drawn<Chart<'a, 'b>> {
    const EDGE: u32 = 14;
    const PIXELS_PER_TICK: [u32; 2] = [70, 36];
    let [left, top, right, bottom] = MARGINS;
    write(area, title, [left, top - 24], &font(19))?;
    let mut chart = ChartBuilder::on(area)
        .margin_top(px(top))
        .margin_right(px(right))
        .x_label_area_size(px(bottom))
        .margin_left(px(EDGE))
        .y_label_area_size(px(left - EDGE))
        .build_cartesian_2d(x.1.clone(), y.1.clone())?;
    let (width, height) = chart.plotting_area().dim_in_pixel();
    chart
        .configure_mesh()
        .x_desc(x.0)
        .y_desc(y.0)
        .x_labels((width / px(PIXELS_PER_TICK[0])).max(2) as usize)
        .y_labels((height / px(PIXELS_PER_TICK[1])).max(2) as usize)
        .x_label_formatter(&|&value| tick(value, &x.1))
        .y_label_formatter(&|&value| tick(value, &y.1))
        .max_light_lines(0)
        .bold_line_style(GRID.stroke_width(px(1)))
        .axis_style(FAINT_INK.stroke_width(px(1)))
        .set_all_tick_mark_size(px(4))
        .label_style(font(15))
        .axis_desc_style(font(16))
        .draw()?;
    Ok(chart)
}

/// A tick's label, without the rounding that stepping along the axis leaves.
fn tick(value: f64, axis: &Range<f64>) -> String {
    let decimals = (3.0 - (axis.end - axis.start).log10()).clamp(0.0, 20.0) as usize;
    let rounded = format!("{value:.decimals$}").parse().unwrap_or(value);
    if rounded == 0.0 {
        "0".into()
    } else if (1e-4..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// The least and the greatest of `values`.
pub fn bounds(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let none = [f64::INFINITY, f64::NEG_INFINITY];
    values.into_iter().fold(none, |[low, high], value| [low.min(value), high.max(value)])
}

/// An axis with a little room around `low` and `high`, at least `least` long.
pub fn padded([low, high]: [f64; 2], least: f64) -> Range<f64> {
    // Ticks are found by stepping, which needs steps far larger than the numbers' last digit.
    let least = least.max(1e-9 * low.abs().max(high.abs()));
    let (middle, half) = ((low + high) / 2.0, 0.55 * (high - low).max(least));
    middle - half..middle + half
}

/// Draws a line through `points`.
pub fn line(
    chart: &mut Chart,
    points: impl IntoIterator<Item = (f64, f64)>,
    color: RGBColor,
) -> Drawn {
    // One segment at a time: plotters' mitred corners shoot far past a sharp peak.
    let points: Vec<_> = points.into_iter().collect();
    let style = color.stroke_width(px(3) / 2);
    chart.draw_series(points.windows(2).map(|ends| PathElement::new(ends, style)))?;
    Ok(())
}

/// Lists `entries` down from (`x`, `y`), each after a stroke of its colour.
pub fn legend(area: &Area, [x, y]: [u32; 2], entries: &[(String, RGBColor)]) -> Drawn {
    for (row, (label, color)) in (0..).zip(entries) {
        let y = y + 20 * row;
        let corners = [[x, y + 3], [x + 18, y + 8]].map(|[x, y]| (px(x) as i32, px(y) as i32));
        area.draw(&Rectangle::new(corners, color.filled()))?;
        write(area, label, [x + 24, y], &font(15))?;
    }
    Ok(())
}
