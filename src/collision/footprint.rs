//! Where a hull or a mesh meets a height field.
//!
//! A coarse one stands on a few of its stations. On a fine one each cluster of stations gives one
//! contact, a blend of the lowest of them, which rolls smoothly from one to the next.

use super::reduce::Reducer;
use super::{Footing, GroundTouch, Touch};
use crate::geometry::{Cluster, Mesh, Stations};
use crate::heightfield::Surface;
use crate::math::{Pose, Vec3, to_world};
use smallvec::SmallVec;

/// A station's weight falls by e for each step of this height (m). Much less, and the contact would
/// move faster with the body's tilt than a step of 20 ms can follow.
const BLEND: f64 = 5e-4;
/// Stations more than this many such steps above the lowest count for nothing.
const CUTOFF: f64 = 20.0;
/// Up to so many stations that bear are all kept. Choosing among them anew in each step would make a
/// rock chatter in its dent.
const FEW: usize = 48;

pub(super) fn touch_ground(
    mesh: &Mesh,
    pose: &Pose,
    ground: &impl Surface,
    margin: f64,
    mut found: impl FnMut(GroundTouch),
) {
    let size = mesh.size();
    let blend = BLEND.min(0.01 * size.max());
    let mut touches = SmallVec::<[Touch; Stations::MOST_OF_COARSE]>::new();
    let mut features = SmallVec::<[u32; Stations::MOST_OF_COARSE]>::new();
    let Stations { clusters, is_coarse } = mesh.stations();
    for (feature, cluster) in (0..).zip(clusters) {
        let center = to_world(pose, &cluster.center);
        // Enough for ground that rises at 70° from under the centre.
        if center.z - ground.height_at(center.xy()) >= 3.0 * cluster.radius + margin {
            continue;
        }
        if *is_coarse {
            for (station, at) in (0..).zip(&cluster.points) {
                let touch = probe(ground, to_world(pose, at)).filter(|touch| touch.gap < margin);
                touches.extend(touch);
                features.extend(touch.map(|_| feature << 16 | station));
            }
        } else if let Some(touch) = blended(cluster, pose, ground, blend, margin) {
            touches.push(touch);
            features.push(feature);
        }
    }
    let mut reducer = Reducer::default();
    let mut chosen = SmallVec::<[Vec3; 16]>::new();
    if *is_coarse && !touches.is_empty() {
        chosen.extend(reducer.choose(&touches, size.max()).map(|touch| touch.point));
    }
    // One that is about to bear counts too, or it would join a step late and with a kick.
    let bears = |touch: &Touch| touch.gap < margin / 4.0;
    let keeps_all = touches.iter().filter(|touch| bears(touch)).count() <= FEW;
    let area = (size.x * size.y).max(size.y * size.z).max(size.z * size.x);
    let (footing, share) = (Footing::Flat { area }, 1.0 / Stations::CELLS.pow(2) as f64);
    for (&touch, &feature) in touches.iter().zip(&features) {
        if !*is_coarse || (keeps_all && bears(&touch)) || chosen.contains(&touch.point) {
            found(GroundTouch { touch, feature, footing, share });
        }
    }
}

fn probe(ground: &impl Surface, point: Vec3) -> Option<Touch> {
    let plane = ground.plane_at(point.xy())?;
    Some(Touch { point, normal: plane.normal, gap: plane.clearance(point.z) })
}

fn blended(
    cluster: &Cluster,
    pose: &Pose,
    ground: &impl Surface,
    blend: f64,
    margin: f64,
) -> Option<Touch> {
    let mut sum = Touch { point: Vec3::zeros(), normal: Vec3::zeros(), gap: 0.0 };
    let (mut total, mut least) = (0.0, margin);
    for station in &cluster.points {
        let Some(Touch { normal, gap, .. }) = probe(ground, to_world(pose, station)) else {
            continue;
        };
        if gap > least + CUTOFF * blend {
            continue;
        }
        // Weights are relative to the lowest so far, so that they cannot overflow.
        let fade = (-(gap - least).abs() / blend).exp();
        let (kept, weight) = if gap < least { (fade, 1.0) } else { (1.0, fade) };
        least = least.min(gap);
        total = total * kept + weight;
        sum.point = sum.point * kept + station * weight;
        sum.normal = sum.normal * kept + normal * weight;
        sum.gap = sum.gap * kept + gap * weight;
    }
    (least < margin).then(|| Touch {
        point: to_world(pose, &(sum.point / total)),
        normal: sum.normal.normalize(),
        gap: sum.gap / total,
    })
}
