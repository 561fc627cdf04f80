//! Where links bear on their wheels, and are held by guides and teeth.

use super::{Track, Wheel, guide_play};
use crate::collision::Touch;
use crate::id::Arena;
use crate::math::{Mat3, Vec3};
use crate::rigid::contacts::{Bearing, Kind, SKIN};
use crate::rigid::{Body, Contacts};
use crate::solver::{BlockId, Law, Problem, Projection, Row};
use serde::{Deserialize, Serialize};

/// A sprocket's hold on its track. One link, in the middle of the wrap, takes the whole drive:
/// two would fight, since a polygon does not turn at one speed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Teeth {
    /// What the tooth's spring carries (N).
    load: f64,
    #[serde(skip)]
    seat: Option<Seat>,
    #[serde(skip)]
    block: Option<BlockId>,
}

impl Teeth {
    pub fn take_solution(&mut self, problem: &Problem) {
        self.load = self.block.map_or(0.0, |block| problem.rows_of(block)[0].law.load());
    }
}

/// Where a link is nearest to a wheel.
#[derive(Clone, Copy, Debug)]
struct Seat {
    link: usize,
    /// On the link's middle line.
    point: Vec3,
    outward: Vec3,
    gap: f64,
}

/// A wheel, in the world.
struct Rim<'a> {
    wheel: &'a Wheel,
    center: Vec3,
    axis: Vec3,
}

impl<'a> Rim<'a> {
    fn new(wheel: &'a Wheel, bodies: &Arena<Body>) -> Self {
        let hub = wheel.hub(bodies);
        Self { wheel, center: hub.translation.vector, axis: hub.rotation * Vec3::y() }
    }

    fn radial(&self, vector: Vec3) -> Vec3 {
        vector - self.axis * self.axis.dot(&vector)
    }
}

impl Track {
    fn guide_height(&self) -> f64 {
        self.def.guide_height.unwrap_or(self.pitch / 2.0)
    }

    /// Of the line along a link that is `aside` of its middle.
    fn seat(
        &self,
        rim: &Rim,
        link: usize,
        (center, axes): &(Vec3, Mat3),
        aside: f64,
    ) -> Option<Seat> {
        let (middle, along) = (center + axes.column(1) * aside, Vec3::from(axes.column(0)));
        let flat = rim.radial(along);
        let reach = (rim.center - middle).dot(&flat) / flat.norm_squared().max(1e-12);
        let point = middle + along * reach.clamp(-self.pitch / 2.0, self.pitch / 2.0);
        let (outward, distance) =
            nalgebra::Unit::try_new_and_get(rim.radial(point - rim.center), 1e-12)?;
        let gap = distance - rim.wheel.radius - self.def.thickness / 2.0;
        Some(Seat { link, point, outward: *outward, gap })
    }

    /// Whether a link with its middle at `center` can be within `margin` of the rim.
    fn is_near(&self, rim: &Rim, center: &Vec3, margin: f64) -> bool {
        let offset = center - rim.center;
        let aside = rim.axis.dot(&offset);
        let reach = rim.wheel.radius + (self.def.thickness + self.pitch) / 2.0 + margin;
        aside.abs() < (rim.wheel.width + self.def.width) / 2.0
            && offset.norm_squared() - aside * aside < reach * reach
    }

    /// Whether every wheel that is within the loop's reach has the links between its sides.
    pub fn is_seated(&self, bodies: &Arena<Body>) -> bool {
        self.wheels.iter().all(|wheel| {
            let rim = Rim::new(wheel, bodies);
            let links = self.links.iter().map(|&key| &bodies[key]);
            let distance = |link: &&Body| rim.radial(link.origin() - rim.center).norm_squared();
            links.min_by(|a, b| distance(a).total_cmp(&distance(b))).is_some_and(|link| {
                let offset =
                    link.pose.rotation.inverse_transform_vector(&(rim.center - link.origin()));
                offset.z > 0.0 && offset.y.abs() < (wheel.width + self.def.width) / 2.0
            })
        })
    }

