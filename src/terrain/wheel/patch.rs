//! The ground's answer to a wheel, as one spring in the bodies' solve.

use crate::math::{Load, Rotation, Vec3};
use crate::rigid::Body;
use crate::solver::{BlockId, Law, Problem, Projection, Row};

/// The spring's damper (s) along its normal, and otherwise.
const DAMPING_TIMES: [f64; 2] = [0.01, 0.03];
/// It acts on what the motion has gained over its mean in this time (s), so that steady rolling and
/// slipping feel none of it.
const MEMORY: f64 = 0.15;
const NORMAL: usize = 2;

/// For one step. Its rows are forward, sideways and normal, and then about those.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub point: Vec3,
    pub axes: Rotation,
    /// About `point`.
    pub load: Load,
    /// The part of its force that is pressure.
    pub pressure: Vec3,
    pub stiffnesses: [f64; 6],
    /// The most shear (N).
    pub strength: f64,
    /// The share of its normal stiffness that is left while columns yield.
    pub elastic: f64,
    /// Those six, and a row for the rest of that stiffness, which only unloads.
    pub blocks: Option<[BlockId; 2]>,
}

fn damping_time(body: &Body, row: usize) -> f64 {
    DAMPING_TIMES[usize::from(row != NORMAL)].max(body.least_damping_time())
}

impl Patch {
    /// `drift` is the recent mean of each row's rate.
    pub fn add_rows(
        &mut self,
        problem: &mut Problem,
        body: &Body,
        drift: &mut [f64; 6],
        step: f64,
    ) {
        let units = Load::units(&self.axes);
        let (link, rates) = body.loaded_side(&self.point, units);
        let (velocity, running) =
            (body.velocity_at(&self.point), body.belt_velocity(&-units[NORMAL].force));
        let (elastic, bearing) =
            (self.elastic.min(1.0), units[NORMAL].force.dot(&self.load.force).max(0.0));
        let rows = std::array::from_fn::<_, 6, _>(|row| {
            let Load { force, torque } = units[row];
            // Sinking is never steady for long, and must be damped from the first touch.
            if row != NORMAL {
                let rate = force.dot(&(velocity + running)) + torque.dot(&body.twist.angular);
                drift[row] += (rate - drift[row]) * (step / MEMORY).min(1.0);
            }
            let load = force.dot(&self.load.force) + torque.dot(&self.load.torque);
            let law = Law::Spring {
                load,
                stiffness: (self.stiffnesses[row] * if row == NORMAL { elastic } else { 1.0 })
                    .max(1e-9),
                damping_time: damping_time(body, row),
            };
            // Shear is within its strength, on top of whatever the pressure gives along it.
            let pressed = force.dot(&self.pressure);
            let bounds = match row {
                0 | 1 => [(pressed - self.strength).min(load), (pressed + self.strength).max(load)],
                NORMAL => [bearing * (1.0 - elastic), f64::INFINITY],
                _ => [f64::NEG_INFINITY, f64::INFINITY],
            };
            Row { bounds, ..Row::new(law, rates[row] + force.dot(&running) - drift[row], load) }
        });
        let stiffness = (self.stiffnesses[NORMAL] * (1.0 - elastic)).max(1e-9);
        let law = Law::Spring { load: 0.0, stiffness, damping_time: damping_time(body, NORMAL) };
        let unloading = Row {
            bounds: [-rows[NORMAL].bounds[0], 0.0],
            ..Row::new(law, rows[NORMAL].known_rate, 0.0)
        };
        let along_normal = link.map(|(node, jacobians)| (node, [jacobians[NORMAL]]));
        self.blocks = Some([
            problem.add_block(rows, Projection::Box, link),
            problem.add_block([unloading], Projection::Box, along_normal),
        ]);
    }

    pub fn take_solution(&self, problem: &Problem, body: &mut Body, step: f64) {
        let impulse = match self.blocks.map(|blocks| blocks.map(|block| problem.rows_of(block))) {
            Some([rows, unloading]) => {
                let mut impulses: [f64; 6] = std::array::from_fn(|row| rows[row].impulse);
                impulses[NORMAL] += unloading[0].impulse;
                Load::sum_along(&self.axes, impulses)
            }
            None => self.load.scaled(step),
        };
        body.receive(impulse.force, &self.point);
        body.impulse.torque += impulse.torque;
        body.drive_belt(&(impulse.force - self.pressure * step), &(self.axes * -Vec3::z()));
        if body.impedance.is_some() {
            for (row, unit) in Load::units(&self.axes).iter().enumerate() {
                body.bear_on_spring(
                    &self.point,
                    unit,
                    [self.stiffnesses[row], damping_time(body, row)],
                );
            }
        }
    }
}
