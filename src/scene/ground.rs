//! `[soil.NAME]`, `[terrain.NAME]` and `[probe.NAME]`.

use super::decode::{Fault, decode, decode_except, decode_key};
use super::include::portable;
use crate::error::{Error, LENGTHS, Result, all_in_range, coordinates, in_range};
use crate::granular::ParticleSizes;
use crate::heightfield::HeightGrid;
use crate::id::SoilId;
use crate::import::{ElevationFile, Survey};
use crate::soil::SoilDef;
use crate::solid::{LayerDef, SolidDef};
use crate::terrain::{SoilRegionDef, TerrainDef};
use crate::world::{BedDef, World};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use toml::Value;

/// A soil without a `base` starts from the library's soil of its own name, if there is one.
pub(super) fn read_soil(name: &str, value: &Value) -> std::result::Result<SoilDef, Fault> {
    let base = match decode_key::<String>(value, "base")? {
        Some(base) => SoilDef::library(&base)
            .map_err(|error| Fault::new(format!("is not known: {error}")).within("base"))?,
        None => SoilDef::library(name).unwrap_or_default(),
    };
    let merge = |under: &SoilDef| -> std::result::Result<SoilDef, Fault> {
        let mut merged = Value::try_from(under).map_err(|error| Fault::new(error.to_string()))?;
        overlay(&mut merged, value.clone());
        decode_except(&merged, &["base"])
    };
    let mut soil = merge(&base)?;
    if (soil.friction_angle_deg, soil.cohesion) == (base.friction_angle_deg, base.cohesion) {
        return Ok(soil);
    }
    // Particles follow a new strength, but for those of their numbers that are given.
    soil.match_particles();
    merge(&soil)
}

/// Tables merge, and any other value replaces the old one.
pub(super) fn overlay(under: &mut Value, over: Value) {
    match (under, over) {
        (Value::Table(under), Value::Table(over)) => {
            for (name, value) in over {
                overlay(under.entry(name).or_insert(false.into()), value);
            }
        }
        (under, over) => *under = over,
    }
}

/// What a `[terrain.NAME]` is made as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Model {
    #[default]
    Terrain,
    Solid,
    Granular,
}

/// What a world is built for. Checking a scene does not wait for its beds to settle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Checking,
    Running,
}

