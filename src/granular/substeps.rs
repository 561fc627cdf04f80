//! The particles' motion through the substeps of one step.

use super::batches::Batches;
use super::kernel::{Batch, Pass, Slots, Stage};
use super::search::WallTouch;
use super::{Obstacle, ParticleSolverDef, Particles};
use crate::error::MAX_SPEED;
use crate::math::{Load, Vec3};
use crate::parallel::{Quad, Shared, dispatch};
use rayon::prelude::*;

/// Threads take a colour's batches in pieces of this many.
const PIECE: usize = 64;

pub(super) struct Timing {
    substeps: u32,
    pub substep: f32,
    sweeps: u32,
    simd: bool,
}

impl Timing {
    pub fn new(settings: &ParticleSolverDef, step: f64) -> Self {
        let substeps = (step / settings.substep * (1.0 - 1e-6)).ceil().max(1.0);
        Self {
            substeps: substeps as u32,
            substep: (step / substeps) as f32,
            sweeps: settings.iterations,
            simd: settings.simd,
        }
    }
}

/// A slot for each particle, then one for each wall, then one for idle lanes.
#[derive(Default)]
pub(super) struct Motion {
    velocities: Vec<Quad>,
    spins: Vec<Quad>,
    shifts: Vec<Quad>,
    /// The particles' velocities and spins at the start of the substep.
    before: Vec<[Quad; 2]>,
}

fn quad(vector: &Vec3, last: f64) -> Quad {
    [vector.x as f32, vector.y as f32, vector.z as f32, last as f32]
}

fn vector(parts: &[f32]) -> Vec3 {
    Vec3::new(parts[0].into(), parts[1].into(), parts[2].into())
}

impl Motion {
    pub fn load(&mut self, particles: &Particles, walls: &[WallTouch], obstacles: &mut [Obstacle]) {
        self.velocities.clear();
        self.spins.clear();
        for particle in particles.iter() {
            self.velocities.push(quad(&particle.velocity, 1.0 / particle.mass));
            self.spins.push(quad(
                &particle.spin,
                2.5 / (particle.mass * particle.radius * particle.radius),
            ));
        }
        self.before.clear();
        self.before.extend(
            self.velocities.iter().zip(&self.spins).map(|(velocity, spin)| [*velocity, *spin]),
        );
        walls
            .iter()
            .filter_map(|touch| touch.wall.obstacle)
            .for_each(|index| obstacles[index].contacts += 1);
        for WallTouch { wall, point } in walls {
            let (inverse_mass, inverse_inertia) =
                wall.obstacle.map_or((0.0, 0.0), |index| obstacles[index].share(point));
            self.velocities.push(quad(&wall.velocity, inverse_mass));
            self.spins.push(quad(&wall.spin, inverse_inertia));
        }
        self.velocities.push(Quad::default());
        self.spins.push(Quad::default());
        self.shifts.clear();
        self.shifts.resize(self.velocities.len(), Quad::default());
    }

    pub fn idle_slot(&self) -> u32 {
        self.velocities.len() as u32 - 1
    }

    pub fn solve(
        &mut self,
        batches: &mut Batches,
        walls: &[WallTouch],
        obstacles: &mut [Obstacle],
        gravity: &Vec3,
        timing: &Timing,
        threaded: bool,
    ) {
        let yielding =
            obstacles.iter().any(|obstacle| obstacle.contacts > 0 && obstacle.mobility.is_some());
        self.pass(Stage::Prepare, batches, timing, threaded);
        self.fall(&(gravity * f64::from(timing.substep)));
        self.pass(Stage::WarmStart, batches, timing, threaded);
        for substep in 1..=timing.substeps {
            let elapsed = f64::from(substep) * f64::from(timing.substep);
            if substep > 1 {
                self.repeat_impulses();
            }
            for sweep in 0..timing.sweeps {
                if yielding {
                    gather_reactions(batches, walls, obstacles);
                    self.rejoin_stand_ins(walls, obstacles, elapsed);
                }
                self.pass(
                    if sweep == 0 { Stage::FirstSweep } else { Stage::Sweep },
                    batches,
                    timing,
                    threaded,
                );
            }
            gather_reactions(batches, walls, obstacles);
            if yielding {
                self.rejoin_stand_ins(walls, obstacles, elapsed);
            }
            for obstacle in obstacles.iter_mut() {
                obstacle.drift += obstacle.surprise(elapsed).linear * f64::from(timing.substep);
                obstacle.impulse.force += obstacle.pending.force;
                obstacle.impulse.torque += obstacle.pending.torque;
            }
            self.shift(timing.substep);
        }
        obstacles.iter_mut().for_each(|obstacle| obstacle.pending = Load::default());
    }

