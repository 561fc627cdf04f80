//! A whole scene as the engine's definitions, and the world that they make.

use super::body::Body;
use super::decode::{Fault, decode, decode_except, decode_key};
use super::ground::{Probe, Purpose, Site, Terrain, read_soil};
use super::joint::Joint;
use super::key::Key;
use super::output::Output;
use super::particles::Block;
use super::pouring::Pouring;
use super::power::SECTIONS;
use super::rock::{Bond, Rock};
use super::shape::Meshes;
use super::solid::Solid;
use super::track::Track;
use crate::error::{Error, Result, in_range, suggestion};
use crate::id::SoilId;
use crate::math::Random;
use crate::power::PartDef;
use crate::soil::SoilDef;
use crate::world::{SimulationDef, World};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::{Table, Value};

/// The version of the file format that this release reads.
const FORMAT: i64 = 1;

/// Objects with their names, in the file's order.
type Named<T> = Vec<(String, T)>;

/// By terrain or solid.
pub(super) type Sites = BTreeMap<String, Site>;

/// Every key is known and of the right type. The world checks their ranges.
#[derive(Debug)]
pub(super) struct Definitions {
    pub simulation: SimulationDef,
    pub duration: Option<f64>,
    pub soils: Named<SoilDef>,
    pub terrains: Named<Terrain>,
    pub solids: Named<Solid>,
    pub bodies: Named<Body>,
    pub joints: Named<Joint>,
    pub bonds: Named<Bond>,
    pub rocks: Named<Rock>,
    pub parts: Named<PartDef>,
    pub tracks: Named<Track>,
    pub particles: Named<Block>,
    pub probes: Named<Probe>,
    pub sources: Named<Pouring>,
    pub output: Output,
}

