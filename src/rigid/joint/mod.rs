//! Joints as compliant constraints, and what acts along them: limits, motors, springs, friction.

mod def;
mod frames;
mod rows;

pub use def::{Control, JointDef, JointType, MotorDef};

use super::Body;
use crate::command::interpolate;
use crate::error::{Error, Result};
use crate::id::{Arena, Key};
use crate::math::{Pose, Rotation, Vec3, pose, tangents};
use crate::solver::{BlockId, Law, Problem, Row};
use frames::{Frames, Freedom, nearest_turn, sweep};
use rows::{Ends, Holder, Side};
use serde::{Deserialize, Serialize};

/// What acts along a joint's position, as an index into its arrays.
#[derive(Clone, Copy)]
enum Fitting {
    LowerLimit,
    UpperLimit,
    Motor,
    Spring,
    Friction,
}

const FITTINGS: [Fitting; 5] =
    [Fitting::LowerLimit, Fitting::UpperLimit, Fitting::Motor, Fitting::Spring, Fitting::Friction];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub name: String,
    pub def: JointDef,
    /// `None` is the world.
    pub first: Option<Key>,
    pub second: Key,
    /// In each body.
    frames: [Pose; 2],
    start: f64,
    pub position: f64,
    pub speed: f64,
    /// The motor's.
    pub target: f64,
    /// The motor's, since the host's step began.
    impulse: f64,
    /// The mean of that over the host's last step.
    pub effort: f64,
    /// The last forces of the rows that hold it, and of its fittings.
    holding: [f64; 6],
    fitted: [f64; 5],
    /// What it last pushed its anchors with (N): along its position, and the size of the rest.
    push: f64,
    tension: f64,
    #[serde(skip)]
    posed: Posed,
}

/// A joint's blocks in the present problem.
#[derive(Clone, Debug, Default)]
struct Posed {
    holding: Option<BlockId>,
    /// How many of the holding rows are forces. They come before the torques.
    forces: usize,
    fitted: [Option<BlockId>; 5],
}

impl Joint {
    pub fn new(
        name: &str,
        def: &JointDef,
        first: Option<Key>,
        second: Key,
        bodies: &Arena<Body>,
    ) -> Result<Self> {
        def.validate()?;
        if first == Some(second) {
            return Err(Error::invalid("bodies", "names one body twice; a joint needs two"));
        }
        if first.into_iter().chain([second]).all(|key| bodies[key].mass.is_none()) {
            return Err(Error::invalid(
                "bodies",
                "has none that forces move; at least one must be dynamic",
            ));
        }
        let axis =
            def.axis.and_then(|axis| Vec3::from(axis).try_normalize(0.0)).unwrap_or_else(Vec3::x);
        let [y, z] = tangents(&axis);
        let rotation = Rotation::from_basis_unchecked(&[axis, y, z]);
        let mut ends = [def.anchor, def.second_anchor.unwrap_or(def.anchor)]
            .map(|at| pose(at.into(), rotation));
        // The first frame is put back to where the position would be zero.
        let back = Vec3::x() * -def.start_position;
        match def.r#type {
            _ if def.start_position == 0.0 => {}
            JointType::Hinge => ends[0].rotation *= Rotation::new(back),
            _ => ends[0].translation.vector += rotation * back,
        }
        let start =
            Frames::new(ends).position(def.r#type, def.start_position).map_or(0.0, |it| it.offset);
        let mut joint = Self {
            name: name.into(),
            def: def.clone(),
            first,
            second,
            frames: [
                first.map_or(ends[0], |key| bodies[key].pose.inv_mul(&ends[0])),
                bodies[second].pose.inv_mul(&ends[1]),
            ],
            start,
            position: start,
            speed: 0.0,
            target: def.motor.as_ref().map_or(0.0, |motor| motor.target),
            impulse: 0.0,
            effort: 0.0,
            holding: [0.0; 6],
            fitted: [0.0; 5],
            push: 0.0,
            tension: 0.0,
            posed: Posed::default(),
        };
        joint.measure(bodies, 0.0);
        Ok(joint)
    }

    /// Takes the motor's target from its table, if it has one.
    pub fn follow_commands(&mut self, time: f64) {
        let command = self.def.motor.as_ref().and_then(|motor| interpolate(&motor.commands, time));
        self.target = command.unwrap_or(self.target);
    }

    /// Its frames in the world.
    #[inline]
    fn poses(&self, bodies: &Arena<Body>) -> [Pose; 2] {
        let first = self.first.map_or(self.frames[0], |key| bodies[key].pose * self.frames[0]);
        [first, bodies[self.second].pose * self.frames[1]]
    }

