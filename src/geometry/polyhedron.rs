//! Convex solids as their faces, for cutting by planes and for finding where two lie against each other.

use super::{PlacedShape, Shape};
use crate::math::{Bounds, Vec3, tangents};

/// Faces whose normals are this near (a cosine; 1°) lie against each other if they are nearer than
/// this share of their overlap's width.
const FACING: f64 = 0.99985;
const NEAR: f64 = 0.01;
/// Cutting takes time as the square of this.
const MAX_FACES: usize = 500;
/// Lengths below this share of a solid's size are rounding.
const ROUNDING: f64 = 1e-9;

/// The points with `normal · point ≤ level`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub normal: Vec3,
    pub level: f64,
}

impl HalfSpace {
    pub fn through(point: &Vec3, normal: Vec3) -> Self {
        Self { normal, level: normal.dot(point) }
    }

    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, level: -self.level }
    }

    pub fn height(&self, point: &Vec3) -> f64 {
        self.normal.dot(point) - self.level
    }
}

/// A convex polygon on the boundary of `space`.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub space: HalfSpace,
    pub corners: Vec<Vec3>,
    /// Whatever the cut that made it was called.
    pub cut: Option<usize>,
}

impl Face {
    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> + Clone {
        (0..self.corners.len())
            .map(|at| [self.corners[at], self.corners[(at + 1) % self.corners.len()]])
    }

    /// Its area, and its centroid.
    pub fn measure(&self) -> (f64, Vec3) {
        let first = self.corners.first().copied().unwrap_or_default();
        let parts = self.edges().map(|[a, b]| {
            ((a - first).cross(&(b - first)).norm() / 2.0, (a + b - first * 2.0) / 3.0)
        });
        let (area, moment) = parts
            .fold((0.0, Vec3::zeros()), |sums, (area, at)| (sums.0 + area, sums.1 + at * area));
        (area, first + moment / area.max(f64::MIN_POSITIVE))
    }

