//! Describing a shape.

use super::guard::guard;
use super::pointers::{Def, items, put_default, text};
use super::status::{Failure, Outcome, gault_status};
use super::values::{choice, flag, gault_vec3};
use crate::geometry::scaled;
use crate::{Error, Hull, Mesh, Shape, ShapeDef};
use std::ffi::c_char;
use std::fmt::Display;
use std::ptr;

/// What bodies are made of. A hull or a mesh lies where its vertices say; the others are centred on
/// their own origin.
#[repr(C)]
pub enum gault_shape_kind {
    /// Uses `size`.
    GAULT_SHAPE_BOX = 0,
    /// Uses `radius`.
    GAULT_SHAPE_SPHERE = 1,
    /// Along y, with round ends. Uses `radius`, and `length` between the centres of its ends.
    GAULT_SHAPE_CAPSULE = 2,
    /// Along y, with flat ends. Uses `radius` and `length`.
    GAULT_SHAPE_CYLINDER = 3,
    /// The convex hull of `vertices` or of those in `file`, times `scale`.
    GAULT_SHAPE_CONVEX = 4,
    /// A surface, which may be concave, open and wound either way. Uses `vertices` and `triangles`,
    /// or `file`; and `scale`.
    GAULT_SHAPE_MESH = 5,
}

use gault_shape_kind::*;

/// A shape placed in a body's frame. Lengths are in metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gault_shape_def {
    pub struct_size: usize,
    /// A gault_shape_kind.
    pub kind: i32,
    /// 1 makes a body's convex shape up to 32 hulls, which follow the hollows of its `triangles` or
    /// its `file`; or 0. Each is then a shape of the body.
    pub decompose: i32,
    /// Full lengths along x, y and z.
    pub size: gault_vec3,
    pub radius: f64,
    pub length: f64,
    /// Of its origin.
    pub position: gault_vec3,
    pub rotation_deg: gault_vec3,
    pub vertices: *const gault_vec3,
    pub vertex_count: usize,
    /// Three places in `vertices` for each triangle, counting from 0.
    pub triangles: *const u32,
    pub triangle_count: usize,
    /// The path of a mesh file, in place of `vertices` and `triangles`; or NULL.
    pub file: *const c_char,
    /// Multiplies the vertices' x, y and z. A negative factor mirrors them.
    pub scale: gault_vec3,
}

// SAFETY: `repr(C)`, its size first, and only numbers and raw pointers.
unsafe impl Def for gault_shape_def {}

impl Default for gault_shape_def {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            kind: GAULT_SHAPE_BOX as i32,
            decompose: 0,
            size: gault_vec3::default(),
            radius: 0.0,
            length: 0.0,
            position: gault_vec3::default(),
            rotation_deg: gault_vec3::default(),
            vertices: ptr::null(),
            vertex_count: 0,
            triangles: ptr::null(),
            triangle_count: 0,
            file: ptr::null(),
            scale: [1.0; 3].into(),
        }
    }
}

impl gault_shape_def {
    /// Its one shape, or the pieces that it is decomposed into.
    pub(super) unsafe fn pieces(self, name: &dyn Display) -> Outcome<Vec<ShapeDef>> {
        if self.decompose != 1 || self.kind != GAULT_SHAPE_CONVEX as i32 {
            return Ok(vec![self.translate(name)?]);
        }
        let whole = Self { kind: GAULT_SHAPE_MESH as i32, decompose: 0, ..self }.translate(name)?;
        let mesh = whole.shape.triangulated().expect("it is a mesh");
        let hulls = mesh.decompose().map_err(|error| error.within(name.to_string()))?;
        Ok(hulls.into_iter().map(|hull| ShapeDef { shape: Shape::Convex(hull), ..whole }).collect())
    }

    pub(super) unsafe fn translate(self, name: &dyn Display) -> Outcome<ShapeDef> {
        let key = format!("{name}.decompose");
        if flag(&key, self.decompose)? {
            return Err(Failure::invalid(key, "is only for a body's convex shapes"));
        }
        let Self { radius, length, .. } = self;
        let plain = [
            (GAULT_SHAPE_BOX as i32, Some(Shape::Box { size: self.size.into() })),
            (GAULT_SHAPE_SPHERE as i32, Some(Shape::Sphere { radius })),
            (GAULT_SHAPE_CAPSULE as i32, Some(Shape::Capsule { radius, length })),
            (GAULT_SHAPE_CYLINDER as i32, Some(Shape::Cylinder { radius, length })),
            (GAULT_SHAPE_CONVEX as i32, None),
            (GAULT_SHAPE_MESH as i32, None),
        ];
        let shape = match choice(format_args!("{name}.kind"), self.kind, "gault_shape_kind", plain)?
        {
            Some(shape) => shape,
            None if self.file.is_null() => self.of_arrays(name)?,
            None => self.of_file(name)?,
        };
        Ok(ShapeDef {
            shape,
            position: self.position.into(),
            rotation_deg: self.rotation_deg.into(),
        })
    }

    unsafe fn of_arrays(&self, name: &dyn Display) -> Outcome<Shape> {
        let within = |error: Error| error.within(name.to_string());
        let (vertices, triangles) = (self.vertices.cast(), self.triangles.cast());
        let vertices = items(&format!("{name}.vertices"), vertices, self.vertex_count)?;
        let vertices = scaled(vertices, self.scale.into()).map_err(within)?;
        if self.kind == GAULT_SHAPE_CONVEX as i32 {
            let hull = Hull::named("vertices", &vertices);
            return Ok(Shape::Convex(hull.map_err(within)?));
        }
        let triangles = items(&format!("{name}.triangles"), triangles, self.triangle_count)?;
        Ok(Shape::Mesh(Mesh::new(&vertices, triangles).map_err(within)?))
    }

    unsafe fn of_file(&self, name: &dyn Display) -> Outcome<Shape> {
        let key = format_args!("{name}.file");
        if self.vertex_count > 0 || self.triangle_count > 0 {
            return Err(Failure::invalid(key, "is given beside vertices; give only one"));
        }
        let (file, scale) = (text(key, self.file)?, self.scale.into());
        let shape = if self.kind == GAULT_SHAPE_CONVEX as i32 {
            Hull::read(file, scale).map(Shape::Convex)
        } else {
            Mesh::read(file, scale).map(Shape::Mesh)
        };
        Ok(shape.map_err(|error| error.of_file().within(name.to_string()))?)
    }
}

/// A box at the body's origin, with no size yet, and a scale of 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gault_shape_def_default(
    def: *mut gault_shape_def,
    size: usize,
) -> gault_status {
    guard(|| put_default(def, size))
}
