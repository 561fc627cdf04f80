//! Reading other programs' files into the engine's definitions.

mod collada;
mod esri_ascii;
mod fclib;
mod gltf;
mod log;
mod markup;
mod mesh;
mod numbers;
mod obj;
mod placing;
mod raster;
mod stl;
mod table;
mod text;
mod units;
pub(crate) mod urdf;
mod window;

pub(crate) use log::{Log, PathColumns};
pub(crate) use mesh::{MeshFile, Up};
pub(crate) use table::Table;
pub(crate) use text::read_text;
pub(crate) use units::Dimension;
pub(crate) use window::Crop;

use crate::error::Result;
use crate::heightfield::HeightGrid;
use raster::Raster;
use std::path::Path;
use window::Window;

/// The part of an elevation file that a terrain needs, with no holes.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    raster: Raster,
    /// The point of the map that lands on the terrain's position.
    pub center: [f64; 2],
    /// Along x and y (m).
    pub size: [f64; 2],
}

impl Survey {
    /// Errors about the crop have the key `size` or `heights.center`; those about the file, none.
    pub fn read(path: &Path, crop: &Crop, warnings: &mut Vec<String>) -> Result<Self> {
        let name = path.display().to_string();
        let mut notes = Vec::new();
        let file = esri_ascii::Reader::new(text::open(path)?, &name)?;
        let window = Window::new(file.frame(), crop, &name)?;
        let mut raster = file.read(&window, &mut notes)?;
        let holes = raster.fill_holes().ok_or_else(|| window.without_data(&name))?;
        if holes > 0 {
            notes.push(format!(
                "no data in {holes} of the {} cells in use; their heights come from their neighbours",
                raster.values.len()
            ));
        }
        warnings.extend(notes.iter().map(|note| format!("{name}: {note}")));
        Ok(Self { raster, center: window.center, size: window.size })
    }

    /// The heights above the ground at `center`, and where that point is on the map.
    pub fn heights(&self) -> (HeightGrid, [f64; 3]) {
        let frame = &self.raster.frame;
        let mut grid = HeightGrid {
            columns: frame.counts[0],
            rows: frame.counts[1],
            spacing: frame.spacing,
            offset: [0, 1]
                .map(|axis| frame.corner[axis] - self.center[axis] + frame.extent()[axis] / 2.0),
            values: self.raster.values.as_slice().into(),
        };
        let datum = grid.sample([0.0; 2].into());
        grid.values = self.raster.values.iter().map(|height| height - datum).collect();
        (grid, [self.center[0], self.center[1], datum])
    }

    /// An ESRI ASCII grid that, cropped to the same `center` and `size`, gives the same bits.
    pub fn to_esri_ascii(&self) -> String {
        esri_ascii::write(&self.raster)
    }
}
