//! A terrain's or a solid's final heights, as an ESRI ASCII grid.

use crate::failure::{Failure, Result};
use crate::surface::Ground;
use gault::{Region, World};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// Stands where none of a solid is.
const NO_DATA: f64 = -9999.0;

/// In the coordinates of the ground's map if it has one, and else in the world's.
pub fn write(world: &World, ground: Ground, region: Region, path: &Path) -> Result<()> {
    let unwritable = |error| Failure::unwritable(path, error);
    let info = ground.info(world)?;
    let Region { column, row, columns, rows } = region;
    let cell = info.layout.cell;
    let (west, south) = (info.edge_on_map(0, column), info.edge_on_map(1, row));

    let mut file = BufWriter::new(File::create(path).map_err(unwritable)?);
    let place = format!("xllcorner {west}\nyllcorner {south}\ncellsize {cell}");
    writeln!(file, "ncols {columns}\nnrows {rows}\n{place}\nNODATA_value {NO_DATA}")
        .map_err(unwritable)?;
    ground.read_map_rows(world, region, |heights| {
        (1..).zip(heights).try_for_each(|(number, height)| {
            let end = if number == columns { '\n' } else { ' ' };
            let height = if height.is_nan() { NO_DATA } else { *height };
            write!(file, "{height:?}{end}").map_err(unwritable)
        })
    })?;
    file.flush().map_err(unwritable)
}
