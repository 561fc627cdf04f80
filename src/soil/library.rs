//! The fifteen soils that Servin, Berglund and Nystedt (2021, Table 1) calibrated in a virtual
//! triaxial cell, the forest soil of Nordberg and Servin (2018, §4.4), and five soils whose
//! bearing was measured (Wong, Theory of Ground Vehicles, Table 2.3).

use super::{BekkerDef, CapDef, ParticleMaterial, SoilDef};
use crate::error::{Error, ErrorKind, Result, suggestion};

/// Swell factor, compression index and greatest density (kg/m³). The table has none of them; these
/// are typical of each family.
type Family = [f64; 3];
const GRAVEL: Family = [1.0, 0.025, 1600.0];
const SAND: Family = [1.0, 0.05, 1800.0];
const DIRT: Family = [1.1, 0.11, 2000.0];
const DENSITY: f64 = 1474.0;

/// Name; friction angle, cohesion, dilatancy angle and Young's modulus of the bulk; friction,
/// rolling resistance and cohesion of the particles; family.
type Entry = (&'static str, [f64; 4], [f64; 3], Family);

#[rustfmt::skip]
const LIBRARY: [Entry; 15] = [
    ("gravel-1", [44.0, 0.0, 11.0, 4.6e6], [0.4, 0.3, 0.0], GRAVEL),
    ("sand-1", [39.0, 0.0, 9.0, 4.5e6], [0.3, 0.1, 0.0], SAND),
    ("sand-2", [32.0, 0.0, 8.0, 3.5e6], [0.3, 0.02, 0.0], SAND),
    ("wet-sand-1", [33.0, 8700.0, 8.0, 4.0e6], [0.3, 0.1, 30000.0], SAND),
    ("dirt-1", [40.0, 2100.0, 13.0, 6.5e6], [0.4, 0.1, 2500.0], DIRT),
    ("dirt-2", [37.0, 4900.0, 10.0, 4.6e6], [0.4, 0.1, 12700.0], DIRT),
    ("dirt-3", [35.0, 21000.0, 10.0, 5.8e6], [0.4, 0.1, 63700.0], DIRT),
    ("fs-strong", [42.0, 0.0, 13.0, 3.8e6], [0.5, 0.1, 0.0], SAND),
    ("fs-weak", [35.0, 0.0, 8.0, 2.8e6], [0.3, 0.05, 0.0], SAND),
    ("cfs-strong", [32.0, 7100.0, 7.0, 4.6e6], [0.3, 0.05, 23000.0], DIRT),
    ("cfs-medium", [32.0, 4300.0, 7.0, 4.2e6], [0.3, 0.05, 12000.0], DIRT),
    ("cfs-weak", [21.0, 4800.0, 6.0, 3.0e6], [0.15, 0.025, 23000.0], DIRT),
    ("cfs-weakest", [12.0, 2400.0, 1.0, 1.0e6], [0.06, 0.01, 23000.0], DIRT),
    ("cs-weak", [5.0, 3100.0, 2.0, 0.7e6], [0.0, 0.0, 50000.0], DIRT),
    ("frictionless", [6.0, 0.0, 1.0, 0.25e6], [0.0, 0.0, 0.0], SAND),
];
/// With the table's particles these are 5° too weak in our cell, so theirs are matched anew.
const REMATCHED: [&str; 3] = ["sand-1", "sand-2", "fs-weak"];
/// The paper's bonds add no friction to a contact, and ours do. With its law our cell gives this
/// share of the cohesion that it gives with ours.
const BOND: f64 = 0.75;
const DEFAULT: Entry = LIBRARY[1];
/// Its paper has no particles, so they are matched.
const FOREST: Entry = ("forest", [22.0, 1000.0, 0.0, 1.0e6], [0.0; 3], DIRT);

/// Name; n, kc and kphi; friction angle and cohesion; and the soil above that lends it the rest.
#[rustfmt::skip]
const MEASURED: [(&str, [f64; 3], [f64; 2], Entry); 5] = [
    ("dry-sand", [1.1, 990.0, 1_528_430.0], [28.0, 1040.0], LIBRARY[2]),
    ("sandy-loam", [0.7, 5270.0, 1_515_040.0], [29.0, 1720.0], LIBRARY[10]),
    ("clayey-soil", [0.5, 13_190.0, 692_150.0], [13.0, 4140.0], LIBRARY[12]),
    ("heavy-clay", [0.13, 12_700.0, 1_555_950.0], [34.0, 68_950.0], LIBRARY[6]),
    ("lete-sand", [0.79, 102_000.0, 5_301_000.0], [31.1, 1300.0], LIBRARY[2]),
];

impl SoilDef {
    /// The library soil called `name`, such as `"dirt-1"`.
    pub fn library(name: &str) -> Result<Self> {
        if name == FOREST.0 {
            return Ok(forest());
        }
        if let Some(&(_, [n, kc, kphi], [friction_angle_deg, cohesion], like)) =
            MEASURED.iter().find(|it| it.0 == name)
        {
            return Ok(matched(Self {
                bekker: Some(BekkerDef::new(n, kc, kphi)),
                friction_angle_deg,
                cohesion,
                ..soil(&like)
            }));
        }
        LIBRARY.iter().find(|entry| entry.0 == name).map(soil).ok_or_else(|| {
            let mut hint = suggestion(name, Self::library_names());
            if hint.is_empty() {
                hint = format!("; it has {}", Self::library_names().collect::<Vec<_>>().join(", "));
            }
            Error::new(ErrorKind::NotFound, format!("the library has no soil {name:?}{hint}"))
        })
    }

    /// The names of the library's soils.
    pub fn library_names() -> impl Iterator<Item = &'static str> {
        LIBRARY.iter().chain([&FOREST]).map(|entry| entry.0).chain(MEASURED.map(|entry| entry.0))
    }
}

