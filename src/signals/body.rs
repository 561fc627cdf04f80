//! The signals of bodies and their tools.

use super::{Quantity, Signal, Signals, Source};
use crate::coupling::{BodyState, Impedance};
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
    Sinkage,
    Slip,
    Deflection,
    EnergyError,
    /// Along the axes, or else about them.
    Stiffness(bool),
    Damping(bool),
    /// The force, or else the torque.
    Load(bool),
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

const OF_WHEELS: [(Reading, Quantity); 3] = [
    (Reading::Sinkage, ("sinkage", 1, "m", "Of the wheel, below the ground as it was before any")),
    (Reading::Slip, ("slip", 1, "1", "The rim's speed less the hub's, over the greater")),
    (Reading::Deflection, ("deflection", 1, "m", "Of the tyre")),
];
const ENERGY_ERROR: Quantity =
    ("energy_error", 1, "J", "Work of the wrench in the host, less that here");
const IMPEDANCE: [(Reading, Quantity); 4] = [
    (
        Reading::Stiffness(true),
        ("stiffness", 3, "N/m", "Of all that it touches, along the world's axes"),
    ),
    (
        Reading::Damping(true),
        ("damping", 3, "N.s/m", "Of all that it touches, along the world's axes"),
    ),
    (Reading::Stiffness(false), ("angular_stiffness", 3, "N.m/rad", "The same, about those axes")),
    (Reading::Damping(false), ("angular_damping", 3, "N.m.s/rad", "The same, about those axes")),
];
const LOAD_FORCE: Quantity = ("load_force", 3, "N", "What the host exerts on it, besides gravity");
const LOAD_TORQUE: Quantity = ("load_torque", 3, "N.m", "The torque of that, about the origin");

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
    if world.interface_report(body)?.is_some() {
        add(ENERGY_ERROR, Reading::EnergyError);
    } else if coupled.is_some() {
        IMPEDANCE.into_iter().for_each(|(reading, quantity)| add(quantity, reading));
    }
    if world.has_load_inputs(body)? {
        add(LOAD_FORCE, Reading::Load(true));
        add(LOAD_TORQUE, Reading::Load(false));
    }
    if world.wheel_report(body)?.is_some() {
        OF_WHEELS.into_iter().for_each(|(reading, quantity)| add(quantity, reading));
    }
    if let Some(tool) = world.tool_report(body)? {
        add(SEPARATION, Reading::Separation);
        add(PENETRATION, Reading::Penetration);
        add(ENERGY, Reading::Energy);
        if tool.capacity > 0.0 {
            add(DEFORMATION, Reading::Deformation);
        }
    }
    if world.belt_report(body)?.is_some() {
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
        Reading::Sinkage => world.wheel_report(body)?.unwrap_or_default().sinkage,
        Reading::Slip => world.wheel_report(body)?.unwrap_or_default().slip,
        Reading::Deflection => world.wheel_report(body)?.unwrap_or_default().deflection,
        Reading::EnergyError => world.interface_report(body)?.unwrap_or_default().energy_error,
        Reading::Stiffness(is_linear) | Reading::Damping(is_linear) => {
            let Impedance { stiffness, damping } = world.body_impedance(body)?.unwrap_or_default();
            let at = component + if is_linear { 0 } else { 3 };
            (if matches!(reading, Reading::Stiffness(_)) { stiffness } else { damping })[at][at]
        }
        Reading::Load(true) => world.body_load(body)?.force[component],
        Reading::Load(false) => world.body_load(body)?.torque[component],
        Reading::BeltSpeed => world.belt_report(body)?.unwrap_or_default().speed,
        Reading::BeltForce => world.belt_report(body)?.unwrap_or_default().force,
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

pub(super) fn set_load(
    world: &mut World,
    body: BodyId,
    is_force: bool,
    signal: &Signal,
    value: f64,
) -> Result<()> {
    let mut load = world.body_load(body)?;
    (if is_force { &mut load.force } else { &mut load.torque })[signal.component] = value;
    let object = signal.name.rsplit_once('.').map_or("", |(object, _)| object);
    world.set_body_load(body, &load).map_err(|error| error.within(object))
}
