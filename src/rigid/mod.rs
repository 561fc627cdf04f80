//! Rigid bodies, and their contacts with each other and with the ground.

mod body;
mod contacts;
mod def;
mod path;

pub(crate) use body::Body;
pub(crate) use contacts::{ContactMemory, Contacts, GroundContact};
pub use def::{BodyDef, CoupledInput, Motion};
pub use path::PathPoint;
