//! `[body.NAME]`: a body, its shapes, its path and its tool.

use super::decode::{Fault, decode, decode_except};
use super::filter::Filter;
use super::inertial::Inertial;
use super::shape::{Meshes, Part, ShapeKeys};
use super::tool::Tool;
use crate::error::Error;
use crate::id::BodyId;
use crate::rigid::{BeltDef, BodyDef, CoupledInput, Delay, Motion, PathPoint};
use crate::terrain::WheelDef;
use crate::world::World;
use serde::Deserialize;
use toml::Value;

#[derive(Clone, Debug)]
pub(super) struct Body {
    /// Without its shapes, which may need files.
    pub def: BodyDef,
    pub parts: Vec<Part>,
    pub tool: Option<Tool>,
    pub has_placeholder_mass: bool,
    wheel: Option<WheelDef>,
    belt: Option<BeltDef>,
    collision: Filter,
}

#[derive(Deserialize)]
struct BodyKeys {
    #[serde(default)]
    motion: Motion,
    #[serde(default)]
    input: CoupledInput,
    #[serde(default)]
    load_inputs: bool,
    mass: Option<f64>,
    density: Option<f64>,
    center_of_mass: Option<[f64; 3]>,
    inertia: Option<Vec<f64>>,
    inertial: Option<Inertial>,
    friction: Option<f64>,
    restitution: Option<f64>,
    #[serde(default)]
    position: [f64; 3],
    #[serde(default)]
    rotation_deg: [f64; 3],
    #[serde(default)]
    velocity: [f64; 3],
    #[serde(default)]
    angular_velocity: [f64; 3],
    #[serde(default)]
    shapes: Vec<ShapeKeys>,
    #[serde(default)]
    path: Vec<PointKeys>,
    tool: Option<Tool>,
    belt: Option<BeltDef>,
    #[serde(default)]
    collision: Filter,
}

#[derive(Deserialize)]
struct PointKeys {
    time: f64,
    position: [f64; 3],
    rotation_deg: Option<[f64; 3]>,
}

impl Body {
    pub fn read(value: &Value) -> Result<Self, Fault> {
        let keys: BodyKeys = decode_except(value, &["wheel", "delay"])?;
        let default = BodyDef::default();
        let shapes = keys.shapes.into_iter().enumerate().map(|(index, keys)| {
            Part::read(keys).map_err(|fault| fault.in_item(index).within("shapes"))
        });
        let path = keys.path.iter().map(|point| {
            PathPoint::new(
                point.time,
                point.position,
                point.rotation_deg.unwrap_or(keys.rotation_deg),
            )
        });
        let mut def = BodyDef {
            motion: keys.motion,
            input: keys.input,
            delay: read_delay(value.get("delay")).map_err(|fault| fault.within("delay"))?,
            load_inputs: keys.load_inputs,
            mass: keys.mass,
            density: keys.density,
            center_of_mass: keys.center_of_mass,
            inertia: keys.inertia.as_deref().map(inertia).transpose()?,
            friction: keys.friction.unwrap_or(default.friction),
            restitution: keys.restitution.unwrap_or(default.restitution),
            position: keys.position,
            rotation_deg: keys.rotation_deg,
            velocity: keys.velocity,
            angular_velocity: keys.angular_velocity,
            shapes: Vec::new(),
            path: path.collect(),
        };
        let inertial = keys.inertial.as_ref();
        let has_placeholder_mass =
            def.motion == Motion::Dynamic && inertial.is_some_and(|it| it.is_placeholder_in(&def));
        if let Some(inertial) = inertial {
            inertial.complete(&mut def, shapes.len() > 0);
        }
        Ok(Self {
            def,
            has_placeholder_mass,
            parts: shapes.collect::<Result<_, _>>()?,
            tool: keys.tool,
            wheel: read_wheel(value)?,
            belt: keys.belt,
            collision: keys.collision,
        })
    }

    pub fn with_shapes(&self, meshes: &Meshes) -> Result<BodyDef, Error> {
        let shapes = (1..).zip(&self.parts).map(|(number, part)| {
            part.defs(meshes).map_err(|error| error.within(format!("shapes[{number}]")))
        });
        Ok(BodyDef { shapes: shapes.collect::<Result<Vec<_>, _>>()?.concat(), ..self.def.clone() })
    }

    /// Gives the body `name` its wheel, its belt and its filter, once all that it may ignore is there.
    pub fn finish(&self, world: &mut World, name: &str) -> Result<(), Error> {
        let body = world.find_body(name)?;
        if let Some(belt) = &self.belt {
            world.set_belt(body, belt).map_err(|error| error.within("belt"))?;
        }
        if let Some(wheel) = &self.wheel {
            world.set_wheel(body, wheel).map_err(|error| error.within("wheel"))?;
        }
        self.collision.apply(world, &[body])
    }

    /// Whether it has a position that its path overrules.
    pub fn ignores_position(&self) -> bool {
        let position = self.def.position;
        position != [0.0; 3]
            && self.def.path.first().is_some_and(|start| start.position != position)
    }
}

/// The bodies that the list at `key` names.
pub(super) fn find_all(world: &World, key: &str, names: &[String]) -> Result<Vec<BodyId>, Error> {
    let refuse = |error| Error::invalid(key, format!("is wrong: {error}"));
    names.iter().map(|name| world.find_body(name).map_err(refuse)).collect()
}

fn inertia(numbers: &[f64]) -> Result<[f64; 6], Fault> {
    match *numbers {
        [xx, yy, zz] => Ok([xx, yy, zz, 0.0, 0.0, 0.0]),
        [xx, yy, zz, xy, xz, yz] => Ok([xx, yy, zz, xy, xz, yz]),
        _ => {
            let why = format!(
                "is a list of {}; it must be [xx, yy, zz] or [xx, yy, zz, xy, xz, yz]",
                numbers.len()
            );
            Err(Fault::new(why).within("inertia"))
        }
    }
}

fn read_delay(value: Option<&Value>) -> Result<Delay, Fault> {
    let Some(value) = value else { return Ok(Delay::None) };
    match (decode::<f64>(value), value.as_str()) {
        (Ok(0.0), _) => Ok(Delay::None),
        (Ok(1.0), _) => Ok(Delay::OneStep),
        (_, Some("unknown")) => Ok(Delay::Unknown),
        _ => Err(Fault::mismatch(value, "0, 1 or \"unknown\"")),
    }
}

/// The key `wheel` of a body's or a track's table.
pub(super) fn read_wheel(object: &Value) -> Result<Option<WheelDef>, Fault> {
    let wheel = match object.get("wheel") {
        None | Some(Value::Boolean(false)) => Ok(None),
        Some(Value::Boolean(true)) => Ok(Some(WheelDef::default())),
        Some(table @ Value::Table(_)) => decode(table).map(Some),
        Some(other) => Err(Fault::mismatch(other, "true, false or a table")),
    };
    wheel.map_err(|fault| fault.within("wheel"))
}
