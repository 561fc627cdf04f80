//! Reading other programs' files into the engine's definitions.

mod collada;
mod elevation;
mod fclib;
mod gltf;
mod log;
mod markup;
mod mesh;
mod numbers;
mod obj;
mod placing;
mod stl;
mod table;
mod text;
mod units;
pub(crate) mod urdf;

pub(crate) use log::{Log, PathColumns};
pub(crate) use mesh::{MeshFile, Up};

pub(crate) use elevation::{ElevationFile, Survey};
pub use elevation::{GeoKeys, Map};
pub(crate) use table::Table;
pub(crate) use text::{afford_reading, read_any_text, read_text, require_plain_file};
pub(crate) use units::Dimension;
