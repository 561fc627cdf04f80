//! The engine against closed forms and conservation laws.

#[path = "../rigs/mod.rs"]
mod rigs;

mod beds;
mod bodies;
mod bulldozing;
mod cutting;
mod ground;
mod joints;
mod lab;
mod particles;
mod repeatability;
mod shapes;
mod sleep;
mod tracks;
