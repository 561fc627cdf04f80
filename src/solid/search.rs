//! Finding the particles that touch bodies, or the floor under a free solid.

use super::Solid;
use super::contact::{Contact, Other, Touch};
use super::lattice::{Place, places_in};
use super::touch::{CROWN, Meeting};
use crate::id::{Arena, Key};
use crate::math::{Bounds, Vec3, to_world};
use crate::rigid::{Body, Contacts};

/// Contacts are kept this many spacings beyond what the step is expected to close.
const SKIN: f64 = 0.02;

/// The ground under a free solid.
pub(crate) struct Floor {
    pub gap: f64,
    pub normal: Vec3,
    pub friction: f64,
}

impl Solid {
    /// Finds the step's contacts, and wakes the soil that they load. `surround` is the modulus of
    /// the terrain that it is set into.
    pub fn find_contacts(
        &mut self,
        bodies: &Arena<Body>,
        floor: impl Fn(&Vec3) -> Option<Floor>,
        surround: Option<f64>,
        step: f64,
    ) {
        self.work.rows.surround = surround;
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
        let reach = (CROWN + SKIN) * self.lattice.least_pitch();
        let wander = self.awake.top_speed * step * 1.5;
        let (whole, is_fixed) = (self.whole_bounds(), body.is_fixed());
        for (index, shape) in (0..).zip(body.world_shapes()) {
            let travel = Contacts::margin(body, &shape, &self.gravity, step);
            let visitor = self.visitor(body, &shape);
            let bounds = visitor.shape.bounds().grown(travel + wander + reach);
            if !bounds.overlaps(&whole) {
                continue;
            }
            self.particles_within(&bounds, is_fixed, |place, position| {
                let slot = self.lattice.slot(place);
                if is_fixed && self.work.activity.freedoms.vector(slot) == Vec3::zeros() {
                    return;
                }
                let velocity = self.particles.velocities.vector(slot);
                let range = travel + velocity.norm() * step * 1.5 + reach;
                visitor.shape.walls_near(position, range, |facing, distance, outward| {
                    let Meeting { point, normal, gap } =
                        self.meet(&visitor, place, (distance, outward), step);
                    let point = to_world(&self.pose, &point);
                    let theirs =
                        self.pose.rotation.inverse_transform_vector(&body.velocity_at(&point));
                    if gap < self.margin(&(velocity - theirs), &normal, step) {
                        let touch = Touch {
                            point,
                            normal,
                            gap,
                            is_within: distance < 0.0,
                            friction: body.friction * self.grip(place, &normal),
                        };
                        found.push(Contact::new(
                            slot,
                            Other::Body { body: key, shape: index, facing },
                            touch,
                        ));
                    }
                });
            });
        }
    }

    fn particles_within(
        &self,
        bounds: &Bounds,
        awake_only: bool,
        mut found: impl FnMut(Place, &Vec3),
    ) {
        let [least, most] = self.awake.reach;
        let spans = [0, 1].map(|axis| {
            self.lattice.axes[axis]
                .within(bounds.min[axis] - most[axis], bounds.max[axis] - least[axis])
        });
        for tile in self
            .lattice
            .tiles_over(spans.clone())
            .filter(|&tile| !awake_only || self.awake.holds(tile))
        {
            let own = self.lattice.tile_span(tile);
            let [xs, ys] = [0, 1].map(|axis| {
                own[axis].start.max(spans[axis].start)..own[axis].end.min(spans[axis].end)
            });
            let levels = self.level_bounds(tile).iter().enumerate();
            for (z, _) in levels.filter(|(_, level)| level.overlaps(bounds)) {
                places_in([xs.clone(), ys.clone(), z..z + 1]).for_each(|place| {
                    let position = self.position(place);
                    if bounds.overlaps(&Bounds { min: position, max: position }) {
                        found(place, &position);
                    }
                });
            }
        }
    }

    /// How near a wall must be to matter, to a particle with that `velocity` against it.
    fn margin(&self, velocity: &Vec3, normal: &Vec3, step: f64) -> f64 {
        let closing = (-velocity.dot(normal)).max(0.0) * 1.25 + velocity.norm() * 0.25;
        (closing + self.gravity.norm() * step) * step + SKIN * self.lattice.least_pitch()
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
                let touch = Touch { point, normal, gap, is_within: false, friction };
                found.push(Contact::new(slot, Other::Floor, touch));
            }
        }
    }
}
