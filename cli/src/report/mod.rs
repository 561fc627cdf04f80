//! The pictures of a run, and of a soil's tests.

mod canvas;
mod earthworks;
mod history;
mod lab;
mod map;
mod patch;
mod section;
mod signals;
mod terrain;

pub use history::{History, Trace};
pub use lab::{draw_plates, draw_triaxial};
pub use signals::draw_signals;
pub use terrain::draw_ground;
