//! Making bodies dig, and reading what the soil does to them.

use super::World;
use crate::error::Result;
use crate::id::BodyId;
use crate::parallel::FloatMode;
use crate::terrain::{Tool, ToolDef, find_tool};

/// What the soil does to a tool. The forces are means over the last step, and parts of the
/// body's wrench.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ToolReport {
    /// From shearing, lifting and pushing soil with the face (N).
    pub separation_force: [f64; 3],
    /// From driving the edge or the teeth in (N).
    pub penetration_force: [f64; 3],
    /// From pushing soil level with a bucket's sides and back (N).
    pub deformation_force: [f64; 3],
    /// The soil that a blade pushes, or that is in and on a bucket (kg).
    pub payload: f64,
    /// The work that it has done on soil and on all else that it touches (J).
    pub digging_energy: f64,
    /// Of a bucket's inner shape (m³); 0 for a blade.
    pub capacity: f64,
}

impl World {
    /// Makes a body dig, or changes how it does.
    pub fn set_tool(&mut self, body: BodyId, def: &ToolDef) -> Result<()> {
        let _mode = FloatMode::enter();
        let (key, state) = (self.body_key(body)?, &mut self.state);
        let mut tool = Tool::new(def, &state.bodies[key])?;
        tool.energy = state.tools.get(&key).map_or(0.0, |old| old.energy);
        state.tools.insert(key, tool);
        state.spare_burial(key);
        state.wake_all();
        Ok(())
    }

    /// The blade or bucket that a body's shapes make, for [`Self::set_tool`]. `cuts_towards` is
    /// roughly the way that its edge moves as it cuts, in the body's frame.
    pub fn find_tool(&self, body: BodyId, cuts_towards: [f64; 3]) -> Result<ToolDef> {
        let _mode = FloatMode::enter();
        find_tool(&self.body(body)?.shapes, cuts_towards)
    }

    /// How a body digs, with the shapes that were found for it. `None` if it is not a tool.
    pub fn tool(&self, body: BodyId) -> Result<Option<&ToolDef>> {
        Ok(self.state.tools.get(&self.body_key(body)?).map(|tool| &tool.def))
    }

    /// `None` for a body that is not a tool.
    pub fn tool_report(&self, body: BodyId) -> Result<Option<ToolReport>> {
        let payload = self.body_payload(body)?;
        Ok(self.state.tools.get(&self.body_key(body)?).map(|tool| ToolReport {
            separation_force: tool.forces.separation.into(),
            penetration_force: tool.forces.penetration.into(),
            deformation_force: tool.forces.deformation.into(),
            payload,
            digging_energy: tool.energy,
            capacity: tool.capacity(),
        }))
    }
}
