//! The ground's surface, as the grids, the pictures, the replay and the VTK series show it.

mod fields;
mod ground;
mod patches;

pub use fields::{FIELDS, Field};
pub use ground::{Ground, GroundInfo, cells_under};
pub use patches::{Activity, Patch, QUADS};
