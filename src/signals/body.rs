//! The signals of bodies and their tools.

use super::{Quantity, Signal, Signals, Source};
use crate::coupling::BodyState;
use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::rigid::CoupledInput;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Position,
    Orientation,
    Velocity,
    AngularVelocity,
}

impl Part {
    fn of(self, state: &mut BodyState) -> &mut [f64] {
        match self {
            Self::Position => &mut state.position,
            Self::Orientation => &mut state.orientation,
            Self::Velocity => &mut state.velocity,
            Self::AngularVelocity => &mut state.angular_velocity,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Input(Part),
    State(Part),
    Force,
    Torque,
    Separation,
    Penetration,
    Deformation,
    Payload,
    Energy,
    BeltSpeed,
    BeltForce,
}

const STATE: [(Part, Quantity); 4] = [
    (Part::Position, ("position", 3, "m", "Position of the body's origin")),
    (Part::Orientation, ("orientation", 4, "1", "Orientation as a quaternion: w, x, y, z")),
    (Part::Velocity, ("velocity", 3, "m/s", "Velocity of the body's origin")),
    (Part::AngularVelocity, ("angular_velocity", 3, "rad/s", "Angular velocity in the world")),
];
const FORCE: Quantity = ("force", 3, "N", "Force from soil and contacts, averaged over the step");
const TORQUE: Quantity = ("torque", 3, "N.m", "Torque from soil and contacts, about the origin");
const SEPARATION: Quantity =
    ("separation_force", 3, "N", "The part of the force that is on the face");
const PENETRATION: Quantity =
    ("penetration_force", 3, "N", "The part of the force that is on the teeth");
const DEFORMATION: Quantity =
    ("deformation_force", 3, "N", "The part of the force that is on a bucket's sides and back");
const ENERGY: Quantity =
    ("digging_energy", 1, "J", "The work that the tool has done on all it touches");
const PAYLOAD: Quantity = ("payload", 1, "kg", "Soil that the body carries, or a blade pushes");

const BELT_SPEED: Quantity = ("belt_speed", 1, "m/s", "How fast the surface is told to run");
const BELT_FORCE: Quantity =
    ("belt_force", 1, "N", "What the belt's drive gives, averaged over the step");

pub(super) fn publish(table: &mut Signals, world: &World, body: BodyId) -> Result<()> {
    let name = world.body_name(body)?;
    if name.is_empty() {
        return Ok(());
    }
    let mut add = |quantity, reading| table.add(name, quantity, Source::Body(body, reading));
    let coupled = world.coupled_input(body)?;
    for (part, quantity) in STATE {
        let is_input = match coupled {
            Some(CoupledInput::Pose) => matches!(part, Part::Position | Part::Orientation),
            other => other.is_some(),
        };
        add(quantity, if is_input { Reading::Input(part) } else { Reading::State(part) });
    }
    add(FORCE, Reading::Force);
    add(TORQUE, Reading::Torque);
    add(PAYLOAD, Reading::Payload);
    if let Some(tool) = world.tool_report(body)? {
        add(SEPARATION, Reading::Separation);
        add(PENETRATION, Reading::Penetration);
        add(ENERGY, Reading::Energy);
        if tool.capacity > 0.0 {
            add(DEFORMATION, Reading::Deformation);
        }
    }
    if world.belt_state(body)?.is_some() {
        add(BELT_SPEED, Reading::BeltSpeed);
        add(BELT_FORCE, Reading::BeltForce);
    }
    Ok(())
}

pub(super) fn get(world: &World, body: BodyId, reading: Reading, component: usize) -> Result<f64> {
    let tool = || Ok::<_, Error>(world.tool_report(body)?.unwrap_or_default());
    Ok(match reading {
        Reading::Input(part) => part.of(&mut world.body_input(body)?)[component],
        Reading::State(part) => part.of(&mut world.body_state(body)?)[component],
        Reading::Force => world.body_wrench(body)?.force[component],
        Reading::Torque => world.body_wrench(body)?.torque[component],
        Reading::Separation => tool()?.separation_force[component],
        Reading::Penetration => tool()?.penetration_force[component],
        Reading::Deformation => tool()?.deformation_force[component],
        Reading::Energy => tool()?.digging_energy,
        Reading::Payload => world.body_payload(body)?,
        Reading::BeltSpeed => world.belt_state(body)?.unwrap_or_default().speed,
        Reading::BeltForce => world.belt_state(body)?.unwrap_or_default().force,
    })
}

pub(super) fn set(
    world: &mut World,
    body: BodyId,
    part: Part,
    signal: &Signal,
    value: f64,
) -> Result<()> {
    let mut input = world.body_input(body)?;
    part.of(&mut input)[signal.component] = value;
    let object = signal.name.rsplit_once('.').map_or("", |(object, _)| object);
    world.stage_input(body, &input).map_err(|error| error.within(object))
}
