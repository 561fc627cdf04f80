//! The units that people write in the headers of tables.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dimension {
    Length,
    Time,
    Angle,
    Force,
    Pressure,
    Ratio,
    /// Speeds, torques and flows, which only commands have.
    Other,
}

const POUND_FORCE: f64 = 4.448_221_615_260_5;

/// Spellings in lower case, and the unit in SI. No two differ only in case, so `MN` is left out.
#[rustfmt::skip]
const UNITS: [(&[&str], Dimension, f64); 39] = {
    use Dimension::*;
    [
        (&["m", "metre", "metres", "meter", "meters"], Length, 1.0), (&["cm"], Length, 0.01),
        (&["mm"], Length, 0.001), (&["µm", "um"], Length, 1e-6),
        (&["ft", "feet"], Length, 0.3048), (&["in", "inch", "inches"], Length, 0.0254),
        (&["s", "sec", "seconds"], Time, 1.0), (&["ms"], Time, 0.001), (&["µs", "us"], Time, 1e-6),
        (&["ns"], Time, 1e-9), (&["min"], Time, 60.0), (&["h"], Time, 3600.0),
        (&["rad", "radians"], Angle, 1.0), (&["deg", "°", "degrees"], Angle, PI / 180.0),
        (&["n"], Force, 1.0), (&["kn"], Force, 1e3), (&["lbf", "lb"], Force, POUND_FORCE),
        (&["kgf"], Force, 9.806_65),
        (&["pa", "n/m2"], Pressure, 1.0), (&["kpa", "kn/m2"], Pressure, 1e3),
        (&["mpa", "n/mm2"], Pressure, 1e6), (&["bar"], Pressure, 1e5),
        (&["psi"], Pressure, POUND_FORCE / (0.0254 * 0.0254)), (&["n/cm2"], Pressure, 1e4),
        (&["1", "-"], Ratio, 1.0), (&["%", "percent", "pct"], Ratio, 0.01),
        (&["m/s"], Other, 1.0), (&["mm/s"], Other, 0.001), (&["km/h", "kph"], Other, 1.0 / 3.6),
        (&["ft/s"], Other, 0.3048), (&["mph"], Other, 0.447_04),
        (&["rad/s"], Other, 1.0), (&["deg/s", "°/s"], Other, PI / 180.0),
        (&["rpm", "1/min", "r/min"], Other, PI / 30.0),
        (&["nm", "n.m", "n·m"], Other, 1.0), (&["knm", "kn.m", "kn·m"], Other, 1e3),
        (&["kg/s"], Other, 1.0), (&["kg/min"], Other, 1.0 / 60.0), (&["t/h"], Other, 1.0 / 3.6),
    ]
};

/// What `unit` measures, and how much of the SI unit it is.
pub(super) fn look_up(unit: &str) -> Option<(Dimension, f64)> {
    let unit = unit.to_lowercase().replace('²', "2").replace('μ', "µ").replace(['^', ' '], "");
    UNITS.iter().find(|it| it.0.contains(&unit.as_str())).map(|it| (it.1, it.2))
}

pub(super) fn spellings(dimension: Option<Dimension>) -> Vec<&'static str> {
    UNITS.iter().filter(|it| dimension.is_none_or(|own| own == it.1)).map(|it| it.0[0]).collect()
}
