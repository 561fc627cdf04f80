//! Elevation files. `docs/elevation.md` describes the formats.

mod axes;
mod esri_ascii;
mod format;
mod geokeys;
mod geotiff;
mod landxml;
mod limits;
mod map;
mod options;
mod picture;
mod points;
mod prj;
mod raster;
mod request;
mod tin;
mod window;
mod xyz;

pub use geokeys::GeoKeys;
pub use map::Map;
pub(crate) use options::ElevationFile;

use crate::error::{MAX_COORDINATE, Result};
use crate::heightfield::HeightGrid;
use crate::import::text::read_any_text;
use format::Format;
use raster::Raster;
use request::{Part, Request};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

/// The part of an elevation file that a terrain needs, in metres and with no holes.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    raster: Raster,
    /// The point of the map that lands on the terrain's position (m).
    pub center: [f64; 2],
    /// Along x and y (m).
    pub size: [f64; 2],
    pub map: Map,
}

impl Survey {
    /// Reads `size` of the file, or all of it, for ground whose cells are `cell` wide. Errors about
    /// the request have the key `size` or one of `heights`; those about the file, none.
    pub fn read(
        path: &Path,
        keys: &ElevationFile,
        size: Option<[f64; 2]>,
        cell: f64,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let name = path.display().to_string();
        let mut request = Request { path, name: &name, keys, size, cell, notes: Vec::new() };
        keys.validate()?;
        let format = Format::of(&request)?;
        keys.refuse_idle(format.keys(), format.name())?;
        // Decoders may panic on a damaged file.
        let Part { window, map, mut values } =
            catch_unwind(AssertUnwindSafe(|| format.read(&mut request)))
                .unwrap_or_else(|_| Err(request.fault("the file is damaged; export it again")))?;
        values.iter_mut().for_each(|height| *height *= map.metres_per_unit[2]);
        if let Some(height) = values.iter().find(|height| height.abs() > MAX_COORDINATE) {
            return Err(request.fault(format!(
                "{height:e} is too large for a height; if it marks a hole, give it as heights.no_data"
            )));
        }
        request.notes.extend(doubt_of_voids(&values).into_iter().chain(doubt_of_sidecar(path)));
        let mut raster = Raster { frame: window.frame, values };
        let holes = raster.fill_holes().ok_or_else(|| window.without_data(&name))?;
        if holes > 0 {
            request.notes.push(format!(
                "no data in {holes} of the {} cells in use; their heights come from their neighbours",
                raster.values.len()
            ));
        }
        warnings.extend(request.notes.iter().map(|note| format!("{name}: {note}")));
        Ok(Self { raster, center: window.center, size: window.size, map })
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

/// A mark for holes that the file does not declare would be taken for a height.
fn doubt_of_voids(heights: &[f64]) -> Option<String> {
    /// More than any slope on Earth (m).
    const RELIEF: f64 = 9000.0;
    let [low, high] = [f64::min, f64::max].map(|pick| heights.iter().copied().fold(f64::NAN, pick));
    (high - low > RELIEF).then(|| {
        format!("its heights run from {low} to {high} m; if one marks holes, give heights.no_data")
    })
}

/// GDAL keeps there what a file has no room for, and mostly only statistics.
fn doubt_of_sidecar(path: &Path) -> Option<String> {
    let sidecar = Some(path.with_added_extension("aux.xml")).filter(|it| it.is_file())?;
    let text = read_any_text(&sidecar, 1 << 20).ok()?;
    let tags = ["Scale", "Offset", "NoDataValue", "GeoTransform"].into_iter();
    let given: Vec<_> = tags.filter(|tag| text.contains(&format!("<{tag}"))).collect();
    (!given.is_empty()).then(|| {
        format!("the .aux.xml file beside it is not read, though it gives {}", given.join(", "))
    })
}
