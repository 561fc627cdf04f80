//! What a renderer reads of bodies.

use super::World;
use crate::coupling::BodyState;
use crate::error::Result;
use crate::geometry::Shape;
use crate::id::BodyId;
use crate::math::to_wxyz;
use crate::rigid::Motion;

/// One of a body's shapes, in the body's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyShape<'a> {
    /// Its kind and size.
    pub shape: &'a Shape,
    /// Of its origin (m).
    pub position: [f64; 3],
    /// A quaternion: w, x, y, z.
    pub orientation: [f64; 4],
}

impl World {
    /// What moves the body.
    pub fn body_motion(&self, body: BodyId) -> Result<Motion> {
        Ok(self.state.bodies[self.resolve(body, &self.state.bodies)?].motion)
    }

    /// Its shapes, which never change, in the order that they were given.
    pub fn body_shapes(
        &self,
        body: BodyId,
    ) -> Result<impl ExactSizeIterator<Item = BodyShape<'_>>> {
        let body = &self.state.bodies[self.resolve(body, &self.state.bodies)?];
        Ok(body.shapes.iter().map(|placed| BodyShape {
            shape: &placed.shape,
            position: placed.pose.translation.vector.into(),
            orientation: to_wxyz(&placed.pose.rotation),
        }))
    }

    /// Every body's pose and velocity after the last step, in the order of [`Self::bodies`].
    pub fn body_states(&self) -> impl Iterator<Item = (BodyId, BodyState)> {
        self.state.bodies.iter().map(|(key, body)| (self.id(key), BodyState::of(body)))
    }
}
