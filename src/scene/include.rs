//! `[include.NAME]`: gathers a scene's files into one table of objects, which the rest reads as if
//! it were one file.

use super::decode::{Fault, decode};
use super::definitions::check_format;
use super::document::{Document, MAX_STEPS, slot};
use super::footprint;
use super::ground::overlay;
use super::key::{Key, Step, groups};
use super::placement::{Placement, edit_texts, rename};
use super::source::Source;
use super::urdf::Machine;
use crate::error::{Error, ErrorKind, Result, coordinates, suggestion};
use crate::import::urdf::Robot;
use crate::import::{afford_reading, read_any_text, read_text, require_plain_file};
use crate::world::check_spelling;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Of all files, each as often as it is included: room for a path of a few hundred thousand points.
pub(super) const MAX_BYTES: u64 = 32 << 20;
const MAX_INCLUDES: usize = 1000;
const MAX_NESTING: usize = 8;
/// Of all URDF files, each as often as it is included.
const MAX_LINKS: usize = 10_000;
/// What a file says of the whole run, and not of objects.
const SETTINGS: [&str; 3] = ["format", "simulation", "output"];
const KEYS: [&str; 5] = ["file", "position", "rotation_deg", "start", "package_path"];

#[derive(Deserialize)]
struct IncludeKeys {
    file: String,
    #[serde(default)]
    position: [f64; 3],
    #[serde(default)]
    rotation_deg: [f64; 3],
    #[serde(default)]
    start: BTreeMap<String, f64>,
    #[serde(default)]
    package_path: Vec<String>,
}

/// Values for the keys of a file's includes and of theirs, each key from the include's name on.
type Edits = Vec<(Key, Value)>;

/// Replaces the includes of `document` with their objects, after applying the overrides of their
/// keys. Every `file` is then relative to `folder`, which is the scene's.
pub(super) fn flatten(document: &mut Document, folder: &Path, overrides: Edits) -> Result<()> {
    let mut root = std::mem::take(document.root.as_table_mut().expect("the root is a table"));
    let mut edits = Edits::new();
    for (key, value) in overrides {
        list_leaves(Key(key.split().0[1..].to_vec()), value, &mut edits).map_err(in_include)?;
    }
    let open = vec![identity(&document.sources[0].path)];
    let Document { sources, notes, .. } = document;
    Gatherer { sources, notes, folder, open, links: 0, bytes: 0 }.gather(&mut root, &[], edits)?;
    let groups = groups(root.iter().flat_map(|(_, section)| names(section)));
    for (kind, section) in root.iter().filter(|(kind, _)| !SETTINGS.contains(&kind.as_str())) {
        if let Some(name) = names(section).find(|name| groups.contains(*name)) {
            let why = format!("{name:?} also begins the names of other objects");
            return Err(Error::invalid(format!("{}.name", Key::object(kind, name)), why));
        }
    }
    document.root = root.into();
    Ok(())
}

struct Gatherer<'a> {
    sources: &'a mut Vec<Source>,
    notes: &'a mut Vec<String>,
    folder: &'a Path,
    links: usize,
    /// The memory of the files so far.
    bytes: usize,
    /// The files that are being gathered, outermost first.
    open: Vec<PathBuf>,
}

