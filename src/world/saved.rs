//! Saving a world and going back to it.

use super::{State, StepStatistics, World};
use crate::codec;
use crate::error::Result;
use std::path::Path;

/// A world's whole state, in memory. Quicker to take and to restore than its bytes.
#[derive(Clone, Debug)]
pub struct Snapshot(State);

impl Snapshot {
    /// The state in gault's stored format, which later releases keep opening.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::encode(&self.0)
    }

    /// Reads what [`Self::to_bytes`] or [`World::save`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        codec::decode(bytes).map(Self)
    }

    /// Reads what [`World::save_file`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        codec::read(path.as_ref()).map(Self)
    }
}

impl World {
    /// Everything that affects later steps, objects and warm starts included.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.state.clone())
    }

    /// [`Self::snapshot`] as bytes.
    pub fn save(&self) -> Vec<u8> {
        codec::encode(&self.state)
    }

    /// [`Self::save`] to a file. However the process ends, that is the old file or the whole new one.
    pub fn save_file(&self, path: impl AsRef<Path>) -> Result<()> {
        codec::write(path.as_ref(), &self.save())
    }

    /// A new world, on one thread, that continues from `snapshot`. Look its ids up by name.
    pub fn from_snapshot(snapshot: Snapshot) -> Self {
        let mut world = Self::around(snapshot.0);
        world.state.terrains.values_mut().for_each(|terrain| terrain.columns.renew(0));
        world.take_memory_or_warn();
        world
    }

    /// Becomes the world of `snapshot`, and continues as that one did, bit for bit.
    ///
    /// The number of threads stays. Ids of objects that are in the snapshot stay valid, and all
    /// heights count as changed.
    pub fn restore_snapshot(&mut self, snapshot: Snapshot) {
        let old = std::mem::replace(&mut self.state, snapshot.0);
        let new = &mut self.state;
        new.soils.succeed(&old.soils);
        new.terrains.succeed(&old.terrains);
        new.solids.succeed(&old.solids);
        new.beds.succeed(&old.beds);
        new.sources.succeed(&old.sources);
        new.probes.succeed(&old.probes);
        new.bodies.succeed(&old.bodies);
        new.joints.succeed(&old.joints);
        new.bonds.succeed(&old.bonds);
        new.rocks.succeed(&old.rocks);
        new.power.parts.succeed(&old.power.parts);
        new.tracks.succeed(&old.tracks);
        let revision = old.terrains.values().map(|terrain| terrain.columns.revision()).max();
        new.terrains.values_mut().for_each(|terrain| terrain.columns.renew(revision.unwrap_or(0)));
        self.statistics = StepStatistics::default();
        self.work.islands.forget_ground();
        self.work.halt = None;
        self.take_memory_or_warn();
    }

    /// [`Self::restore_snapshot`] from the bytes of [`Self::save`].
    pub fn restore(&mut self, state: &[u8]) -> Result<()> {
        self.restore_snapshot(Snapshot::from_bytes(state)?);
        Ok(())
    }
}
