//! Terrains, solids and bodies as the walls of the particles' solve.

use super::State;
use crate::geometry::PlacedShape;
use crate::granular::{
    Bed, Boundaries, Failure, Grain, Obstacle, Particle, ParticleSolver, Support, Surroundings,
    Wall,
};
use crate::id::{Arena, Key};
use crate::math::{Bounds, Load, Twist, Vec3};
use crate::parallel::Pool;
use crate::rigid::{Body, Contacts, Motion};
use crate::soil::SoilDef;
use crate::solid::Solid;
use crate::terrain::Terrain;

/// Tells the key of a solid's wall from a terrain's and a body's.
const SOLID_WALL: u64 = 1 << 31;

/// A body's wall whose normal rises by more than this is a floor.
const FLOOR: f64 = 0.9;

/// A body's shape that particles may reach in this step.
struct NearShape {
    body: Key,
    /// Unique among all walls.
    key: u64,
    shape: PlacedShape,
    /// How far it can move, and its bounds grown by that.
    travel: f64,
    bounds: Bounds,
    origin: Vec3,
    twist: Twist,
    friction: f64,
    adhesion: f64,
    obstacle: usize,
}

struct Walls<'a> {
    terrains: &'a Arena<Terrain>,
    solids: &'a Arena<Solid>,
    beds: &'a Arena<Bed>,
    soils: &'a Arena<(String, SoilDef)>,
    bodies: &'a Arena<Body>,
    shapes: &'a [NearShape],
    /// The bodies, in their order.
    keys: &'a [Key],
}

impl Walls<'_> {
    /// A solid's top, as a bed that bears `particle` and does not feel it.
    fn top_of(&self, key: Key, particle: &Particle, grain: &Grain, margin: f64) -> Option<Wall> {
        let solid = &self.solids[key];
        let plane = solid.plane_at(particle.position.xy())?;
        let gap = plane.clearance(particle.position.z) - particle.radius;
        let is_underneath = if solid.is_ground() {
            particle.position.z < solid.bottom() - particle.radius
        } else {
            gap < -2.0 * particle.radius - solid.spacing
        };
        (gap < margin && !is_underneath).then(|| {
            let soil = &self.soils[solid.soil].1;
            Wall::bed(SOLID_WALL | key.slot() as u64, plane.normal, gap, grain, soil)
        })
    }
}

impl Boundaries for Walls<'_> {
    fn touch(&self, particle: &Particle, grain: &Grain, margin: f64, found: &mut impl FnMut(Wall)) {
        for (key, _) in self.solids.iter() {
            self.top_of(key, particle, grain, margin).into_iter().for_each(&mut *found);
        }
        for (key, bed) in self.beds.iter() {
            bed.touch(key.slot(), particle, grain, margin, found);
        }
        let mut floor = f64::MAX;
        let reach = Bounds::around(particle.position, Vec3::repeat(particle.radius + margin));
        for near in self.shapes.iter().filter(|near| near.bounds.overlaps(&reach)) {
            let range = particle.radius + margin + near.travel;
            near.shape.walls_near(&particle.position, range, |facing, distance, normal| {
                let mut grain = *grain;
                (grain.friction, grain.cohesion) = (near.friction, near.adhesion);
                let velocity =
                    near.twist.at(&(particle.position - normal * distance - near.origin))
                        + self.bodies[near.body].belt_velocity(&normal);
                let obstacle = (particle.carrier != Some(near.body)).then_some(near.obstacle);
                // A tool feels a rock through the soil between them.
                let body = &self.bodies[near.body];
                let is_loose = obstacle.is_some() && body.mass.is_some() && !body.is_jointed;
                let pusher = particle
                    .carrier
                    .filter(|_| is_loose)
                    .and_then(|tool| self.keys.binary_search(&tool).ok());
                if obstacle.is_some() && normal.z > FLOOR {
                    floor = floor.min(distance - particle.radius);
                }
                found(Wall {
                    key: near.key | u64::from(facing) << 24,
                    normal,
                    gap: distance - particle.radius,
                    velocity,
                    spin: near.twist.angular,
                    grain,
                    obstacle,
                    pusher,
                });
            });
        }
        // A thin floor that lies on the ground is pressed a little into it.
        let is_open = |ground: &Wall| ground.gap + particle.radius / 2.0 < floor;
        for (key, terrain) in self.terrains.iter() {
            terrain
                .wall(key.slot() as u64, particle, grain, margin)
                .filter(is_open)
                .into_iter()
                .for_each(&mut *found);
        }
    }
}

