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
    Sinkage,
    Slip,
}

const READINGS: [(Reading, Quantity); 5] = [
    (Reading::Speed, ("speed", 1, "m/s", "How fast the links run round")),
    (Reading::Tension, ("tension", 1, "N", "The mean pull along the links")),
    (Reading::MaxTension, ("max_tension", 1, "N", "The pull along the tightest link")),
    (Reading::Gap, ("gap", 1, "m", "The furthest that two links have come apart at a pin")),
    (Reading::Shed, ("shed", 1, "1", "1 while a wheel is outside the loop, and otherwise 0")),
];

const ON_SOIL: [(Reading, Quantity); 2] = [
    (
        Reading::Sinkage,
        ("sinkage", 1, "m", "Of its deepest link, below the ground as it was before any wheel"),
    ),
    (
        Reading::Slip,
        ("slip", 1, "1", "Its links' speed less its own over the ground, over the greater"),
    ),
];

pub(super) fn publish(table: &mut Signals, world: &World, track: TrackId) -> Result<()> {
    let name = world.track_name(track)?;
    let on_soil = world.track_wheel_report(track)?.map(|_| ON_SOIL).into_iter().flatten();
    for (reading, quantity) in READINGS.into_iter().chain(on_soil).filter(|_| !name.is_empty()) {
        table.add(name, quantity, Source::Track(track, reading));
    }
    Ok(())
}

pub(super) fn get(world: &World, track: TrackId, reading: Reading) -> Result<f64> {
    let on_soil = || world.track_wheel_report(track).map(Option::unwrap_or_default);
    let (track, bodies) = world.track_among_bodies(track)?;
    Ok(match reading {
        Reading::Speed => track.speed(bodies),
        Reading::Tension => track.tensions()[0],
        Reading::MaxTension => track.tensions()[1],
        Reading::Gap => track.gap(bodies),
        Reading::Sinkage => on_soil()?.sinkage,
        Reading::Slip => on_soil()?.slip,
        Reading::Shed => f64::from(!track.is_seated(bodies)),
    })
}
