//! Frictional contacts of bodies: finding them, their rows, and what they remember.

use super::{Body, Joint, Motion};
use crate::collision::{Footing, GroundTouch, PairFinder, Touch, overlapping_pairs};
use crate::geometry::PlacedShape;
use crate::id::{Arena, Key};
use crate::math::{Bounds, Vec3, tangents};
use crate::solver::{BlockId, Law, Problem, Projection, Row};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// Between two bodies (m/N): a steel-like contact, which also shares load among redundant points.
const COMPLIANCE: f64 = 1e-9;
/// Contacts are kept this far (m) beyond what the step can close, so resting ones don't flicker.
pub(super) const SKIN: f64 = 2e-3;

/// What a body touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Other {
    Body { body: Key, shape: u32 },
    Ground { ground: Key, feature: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Pair {
    body: Key,
    shape: u32,
    other: Other,
}

/// What one step leaves for the next.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Trace {
    /// From the body's origin; tells apart the points of one pair.
    offset: Vec3,
    force: Vec3,
    /// The shear that elastic ground holds.
    shear: Vec3,
    /// The body landed in that step, and leaves at this speed in the next.
    rebound: Option<f64>,
}

/// The contacts' part of a world's state, sorted by pair.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ContactMemory(Vec<(Pair, Trace)>);

impl ContactMemory {
    fn recall(&self, pair: &Pair, offset: &Vec3) -> Trace {
        let first = self.0.partition_point(|(other, _)| other < pair);
        let same = self.0[first..].iter().take_while(|(other, _)| other == pair);
        let distance = |trace: &Trace| (trace.offset - offset).norm_squared();
        same.map(|(_, trace)| *trace)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or_default()
    }

    pub fn forget(&mut self, body: Key) {
        let involves = |other| matches!(other, Other::Body { body: key, .. } if key == body);
        self.0.retain(|(pair, _)| pair.body != body && !involves(pair.other));
    }
}

/// A shape's touch on elastic ground.
pub(crate) struct GroundContact {
    pub body: Key,
    pub shape: usize,
    pub ground: Key,
    pub touch: GroundTouch,
    /// E / (1 − ν²) of the soil (Pa).
    pub modulus: f64,
}

impl GroundContact {
    /// The secant stiffness (N/m) of a half-space under the footing (Johnson, Contact Mechanics).
    fn stiffness(&self) -> f64 {
        let GroundTouch { touch, footing, share, .. } = self.touch;
        let length = match footing {
            Footing::Flat { area } => 2.0 * (area / PI).sqrt(),
            Footing::Roller { length } => PI / 4.0 * length,
            Footing::Ball { radius } => {
                4.0 / 3.0 * (radius * touch.gap.min(-1e-3 * radius).abs()).sqrt()
            }
        };
        self.modulus * length * share
    }
}

struct Contact {
    pair: Pair,
    /// Its normal pushes `pair.body`.
    touch: Touch,
    /// Of elastic ground or a track's wheel; none between other bodies.
    stiffness: Option<f64>,
    /// Of a link on its wheel, where that is all the give there is.
    is_bearing: bool,
    has_friction: bool,
}

/// A link's touch on one of its wheels.
pub(super) struct Bearing {
    pub link: Key,
    pub wheel: Key,
    pub feature: u32,
    pub touch: Touch,
    pub stiffness: f64,
    pub has_friction: bool,
}

/// A contact's rows in the problem.
struct Posed {
    block: BlockId,
    directions: [Vec3; 3],
    /// The rebound that it earns if it closes in this step.
    rebound: Option<f64>,
}

