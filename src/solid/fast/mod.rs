//! The fast path: explicit substeps in f32 lanes, each with its own return to the yield surface.
//!
//! The smoothed gradient is a product of three-point rules. Those across y and z read whole packs,
//! and the one along x shifts lanes within a window of three.

mod packs;
mod rules;
mod stress;

use super::awake::Run;
use super::field::Field;
use super::landing::land;
use super::lattice::Lattice;
use super::material::{BOND_STRENGTH, CELL, Material};
use super::tensor::dot;
use super::{Scheme, Solid};
use crate::parallel::{Kernel, LANES, Lanes, Pack, Pool, dispatch};
use packs::Packs;
use rayon::prelude::*;
use rules::{Across, Rules, STILL, Window, splat};
use stress::Stress;

/// Threads take runs in pieces of about this many packs, and only if there are four.
const PIECE: usize = 128;
/// Drag quiets vibrations. It is at most this (m/s²), and this share of the acceleration that it
/// acts beside, so that a steady flow feels none.
const MAX_DRAG: [f64; 2] = [0.2, 0.5];

const STRENGTH: usize = 9;
const TEAR: usize = 10;
const RATES: usize = 11;

/// Each holds its three components for x, then for y, then for z.
#[derive(Default)]
pub(super) struct Buffers {
    /// The gradient of velocity, and then the cell's strength and its tear.
    rates: Field<RATES>,
    /// The Piola stress, and later the bonds' share too.
    stresses: Field<9>,
    /// The bonds' stresses with their damping.
    pulls: Field<9>,
    rules: Rules,
}

impl Buffers {
    fn fit(&mut self, lattice: &Lattice) {
        if self.rules.along.is_empty() {
            let packs = lattice.packs();
            (self.rates, self.stresses) = (Field::zeros(packs), Field::zeros(packs));
            self.pulls = Field::zeros(packs);
            self.rules = Rules::new(lattice);
        }
    }

    /// Makes a pack that has gone to sleep as it would be after a restore.
    pub fn clear(&mut self, pack: usize) {
        if !self.rules.along.is_empty() {
            self.rates.0[pack] = Default::default();
            self.stresses.0[pack] = Default::default();
            self.pulls.0[pack] = Default::default();
        }
    }
}

/// Within a stage, a run writes only its own packs, and reads no others of the fields it writes.
#[derive(Clone, Copy)]
enum Stage {
    Move,
    Strain,
    Bond,
    Gather,
    Force,
}

struct Substep<'a> {
    lattice: &'a Lattice,
    levels: &'a [Material],
    rules: &'a Rules,
    step: f64,
    /// The damping time over the step.
    damping: f64,
    drag: f64,
    is_ground: bool,
    can_yield: bool,
    shifts: Packs<'a, 3>,
    velocities: Packs<'a, 3>,
    accelerations: Packs<'a, 3>,
    loads: Packs<'a, 3>,
    freedoms: Packs<'a, 3>,
    cells: Packs<'a, CELL>,
    bonds: Packs<'a, 9>,
    rates: Packs<'a, RATES>,
    stresses: Packs<'a, 9>,
    pulls: Packs<'a, 9>,
}

