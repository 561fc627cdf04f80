//! `gault triaxial` and `gault calibrate`, and the arguments that they share.

pub mod calibrate;
pub mod triaxial;

use crate::failure::{Failure, Result};
use crate::files::clear_results;
use crate::values::{numbers, positive};
use gault::{ParticleSizes, Scene, SoilDef, TriaxialDef};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
struct Bench {
    /// A soil of the library, a scene FILE.toml that has one soil, or FILE.toml:NAME
    soil: String,
    /// The folder for the results; it is made if need be
    #[arg(short, long, visible_alias = "output", value_name = "DIR")]
    out: PathBuf,
    /// Override a key of the soil, such as friction_angle_deg=31; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// Samples that are tested at once; the results are the same for any number [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    cell: Cell,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Triaxial cell")]
struct Cell {
    /// The stresses on the sides (Pa) [default: 3000,15000,40000,75000]
    #[arg(long, value_name = "PA,PA", value_delimiter = ',', value_parser = positive)]
    confinements: Option<Vec<f64>>,
    /// Packings that are averaged at each [default: 4]
    #[arg(long, value_name = "N")]
    samples: Option<u32>,
    /// Of the cube (m) [default: 0.25]
    #[arg(long, value_parser = positive)]
    width: Option<f64>,
    /// The least and the greatest of its particles (m) [default: 0.027,0.033]
    #[arg(long, value_name = "M,M", value_parser = numbers::<2>)]
    diameters: Option<[f64; 2]>,
    /// Of the whole cube [default: 0.42]
    #[arg(long, value_parser = positive)]
    porosity: Option<f64>,
    /// At which its top and bottom close (m/s) [default: 0.05]
    #[arg(long, value_parser = positive)]
    speed: Option<f64>,
    /// The axial strain at which a test ends [default: 0.15]
    #[arg(long, value_parser = positive)]
    strain: Option<f64>,
    /// Of the packings [default: 1]
    #[arg(long)]
    seed: Option<u64>,
}

impl Bench {
    fn cell(&self) -> Result<TriaxialDef> {
        let (given, mut def) = (&self.cell, TriaxialDef::default());
        def.confinements = given.confinements.clone().unwrap_or(def.confinements);
        def.sizes = given.diameters.map_or(def.sizes, ParticleSizes::Uniform);
        def.samples = given.samples.unwrap_or(def.samples);
        def.width = given.width.unwrap_or(def.width);
        def.porosity = given.porosity.unwrap_or(def.porosity);
        def.speed = given.speed.unwrap_or(def.speed);
        def.strain = given.strain.unwrap_or(def.strain);
        def.seed = given.seed.unwrap_or(def.seed);
        def.validate().map_err(|error| Failure::BadInput(format!("--{error}")))?;
        Ok(def)
    }

    fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| {
            std::thread::available_parallelism().map_or(1, |it| it.get().min(16))
        })
    }

    /// The scene that the soil is in, and which one it is, if those are given.
    fn source(&self) -> (Option<&Path>, Option<&str>) {
        let is_scene = |path: &str| {
            Path::new(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
        };
        match self.soil.rsplit_once(':').filter(|it| is_scene(it.0)) {
            Some((path, name)) => (Some(Path::new(path)), Some(name)),
            None if is_scene(&self.soil) => (Some(Path::new(&self.soil)), None),
            None => (None, Some(&self.soil)),
        }
    }

    /// Its name, and the soil with its overrides.
    fn soil(&self) -> Result<(String, SoilDef)> {
        let (path, name) = self.source();
        let load = |overrides: &[&str]| match path {
            Some(path) => Scene::load(path, overrides)?.outline(),
            None => {
                SoilDef::library(&self.soil)?;
                Scene::parse(&format!("format = 1\n[soil.{}]", self.soil), &self.soil, overrides)?
                    .outline()
            }
        };
        let world = load(&[])?;
        let names: Vec<_> = world.soils().flat_map(|soil| world.soil_name(soil)).collect();
        let ((Some(name), _) | (None, &[name])) = (name, &names[..]) else {
            let why =
                format!("{} has the soils {names:?}; name one, as in FILE.toml:NAME", self.soil);
            return Err(Failure::BadInput(why));
        };
        world.find_soil(name)?;
        let whole = |it: &String| {
            if it.starts_with("soil.") { it.clone() } else { format!("soil.'{name}'.{it}") }
        };
        let overrides: Vec<_> = self.overrides.iter().map(whole).collect();
        let world = load(&overrides.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok((name.into(), world.soil_def(world.find_soil(name)?)?.clone()))
    }

    /// Makes the folder, and removes earlier results lest they pass for these. Refuses if one is the
    /// soil's file or one of the other `sources`.
    fn prepare(&self, results: &[&str], sources: &[&Path]) -> Result<()> {
        let results: Vec<_> = results.iter().map(|name| self.out.join(name)).collect();
        clear_results(&self.out, &results, sources.iter().copied().chain(self.source().0))
    }

    fn write(&self, name: &str, text: impl std::fmt::Display) -> Result<()> {
        let path = self.out.join(name);
        fs::write(&path, format!("{text:#}\n")).map_err(|error| Failure::unwritable(&path, error))
    }
}
