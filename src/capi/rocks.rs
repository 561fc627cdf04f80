//! Rock masses, which joints cut into blocks.

use super::bonds::gault_bond_def;
use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Buffer, Def, Out, defs, optional_def, put_default, text};
use super::shapes::gault_shape_def;
use super::status::{Outcome, gault_status};
use super::values::{
    GAULT_TEXT_SIZE, GAULT_UNSET, gault_body_id, gault_rock_id, gault_vec3, inline_text,
    unless_unset,
};
use crate::{JointSetDef, RockDef, RockReport, Shape, ShapeDef};
use std::ffi::c_char;
use std::ptr;

/// Parallel joints, each right through the rock.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_joint_set_def {
    pub struct_size: usize,
    /// From the horizontal.
    pub dip_deg: f64,
    /// In which they fall, clockwise from y, which is north.
    pub dip_direction_deg: f64,
    /// Between them (m). GAULT_UNSET is one joint alone.
    pub spacing: f64,
    /// A point of one of them, in the rock's frame (m).
    pub through: gault_vec3,
    /// The most that each is shifted at random, as a share of the spacing.
    pub scatter: f64,
    /// NULL is friction alone.
    pub bond: *const gault_bond_def,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_joint_set_def {}

impl Default for gault_joint_set_def {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            dip_deg: 0.0,
            dip_direction_deg: 0.0,
            spacing: GAULT_UNSET,
            through: gault_vec3::default(),
            scatter: 0.0,
            bond: ptr::null(),
        }
    }
}

/// Rock that joints cut into rigid blocks. Its shapes are in its own frame, and are not meshes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_rock_def {
    pub struct_size: usize,
    /// Its outline.
    pub shape: *const gault_shape_def,
    /// What is taken out of that, such as a tunnel or a bench.
    pub voids: *const gault_shape_def,
    pub void_count: usize,
    /// Blocks that reach into any of these are static.
    pub fixed: *const gault_shape_def,
    pub fixed_count: usize,
    pub joint_sets: *const gault_joint_set_def,
    pub joint_set_count: usize,
    pub position: gault_vec3,
    pub rotation_deg: gault_vec3,
    /// In kg/m^3.
    pub density: f64,
    /// Of its blocks, and so of its joints.
    pub friction: f64,
    pub restitution: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_rock_def {}

impl Default for gault_rock_def {
    fn default() -> Self {
        let RockDef { position, rotation_deg, density, friction, restitution, .. } =
            RockDef::new(ShapeDef::new(Shape::Box { size: [1.0; 3] }));
        Self {
            struct_size: size_of::<Self>(),
            shape: ptr::null(),
            voids: ptr::null(),
            void_count: 0,
            fixed: ptr::null(),
            fixed_count: 0,
            joint_sets: ptr::null(),
            joint_set_count: 0,
            position: position.into(),
            rotation_deg: rotation_deg.into(),
            density,
            friction,
            restitution,
        }
    }
}

impl gault_rock_def {
    unsafe fn translate(self) -> Outcome<RockDef> {
        let shapes = |key, first, count| {
            defs(key, first, count, |shape: gault_shape_def, name| shape.translate(name))
        };
        let joint_sets = defs("joint_sets", self.joint_sets, self.joint_set_count, |set, name| {
            let gault_joint_set_def { dip_deg, dip_direction_deg, scatter, .. } = set;
            let bond =
                optional_def(&format!("{name}.bond"), set.bond)?.map(gault_bond_def::translate);
            Ok(JointSetDef {
                dip_deg,
                dip_direction_deg,
                spacing: unless_unset(set.spacing),
                through: set.through.into(),
                scatter,
                bond,
            })
        })?;
        Ok(RockDef {
            shape: pointers::def("shape", self.shape)?.translate(&"shape")?,
            voids: shapes("voids", self.voids, self.void_count)?,
            fixed: shapes("fixed", self.fixed, self.fixed_count)?,
            joint_sets,
            position: self.position.into(),
            rotation_deg: self.rotation_deg.into(),
            density: self.density,
            friction: self.friction,
            restitution: self.restitution,
        })
    }
}

/// What never changes about a rock.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_rock_info {
    /// Empty if it has none.
    pub name: [c_char; GAULT_TEXT_SIZE],
}

/// A rock mass after the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_rock_report {
    /// Of its blocks that are not fixed (kg).
    pub mass: f64,
    /// The furthest that the centre of any is from where it started (m).
    pub max_displacement: f64,
    /// The mean of that, by mass (m).
    pub mean_displacement: f64,
    /// Of the fastest centre (m/s).
    pub max_speed: f64,
    /// The mean of its bonds', by area.
    pub damage: f64,
    /// By its bonds (J).
    pub dissipated_energy: f64,
}

/// One level joint through the rock's origin, with friction alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_joint_set_def_default(
    def: *mut gault_joint_set_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Of 2600 kg/m^3 and a friction of 0.7, with no shape yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_rock_def_default(
    def: *mut gault_rock_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Cuts a rock into blocks, which are bodies without names, and bonds those of its joints that have a
/// bond. One whose name is "" publishes no signals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_rock(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_rock_def,
    rock: *mut gault_rock_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?.translate()?);
        Out::new("rock", rock)?.put(world.add_rock(name, &def)?.into())
    })
}

/// Removes a rock, with its blocks and their bonds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_remove_rock(
    world: *mut gault_world,
    rock: gault_rock_id,
) -> gault_status {
    edit_world(world, |world| Ok(world.remove_rock(rock.into())?))
}

/// The rock called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_rock(
    world: *const gault_world,
    name: *const c_char,
    rock: *mut gault_rock_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("rock", rock)?.put(world.find_rock(text("name", name)?)?.into())
    })
}

/// Lists every rock, in an order that depends only on how the world was built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_rocks(
    world: *const gault_world,
    rocks: *mut gault_rock_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("rocks", rocks, capacity, count)?
            .fill(world.rocks().count(), world.rocks().map(Into::into))
    })
}

/// Its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_rock_get_info(
    world: *const gault_world,
    rock: gault_rock_id,
    info: *mut gault_rock_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let name = inline_text(world.rock_name(rock.into())?);
        Out::sized("info", info, size)?.put(gault_rock_info { name })
    })
}

/// Lists those of its blocks that have not been removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_rock_list_blocks(
    world: *const gault_world,
    rock: gault_rock_id,
    blocks: *mut gault_body_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let own = || world.rock_blocks(rock.into());
        Buffer::new("blocks", blocks, capacity, count)?.fill(own()?.count(), own()?.map(Into::into))
    })
}

/// How far it has moved and broken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_rock_get_report(
    world: *const gault_world,
    rock: gault_rock_id,
    report: *mut gault_rock_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let RockReport {
            mass,
            max_displacement,
            mean_displacement,
            max_speed,
            damage,
            dissipated_energy,
        } = world.rock_report(rock.into())?;
        Out::sized("report", report, size)?.put(gault_rock_report {
            mass,
            max_displacement,
            mean_displacement,
            max_speed,
            damage,
            dissipated_energy,
        })
    })
}
