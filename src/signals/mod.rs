//! One table of named numbers, which feeds the FMU's variables, the CSV's columns and the C
//! look-up by name.

mod body;
mod ground;
mod joint;
mod part;
mod rates;
mod rock;
mod track;

use crate::error::{Error, ErrorKind, Result, suggestion};
use crate::id::{
    BedId, BodyId, BondId, JointId, PartId, ProbeId, RockId, SolidId, SourceId, TerrainId, TrackId,
};
use crate::rigid::Belt;
use crate::world::World;
use std::borrow::Cow;

/// An object, and which of its numbers is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Body(BodyId, body::Reading),
    Joint(JointId, joint::Reading),
    /// With the number of an output, or none for the input.
    Part(PartId, Option<usize>),
    Terrain(TerrainId, ground::OfTerrain),
    Pouring(SourceId, ground::OfSource),
    Solid(SolidId, ground::OfSolid),
    Bed(BedId, ground::OfTerrain),
    Probe(ProbeId, ground::OfProbe),
    Fields(ProbeId, ground::OfFields),
    Track(TrackId, track::Reading),
    /// Each with the number of a quantity.
    Bond(BondId, usize),
    Rock(RockId, usize),
}

/// A quantity's name, number of components, unit and meaning.
type Quantity = (&'static str, usize, &'static str, &'static str);

/// One named number of one world.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    name: String,
    unit: &'static str,
    description: &'static str,
    source: Source,
    component: usize,
}

impl Signal {
    /// Such as `blade.force[1]`. An object's name is in single quotes unless it is a plain
    /// identifier.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In Modelica's notation: such as `m/s`, `N.m`, `m3/s` or `1`.
    pub fn unit(&self) -> &str {
        self.unit
    }

    /// What it means, in a line.
    pub fn description(&self) -> &str {
        self.description
    }

    /// Whether the host sets it.
    pub fn is_input(&self) -> bool {
        matches!(
            self.source,
            Source::Body(
                _,
                body::Reading::Input(_) | body::Reading::BeltSpeed | body::Reading::Load(_)
            ) | Source::Joint(_, joint::Reading::Target)
                | Source::Part(_, None)
                | Source::Pouring(_, ground::OfSource::Rate)
        )
    }

    /// For the first of a probe's heights, their rows and columns. The others follow it in the table.
    #[doc(hidden)]
    pub fn begins_grid(&self) -> Option<[usize; 2]> {
        match self.source {
            Source::Probe(_, ground::OfProbe::Heights(shape)) if self.component == 0 => Some(shape),
            _ => None,
        }
    }

