//! The state that a long run saves as it goes, to be resumed from.

use super::folder::Folder;
use crate::failure::{Failure, Result};
use gault::{Scene, Snapshot, World};
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

pub struct Checkpoint {
    state: PathBuf,
    /// Holds the scene's checksum.
    label: PathBuf,
    checksum: String,
    /// Of the clock (s).
    interval: f64,
    last: Instant,
    is_saved: bool,
}

/// Of all but its duration, which a resumed run may change.
fn checksum(scene: &Scene) -> Result<String> {
    let mut sum = flate2::Crc::new();
    for (_, bytes) in scene.pack()? {
        let lines = bytes.split(|&byte| byte == b'\n');
        lines.filter(|line| !line.starts_with(b"duration = ")).for_each(|line| sum.update(line));
    }
    Ok(format!("{:08x}\n", sum.sum()))
}

impl Checkpoint {
    pub fn new(folder: &Folder, scene: &Scene, interval: f64) -> Result<Self> {
        let [state, label] = folder.checkpoint();
        Ok(Self {
            state,
            label,
            checksum: checksum(scene)?,
            interval,
            last: Instant::now(),
            is_saved: false,
        })
    }

    pub fn resume(&mut self) -> Result<World> {
        let refuse =
            |why: String| Failure::BadInput(format!("--resume: {}: {why}", self.state.display()));
        let bytes = fs::read(&self.state)
            .map_err(|error| refuse(format!("no state can be read: {error}")))?;
        if fs::read_to_string(&self.label).ok().as_ref() != Some(&self.checksum) {
            return Err(refuse(
                "it is of another scene; give the same file and --set, but for simulation.duration"
                    .into(),
            ));
        }
        let snapshot = Snapshot::from_bytes(&bytes).map_err(|error| refuse(error.to_string()))?;
        self.is_saved = true;
        Ok(World::from_snapshot(snapshot))
    }

    /// A run that has saved once also saves at its end, so that it can be made longer.
    pub fn is_due(&self, is_end: bool) -> bool {
        (is_end && self.is_saved) || self.last.elapsed().as_secs_f64() >= self.interval
    }

    pub fn save(&mut self, world: &World) -> Result<()> {
        gault::replace_file(&self.label, self.checksum.as_bytes())
            .map_err(|error| Failure::unwritable(&self.label, error))?;
        world.save_file(&self.state)?;
        (self.last, self.is_saved) = (Instant::now(), true);
        Ok(())
    }
}