    fn pass(&mut self, stage: Stage, batches: &mut Batches, timing: &Timing, threaded: bool) {
        let slots = Slots {
            velocities: Shared::new(&mut self.velocities),
            spins: Shared::new(&mut self.spins),
            shifts: Shared::new(&mut self.shifts),
        };
        let run = |piece: &mut [Batch]| {
            // SAFETY: the batches name only slots that `load` made, and pieces that run at once
            // are of one colour, so they share none.
            dispatch(timing.simd, unsafe { Pass::new(stage, timing.substep, piece, &slots) });
        };
        if !threaded {
            return run(&mut batches.batches);
        }
        for colour in &batches.colours {
            batches.batches[colour.clone()].par_chunks_mut(PIECE).for_each(run);
        }
    }

    fn fall(&mut self, gain: &Vec3) {
        let gain = quad(gain, 0.0);
        for velocity in &mut self.velocities[..self.before.len()] {
            *velocity = std::array::from_fn(|i| velocity[i] + gain[i]);
        }
    }

    /// Warm-starts a substep without visiting a contact: gravity and the last substep's impulses
    /// change each velocity by just what they changed it then.
    fn repeat_impulses(&mut self) {
        for ((velocity, spin), before) in
            self.velocities.iter_mut().zip(&mut self.spins).zip(&mut self.before)
        {
            for (now, before) in [velocity, spin].into_iter().zip(before) {
                let old = std::mem::replace(before, *now);
                *now = std::array::from_fn(|i| now[i] + (now[i] - old[i]));
            }
        }
    }

    fn rejoin_stand_ins(&mut self, walls: &[WallTouch], obstacles: &[Obstacle], elapsed: f64) {
        for (slot, WallTouch { wall, point }) in (self.before.len()..).zip(walls) {
            if let Some(obstacle) = wall.obstacle.map(|index| &obstacles[index]) {
                let surprise = obstacle.surprise(elapsed);
                let velocity = wall.velocity + surprise.at(&(point - obstacle.center));
                self.velocities[slot] = quad(&velocity, self.velocities[slot][3].into());
                self.spins[slot] =
                    quad(&(wall.spin + surprise.angular), self.spins[slot][3].into());
            }
        }
    }

    fn shift(&mut self, substep: f32) {
        for (shift, velocity) in self.shifts.iter_mut().zip(&self.velocities) {
            *shift = std::array::from_fn(|i| shift[i] + velocity[i] * substep);
        }
    }

    pub fn is_sane(&self) -> bool {
        let particles = self.velocities.iter().zip(&self.spins).take(self.before.len());
        particles.fold(true, |sane, (velocity, spin)| {
            sane & (0..3).all(|i| velocity[i].abs() <= MAX_SPEED as f32 && spin[i].is_finite())
        })
    }

    pub fn store(&self, particles: &mut Particles) {
        for (slot, particle) in particles.iter_mut().enumerate() {
            particle.position += vector(&self.shifts[slot]);
            particle.velocity = vector(&self.velocities[slot]);
            particle.spin = vector(&self.spins[slot]);
        }
    }
}

/// Sums, for each obstacle, the impulses of its contacts in the present substep.
fn gather_reactions(batches: &Batches, walls: &[WallTouch], obstacles: &mut [Obstacle]) {
    obstacles.iter_mut().for_each(|obstacle| obstacle.pending = Load::default());
    for (contact, WallTouch { wall, point }) in (batches.contact_count() - walls.len()..).zip(walls)
    {
        for (index, sign) in [(wall.obstacle, -1.0), (wall.pusher, 1.0)] {
            let Some(obstacle) = index.map(|index| &mut obstacles[index]) else { continue };
            let impulses = batches.impulses(contact);
            let on_particle = wall.normal * f64::from(impulses[0]) + vector(&impulses[1..]);
            obstacle.pending.add_at(on_particle * sign, &(point - obstacle.center));
            obstacle.pending.torque += vector(&impulses[4..]) * sign;
        }
    }
}
