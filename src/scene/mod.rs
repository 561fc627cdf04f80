//! Scene files: TOML, to definitions, to a world. `docs/scenes.md` describes the keys.

mod body;
mod decode;
mod definitions;
mod document;
mod filter;
mod footprint;
mod ground;
mod include;
mod inertial;
mod joint;
mod key;
mod logs;
mod output;
mod parameters;
mod particles;
mod placement;
mod pouring;
mod power;
mod rock;
mod shape;
mod solid;
mod source;
mod tool;
mod track;
mod urdf;

pub use parameters::Parameter;

use crate::error::{Error, ErrorKind, Result, in_range, one_line, require, suggestion};
use crate::import::{Map, afford_reading, read_text};
use crate::parallel::FloatMode;
use crate::signals::Signals;
use crate::soil::SoilDef;
use crate::world::World;
use definitions::{Definitions, Sites};
use document::{Document, Override};
use ground::Purpose;
use key::{Key, Step};
use output::Output;
use shape::Meshes;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::Value;

/// A scene file that has been read and checked, with the files that it names. It builds any number
/// of worlds, and reads no file again.
#[derive(Clone, Debug)]
pub struct Scene {
    document: Document,
    /// What the document says, until a parameter is set.
    definitions: Option<Arc<Definitions>>,
    /// The CSV files whose rows are in it.
    logs: Vec<PathBuf>,
    sites: Arc<Sites>,
    meshes: Arc<Meshes>,
    parameters: Vec<Parameter>,
    duration: Option<f64>,
    output: Output,
    warnings: Vec<String>,
}

impl Scene {
    /// The longest scene file that loads, packed ones too.
    #[doc(hidden)]
    pub const MAX_BYTES: u64 = include::MAX_BYTES;