/// This step's contacts.
#[derive(Default)]
pub(crate) struct Contacts {
    contacts: Vec<Contact>,
    posed: Vec<Posed>,
    shapes: Vec<(Key, u32, PlacedShape, f64)>,
    sorted: Vec<(Bounds, usize)>,
    finder: PairFinder,
    /// The pairs of bodies that a joint keeps from touching, sorted.
    apart: Vec<[Key; 2]>,
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.contacts.len()
    }

    /// How near to `shape` (in the world) something must be to matter in this step.
    pub fn margin(body: &Body, shape: &PlacedShape, gravity: &Vec3, step: f64) -> f64 {
        let bounds = shape.bounds();
        let turning = match shape.shape {
            crate::geometry::Shape::Sphere { .. } => 0.0,
            _ => body.twist.angular.norm() * (bounds.max - bounds.min).norm() / 2.0,
        };
        let falling = if body.mass.is_some() { gravity.norm() * step } else { 0.0 };
        (body.velocity_at(&shape.center()).norm() + turning + falling) * step + SKIN / 2.0
    }

    /// Starts the step's list with the contacts between bodies.
    pub fn find_between(
        &mut self,
        bodies: &Arena<Body>,
        joints: &Arena<Joint>,
        gravity: &Vec3,
        step: f64,
    ) {
        let Self { contacts, shapes, sorted, finder, apart, .. } = self;
        let ordered = |a: Key, b: Key| [a.min(b), a.max(b)];
        apart.clear();
        let parting = joints.values().filter(|joint| !joint.def.collide);
        apart.extend(parting.filter_map(|joint| Some(ordered(joint.first?, joint.second))));
        apart.sort_unstable();
        contacts.clear();
        shapes.clear();
        sorted.clear();
        for (key, body) in bodies.iter() {
            for (index, shape) in (0..).zip(body.world_shapes()) {
                let margin = Self::margin(body, &shape, gravity, step);
                sorted.push((shape.bounds().grown(margin), shapes.len()));
                shapes.push((key, index, shape, margin));
            }
        }
        overlapping_pairs(sorted, |&first, &second| {
            let (mut other, mut own) = (&shapes[first], &shapes[second]);
            if bodies[own.0].motion != Motion::Dynamic {
                std::mem::swap(&mut other, &mut own);
            }
            // Contacts without a dynamic body are the host's business, or nobody's.
            if own.0 == other.0 || bodies[own.0].motion != Motion::Dynamic {
                return;
            }
            let track = bodies[own.0].track;
            if track.is_some() && track == bodies[other.0].track {
                return;
            }
            if apart.binary_search(&ordered(own.0, other.0)).is_ok() {
                return;
            }
            let pair = Pair {
                body: own.0,
                shape: own.1,
                other: Other::Body { body: other.0, shape: other.1 },
            };
            let touches = finder.touches(&other.2, &own.2, own.3 + other.3);
            contacts.extend(touches.iter().map(|&touch| Contact {
                pair,
                touch,
                stiffness: None,
                is_bearing: false,
                has_friction: true,
            }));
        });
    }

    pub fn add_ground(&mut self, contact: &GroundContact) {
        let other = Other::Ground { ground: contact.ground, feature: contact.touch.feature };
        self.contacts.push(Contact {
            pair: Pair { body: contact.body, shape: contact.shape as u32, other },
            touch: contact.touch.touch,
            stiffness: Some(contact.stiffness()),
            is_bearing: false,
            has_friction: true,
        });
    }

    pub(super) fn add_bearing(&mut self, bearing: &Bearing) {
        let other = Other::Body { body: bearing.wheel, shape: 0 };
        self.contacts.push(Contact {
            pair: Pair { body: bearing.link, shape: bearing.feature, other },
            touch: bearing.touch,
            stiffness: Some(bearing.stiffness),
            is_bearing: true,
            has_friction: bearing.has_friction,
        });
    }

    pub fn add_rows(
        &mut self,
        problem: &mut Problem,
        bodies: &Arena<Body>,
        memory: &ContactMemory,
        impact_speed: f64,
        step: f64,
    ) {
        // The broad phase's order changes as bodies move; the solver's pattern should not.
        self.contacts.sort_unstable_by(|a, b| {
            let place = |contact: &Contact| contact.touch.point.map(f64::to_bits).data.0;
            a.pair.cmp(&b.pair).then_with(|| place(a).cmp(&place(b)))
        });
        self.posed.clear();
        self.posed.extend(self.contacts.iter().map(|contact| {
            let offset = contact.touch.point - bodies[contact.pair.body].origin();
            contact.pose(
                problem,
                bodies,
                &memory.recall(&contact.pair, &offset),
                impact_speed,
                step,
            )
        }));
    }

    /// Gives the bodies their impulses, and remembers what the next step needs.
    pub fn take_solution(
        &self,
        problem: &Problem,
        bodies: &mut Arena<Body>,
        memory: &mut ContactMemory,
    ) {
        memory.0.clear();
        for (Contact { pair, touch, .. }, posed) in self.contacts.iter().zip(&self.posed) {
            let rows = problem.rows_of(posed.block);
            let vector = |part: fn(&Row) -> f64| -> Vec3 {
                rows.iter()
                    .zip(&posed.directions)
                    .map(|(row, direction)| direction * part(row))
                    .sum()
            };
            let impulse = vector(|row| row.impulse);
            bodies[pair.body].receive(impulse, &touch.point);
            if let Other::Body { body, .. } = pair.other {
                bodies[body].receive(-impulse, &touch.point);
            }
            let trace = Trace {
                offset: touch.point - bodies[pair.body].origin(),
                force: vector(|row| row.force),
                shear: vector(|row| row.law.load()),
                rebound: posed.rebound.filter(|_| rows[0].impulse > 0.0),
            };
            memory.0.push((*pair, trace));
        }
    }
}

