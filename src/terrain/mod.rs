//! The multiscale terrain of Servin, Berglund and Nystedt (2021).
//!
//! Soil rests in [`columns`]. A [`tool`] opens an active [`zone`] of wedges ahead of its edge, and
//! what fails there becomes fluidised mass and particles ([`conversion`]). The particles show where
//! soil goes; each wedge's [`aggregate`] gives the force. Soil that stops [`settling`] rests again,
//! and slides if it lies too steep ([`avalanche`], [`walls`]). A [`bucket`] also holds soil, and
//! pushes it aside with its [`shell`]. What bears on the ground packs it ([`compaction`]).

mod aggregate;
mod avalanche;
mod blade;
mod bucket;
mod burial;
mod columns;
mod compaction;
mod conversion;
mod def;
mod deformer;
mod displacement;
mod editing;
mod finding;
mod footing;
mod geology;
mod layer;
mod ledger;
mod material;
mod mix;
mod patches;
mod penetration;
mod profile;
mod settling;
mod shell;
mod spade;
mod strip;
mod tool;
mod tool_def;
mod walls;
mod wedge;
mod wheel;
mod workload;
mod zone;

pub(crate) use burial::Burial;
pub(crate) use conversion::MASS_SPREAD;
pub use def::TerrainDef;
pub(crate) use finding::find_tool;
pub use geology::SoilRegionDef;
pub use ledger::SoilMass;
pub(crate) use mix::Kind;
pub(crate) use settling::dug_particle;
pub(crate) use tool::{Scratch, Tool};
pub use tool_def::{FailureAngle, TeethDef, ToolDef};
pub(crate) use wheel::{Wheel, slip};
pub use wheel::{WheelDef, WheelReport};
pub(crate) use workload::particle_looks;

use crate::error::Result;
use crate::granular::{Grain, Particle, Particles, Wall};
use crate::heightfield::{Cell, Region, Surface};
use crate::id::{Key, SoilId};
use crate::math::{Bounds, Random, Vec2};
use crate::soil::SoilDef;
use crate::solid::Plan;
use crate::sparse::Allowance;
use avalanche::Avalanche;
use columns::Columns;
use conversion::Opening;
pub(crate) use geology::Geology;
use ledger::Ledger;
use material::Soils;
use serde::{Deserialize, Serialize};
use workload::MANY_COLUMNS;

/// A body feels the stiffness of the top so many cells of soil.
const BEARING_DEPTH: f64 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terrain {
    pub name: String,
    pub map_position: Option<[f64; 3]>,
    pub columns: Columns,
    /// The columns that active zones have broken into.
    openings: Vec<Opening>,
    ledger: Ledger,
    avalanche: Avalanche,
    /// No soil of its world slides at less.
    gentlest_slope: f64,
    /// The solids that may take its place.
    patches: Vec<(Key, Plan)>,
    #[serde(skip)]
    is_overrun: bool,
}

/// What a terrain needs from its world for one step.
pub(crate) struct Site<'a> {
    /// The terrain's own.
    pub key: Key,
    pub particles: &'a mut Particles,
    pub max_particles: usize,
    /// The most columns that are looked at for slides.
    pub max_slides: usize,
    /// What is left of [`particle_looks`].
    pub looks: Allowance,
    /// Whether any particles are parked in a body, and so are not among these.
    pub any_parked: bool,
    pub random: &'a mut Random,
    /// Downward, and never quite zero, so that weightless soil still has a scale (m/s²).
    pub gravity: f64,
    pub step: f64,
}

impl Terrain {
    /// `soils` are all of its world's, and `kind_of` refuses any other.
    pub fn new<'a>(
        name: &str,
        own: Kind,
        def: &TerrainDef,
        soils: impl Iterator<Item = (Key, &'a SoilDef)>,
        kind_of: impl Fn(SoilId) -> Result<Kind>,
    ) -> Result<Self> {
        let layout = def.layout()?;
        let geology = Geology::new(own, def, &layout, kind_of)?;
        let mut terrain = Self {
            name: name.into(),
            map_position: def.map_position,
            ledger: Ledger::new(Default::default()),
            columns: Columns::new(def, layout, Soils::default(), own, geology),
            openings: Vec::new(),
            avalanche: Avalanche::default(),
            gentlest_slope: f64::MAX,
            patches: Vec::new(),
            is_overrun: false,
        };
        soils.for_each(|(key, soil)| terrain.learn_soil(key, soil));
        terrain.ledger.initial = terrain.columns.initial_soil();
        Ok(terrain)
    }

