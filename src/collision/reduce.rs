//! Choosing, from all the points where two shapes touch, the few that hold them as all would.
//!
//! Each time the point is taken that the least further motion would close: the one that lies
//! farthest outside those already taken, in place or in direction, for its gap.

use super::Touch;
use crate::geometry::{Stations, to_parry};
use crate::math::Vec3;
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::{Segment, Triangle};
use smallvec::SmallVec;

const MAX_TOUCHES: usize = 16;
/// On one face. The rest are left for other faces.
const MAX_ALIKE: usize = 8;
/// After this many on one face, gaps count as level within `NEAR`. A small round patch would
/// otherwise take them all, and leave none to stop the far side from swinging in.
const CLOSE_ALIKE: usize = 6;
/// Normals are of one face above this cosine (5°).
const ALIKE: f64 = 0.996;
/// Gaps that differ by less than this share of the size are level.
const LEVEL: f64 = 1e-6;
/// A point adds nothing if it lies outside the others by less than this share of the size.
const NEAR: f64 = 1e-3;

/// Holds only buffers.
#[derive(Default)]
pub(super) struct Reducer {
    /// How far each touch lies outside those taken (m).
    room: SmallVec<[f64; Stations::MOST_OF_COARSE]>,
    taken: SmallVec<[Touch; MAX_TOUCHES]>,
}

impl Reducer {
    /// `size` is that of the smaller shape (m).
    pub fn choose(&mut self, touches: &[Touch], size: f64) -> impl Iterator<Item = &Touch> {
        self.taken.clear();
        self.room.clear();
        self.room.resize(touches.len(), 2.0 * size);
        // Of those that are level with the deepest, start from one at the rim.
        let middle = touches.iter().map(|touch| touch.point).sum::<Vec3>() / touches.len() as f64;
        let depth = |touch: &Touch| LEVEL * (touch.point - middle).norm() - touch.gap;
        let mut next = touches.iter().max_by(|a, b| depth(a).total_cmp(&depth(b)));
        let least = next.map_or(0.0, |touch| touch.gap);
        while let Some(touch) = next.filter(|_| self.taken.len() < MAX_TOUCHES) {
            let level = if self.take(touch, touches, size) < CLOSE_ALIKE { LEVEL } else { NEAR };
            let open = touches.iter().zip(&self.room).filter(|(_, room)| **room > NEAR * size);
            next = open
                .map(|(touch, room)| (touch, room / ((touch.gap - least).max(0.0) + level * size)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(touch, _)| touch);
        }
        self.taken.iter()
    }

    /// Returns how many are now taken on its face.
    fn take(&mut self, new: &Touch, touches: &[Touch], size: f64) -> usize {
        let is_alike = |touch: &&Touch| touch.normal.dot(&new.normal) > ALIKE;
        let flat = |touch: &Touch| {
            let offset = touch.point - new.point;
            to_parry(&(offset - new.normal * offset.dot(&new.normal)))
        };
        let others: SmallVec<[_; MAX_TOUCHES]> =
            self.taken.iter().filter(is_alike).map(flat).collect();
        let origin = flat(new);
        for (touch, room) in touches.iter().zip(&mut self.room).filter(|pair| *pair.1 > NEAR * size)
        {
            let point = flat(touch);
            let mut outside = point.length();
            if is_alike(&touch) {
                if others.len() + 1 >= MAX_ALIKE {
                    *room = 0.0;
                    continue;
                }
                for (index, &other) in others.iter().enumerate() {
                    let edge = Segment::new(origin, other);
                    outside = outside.min(edge.distance_to_local_point(point, true));
                    for &third in &others[..index] {
                        if other.cross(third).length() > LEVEL * size * size {
                            let face = Triangle::new(origin, other, third);
                            outside = outside.min(face.distance_to_local_point(point, true));
                        }
                    }
                }
            }
            *room = room.min(outside + size * (touch.normal - new.normal).norm());
        }
        self.taken.push(*new);
        others.len() + 1
    }
}
