//! The multiscale terrain of Servin, Berglund and Nystedt (2021).
//!
//! Soil rests in [`columns`]. A [`tool`] opens an active [`zone`] of wedges ahead of its edge, and
//! what fails there becomes fluidised mass and particles ([`conversion`]). The particles show where
//! soil goes; each wedge's [`aggregate`] gives the force. Soil that stops [`settling`] rests again,
//! and slides if it lies too steep ([`avalanche`]).

mod aggregate;
mod avalanche;
mod blade;
mod columns;
mod conversion;
mod def;
mod footing;
mod ledger;
mod patches;
mod penetration;
mod settling;
mod strip;
mod tool;
mod wedge;
mod zone;

pub use def::{FailureAngle, TeethDef, TerrainDef, ToolDef};
pub use ledger::SoilMass;
pub(crate) use tool::{Scratch, Tool};

use crate::error::Result;
use crate::granular::{Grain, Particle, Particles, Wall};
use crate::heightfield::{Cell, Surface};
use crate::id::Key;
use crate::math::Random;
use crate::soil::SoilDef;
use crate::solid::Plan;
use avalanche::Avalanche;
use columns::Columns;
use conversion::Opening;
use ledger::Ledger;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terrain {
    pub name: String,
    pub soil_key: Key,
    pub soil: SoilDef,
    pub map_position: Option<[f64; 3]>,
    pub columns: Columns,
    /// The columns that active zones have broken into.
    openings: Vec<Opening>,
    ledger: Ledger,
    avalanche: Avalanche,
    /// The solids that may take its place.
    #[serde(default)]
    patches: Vec<(Key, Plan)>,
}

/// What a terrain needs from its world for one step.
pub(crate) struct Site<'a> {
    /// The terrain's own.
    pub key: Key,
    pub particles: &'a mut Particles,
    pub max_particles: usize,
    pub random: &'a mut Random,
    /// Downward, and never quite zero, so that weightless soil still has a scale (m/s²).
    pub gravity: f64,
    pub step: f64,
}

impl Terrain {
    pub fn new(name: &str, soil_key: Key, soil: &SoilDef, def: &TerrainDef) -> Result<Self> {
        let columns = Columns::new(def, def.layout()?, soil.density);
        Ok(Self {
            name: name.into(),
            soil_key,
            soil: soil.clone(),
            map_position: def.map_position,
            ledger: Ledger::new(columns.initial_mass()),
            columns,
            openings: Vec::new(),
            avalanche: Avalanche::default(),
            patches: Vec::new(),
        })
    }

    /// Lines 14 to 16 of the paper's Algorithm 1, once every tool has had its turn.
    pub fn after_digging(&mut self, site: &mut Site) {
        self.close_abandoned_columns();
        self.settle_resting_particles(site);
        self.relax_slopes(site.gravity, site.step);
    }

    pub fn mass(&self) -> SoilMass {
        self.ledger.balance()
    }

    /// [`Self::mass`] without the ledger, but for what is lost and so cannot be weighed.
    pub fn weigh(&self, key: Key, particles: &Particles) -> SoilMass {
        let own = particles.iter().filter(|particle| particle.home == Some(key));
        SoilMass {
            resting: self.columns.initial_mass() + self.columns.counted_gain(),
            fluidised: self.openings.iter().map(|opening| opening.fluid).sum(),
            particles: own.map(|particle| particle.mass).sum(),
            lost: self.mass().lost,
        }
    }

    /// The resting surface as a wall for `particle`, if it is within `margin`.
    pub fn wall(&self, key: u64, particle: &Particle, grain: &Grain, margin: f64) -> Option<Wall> {
        let plane = self.columns.plane_at(particle.position.xy())?;
        let gap = plane.clearance(particle.position.z) - particle.radius;
        let under_bedrock =
            particle.position.z < plane.height - self.columns.depth() - particle.radius;
        (gap < margin && !under_bedrock && !self.is_hidden_at(particle.position.xy()))
            .then(|| Wall::bed(key, plane.normal, gap, grain, &self.soil))
    }

    pub fn cell(&self) -> f64 {
        self.columns.layout().cell
    }

    fn center(&self, cell: Cell) -> crate::math::Vec2 {
        self.columns.layout().center(cell)
    }
}