/// The keys at the top of a file, but for `output` and the sections of parts.
const TOP_KEYS: [&str; 14] = [
    "format",
    "include",
    "simulation",
    "soil",
    "terrain",
    "solid",
    "body",
    "joint",
    "bond",
    "rock",
    "track",
    "particles",
    "probe",
    "source",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Top {
    output: Output,
}

impl Definitions {
    pub fn read(root: &Value) -> std::result::Result<Self, Fault> {
        check_format(root.get("format")).map_err(|fault| fault.within("format"))?;
        let others = [&TOP_KEYS[..], &SECTIONS.map(|section| section.name)].concat();
        let Top { output } = decode_except(root, &others)?;
        let simulation = Value::from(section(root, "simulation")?.cloned().unwrap_or_default());
        let in_simulation = |fault: Fault| fault.within("simulation");
        Ok(Self {
            simulation: decode_except(&simulation, &["duration"]).map_err(in_simulation)?,
            duration: decode_key(&simulation, "duration").map_err(in_simulation)?,
            soils: read_each(root, "soil", read_soil)?,
            terrains: read_each(root, "terrain", |_, value| Terrain::read(value))?,
            solids: read_each(root, "solid", |_, value| Solid::read(value))?,
            bodies: read_each(root, "body", |_, value| Body::read(value))?,
            joints: read_each(root, "joint", |_, value| Joint::read(value))?,
            bonds: read_each(root, "bond", |_, value| Bond::read(value))?,
            rocks: read_each(root, "rock", |_, value| Rock::read(value))?,
            parts: read_parts(root)?,
            tracks: read_each(root, "track", |_, value| Track::read(value))?,
            particles: read_each(root, "particles", |_, value| decode(value))?,
            probes: read_each(root, "probe", |_, value| decode(value))?,
            sources: read_each(root, "source", |_, value| Pouring::read(value))?,
            output,
        })
    }

    pub fn reread_soils(&mut self, root: &Value) -> std::result::Result<(), Fault> {
        self.soils = read_each(root, "soil", read_soil)?;
        Ok(())
    }

    /// The soil that each terrain, solid, layer, region, source and block of particles names.
    pub fn soils_in_use(&self) -> impl Iterator<Item = &str> {
        let of_terrains = self.terrains.iter().flat_map(|(_, terrain)| terrain.soils());
        let of_solids = self.solids.iter().flat_map(|(_, solid)| solid.soils());
        of_terrains
            .chain(of_solids)
            .chain(self.sources.iter().map(|(_, source)| source.soil.as_str()))
            .chain(self.particles.iter().map(|(_, block)| block.soil.as_str()))
    }

    pub fn build(&self, sites: &Sites, meshes: &Meshes, purpose: Purpose) -> Result<World> {
        let mut world = World::new(&self.simulation).map_err(|error| error.within("simulation"))?;
        in_range("simulation.duration", self.duration.unwrap_or(0.0), 0.0..=1e10)?;
        self.output.validate()?;
        add_each("soil", &self.soils, |name, soil| world.add_soil(name, soil).map(drop))?;
        add_each("terrain", &self.terrains, |name, terrain| {
            terrain.add_to(&mut world, name, sites.get(name), purpose, |world, soil| {
                self.find_soil(world, soil)
            })
        })?;
        add_each("solid", &self.solids, |name, solid| {
            solid.add_to(&mut world, name, sites.get(name), |world, soil| {
                self.find_soil(world, soil)
            })
        })?;
        add_each("body", &self.bodies, |name, body| {
            let id = world.add_body(name, &body.with_shapes(meshes)?)?;
            let Some(tool) = &body.tool else { return Ok(()) };
            tool.add_to(&mut world, id).map_err(|error| error.within("tool"))
        })?;
        add_each("body", &self.bodies, |name, body| body.finish(&mut world, name))?;
        add_each("joint", &self.joints, |name, joint| joint.add_to(&mut world, name))?;
        add_each("bond", &self.bonds, |name, bond| bond.add_to(&mut world, name))?;
        add_each("rock", &self.rocks, |name, rock| rock.add_to(&mut world, name, meshes))?;
        for (name, part) in &self.parts {
            let key = Key::object(part.noun(), name);
            world.add_part(name, part).map_err(|error| error.within(key.to_string()))?;
        }
        add_each("track", &self.tracks, |name, track| track.add_to(&mut world, name))?;
        add_each("probe", &self.probes, |name, probe| probe.add_to(&mut world, name))?;
        add_each("source", &self.sources, |name, source| {
            let soil = self.find_soil(&world, &source.soil)?;
            source.add_to(&mut world, name, soil)
        })?;
        let mut random = Random::new(self.simulation.seed);
        add_each("particles", &self.particles, |name, block| {
            world.check_name(name)?;
            let soil = self.find_soil(&world, &block.soil)?;
            let room = self.simulation.particles.max_count as usize - world.particles().len();
            world.add_particles(soil, &block.fill(room, &mut random)?)
        })?;
        Ok(world)
    }

    fn find_soil(&self, world: &World, name: &str) -> Result<SoilId> {
        world.find_soil(name).map_err(|_| {
            let mut known: Vec<_> = self.soils.iter().map(|(name, _)| name.as_str()).collect();
            for name in SoilDef::library_names() {
                if !known.contains(&name) {
                    known.push(name);
                }
            }
            let mut hint = suggestion(name, known.iter().copied());
            if hint.is_empty() {
                hint = format!("; those are {}", known.join(", "));
            }
            let why = format!("is {name:?}, which is no soil of the scene or the library{hint}");
            Error::invalid("soil", why)
        })
    }
}

pub(super) fn check_format(format: Option<&Value>) -> std::result::Result<(), Fault> {
    match format {
        None => Err(Fault::new(format!("is missing; a scene starts with format = {FORMAT}"))),
        Some(value) if decode::<f64>(value)? == FORMAT as f64 => Ok(()),
        Some(value) => Err(Fault::mismatch(value, &format!("{FORMAT} for this release of gault"))),
    }
}

fn section<'a>(root: &'a Value, kind: &str) -> std::result::Result<Option<&'a Table>, Fault> {
    let refuse = |value| Fault::mismatch(value, "a table").within(kind);
    root.get(kind).map(|value| value.as_table().ok_or_else(|| refuse(value))).transpose()
}

fn read_each<T>(
    root: &Value,
    kind: &str,
    read: impl Fn(&str, &Value) -> std::result::Result<T, Fault>,
) -> std::result::Result<Named<T>, Fault> {
    let read_one = |(name, value): (&String, &Value)| {
        let object = match value {
            Value::Table(_) => read(name, value),
            _ => Err(Fault::mismatch(value, &format!("a table; each object is a [{kind}.NAME]"))),
        };
        object.map(|object| (name.clone(), object)).map_err(|fault| fault.within(name).within(kind))
    };
    section(root, kind)?.into_iter().flatten().map(read_one).collect()
}

fn read_parts(root: &Value) -> std::result::Result<Named<PartDef>, Fault> {
    let mut parts = Vec::new();
    for section in SECTIONS {
        parts.extend(read_each(root, section.name, |_, value| (section.read)(value))?);
    }
    Ok(parts)
}

fn add_each<T>(
    kind: &str,
    objects: &Named<T>,
    mut add: impl FnMut(&str, &T) -> Result<()>,
) -> Result<()> {
    objects.iter().try_for_each(|(name, object)| {
        add(name, object).map_err(|error| error.within(Key::object(kind, name).to_string()))
    })
}
