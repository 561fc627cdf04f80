//! Fitting a new track to its wheels.

use super::wrap::{Circle, Outline};
use super::{TrackDef, Wheel};
use crate::error::{Error, Result, require};
use crate::geometry::{Shape, ShapeDef};
use crate::id::{Arena, Key};
use crate::math::{Mat3, Pose, Rotation, Twist, Vec2, Vec3, pose, tangents};
use crate::rigid::{Body, BodyDef};

/// The sine of the greatest angle between two wheels' axes.
const PARALLEL: f64 = 1e-3;
const MAX_WHEELS: usize = 100;

/// A track's links, before they are in a world.
pub(crate) struct Fit {
    pub(super) wheels: Vec<Wheel>,
    /// Between a link's pins (m).
    pub(super) pitch: f64,
    /// In order. A link's x runs to the next, its y is along the pins, and its z points inwards.
    pub links: Vec<Body>,
}

impl Fit {
    pub fn new(
        def: &TrackDef,
        wheels: &[Key],
        sprockets: &[Key],
        bodies: &Arena<Body>,
    ) -> Result<Self> {
        def.validate()?;
        let wheels = find_wheels(wheels, sprockets, bodies)?;
        let (plane, circles) = flatten(def, &wheels, bodies)?;
        let count = def.links as usize;
        let loose = Outline::around(&circles);
        let (rough, tightest) = (loose.pitch(count), loose.tightest());
        let fewest = (loose.length(tightest) / tightest).ceil();
        let rule = format!(
            "at least {fewest}, or a link is longer than the radius of a wheel that it turns on"
        );
        require("links", count as f64, rough <= tightest, &rule)?;

        // Under tension the pins stretch, and the links press into the wheels.
        let [pin, wheel] = def.stiffnesses(rough);
        let give = def.tension * (1.0 / pin).max(rough / tightest / wheel);
        let rule = "less, or the track stiffer: it would give by a tenth of a link";
        require("tension", def.tension, give < rough / 10.0, rule)?;
        let pressed = circles.iter().map(|circle| Circle {
            radius: circle.radius - def.tension * circle.link_angle(rough) / wheel,
            ..*circle
        });
        let taut = Outline::around(&pressed.collect::<Vec<_>>());
        let pitch = taut.pitch(count) - def.tension / pin;
        let mut plain = Body::new("", &link_def(def, pitch)?, 0.0, 0.0)?;
        plain.compliance = 1.0 / def.contact_stiffness.unwrap_or(pin / 10.0);
        let pins: Vec<_> = taut
            .pins(count)
            .iter()
            .map(|pin| plane * nalgebra::Point3::new(pin.x, 0.0, pin.y))
            .collect();
        let axis = plane.rotation * Vec3::y();
        let carrier = &bodies[wheels[0].body];
        let drift = Twist {
            linear: carrier.velocity_at(&wheels[0].hub(bodies).translation.vector),
            ..Twist::default()
        };
        let links = pins.iter().zip(pins.iter().cycle().skip(1)).map(|(from, to)| {
            let along = (to - from).normalize();
            let axes = Mat3::from_columns(&[along, axis, along.cross(&axis)]);
            let rotation =
                Rotation::from_rotation_matrix(&nalgebra::Rotation3::from_matrix_unchecked(axes));
            let mut link = plain.clone();
            (link.pose, link.twist) = (pose(from.coords.lerp(&to.coords, 0.5), rotation), drift);
            link
        });
        Ok(Self { wheels, pitch, links: links.collect() })
    }
}

fn refuse(index: usize, body: &Body, why: &str) -> Error {
    Error::invalid(format!("wheels[{}]", index + 1), format!("is {:?}, {why}", body.name))
}

fn find_wheels(keys: &[Key], sprockets: &[Key], bodies: &Arena<Body>) -> Result<Vec<Wheel>> {
    if !(2..=MAX_WHEELS).contains(&keys.len()) {
        let why = format!("is a list of {}; a track has 2 to {MAX_WHEELS} wheels", keys.len());
        return Err(Error::invalid("wheels", why));
    }
    if let Some(stray) = sprockets.iter().find(|key| !keys.contains(key)) {
        let why = format!("has {:?}, which is not among the wheels", bodies[*stray].name);
        return Err(Error::invalid("sprockets", why));
    }
    let wheel = |(index, &key): (usize, &Key)| {
        let body = &bodies[key];
        if body.track.is_some() || keys[..index].contains(&key) {
            return Err(refuse(index, body, "which is part of a track already"));
        }
        let rim = body.shapes.iter().find_map(|placed| match placed.shape {
            Shape::Cylinder { radius, length } => Some((placed.pose, radius, length)),
            _ => None,
        });
        let (frame, radius, width) =
            rim.ok_or_else(|| refuse(index, body, "which has no cylinder among its shapes"))?;
        Ok(Wheel {
            body: key,
            frame,
            radius,
            width,
            teeth: sprockets.contains(&key).then(Default::default),
        })
    };
    keys.iter().enumerate().map(wheel).collect()
}

/// The track's plane, as the x and z of a frame, and the circles that its pins go round there.
fn flatten(def: &TrackDef, wheels: &[Wheel], bodies: &Arena<Body>) -> Result<(Pose, Vec<Circle>)> {
    let first = wheels[0].hub(bodies);
    let axis = first.rotation * Vec3::y();
    let [up, along] = tangents(&axis);
    let plane = pose(first.translation.vector, Rotation::from_basis_unchecked(&[along, axis, up]));
    let circle = |(index, wheel): (usize, &Wheel)| {
        let hub = plane.inv_mul(&wheel.hub(bodies));
        let at = hub.translation.vector;
        if (hub.rotation * Vec3::y()).xz().norm() > PARALLEL {
            return Err(refuse(
                index,
                &bodies[wheel.body],
                "whose axis is not parallel to the first wheel's",
            ));
        }
        if at.y.abs() > super::guide_play(def) {
            let why = format!("which is {:.3} m to the side of the first wheel", at.y.abs());
            return Err(refuse(index, &bodies[wheel.body], &why));
        }
        Ok(Circle { center: Vec2::new(at.x, at.z), radius: wheel.radius + def.thickness / 2.0 })
    };
    Ok((plane, wheels.iter().enumerate().map(circle).collect::<Result<_>>()?))
}

fn link_def(def: &TrackDef, pitch: f64) -> Result<BodyDef> {
    let mut shapes = vec![ShapeDef::new(Shape::Box { size: [pitch, def.width, def.thickness] })];
    if let Some(grouser) = def.grouser {
        let rule = format!("at most a link's length, {pitch:.4}");
        require("grouser.length", grouser.length, grouser.length <= pitch, &rule)?;
        let bar = Shape::Box { size: [grouser.length, def.width, grouser.height] };
        shapes.push(ShapeDef::new(bar).at([0.0, 0.0, -(def.thickness + grouser.height) / 2.0]));
    }
    let (mass, friction) = (Some(def.link_mass), def.friction);
    Ok(BodyDef { mass, center_of_mass: Some([0.0; 3]), friction, shapes, ..BodyDef::default() })
}
