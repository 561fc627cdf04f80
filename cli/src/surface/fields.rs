//! The quantities that ground can be coloured by.

use gault::{Region, Result, TerrainId, World};

/// A number in each cell. It is 0 on untouched ground, and changes only within
/// [`World::changed_regions`].
pub struct Field {
    /// For VTK files and links; the report shows it with spaces.
    pub name: &'static str,
    pub unit: &'static str,
    /// The least difference worth showing, on cells of the given width.
    pub resolution: fn(f64) -> f64,
    /// Fills a slice of the region's size, x fastest and y rising.
    pub read: fn(&World, TerrainId, Region, &mut [f64]) -> Result<()>,
}

/// A row here adds a field to the report's selector and to the VTK files. The first one also moves
/// the replay's ground.
pub const FIELDS: &[Field] = &[
    Field {
        name: "height_change",
        unit: "m",
        resolution: |cell| (cell / 100.0).min(1e-3),
        read: read_height_change,
    },
    Field {
        name: "compaction",
        unit: "1",
        resolution: |_| 1e-3,
        read: |world, terrain, region, values| {
            world.read_terrain_compaction(terrain, region, 0.0, values)
        },
    },
];

fn read_height_change(
    world: &World,
    terrain: TerrainId,
    region: Region,
    changes: &mut [f64],
) -> Result<()> {
    let mut before = vec![0.0; changes.len()];
    world.read_terrain_initial_heights(terrain, region, &mut before)?;
    world.read_terrain_heights(terrain, region, changes)?;
    changes.iter_mut().zip(before).for_each(|(height, before)| *height -= before);
    Ok(())
}
