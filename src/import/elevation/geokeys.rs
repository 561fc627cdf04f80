//! A coordinate reference system as GeoTIFF holds it (OGC 19-008).

use super::map::{FOOT, Stated, US_FOOT, Unit};

const MODEL: u16 = 1024;
const RASTER: u16 = 1025;
const GEOGRAPHIC: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTED: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;
const USER_DEFINED: u16 = 32767;
const IN_DOUBLES: u16 = 34736;
const IN_TEXT: u16 = 34737;

/// A coordinate reference system, as the contents of three GeoTIFF tags. Pixels are areas.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GeoKeys {
    /// `GeoKeyDirectoryTag`.
    pub directory: Vec<u16>,
    /// `GeoDoubleParamsTag`; it may be empty.
    pub doubles: Vec<f64>,
    /// `GeoAsciiParamsTag`; it may be empty.
    pub text: String,
}

/// Byte for byte, since keys point into it.
pub(super) fn ascii(text: &str) -> String {
    text.bytes().map(|byte| if (1..128).contains(&byte) { byte.into() } else { '?' }).collect()
}

impl GeoKeys {
    fn new(model: u16, key: [u16; 4], text: String) -> Self {
        let directory = [[1, 1, 0, 3], [MODEL, 0, 1, model], [RASTER, 0, 1, 1], key].concat();
        Self { directory, doubles: Vec::new(), text }
    }

    pub(super) fn of_epsg(code: u16, unit: Unit) -> Self {
        let (model, key) = if unit == Unit::Degree { (2, GEOGRAPHIC) } else { (1, PROJECTED) };
        Self::new(model, [key, 0, 1, code], String::new())
    }

    /// In the form that ArcGIS writes and GDAL reads.
    pub(super) fn of_wkt(wkt: &str) -> Option<Self> {
        let text = format!("ESRI PE String = {}|", ascii(wkt));
        let key = [PROJECTED_CITATION, IN_TEXT, text.len().try_into().ok()?, 0];
        Some(Self::new(USER_DEFINED, key, text))
    }

    fn find(&self, key: u16, place: u16) -> Option<u16> {
        let mut entries = self.directory.chunks_exact(4).skip(1);
        entries.find(|entry| entry[..2] == [key, place]).map(|entry| entry[3])
    }

    /// Makes pixels areas, and says whether they were points.
    pub(super) fn take_pixel_is_point(&mut self) -> bool {
        let mut entries = self.directory.chunks_exact_mut(4).skip(1);
        let entry = entries.find(|entry| entry[0] == RASTER);
        entry.is_some_and(|entry| std::mem::replace(&mut entry[3], 1) == 2)
    }

    pub(super) fn has_vertical_system(&self) -> bool {
        self.find(VERTICAL, 0).is_some()
    }

    pub(super) fn is_web_mercator(&self) -> bool {
        let names = ["Pseudo-Mercator", "Mercator_Auxiliary_Sphere"];
        matches!(self.find(PROJECTED, 0), Some(3857 | 3785))
            || names.iter().any(|name| self.text.contains(name))
    }

    /// World Mercator and the equidistant cylindrical projections.
    pub(super) fn is_stretched(&self) -> bool {
        let names = ["World Mercator", "World_Mercator", "Equidistant_Cylindrical", "Plate_Carree"];
        matches!(self.find(PROJECTED, 0), Some(3395 | 4087 | 4088 | 32662 | 32663))
            || names.iter().any(|name| self.text.contains(name))
    }

    pub(super) fn stated(self) -> Stated {
        let (unit, doubt) = self.unit().map_or_else(|why| (None, Some(why)), |unit| (unit, None));
        let of_system = self.find(VERTICAL, 0).and_then(|code| match code {
            5702 | 6360 | 8052 | 10919 => Some(US_FOOT),
            5754 | 6130..=6132 | 8050 | 8228 => Some(FOOT),
            0 | USER_DEFINED => None,
            _ => Some(1.0),
        });
        let height_unit = self.find(VERTICAL_UNIT, 0).and_then(length).or(of_system);
        Stated { unit, height_unit, crs: Some(self), doubt }
    }

    fn unit(&self) -> Result<Option<Unit>, String> {
        let [model, projected, linear] = [MODEL, PROJECTED, LINEAR_UNIT].map(|it| self.find(it, 0));
        let unknown = |code| format!("its unit, EPSG:{code}, is not known");
        let is_unprojected = projected.or(linear).is_none() && !self.text.contains("PROJCS");
        if model == Some(2) || (is_unprojected && self.find(GEOGRAPHIC, 0).is_some()) {
            return match self.find(ANGULAR_UNIT, 0) {
                None | Some(9102 | 9122) => Ok(Some(Unit::Degree)),
                Some(code) => Err(unknown(code)),
            };
        }
        let size = self.find(LINEAR_UNIT_SIZE, IN_DOUBLES);
        let size = size.and_then(|at| self.doubles.get(usize::from(at)).copied());
        // GeoTIFF 1.1 leaves the unit to the register of codes, of which we have no copy.
        let metres = match (linear, projected) {
            (Some(code), _) => length(code).or(size).ok_or_else(|| unknown(code))?,
            (None, None | Some(0)) => return Ok(None),
            (None, Some(3857 | 25828..=25838 | 26901..=26923 | 32601..=32761)) => 1.0,
            (None, Some(code)) => match self.text.split(['+', '|']).next().unwrap_or_default() {
                name if name.contains("(ftUS)") => US_FOOT,
                name if name.contains("(ft)") => FOOT,
                name if name.contains("UTM zone") => 1.0,
                _ => return Err(format!("it names the system EPSG:{code}, but not its unit")),
            },
        };
        Ok(Some(Unit::Length(metres)))
    }
}

fn length(code: u16) -> Option<f64> {
    [(9001, 1.0), (9002, FOOT), (9003, US_FOOT)].iter().find(|it| it.0 == code).map(|it| it.1)
}
