//! A terrain, a solid or a bed as a map of heights, for the grids and the pictures.

use gault::{BedId, Layout, Region, Result, SolidId, TerrainId, World};

/// Above this, results cover only the touched region.
const MAX_WHOLE_CELLS: usize = 4_000_000;

#[derive(Clone, Copy)]
pub enum Ground {
    Terrain(TerrainId),
    Solid(SolidId),
    Bed(BedId),
}

pub struct GroundInfo<'a> {
    pub name: &'a str,
    pub layout: Layout,
    pub position: [f64; 3],
    pub map_position: Option<[f64; 3]>,
}

impl GroundInfo<'_> {
    /// A coordinate of the world on the ground's map, if it has one (m).
    pub fn to_map(&self, axis: usize, value: f64) -> f64 {
        self.map_position.map_or(value, |on_map| value - self.position[axis] + on_map[axis])
    }

    /// The same for the edge along `axis` that has so many `cells` before it.
    pub fn edge_on_map(&self, axis: usize, cells: usize) -> f64 {
        self.to_map(axis, self.layout.corner[axis] + cells as f64 * self.layout.cell)
    }
}

impl Ground {
    pub fn all(world: &World) -> impl Iterator<Item = Self> {
        let others = world.solids().map(Self::Solid).chain(world.beds().map(Self::Bed));
        world.terrains().map(Self::Terrain).chain(others)
    }

    pub fn info(self, world: &World) -> Result<GroundInfo<'_>> {
        let (name, layout, position, map_position) = match self {
            Self::Terrain(id) => world
                .terrain_info(id)
                .map(|it| (it.name, it.layout, it.position, it.map_position))?,
            Self::Bed(id) => {
                world.bed_info(id).map(|it| (it.name, it.layout, it.position, it.map_position))?
            }
            Self::Solid(id) => {
                world.solid_info(id).map(|it| (it.name, it.layout, it.position, it.map_position))?
            }
        };
        Ok(GroundInfo { name, layout, position, map_position })
    }

    /// The cells that grids and pictures cover; `None` for large ground that nothing touched.
    pub fn reported_region(self, world: &World) -> Result<Option<Region>> {
        let whole = self.info(world)?.layout.whole();
        if whole.columns * whole.rows <= MAX_WHOLE_CELLS {
            return Ok(Some(whole));
        }
        self.touched_region(world)
    }

    /// A rectangle around every height that has changed, if any has.
    pub fn touched_region(self, world: &World) -> Result<Option<Region>> {
        let solid = match self {
            Self::Terrain(terrain) => return world.touched_region(terrain),
            Self::Bed(bed) => return Ok(Some(world.bed_info(bed)?.layout.whole())),
            Self::Solid(solid) => solid,
        };
        let info = world.solid_info(solid)?;
        if !info.is_ground {
            return Ok(Some(info.layout.whole()));
        }
        let ([columns, rows, levels], margin) = (info.counts, 2.0 * info.spacing);
        let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
        for index in 0..columns * rows {
            let top =
                world.solid_particle(solid, [index % columns, index / columns, levels - 1])?;
            for axis in (0..2).filter(|_| top.displacement != [0.0; 3]) {
                let reach = margin + top.displacement[axis].abs();
                low[axis] = low[axis].min(top.position[axis] - reach);
                high[axis] = high[axis].max(top.position[axis] + reach);
            }
        }
        Ok((low[0] < high[0]).then(|| cells_under(&info.layout, [low, high])))
    }

    /// The present heights. They are NaN where none of a solid is.
    pub fn read(self, world: &World, region: Region, heights: &mut [f64]) -> Result<()> {
        match self {
            Self::Terrain(id) => world.read_terrain_heights(id, region, heights),
            Self::Bed(id) => world.read_bed_heights(id, region, heights),
            Self::Solid(id) => world.read_solid_heights(id, region, f64::NAN, heights),
        }
    }

    /// Hands `take` each row of `region`, north first, as heights on the ground's map.
    pub fn read_map_rows<E: From<gault::Error>>(
        self,
        world: &World,
        region: Region,
        mut take: impl FnMut(&mut [f64]) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let (info, mut heights) = (self.info(world)?, vec![0.0; region.columns]);
        for row in (region.row..region.row + region.rows).rev() {
            self.read(world, Region { row, rows: 1, ..region }, &mut heights)?;
            heights.iter_mut().for_each(|height| *height = info.to_map(2, *height));
            take(&mut heights)?;
        }
        Ok(())
    }

    /// The heights at the start and now. Where none of a solid is, they are those of its bottom.
    pub fn read_both(
        self,
        world: &World,
        region: Region,
        before: &mut [f64],
        after: &mut [f64],
    ) -> Result<()> {
        match self {
            Self::Terrain(id) => {
                world.read_terrain_initial_heights(id, region, before)?;
                world.read_terrain_heights(id, region, after)
            }
            Self::Bed(id) => {
                world.read_bed_initial_heights(id, region, before)?;
                world.read_bed_heights(id, region, after)
            }
            Self::Solid(id) => {
                let bottom = world.solid_info(id)?.bottom;
                world.read_solid_initial_heights(id, region, bottom, before)?;
                world.read_solid_heights(id, region, bottom, after)
            }
        }
    }
}

/// The cells of `layout` between a south-west and a north-east corner; at least one.
pub fn cells_under(layout: &Layout, [low, high]: [[f64; 2]; 2]) -> Region {
    let [(column, columns), (row, rows)] =
        [(0, layout.columns), (1, layout.rows)].map(|(axis, count)| {
            let index = |at: [f64; 2]| (at[axis] - layout.corner[axis]) / layout.cell;
            let first = (index(low) as usize).min(count - 1);
            (first, (index(high).ceil() as usize).clamp(first + 1, count) - first)
        });
    Region { column, row, columns, rows }
}
