//! Filling a block's batches for a step, and taking their forces back after it.

use super::block::{Block, WallTouch};
use super::kernel::{Batch, Slots};
use super::particles::Trace;
use super::spheres::Sphere;
use super::vector::{TINY, Vector};
use crate::parallel::{Kernel, Lanes, Octet, Shared, WIDE};
use std::f64::consts::PI;

/// Cohesion reaches across a gap of this share of the radius (the paper's 0.025 diameters).
const COHESIVE_REACH: f32 = 0.05;
/// Spheres whose centres are nearer than this (m) are pushed apart upwards.
const COINCIDENT: f32 = 1e-12;

/// The shape and the law of contacts.
struct Meeting<L> {
    normal: Vector<L>,
    gap: L,
    /// The second is zero for a wall, which is flat.
    radii: [L; 2],
    /// As [`super::Grain::quad`].
    grain: [L; 4],
}

impl<L: Lanes> Meeting<L> {
    #[inline(always)]
    fn of_pairs(spheres: &[Sphere], [a, b]: [&[u32]; 2]) -> Self {
        let ([ax, ay, az, own], own_fine, own_grain) = pick::<L>(spheres, a);
        let ([bx, by, bz, other], fine, grain) = pick::<L>(spheres, b);
        let offset = Vector(ax - bx, ay - by, az - bz) + (own_fine - fine);
        let (distance, one) = (offset.dot(offset).sqrt(), L::splat(1.0));
        let (mut normal, apart) =
            (offset * (one / distance.max(L::splat(COINCIDENT))), distance - L::splat(COINCIDENT));
        normal.2 = apart.if_positive(normal.2, one);
        let grain = [
            (own_grain[0] * grain[0]).sqrt(),
            (own_grain[1] * grain[1]).sqrt(),
            own_grain[2].min(grain[2]),
            (own_grain[3] + grain[3]) * L::splat(0.5),
        ];
        Self { normal, gap: distance - own - other, radii: [own, other], grain }
    }

    /// `places` are among `walls`, or past them.
    #[inline(always)]
    fn of_walls(
        spheres: &[Sphere],
        own: &[u32],
        walls: &[WallTouch],
        places: [usize; WIDE],
    ) -> Self {
        let mut lanes = [Octet::default(); WIDE];
        for (lane, place) in lanes.iter_mut().zip(places).take(L::WIDTH) {
            if let Some(WallTouch { wall, .. }) = walls.get(place) {
                lane[..4].copy_from_slice(wall.normal.push(wall.gap).cast().as_slice());
                lane[4..].copy_from_slice(&wall.grain.quad());
            }
        }
        // SAFETY: they are references.
        let [[x, y, z, gap], grain] = unsafe { L::gather_octets(|lane| &lanes[lane]) };
        let radius = pick::<L>(spheres, own).0[3];
        Self { normal: Vector(x, y, z), gap, radii: [radius, L::splat(0.0)], grain }
    }

    /// `is_used` is positive in the lanes that have a contact.
    #[inline(always)]
    fn store(&self, batch: &mut Batch, first: usize, is_used: L, substep: f32) {
        let Self { radii: [own, other], grain: [friction, rolling, cohesion, compliance], .. } =
            *self;
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let curvature = one / own + other.if_positive(one / other.max(L::splat(TINY)), zero);
        let (smaller, gap) =
            (other.if_positive(own.min(other), own), is_used.if_positive(self.gap, one));
        let pull = cohesion * smaller * smaller * L::of(PI * f64::from(substep));
        self.normal.store(&mut batch.normal, first);
        gap.store(&mut batch.first_gap, first);
        own.store(&mut batch.radii[0], first);
        other.store(&mut batch.radii[1], first);
        // Hertz: k = (4/3) E* √R*. The terrain paper prints a k that is 2.83 times less.
        (L::splat(0.75 * 2.0) * compliance * curvature.sqrt())
            .store(&mut batch.hertz_compliance, first);
        friction.store(&mut batch.friction, first);
        (rolling * smaller).store(&mut batch.rolling_arm, first);
        (L::splat(COHESIVE_REACH) * smaller - gap)
            .if_positive(pull, zero)
            .store(&mut batch.pull, first);
    }
}

