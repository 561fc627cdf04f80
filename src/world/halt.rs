//! Why a world cannot go on. Part of the step has been taken, so only a restored state can.

use super::State;
use crate::error::{Error, ErrorKind};
use crate::granular::Failure;
use crate::id::Key;
use crate::terrain::Terrain;

#[derive(Clone, Copy)]
pub(super) enum Halt {
    Diverged,
    /// Two of the bodies that have too many contacts.
    Bodies([Key; 2]),
    Particles(Failure),
    /// That of implicit solids is too large.
    Matrix,
    /// A body that works too many of a terrain's.
    Columns(Key),
    Memory,
}

impl Halt {
    /// Once `body` has worked `terrain`.
    pub fn if_overrun(terrain: &Terrain, body: Key) -> Result<(), Self> {
        if terrain.is_overrun() { Err(Self::Columns(body)) } else { Ok(()) }
    }
}

impl State {
    /// A track's links have its name.
    fn name_of(&self, key: Key) -> &str {
        let body = &self.bodies[key];
        body.track.filter(|_| body.name.is_empty()).map_or(&body.name, |it| &self.tracks[it].name)
    }

    pub(super) fn explain(&self, halt: Halt) -> Error {
        let cause = match halt {
            Halt::Diverged | Halt::Particles(Failure::Diverged) => {
                let why = format!(
                    "the simulation diverged in the step from {} s; restore a saved state, and check masses, speeds and overlaps",
                    self.time
                );
                return Error::new(ErrorKind::Diverged, why);
            }
            Halt::Bodies(keys) => {
                let [first, second] = keys.map(|key| self.name_of(key));
                format!(
                    "bodies such as {first:?} and {second:?} overlap past the limit on contacts; check their positions, sizes and speeds"
                )
            }
            Halt::Particles(Failure::Crowded) => {
                "particles overlap each other or bodies past the limit on contacts; check their positions and speeds".into()
            }
            Halt::Particles(Failure::Unlike) => {
                "the particles within reach of one another are past the limit; keep their sizes closer, and their blocks apart".into()
            }
            Halt::Columns(key) => format!(
                "body {:?} works more cells of a terrain than the limit, or than there is memory for; check its size and speed, or use a larger cell",
                self.name_of(key)
            ),
            Halt::Memory => {
                "the system has no memory for more worked ground or particles; use a larger cell, or lower simulation.particles.max_count".into()
            }
            Halt::Matrix => {
                "the matrix of the implicit solids and the bodies is past the limit, or the system cannot give its memory; use a larger spacing, or the fast method".into()
            }
        };
        let why = format!("the simulation stopped in the step from {} s: {cause}", self.time);
        Error::new(ErrorKind::Diverged, why)
    }
}
