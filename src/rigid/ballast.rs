//! Soil that a body carries as one piece, without particles to solve.

use super::Body;
use crate::id::{Arena, Key};
use crate::math::{Load, Twist, Vec3};
use crate::solver::{BlockId, Law, Problem, Projection, Row};
use serde::{Deserialize, Serialize};

/// Soil is not rigid: it takes up its body's velocity in this time (s). So a jump in a host's
/// velocity is no blow, and a heavy load on a light body is stable at any step.
const GIVE: f64 = 0.03;

/// Point masses, in a body's frame: the sums of m, of m r, and of m r² along each axis.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heap {
    pub mass: f64,
    moment: Vec3,
    spread: Vec3,
}

impl Heap {
    pub fn add(&mut self, mass: f64, at: &Vec3) {
        self.join(&Self { mass, moment: at * mass, spread: at.component_mul(at) * mass });
    }

    pub fn join(&mut self, other: &Self) {
        self.mass += other.mass;
        self.moment += other.moment;
        self.spread += other.spread;
    }

    /// Of the same shape, and lighter by `mass`.
    pub fn less(&self, mass: f64) -> Self {
        let kept = if self.mass > mass { 1.0 - mass / self.mass } else { 0.0 };
        Self { mass: self.mass * kept, moment: self.moment * kept, spread: self.spread * kept }
    }

    pub fn center(&self) -> Vec3 {
        self.moment / self.mass
    }

    /// Its mass three times, and then its moments of inertia about the body's axes.
    fn inertias(&self) -> [f64; 6] {
        let spread = self.spread - self.moment.component_mul(&self.center());
        let turning = |axis: usize| (spread.sum() - spread[axis]).max(1e-6 * self.mass);
        [self.mass, self.mass, self.mass, turning(0), turning(1), turning(2)]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ballast {
    /// The velocity of the soil's centre and its spin, apart from sagging under its own weight.
    twist: Option<Twist>,
    /// What it last exerted on its body, about the origin.
    pub load: Load,
    #[serde(skip)]
    posed: Option<(BlockId, Vec3)>,
}

impl Ballast {
    /// It starts out moving with `body`.
    pub fn new(body: &Body) -> Self {
        Self { twist: None, load: body.particle_load, posed: None }
    }

    pub fn add_rows(
        &mut self,
        problem: &mut Problem,
        body: &Body,
        heap: &Heap,
        gravity: &Vec3,
        step: f64,
    ) {
        if heap.mass < 1e-9 {
            (self.twist, self.load, self.posed) = (None, Load::default(), None);
            return;
        }
        let (center, units) =
            (body.origin() + body.pose.rotation * heap.center(), Load::units(&body.pose.rotation));
        let own = *self.twist.get_or_insert(Twist {
            linear: body.velocity_at(&center),
            angular: body.twist.angular,
        });
        let falling = own.linear + gravity * (GIVE + step);
        let ((link, rates), inertias) = (body.loaded_side(&center, units), heap.inertias());
        let last = self.load.moved(&(center - body.origin()));
        let rows = std::array::from_fn::<_, 6, _>(|row| {
            let Load { force, torque } = units[row];
            let rate = rates[row] - force.dot(&falling) - torque.dot(&own.angular);
            let law = Law::Velocity { compliance: (GIVE + step) / inertias[row] };
            Row::new(law, rate, force.dot(&last.force) + torque.dot(&last.torque))
        });
        self.posed = Some((problem.add_block(rows, Projection::Box, link), center));
    }

    /// `body` already has this step's velocity.
    pub fn take_solution(&mut self, problem: &Problem, body: &mut Body, step: f64) {
        let Some(((block, center), twist)) = self.posed.take().zip(self.twist.as_mut()) else {
            return;
        };
        let impulses = std::array::from_fn(|row| problem.rows_of(block)[row].impulse);
        let impulse = Load::sum_along(&body.pose.rotation, impulses);
        let share = step / (GIVE + step);
        twist.linear = twist.linear.lerp(&body.velocity_at(&center), share);
        twist.angular = twist.angular.lerp(&body.twist.angular, share);
        body.receive(impulse.force, &center);
        body.impulse.torque += impulse.torque;
        self.load = impulse.moved(&(body.origin() - center)).scaled(1.0 / step);
    }
}

/// Steadies a body whose load is awake. Held by joints or the ground, it cannot yield in the particles'
/// solve as a free one does, so it feels them a step late, which alone is unstable if they outweigh it. These
/// rows resist any change in its acceleration with a part of their mass, and so cancel that delay.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Steadier {
    /// What the last solve added to the velocity of the load's centre, and to the spin.
    gain: Twist,
    #[serde(skip)]
    before: Option<(Vec3, Twist)>,
}

impl Steadier {
    /// Over a half is stable however light the body. All would feed swinging when the load slides.
    pub const SHARE: f64 = 0.6;