/// A terrain that is made as a solid has about this many particles at most, unless it has a `spacing`.
const USUAL_PARTICLES: f64 = 1e6;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Terrain {
    soil: String,
    #[serde(default)]
    model: Model,
    spacing: Option<f64>,
    diameters: Option<[f64; 2]>,
    grading: Option<Vec<[f64; 2]>>,
    porosity: Option<f64>,
    size: Option<[f64; 2]>,
    position: Option<[f64; 3]>,
    cell: Option<f64>,
    depth: Option<f64>,
    heights: Option<ElevationFile>,
    map_position: Option<[f64; 3]>,
    #[serde(default)]
    layers: Vec<Layer>,
    #[serde(default)]
    regions: Vec<Region>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Layer {
    pub soil: String,
    depth: f64,
}

impl Layer {
    pub fn defs(
        layers: &[Self],
        find_soil: impl Fn(&str) -> Result<SoilId>,
    ) -> Result<Vec<LayerDef>> {
        let def = |(number, layer): (usize, &Self)| {
            let soil = find_soil(&layer.soil)
                .map_err(|error| error.within(format!("layers[{number}]")))?;
            Ok(LayerDef::new(soil, layer.depth))
        };
        (1..).zip(layers).map(def).collect()
    }
}

/// Its plan is an `outline`, or a rectangle of `size`. Either lies about `position`.
#[derive(Clone, Debug, Deserialize)]
struct Region {
    soil: String,
    outline: Option<Vec<[f64; 2]>>,
    size: Option<[f64; 2]>,
    #[serde(default)]
    position: [f64; 2],
    #[serde(default)]
    top: f64,
    bottom: Option<f64>,
}

impl Region {
    fn def(&self, soil: SoilId) -> Result<SoilRegionDef> {
        coordinates("position", &self.position)?;
        let corners = match (&self.outline, self.size) {
            (Some(outline), None) => outline.clone(),
            (None, Some(size @ [x, y])) => {
                all_in_range("size", &size, LENGTHS)?;
                [[-x, -y], [x, -y], [x, y], [-x, y]].map(|corner| corner.map(|it| it / 2.0)).into()
            }
            (None, None) => {
                return Err(Error::invalid("size", "is missing; give it, or an outline"));
            }
            _ => return Err(Error::invalid("size", "is given beside outline; give only one")),
        };
        let outline =
            corners.iter().map(|[x, y]| [x + self.position[0], y + self.position[1]]).collect();
        Ok(SoilRegionDef { soil, outline, top: self.top, bottom: self.bottom })
    }
}

/// What the elevation file of a terrain or a solid gave.
#[derive(Debug)]
pub(super) struct Site {
    /// The section that its object is in.
    pub kind: &'static str,
    pub path: PathBuf,
    pub survey: Survey,
    pub heights: HeightGrid,
    pub map_position: [f64; 3],
}

impl Site {
    pub fn refuse_both(
        heights: Option<&ElevationFile>,
        map_position: Option<[f64; 3]>,
    ) -> std::result::Result<(), Fault> {
        if heights.is_some() && map_position.is_some() {
            let why = "is given beside heights, whose file says where the ground is; give only one";
            return Err(Fault::new(why).within("map_position"));
        }
        Ok(())
    }

    /// Reads `size` of the file, whose path is relative to `folder`.
    pub fn read(
        keys: &ElevationFile,
        kind: &'static str,
        size: Option<[f64; 2]>,
        cell: f64,
        folder: &Path,
        warnings: &mut Vec<String>,
    ) -> Result<Site> {
        let path = folder.join(portable(&keys.file));
        let survey =
            Survey::read(&path, keys, size, cell, warnings).map_err(|error| match error.key() {
                Some(_) => error,
                None => Error::new(error.kind(), format!("cannot be used: {error}"))
                    .within("heights.file"),
            })?;
        let (heights, map_position) = survey.heights();
        Ok(Site { kind, path, survey, heights, map_position })
    }
}

impl Terrain {
    pub fn read(value: &Value) -> std::result::Result<Self, Fault> {
        let terrain: Self = decode(value)?;
        Site::refuse_both(terrain.heights.as_ref(), terrain.map_position)?;
        Ok(terrain)
    }

    /// Reads its elevation file, if it has one. The path is relative to `folder`.
    pub fn read_site(&self, folder: &Path, warnings: &mut Vec<String>) -> Result<Option<Site>> {
        let cell = self.cell.unwrap_or(TerrainDef::default().cell);
        let read = |keys| Site::read(keys, "terrain", self.size, cell, folder, warnings);
        self.heights.as_ref().map(read).transpose()
    }

    /// Its own, and then those of its layers and regions.
    pub fn soils(&self) -> impl Iterator<Item = &str> {
        let layers = self.layers.iter().map(|layer| &layer.soil);
        let all =
            [&self.soil].into_iter().chain(layers).chain(self.regions.iter().map(|it| &it.soil));
        all.map(String::as_str)
    }

    pub fn add_to(
        &self,
        world: &mut World,
        name: &str,
        site: Option<&Site>,
        purpose: Purpose,
        find_soil: impl Fn(&World, &str) -> Result<SoilId>,
    ) -> Result<()> {
        let (soil, def) = self.def(site, |soil| find_soil(world, soil))?;
        self.check_keys_of_models()?;
        match self.model {
            Model::Terrain => world.add_terrain(name, soil, &def).map(drop),
            Model::Solid => world.add_solid(name, soil, &self.as_solid(def)?).map(drop),
            Model::Granular => world
                .add_bed_if(name, soil, &self.as_bed(def), purpose == Purpose::Running)
                .map(drop),
        }
    }

    /// The keys of the other models may stay, so that an override can switch to one. They must be
    /// good all the same.
    fn check_keys_of_models(&self) -> Result<()> {
        if self.diameters.is_some() && self.grading.is_some() {
            return Err(Error::invalid("grading", "is given beside diameters; give only one"));
        }
        self.sizes().map_or(Ok(()), |sizes| sizes.validate())?;
        self.porosity.map_or(Ok(()), |it| in_range("porosity", it, BedDef::POROSITIES))?;
        self.spacing.map_or(Ok(()), |it| in_range("spacing", it, SolidDef::SPACINGS))
    }

    fn sizes(&self) -> Option<ParticleSizes> {
        let graded = || self.grading.clone().map(ParticleSizes::Graded);
        self.diameters.map(ParticleSizes::Uniform).or_else(graded)
    }

    fn as_bed(&self, ground: TerrainDef) -> BedDef {
        let twin = BedDef::new(ground);
        BedDef { sizes: self.sizes(), porosity: self.porosity.unwrap_or(twin.porosity), ..twin }
    }

    fn as_solid(&self, def: TerrainDef) -> Result<SolidDef> {
        if !def.regions.is_empty() {
            return Err(Error::invalid(
                "regions",
                "are not for model = \"solid\", which takes only layers",
            ));
        }
        all_in_range("size", &def.size, LENGTHS)?;
        in_range("depth", def.depth, LENGTHS)?;
        in_range("cell", def.cell, LENGTHS)?;
        let size = [def.size[0], def.size[1], def.depth];
        let finest = (size.iter().product::<f64>() / USUAL_PARTICLES).cbrt();
        let spacing = self.spacing.unwrap_or(def.cell.max(finest).min(def.depth / 2.0));
        let TerrainDef { position, heights, map_position, layers, .. } = def;
        Ok(SolidDef {
            size,
            position,
            spacing,
            heights,
            map_position,
            layers,
            ..SolidDef::default()
        })
    }

    fn def(
        &self,
        site: Option<&Site>,
        find_soil: impl Fn(&str) -> Result<SoilId>,
    ) -> Result<(SoilId, TerrainDef)> {
        let (default, soil) = (TerrainDef::default(), find_soil(&self.soil)?);
        let regions = (1..).zip(&self.regions).map(|(number, region)| {
            let def = find_soil(&region.soil).and_then(|soil| region.def(soil));
            def.map_err(|error| error.within(format!("regions[{number}]")))
        });
        let def = TerrainDef {
            layers: Layer::defs(&self.layers, &find_soil)?,
            regions: regions.collect::<Result<_>>()?,
            size: self.size.or(site.map(|site| site.survey.size)).unwrap_or(default.size),
            position: self.position.unwrap_or(default.position),
            cell: self.cell.unwrap_or(default.cell),
            depth: self.depth.unwrap_or(default.depth),
            heights: site.map(|site| site.heights.clone()),
            map_position: self.map_position.or(site.map(|site| site.map_position)),
        };
        Ok((soil, def))
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Probe {
    pub position: [f64; 2],
    #[serde(default)]
    pub depth: f64,
    heights: Option<ProbeHeights>,
}

#[derive(Clone, Debug, Deserialize)]
struct ProbeHeights {
    counts: [usize; 2],
    spacing: f64,
    body: Option<String>,
}

impl Probe {
    pub fn add_to(&self, world: &mut World, name: &str) -> Result<()> {
        let probe = world.add_probe_at_depth(name, self.position, self.depth)?;
        let Some(ProbeHeights { counts, spacing, body }) = &self.heights else { return Ok(()) };
        (body.as_ref().map(|body| world.find_body(body)).transpose())
            .map_err(|error| Error::invalid("body", format!("is not known: {error}")))
            .and_then(|body| world.set_probe_grid(probe, *counts, *spacing, body))
            .map_err(|error| error.within("heights"))
    }
}
