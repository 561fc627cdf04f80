//! The particles' motion through the substeps of one step.

use super::batches::Link;
use super::block::{Block, WallTouch, all, each};
use super::forming::{Form, Remember};
use super::kernel::{Batch, Motion, Pass, Slots, Stage};
use super::search::{Means, Search};
use super::{Obstacle, ParticleSolverDef, Particles};
use crate::error::MAX_SPEED;
use crate::math::{Load, Vec3};
use crate::parallel::{Quad, Shared, dispatch};
use std::sync::atomic::{AtomicBool, Ordering};
use wide::{f32x4, f32x8};

/// The sweeps in one wave. Each adds two blocks to what the cache must hold.
const WAVE: usize = 4;

impl Motion {
    fn new(velocity: &Vec3, spin: &Vec3, [inverse_mass, inverse_inertia]: [f64; 2]) -> Self {
        let (v, w) = (velocity, spin);
        Self([v.x, v.y, v.z, inverse_mass, w.x, w.y, w.z, inverse_inertia].map(|it| it as f32))
    }

    fn is_sane(&self) -> bool {
        let [speed, spin] = [MAX_SPEED as f32, f32::MAX];
        let limits = [speed, speed, speed, f32::MAX, spin, spin, spin, f32::MAX];
        self.0.iter().zip(limits).fold(true, |sane, (value, most)| sane & (value.abs() <= most))
    }
}

fn vector(parts: &[f32]) -> Vec3 {
    Vec3::new(parts[0].into(), parts[1].into(), parts[2].into())
}

/// A slot for each particle, and then for each block one for each wall and one for idle lanes.
#[derive(Default)]
pub(super) struct Buffers {
    motions: Vec<Motion>,
    shifts: Vec<Quad>,
    /// The particles' at the start of the substep.
    before: Vec<Motion>,
}

/// One step. Whatever a block does touches only its own slots, unless it says otherwise.
pub(super) struct Substeps<'a> {
    slots: Slots<'a>,
    before: Shared<'a, Motion>,
    count: u32,
    substep: f32,
    sweeps: u32,
    means: Means,
}

impl<'a> Substeps<'a> {
    /// Gives each of `blocks` its slots, and counts the obstacles' contacts.
    pub fn new(
        buffers: &'a mut Buffers,
        blocks: &mut [Block],
        obstacles: &mut [Obstacle],
        settings: &ParticleSolverDef,
        step: f64,
        means: Means,
    ) -> Self {
        let particles = blocks.last().map_or(0, |block| block.slots.end);
        let (mut slots, mut traces) = (particles, 0);
        for block in blocks {
            (block.first_stand_in, block.first_trace) = (slots, traces);
            (slots, traces) = (slots + block.walls.len() + 1, traces + block.traces.len());
            block.reactions.list(&block.walls, obstacles);
        }
        let Buffers { motions, shifts, before } = buffers;
        motions.resize(slots, Motion::default());
        shifts.resize(slots, Quad::default());
        before.resize(particles, Motion::default());
        let count = (step / settings.substep * (1.0 - 1e-6)).ceil().max(1.0);
        Self {
            slots: Slots { motions: Shared::new(motions), shifts: Shared::new(shifts) },
            before: Shared::new(before),
            count: count as u32,
            substep: (step / count) as f32,
            sweeps: settings.iterations,
            means,
        }
    }

    /// Calls `work` with each block, and the motions and shifts of its particles and of its stand-ins.
    fn each(&self, blocks: &mut [Block], work: impl Fn(&mut Block, Own) + Sync) {
        // SAFETY: blocks share no slots.
        each(blocks, self.means.threaded, all, |block| work(block, unsafe { self.own(block) }));
    }

