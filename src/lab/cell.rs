//! A cubic sample between six smooth walls, without gravity.
//!
//! A wall is either driven, or is a heavy plate that a constant stress pushes. The particles' solve
//! moves such a plate with the grains, so it is a servo that needs no gain.

use super::triaxial::{TriaxialDef, TriaxialPoint};
use crate::granular::{
    Boundaries, Grain, Obstacle, Particle, ParticleSolver, ParticleSolverDef, Particles,
    Surroundings, Wall, push_apart,
};
use crate::id::Key;
use crate::math::{Load, Mat3, Random, Vec2, Vec3};
use crate::parallel::Pool;
use crate::soil::ParticleMaterial;

/// Of the time in which the confinement on a grain would move it by about its width.
const SUBSTEP: f64 = 0.02;
const SUBSTEPS: f64 = 20.0;
/// A plate's mass over the sample's.
const PLATE: f64 = 0.3;
const AXIAL: usize = 2;

/// Each wall's distance from the middle (m) and its speed outwards. Walls 0 and 1 face along x.
#[derive(Clone, Copy)]
struct Walls {
    distances: [f64; 6],
    speeds: [f64; 6],
}

fn outward(wall: usize) -> Vec3 {
    Vec3::ith(wall / 2, [1.0, -1.0][wall % 2])
}

impl Walls {
    fn sides(&self) -> Vec3 {
        Vec3::from_fn(|axis, _| self.distances[2 * axis] + self.distances[2 * axis + 1])
    }

    fn sides_rate(&self) -> Vec3 {
        Vec3::from_fn(|axis, _| self.speeds[2 * axis] + self.speeds[2 * axis + 1])
    }

    fn area(&self, wall: usize) -> f64 {
        self.sides().product() / self.sides()[wall / 2]
    }
}

impl Boundaries for Walls {
    fn touch(&self, particle: &Particle, grain: &Grain, margin: f64, found: &mut impl FnMut(Wall)) {
        for wall in 0..6 {
            let gap =
                self.distances[wall] - outward(wall).dot(&particle.position) - particle.radius;
            if gap < margin {
                found(Wall {
                    velocity: outward(wall) * self.speeds[wall],
                    obstacle: Some(wall),
                    ..Wall::still(wall as u64, -outward(wall), gap, grain.smooth())
                });
            }
        }
    }
}

pub(super) struct Cell {
    particles: Particles,
    solver: ParticleSolver,
    settings: ParticleSolverDef,
    grain: Grain,
    walls: Walls,
    confinement: f64,
    plate_mass: f64,
    /// On each wall in the last step (Pa).
    stresses: [f64; 6],
}

impl Cell {
    pub fn new(
        material: &ParticleMaterial,
        def: &TriaxialDef,
        confinement: f64,
        seed: u64,
    ) -> Self {
        let (grain, half) = (Grain::new(material), def.width / 2.0);
        let walls = Walls { distances: [half; 6], speeds: [0.0; 6] };
        let mut particles = Particles::default();
        let plan = [Vec2::repeat(-half), Vec2::repeat(def.width)];
        def.sizes.sieve().strew(
            plan,
            |_| [-half, half],
            def.porosity,
            &mut Random::new(seed),
            |at, radius| {
                particles.add(Particle::new(at, radius, material.density, Key::FIRST));
            },
        );
        push_apart(&mut particles, &[grain], &walls);
        let time =
            def.sizes.range()[0] * (material.density / (confinement + material.cohesion)).sqrt();
        Self {
            plate_mass: PLATE * particles.iter().map(|it| it.mass).sum::<f64>(),
            particles,
            solver: ParticleSolver::default(),
            settings: ParticleSolverDef {
                substep: SUBSTEP * time * def.substep_scale,
                ..ParticleSolverDef::default()
            },
            grain,
            walls,
            confinement,
            stresses: [0.0; 6],
        }
    }

