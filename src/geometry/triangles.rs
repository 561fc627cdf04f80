//! Any shape's surface as triangles, for drawing.

use super::Shape;
use parry3d_f64::{math as parry, shape};

/// Flat sides around a round shape. They fall short of it by under 0.5 % of its radius.
const SIDES: u32 = 32;

/// A surface, in its shape's own frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Triangles {
    /// In metres.
    pub vertices: Vec<[f64; 3]>,
    /// Each triangle's three vertices, counted from 0 and anticlockwise from outside. A mesh's
    /// open parts have no outside, so draw both their sides.
    pub corners: Vec<[u32; 3]>,
}

impl Shape {
    /// Its surface, for a renderer that does not know every kind of shape.
    pub fn triangles(&self) -> Triangles {
        let (vertices, mut corners) = self.tessellate(SIDES);
        let turns = self.triangulated().into_iter().flat_map(|mesh| &mesh.0.turns);
        for (corners, _) in corners.iter_mut().zip(turns).filter(|(_, turn)| **turn < 0) {
            corners.swap(1, 2);
        }
        Triangles { vertices: vertices.iter().map(|vertex| vertex.to_array()).collect(), corners }
    }

    /// With so many `sides` around a round shape. A mesh's triangles are wound as they were given.
    pub(super) fn tessellate(&self, sides: u32) -> (Vec<parry::Vector>, Vec<[u32; 3]>) {
        match *self {
            Self::Box { size } => shape::Cuboid::new(parry::Vector::from(size) / 2.0).to_trimesh(),
            Self::Sphere { radius } => shape::Ball::new(radius).to_trimesh(sides, sides / 2),
            Self::Capsule { radius, length } => {
                shape::Capsule::new_y(length / 2.0, radius).to_trimesh(sides, sides / 2)
            }
            Self::Cylinder { radius, length } => {
                shape::Cylinder::new(length / 2.0, radius).to_trimesh(sides)
            }
            Self::Convex(_) | Self::Mesh(_) => {
                let surface = self.triangulated().expect("it has triangles").surface();
                (surface.vertices().to_vec(), surface.indices().to_vec())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec3;
    use std::f64::consts::PI;

    #[test]
    fn triangles_face_outward_and_enclose_the_shapes_volume() {
        let (radius, length) = (0.5, 3.0);
        let (ball, barrel) = (4.0 / 3.0 * PI * 0.125, PI * 0.25 * length);
        for (shape, volume) in [
            (Shape::Box { size: [1.0, 2.0, 3.0] }, 6.0),
            (Shape::Sphere { radius }, ball),
            (Shape::Capsule { radius, length }, ball + barrel),
            (Shape::Cylinder { radius, length }, barrel),
        ] {
            let Triangles { vertices, corners } = shape.triangles();
            let cone = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|corner| Vec3::from(vertices[corner as usize]));
                a.dot(&b.cross(&c)) / 6.0
            };
            let enclosed: f64 = corners.iter().map(cone).sum();
            assert!((enclosed / volume - 1.0).abs() < 0.02, "{shape:?}: {enclosed}");
        }
    }
}
