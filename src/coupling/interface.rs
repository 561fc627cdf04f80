//! The reduced interface model: a coupled body with a mass stands for a dynamic body of its host.
//!
//! Exchanging pose for force once a step is unstable on stiff ground. So in each step the body is
//! reset to the host's state, given the host's other loads, and stepped implicitly. The wrench is
//! then the one that brings the host's body to where the ground would have it.

use super::response::Response;
use crate::math::{Load, Pose, Twist, Vec3, pose};
use crate::rigid::{Body, Delay};
use serde::{Deserialize, Serialize};

/// A coupling is unstable once it has made the energy that would lift its body this far (m), and
/// that is over this share of all the work that it has done.
const RUNAWAY: [f64; 2] = [0.1, 0.25];

/// A host does not move its body quite as it moved here: it takes one step for our several, and its
/// loads are known late. Reset across that gap, a body would leave the ground and land again, or rut
/// soil that it had not loaded. So while it touches anything it stays where it is, and draws its host
/// this share of the way in a step.
const CLOSING: f64 = 0.06;

const SHORTEST_PACE: f64 = 1e-5;

/// Chosen by the eigenvalues of the linear exchange, for ground of any stiffness, a host that is
/// explicit in any way, and a true mass from 0.87 to 3 times the given one, or an infinite one.
struct Gains {
    /// Of the host's inertia, that the body is stepped with.
    inertia: f64,
    /// Of the wrench that is still on its way, that the body is first moved on by. All of it would
    /// overcorrect along whatever the host holds rigidly.
    foresight: f64,
    /// Of its error, that the estimate of the host's loads moves by in a step.
    trust: f64,
    /// In place of [`CLOSING`] along gravity. Only there can the mass be counted on: a sprung wheel
    /// has its whole vehicle behind it in other directions.
    lifting: f64,
}

