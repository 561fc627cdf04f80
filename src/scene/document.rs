//! A scene's keys and values as edited, and where each came from.

use super::decode::Fault;
use super::include;
use super::key::{Key, Step, groups};
use super::source::Source;
use crate::error::{Error, ErrorKind, Result};
use std::path::Path;
use toml::{Table, Value};

/// Vectors that are zero unless given, so that one part can be set alone.
const ZERO_VECTORS: [&str; 4] = ["position", "rotation_deg", "velocity", "angular_velocity"];
/// No key is this deep; a bound keeps a wild one from nesting tables without end.
pub(super) const MAX_STEPS: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct Document {
    /// Always a table, with the objects of its includes in it.
    pub root: Value,
    /// The scene's file, and then each include's, ahead of those that it includes.
    pub sources: Vec<Source>,
    /// What was doubtful in the included files.
    pub notes: Vec<String>,
    /// Each key that was set after the files were read, split, and what set it.
    edits: Vec<(Key, String)>,
}

/// A `KEY=VALUE`.
pub(super) struct Override {
    pub key: Key,
    pub value: Value,
    pub origin: String,
}

impl Override {
    pub fn parse(text: &str) -> Result<Self> {
        let origin = format!("override {text:?}");
        let refuse = |why: &str| Error::new(ErrorKind::InvalidValue, why).at(&origin);
        let (key, value) = (text.split_once('='))
            .ok_or_else(|| refuse("it must be KEY=VALUE, such as simulation.duration=5"))?;
        let key = Key::parse(key).filter(|key| key.0.len() <= MAX_STEPS).ok_or_else(|| {
            refuse("its key must be like body.blade.position[3], where lists count from 1")
        })?;
        Ok(Self { key, value: parse_value(value.trim()), origin })
    }

    /// Whether it changes what is included or where, and so applies before the others.
    pub fn is_of_include(&self) -> bool {
        self.key.0[0] == Step::Name("include".into())
    }
}

impl Document {
    /// Reads a scene and all that it includes. `overrides` are those of its includes.
    pub fn read(text: &str, path: &Path, overrides: Vec<Override>) -> Result<Self> {
        let source = Source { path: path.into(), text: text.into(), scope: Vec::new() };
        let edits = overrides.iter().map(|edit| (edit.key.split(), edit.origin.clone())).collect();
        let mut document =
            Self { root: source.parse()?.into(), sources: vec![source], notes: Vec::new(), edits };
        let values = overrides.into_iter().map(|edit| (edit.key, edit.value)).collect();
        include::flatten(&mut document, path.parent().unwrap_or(Path::new("")), values)
            .map_err(|error| document.locate(error))?;
        Ok(document)
    }

    /// Moves it out. That of a large scene is dear to copy.
    pub fn take(&mut self) -> Self {
        let root = std::mem::replace(&mut self.root, Table::new().into());
        Self { root, ..self.clone() }
    }

    /// A copy with the names of its objects, but not their keys.
    pub fn outline(&self) -> Self {
        let names = |kind: &String| {
            let objects: Table = self.names(kind).map(|name| (name.into(), true.into())).collect();
            (kind.clone(), objects.into())
        };
        let root: Table =
            self.root.as_table().into_iter().flat_map(Table::keys).map(names).collect();
        Self { root: root.into(), sources: Vec::new(), notes: Vec::new(), edits: Vec::new() }
    }

    /// Sets `key`, and makes the tables on the way to it. Errors about it will name `origin`.
    pub fn set(&mut self, key: Key, value: Value, origin: String) -> Result<()> {
        *self.slot(&key).map_err(|error| error.at(&origin))? = value;
        let key = key.split();
        self.edits.retain(|(earlier, _)| *earlier != key);
        self.edits.push((key, origin));
        Ok(())
    }

    /// The value at `key`; an empty table if there was none.
    pub fn slot(&mut self, key: &Key) -> Result<&mut Value> {
        let key = self.with_whole_name(key);
        Ok(slot(&mut self.root, &key)?)
    }

    /// The same key with its object's name, such as `digger.boom`, in one step.
    pub fn with_whole_name(&self, key: &Key) -> Key {
        let Some(Step::Name(kind)) = key.0.first() else { return key.clone() };
        let groups = groups(self.names(kind));
        let Some((steps, name)) = key.dotted_names(1).find(|(_, name)| !groups.contains(name))
        else {
            return key.clone();
        };
        Key([&Key::object(kind, &name).0, &key.0[1 + steps..]].concat())
    }

    /// The names of the objects in the section `kind`.
    pub fn names(&self, kind: &str) -> impl Iterator<Item = &str> {
        let section = self.root.get(kind).and_then(Value::as_table);
        section.into_iter().flat_map(Table::keys).map(String::as_str)
    }

    /// Says where the key of `error` was given, unless it says so already.
    pub fn locate(&self, error: Error) -> Error {
        let Some(key) = error.key().filter(|_| !error.has_place()) else { return error };
        let key = Key::parse(key).unwrap_or_default().split();
        let (depth, place) = self.find_in_files(&key);
        let edit = self.edits.iter().rev().find(|(edited, _)| {
            let shared = edited.shared(&key);
            shared == edited.0.len() || shared > depth || (shared > 0 && shared == key.0.len())
        });
        error.at(edit.map_or(place, |(_, origin)| origin.clone()))
    }

    /// How many steps of `key` the files have, and where. An outer file's value wins, but a key that
    /// is missing is missing from the file that defines its object.
    fn find_in_files(&self, key: &Key) -> (usize, String) {
        let mut best = (0, self.sources[0].place(&Default::default()));
        for source in &self.sources {
            let found = source.find(key);
            if found.is_final {
                return (found.depth, source.place(&found));
            }
            if found.depth > best.0 || (found.depth == best.0 && found.depth > 1) {
                best = (found.depth, source.place(&found));
            }
        }
        best
    }
}

/// The value at `key` under `root`; an empty table if there was none.
pub(super) fn slot<'a>(
    root: &'a mut Value,
    key: &Key,
) -> std::result::Result<&'a mut Value, Fault> {
    let mut value = root;
    for (depth, step) in key.0.iter().enumerate() {
        let refuse = |why: &str| Fault::at(key.first(depth), why);
        value = match (step, value) {
            (Step::Name(name), Value::Table(table)) => {
                let is_indexed = matches!(key.0.get(depth + 1), Some(Step::Index(_)));
                let is_vector = is_indexed && ZERO_VECTORS.contains(&name.as_str());
                let blank = if is_vector { vec![0.0; 3].into() } else { Table::new().into() };
                table.entry(name).or_insert(blank)
            }
            (Step::Index(index), Value::Array(list)) => {
                let length = list.len();
                list.get_mut(*index)
                    .ok_or_else(|| refuse(&format!("is a list of only {length}")))?
            }
            (Step::Name(_), Value::Array(_)) => {
                return Err(refuse("is a list; choose an item, such as [1]"));
            }
            (Step::Name(_), _) => return Err(refuse("is not a table, so it has no keys")),
            (Step::Index(_), _) => return Err(refuse("is not a list in the scene; set it whole")),
        };
    }
    Ok(value)
}

/// A TOML value, or else a number or a word as a shell leaves it.
fn parse_value(text: &str) -> Value {
    (text.parse::<Value>().ok())
        .or_else(|| text.parse::<f64>().ok().map(Value::from))
        .unwrap_or_else(|| text.into())
}
