//! The units of a map, and how they become metres.

use super::geokeys::GeoKeys;
use crate::import::units::{self, Dimension};

pub(super) const FOOT: f64 = 0.3048;
/// Two millionths longer, which is metres at the coordinates of a state plane.
pub(super) const US_FOOT: f64 = 1200.0 / 3937.0;
/// Of WGS 84 (m).
pub(super) const EARTH_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;

/// How to put results back on the map of an elevation file.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// For x, y and height. A `map_position`, divided by these, is in the file's coordinates.
    pub metres_per_unit: [f64; 3],
    /// The coordinate reference system, if one is known.
    pub crs: Option<GeoKeys>,
}

impl Default for Map {
    fn default() -> Self {
        Self { metres_per_unit: [1.0; 3], crs: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    /// So many metres.
    Length(f64),
    Degree,
}

impl Unit {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace([' ', '-', '_'], "").replace("feet", "foot");
        let name = name.trim_end_matches('s').replace("metre", "meter");
        Some(Self::Length(match name.as_str() {
            "deg" | "degree" | "°" => return Some(Self::Degree),
            "usft" | "ftu" | "sft" | "ussurveyft" | "ussurveyfoot" | "footu" | "usfoot" => US_FOOT,
            "foot" | "internationalfoot" => FOOT,
            "millimeter" => 1e-3,
            "centimeter" => 1e-2,
            "kilometer" | "km" => 1e3,
            _ => units::look_up(&name).filter(|it| it.0 == Dimension::Length)?.1,
        }))
    }

    pub fn metres(self) -> Option<f64> {
        match self {
            Self::Length(metres) => Some(metres),
            Self::Degree => None,
        }
    }
}

/// What a file says of its coordinates.
#[derive(Clone, Debug, Default)]
pub(super) struct Stated {
    pub unit: Option<Unit>,
    /// In metres.
    pub height_unit: Option<f64>,
    pub crs: Option<GeoKeys>,
    /// Why metres cannot be assumed, though there is no `unit`.
    pub doubt: Option<String>,
}

/// Metres in a radian of longitude and of latitude, at `latitude` (rad) on the ellipsoid.
pub(super) fn metres_per_radian(latitude: f64) -> [f64; 2] {
    let w = 1.0 - ECCENTRICITY_SQUARED * latitude.sin().powi(2);
    let normal = EARTH_RADIUS / w.sqrt();
    [normal * latitude.cos(), normal * (1.0 - ECCENTRICITY_SQUARED) / w]
}
