//! The 34 functions of FMI 2.0 for co-simulation. They only translate for [`crate::instance`].
//!
//! Their safety contract is the standard's: a component is null or one that `fmi2Instantiate`
//! returned and that is not yet freed, one thread uses it at a time, strings end in a zero, and a
//! pointer that is not null has room for as many items as the call says.

#![allow(non_snake_case)]

mod abi;
mod lifecycle;
mod location;
mod states;
mod stepping;
mod values;
