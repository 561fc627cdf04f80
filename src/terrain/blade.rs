//! A tool's plate where it is now, and coordinates measured from its cutting edge.

use super::tool_def::Plate;
use crate::geometry::PlacedShape;
use crate::heightfield::{Layout, Region};
use crate::math::{Pose, Vec2, Vec3, to_world};

/// An edge steeper than this (as the share of its length that is level) no longer cuts a surface.
pub(super) const LEAST_LEVEL: f64 = 0.25;

/// A place seen from the cutting edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// Along the edge in plan, from its first end (m).
    pub across: f64,
    /// Square to the edge in plan, on the side of the working face (m).
    pub ahead: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Blade {
    start: Vec3,
    /// Along the edge, scaled to a unit length in plan.
    run: Vec3,
    /// Level, and square to the edge.
    pub forward: Vec3,
    /// Of the edge in plan (m).
    pub width: f64,
    /// In the face, away from the edge.
    pub up: Vec3,
    pub normal: Vec3,
    /// Of the face (m).
    pub height: f64,
    /// β: 0 for a plate lying flat behind its edge, π/2 for an upright one.
    pub rake: f64,
    /// Its sine and cosine.
    lean: (f64, f64),
    /// As in [`Plate`].
    pub stray: f64,
}

impl Blade {
    /// `None` while the edge stands on end.
    pub fn new(plate: &Plate, pose: &Pose) -> Option<Self> {
        let [start, end] = plate.edge.map(|point| to_world(pose, &point));
        let width = (end - start).xy().norm();
        if width <= LEAST_LEVEL * (end - start).norm() {
            return None;
        }
        let run = (end - start) / width;
        let forward = run.cross(&Vec3::z());
        let (up, normal) = (pose.rotation * plate.up, pose.rotation * plate.normal);
        let rake = normal.dot(&forward).atan2(-up.dot(&forward));
        Some(Self {
            start,
            run,
            forward,
            width,
            up,
            normal,
            height: plate.height,
            rake,
            lean: rake.sin_cos(),
            stray: plate.stray,
        })
    }

    pub fn lowered(&self, depth: f64) -> Self {
        Self { start: self.start - Vec3::z() * depth, ..*self }
    }

    /// The same plate, with its back as the working face.
    pub fn turned(&self) -> Self {
        Self {
            start: self.edge_at(self.width),
            run: -self.run,
            forward: -self.forward,
            normal: -self.normal,
            rake: std::f64::consts::PI - self.rake,
            lean: (self.lean.0, -self.lean.1),
            ..*self
        }
    }

    #[inline]
    pub fn locate(&self, point: Vec2) -> Place {
        let offset = point - self.start.xy();
        Place { across: offset.dot(&self.run.xy()), ahead: offset.dot(&self.forward.xy()) }
    }

    #[inline]
    pub fn point(&self, place: Place) -> Vec2 {
        (self.edge_at(place.across) + self.forward * place.ahead).xy()
    }

    #[inline]
    pub fn edge_at(&self, across: f64) -> Vec3 {
        self.start + self.run * across
    }

    #[inline]
    pub fn spans(&self, place: Place) -> bool {
        (0.0..self.width).contains(&place.across)
    }

    /// From the cutting edge, in plan (m).
    #[inline]
    pub fn distance(&self, place: Place) -> f64 {
        Vec2::new(place.across - place.across.clamp(0.0, self.width), place.ahead).norm()
    }

    /// How far from the edge, in plan, `shape` cuts soil rather than bears on it: a cell, and the
    /// shape's own thickness if it is at the edge, or a finer grid would lift a plate on its heel.
    pub fn kerf(&self, shape: &PlacedShape, cell: f64) -> f64 {
        let nearest = self.edge_at(self.locate(shape.center().xy()).across.clamp(0.0, self.width));
        cell + self.stray
            + if shape.distance_to(&nearest).0 < cell { shape.thickness() } else { 0.0 }
    }

    /// Of `point` from the plane of the face (m).
    #[inline]
    pub fn clearance(&self, point: &Vec3) -> f64 {
        (point - self.start).dot(&self.normal)
    }

    /// How far behind the edge the face is, at `rise` above it (m).
    #[inline]
    pub fn setback(&self, rise: f64) -> f64 {
        let (sin, cos) = self.lean;
        cos.max(0.0)
            * if rise < self.height * sin { rise.max(0.0) / sin.max(1e-9) } else { self.height }
    }

    /// A normal and two tangents of the plane through the edge whose normal leans forward from
    /// the vertical by `lean`. The first tangent is square to the edge.
    pub fn axes(&self, lean: f64) -> [Vec3; 3] {
        let along = self.run.normalize();
        let (sin, cos) = lean.sin_cos();
        let normal = self.forward * sin + self.forward.cross(&along) * cos;
        [normal, along.cross(&normal), along]
    }

    /// Corners of the strip between two distances `ahead` of the edge, in plan.
    pub fn corners(&self, ahead: [f64; 2]) -> impl Iterator<Item = Vec2> {
        let corner = |across, ahead| self.point(Place { across, ahead });
        [0.0, self.width]
            .into_iter()
            .flat_map(move |across| ahead.map(|ahead| corner(across, ahead)))
    }
}

/// The cells within `margin` of the box around `points`.
pub(super) fn region_around(
    layout: &Layout,
    points: impl Iterator<Item = Vec2>,
    margin: f64,
) -> Region {
    let start = (Vec2::repeat(f64::INFINITY), Vec2::repeat(f64::NEG_INFINITY));
    let (min, max) = points.fold(start, |(min, max), point| (min.inf(&point), max.sup(&point)));
    layout.region_within(min.add_scalar(-margin), max.add_scalar(margin))
}
