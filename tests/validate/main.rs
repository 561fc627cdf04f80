//! `make validate`: comparisons that are too slow for `make test`.

#[path = "../rigs/mod.rs"]
mod rigs;

mod collapse;
mod measured_wheel;
mod split;
mod sweeps;
mod triaxial;
