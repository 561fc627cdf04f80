//! One table of named numbers, which feeds the FMU's variables, the CSV's columns and the C
//! look-up by name.

use crate::coupling::BodyState;
use crate::error::{Error, ErrorKind, Result, suggestion};
use crate::id::{BodyId, JointId, ProbeId, TerrainId};
use crate::rigid::{Control, CoupledInput, JointType};
use crate::world::World;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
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
enum Source {
    Input(BodyId, Part),
    State(BodyId, Part),
    Force(BodyId),
    Torque(BodyId),
    Separation(BodyId),
    Penetration(BodyId),
    Payload(BodyId),
    JointPosition(JointId),
    JointSpeed(JointId),
    JointEffort(JointId),
    JointTarget(JointId),
    Mass(TerrainId),
    MovingMass(TerrainId),
    LostMass(TerrainId),
    Height(ProbeId),
}

/// A quantity's name, number of components, unit and meaning.
type Quantity = (&'static str, usize, &'static str, &'static str);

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
const PAYLOAD: Quantity = ("payload", 1, "kg", "Soil that the tool pushes or carries");
const MASS: Quantity = ("mass", 1, "kg", "All soil that the ground holds");
const MOVING_MASS: Quantity = ("moving_mass", 1, "kg", "The part of the soil that is in motion");
const LOST_MASS: Quantity = ("lost_mass", 1, "kg", "Soil that left over the ground's edge");
const HEIGHT: Quantity = ("height", 1, "m", "Height of the resting surface");

/// One named number of one world.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    name: String,
    unit: &'static str,
    description: &'static str,
    source: Source,
    component: usize,
}

impl Signal {
    /// Such as `blade.force[1]`. An object's name is in single quotes unless it is a plain
    /// identifier.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In Modelica's notation: `m`, `m/s`, `rad/s`, `kg`, `N`, `N.m`, or `1`.
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    /// What it means, in a line.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Whether the host sets it.
    pub fn is_input(&self) -> bool {
        matches!(self.source, Source::Input(..) | Source::JointTarget(_))
    }

    /// The bits of its object's id.
    pub(crate) fn object(&self) -> u64 {
        match self.source {
            Source::Input(body, _)
            | Source::State(body, _)
            | Source::Force(body)
            | Source::Torque(body)
            | Source::Separation(body)
            | Source::Penetration(body)
            | Source::Payload(body) => body.to_bits(),
            Source::Mass(terrain) | Source::MovingMass(terrain) | Source::LostMass(terrain) => {
                terrain.to_bits()
            }
            Source::Height(probe) => probe.to_bits(),
            Source::JointPosition(joint)
            | Source::JointSpeed(joint)
            | Source::JointEffort(joint)
            | Source::JointTarget(joint) => joint.to_bits(),
        }
    }

    /// An output's value after the last step, or an input's for the next.
    pub fn get(&self, world: &World) -> Result<f64> {
        let tool = |body| Ok::<_, Error>(world.tool_report(body)?.unwrap_or_default());
        Ok(match self.source {
            Source::Input(body, part) => part.of(&mut world.body_input(body)?)[self.component],
            Source::State(body, part) => part.of(&mut world.body_state(body)?)[self.component],
            Source::Force(body) => world.body_wrench(body)?.force[self.component],
            Source::Torque(body) => world.body_wrench(body)?.torque[self.component],
            Source::Separation(body) => tool(body)?.separation_force[self.component],
            Source::Penetration(body) => tool(body)?.penetration_force[self.component],
            Source::Payload(body) => tool(body)?.payload,
            Source::JointPosition(joint) => world.joint_state(joint)?.position,
            Source::JointSpeed(joint) => world.joint_state(joint)?.speed,
            Source::JointEffort(joint) => world.joint_state(joint)?.effort,
            Source::JointTarget(joint) => world.joint_state(joint)?.target,
            Source::Mass(terrain) => world.terrain_mass(terrain)?.held(),
            Source::MovingMass(terrain) => world.terrain_mass(terrain)?.moving(),
            Source::LostMass(terrain) => world.terrain_mass(terrain)?.lost,
            Source::Height(probe) => world.probe_height(probe)?,
        })
    }

    /// Sets an input for the next step.
    pub fn set(&self, world: &mut World, value: f64) -> Result<()> {
        if let Source::JointTarget(joint) = self.source {
            if let Some(motor) = &world.joint(joint)?.1.motor {
                motor.control.check(&self.name, value)?;
            }
            return world.command_joint(joint, value);
        }
        let Source::Input(body, part) = self.source else {
            return Err(Error::new(ErrorKind::InvalidCall, "is an output; it cannot be set")
                .within(&self.name));
        };
        let mut input = world.body_input(body)?;
        part.of(&mut input)[self.component] = value;
        let object = self.name.rsplit_once('.').map_or("", |(object, _)| object);
        world.stage_input(body, &input).map_err(|error| error.within(object))
    }
}