    /// Sutherland and Hodgman's, with corners within `rounding` of the boundary left as they are.
    fn clip(&mut self, space: &HalfSpace, rounding: f64) {
        if self.corners.iter().all(|corner| space.height(corner) <= rounding) {
            return;
        }
        let mut kept = Vec::new();
        for [from, to] in self.edges() {
            let [start, end] = [from, to].map(|corner| space.height(&corner));
            kept.extend((start <= rounding).then_some(from));
            if start.min(end) < -rounding && start.max(end) > rounding {
                kept.push(from.lerp(&to, start / (start - end)));
            }
        }
        self.corners = if kept.len() < 3 { Vec::new() } else { kept };
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Polyhedron {
    faces: Vec<Face>,
    bounds: Bounds,
}

impl Polyhedron {
    /// With round parts in facets. `None` for a mesh, or a hull of very many faces.
    pub fn of(shape: &PlacedShape) -> Option<Self> {
        if matches!(shape.shape, Shape::Mesh(_)) {
            return None;
        }
        let (triangles, bounds) = (shape.triangles(), shape.bounds());
        let inner = triangles.iter().flatten().sum::<Vec3>() / (3 * triangles.len()) as f64;
        let (mut whole, size) =
            (Self { faces: Vec::new(), bounds }, (bounds.max - bounds.min).norm());
        for [a, b, c] in triangles {
            let Some(normal) = (b - a).cross(&(c - a)).try_normalize(ROUNDING * size * size) else {
                continue;
            };
            let space = HalfSpace::through(&a, normal * normal.dot(&(a - inner)).signum());
            if whole.faces.iter().all(|face| face.space.normal.dot(&space.normal) < 1.0 - ROUNDING)
            {
                whole.add_face(space, None, &bounds);
            }
            if whole.faces.len() > MAX_FACES {
                return None;
            }
        }
        Some(whole)
    }

    fn add_face(&mut self, space: HalfSpace, cut: Option<usize>, bounds: &Bounds) {
        let (middle, size) = ((bounds.min + bounds.max) / 2.0, (bounds.max - bounds.min).norm());
        let (center, [u, v]) = (
            middle - space.normal * space.height(&middle),
            tangents(&space.normal).map(|it| it * size),
        );
        let mut new = Face {
            space,
            corners: vec![center + u + v, center - u + v, center - u - v, center + u - v],
            cut,
        };
        for face in &mut self.faces {
            new.clip(&face.space, ROUNDING * size);
            face.clip(&space, ROUNDING * size);
        }
        self.faces.push(new);
        self.faces.retain(|face| !face.corners.is_empty());
        let empty = Bounds { min: Vec3::repeat(f64::MAX), max: Vec3::repeat(f64::MIN) };
        self.bounds =
            self.corners().fold(empty, |bounds, &at| bounds.joined(&Bounds { min: at, max: at }));
    }

    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    pub fn corners(&self) -> impl Iterator<Item = &Vec3> + Clone {
        self.faces.iter().flat_map(|face| &face.corners)
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The least and the greatest that it reaches along `direction`.
    pub fn span(&self, direction: &Vec3) -> [f64; 2] {
        self.corners()
            .map(|corner| direction.dot(corner))
            .fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
    }

    /// Its least width across any face.
    pub fn thickness(&self) -> f64 {
        self.faces
            .iter()
            .map(|face| face.space.level - self.span(&face.space.normal)[0])
            .fold(f64::MAX, f64::min)
    }

    /// Its part in `space`, if it has one. The new face is marked with `cut`.
    pub fn within(mut self, space: HalfSpace, cut: Option<usize>) -> Option<Self> {
        let ([low, high], bounds) = (self.span(&space.normal), self.bounds);
        let margin = 1e3 * ROUNDING * (bounds.max - bounds.min).norm();
        if high > space.level + margin {
            self.add_face(space, cut, &bounds);
        }
        (low < space.level - margin && self.faces.len() >= 4).then_some(self)
    }

    /// Its part in `other`, if it has one.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let separates = |face: &Face| self.corners().all(|at| face.space.height(at) >= 0.0);
        if other.faces.iter().any(separates) {
            return None;
        }
        other.faces.iter().try_fold(self.clone(), |rest, face| rest.within(face.space, None))
    }

    /// What is outside `void`, which reaches into it, in convex pieces.
    pub fn without(&self, void: &Self) -> Vec<Self> {
        let (mut pieces, mut rest) = (Vec::new(), Some(self.clone()));
        // The plane that leaves most outside goes first, which makes the fewest slivers.
        while let Some(inner) = rest.filter(|_| pieces.len() < void.faces.len()) {
            let beyond =
                |face: &Face| (inner.span(&face.space.normal)[1] - face.space.level, face.space);
            let Some((_, space)) = void.faces.iter().map(beyond).max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            let Some(piece) = inner.clone().within(space.flipped(), None) else { break };
            pieces.push(piece);
            rest = inner.within(space, None);
        }
        pieces
    }

    /// With each edge cut back along its faces by about `width`.
    pub fn chamfered(&self, width: f64) -> Self {
        let mut chamfered = self.clone();
        for (at, first) in self.faces.iter().enumerate().filter(|_| width > 0.0) {
            for second in &self.faces[..at] {
                let mut shared = first
                    .corners
                    .iter()
                    .filter(|corner| second.space.height(corner).abs() < 1e-3 * width);
                let (Some(corner), Some(_)) = (shared.next(), shared.next()) else { continue };
                let normal = (first.space.normal + second.space.normal).normalize();
                let depth = width * normal.cross(&first.space.normal).norm();
                let space = HalfSpace::through(&(corner - normal * depth), normal);
                chamfered = chamfered.clone().within(space, None).unwrap_or(chamfered);
            }
        }
        chamfered
    }

    /// The parts of its faces that lie against `other`.
    pub fn against(&self, other: &Self) -> Vec<Face> {
        let reach = NEAR * (self.bounds.max - self.bounds.min).norm();
        if !self.bounds.grown(reach).overlaps(&other.bounds) {
            return Vec::new();
        }
        let pairs =
            self.faces.iter().flat_map(|own| other.faces.iter().map(move |theirs| (own, theirs)));
        let overlap = |(own, theirs): (&Face, &Face)| {
            let ((area, middle), mut part) = (theirs.measure(), own.clone());
            for [from, to] in theirs.edges() {
                let outward = (to - from).cross(&theirs.space.normal).try_normalize(0.0)?;
                part.clip(
                    &HalfSpace::through(&from, outward * outward.dot(&(from - middle)).signum()),
                    ROUNDING * area.sqrt(),
                );
            }
            let (shared, center) = part.measure();
            let is_near = theirs.space.height(&center).abs() <= NEAR * shared.sqrt();
            (shared > 1e-4 * area.min(own.measure().0) && is_near).then_some(part)
        };
        pairs
            .filter(|(own, theirs)| own.space.normal.dot(&theirs.space.normal) < -FACING)
            .filter_map(overlap)
            .collect()
    }
}