/// The particles' part of a step, and its buffers.
#[derive(Default)]
pub(super) struct ParticleStage {
    solver: ParticleSolver,
    grains: Vec<Grain>,
    shapes: Vec<NearShape>,
    /// One for each body, in the bodies' order; none if there are no particles.
    obstacles: Vec<Obstacle>,
    bodies: Vec<Key>,
    supports: Vec<Support>,
}

impl ParticleStage {
    /// Returns the number of contacts.
    pub fn step(&mut self, state: &mut State, pool: &Pool, step: f64) -> Result<usize, Failure> {
        self.gather(state, step);
        let settings = state.particle_settings();
        let around = Surroundings {
            gravity: state.settings.gravity.into(),
            grains: &self.grains,
            boundaries: &Walls {
                terrains: &state.terrains,
                solids: &state.solids,
                beds: &state.beds,
                soils: &state.soils,
                bodies: &state.bodies,
                shapes: &self.shapes,
                keys: &self.bodies,
            },
            obstacles: &mut self.obstacles,
        };
        self.solver.step(&mut state.particles, around, &settings, pool, step)
    }

    /// What the last step took (s), once it had its contacts.
    pub fn solving_time(&self) -> f64 {
        self.solver.solving_time
    }

    pub fn has_narrowed(&self) -> bool {
        self.solver.has_narrowed()
    }

    /// Finds what lies on each body, and parks what has come to rest.
    pub fn load_bodies(&mut self, state: &mut State, step: f64) {
        self.supports.clear();
        self.solver.mark_floored(&mut state.particles, FLOOR);
        let mut touched = self.solver.touched().filter(|_| !state.particles.is_empty()).peekable();
        // Free particles on a static body are a bed in its box, and no load.
        let is_loaded = touched.peek().is_some()
            && (state.particles.iter().any(|particle| particle.settles)
                || touched
                    .any(|(place, _)| state.bodies[self.bodies[place]].motion != Motion::Static));
        drop(touched);
        if is_loaded {
            self.supports.extend(self.solver.supports(&state.particles));
        }
        let touched = self.solver.touched().filter(|_| is_loaded);
        let pushing = touched.filter(|&(_, slot)| {
            matches!(self.supports[slot], Support::Ground | Support::Bodies(_))
        });
        state.weigh_cargoes(&self.supports, &self.bodies, step);
        state.steady_carriers(pushing.map(|(place, _)| self.bodies[place]), step);
        state.park_cargo(&self.supports, &self.bodies, self.solver.touched(), step);
    }

    /// What the particles gave the body that comes `index`th, about its `origin`.
    pub fn impulse_on(&self, index: usize, origin: &Vec3) -> Load {
        self.obstacles.get(index).map_or_else(Load::default, |obstacle| {
            obstacle.impulse.moved(&(origin - obstacle.center))
        })
    }

    fn gather(&mut self, state: &State, step: f64) {
        self.shapes.clear();
        self.obstacles.clear();
        self.bodies.clear();
        let reach = |particle: &Particle| {
            let half = 2.0 * particle.radius + particle.velocity.abs().sum() * step;
            Bounds::around(particle.position, Vec3::repeat(half))
        };
        let Some(all) = state.particles.iter().map(reach).reduce(|a, b| a.joined(&b)) else {
            return;
        };
        // Soils are never removed, so their order is that of their slots.
        self.grains.clear();
        self.grains.extend(state.soils.values().map(|(_, soil)| Grain::new(&soil.particle)));
        for (obstacle, (key, body)) in state.bodies.iter().enumerate() {
            let offset = body.center_offset();
            self.bodies.push(key);
            self.obstacles.push(Obstacle::new(
                body.origin() + offset,
                body.particle_mobility(),
                body.particle_load.moved(&offset),
            ));
            for (index, shape) in body.world_shapes().enumerate() {
                let travel = Contacts::margin(body, &shape, &Vec3::zeros(), step);
                let bounds = shape.bounds().grown(travel);
                if bounds.overlaps(&all) && !body.filter.ignore_soil {
                    self.shapes.push(NearShape {
                        body: key,
                        key: (key.slot() as u64 + 1) << 32 | index as u64,
                        shape,
                        travel,
                        bounds,
                        origin: body.origin(),
                        twist: body.twist,
                        friction: body.friction,
                        adhesion: state.tools.get(&key).map_or(0.0, |tool| tool.def.adhesion),
                        obstacle,
                    });
                }
            }
        }
    }
}
