//! The C API. It only translates: the engine's definitions do the validating.
//!
//! `include/gault.h` is written from these files by `make header`, one section for each, so their
//! doc comments speak to a C programmer. Types bear their C names.
//!
//! # Safety
//! Every exported function has one contract: a pointer is null, or valid for what the header says
//! of it, for the length of the call. Only [`pointers`] and [`handle`] follow pointers. The other
//! modules just pass their arguments on under that contract, so they have no `unsafe` blocks.
#![allow(non_camel_case_types, unsafe_op_in_unsafe_fn)]

mod actuators;
mod batches;
mod beds;
mod bodies;
mod body_defs;
mod bonds;
mod clutches;
mod drawing;
mod earthworks;
mod engines;
mod friction;
mod gears;
mod guard;
#[warn(unsafe_op_in_unsafe_fn)]
mod handle;
mod heights;
mod hosts;
mod joints;
mod lab;
mod particles;
mod parts;
#[warn(unsafe_op_in_unsafe_fn)]
mod pointers;
mod pumps;
mod rocks;
mod saved;
mod scenes;
mod shapes;
mod signal_table;
mod signals;
mod sizes;
mod soils;
mod solid_defs;
mod solids;
mod sources;
mod status;
mod surfaces;
mod terrains;
#[cfg(test)]
mod tests;
mod tools;
mod tracks;
mod values;
mod valves;
mod wheels;
mod worlds;
