//! The pictures of a run.

mod canvas;
mod earthworks;
mod history;
mod map;
mod patch;
mod section;
mod signals;
mod terrain;

pub use history::{History, Trace};
pub use signals::draw_signals;
pub use terrain::draw_ground;
