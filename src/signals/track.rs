//! The signals of tracks.

use super::{Quantity, Signals, Source};
use crate::error::Result;
use crate::id::TrackId;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Speed,
    Tension,
    MaxTension,
}

const READINGS: [(Reading, Quantity); 3] = [
    (Reading::Speed, ("speed", 1, "m/s", "How fast the links run round")),
    (Reading::Tension, ("tension", 1, "N", "The mean pull along the links")),
    (Reading::MaxTension, ("max_tension", 1, "N", "The pull along the tightest link")),
];

pub(super) fn publish(table: &mut Signals, world: &World, track: TrackId) -> Result<()> {
    let (name, _) = world.track(track)?;
    for (reading, quantity) in READINGS.into_iter().filter(|_| !name.is_empty()) {
        table.add(name, quantity, Source::Track(track, reading));
    }
    Ok(())
}

pub(super) fn get(world: &World, track: TrackId, reading: Reading) -> Result<f64> {
    Ok(match reading {
        Reading::Speed => world.track_speed(track)?,
        Reading::Tension => world.track_of(track)?.tensions()[0],
        Reading::MaxTension => world.track_of(track)?.tensions()[1],
    })
}
