//! Adding, commanding and reading joints.

use super::{World, register};
use crate::error::{Error, ErrorKind, Result};
use crate::id::{BodyId, JointId};
use crate::power::End;
use crate::rigid::{Joint, JointDef};

/// A joint after the last step. A hinge's units are rad, rad/s and N·m; the others' are m, m/s
/// and N. A ball or a lock has no position, and reads zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointReport {
    /// A hinge counts whole turns.
    pub position: f64,
    /// The rate of its position.
    pub speed: f64,
    /// Its motor's, as a mean over the step.
    pub effort: f64,
    /// Its motor's, for the next step.
    pub target: f64,
    /// How far its anchors have come apart where they should not (m).
    pub gap: f64,
}

impl World {
    /// Joins `second` to `first`, or to the world. One with an empty `name` publishes no signals.
    pub fn add_joint(
        &mut self,
        name: &str,
        first: Option<BodyId>,
        second: BodyId,
        def: &JointDef,
    ) -> Result<JointId> {
        let first = first.map(|body| self.resolve(body, &self.state.bodies)).transpose()?;
        let second = self.resolve(second, &self.state.bodies)?;
        let state = &mut self.state;
        if !name.is_empty() {
            state.names.check_new(name)?;
        }
        let mut joint = Joint::new(name, def, first, second, &state.bodies)?;
        joint.follow_commands(state.time);
        let key = register::<JointId, _>(&mut state.joints, &mut state.names, name, joint)?;
        first.into_iter().chain([second]).for_each(|body| state.spare_burial(body));
        state.wake_all();
        Ok(self.id(key))
    }

    /// Lets its bodies go, and removes the parts that name it as [`Self::remove_part`] does.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        let key = self.resolve(joint, &self.state.joints)?;
        self.remove_users(End::Joint(key));
        self.state.wake_all();
        if let Some(removed) = self.state.joints.remove(key) {
            self.state.names.remove(&removed.name);
        }
        Ok(())
    }

    /// The joint called `name`.
    pub fn find_joint(&self, name: &str) -> Result<JointId> {
        self.find(name)
    }

    /// Every joint, in an order that depends only on how the world was built.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.state.joints.iter().map(|(key, _)| self.id(key))
    }

    /// Empty if it has none.
    pub fn joint_name(&self, joint: JointId) -> Result<&str> {
        Ok(&self.state.joints[self.resolve(joint, &self.state.joints)?].name)
    }

    /// What it was added with.
    pub fn joint_def(&self, joint: JointId) -> Result<&JointDef> {
        Ok(&self.state.joints[self.resolve(joint, &self.state.joints)?].def)
    }

    /// Its position, speed and effort.
    pub fn joint_report(&self, joint: JointId) -> Result<JointReport> {
        let joint = &self.state.joints[self.resolve(joint, &self.state.joints)?];
        let Joint { position, speed, effort, target, .. } = *joint;
        Ok(JointReport { position, speed, effort, target, gap: joint.gap(&self.state.bodies) })
    }

    /// Gives its motor a speed, a position or an effort, whichever that controls. It holds until
    /// it is changed.
    pub fn command_joint(&mut self, joint: JointId, target: f64) -> Result<()> {
        let key = self.resolve(joint, &self.state.joints)?;
        let joint = &mut self.state.joints[key];
        let Some(motor) = &joint.def.motor else {
            return Err(Error::new(
                ErrorKind::InvalidCall,
                format!("joint {:?} has no motor to command", joint.name),
            ));
        };
        motor.control.check("target", target)?;
        joint.target = target;
        Ok(())
    }
}
