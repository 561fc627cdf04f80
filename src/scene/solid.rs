//! `[solid.NAME]`.

use super::decode::{Fault, decode, decode_except};
use super::ground::{Layer, Site};
use crate::error::{Error, Result};
use crate::id::SoilId;
use crate::import::ElevationFile;
use crate::solid::{
    Boundary, GradientOperator, PlasticSplit, SolidDef, SolidMethod, Stabilisation, Strength,
    SurchargeDef,
};
use crate::world::World;
use serde::Deserialize;
use std::path::Path;
use toml::Value;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Solid {
    soil: String,
    size: Option<[f64; 3]>,
    position: Option<[f64; 3]>,
    rotation_deg: Option<[f64; 3]>,
    spacing: Option<f64>,
    base: Option<Boundary>,
    heights: Option<ElevationFile>,
    terrain: Option<String>,
    map_position: Option<[f64; 3]>,
    #[serde(default)]
    layers: Vec<Layer>,
    #[serde(default)]
    surcharges: Vec<SurchargeDef>,
    velocity: Option<[f64; 3]>,
    angular_velocity: Option<[f64; 3]>,
    method: Option<SolidMethod>,
    strength: Option<Strength>,
    plastic_split: Option<PlasticSplit>,
    gradient_operator: Option<GradientOperator>,
    wake_distance: Option<f64>,
    // These two have more than one form, so `read` fills them.
    #[serde(skip)]
    walls: Option<[Boundary; 2]>,
    #[serde(skip)]
    stabilisation: Option<Stabilisation>,
}

impl Solid {
    pub fn read(value: &Value) -> std::result::Result<Self, Fault> {
        let mut solid: Self = decode_except(value, &["walls", "stabilisation"])?;
        let walls = value.get("walls").map(read_walls).transpose();
        solid.walls = walls.map_err(|fault| fault.within("walls"))?;
        let stabilisation = value.get("stabilisation").map(read_stabilisation).transpose();
        solid.stabilisation = stabilisation.map_err(|fault| fault.within("stabilisation"))?;
        if solid.heights.is_some() && solid.terrain.is_some() {
            let why = "is given beside heights; the top comes from one of them, so give only one";
            return Err(Fault::new(why).within("terrain"));
        }
        Site::refuse_both(solid.heights.as_ref(), solid.map_position)?;
        Ok(solid)
    }

    /// Its own, and then its layers'.
    pub fn soils(&self) -> impl Iterator<Item = &str> {
        [self.soil.as_str()].into_iter().chain(self.layers.iter().map(|layer| layer.soil.as_str()))
    }

    /// Reads its elevation file, if it has one. The path is relative to `folder`.
    pub fn read_site(&self, folder: &Path, warnings: &mut Vec<String>) -> Result<Option<Site>> {
        let [x, y, _] = self.size.unwrap_or(SolidDef::default().size);
        let spacing = self.spacing.unwrap_or(SolidDef::default().spacing);
        let read = |keys| Site::read(keys, "solid", Some([x, y]), spacing, folder, warnings);
        self.heights.as_ref().map(read).transpose()
    }

    pub fn add_to(
        &self,
        world: &mut World,
        name: &str,
        site: Option<&Site>,
        find_soil: impl Fn(&World, &str) -> Result<SoilId>,
    ) -> Result<()> {
        let (soil, mut def) = (find_soil(world, &self.soil)?, self.def(site));
        def.layers = Layer::defs(&self.layers, |soil| find_soil(world, soil))?;
        if let Some(terrain) = &self.terrain {
            let terrain = (world.find_terrain(terrain))
                .map_err(|error| Error::invalid("terrain", format!("is not known: {error}")))?;
            def = world.fit_to_terrain(terrain, &def)?;
        }
        world.add_solid(name, soil, &def).map(drop)
    }

    /// Without its layers.
    fn def(&self, site: Option<&Site>) -> SolidDef {
        let default = SolidDef::default();
        SolidDef {
            size: self.size.unwrap_or(default.size),
            position: self.position.unwrap_or(default.position),
            rotation_deg: self.rotation_deg.unwrap_or(default.rotation_deg),
            spacing: self.spacing.unwrap_or(default.spacing),
            walls: self.walls.unwrap_or(default.walls),
            base: self.base.unwrap_or(default.base),
            heights: site.map(|site| site.heights.clone()),
            map_position: self.map_position.or(site.map(|site| site.map_position)),
            layers: Vec::new(),
            surcharges: self.surcharges.clone(),
            velocity: self.velocity.unwrap_or(default.velocity),
            angular_velocity: self.angular_velocity.unwrap_or(default.angular_velocity),
            method: self.method.unwrap_or(default.method),
            strength: self.strength.unwrap_or(default.strength),
            plastic_split: self.plastic_split.unwrap_or(default.plastic_split),
            gradient_operator: self.gradient_operator.unwrap_or(default.gradient_operator),
            stabilisation: self.stabilisation.unwrap_or(default.stabilisation),
            wake_distance: self.wake_distance,
        }
    }
}

fn read_walls(value: &Value) -> std::result::Result<[Boundary; 2], Fault> {
    if value.is_array() { decode(value) } else { decode(value).map(|all| [all; 2]) }
}

fn read_stabilisation(value: &Value) -> std::result::Result<Stabilisation, Fault> {
    #[derive(Deserialize)]
    struct Divergence {
        stress_divergence: f64,
    }
    match value {
        Value::String(word) if word == "bonds" => Ok(Stabilisation::Bonds),
        Value::Table(_) => {
            Ok(Stabilisation::StressDivergence(decode::<Divergence>(value)?.stress_divergence))
        }
        _ => {
            Err(Fault::mismatch(value, "\"bonds\" or a table such as { stress_divergence = 100 }"))
        }
    }
}
