//! Soil that rides in bodies. Once it lies still in one it is **parked**: its particles leave the
//! solve and weigh on the body as one piece, until something could disturb them.

mod parking;
mod steadying;
mod waking;

use super::{State, World};
use crate::error::Result;
use crate::granular::{Particle, Stowed, Support};
use crate::id::{BodyId, Key};
use crate::math::{Bounds, Vec3, to_local};
use crate::rigid::{Ballast, Heap, Passenger, Steadier};
use crate::solver::Problem;
use crate::terrain::Tool;
use serde::{Deserialize, Serialize};

/// A particle lies still if it moves in its body at less than this share of √(g · its width).
const STILL: f64 = 0.03;
/// A load lies still if those that do not have under this share of the energy that it would have at
/// that speed. So a crumb that rattles beneath it does not keep it awake.
const RATTLE: f64 = 1e-3;
/// A load is disturbed once its body has tilted by the first of these, or has sped up or turned
/// enough to lean its weight by the second. As cosines of 4° and 12°.
const LEANING: [f64; 2] = [0.9976, 0.978];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cargo {
    /// The particles that are awake on the body.
    loose: Heap,
    /// The part of them that other bodies touch too (kg).
    shared: f64,
    /// The mass of those that slip, each by the square of its speed over [`STILL`].
    #[serde(skip)]
    slipping: f64,
    /// What the steadier allows for: those, or a bucket's load that something else touches too.
    borne: Heap,
    steadier: Option<Steadier>,
    /// For how long they have all lain still (s), and the way down in the body at the start of that.
    still_time: f64,
    down: Vec3,
    parked: Option<Parked>,
}

/// All in its body's frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parked {
    particles: Stowed,
    heap: Heap,
    corners: [Vec3; 2],
    ballast: Ballast,
    passengers: Vec<Passenger>,
}

impl Cargo {
    fn parked_mass(&self) -> f64 {
        self.parked.as_ref().map_or(0.0, |parked| parked.heap.mass)
    }
}

impl World {
    /// The soil that a body carries, or that a blade pushes (kg).
    pub fn body_payload(&self, body: BodyId) -> Result<f64> {
        let key = self.body_key(body)?;
        let (tool, cargo) = (self.state.tools.get(&key), self.state.cargoes.get(&key));
        let (loose, parked) =
            cargo.map_or((0.0, 0.0), |cargo| (cargo.loose.mass, cargo.parked_mass()));
        // A bucket knows what is in it, but not of a clod that hangs over its side.
        let with_tool = |tool: &Tool| {
            if tool.is_bucket() {
                tool.payload.max(loose - cargo.map_or(0.0, |cargo| cargo.shared))
            } else {
                tool.payload + loose
            }
        };
        Ok(parked + tool.map_or(loose, with_tool))
    }
}

fn local_bounds(points: impl Iterator<Item = (Vec3, f64)>) -> Option<Bounds> {
    points.map(|(at, radius)| Bounds::around(at, Vec3::repeat(radius))).reduce(|a, b| a.joined(&b))
}

impl State {
    pub(super) fn parked_count(&self) -> usize {
        self.cargoes.values().flat_map(|cargo| &cargo.parked).map(|it| it.particles.len()).sum()
    }

    /// Awake or parked, in the world.
    pub(super) fn all_particles(&self) -> impl Iterator<Item = Particle> {
        let parked = self.cargoes.iter().flat_map(|(key, cargo)| {
            let body = &self.bodies[*key];
            let particles = cargo.parked.iter().flat_map(|parked| parked.particles.iter());
            particles.map(move |particle| particle.carried_by(&body.pose, &body.twist))
        });
        self.particles.iter().copied().chain(parked)
    }

    /// `supports` are beside the particles, and name bodies by their order.
    pub(super) fn weigh_cargoes(&mut self, supports: &[Support], order: &[Key], step: f64) {
        for cargo in self.cargoes.values_mut() {
            (cargo.loose, cargo.shared, cargo.slipping) = Default::default();
            cargo.still_time += step;
        }
        let gravity = Vec3::from(self.settings.gravity);
        for (particle, support) in self.particles.iter().zip(supports) {
            let (Support::Body(place) | Support::Bodies(place)) = *support else { continue };
            let (body, cargo) =
                (&self.bodies[order[place]], self.cargoes.entry(order[place]).or_default());
            cargo.loose.add(particle.mass, &to_local(&body.pose, &particle.position));
            let slip = (particle.velocity - body.velocity_at(&particle.position)).norm_squared();
            let still = STILL * STILL * 2.0 * particle.radius * gravity.norm();
            cargo.shared += if *support == Support::Body(place) { 0.0 } else { particle.mass };
            cargo.slipping += if slip < still { 0.0 } else { particle.mass * slip / still };
            if !particle.settles {
                cargo.still_time = 0.0;
            }
        }
        for cargo in self.cargoes.values_mut() {
            let is_still = cargo.slipping < RATTLE * cargo.loose.mass;
            cargo.still_time = if is_still { cargo.still_time } else { 0.0 };
        }
    }

    pub(super) fn add_cargo_rows(&mut self, problem: &mut Problem, step: f64) {
        for (key, cargo) in &mut self.cargoes {
            if let Some(steadier) = &mut cargo.steadier {
                steadier.add_rows(problem, &self.bodies[*key], &cargo.borne, step);
            }
            if let Some(Parked { heap, ballast, passengers, .. }) = &mut cargo.parked {
                for passenger in passengers {
                    passenger.add_rows(problem, &self.bodies[passenger.body], &self.bodies[*key]);
                }
                ballast.add_rows(
                    problem,
                    &self.bodies[*key],
                    heap,
                    &self.settings.gravity.into(),
                    step,
                );
            }
        }
    }

    pub(super) fn take_cargo_solution(&mut self, problem: &Problem, step: f64) {
        for (key, cargo) in &mut self.cargoes {
            cargo.steadier.iter_mut().for_each(|it| it.take_solution(&self.bodies[*key]));
            if let Some(parked) = &mut cargo.parked {
                parked
                    .passengers
                    .iter_mut()
                    .for_each(|it| it.take_solution(problem, &mut self.bodies, *key));
                parked.ballast.take_solution(problem, &mut self.bodies[*key], step);
            }
        }
    }
}
