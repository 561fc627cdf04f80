//! What bodies look like.

use super::body_defs::gault_motion::*;
use super::handle::{gault_world, with_world};
use super::pointers::{Buffer, Out};
use super::shapes::gault_shape_kind::*;
use super::status::{Outcome, gault_status};
use super::values::{gault_body_id, gault_quat, gault_vec3, item_at};
use crate::{BodyShape, Motion, Shape, Triangles, World};

/// One of a body's shapes, in the body's frame. Lengths are in metres, and those that its kind
/// does not use are 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_shape_info {
    /// A gault_shape_kind.
    pub kind: i32,
    /// Always 0.
    pub reserved: i32,
    /// Full lengths along x, y and z.
    pub size: gault_vec3,
    pub radius: f64,
    pub length: f64,
    /// Of its origin.
    pub position: gault_vec3,
    pub orientation: gault_quat,
}

impl From<BodyShape<'_>> for gault_shape_info {
    fn from(placed: BodyShape) -> Self {
        let none = [0.0; 3];
        let (kind, size, radius, length) = match *placed.shape {
            Shape::Box { size } => (GAULT_SHAPE_BOX, size, 0.0, 0.0),
            Shape::Sphere { radius } => (GAULT_SHAPE_SPHERE, none, radius, 0.0),
            Shape::Capsule { radius, length } => (GAULT_SHAPE_CAPSULE, none, radius, length),
            Shape::Cylinder { radius, length } => (GAULT_SHAPE_CYLINDER, none, radius, length),
            Shape::Convex(_) => (GAULT_SHAPE_CONVEX, none, 0.0, 0.0),
            Shape::Mesh(_) => (GAULT_SHAPE_MESH, none, 0.0, 0.0),
        };
        Self {
            kind: kind as i32,
            reserved: 0,
            size: size.into(),
            radius,
            length,
            position: placed.position.into(),
            orientation: placed.orientation.into(),
        }
    }
}

/// Gives a gault_motion: what moves the body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_get_motion(
    world: *const gault_world,
    body: gault_body_id,
    motion: *mut i32,
) -> gault_status {
    with_world(world, |world| {
        Out::new("motion", motion)?.put(match world.body_motion(body.into())? {
            Motion::Dynamic => GAULT_MOTION_DYNAMIC,
            Motion::Static => GAULT_MOTION_STATIC,
            Motion::Prescribed => GAULT_MOTION_PRESCRIBED,
            Motion::Coupled => GAULT_MOTION_COUPLED,
        } as i32)
    })
}

/// Lists its shapes, which never change, in the order that they were given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_read_shapes(
    world: *const gault_world,
    body: gault_body_id,
    shapes: *mut gault_shape_info,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("shapes", shapes, capacity, count)?.with_item_size(item_size)?;
        let shapes = world.body_shapes(body.into())?;
        buffer.fill(shapes.len(), shapes.map(Into::into))
    })
}

fn surface(world: &World, body: gault_body_id, index: usize) -> Outcome<Triangles> {
    let shapes: Vec<_> = world.body_shapes(body.into())?.collect();
    Ok(item_at(&shapes, index)?.shape.triangles())
}

/// Lists the vertices of the surface of a body's shape of any kind, in the shape's own frame (m).
/// `index` counts the body's shapes from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_read_shape_vertices(
    world: *const gault_world,
    body: gault_body_id,
    index: usize,
    vertices: *mut gault_vec3,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("vertices", vertices, capacity, count)?;
        let vertices = surface(world, body, index)?.vertices;
        buffer.fill(vertices.len(), vertices.into_iter().map(Into::into))
    })
}

/// Lists three of those vertices for each triangle, counted from 0 and anticlockwise from outside.
/// A mesh's open parts have no outside, so draw both their sides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_body_read_shape_corners(
    world: *const gault_world,
    body: gault_body_id,
    index: usize,
    corners: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> gault_status {
    with_world(world, |world| {
        let buffer = Buffer::new("corners", corners, capacity, count)?;
        buffer.copy(surface(world, body, index)?.corners.as_flattened())
    })
}