    /// For a probe's heights and their centre, the name of any body that they follow.
    #[doc(hidden)]
    pub fn follows<'a>(&self, world: &'a World) -> Option<&'a str> {
        match self.source {
            Source::Probe(id, ground::OfProbe::Heights(_) | ground::OfProbe::Center) => {
                Some(&world.probe_body(id).ok()??.name)
            }
            _ => None,
        }
    }

    /// The bits of its object's id.
    pub(crate) fn object(&self) -> u64 {
        match self.source {
            Source::Body(body, _) => body.to_bits(),
            Source::Joint(joint, _) => joint.to_bits(),
            Source::Part(part, _) => part.to_bits(),
            Source::Terrain(terrain, _) => terrain.to_bits(),
            Source::Pouring(source, _) => source.to_bits(),
            Source::Solid(solid, _) => solid.to_bits(),
            Source::Bed(bed, _) => bed.to_bits(),
            Source::Probe(probe, _) | Source::Fields(probe, _) => probe.to_bits(),
            Source::Track(track, _) => track.to_bits(),
            Source::Bond(bond, _) => bond.to_bits(),
            Source::Rock(rock, _) => rock.to_bits(),
        }
    }

    /// An output's value after the last step, or an input's for the next.
    pub fn get(&self, world: &World) -> Result<f64> {
        match self.source {
            Source::Body(id, reading) => body::get(world, id, reading, self.component),
            Source::Joint(id, reading) => joint::get(world, id, reading),
            Source::Part(id, output) => world.part_signal(id, output),
            Source::Terrain(id, reading) => ground::of_terrain(world, id, reading),
            Source::Pouring(id, reading) => ground::of_source(world, id, reading),
            Source::Solid(id, reading) => ground::of_solid(world, id, reading),
            Source::Probe(id, reading) => ground::of_probe(world, id, reading, self.component),
            Source::Bed(id, reading) => ground::of_bed(world, id, reading),
            Source::Fields(id, reading) => ground::of_fields(world, id, reading, self.component),
            Source::Track(id, reading) => track::get(world, id, reading),
            Source::Bond(id, number) => rock::of_bond(world, id, number, self.component),
            Source::Rock(id, number) => rock::of_rock(world, id, number),
        }
    }

    /// Sets an input for the next step.
    pub fn set(&self, world: &mut World, value: f64) -> Result<()> {
        match self.source {
            Source::Body(id, body::Reading::Input(part)) => body::set(world, id, part, self, value),
            Source::Body(id, body::Reading::Load(is_force)) => {
                body::set_load(world, id, is_force, self, value)
            }
            Source::Body(id, body::Reading::BeltSpeed) => {
                Belt::check(&self.name, value)?;
                world.command_belt(id, value)
            }
            Source::Joint(id, joint::Reading::Target) => joint::set(world, id, &self.name, value),
            Source::Part(id, None) => world.set_part_input(id, &self.name, value),
            Source::Pouring(id, ground::OfSource::Rate) => world.command_source(id, value),
            _ => Err(Error::new(ErrorKind::InvalidCall, "is an output; it cannot be set")
                .within(&self.name)),
        }
    }
}

/// The signals that a world had when the table was made. Their order depends only on how that
/// world was built. Make a new table after adding objects.
#[derive(Clone, Debug, Default)]
pub struct Signals(Vec<Signal>);

impl Signals {
    /// Those of each named body, joint, track, part, bond and rock in turn, then each terrain, solid, bed, probe and source.
    pub fn of(world: &World) -> Self {
        let mut table = Self::default();
        table.publish(world).expect("a world knows the ids that it lists");
        table
    }

    fn publish(&mut self, world: &World) -> Result<()> {
        world.bodies().try_for_each(|id| body::publish(self, world, id))?;
        world.joints().try_for_each(|id| joint::publish(self, world, id))?;
        world.tracks().try_for_each(|id| track::publish(self, world, id))?;
        world.parts().try_for_each(|id| part::publish(self, world, id))?;
        rock::publish(self, world)?;
        ground::publish(self, world)
    }

    fn add(
        &mut self,
        object: &str,
        (quantity, components, unit, description): Quantity,
        source: Source,
    ) {
        let object = quote_name(object);
        self.0.extend((0..components).map(|component| {
            let index = if components > 1 { format!("[{}]", component + 1) } else { String::new() };
            Signal {
                name: format!("{object}.{quantity}{index}"),
                unit,
                description,
                source,
                component,
            }
        }));
    }

    /// The place in the table of the signal called `name`, with or without its quotes.
    pub fn find(&self, name: &str) -> Result<usize> {
        fn bare(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|&c| c != '\'')
        }
        self.0.iter().position(|signal| bare(&signal.name).eq(bare(name))).ok_or_else(|| {
            let hint = suggestion(name, self.0.iter().map(Signal::name));
            Error::new(ErrorKind::NotFound, format!("no signal is named {name:?}{hint}"))
        })
    }
}

impl std::ops::Deref for Signals {
    type Target = [Signal];

    fn deref(&self) -> &[Signal] {
        &self.0
    }
}

/// An object's name as it stands in a signal or a parameter: `blade`, but `'dirt-1'` and
/// `digger.'left track'`.
#[doc(hidden)]
pub fn quote_name(name: &str) -> Cow<'_, str> {
    if name.contains('.') && !name.split('.').any(str::is_empty) {
        return name.split('.').map(quote_name).collect::<Vec<_>>().join(".").into();
    }
    let is_identifier = !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_identifier { name.into() } else { format!("'{name}'").into() }
}
