//! A bucket's outside where it is now: its profile, drawn out along its cutting edge.

use super::blade::LEAST_LEVEL;
use super::profile::{MAX_CORNERS, Profile};
use super::tool_def::Plate;
use crate::math::{Bounds, Pose, Vec2, Vec3, to_world};
use smallvec::SmallVec;

/// A face whose normal rises or falls by less than this is upright.
const UPRIGHT: f64 = 1e-9;
/// Over an open mouth, a face whose normal rises by more than this is a lid. The
/// first is for the floor, which until then is a face that wedges lie on.
const LID: [f64; 2] = [0.7, 0.3];

#[derive(Clone, Debug)]
pub(super) struct Shell {
    /// The profile at the edge's first end, starting at the edge.
    pub corners: SmallVec<[Vec3; MAX_CORNERS]>,
    /// From there to the other end.
    pub width: Vec3,
    /// The outward normal and a point of the face from each corner to the next, of which the last
    /// is the mouth, and then those of the two ends.
    faces: SmallVec<[(Vec3, Vec3); MAX_CORNERS + 2]>,
    pub bounds: Bounds,
}

/// Where a vertical line is within a shell: the heights, and the faces there.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub low: f64,
    pub high: f64,
    faces: [usize; 2],
}

impl Shell {
    pub fn new(plate: &Plate, profile: &Profile, pose: &Pose) -> Self {
        let corners: SmallVec<[Vec3; MAX_CORNERS]> =
            profile.0.iter().map(|corner| to_world(pose, &plate.raise(corner, 0.0))).collect();
        let width = pose.rotation * (plate.edge[1] - plate.edge[0]);
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let ends = [(-width.normalize(), corners[0]), (width.normalize(), corners[0] + width)];
        let faces = sides.map(|(from, to)| ((to - from).cross(&width).normalize(), *from));
        let points = corners.iter().flat_map(|corner| [*corner, corner + width]);
        let bounds = points.map(|at| Bounds { min: at, max: at }).reduce(|a, b| a.joined(&b));
        let (faces, bounds) = (faces.chain(ends).collect(), bounds.expect("it has corners"));
        Self { corners, width, faces, bounds }
    }

    /// Whether its edge is level enough to cut.
    pub fn is_level(&self) -> bool {
        self.width.xy().norm() > LEAST_LEVEL * self.width.norm()
    }

    fn mouth(&self) -> usize {
        self.corners.len() - 1
    }

    /// Of the face that starts at `corner`, unless that is the mouth.
    pub fn outward(&self, corner: usize) -> Option<Vec3> {
        (corner != self.mouth()).then(|| self.faces[corner].0)
    }

    /// No more than the distance to `point`, and negative inside.
    pub fn clearance(&self, point: &Vec3) -> f64 {
        self.faces.iter().map(|(normal, on)| normal.dot(&(point - on))).fold(f64::MIN, f64::max)
    }

    pub fn span(&self, point: Vec2) -> Option<Span> {
        let mut span = Span { low: f64::MIN, high: f64::MAX, faces: [0; 2] };
        for (face, (normal, on)) in self.faces.iter().enumerate() {
            let beyond = normal.xy().dot(&(point - on.xy()));
            let height = on.z - beyond / normal.z;
            if normal.z < -UPRIGHT && height > span.low {
                (span.low, span.faces[0]) = (height, face);
            } else if normal.z > UPRIGHT && height < span.high {
                (span.high, span.faces[1]) = (height, face);
            } else if normal.z.abs() <= UPRIGHT && beyond > 0.0 {
                return None;
            }
        }
        (span.low <= span.high).then_some(span)
    }

    /// Whether a closed face is at the bottom of `span`.
    pub fn has_floor(&self, span: &Span) -> bool {
        span.faces[0] != self.mouth()
    }

    /// What rising ground would meet at `point`: its height, and its normal away from the ground.
    pub fn underside(&self, point: Vec2) -> Option<(f64, Vec3)> {
        let span = self.span(point)?;
        let [below, above] = span.faces.map(|face| self.faces[face].0);
        match self.has_floor(&span) {
            true => Some((span.low, -below)),
            false => (above.z > LID[usize::from(2 * span.faces[1] + 1 >= self.mouth())])
                .then_some((span.high, above)),
        }
    }

    /// Half-way along its width, among its corners.
    pub fn middle(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f64 + self.width / 2.0
    }

    pub fn lowest_corner(&self) -> usize {
        let corners = self.corners.iter().enumerate();
        corners.min_by(|a, b| a.1.z.total_cmp(&b.1.z)).map_or(0, |corner| corner.0)
    }
}
