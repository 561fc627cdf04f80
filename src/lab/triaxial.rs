//! The triaxial test of Servin, Berglund and Nystedt (2021), and the bulk numbers that it gives.

use super::cell::Cell;
use crate::error::{Error, ErrorKind, LENGTHS, Result, in_range, require};
use crate::granular::ParticleSizes;
use crate::parallel::{FloatMode, Pool};
use crate::soil::ParticleMaterial;
use rayon::prelude::*;

/// Of each curve.
const POINTS: usize = 100;
/// The modulus and the dilatancy are read at the confinement nearest to this (Pa).
pub(super) const MIDDLING: f64 = 15e3;
/// The strength is the greatest mean over this much axial strain, since a small sample sticks and slips.
const PEAK_STRAIN: f64 = 0.02;
const MAX_PARTICLES: f64 = 1e6;
/// The inertial number: the strain in the time that the confinement takes to move a grain by its width.
const MAX_INERTIA: f64 = 0.01;

/// A cell, and the tests that are run in it. The default is the paper's, at ten times its speed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriaxialDef {
    /// The stresses on the sides (Pa). At least two must differ.
    pub confinements: Vec<f64>,
    /// How many packings are tested at each. Their curves are averaged.
    pub samples: u32,
    /// Of the cube (m).
    pub width: f64,
    /// Of its particles.
    pub sizes: ParticleSizes,
    /// Of the whole cube before it is confined, with the looser packing at its walls.
    pub porosity: f64,
    /// At which the top and the bottom close (m/s).
    pub speed: f64,
    /// The axial strain at which a test ends.
    pub strain: f64,
    /// Multiplies the solver's substep, to check that it does not matter.
    pub substep_scale: f64,
    /// Of the packings.
    pub seed: u64,
}

impl Default for TriaxialDef {
    fn default() -> Self {
        Self {
            confinements: vec![3e3, 15e3, 40e3, 75e3],
            samples: 4,
            width: 0.25,
            sizes: ParticleSizes::Uniform([0.027, 0.033]),
            porosity: 0.42,
            speed: 0.05,
            strain: 0.15,
            substep_scale: 1.0,
            seed: 1,
        }
    }
}

impl TriaxialDef {
    /// Refuses what [`Triaxial::run`] would, at once.
    pub fn validate(&self) -> Result<()> {
        self.confinements.iter().try_for_each(|&it| in_range("confinements", it, 100.0..=1e7))?;
        if self.confinements.len() > 100
            || self.confinements.iter().all(|&it| it == self.confinements[0])
        {
            return Err(Error::invalid(
                "confinements",
                "must be from 2 to 100 stresses that differ",
            ));
        }
        in_range("samples", self.samples.into(), 1.0..=1000.0)?;
        in_range("width", self.width, LENGTHS)?;
        self.sizes.validate()?;
        in_range("porosity", self.porosity, 0.25..=0.6)?;
        let count = self.width.powi(3) * (1.0 - self.porosity) / self.sizes.sieve().mean_volume();
        let rule = format!("at least 4 of the largest particles, and hold under {MAX_PARTICLES:e}");
        require(
            "width",
            self.width,
            self.width >= 4.0 * self.sizes.range()[1] && count < MAX_PARTICLES,
            &rule,
        )?;
        let weakest = self.confinements.iter().copied().fold(f64::MAX, f64::min);
        let fastest =
            MAX_INERTIA * (weakest / ParticleMaterial::default().density).sqrt() * self.width
                / self.sizes.range()[1];
        let rule = format!(
            "from {:.1e} to {fastest:.1e} in this cell, beyond which inertia would pass for strength",
            1e-4 * self.width
        );
        require("speed", self.speed, (1e-4 * self.width..=fastest).contains(&self.speed), &rule)?;
        in_range("strain", self.strain, 2.0 * PEAK_STRAIN..=0.4)?;
        in_range("substep_scale", self.substep_scale, 0.01..=4.0)
    }
}

/// Compressive stresses are positive (Pa), and so are shortening and swelling.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriaxialPoint {
    /// Over the height after consolidation.
    pub axial_strain: f64,
    /// Over the volume then.
    pub volume_strain: f64,
    /// On the top and the bottom.
    pub axial_stress: f64,
    /// On the sides.
    pub lateral_stress: f64,
}

