//! The contact points of two shapes.

use super::Touch;
use super::faceted::FacetedFinder;
use crate::geometry::{PlacedShape, from_parry, parry_pose};
use crate::math::to_world;
use parry3d_f64::query::{
    ClosestPoints, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher,
    closest_points,
};

/// Points nearer than this (m) are one point that clipping found twice.
const SAME_POINT: f64 = 1e-6;
/// Shares of the margin that are tried in turn, while too many triangles lie within it.
const NARROWING: [f64; 4] = [1.0, 0.06, 0.003, 0.0];

/// Holds only buffers: every query starts afresh, so a restored world finds the same points.
#[derive(Default)]
pub(crate) struct PairFinder {
    manifold: ContactManifold<(), ()>,
    faceted: FacetedFinder,
    touches: Vec<Touch>,
    /// Whether it has ever had to narrow a margin.
    pub has_narrowed: bool,
}

impl PairFinder {
    /// The points at which two shapes in the world are less than `margin` apart.
    pub fn touches(&mut self, first: &PlacedShape, second: &PlacedShape, margin: f64) -> &[Touch] {
        if first.shape.triangulated().is_some() || second.shape.triangulated().is_some() {
            self.find_faceted([first, second], margin);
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

    fn find_faceted(&mut self, shapes: [&PlacedShape; 2], margin: f64) {
        let whole = NARROWING.iter().position(|share| {
            self.touches.clear();
            self.faceted.find(shapes, share * margin, &mut self.touches)
        });
        if whole != Some(0) {
            self.has_narrowed = true;
            if self.touches.is_empty() {
                self.touches.extend(nearest(shapes, margin));
            }
        }
    }
}

/// The one touch that keeps two shapes from crossing where they are nearest.
fn nearest(shapes: [&PlacedShape; 2], margin: f64) -> Option<Touch> {
    let poses = shapes.map(|shape| parry_pose(&shape.pose));
    let found = shapes[0].with_parry(|a| {
        shapes[1].with_parry(|b| closest_points(&poses[0], a, &poses[1], b, margin))
    });
    let Ok(ClosestPoints::WithinMargin(a, b)) = found else { return None };
    let normal = from_parry(b - a).try_normalize(SAME_POINT)?;
    Some(Touch { point: from_parry(a.midpoint(b)), normal, gap: a.distance(b) })
}
