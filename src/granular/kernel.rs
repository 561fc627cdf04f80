//! The Gauss–Seidel update of a batch of contacts at once.
//!
//! A sphere's mass is the same in every direction, so friction and rolling resistance are solved
//! as vectors, with no tangent frame.

use super::vector::{TINY, Vector};
use crate::parallel::{Kernel, Lanes, Octet, Quad, Shared, WIDE, prefetch};
use crate::solver::upsilon;

type Pack = crate::parallel::Pack<WIDE>;

/// Hertz contact has no stiffness at first touch; it is linearised at no less than this overlap,
/// as a share of the radius.
const LEAST_OVERLAP: f32 = 1e-5;
/// Overlap that no force explains is undone no faster than this times √radius (m/s), which on
/// Earth lifts a particle by a fifth of its radius.
const RECOVERY: f32 = 2.0;
/// SPOOK's damping time is 48 substeps. A few sweeps leave a pile unconverged, and with much
/// less damping it keeps trembling, and creeps; the deeper the pile, the more it needs.
const UPSILON: f32 = upsilon(48.0) as f32;

/// A batch is read in no order that the processor can foresee, so it is asked for this many ahead.
const AHEAD: usize = 4;

/// What every sweep reads comes first, so that the rest stays out of the cache.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub(super) struct Batch {
    pub slots: [[u32; WIDE]; 2],
    pub normal: [Pack; 3],
    pub radii: [Pack; 2],
    pub friction: Pack,
    /// The greatest rolling torque per normal force (m).
    pub rolling_arm: Pack,
    /// The greatest tension's impulse.
    pub pull: Pack,
    target: Pack,
    softness: Pack,
    normal_mass: Pack,
    sliding_mass: Pack,
    rolling_mass: Pack,
    pub normal_impulse: Pack,
    pub sliding_impulse: [Pack; 3],
    pub rolling_impulse: [Pack; 3],
    /// At the start of the step, and of the last substep.
    pub first_gap: Pack,
    last_gap: Pack,
    /// 1 / k in f = k δ^(3/2).
    pub hertz_compliance: Pack,
    recovery_speed: Pack,
}

impl Batch {
    #[inline]
    pub fn impulses(&self, lane: usize) -> [f32; 7] {
        let ([sx, sy, sz], [rx, ry, rz]) = (&self.sliding_impulse, &self.rolling_impulse);
        [&self.normal_impulse, sx, sy, sz, rx, ry, rz].map(|pack| pack.0[lane])
    }

    /// Works out the private terms that are fixed for the step, in the lanes from `first`.
    ///
    /// # Safety
    /// Every slot that it names is within `slots`, and no thread is writing it.
    #[inline(always)]
    pub unsafe fn prepare<L: Lanes>(&mut self, first: usize, slots: &Slots, substep: f32) {
        Part::<L>::load(self, first, slots).prepare(self, substep);
    }
}

/// A velocity, the inverse mass, a spin and the inverse moment of inertia.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Motion(pub Octet);

/// Each slot's motion, as the kernel reads and writes it.
pub(super) struct Slots<'a> {
    pub motions: Shared<'a, Motion>,
    /// Since the step began.
    pub shifts: Shared<'a, Quad>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Applies the guessed impulses.
    WarmStart,
    /// Forms a substep's terms, and relaxes.
    FirstSweep,
    Sweep,
}

/// One stage over some batches, in their order.
pub(super) struct Pass<'a> {
    stage: Stage,
    substep: f32,
    batches: &'a mut [Batch],
    /// For each, whether it is the last of its colour.
    is_last: &'a [bool],
    slots: &'a Slots<'a>,
}

impl<'a> Pass<'a> {
    /// # Safety
    /// Every slot that `batches` name is within `slots`, and no other thread uses it meanwhile.
    pub unsafe fn new(
        stage: Stage,
        substep: f32,
        (batches, is_last): (&'a mut [Batch], &'a [bool]),
        slots: &'a Slots,
    ) -> Self {
        Self { stage, substep, batches, is_last, slots }
    }
}

