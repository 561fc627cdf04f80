//! A soil's strength and stiffness, from triaxial tests that were measured.

use super::triaxial::{MIDDLING, mohr_coulomb, secant_modulus};
use crate::error::{Error, ErrorKind, Result};
use crate::import::{Dimension, Table};
use std::path::Path;

const CONFINEMENT: [&str; 7] = [
    "confinement",
    "confining pressure",
    "confining stress",
    "cell pressure",
    "sigma3",
    "sigma 3",
    "lateral stress",
];
const DEVIATOR: [&str; 4] = ["deviator", "deviator stress", "deviatoric stress", "q"];
/// A cell's pressure wanders, so those within this ratio are of one test.
const SAME: f64 = 1.1;
/// Stresses (Pa) that are all beneath this are in some other unit.
const LEAST_STRESS: f64 = 2e3;

/// What a table of triaxial tests says of a soil.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriaxialFit {
    /// Of the line that best touches the Mohr circles.
    pub friction_angle_deg: f64,
    /// That line's shear stress at no normal stress (Pa). One test alone gives 0.
    pub cohesion: f64,
    /// The secant to half of the strength at the confinement nearest to 15 kPa, if the table has
    /// strains (Pa).
    pub youngs_modulus: Option<f64>,
    /// The lateral and the axial stress at each test's greatest deviator (Pa).
    pub failures: Vec<[f64; 2]>,
}

impl TriaxialFit {
    /// From a table with a confinement, an axial stress or a deviator, and perhaps an axial strain.
    /// It may hold whole curves, or only the failures. Compression is positive.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let table = Table::read(path.as_ref(), &CONFINEMENT)?;
        let confinements = table.require(&CONFINEMENT, Dimension::Pressure)?;
        let deviators =
            match table.column(&["axial stress", "sigma1", "sigma 1"], Dimension::Pressure)? {
                Some(axial) => axial.iter().zip(&confinements).map(|(a, b)| a - b).collect(),
                None => table
                    .require(&[&DEVIATOR[..], &["axial stress"]].concat(), Dimension::Pressure)?,
            };
        let strains = table.column(&["axial strain", "strain"], Dimension::Ratio)?;
        let mut rows: Vec<_> = (0..confinements.len()).collect();
        rows.sort_by(|&a, &b| confinements[a].total_cmp(&confinements[b]));
        let tests: Vec<_> =
            rows.chunk_by(|&a, &b| confinements[b] <= SAME * confinements[a]).collect();
        let failure = |test: &&[usize]| {
            let peak = test.iter().max_by(|&&a, &&b| deviators[a].total_cmp(&deviators[b]));
            peak.map(|&at| [confinements[at], confinements[at] + deviators[at]])
        };
        let failures: Vec<_> = tests.iter().filter_map(failure).collect();
        if !failures
            .iter()
            .all(|&[lateral, axial]| 0.0 <= lateral && lateral < axial && axial < 1e12)
        {
            let why = "each test must have a confinement of at least 0, and a greater axial stress; compression is positive";
            return Err(Error::new(ErrorKind::File, why).in_file(&path));
        }
        if failures.iter().all(|&[_, axial]| axial < LEAST_STRESS) {
            let why =
                "no test reaches 2000 Pa; put the unit in the header, as in \"confinement (kPa)\"";
            return Err(Error::new(ErrorKind::File, why).in_file(&path));
        }
        let [friction_angle_deg, cohesion] = mohr_coulomb(&failures, failures.len() > 1);
        let distance = |at: &usize| (failures[*at][0].max(1.0) / MIDDLING).ln().abs();
        let middling = (0..failures.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let youngs_modulus = strains.zip(middling).and_then(|(strains, at)| {
            let mut curve: Vec<_> =
                tests[at].iter().map(|&row| [strains[row], deviators[row]]).collect();
            curve.sort_by(|a, b| a[0].total_cmp(&b[0]));
            secant_modulus(&curve, failures[at][1] - failures[at][0])
        });
        Ok(Self { friction_angle_deg, cohesion, youngs_modulus, failures })
    }
}