    /// Adds the links' contacts with the wheels, and finds the link that each sprocket drives.
    pub fn find_contacts(&mut self, contacts: &mut Contacts, bodies: &Arena<Body>, step: f64) {
        self.frames.clear();
        self.frames.extend(self.links.iter().map(|&key| {
            (bodies[key].origin(), bodies[key].pose.rotation.to_rotation_matrix().into_inner())
        }));
        for index in 0..self.wheels.len() {
            let rim = Rim::new(&self.wheels[index], bodies);
            let mut wrap = Vec3::zeros();
            for seat in self.seats(&rim) {
                self.add_contacts(contacts, bodies, &rim, &seat, step);
                wrap += seat.outward * (self.guide_height() - seat.gap).max(0.0);
            }
            if rim.wheel.teeth.is_some() {
                let engaged = self.seats(&rim).filter(|seat| seat.gap < self.guide_height());
                let seat =
                    engaged.max_by(|a, b| a.outward.dot(&wrap).total_cmp(&b.outward.dot(&wrap)));
                self.wheels[index].teeth.iter_mut().for_each(|teeth| teeth.seat = seat);
            }
        }
    }

    fn seats(&self, rim: &Rim) -> impl Iterator<Item = Seat> {
        let near = self.frames.iter().enumerate();
        near.filter(|(_, frame)| self.is_near(rim, &frame.0, self.guide_height().max(self.pitch)))
            .filter_map(|(link, frame)| self.seat(rim, link, frame, 0.0))
    }

    fn add_contacts(
        &self,
        contacts: &mut Contacts,
        bodies: &Arena<Body>,
        rim: &Rim,
        seat: &Seat,
        step: f64,
    ) {
        let (link, wheel) = (self.links[seat.link], rim.wheel.body);
        let relative =
            bodies[link].velocity_at(&seat.point) - bodies[wheel].velocity_at(&seat.point);
        let turning = (bodies[link].twist.angular - bodies[wheel].twist.angular).norm();
        let margin = (relative.norm() + turning * self.pitch / 2.0) * step + SKIN;
        let stiffness = self.def.stiffnesses(self.pitch)[1];
        let half = rim.wheel.width.min(self.def.width) / 2.0;
        let bearing = |feature, touch, kind| Bearing {
            link,
            wheel,
            feature,
            touch,
            stiffness: stiffness / 2.0,
            kind,
        };
        for (feature, aside) in
            [(0, -half), (1, half)].into_iter().filter(|_| seat.gap < margin + half / 4.0)
        {
            let edge = self.seat(rim, seat.link, &self.frames[seat.link], aside);
            if let Some(Seat { point, outward, gap, .. }) = edge.filter(|edge| edge.gap < margin) {
                let point = point - outward * (self.def.thickness / 2.0);
                contacts.add_bearing(&bearing(
                    feature,
                    Touch { point, normal: outward, gap },
                    Kind::Rim,
                ));
            }
        }
        let aside = rim.axis.dot(&(seat.point - rim.center));
        let gap = guide_play(&self.def) - aside.abs();
        if seat.gap < self.guide_height() && gap < rim.axis.dot(&relative).abs() * step + SKIN {
            let touch = Touch { point: seat.point, normal: rim.axis * -aside.signum(), gap };
            contacts.add_bearing(&bearing(2, touch, Kind::Guide));
        }
    }

    pub(super) fn add_teeth(&mut self, problem: &mut Problem, bodies: &Arena<Body>, step: f64) {
        let stiffness = self.def.stiffnesses(self.pitch)[1];
        for wheel in &mut self.wheels {
            let Some(teeth) = &mut wheel.teeth else { continue };
            teeth.block = teeth.seat.map(|seat| {
                let along = Vec3::from(self.frames[seat.link].1.column(0));
                let (link, _) = bodies[self.links[seat.link]].side(&seat.point, [along]);
                let (sprocket, [rate]) = bodies[wheel.body].side(&seat.point, [-along]);
                let law = Law::Spring { load: teeth.load, stiffness, damping_time: step };
                problem.add_block(
                    [Row::new(law, rate, teeth.load)],
                    Projection::Box,
                    link.into_iter().chain(sprocket),
                )
            });
        }
    }
}
