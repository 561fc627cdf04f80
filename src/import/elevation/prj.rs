//! The `.prj` file that a GIS saves beside a grid of text.

use super::geokeys::GeoKeys;
use super::map::{Stated, Unit};
use crate::error::Result;
use crate::import::text::read_any_text;
use std::path::Path;

/// Nothing is stated if there is none.
pub(super) fn beside(path: &Path) -> Result<Stated> {
    let mut paths = ["prj", "PRJ"].into_iter().map(|ending| path.with_extension(ending));
    let Some(path) = paths.find(|path| path.is_file()) else { return Ok(Stated::default()) };
    let wkt = read_any_text(&path, 1 << 20)?;
    let upper = wkt.to_uppercase();
    let (plan, vertical) = ["VERTCS", "VERT_CS", "VERTCRS"]
        .iter()
        .find_map(|word| upper.split_once(word))
        .unwrap_or((&upper, ""));
    let unit = if plan.contains("PROJC") || plan.contains("LOCAL_CS") {
        last_unit(plan).map(Unit::Length)
    } else {
        plan.contains("GEOG").then_some(Unit::Degree)
    };
    let crs = GeoKeys::of_wkt(wkt.trim()).filter(|_| wkt.contains('['));
    let doubt = unit.is_none().then(|| format!("{} names no unit in WKT", path.display()));
    Ok(Stated { unit, height_unit: last_unit(vertical), crs, doubt })
}

/// The factor of `UNIT["Foot",0.3048]`. Earlier ones are those of the system beneath.
fn last_unit(wkt: &str) -> Option<f64> {
    wkt.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok()
}
