//! How a user describes a terrain.

use super::SoilRegionDef;
use crate::error::{Error, ErrorKind, LENGTHS, Result, all_in_range, coordinates, in_range};
use crate::heightfield::{HeightGrid, Layout};
use crate::solid::LayerDef;

/// Enough for 6 km square at 0.1 m. The index of tiles takes a byte for every 64 cells.
const MAX_CELLS: f64 = 4e9;
/// Along one side; it keeps a thin strip's index as small as a square's.
const MAX_CELLS_ALONG: f64 = 1e6;

/// A rectangle of ground that can be dug, along the world's x and y.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainDef {
    /// Along x and y (m); rounded to whole cells.
    pub size: [f64; 2],
    /// The centre of its top surface (m), from which `heights` are measured.
    pub position: [f64; 3],
    /// The width of a cell (m). Particles are about as wide.
    pub cell: f64,
    /// Of soil below the surface (m); bedrock lies under it.
    pub depth: f64,
    /// The surface. `None` is level.
    pub heights: Option<HeightGrid>,
    /// The easting, northing and height of `position` on a map. It changes nothing in the
    /// simulation; results are written in those coordinates.
    pub map_position: Option<[f64; 3]>,
    /// Other soils beneath its own, from the top down. They follow the surface.
    pub layers: Vec<LayerDef>,
    /// Other soils in parts of it. They replace the layers, and later ones replace earlier ones.
    pub regions: Vec<SoilRegionDef>,
}

impl Default for TerrainDef {
    fn default() -> Self {
        Self {
            size: [10.0; 2],
            position: [0.0; 3],
            cell: 0.1,
            depth: 2.0,
            heights: None,
            map_position: None,
            layers: Vec::new(),
            regions: Vec::new(),
        }
    }
}

impl TerrainDef {
    /// Checks every key, and gives the cells that they describe.
    pub(crate) fn layout(&self) -> Result<Layout> {
        in_range("cell", self.cell, 1e-3..=1e3)?;
        all_in_range("size", &self.size, LENGTHS)?;
        all_in_range("size", &self.size, self.cell..=f64::MAX).map_err(|_| {
            Error::invalid(
                "size",
                format!("is {:?}; each side must be at least a cell, {}", self.size, self.cell),
            )
        })?;
        coordinates("position", &self.position)?;
        in_range("depth", self.depth, LENGTHS)?;
        coordinates("map_position", &self.map_position.unwrap_or_default())?;
        if let Some(grid) = &self.heights {
            grid.validate().map_err(|error| error.within("heights"))?;
        }
        let counts = self.size.map(|length| (length / self.cell).round());
        if counts[0] * counts[1] > MAX_CELLS || counts[0].max(counts[1]) > MAX_CELLS_ALONG {
            let why = format!(
                "gives {} x {} cells; the limit is {MAX_CELLS:e}, and {MAX_CELLS_ALONG:e} along a side, so use a larger cell",
                counts[0], counts[1]
            );
            return Err(Error::new(ErrorKind::Limit, why).within("size"));
        }
        Ok(Layout {
            columns: counts[0] as usize,
            rows: counts[1] as usize,
            cell: self.cell,
            corner: [0, 1].map(|axis| self.position[axis] - counts[axis] * self.cell / 2.0),
        })
    }
}
