//! Meshes whose properties are known.

use gault::*;

#[derive(Clone, Default)]
pub struct Soup {
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    /// `count` by `count` squares, over `u` and `v` from -1 to 1.
    pub fn sheet(count: u32, place: impl Fn(f64, f64) -> [f64; 3]) -> Self {
        let at = |index: u32| 2.0 * f64::from(index) / f64::from(count) - 1.0;
        let side = count + 1;
        let halves = |n: u32| [[n, n + 1, n + side + 1], [n, n + side + 1, n + side]];
        let corners = (0..count * count).map(|n| n / count * side + n % count);
        Self {
            vertices: (0..side * side).map(|n| place(at(n % side), at(n / side))).collect(),
            triangles: corners.flat_map(halves).collect(),
        }
    }

    /// The first `faces` of a box, each in `count` by `count` squares. The top is the last.
    pub fn block(size: [f64; 3], count: u32, faces: usize) -> Self {
        let face = |index: usize| {
            Self::sheet(count, |u, v| {
                let side = if index.is_multiple_of(2) { -1.0 } else { 1.0 };
                let mut point = if side > 0.0 { [side, u, v] } else { [side, v, u] };
                point.rotate_right(index / 2);
                [0, 1, 2].map(|axis| point[axis] * size[axis] / 2.0)
            })
        };
        (0..faces).map(face).fold(Self::default(), Self::and)
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|n| n + first)));
        self
    }

    pub fn moved(mut self, by: [f64; 3]) -> Self {
        self.vertices.iter_mut().for_each(|at| *at = [0, 1, 2].map(|axis| at[axis] + by[axis]));
        self
    }

    /// With every `nth` triangle wound the other way.
    pub fn flipped(mut self, nth: usize) -> Self {
        self.triangles.iter_mut().step_by(nth).for_each(|triangle| triangle.reverse());
        self
    }

    pub fn mesh(&self) -> Shape {
        Shape::Mesh(Mesh::new(&self.vertices, &self.triangles).unwrap())
    }

    pub fn hull(&self) -> Shape {
        Shape::Convex(Hull::new(&self.vertices).unwrap())
    }
}

/// One block as a box, a hull, a mesh, and a finer mesh that is wound both ways.
pub fn blocks(size: [f64; 3]) -> [Shape; 4] {
    let plain = Soup::block(size, 1, 6);
    [Shape::Box { size }, plain.hull(), plain.mesh(), Soup::block(size, 3, 6).flipped(3).mesh()]
}

/// A regular prism along y.
pub fn prism(sides: u32, radius: f64, length: f64) -> Shape {
    let corner = |n: u32| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(n / 2) / f64::from(sides)).sin_cos();
        [radius * sin, length * (f64::from(n % 2) - 0.5), -radius * cos]
    };
    Shape::Convex(Hull::new(&(0..2 * sides).map(corner).collect::<Vec<_>>()).unwrap())
}

/// The surface of a hull.
pub fn as_mesh(shape: &Shape) -> Shape {
    let Shape::Convex(hull) = shape else { panic!("{shape:?} is not a hull") };
    Shape::Mesh(Mesh::new(hull.vertices(), hull.triangles()).unwrap())
}
