//! `[source.NAME]`.

use super::decode::{Fault, decode_except, decode_key};
use crate::error::{Error, Result};
use crate::id::SoilId;
use crate::world::{SourceDef, World};
use toml::Value;

#[derive(Clone, Debug)]
pub(super) struct Pouring {
    pub soil: String,
    body: Option<String>,
    def: SourceDef,
}

impl Pouring {
    pub fn read(value: &Value) -> std::result::Result<Self, Fault> {
        let def = decode_except(value, &["soil", "body"])?;
        let soil =
            decode_key(value, "soil")?.ok_or_else(|| Fault::new("is missing").within("soil"))?;
        Ok(Self { soil, body: decode_key(value, "body")?, def })
    }

    pub fn add_to(&self, world: &mut World, name: &str, soil: SoilId) -> Result<()> {
        let body = self.body.as_ref().map(|body| world.find_body(body)).transpose();
        let body =
            body.map_err(|error| Error::invalid("body", format!("is not known: {error}")))?;
        world.add_source(name, soil, body, &self.def).map(drop)
    }
}
