//! Packing spheres at a given porosity: they are strewn evenly, and then pushed apart.

use super::contact::{Boundaries, Grain};
use super::particles::{Particle, Particles, sphere_volume};
use super::search::{Means, Search};
use crate::error::{Error, Result, in_range, require};
use crate::math::{Random, Vec2, Vec3};

/// Contacts are searched on a grid as wide as the largest sphere, which must not hold too many.
const WIDEST_RATIO: f64 = 10.0;
const DIAMETERS: std::ops::RangeInclusive<f64> = 1e-3..=100.0;
/// A sieve curve is drawn from in this many even steps of mass.
const CLASSES: usize = 256;

/// How the diameters of spheres are spread (m).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParticleSizes {
    /// As many of each, from the least to the greatest.
    Uniform([f64; 2]),
    /// A sieve curve: rising diameters, each with the share of the mass that passes it, from 0 to 1.
    /// It is straight between them on a logarithmic scale.
    Graded(Vec<[f64; 2]>),
}

impl ParticleSizes {
    /// The least and the greatest.
    pub(crate) fn range(&self) -> [f64; 2] {
        match self {
            Self::Uniform(range) => *range,
            Self::Graded(curve) => [curve[0][0], curve[curve.len() - 1][0]],
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let key = if let Self::Graded(curve) = self {
            let rises = curve.is_sorted_by(|a, b| a[0] < b[0] && a[1] <= b[1]);
            if curve.len() < 2 || !rises || [curve[0][1], curve[curve.len() - 1][1]] != [0.0, 1.0] {
                let why = "must be rising diameters, with shares passing that go from 0 to 1";
                return Err(Error::invalid("grading", why));
            }
            "grading"
        } else {
            "diameters"
        };
        let [least, greatest] = self.range();
        in_range(key, least, DIAMETERS)?;
        in_range(key, greatest, DIAMETERS)?;
        let rule = format!("from 1 to {WIDEST_RATIO} times the least diameter, {least}");
        require(key, greatest, (least..=WIDEST_RATIO * least).contains(&greatest), &rule)
    }

    pub(crate) fn sieve(&self) -> Sieve {
        let classes = (0..CLASSES).map(|class| (class as f64 + 0.5) / CLASSES as f64);
        let mut total = 0.0;
        let counted = classes.map(|share| {
            let (diameter, count) = match self {
                Self::Uniform([least, greatest]) => (least + (greatest - least) * share, 1.0),
                Self::Graded(curve) => {
                    let above = curve.partition_point(|point| point[1] < share);
                    let ([small, from], [large, to]) = (curve[above - 1], curve[above]);
                    let diameter = small * (large / small).powf((share - from) / (to - from));
                    (diameter, diameter.powi(-3))
                }
            };
            total += count;
            [diameter / 2.0, total]
        });
        Sieve(counted.collect())
    }
}

/// Radii, each with the count of spheres up to it.
pub(crate) struct Sieve(Vec<[f64; 2]>);

impl Sieve {
    fn draw(&self, random: &mut Random) -> f64 {
        let count = random.between(0.0, self.0[CLASSES - 1][1]);
        self.0[self.0.partition_point(|class| class[1] < count)][0]
    }

    pub fn mean_volume(&self) -> f64 {
        let counts = [0.0].into_iter().chain(self.0.iter().map(|class| class[1]));
        let each =
            self.0.iter().zip(counts).map(|(it, before)| sphere_volume(it[0]) * (it[1] - before));
        each.sum::<f64>() / self.0[CLASSES - 1][1]
    }

