//! Frictional contact problems that stand apart from any world.

use super::guard::guard;
use super::handle::{gault_world, with_world};
use super::pointers::{self, Buffer, Def, Out, put_default, text};
use super::status::{Failure, Outcome, gault_status};
use super::values::{gault_vec3, narrow};
use crate::{ContactProblem, Error, ErrorKind, ExactDef, FrictionSolver};
use std::ffi::c_char;

/// A solver on the true cone. All but the first are experimental.
#[repr(C)]
#[allow(dead_code)]
pub enum gault_friction_solver {
    /// Combines the others to reach the tolerance.
    GAULT_FRICTION_AUTO = 0,
    /// Nonsmooth Gauss-Seidel, with each contact solved exactly.
    GAULT_FRICTION_GAUSS_SEIDEL = 1,
    /// Fixed-point iterations with projection.
    GAULT_FRICTION_FIXED_POINT = 2,
    /// Korpelevich's extragradient method.
    GAULT_FRICTION_EXTRAGRADIENT = 3,
    /// Hyperplane projection.
    GAULT_FRICTION_HYPERPLANE = 4,
    /// Semismooth Newton on Alart and Curnier's equations.
    GAULT_FRICTION_ALART_CURNIER = 5,
    /// Semismooth Newton on the natural map.
    GAULT_FRICTION_NATURAL_MAP = 6,
    /// Semismooth Newton on Fischer and Burmeister's function.
    GAULT_FRICTION_FISCHER_BURMEISTER = 7,
    /// The proximal point method, around Newton on Alart-Curnier.
    GAULT_FRICTION_PROXIMAL = 8,
    /// A fixed point on Tresca's thresholds.
    GAULT_FRICTION_TRESCA = 9,
    /// A fixed point on the sizes of the slips.
    GAULT_FRICTION_TANGENTIAL_VELOCITY = 10,
    /// Normal reactions and shear in turn.
    GAULT_FRICTION_ALTERNATING = 11,
}

pub(super) fn friction_solver(name: &str, number: i32) -> Outcome<FrictionSolver> {
    let known = FrictionSolver::all().find(|&it| it as i32 == number);
    known.ok_or_else(|| {
        Failure::invalid(name, format!("is {number}; it must be a gault_friction_solver"))
    })
}

/// How such a problem is solved.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_exact_def {
    pub struct_size: usize,
    /// A gault_friction_solver.
    pub solver: i32,
    /// Of the residual.
    pub tolerance: f64,
    /// Sweeps, projections and Newton steps count as one each.
    pub max_iterations: usize,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_exact_def {}

impl Default for gault_exact_def {
    fn default() -> Self {
        let ExactDef { tolerance, max_iterations, .. } = ExactDef::default();
        let solver = gault_friction_solver::GAULT_FRICTION_AUTO as i32;
        Self {
            struct_size: size_of::<Self>(),
            solver,
            tolerance,
            max_iterations: max_iterations as usize,
        }
    }
}

/// How near a solver came.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_exact_report {
    /// It has missed if this is over the tolerance.
    pub residual: f64,
    pub iterations: u64,
}

/// GAULT_FRICTION_AUTO, to 1e-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_exact_def_default(
    def: *mut gault_exact_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Solves the problem in a file that `gault solve` reads, and lists the best reactions that it finds:
/// x is a contact's normal, and y and z are its tangents. Missing the tolerance is no error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_contact_problem_solve(
    path: *const c_char,
    def: *const gault_exact_def,
    reactions: *mut gault_vec3,
    capacity: usize,
    count: *mut usize,
    report: *mut gault_exact_report,
    size: usize,
) -> gault_status {
    guard(|| {
        let (buffer, report) = (
            Buffer::new("reactions", reactions, capacity, count)?,
            Out::sized("report", report, size)?,
        );
        let gault_exact_def { solver, tolerance, max_iterations, .. } = pointers::def("def", def)?;
        let def = ExactDef {
            solver: friction_solver("solver", solver)?,
            tolerance,
            max_iterations: narrow(max_iterations),
        };
        let found = ContactProblem::read(text("path", path)?)?.solve(&def)?;
        buffer.fill(found.reactions.len(), found.reactions.iter().map(|&it| it.into()))?;
        report.put(gault_exact_report {
            residual: found.residual,
            iterations: found.iterations.into(),
        })
    })
}

/// Writes the last internal step's contacts to such a file. Joints, motors and bonds are eliminated as
/// that step solved them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_write_contact_problem(
    world: *const gault_world,
    path: *const c_char,
) -> gault_status {
    with_world(world, |world| {
        let path = text("path", path)?;
        let unwritable =
            |error| Error::new(ErrorKind::File, format!("cannot write the file: {error}")).at(path);
        Ok(std::fs::write(path, world.contact_problem()?.to_text()).map_err(unwritable)?)
    })
}

/// The residual of the last internal step's solve, by any method, as the exact one measures it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_get_solver_residual(
    world: *const gault_world,
    residual: *mut f64,
) -> gault_status {
    with_world(world, |world| Out::new("residual", residual)?.put(world.solver_residual()?))
}
