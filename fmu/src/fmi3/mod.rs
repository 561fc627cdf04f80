//! The 75 functions of FMI 3.0. Those of co-simulation only translate for [`crate::instance`], and
//! the others refuse.
//!
//! Their safety contract is that of [`crate::fmi2`].

#![allow(non_snake_case)]

mod abi;
mod lifecycle;
mod states;
mod unsupported;
mod values;
