//! Tracks of links.

use super::guard::guard;
use super::handle::{edit_world, gault_world, with_world};
use super::pointers::{self, Buffer, Def, Out, put_default, text};
use super::status::{Outcome, gault_status};
use super::values::{
    GAULT_TEXT_SIZE, GAULT_UNSET, gault_body_id, gault_track_id, inline_text, narrow, unless_unset,
};
use crate::{BodyId, GrouserDef, TrackDef};
use std::ffi::c_char;
use std::ptr;

/// A loop of hinged links, wrapped round the outside of its wheels.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_track_def {
    pub struct_size: usize,
    /// In any order. Each is a body whose first cylinder is its rim.
    pub wheels: *const gault_body_id,
    pub wheel_count: usize,
    /// The wheels that hold it by teeth; the others do by friction. May be NULL if there are none.
    pub sprockets: *const gault_body_id,
    pub sprocket_count: usize,
    /// Their length follows from the wheels.
    pub links: usize,
    /// Of a link's plate (m).
    pub width: f64,
    pub thickness: f64,
    /// In kg.
    pub link_mass: f64,
    /// What it is fitted with (N), before it sags or is driven.
    pub tension: f64,
    /// Of the links, as a body's.
    pub friction: f64,
    /// Of the bar across each link (m): how far it stands out, and its length along the track. Both
    /// are 0 for none.
    pub grouser_height: f64,
    pub grouser_length: f64,
    /// How far the guides and a sprocket's teeth stand out (m), or GAULT_UNSET.
    pub guide_height: f64,
    /// Of one pin (N/m), or GAULT_UNSET.
    pub pin_stiffness: f64,
    /// Of one pin against turning (N m s/rad).
    pub pin_damping: f64,
    /// Between a wheel and one link (N/m), or GAULT_UNSET.
    pub wheel_stiffness: f64,
    /// Of a link at each point where it touches anything else (N/m), or GAULT_UNSET.
    pub contact_stiffness: f64,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_track_def {}

impl Default for gault_track_def {
    fn default() -> Self {
        let def = TrackDef::new(0, 0.0, 0.0, 0.0, 0.0);
        Self {
            struct_size: size_of::<Self>(),
            wheels: ptr::null(),
            wheel_count: 0,
            sprockets: ptr::null(),
            sprocket_count: 0,
            links: 0,
            width: def.width,
            thickness: def.thickness,
            link_mass: def.link_mass,
            tension: def.tension,
            friction: def.friction,
            grouser_height: 0.0,
            grouser_length: 0.0,
            guide_height: GAULT_UNSET,
            pin_stiffness: GAULT_UNSET,
            pin_damping: def.pin_damping,
            wheel_stiffness: GAULT_UNSET,
            contact_stiffness: GAULT_UNSET,
        }
    }
}

impl gault_track_def {
    fn translate(self) -> TrackDef {
        let grouser = GrouserDef::new(self.grouser_height, self.grouser_length);
        TrackDef {
            links: narrow(self.links),
            width: self.width,
            thickness: self.thickness,
            link_mass: self.link_mass,
            tension: self.tension,
            friction: self.friction,
            grouser: (grouser != GrouserDef::new(0.0, 0.0)).then_some(grouser),
            guide_height: unless_unset(self.guide_height),
            pin_stiffness: unless_unset(self.pin_stiffness),
            pin_damping: self.pin_damping,
            wheel_stiffness: unless_unset(self.wheel_stiffness),
            contact_stiffness: unless_unset(self.contact_stiffness),
        }
    }
}

unsafe fn bodies(name: &str, first: *const gault_body_id, count: usize) -> Outcome<Vec<BodyId>> {
    Ok(pointers::items(name, first, count)?.iter().map(|&body| body.into()).collect())
}

/// What never changes about a track.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_track_info {
    /// Empty if it has none.
    pub name: [c_char; GAULT_TEXT_SIZE],
}

/// A track after the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_track_report {
    /// How fast its links run round (m/s), positive as its first wheel turns about its y.
    pub speed: f64,
    /// The mean pull along its links, and that along the tightest (N).
    pub tension: f64,
    pub max_tension: f64,
    /// The furthest that two links have come apart at a pin (m).
    pub gap: f64,
    /// 1 if a wheel has left the loop, or 0.
    pub is_shed: i32,
    /// Always 0.
    pub reserved: i32,
}

/// No grousers; the wheels, the links' number, size and mass, and the tension are yours to give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_track_def_default(
    def: *mut gault_track_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}

/// Wraps a track round its wheels, as they are placed now. Its links are bodies without names. One
/// whose `name` is "" publishes no signals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_add_track(
    world: *mut gault_world,
    name: *const c_char,
    def: *const gault_track_def,
    track: *mut gault_track_id,
) -> gault_status {
    edit_world(world, |world| {
        let (name, def) = (text("name", name)?, pointers::def("def", def)?);
        let wheels = bodies("wheels", def.wheels, def.wheel_count)?;
        let sprockets = bodies("sprockets", def.sprockets, def.sprocket_count)?;
        Out::new("track", track)?
            .put(world.add_track(name, &wheels, &sprockets, &def.translate())?.into())
    })
}

/// Removes a track and its links. Removing a link or a wheel does so too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_remove_track(
    world: *mut gault_world,
    track: gault_track_id,
) -> gault_status {
    edit_world(world, |world| Ok(world.remove_track(track.into())?))
}

/// The track called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_find_track(
    world: *const gault_world,
    name: *const c_char,
    track: *mut gault_track_id,
) -> gault_status {
    with_world(world, |world| {
        Out::new("track", track)?.put(world.find_track(text("name", name)?)?.into())
    })
}

/// Lists every track, in an order that depends only on how the world was built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_world_list_tracks(
    world: *const gault_world,
    tracks: *mut gault_track_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("tracks", tracks, capacity, count)?;
        buffer.fill(world.tracks().count(), world.tracks().map(Into::into))
    })
}

/// Its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_track_get_info(
    world: *const gault_world,
    track: gault_track_id,
    info: *mut gault_track_info,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let name = inline_text(world.track_name(track.into())?);
        Out::sized("info", info, size)?.put(gault_track_info { name })
    })
}

/// Lists its links, in order round the loop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_track_list_links(
    world: *const gault_world,
    track: gault_track_id,
    links: *mut gault_body_id,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let own = world.track_links(track.into())?;
        Buffer::new("links", links, capacity, count)?.fill(own.len(), own.map(Into::into))
    })
}

/// Its speed and tension, and whether it is still on its wheels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_track_get_report(
    world: *const gault_world,
    track: gault_track_id,
    report: *mut gault_track_report,
    size: usize,
) -> gault_status {
    with_world(world, |world| {
        let crate::TrackReport { speed, tension, max_tension, gap, is_shed } =
            world.track_report(track.into())?;
        Out::sized("report", report, size)?.put(gault_track_report {
            speed,
            tension,
            max_tension,
            gap,
            is_shed: is_shed.into(),
            reserved: 0,
        })
    })
}
