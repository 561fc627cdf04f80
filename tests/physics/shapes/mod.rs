//! Hulls and meshes: against bodies, on terrain, and as walls for particles.

mod contacts;
mod ground;
mod walls;

use crate::rigs::meshes::*;
use crate::rigs::*;
use gault::*;

/// Level at z = 0: a box, a hull, an open sheet wound both ways, and a closed slab.
fn floors() -> [ShapeDef; 4] {
    let slab = |count| Soup::block([40.0, 40.0, 1.0], count, 6).moved([0.0, 0.0, -0.5]);
    let sheet = Soup::sheet(100, |u, v| [20.0 * u, 20.0 * v, 0.0]).flipped(3);
    let [hull, sheet, slab] = [slab(1).hull(), sheet.mesh(), slab(20).mesh()].map(ShapeDef::new);
    [block([40.0, 40.0, 1.0]).at([0.0, 0.0, -0.5]), hull, sheet, slab]
}

fn state(world: &World, body: BodyId) -> BodyState {
    world.body_state(body).unwrap()
}

/// The greatest speed of `body` over a further `duration` (m/s or rad/s).
fn unrest(world: &mut World, body: BodyId, duration: f64) -> f64 {
    let mut most = 0.0f64;
    run(world, duration, |world| {
        let state = state(world, body);
        most = most.max(norm(state.velocity)).max(norm(state.angular_velocity));
    });
    most
}
