//! A terrain's final heights, as an ESRI ASCII grid.

use crate::failure::{Failure, Result};
use gault::{Region, TerrainId, World};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// Above this, results cover only the touched region.
const MAX_WHOLE_CELLS: usize = 4_000_000;

/// The cells that grids and pictures cover; `None` for a large terrain that nothing touched.
pub fn reported_region(world: &World, terrain: TerrainId) -> Result<Option<Region>> {
    let whole = world.terrain_info(terrain)?.layout.whole();
    if whole.columns * whole.rows <= MAX_WHOLE_CELLS {
        return Ok(Some(whole));
    }
    Ok(world.touched_region(terrain)?)
}

/// In the coordinates of the terrain's map if it has one, and else in the world's.
pub fn write(world: &World, terrain: TerrainId, region: Region, path: &Path) -> Result<()> {
    let unwritable = |error| Failure::unwritable(path, error);
    let info = world.terrain_info(terrain)?;
    let to_map = |axis: usize, value: f64| {
        info.map_position.map_or(value, |on_map| value - info.position[axis] + on_map[axis])
    };
    let Region { column, row, columns, rows } = region;
    let cell = info.layout.cell;
    let west = to_map(0, info.layout.corner[0] + column as f64 * cell);
    let south = to_map(1, info.layout.corner[1] + row as f64 * cell);

    let mut file = BufWriter::new(File::create(path).map_err(unwritable)?);
    let place = format!("xllcorner {west}\nyllcorner {south}\ncellsize {cell}");
    writeln!(file, "ncols {columns}\nnrows {rows}\n{place}\nNODATA_value -9999")
        .map_err(unwritable)?;
    let mut heights = vec![0.0; columns];
    for row in (row..row + rows).rev() {
        world.read_heights(terrain, Region { row, rows: 1, ..region }, &mut heights)?;
        for (number, &height) in (1..).zip(&heights) {
            let end = if number == columns { '\n' } else { ' ' };
            write!(file, "{:?}{end}", to_map(2, height)).map_err(unwritable)?;
        }
    }
    file.flush().map_err(unwritable)
}
