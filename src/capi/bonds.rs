//! Bonds: cohesive interfaces between bodies.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Buffer, Def, Out, put_default, text};
use super::status::gault_status;
use super::values::{
    GAULT_TEXT_SIZE, GAULT_UNSET, gault_body_id, gault_bond_id, gault_vec3, inline_text,
    unless_unset,
};
use crate::{BondDef, BondReport};
use std::ffi::c_char;

/// What holds two faces together. Friction is that of their bodies.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_bond_def {
    pub struct_size: usize,
    /// Normal stress over opening (Pa/m).
    pub stiffness: f64,
    /// Shear stress over slip (Pa/m). GAULT_UNSET is the same.
    pub shear_stiffness: f64,
    /// In Pa.
    pub tensile_strength: f64,
    /// Shear strength under no normal stress (Pa).
    pub cohesion: f64,
    /// The work that breaks it, by opening or by slip, beside that of friction (J/m^2).
    pub fracture_energy: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_bond_def {}

impl Default for gault_bond_def {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            stiffness: 0.0,
            shear_stiffness: GAULT_UNSET,
            tensile_strength: 0.0,
            cohesion: 0.0,
            fracture_energy: 0.0,
        }
    }
}

impl gault_bond_def {
    pub(super) fn translate(self) -> BondDef {
        let Self { stiffness, tensile_strength, cohesion, fracture_energy, .. } = self;
        BondDef {
            stiffness,
            shear_stiffness: unless_unset(self.shear_stiffness),
            tensile_strength,
            cohesion,
            fracture_energy,
        }
    }
}

/// What never changes about a bond.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_bond_info {
    /// Empty if it has none.
    pub name: [c_char; GAULT_TEXT_SIZE],
}

/// A bond after the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_bond_report {
    pub first: gault_body_id,
    pub second: gault_body_id,
    /// In m^2.
    pub area: f64,
    /// The share of its strength that it has lost, as a mean over its area. At 1 it is broken.
    pub damage: f64,
    /// The work that has gone into that (J).
    pub dissipated_energy: f64,
    /// On its second body (N).
    pub force: gault_vec3,
}

/// With no stiffness, strength or energy yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bond_def_default(
    def: *mut gault_bond_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Bonds two bodies wherever their flat faces now lie against each other. One whose name is ""
/// publishes no signals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_bond(
    world: *mut gault_world,
    name: *const c_char,
    first: gault_body_id,
    second: gault_body_id,
    def: *const gault_bond_def,
    bond: *mut gault_bond_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?.translate());
        Out::new("bond", bond)?.put(world.add_bond(name, first.into(), second.into(), &def)?.into())
    })
}

/// Its bodies then touch as any do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_remove_bond(
    world: *mut gault_world,
    bond: gault_bond_id,
) -> gault_status {
    edit_world(world, |world| Ok(world.remove_bond(bond.into())?))
}

/// The bond called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_bond(
    world: *const gault_world,
    name: *const c_char,
    bond: *mut gault_bond_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("bond", bond)?.put(world.find_bond(text("name", name)?)?.into())
    })
}

/// Lists every bond, in an order that depends only on how the world was built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_bonds(
    world: *const gault_world,
    bonds: *mut gault_bond_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("bonds", bonds, capacity, count)?
            .fill(world.bonds().count(), world.bonds().map(Into::into))
    })
}

/// Its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bond_get_info(
    world: *const gault_world,
    bond: gault_bond_id,
    info: *mut gault_bond_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let name = inline_text(world.bond_name(bond.into())?);
        Out::sized("info", info, size)?.put(gault_bond_info { name })
    })
}

/// Its bodies, area, damage and force.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_bond_get_report(
    world: *const gault_world,
    bond: gault_bond_id,
    report: *mut gault_bond_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let [first, second] = world.bond_bodies(bond.into())?.map(Into::into);
        let BondReport { area, damage, dissipated_energy, force } =
            world.bond_report(bond.into())?;
        Out::sized("report", report, size)?.put(gault_bond_report {
            first,
            second,
            area,
            damage,
            dissipated_energy,
            force: force.into(),
        })
    })
}