impl Solid {
    /// Moves the particles by their accelerations, and finds the next ones.
    pub(super) fn substep(&mut self, step: f64, pool: &Pool, simd: bool) {
        let is_ground = self.is_ground();
        let Self { lattice, levels, particles, work, .. } = self;
        let Scheme { damping_time, drag, .. } = self.scheme;
        work.fast.fit(lattice);
        let substep = Substep {
            lattice,
            levels,
            rules: &work.fast.rules,
            step,
            // A host's very short step must not turn rounding into stress.
            damping: (damping_time / step).min(100.0),
            drag: drag.min(0.5 / step),
            is_ground,
            can_yield: levels.iter().any(|level| !level.surface.is_elastic()),
            shifts: Packs::new(&mut particles.shifts, lattice),
            velocities: Packs::new(&mut particles.velocities, lattice),
            accelerations: Packs::new(&mut particles.accelerations, lattice),
            loads: Packs::new(&mut particles.loads, lattice),
            freedoms: Packs::new(&mut work.activity.freedoms, lattice),
            cells: Packs::new(&mut particles.cells, lattice),
            bonds: Packs::new(&mut particles.bonds, lattice),
            rates: Packs::new(&mut work.fast.rates, lattice),
            stresses: Packs::new(&mut work.fast.stresses, lattice),
            pulls: Packs::new(&mut work.fast.pulls, lattice),
        };
        let runs = &work.activity.runs;
        let packs = runs.iter().map(|run| run.packs.len()).sum::<usize>();
        pool.run(packs >= 4 * PIECE, |threaded| {
            for stage in [Stage::Move, Stage::Strain, Stage::Bond, Stage::Gather, Stage::Force] {
                let work = |runs: &[Run]| {
                    // The rates are used while they are still in the cache.
                    for runs in
                        runs.chunks(if matches!(stage, Stage::Strain) { 16 } else { usize::MAX })
                    {
                        dispatch(simd, Pass { substep: &substep, stage, runs });
                        if matches!(stage, Stage::Strain) {
                            dispatch(simd, Stress { substep: &substep, runs });
                        }
                    }
                };
                if threaded {
                    // Left to itself rayon makes four parts, and a thread that wakes late then holds up all.
                    runs.par_chunks((PIECE * runs.len()).div_ceil(packs))
                        .with_max_len(1)
                        .for_each(work);
                } else {
                    work(runs);
                }
            }
        });
    }
}

struct Pass<'a> {
    substep: &'a Substep<'a>,
    stage: Stage,
    runs: &'a [Run],
}

impl Kernel for Pass<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { substep, stage, runs } = self;
        let mut window = Window::default();
        for run in runs {
            match stage {
                Stage::Move => substep.advance::<L>(run),
                Stage::Strain => substep.strain::<L>(run, &mut window),
                Stage::Bond => substep.bond::<L>(run),
                Stage::Gather => substep.gather::<L>(run),
                Stage::Force => substep.force::<L>(run, &mut window),
            }
        }
    }
}

#[inline(always)]
fn parts<L: Lanes>() -> impl Iterator<Item = usize> {
    (0..LANES / L::WIDTH).map(|part| part * L::WIDTH)
}

