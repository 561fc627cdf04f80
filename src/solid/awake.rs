//! Which soil moves. It wakes and sleeps in tiles, a pack long and through the whole depth.

use super::Solid;
use super::field::Field;
use super::lattice::{Lattice, Place, places_in};
use crate::error::MAX_SPEED;
use crate::math::{Bounds, Vec3};
use crate::parallel::{LANES, Pack};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Rows of particles in a tile.
const ROWS: usize = 4;
/// A particle's force depends on others this far away. So this many stand still along the edge of
/// the awake soil, and nothing that moves reads a sleeper's stress.
const BORDER: usize = 2;
/// A tile stays awake while it is faster than the first (m/s), and wakes those around it at the
/// second.
const STIRRING: [f32; 2] = [0.005, 0.05];
/// It sleeps this long (s) after the last reason not to.
const PATIENCE: f64 = 0.25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Awake {
    /// How far from a load soil wakes (m). `None` if it never sleeps.
    distance: Option<f64>,
    /// The awake tiles in order, each with the time that it has left (s).
    tiles: Vec<(usize, f64)>,
    /// Grows when a tile wakes or sleeps.
    pub revision: u64,
    /// The least and the greatest displacement that any particle has had.
    pub reach: [Vec3; 2],
    /// Of any particle, after the last step (m/s).
    pub top_speed: f64,
    /// For each tile, the most that its top is below where it started (m).
    sinkages: Vec<f32>,
}

/// Awake packs that follow each other in a row.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub y: usize,
    pub z: usize,
    pub packs: Range<usize>,
}

/// What follows from the tiles.
#[derive(Default)]
pub(super) struct Activity {
    /// The tiles' revision that this is for.
    pub revision: Option<u64>,
    tiles: Vec<usize>,
    pub runs: Vec<Run>,
    /// Of awake particles: 1 along each axis that they can move along, and otherwise 0.
    pub freedoms: Field<3>,
    /// Around each level of each tile.
    bounds: Vec<Bounds>,
    stirred: Vec<usize>,
}

impl Lattice {
    fn tiles(&self) -> usize {
        self.packs_in_row() * self.axes[1].count.div_ceil(ROWS)
    }

    /// The places along x and y in a tile.
    pub(super) fn tile_span(&self, tile: usize) -> [Range<usize>; 2] {
        let (x, y) = (tile % self.packs_in_row() * LANES, tile / self.packs_in_row() * ROWS);
        [x..(x + LANES).min(self.axes[0].count), y..(y + ROWS).min(self.axes[1].count)]
    }

    pub(super) fn tiles_over(
        &self,
        [x, y]: [Range<usize>; 2],
    ) -> impl Iterator<Item = usize> + use<> {
        let rows =
            if x.is_empty() || y.is_empty() { 0..0 } else { y.start / ROWS..y.end.div_ceil(ROWS) };
        let width = self.packs_in_row();
        rows.flat_map(move |row| row * width + x.start / LANES..row * width + x.end.div_ceil(LANES))
    }

    fn widened(&self, spans: [Range<usize>; 2], distance: f64) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let by = (distance / self.axes[axis].pitch) as usize + BORDER;
            spans[axis].start.saturating_sub(by)..(spans[axis].end + by).min(self.axes[axis].count)
        })
    }

    fn tile_packs(&self, tile: usize) -> impl Iterator<Item = usize> {
        let ([x, y], levels) = (self.tile_span(tile), self.axes[2].count);
        y.flat_map(move |y| (0..levels).map(move |z| self.row(y, z) + x.start / LANES))
    }
}

impl Awake {
    pub fn new(lattice: &Lattice, distance: Option<f64>) -> Self {
        let count = if distance.is_some() { 0 } else { lattice.tiles() };
        Self {
            distance,
            tiles: (0..count).map(|tile| (tile, PATIENCE)).collect(),
            revision: 0,
            reach: [Vec3::zeros(); 2],
            top_speed: 0.0,
            sinkages: vec![0.0; lattice.tiles()],
        }
    }

