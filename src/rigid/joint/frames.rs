//! The geometry of a joint: a frame in each body, with the axis as x.

use super::JointType;
use crate::math::{Load, Pose, Rotation, Vec3, pose};
use crate::rigid::Body;
use std::f64::consts::TAU;

/// One way in which the second frame can move from the first, and how far it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Freedom {
    /// The unit load on the second body, at its anchor, that works along it.
    pub unit: Load,
    pub offset: f64,
}

/// Where a `frame` that is fixed in `body` was a `step` ago and will be a step on, if the body's
/// centre of mass goes straight and its spin is steady.
#[inline]
pub(super) fn sweep(body: &Body, frame: &Pose, step: f64) -> [Pose; 2] {
    let (offset, turn) = (body.center_offset(), Rotation::new(body.twist.angular * step));
    let (center, travel) = (body.origin() + offset, body.twist.at(&offset) * step);
    let (lever, back) = (frame.translation.vector - center, turn.inverse());
    [
        pose(center - travel + back * lever, back * frame.rotation),
        pose(center + travel + turn * lever, turn * frame.rotation),
    ]
}

/// `angle`, with as many whole turns as bring it nearest to `near`.
pub(super) fn nearest_turn(angle: f64, near: f64) -> f64 {
    let turns = (near - angle) / TAU;
    if turns.abs() < 0.5 { angle } else { angle + TAU * turns.round() }
}

/// Both frames, in the world.
pub(super) struct Frames {
    poses: [Pose; 2],
    /// The first one's.
    axes: [Vec3; 3],
}

impl Frames {
    #[inline]
    pub fn new(poses: [Pose; 2]) -> Self {
        let axes = poses[0].rotation.to_rotation_matrix().into_inner().data.0;
        Self { poses, axes: [axes[0].into(), axes[1].into(), axes[2].into()] }
    }

    #[inline]
    pub fn anchors(&self) -> [Vec3; 2] {
        [self.poses[0].translation.vector, self.poses[1].translation.vector]
    }

    /// How far it has slid along the first frame's axes, and then turned about them.
    #[inline]
    pub fn offsets(&self, r#type: JointType) -> [f64; 6] {
        let ([first, second], [x, y, z]) = (&self.poses, &self.axes);
        let apart = second.translation.vector - first.translation.vector;
        let turn = match r#type {
            // Small tilts of the second frame's x from the first's, however far it has turned.
            JointType::Hinge | JointType::Cylindrical => {
                let theirs = second.rotation * Vec3::x();
                Vec3::new(0.0, -theirs.dot(z), theirs.dot(y))
            }
            JointType::Prismatic | JointType::Lock => {
                (first.rotation.inverse() * second.rotation).scaled_axis()
            }
            JointType::Ball | JointType::Distance => Vec3::zeros(),
        };
        [x.dot(&apart), y.dot(&apart), z.dot(&apart), turn.x, turn.y, turn.z]
    }

    /// The unit load on the second body that works along one of those.
    #[inline]
    pub fn unit(&self, index: usize) -> Load {
        match index {
            ..3 => Load { force: self.axes[index], torque: Vec3::zeros() },
            _ => Load { force: Vec3::zeros(), torque: self.axes[index - 3] },
        }
    }

    /// Along the line between the anchors.
    pub fn span(&self) -> Freedom {
        let [first, second] = self.anchors();
        self.along((second - first).try_normalize(1e-12).unwrap_or(self.axes[0]))
    }

    fn along(&self, force: Vec3) -> Freedom {
        let [first, second] = self.anchors();
        Freedom {
            unit: Load { force, torque: Vec3::zeros() },
            offset: force.dot(&(second - first)),
        }
    }

    /// The freedom that is a joint's position. Of a hinge's angles, it is the nearest to `near`.
    pub fn position(&self, r#type: JointType, near: f64) -> Option<Freedom> {
        match r#type {
            JointType::Ball | JointType::Lock => None,
            JointType::Prismatic | JointType::Cylindrical => Some(self.along(self.axes[0])),
            JointType::Hinge => {
                let turn = self.poses[0].rotation.inverse() * self.poses[1].rotation;
                let offset = nearest_turn(2.0 * turn.i.atan2(turn.w), near);
                Some(Freedom { unit: self.unit(3), offset })
            }
            JointType::Distance => Some(self.span()),
        }
    }
}
