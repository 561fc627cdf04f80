//! Finding the particles that touch bodies, or the floor under a free solid.
//!
//! A particle on the surface meets a shape as a point, so a footing is no wider than it is. A shape
//! that could slip between particles meets a ball instead, sunk so that its top is the particle.

use super::Solid;
use super::contact::{Contact, Other};
use super::lattice::{Place, places_in};
use super::material::Cell;
use super::tensor::{adjugate, to_mat3};
use crate::geometry::{PlacedShape, Shape};
use crate::id::{Arena, Key};
use crate::math::{Bounds, Vec3, to_world};
use crate::rigid::{Body, Contacts};

/// The radius of the sunken balls, in spacings. A point sinks 0.29 of that between four of them.
const BALL: f64 = 1.0;
/// Only the top of a ball is surface, out to this cosine.
const CROWN: f64 = 0.7;
/// The radius of particles inside, in spacings. They hold what is buried.
const GRAIN: f64 = 0.45;
/// Contacts are kept this many spacings beyond what the step is expected to close.
const SKIN: f64 = 0.02;

/// The ground under a free solid.
pub(crate) struct Floor {
    pub gap: f64,
    pub normal: Vec3,
    pub friction: f64,
}

/// A body's shape, along the solid's axes.
struct Visitor<'a> {
    key: Key,
    body: &'a Body,
    index: u32,
    shape: PlacedShape,
    /// How far it can move in the step.
    travel: f64,
    /// The velocity of its centre, if it is round.
    rolling: Option<Vec3>,
}

