//! Adding and reading soils, terrains and probes.

use super::{Probe, World, register};
use crate::error::{Error, Result, coordinates};
use crate::heightfield::{Cell, Layout, Region, Surface};
use crate::id::{ProbeId, SoilId, TerrainId};
use crate::math::Vec2;
use crate::soil::SoilDef;
use crate::terrain::{SoilMass, Terrain, TerrainDef};

/// What never changes about a terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// What it is made of.
    pub soil: SoilId,
    /// Its cells.
    pub layout: Layout,
    /// As in [`TerrainDef`].
    pub position: [f64; 3],
    /// As in [`TerrainDef`].
    pub depth: f64,
    /// As in [`TerrainDef`].
    pub map_position: Option<[f64; 3]>,
}

impl World {
    /// Adds a soil for terrains and particles to be made of.
    pub fn add_soil(&mut self, name: &str, def: &SoilDef) -> Result<SoilId> {
        let state = &mut self.state;
        state.names.check_new(name)?;
        def.validate()?;
        let key = register::<SoilId, _>(
            &mut state.soils,
            &mut state.names,
            name,
            (name.into(), def.clone()),
        )?;
        Ok(self.id(key))
    }

    /// The soil called `name`.
    pub fn find_soil(&self, name: &str) -> Result<SoilId> {
        self.find(name)
    }

    /// Every soil, in the order they were added.
    pub fn soils(&self) -> impl Iterator<Item = SoilId> {
        self.state.soils.iter().map(|(key, _)| self.id(key))
    }

    /// A soil's name and definition.
    pub fn soil(&self, soil: SoilId) -> Result<(&str, &SoilDef)> {
        let (name, def) = &self.state.soils[self.resolve(soil, &self.state.soils)?];
        Ok((name, def))
    }

    /// Adds a terrain of `soil`.
    pub fn add_terrain(&mut self, name: &str, soil: SoilId, def: &TerrainDef) -> Result<TerrainId> {
        let soil = self.resolve(soil, &self.state.soils)?;
        let state = &mut self.state;
        state.names.check_new(name)?;
        let terrain = Terrain::new(name, soil, &state.soils[soil].1, def)?;
        let key = register::<TerrainId, _>(&mut state.terrains, &mut state.names, name, terrain)?;
        Ok(self.id(key))
    }

    /// The terrain called `name`.
    pub fn find_terrain(&self, name: &str) -> Result<TerrainId> {
        self.find(name)
    }

    /// Every terrain, in the order they were added.
    pub fn terrains(&self) -> impl Iterator<Item = TerrainId> {
        self.state.terrains.iter().map(|(key, _)| self.id(key))
    }

