//! Reading and changing the soil in a terrain while it runs.

use super::World;
use super::ground::{check_region, read};
use crate::error::{Error, Result, coordinates, in_range, require};
use crate::heightfield::{Cell, Region, Surface};
use crate::id::{SoilId, TerrainId};
use crate::parallel::FloatMode;
use crate::terrain::{SoilMass, Terrain};

const DEPTHS: std::ops::RangeInclusive<f64> = 0.0..=1e9;

/// How far a terrain's surface is from the one that it was made with, as volumes (m³).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Earthworks {
    /// Where it is lower.
    pub cut: f64,
    /// Where it is higher.
    pub fill: f64,
}

impl World {
    /// Within `region`, or over all of it, which costs nothing. A solid's ruts are not counted.
    pub fn terrain_earthworks(
        &self,
        terrain: TerrainId,
        region: Option<Region>,
    ) -> Result<Earthworks> {
        let columns = &self.terrain(terrain)?.columns;
        region.map_or(Ok(()), |region| check_region(columns.layout(), region))?;
        let [cut, fill] =
            region.map_or_else(|| columns.earthworks(), |it| columns.earthworks_within(it));
        Ok(Earthworks { cut, fill })
    }

    /// As [`Self::terrain_mass`], for one soil.
    pub fn terrain_soil_mass(&self, terrain: TerrainId, soil: SoilId) -> Result<SoilMass> {
        Ok(self.terrain(terrain)?.mass(Some(self.resolve(soil, &self.state.soils)?.slot())))
    }

    /// As [`Self::weigh_terrain`], for one soil.
    pub fn weigh_terrain_soil(&self, terrain: TerrainId, soil: SoilId) -> Result<SoilMass> {
        let (state, kind) = (&self.state, self.resolve(soil, &self.state.soils)?.slot());
        let key = self.resolve(terrain, &state.terrains)?;
        Ok(state.terrains[key].weigh(key, Some(kind), state.all_particles()))
    }

    /// As [`Self::read_terrain_heights`], for the share of its volume in the bank that the soil at `depth`
    /// below the surface has lost. It is negative for loose soil, and 0 in the bedrock.
    pub fn read_terrain_compaction(
        &self,
        terrain: TerrainId,
        region: Region,
        depth: f64,
        values: &mut [f64],
    ) -> Result<()> {
        let terrain = self.terrain(terrain)?;
        in_range("depth", depth, DEPTHS)?;
        read(terrain.columns.layout(), region, ("values", values), |cell| {
            terrain.compaction(cell, depth)
        })
    }

    /// The same for the share of the mass there that is of `soil`.
    pub fn read_terrain_soil_share(
        &self,
        terrain: TerrainId,
        region: Region,
        depth: f64,
        soil: SoilId,
        values: &mut [f64],
    ) -> Result<()> {
        let (terrain, kind) =
            (self.terrain(terrain)?, self.resolve(soil, &self.state.soils)?.slot());
        in_range("depth", depth, DEPTHS)?;
        read(terrain.columns.layout(), region, ("values", values), |cell| {
            terrain.share_of(kind, cell, depth)
        })
    }

    /// In the same order, the soil that most of the mass there is of. It is `None` in the bedrock.
    pub fn terrain_soils(
        &self,
        terrain: TerrainId,
        region: Region,
        depth: f64,
    ) -> Result<impl Iterator<Item = Option<SoilId>>> {
        let terrain = self.terrain(terrain)?;
        check_region(terrain.columns.layout(), region)?;
        in_range("depth", depth, DEPTHS)?;
        let soil =
            move |cell| Some(self.id(terrain.columns.soils.key(terrain.kind_at(cell, depth)?)));
        Ok(region.cells().map(soil))
    }

    /// Gives the cells of `region` new heights, in the order of [`Self::read_terrain_heights`]. Soil is
    /// taken away, or more of the topmost is added, undisturbed. Slopes that cannot stand then slide.
    pub fn set_terrain_heights(
        &mut self,
        terrain: TerrainId,
        region: Region,
        heights: &[f64],
    ) -> Result<()> {
        let columns = &self.terrain(terrain)?.columns;
        check_values(self.terrain(terrain)?, region, "heights", heights)?;
        for (number, (cell, &height)) in (1..).zip(region.cells().zip(heights)) {
            let bedrock = columns.initial_height(cell) - columns.depth();
            if !(bedrock - 1e-9..=crate::error::MAX_COORDINATE).contains(&height) {
                let key = format!("heights[{number}]");
                coordinates(&key, &[height])?;
                return Err(Error::invalid(
                    key,
                    format!("is {height}, below the bedrock at {bedrock}"),
                ));
            }
        }
        self.edit_cells(terrain, region, |terrain, cell, place| {
            terrain.set_height(cell, heights[place])
        })
    }

    /// Packs the soil between two `depths` below the surface to `values`, which are as
    /// [`Self::read_terrain_compaction`] gives them, or as near as that soil can go. It keeps its mass, so
    /// the surface moves.
    pub fn set_terrain_compaction(
        &mut self,
        terrain: TerrainId,
        region: Region,
        depths: [f64; 2],
        values: &[f64],
    ) -> Result<()> {
        check_values(self.terrain(terrain)?, region, "values", values)?;
        check_depths(depths)?;
        let mut numbered = (1..).zip(&values[..region.columns * region.rows]);
        if let Some((number, &value)) = numbered.find(|it| !(-2.0..=0.9).contains(it.1)) {
            in_range(&format!("values[{number}]"), value, -2.0..=0.9)?;
        }
        self.edit_cells(terrain, region, |terrain, cell, place| {
            terrain.set_compaction(cell, depths, values[place])
        })
    }

    /// Replaces the soil between two `depths` below the surface with undisturbed `soil`. The surface
    /// stays, so the mass changes.
    pub fn set_terrain_soil(
        &mut self,
        terrain: TerrainId,
        region: Region,
        depths: [f64; 2],
        soil: SoilId,
    ) -> Result<()> {
        let kind = self.resolve(soil, &self.state.soils)?.slot();
        check_region(self.terrain(terrain)?.columns.layout(), region)?;
        check_depths(depths)?;
        self.edit_cells(terrain, region, |terrain, cell, _| terrain.set_soil(cell, depths, kind))
    }

    fn edit_cells(
        &mut self,
        terrain: TerrainId,
        region: Region,
        edit: impl Fn(&mut Terrain, Cell, usize),
    ) -> Result<()> {
        /// Touched columns take about 150 bytes each.
        const MOST_CELLS: usize = 16_000_000;
        let _mode = FloatMode::enter();
        let count = region.columns * region.rows;
        if count > MOST_CELLS {
            let why = format!("has {count} cells; one call may change {MOST_CELLS}");
            return Err(Error::new(crate::error::ErrorKind::Limit, why).within("region"));
        }
        let key = self.resolve(terrain, &self.state.terrains)?;
        region
            .cells()
            .enumerate()
            .for_each(|(place, cell)| edit(&mut self.state.terrains[key], cell, place));
        Ok(())
    }
}

fn check_values(terrain: &Terrain, region: Region, key: &str, values: &[f64]) -> Result<()> {
    check_region(terrain.columns.layout(), region)?;
    let (given, needed) = (values.len(), region.columns * region.rows);
    if given < needed {
        return Err(Error::invalid(key, format!("has {given} numbers; the region needs {needed}")));
    }
    Ok(())
}

fn check_depths([top, bottom]: [f64; 2]) -> Result<()> {
    in_range("top", top, DEPTHS)?;
    require("bottom", bottom, bottom > top, "deeper than top")
}
