//! The world: it owns all state, and steps it.

mod beds;
mod bodies;
mod bonds;
mod boundaries;
mod cargo;
mod drawing;
mod earthmoving;
mod earthworks;
mod ground;
mod halt;
mod headroom;
mod hosts;
mod joints;
mod names;
mod particles;
mod parts;
mod patches;
mod probes;
mod real_time;
mod rocks;
mod saved;
mod settings;
mod sleep;
mod solids;
mod sources;
mod statistics;
mod step;
mod surfaces;
mod tools;
mod tracks;
mod warnings;
mod wheels;

pub use beds::{BedDef, BedInfo};
pub use drawing::BodyShape;
pub use earthworks::Earthworks;
pub use ground::TerrainInfo;
pub use joints::JointReport;
pub(crate) use names::check_spelling;
pub use particles::{ParticleDef, ParticleState};
pub use real_time::RealTimeDef;
pub use rocks::RockReport;
pub use saved::Snapshot;
pub use settings::SimulationDef;
pub use solids::{SolidInfo, SolidReport};
pub use sources::{SourceDef, SourceReport};
pub use statistics::{StageTimes, StepStatistics};
pub use surfaces::BeltReport;
pub use tools::ToolReport;
pub use tracks::TrackReport;

use crate::coupling::Coupling;
use crate::error::{Error, ErrorKind, Result};
use crate::granular::{Bed, Particles};
use crate::id::{Arena, Id, Key, MAX_SLOTS};
use crate::math::Random;
use crate::parallel::{Memory, Pool};
use crate::power::Power;

use crate::rigid::{Body, Bond, ContactMemory, IgnoredPairs, Joint, Track};
use crate::soil::SoilDef;
use crate::solid::Solid;
use crate::terrain::{Burial, Terrain, Tool, Wheel};
use names::Names;
use probes::Probe;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU16, Ordering};

/// Machines and ground, stepped together.
///
/// Worlds are independent, and any thread may use one. A call that returns an error has changed
/// nothing, except a step that ends in [`ErrorKind::Diverged`].
pub struct World {
    state: State,
    /// Marks this world's ids.
    mark: u16,
    pool: Pool,
    /// What its steps allocate from, in real time.
    memory: Option<Memory>,
    work: step::Workspace,
    statistics: StepStatistics,
    warnings: Vec<String>,
}

/// All that affects later steps, as plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct State {
    settings: SimulationDef,
    time: f64,
    /// What rounding has dropped from `time`, so that a million steps do not drift.
    time_remainder: f64,
    diverged: bool,
    random: Random,
    names: Names,
    soils: Arena<(String, SoilDef)>,
    terrains: Arena<Terrain>,
    solids: Arena<Solid>,
    beds: Arena<Bed>,
    probes: Arena<Probe>,
    bodies: Arena<Body>,
    joints: Arena<Joint>,
    bonds: Arena<Bond>,
    rocks: Arena<rocks::Rock>,
    power: Power,
    tracks: Arena<Track>,
    couplings: BTreeMap<Key, Coupling>,
    tools: BTreeMap<Key, Tool>,
    wheels: BTreeMap<Key, Wheel>,
    cargoes: BTreeMap<Key, cargo::Cargo>,
    burials: BTreeMap<Key, Burial>,
    sources: Arena<sources::Source>,
    ignored: IgnoredPairs,
    contacts: ContactMemory,
    particles: Particles,
}

impl World {
    /// An empty world that runs on the caller's thread.
    pub fn new(settings: &SimulationDef) -> Result<Self> {
        settings.validate()?;
        let mut world = Self::around(State {
            settings: settings.clone(),
            time: settings.start_time,
            time_remainder: 0.0,
            diverged: false,
            random: Random::new(settings.seed),
            names: Names::default(),
            soils: Arena::default(),
            terrains: Arena::default(),
            solids: Arena::default(),
            beds: Arena::default(),
            probes: Arena::default(),
            bodies: Arena::default(),
            joints: Arena::default(),
            bonds: Arena::default(),
            rocks: Arena::default(),
            power: Power::default(),
            tracks: Arena::default(),
            couplings: BTreeMap::new(),
            tools: BTreeMap::new(),
            wheels: BTreeMap::new(),
            cargoes: BTreeMap::new(),
            burials: BTreeMap::new(),
            sources: Arena::default(),
            ignored: IgnoredPairs::default(),
            contacts: ContactMemory::default(),
            particles: Particles::default(),
        });
        world.take_memory()?;
        Ok(world)
    }

    fn around(state: State) -> Self {
        // The only global outside the C API. It tells worlds' ids apart, and never reaches a result.
        static WORLDS: AtomicU16 = AtomicU16::new(1);
        Self {
            state,
            mark: WORLDS.fetch_add(1, Ordering::Relaxed),
            pool: Pool::default(),
            memory: None,
            work: step::Workspace::default(),
            statistics: StepStatistics::default(),
            warnings: Vec::new(),
        }
    }

    /// What it was made with.
    pub fn settings(&self) -> &SimulationDef {
        &self.state.settings
    }

    /// The simulated time (s).
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// Sets how many threads share a step's work. Results are the same for any number.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        if threads != self.pool.threads() {
            self.pool = Pool::new(threads)?;
        }
        Ok(())
    }

    /// How many threads share a step's work.
    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// What the last call of [`Self::step`] did.
    pub fn statistics(&self) -> &StepStatistics {
        &self.statistics
    }

    /// Hands over the warnings raised since the last call. Each kind is raised once in a world.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Refuses a name that is taken or breaks the rule for names.
    pub(crate) fn check_name(&self, name: &str) -> Result<()> {
        self.state.names.check_new(name)
    }

    fn id<I: Id>(&self, key: Key) -> I {
        I::new(key, self.mark)
    }

    fn resolve<I: Id, T>(&self, id: I, arena: &Arena<T>) -> Result<Key> {
        let alive = |key| arena.get(key).map(|_| key).ok_or("it is stale: its object is gone");
        id.key(self.mark).and_then(alive).map_err(|why| {
            Error::new(ErrorKind::InvalidId, format!("is not a {} of this world: {why}", I::NOUN))
                .within(I::NOUN)
        })
    }

    fn find<I: Id>(&self, name: &str) -> Result<I> {
        self.state.names.find::<I>(name).map(|key| self.id(key))
    }
}

/// Adds `object` to `arena`, and its `name`, which the caller has checked, to `names`.
fn register<I: Id, T>(
    arena: &mut Arena<T>,
    names: &mut Names,
    name: &str,
    object: T,
) -> Result<Key> {
    if arena.room() == 0 {
        let why = format!(
            "the world has {MAX_SLOTS} objects of the kind {}, which is the limit",
            I::NOUN
        );
        return Err(Error::new(ErrorKind::Limit, why));
    }
    let key = arena.insert(object);
    if !name.is_empty() {
        names.insert::<I>(name, key);
    }
    Ok(key)
}
