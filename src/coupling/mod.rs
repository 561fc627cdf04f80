//! What a host gives for the bodies that it drives, and what it reads back.

mod interface;
mod response;

pub(crate) use interface::Trouble;

use crate::error::{Error, MAX_COORDINATE, MAX_SPEED, Result, all_in_range, coordinates, speeds};
use crate::math::{Load, Pose, Twist, Vec3, from_wxyz, pose, to_wxyz};
use crate::rigid::{Body, BodyDef, CoupledInput};
use interface::Interface;
use serde::{Deserialize, Serialize};

/// The pose and velocity of a body's origin, in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    /// In metres.
    pub position: [f64; 3],
    /// A quaternion: w, x, y, z. It is normalised on the way in.
    pub orientation: [f64; 4],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In rad/s.
    pub angular_velocity: [f64; 3],
}

impl Default for BodyState {
    fn default() -> Self {
        Self::new(&Pose::identity(), &Twist::default())
    }
}

impl BodyState {
    pub(crate) fn new(pose: &Pose, twist: &Twist) -> Self {
        Self {
            position: pose.translation.vector.into(),
            orientation: to_wxyz(&pose.rotation),
            velocity: twist.linear.into(),
            angular_velocity: twist.angular.into(),
        }
    }

    pub(crate) fn of(body: &Body) -> Self {
        Self::new(&body.pose, &body.twist)
    }

    /// Checks each number alone: a quaternion set one part at a time may pass through zero.
    pub(crate) fn validate_parts(&self) -> Result<()> {
        coordinates("position", &self.position)?;
        all_in_range("orientation", &self.orientation, -1e6..=1e6)?;
        speeds("velocity", &self.velocity)?;
        speeds("angular_velocity", &self.angular_velocity)
    }

    /// A host sets one number at a time, and each would be refused while another is out of range.
    fn within_range(self) -> Self {
        let clamp = |parts: [f64; 3], most: f64| parts.map(|part| part.clamp(-most, most));
        Self {
            position: clamp(self.position, MAX_COORDINATE),
            velocity: clamp(self.velocity, MAX_SPEED),
            angular_velocity: clamp(self.angular_velocity, MAX_SPEED),
            ..self
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.validate_parts()?;
        if self.orientation.iter().all(|part| part.abs() < 1e-6) {
            return Err(Error::invalid(
                "orientation",
                "is zero; no rotation is w, x, y, z = 1, 0, 0, 0",
            ));
        }
        Ok(())
    }

    pub(crate) fn pose(&self) -> Pose {
        pose(self.position.into(), from_wxyz(self.orientation))
    }

    pub(crate) fn twist(&self) -> Twist {
        Twist { linear: self.velocity.into(), angular: self.angular_velocity.into() }
    }
}

/// A force and a torque in the world's axes, about a body's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrench {
    /// In newtons.
    pub force: [f64; 3],
    /// In newton metres.
    pub torque: [f64; 3],
}

impl Wrench {
    pub(crate) fn new(load: &Load) -> Self {
        Self { force: load.force.into(), torque: load.torque.into() }
    }
}

/// How a coupled body with a mass is getting on with its host.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct InterfaceReport {
    /// The mass that it is stepped for (kg): the given one, or less once the host's body has shown
    /// itself to be lighter.
    pub mass: f64,
    /// The work that its wrench has done in the host, less what that did here (J).
    pub energy_error: f64,
}

/// How fast the wrench on a body falls as it moves on, along the world's x, y and z and then about
/// them, at its origin. Soil that is yielding counts with the stiffness that it unloads with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Impedance {
    /// In N/m, N and N·m/rad.
    pub stiffness: [[f64; 6]; 6],
    /// In the same, times seconds.
    pub damping: [[f64; 6]; 6],
}

