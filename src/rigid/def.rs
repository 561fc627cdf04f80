//! How a user describes a body.

use super::PathPoint;
use crate::error::{Error, Result, coordinates, in_range, speeds};
use crate::geometry::{MassProperties, PlacedShape, ShapeDef};
use crate::math::{Mat3, Vec3};
use crate::soil::FRICTIONS;
use serde::{Deserialize, Serialize};

const MASSES: std::ops::RangeInclusive<f64> = 1e-9..=1e12;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Motion {
    /// Gravity and contacts.
    #[default]
    Dynamic,
    /// Nothing.
    Static,
    /// Its `path`.
    Prescribed,
    /// The host, which gives its state and reads the wrench on it.
    Coupled,
}

/// What a host gives for a coupled body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CoupledInput {
    /// Pose and velocity.
    #[default]
    State,
    /// The pose alone; the velocity is that from the pose before.
    Pose,
}

/// When a host applies the wrench on a coupled body that has a mass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Delay {
    /// In the step that it was asked for: the two sides step in turn.
    #[default]
    None,
    /// In the next: both sides step at once.
    OneStep,
    /// In either. The ground then feels softer, so this wants a step of a few milliseconds.
    Unknown,
}

/// A rigid body. Position and velocity are those of its origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyDef {
    /// What moves it.
    pub motion: Motion,
    /// What the host gives, if it is coupled.
    pub input: CoupledInput,
    /// For a coupled body with a mass.
    pub delay: Delay,
    /// Whether the load that a host exerts on it is among its signals. It needs a mass.
    pub load_inputs: bool,
    /// In kg. A dynamic body needs this or `density`. With it, a coupled body is reset to the
    /// host's state and then stepped dynamically.
    pub mass: Option<f64>,
    /// Of its shapes (kg/m³), in place of `mass`.
    pub density: Option<f64>,
    /// In the body's frame (m). `None` takes it from the shapes.
    pub center_of_mass: Option<[f64; 3]>,
    /// The tensor's xx, yy, zz, xy, xz and yz (kg·m²), about the centre of mass and in the body's
    /// axes. `None` takes it from the shapes.
    pub inertia: Option<[f64; 6]>,
    /// Against soil. Two bodies use the geometric mean of theirs.
    pub friction: f64,
    /// The speed of a rebound over that of the impact. Two bodies use the greater of theirs.
    pub restitution: f64,
    /// Where it starts (m), unless it has a path.
    pub position: [f64; 3],
    /// Roll, pitch and yaw about the fixed x, y and z axes, unless it has a path.
    pub rotation_deg: [f64; 3],
    /// At the start, in the world (m/s).
    pub velocity: [f64; 3],
    /// At the start, in the world (rad/s).
    pub angular_velocity: [f64; 3],
    /// What it touches things with.
    pub shapes: Vec<ShapeDef>,
    /// Followed by a prescribed body, and by a coupled one on request.
    pub path: Vec<PathPoint>,
}

impl Default for BodyDef {
    fn default() -> Self {
        Self {
            motion: Motion::default(),
            input: CoupledInput::default(),
            delay: Delay::default(),
            load_inputs: false,
            mass: None,
            density: None,
            center_of_mass: None,
            inertia: None,
            friction: 0.5,
            restitution: 0.0,
            position: [0.0; 3],
            rotation_deg: [0.0; 3],
            velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            shapes: Vec::new(),
            path: Vec::new(),
        }
    }
}

impl BodyDef {
    pub(super) fn validate(&self) -> Result<()> {
        in_range("friction", self.friction, FRICTIONS)?;
        in_range("restitution", self.restitution, 0.0..=1.0)?;
        coordinates("position", &self.position)?;
        coordinates("rotation_deg", &self.rotation_deg)?;
        speeds("velocity", &self.velocity)?;
        speeds("angular_velocity", &self.angular_velocity)?;
        self.mass.map_or(Ok(()), |mass| in_range("mass", mass, MASSES))?;
        self.density.map_or(Ok(()), |density| in_range("density", density, 1e-3..=1e6))?;
        coordinates("center_of_mass", &self.center_of_mass.unwrap_or_default())?;
        self.inertia.map(inertia_tensor).transpose()?;
        for (index, shape) in self.shapes.iter().enumerate() {
            shape.validate().map_err(|error| error.within(format!("shapes[{}]", index + 1)))?;
        }
        self.validate_motion()
    }

    fn validate_motion(&self) -> Result<()> {
        let follows_path = matches!(self.motion, Motion::Prescribed | Motion::Coupled);
        if !self.path.is_empty() && !follows_path {
            return Err(Error::invalid("path", "needs motion = \"prescribed\" or \"coupled\""));
        }
        if self.input != CoupledInput::default() && self.motion != Motion::Coupled {
            return Err(Error::invalid("input", "needs motion = \"coupled\""));
        }
        let has_mass = self.mass.is_some() || self.density.is_some();
        if self.delay != Delay::None && !(self.motion == Motion::Coupled && has_mass) {
            return Err(Error::invalid("delay", "needs motion = \"coupled\" and a mass"));
        }
        if self.load_inputs
            && !(matches!(self.motion, Motion::Dynamic | Motion::Coupled) && has_mass)
        {
            return Err(Error::invalid(
                "load_inputs",
                "needs a dynamic body, or a coupled one with a mass",
            ));
        }
        let starts_freely = matches!(self.motion, Motion::Dynamic | Motion::Coupled);
        for (key, value) in
            [("velocity", self.velocity), ("angular_velocity", self.angular_velocity)]
        {
            if value != [0.0; 3] && !starts_freely {
                return Err(Error::invalid(key, "needs motion = \"dynamic\" or \"coupled\""));
            }
        }
        Ok(())
    }

    /// `None` for a body that forces do not move.
    pub(super) fn mass_properties(&self, shapes: &[PlacedShape]) -> Result<Option<MassProperties>> {
        let unit = (!shapes.is_empty()).then(|| MassProperties::of(shapes));
        let mass = match (self.motion, self.mass, self.density, &unit) {
            (Motion::Static | Motion::Prescribed, ..) | (Motion::Coupled, None, None, _) => {
                return Ok(None);
            }
            (_, Some(_), Some(_), _) => {
                return Err(Error::invalid("density", "is given beside mass; give only one"));
            }
            (_, Some(mass), ..) => mass,
            (_, _, Some(density), Some(unit)) => density * unit.mass,
            _ => {
                let why = "is missing; a dynamic body needs a mass, or a density and shapes";
                return Err(Error::invalid("mass", why));
            }
        };
        in_range("mass", mass, MASSES)?;
        let inertia = match (self.inertia, &unit) {
            (Some(entries), _) => inertia_tensor(entries)?,
            (None, Some(unit)) => unit.inertia * (mass / unit.mass),
            (None, None) => {
                return Err(Error::invalid(
                    "inertia",
                    "is missing; a body without shapes needs it",
                ));
            }
        };
        let center = self.center_of_mass.map(Vec3::from).or(unit.map(|unit| unit.center));
        Ok(Some(MassProperties { mass, center: center.unwrap_or_default(), inertia }))
    }
}

fn inertia_tensor(entries @ [xx, yy, zz, xy, xz, yz]: [f64; 6]) -> Result<Mat3> {
    crate::error::all_in_range("inertia", &entries[..3], 1e-18..=1e24)?;
    let tensor = Mat3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz);
    if entries.iter().all(|entry| entry.is_finite()) && tensor.cholesky().is_some() {
        return Ok(tensor);
    }
    Err(Error::invalid("inertia", format!("is {entries:?}; it must be positive definite")))
}
