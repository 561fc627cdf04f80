//! `[track.NAME]`: a track round its wheels.

use super::body::{find_all, read_wheel};
use super::decode::{Fault, decode_except};
use super::filter::Filter;
use crate::error::Result;
use crate::rigid::{GrouserDef, TrackDef};
use crate::terrain::WheelDef;
use crate::world::World;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Track {
    wheels: Vec<String>,
    #[serde(default)]
    sprockets: Vec<String>,
    links: u32,
    width: f64,
    thickness: f64,
    link_mass: f64,
    tension: f64,
    friction: Option<f64>,
    grouser: Option<GrouserDef>,
    guide_height: Option<f64>,
    pin_stiffness: Option<f64>,
    #[serde(default)]
    pin_damping: f64,
    wheel_stiffness: Option<f64>,
    contact_stiffness: Option<f64>,
    #[serde(default)]
    collision: Filter,
    #[serde(skip)]
    wheel: Option<WheelDef>,
}

impl Track {
    pub fn read(value: &toml::Value) -> std::result::Result<Self, Fault> {
        Ok(Self { wheel: read_wheel(value)?, ..decode_except(value, &["wheel"])? })
    }

    pub fn add_to(&self, world: &mut World, name: &str) -> Result<()> {
        let plain =
            TrackDef::new(self.links, self.width, self.thickness, self.link_mass, self.tension);
        let def = TrackDef {
            friction: self.friction.unwrap_or(plain.friction),
            grouser: self.grouser,
            guide_height: self.guide_height,
            pin_stiffness: self.pin_stiffness,
            pin_damping: self.pin_damping,
            wheel_stiffness: self.wheel_stiffness,
            contact_stiffness: self.contact_stiffness,
            ..plain
        };
        let wheels = find_all(world, "wheels", &self.wheels)?;
        let sprockets = find_all(world, "sprockets", &self.sprockets)?;
        let track = world.add_track(name, &wheels, &sprockets, &def)?;
        if let Some(wheel) = &self.wheel {
            world.set_track_wheel(track, wheel).map_err(|error| error.within("wheel"))?;
        }
        let links: Vec<_> = world.track_links(track)?.collect();
        self.collision.apply(world, &links)
    }
}
