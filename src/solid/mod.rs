//! The elastoplastic particle solid of Nordberg and Servin (2018).
//!
//! Particles on a [`lattice`] each carry a cell of [`material`], whose [`strength`] bounds its
//! stress. Those that are [`awake`] move by the [`fast`] path or the [`implicit`] one, and meet
//! bodies through [`contact`] rows in the bodies' own solve.

mod awake;
mod caps;
mod contact;
mod def;
mod extent;
mod fast;
mod field;
mod implicit;
mod landing;
mod lattice;
mod material;
mod media;
mod reading;
mod search;
mod start;
mod strength;
mod surface;
mod tensor;
#[cfg(test)]
mod tests;
mod touch;

pub use def::{
    Boundary, GradientOperator, LayerDef, PlasticSplit, SolidDef, SolidMethod, Stabilisation,
    Strength, SurchargeDef,
};
pub(crate) use extent::Plan;
pub(crate) use media::Media;
pub use reading::SolidPoint;
pub(crate) use search::Floor;

use crate::id::Key;
use crate::math::{Pose, Vec3};
use awake::Awake;
use contact::Contact;
use field::Field;
use lattice::{Lattice, Place};
use material::{CELL, Material};
use serde::{Deserialize, Serialize};

/// Its vectors and tensors are all along its own axes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Solid {
    pub name: String,
    /// Of its top layer.
    pub soil: Key,
    pub pose: Pose,
    pub spacing: f64,
    pub map_position: Option<[f64; 3]>,
    /// Whether it is upright, and held by its base.
    is_ground: bool,
    lattice: Lattice,
    /// One for each z of the lattice.
    levels: Vec<Material>,
    scheme: Scheme,
    /// In its own axes.
    gravity: Vec3,
    surcharges: Vec<SurchargeDef>,
    /// Since it was made (s).
    age: f64,
    particles: Particles,
    awake: Awake,
    /// Sorted, so that those of a particle are together.
    contacts: Vec<Contact>,
    #[serde(skip)]
    work: Work,
}

/// How a solid is stepped.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Scheme {
    is_implicit: bool,
    operator: GradientOperator,
    stabilisation: Stabilisation,
    /// The fast path's longest substep and its damping time (s).
    substep: f64,
    damping_time: f64,
    /// How fast small vibrations lose speed (1/s).
    drag: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Particles {
    shifts: Field<3>,
    velocities: Field<3>,
    /// From all but contacts, for the fast path's next substep.
    accelerations: Field<3>,
    /// The part of that which is dead load.
    loads: Field<3>,
    cells: Field<CELL>,
    /// The stress in the bond to the next particle along x, then y, then z.
    bonds: Field<9>,
}

/// What follows from the rest. A copy starts without it.
#[derive(Default)]
struct Work {
    activity: awake::Activity,
    fast: fast::Buffers,
    implicit: implicit::Implicit,
    rows: contact::Rows,
}

impl Clone for Work {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Work {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("..")
    }
}

impl Solid {
    pub fn is_implicit(&self) -> bool {
        self.scheme.is_implicit
    }

    pub fn counts(&self) -> [usize; 3] {
        self.lattice.counts()
    }

    pub fn size(&self) -> [f64; 3] {
        self.lattice.axes.map(|axis| axis.length())
    }

    /// Whether it is ground: upright, and held by its base.
    pub fn is_ground(&self) -> bool {
        self.is_ground
    }

    fn particle_mass(&self, place: Place) -> f64 {
        self.lattice.volume(place) * self.levels[place[2]].density
    }

    #[inline]
    fn position(&self, place: Place) -> Vec3 {
        self.lattice.position(place) + self.particles.shifts.vector(self.lattice.slot(place))
    }
}
