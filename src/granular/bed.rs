//! Ground of resolved particles, in a box with a rough floor and smooth sides.

use super::contact::{Boundaries, Grain, Wall};
use super::packing::{ParticleSizes, push_apart};
use super::particles::{Particle, Particles};
use super::surface::surface;
use super::{Failure, ParticleSolver, ParticleSolverDef, Surroundings};
use crate::error::{Error, ErrorKind, Result};
use crate::heightfield::{Cell, Layout, Plane};
use crate::id::Key;
use crate::math::{Random, Vec2, Vec3};
use crate::parallel::Pool;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// Spheres can be pushed apart to about this porosity, and smooth ones settle from it to the second.
const POROSITIES: [f64; 2] = [0.43, 0.35];
/// A particle is at rest if it is slower than this share of √(g · its diameter).
const STILL: f64 = 0.03;
/// Tells the key of a bed's wall from a terrain's, a solid's and a body's.
const BED_WALL: u64 = 1 << 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bed {
    pub name: String,
    pub soil: Key,
    pub layout: Layout,
    pub position: [f64; 3],
    pub map_position: Option<[f64; 3]>,
    pub depth: f64,
    /// The least and the greatest (m).
    pub diameters: [f64; 2],
    /// By cell: the surface that it was asked for, which its floor follows, and the one that it had.
    pub level: Vec<f64>,
    pub first_heights: Vec<f64>,
    /// As it had settled.
    pub porosity: f64,
    /// Rays fall into the gaps of a surface, on the whole by this much (m).
    pub roughness: f64,
    pub lost_mass: f64,
    /// Whether it has been through a step.
    pub is_used: bool,
    /// Its surface, once that has been asked for since its particles last moved.
    #[serde(skip)]
    pub heights: OnceLock<Vec<f64>>,
}

/// A bed while it is made. Its sides have no top.
struct Mould<'a> {
    bed: &'a Bed,
    /// Over its level (m).
    lid: f64,
}

/// What a bed is made with.
pub(crate) struct Recipe<'a> {
    pub sizes: &'a ParticleSizes,
    pub porosity: f64,
    /// By the slot of their soil.
    pub grains: &'a [Grain],
    pub gravity: Vec3,
    pub solver: &'a ParticleSolverDef,
}

impl Particle {
    pub fn is_at_rest(&self, gravity: f64) -> bool {
        self.velocity.norm_squared() < STILL * STILL * 2.0 * self.radius * gravity
    }
}

impl Bed {
    /// The porosity at which it is strewn, and how deep (m). That is more than it needs, since it
    /// settles before it is struck level.
    pub fn strewing(depth: f64, sizes: &ParticleSizes, porosity: f64) -> [f64; 2] {
        let loose = porosity.max(POROSITIES[0]);
        let densest = (porosity - 0.03).max(POROSITIES[1]);
        [loose, depth * (1.0 - densest) / (1.0 - loose) + sizes.range()[1] / 2.0]
    }

    /// Its particles, at rest under their weight. `soil_at` gives the soil and its bulk density at a
    /// cell and a depth.
    pub fn fill(
        &mut self,
        recipe: &Recipe,
        soil_at: impl Fn(Cell, f64) -> (Key, f64),
        random: &mut Random,
        pool: &Pool,
    ) -> Result<Particles> {
        let [loose, depth] = Self::strewing(self.depth, recipe.sizes, recipe.porosity);
        let (lid, mut particles) = (depth - self.depth, Particles::default());
        let span = |point| [-self.depth, lid].map(|height| self.level_at(point).height + height);
        recipe.sizes.sieve().strew(self.plan(), span, loose, random, |centre, radius| {
            particles.add(Particle::new(centre, radius, 1.0, self.soil));
        });
        push_apart(&mut particles, recipe.grains, &Mould { bed: self, lid });
        let weigh = |particles: &mut Particles, porosity: f64| {
            for particle in particles.iter_mut() {
                let cell = self.layout.stencil(particle.position.xy()).nearest();
                let (soil, density) = soil_at(cell, self.depth_of(particle));
                (particle.soil, particle.mass) =
                    (soil, particle.volume() * density / (1.0 - porosity));
            }
        };
        weigh(&mut particles, recipe.porosity);
        let smooth: Vec<_> = recipe.grains.iter().map(Grain::smooth).collect();
        let careful = self.substep(recipe.solver, recipe.gravity.norm());
        // Without friction there is less to converge.
        let hasty = 2.5 * careful;
        let is_dense = |particles: &Particles| self.porosity_of(particles) <= recipe.porosity;
        self.settle(&mut particles, &Recipe { grains: &smooth, ..*recipe }, hasty, pool, is_dense)?;
        self.settle(&mut particles, recipe, careful, pool, |_| false)?;
        particles.retain(|particle| self.depth_of(particle) > 0.0);
        let porosity = self.porosity_of(&particles);
        weigh(&mut particles, porosity);
        self.settle(&mut particles, recipe, careful, pool, |_| false)?;
        self.porosity = porosity;
        self.survey(&particles);
        Ok(particles)
    }

