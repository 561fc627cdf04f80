//! A pose as a function of time.

use crate::error::{Result, coordinates, require};
use crate::math::{Pose, Twist, Vec3, pose, rotation_from_degrees};
use serde::{Deserialize, Serialize};

/// Where a body is at one time. Position and angles change linearly between points, so a yaw
/// from 0 to 360 is a whole turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathPoint {
    /// In seconds; later than the point before.
    pub time: f64,
    /// Of the body's origin (m).
    pub position: [f64; 3],
    /// Roll, pitch and yaw about the fixed x, y and z axes.
    pub rotation_deg: [f64; 3],
}

impl PathPoint {
    /// A point at which the body has the given position and rotation.
    pub fn new(time: f64, position: [f64; 3], rotation_deg: [f64; 3]) -> Self {
        Self { time, position, rotation_deg }
    }

    fn validate(&self, before: Option<&Self>) -> Result<()> {
        require("time", self.time, true, "finite")?;
        if let Some(before) = before {
            let rule = format!("later than the point before, at {}", before.time);
            require("time", self.time, self.time > before.time, &rule)?;
        }
        coordinates("position", &self.position)?;
        coordinates("rotation_deg", &self.rotation_deg)
    }
}

/// At least one point, in order of time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Path(Vec<PathPoint>);

impl Path {
    pub fn new(points: &[PathPoint]) -> Result<Option<Self>> {
        for (index, point) in points.iter().enumerate() {
            point
                .validate(points[..index].last())
                .map_err(|error| error.within(format!("path[{}]", index + 1)))?;
        }
        Ok((!points.is_empty()).then(|| Self(points.to_vec())))
    }

    pub fn points(&self) -> &[PathPoint] {
        &self.0
    }

    pub fn pose_at(&self, time: f64) -> Pose {
        let next = self.0.partition_point(|point| point.time <= time);
        let from = &self.0[next.saturating_sub(1)];
        let to = &self.0[next.min(self.0.len() - 1)];
        let span = to.time - from.time;
        let share = if span > 0.0 && span.is_finite() { (time - from.time) / span } else { 0.0 };
        let blend =
            |a: [f64; 3], b: [f64; 3]| Vec3::from(a) + (Vec3::from(b) - Vec3::from(a)) * share;
        let angles = blend(from.rotation_deg, to.rotation_deg);
        pose(blend(from.position, to.position), rotation_from_degrees(angles.into()))
    }

    /// The pose at `time`, and the twist that leads to the pose a `step` later.
    pub fn state_at(&self, time: f64, step: f64) -> (Pose, Twist) {
        let pose = self.pose_at(time);
        (pose, Twist::between(&pose, &self.pose_at(time + step), step))
    }
}
