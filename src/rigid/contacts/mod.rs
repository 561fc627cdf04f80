//! Frictional contacts of bodies: finding them, their rows, and what they remember.

mod footprints;
mod memory;
mod rows;

pub(crate) use footprints::Footprint;
pub(crate) use memory::ContactMemory;

use super::{Body, IgnoredPairs, Motion};
use crate::collision::{FORESIGHT, Footing, GroundTouch, PairFinder, Touch, overlapping_pairs};
use crate::geometry::PlacedShape;
use crate::id::{Arena, Key};
use crate::math::{Bounds, Vec3};
use crate::solver::{BlockId, Problem, Row};
use memory::{Other, Pair, Trace};
use std::f64::consts::PI;
use std::ops::ControlFlow;

/// Contacts are kept this far (m) beyond what the step can close, so resting ones don't flicker.
pub(super) const SKIN: f64 = 2e-3;

const STANDARD_GRAVITY: f64 = 9.81;

/// Contacts between bodies: in any world, and more for each shape. Only shapes that are inside one
/// another have so many, and then their number grows as a square.
const MAX_CONTACTS: [usize; 2] = [250_000, 100];
/// Bounds may overlap this many times as often.
const NEAR_PAIRS: usize = 10;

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
    /// On the small side, since a roller's radius is not known here.
    fn area(&self) -> f64 {
        let GroundTouch { touch, footing, share, .. } = self.touch;
        let overlap = (-touch.gap).max(1e-6);
        share
            * match footing {
                Footing::Flat { area } => area,
                Footing::Roller { length } => 4.0 * length * overlap,
                Footing::Ball { radius } => PI * radius * overlap,
            }
    }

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
    /// Roughly what it stands for of a patch on the ground (m²).
    area: f64,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Surface,
    /// A link on its wheel, where the stiffness given is all the give there is.
    Rim,
    /// As `Rim`, without friction.
    Guide,
}

/// A link's touch on one of its wheels.
pub(super) struct Bearing {
    pub link: Key,
    pub wheel: Key,
    pub feature: u32,
    pub touch: Touch,
    pub stiffness: f64,
    pub kind: Kind,
}

/// A contact's rows in the problem.
struct Posed {
    block: BlockId,
    directions: [Vec3; 3],
    /// The rebound that it earns if it closes in this step.
    rebound: Option<f64>,
    /// Its stiffness, and its damper's time.
    spring: [f64; 2],
}

