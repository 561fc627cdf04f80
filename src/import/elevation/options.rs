//! What a scene says about an elevation file.

use super::map::Unit;
use crate::error::{Error, LENGTHS, Result, all_in_range, coordinates, in_range};
use serde::Deserialize;

/// The keys of `heights`.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ElevationFile {
    pub file: String,
    pub(super) center: Option<[f64; 2]>,
    unit: Option<String>,
    height_unit: Option<String>,
    pub(super) epsg: Option<u32>,
    pub(super) no_data: Option<f64>,
    pub(super) spacing: Option<f64>,
    pub(super) extent: Option<[f64; 2]>,
    pub(super) range: Option<[f64; 2]>,
    pub(super) surface: Option<String>,
    pub(super) columns: Option<[u32; 3]>,
}

impl ElevationFile {
    pub(super) fn validate(&self) -> Result<()> {
        self.units()?;
        coordinates("heights.center", &self.center.unwrap_or_default())?;
        coordinates("heights.range", &self.range.unwrap_or_default())?;
        all_in_range("heights.extent", &self.extent.unwrap_or([1.0; 2]), LENGTHS)?;
        in_range("heights.spacing", self.spacing.unwrap_or(1.0), LENGTHS)?;
        in_range("heights.epsg", self.epsg.unwrap_or(1024).into(), 1024.0..=32766.0)?;
        if self.spacing.is_some() && self.extent.is_some() {
            return Err(Error::invalid("heights.extent", "is given beside spacing; give only one"));
        }
        match self.columns {
            Some(all @ [x, y, z]) if all.contains(&0) || x == y || y == z || x == z => {
                let why = format!("is {all:?}; it must be three different columns, counted from 1");
                Err(Error::invalid("heights.columns", why))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a key that would change nothing, since it is not one that the `format` `takes`.
    pub(super) fn refuse_idle(&self, takes: &[&str], format: &str) -> Result<()> {
        let given = [
            ("no_data", self.no_data.is_some()),
            ("spacing", self.spacing.is_some()),
            ("extent", self.extent.is_some()),
            ("range", self.range.is_some()),
            ("surface", self.surface.is_some()),
            ("columns", self.columns.is_some()),
        ];
        given.iter().find(|(key, is_given)| *is_given && !takes.contains(key)).map_or(
            Ok(()),
            |(key, _)| {
                let why = format!("is not for {format}; leave it out");
                Err(Error::invalid(format!("heights.{key}"), why))
            },
        )
    }

    /// That of x and y, and that of the heights in metres.
    pub(super) fn units(&self) -> Result<(Option<Unit>, Option<f64>)> {
        let refuse = |key: &str, name: &str, more: &str| {
            let why = format!("is {name:?}; it must be m, cm, mm, in, ft or us-ft{more}");
            Error::invalid(format!("heights.{key}"), why)
        };
        let plan = |name| Unit::named(name).ok_or_else(|| refuse("unit", name, ", or deg"));
        let height = |name| {
            Unit::named(name).and_then(Unit::metres).ok_or_else(|| refuse("height_unit", name, ""))
        };
        Ok((
            self.unit.as_deref().map(plan).transpose()?,
            self.height_unit.as_deref().map(height).transpose()?,
        ))
    }
}