    /// Calls `place` with centres and radii that fill `size` from `corner`, between the heights that
    /// `span` gives. They overlap, but are as dense everywhere, so none has far to go.
    pub fn strew(
        &self,
        [corner, size]: [Vec2; 2],
        span: impl Fn(Vec2) -> [f64; 2],
        porosity: f64,
        random: &mut Random,
        mut place: impl FnMut(Vec3, f64),
    ) {
        let pitch = (self.mean_volume() / (1.0 - porosity)).cbrt();
        let counts = size.map(|side| (side / pitch).round().max(1.0));
        let column = size.component_div(&counts);
        // What one column has too much, the next goes without (m).
        let mut excess = 0.0;
        for index in 0..(counts.x * counts.y) as usize {
            let at = Vec2::new(index as f64 % counts.x, (index as f64 / counts.x).floor());
            let [bottom, top] = span(corner + at.add_scalar(0.5).component_mul(&column));
            let mut height = excess;
            while height < top - bottom {
                let radius = self.draw(random);
                let rise = sphere_volume(radius) / (1.0 - porosity) / column.product();
                let within = at + Vec2::from_fn(|_, _| random.between(0.0, 1.0));
                let point = corner + within.component_mul(&column);
                let up = (height + random.between(0.0, rise)) % (top - bottom);
                place(point.push(span(point)[0] + up), radius);
                height += rise;
            }
            excess = height - (top - bottom);
        }
    }
}

/// Moves `particles` until they hardly overlap each other or `walls`, or are jammed. It descends the
/// energy of linear springs, with momentum.
pub(crate) fn push_apart(particles: &mut Particles, grains: &[Grain], walls: &impl Boundaries) {
    const ROUNDS: usize = 60;
    const MOVES: usize = 8;
    /// Of an overlap that a move undoes, and of the last move that it repeats.
    const GAINS: [f64; 2] = [0.2, 0.85];
    /// The mean overlap at which it ends, over the radius.
    const ENOUGH: f64 = 2e-4;
    let (mut search, mut spheres) = (Search::default(), Vec::new());
    for round in 0..if particles.is_empty() { 0 } else { ROUNDS } {
        // A particle's velocity is its last move, so the search looks a few moves ahead.
        if search
            .find(particles, grains, walls, 2.0, Means { simd: true, threaded: false })
            .is_err()
        {
            // Their first step says why.
            break;
        }
        spheres.clear();
        spheres.extend(particles.iter().map(|it| (it.position, it.radius, it.velocity)));
        // At first, momentum would carry spheres through each other.
        let (momentum, mut overlaps) = (GAINS[1] * (round as f64 / 3.0).min(1.0), 0.0);
        for _ in 0..MOVES {
            overlaps = 0.0;
            for [a, b] in search.pairs().map(|link| link.slots.map(|slot| slot as usize)) {
                let (offset, reach) = (spheres[a].0 - spheres[b].0, spheres[a].1 + spheres[b].1);
                let distance = offset.norm().max(1e-9 * reach);
                let overlap = (reach - distance).max(0.0);
                // The larger has more neighbours, and yields less to each.
                let areas = [spheres[b].1.powi(2), spheres[a].1.powi(2)];
                let push = offset * (2.0 * GAINS[0] * overlap / (distance * (areas[0] + areas[1])));
                spheres[a].2 += push * areas[0];
                spheres[b].2 -= push * areas[1];
                overlaps += overlap / reach;
            }
            for touch in search.walls() {
                let (slot, wall) = (touch.slot as usize, &touch.wall);
                let gap = wall.gap + wall.normal.dot(&(spheres[slot].0 - particles[slot].position));
                spheres[slot].2 += wall.normal * (2.0 * GAINS[0] * (-gap).max(0.0));
            }
            for (position, _, last_move) in &mut spheres {
                *position += *last_move;
                *last_move *= momentum;
            }
        }
        for (particle, sphere) in particles.iter_mut().zip(&spheres) {
            (particle.position, particle.velocity) = (sphere.0, sphere.2);
        }
        if overlaps < ENOUGH * particles.len() as f64 {
            break;
        }
    }
    particles.iter_mut().for_each(|particle: &mut Particle| particle.velocity = Vec3::zeros());
}
