//! Where a hull or a mesh meets a height field.
//!
//! Each cluster of its stations gives one contact: a blend of the lowest of them. So the contact
//! moves smoothly from one corner or lug to the next, and keeps its name and its stiffness.

use super::{Footing, GroundTouch, Touch};
use crate::geometry::{Cluster, Mesh, Stations};
use crate::heightfield::Surface;
use crate::math::{Pose, Vec3, to_world};

/// A station's weight falls by e for each step of this height (m). Much less, and the contact would
/// move faster with the body's tilt than a step of 20 ms can follow.
const BLEND: f64 = 5e-4;
/// Stations more than this many such steps above the lowest count for nothing.
const CUTOFF: f64 = 20.0;

pub(super) fn touch_ground(
    mesh: &Mesh,
    pose: &Pose,
    ground: &impl Surface,
    margin: f64,
    mut found: impl FnMut(GroundTouch),
) {
    let size = mesh.size();
    let area = (size.x * size.y).max(size.y * size.z).max(size.z * size.x);
    let (footing, share) = (Footing::Flat { area }, 1.0 / Stations::CELLS.pow(2) as f64);
    let blend = BLEND.min(0.01 * size.max());
    for (feature, cluster) in (0..).zip(&mesh.stations().clusters) {
        let center = to_world(pose, &cluster.center);
        // Enough for ground that rises at 70° from under the centre.
        if center.z - ground.height_at(center.xy()) < 3.0 * cluster.radius + margin
            && let Some(touch) = lowest(cluster, pose, ground, blend, margin)
        {
            found(GroundTouch { touch, feature, footing, share });
        }
    }
}

fn lowest(
    cluster: &Cluster,
    pose: &Pose,
    ground: &impl Surface,
    blend: f64,
    margin: f64,
) -> Option<Touch> {
    let mut sum = Touch { point: Vec3::zeros(), normal: Vec3::zeros(), gap: 0.0 };
    let (mut total, mut least) = (0.0, margin);
    for station in &cluster.points {
        let point = to_world(pose, station);
        let Some(plane) = ground.plane_at(point.xy()) else { continue };
        let gap = plane.clearance(point.z);
        if gap > least + CUTOFF * blend {
            continue;
        }
        // Weights are relative to the lowest so far, so that they cannot overflow.
        let fade = (-(gap - least).abs() / blend).exp();
        let (kept, weight) = if gap < least { (fade, 1.0) } else { (1.0, fade) };
        least = least.min(gap);
        total = total * kept + weight;
        sum.point = sum.point * kept + station * weight;
        sum.normal = sum.normal * kept + plane.normal * weight;
        sum.gap = sum.gap * kept + gap * weight;
    }
    (least < margin).then(|| Touch {
        point: to_world(pose, &(sum.point / total)),
        normal: sum.normal.normalize(),
        gap: sum.gap / total,
    })
}