    /// Its name, soil, cells and place.
    pub fn terrain_info(&self, terrain: TerrainId) -> Result<TerrainInfo<'_>> {
        let terrain = self.terrain(terrain)?;
        Ok(TerrainInfo {
            name: &terrain.name,
            soil: self.id(terrain.soil_key),
            layout: *terrain.columns.layout(),
            position: terrain.columns.position().into(),
            depth: terrain.columns.depth(),
            map_position: terrain.map_position,
        })
    }

    /// Where its soil is, from the ledger.
    pub fn terrain_mass(&self, terrain: TerrainId) -> Result<SoilMass> {
        Ok(self.terrain(terrain)?.mass())
    }

    /// Where its soil is, by weighing every touched column and every particle: a check on
    /// [`Self::terrain_mass`] that costs more than a step.
    pub fn weigh_terrain(&self, terrain: TerrainId) -> Result<SoilMass> {
        let key = self.resolve(terrain, &self.state.terrains)?;
        Ok(self.state.terrains[key].weigh(key, &self.state.particles))
    }

    /// Fills the start of `heights` with the resting surface's z at the centres of the cells of
    /// `region`, x fastest and y rising.
    pub fn read_heights(
        &self,
        terrain: TerrainId,
        region: Region,
        heights: &mut [f64],
    ) -> Result<()> {
        let columns = &self.terrain(terrain)?.columns;
        read(columns.layout(), region, heights, |cell| columns.height(cell))
    }

    /// As [`Self::read_heights`], for the surface that the terrain was made with.
    pub fn read_initial_heights(
        &self,
        terrain: TerrainId,
        region: Region,
        heights: &mut [f64],
    ) -> Result<()> {
        let columns = &self.terrain(terrain)?.columns;
        read(columns.layout(), region, heights, |cell| columns.initial_height(cell))
    }

    /// The resting surface's z at an x and y on the terrain.
    pub fn height_at(&self, terrain: TerrainId, position: [f64; 2]) -> Result<f64> {
        let terrain = self.terrain(terrain)?;
        coordinates("position", &position)?;
        let plane = terrain.columns.plane_at(position.into());
        plane.map(|plane| plane.height).ok_or_else(|| {
            Error::invalid(
                "position",
                format!("is {position:?}, which is off terrain {:?}", terrain.name),
            )
        })
    }

    /// A number that grows whenever heights change, and on a restore. It is never 0.
    pub fn terrain_revision(&self, terrain: TerrainId) -> Result<u64> {
        Ok(self.terrain(terrain)?.columns.revision())
    }

    /// Rectangles, none overlapping, that cover all heights changed after revision `since`. For 0,
    /// or a revision from before a restore, that is the whole terrain.
    pub fn changed_regions(
        &self,
        terrain: TerrainId,
        since: u64,
    ) -> Result<impl Iterator<Item = Region>> {
        Ok(self.terrain(terrain)?.columns.changed_since(since))
    }

    /// A rectangle around every height that has ever changed, if any has.
    pub fn touched_region(&self, terrain: TerrainId) -> Result<Option<Region>> {
        Ok(self.terrain(terrain)?.columns.touched())
    }

    /// Publishes the height at an x and y, of the highest terrain there.
    pub fn add_probe(&mut self, name: &str, position: [f64; 2]) -> Result<ProbeId> {
        let state = &mut self.state;
        state.names.check_new(name)?;
        coordinates("position", &position)?;
        let point = Vec2::from(position);
        let (terrain, _) = (state.terrains.iter())
            .filter_map(|(key, terrain)| Some((key, terrain.columns.plane_at(point)?.height)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .ok_or_else(|| {
                Error::invalid("position", format!("is {position:?}; it must be on a terrain"))
            })?;
        let probe = Probe { name: name.into(), terrain, position: point };
        let key = register::<ProbeId, _>(&mut state.probes, &mut state.names, name, probe)?;
        Ok(self.id(key))
    }

    /// The probe called `name`.
    pub fn find_probe(&self, name: &str) -> Result<ProbeId> {
        self.find(name)
    }

    /// Every probe and its name, in the order they were added.
    pub fn probes(&self) -> impl Iterator<Item = (ProbeId, &str)> {
        self.state.probes.iter().map(|(key, probe)| (self.id(key), probe.name.as_str()))
    }

    /// The resting surface's z at the probe.
    pub fn probe_height(&self, probe: ProbeId) -> Result<f64> {
        let probe = &self.state.probes[self.resolve(probe, &self.state.probes)?];
        Ok(self.state.terrains[probe.terrain].columns.height_at(probe.position))
    }

    fn terrain(&self, terrain: TerrainId) -> Result<&Terrain> {
        Ok(&self.state.terrains[self.resolve(terrain, &self.state.terrains)?])
    }
}

fn read(
    layout: &Layout,
    region: Region,
    heights: &mut [f64],
    height: impl Fn(Cell) -> f64,
) -> Result<()> {
    let Region { column, row, columns, rows } = region;
    if column.saturating_add(columns) > layout.columns || row.saturating_add(rows) > layout.rows {
        let why = format!(
            "is {columns} x {rows} cells from ({column}, {row}); it must lie within {} x {}",
            layout.columns, layout.rows
        );
        return Err(Error::invalid("region", why));
    }
    if heights.len() < columns * rows {
        let why =
            format!("has room for {} numbers; the region needs {}", heights.len(), columns * rows);
        return Err(Error::invalid("heights", why));
    }
    for (slot, cell) in heights.iter_mut().zip(region.cells()) {
        *slot = height(cell);
    }
    Ok(())
}
