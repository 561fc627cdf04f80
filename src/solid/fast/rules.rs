//! The three-point rules along each axis, worked out once in single precision.

use super::packs::Packs;
use crate::parallel::{LANES, Lanes, Pack};
use crate::solid::awake::Run;
use crate::solid::lattice::{Axis, Lattice, Weights};

#[derive(Default)]
pub(super) struct Rules {
    /// For each pack of a row.
    pub along: Vec<Along>,
    /// For each y, and for each z.
    across: [Vec<Cross>; 2],
    pub per_pitch: [f32; 3],
}

/// The weights along x of a pack's lanes.
pub(super) struct Along {
    pub mean: [Pack; 3],
    pub slope: [Pack; 3],
    pub divergence: [Pack; 3],
    /// 1 where a particle has a next one.
    pub bonded: Pack,
    /// The reciprocal of its share of a cell.
    pub thinness: Pack,
}

/// The same at one place across y or z.
pub(super) struct Cross {
    /// What the place before, itself and the one after add to a pack's number.
    offsets: [usize; 3],
    mean: [f32; 3],
    pub slope: [f32; 3],
    pub divergence: [f32; 3],
    pub thinness: f32,
}

impl Rules {
    pub fn new(lattice: &Lattice) -> Self {
        let [x, y, z] = &lattice.axes;
        let cross = |axis: &Axis, stride: usize| {
            let single = |weights: Weights| weights.map(|it| it as f32);
            let rule = |at| Cross {
                offsets: axis.around(at).map(|place| place * stride),
                mean: single(axis.mean(at)),
                slope: single(axis.slope(at)),
                divergence: single(axis.divergence(at)),
                thinness: (1.0 / axis.share(at)) as f32,
            };
            (0..axis.count).map(rule).collect()
        };
        Self {
            along: (0..lattice.packs_in_row()).map(|pack| Along::new(x, pack)).collect(),
            across: [cross(y, lattice.row(1, 0)), cross(z, lattice.row(0, 1))],
            per_pitch: lattice.axes.map(|axis| (1.0 / axis.pitch) as f32),
        }
    }

    #[inline(always)]
    pub fn of(&self, run: &Run) -> [&Cross; 2] {
        [&self.across[0][run.y], &self.across[1][run.z]]
    }
}

impl Along {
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

/// What lies beyond a run's ends, where all stands still.
pub(super) static STILL: [Pack; 9] = [Pack([0.0; LANES]); 9];

/// The values of the last three packs. Runs share one, since none reads what another left.
#[derive(Default)]
pub(super) struct Window([[Pack; 9]; 3]);

impl Window {
    #[inline(always)]
    pub fn slot(&mut self, pack: usize) -> &mut [Pack; 9] {
        &mut self.0[pack % 3]
    }

    #[inline(always)]
    pub fn around(&self, run: &Run, pack: usize) -> Neighbours<'_> {
        Neighbours([
            if pack > run.packs.start { &self.0[(pack + 2) % 3] } else { &STILL },
            &self.0[pack % 3],
            if pack + 1 < run.packs.end { &self.0[(pack + 1) % 3] } else { &STILL },
        ])
    }
}

/// A pack's values, between those of the packs before and after it.
pub(super) struct Neighbours<'a>([&'a [Pack; 9]; 3]);

impl Neighbours<'_> {
    /// The rule along x on one of the values.
    #[inline(always)]
    pub fn apply<L: Lanes>(&self, rule: &[Pack; 3], value: usize, first: usize) -> L {
        let [before, own, after] = [&self.0[0][value], &self.0[1][value], &self.0[2][value]];
        L::load(&rule[0], first) * L::load_before(before, own, first)
            + L::load(&rule[1], first) * L::load(own, first)
            + L::load(&rule[2], first) * L::load_after(own, after, first)
    }
}

/// The nine rows around a run, and the rules across y and z.
pub(super) struct Across<L> {
    rows: [[usize; 3]; 3],
    pub means: [[L; 3]; 2],
    pub slopes: [[L; 3]; 2],
}

impl<L: Lanes> Across<L> {
    #[inline(always)]
    pub fn new([y, z]: [&Cross; 2], slope: impl Fn(&Cross) -> [f32; 3]) -> Self {
        let mut rows = [[0; 3]; 3];
        for at in 0..9 {
            rows[at / 3][at % 3] = y.offsets[at / 3] + z.offsets[at % 3];
        }
        Self {
            rows,
            means: [splat(y.mean), splat(z.mean)],
            slopes: [splat(slope(y)), splat(slope(z))],
        }
    }

    /// One value of a field, under the rule `up` along z: one sum for each of the three y.
    #[inline(always)]
    pub fn columns<const N: usize>(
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
pub(super) fn splat<L: Lanes>([a, b, c]: [f32; 3]) -> [L; 3] {
    [L::splat(a), L::splat(b), L::splat(c)]
}