    /// # Safety
    /// Nothing else uses the block's slots while the result lives.
    unsafe fn own(&self, block: &Block) -> Own<'_> {
        let (Slots { motions, shifts }, walls) = (&self.slots, block.stand_ins());
        // SAFETY: the caller's promise.
        unsafe {
            Own {
                motions: motions.part(block.slots.clone()),
                shifts: shifts.part(block.slots.clone()),
                before: self.before.part(block.slots.clone()),
                stand_ins: motions.part(walls.start..walls.end + 1),
                stand_in_shifts: shifts.part(walls.start..walls.end + 1),
            }
        }
    }

    pub fn load(&self, search: &mut Search, particles: &Particles, obstacles: &[Obstacle]) {
        self.each(&mut search.blocks, |block, own| {
            for (motion, particle) in own.motions.iter_mut().zip(&particles[block.slots.clone()]) {
                let turning = 2.5 / (particle.mass * particle.radius * particle.radius);
                *motion =
                    Motion::new(&particle.velocity, &particle.spin, [1.0 / particle.mass, turning]);
            }
            own.before.copy_from_slice(own.motions);
            for (motion, WallTouch { wall, point, .. }) in
                own.stand_ins.iter_mut().zip(&block.walls)
            {
                let mobility =
                    wall.obstacle.map_or([0.0; 2], |index| obstacles[index].share(point));
                *motion = Motion::new(&wall.velocity, &wall.spin, mobility);
            }
            own.stand_ins[block.walls.len()] = Motion::default();
            own.shifts.fill(Quad::default());
            own.stand_in_shifts.fill(Quad::default());
        });
        let Search { blocks, spheres, .. } = search;
        each(blocks, self.means.threaded, all, |block| {
            let idle =
                Link { slots: [block.stand_ins().end as u32; 2], trace: block.traces.len() as u32 };
            block.traces.push(Default::default());
            block.batches.pack(&block.pairs, &block.walls, idle);
            // SAFETY: the batches name only slots that `new` made, and all blocks only read them.
            let form = unsafe { Form::new(block, &spheres.list, &self.slots, self.substep) };
            dispatch(self.means.simd, form);
        });
    }

    pub fn solve(&self, blocks: &mut [Block], obstacles: &mut [Obstacle], gravity: &Vec3) {
        let yielding = obstacles.iter().any(|it| it.contacts > 0 && it.mobility.is_some());
        let substep = f64::from(self.substep);
        self.each(blocks, |_, own| own.fall(&(gravity * substep)));
        self.pass(Stage::WarmStart, blocks, yielding, |_| {});
        for index in 1..=self.count {
            let elapsed = f64::from(index) * substep;
            // Between the first sweep and the last, only obstacles and threads make the blocks wait for each other.
            let waved =
                if yielding || self.means.threaded { 0 } else { self.sweeps.saturating_sub(2) };
            for sweep in (1..=1).chain(2 + waved..=self.sweeps) {
                if yielding {
                    gather_reactions(blocks, obstacles);
                    self.each(blocks, |block, mut own| {
                        own.rejoin(&block.walls, obstacles, elapsed)
                    });
                }
                let stage = if sweep == 1 { Stage::FirstSweep } else { Stage::Sweep };
                let is_last = sweep == self.sweeps;
                self.pass(stage, blocks, yielding || is_last, |own| {
                    if is_last {
                        own.end_substep(self.substep, !yielding, index < self.count);
                    }
                });
                if sweep == 1 {
                    for done in (0..waved).step_by(WAVE) {
                        self.wave(blocks, WAVE.min((waved - done) as usize));
                    }
                }
            }
            gather_reactions(blocks, obstacles);
            if yielding {
                self.each(blocks, |block, mut own| {
                    own.rejoin(&block.walls, obstacles, elapsed);
                    shift(own.stand_in_shifts, own.stand_ins, self.substep);
                });
            }
            for obstacle in obstacles.iter_mut() {
                obstacle.drift += obstacle.surprise(elapsed).linear * substep;
                obstacle.impulse.force += obstacle.pending.force;
                obstacle.impulse.torque += obstacle.pending.torque;
            }
        }
        obstacles.iter_mut().for_each(|obstacle| obstacle.pending = Load::default());
    }

    /// Walls come last, so that the last word of a sweep keeps particles out of them.
    fn pass(&self, stage: Stage, blocks: &mut [Block], sums: bool, then: impl Fn(Own) + Sync) {
        let threaded = self.means.threaded;
        for parity in 0..2 {
            each(
                blocks,
                threaded,
                |place| place % 2 == parity,
                |block| self.relax(stage, block.batches.part(false)),
            );
        }
        each(blocks, threaded, all, |block| {
            self.relax(stage, block.batches.part(true));
            if sums {
                block.reactions.sum(&block.walls, &block.batches);
            }
            // SAFETY: blocks share no slots.
            then(unsafe { self.own(block) });
        });
    }

    /// The same bits as so many passes. Each follows two blocks behind the one before, as near as it
    /// may, and so finds them still in the cache.
    fn wave(&self, blocks: &mut [Block], sweeps: usize) {
        for front in 0..blocks.len() / 2 + sweeps {
            for even in (0..sweeps).filter_map(|lag| Some(2 * front.checked_sub(lag)?)) {
                let odd = even.wrapping_sub(1);
                for (place, of_walls) in [(even, false), (odd, false), (odd, true), (even, true)] {
                    if let Some(block) = blocks.get_mut(place) {
                        self.relax(Stage::Sweep, block.batches.part(of_walls));
                    }
                }
            }
        }
    }

    fn relax(&self, stage: Stage, batches: (&mut [Batch], &[bool])) {
        // SAFETY: the batches name only slots that `new` made. Those of pairs are of a block and the
        // next, which is not being worked on, and those of walls are of one block.
        dispatch(self.means.simd, unsafe { Pass::new(stage, self.substep, batches, &self.slots) });
    }

    pub fn is_sane(&self, blocks: &mut [Block]) -> bool {
        let is_sane = AtomicBool::new(true);
        self.each(blocks, |_, own| {
            is_sane.fetch_and(own.motions.iter().all(Motion::is_sane), Ordering::Relaxed);
        });
        is_sane.into_inner()
    }

    /// Moves `particles`, and leaves with each the forces of the contacts that it is first in. Returns
    /// the number of contacts.
    pub fn store(&self, blocks: &mut [Block], particles: &mut Particles) -> usize {
        let count = blocks.last().map_or(0, |block| block.first_trace + block.traces.len() - 1);
        particles.traces.resize(count, Default::default());
        let (list, traces) = (Shared::new(&mut particles.list), Shared::new(&mut particles.traces));
        self.each(blocks, |block, own| {
            dispatch(self.means.simd, Remember { block, substep: self.substep });
            block.traces.pop();
            let first = block.first_trace;
            // SAFETY: blocks share no particles and no traces.
            let (list, traces) = unsafe {
                (list.part(block.slots.clone()), traces.part(first..first + block.traces.len()))
            };
            traces.copy_from_slice(&block.traces);
            let mut start = first as u32;
            for (index, particle) in list.iter_mut().enumerate() {
                let (Motion(motion), end) =
                    (&own.motions[index], first as u32 + block.trace_ends[index]);
                particle.position += vector(&own.shifts[index]);
                (particle.velocity, particle.spin) = (vector(motion), vector(&motion[4..]));
                particle.traces = [std::mem::replace(&mut start, end), end];
            }
        });
        count
    }
}