impl TriaxialPoint {
    pub(super) fn isotropic(stress: f64) -> Self {
        Self::from_array([0.0, 0.0, stress, stress])
    }

    pub(super) fn from_array(
        [axial_strain, volume_strain, axial_stress, lateral_stress]: [f64; 4],
    ) -> Self {
        Self { axial_strain, volume_strain, axial_stress, lateral_stress }
    }

    fn mean(points: impl Iterator<Item = Self> + Clone) -> Self {
        let (parts, count) = (
            points
                .clone()
                .map(|it| [it.axial_strain, it.volume_strain, it.axial_stress, it.lateral_stress]),
            points.count(),
        );
        Self::from_array(std::array::from_fn(|at| {
            parts.clone().map(|it| it[at]).sum::<f64>() / count as f64
        }))
    }

    /// The axial stress less the lateral one.
    pub fn deviator(&self) -> f64 {
        self.axial_stress - self.lateral_stress
    }
}

/// The mean of the samples at one confinement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriaxialCurve {
    /// In Pa.
    pub confinement: f64,
    /// After consolidation.
    pub porosity: f64,
    /// With the axial strain rising.
    pub points: Vec<TriaxialPoint>,
    /// The mean around its greatest deviator, which gives its Mohr circle.
    pub failure: TriaxialPoint,
}

impl TriaxialCurve {
    fn around(
        points: &[TriaxialPoint],
        strain: f64,
    ) -> impl Iterator<Item = TriaxialPoint> + Clone {
        points
            .iter()
            .copied()
            .filter(move |it| (it.axial_strain - strain).abs() <= PEAK_STRAIN / 2.0)
    }

    fn of(confinement: f64, samples: &[(f64, Vec<TriaxialPoint>)]) -> Self {
        let points: Vec<_> =
            (0..=POINTS).map(|at| TriaxialPoint::mean(samples.iter().map(|it| it.1[at]))).collect();
        let smoothed =
            points.iter().map(|it| TriaxialPoint::mean(Self::around(&points, it.axial_strain)));
        let failure =
            smoothed.max_by(|a, b| a.deviator().total_cmp(&b.deviator())).unwrap_or(points[0]);
        let porosity = samples.iter().map(|it| it.0).sum::<f64>() / samples.len() as f64;
        Self { confinement, porosity, points, failure }
    }

    fn modulus(&self) -> f64 {
        let curve: Vec<_> = self.points.iter().map(|it| [it.axial_strain, it.deviator()]).collect();
        secant_modulus(&curve, self.failure.deviator()).unwrap_or(0.0)
    }

    /// The paper's: its sine is the rate of volume strain over three times that of the deviatoric
    /// strain's norm. It is taken around the failure.
    fn dilatancy_angle(&self) -> f64 {
        let end = (1.5 * self.failure.axial_strain).max(2.0 * PEAK_STRAIN);
        let failing = self.points.iter().filter(|it| (end / 3.0..=end).contains(&it.axial_strain));
        let [rate, _] = fit_line(failing.map(|it| [it.axial_strain, it.volume_strain]));
        (rate / (3.0 * (2.0f64 / 3.0).sqrt() * (1.5 + rate / 2.0))).clamp(-1.0, 1.0).asin()
    }
}

/// What a soil's particles do in bulk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triaxial {
    /// Of the line that best touches the Mohr circles.
    pub friction_angle_deg: f64,
    /// That line's shear stress at no normal stress (Pa). It is held at 0 for particles that have
    /// no cohesion.
    pub cohesion: f64,
    /// At the confinement nearest to 15 kPa.
    pub dilatancy_angle_deg: f64,
    /// The secant to half of the strength there (Pa).
    pub youngs_modulus: f64,
    /// One for each confinement.
    pub curves: Vec<TriaxialCurve>,
}

