//! Bekker's law, fitted to plates that were pressed into a soil.

use crate::error::{Error, ErrorKind, Result};
use crate::import::{Dimension, Table};
use crate::soil::BekkerDef;
use std::f64::consts::PI;
use std::path::Path;

const SINKAGE: [&str; 5] = ["sinkage", "penetration", "settlement", "displacement", "depth"];

/// A sinkage (m) beyond this is in some other unit.
const DEEPEST: f64 = 3.0;

/// One reading under one plate.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlateReading {
    /// Bekker's b: the radius of a round plate, or the width of a long one (m).
    pub width: f64,
    /// In metres.
    pub sinkage: f64,
    /// In Pa.
    pub pressure: f64,
}

impl PlateReading {
    /// From a table with a sinkage, and a pressure or a force. The plates are round, and their
    /// diameter is a column or else `diameter` (m).
    pub fn read(path: impl AsRef<Path>, diameter: Option<f64>) -> Result<Vec<Self>> {
        let table = Table::read(path.as_ref(), &SINKAGE)?;
        let sinkages = table.require(&SINKAGE, Dimension::Length)?;
        let refuse = |why: &str| Error::new(ErrorKind::File, why).in_file(&path);
        if sinkages.iter().any(|&it| it > DEEPEST) {
            return Err(refuse(
                "its plate sinks by metres; put the unit in the header, as in \"sinkage (mm)\"",
            ));
        }
        let names = ["plate diameter", "diameter"];
        let diameters = match diameter {
            Some(_) if table.column(&names, Dimension::Length)?.is_some() => {
                return Err(refuse("it has a column for the plate's diameter, so give no other"));
            }
            Some(diameter) => vec![diameter; sinkages.len()],
            None => table.require(&names, Dimension::Length)?,
        };
        let pressures = match table.column(&["pressure", "stress"], Dimension::Pressure)? {
            Some(pressures) => pressures,
            None => {
                let forces = table.require(&["force", "load", "pressure"], Dimension::Force)?;
                forces
                    .iter()
                    .zip(&diameters)
                    .map(|(force, it)| force / (PI * it * it / 4.0))
                    .collect()
            }
        };
        let reading = |at: usize| Self {
            width: diameters[at] / 2.0,
            sinkage: sinkages[at],
            pressure: pressures[at],
        };
        Ok((0..sinkages.len()).map(reading).collect())
    }
}

/// Bekker's parameters for some readings, and how well they fit.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlateFit {
    /// `kc` is 0 unless there are several plates and the narrower are the stiffer.
    pub bekker: BekkerDef,
    /// The root mean square of the errors in pressure, over that of the pressures.
    pub error: f64,
}

impl PlateFit {
    /// By least squares in the pressure.
    pub fn new(readings: &[PlateReading]) -> Result<Self> {
        let is_usable = |it: &&PlateReading| {
            [it.width, it.sinkage, it.pressure].iter().all(|it| (1e-9..1e12).contains(it))
        };
        let readings: Vec<_> = readings.iter().filter(is_usable).copied().collect();
        if readings.len() < 3 || readings.iter().all(|it| it.sinkage == readings[0].sinkage) {
            let why = "a fit needs at least 3 readings at different depths, with diameter, sinkage and pressure all positive";
            return Err(Error::new(ErrorKind::InvalidValue, why));
        }
        let fits = (5..=300).map(|hundredths| {
            let bekker = moduli(&readings, f64::from(hundredths) / 100.0);
            Self { bekker, error: Self::error_of(&bekker, &readings) }
        });
        let best = fits.min_by(|a, b| a.error.total_cmp(&b.error)).expect("there are some");
        best.bekker.validate().map(|()| best).map_err(|error| {
            Error::new(
                ErrorKind::InvalidValue,
                format!("no soil fits these readings, so check their units: {error}"),
            )
        })
    }

    fn error_of(bekker: &BekkerDef, readings: &[PlateReading]) -> f64 {
        let error = |it: &PlateReading| bekker.pressure(it.width, it.sinkage) - it.pressure;
        let sum = |of: &dyn Fn(&PlateReading) -> f64| {
            readings.iter().map(|it| of(it).powi(2)).sum::<f64>()
        };
        (sum(&error) / sum(&|it| it.pressure)).sqrt()
    }
}

/// The best that are not negative, for the exponent `n`.
fn moduli(readings: &[PlateReading], n: f64) -> BekkerDef {
    let terms =
        |it: &PlateReading| [it.sinkage.powf(n) / it.width, it.sinkage.powf(n), it.pressure];
    let mut sums = [[0.0; 3]; 2];
    for terms in readings.iter().map(terms) {
        sums = [0, 1]
            .map(|row| [0, 1, 2].map(|column| sums[row][column] + terms[row] * terms[column]));
    }
    let [[cc, cf, cp], [_, ff, fp]] = sums;
    let determinant = cc * ff - cf * cf;
    let [kc, kphi] = [cp * ff - fp * cf, fp * cc - cp * cf].map(|it| it / determinant);
    if determinant < 1e-6 * cc * ff || kc < 0.0 {
        BekkerDef::new(n, 0.0, fp / ff)
    } else if kphi < 0.0 {
        BekkerDef::new(n, cp / cc, 0.0)
    } else {
        BekkerDef::new(n, kc, kphi)
    }
}
