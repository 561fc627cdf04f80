//! The Gauss–Seidel update of eight contacts at once.
//!
//! A sphere's mass is the same in every direction, so friction and rolling resistance are solved
//! as vectors, with no tangent frame.

use super::contact::Contact;
use crate::parallel::{Kernel, LANES, Lanes, Pack, Quad, Shared};
use crate::solver::upsilon;
use std::ops::{Add, Mul, Sub};

/// Hertz contact has no stiffness at first touch; it is linearised at no less than this overlap,
/// as a share of the radius.
const LEAST_OVERLAP: f32 = 1e-5;
/// Overlap that no force explains is undone no faster than this times √radius (m/s), which on
/// Earth lifts a particle by a fifth of its radius.
const RECOVERY: f32 = 2.0;
/// SPOOK's damping time is 48 substeps. A few sweeps leave a pile unconverged, and with much
/// less damping it keeps trembling, and creeps; the deeper the pile, the more it needs.
const UPSILON: f32 = upsilon(48.0) as f32;
/// Keeps a division finite where a length or a mobility is zero.
const TINY: f32 = 1e-30;

#[derive(Clone, Default)]
pub(super) struct Batch {
    slots: [[u32; LANES]; 2],
    normal: [Pack; 3],
    radii: [Pack; 2],
    /// At the start of the step, and of the last substep.
    first_gap: Pack,
    last_gap: Pack,
    hertz_compliance: Pack,
    recovery_speed: Pack,
    friction: Pack,
    rolling_arm: Pack,
    pull: Pack,
    target: Pack,
    softness: Pack,
    normal_mass: Pack,
    sliding_mass: Pack,
    rolling_mass: Pack,
    normal_impulse: Pack,
    sliding_impulse: [Pack; 3],
    rolling_impulse: [Pack; 3],
}

impl Batch {
    #[inline]
    pub fn set(&mut self, lane: usize, contact: &Contact, substep: f32) {
        for side in 0..2 {
            self.slots[side][lane] = contact.slots[side];
            self.radii[side].0[lane] = contact.radii[side];
        }
        for axis in 0..3 {
            self.normal[axis].0[lane] = contact.normal[axis];
            self.sliding_impulse[axis].0[lane] = contact.guess[1 + axis] * substep;
            self.rolling_impulse[axis].0[lane] = contact.guess[4 + axis] * substep;
        }
        self.normal_impulse.0[lane] = contact.guess[0] * substep;
        self.first_gap.0[lane] = contact.gap;
        self.hertz_compliance.0[lane] = contact.hertz_compliance;
        self.friction.0[lane] = contact.friction;
        self.rolling_arm.0[lane] = contact.rolling_arm;
        self.pull.0[lane] = contact.pull * substep;
    }

    pub fn impulses(&self, lane: usize) -> [f32; 7] {
        let ([sx, sy, sz], [rx, ry, rz]) = (&self.sliding_impulse, &self.rolling_impulse);
        [&self.normal_impulse, sx, sy, sz, rx, ry, rz].map(|pack| pack.0[lane])
    }
}

/// Each slot's motion, as the kernel reads and writes it.
pub(super) struct Slots<'a> {
    /// With the inverse mass last.
    pub velocities: Shared<'a, Quad>,
    /// With the inverse moment of inertia last.
    pub spins: Shared<'a, Quad>,
    /// Since the step began.
    pub shifts: Shared<'a, Quad>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Works out what is fixed for the step. Reads the slots only.
    Prepare,
    /// Applies the guessed impulses.
    WarmStart,
    /// Forms a substep's terms, and relaxes.
    FirstSweep,
    Sweep,
}

/// One stage over batches of one colour.
pub(super) struct Pass<'a> {
    stage: Stage,
    substep: f32,
    batches: &'a mut [Batch],
    slots: &'a Slots<'a>,
}

impl<'a> Pass<'a> {
    /// # Safety
    /// Every slot that `batches` name is within `slots`, and no other thread uses it meanwhile.
    pub unsafe fn new(
        stage: Stage,
        substep: f32,
        batches: &'a mut [Batch],
        slots: &'a Slots,
    ) -> Self {
        Self { stage, substep, batches, slots }
    }
}