    pub fn tiles(&self) -> impl Iterator<Item = usize> {
        self.tiles.iter().map(|(tile, _)| *tile)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn holds(&self, tile: usize) -> bool {
        self.tiles.binary_search_by_key(&tile, |(tile, _)| *tile).is_ok()
    }

    pub fn deepest(&self) -> f64 {
        self.sinkages.iter().fold(0.0f32, |deepest, depth| deepest.max(*depth)).into()
    }

    fn wake(&mut self, tile: usize) {
        match self.tiles.binary_search_by_key(&tile, |(tile, _)| *tile) {
            Ok(index) => self.tiles[index].1 = PATIENCE,
            Err(index) => {
                self.tiles.insert(index, (tile, PATIENCE));
                self.revision += 1;
            }
        }
    }

    /// Wakes the soil that a load on those columns reaches.
    pub fn disturb(&mut self, lattice: &Lattice, spans: [Range<usize>; 2]) {
        if let Some(distance) = self.distance.filter(|_| spans.iter().all(|span| !span.is_empty()))
        {
            lattice.tiles_over(lattice.widened(spans, distance)).for_each(|tile| self.wake(tile));
        }
    }

    fn is_clear_of_sleepers(&self, lattice: &Lattice, x: usize, y: usize) -> bool {
        lattice.tiles_over(lattice.widened([x..x + 1, y..y + 1], 0.0)).all(|tile| self.holds(tile))
    }
}

impl Solid {
    /// The particles in awake tiles, and their mass.
    pub fn awake_soil(&self) -> (usize, f64) {
        self.awake.tiles().fold((0, 0.0), |(count, mass), tile| {
            let spans = self.lattice.tile_span(tile);
            (
                count + spans[0].len() * spans[1].len() * self.levels.len(),
                mass + self.mass_in(spans),
            )
        })
    }

    pub fn mass(&self) -> f64 {
        self.mass_in([0, 1].map(|axis| 0..self.lattice.axes[axis].count))
    }

    fn mass_in(&self, [xs, ys]: [Range<usize>; 2]) -> f64 {
        let [along, across, up] = &self.lattice.axes;
        let column = (0..up.count).map(|z| up.share(z) * self.levels[z].density);
        xs.map(|x| along.share(x)).sum::<f64>()
            * ys.map(|y| across.share(y)).sum::<f64>()
            * column.sum::<f64>()
            * (along.pitch * across.pitch * up.pitch)
    }

    /// The particles of awake tiles.
    pub(super) fn awake_places(&self) -> impl Iterator<Item = Place> {
        self.awake.tiles().flat_map(|tile| {
            let [x, y] = self.lattice.tile_span(tile);
            places_in([x, y, 0..self.levels.len()])
        })
    }

    pub(super) fn level_bounds(&self, tile: usize) -> &[Bounds] {
        &self.work.activity.bounds[tile * self.levels.len()..][..self.levels.len()]
    }

    /// Brings the work up to date with the tiles that have woken or gone to sleep.
    pub(super) fn follow_tiles(&mut self) {
        if self.work.activity.revision.replace(self.awake.revision) == Some(self.awake.revision) {
            return;
        }
        if self.work.activity.bounds.is_empty() {
            let nothing = Bounds::around(Vec3::zeros(), Vec3::zeros());
            self.work.activity.bounds = vec![nothing; self.lattice.tiles() * self.levels.len()];
            self.work.activity.freedoms = Field::zeros(self.lattice.packs());
            (0..self.lattice.tiles()).for_each(|tile| self.measure(tile));
        }
        let Self { lattice, awake, particles, work, .. } = self;
        let Activity { tiles, runs, freedoms, .. } = &mut work.activity;
        for pack in tiles
            .drain(..)
            .filter(|&tile| !awake.holds(tile))
            .flat_map(|tile| lattice.tile_packs(tile))
        {
            freedoms.0[pack] = Default::default();
            work.fast.clear(pack);
        }
        tiles.extend(awake.tiles());
        runs.clear();
        let width = lattice.packs_in_row();
        for row in tiles.chunk_by(|a, b| a + 1 == *b && b % width > 0) {
            let packs = row[0] % width..row[0] % width + row.len();
            let [_, ys] = lattice.tile_span(row[0]);
            let rows = (0..lattice.axes[2].count).flat_map(|z| ys.clone().map(move |y| (y, z)));
            runs.extend(rows.map(|(y, z)| Run { y, z, packs: packs.clone() }));
        }
        for [x, y] in tiles.iter().map(|&tile| lattice.tile_span(tile)) {
            for [x, y, _] in places_in([x, y, 0..1]) {
                let moves = awake.is_clear_of_sleepers(lattice, x, y);
                for z in 0..lattice.axes[2].count {
                    let (place, slot) = ([x, y, z], lattice.slot([x, y, z]));
                    freedoms.set_vector(slot, lattice.freedom(place) * f64::from(moves));
                    if !moves {
                        particles.velocities.set(slot, [0.0; 3]);
                        particles.accelerations.set(slot, [0.0; 3]);
                    }
                }
            }
        }
    }