/// The fields of the spheres at `slots`. One past the particles gives the last, which is none.
#[inline(always)]
fn pick<L: Lanes>(spheres: &[Sphere], slots: &[u32]) -> ([L; 4], Vector<L>, [L; 4]) {
    let sphere = |lane: usize| &spheres[(slots[lane] as usize).min(spheres.len() - 1)];
    // SAFETY: they are references.
    unsafe {
        let [x, y, z, _] = L::gather(|lane| &sphere(lane).fine);
        (
            L::gather(|lane| &sphere(lane).coarse),
            Vector(x, y, z),
            L::gather(|lane| &sphere(lane).grain),
        )
    }
}

/// Works out what is fixed for the step, and guesses the impulses. Reads the slots only.
pub(super) struct Form<'a> {
    block: &'a mut Block,
    spheres: &'a [Sphere],
    slots: &'a Slots<'a>,
    substep: f32,
}

impl<'a> Form<'a> {
    /// # Safety
    /// Every slot that the block's batches name is within `slots`, and no thread is writing any.
    pub unsafe fn new(
        block: &'a mut Block,
        spheres: &'a [Sphere],
        slots: &'a Slots,
        substep: f32,
    ) -> Self {
        Self { block, spheres, slots, substep }
    }
}

impl Kernel for Form<'_> {
    const WIDE: bool = true;

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Block { batches, walls, traces, first_stand_in, .. } = self.block;
        let (first_of_walls, substep) = (batches.first_of_walls, L::splat(self.substep));
        for (index, (batch, places)) in batches.used().enumerate() {
            for first in (0..WIDE).step_by(L::WIDTH) {
                let [own, other] = [&batch.slots[0][first..], &batch.slots[1][first..]];
                let meeting = if index < first_of_walls {
                    Meeting::<L>::of_pairs(self.spheres, [own, other])
                } else {
                    let place =
                        |lane| other.get(lane).map_or(0, |&it| it as usize - *first_stand_in);
                    Meeting::of_walls(self.spheres, own, walls, std::array::from_fn(place))
                };
                // SAFETY: `new`'s caller vouches for the slots, and the forces are references.
                let ([[.., inverse_mass], _], [[normal, sx, sy, sz], [rx, ry, rz, _]]) = unsafe {
                    (
                        L::gather_octets(|lane| self.slots.motions.at(own[lane]).cast()),
                        L::gather_octets(|lane| &traces[places[first + lane] as usize].1),
                    )
                };
                meeting.store(batch, first, inverse_mass, self.substep);
                // The normal has turned since the guess was made.
                let (n, sliding) = (meeting.normal, Vector(sx, sy, sz) * substep);
                (normal * substep).store(&mut batch.normal_impulse, first);
                (sliding - n * n.dot(sliding)).store(&mut batch.sliding_impulse, first);
                (Vector(rx, ry, rz) * substep).store(&mut batch.rolling_impulse, first);
                // SAFETY: as above.
                unsafe { batch.prepare::<L>(first, self.slots, self.substep) };
            }
        }
    }
}

/// Leaves the forces of the last substep in a block's traces.
pub(super) struct Remember<'a> {
    pub block: &'a mut Block,
    pub substep: f32,
}

impl Kernel for Remember<'_> {
    const WIDE: bool = true;

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (count, per_substep) = (self.block.traces.len(), L::splat(1.0 / self.substep));
        let traces = Shared::<Trace>::new(&mut self.block.traces);
        for (batch, places) in self.block.batches.used() {
            assert!(places.iter().fold(0, |most, &place| most.max(place as usize)) < count);
            for first in (0..WIDE).step_by(L::WIDTH) {
                let normal = L::load(&batch.normal_impulse, first) * per_substep;
                let Vector(sx, sy, sz) =
                    Vector::<L>::load(&batch.sliding_impulse, first) * per_substep;
                let Vector(rx, ry, rz) =
                    Vector::<L>::load(&batch.rolling_impulse, first) * per_substep;
                let gap = L::load(&batch.first_gap, first) / L::load(&batch.radii[0], first);
                // SAFETY: the places are within the traces, which are this block's own.
                unsafe {
                    L::scatter_octets([[normal, sx, sy, sz], [rx, ry, rz, gap]], |lane| {
                        &raw mut (*traces.at(places[first + lane])).1
                    });
                }
            }
        }
    }
}