impl Kernel for Pass<'_> {
    const WIDE: bool = true;

    #[inline(always)]
    fn run<L: Lanes>(self) {
        // The compiler then knows that no scatter changes the pointers.
        let slots = Slots { motions: self.slots.motions.copy(), shifts: self.slots.shifts.copy() };
        let Self { stage, substep, batches, is_last, .. } = self;
        if stage == Stage::WarmStart {
            for batch in batches {
                for first in (0..WIDE / L::WIDTH).map(|part| part * L::WIDTH) {
                    Part::<L>::load(batch, first, &slots).warm_start(batch);
                }
            }
            return;
        }
        // One update is a long chain through two roots and two divisions, so two are interleaved.
        let (terms, mut index) = ((stage == Stage::FirstSweep).then_some(substep), 0);
        while index < batches.len() {
            let count = if L::WIDTH < WIDE || is_last[index] { 1 } else { 2 };
            for later in batches.iter().skip(index + AHEAD).take(count) {
                prefetch(later, std::mem::offset_of!(Batch, first_gap));
            }
            if L::WIDTH < WIDE {
                for first in (0..WIDE / L::WIDTH / 2).map(|pair| 2 * pair * L::WIDTH) {
                    relax_two::<L>(
                        batches,
                        [(index, first), (index, first + L::WIDTH)],
                        &slots,
                        terms,
                    );
                }
            } else if is_last[index] {
                let batch = &mut batches[index];
                let mut part = Part::<L>::load(batch, 0, &slots);
                if let Some(substep) = terms {
                    part.form_terms(batch, substep);
                }
                let (normal, sliding) = part.press(batch);
                let rolling = part.slide(batch, normal, sliding);
                part.roll(batch, rolling);
            } else {
                relax_two::<L>(batches, [(index, 0), (index + 1, 0)], &slots, terms);
            }
            index += count;
        }
    }
}

/// Each of `parts` is a batch and its first lane. They share no particle.
#[inline(always)]
fn relax_two<L: Lanes>(
    batches: &mut [Batch],
    parts: [(usize, usize); 2],
    slots: &Slots,
    terms: Option<f32>,
) {
    let [(early, first), (late, second)] = parts;
    let mut a = Part::<L>::load(&batches[early], first, slots);
    let mut b = Part::<L>::load(&batches[late], second, slots);
    if let Some(substep) = terms {
        a.form_terms(&mut batches[early], substep);
        b.form_terms(&mut batches[late], substep);
    }
    let (a_normal, a_sliding) = a.press(&batches[early]);
    let (b_normal, b_sliding) = b.press(&batches[late]);
    let a_rolling = a.slide(&mut batches[early], a_normal, a_sliding);
    let b_rolling = b.slide(&mut batches[late], b_normal, b_sliding);
    a.roll(&mut batches[early], a_rolling);
    b.roll(&mut batches[late], b_rolling);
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
    first: usize,
    slots: &'a Slots<'a>,
    normal: Vector<L>,
    a: Side<L>,
    b: Side<L>,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn load(batch: &Batch, side: usize, first: usize, slots: &Slots) -> Self {
        let at = |lane: usize| slots.motions.at(batch.slots[side][(first + lane) % WIDE]);
        // SAFETY: the slots are a batch's, for which `Pass::new`'s caller vouches.
        let [[vx, vy, vz, inverse_mass], [wx, wy, wz, inverse_inertia]] =
            unsafe { L::gather_octets(|lane| at(lane).cast()) };
        Self {
            velocity: Vector(vx, vy, vz),
            inverse_mass,
            spin: Vector(wx, wy, wz),
            inverse_inertia,
            radius: L::load(&batch.radii[side], first),
        }
    }

    #[inline(always)]
    fn store(&self, indices: &[u32; WIDE], first: usize, slots: &Slots) {
        let Self { velocity: v, spin: w, .. } = self;
        let values = [[v.0, v.1, v.2, self.inverse_mass], [w.0, w.1, w.2, self.inverse_inertia]];
        let at = |lane: usize| slots.motions.at(indices[(first + lane) % WIDE]).cast();
        // SAFETY: the slots are a batch's, for which `Pass::new`'s caller vouches.
        unsafe { L::scatter_octets(values, at) };
    }
}

impl<'a, L: Lanes> Part<'a, L> {
    #[inline(always)]
    fn load(batch: &Batch, first: usize, slots: &'a Slots) -> Self {
        let (a, b) = (Side::load(batch, 0, first, slots), Side::load(batch, 1, first, slots));
        Self { normal: Vector::load(&batch.normal, first), first, slots, a, b }
    }

    #[inline(always)]
    fn get(&self, pack: &Pack) -> L {
        L::load(pack, self.first)
    }

    #[inline(always)]
    fn store_motion(&self, batch: &Batch) {
        self.a.store(&batch.slots[0], self.first, self.slots);
        self.b.store(&batch.slots[1], self.first, self.slots);
    }

