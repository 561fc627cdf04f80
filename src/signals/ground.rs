//! The signals of terrains, solids, beds, probes and sources.

use super::{Quantity, Signals, Source};
use crate::error::Result;
use crate::id::{BedId, ProbeId, SolidId, SourceId, TerrainId};
use crate::terrain::SoilMass;
use crate::world::{Earthworks, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mass {
    Held,
    Moving,
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OfTerrain {
    Mass(Mass),
    Received,
    Cut,
    Fill,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OfSource {
    Rate,
    Poured,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OfSolid {
    Mass(Mass),
    RutDepth,
    AwakeParticles,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OfProbe {
    Height,
    RutDepth,
    Stress,
    Strain,
    Pressure,
    PlasticStrain,
    Compaction,
    Displacement,
    Center,
    /// With their rows and columns.
    Heights([usize; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum OfFields {
    Density,
    Velocity,
    StrainRate,
    Stress,
    Pressure,
}

const OF_FIELDS: [(OfFields, Quantity); 5] = [
    (OfFields::Density, ("density", 1, "kg/m3", "Bulk density")),
    (OfFields::Velocity, ("velocity", 3, "m/s", "Mean velocity of the particles")),
    (OfFields::StrainRate, ("strain_rate", 6, "1/s", "Rate of strain: xx yy zz yz xz xy")),
    (OfFields::Stress, OF_MATERIAL[0].1),
    (OfFields::Pressure, OF_MATERIAL[2].1),
];
const MASSES: [(Mass, Quantity); 3] = [
    (Mass::Held, ("mass", 1, "kg", "All soil that the ground holds")),
    (Mass::Moving, ("moving_mass", 1, "kg", "The part of the soil that is in motion")),
    (Mass::Lost, ("lost_mass", 1, "kg", "Soil that left over the ground's edge")),
];
const OF_TERRAINS: [(OfTerrain, Quantity); 3] = [
    (
        OfTerrain::Received,
        ("received_mass", 1, "kg", "Soil that came from elsewhere, less what went"),
    ),
    (OfTerrain::Cut, ("cut_volume", 1, "m3", "How far the surface is below the one at the start")),
    (
        OfTerrain::Fill,
        ("fill_volume", 1, "m3", "How far the surface is above the one at the start"),
    ),
];
const OF_SOURCES: [(OfSource, Quantity); 2] = [
    (OfSource::Rate, ("rate", 1, "kg/s", "How fast the source is told to pour")),
    (OfSource::Poured, ("poured_mass", 1, "kg", "All that it has poured")),
];
const OF_SOLIDS: [(OfSolid, Quantity); 2] = [
    (OfSolid::RutDepth, ("rut_depth", 1, "m", "The furthest that any of its top has sunk")),
    (OfSolid::AwakeParticles, ("awake_particles", 1, "1", "The particles that a step works on")),
];
const OF_SURFACES: [(OfProbe, Quantity); 3] = [
    (OfProbe::Height, ("height", 1, "m", "Height of the resting surface")),
    (OfProbe::RutDepth, ("rut_depth", 1, "m", "The starting height less the present one")),
    (OfProbe::Compaction, ("compaction", 1, "1", "The share of its volume that is lost for good")),
];
const OF_MATERIAL: [(OfProbe, Quantity); 5] = [
    (OfProbe::Stress, ("stress", 6, "Pa", "Cauchy stress, tension positive: xx yy zz yz xz xy")),
    (OfProbe::Strain, ("strain", 6, "1", "Green strain since the start: xx yy zz yz xz xy")),
    (OfProbe::Pressure, ("pressure", 1, "Pa", "Mean compressive stress")),
    (OfProbe::PlasticStrain, ("plastic_strain", 1, "1", "Plastic shear strain, summed over time")),
    (OfProbe::Displacement, ("displacement", 3, "m", "Of the material, from where it started")),
];

pub(super) fn publish(table: &mut Signals, world: &World) -> Result<()> {
    for terrain in world.terrains() {
        let name = world.terrain_info(terrain)?.name;
        let masses = MASSES.map(|(mass, quantity)| (OfTerrain::Mass(mass), quantity));
        for (reading, quantity) in masses.into_iter().chain(OF_TERRAINS) {
            table.add(name, quantity, Source::Terrain(terrain, reading));
        }
    }
    for solid in world.solids() {
        let name = world.solid_info(solid)?.name;
        let masses = MASSES.map(|(mass, quantity)| (OfSolid::Mass(mass), quantity));
        for (reading, quantity) in masses.into_iter().chain(OF_SOLIDS) {
            table.add(name, quantity, Source::Solid(solid, reading));
        }
    }
    for bed in world.beds() {
        let name = world.bed_info(bed)?.name;
        let masses = MASSES.map(|(mass, quantity)| (OfTerrain::Mass(mass), quantity));
        for (reading, quantity) in masses.into_iter().chain(OF_TERRAINS) {
            table.add(name, quantity, Source::Bed(bed, reading));
        }
    }
    for probe in world.probes() {
        let name = world.probe_name(probe)?;
        let is_on_bed = world.probe_bed(probe)?.is_some();
        let material = world.probe_solid(probe)?.map(|_| OF_MATERIAL);
        for (reading, quantity) in OF_SURFACES.into_iter().chain(material.into_iter().flatten()) {
            if !is_on_bed || reading != OfProbe::Compaction {
                table.add(name, quantity, Source::Probe(probe, reading));
            }
        }
        if let Some([columns, rows]) = world.probe_height_counts(probe)? {
            let center = ("center", 2, "m", "The x and y of the middle of its heights");
            let heights =
                ("heights", rows * columns, "m", "The resting surface, x fastest and y rising");
            table.add(name, center, Source::Probe(probe, OfProbe::Center));
            table.add(name, heights, Source::Probe(probe, OfProbe::Heights([rows, columns])));
        }
        for (reading, quantity) in world.probe_fields(probe)?.into_iter().flat_map(|_| OF_FIELDS) {
            table.add(name, quantity, Source::Fields(probe, reading));
        }
    }
    for source in world.sources() {
        let name = world.source_name(source)?;
        for (reading, quantity) in OF_SOURCES {
            table.add(name, quantity, Source::Pouring(source, reading));
        }
    }
    Ok(())
}

pub(super) fn of_terrain(world: &World, terrain: TerrainId, reading: OfTerrain) -> Result<f64> {
    of_ground(reading, || world.terrain_mass(terrain), || world.terrain_earthworks(terrain, None))
}

pub(super) fn of_bed(world: &World, bed: BedId, reading: OfTerrain) -> Result<f64> {
    of_ground(reading, || world.bed_mass(bed), || world.bed_earthworks(bed))
}

fn of_ground(
    reading: OfTerrain,
    mass: impl Fn() -> Result<SoilMass>,
    volumes: impl Fn() -> Result<Earthworks>,
) -> Result<f64> {
    Ok(match reading {
        OfTerrain::Mass(Mass::Held) => mass()?.held(),
        OfTerrain::Mass(Mass::Moving) => mass()?.moving(),
        OfTerrain::Mass(Mass::Lost) => mass()?.lost,
        OfTerrain::Received => mass()?.received,
        OfTerrain::Cut => volumes()?.cut,
        OfTerrain::Fill => volumes()?.fill,
    })
}

pub(super) fn of_fields(
    world: &World,
    probe: ProbeId,
    reading: OfFields,
    component: usize,
) -> Result<f64> {
    let point = world.probe_fields(probe)?.unwrap_or_default();
    Ok(match reading {
        OfFields::Density => point.density,
        OfFields::Velocity => point.velocity[component],
        OfFields::StrainRate => point.strain_rate[component],
        OfFields::Stress => point.stress[component],
        OfFields::Pressure => point.pressure(),
    })
}

pub(super) fn of_source(world: &World, source: SourceId, reading: OfSource) -> Result<f64> {
    let state = world.source_report(source)?;
    Ok(if reading == OfSource::Rate { state.rate } else { state.poured_mass })
}

pub(super) fn of_solid(world: &World, solid: SolidId, reading: OfSolid) -> Result<f64> {
    let state = world.solid_report(solid)?;
    Ok(match reading {
        OfSolid::Mass(Mass::Held) => world.solid_info(solid)?.mass,
        OfSolid::Mass(Mass::Moving) => state.awake_mass,
        OfSolid::Mass(Mass::Lost) => 0.0,
        OfSolid::RutDepth => state.rut_depth,
        OfSolid::AwakeParticles => state.awake_particles as f64,
    })
}

pub(super) fn of_probe(
    world: &World,
    probe: ProbeId,
    reading: OfProbe,
    component: usize,
) -> Result<f64> {
    let point = || world.probe_point(probe);
    Ok(match reading {
        OfProbe::Height => world.probe_height(probe)?,
        OfProbe::RutDepth => world.probe_rut_depth(probe)?,
        OfProbe::Stress => point()?.stress[component],
        OfProbe::Strain => point()?.strain[component],
        OfProbe::Pressure => point()?.pressure(),
        OfProbe::PlasticStrain => point()?.plastic_strain,
        OfProbe::Compaction => world.probe_compaction(probe)?,
        OfProbe::Displacement => point()?.displacement[component],
        OfProbe::Center => world.probe_center(probe)?[component],
        OfProbe::Heights(_) => world.probe_height_at(probe, component)?,
    })
}
