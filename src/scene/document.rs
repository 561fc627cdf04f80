//! A scene's keys and values as edited, and where each came from.

use super::key::{Key, Step};
use crate::error::{Error, ErrorKind, Result};
use std::sync::Arc;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

/// Vectors that are zero unless given, so that one part can be set alone.
const ZERO_VECTORS: [&str; 4] = ["position", "rotation_deg", "velocity", "angular_velocity"];
/// No key is half as deep; a bound keeps a wild one from nesting tables without end.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Document {
    /// Always a table.
    pub root: Value,
    file: String,
    text: Arc<str>,
    /// Each key that was set after the file was read, and what set it.
    edits: Vec<(Key, String)>,
}

impl Document {
    pub fn parse(text: &str, file: String) -> Result<Self> {
        let root = text.parse::<Table>().map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = line_at(text, offset);
            let shown = text.lines().nth(line - 1).unwrap_or_default().trim();
            let shown: String = shown.chars().take(60).collect();
            Error::new(ErrorKind::File, format!("{shown:?} is not valid TOML: {}", error.message()))
                .at(format!("{file}:{line}"))
        })?;
        Ok(Self { root: root.into(), file, text: text.into(), edits: Vec::new() })
    }

    /// Applies `KEY=VALUE`.
    pub fn apply_override(&mut self, text: &str) -> Result<()> {
        let origin = format!("override {text:?}");
        let refuse = |why: &str| Error::new(ErrorKind::InvalidValue, why).at(&origin);
        let (key, value) = (text.split_once('='))
            .ok_or_else(|| refuse("it must be KEY=VALUE, such as simulation.duration=5"))?;
        let key = Key::parse(key).filter(|key| key.0.len() <= MAX_DEPTH).ok_or_else(|| {
            refuse("its key must be like body.blade.position[3], where lists count from 1")
        })?;
        self.set(key, parse_value(value.trim()), origin)
    }

    /// Sets `key`, and makes the tables on the way to it. Errors about it will name `origin`.
    pub fn set(&mut self, key: Key, value: Value, origin: String) -> Result<()> {
        *self.slot(&key).map_err(|error| error.at(&origin))? = value;
        self.edits.retain(|(earlier, _)| *earlier != key);
        self.edits.push((key, origin));
        Ok(())
    }

    /// The value at `key`; an empty table if there was none.
    pub fn slot(&mut self, key: &Key) -> Result<&mut Value> {
        let mut value = &mut self.root;
        for (depth, step) in key.0.iter().enumerate() {
            let refuse = |why: String| Error::invalid(key.first(depth).to_string(), why);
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
                        .ok_or_else(|| refuse(format!("is a list of only {length}")))?
                }
                (Step::Name(_), Value::Array(_)) => {
                    return Err(refuse("is a list; choose an item, such as [1]".into()));
                }
                (Step::Name(_), _) => {
                    return Err(refuse("is not a table, so it has no keys".into()));
                }
                (Step::Index(_), _) => {
                    return Err(refuse("is not a list in the scene; set it whole".into()));
                }
            };
        }
        Ok(value)
    }

    /// The names of the objects in the section `kind`.
    pub fn names(&self, kind: &str) -> impl Iterator<Item = &str> {
        let section = self.root.get(kind).and_then(Value::as_table);
        section.into_iter().flat_map(Table::keys).map(String::as_str)
    }

    /// Says where the key of `error` was given.
    pub fn locate(&self, error: Error) -> Error {
        let Some(key) = error.key() else { return error };
        let key = Key::parse(key).unwrap_or_default();
        let (depth, line) = self.find_in_file(&key);
        let edit = self.edits.iter().rev().find(|(edited, _)| {
            let shared = edited.shared(&key);
            shared == edited.0.len() || shared > depth || (shared > 0 && shared == key.0.len())
        });
        error.at(match (edit, line) {
            (Some((_, origin)), _) => origin.clone(),
            (None, Some(line)) => format!("{}:{line}", self.file),
            (None, None) => self.file.clone(),
        })
    }

    /// How many steps of `key` the file has, and the line of the last. Only errors need lines, so
    /// the text is parsed again for them.
    fn find_in_file(&self, key: &Key) -> (usize, Option<usize>) {
        let Ok(table) = DeTable::parse(&self.text) else { return (0, None) };
        let root = DeValue::Table(table.into_inner());
        let (mut value, mut depth, mut offset) = (&root, 0, None);
        for step in &key.0 {
            let inner = match step {
                Step::Name(name) => value.get(name),
                Step::Index(index) => value.get(index),
            };
            let Some(inner) = inner else { break };
            (value, depth, offset) = (inner.get_ref(), depth + 1, Some(inner.span().start));
        }
        (depth, offset.map(|offset| line_at(&self.text, offset)))
    }
}

/// A TOML value, or else a number or a word as a shell leaves it.
fn parse_value(text: &str) -> Value {
    (text.parse::<Value>().ok())
        .or_else(|| text.parse::<f64>().ok().map(Value::from))
        .unwrap_or_else(|| text.into())
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