    /// Finds the bounds of a tile's levels.
    fn measure(&mut self, tile: usize) {
        let (lattice, [xs, ys]) = (&self.lattice, self.lattice.tile_span(tile));
        let [low, high] = lattice.relief(xs.clone(), ys.clone());
        let [along, across, up] = &lattice.axes;
        for z in 0..up.count {
            let mut ends = [[Pack([f32::MAX; LANES]); 3], [Pack([f32::MIN; LANES]); 3]];
            for y in ys.clone() {
                let shifts = &self.particles.shifts.0[lattice.row(y, z) + xs.start / LANES];
                for (axis, lane) in (0..3 * LANES).map(|index| (index / LANES, index % LANES)) {
                    let (shift, [min, max]) = (shifts[axis].0[lane], &mut ends);
                    min[axis].0[lane] =
                        if shift < min[axis].0[lane] { shift } else { min[axis].0[lane] };
                    max[axis].0[lane] =
                        if shift > max[axis].0[lane] { shift } else { max[axis].0[lane] };
                }
            }
            let reduce =
                |packs: &[Pack; 3], pick: fn(f32, f32) -> f32| {
                    Vec3::from(packs.map(|pack| {
                        pack.0[..xs.len()].iter().copied().fold(pack.0[0], pick).into()
                    }))
                };
            let (min, max) = (reduce(&ends[0], f32::min), reduce(&ends[1], f32::max));
            let corner = |x, y, rise| {
                Vec3::new(along.coordinate(x), across.coordinate(y), up.coordinate(z) + rise)
            };
            self.work.activity.bounds[tile * up.count + z] = Bounds {
                min: corner(xs.start, ys.start, low) + min,
                max: corner(xs.end - 1, ys.end - 1, high) + max,
            };
            self.awake.reach = [self.awake.reach[0].inf(&min), self.awake.reach[1].sup(&max)];
            self.awake.sinkages[tile] = -min.z as f32;
        }
    }

    /// The square of a tile's greatest speed; NaN if any is.
    fn agitation(&self, tile: usize) -> f32 {
        let (mut most, mut sum) = ([0.0f32; LANES], [0.0f32; LANES]);
        for pack in self.lattice.tile_packs(tile) {
            let [x, y, z] = &self.particles.velocities.0[pack];
            for lane in 0..LANES {
                let square = x.0[lane].powi(2) + y.0[lane].powi(2) + z.0[lane].powi(2);
                most[lane] = if square > most[lane] { square } else { most[lane] };
                sum[lane] += square;
            }
        }
        if sum.iter().any(|sum| sum.is_nan()) {
            f32::NAN
        } else {
            most.into_iter().fold(0.0, f32::max)
        }
    }

    /// Ends a `step`: lets quiet soil sleep, and moving soil wake more. Returns whether it is sane.
    pub fn rest(&mut self, step: f64) -> bool {
        let mut stirred = std::mem::take(&mut self.work.activity.stirred);
        self.awake.top_speed = 0.0;
        for index in 0..self.awake.tiles.len() {
            let tile = self.awake.tiles[index].0;
            let speed = self.agitation(tile).sqrt();
            if speed.is_nan() || f64::from(speed) > MAX_SPEED {
                return false;
            }
            self.measure(tile);
            self.awake.top_speed = self.awake.top_speed.max(speed.into());
            let is_restless = speed > STIRRING[0] || self.awake.distance.is_none();
            let left = &mut self.awake.tiles[index].1;
            *left = if is_restless { PATIENCE } else { *left - step };
            stirred.extend((speed > STIRRING[1]).then_some(tile));
        }
        let Self { lattice, awake, particles, .. } = self;
        for tile in stirred.drain(..) {
            let around = lattice.tiles_over(lattice.widened(lattice.tile_span(tile), 0.0));
            around.for_each(|tile| awake.wake(tile));
        }
        for (tile, _) in awake.tiles.extract_if(.., |(_, left)| *left <= 0.0) {
            awake.revision += 1;
            for pack in lattice.tile_packs(tile) {
                particles.velocities.0[pack] = Default::default();
                particles.accelerations.0[pack] = Default::default();
            }
        }
        self.work.activity.stirred = stirred;
        self.follow_tiles();
        true
    }
}
