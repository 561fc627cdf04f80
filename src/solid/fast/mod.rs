//! The fast path: explicit substeps in f32 lanes, each with its own return to the yield surface.
//!
//! The smoothed gradient is a product of three-point rules. Those across y and z read whole packs,
//! and the one along x shifts lanes within a window of three.

mod packs;
mod stress;

use super::awake::Run;
use super::field::Field;
use super::landing::land;
use super::lattice::{Axis, Lattice, Weights};
use super::material::{BOND_STRENGTH, CELL, Material};
use super::tensor::dot;
use super::{Scheme, Solid};
use crate::parallel::{Kernel, LANES, Lanes, Pack, Pool, dispatch};
use packs::Packs;
use rayon::prelude::*;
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
    /// For each pack of a row.
    along: Vec<Rule>,
}

/// The weights along x of a pack's lanes.
struct Rule {
    mean: [Pack; 3],
    slope: [Pack; 3],
    divergence: [Pack; 3],
    /// 1 where a particle has a next one.
    bonded: Pack,
    /// The reciprocal of its share of a cell.
    thinness: Pack,
}

impl Rule {
    fn new(axis: &Axis, pack: usize) -> Self {
        let lanes = |value: &dyn Fn(usize) -> f64| {
            Pack(std::array::from_fn(|lane| value(pack * LANES + lane) as f32))
        };
        let rule = |weights: fn(&Axis, usize) -> Weights| {
            [0, 1, 2].map(|index| lanes(&|x| weights(axis, x)[index]))
        };
        Self {
            mean: rule(Axis::mean),
            slope: rule(Axis::slope),
            divergence: rule(Axis::divergence),
            bonded: lanes(&|x| f64::from(x + 1 < axis.count)),
            thinness: lanes(&|x| 1.0 / axis.share(x).max(0.5)),
        }
    }
}

impl Buffers {
    fn fit(&mut self, lattice: &Lattice) {
        if self.along.is_empty() {
            let (packs, rules) = (lattice.packs(), 0..lattice.packs_in_row());
            (self.rates, self.stresses) = (Field::zeros(packs), Field::zeros(packs));
            self.pulls = Field::zeros(packs);
            self.along = rules.map(|pack| Rule::new(&lattice.axes[0], pack)).collect();
        }
    }

    /// Makes a pack that has gone to sleep as it would be after a restore.
    pub fn clear(&mut self, pack: usize) {
        if !self.along.is_empty() {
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
    along: &'a [Rule],
    step: f64,
    /// The damping time over the step.
    damping: f64,
    drag: f64,
    is_ground: bool,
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
            along: &work.fast.along,
            step,
            // A host's very short step must not turn rounding into stress.
            damping: (damping_time / step).min(100.0),
            drag: drag.min(0.5 / step),
            is_ground,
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
        for run in self.runs {
            match self.stage {
                Stage::Move => self.substep.advance::<L>(run),
                Stage::Strain => self.substep.strain::<L>(run),
                Stage::Bond => self.substep.bond::<L>(run),
                Stage::Gather => self.substep.gather::<L>(run),
                Stage::Force => self.substep.force::<L>(run),
            }
        }
    }
}

/// Three packs' values, of which the middle one is being worked on.
struct Window<const N: usize>([[Pack; N]; 3]);

impl<const N: usize> Window<N> {
    #[inline(always)]
    fn new() -> Self {
        Self([[Pack::default(); N]; 3])
    }

    /// The rule along x on one of the values of `pack`.
    #[inline(always)]
    fn apply<L: Lanes>(&self, rule: &[Pack; 3], pack: usize, value: usize, first: usize) -> L {
        let [before, own, after] = [
            &self.0[(pack + 2) % 3][value],
            &self.0[pack % 3][value],
            &self.0[(pack + 1) % 3][value],
        ];
        L::load(&rule[0], first) * L::load_before(before, own, first)
            + L::load(&rule[1], first) * L::load(own, first)
            + L::load(&rule[2], first) * L::load_after(own, after, first)
    }
}

/// The nine rows around a run, and the rules across y and z.
struct Across<L> {
    rows: [[usize; 3]; 3],
    means: [[L; 3]; 2],
    slopes: [[L; 3]; 2],
}

impl<L: Lanes> Across<L> {
    #[inline(always)]
    fn new(lattice: &Lattice, run: &Run, slope: fn(&Axis, usize) -> Weights) -> Self {
        let [_, across, up] = &lattice.axes;
        let (ys, zs) = (across.around(run.y), up.around(run.z));
        Self {
            rows: ys.map(|y| zs.map(|z| lattice.row(y, z))),
            means: [splat(across.mean(run.y)), splat(up.mean(run.z))],
            slopes: [splat(slope(across, run.y)), splat(slope(up, run.z))],
        }
    }