impl Kernel for Pass<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        for batch in self.batches {
            let mut first = 0;
            while first < LANES {
                let mut lanes = Part::<L>::load(batch, first, self.slots);
                match self.stage {
                    Stage::Prepare => lanes.prepare(self.substep),
                    Stage::WarmStart => lanes.warm_start(),
                    Stage::FirstSweep | Stage::Sweep => {
                        if self.stage == Stage::FirstSweep {
                            lanes.form_terms(self.substep);
                        }
                        lanes.relax();
                    }
                }
                first += L::WIDTH;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Vector<L>(L, L, L);

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    fn load([x, y, z]: &[Pack; 3], first: usize) -> Self {
        Self(L::load(x, first), L::load(y, first), L::load(z, first))
    }

    #[inline(always)]
    fn store(self, [x, y, z]: &mut [Pack; 3], first: usize) {
        self.0.store(x, first);
        self.1.store(y, first);
        self.2.store(z, first);
    }

    #[inline(always)]
    fn dot(self, other: Self) -> L {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        Self(
            self.1 * other.2 - self.2 * other.1,
            self.2 * other.0 - self.0 * other.2,
            self.0 * other.1 - self.1 * other.0,
        )
    }

    #[inline(always)]
    fn capped(self, length: L) -> Self {
        self * (length / (self.dot(self) + L::splat(TINY)).sqrt()).min(L::splat(1.0))
    }
}

impl<L: Lanes> Add for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<L: Lanes> Sub for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

impl<L: Lanes> Mul<L> for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self(self.0 * factor, self.1 * factor, self.2 * factor)
    }
}

/// One side of the contacts.
struct Side<L> {
    velocity: Vector<L>,
    inverse_mass: L,
    spin: Vector<L>,
    inverse_inertia: L,
    radius: L,
}

/// As many lanes of a batch as `L` has, with the motion of both their sides.
struct Part<'a, L> {
    batch: &'a mut Batch,
    first: usize,
    slots: &'a Slots<'a>,
    normal: Vector<L>,
    a: Side<L>,
    b: Side<L>,
}

#[inline(always)]
fn gather<L: Lanes>(quads: &Shared<Quad>, slots: &[u32]) -> (Vector<L>, L) {
    // SAFETY: the slots are a batch's, for which `Pass::new`'s caller vouches.
    let [x, y, z, last] = unsafe { L::gather(quads, slots) };
    (Vector(x, y, z), last)
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn load(batch: &Batch, side: usize, first: usize, slots: &Slots) -> Self {
        let (velocity, inverse_mass) = gather(&slots.velocities, &batch.slots[side][first..]);
        let (spin, inverse_inertia) = gather(&slots.spins, &batch.slots[side][first..]);
        Self {
            velocity,
            inverse_mass,
            spin,
            inverse_inertia,
            radius: L::load(&batch.radii[side], first),
        }
    }

    #[inline(always)]
    fn store(&self, indices: &[u32], slots: &Slots) {
        let Self { velocity: v, spin: w, .. } = self;
        // SAFETY: the slots are a batch's, for which `Pass::new`'s caller vouches.
        unsafe {
            L::scatter([v.0, v.1, v.2, self.inverse_mass], &slots.velocities, indices);
            L::scatter([w.0, w.1, w.2, self.inverse_inertia], &slots.spins, indices);
        }
    }
}

impl<'a, L: Lanes> Part<'a, L> {
    #[inline(always)]
    fn load(batch: &'a mut Batch, first: usize, slots: &'a Slots) -> Self {
        let (a, b) = (Side::load(batch, 0, first, slots), Side::load(batch, 1, first, slots));
        Self { normal: Vector::load(&batch.normal, first), batch, first, slots, a, b }
    }

    #[inline(always)]
    fn get(&self, pack: &Pack) -> L {
        L::load(pack, self.first)
    }

    #[inline(always)]
    fn store_motion(&self) {
        self.a.store(&self.batch.slots[0][self.first..], self.slots);
        self.b.store(&self.batch.slots[1][self.first..], self.slots);
    }

    #[inline(always)]
    fn push(&mut self, normal: L, sliding: Vector<L>) {
        let (a, b) = (&mut self.a, &mut self.b);
        let (impulse, turn) = (self.normal * normal + sliding, sliding.cross(self.normal));
        a.velocity = a.velocity + impulse * a.inverse_mass;
        b.velocity = b.velocity - impulse * b.inverse_mass;
        a.spin = a.spin + turn * (a.radius * a.inverse_inertia);
        b.spin = b.spin + turn * (b.radius * b.inverse_inertia);
    }

    #[inline(always)]
    fn twist(&mut self, rolling: Vector<L>) {
        self.a.spin = self.a.spin + rolling * self.a.inverse_inertia;
        self.b.spin = self.b.spin - rolling * self.b.inverse_inertia;
    }

