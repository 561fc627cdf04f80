//! The rule for names, and the table that keeps them unique across all kinds of object.

use crate::error::{Error, ErrorKind, Result, suggestion};
use crate::id::{Id, Key};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_BYTES: usize = 100;

/// Each name, with the kind of its object and that object's key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Names(BTreeMap<String, (String, Key)>);

/// Names become CSV columns, FMU variables and file names, so they hold nothing that any of those
/// could take for syntax. Dots join the parts of a name such as `digger.boom`.
pub(crate) fn check_spelling(name: &str) -> Result<()> {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && part.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | ' '))
            && !part.ends_with(' ')
    };
    if name.len() <= MAX_BYTES && name.split('.').all(is_part) {
        return Ok(());
    }
    let shown: String = name.chars().take(MAX_BYTES).collect();
    Err(Error::invalid(
        "name",
        format!(
            "is {shown:?}; it must be up to {MAX_BYTES} bytes of letters, digits, \"_\", \"-\" and \
             inner spaces, in parts that dots join and that do not start with \"-\""
        ),
    ))
}

impl Names {
    pub fn check_new(&self, name: &str) -> Result<()> {
        check_spelling(name)?;
        match self.0.get(name) {
            Some((kind, _)) => {
                Err(Error::invalid("name", format!("{name:?} is taken by a {kind}")))
            }
            None => Ok(()),
        }
    }

    pub fn insert<I: Id>(&mut self, name: &str, key: Key) {
        self.0.insert(name.into(), (I::NOUN.into(), key));
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn find<I: Id>(&self, name: &str) -> Result<Key> {
        match self.0.get(name) {
            Some((kind, key)) if kind == I::NOUN => Ok(*key),
            _ => {
                let same_kind = self.0.iter().filter(|(_, (kind, _))| kind == I::NOUN);
                let hint = suggestion(name, same_kind.map(|(name, _)| name.as_str()));
                Err(Error::new(
                    ErrorKind::NotFound,
                    format!("no {} is named {name:?}{hint}", I::NOUN),
                ))
            }
        }
    }
}
