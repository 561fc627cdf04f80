//! `[joint.NAME]`: a joint and its motor.

use super::decode::{Fault, decode};
use crate::command::Command;
use crate::error::Error;
use crate::rigid::{Control, JointDef, JointType, MotorDef};
use crate::world::World;
use serde::Deserialize;
use toml::Value;

#[derive(Clone, Debug)]
pub(super) struct Joint {
    def: JointDef,
    /// `None` is the world.
    first: Option<String>,
    second: String,
}

#[derive(Deserialize)]
struct JointKeys {
    r#type: JointType,
    bodies: Vec<String>,
    anchor: [f64; 3],
    second_anchor: Option<[f64; 3]>,
    axis: Option<[f64; 3]>,
    limits: Option<[f64; 2]>,
    motor: Option<MotorKeys>,
    #[serde(default)]
    stiffness: f64,
    rest_position: Option<f64>,
    #[serde(default)]
    damping: f64,
    #[serde(default)]
    friction: f64,
    compliance: Option<f64>,
    #[serde(default)]
    collide: bool,
    #[serde(default)]
    start_position: f64,
    #[serde(default)]
    rating: Rating,
}

/// What a machine's file allows a motor on the joint, unless that says otherwise.
#[derive(Default, Deserialize)]
struct Rating {
    max_effort: Option<f64>,
    max_speed: Option<f64>,
}

#[derive(Deserialize)]
struct MotorKeys {
    speed: Option<Command>,
    position: Option<Command>,
    effort: Option<Command>,
    max_effort: Option<f64>,
    max_speed: Option<f64>,
    response_time: Option<f64>,
}

impl Joint {
    pub fn read(value: &Value) -> Result<Self, Fault> {
        let keys: JointKeys = decode(value)?;
        let (first, second) = match keys.bodies.as_slice() {
            [second] => (None, second.clone()),
            [first, second] => (Some(first.clone()), second.clone()),
            _ => {
                return Err(Fault::new("must name two bodies, or one that is joined to the world")
                    .within("bodies"));
            }
        };
        let plain = JointDef::new(keys.r#type, keys.anchor);
        let def = JointDef {
            second_anchor: keys.second_anchor,
            axis: keys.axis,
            limits: keys.limits,
            motor: keys
                .motor
                .map(|it| motor(it, &keys.rating))
                .transpose()
                .map_err(|fault| fault.within("motor"))?,
            stiffness: keys.stiffness,
            rest_position: keys.rest_position,
            damping: keys.damping,
            friction: keys.friction,
            compliance: keys.compliance.unwrap_or(plain.compliance),
            collide: keys.collide,
            start_position: keys.start_position,
            ..plain
        };
        Ok(Self { def, first, second })
    }

    pub fn add_to(&self, world: &mut World, name: &str) -> crate::error::Result<()> {
        let find = |body: &str| {
            world
                .find_body(body)
                .map_err(|error| Error::invalid("bodies", format!("is wrong: {error}")))
        };
        let (first, second) = (self.first.as_deref().map(find).transpose()?, find(&self.second)?);
        world.add_joint(name, first, second, &self.def).map(drop)
    }
}

fn motor(keys: MotorKeys, rating: &Rating) -> Result<MotorDef, Fault> {
    let max_effort = (keys.max_effort.or(rating.max_effort))
        .ok_or_else(|| Fault::new("is missing").within("max_effort"))?;
    let targets = [
        (Control::Speed, keys.speed),
        (Control::Position, keys.position),
        (Control::Effort, keys.effort),
    ];
    let mut given = targets.into_iter().filter_map(|(control, target)| Some((control, target?)));
    let (Some((control, target)), None) = (given.next(), given.next()) else {
        return Err(Fault::new("must have exactly one of speed, position and effort"));
    };
    let mut def = MotorDef::new(control, 0.0, max_effort);
    def.max_speed = keys.max_speed.or(rating.max_speed);
    def.response_time = keys.response_time.unwrap_or(def.response_time);
    let (value, table) = target.split();
    (def.target, def.commands) = (value, table.to_vec());
    Ok(def)
}