/// The host's side of one coupled body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Coupling {
    pub kind: CoupledInput,
    /// The state at the start of the next step.
    pub input: BodyState,
    /// The input as it started, until the host gives another.
    untouched: Option<BodyState>,
    /// The pose given for the last step, and that step's length.
    previous: Option<(Pose, f64)>,
    /// For how many steps in a row the host has not put the body where its velocity took it.
    slips: u32,
    /// Where that was.
    reached: Vec3,
    /// That the host gave for the last step.
    last_velocity: Vec3,
    /// Of a body with a mass.
    pub interface: Option<Interface>,
}

impl Coupling {
    pub fn new(def: &BodyDef, body: &Body) -> Self {
        let (input, interface) =
            (BodyState::of(body), body.mass.map(|_| Interface::new(def.delay)));
        Self {
            kind: def.input,
            input,
            untouched: Some(input),
            previous: None,
            slips: 0,
            reached: body.origin(),
            last_velocity: Vec3::zeros(),
            interface,
        }
    }

    pub fn teleport(&mut self, state: &BodyState) {
        (self.input, self.untouched, self.previous, self.slips) = (*state, None, None, 0);
        self.interface.iter_mut().for_each(Interface::restart);
    }

    /// Puts `body` in the given state for a host's step of `duration`. Returns whether it jumped
    /// there, so that its way must not be swept.
    pub fn apply(&mut self, body: &mut Body, gravity: &Vec3, duration: f64) -> bool {
        let pose = self.input.pose();
        // Some FMI masters step once before their first real inputs arrive.
        let first = self.untouched.take_if(|start| *start != self.input);
        let jumped = first.is_some_and(|start| {
            (start.position, start.orientation) != (self.input.position, self.input.orientation)
        });
        self.slips = if self.has_slipped(&pose) { self.slips.saturating_add(1) } else { 0 };
        body.twist = match (self.kind, self.previous.filter(|_| !jumped)) {
            (CoupledInput::State, _) => self.input.twist(),
            (CoupledInput::Pose, Some((before, elapsed))) => {
                let mut twist = Twist::between(&before, &pose, elapsed);
                twist.linear = twist.linear.cap_magnitude(MAX_SPEED);
                twist.angular = twist.angular.cap_magnitude(MAX_SPEED);
                twist
            }
            (CoupledInput::Pose, None) => Twist::default(),
        };
        (body.pose, body.host_step) = (pose, duration);
        (self.previous, self.last_velocity) = (Some((pose, duration)), body.twist.linear);
        if let Some(interface) = &mut self.interface {
            if jumped {
                interface.restart();
            }
            interface.begin(body, gravity, duration);
        }
        jumped
    }

    /// Whether most of the host's move to `pose` is a jump, which soil does not resist.
    fn has_slipped(&self, pose: &Pose) -> bool {
        /// Slower jumps (m/s) are a resting host's jitter.
        const NOTICEABLE: f64 = 0.01;
        let Some((before, elapsed)) = self.previous.filter(|_| self.kind == CoupledInput::State)
        else {
            return false;
        };
        let to = pose.translation.vector;
        let moved = to - before.translation.vector;
        // A body with a mass strays from its host's, which must still move as its velocities say.
        let jumped = match self.interface {
            None => (to - self.reached).norm(),
            Some(_) => {
                let [old, new] =
                    [self.last_velocity, self.input.velocity.into()].map(|it: Vec3| it * elapsed);
                (moved - new).norm() - (new - old).norm()
            }
        };
        jumped > (moved.norm() / 2.0).max(NOTICEABLE * elapsed)
    }

    /// Whether the host's poses keep disagreeing with the body's own motion.
    pub fn is_inconsistent(&self) -> bool {
        /// More than a change of direction or an impact explains.
        const STEPS: u32 = 20;
        self.slips >= STEPS
    }

    /// A body given a velocity moves on with it until the host says otherwise; a pose holds.
    pub fn carry_on(&mut self, body: &Body) {
        let expected = self.interface.as_mut().and_then(|interface| interface.finish(body));
        let (pose, twist) = expected.unwrap_or((body.pose, body.twist));
        self.reached = pose.translation.vector;
        if self.kind == CoupledInput::State {
            self.input = BodyState::new(&pose, &twist).within_range();
        }
    }
}
