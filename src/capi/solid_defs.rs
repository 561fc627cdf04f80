//! Definitions of solids: ground that ruts and compacts, and blocks that bend.

use super::guard::guard;
use super::handle::{edit_world, gault_world};
use super::pointers::{self, Def, Out, defs, optional, optional_def, put_default, text};
use super::status::{Outcome, gault_status};
use super::terrains::{gault_height_grid_def, gault_layer_def};
use super::values::{
    GAULT_UNSET, check_reserved, choice, gault_soil_id, gault_solid_id, gault_terrain_id,
    gault_vec2, gault_vec3, unless_unset,
};
use crate::{
    Boundary, GradientOperator, PlasticSplit, SolidDef, SolidMethod, Stabilisation, Strength,
    SurchargeDef,
};
use std::ffi::c_char;
use std::ptr;

/// What holds a face of a solid.
#[repr(C)]
pub enum gault_boundary {
    /// It cannot move.
    GAULT_BOUNDARY_FIXED = 0,
    /// It stays in its plane, without friction.
    GAULT_BOUNDARY_SLIP = 1,
    /// Nothing; it meets bodies as the top does.
    GAULT_BOUNDARY_FREE = 2,
}

/// Two ways to solve the same model.
#[repr(C)]
pub enum gault_solid_method {
    /// Fast, unless the material is too stiff for it or the model needs the other.
    GAULT_SOLID_AUTO = 0,
    /// Explicit substeps, each shorter than a wave takes between particles.
    GAULT_SOLID_FAST = 1,
    /// In one matrix with the bodies, at the world's step.
    GAULT_SOLID_IMPLICIT = 2,
}

/// The yield surface, between the soil's caps.
#[repr(C)]
pub enum gault_strength {
    /// The stated friction angle under any stress, and flow at the dilatancy angle.
    GAULT_STRENGTH_MOHR_COULOMB = 0,
    /// A cone with associated flow. It has the stated angle in triaxial compression only.
    GAULT_STRENGTH_DRUCKER_PRAGER = 1,
    /// It never yields.
    GAULT_STRENGTH_ELASTIC = 2,
}

/// How plastic strain is told from elastic.
#[repr(C)]
pub enum gault_plastic_split {
    /// F = Fe Fp, which holds at any strain.
    GAULT_SPLIT_MULTIPLICATIVE = 0,
    /// A sum of Green strains. It softens falsely beyond a few per cent.
    GAULT_SPLIT_ADDITIVE = 1,
}

/// How strain is found from the particles.
#[repr(C)]
pub enum gault_gradient_operator {
    /// The mean gradient over a particle's cell.
    GAULT_GRADIENT_SMOOTHED = 0,
    /// Moving least squares with a quadratic basis. Only the implicit method has it.
    GAULT_GRADIENT_MLS = 1,
}

use {
    gault_boundary::*, gault_gradient_operator::*, gault_plastic_split::*, gault_solid_method::*,
    gault_strength::*,
};

/// A dead load on a rectangle of a solid's top.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_surcharge_def {
    pub struct_size: usize,
    /// Force over the undeformed area (Pa), along the solid's -z. A negative one pulls.
    pub pressure: f64,
    /// Along the solid's x and y (m).
    pub size: gault_vec2,
    /// Of its centre, from the solid's `position` along the solid's axes (m).
    pub position: gault_vec2,
    /// It rises from nothing in this time (s).
    pub ramp: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_surcharge_def {}

impl Default for gault_surcharge_def {
    fn default() -> Self {
        let zero = [0.0; 2].into();
        Self {
            struct_size: size_of::<Self>(),
            pressure: 0.0,
            size: zero,
            position: zero,
            ramp: 0.0,
        }
    }
}

impl gault_surcharge_def {
    fn translate(self) -> SurchargeDef {
        let Self { pressure, size, position, ramp, .. } = self;
        SurchargeDef { pressure, size: size.into(), position: position.into(), ramp }
    }
}

/// A block of elastoplastic material. Its own axes are the world's, turned by `rotation_deg`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_solid_def {
    pub struct_size: usize,
    /// Along its x, y and z (m).
    pub size: gault_vec3,
    /// The centre of its top surface (m), from which `heights` are measured.
    pub position: gault_vec3,
    /// Roll, pitch and yaw about `position`.
    pub rotation_deg: gault_vec3,
    /// Between particles (m). Each side is divided evenly, into parts as near to this as can be.
    pub spacing: f64,
    /// A gault_boundary for the two faces across its x, and one for the two across its y.
    pub walls: [i32; 2],
    /// A gault_boundary for its bottom face.
    pub base: i32,
    /// A gault_solid_method.
    pub method: i32,
    /// Its top; the base and the layers follow that. NULL is level.
    pub heights: *const gault_height_grid_def,
    /// Unless it is the null id, this terrain's surface gives the top, the z of `position` and the
    /// `map_position`.
    pub terrain: gault_terrain_id,
    /// The easting, northing and height of `position` on a map, or NULL. It is only kept for you.
    pub map_position: *const gault_vec3,
    /// Other soils beneath its own, from the top down.
    pub layers: *const gault_layer_def,
    pub layer_count: usize,
    pub surcharges: *const gault_surcharge_def,
    pub surcharge_count: usize,
    /// Of its centre at the start (m/s), if its walls and base are free.
    pub velocity: gault_vec3,
    /// At the start (rad/s), if its walls and base are free.
    pub angular_velocity: gault_vec3,
    /// A gault_strength.
    pub strength: i32,
    /// A gault_plastic_split.
    pub plastic_split: i32,
    /// A gault_gradient_operator.
    pub gradient_operator: i32,
    /// Always 0.
    pub reserved: i32,
    /// The factor of a constraint on the divergence of stress, which only the implicit method has.
    /// GAULT_UNSET stabilises with bonds instead.
    pub stress_divergence: f64,
    /// Soil this near (m) to a load is awake. GAULT_UNSET means the solid's depth.
    pub wake_distance: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_solid_def {}

