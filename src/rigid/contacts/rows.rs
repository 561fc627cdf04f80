//! A contact's rows in the solver's problem.

use super::{Contact, Kind, Posed, STANDARD_GRAVITY, Trace};
use crate::collision::Touch;
use crate::id::Arena;
use crate::math::{Vec3, tangents};
use crate::rigid::Body;
use crate::solver::{DAMPING_STEPS, Law, Problem, Projection, Row};

/// Between two bodies (m/N): a steel-like contact, which also shares load among redundant points.
const COMPLIANCE: f64 = 1e-9;

/// Of a body that bounces on soil under its own weight. Soil near failure has 0.2 to 0.3.
const DAMPING_RATIO: f64 = 0.25;

impl Contact {
    /// A load that rests `depth` in the ground rings at √(g / depth), whatever its mass.
    fn damping_time(&self, body: &Body, force: f64) -> f64 {
        let ground =
            self.stiffness.filter(|_| self.pair.other.body().is_none() && body.restitution == 0.0);
        let depth =
            ground.map_or(0.0, |stiffness| (force / stiffness).min(-self.touch.gap).max(0.0));
        (2.0 * DAMPING_RATIO * (depth / STANDARD_GRAVITY).sqrt()).max(body.least_damping_time())
    }

    pub(super) fn pose(
        &self,
        problem: &mut Problem,
        bodies: &Arena<Body>,
        trace: &Trace,
        impact_speed: f64,
        step: f64,
    ) -> Posed {
        let Touch { point, normal, gap } = self.touch;
        let body = &bodies[self.pair.body];
        let other = self.pair.other.body().map(|key| &bodies[key]);
        let [along, across] = tangents(&normal);
        let directions = [normal, along, across];
        let (link, rates) = body.side(&point, directions);
        let (other_link, other_rates) = other
            .map_or((None, [0.0; 3]), |other| other.side(&point, directions.map(|axis| -axis)));
        let running = body.belt_velocity(&-normal)
            - other.map(|other| other.belt_velocity(&normal)).unwrap_or_default();
        let own = body.compliance + other.map_or(0.0, |other| other.compliance);
        let give = self.stiffness.map_or(0.0, f64::recip)
            + if self.kind == Kind::Surface { own } else { 0.0 };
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
                    damping_time: step.max(body.least_damping_time()),
                },
            };
            let known_rate = rates[row] + other_rates[row] + running.dot(&directions[row]);
            Row::new(law, known_rate, trace.force.dot(&directions[row]))
        });
        rows[0].bounds = Row::ONE_SIDED;
        rows[0].force = rows[0].force.max(0.0);
        rows[0].least_damping_time = self.damping_time(body, rows[0].force);
        let spring =
            [1.0 / give.max(COMPLIANCE), rows[0].least_damping_time.max(DAMPING_STEPS * step)];

        let restitution =
            other.map_or(body.restitution, |other| body.restitution.max(other.restitution));
        rows[0].restitution = (give == 0.0 || restitution > 0.0).then_some(restitution);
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
        let friction = if self.kind == Kind::Guide { 0.0 } else { friction };
        let cone = Projection::Cone { friction, cohesion: 0.0, always_direct: false };
        let block = problem.add_block(rows, cone, link.into_iter().chain(other_link));
        Posed { block, directions, rebound, spring }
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
