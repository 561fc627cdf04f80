//! What the C functions of both versions of the standard share.

pub(crate) mod abi;
pub(crate) mod arguments;
mod held;
pub(crate) mod logger;
pub(crate) mod slave;
pub(crate) mod states;
