//! A terrain's surface as the replay and the VTK series both show it.

mod fields;
mod patches;

pub use fields::{FIELDS, Field};
pub use patches::{Activity, Patch, QUADS};