impl Contact {
    fn pose(
        &self,
        problem: &mut Problem,
        bodies: &Arena<Body>,
        trace: &Trace,
        impact_speed: f64,
        step: f64,
    ) -> Posed {
        let Touch { point, normal, gap } = self.touch;
        let body = &bodies[self.pair.body];
        let other = match self.pair.other {
            Other::Body { body, .. } => Some(&bodies[body]),
            Other::Ground { .. } => None,
        };
        let [along, across] = tangents(&normal);
        let directions = [normal, along, across];
        let (link, rates) = body.side(&point, directions);
        let (other_link, other_rates) = other
            .map_or((None, [0.0; 3]), |other| other.side(&point, directions.map(|axis| -axis)));
        let own = body.compliance + other.map_or(0.0, |other| other.compliance);
        let give = self.stiffness.map_or(0.0, f64::recip) + if self.is_bearing { 0.0 } else { own };
        let mut rows = [0, 1, 2].map(|row| {
            let law = match (row, (give > 0.0).then(|| 1.0 / give)) {
                (0, stiffness) => Law::Position {
                    violation: gap,
                    compliance: stiffness.map_or(COMPLIANCE, f64::recip),
                },
                (_, None) => Law::Velocity { compliance: 0.0 },
                (_, Some(stiffness)) => Law::Spring {
                    load: trace.shear.dot(&directions[row]),
                    stiffness,
                    damping_time: step,
                },
            };
            Row::new(law, rates[row] + other_rates[row], trace.force.dot(&directions[row]))
        });
        rows[0].bounds = Row::ONE_SIDED;
        rows[0].force = rows[0].force.max(0.0);

        let restitution =
            other.map_or(body.restitution, |other| body.restitution.max(other.restitution));
        let mut rebound = None;
        if restitution > 0.0 {
            let closing = |of: &dyn Fn(&Body) -> Vec3| {
                normal.dot(&(other.map(of).unwrap_or_default() - of(body)))
            };
            let speed = closing(&|body| body.velocity_at(&point));
            let acceleration = closing(&|body| body.free_acceleration(problem));
            let leaving = (speed > impact_speed)
                .then(|| rebound_speed(restitution, speed, acceleration, gap, step));
            if trace.rebound.is_some() || gap <= 0.0 {
                rows[0].rebound = trace.rebound.or(leaving);
            } else {
                rebound = leaving;
            }
        }

        let friction = other.map_or(body.friction, |other| (body.friction * other.friction).sqrt());
        let friction = if self.has_friction { friction } else { 0.0 };
        let cone = Projection::Cone { friction, cohesion: 0.0, always_direct: false };
        let block = problem.add_block(rows, cone, link.into_iter().chain(other_link));
        Posed { block, directions, rebound }
    }
}

/// Newton's law for a body that is `gap` away, closing at `speed` and `acceleration`.
///
/// The stepper's velocities are half a step older than its positions, on the way in and out.
fn rebound_speed(restitution: f64, speed: f64, acceleration: f64, gap: f64, step: f64) -> f64 {
    let lag = acceleration * step / 2.0;
    let arriving = ((speed + lag).powi(2) + 2.0 * acceleration * gap).max(0.0).sqrt();
    (restitution * arriving + lag).max(0.0)
}
