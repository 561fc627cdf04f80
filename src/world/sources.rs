//! Sources, which pour soil into the world.

use super::{State, World, register};
use crate::command::{Command, interpolate, validate_table};
use crate::error::{Error, Result, coordinates, in_range, speeds};
use crate::granular::Particle;
use crate::id::{BodyId, Key, SoilId, SourceId};
use crate::math::{Vec3, to_world};
use crate::terrain::{MASS_SPREAD, dug_particle};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

const RATES: std::ops::RangeInclusive<f64> = 0.0..=1e9;
/// The particles' width (m) in a world without a terrain.
const PLAIN_WIDTH: f64 = 0.1;
/// A source gives up for the step after this many places in a row were taken. Each is
/// up to a radius higher than the last, so that a strong flow stands in a column over the disc.
const TRIES: u32 = 16;
const MOST_BIRTHS: usize = 2000;
/// What is held up for longer than this (s) is not poured.
const BACKLOG: f64 = 0.25;

/// A level disc that loose soil falls from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SourceDef {
    /// Of its centre (m): in the world, or in the frame of the body that it is on.
    pub position: [f64; 3],
    /// In metres.
    pub radius: f64,
    /// Of the soil as it leaves (m/s), in the same frame.
    pub velocity: [f64; 3],
    /// In kg/s. It pours less while earlier soil is in the way.
    pub rate: Command,
    /// It stops once it has poured this much (kg). `None` never stops.
    pub mass: Option<f64>,
    /// Of its particles (m). `None` is the least cell of the world's terrains.
    pub particle_width: Option<f64>,
}

impl Default for SourceDef {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            radius: 0.2,
            velocity: [0.0; 3],
            rate: Command::default(),
            mass: None,
            particle_width: None,
        }
    }
}

impl SourceDef {
    fn validate(&self) -> Result<()> {
        coordinates("position", &self.position)?;
        in_range("radius", self.radius, 0.0..=1e4)?;
        speeds("velocity", &self.velocity)?;
        let (rate, table) = self.rate.split();
        in_range("rate", rate, RATES)?;
        validate_table("rate", table, |key, rate| in_range(key, rate, RATES))?;
        in_range("mass", self.mass.unwrap_or(0.0), 0.0..=1e15)?;
        in_range("particle_width", self.particle_width.unwrap_or(PLAIN_WIDTH), 1e-3..=1e3)
    }
}

/// What a source is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SourceReport {
    /// What it is told to pour, in the next step (kg/s).
    pub rate: f64,
    /// All that it has poured (kg).
    pub poured_mass: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Source {
    name: String,
    soil: Key,
    pub body: Option<Key>,
    def: SourceDef,
    rate: f64,
    poured: f64,
    /// What it should have poured and has not (kg), and the next particle's share of the nominal mass.
    owed: f64,
    next: f64,
}

impl Source {
    pub fn follow_commands(&mut self, time: f64) {
        self.rate = interpolate(self.def.rate.split().1, time).unwrap_or(self.rate);
    }
}

impl World {
    /// Adds a source of `soil`, which stays where it is or moves with `body`.
    pub fn add_source(
        &mut self,
        name: &str,
        soil: SoilId,
        body: Option<BodyId>,
        def: &SourceDef,
    ) -> Result<SourceId> {
        let soil = self.resolve(soil, &self.state.soils)?;
        let body = body.map(|body| self.body_key(body)).transpose()?;
        let state = &mut self.state;
        state.names.check_new(name)?;
        def.validate()?;
        let (name, rate, def) = (name.to_string(), def.rate.split().0, def.clone());
        let mut source =
            Source { name: name.clone(), soil, body, def, rate, poured: 0.0, owed: 0.0, next: 1.0 };
        source.follow_commands(state.time);
        let key = register::<SourceId, _>(&mut state.sources, &mut state.names, &name, source)?;
        Ok(self.id(key))
    }

    /// Removes a source. What it has poured stays. Removing its body does so too.
    pub fn remove_source(&mut self, source: SourceId) -> Result<()> {
        let key = self.resolve(source, &self.state.sources)?;
        self.state.sources.remove(key).into_iter().for_each(|it| self.state.names.remove(&it.name));
        Ok(())
    }

    /// The source called `name`.
    pub fn find_source(&self, name: &str) -> Result<SourceId> {
        self.find(name)
    }