/// A block's slots. The stand-ins end with the idle one.
struct Own<'a> {
    motions: &'a mut [Motion],
    shifts: &'a mut [Quad],
    before: &'a mut [Motion],
    stand_ins: &'a mut [Motion],
    stand_in_shifts: &'a mut [Quad],
}

impl Own<'_> {
    fn fall(self, gain: &Vec3) {
        let Motion(gain) = Motion::new(gain, &Vec3::zeros(), [0.0; 2]);
        for Motion(motion) in self.motions {
            *motion = (f32x8::from_array(*motion) + f32x8::from_array(gain)).to_array();
        }
    }

    fn end_substep(self, substep: f32, with_stand_ins: bool, has_next: bool) {
        shift(self.shifts, self.motions, substep);
        if with_stand_ins {
            shift(self.stand_in_shifts, self.stand_ins, substep);
        }
        if has_next {
            // This warm-starts it without visiting a contact: gravity and the last substep's impulses
            // change each velocity by just what they changed it then.
            for (Motion(now), Motion(before)) in self.motions.iter_mut().zip(self.before) {
                let (new, old) =
                    (f32x8::from_array(*now), f32x8::from_array(std::mem::replace(before, *now)));
                *now = (new + (new - old)).to_array();
            }
        }
    }

    /// Brings the stand-ins back into step with their obstacles.
    fn rejoin(&mut self, walls: &[WallTouch], obstacles: &[Obstacle], elapsed: f64) {
        let mut last = None;
        for (motion, WallTouch { wall, point, .. }) in self.stand_ins.iter_mut().zip(walls) {
            let Some(index) = wall.obstacle else { continue };
            let known = last.filter(|&(known, _)| known == index);
            let (_, surprise) =
                *last.insert(known.unwrap_or_else(|| (index, obstacles[index].surprise(elapsed))));
            let velocity = wall.velocity + surprise.at(&(point - obstacles[index].center));
            let mobility = [motion.0[3].into(), motion.0[7].into()];
            *motion = Motion::new(&velocity, &(wall.spin + surprise.angular), mobility);
        }
    }
}

fn shift(shifts: &mut [Quad], motions: &[Motion], substep: f32) {
    for (shift, Motion(motion)) in shifts.iter_mut().zip(motions) {
        *shift = (f32x4::from_array(*shift) + f32x4::from_array(motion.as_chunks().0[0]) * substep)
            .to_array();
    }
}

/// Gives each obstacle the impulses of its contacts in the present substep.
fn gather_reactions(blocks: &[Block], obstacles: &mut [Obstacle]) {
    obstacles.iter_mut().for_each(|obstacle| obstacle.pending = Load::default());
    blocks.iter().for_each(|block| block.reactions.add_to(obstacles));
}
