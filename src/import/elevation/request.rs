//! What every reader is asked for, and the rules that they share.

use super::geokeys::GeoKeys;
use super::map::{EARTH_RADIUS, Map, Stated, Unit, metres_per_radian};
use super::options::ElevationFile;
use super::raster::Frame;
use super::window::Window;
use crate::error::{Error, ErrorKind, LENGTHS, MAX_COORDINATE, Result};
use std::path::Path;

/// The share by which a local projection may stretch the edge of a crop.
const MAX_STRETCH: f64 = 0.02;

pub(super) struct Request<'a> {
    pub path: &'a Path,
    pub name: &'a str,
    pub keys: &'a ElevationFile,
    pub size: Option<[f64; 2]>,
    /// Of the ground (m).
    pub cell: f64,
    pub notes: Vec<String>,
}

/// What a reader gives.
pub(super) struct Part {
    pub window: Window,
    pub map: Map,
    /// In the file's unit of height, x fastest and y rising. NaN where there is no data.
    pub values: Vec<f64>,
}

impl Request<'_> {
    pub fn fault(&self, why: impl Into<String>) -> Error {
        Error::new(ErrorKind::File, why).at(self.name)
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        self.fault(format!("the file is damaged or cut short ({cause}); export it again"))
    }

    /// Refuses `count` of `what` if that is above `limit`.
    pub fn limit(&self, count: u64, limit: u64, what: &str, remedy: &str) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        let why = format!("{count} {what} are more than the limit of {limit}; {remedy}");
        Err(Error::new(ErrorKind::Limit, why).at(self.name))
    }

    /// Settles the units of a `file` whose samples are about `step` apart, and crops it.
    pub fn place(&mut self, file: &Frame, step: f64, stated: Stated) -> Result<(Window, Map)> {
        let (unit, height_unit) = self.keys.units()?;
        let unit = match (unit.or(stated.unit), stated.doubt) {
            (Some(unit), _) => unit,
            (None, Some(doubt)) => return Err(self.fault(format!("{doubt}; give heights.unit"))),
            (None, None) if looks_like_degrees(file.corner, step) => {
                let [x, y] = file.corner;
                return Err(self.fault(format!(
                    "steps of {step} at ({x}, {y}) look like degrees; give heights.unit as \"deg\" \
                     or \"m\""
                )));
            }
            (None, None) => Unit::Length(1.0),
        };
        let height_unit = height_unit.or(stated.height_unit).unwrap_or_else(|| {
            let metres = unit.metres().unwrap_or(1.0);
            if metres != 1.0 && self.keys.units().is_ok_and(|given| given.0.is_none()) {
                self.notes.push(format!(
                    "heights are taken to be in the unit of x and y, {metres} m; \
                     heights.height_unit can say otherwise"
                ));
            }
            metres
        });
        let crs = self.keys.epsg.map(|code| GeoKeys::of_epsg(code as u16, unit)).or(stated.crs);

        if crs.as_ref().is_some_and(GeoKeys::is_stretched) {
            self.notes.push("its system is for maps of the world, and its lengths are true only on the equator; project it to UTM".into());
        }

        let north = self.keys.center.unwrap_or(file.middle())[1];
        let (latitude, [x, y]) = match unit {
            Unit::Degree if north.abs() >= 90.0 || north.is_nan() => {
                let why =
                    format!("has the latitude {north}; in degrees it is [longitude, latitude]");
                return Err(Error::invalid("heights.center", why));
            }
            Unit::Degree => {
                let latitude = north.to_radians();
                (Some(latitude), metres_per_radian(latitude).map(f64::to_radians))
            }
            // Its metres are true only on the equator.
            _ if crs.as_ref().is_some_and(GeoKeys::is_web_mercator) => {
                let latitude = (north / EARTH_RADIUS).sinh().atan();
                let [x, y] = metres_per_radian(latitude).map(|it| it / EARTH_RADIUS);
                (Some(latitude), [x, y * latitude.cos()])
            }
            Unit::Length(metres) => (None, [metres; 2]),
        };
        let frame = file.scaled([x, y]);
        let is_sound = frame.spacing.iter().chain([&height_unit]).all(|it| LENGTHS.contains(it))
            && frame.corner.iter().all(|it| it.abs() <= MAX_COORDINATE);
        if !is_sound {
            return Err(self.fault(format!(
                "it has cells of {:?} m at {:?}; they must be from 1e-6 to 1e6 m wide, and within \
                 1e9 m of the origin",
                frame.spacing, frame.corner
            )));
        }
        let window = Window::new(&frame, [x, y], self.keys.center, self.size, self.name)?;
        if let Some(latitude) = latitude {
            self.check_projection(latitude, window.size)?;
        }
        Ok((window, Map { metres_per_unit: [x, y, height_unit], crs }))
    }

    fn check_projection(&mut self, latitude: f64, size: [f64; 2]) -> Result<()> {
        let stretch = latitude.tan().abs() * size[1] / 2.0 / EARTH_RADIUS;
        let percent = 100.0 * stretch;
        if stretch > MAX_STRETCH {
            let why = format!(
                "is {size:.0?}, over which a local projection of {} would be {percent:.1}% out; \
                 give a smaller one, or project the file to metres",
                self.name
            );
            return Err(Error::invalid("size", why));
        }
        self.notes.push(format!(
            "projected locally to metres at latitude {:.4}; lengths are out by up to {percent:.3}%",
            latitude.to_degrees()
        ));
        Ok(())
    }
}

/// Hardly a survey in metres has cells of a centimetre and lies metres from its origin, yet within a
/// few hundred; nor has it cells of so many 3600ths.
fn looks_like_degrees([west, south]: [f64; 2], step: f64) -> bool {
    let is_whole = |count: f64| count > 0.5 && (count - count.round()).abs() < 1e-3;
    let is_of_seconds = step < 0.05 && is_whole(step * 3600.0) && !is_whole(step * 1e4);
    let is_on_globe = west.abs() <= 360.0 && south.abs() <= 90.0;
    is_on_globe && (is_of_seconds || (step < 0.0101 && west.hypot(south) > 5.0))
}
