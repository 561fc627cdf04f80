//! How a user describes a track.

use crate::error::{LENGTHS, Result, in_range};
use crate::soil::FRICTIONS;
use serde::{Deserialize, Serialize};

/// Of a pin, unless it is given: a hundredth of steel's modulus (Pa) over the link's section.
const PIN_MODULUS: f64 = 2e9;
const STIFFNESSES: std::ops::RangeInclusive<f64> = 1.0..=1e14;

/// A loop of hinged links, wrapped round the outside of its wheels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrackDef {
    /// How many there are. Their length follows from the wheels.
    pub links: u32,
    /// Of a link (m).
    pub width: f64,
    /// Of a link's plate (m). The pins are halfway through it.
    pub thickness: f64,
    /// In kg.
    pub link_mass: f64,
    /// What it is fitted with (N), before it sags or is driven.
    pub tension: f64,
    /// Of the links, as a body's.
    pub friction: f64,
    /// The bar across each link.
    pub grouser: Option<GrouserDef>,
    /// How far the guides and a sprocket's teeth stand out (m). A link that lifts further from a
    /// wheel can slip off it. `None` is half a link's length.
    pub guide_height: Option<f64>,
    /// Of one pin (N/m). `None` is 2 GPa times a link's section over its length.
    pub pin_stiffness: Option<f64>,
    /// Of one pin against turning (N·m·s/rad).
    pub pin_damping: f64,
    /// Between a wheel and one link (N/m). `None` is a tenth of a pin's.
    pub wheel_stiffness: Option<f64>,
    /// Of a link at each point where it touches anything else (N/m). `None` is a tenth of a pin's.
    pub contact_stiffness: Option<f64>,
}

/// A bar across the middle of a link's outer face.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GrouserDef {
    /// How far it stands out (m).
    pub height: f64,
    /// Along the track (m).
    pub length: f64,
}

impl GrouserDef {
    /// A bar that stands out by `height`, and is `length` along the track.
    pub fn new(height: f64, length: f64) -> Self {
        Self { height, length }
    }
}

impl TrackDef {
    /// A track of plain links.
    pub fn new(links: u32, width: f64, thickness: f64, link_mass: f64, tension: f64) -> Self {
        Self {
            links,
            width,
            thickness,
            link_mass,
            tension,
            friction: 0.5,
            grouser: None,
            guide_height: None,
            pin_stiffness: None,
            pin_damping: 0.0,
            wheel_stiffness: None,
            contact_stiffness: None,
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        in_range("links", self.links.into(), 8.0..=5000.0)?;
        in_range("width", self.width, LENGTHS)?;
        in_range("thickness", self.thickness, LENGTHS)?;
        in_range("link_mass", self.link_mass, 1e-9..=1e9)?;
        in_range("tension", self.tension, 0.0..=1e12)?;
        in_range("friction", self.friction, FRICTIONS)?;
        in_range("pin_damping", self.pin_damping, 0.0..=1e12)?;
        let optional = [
            ("grouser.height", self.grouser.map(|grouser| grouser.height), LENGTHS),
            ("grouser.length", self.grouser.map(|grouser| grouser.length), LENGTHS),
            ("guide_height", self.guide_height, LENGTHS),
            ("pin_stiffness", self.pin_stiffness, STIFFNESSES),
            ("wheel_stiffness", self.wheel_stiffness, STIFFNESSES),
            ("contact_stiffness", self.contact_stiffness, STIFFNESSES),
        ];
        optional.into_iter().try_for_each(|(key, value, range)| {
            value.map_or(Ok(()), |value| in_range(key, value, range))
        })
    }

    /// Of a pin and of a wheel on a link, if links are `pitch` long.
    pub(super) fn stiffnesses(&self, pitch: f64) -> [f64; 2] {
        let pin = self.pin_stiffness.unwrap_or(PIN_MODULUS * self.width * self.thickness / pitch);
        [pin, self.wheel_stiffness.unwrap_or(pin / 10.0)]
    }
}
