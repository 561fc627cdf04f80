//! Coarse-graining: from particles and their contacts to continuous fields (Goldhirsch 2010).

use super::particles::{Particle, Particles};
use crate::error::{Error, ErrorKind, LENGTHS, Result, all_in_range, coordinates, in_range};
use crate::math::{Mat3, Vec3};
use std::collections::BTreeMap;
use std::f64::consts::PI;

/// A Gaussian is cut off at this many widths, and holds this share of its weight within them.
const CUT_OFF: [f64; 2] = [3.0, 0.970_709_113_465_112];
const MAX_POINTS: usize = 10_000_000;
/// Of particles times the points that each reaches: about a minute's work.
const MAX_VISITS: f64 = 2e9;

/// How a particle is spread in space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Smoothing {
    /// A Gaussian whose standard deviation is the width, cut off at three times that.
    #[default]
    Gaussian,
    /// Evenly, over a ball whose radius is the width.
    Heaviside,
}

/// A lattice of points along the world's axes, and how particles are smoothed onto it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldDef {
    /// The first point (m).
    pub origin: [f64; 3],
    /// Between points (m).
    pub spacing: [f64; 3],
    /// Of points. They are listed with x fastest and z slowest.
    pub counts: [usize; 3],
    /// The kernel.
    pub smoothing: Smoothing,
    /// Of the kernel (m). About a diameter serves for a Gaussian, and two for a ball.
    pub width: f64,
}

impl FieldDef {
    /// One point, with a Gaussian.
    pub fn at(point: [f64; 3], width: f64) -> Self {
        Self {
            origin: point,
            spacing: [width; 3],
            counts: [1; 3],
            smoothing: Smoothing::Gaussian,
            width,
        }
    }

    fn validate(&self) -> Result<()> {
        coordinates("origin", &self.origin)?;
        in_range("width", self.width, LENGTHS)?;
        all_in_range("spacing", &self.spacing, LENGTHS)?;
        let count = self.counts.iter().map(|&count| count as f64).product();
        in_range("counts", count, 1.0..=MAX_POINTS as f64)
    }

    fn reach(&self) -> f64 {
        self.width * if self.smoothing == Smoothing::Gaussian { CUT_OFF[0] } else { 1.0 }
    }

    /// Along each axis, those within `reach` of `centre`.
    fn indices_near(&self, centre: &Vec3, reach: f64) -> [std::ops::Range<usize>; 3] {
        [0, 1, 2].map(|axis| {
            let index = |at: f64| ((at - self.origin[axis]) / self.spacing[axis]).ceil() as usize;
            index(centre[axis] - reach)..index(centre[axis] + reach).min(self.counts[axis])
        })
    }

    /// Calls `add` with each point that `centre` reaches, the way from it to `centre`, and the
    /// kernel there (1/m³).
    fn spread(&self, centre: &Vec3, mut add: impl FnMut(usize, &Vec3, f64)) {
        let (width, reach) = (self.width, self.reach());
        let (peak, decay) = match self.smoothing {
            Smoothing::Gaussian => {
                (1.0 / (CUT_OFF[1] * (2.0 * PI).powf(1.5)), 0.5 / (width * width))
            }
            Smoothing::Heaviside => (3.0 / (4.0 * PI), 0.0),
        };
        let [xs, ys, zs] = self.indices_near(centre, reach);
        for (z, y) in zs.flat_map(|z| ys.clone().map(move |y| (z, y))) {
            for x in xs.clone() {
                let point = Vec3::from_fn(|axis, _| {
                    self.origin[axis] + [x, y, z][axis] as f64 * self.spacing[axis]
                });
                let offset = centre - point;
                if offset.norm_squared() < reach * reach {
                    let kernel = peak / width.powi(3) * (-decay * offset.norm_squared()).exp();
                    add((z * self.counts[1] + y) * self.counts[0] + x, &offset, kernel);
                }
            }
        }
    }
}

