//! The rows between particles and bodies, and what they remember.

use super::Solid;
use crate::id::{Arena, Key};
use crate::math::{Vec3, tangents};
use crate::rigid::Body;
use crate::solver::{BlockId, Law, Point, Problem, Projection, Row};
use serde::{Deserialize, Serialize};

/// Of a contact's normal (m/N) and its shear (m/s per N). The soil's own give is in its particles.
const COMPLIANCE: [f64; 2] = [1e-10, 1e-10];
/// Nor does a contact give more than this share of what the cell behind it does.
const SOFTEST: f64 = 1e-3;
/// Where a wall holds a particle, what is beyond gives as a half-space would. Under the base it
/// has this modulus (Pa).
const BEDROCK: f64 = 1e9;
/// A particle on the surface that starts less than this many spacings inside a shape is eased out,
/// at the speed below (m/s). Any other is buried, and stays.
const SHALLOW: f64 = 0.25;
const EASING: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Other {
    Body { body: Key, shape: u32, facing: u8 },
    Floor,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Contact {
    pub slot: usize,
    other: Other,
    /// The overlap that it began with and still has (m), which is not pushed out.
    burial: f64,
    /// On the particle.
    force: Vec3,
    #[serde(skip)]
    touch: Touch,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    /// On the other, in the world.
    pub point: Vec3,
    /// Towards the particle.
    pub normal: Vec3,
    pub gap: f64,
    /// Whether the particle's centre is within the shape.
    pub is_within: bool,
    pub friction: f64,
}

impl Contact {
    pub fn new(slot: usize, other: Other, touch: Touch) -> Self {
        Self { slot, other, burial: 0.0, force: Vec3::zeros(), touch }
    }

    fn order(&self) -> (usize, Other) {
        (self.slot, self.other)
    }

    fn body(&self) -> Option<Key> {
        match self.other {
            Other::Body { body, .. } => Some(body),
            Other::Floor => None,
        }
    }
}

/// This step's part of the problem.
#[derive(Default)]
pub(super) struct Rows {
    pub spare: Vec<Contact>,
    /// The modulus of the ground beyond its walls, if that is not its own.
    pub surround: Option<f64>,
    /// Beside the contacts: each one's block, and the weight that it takes off its body.
    blocks: Vec<(BlockId, Vec3)>,
    /// On the fast path, the touched particles that can move.
    pub points: Vec<(usize, Point)>,
}

impl Solid {
    /// Makes `found` the contacts, with what the last ones knew.
    pub(super) fn adopt(&mut self, mut found: Vec<Contact>, step: f64) {
        found.sort_unstable_by_key(Contact::order);
        let shallow = SHALLOW * self.lattice.least_pitch();
        for contact in &mut found {
            let overlap = (-contact.touch.gap).max(0.0);
            let known = self.contacts.binary_search_by_key(&contact.order(), Contact::order);
            let known = known.ok().map(|index| &self.contacts[index]);
            contact.force = known.map_or_else(Vec3::zeros, |known| known.force);
            contact.burial = known.map_or(overlap, |known| known.burial.min(overlap));
            let is_exposed =
                || self.lattice.faces(self.lattice.place(contact.slot)).next().is_some();
            if contact.burial > 0.0 && contact.burial < shallow && is_exposed() {
                contact.burial = (contact.burial - EASING * step).max(0.0);
            }
        }
        self.work.rows.spare = std::mem::replace(&mut self.contacts, found);
    }

    /// The bodies that it touches, each as often as it does.
    pub fn touched(&self) -> impl Iterator<Item = Key> {
        self.contacts.iter().filter_map(Contact::body)
    }

    pub fn contact_count(&self) -> usize {
        self.contacts.len()
    }

    /// After a body has jumped or gone.
    pub fn forget(&mut self, body: Key) {
        self.contacts.retain(|contact| contact.body() != Some(body));
    }

    pub fn add_rows(&mut self, problem: &mut Problem, bodies: &Arena<Body>, step: f64) {
        self.work.rows.blocks.clear();
        self.work.rows.points.clear();
        if self.scheme.is_implicit {
            self.add_particles(problem);
        }
        let mut buoyed = None;
        for index in 0..self.contacts.len() {
            let point = self.point(problem, self.contacts[index].slot);
            let contact = &self.contacts[index];
            let body = contact.body().map(|key| &bodies[key]);
            let block = self.add_contact(problem, contact, point, body, step);
            // Soil within a buried body is not there, but the lattice still carries its weight.
            let mut lift = Vec3::zeros();
            let pair = Some((contact.slot, contact.body()));
            if let Some(body) = body.filter(|_| contact.touch.is_within && buoyed != pair) {
                let place = self.lattice.place(contact.slot);
                if contact.burial > 0.0 && self.lattice.faces(place).next().is_none() {
                    lift = self.pose.rotation * self.gravity * -self.particle_mass(place);
                    let (link, _) = body.side(&self.world_position(place), [lift]);
                    link.into_iter().for_each(|(node, [load])| problem.add_load(node, &load));
                    buoyed = pair;
                }
            }
            self.work.rows.blocks.push((block, lift));
        }
    }

    /// A particle's part in the problem, if it can move.
    fn point(&mut self, problem: &mut Problem, slot: usize) -> Option<Point> {
        if self.scheme.is_implicit {
            return self.work.implicit.point(slot);
        }
        let freedom = self.work.activity.freedoms.vector(slot);
        if self.work.rows.points.last().is_none_or(|last| last.0 != slot) {
            if freedom == Vec3::zeros() {
                return None;
            }
            let point =
                problem.add_point(freedom / self.particle_mass(self.lattice.place(slot)), None);
            problem.set_point(point, &self.particles.velocities.vector(slot), &Vec3::zeros());
            self.work.rows.points.push((slot, point));
        }
        self.work.rows.points.last().map(|last| last.1)
    }

    fn add_contact(
        &self,
        problem: &mut Problem,
        contact: &Contact,
        point: Option<Point>,
        body: Option<&Body>,
        step: f64,
    ) -> BlockId {
        let Touch { normal, gap, friction, .. } = contact.touch;
        let directions = frame(&normal);
        let against = directions.map(|direction| self.pose.rotation * -direction);
        let (link, rates) =
            body.map_or((None, [0.0; 3]), |body| body.side(&contact.touch.point, against));
        let running = body.map_or_else(Vec3::zeros, |body| body.belt_velocity(&-against[0]));
        let freedom = self.work.activity.freedoms.vector(contact.slot);
        let level = self.lattice.place(contact.slot)[2];
        let is_rim = level + 1 == self.lattice.axes[2].count;
        let held = (freedom.component_mul(&normal).norm_squared() < 0.5).then(|| {
            let modulus = self.work.rows.surround.unwrap_or(self.levels[level].youngs_modulus());
            self.spacing * if level == 0 { modulus.max(BEDROCK) } else { modulus }
        });
        let compliance = COMPLIANCE[0].min(SOFTEST / (self.levels[level].bulk() * self.spacing));
        let mut rows = [0, 1, 2].map(|row| {
            let force = contact.force.dot(&directions[row]);
            let law = match (row, held) {
                // A damper would strike a wheel that rolls onto the rim.
                (0, Some(stiffness)) if is_rim => Law::Spring {
                    load: -stiffness * (gap + contact.burial),
                    stiffness,
                    damping_time: 0.0,
                },
                (0, _) => Law::Position {
                    violation: gap + contact.burial,
                    compliance: held.map_or(compliance, f64::recip),
                },
                (_, None) => Law::Velocity { compliance: COMPLIANCE[1] },
                (_, Some(stiffness)) => Law::Spring { load: force, stiffness, damping_time: step },
            };
            Row::new(law, rates[row] + running.dot(&against[row]), force)
        });
        rows[0].bounds = Row::ONE_SIDED;
        rows[0].force = rows[0].force.max(0.0);
        let cone = Projection::Cone { friction, cohesion: 0.0, always_direct: false };
        problem.add_block(
            rows,
            cone,
            point.map(|point| point.side(directions)).into_iter().chain(link),
        )
    }

    /// Gives the bodies their impulses.
    pub fn take_solution(&mut self, problem: &Problem, bodies: &mut Arena<Body>, step: f64) {
        for index in 0..self.contacts.len() {
            let ((block, lift), contact) =
                (self.work.rows.blocks[index], &mut self.contacts[index]);
            let (rows, Touch { point, normal, .. }) = (problem.rows_of(block), contact.touch);
            let vector = |part: fn(&Row) -> f64| -> Vec3 {
                rows.iter().zip(frame(&normal)).map(|(row, direction)| direction * part(row)).sum()
            };
            contact.force = vector(|row| row.force);
            let (Some(key), slot) = (contact.body(), contact.slot) else { continue };
            let impulse = self.pose.rotation * -vector(|row| row.impulse);
            bodies[key].receive(impulse, &point);
            let stiffness =
                self.spacing * self.levels[self.lattice.place(slot)[2]].youngs_modulus();
            bodies[key].bear_on_contact([stiffness, step], impulse != Vec3::zeros(), &point);
            bodies[key].drive_belt(&impulse, &(self.pose.rotation * normal));
            if lift != Vec3::zeros() {
                bodies[key].receive(lift * step, &self.world_position(self.lattice.place(slot)));
            }
        }
    }
}

fn frame(normal: &Vec3) -> [Vec3; 3] {
    let [along, across] = tangents(normal);
    [*normal, along, across]
}