    pub fn add_rows(&mut self, problem: &mut Problem, body: &Body, heap: &Heap, step: f64) {
        let (center, units) =
            (body.origin() + body.pose.rotation * heap.center(), Load::units(&body.pose.rotation));
        let before = Twist { linear: body.velocity_at(&center), angular: body.twist.angular };
        let ((link, rates), inertias) = (body.loaded_side(&center, units), heap.inertias());
        let rows = std::array::from_fn::<_, 6, _>(|row| {
            let Load { force, torque } = units[row];
            let expected = force.dot(&(before.linear + self.gain.linear))
                + torque.dot(&(before.angular + self.gain.angular));
            Row::new(
                Law::Velocity { compliance: step / (Self::SHARE * inertias[row]) },
                rates[row] - expected,
                0.0,
            )
        });
        problem.add_block(rows, Projection::Box, link);
        self.before = Some((center, before));
    }

    /// `body` already has this step's velocity.
    pub fn take_solution(&mut self, body: &Body) {
        if let Some((center, before)) = self.before.take() {
            self.gain = Twist {
                linear: body.velocity_at(&center) - before.linear,
                angular: body.twist.angular - before.angular,
            };
        }
    }
}

/// A body that lies in another's parked load, such as a rock. The load goes on pressing on it as it
/// did, and holds it where it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Passenger {
    pub body: Key,
    /// On it, about its centre of mass and along its carrier's axes.
    loads: [f64; 6],
    /// Those that it was parked with.
    first: [f64; 6],
    #[serde(skip)]
    block: Option<BlockId>,
}

impl Passenger {
    pub fn new(key: Key, body: &Body, carrier: &Body) -> Self {
        let load = body.particle_load.moved(&body.center_offset());
        let loads = Load::units(&carrier.pose.rotation)
            .map(|unit| unit.force.dot(&load.force) + unit.torque.dot(&load.torque));
        Self { body: key, loads, first: loads, block: None }
    }

    /// Whether the force or the torque that holds it has changed by half of what its weight gives.
    pub fn is_pushed(&self, body: &Body, gravity: f64) -> bool {
        body.mass.is_none_or(|mass| {
            let arm = (mass.inertia.trace() / mass.mass).sqrt();
            (0..6).any(|row| {
                (self.loads[row] - self.first[row]).abs()
                    > 0.5 * mass.mass * gravity * [1.0, arm][row / 3]
            })
        })
    }

    /// On it, about its origin.
    pub fn load(&self, body: &Body, carrier: &Body) -> Load {
        Load::sum_along(&carrier.pose.rotation, self.loads).moved(&-body.center_offset())
    }

    pub fn add_rows(&mut self, problem: &mut Problem, body: &Body, carrier: &Body) {
        let (center, units) =
            (body.origin() + body.center_offset(), Load::units(&carrier.pose.rotation));
        let (own, own_rates) = body.loaded_side(&center, units);
        let (other, other_rates) =
            carrier.loaded_side(&center, units.map(|unit| unit.scaled(-1.0)));
        let inertias = body.mass.map_or([1e-9; 2], |mass| [mass.mass, mass.inertia.trace() / 3.0]);
        let rows = std::array::from_fn::<_, 6, _>(|row| {
            let (load, stiffness) = (self.loads[row], inertias[row / 3] / (GIVE * GIVE));
            Row::new(
                Law::Spring { load, stiffness, damping_time: GIVE },
                own_rates[row] + other_rates[row],
                load,
            )
        });
        self.block = Some(problem.add_block(rows, Projection::Box, own.into_iter().chain(other)));
    }

    pub fn take_solution(&mut self, problem: &Problem, bodies: &mut Arena<Body>, carrier: Key) {
        let Some(rows) = self.block.take().map(|block| problem.rows_of(block)) else { return };
        self.loads = std::array::from_fn(|row| rows[row].law.load());
        let impulse = Load::sum_along(
            &bodies[carrier].pose.rotation,
            std::array::from_fn(|row| rows[row].impulse),
        );
        let center = bodies[self.body].origin() + bodies[self.body].center_offset();
        for (key, sign) in [(self.body, 1.0), (carrier, -1.0)] {
            bodies[key].receive(impulse.force * sign, &center);
            bodies[key].impulse.torque += impulse.torque * sign;
        }
    }
}
