//! The signals of terrains and probes.

use super::{Quantity, Signals, Source};
use crate::error::Result;
use crate::id::TerrainId;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mass {
    Held,
    Moving,
    Lost,
}

const MASS: Quantity = ("mass", 1, "kg", "All soil that the ground holds");
const MOVING_MASS: Quantity = ("moving_mass", 1, "kg", "The part of the soil that is in motion");
const LOST_MASS: Quantity = ("lost_mass", 1, "kg", "Soil that left over the ground's edge");
const HEIGHT: Quantity = ("height", 1, "m", "Height of the resting surface");

pub(super) fn publish(table: &mut Signals, world: &World) -> Result<()> {
    for terrain in world.terrains() {
        let name = world.terrain_info(terrain)?.name;
        table.add(name, MASS, Source::Terrain(terrain, Mass::Held));
        table.add(name, MOVING_MASS, Source::Terrain(terrain, Mass::Moving));
        table.add(name, LOST_MASS, Source::Terrain(terrain, Mass::Lost));
    }
    for (probe, name) in world.probes() {
        table.add(name, HEIGHT, Source::Probe(probe));
    }
    Ok(())
}

pub(super) fn get(world: &World, terrain: TerrainId, which: Mass) -> Result<f64> {
    let mass = world.terrain_mass(terrain)?;
    Ok(match which {
        Mass::Held => mass.held(),
        Mass::Moving => mass.moving(),
        Mass::Lost => mass.lost,
    })
}