impl Gatherer<'_> {
    /// Brings into `file` the objects of its includes, ahead of its own. Errors have the keys of the
    /// whole scene, in which `scope` leads to this file.
    fn gather(&mut self, file: &mut Table, scope: &[Step], outer: Edits) -> Result<()> {
        let scoped = |fault: Fault| Error::from(fault.in_scope(scope));
        let in_section = |fault: Fault| scoped(fault.within("include"));
        let mut edits = Edits::new();
        if let Some(section) = file.remove("include") {
            list_leaves(Key::default(), section, &mut edits).map_err(in_section)?;
        }
        let (includes, nested) = sort_edits(edits.into_iter().chain(outer)).map_err(in_section)?;
        if includes.is_empty() {
            return Ok(());
        }
        let mut gathered = Table::new();
        for (name, keys) in &includes {
            let step = Step::Name(name.clone());
            let theirs = nested.iter().filter(|(key, _)| key.0[0] == step);
            let edits = theirs.map(|(key, value)| (Key(key.0[1..].to_vec()), value.clone()));
            let scope = [scope, std::slice::from_ref(&step)].concat();
            for (kind, section) in self.include(name, keys, &scope, edits.collect())? {
                overlay(gathered.entry(kind).or_insert(Table::new().into()), section);
            }
        }
        let mut groups = groups(gathered.iter().flat_map(|(_, section)| names(section)));
        groups.extend(includes.keys().cloned());
        for (kind, section) in std::mem::take(file) {
            let objects = match section {
                Value::Table(objects) if !SETTINGS.contains(&kind.as_str()) => objects,
                other => {
                    gathered.insert(kind, other);
                    continue;
                }
            };
            let section = gathered.entry(&kind).or_insert(Table::new().into());
            let section = section.as_table_mut().expect("included sections are tables");
            for (name, object) in objects {
                add(section, &kind, name, object, &groups)
                    .map_err(|fault| scoped(fault.within(&kind)))?;
            }
        }
        *file = gathered;
        Ok(())
    }

    /// The objects of one include, named and placed as the file that includes it sees them.
    fn include(&mut self, name: &str, keys: &Value, scope: &[Step], edits: Edits) -> Result<Table> {
        let own = |error: Error| error.within(format!("include.{}", Key(scope.to_vec())));
        let keys = read_keys(keys, scope).map_err(own)?;
        let source = self.open(&keys.file, scope).map_err(|error| own(error.within("file")))?;
        self.sources.push(source.clone());
        let mut file = match is_machine(&source.path) {
            true => self.read_machine(&source, &keys).map_err(own)?,
            _ if keys.start.is_empty() && keys.package_path.is_empty() => {
                self.afford(footprint::of_text(&source.text))?;
                read_objects(&source, &keys.file)?
            }
            _ => {
                return Err(own(Error::invalid("file", "must be URDF, for start or package_path")));
            }
        };
        self.gather(&mut file, scope, edits)?;
        self.open.pop();
        (Placement::new(keys.position, keys.rotation_deg).apply(&mut file))
            .map_err(|fault| own(fault.within("rotation_deg").into()))?;
        rename(&mut file, name);
        Ok(file)
    }

    fn read_machine(&mut self, source: &Source, keys: &IncludeKeys) -> Result<Table> {
        let robot = Robot::parse(&source.text, &source.path).map_err(Error::of_file)?;
        self.links += robot.links.len();
        if self.links > MAX_LINKS {
            let why = format!("takes the scene over {MAX_LINKS} links in all");
            return Err(Error::new(ErrorKind::Limit, why).within("file"));
        }
        self.afford(footprint::of_machine(&robot))?;
        let packages = keys.package_path.iter().map(|it| self.folder.join(portable(it))).collect();
        Machine { robot, path: &source.path, packages }.tables(&keys.start, self.notes)
    }

    /// Asks for the memory of all files, since each alone may be too little to ask for.
    fn afford(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        afford_reading(&self.sources[0].path, self.bytes)
    }

    fn open(&mut self, file: &str, scope: &[Step]) -> Result<Source> {
        let path = self.folder.join(portable(file));
        let refuse = |kind, why: String| Err(Error::new(kind, format!("is {file:?}, {why}")));
        let identity = identity(&path);
        if self.open.contains(&identity) {
            return refuse(ErrorKind::InvalidValue, "which would then include itself".into());
        }
        if scope.len() > MAX_NESTING {
            return refuse(ErrorKind::Limit, format!("but includes nest only {MAX_NESTING} deep"));
        }
        if self.sources.len() > MAX_INCLUDES {
            let why = format!("but a scene has at most {MAX_INCLUDES} includes in all");
            return refuse(ErrorKind::Limit, why);
        }
        // XML may be in Latin-1, and TOML may not.
        let read = if is_machine(&path) { read_any_text } else { read_text };
        let text = require_plain_file(&path)
            .and_then(|()| read(&path, MAX_BYTES))
            .map_err(|error| Error::new(error.kind(), format!("cannot be used: {error}")))?;
        let earlier: usize = self.sources.iter().map(|source| source.text.len()).sum();
        if (earlier + text.len()) as u64 > MAX_BYTES {
            let why = format!("which takes the scene over {} MiB in all", MAX_BYTES >> 20);
            return refuse(ErrorKind::Limit, why);
        }
        self.open.push(identity);
        Ok(Source { path, text: text.into(), scope: scope.to_vec() })
    }
}

fn is_machine(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["urdf", "xacro"].iter().any(|kind| it.eq_ignore_ascii_case(kind)))
}

