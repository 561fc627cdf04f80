//! Soils.

use super::guard::guard;
use super::handle::{gault_world, with_world};
use super::pointers::{self, Buffer, Def, Out, put_default, text};
use super::status::gault_status;
use super::values::{GAULT_TEXT_SIZE, GAULT_UNSET, gault_soil_id, inline_text, unless_unset};
use crate::{BekkerDef, CapDef, ParticleMaterial, SoilDef};
use std::ffi::c_char;

/// A soil in its bank state, as it lies undisturbed, and the particles that stand for it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_soil_def {
    pub struct_size: usize,
    /// Bulk density (kg/m^3).
    pub density: f64,
    /// Peak angle of internal friction.
    pub friction_angle_deg: f64,
    /// Shear strength under no normal stress (Pa).
    pub cohesion: f64,
    /// Terrain does not use it.
    pub dilatancy_angle_deg: f64,
    /// Bulk stiffness (Pa): how far a body sinks into the ground.
    pub youngs_modulus: f64,
    /// Of the bulk.
    pub poissons_ratio: f64,
    /// The volume of loose soil over its volume in the bank; at least 1.
    pub swell_factor: f64,
    /// The change of void ratio per unit of ln(stress).
    pub compression_index: f64,
    /// The steepest slope of loose soil. GAULT_UNSET means the friction angle.
    pub repose_angle_deg: f64,
    /// Of free particles (kg/m^3). Those dug from a terrain keep its bulk density.
    pub particle_density: f64,
    /// Coulomb coefficient.
    pub particle_friction: f64,
    /// The greatest torque over the radius times the normal force.
    pub particle_rolling_resistance: f64,
    /// The greatest pull over a particle's cross-section (Pa).
    pub particle_cohesion: f64,
    /// For Hertz contact (Pa).
    pub particle_youngs_modulus: f64,
    /// For Hertz contact.
    pub particle_poissons_ratio: f64,
    /// The sum of the three normal stresses (Pa) at which a solid starts to compact. GAULT_UNSET
    /// takes the cap from `compression_index`, and the four numbers below are then not used.
    pub cap_compression: f64,
    /// The sum at which it tears (Pa). GAULT_UNSET means the tip of its cone of strength.
    pub cap_tension: f64,
    /// The compression cap's length along that sum over its height in sqrt(J2).
    pub cap_ratio: f64,
    /// The greatest share of its volume that it can lose.
    pub cap_max_compaction: f64,
    /// In 1/Pa. It has lost 63 % of that once the cap has moved by the inverse of this.
    pub cap_hardening_rate: f64,
    /// The vertical stress (Pa) beyond which it compacts from its bank state.
    pub consolidation_stress: f64,
    /// The greatest density that a terrain packs it to, over `density`.
    pub max_density_ratio: f64,
    /// In a terrain, at w times its density, its modulus is 1 +- stiffening |w - 1|^n times as great.
    pub stiffening: f64,
    /// That n.
    pub stiffening_exponent: f64,
    /// Its friction angle then gains this times w - 1.
    pub friction_gain_deg: f64,
    /// Bekker's exponent of sinkage. GAULT_UNSET derives how it bears a wheel from its strength and
    /// stiffness, and the three numbers below are then not used.
    pub bekker_n: f64,
    /// In N/m^(n+1).
    pub bekker_kc: f64,
    /// In N/m^(n+2).
    pub bekker_kphi: f64,
    /// Janosi's K (m).
    pub bekker_shear_modulus: f64,
    /// The width of its grains (m), where they are coarse beside a cut; or 0.
    pub grain_size: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers.
unsafe impl Def for gault_soil_def {}

impl Default for gault_soil_def {
    fn default() -> Self {
        Self::of(&SoilDef::default())
    }
}

impl gault_soil_def {
    fn of(def: &SoilDef) -> Self {
        let cap = def.cap.clone().unwrap_or_default();
        let bekker = def.bekker.unwrap_or(BekkerDef::new(GAULT_UNSET, 0.0, 0.0));
        Self {
            struct_size: size_of::<Self>(),
            density: def.density,
            friction_angle_deg: def.friction_angle_deg,
            cohesion: def.cohesion,
            dilatancy_angle_deg: def.dilatancy_angle_deg,
            youngs_modulus: def.youngs_modulus,
            poissons_ratio: def.poissons_ratio,
            grain_size: def.grain_size,
            swell_factor: def.swell_factor,
            compression_index: def.compression_index,
            repose_angle_deg: def.repose_angle_deg.unwrap_or(GAULT_UNSET),
            particle_density: def.particle.density,
            particle_friction: def.particle.friction,
            particle_rolling_resistance: def.particle.rolling_resistance,
            particle_cohesion: def.particle.cohesion,
            particle_youngs_modulus: def.particle.youngs_modulus,
            particle_poissons_ratio: def.particle.poissons_ratio,
            cap_compression: def.cap.as_ref().map_or(GAULT_UNSET, |cap| cap.compression),
            cap_tension: cap.tension.unwrap_or(GAULT_UNSET),
            cap_ratio: cap.ratio,
            cap_max_compaction: cap.max_compaction,
            cap_hardening_rate: cap.hardening_rate,
            consolidation_stress: def.consolidation_stress,
            max_density_ratio: def.max_density_ratio,
            stiffening: def.stiffening,
            stiffening_exponent: def.stiffening_exponent,
            friction_gain_deg: def.friction_gain_deg,
            bekker_n: bekker.n,
            bekker_kc: bekker.kc,
            bekker_kphi: bekker.kphi,
            bekker_shear_modulus: bekker.shear_modulus,
        }
    }