    /// Every source, in an order that depends only on how the world was built.
    pub fn sources(&self) -> impl Iterator<Item = SourceId> {
        self.state.sources.iter().map(|(key, _)| self.id(key))
    }

    /// Its name.
    pub fn source_name(&self, source: SourceId) -> Result<&str> {
        Ok(&self.state.sources[self.resolve(source, &self.state.sources)?].name)
    }

    /// Its rate, and what it has poured.
    pub fn source_report(&self, source: SourceId) -> Result<SourceReport> {
        let source = &self.state.sources[self.resolve(source, &self.state.sources)?];
        Ok(SourceReport { rate: source.rate, poured_mass: source.poured })
    }

    /// Tells it to pour `rate` kg/s, until it is told otherwise.
    pub fn command_source(&mut self, source: SourceId, rate: f64) -> Result<()> {
        let key = self.resolve(source, &self.state.sources)?;
        let source = &mut self.state.sources[key];
        in_range("rate", rate, RATES).map_err(|error: Error| error.within(&source.name))?;
        source.rate = rate;
        Ok(())
    }
}

impl State {
    /// Of the particles of each source (m).
    pub(super) fn source_widths(&self) -> impl Iterator<Item = f64> {
        let finest = self.terrains.values().map(|terrain| terrain.cell()).reduce(f64::min);
        self.sources.values().map(move |it| it.def.particle_width.or(finest).unwrap_or(PLAIN_WIDTH))
    }

    pub(super) fn pour(&mut self, neighbours: &mut Vec<(Vec3, f64)>, step: f64) {
        let finest = self.terrains.values().map(|terrain| terrain.cell()).reduce(f64::min);
        let limit =
            (self.settings.particles.max_count as usize).saturating_sub(self.parked_count());
        for source in self.sources.values_mut().filter(|source| source.rate > 0.0) {
            let width = source.def.particle_width.or(finest).unwrap_or(PLAIN_WIDTH);
            let model = dug_particle(source.soil, &self.soils[source.soil].1, width);
            let most = source.rate * BACKLOG.max(step) + MASS_SPREAD[1] * model.mass;
            source.owed = (source.owed + source.rate * step).min(most);

            let (mut center, mut velocity) =
                (Vec3::from(source.def.position), Vec3::from(source.def.velocity));
            if let Some(body) = source.body.map(|key| &self.bodies[key]) {
                center = to_world(&body.pose, &center);
                velocity = body.velocity_at(&center) + body.pose.rotation * velocity;
            }
            let reach = source.def.radius.max(f64::from(TRIES) * width * 0.6) + 2.0 * width;
            let near = self
                .particles
                .iter()
                .filter(|it| (it.position - center).amax() < reach + it.radius);
            neighbours.clear();
            neighbours.extend(near.map(|particle| (particle.position, particle.radius)));

            let (mut misses, first) = (0, self.particles.len());
            while misses < TRIES && self.particles.len() < limit.min(first + MOST_BIRTHS) {
                let left = source.def.mass.map_or(f64::MAX, |mass| mass - source.poured);
                // The last one takes all that is left, so that none is tiny.
                let is_last = left < (source.next + MASS_SPREAD[0] / 2.0) * model.mass;
                let mass = if is_last { left } else { source.next * model.mass };
                if mass < 1e-6 * model.mass || source.owed < mass.min(MASS_SPREAD[1] * model.mass) {
                    break;
                }
                let radius = model.radius * (mass / model.mass).cbrt();
                let (sin, cos) = self.random.between(0.0, TAU).sin_cos();
                let out = source.def.radius * self.random.between(0.0, 1.0).sqrt();
                let rise = radius * self.random.between(-1.0, f64::from(1 + misses));
                let position = center + Vec3::new(out * cos, out * sin, rise);
                if neighbours.iter().any(|(other, size)| (position - other).norm() < radius + size)
                {
                    misses += 1;
                    continue;
                }
                self.particles.add(Particle { position, velocity, radius, mass, ..model });
                neighbours.push((position, radius));
                (source.poured, source.owed, misses) =
                    (source.poured + mass, source.owed - mass, 0);
                source.next = self.random.between(MASS_SPREAD[0], MASS_SPREAD[1]);
            }
        }
    }
}