    /// Reads a scene, applies `overrides` (each `KEY=VALUE`) in order, and checks everything.
    pub fn load(path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self> {
        Self::parse(&read_text(path.as_ref(), include::MAX_BYTES)?, path, overrides)
    }

    /// As [`Self::load`], for the `text` of a scene that stands at `path`, though no file need be there.
    pub fn parse(text: &str, path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self> {
        let _mode = FloatMode::enter();
        let path = path.as_ref();
        let overrides: Vec<_> =
            overrides.iter().map(|text| Override::parse(text)).collect::<Result<_>>()?;
        let (of_includes, others) = overrides.into_iter().partition(Override::is_of_include);
        let mut document = Document::read(text, path, of_includes)?;
        let written = document.outline();
        for Override { key, value, origin } in others {
            document.set(key, value, origin)?;
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::check(&mut document, &written, folder)
            .map_err(|error| explain_new_object(document.locate(error), &written))
    }

    fn check(document: &mut Document, written: &Document, folder: &Path) -> Result<Self> {
        let logs = logs::inline(&mut document.root, folder)?;
        afford_reading(&document.sources[0].path, footprint::of_objects(&document.root))?;
        let mut definitions = Definitions::read(&document.root)?;
        declare_library_soils(document, &mut definitions)?;
        refuse_idle_soils(&definitions, written)?;
        let mut warnings = document.notes.clone();
        warnings.extend(warn_of_placeholders(&definitions));
        let mut sites = Sites::new();
        for (name, terrain) in &definitions.terrains {
            let site = (terrain.read_site(folder, &mut warnings))
                .map_err(|error| error.within(Key::object("terrain", name).to_string()))?;
            sites.extend(site.map(|site| (name.clone(), site)));
        }
        for (name, solid) in &definitions.solids {
            let site = (solid.read_site(folder, &mut warnings))
                .map_err(|error| error.within(Key::object("solid", name).to_string()))?;
            sites.extend(site.map(|site| (name.clone(), site)));
        }
        let mut meshes = Meshes::default();
        for (name, body) in &definitions.bodies {
            let parts = body.parts.iter().enumerate().map(|(at, part)| ("shapes", Some(at), part));
            meshes.read(&Key::object("body", name), parts, folder)?;
        }
        for (name, rock) in &definitions.rocks {
            meshes.read(&Key::object("rock", name), rock.parts(), folder)?;
        }
        let doubts = std::mem::take(&mut meshes.doubts);
        warnings.extend(doubts.iter().map(|doubt| document.locate(doubt.clone()).to_string()));
        for (name, _) in definitions.bodies.iter().filter(|(_, body)| body.ignores_position()) {
            let key = format!("{}.position", Key::object("body", name));
            let note = Error::invalid(key, "is not used; a body with a path starts on it");
            warnings.push(document.locate(note).to_string());
        }
        let world = definitions.build(&sites, &meshes, Purpose::Checking);
        definitions.output.check(&world.map_err(|error| with_likely_cause(error, &doubts))?)?;
        Ok(Self {
            logs,
            document: document.take(),
            sites: Arc::new(sites),
            meshes: Arc::new(meshes),
            parameters: parameters::list(&definitions),
            duration: definitions.duration,
            output: definitions.output.clone(),
            definitions: Some(Arc::new(definitions)),
            warnings: warnings.iter().map(|warning| one_line(warning)).collect(),
        })
    }

    /// A new world in the scene's starting state. It fails only if a parameter has been set to a
    /// value out of range.
    pub fn build(&self) -> Result<World> {
        self.build_for(Purpose::Running)
    }

    /// As [`Self::build`], but its beds have no particles, so it takes no time to make. It has the
    /// same objects and signals, and is for listing those, not for stepping.
    #[doc(hidden)]
    pub fn outline(&self) -> Result<World> {
        self.build_for(Purpose::Checking)
    }

    fn build_for(&self, purpose: Purpose) -> Result<World> {
        let _mode = FloatMode::enter();
        let read = || Definitions::read(&self.document.root).map(Arc::new).map_err(Error::from);
        let definitions = self.definitions.clone().map_or_else(read, Ok);
        (definitions.and_then(|definitions| definitions.build(&self.sites, &self.meshes, purpose)))
            .map_err(|error| self.document.locate(error))
    }

    /// How long a run lasts (s), if the scene says.
    pub fn duration(&self) -> Option<f64> {
        self.duration
    }

    /// What was doubtful in the scene or its files, though not wrong.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that the scene names and has read, so that a program can avoid overwriting them.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let included = self.document.sources[1..].iter().map(|source| source.path.as_path());
        let sites = self.sites.values().map(|site| site.path.as_path());
        let included = included.chain(self.logs.iter().map(PathBuf::as_path));
        included.chain(sites).chain(self.meshes.paths()).collect::<BTreeSet<_>>().into_iter()
    }

    /// The map of the elevation file that the terrain or solid named `ground` lies on. Without a
    /// file it is in metres, and has no reference system.
    #[doc(hidden)]
    pub fn map(&self, ground: &str) -> Map {
        let solid = self.document.root.get("solid").and_then(|solids| solids.get(ground));
        let host = solid.and_then(|solid| solid.get("terrain")?.as_str()).unwrap_or(ground);
        self.sites.get(host).map(|site| site.survey.map.clone()).unwrap_or_default()
    }

    /// The places in `signals` of those that `[output]` chooses and of all inputs, rising.
    pub fn published(&self, signals: &Signals) -> Result<Vec<usize>> {
        self.output.choose(signals).map_err(|error| self.document.locate(error))
    }

    /// The time between recorded rows (s), if the scene says.
    pub fn output_interval(&self) -> Option<f64> {
        self.output.interval
    }

    /// The seed, the solver, the numbers of each soil in use, and those of each body, tool, bond and
    /// rock. Their names and
    /// order do not change when one is set.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.parameters.clone()
    }

    /// Sets one of [`Self::parameters`], named with or without its quotes. Its range is checked by
    /// [`Self::build`], since it may depend on a parameter that is set later.
    pub fn set_parameter(&mut self, name: &str, value: f64) -> Result<()> {
        let key = Key::parse(name).unwrap_or_default();
        let wanted = key.to_string();
        let Some(parameter) = self.parameters.iter_mut().find(|known| known.name == wanted) else {
            let hint = suggestion(name, self.parameters.iter().map(|known| known.name.as_str()));
            let why = format!("no parameter is named {name:?}{hint}");
            return Err(Error::new(ErrorKind::NotFound, why));
        };
        require(name, value, true, "finite")?;
        require(name, value, !parameter.is_integer || value.fract() == 0.0, "a whole number")?;
        // A seed may have more digits than a double holds, and must survive being set to itself.
        if value.to_bits() != parameter.value.to_bits() {
            let given = match parameter.choices {
                [] => value.into(),
                choices => {
                    in_range(name, value, 0.0..=(choices.len() - 1) as f64)?;
                    choices[value as usize].into()
                }
            };
            self.document.set(key, given, "parameter".into())?;
            (parameter.value, self.definitions) = (value, None);
        }
        Ok(())
    }

    /// A copy that needs no other file, with overrides and parameters applied, as relative paths
    /// and their contents. Loading its `scene.toml` gives the same bits. Included objects are
    /// in that file, and elevation files are cropped to what the scene uses.
    pub fn pack(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let mut document = self.document.clone();
        let mut files =
            self.meshes.pack(|key, file| document.slot(key).map(|slot| *slot = file.into()))?;
        for (number, (name, site)) in (1..).zip(self.sites.iter()) {
            let file = format!("heights-{number}.asc");
            let survey = &site.survey;
            // The copy is in metres, so the keys that said how to read the original must go.
            let heights: [(&str, Value); 3] = [
                ("file", file.as_str().into()),
                ("center", survey.center.to_vec().into()),
                ("unit", "m".into()),
            ];
            let heights: toml::Table =
                heights.into_iter().map(|(key, it)| (key.into(), it)).collect();
            let values = [("size", survey.size.to_vec().into()), ("heights", heights.into())];
            // Only a terrain takes its size from its file.
            for (step, value) in values.into_iter().skip(usize::from(site.kind != "terrain")) {
                let mut key = Key::object(site.kind, name);
                key.0.push(Step::Name(step.into()));
                *document.slot(&key)? = value;
            }
            files.push((file, survey.to_esri_ascii().into_bytes()));
        }
        let text = toml::to_string(&document.root).map_err(|error| {
            Error::new(ErrorKind::File, format!("the scene cannot be written: {error}"))
        })?;
        files.insert(0, ("scene.toml".into(), text.into_bytes()));
        Ok(files)
    }
}

/// A mesh in millimetres makes its body too heavy to build, and warnings are then never shown.
fn with_likely_cause(error: Error, doubts: &[Error]) -> Error {
    let object = |it: &Error| Some(Key::parse(it.key()?)?.0.get(..2)?.to_vec());
    match doubts.iter().find(|doubt| object(doubt) == object(&error)) {
        Some(doubt) => error.adding(doubt),
        None => error,
    }
}

fn warn_of_placeholders(definitions: &Definitions) -> Option<String> {
    let bodies = definitions.bodies.iter().filter(|(_, body)| body.has_placeholder_mass);
    let listed: Vec<_> =
        bodies.map(|(name, it)| format!("{name} ({} kg)", it.def.mass.unwrap_or(0.0))).collect();
    (!listed.is_empty()).then(|| {
        format!("these masses look like placeholders; give each body a mass: {}", listed.join(", "))
    })
}

/// Gives each library soil in use a table, so that setting one of its numbers changes nothing else.
fn declare_library_soils(document: &mut Document, definitions: &mut Definitions) -> Result<()> {
    for name in definitions.soils_in_use().filter(|name| SoilDef::library(name).is_ok()) {
        document.slot(&Key::object("soil", name))?;
    }
    Ok(definitions.reread_soils(&document.root)?)
}

/// An override of a misspelt soil would otherwise make a new one, and silently change nothing.
fn refuse_idle_soils(definitions: &Definitions, written: &Document) -> Result<()> {
    for (name, _) in &definitions.soils {
        let is_written = written.names("soil").any(|known| known == name);
        if !is_written && !definitions.soils_in_use().any(|used| used == name) {
            let used: Vec<_> = definitions.soils_in_use().collect();
            let why = format!("is not a soil that the scene uses; it uses {used:?}");
            return Err(Error::invalid(Key::object("soil", name).to_string(), why));
        }
    }
    Ok(())
}

/// An override of a misspelt object makes a new one, whose faults would otherwise be baffling.
fn explain_new_object(error: Error, written: &Document) -> Error {
    let key = written.with_whole_name(&error.key().and_then(Key::parse).unwrap_or_default());
    let [Step::Name(kind), Step::Name(name), _, ..] = key.0.as_slice() else { return error };
    let hint = suggestion(name, written.names(kind));
    if hint.is_empty() || kind == "simulation" || written.names(kind).any(|known| known == name) {
        return error;
    }
    Error::new(error.kind(), format!("{error}. The file has no {kind} {name:?}{hint}"))
}