    /// One value of a field, under the rule `up` along z: one sum for each of the three y.
    #[inline(always)]
    fn columns<const N: usize>(
        &self,
        field: &Packs<N>,
        [pack, value, first]: [usize; 3],
        up: &[L; 3],
    ) -> [L; 3] {
        let mut sums = *up;
        for (sum, rows) in sums.iter_mut().zip(&self.rows) {
            *sum = up[0] * L::load(&field.at(rows[0] + pack)[value], first)
                + up[1] * L::load(&field.at(rows[1] + pack)[value], first)
                + up[2] * L::load(&field.at(rows[2] + pack)[value], first);
        }
        sums
    }
}

#[inline(always)]
fn splat<L: Lanes>(weights: Weights) -> [L; 3] {
    [L::of(weights[0]), L::of(weights[1]), L::of(weights[2])]
}

#[inline(always)]
fn parts<L: Lanes>() -> impl Iterator<Item = usize> {
    (0..LANES / L::WIDTH).map(|part| part * L::WIDTH)
}

impl Substep<'_> {
    #[inline(always)]
    fn per_pitch<L: Lanes>(&self) -> [L; 3] {
        splat(self.lattice.axes.each_ref().map(|axis| 1.0 / axis.pitch))
    }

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

    /// Beyond a run's ends all stands still, so the window holds zeros there.
    #[inline(always)]
    fn strain<L: Lanes>(&self, run: &Run) {
        let across = Across::<L>::new(self.lattice, run, Axis::slope);
        let (mut window, row) = (Window::<9>::new(), self.lattice.row(run.y, run.z));
        for ahead in run.packs.start..run.packs.end + 1 {
            let values = &mut window.0[ahead % 3];
            if ahead == run.packs.end {
                *values = Default::default();
            }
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
                let (x, rule) = (ahead - 1, &self.along[ahead - 1]);
                for first in parts::<L>() {
                    let mut rates = [L::splat(0.0); RATES];
                    for (value, rate) in rates[..9].iter_mut().enumerate() {
                        *rate = window.apply(
                            if value < 3 { &rule.slope } else { &rule.mean },
                            x,
                            value,
                            first,
                        );
                    }
                    self.rates.store(row + x, first, &rates);
                }
            }
        }
    }

    /// Each bond resists what the gradients at its ends do not explain of their relative motion.
    #[inline(always)]
    fn bond<L: Lanes>(&self, run: &Run) {
        let (lattice, y, z) = (self.lattice, run.y, run.z);
        let [_, across, up] = &lattice.axes;
        let row = lattice.row(y, z);
        let rows = [row, lattice.row(across.around(y)[2], z), lattice.row(y, up.around(z)[2])];
        let stiffness = L::of(self.levels[z].shear * (1.0 + self.damping) * self.step);
        let (half, kept) = (L::splat(0.5), L::of(1.0 / (1.0 + self.damping)));
        let per_pitch = self.per_pitch::<L>();
        for x in run.packs.clone() {
            for first in parts::<L>() {
                let (mut bonds, pack) = (self.bonds.load::<L>(row + x, first), row + x);
                let mut pulls = bonds;
                for axis in 0..3 {
                    let next = if axis == 0 {
                        row + (x + 1).min(self.along.len() - 1)
                    } else {
                        rows[axis] + x
                    };
                    let (velocities, rates) = (
                        [self.velocities.at(pack), self.velocities.at(next)],
                        [self.rates.at(pack), self.rates.at(next)],
                    );
                    let mut trial = [half; 3];
                    for part in 0..3 {
                        let [own, other] = ends::<L, 3>(velocities, part, axis, first);
                        let [near, far] = ends::<L, RATES>(rates, 3 * axis + part, axis, first);
                        let rate = (other - own) * per_pitch[axis] - (near + far) * half;
                        trial[part] = bonds[3 * axis + part] + rate * stiffness;
                    }
                    let exists = if axis == 0 {
                        L::load(&self.along[x].bonded, first)
                    } else {
                        L::of(f64::from(next != pack))
                    };
                    let [near, far] = ends::<L, RATES>(rates, STRENGTH, axis, first);
                    let limit = (near + far) * L::of(BOND_STRENGTH / 2.0);
                    let share =
                        exists * limit / dot(&trial, &trial).sqrt().max(limit).max(L::splat(1e-10));
                    for part in 0..3 {
                        let (pull, bond) = (trial[part] * share, &mut bonds[3 * axis + part]);
                        *bond = *bond + (pull - *bond) * kept;
                        pulls[3 * axis + part] = pull;
                    }
                }
                self.bonds.store(pack, first, &bonds);
                self.pulls.store(pack, first, &pulls);
            }
        }
    }

    /// The bonds pull on their ends directly, and take the same from the stress between them.
    #[inline(always)]
    fn gather<L: Lanes>(&self, run: &Run) {
        let (lattice, y, z) = (self.lattice, run.y, run.z);
        let [_, across, up] = &lattice.axes;
        let (row, nothing) = (lattice.row(y, z), [Pack::default(); 9]);
        let (thinness, per_pitch) =
            (splat::<L>([0.0, 1.0 / across.share(y), 1.0 / up.share(z)]), self.per_pitch::<L>());
        for x in run.packs.clone() {
            let earlier = [
                if x > 0 { self.pulls.at(row + x - 1) } else { &nothing },
                if y > 0 { self.pulls.at(lattice.row(y - 1, z) + x) } else { &nothing },
                if z > 0 { self.pulls.at(lattice.row(y, z - 1) + x) } else { &nothing },
            ];
            for first in parts::<L>() {
                let mut stresses = self.stresses.load::<L>(row + x, first);
                let mut force = [L::splat(0.0); 3];
                for value in 0..9 {
                    let (axis, pack) = (value / 3, &self.pulls.at(row + x)[value]);
                    let (before, thinness) = if axis == 0 {
                        (
                            L::load_before(&earlier[0][value], pack, first),
                            L::load(&self.along[x].thinness, first),
                        )
                    } else {
                        (L::load(&earlier[axis][value], first), thinness[axis])
                    };
                    let own = L::load(pack, first);
                    stresses[value] = stresses[value] - (own + before) * (thinness * L::splat(0.5));
                    force[value % 3] =
                        force[value % 3] + (own - before) * (thinness * per_pitch[axis]);
                }
                self.stresses.store(row + x, first, &stresses);
                self.accelerations.store(row + x, first, &force);
            }
        }
    }

    #[inline(always)]
    fn force<L: Lanes>(&self, run: &Run) {
        let across = Across::<L>::new(self.lattice, run, Axis::divergence);
        let (mut window, per_mass) = (Window::<6>::new(), L::of(1.0 / self.levels[run.z].density));
        for ahead in run.packs.clone() {
            for first in parts::<L>() {
                for part in 0..3 {
                    let (values, [means, up]) = (&mut window.0[ahead % 3], &across.means);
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
                self.accelerate::<L>(run, &window, ahead - 1, per_mass);
            }
        }
        // The last lane is at a wall or stands still, so what is past it does not count.
        self.accelerate::<L>(run, &window, run.packs.end - 1, per_mass);
    }

    #[inline(always)]
    fn accelerate<L: Lanes>(&self, run: &Run, window: &Window<6>, x: usize, per_mass: L) {
        let (rule, pack) = (&self.along[x], self.lattice.row(run.y, run.z) + x);
        for first in parts::<L>() {
            let mut acceleration = self.accelerations.load::<L>(pack, first);
            let (load, freedom) =
                (self.loads.load::<L>(pack, first), self.freedoms.load::<L>(pack, first));
            let velocity = self.velocities.load::<L>(pack, first);
            for part in 0..3 {
                let force = acceleration[part]
                    + window.apply(&rule.divergence, x, part, first)
                    + window.apply(&rule.mean, x, 3 + part, first);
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
