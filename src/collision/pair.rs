//! The contact points of two shapes.

use super::Touch;
use super::faceted::FacetedFinder;
use crate::geometry::{PlacedShape, from_parry, parry_pose};
use crate::math::to_world;
use parry3d_f64::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};

/// Points nearer than this (m) are one point that clipping found twice.
const SAME_POINT: f64 = 1e-6;

/// Holds only buffers: every query starts afresh, so a restored world finds the same points.
#[derive(Default)]
pub(crate) struct PairFinder {
    manifold: ContactManifold<(), ()>,
    faceted: FacetedFinder,
    touches: Vec<Touch>,
}

impl PairFinder {
    /// The points at which two shapes in the world are less than `margin` apart.
    pub fn touches(&mut self, first: &PlacedShape, second: &PlacedShape, margin: f64) -> &[Touch] {
        if first.shape.triangulated().is_some() || second.shape.triangulated().is_some() {
            self.touches.clear();
            self.faceted.find([first, second], margin, &mut self.touches);
            return &self.touches;
        }
        let mut points = std::mem::take(&mut self.manifold.points);
        points.clear();
        self.manifold = ContactManifold::new();
        self.manifold.points = points;
        let relative = parry_pose(&first.pose.inv_mul(&second.pose));
        first
            .with_parry(|a| {
                second.with_parry(|b| {
                    let manifold = &mut self.manifold;
                    DefaultQueryDispatcher.contact_manifold_convex_convex(
                        &relative, a, b, None, None, margin, manifold,
                    )
                })
            })
            .expect("parry handles every pair of our convex shapes");

        self.touches.clear();
        let Some(normal) =
            (first.pose.rotation * from_parry(self.manifold.local_n1)).try_normalize(0.5)
        else {
            return &self.touches;
        };
        for contact in self.manifold.points.iter().filter(|contact| contact.dist <= margin) {
            let point = (to_world(&first.pose, &from_parry(contact.local_p1))
                + to_world(&second.pose, &from_parry(contact.local_p2)))
                / 2.0;
            if self.touches.iter().all(|touch| (touch.point - point).norm() > SAME_POINT) {
                self.touches.push(Touch { point, normal, gap: contact.dist });
            }
        }
        &self.touches
    }
}
