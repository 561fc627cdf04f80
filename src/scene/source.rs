//! The text of a scene or of a file that it includes, and the line that a key is on.

use super::footprint;
use super::key::{Key, Step};
use crate::error::{Error, ErrorKind, Result};
use crate::import::afford_reading;
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::Arc;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Table, Value};

/// Messages and the keys within a table each copy its key.
const MAX_KEY_BYTES: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Source {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// The names of the includes that lead to it, outermost first.
    pub scope: Vec<Step>,
}

/// How much of a key a file has.
#[derive(Default)]
pub(super) struct Found {
    pub depth: usize,
    /// Whether the file gives the whole value, so that no file under it has a say.
    pub is_final: bool,
    line: Option<usize>,
}

impl Source {
    pub fn parse(&self) -> Result<Table> {
        afford_reading(&self.path, footprint::of_text(&self.text))?;
        let parse = || copy_table(DeTable::parse(&self.text)?.get_ref());
        parse().map_err(|Mistake(offset, why)| {
            let line = self.line_at(offset);
            let shown = self.text.lines().nth(line - 1).unwrap_or_default().trim();
            let shown: String = shown.chars().take(60).collect();
            Error::new(ErrorKind::File, format!("{shown:?} {why}"))
                .at(format!("{}:{line}", self.path.display()))
        })
    }

    /// Looks for a [split](Key::split) key of the whole scene.
    pub fn find(&self, key: &Key) -> Found {
        let Some((kind, rest)) = key.0.split_first() else { return Found::default() };
        let skipped = if rest.is_empty() { 0 } else { self.scope.len() };
        let Some(rest) = rest.strip_prefix(&self.scope[..skipped]) else { return Found::default() };
        let found = self.find_own(&Key([std::slice::from_ref(kind), rest].concat()));
        Found { depth: found.depth + if found.depth > 1 { skipped } else { 0 }, ..found }
    }

    /// Looks for a key as this file has it. Only errors need lines, so the text is parsed again.
    pub fn find_own(&self, key: &Key) -> Found {
        let Ok(table) = DeTable::parse(&self.text) else { return Found::default() };
        let root = DeValue::Table(table.into_inner());
        let (mut value, mut depth, mut offset, mut in_tables) = (&root, 0, None, true);
        while let Some(step) = key.0.get(depth) {
            let inner = match step {
                Step::Index(index) => value.get(index).map(|inner| (1, inner)),
                // `a.b` may be one name in quotes, or a table in a table.
                Step::Name(_) => key
                    .dotted_names(depth)
                    .find_map(|(steps, name)| value.get(name.as_str()).map(|inner| (steps, inner))),
            };
            let Some((steps, inner)) = inner else { break };
            (value, depth, offset) = (inner.get_ref(), depth + steps, Some(inner.span().start));
            in_tables &= value.is_table();
        }
        Found { depth, is_final: !in_tables, line: offset.map(|offset| self.line_at(offset)) }
    }

    pub fn place(&self, found: &Found) -> String {
        let file = self.path.display();
        found.line.map_or_else(|| file.to_string(), |line| format!("{file}:{line}"))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

/// Where in the text it is, and what.
struct Mistake(usize, String);

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        Self(
            error.span().map_or(0, |span| span.start),
            format!("is not valid TOML: {}", error.message()),
        )
    }
}

/// The library's own conversion frees the parsed tree as it goes, and scatters the new one among the
/// holes. Each later walk of a large scene then misses the cache.
fn copy_table(table: &DeTable) -> std::result::Result<Table, Mistake> {
    let mut copy = Table::with_capacity(table.len());
    for (key, value) in table {
        if key.get_ref().len() > MAX_KEY_BYTES {
            let why = format!(
                "has a key or a name that is longer than the limit of {MAX_KEY_BYTES} bytes"
            );
            return Err(Mistake(key.span().start, why));
        }
        copy.insert(key.get_ref().to_string(), copy_value(value)?);
    }
    Ok(copy)
}

fn copy_value(value: &Spanned<DeValue>) -> std::result::Result<Value, Mistake> {
    match value.get_ref() {
        DeValue::Table(table) => copy_table(table).map(Value::Table),
        DeValue::Array(list) => {
            let mut copy = Vec::with_capacity(list.len());
            for item in list {
                copy.push(copy_value(item)?);
            }
            Ok(Value::Array(copy))
        }
        _ => Ok(Value::deserialize(ValueDeserializer::from(value.clone()))?),
    }
}
