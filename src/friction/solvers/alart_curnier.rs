//! Semismooth Newton on the equations of Alart and Curnier (1991), which project the normal
//! reaction onto its half-line and then the shear onto its disc.

use super::{natural_map, newton};
use crate::friction::search::Search;

pub(in crate::friction) fn solve(search: &mut Search) {
    newton::solve(search, &|law, reaction, velocity, length| {
        natural_map::equation(&law.as_disc(), reaction, velocity, length)
    });
}