    fn depth_of(&self, particle: &Particle) -> f64 {
        self.level_at(particle.position.xy()).height - particle.position.z
    }

    /// Between its floor and its level.
    fn porosity_of(&self, particles: &Particles) -> f64 {
        let within = particles.iter().filter(|particle| self.depth_of(particle) > 0.0);
        1.0 - within.map(Particle::volume).sum::<f64>() / (self.plan()[1].product() * self.depth)
    }

    fn survey(&mut self, particles: &Particles) {
        let heights = surface(self, particles.iter());
        let shortfall: f64 = self.level.iter().zip(&heights).map(|(level, met)| level - met).sum();
        self.roughness =
            (shortfall / heights.len() as f64).clamp(0.0, self.diameters[1] / 2.0 + self.cover());
        self.first_heights = surface(self, particles.iter());
    }

    /// By cell. `particles` are all that the world has.
    pub fn heights(&self, particles: &Particles) -> &[f64] {
        self.heights.get_or_init(|| surface(self, particles.iter()))
    }

    /// Steps `particles` until they rest, or that `is_done`.
    fn settle(
        &self,
        particles: &mut Particles,
        recipe: &Recipe,
        substep: f64,
        pool: &Pool,
        is_done: impl Fn(&Particles) -> bool,
    ) -> Result<()> {
        /// Of √(diameter / g).
        const STEP: f64 = 0.2;
        /// The share of their velocity that particles keep from step to step, so that none rings.
        const KEPT: f64 = 0.5;
        /// They rest once their mean speed is under this share of what a step of falling gives.
        const CALM: f64 = 0.004;
        let (gravity, mut solver) = (recipe.gravity.norm(), ParticleSolver::default());
        if gravity == 0.0 {
            return Ok(());
        }
        let step = STEP * (self.diameters[0] / gravity).sqrt();
        // No finer than a step needs, however weak gravity is.
        let substep = substep.max(step / 100.0);
        let settings = ParticleSolverDef { substep, ..recipe.solver.clone() };
        let mut calm_steps = 0;
        for _ in 0..40 + (4.0 * self.depth / self.diameters[0]) as usize {
            if calm_steps == 3 || is_done(particles) {
                break;
            }
            let around = Surroundings {
                gravity: recipe.gravity,
                grains: recipe.grains,
                boundaries: &Mould { bed: self, lid: f64::INFINITY },
                obstacles: &mut [],
            };
            solver.step(particles, around, &settings, pool, step).map_err(unpacked)?;
            let speeds: f64 = particles.iter().map(|particle| particle.velocity.norm()).sum();
            let is_calm = speeds <= CALM * gravity * step * particles.len() as f64;
            calm_steps = if is_calm { calm_steps + 1 } else { 0 };
            for particle in particles.iter_mut() {
                (particle.velocity, particle.spin) =
                    (particle.velocity * KEPT, particle.spin * KEPT);
            }
        }
        Ok(())
    }

    /// The longest substep (s) of a world that holds it. With a longer one, friction is left so
    /// unconverged that the bed is weaker than its triaxial test says.
    pub fn substep(&self, settings: &ParticleSolverDef, gravity: f64) -> f64 {
        /// Of √(diameter / g), for each sweep.
        const SHARE: f64 = 0.01;
        let longest = SHARE * (f64::from(settings.iterations) * self.diameters[0] / gravity).sqrt();
        settings.substep.min(longest.max(1e-5))
    }