impl Default for SoilDef {
    fn default() -> Self {
        Self { compression_index: 0.0, ..soil(&DEFAULT) }
    }
}

impl Default for ParticleMaterial {
    fn default() -> Self {
        soil(&DEFAULT).particle
    }
}

fn forest() -> SoilDef {
    let cap = CapDef { tension: Some(5e3), ..CapDef::default() };
    let mut forest =
        SoilDef { density: 2000.0, poissons_ratio: 0.25, cap: Some(cap), ..soil(&FOREST) };
    forest.particle.density = 2650.0;
    forest.max_density_ratio = 1.0 / (1.0 - CapDef::default().max_compaction);
    matched(forest)
}

fn matched(mut soil: SoilDef) -> SoilDef {
    soil.match_particles();
    soil
}

fn soil(&(name, bulk, particle, [swell_factor, compression_index, densest]): &Entry) -> SoilDef {
    let [friction_angle_deg, cohesion, dilatancy_angle_deg, youngs_modulus] = bulk;
    let soil = SoilDef {
        density: DENSITY,
        friction_angle_deg,
        cohesion,
        dilatancy_angle_deg,
        youngs_modulus,
        poissons_ratio: 0.3,
        swell_factor,
        compression_index,
        // What undisturbed ground is usually taken to have borne.
        consolidation_stress: 98e3,
        max_density_ratio: densest / DENSITY,
        // The paper's defaults, and the middle of its range of 0.1 to 1 rad.
        stiffening: 1.0,
        stiffening_exponent: 0.5,
        friction_gain_deg: 30.0,
        repose_angle_deg: None,
        grain_size: 0.0,
        cap: None,
        bekker: None,
        particle: ParticleMaterial {
            density: 2200.0,
            friction: particle[0],
            rolling_resistance: particle[1],
            cohesion: BOND * particle[2],
            youngs_modulus: 1e9,
            poissons_ratio: 0.15,
        },
    };
    if REMATCHED.contains(&name) { matched(soil) } else { soil }
}