    #[inline]
    fn frames(&self, bodies: &Arena<Body>) -> Frames {
        Frames::new(self.poses(bodies))
    }

    fn ends<'a>(&self, bodies: &'a Arena<Body>, frames: &Frames) -> Ends<'a> {
        Ends {
            first: self.first.map(|key| &bodies[key]),
            second: &bodies[self.second],
            points: [frames.anchors()[1]; 2],
        }
    }

    /// A `step` ago at the present velocities, now, and a step on.
    #[inline]
    fn frames_around(&self, bodies: &Arena<Body>, step: f64) -> [Frames; 3] {
        let now = self.poses(bodies);
        let first = self.first.map_or([now[0]; 2], |key| sweep(&bodies[key], &now[0], step));
        let second = sweep(&bodies[self.second], &now[1], step);
        [Frames::new([first[0], second[0]]), Frames::new(now), Frames::new([first[1], second[1]])]
    }

    pub fn bodies(&self) -> impl Iterator<Item = Key> + use<> {
        self.first.into_iter().chain([self.second])
    }

    /// Its bodies, if it keeps them from touching.
    pub fn parted(&self) -> Option<[Key; 2]> {
        self.first.filter(|_| !self.def.collide).map(|first| [first, self.second])
    }

    pub fn is_asleep(&self, bodies: &Arena<Body>) -> bool {
        self.bodies().any(|key| bodies[key].slumber.is_some())
    }

    /// Whether its motor asks for anything but what it last did at rest.
    pub fn is_driven(&self) -> bool {
        /// In m or rad.
        const ARRIVED: f64 = 1e-4;
        self.def.motor.as_ref().is_some_and(|motor| match motor.control {
            Control::Speed => self.target != 0.0,
            Control::Position => (self.target - self.position).abs() > ARRIVED,
            Control::Effort => {
                let effort = self.target.clamp(-motor.max_effort, motor.max_effort);
                (effort - self.fitted[Fitting::Motor as usize]).abs() > 1e-9 * effort.abs()
            }
        })
    }

    /// In place of a solve, while it is asleep.
    pub fn keep_effort(&mut self, step: f64) {
        self.impulse += self.fitted[Fitting::Motor as usize] * step;
    }

    pub fn joins(&self, body: Key) -> bool {
        self.first == Some(body) || self.second == body
    }

    /// Starts afresh after one of its bodies has jumped: a hinge forgets its whole turns.
    pub fn restart(&mut self, bodies: &Arena<Body>) {
        (self.position, self.holding, self.fitted, self.tension) = (0.0, [0.0; 6], [0.0; 5], 0.0);
        self.push = 0.0;
        self.measure(bodies, 0.0);
    }

    /// How far its anchors have come apart where they should not (m).
    pub fn gap(&self, bodies: &Arena<Body>) -> f64 {
        let [x, y, z, ..] = self.frames(bodies).offsets(self.def.r#type);
        match self.def.r#type {
            JointType::Prismatic | JointType::Cylindrical => y.hypot(z),
            JointType::Distance if self.def.fitting().is_some() => 0.0,
            JointType::Distance => (self.position - self.start).abs(),
            _ => Vec3::new(x, y, z).norm(),
        }
    }

    /// Updates position and speed, `elapsed` seconds after it last did.
    pub fn measure(&mut self, bodies: &Arena<Body>, elapsed: f64) {
        let frames = self.frames(bodies);
        let Some(Freedom { unit, offset }) = frames.position(self.def.r#type, 0.0) else { return };
        self.speed = self.ends(bodies, &frames).rate(&unit);
        // A fast hinge may turn more than half a turn in a step.
        self.position = match self.def.r#type {
            JointType::Hinge => nearest_turn(offset, self.position + self.speed * elapsed),
            _ => offset,
        };
    }

    /// The size of all that it last pushed its anchors with (N).
    fn pull(&self) -> f64 {
        (self.tension * self.tension + self.push * self.push).sqrt()
    }

    /// A pull on a lever stiffens a body against turning, which the stepper does not see. Unless
    /// the body is told, a light link under a heavy load shakes itself apart.
    pub fn stiffen(&self, bodies: &mut Arena<Body>) {
        let pull = self.pull();
        for (key, frame) in [self.first, Some(self.second)].into_iter().zip(&self.frames) {
            if let Some(body) = key.map(|key| &mut bodies[key]) {
                let center = body.mass.as_ref().map_or_else(Vec3::zeros, |mass| mass.center);
                body.is_jointed = true;
                body.geometric_stiffness += pull * (frame.translation.vector - center).norm();
            }
        }
    }

    pub fn add_rows(&mut self, problem: &mut Problem, bodies: &Arena<Body>, step: f64) {
        let frames = self.frames_around(bodies, step);
        let (now, ends) = (&frames[1], self.ends(bodies, &frames[1]));
        let mut holder = Holder { joint: self, problem, ends: &ends, frames: &frames, step };
        (self.posed.holding, self.posed.forces) = holder.hold_type();
        self.posed.fitted = [None; 5];
        if self.def.fitting().is_some()
            && let Some(position) = now.position(self.def.r#type, self.position)
        {
            self.posed.fitted = FITTINGS.map(|fitting| {
                let (mut row, sign) = self.fitting_row(fitting, position.offset, step)?;
                row.force = self.fitted[fitting as usize];
                Some(ends.add(problem, [row], [position.unit.scaled(sign)]))
            });
        }
        if self.def.r#type == JointType::Distance {
            let ends = Ends { points: now.anchors(), ..ends };
            ends.steady_span(problem, &now.span(), self.pull(), step);
        }
    }

    /// Each body's side of a row that acts along its position, for what drives it from outside.
    pub fn position_sides(&self, bodies: &Arena<Body>) -> impl Iterator<Item = Side<1>> {
        let frames = self.frames(bodies);
        let position = frames.position(self.def.r#type, self.position);
        let sides = position.map(|freedom| self.ends(bodies, &frames).sides([freedom.unit]));
        sides.into_iter().flatten().flatten()
    }

    /// Counts a `force` (N) that drove it from outside in the solve just taken.
    pub fn add_push(&mut self, force: f64) {
        self.push += force;
    }

    /// The fitting's row, if the joint has it, and whether it pushes the position up or down.
    fn fitting_row(&self, fitting: Fitting, position: f64, step: f64) -> Option<(Row, f64)> {
        let def = &self.def;
        let bounded = |law, speed: f64, bounds| Row { bounds, ..Row::new(law, -speed, 0.0) };
        let stop = |violation| {
            bounded(Law::Position { violation, compliance: def.compliance }, 0.0, Row::ONE_SIDED)
        };
        let driven = |speed, effort: f64| {
            bounded(Law::Velocity { compliance: 0.0 }, speed, [-effort, effort])
        };
        let row = match fitting {
            Fitting::LowerLimit => stop(position - def.limits?[0]),
            Fitting::UpperLimit => return Some((stop(def.limits?[1] - position), -1.0)),
            Fitting::Motor => {
                let motor = def.motor.as_ref()?;
                match motor.control {
                    Control::Speed => driven(self.target, motor.max_effort),
                    Control::Position => {
                        let fastest = motor.max_speed.unwrap_or(crate::error::MAX_SPEED);
                        let speed = (self.target - position) / motor.response_time.max(step);
                        driven(speed.clamp(-fastest, fastest), motor.max_effort)
                    }
                    Control::Effort => Row {
                        bounds: [self.target.clamp(-motor.max_effort, motor.max_effort); 2],
                        ..driven(0.0, 0.0)
                    },
                }
            }
            Fitting::Spring if def.stiffness > 0.0 => {
                let (violation, compliance) =
                    (position - def.rest_position.unwrap_or(self.start), 1.0 / def.stiffness);
                Row::new(
                    Law::Elastic { violation, compliance, damping_time: def.damping * compliance },
                    0.0,
                    0.0,
                )
            }
            Fitting::Spring if def.damping > 0.0 => {
                Row::new(Law::Velocity { compliance: 1.0 / def.damping }, 0.0, 0.0)
            }
            Fitting::Friction if def.friction > 0.0 => driven(0.0, def.friction),
            Fitting::Spring | Fitting::Friction => return None,
        };
        Some((row, 1.0))
    }

    pub fn take_solution(&mut self, problem: &Problem) {
        for (force, row) in self
            .holding
            .iter_mut()
            .zip(self.posed.holding.map_or(&[][..], |block| problem.rows_of(block)))
        {
            *force = row.force;
        }
        let fitted = self.posed.fitted.map(|block| block.map(|block| &problem.rows_of(block)[0]));
        self.fitted = fitted.map(|row| row.map_or(0.0, |row| row.force));
        self.impulse += fitted[Fitting::Motor as usize].map_or(0.0, |row| row.impulse);
        self.push = match self.def.r#type {
            JointType::Hinge => 0.0,
            _ => self.fitted.iter().sum::<f64>() - 2.0 * self.fitted[Fitting::UpperLimit as usize],
        };
        self.tension = self.holding[..self.posed.forces]
            .iter()
            .fold(0.0, |sum, force| sum + force * force)
            .sqrt();
    }

    /// Ends a host's step of `duration`.
    pub fn publish(&mut self, duration: f64) {
        self.effort = std::mem::take(&mut self.impulse) / duration;
    }
}
