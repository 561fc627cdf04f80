//! `[body.NAME.tool]`.

use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::terrain::{FailureAngle, TeethDef, ToolDef};
use crate::world::World;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Tool {
    cuts_towards: Option<[f64; 3]>,
    cutting_edge: Option<[[f64; 3]; 2]>,
    top_edge: Option<[[f64; 3]; 2]>,
    face: Option<[f64; 3]>,
    inner_shape: Option<Vec<[f64; 3]>>,
    outer_shape: Option<Vec<[f64; 3]>>,
    #[serde(default)]
    pub adhesion: f64,
    pub teeth: Option<TeethDef>,
    #[serde(default)]
    failure_angle: FailureAngle,
}

impl Tool {
    /// The keys that are given override what `cuts_towards` finds.
    pub fn add_to(&self, world: &mut World, body: BodyId) -> Result<()> {
        let found = self.cuts_towards.map(|towards| world.find_tool(body, towards)).transpose()?;
        let missing =
            |key| Error::invalid(key, "is missing; give it, or cuts_towards to have it found");
        let found = found.as_ref();
        let def = ToolDef {
            cutting_edge: (self.cutting_edge.or(found.map(|it| it.cutting_edge)))
                .ok_or_else(|| missing("cutting_edge"))?,
            top_edge: self
                .top_edge
                .or(found.map(|it| it.top_edge))
                .ok_or_else(|| missing("top_edge"))?,
            face: self.face.or(found.map(|it| it.face)).ok_or_else(|| missing("face"))?,
            inner_shape: self.inner_shape.clone(),
            outer_shape: self.outer_shape.clone(),
            adhesion: self.adhesion,
            teeth: self.teeth.clone(),
            failure_angle: self.failure_angle,
        };
        world.set_tool(body, &def)
    }
}
