//! Wheels on terrain.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Def, Out, put_default};
use super::status::{Failure, Outcome, gault_status};
use super::values::{GAULT_UNSET, gault_body_id, gault_track_id, unless_unset};
use crate::{WheelDef, WheelReport};

/// Makes a wheel, a belt or a track meet terrain by pressure-sinkage and shear-displacement.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_wheel_def {
    pub struct_size: usize,
    /// Of its tyre, towards the hub (N/m). GAULT_UNSET is rigid.
    pub tyre_stiffness: f64,
    /// The torque that flexing its tyre takes, over its load times its radius. A rigid one has none.
    pub tyre_rolling_resistance: f64,
    /// How far grousers stand out from the cylinder (m). With any, soil shears on soil.
    pub grouser_height: f64,
    /// The depth of soil that slip digs out, over the length of that slip.
    pub slip_sinkage: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_wheel_def {}

impl Default for gault_wheel_def {
    fn default() -> Self {
        let WheelDef { tyre_rolling_resistance, grouser_height, slip_sinkage, .. } =
            WheelDef::default();
        Self {
            struct_size: size_of::<Self>(),
            tyre_stiffness: GAULT_UNSET,
            tyre_rolling_resistance,
            grouser_height,
            slip_sinkage,
        }
    }
}

/// What a wheel is doing on terrain.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_wheel_report {
    /// Of its lowest point, below the ground as it was before any wheel (m).
    pub sinkage: f64,
    /// Its rim's speed less its hub's, over the greater of the two: 1 spinning, and -1 locked.
    pub slip: f64,
    /// Of its tyre (m).
    pub deflection: f64,
}

/// Rigid and smooth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_wheel_def_default(
    def: *mut gault_wheel_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

fn translate(def: gault_wheel_def) -> WheelDef {
    let gault_wheel_def {
        tyre_stiffness,
        tyre_rolling_resistance,
        grouser_height,
        slip_sinkage,
        ..
    } = def;
    WheelDef {
        tyre_stiffness: unless_unset(tyre_stiffness),
        tyre_rolling_resistance,
        grouser_height,
        slip_sinkage,
    }
}

fn report_on(name: &str, state: Option<WheelReport>) -> Outcome<gault_wheel_report> {
    let why = || format!("is not a wheel; call gault_{name}_set_wheel first");
    let WheelReport { sinkage, slip, deflection } =
        state.ok_or_else(|| Failure::new(gault_status::GAULT_ERROR_INVALID_CALL, name, why()))?;
    Ok(gault_wheel_report { sinkage, slip, deflection })
}

/// Makes a body a wheel on terrain. It needs a belt, a cylinder, or a mesh that is round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_set_wheel(
    world: *mut gault_world,
    body: gault_body_id,
    def: *const gault_wheel_def,
) -> gault_status {
    edit_world(world, |world| {
        Ok(world.set_wheel(body.into(), &translate(pointers::def("def", def)?))?)
    })
}

/// A wheel's sinkage, slip and deflection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_wheel_report(
    world: *const gault_world,
    body: gault_body_id,
    report: *mut gault_wheel_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("report", report, size)?
            .put(report_on("body", world.wheel_report(body.into())?)?)
    })
}

/// Makes each link of a track meet terrain as a wheel does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_track_set_wheel(
    world: *mut gault_world,
    track: gault_track_id,
    def: *const gault_wheel_def,
) -> gault_status {
    edit_world(world, |world| {
        Ok(world.set_track_wheel(track.into(), &translate(pointers::def("def", def)?))?)
    })
}

/// The sinkage of its deepest link, and its slip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_track_get_wheel_report(
    world: *const gault_world,
    track: gault_track_id,
    report: *mut gault_wheel_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        Out::sized("report", report, size)?
            .put(report_on("track", world.track_wheel_report(track.into())?)?)
    })
}
