//! Adding and reading soils and terrains.

use super::patches::Moment;
use super::{World, register};
use crate::error::{Error, Result, coordinates};
use crate::heightfield::{Cell, Layout, Region, Surface};
use crate::id::{SoilId, TerrainId};
use crate::soil::SoilDef;
use crate::terrain::{SoilMass, Terrain, TerrainDef};

/// What never changes about a terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// What it is made of, outside its layers and regions.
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
    /// Adds a soil for terrains, solids and particles to be made of.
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
        state.terrains.values_mut().for_each(|terrain| terrain.learn_soil(key, def));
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

    /// Its name.
    pub fn soil_name(&self, soil: SoilId) -> Result<&str> {
        Ok(&self.state.soils[self.resolve(soil, &self.state.soils)?].0)
    }

    /// What it was added with.
    pub fn soil_def(&self, soil: SoilId) -> Result<&SoilDef> {
        Ok(&self.state.soils[self.resolve(soil, &self.state.soils)?].1)
    }

    /// Adds a terrain of `soil`.
    pub fn add_terrain(&mut self, name: &str, soil: SoilId, def: &TerrainDef) -> Result<TerrainId> {
        let soil = self.resolve(soil, &self.state.soils)?;
        self.state.names.check_new(name)?;
        let soils = self.state.soils.iter().map(|(key, (_, soil))| (key, soil));
        let kind_of = |soil| Ok(self.resolve(soil, &self.state.soils)?.slot());
        let mut terrain = Terrain::new(name, soil.slot(), def, soils, kind_of)?;
        let state = &mut self.state;
        state.solids.iter().for_each(|(key, solid)| terrain.make_way_for(key, solid));
        let key = register::<TerrainId, _>(&mut state.terrains, &mut state.names, name, terrain)?;
        let bodies: Vec<_> = state.bodies.iter().map(|(body, _)| body).collect();
        bodies.into_iter().for_each(|body| state.bury(body));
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
            soil: self.id(terrain.columns.soils.key(terrain.columns.own_kind)),
            layout: *terrain.columns.layout(),
            position: terrain.columns.position().into(),
            depth: terrain.columns.depth(),
            map_position: terrain.map_position,
        })
    }

    /// Where its soil is, from the ledger.
    pub fn terrain_mass(&self, terrain: TerrainId) -> Result<SoilMass> {
        Ok(self.terrain(terrain)?.mass(None))
    }

    /// Where its soil is, by weighing every touched column and every particle: a check on
    /// [`Self::terrain_mass`] that costs more than a step.
    pub fn weigh_terrain(&self, terrain: TerrainId) -> Result<SoilMass> {
        let key = self.resolve(terrain, &self.state.terrains)?;
        Ok(self.state.terrains[key].weigh(key, None, self.state.all_particles()))
    }

    /// Fills the start of `heights` with the resting surface's z at the centres of the cells of
    /// `region`, x fastest and y rising. Where a solid takes the terrain's place, it is the solid's.
    pub fn read_terrain_heights(
        &self,
        terrain: TerrainId,
        region: Region,
        heights: &mut [f64],
    ) -> Result<()> {
        let terrain = self.terrain(terrain)?;
        let height = |cell| self.state.cell_height(terrain, cell, Moment::Now);
        read(terrain.columns.layout(), region, ("heights", heights), height)
    }

    /// As [`Self::read_terrain_heights`], for the surface that the terrain was made with.
    pub fn read_terrain_initial_heights(
        &self,
        terrain: TerrainId,
        region: Region,
        heights: &mut [f64],
    ) -> Result<()> {
        let terrain = self.terrain(terrain)?;
        let height = |cell| self.state.cell_height(terrain, cell, Moment::Start);
        read(terrain.columns.layout(), region, ("heights", heights), height)
    }

    /// The resting surface's z at an x and y on the terrain, or that of a solid set into it there.
    pub fn terrain_height_at(&self, terrain: TerrainId, position: [f64; 2]) -> Result<f64> {
        let terrain = self.terrain(terrain)?;
        coordinates("position", &position)?;
        let cell = terrain.columns.layout().cell_at(position.into());
        cell.map(|_| self.state.terrain_height(terrain, position.into(), Moment::Now)).ok_or_else(
            || {
                Error::invalid(
                    "position",
                    format!("is {position:?}, which is off terrain {:?}", terrain.name),
                )
            },
        )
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

    pub(super) fn terrain(&self, terrain: TerrainId) -> Result<&Terrain> {
        Ok(&self.state.terrains[self.resolve(terrain, &self.state.terrains)?])
    }
}

pub(super) fn check_region(layout: &Layout, region: Region) -> Result<()> {
    let Region { column, row, columns, rows } = region;
    if column.saturating_add(columns) > layout.columns || row.saturating_add(rows) > layout.rows {
        let why = format!(
            "is {columns} x {rows} cells from ({column}, {row}); it must lie within {} x {}",
            layout.columns, layout.rows
        );
        return Err(Error::invalid("region", why));
    }
    Ok(())
}

/// Fills the start of `values`, which errors call `key`.
pub(super) fn read<T>(
    layout: &Layout,
    region: Region,
    (key, values): (&str, &mut [T]),
    value: impl Fn(Cell) -> T,
) -> Result<()> {
    check_region(layout, region)?;
    let (room, needed) = (values.len(), region.columns * region.rows);
    if room < needed {
        return Err(Error::invalid(
            key,
            format!("has room for {room} numbers; the region needs {needed}"),
        ));
    }
    for (slot, cell) in values.iter_mut().zip(region.cells()) {
        *slot = value(cell);
    }
    Ok(())
}
