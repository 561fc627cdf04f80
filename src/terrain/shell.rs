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
    /// The faces that look down, up and sideways, each with its place.
    slopes: [SmallVec<[(Slope, usize); MAX_CORNERS + 2]>; 3],
    pub bounds: Bounds,
}

/// A face's height over a point, from the first corner; if it is upright, how far outside it that is.
#[derive(Clone, Copy, Debug)]
struct Slope {
    gradient: Vec2,
    level: f64,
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
        let faces: SmallVec<[(Vec3, Vec3); MAX_CORNERS + 2]> = faces.chain(ends).collect();
        let mut slopes: [SmallVec<_>; 3] = Default::default();
        for (face, (normal, on)) in faces.iter().enumerate() {
            let (kind, gradient, height) = match normal.z.abs() > UPRIGHT {
                true => (usize::from(normal.z > 0.0), normal.xy() / -normal.z, on.z),
                false => (2, normal.xy(), 0.0),
            };
            let level = height - gradient.dot(&(on - corners[0]).xy());
            slopes[kind].push((Slope { gradient, level }, face));
        }
        Self { corners, width, faces, slopes, bounds: bounds.expect("it has corners") }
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
        let heights = self.faces.iter().map(|(normal, on)| normal.dot(&(point - on)));
        heights.fold(f64::MIN, |a, b| if b > a { b } else { a })
    }

    #[inline]
    pub fn span(&self, point: Vec2) -> Option<Span> {
        let offset = point - self.corners[0].xy();
        let [floors, lids, sides] = self.slopes.each_ref().map(|slopes| {
            slopes
                .iter()
                .map(move |(slope, face)| (slope.level + slope.gradient.dot(&offset), *face))
        });
        let (low, below) = floors.fold((f64::MIN, 0), |a, b| if b.0 > a.0 { b } else { a });
        let (high, above) = lids.fold((f64::MAX, 0), |a, b| if b.0 < a.0 { b } else { a });
        let is_within = sides.fold(low <= high, |is_within, side| is_within & (side.0 <= 0.0));
        is_within.then_some(Span { low, high, faces: [below, above] })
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
