//! Terrains, solids and bodies as the walls of the particles' solve.

use super::State;
use crate::geometry::PlacedShape;
use crate::granular::{Boundaries, Grain, Obstacle, Particle, ParticleSolver, Surroundings, Wall};
use crate::id::{Arena, Key};
use crate::math::{Bounds, Load, Twist, Vec3};
use crate::parallel::Pool;
use crate::rigid::{Body, Contacts};
use crate::soil::SoilDef;
use crate::solid::Solid;
use crate::terrain::Terrain;

/// Tells the key of a solid's wall from a terrain's and a body's.
const SOLID_WALL: u64 = 1 << 31;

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
    soils: &'a Arena<(String, SoilDef)>,
    bodies: &'a Arena<Body>,
    shapes: &'a [NearShape],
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
        for (key, terrain) in self.terrains.iter() {
            terrain
                .wall(key.slot() as u64, particle, grain, margin)
                .into_iter()
                .for_each(&mut *found);
        }
        for (key, _) in self.solids.iter() {
            self.top_of(key, particle, grain, margin).into_iter().for_each(&mut *found);
        }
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
                found(Wall {
                    key: near.key | u64::from(facing) << 24,
                    normal,
                    gap: distance - particle.radius,
                    velocity,
                    spin: near.twist.angular,
                    grain,
                    obstacle,
                });
            });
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
}

impl ParticleStage {
    /// Returns the number of contacts, or `None` if the solve diverged.
    pub fn step(&mut self, state: &mut State, pool: &Pool, step: f64) -> Option<usize> {
        self.gather(state, step);
        let around = Surroundings {
            gravity: state.settings.gravity.into(),
            grains: &self.grains,
            boundaries: &Walls {
                terrains: &state.terrains,
                solids: &state.solids,
                soils: &state.soils,
                bodies: &state.bodies,
                shapes: &self.shapes,
            },
            obstacles: &mut self.obstacles,
        };
        self.solver.step(&mut state.particles, around, &state.settings.particles, pool, step)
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
            self.obstacles.push(Obstacle::new(
                body.origin() + offset,
                body.mobility(),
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