impl Gains {
    fn of(delay: Delay) -> Self {
        match delay {
            Delay::None => Self { inertia: 0.9, foresight: 0.0, trust: 0.8, lifting: 0.18 },
            Delay::OneStep => Self { inertia: 0.65, foresight: 0.3, trust: 0.35, lifting: 0.1 },
            Delay::Unknown => Self { inertia: 0.5, foresight: 0.1, trust: 0.35, lifting: 0.1 },
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Interface {
    delay: Delay,
    /// What the host exerts besides gravity, the ground and its given load, about the centre of mass.
    estimate: Load,
    /// What the last step alone said of that.
    unexplained: Load,
    /// The last two steps, the latest first.
    steps: [Option<Exchange>; 2],
    response: Response,
    /// The work that the wrench did in the host, less what it did here (J).
    pub energy_error: f64,
    /// The sum of the sizes of the latter (J).
    turnover: f64,
    /// Where the host's body is expected at the start of the next step, if it lags.
    expected: Option<(Pose, Twist)>,
    /// Where the centre of mass started this step, and its place and velocity after the last if it
    /// touched anything.
    start: Pose,
    end: Option<[Vec3; 2]>,
    /// From there to its host's (m).
    gap: f64,
    /// The host's usual step (s). Rates are taken over it, so that one very short step is no blow.
    pace: f64,
}

/// All at the centre of mass.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Exchange {
    /// The host's state and given load, and for how long it was stepped from there (s).
    pose: Pose,
    twist: Twist,
    given: Load,
    duration: f64,
    wrench: Load,
    /// That the wrench did here (J).
    work: f64,
}

fn center(body: &Body) -> (Pose, Twist) {
    let offset = body.center_offset();
    let twist = Twist { linear: body.twist.at(&offset), angular: body.twist.angular };
    (pose(body.origin() + offset, body.pose.rotation), twist)
}

fn work(load: &Load, from: &Pose, to: &Pose) -> f64 {
    let moved = Twist::between(from, to, 1.0);
    load.force.dot(&moved.linear) + load.torque.dot(&moved.angular)
}

impl Interface {
    pub fn new(delay: Delay) -> Self {
        Self {
            delay,
            estimate: Load::default(),
            unexplained: Load::default(),
            steps: [None; 2],
            response: Response::default(),
            energy_error: 0.0,
            turnover: 0.0,
            expected: None,
            start: Pose::identity(),
            end: None,
            gap: 0.0,
            pace: 0.0,
        }
    }

    /// After a jump, the host's last states say nothing of its loads.
    pub fn restart(&mut self) {
        (self.steps, self.estimate, self.expected) = ([None; 2], Load::default(), None);
        (self.end, self.unexplained) = (None, Load::default());
        self.response.restart();
    }

    /// `body` has just been put in the host's state, for a step of `duration`.
    pub fn begin(&mut self, body: &mut Body, gravity: &Vec3, duration: f64) {
        let Some(mass) = body.mass else { return };
        let (gains, (pose, twist)) = (Gains::of(self.delay), center(body));
        self.observe(body, gravity, gains.trust);
        self.pace = duration.max(self.pace * 0.9).max(SHORTEST_PACE);
        let sent = self.steps[0].map_or_else(Load::default, |last| last.wrench);
        let is_late = self.delay != Delay::None;
        (body.inertia_share, body.estimated_load) = (self.response.mass_share, self.estimate);
        self.expected = is_late.then(|| body.coasted(&sent, gravity, 1.0, duration));
        // However lightly it is stepped, it weighs what the host's body does.
        body.estimated_load.force +=
            gravity * mass.mass * body.inertia_share * (1.0 - gains.inertia);
        body.inertia_share *= gains.inertia;
        if is_late {
            // This step's wrench acts in the host's next. Until then, the last one does.
            (body.pose, body.twist) = body.coasted(&sent, gravity, gains.foresight, duration);
        }
        self.keep_place(body, gravity, duration);
        self.start = center(body).0;
        let given = body.given_load.moved(&body.center_offset());
        let exchange =
            Exchange { pose, twist, given, duration, wrench: Load::default(), work: 0.0 };
        self.steps = [Some(exchange), self.steps[0]];
    }

    fn keep_place(&mut self, body: &mut Body, gravity: &Vec3, duration: f64) {
        let ((pose, twist), before) = (center(body), std::mem::take(&mut self.gap));
        let Some([position, velocity]) = self.end.take() else { return };
        // What the two velocities do not explain is a jump, and the body follows that.
        let most =
            before + ((twist.linear - velocity).norm() + gravity.norm() * duration) * duration;
        let gap = (pose.translation.vector - position).cap_magnitude(most);
        body.pose.translation.vector -= gap;
        let down = gravity.try_normalize(1e-9).unwrap_or_default();
        let closed =
            gap * CLOSING + down * down.dot(&gap) * (Gains::of(self.delay).lifting - CLOSING);
        body.twist.linear += closed * (duration / (self.pace * self.pace));
        self.gap = gap.norm();
    }

    /// Learns from what the host's last step did to its body.
    fn observe(&mut self, body: &Body, gravity: &Vec3, trust: f64) {
        let (Some(mass), Some(last)) = (body.mass, self.steps[0]) else { return };
        let ((pose, twist), turn) = (center(body), body.pose.rotation.to_rotation_matrix());
        let inertia = turn * mass.inertia * turn.transpose();
        let spin_up = (twist.angular - last.twist.angular) / last.duration;
        let needed = Load {
            force: ((twist.linear - last.twist.linear) / last.duration - gravity) * mass.mass,
            torque: inertia * spin_up + twist.angular.cross(&(inertia * twist.angular)),
        };
        let weight = mass.mass * gravity.norm().max(1.0);
        self.response.observe([needed, last.wrench], (mass.mass, &inertia), weight, self.delay);

        let applied = self.steps[usize::from(self.delay != Delay::None)];
        let (felt, done) = applied.map_or((Load::default(), 0.0), |it| (it.wrench, it.work));
        let unexplained = needed.scaled(self.response.mass_share) - felt - last.given;
        let unexplained =
            self.estimate + (unexplained - self.estimate).scaled(last.duration / self.pace);
        // The mean of two steps has no chatter in it, which a host's dampers would feed back.
        let mean =
            (unexplained + std::mem::replace(&mut self.unexplained, unexplained)).scaled(0.5);
        self.estimate = self.estimate + (mean - self.estimate).scaled(trust);
        self.energy_error += work(&felt, &last.pose, &pose) - done;
        self.turnover += done.abs();
    }

    /// Takes the step's wrench. Returns where the host's body should now be.
    pub fn finish(&mut self, body: &Body) -> Option<(Pose, Twist)> {
        let step = self.steps[0].as_mut()?;
        step.wrench = body.wrench.moved(&body.center_offset());
        let (pose, twist) = center(body);
        step.work = work(&step.wrench, &self.start, &pose);
        self.end =
            (body.wrench != Load::default()).then_some([pose.translation.vector, twist.linear]);
        let share = Gains::of(self.delay).inertia;
        let gained = Twist {
            linear: step.twist.linear.lerp(&twist.linear, share),
            angular: step.twist.angular.lerp(&twist.angular, share),
        };
        self.expected
            .or(Some((body.pose, Twist { linear: gained.at(&-body.center_offset()), ..gained })))
    }

    /// The mass that the host's body has shown itself to have, over the given one. It is at most 1.
    pub fn mass_share(&self) -> f64 {
        self.response.mass_share
    }

    /// What is wrong with the exchange, if anything.
    pub fn trouble(&self, body: &Body, gravity: &Vec3) -> Option<Trouble> {
        /// A mass that is less wrong than this is no cause for a warning.
        const NEAR_ENOUGH: f64 = 0.67;
        /// Of its size.
        const ASTRAY: f64 = 0.1;
        let weight = body.mass?.mass * gravity.norm().max(1.0);
        if self.response.has_other_delay() {
            Some(if self.delay == Delay::None { Trouble::Late } else { Trouble::Early })
        } else if self.response.mass_share < NEAR_ENOUGH {
            Some(Trouble::Light)
        } else if self.gap > ASTRAY * body.bounds().map_or(1.0, |it| (it.max - it.min).norm()) {
            Some(Trouble::Heavy)
        } else {
            let limit = (RUNAWAY[0] * weight).max(RUNAWAY[1] * self.turnover);
            (self.energy_error > limit).then_some(Trouble::Runaway)
        }
    }
}

/// How a host's body differs from what its coupled body was told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trouble {
    Late,
    Early,
    Light,
    Heavy,
    Runaway,
}

impl Trouble {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Late => {
                "its host applies the wrench a step late, which is unstable: set delay = 1"
            }
            Self::Early => "its host applies the wrench at once: set delay = 0",
            Self::Light => {
                "its host's body is lighter than its mass or its inertia says, so they have been lowered: give only what is rigidly behind the contact"
            }
            Self::Heavy => {
                "its host's body does not move as the wrench would move its mass, so the ground feels soft: give as its mass all that is rigidly behind the contact, give its load, shorten the step, or leave the mass out if the host prescribes the motion"
            }
            Self::Runaway => {
                "the exchange with its host is making energy: set delay = 1 if both sides step at once and 0 if in turn, give a pose that turns and moves as the velocities say, give as its mass what is rigidly behind the contact, give its load, or shorten the host's step"
            }
        }
    }
}
