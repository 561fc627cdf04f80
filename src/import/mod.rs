//! Reading other programs' files into the engine's definitions.

mod elevation;
mod fclib;
mod mesh;
mod numbers;
mod obj;
mod stl;
mod table;
mod text;
mod units;

pub(crate) use elevation::{ElevationFile, Survey};
pub use elevation::{GeoKeys, Map};
pub(crate) use mesh::MeshFile;
pub(crate) use table::Table;
pub(crate) use text::read_text;
pub(crate) use units::Dimension;