/// The signals that a world had when the table was made. Their order depends only on how that
/// world was built. Make a new table after adding objects.
#[derive(Clone, Debug, Default)]
pub struct Signals(Vec<Signal>);

impl Signals {
    /// Those of each named body, then each named joint, then each terrain, then each probe.
    pub fn of(world: &World) -> Self {
        let mut table = Self::default();
        table.publish(world).expect("a world knows the ids that it lists");
        table
    }

    fn publish(&mut self, world: &World) -> Result<()> {
        for body in world.bodies() {
            let name = world.body_name(body)?;
            if name.is_empty() {
                continue;
            }
            let coupled = world.coupled_input(body)?;
            for (part, quantity) in STATE {
                let is_input = match coupled {
                    Some(CoupledInput::Pose) => matches!(part, Part::Position | Part::Orientation),
                    other => other.is_some(),
                };
                let source = if is_input { Source::Input } else { Source::State };
                self.add(name, quantity, source(body, part));
            }
            self.add(name, FORCE, Source::Force(body));
            self.add(name, TORQUE, Source::Torque(body));
            if world.tool_report(body)?.is_some() {
                self.add(name, SEPARATION, Source::Separation(body));
                self.add(name, PENETRATION, Source::Penetration(body));
                self.add(name, PAYLOAD, Source::Payload(body));
            }
        }
        for joint in world.joints() {
            self.publish_joint(world, joint)?;
        }
        for terrain in world.terrains() {
            let name = world.terrain_info(terrain)?.name;
            self.add(name, MASS, Source::Mass(terrain));
            self.add(name, MOVING_MASS, Source::MovingMass(terrain));
            self.add(name, LOST_MASS, Source::LostMass(terrain));
        }
        for (probe, name) in world.probes() {
            self.add(name, HEIGHT, Source::Height(probe));
        }
        Ok(())
    }

    fn publish_joint(&mut self, world: &World, joint: JointId) -> Result<()> {
        let (name, def) = world.joint(joint)?;
        let [position, speed, effort] = match def.r#type {
            _ if name.is_empty() => return Ok(()),
            JointType::Ball | JointType::Lock => return Ok(()),
            JointType::Hinge => ["rad", "rad/s", "N.m"],
            _ => ["m", "m/s", "N"],
        };
        self.add(
            name,
            ("position", 1, position, "Position along or about the axis"),
            Source::JointPosition(joint),
        );
        self.add(
            name,
            ("speed", 1, speed, "Speed along or about the axis"),
            Source::JointSpeed(joint),
        );
        self.add(
            name,
            ("effort", 1, effort, "The motor's effort, averaged over the step"),
            Source::JointEffort(joint),
        );
        if let Some(motor) = &def.motor {
            let (target, unit) = match motor.control {
                Control::Speed => ("target_speed", speed),
                Control::Position => ("target_position", position),
                Control::Effort => ("target_effort", effort),
            };
            self.add(name, (target, 1, unit, "What the motor is told"), Source::JointTarget(joint));
        }
        Ok(())
    }

    fn add(
        &mut self,
        object: &str,
        (quantity, components, unit, description): Quantity,
        source: Source,
    ) {
        let object = quote_name(object);
        self.0.extend((0..components).map(|component| {
            let index = if components > 1 { format!("[{}]", component + 1) } else { String::new() };
            Signal {
                name: format!("{object}.{quantity}{index}"),
                unit,
                description,
                source,
                component,
            }
        }));
    }

    /// The place in the table of the signal called `name`, with or without its quotes.
    pub fn find(&self, name: &str) -> Result<usize> {
        fn bare(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|&c| c != '\'')
        }
        self.0.iter().position(|signal| bare(&signal.name).eq(bare(name))).ok_or_else(|| {
            let hint = suggestion(name, self.0.iter().map(Signal::name));
            Error::new(ErrorKind::NotFound, format!("no signal is named {name:?}{hint}"))
        })
    }
}

impl std::ops::Deref for Signals {
    type Target = [Signal];

    fn deref(&self) -> &[Signal] {
        &self.0
    }
}

/// An object's name as it stands in a signal or a parameter: `blade`, but `'dirt-1'`.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    let is_identifier = !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_identifier { name.into() } else { format!("'{name}'").into() }
}
