//! A terrain's or a solid's page: the site, a close-up of the work, and two sections through it.

use super::canvas::{self, Area, Drawn, FAINT_INK, INK, MARGINS, bounds, font, padded, px};
use super::earthworks::{Earthworks, Point, Rectangle};
use super::map::{self, ColorScale};
use super::patch::Patch;
use super::section::{self, Section};
use crate::failure::Result;
use crate::surface::{Ground, GroundInfo, cells_under};
use gault::{Region, World};
use std::path::Path;

const SIZE: [u32; 2] = [1600, 980];
const HEADING: u32 = 104;
const MAPS_HEIGHT: u32 = 530;
const LEGEND_WIDTH: u32 = 120;
const LONG_SECTION_WIDTH: u32 = 900;
/// Width over height of the room that a map has.
const MAP_SHAPE: f64 = 1.44;

/// `region` is the part of the ground that stands for the site.
pub fn draw_ground(world: &World, ground: Ground, region: Region, path: &Path) -> Result<()> {
    let info = ground.info(world)?;
    let works = Earthworks::measure(world, ground)?;
    let site = Patch::read(world, ground, region)?;
    let near = works.worked.map(|worked| cells_under(&info.layout, surroundings(worked)));
    let close_up = Patch::read(world, ground, near.unwrap_or(region))?;
    let [low, high] = close_up.bounds;
    let lowered = |point| {
        let [before, after] = close_up.heights_at(point);
        before - after
    };
    let (middle, along) = works
        .axis(lowered)
        .unwrap_or(([0, 1].map(|axis| (low[axis] + high[axis]) / 2.0), [1.0, 0.0]));
    let across: Point = [-along[1], along[0]];
    let sections = [('A', along), ('B', across)]
        .map(|(letter, direction)| Section::new(letter, close_up.bounds, middle, direction));
    let profiles = sections.iter().flat_map(|section| section.profile(&close_up));
    let heights = padded(bounds(profiles.flat_map(|(_, heights)| heights)), 0.1);
    let site_title = if region == info.layout.whole() { "Whole site" } else { "Touched region" };

    canvas::paint(path, SIZE, |page| {
        let (heading, body) = page.split_vertically(px(HEADING));
        draw_heading(&heading, &info, &works)?;
        let (body, legends) = body.split_horizontally(px(SIZE[0] - LEGEND_WIDTH));
        let (maps, profiles) = body.split_vertically(px(MAPS_HEIGHT));
        let scale = ColorScale::new(&works);
        scale.draw(&legends.split_vertically(px(MAPS_HEIGHT)).0)?;
        section::draw_legend(&legends, [10, MAPS_HEIGHT + MARGINS[1]])?;

        let (left, right) = maps.split_horizontally(maps.dim_in_pixel().0 / 2);
        let (left, right) = (map::fit(&left, &site), map::fit(&right, &close_up));
        let mut marked = map::draw(&left, site_title, &site, &scale)?;
        if near.is_some() {
            let frame = [low, [high[0], low[1]], high, [low[0], high[1]], low];
            canvas::line(&mut marked, frame.map(Into::into), INK)?;
            marked = map::draw(&right, "Worked area", &close_up, &scale)?;
        }
        let (long, short) = profiles.split_horizontally(px(LONG_SECTION_WIDTH));
        for (section, area) in sections.iter().zip([long, short]) {
            section.mark(&mut marked)?;
            section.draw(&area, &close_up, heights.clone())?;
        }
        Ok(())
    })
}

/// `worked` with some ground around it, in the shape of a map.
fn surroundings([low, high]: Rectangle) -> Rectangle {
    let [x, y] = [0, 1].map(|axis| 0.6 * (high[axis] - low[axis]));
    let half = [x.max(y * MAP_SHAPE), y.max(x / MAP_SHAPE)];
    [-1.0, 1.0].map(|side| [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0 + side * half[axis]))
}

fn draw_heading(area: &Area, info: &GroundInfo, works: &Earthworks) -> Drawn {
    let left = MARGINS[0];
    canvas::write(area, &format!("Cut and fill of {}", info.name), [left, 16], &font(28))?;
    let Earthworks { cut, fill, deepest, highest, .. } = works;
    let figures = match works.worked {
        Some(_) => format!(
            "Cut {cut:.3} m³, down to {deepest:.3} m deep.   Fill {fill:.3} m³, up to {highest:.3} m high."
        ),
        None => "No height changed by as much as a millimetre.".into(),
    };
    canvas::write(area, &figures, [left, 52], &font(19))?;
    let mut note = format!("Cells of {} m.", info.layout.cell);
    if let Some([east, north, height]) = info.map_position {
        let [x, y, z] = info.position;
        note += &format!(
            " The world's ({x}, {y}, {z}) is at ({east:.2}, {north:.2}) on the map, {height:.2} m high."
        );
    }
    canvas::write(area, &note, [left, 78], &font(16).color(&FAINT_INK))
}
