//! The geometry of a joint: a frame in each body, with the axis as x.

use super::JointType;
use crate::math::{Load, Pose, Vec3};
use std::f64::consts::TAU;

/// One way in which the second frame can move from the first, and how far it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Freedom {
    /// The unit load on the second body, at its anchor, that works along it.
    pub unit: Load,
    pub offset: f64,
}

/// Both frames, in the world.
pub(super) struct Frames(pub [Pose; 2]);

impl Frames {
    pub fn anchors(&self) -> [Vec3; 2] {
        self.0.map(|frame| frame.translation.vector)
    }

    fn axis(&self, index: usize) -> Vec3 {
        self.0[0].rotation * Vec3::ith(index, 1.0)
    }

    /// Along the first frame's axes.
    pub fn slides(&self) -> [Freedom; 3] {
        [0, 1, 2].map(|index| self.along(self.axis(index)))
    }

    /// Along the line between the anchors.
    pub fn span(&self) -> Freedom {
        let [first, second] = self.anchors();
        self.along((second - first).try_normalize(1e-12).unwrap_or_else(|| self.axis(0)))
    }

    fn along(&self, force: Vec3) -> Freedom {
        let [first, second] = self.anchors();
        Freedom {
            unit: Load { force, torque: Vec3::zeros() },
            offset: force.dot(&(second - first)),
        }
    }

    fn about(&self, index: usize, offset: f64) -> Freedom {
        Freedom { unit: Load { force: Vec3::zeros(), torque: self.axis(index) }, offset }
    }

    /// Small turns about all three axes.
    pub fn turns(&self) -> [Freedom; 3] {
        let turn = (self.0[0].rotation.inverse() * self.0[1].rotation).scaled_axis();
        [0, 1, 2].map(|index| self.about(index, turn[index]))
    }

    /// Small tilts of the second frame's x from the first's, however far it has turned about it.
    pub fn tilts(&self) -> [Freedom; 2] {
        let theirs = self.0[1].rotation * Vec3::x();
        [self.about(1, -theirs.dot(&self.axis(2))), self.about(2, theirs.dot(&self.axis(1)))]
    }

    /// The freedom that is a joint's position. Of a hinge's angles, it is the nearest to `near`.
    pub fn position(&self, r#type: JointType, near: f64) -> Option<Freedom> {
        match r#type {
            JointType::Ball | JointType::Lock => None,
            JointType::Prismatic | JointType::Cylindrical => Some(self.along(self.axis(0))),
            JointType::Hinge => {
                let turn = self.0[0].rotation.inverse() * self.0[1].rotation;
                let angle = 2.0 * turn.i.atan2(turn.w);
                Some(self.about(0, angle + TAU * ((near - angle) / TAU).round()))
            }
            JointType::Distance => Some(self.span()),
        }
    }
}