    /// Presses it from all sides until it is at rest. `None` if the solve diverged.
    pub fn consolidate(&mut self, speed: f64) -> Option<()> {
        const MOST_STEPS: usize = 200;
        let mut calm = 0;
        for _ in 0..MOST_STEPS {
            // A blow would pack it tighter than the confinement does.
            self.walls.speeds = self.walls.speeds.map(|it| it.clamp(-speed, speed));
            self.step(None)?;
            let is_loaded =
                self.stresses.iter().all(|it| (it / self.confinement - 1.0).abs() < 0.01);
            let is_still = self.walls.sides_rate().abs().max() < 0.01 * speed;
            calm = if is_loaded && is_still { calm + 1 } else { 0 };
            if calm == 10 {
                break;
            }
        }
        Some(())
    }

    pub fn porosity(&self) -> f64 {
        1.0 - self.particles.iter().map(Particle::volume).sum::<f64>()
            / self.walls.sides().product()
    }

    /// Shortens it to `def`'s strain, and gives the means over each of `count` even parts of that.
    pub fn shear(&mut self, def: &TriaxialDef, count: usize) -> Option<Vec<TriaxialPoint>> {
        /// It starts slowly, so that the contacts' dampers add nothing to its modulus, and has its
        /// full speed at this strain.
        const RAMP: f64 = 0.01;
        let (start, mut strain) = (self.walls.sides(), 0.0);
        let mut points = vec![TriaxialPoint::isotropic(self.confinement)];
        for part in 1..=count {
            // Finer at first, where the stress rises.
            let end = def.strain * (part as f64 / count as f64).powi(2);
            let (mut sums, mut steps) = ([0.0; 4], 0.0);
            while strain < end || steps == 0.0 {
                self.step(Some(def.speed * (0.05 + strain / RAMP).min(1.0)))?;
                let (sides, stresses) = (self.walls.sides(), &self.stresses);
                strain = 1.0 - sides[AXIAL] / start[AXIAL];
                let now = [
                    strain,
                    sides.product() / start.product() - 1.0,
                    stresses[4..].iter().sum::<f64>() / 2.0,
                    stresses[..4].iter().sum::<f64>() / 4.0,
                ];
                (sums, steps) = (std::array::from_fn(|at| sums[at] + now[at]), steps + 1.0);
            }
            points.push(TriaxialPoint::from_array(sums.map(|sum| sum / steps)));
        }
        Some(points)
    }

    /// With the top and the bottom closing at `speed`, if one is given.
    fn step(&mut self, speed: Option<f64>) -> Option<()> {
        let step = SUBSTEPS * self.settings.substep;
        let is_driven = |wall: usize| speed.is_some() && wall / 2 == AXIAL;
        if let Some(speed) = speed {
            self.walls.speeds[2 * AXIAL..].fill(-speed / 2.0);
        }
        let mut plates: [_; 6] = std::array::from_fn(|wall| {
            let force = outward(wall) * self.confinement * self.walls.area(wall);
            let mobility = (!is_driven(wall)).then(|| (1.0 / self.plate_mass, Mat3::zeros()));
            Obstacle::new(Vec3::zeros(), mobility, Load { force, torque: Vec3::zeros() })
        });
        let around = Surroundings {
            gravity: Vec3::zeros(),
            grains: &[self.grain],
            boundaries: &self.walls,
            obstacles: &mut plates,
        };
        self.solver
            .step(&mut self.particles, around, &self.settings, &Pool::default(), step)
            .ok()?;
        let before = self.walls;
        for (wall, plate) in plates.iter().enumerate() {
            self.stresses[wall] =
                outward(wall).dot(&plate.impulse.force) / (step * before.area(wall));
            self.walls.distances[wall] +=
                before.speeds[wall] * step + outward(wall).dot(&plate.drift);
            self.walls.speeds[wall] += outward(wall).dot(&plate.surprise(step).linear);
        }
        Some(())
    }
}
