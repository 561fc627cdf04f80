//! Mass properties from shapes.

use super::PlacedShape;
use crate::math::{Mat3, Vec3, to_world};
use serde::{Deserialize, Serialize};

/// How mass is spread: `inertia` is about `center`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MassProperties {
    pub mass: f64,
    pub center: Vec3,
    pub inertia: Mat3,
}

impl MassProperties {
    /// Of `shapes` filled with unit density. Overlaps count twice.
    pub fn of(shapes: &[PlacedShape]) -> Self {
        let parts = || {
            shapes.iter().map(|placed| {
                let own = placed.own_mass();
                let turn = placed.pose.rotation.to_rotation_matrix().into_inner();
                let center = to_world(&placed.pose, &own.center);
                (own.mass, center, turn * own.inertia * turn.transpose())
            })
        };
        let mass: f64 = parts().map(|(mass, ..)| mass).sum();
        let center = parts().map(|(part, at, _)| at * (part / mass)).sum();
        let inertia = parts()
            .map(|(part, at, inertia)| {
                let arm: Vec3 = at - center;
                inertia + (Mat3::identity() * arm.norm_squared() - arm * arm.transpose()) * part
            })
            .sum();
        Self { mass, center, inertia }
    }
}

impl PlacedShape {
    /// At unit density, in the shape's own frame.
    fn own_mass(&self) -> MassProperties {
        if let Some(mesh) = self.shape.triangulated() {
            return mesh.0.mass;
        }
        let own = self.with_parry(|shape| shape.mass_properties(1.0));
        let inertia = Mat3::from(own.reconstruct_inertia_matrix().to_cols_array_2d());
        MassProperties { mass: own.mass(), center: Vec3::zeros(), inertia }
    }
}
