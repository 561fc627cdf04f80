//! `libgault`: the engine, which holds the C API, with the allocator that real time needs. The engine's
//! own crate cannot name one without forcing it on Rust programs.

#[global_allocator]
static ALLOCATOR: engine::Allocator = engine::Allocator(std::alloc::System);