    #[inline(always)]
    fn shift(&self, batch: &Batch, side: usize) -> Vector<L> {
        let slot = |lane: usize| batch.slots[side][(self.first + lane) % WIDE];
        // SAFETY: the slots are a batch's, for which `Pass::new`'s caller vouches.
        let [x, y, z, _] = unsafe { L::gather(|lane| self.slots.shifts.at(slot(lane))) };
        Vector(x, y, z)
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
    fn prepare(&self, batch: &mut Batch, substep: f32) {
        let (a, b, first) = (&self.a, &self.b, self.first);
        let (one, tiny) = (L::splat(1.0), L::splat(TINY));
        let turning =
            a.radius * a.radius * a.inverse_inertia + b.radius * b.radius * b.inverse_inertia;
        (one / (a.inverse_mass + b.inverse_mass + turning + tiny))
            .store(&mut batch.sliding_mass, first);
        (one / (a.inverse_inertia + b.inverse_inertia + tiny))
            .store(&mut batch.rolling_mass, first);
        (L::splat(RECOVERY) * a.radius.sqrt()).store(&mut batch.recovery_speed, first);
        let rate = self.normal.dot(a.velocity - b.velocity);
        (self.get(&batch.first_gap) - rate * L::splat(substep)).store(&mut batch.last_gap, first);
    }

    #[inline(always)]
    fn warm_start(&mut self, batch: &Batch) {
        self.push(
            self.get(&batch.normal_impulse),
            Vector::load(&batch.sliding_impulse, self.first),
        );
        self.twist(Vector::load(&batch.rolling_impulse, self.first));
        self.store_motion(batch);
    }

    /// SPOOK's terms for a one-sided row, with the secant of Hertz's law as its stiffness.
    #[inline(always)]
    fn form_terms(&self, batch: &mut Batch, substep: f32) {
        let (first, zero, upsilon) = (self.first, L::splat(0.0), UPSILON);
        let gap = self.get(&batch.first_gap)
            + self.normal.dot(self.shift(batch, 0) - self.shift(batch, 1));
        let (overlap, per_substep) = (zero - gap, L::splat(1.0 / substep));
        let compliance = self.get(&batch.hertz_compliance)
            / overlap.max(self.a.radius * L::splat(LEAST_OVERLAP)).sqrt();
        let softness = compliance * L::splat(4.0 * upsilon / (substep * substep));
        let limit =
            self.get(&batch.recovery_speed) + softness * self.get(&batch.normal_impulse).max(zero);
        let damping = (gap - self.get(&batch.last_gap)) * L::splat(upsilon / substep);
        let closed = damping + (overlap * L::splat(4.0 * upsilon / substep)).min(limit);
        let mobility = self.a.inverse_mass + self.b.inverse_mass + softness + L::splat(TINY);
        gap.if_positive(overlap * per_substep, closed).store(&mut batch.target, first);
        gap.store(&mut batch.last_gap, first);
        softness.store(&mut batch.softness, first);
        (L::splat(1.0) / mobility).store(&mut batch.normal_mass, first);
    }

    /// The new normal impulse, and the sliding one that it allows.
    #[inline(always)]
    fn press(&self, batch: &Batch) -> (L, Capped<L>) {
        let (a, b, n) = (&self.a, &self.b, self.normal);
        let approach = a.velocity - b.velocity;
        let (rate, old) = (n.dot(approach), self.get(&batch.normal_impulse));
        let residual = self.get(&batch.target) - rate - self.get(&batch.softness) * old;
        let normal = (old + residual * self.get(&batch.normal_mass))
            .max(L::splat(0.0) - self.get(&batch.pull));
        let slip = approach - n * rate + n.cross(a.spin * a.radius + b.spin * b.radius);
        let sliding =
            Vector::load(&batch.sliding_impulse, self.first) - slip * self.get(&batch.sliding_mass);
        (normal, Capped::new(sliding, self.get(&batch.friction) * self.pressure(batch, normal)))
    }

    /// Cohesion presses the grains together, so it gives them shear strength too.
    #[inline(always)]
    fn pressure(&self, batch: &Batch, normal: L) -> L {
        normal + self.get(&batch.pull)
    }

    /// Applies those, and returns the rolling impulse.
    #[inline(always)]
    fn slide(&mut self, batch: &mut Batch, normal: L, sliding: Capped<L>) -> Capped<L> {
        let (first, sliding) = (self.first, sliding.vector());
        self.push(
            normal - self.get(&batch.normal_impulse),
            sliding - Vector::load(&batch.sliding_impulse, first),
        );
        normal.store(&mut batch.normal_impulse, first);
        sliding.store(&mut batch.sliding_impulse, first);
        let turning = (self.a.spin - self.b.spin) * self.get(&batch.rolling_mass);
        let limit = self.get(&batch.rolling_arm) * self.pressure(batch, normal);
        Capped::new(Vector::load(&batch.rolling_impulse, first) - turning, limit)
    }

    #[inline(always)]
    fn roll(&mut self, batch: &mut Batch, rolling: Capped<L>) {
        let rolling = rolling.vector();
        self.twist(rolling - Vector::load(&batch.rolling_impulse, self.first));
        rolling.store(&mut batch.rolling_impulse, self.first);
        self.store_motion(batch);
    }
}

/// A vector that is to be no longer than a limit. The share takes long, so it is asked for early.
struct Capped<L> {
    whole: Vector<L>,
    share: L,
}

impl<L: Lanes> Capped<L> {
    #[inline(always)]
    fn new(whole: Vector<L>, limit: L) -> Self {
        Self { whole, share: limit / (whole.dot(whole) + L::splat(TINY)).sqrt() }
    }

    #[inline(always)]
    fn vector(self) -> Vector<L> {
        self.whole * self.share.min(L::splat(1.0))
    }
}