impl Substep<'_> {
    #[inline(always)]
    fn advance<L: Lanes>(&self, run: &Run) {
        let (row, step) = (self.lattice.row(run.y, run.z), L::of(self.step));
        for pack in row + run.packs.start..row + run.packs.end {
            for first in parts::<L>() {
                let mut velocity = self.velocities.load::<L>(pack, first);
                let mut shift = self.shifts.load::<L>(pack, first);
                let acceleration = self.accelerations.load::<L>(pack, first);
                for axis in 0..3 {
                    velocity[axis] = velocity[axis] + acceleration[axis] * step;
                    shift[axis] = shift[axis] + velocity[axis] * step;
                }
                self.velocities.store(pack, first, &velocity);
                self.shifts.store(pack, first, &shift);
            }
        }
    }

    #[inline(always)]
    fn strain<L: Lanes>(&self, run: &Run, window: &mut Window) {
        let across = Across::<L>::new(self.rules.of(run), |rule| rule.slope);
        let row = self.lattice.row(run.y, run.z);
        for ahead in run.packs.start..run.packs.end + 1 {
            let values = window.slot(ahead);
            for first in parts::<L>().filter(|_| ahead < run.packs.end) {
                for axis in 0..3 {
                    let at = [ahead, axis, first];
                    let means = across.columns(&self.velocities, at, &across.means[1]);
                    let slopes = across.columns(&self.velocities, at, &across.slopes[1]);
                    dot(&means, &across.means[0]).store(&mut values[axis], first);
                    dot(&means, &across.slopes[0]).store(&mut values[3 + axis], first);
                    dot(&slopes, &across.means[0]).store(&mut values[6 + axis], first);
                }
            }
            if ahead > run.packs.start {
                let (x, rule) = (ahead - 1, &self.rules.along[ahead - 1]);
                let near = window.around(run, x);
                for first in parts::<L>() {
                    for value in 0..9 {
                        let weights = if value < 3 { &rule.slope } else { &rule.mean };
                        self.rates.store_one(
                            row + x,
                            value,
                            first,
                            near.apply::<L>(weights, value, first),
                        );
                    }
                }
            }
        }
    }

    /// Each bond resists what the gradients at its ends do not explain of their relative motion.
    #[inline(always)]
    fn bond<L: Lanes>(&self, run: &Run) {
        let (lattice, y, z) = (self.lattice, run.y, run.z);
        let [_, across, up] = &lattice.axes;
        let (row, along) = (lattice.row(y, z), &self.rules.along);
        let [beside, above] =
            [lattice.row(across.around(y)[2], z), lattice.row(y, up.around(z)[2])];
        let law = [
            L::of(self.levels[z].shear * (1.0 + self.damping) * self.step),
            L::of(1.0 / (1.0 + self.damping)),
        ];
        let exists = [L::of(f64::from(beside != row)), L::of(f64::from(above != row))];
        for x in run.packs.clone() {
            let (pack, next) = (row + x, row + (x + 1).min(along.len() - 1));
            for first in parts::<L>() {
                self.pull::<L, 0>([pack, next], first, L::load(&along[x].bonded, first), law);
                self.pull::<L, 1>([pack, beside + x], first, exists[0], law);
                self.pull::<L, 2>([pack, above + x], first, exists[1], law);
            }
        }
    }

    /// The bonds along `AXIS`, of that stiffness, of which that share outlasts the damper.
    #[inline(always)]
    fn pull<L: Lanes, const AXIS: usize>(
        &self,
        [pack, next]: [usize; 2],
        first: usize,
        exists: L,
        [stiffness, kept]: [L; 2],
    ) {
        let velocities = [self.velocities.at(pack), self.velocities.at(next)];
        let rates = [self.rates.at(pack), self.rates.at(next)];
        let (half, per_pitch) = (L::splat(0.5), L::splat(self.rules.per_pitch[AXIS]));
        let (mut bonds, mut trial) = ([half; 3], [half; 3]);
        for part in 0..3 {
            let [own, other] = ends::<L, 3>(velocities, part, AXIS, first);
            let [near, far] = ends::<L, RATES>(rates, 3 * AXIS + part, AXIS, first);
            bonds[part] = L::load(&self.bonds.at(pack)[3 * AXIS + part], first);
            trial[part] =
                bonds[part] + ((other - own) * per_pitch - (near + far) * half) * stiffness;
        }
        let mut share = exists;
        if self.can_yield {
            let [near, far] = ends::<L, RATES>(rates, STRENGTH, AXIS, first);
            let limit = (near + far) * L::of(BOND_STRENGTH / 2.0);
            share = exists * limit / dot(&trial, &trial).sqrt().max(limit).max(L::splat(1e-10));
        }
        for part in 0..3 {
            let (pull, bond) = (trial[part] * share, bonds[part]);
            self.bonds.store_one(pack, 3 * AXIS + part, first, bond + (pull - bond) * kept);
            self.pulls.store_one(pack, 3 * AXIS + part, first, pull);
        }
    }

    /// The bonds pull on their ends directly, and take the same from the stress between them.
    #[inline(always)]
    fn gather<L: Lanes>(&self, run: &Run) {
        let (lattice, y, z) = (self.lattice, run.y, run.z);
        let (row, [across, up]) = (lattice.row(y, z), self.rules.of(run));
        let thinness = splat::<L>([0.0, across.thinness, up.thinness]);
        let per_pitch = splat::<L>(self.rules.per_pitch);
        for x in run.packs.clone() {
            let earlier = [
                if x > 0 { self.pulls.at(row + x - 1) } else { &STILL },
                if y > 0 { self.pulls.at(lattice.row(y - 1, z) + x) } else { &STILL },
                if z > 0 { self.pulls.at(lattice.row(y, z - 1) + x) } else { &STILL },
            ];
            for first in parts::<L>() {
                let mut force = [L::splat(0.0); 3];
                for value in 0..9 {
                    let (axis, pack) = (value / 3, &self.pulls.at(row + x)[value]);
                    let (before, thinness) = if axis == 0 {
                        (
                            L::load_before(&earlier[0][value], pack, first),
                            L::load(&self.rules.along[x].thinness, first),
                        )
                    } else {
                        (L::load(&earlier[axis][value], first), thinness[axis])
                    };
                    let own = L::load(pack, first);
                    let stress = L::load(&self.stresses.at(row + x)[value], first)
                        - (own + before) * (thinness * L::splat(0.5));
                    self.stresses.store_one(row + x, value, first, stress);
                    force[value % 3] =
                        force[value % 3] + (own - before) * (thinness * per_pitch[axis]);
                }
                self.accelerations.store(row + x, first, &force);
            }
        }
    }

    #[inline(always)]
    fn force<L: Lanes>(&self, run: &Run, window: &mut Window) {
        let across = Across::<L>::new(self.rules.of(run), |rule| rule.divergence);
        let per_mass = L::of(1.0 / self.levels[run.z].density);
        for ahead in run.packs.clone() {
            for first in parts::<L>() {
                for part in 0..3 {
                    let (values, [means, up]) = (window.slot(ahead), &across.means);
                    let x = across.columns(&self.stresses, [ahead, part, first], up);
                    let y = across.columns(&self.stresses, [ahead, 3 + part, first], up);
                    let z =
                        across.columns(&self.stresses, [ahead, 6 + part, first], &across.slopes[1]);
                    dot(&x, means).store(&mut values[part], first);
                    (dot(&y, &across.slopes[0]) + dot(&z, means))
                        .store(&mut values[3 + part], first);
                }
            }
            if ahead > run.packs.start {
                self.accelerate::<L>(run, window, ahead - 1, per_mass);
            }
        }
        self.accelerate::<L>(run, window, run.packs.end - 1, per_mass);
    }

    #[inline(always)]
    fn accelerate<L: Lanes>(&self, run: &Run, window: &Window, x: usize, per_mass: L) {
        let (rule, pack) = (&self.rules.along[x], self.lattice.row(run.y, run.z) + x);
        let near = window.around(run, x);
        for first in parts::<L>() {
            let mut acceleration = self.accelerations.load::<L>(pack, first);
            let (load, freedom) =
                (self.loads.load::<L>(pack, first), self.freedoms.load::<L>(pack, first));
            let velocity = self.velocities.load::<L>(pack, first);
            for part in 0..3 {
                let force = acceleration[part]
                    + near.apply(&rule.divergence, part, first)
                    + near.apply(&rule.mean, 3 + part, first);
                acceleration[part] =
                    freedom[part].if_positive(force * per_mass + load[part], L::splat(0.0));
            }
            let most = (dot(&acceleration, &acceleration).sqrt() * L::of(MAX_DRAG[1]))
                .min(L::of(MAX_DRAG[0]));
            let drag = (most / dot(&velocity, &velocity).sqrt().max(L::splat(1e-10)))
                .min(L::of(self.drag));
            for part in 0..3 {
                acceleration[part] = acceleration[part] - velocity[part] * drag;
            }
            let tear = L::load(&self.rates.at(pack)[TEAR], first);
            if self.is_ground && tear.any_positive() {
                land(
                    &mut acceleration,
                    &velocity,
                    tear,
                    L::load(&self.shifts.at(pack)[2], first),
                    self.step,
                );
            }
            self.accelerations.store(pack, first, &acceleration);
        }
    }
}

/// A value at both ends of the bonds along `axis`, from a pack and the next one that way.
#[inline(always)]
fn ends<L: Lanes, const N: usize>(
    [own, next]: [&[Pack; N]; 2],
    value: usize,
    axis: usize,
    first: usize,
) -> [L; 2] {
    let far = if axis == 0 {
        L::load_after(&own[value], &next[value], first)
    } else {
        L::load(&next[value], first)
    };
    [L::load(&own[value], first), far]
}
