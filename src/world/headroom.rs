//! Asking the system ahead for the memory that a world grows into, since running out aborts.

use super::State;
use crate::error::can_afford;
use crate::granular::PARTICLE_BYTES;

/// It asks for this many bytes, and this share of what the world has.
const AHEAD: (f64, f64) = (32e6, 0.25);

#[derive(Default)]
pub(super) struct Headroom {
    /// The size up to which it need not ask again.
    granted: f64,
}

impl Headroom {
    /// Whether there is room for `state` to go on growing.
    pub fn remains(&mut self, state: &State) -> bool {
        let ground: usize = state.terrains.values().map(|terrain| terrain.columns.bytes()).sum();
        let size = ground as f64 + PARTICLE_BYTES * state.particles.len() as f64;
        if size > self.granted.max(AHEAD.0) {
            let ahead = AHEAD.0 + AHEAD.1 * size;
            if !can_afford(ahead) {
                return false;
            }
            // The sizes are estimates, and a buffer that grows is held twice for a moment.
            self.granted = size + ahead / 8.0;
        }
        true
    }
}
