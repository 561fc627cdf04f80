//! From a soil's bulk numbers to its particles, and back.

use super::guard::guard;
use super::pointers::{self, Out};
use super::soils::gault_soil_def;
use super::status::gault_status;
use crate::{Triaxial, TriaxialDef};

/// What a soil's particles do in bulk.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_triaxial_report {
    pub friction_angle_deg: f64,
    /// In Pa.
    pub cohesion: f64,
    pub dilatancy_angle_deg: f64,
    /// The secant to half of the strength, under 15 kPa (Pa).
    pub youngs_modulus: f64,
}

/// Gives its particles the friction, rolling resistance and cohesion with which they have its friction
/// angle and cohesion in bulk, or come as near as spheres can. Call it after changing either.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_def_match_particles(def: *mut gault_soil_def) -> gault_status {
    guard(|| {
        let given = pointers::def("def", def.cast_const())?;
        let mut soil = given.translate();
        soil.validate()?;
        soil.match_particles();
        let matched = gault_soil_def {
            particle_friction: soil.particle.friction,
            particle_rolling_resistance: soil.particle.rolling_resistance,
            particle_cohesion: soil.particle.cohesion,
            ..given
        };
        Out::sized("def", def, pointers::def_size("def", def.cast_const())?)?.put_def(matched)
    })
}

/// Tests its particles in the triaxial cell of `gault triaxial`. That takes some seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_def_test(
    def: *const gault_soil_def,
    threads: usize,
    report: *mut gault_triaxial_report,
    size: usize,
) -> gault_status {
    guard(|| {
        let (soil, report) =
            (pointers::def("def", def)?.translate(), Out::sized("report", report, size)?);
        let Triaxial { friction_angle_deg, cohesion, dilatancy_angle_deg, youngs_modulus, .. } =
            Triaxial::run(&soil.particle, &TriaxialDef::default(), threads, || {})?;
        report.put(gault_triaxial_report {
            friction_angle_deg,
            cohesion,
            dilatancy_angle_deg,
            youngs_modulus,
        })
    })
}
