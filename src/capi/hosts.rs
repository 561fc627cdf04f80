//! For a host with dynamics of its own: its loads, and the ground's stiffness.

use super::bodies::gault_wrench;
use super::handle::{gault_world, with_world};
use super::pointers::{Out, borrow};
use super::status::{Failure, gault_status};
use super::values::gault_body_id;
use crate::{Impedance, InterfaceReport};

/// How fast the wrench on a body falls as it moves on. Rows and columns are along the world's x, y
/// and z and then about them, at the body's origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_impedance {
    /// In N/m, N and N m/rad.
    pub stiffness: [[f64; 6]; 6],
    /// In the same, times seconds.
    pub damping: [[f64; 6]; 6],
}

/// How a coupled body with a mass is getting on with its host.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_interface_report {
    /// The mass that it is stepped for (kg): yours, or less once your body has shown itself lighter.
    pub mass: f64,
    /// The work that its wrench has done in the host, less what that did here (J).
    pub energy_error: f64,
}

/// Exerts a load on a body that has a mass: in the world, about its origin, until you change it. For
/// a coupled body it is what you exert besides gravity and gault's wrench; what you leave out is
/// estimated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_set_load(
    world: *mut gault_world,
    body: gault_body_id,
    load: *const gault_wrench,
) -> gault_status {
    with_world(world, |world| Ok(world.set_body_load(body.into(), &borrow("load", load)?.into())?))
}

/// What gault_body_set_load last gave; zero at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_load(
    world: *const gault_world,
    body: gault_body_id,
    load: *mut gault_wrench,
) -> gault_status {
    with_world(world, |world| Out::new("load", load)?.put(world.body_load(body.into())?.into()))
}

/// The stiffness and damping of all that a coupled body touched at the end of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_impedance(
    world: *const gault_world,
    body: gault_body_id,
    impedance: *mut gault_impedance,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let Some(Impedance { stiffness, damping }) = world.body_impedance(body.into())? else {
            return Err(Failure::new(
                gault_status::GAULT_ERROR_INVALID_CALL,
                "body",
                "is not coupled",
            ));
        };
        Out::sized("impedance", impedance, size)?.put(gault_impedance { stiffness, damping })
    })
}

/// For a coupled body with a mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_interface_report(
    world: *const gault_world,
    body: gault_body_id,
    report: *mut gault_interface_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let Some(InterfaceReport { mass, energy_error }) = world.interface_report(body.into())?
        else {
            return Err(Failure::new(
                gault_status::GAULT_ERROR_INVALID_CALL,
                "body",
                "is not coupled, or has no mass",
            ));
        };
        Out::sized("report", report, size)?.put(gault_interface_report { mass, energy_error })
    })
}