    #[inline(always)]
    fn prepare(&mut self, substep: f32) {
        let (a, b, first) = (&self.a, &self.b, self.first);
        let (one, tiny) = (L::splat(1.0), L::splat(TINY));
        let turning =
            a.radius * a.radius * a.inverse_inertia + b.radius * b.radius * b.inverse_inertia;
        (one / (a.inverse_mass + b.inverse_mass + turning + tiny))
            .store(&mut self.batch.sliding_mass, first);
        (one / (a.inverse_inertia + b.inverse_inertia + tiny))
            .store(&mut self.batch.rolling_mass, first);
        (L::splat(RECOVERY) * a.radius.sqrt()).store(&mut self.batch.recovery_speed, first);
        let rate = self.normal.dot(a.velocity - b.velocity);
        (self.get(&self.batch.first_gap) - rate * L::splat(substep))
            .store(&mut self.batch.last_gap, first);
        // The normal has turned since the guess was made.
        let sliding = Vector::load(&self.batch.sliding_impulse, first);
        (sliding - self.normal * self.normal.dot(sliding))
            .store(&mut self.batch.sliding_impulse, first);
    }

    #[inline(always)]
    fn warm_start(&mut self) {
        self.push(
            self.get(&self.batch.normal_impulse),
            Vector::load(&self.batch.sliding_impulse, self.first),
        );
        self.twist(Vector::load(&self.batch.rolling_impulse, self.first));
        self.store_motion();
    }

    /// SPOOK's terms for a one-sided row, with the secant of Hertz's law as its stiffness.
    #[inline(always)]
    fn form_terms(&mut self, substep: f32) {
        let (first, zero, upsilon) = (self.first, L::splat(0.0), UPSILON);
        let (shift_a, _) = gather::<L>(&self.slots.shifts, &self.batch.slots[0][first..]);
        let (shift_b, _) = gather::<L>(&self.slots.shifts, &self.batch.slots[1][first..]);
        let gap = self.get(&self.batch.first_gap) + self.normal.dot(shift_a - shift_b);
        let (overlap, per_substep) = (zero - gap, L::splat(1.0 / substep));
        let compliance = self.get(&self.batch.hertz_compliance)
            / overlap.max(self.a.radius * L::splat(LEAST_OVERLAP)).sqrt();
        let softness = compliance * L::splat(4.0 * upsilon / (substep * substep));
        let limit = self.get(&self.batch.recovery_speed)
            + softness * self.get(&self.batch.normal_impulse).max(zero);
        let damping = (gap - self.get(&self.batch.last_gap)) * L::splat(upsilon / substep);
        let closed = damping + (overlap * L::splat(4.0 * upsilon / substep)).min(limit);
        let mobility = self.a.inverse_mass + self.b.inverse_mass + softness + L::splat(TINY);
        gap.if_positive(overlap * per_substep, closed).store(&mut self.batch.target, first);
        gap.store(&mut self.batch.last_gap, first);
        softness.store(&mut self.batch.softness, first);
        (L::splat(1.0) / mobility).store(&mut self.batch.normal_mass, first);
    }

    #[inline(always)]
    fn relax(&mut self) {
        let (batch, a, b, first, n) = (&*self.batch, &self.a, &self.b, self.first, self.normal);
        let approach = a.velocity - b.velocity;
        let rate = n.dot(approach);

        let (old_normal, pull) = (self.get(&batch.normal_impulse), self.get(&batch.pull));
        let residual = self.get(&batch.target) - rate - self.get(&batch.softness) * old_normal;
        let normal =
            (old_normal + residual * self.get(&batch.normal_mass)).max(L::splat(0.0) - pull);
        // Cohesion presses the grains together, so it gives them shear strength too.
        let pressure = normal + pull;

        let slip = approach - n * rate + n.cross(a.spin * a.radius + b.spin * b.radius);
        let old_sliding = Vector::load(&batch.sliding_impulse, first);
        let sliding = (old_sliding - slip * self.get(&batch.sliding_mass))
            .capped(self.get(&batch.friction) * pressure);
        self.push(normal - old_normal, sliding - old_sliding);

        let old_rolling = Vector::load(&self.batch.rolling_impulse, first);
        let rolling = (old_rolling
            - (self.a.spin - self.b.spin) * self.get(&self.batch.rolling_mass))
        .capped(self.get(&self.batch.rolling_arm) * pressure);
        self.twist(rolling - old_rolling);

        normal.store(&mut self.batch.normal_impulse, first);
        sliding.store(&mut self.batch.sliding_impulse, first);
        rolling.store(&mut self.batch.rolling_impulse, first);
        self.store_motion();
    }
}
