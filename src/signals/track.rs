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
    Gap,
    Shed,
}

const READINGS: [(Reading, Quantity); 5] = [
    (Reading::Speed, ("speed", 1, "m/s", "How fast the links run round")),
    (Reading::Tension, ("tension", 1, "N", "The mean pull along the links")),
    (Reading::MaxTension, ("max_tension", 1, "N", "The pull along the tightest link")),
    (Reading::Gap, ("gap", 1, "m", "The furthest that two links have come apart at a pin")),
    (Reading::Shed, ("shed", 1, "1", "1 while a wheel is outside the loop, and otherwise 0")),
];

pub(super) fn publish(table: &mut Signals, world: &World, track: TrackId) -> Result<()> {
    let (name, _) = world.track(track)?;
    for (reading, quantity) in READINGS.into_iter().filter(|_| !name.is_empty()) {
        table.add(name, quantity, Source::Track(track, reading));
    }
    Ok(())
}

pub(super) fn get(world: &World, track: TrackId, reading: Reading) -> Result<f64> {
    let (track, bodies) = world.track_among_bodies(track)?;
    Ok(match reading {
        Reading::Speed => track.speed(bodies),
        Reading::Tension => track.tensions()[0],
        Reading::MaxTension => track.tensions()[1],
        Reading::Gap => track.gap(bodies),
        Reading::Shed => f64::from(!track.is_seated(bodies)),
    })
}