impl Triaxial {
    /// Tests `material`, and calls `progress` after each sample. The result is the same for any
    /// number of `threads`.
    pub fn run(
        material: &ParticleMaterial,
        def: &TriaxialDef,
        threads: usize,
        progress: impl Fn() + Sync,
    ) -> Result<Self> {
        let _mode = FloatMode::enter();
        material.validate().map_err(|error| error.within("particle"))?;
        def.validate()?;
        let count = def.samples as usize;
        let test = |at: usize| {
            let seed = def.seed.wrapping_mul(1000).wrapping_add((at % count) as u64);
            let mut cell = Cell::new(material, def, def.confinements[at / count], seed);
            cell.consolidate(def.speed)?;
            let sample = (cell.porosity(), cell.shear(def, POINTS)?);
            progress();
            Some(sample)
        };
        let tests = 0..count * def.confinements.len();
        let samples: Option<Vec<_>> = Pool::new(threads)?.run(true, |threaded| match threaded {
            true => tests.into_par_iter().with_max_len(1).map(test).collect(),
            false => tests.map(test).collect(),
        });
        let samples = samples.ok_or_else(|| {
            Error::new(
                ErrorKind::Diverged,
                "a sample diverged; its particles may be too soft for the confinement",
            )
        })?;
        let curves = def.confinements.iter().zip(samples.chunks(count));
        Ok(Self::of(
            curves.map(|(&stress, samples)| TriaxialCurve::of(stress, samples)).collect(),
            material.cohesion > 0.0,
        ))
    }

    fn of(curves: Vec<TriaxialCurve>, is_cohesive: bool) -> Self {
        let failures = curves.iter().map(|it| [it.failure.lateral_stress, it.failure.axial_stress]);
        let [friction_angle_deg, cohesion] =
            mohr_coulomb(&failures.collect::<Vec<_>>(), is_cohesive);
        let distance = |curve: &&TriaxialCurve| (curve.confinement / MIDDLING).ln().abs();
        let middling = curves
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("there are two");
        let (dilatancy_angle_deg, youngs_modulus) =
            (middling.dilatancy_angle().to_degrees(), middling.modulus());
        Self { friction_angle_deg, cohesion, dilatancy_angle_deg, youngs_modulus, curves }
    }
}

/// To half of `strength` (Pa), on a `curve` of strains and deviators that starts below that.
pub(super) fn secant_modulus(curve: &[[f64; 2]], strength: f64) -> Option<f64> {
    let half = strength / 2.0;
    let [before, after] =
        curve.array_windows().find(|[it, next]| it[1] < half && half <= next[1])?;
    let strain = before[0] + (after[0] - before[0]) * (half - before[1]) / (after[1] - before[1]);
    (strain > 0.0).then_some(half / strain)
}

/// The friction angle in degrees and the cohesion of the line that best touches the Mohr circles of
/// `failures`, which are least and greatest stresses. It goes through the origin unless the soil
/// `is_cohesive`, and never below it.
pub(super) fn mohr_coulomb(failures: &[[f64; 2]], is_cohesive: bool) -> [f64; 2] {
    let circles = || {
        failures
            .iter()
            .map(|[least, greatest]| [(greatest + least) / 2.0, (greatest - least) / 2.0])
    };
    let free = Some(fit_line(circles())).filter(|line| is_cohesive && line[1] > 0.0);
    let [sine, intercept] = free.unwrap_or_else(|| {
        // Mirrored in the origin, their line passes through it.
        [fit_line(circles().chain(circles().map(|[p, q]| [-p, -q])))[0], 0.0]
    });
    let angle = sine.clamp(0.0, 0.9999).asin();
    [angle.to_degrees(), intercept / angle.cos()]
}

/// The slope and the intercept, by least squares. The slope is 0 if the points do not say.
fn fit_line(points: impl Iterator<Item = [f64; 2]> + Clone) -> [f64; 2] {
    let count = points.clone().count().max(1) as f64;
    let [x, y] = [0, 1].map(|axis| points.clone().map(|it| it[axis]).sum::<f64>() / count);
    let moment =
        |axis: usize| points.clone().map(|it| (it[0] - x) * (it[axis] - [x, y][axis])).sum::<f64>();
    let slope = moment(1) / moment(0).max(f64::MIN_POSITIVE);
    [slope, y - slope * x]
}