/// The fields at one point. Tensors are xx, yy, zz, yz, xz, xy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FieldPoint {
    /// In kg/m³.
    pub density: f64,
    /// In m/s.
    pub velocity: [f64; 3],
    /// In 1/s.
    pub strain_rate: [f64; 6],
    /// From contacts and from the velocities' scatter, with tension positive (Pa).
    pub stress: [f64; 6],
}

impl FieldPoint {
    /// The mean compressive stress (Pa).
    pub fn pressure(&self) -> f64 {
        -(self.stress[0] + self.stress[1] + self.stress[2]) / 3.0
    }
}

/// Sums over the particles around a point, by mass and kernel. `x` is from the point.
#[derive(Clone, Copy, Default)]
struct Moments {
    density: f64,
    x: Vec3,
    v: Vec3,
    xx: Mat3,
    vx: Mat3,
    vv: Mat3,
    contact_stress: Mat3,
}

impl Moments {
    /// The velocity gradient is fitted by least squares, which is exact for any linear flow and
    /// needs no derivative of the kernel.
    fn fields(&self, width: f64) -> FieldPoint {
        let share = 1.0 / self.density.max(f64::MIN_POSITIVE);
        let (x, v) = (self.x * share, self.v * share);
        let spread =
            self.xx * share - x * x.transpose() + Mat3::identity() * (1e-3 * width).powi(2);
        let drift = self.vx * share - v * x.transpose();
        let gradient = drift * spread.try_inverse().unwrap_or_default();
        let scatter = self.vv * share - v * v.transpose() - gradient * drift.transpose();
        let symmetric = |it: Mat3| {
            [(0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1)]
                .map(|(a, b)| (it[(a, b)] + it[(b, a)]) / 2.0)
        };
        FieldPoint {
            density: self.density,
            velocity: v.into(),
            strain_rate: symmetric(gradient),
            stress: symmetric(self.contact_stress - scatter * self.density),
        }
    }
}

/// Contacts are those between particles, with the forces that ended the last step.
pub(crate) fn coarse_grain(particles: &Particles, def: &FieldDef) -> Result<Vec<FieldPoint>> {
    /// Gauss's two points along a contact's line.
    const ALONG: [f64; 2] = [0.211_324_865_405_187, 0.788_675_134_594_813];
    def.validate()?;
    let largest = particles.iter().map(|it| it.radius).fold(0.0, f64::max);
    let reached = |it: &Particle, reach| {
        def.indices_near(&it.position, reach).map(|it| it.len() as f64).iter().product::<f64>()
    };
    let near = particles.iter().filter(|it| reached(it, def.reach() + 2.5 * largest) > 0.0);
    let near: BTreeMap<_, _> = near.map(|it| (it.id, it)).collect();
    if near.values().map(|it| reached(it, def.reach())).sum::<f64>() > MAX_VISITS {
        let why = "is so fine for this width that it would take minutes; widen it";
        return Err(Error::new(ErrorKind::Limit, why).within("spacing"));
    }
    let mut sums = vec![Moments::default(); def.counts.iter().product()];
    for own in near.values() {
        let v = own.velocity;
        def.spread(&own.position, |at, x, kernel| {
            let (sums, weight) = (&mut sums[at], kernel * own.mass);
            sums.density += weight;
            sums.x += x * weight;
            sums.v += v * weight;
            sums.xx.ger(weight, x, x, 1.0);
            sums.vx.ger(weight, &v, x, 1.0);
            sums.vv.ger(weight, &v, &v, 1.0);
        });
        for (other, forces) in particles.traces_of(own).iter().filter(|trace| trace.1[0] != 0.0) {
            let Some(other) = near.get(other) else { continue };
            let branch = other.position - own.position;
            let friction = Vec3::from_fn(|axis, _| forces[1 + axis].into());
            let force =
                friction - branch.try_normalize(0.0).unwrap_or_default() * f64::from(forces[0]);
            let moment = force * branch.transpose() / ALONG.len() as f64;
            for share in ALONG {
                def.spread(&(own.position + branch * share), |at, _, kernel| {
                    sums[at].contact_stress += moment * kernel;
                });
            }
        }
    }
    Ok(sums.iter().map(|sums| sums.fields(def.width)).collect())
}