/// This step's contacts.
#[derive(Default)]
pub(crate) struct Contacts {
    contacts: Vec<Contact>,
    posed: Vec<Posed>,
    shapes: Vec<(Key, u32, PlacedShape, f64)>,
    sorted: Vec<(Bounds, usize)>,
    finder: PairFinder,
    apart: IgnoredPairs,
    has_narrowed: bool,
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.contacts.len()
    }

    /// Whether any step has looked less far ahead than its bodies go.
    pub fn has_narrowed(&self) -> bool {
        self.has_narrowed || self.finder.has_narrowed
    }

    /// The two bodies of each contact that is between bodies.
    pub fn pairs(&self) -> impl Iterator<Item = [Key; 2]> {
        self.contacts
            .iter()
            .filter_map(|Contact { pair, .. }| Some([pair.body, pair.other.body()?]))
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

    /// Starts the step's list with the contacts between bodies. If they are too many, it breaks with
    /// two of those bodies.
    pub fn find_between(
        &mut self,
        bodies: &Arena<Body>,
        ignored: &IgnoredPairs,
        parted: impl Iterator<Item = [Key; 2]>,
        gravity: &Vec3,
        step: f64,
    ) -> ControlFlow<[Key; 2]> {
        self.apart.gather(ignored, parted);
        let mut outcome = ControlFlow::Continue(());
        for share in FORESIGHT {
            outcome = self.find_within(bodies, gravity, share * step);
            if outcome.is_continue() {
                self.has_narrowed |= share < 1.0;
                break;
            }
        }
        outcome
    }

    /// Those that may close within `time`.
    fn find_within(
        &mut self,
        bodies: &Arena<Body>,
        gravity: &Vec3,
        time: f64,
    ) -> ControlFlow<[Key; 2]> {
        let Self { contacts, shapes, sorted, finder, apart, .. } = self;
        contacts.clear();
        shapes.clear();
        sorted.clear();
        for (key, body) in bodies.iter() {
            for (index, shape) in (0..).zip(body.world_shapes()) {
                let margin = Self::margin(body, &shape, gravity, time);
                sorted.push((shape.bounds().grown(margin), shapes.len()));
                shapes.push((key, index, shape, margin));
            }
        }
        let (most, mut near) = (MAX_CONTACTS[0] + MAX_CONTACTS[1] * shapes.len(), 0);
        overlapping_pairs(sorted, |&first, &second| {
            let (mut other, mut own) = (&shapes[first], &shapes[second]);
            near += usize::from(other.0 != own.0);
            if contacts.len() > most || near > NEAR_PAIRS * most {
                return ControlFlow::Break([other.0, own.0]);
            }
            if bodies[own.0].motion != Motion::Dynamic {
                std::mem::swap(&mut other, &mut own);
            }
            let both = [&bodies[own.0], &bodies[other.0]];
            let is_idle = |body: &&Body| body.slumber.is_some() || body.is_fixed();
            // Contacts without a dynamic body are the host's business, or nobody's.
            if both[0].motion != Motion::Dynamic
                || both.iter().all(is_idle)
                || !apart.allow([own.0, other.0], both)
            {
                return ControlFlow::Continue(());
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
                area: 0.0,
                kind: Kind::Surface,
            }));
            ControlFlow::Continue(())
        })
    }

    pub fn add_ground(&mut self, contact: &GroundContact) {
        let other = Other::Ground { ground: contact.ground, feature: contact.touch.feature };
        self.contacts.push(Contact {
            pair: Pair { body: contact.body, shape: contact.shape as u32, other },
            touch: contact.touch.touch,
            stiffness: Some(contact.stiffness()),
            area: contact.area(),
            kind: Kind::Surface,
        });
    }

    pub(super) fn add_bearing(&mut self, bearing: &Bearing) {
        let other = Other::Body { body: bearing.wheel, shape: 0 };
        self.contacts.push(Contact {
            pair: Pair { body: bearing.link, shape: bearing.feature, other },
            touch: bearing.touch,
            stiffness: Some(bearing.stiffness),
            area: 0.0,
            kind: bearing.kind,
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
        step: f64,
    ) {
        memory.keep_sleepers(bodies, step);
        for (Contact { pair, touch, .. }, posed) in self.contacts.iter().zip(&self.posed) {
            let rows = problem.rows_of(posed.block);
            let vector = |part: fn(&Row) -> f64| -> Vec3 {
                rows.iter()
                    .zip(&posed.directions)
                    .map(|(row, direction)| direction * part(row))
                    .sum()
            };
            let impulse = vector(|row| row.impulse);
            pair.exchange(bodies, impulse, &touch.point);
            // A host that fell freely for a step would chatter on a contact that it knew nothing of.
            let bears = rows[0].impulse > 0.0 || touch.gap < 2.0 * STANDARD_GRAVITY * step * step;
            for body in [pair.body].into_iter().chain(pair.other.body()) {
                bodies[body].bear_on_contact(posed.spring, bears, &touch.point);
            }
            bodies[pair.body].drive_belt(&impulse, &-touch.normal);
            pair.other
                .body()
                .into_iter()
                .for_each(|other| bodies[other].drive_belt(&-impulse, &touch.normal));
            let trace = Trace {
                offset: touch.point - bodies[pair.body].origin(),
                force: vector(|row| row.force),
                shear: vector(|row| row.law.load()),
                rebound: posed.rebound.filter(|_| rows[0].impulse > 0.0),
            };
            memory.0.push((*pair, trace));
        }
        memory.0.sort_unstable_by_key(|(pair, _)| *pair);
    }
}