    /// Any soil of its world may come to it.
    pub fn learn_soil(&mut self, key: Key, soil: &SoilDef) {
        self.columns.soils.0.push((key, soil.clone()));
        let gentlest = soil.repose_angle().min(soil.friction_angle());
        self.gentlest_slope = self.gentlest_slope.min(gentlest.tan());
    }

    /// The soil that it is named as being of.
    pub fn own_soil(&self) -> &SoilDef {
        &self.columns.soils[self.columns.own_kind]
    }

    /// Lines 14 to 16 of the paper's Algorithm 1, once every tool has had its turn.
    pub fn after_digging(&mut self, site: &mut Site) {
        self.close_abandoned_columns();
        self.settle_resting_particles(site);
        self.relax_slopes(site.gravity, site.step, site.max_slides);
    }

    /// Of one kind of soil, or of all.
    pub fn mass(&self, kind: Option<Kind>) -> SoilMass {
        self.ledger.balance(kind)
    }

    /// [`Self::mass`] without the ledger, but for what has come and gone and so cannot be weighed.
    pub fn weigh(
        &self,
        key: Key,
        kind: Option<Kind>,
        particles: impl Iterator<Item = Particle>,
    ) -> SoilMass {
        let own = particles.filter(|particle| {
            particle.home == Some(key) && kind.is_none_or(|kind| kind == particle.soil.slot())
        });
        SoilMass {
            resting: self.ledger.initial.mass_of(kind) + self.columns.counted_gain(kind),
            fluidised: self.openings.iter().map(|opening| opening.fluid.mass_of(kind)).sum(),
            particles: own.map(|particle| particle.mass).sum(),
            ..self.mass(kind)
        }
    }

    /// The resting surface as a wall for `particle`, if it is within `margin`.
    pub fn wall(&self, key: u64, particle: &Particle, grain: &Grain, margin: f64) -> Option<Wall> {
        if particle.sheltered {
            return None;
        }
        let cell = self.columns.layout().cell_at(particle.position.xy())?;
        let plane = self.columns.plane_at(particle.position.xy())?;
        let gap = plane.clearance(particle.position.z) - particle.radius;
        let under_bedrock =
            particle.position.z < plane.height - self.columns.depth() - particle.radius;
        (gap < margin && !under_bedrock && !self.is_hidden_at(particle.position.xy())).then(|| {
            let kind = self.kind_at(cell, 0.0).unwrap_or(self.columns.own_kind);
            Wall::bed(key, plane.normal, gap, grain, &self.columns.soils[kind])
        })
    }

    pub fn cell(&self) -> f64 {
        self.columns.layout().cell
    }

    /// E / (1 − ν²) of the soil under a contact at `point` (Pa).
    pub fn modulus_at(&self, point: Vec2) -> f64 {
        let (stencil, depth) = (self.columns.layout().stencil(point), BEARING_DEPTH * self.cell());
        stencil.interpolate(stencil.cells.map(|cell| self.columns.top_modulus(cell, depth)))
    }

    /// The cells whose centres `bounds` is over.
    fn beneath(&self, bounds: &Bounds) -> Region {
        self.columns.layout().region_within(bounds.min.xy(), bounds.max.xy())
    }

    /// A number that changes if the ground within a cell of `bounds` does.
    pub fn fingerprint(&self, bounds: &Bounds) -> f64 {
        let region = self.beneath(&bounds.grown(self.cell()));
        if region.columns * region.rows > MANY_COLUMNS {
            return self.columns.earthworks().iter().sum();
        }
        // Uneven weights, or soil that only moved beneath it would pass unseen.
        let cells = region.cells().zip(1..);
        cells.map(|(cell, index)| self.columns.height(cell) * f64::from(index).sqrt()).sum()
    }

    fn center(&self, cell: Cell) -> Vec2 {
        self.columns.layout().center(cell)
    }
}