impl Default for gault_solid_def {
    fn default() -> Self {
        let def = SolidDef::default();
        Self {
            struct_size: size_of::<Self>(),
            size: def.size.into(),
            position: def.position.into(),
            rotation_deg: def.rotation_deg.into(),
            spacing: def.spacing,
            walls: [GAULT_BOUNDARY_FIXED as i32; 2],
            base: GAULT_BOUNDARY_FIXED as i32,
            method: GAULT_SOLID_AUTO as i32,
            heights: ptr::null(),
            terrain: gault_terrain_id { bits: 0 },
            map_position: ptr::null(),
            layers: ptr::null(),
            layer_count: 0,
            surcharges: ptr::null(),
            surcharge_count: 0,
            velocity: def.velocity.into(),
            angular_velocity: def.angular_velocity.into(),
            strength: GAULT_STRENGTH_MOHR_COULOMB as i32,
            plastic_split: GAULT_SPLIT_MULTIPLICATIVE as i32,
            gradient_operator: GAULT_GRADIENT_SMOOTHED as i32,
            reserved: 0,
            stress_divergence: GAULT_UNSET,
            wake_distance: GAULT_UNSET,
        }
    }
}

fn boundary(name: &str, value: i32) -> Outcome<Boundary> {
    let known = [
        (GAULT_BOUNDARY_FIXED as i32, Boundary::Fixed),
        (GAULT_BOUNDARY_SLIP as i32, Boundary::Slip),
        (GAULT_BOUNDARY_FREE as i32, Boundary::Free),
    ];
    choice(name, value, "gault_boundary", known)
}

impl gault_solid_def {
    unsafe fn translate(self) -> Outcome<SolidDef> {
        check_reserved(self.reserved)?;
        let methods = [
            (GAULT_SOLID_AUTO as i32, SolidMethod::Auto),
            (GAULT_SOLID_FAST as i32, SolidMethod::Fast),
            (GAULT_SOLID_IMPLICIT as i32, SolidMethod::Implicit),
        ];
        let strengths = [
            (GAULT_STRENGTH_MOHR_COULOMB as i32, Strength::MohrCoulomb),
            (GAULT_STRENGTH_DRUCKER_PRAGER as i32, Strength::DruckerPrager),
            (GAULT_STRENGTH_ELASTIC as i32, Strength::Elastic),
        ];
        let splits = [
            (GAULT_SPLIT_MULTIPLICATIVE as i32, PlasticSplit::Multiplicative),
            (GAULT_SPLIT_ADDITIVE as i32, PlasticSplit::Additive),
        ];
        let operators = [
            (GAULT_GRADIENT_SMOOTHED as i32, GradientOperator::Smoothed),
            (GAULT_GRADIENT_MLS as i32, GradientOperator::Mls),
        ];
        let heights = optional_def("heights", self.heights)?;
        Ok(SolidDef {
            size: self.size.into(),
            position: self.position.into(),
            rotation_deg: self.rotation_deg.into(),
            spacing: self.spacing,
            walls: [boundary("walls[1]", self.walls[0])?, boundary("walls[2]", self.walls[1])?],
            base: boundary("base", self.base)?,
            heights: heights.map(|grid| grid.translate(self.spacing)).transpose()?,
            map_position: optional("map_position", self.map_position)?.map(Into::into),
            layers: defs(
                "layers",
                self.layers,
                self.layer_count,
                |layer, _| Ok(layer.translate()),
            )?,
            surcharges: defs("surcharges", self.surcharges, self.surcharge_count, |def, _| {
                Ok(def.translate())
            })?,
            velocity: self.velocity.into(),
            angular_velocity: self.angular_velocity.into(),
            method: choice("method", self.method, "gault_solid_method", methods)?,
            strength: choice("strength", self.strength, "gault_strength", strengths)?,
            plastic_split: choice(
                "plastic_split",
                self.plastic_split,
                "gault_plastic_split",
                splits,
            )?,
            gradient_operator: choice(
                "gradient_operator",
                self.gradient_operator,
                "gault_gradient_operator",
                operators,
            )?,
            stabilisation: unless_unset(self.stress_divergence)
                .map_or(Stabilisation::Bonds, Stabilisation::StressDivergence),
            wake_distance: unless_unset(self.wake_distance),
        })
    }
}

/// On the middle of the top and all at once, with no pressure and no size yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_surcharge_def_default(
    def: *mut gault_surcharge_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Level ground at the origin between fixed walls: 4 m square, 1 m deep, at a spacing of 0.1 m.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_solid_def_default(
    def: *mut gault_solid_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Adds a solid of `soil`. Ground that lies in a terrain takes that terrain's place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_solid(
    world: *mut gault_world,
    name: *const c_char,
    soil: gault_soil_id,
    def: *const gault_solid_def,
    solid: *mut gault_solid_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, given) = (text("name", name)?, pointers::def("def", def)?);
        let mut def = given.translate()?;
        if given.terrain.bits != 0 {
            def = world.fit_to_terrain(given.terrain.into(), &def)?;
        }
        Out::new("solid", solid)?.put(world.add_solid(name, soil.into(), &def)?.into())
    })
}
