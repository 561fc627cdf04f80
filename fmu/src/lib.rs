//! Any gault scene as a co-simulation FMU.
//!
//! Built as a shared library, this crate is the runtime inside every FMU: it reads the scene from
//! the FMU's resources. As a Rust library, it packs a scene and that runtime with `export`.
//! No entry point reaches the packing code, so the linker leaves it out of the runtime.

mod export;
mod fmi2;
mod fmi3;
mod hosting;
mod instance;
mod log;
mod model;
mod state;
mod unloading;
mod variables;

// Only for the command, which is released with it.
#[doc(hidden)]
pub use export::{Standard, export};

// The command line links this crate, and so shares it.
#[global_allocator]
static ALLOCATOR: gault::Allocator = gault::Allocator(std::alloc::System);

/// Names the runtime in its messages, and so marks its file for the packer.
const RUNTIME_MARK: &str =
    concat!("gault's FMU runtime (", env!("CARGO_PKG_VERSION"), ", ", env!("GAULT_PLATFORM"), ")");
