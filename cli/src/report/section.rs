//! A vertical section through the ground, before and after.

use super::canvas::{self, Area, Axis, Chart, Drawn, FAINT_INK, INK, font, px};
use super::earthworks::{Point, Rectangle};
use super::patch::Patch;
use plotters::prelude::*;
use std::ops::Range;

const SAMPLES: u32 = 600;
const SOIL: RGBColor = RGBColor(234, 231, 224);
const CUT: RGBColor = RGBColor(126, 182, 215);
const FILL: RGBColor = RGBColor(236, 145, 114);

/// A layer's height, from the ground's before and after.
type Top = fn(f64, f64) -> f64;

pub struct Section {
    letter: char,
    ends: [Point; 2],
}

impl Section {
    /// From side to side of a rectangle, through `point` within it.
    pub fn new(letter: char, [low, high]: Rectangle, point: Point, direction: Point) -> Self {
        let ends = [-1.0, 1.0].map(|sign| {
            let way = direction.map(|part| sign * part);
            let to_side = |axis: usize| {
                let side = if way[axis] < 0.0 { low[axis] } else { high[axis] };
                ((side - point[axis]) / way[axis]).abs()
            };
            let reach = to_side(0).min(to_side(1));
            [0, 1].map(|axis| point[axis] + reach * way[axis])
        });
        Self { letter, ends }
    }

    fn point_at(&self, share: f64) -> Point {
        let [from, to] = self.ends;
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
    }

    /// Draws its line on a map.
    pub fn mark(&self, map: &mut Chart) -> Drawn {
        const DASHES: u32 = 40;
        let at = |share| <(f64, f64)>::from(self.point_at(share));
        map.draw_series((0..DASHES).map(|dash| {
            let ends = [0.25, 0.75].map(|part| at((f64::from(dash) + part) / f64::from(DASHES)));
            PathElement::new(ends, INK.stroke_width(px(1)))
        }))?;
        for (share, prime) in [(0.02, ""), (0.95, "′")] {
            let offset = (px(5) as i32, -(px(19) as i32));
            let label = Text::new(format!("{}{prime}", self.letter), offset, font(18));
            map.plotting_area().draw(&(EmptyElement::at(at(share)) + label))?;
        }
        Ok(())
    }

    fn length(&self) -> f64 {
        let [from, to] = self.ends;
        (to[0] - from[0]).hypot(to[1] - from[1])
    }

    /// Distances along it, each with the heights before and after.
    pub fn profile(&self, patch: &Patch) -> impl Iterator<Item = (f64, [f64; 2])> {
        (0..=SAMPLES)
            .map(|sample| f64::from(sample) / f64::from(SAMPLES))
            .map(|share| (share * self.length(), patch.heights_at(self.point_at(share))))
    }

    pub fn draw(&self, area: &Area, patch: &Patch, heights: Range<f64>) -> Drawn {
        let (letter, length, floor) = (self.letter, self.length(), heights.start);
        let profile: Vec<_> = self.profile(patch).collect();
        let mut chart = canvas::chart(
            area,
            &format!("Section {letter}–{letter}′, heights not to scale"),
            Axis(&format!("distance from {letter} (m)"), 0.0..length),
            Axis("z (m)", heights),
        )?;

        // Each layer hides the lower part of the one before.
        let layers: [(Top, _); 3] =
            [(|before, _| before, CUT), (|_, after| after, FILL), (f64::min, SOIL)];
        for (top, color) in layers {
            let top = profile.iter().map(|&(along, [before, after])| (along, top(before, after)));
            let outline: Vec<_> = top.chain([(length, floor), (0.0, floor)]).collect();
            chart.draw_series([Polygon::new(outline, color)])?;
        }
        for (moment, color) in [FAINT_INK, INK].into_iter().enumerate() {
            let surface = profile.iter().map(|&(along, heights)| (along, heights[moment]));
            canvas::line(&mut chart, surface, color)?;
        }
        Ok(())
    }
}

pub fn draw_legend(area: &Area, corner: [u32; 2]) -> Drawn {
    let entries = [("before", FAINT_INK), ("after", INK), ("cut", CUT), ("fill", FILL)];
    canvas::legend(area, corner, &entries.map(|(label, color)| (label.into(), color)))
}