    /// Its corner and its size.
    fn plan(&self) -> [Vec2; 2] {
        let Layout { columns, rows, cell, corner } = self.layout;
        [corner.into(), Vec2::new(columns as f64, rows as f64) * cell]
    }

    /// How far the highest centres are beneath its surface (m). That is at the tops, so that a body
    /// rests or skims on it where it would on a terrain.
    fn cover(&self) -> f64 {
        (self.diameters[0] + self.diameters[1]) / 4.0
    }

    /// That of the highest centres. Its floor is its depth beneath that.
    pub fn level_at(&self, point: Vec2) -> Plane {
        let plane = self.plane_through(&self.level, point);
        Plane { height: plane.height - self.cover(), ..plane }
    }

    pub fn plane_through(&self, heights: &[f64], point: Vec2) -> Plane {
        let stencil = self.layout.stencil(point);
        let height =
            |[column, row]: Cell| heights[row as usize * self.layout.columns + column as usize];
        stencil.plane(stencil.cells.map(height), self.layout.cell)
    }

    /// Whether a particle at `point` has fallen past it.
    pub fn is_beneath(&self, point: &Vec3) -> bool {
        point.z < self.level_at(point.xy()).height - self.depth - 2.0 * self.diameters[1]
    }

    /// Calls `found` for its floor and its sides, which end at the surface that it was given.
    pub fn touch(
        &self,
        slot: usize,
        particle: &Particle,
        grain: &Grain,
        margin: f64,
        found: &mut impl FnMut(Wall),
    ) {
        let ([corner, size], at) = (self.plan(), particle.position);
        let from_middle = (at.xy() - corner - size / 2.0).abs();
        let outside = (from_middle - size / 2.0).max();
        if outside > particle.radius || self.is_beneath(&at) {
            return;
        }
        let level = self.level_at(at.xy());
        let has_sides = at.z < level.height + self.cover() + particle.radius;
        if has_sides || outside <= 0.0 {
            self.walls(slot, (particle, grain), level, has_sides, margin, found);
        }
    }

    fn walls(
        &self,
        slot: usize,
        (particle, grain): (&Particle, &Grain),
        level: Plane,
        has_sides: bool,
        margin: f64,
        found: &mut impl FnMut(Wall),
    ) {
        let ([corner, size], at) = (self.plan(), particle.position);
        let mut meet = |side: u64, normal: Vec3, distance: f64, grain: Grain| {
            if distance - particle.radius < margin {
                let key = BED_WALL | (slot as u64) << 3 | side;
                found(Wall::still(key, normal, distance - particle.radius, grain));
            }
        };
        // No shear plane may form on the floor more easily than in the bed.
        let rough = Grain { friction: 1.0, rolling_resistance: 1.0, ..*grain };
        meet(0, level.normal, level.clearance(at.z + self.depth), rough);
        for axis in (0..2).filter(|_| has_sides) {
            let (normal, from_corner) = (Vec3::ith(axis, 1.0), at[axis] - corner[axis]);
            meet(1 + axis as u64, normal, from_corner, grain.smooth());
            meet(3 + axis as u64, -normal, size[axis] - from_corner, grain.smooth());
        }
    }
}

fn unpacked(failure: Failure) -> Error {
    match failure {
        Failure::Diverged | Failure::Crowded => {
            Error::new(ErrorKind::Diverged, "cannot be packed; raise it").within("porosity")
        }
        Failure::Unlike => {
            let why = "or grading put too many particles within reach of one another; keep the sizes closer";
            Error::new(ErrorKind::Limit, why).within("diameters")
        }
    }
}

impl Boundaries for Mould<'_> {
    fn touch(&self, particle: &Particle, grain: &Grain, margin: f64, found: &mut impl FnMut(Wall)) {
        let level = self.bed.level_at(particle.position.xy());
        self.bed.walls(0, (particle, grain), level, true, margin, found);
        let gap = -level.clearance(particle.position.z - self.lid) - particle.radius;
        if gap < margin {
            found(Wall::still(0, -level.normal, gap, grain.smooth()));
        }
    }
}
