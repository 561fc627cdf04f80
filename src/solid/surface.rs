//! A solid's surface, seen from above.

use super::Solid;
use super::def::Boundary;
use super::lattice::{Place, places_in};
use crate::heightfield::{Layout, Plane};
use crate::math::{Bounds, Vec2, Vec3, to_local};
use std::ops::Range;

/// A line that misses a triangle by this share of it still counts, so that no seam leaks.
const SEAM: f64 = 1e-9;

impl Solid {
    /// Around its particles as they started, along its own axes.
    pub(super) fn first_bounds(&self) -> Bounds {
        let ([x, y, z], [low, high]) = (self.size(), self.lattice.whole_relief);
        Bounds {
            min: Vec3::new(-x / 2.0, -y / 2.0, low - z),
            max: Vec3::new(x / 2.0, y / 2.0, high),
        }
    }

    /// Around all that they have been.
    pub(super) fn whole_bounds(&self) -> Bounds {
        let (Bounds { min, max }, [least, most]) = (self.first_bounds(), self.awake.reach);
        Bounds { min: min + least, max: max + most }
    }

    /// Cells as wide as its spacing, over its plan as it started.
    pub fn layout(&self) -> Layout {
        let Bounds { min, max } = self.plan().bounds();
        let (size, middle) = (max - min, (min + max) / 2.0);
        let counts = [0, 1].map(|axis| (size[axis] / self.spacing).round().max(1.0));
        Layout {
            columns: counts[0] as usize,
            rows: counts[1] as usize,
            cell: self.spacing,
            corner: [0, 1].map(|axis| middle[axis] - counts[axis] * self.spacing / 2.0),
        }
    }

    /// The highest surface over a `point` in plan.
    pub fn plane_at(&self, point: Vec2) -> Option<Plane> {
        self.highest(point, self.awake.reach, |place| self.position(place))
    }

    /// The same as it started.
    pub fn first_plane_at(&self, point: Vec2) -> Option<Plane> {
        self.highest(point, [Vec3::zeros(); 2], |place| self.lattice.position(place))
    }

    fn highest(
        &self,
        point: Vec2,
        reach: [Vec3; 2],
        position: impl Fn(Place) -> Vec3,
    ) -> Option<Plane> {
        let origin = to_local(&self.pose, &point.push(self.pose.translation.z));
        let up = self.pose.rotation.inverse_transform_vector(&Vec3::z());
        let spans = self.spans_under(&origin, &up, reach);
        let mut best: Option<(f64, Vec3)> = None;
        for (axis, end) in (0..6).map(|face| (face / 2, face % 2)) {
            let (own, mut face) = (&self.lattice.axes[axis], spans.clone());
            let at = end * (own.count - 1);
            if own.ends[end] != Boundary::Free || !(face[axis].start..=face[axis].end).contains(&at)
            {
                continue;
            }
            face[axis] = at..at + 1;
            for first in places_in(face) {
                let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[along, across]| {
                    let mut place = first;
                    place[(axis + 1) % 3] += along;
                    place[(axis + 2) % 3] += across;
                    position(place) - origin
                });
                for third in [1, 3] {
                    let hit = crossing([corners[0], corners[2], corners[third]], &up);
                    best = hit.filter(|hit| best.is_none_or(|best| hit.0 > best.0)).or(best);
                }
            }
        }
        best.map(|(rise, normal)| Plane {
            height: self.pose.translation.z + rise,
            normal: self.pose.rotation * normal.normalize(),
        })
    }

    /// The first corners of the lattice's boxes that a line can pass through.
    fn spans_under(&self, origin: &Vec3, up: &Vec3, [least, most]: [Vec3; 2]) -> [Range<usize>; 3] {
        let Bounds { min, max } = self.first_bounds();
        [0, 1, 2].map(|axis| {
            let own = &self.lattice.axes[axis];
            if axis == 2 || up.z.abs() < 0.1 {
                return 0..own.count - 1;
            }
            let [a, b] = [min.z + least.z, max.z + most.z]
                .map(|z| origin[axis] + (z - origin.z) * up[axis] / up.z);
            let slack = SEAM * own.pitch;
            let span = own
                .within(a.min(b) - most[axis] - own.pitch - slack, a.max(b) - least[axis] + slack);
            span.start.min(own.count - 1)..span.end.min(own.count - 1)
        })
    }
}

/// How far along `up` from the origin a triangle is, and its normal on that side.
fn crossing([a, b, c]: [Vec3; 3], up: &Vec3) -> Option<(f64, Vec3)> {
    let normal = (b - a).cross(&(c - a));
    let area = normal.dot(up);
    let is_inside =
        [(a, b), (b, c), (c, a)].iter().all(|(from, to)| from.cross(to).dot(up) / area >= -SEAM);
    (is_inside && area.abs() > 1e-6 * normal.norm())
        .then(|| (normal.dot(&a) / area, normal * area.signum()))
}