fn read_keys(keys: &Value, scope: &[Step]) -> Result<IncludeKeys> {
    let whole_name = Key(scope.to_vec()).dotted_names(0).last().unwrap_or_default().1;
    check_spelling(&whole_name)?;
    let keys: IncludeKeys = decode(keys)?;
    coordinates("position", &keys.position)?;
    coordinates("rotation_deg", &keys.rotation_deg)?;
    Ok(keys)
}

/// The sections of an included file, less its settings. Its paths become relative to the scene, as
/// `file`, its own, is.
fn read_objects(source: &Source, file: &str) -> Result<Table> {
    let mut sections = source.parse()?;
    let refuse = |fault: Fault, key: &str| {
        let found = source.find_own(&Key(vec![Step::Name(key.into())]));
        Error::from(fault.within(key)).at(source.place(&found))
    };
    check_format(sections.get("format")).map_err(|fault| refuse(fault, "format"))?;
    sections.retain(|kind, _| !SETTINGS.contains(&kind));
    let file = portable(file);
    let folder = file.parent().unwrap_or(Path::new(""));
    for (kind, section) in &mut sections {
        if !section.is_table() {
            return Err(refuse(Fault::mismatch(section, "a table of objects"), kind));
        }
        edit_texts(section, "", &mut |key, text| {
            if key == "file" || key == "package_path" {
                *text = folder.join(portable(text)).to_string_lossy().into();
            }
        });
    }
    Ok(sections)
}

/// Adds one of a file's own objects to those that it includes, or overrides theirs.
fn add(
    section: &mut Table,
    kind: &str,
    name: String,
    object: Value,
    groups: &BTreeSet<String>,
) -> std::result::Result<(), Fault> {
    let group = name.split_once('.').map(|(group, _)| group).filter(|&it| groups.contains(it));
    match (section.get_mut(&name), object, group) {
        (None, Value::Table(members), _) if groups.contains(&name) => {
            if !members.values().all(Value::is_table) {
                let why = format!("{name:?} is taken by an include");
                return Err(Fault::new(why).within("name").within(&name));
            }
            members.into_iter().try_for_each(|(member, object)| {
                add(section, kind, format!("{name}.{member}"), object, groups)
            })?;
        }
        (Some(included), object, _) => overlay(included, object),
        (None, _, Some(group)) => {
            let hint = suggestion(&name, section.keys().map(String::as_str));
            return Err(Fault::new(format!("is no {kind} of {group:?}{hint}")).within(&name));
        }
        (None, object, None) => drop(section.insert(name, object)),
    }
    Ok(())
}

/// Lists all that `value` sets under `key`. An include's own table counts, though it be empty.
fn list_leaves(key: Key, value: Value, leaves: &mut Edits) -> std::result::Result<(), Fault> {
    match value {
        _ if key.0.len() > MAX_STEPS => return Err(Fault::new("has a key that is too deep")),
        Value::Table(table) if !table.is_empty() || key.0.is_empty() => {
            for (name, value) in table {
                let inner = [key.0.clone(), Key(vec![Step::Name(name)]).split().0].concat();
                list_leaves(Key(inner), value, leaves)?;
            }
        }
        _ if key.0.is_empty() => {
            return Err(Fault::mismatch(&value, "a table; each is an [include.NAME]"));
        }
        _ => leaves.push((key, value)),
    }
    Ok(())
}

/// The keys of a file's own includes, and the edits that are left for theirs.
fn sort_edits(
    edits: impl Iterator<Item = (Key, Value)>,
) -> std::result::Result<(Table, Edits), Fault> {
    let (mut own, mut nested) = (Value::from(Table::new()), Edits::new());
    for (key, value) in edits {
        match key.0.as_slice() {
            [_, Step::Name(inner), Step::Name(_), ..] if !KEYS.contains(&inner.as_str()) => {
                slot(&mut own, &key.first(1))?;
                nested.push((key, value));
            }
            _ => overlay(slot(&mut own, &key)?, value),
        }
    }
    let Value::Table(own) = own else { unreachable!("no key is empty") };
    Ok((own, nested))
}

fn in_include(fault: Fault) -> Error {
    fault.within("include").into()
}

fn names(section: &Value) -> impl Iterator<Item = &str> {
    section.as_table().into_iter().flat_map(Table::keys).map(String::as_str)
}

/// A scene written on Windows must load anywhere.
pub(super) fn portable(file: &str) -> PathBuf {
    if cfg!(windows) { file.into() } else { file.replace('\\', "/").into() }
}

/// The same for every way to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
