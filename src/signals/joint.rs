//! The signals of joints and their motors.

use super::{Signals, Source};
use crate::error::Result;
use crate::id::JointId;
use crate::rigid::{Control, JointType};
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Position,
    Speed,
    Effort,
    Target,
}

pub(super) fn publish(table: &mut Signals, world: &World, joint: JointId) -> Result<()> {
    let (name, def) = (world.joint_name(joint)?, world.joint_def(joint)?);
    let [position, speed, effort] = match def.r#type {
        _ if name.is_empty() => return Ok(()),
        JointType::Ball | JointType::Lock => return Ok(()),
        JointType::Hinge => ["rad", "rad/s", "N.m"],
        _ => ["m", "m/s", "N"],
    };
    let mut add = |quantity, reading| table.add(name, quantity, Source::Joint(joint, reading));
    add(("position", 1, position, "Position along or about the axis"), Reading::Position);
    add(("speed", 1, speed, "Speed along or about the axis"), Reading::Speed);
    add(("effort", 1, effort, "The motor's effort, averaged over the step"), Reading::Effort);
    if let Some(motor) = &def.motor {
        let (target, unit) = match motor.control {
            Control::Speed => ("target_speed", speed),
            Control::Position => ("target_position", position),
            Control::Effort => ("target_effort", effort),
        };
        add((target, 1, unit, "What the motor is told"), Reading::Target);
    }
    Ok(())
}

pub(super) fn get(world: &World, joint: JointId, reading: Reading) -> Result<f64> {
    let state = world.joint_report(joint)?;
    Ok(match reading {
        Reading::Position => state.position,
        Reading::Speed => state.speed,
        Reading::Effort => state.effort,
        Reading::Target => state.target,
    })
}

pub(super) fn set(world: &mut World, joint: JointId, signal: &str, value: f64) -> Result<()> {
    if let Some(motor) = &world.joint_def(joint)?.motor {
        motor.control.check(signal, value)?;
    }
    world.command_joint(joint, value)
}