    pub(super) fn translate(self) -> SoilDef {
        SoilDef {
            density: self.density,
            friction_angle_deg: self.friction_angle_deg,
            cohesion: self.cohesion,
            dilatancy_angle_deg: self.dilatancy_angle_deg,
            youngs_modulus: self.youngs_modulus,
            poissons_ratio: self.poissons_ratio,
            grain_size: self.grain_size,
            swell_factor: self.swell_factor,
            compression_index: self.compression_index,
            consolidation_stress: self.consolidation_stress,
            max_density_ratio: self.max_density_ratio,
            stiffening: self.stiffening,
            stiffening_exponent: self.stiffening_exponent,
            friction_gain_deg: self.friction_gain_deg,
            repose_angle_deg: unless_unset(self.repose_angle_deg),
            cap: unless_unset(self.cap_compression).map(|compression| CapDef {
                compression,
                tension: unless_unset(self.cap_tension),
                ratio: self.cap_ratio,
                max_compaction: self.cap_max_compaction,
                hardening_rate: self.cap_hardening_rate,
            }),
            bekker: unless_unset(self.bekker_n).map(|n| BekkerDef {
                n,
                kc: self.bekker_kc,
                kphi: self.bekker_kphi,
                shear_modulus: self.bekker_shear_modulus,
            }),
            particle: ParticleMaterial {
                density: self.particle_density,
                friction: self.particle_friction,
                rolling_resistance: self.particle_rolling_resistance,
                cohesion: self.particle_cohesion,
                youngs_modulus: self.particle_youngs_modulus,
                poissons_ratio: self.particle_poissons_ratio,
            },
        }
    }
}

/// A soil of a world, or of the library.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_soil_info {
    pub name: [c_char; GAULT_TEXT_SIZE],
}

/// The library's "sand-1", without compaction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_def_default(
    def: *mut gault_soil_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Fills `def` with the library soil called `name`, such as "dirt-1".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_def_library(
    name: *const c_char,
    def: *mut gault_soil_def,
    size: usize,
) -> gault_status {
    guard(|| {
        let soil = SoilDef::library(text("name", name)?)?;
        Out::sized("def", def, size)?.put_def(gault_soil_def::of(&soil))
    })
}

/// Lists the library's soils.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_list_library(
    soils: *mut gault_soil_info,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    guard(|| {
        let buffer = Buffer::new("soils", soils, capacity, count)?.with_item_size(item_size)?;
        let infos =
            SoilDef::library_names().map(|name| gault_soil_info { name: inline_text(name) });
        buffer.fill(SoilDef::library_names().count(), infos)
    })
}

/// Adds a soil for terrains, solids and particles to be made of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_soil(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_soil_def,
    soil: *mut gault_soil_id,
) -> gault_status {
    with_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?.translate());
        Out::new("soil", soil)?.put(world.add_soil(name, &def)?.into())
    })
}

/// The soil called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_soil(
    world: *const gault_world,
    name: *const c_char,
    soil: *mut gault_soil_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("soil", soil)?.put(world.find_soil(text("name", name)?)?.into())
    })
}

/// Lists the world's soils, in the order they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_soils(
    world: *const gault_world,
    soils: *mut gault_soil_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        Buffer::new("soils", soils, capacity, count)?
            .fill(world.soils().count(), world.soils().map(Into::into))
    })
}

/// Its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_get_info(
    world: *const gault_world,
    soil: gault_soil_id,
    info: *mut gault_soil_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let name = world.soil_name(soil.into())?;
        Out::sized("info", info, size)?.put(gault_soil_info { name: inline_text(name) })
    })
}

/// The definition that it was added with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_soil_get_def(
    world: *const gault_world,
    soil: gault_soil_id,
    def: *mut gault_soil_def,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let soil = world.soil_def(soil.into())?;
        Out::sized("def", def, size)?.put_def(gault_soil_def::of(soil))
    })
}