impl Solid {
    /// Finds the step's contacts, and wakes the soil that they load.
    pub fn find_contacts(
        &mut self,
        bodies: &Arena<Body>,
        floor: impl Fn(&Vec3) -> Option<Floor>,
        step: f64,
    ) {
        self.raise_surcharges(step);
        self.follow_tiles();
        let mut found = std::mem::take(&mut self.work.rows.spare);
        found.clear();
        let touchable = || bodies.iter().filter(|(_, body)| !body.filter.ignore_soil);
        for (key, body) in touchable().filter(|(_, body)| !body.is_fixed()) {
            let first = found.len();
            self.touch_body(key, body, step, &mut found);
            let places = found[first..].iter().map(|contact| self.lattice.place(contact.slot));
            let spans = places.map(|[x, y, _]| [x..x + 1, y..y + 1]).reduce(|a, b| {
                [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
            });
            spans.into_iter().for_each(|spans| self.awake.disturb(&self.lattice, spans));
        }
        self.follow_tiles();
        if !self.awake.is_empty() {
            for (key, body) in touchable().filter(|(_, body)| body.is_fixed()) {
                self.touch_body(key, body, step, &mut found);
            }
        }
        if !self.is_ground() {
            self.touch_floor(floor, step, &mut found);
        }
        self.adopt(found, step);
    }

    fn touch_body(&self, key: Key, body: &Body, step: f64, found: &mut Vec<Contact>) {
        let (to_own, pitch) = (self.pose.inverse() * body.pose, self.lattice.least_pitch());
        let [least, most] = self.awake.reach;
        let wander = self.awake.top_speed * step * 1.5;
        for (index, shape) in (0..).zip(&body.shapes) {
            let placed = shape.moved_by(&body.pose);
            let travel = Contacts::margin(body, &placed, &self.gravity, step);
            let is_round = matches!(
                shape.shape,
                Shape::Sphere { .. } | Shape::Capsule { .. } | Shape::Cylinder { .. }
            );
            let rolling = is_round.then(|| {
                self.pose.rotation.inverse_transform_vector(&body.velocity_at(&placed.center()))
            });
            let visitor =
                Visitor { key, body, index, shape: shape.moved_by(&to_own), travel, rolling };
            let bounds = visitor.shape.bounds().grown(travel + wander + (CROWN + SKIN) * pitch);
            let spans = [0, 1].map(|axis| {
                self.lattice.axes[axis]
                    .within(bounds.min[axis] - most[axis], bounds.max[axis] - least[axis])
            });
            for tile in self.lattice.tiles_over(spans.clone()) {
                if body.is_fixed() && !self.awake.holds(tile) {
                    continue;
                }
                let own = self.lattice.tile_span(tile);
                let [xs, ys] = [0, 1].map(|axis| {
                    own[axis].start.max(spans[axis].start)..own[axis].end.min(spans[axis].end)
                });
                let levels = self.level_bounds(tile).iter().enumerate();
                for (z, _) in levels.filter(|(_, level)| level.overlaps(&bounds)) {
                    for place in places_in([xs.clone(), ys.clone(), z..z + 1]) {
                        let position = self.position(place);
                        if bounds.overlaps(&Bounds { min: position, max: position }) {
                            self.touch(&visitor, place, &position, step, found);
                        }
                    }
                }
            }
        }
    }

    fn touch(
        &self,
        visitor: &Visitor,
        place: Place,
        position: &Vec3,
        step: f64,
        found: &mut Vec<Contact>,
    ) {
        let (slot, pitch) = (self.lattice.slot(place), self.lattice.least_pitch());
        if visitor.body.is_fixed() && self.work.activity.freedoms.vector(slot) == Vec3::zeros() {
            return;
        }
        let velocity = self.particles.velocities.vector(slot);
        let is_inside = self.lattice.faces(place).next().is_none();
        let range = visitor.travel + velocity.norm() * step * 1.5 + (CROWN + SKIN) * pitch;
        visitor.shape.walls_near(position, range, |facing, distance, outward| {
            let (mut center, mut radius) = (*position, if is_inside { GRAIN * pitch } else { 0.0 });
            let mut nearest = (distance, outward);
            let ball = self.ball(visitor, place, position, &outward).filter(|_| distance > -pitch);
            if let Some((sunk, size, up)) = ball {
                let met = visitor.shape.distance_to(&sunk);
                if -met.1.dot(&up) > CROWN {
                    (center, radius, nearest) = (sunk, size, met);
                }
            }
            // The normal holds through the step. That of its start would brake a rolling wheel.
            let mut slide = Vec3::zeros();
            if let Some(theirs) = visitor.rolling {
                let shift = (velocity - theirs) * (step / 2.0);
                slide = (shift - nearest.1 * shift.dot(&nearest.1)).cap_magnitude(pitch);
                nearest = visitor.shape.distance_to(&(center + slide));
            }
            let (normal, point) = (nearest.1, center + slide - nearest.1 * nearest.0);
            let gap = nearest.0 - normal.dot(&slide) - radius;
            let point = to_world(&self.pose, &point);
            let theirs =
                self.pose.rotation.inverse_transform_vector(&visitor.body.velocity_at(&point));
            if gap < self.margin(&(velocity - theirs), &normal, step) {
                let other = Other::Body { body: visitor.key, shape: visitor.index, facing };
                let friction = visitor.body.friction;
                found.push(Contact::new(slot, other, point, normal, gap, distance < 0.0, friction));
            }
        });
    }

    /// How near a wall must be to matter, to a particle with that `velocity` against it.
    fn margin(&self, velocity: &Vec3, normal: &Vec3, step: f64) -> f64 {
        let closing = (-velocity.dot(normal)).max(0.0) * 1.25 + velocity.norm() * 0.25;
        (closing + self.gravity.norm() * step) * step + SKIN * self.lattice.least_pitch()
    }

    /// The centre, the radius and the surface's normal of the ball that stands for a particle.
    fn ball(
        &self,
        visitor: &Visitor,
        place: Place,
        position: &Vec3,
        outward: &Vec3,
    ) -> Option<(Vec3, f64, Vec3)> {
        let mut faces = self.lattice.faces(place).peekable();
        faces.peek()?;
        // In ground the ball keeps its place beside the particle, so that contact does no false work.
        let shape = if self.is_ground() {
            super::tensor::from_mat3(&self.first_shape([place[0], place[1]]))
        } else {
            Cell::from_parts(self.particles.cells.get(self.lattice.slot(place))).deformation
        };
        let turn = to_mat3(&adjugate(&shape)).transpose();
        let normals = faces.filter_map(|face| (turn * face).try_normalize(1e-6));
        let up = normals.min_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward)))?;
        let pitch = self.lattice.least_pitch();
        let radius = BALL * (2.0 * pitch - width(&visitor.shape, &up)).min(pitch);
        (radius > 0.0).then(|| (position - up * radius, radius, up))
    }

    fn touch_floor(
        &self,
        floor: impl Fn(&Vec3) -> Option<Floor>,
        step: f64,
        found: &mut Vec<Contact>,
    ) {
        for place in
            self.lattice.places().filter(|&place| self.lattice.faces(place).next().is_some())
        {
            let (slot, point) =
                (self.lattice.slot(place), to_world(&self.pose, &self.position(place)));
            let Some(Floor { gap, normal, friction }) = floor(&point) else { continue };
            let normal = self.pose.rotation.inverse_transform_vector(&normal);
            if gap < self.margin(&self.particles.velocities.vector(slot), &normal, step) {
                found.push(Contact::new(slot, Other::Floor, point, normal, gap, false, friction));
            }
        }
    }
}

/// The least width of a shape's shadow on a surface. A hull or a mesh may be sharp anywhere.
fn width(shape: &PlacedShape, normal: &Vec3) -> f64 {
    let Shape::Box { size } = shape.shape else {
        return if shape.shape.triangulated().is_some() { 0.0 } else { shape.thickness() };
    };
    let normal = shape.pose.rotation.inverse_transform_vector(normal);
    let across = (0..3).filter_map(|axis| Vec3::ith(axis, 1.0).cross(&normal).try_normalize(1e-6));
    across.map(|across| across.abs().dot(&Vec3::from(size))).fold(f64::MAX, f64::min)
}
