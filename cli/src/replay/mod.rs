//! `report.html`: a replay and plots of a run, in one file of bounded size.
//!
//! The page carries the viewer in `web/` and named sections of compressed data. Each section's
//! writer here has a reader of the same name in `web/data.js`.

mod bytes;
mod ground;
mod meshes;
mod page;
mod particles;
mod poses;
mod reel;
mod shapes;
mod solids;
#[cfg(test)]
mod tests;
mod traces;

use crate::failure::{Failure, Result};
use crate::packing::compress;
use crate::report::History;
use bytes::Bytes;
use gault::{Motion, World};
use ground::Ground;
use particles::Particles;
use poses::Poses;
use serde_json::json;
use shapes::Shapes;
use solids::Solids;
use std::path::Path;
use traces::Traces;

/// Of all sections, compressed. As text they take a third more, which stays under 20 MB.
const BUDGET: usize = 14_500_000;
/// A replay has this many frames a second, or as many as a minute has if the run is shorter.
const FRAME_RATE: f64 = 60.0;
const MAX_NOTES: usize = 50;

/// A section that can give up detail in time to fit.
trait Stream {
    fn encode(&self) -> Bytes;

    /// About halves it. False if it has nothing more to give up.
    fn thin(&mut self) -> bool;
}

/// What the page says about the run.
pub struct Caption<'a> {
    pub scene: &'a Path,
    /// How fast it went, or why it stopped.
    pub outcome: std::result::Result<String, &'a str>,
}

pub struct Replay {
    /// The page's positions are from here, so that single precision does on a map.
    origin: [f64; 3],
    /// Of the first and the latest frame. The page's times are from the first.
    times: [f64; 2],
    steps: u64,
    steps_per_frame: u64,
    shapes: Shapes,
    poses: Poses,
    particles: Particles,
    ground: Ground,
    solids: Solids,
    notes: Vec<String>,
}

impl Replay {
    /// For a run of `steps` steps.
    pub fn new(world: &World, steps: u64) -> Result<Self> {
        let origin = origin(world)?;
        let shapes = Shapes::of(world, origin)?;
        let at_frame_rate = (1.0 / (FRAME_RATE * world.settings().step)).round() as u64;
        Ok(Self {
            origin,
            times: [world.time(); 2],
            steps,
            steps_per_frame: at_frame_rate.min(steps.div_ceil(60 * FRAME_RATE as u64)).max(1),
            poses: Poses::new(&shapes, origin),
            shapes,
            particles: Particles::new(origin),
            ground: Ground::new(world)?,
            solids: Solids::new(world, origin)?,
            notes: Vec::new(),
        })
    }

    pub fn record(&mut self, world: &World, steps_done: u64) -> Result<()> {
        if steps_done.is_multiple_of(self.steps_per_frame) || steps_done == self.steps {
            self.times[1] = world.time();
            let time = self.times[1] - self.times[0];
            self.poses.record(world, time)?;
            self.particles.record(world, time);
            self.ground.record(world, time, &self.shapes.moving)?;
            self.solids.record(world, time)?;
        }
        Ok(())
    }

    /// Adds a warning to the page.
    pub fn note(&mut self, note: &str) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push(note.into());
        }
    }

    /// Reads only what never changes of `world`, which may have diverged. It may thin `history`.
    pub fn write(
        mut self,
        world: &World,
        history: &mut History,
        caption: &Caption,
        path: &Path,
    ) -> Result<()> {
        let (relief, mut changes) = self.ground.finish(world, self.origin)?;
        let duration = self.times[1].max(history.times[1]) - self.times[0];
        let mut traces = Traces { history, step: world.settings().step };
        self.notes.extend(self.shapes.notes);
        self.notes.extend(
            self.particles.note().into_iter().chain(self.solids.note()).chain(traces.note()),
        );
        let header = json!({
            "scene": caption.scene.file_name().unwrap_or_default().to_string_lossy(),
            "version": gault::VERSION,
            "summary": caption.outcome.as_ref().ok(),
            "failure": caption.outcome.as_ref().err(),
            "notes": self.notes,
            "start": self.times[0],
            "duration": duration,
            "origin": self.origin,
            "bodies": self.shapes.bodies,
            "fields": changes.fields(),
            "channels": self.solids.channels(),
            "signals": traces.names(),
        });
        let mut sections = vec![
            ("header", compress(header.to_string().as_bytes())),
            ("shapes", compress(&self.shapes.bytes.0)),
            ("relief", compress(&relief.0)),
            ("lattices", compress(&self.solids.lattices.0)),
        ];
        let fixed: usize = sections.iter().map(|(_, bytes)| bytes.len()).sum();
        let streams: [&mut dyn Stream; 5] =
            [&mut self.poses, &mut self.particles, &mut changes, &mut self.solids, &mut traces];
        let fitted = fit(streams, BUDGET.saturating_sub(fixed));
        sections
            .extend(["poses", "particles", "changes", "solids", "traces"].into_iter().zip(fitted));
        page::write(&sections, path).map_err(|error| Failure::unwritable(path, error))
    }
}

/// Where the action starts.
fn origin(world: &World) -> Result<[f64; 3]> {
    let moves = |body| world.body_motion(body).is_ok_and(|motion| motion != Motion::Static);
    let moving = world.body_states().find(|&(body, _)| moves(body));
    let ground = crate::surface::Ground::all(world).next().map(|it| it.info(world)).transpose()?;
    Ok((moving.map(|(_, state)| state.position))
        .or_else(|| world.particles().next().map(|particle| particle.position))
        .or(ground.map(|ground| ground.position))
        .or_else(|| world.body_states().next().map(|(_, state)| state.position))
        .unwrap_or_default())
}

fn from_origin(point: [f64; 3], origin: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| point[axis] - origin[axis])
}

/// Compresses the streams, and thins the largest until together they fit in `budget`.
fn fit<const N: usize>(streams: [&mut dyn Stream; N], budget: usize) -> [Vec<u8>; N] {
    let mut packed = streams.each_ref().map(|stream| compress(&stream.encode().0));
    let mut open: Vec<_> = (0..N).collect();
    while packed.iter().map(Vec::len).sum::<usize>() > budget {
        open.sort_by_key(|&index| packed[index].len());
        let Some(largest) = open.pop() else { break };
        if streams[largest].thin() {
            packed[largest] = compress(&streams[largest].encode().0);
            open.push(largest);
        }
    }
    packed
}
