//! Inputs that change within a step.

use super::body::{Part, Reading};
use super::{Signal, Source};
use crate::error::{Error, ErrorKind, Result, require};
use crate::id::BodyId;
use crate::math::Vec3;
use crate::rigid::CoupledInput;
use crate::world::World;
use nalgebra::Quaternion;

/// A coupled body's linear and angular velocity as a step starts, and their rates.
struct Course {
    body: BodyId,
    velocities: [Vec3; 2],
    accelerations: [Vec3; 2],
}

impl Course {
    fn new(world: &World, body: BodyId, rates: &[(&Signal, f64)]) -> Result<Self> {
        let rate = |part: Part, component: usize| {
            let is_it = |signal: &Signal| {
                (signal.source, signal.component)
                    == (Source::Body(body, Reading::Input(part)), component)
            };
            rates.iter().rfind(|(signal, _)| is_it(signal)).map_or(0.0, |it| it.1)
        };
        let vector = |part| Vec3::from_fn(|component, _| rate(part, component));
        let input = world.body_input(body)?;
        let velocities = match world.coupled_input(body)? {
            Some(CoupledInput::Pose) => {
                let quaternion = |[w, x, y, z]: [f64; 4]| Quaternion::new(w, x, y, z);
                let turning = quaternion([0, 1, 2, 3].map(|at| rate(Part::Orientation, at)));
                let inverse = quaternion(input.orientation).try_inverse().unwrap_or_default();
                [vector(Part::Position), (turning * inverse).imag() * 2.0]
            }
            _ => [input.velocity.into(), input.angular_velocity.into()],
        };
        Ok(Self {
            body,
            velocities,
            accelerations: [Part::Velocity, Part::AngularVelocity].map(vector),
        })
    }
}

impl Signal {
    /// Refuses a rate that [`World::step_with_rates`] would.
    #[doc(hidden)]
    pub fn check_rate(&self, rate: f64) -> Result<()> {
        require(
            &format!("the rate of {}", self.name),
            rate,
            rate.abs() <= 1e18,
            "finite, and within 1e18 of zero",
        )
    }
}

impl World {
    /// As [`World::step`], while each of some inputs changes at a rate, in its unit per second.
    /// The inputs are then as they were set, and one that would leave its range stops there.
    ///
    /// A coupled body without a mass takes the rates of its velocities as its acceleration, or those
    /// of its pose as its velocity if that is all that its host gives. One with a mass takes neither.
    pub fn step_with_rates(&mut self, duration: f64, rates: &[(&Signal, f64)]) -> Result<()> {
        self.substeps(duration)?;
        let (mut courses, mut ramps) = (Vec::<Course>::new(), Vec::new());
        for &(signal, rate) in rates {
            signal.check_rate(rate)?;
            match signal.source {
                Source::Body(body, Reading::Input(_))
                    if courses.iter().any(|it| it.body == body) => {}
                Source::Body(body, Reading::Input(_)) => {
                    courses.push(Course::new(self, body, rates)?)
                }
                _ if signal.is_input() => ramps.push((signal, signal.get(self)?, rate)),
                _ => {
                    return Err(Error::new(ErrorKind::InvalidCall, "is an output; it has no rate")
                        .within(&signal.name));
                }
            }
        }
        let advance = |world: &mut Self, time: f64| {
            for &(signal, start, rate) in &ramps {
                // A value that is refused leaves the last one that was not.
                let _ = signal.set(world, start + rate * time);
            }
        };
        let stepped = self.step_with(duration, |world, time| {
            advance(world, time);
            for Course { body, velocities, accelerations } in &courses {
                let _ = world
                    .steer_body(*body, [0, 1].map(|at| velocities[at] + accelerations[at] * time));
            }
        });
        advance(self, 0.0);
        stepped
    }
}
