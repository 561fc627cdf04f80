//! Wrapping a chain round circles, in their plane.

use crate::math::Vec2;
use std::f64::consts::TAU;

/// Angles (rad) nearer than this are one: rollers in a line take over from each other at once.
const SAME_ANGLE: f64 = 1e-7;
/// Rounds of nudging that make every link the same length and keep it off the circles.
const NUDGES: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub center: Vec2,
    pub radius: f64,
}

impl Circle {
    /// How far round it one link of length `pitch` reaches (rad), touching at its middle.
    pub fn link_angle(&self, pitch: f64) -> f64 {
        2.0 * (pitch / (2.0 * self.radius)).atan()
    }

    fn point(&self, angle: f64) -> Vec2 {
        self.center + direction(angle) * self.radius
    }
}

fn direction(angle: f64) -> Vec2 {
    Vec2::new(angle.cos(), angle.sin())
}

/// Where a taut string lies on one circle: the angles of the outward normal at each end.
struct Arc {
    circle: Circle,
    angles: [f64; 2],
}

/// A taut string round some circles, anticlockwise. After each arc it runs straight to the next.
pub(super) struct Outline(Vec<Arc>);

impl Outline {
    pub fn around(circles: &[Circle]) -> Self {
        // Any angle will do that no run is likely to face.
        let (start, mut arcs) = (1.0, Vec::new());
        let reach = |circle: &&Circle| circle.center.dot(&direction(start)) + circle.radius;
        let mut on = circles.iter().max_by(|a, b| reach(a).total_cmp(&reach(b)));
        let mut angle = start;
        // A hull of n circles has at most 2n − 1 arcs, and here one of them is in two parts.
        while let Some(&circle) = on.filter(|_| arcs.len() < 2 * circles.len()) {
            let takeovers = circles.iter().filter_map(|other| {
                let apart = other.center - circle.center;
                let cosine = (circle.radius - other.radius) / apart.norm();
                let at = apart.y.atan2(apart.x) - cosine.acos();
                let turn = (at - angle + SAME_ANGLE).rem_euclid(TAU) - SAME_ANGLE;
                (cosine.abs() < 1.0).then_some((angle + turn.max(0.0), other))
            });
            let next =
                takeovers.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|next| next.0 < start + TAU);
            let end = next.map_or(start + TAU, |next| next.0);
            arcs.push(Arc { circle, angles: [angle, end] });
            (on, angle) = (next.map(|next| next.1), end);
        }
        Self(arcs)
    }

    /// Each arc, with the chain on it and the straight run that follows.
    fn parts(&self, pitch: f64) -> impl Iterator<Item = (&Arc, f64, Vec2)> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(move |(arc, next)| {
            let [from, to] = arc.angles;
            let wrapped =
                if pitch > 0.0 { pitch / arc.circle.link_angle(pitch) } else { arc.circle.radius };
            (arc, (to - from) * wrapped, next.circle.point(to) - arc.circle.point(to))
        })
    }

    /// Of a chain round it, with links of length `pitch`.
    pub fn length(&self, pitch: f64) -> f64 {
        self.parts(pitch).map(|(_, wrapped, run)| wrapped + run.norm()).sum()
    }

    /// The length of a link, if `links` of them go round.
    pub fn pitch(&self, links: usize) -> f64 {
        (0..20).fold(0.0, |pitch, _| self.length(pitch) / links as f64)
    }

    /// The least radius of those that the chain turns on by more than half a radian.
    pub fn tightest(&self) -> f64 {
        let turning = self.0.iter().filter(|arc| arc.angles[1] - arc.angles[0] > 0.5);
        turning.map(|arc| arc.circle.radius).fold(f64::INFINITY, f64::min)
    }

    /// The pins of a taut chain of `links`.
    pub fn pins(&self, links: usize) -> Vec<Vec2> {
        let pitch = self.pitch(links);
        let (mut pins, mut passed) = (Vec::with_capacity(links), 0.0);
        for (arc, wrapped, run) in self.parts(pitch) {
            let [from, to] = arc.angles;
            let corners = Circle { radius: arc.circle.radius.hypot(pitch / 2.0), ..arc.circle };
            while pins.len() < links {
                let along = pins.len() as f64 * pitch - passed;
                pins.push(match along {
                    _ if along < wrapped => corners.point(from + (to - from) * along / wrapped),
                    _ if along < wrapped + run.norm() => {
                        arc.circle.point(to) + run * ((along - wrapped) / run.norm())
                    }
                    _ => break,
                });
            }
            passed += wrapped + run.norm();
        }
        (0..NUDGES).for_each(|_| self.nudge(&mut pins, pitch));
        pins
    }

    fn nudge(&self, pins: &mut [Vec2], pitch: f64) {
        for first in 0..pins.len() {
            let second = (first + 1) % pins.len();
            let link = pins[second] - pins[first];
            let slack = link * (0.5 - 0.5 * pitch / link.norm());
            (pins[first], pins[second]) = (pins[first] + slack, pins[second] - slack);
            for Arc { circle, .. } in &self.0 {
                let share = ((circle.center - pins[first]).dot(&link) / link.norm_squared())
                    .clamp(0.0, 1.0);
                let outward = pins[first].lerp(&pins[second], share) - circle.center;
                let depth = circle.radius / outward.norm() - 1.0;
                if depth > 0.0 {
                    pins[first] += outward * (depth * (1.0 - share));
                    pins[second] += outward * (depth * share);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    fn circle(x: f64, y: f64, radius: f64) -> Circle {
        Circle { center: Vec2::new(x, y), radius }
    }

    #[test]
    fn a_fine_chain_is_as_long_as_an_open_belt() {
        // Rollers on the lower run, and one inside, change nothing.
        let rollers = [circle(1.0, -0.4, 0.1), circle(2.0, -0.4, 0.1), circle(1.5, 0.0, 0.1)];
        let wheels = [circle(0.0, 0.0, 0.5), circle(3.0, -0.3, 0.2)];
        let (apart, step) = (3.0_f64.hypot(0.3), 0.3);
        let belt = 2.0 * (apart * apart - step * step).sqrt()
            + PI * 0.7
            + 2.0 * step * (step / apart).asin();
        let outline = Outline::around(&[&rollers[..], &wheels[..]].concat());
        assert!((outline.pitch(5000) * 5000.0 / belt - 1.0).abs() < 1e-6);
        assert_eq!(outline.pins(40).len(), 40);
    }
}
