//! The multiscale terrain.

mod columns;
mod def;
mod ledger;

pub use def::{TeethDef, TerrainDef, ToolDef};
pub use ledger::SoilMass;

use crate::error::Result;
use crate::granular::Particles;
use crate::id::Key;
use crate::math::Vec3;
use crate::soil::SoilDef;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terrain {
    pub name: String,
    pub soil_key: Key,
    pub soil: SoilDef,
    pub map_position: Option<[f64; 3]>,
    pub columns: columns::Columns,
    ledger: ledger::Ledger,
}

impl Terrain {
    pub fn new(name: &str, soil_key: Key, soil: &SoilDef, def: &TerrainDef) -> Result<Self> {
        let columns = columns::Columns::new(def, def.layout()?, soil.density);
        let ledger = ledger::Ledger::new(columns.initial_mass());
        Ok(Self {
            name: name.into(),
            soil_key,
            soil: soil.clone(),
            map_position: def.map_position,
            columns,
            ledger,
        })
    }

    pub fn mass(&self) -> SoilMass {
        self.ledger.balance()
    }

    pub fn weigh(&self, _: Key, _: &Particles) -> SoilMass {
        self.mass()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ToolForces {
    pub separation: Vec3,
    pub penetration: Vec3,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub forces: ToolForces,
    pub payload: f64,
}

impl Tool {
    pub fn new(def: &ToolDef) -> Result<Self> {
        def.plate().map(|_| Self::default())
    }

    pub fn lift_out(&mut self) {}
}
