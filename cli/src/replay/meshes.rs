//! The distinct surfaces among the bodies' shapes.

use super::bytes::{Bytes, quantise};
use gault::{Shape, Triangles};
use std::collections::BTreeMap;

/// In all meshes together.
const MAX_TRIANGLES: usize = 200_000;

/// How the viewer marks a surface, so that its edges and its spin show.
#[derive(Clone, Copy)]
enum Marking {
    None,
    Edges,
    Sectors,
}

#[derive(Default)]
pub struct Meshes(Vec<(Shape, Marking)>);

impl Meshes {
    /// The number of the mesh that draws `shape`, and its scale along each axis.
    pub fn add(&mut self, shape: &Shape) -> (usize, [f64; 3]) {
        let (unit, marking, scale) = match *shape {
            Shape::Box { size } => (Shape::Box { size: [1.0; 3] }, Marking::Edges, size),
            Shape::Sphere { radius } => {
                (Shape::Sphere { radius: 1.0 }, Marking::Sectors, [radius; 3])
            }
            Shape::Cylinder { radius, length } => {
                let unit = Shape::Cylinder { radius: 1.0, length: 1.0 };
                (unit, Marking::Sectors, [radius, length, radius])
            }
            Shape::Capsule { .. } => (shape.clone(), Marking::Sectors, [1.0; 3]),
            _ => (shape.clone(), Marking::None, [1.0; 3]),
        };
        let known = self.0.iter().position(|(known, _)| *known == unit);
        let number = known.unwrap_or_else(|| {
            self.0.push((unit, marking));
            self.0.len() - 1
        });
        (number, scale)
    }

    /// Returns whether any had to be coarsened.
    pub fn encode(&self, bytes: &mut Bytes) -> bool {
        let counts: Vec<_> = self.0.iter().map(|it| it.0.triangles().corners.len()).collect();
        let share = fair_share(counts.clone(), MAX_TRIANGLES);
        bytes.count(self.0.len());
        for (shape, marking) in &self.0 {
            let mesh = Lattice::fitting(&shape.triangles(), share);
            bytes.count(*marking as usize);
            bytes.count(mesh.vertices.len());
            for axis in 0..3 {
                bytes.singles([mesh.low[axis], mesh.spacing[axis]]);
                bytes.differences(mesh.vertices.iter().map(|vertex| vertex[axis]));
            }
            bytes.count(mesh.corners.len() * 3);
            bytes.differences(mesh.corners.into_iter().flatten());
        }
        counts.iter().any(|&count| count > share)
    }
}

/// The greatest limit on each of `counts` that keeps their sum within `total`.
fn fair_share(mut counts: Vec<usize>, mut total: usize) -> usize {
    counts.sort_unstable();
    for (done, &count) in counts.iter().enumerate() {
        let share = total / (counts.len() - done);
        if count > share {
            return share;
        }
        total -= count;
    }
    usize::MAX
}

/// A mesh whose vertices are moved to a lattice over its bounds, and joined where they meet.
struct Lattice {
    low: [f64; 3],
    spacing: [f64; 3],
    vertices: Vec<[i64; 3]>,
    corners: Vec<[i64; 3]>,
}

impl Lattice {
    /// The finest with at most `triangles`, or else the coarsest.
    fn fitting(mesh: &Triangles, triangles: usize) -> Self {
        let mut divisions = 1 << 20;
        loop {
            let lattice = Self::new(mesh, divisions);
            if lattice.corners.len() <= triangles || divisions == 1 {
                return lattice;
            }
            divisions = (divisions * 2 / 3).min(1024);
        }
    }

    fn new(mesh: &Triangles, divisions: u32) -> Self {
        let along = |axis: usize| mesh.vertices.iter().map(move |vertex| vertex[axis]);
        let low = [0, 1, 2].map(|axis| along(axis).fold(f64::MAX, f64::min));
        let spacing = [0, 1, 2].map(|axis| {
            (along(axis).fold(f64::MIN, f64::max) - low[axis]).max(1e-9) / f64::from(divisions)
        });
        let (mut numbers, mut vertices, mut corners) = (BTreeMap::new(), Vec::new(), Vec::new());
        for triangle in &mesh.corners {
            let [a, b, c] = triangle.map(|corner| {
                let vertex = mesh.vertices[corner as usize];
                [0, 1, 2].map(|axis| quantise(vertex[axis] - low[axis], spacing[axis]))
            });
            if a != b && b != c && c != a {
                corners.push([a, b, c].map(|vertex| {
                    *numbers.entry(vertex).or_insert_with(|| {
                        vertices.push(vertex);
                        vertices.len() as i64 - 1
                    })
                }));
            }
        }
        Self { low, spacing, vertices, corners }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_meshes_stay_whole_and_large_ones_share_the_rest() {
        assert_eq!(fair_share(vec![900, 12, 500, 8], 420), 200);
        let ball = Shape::Sphere { radius: 2.0 }.triangles();
        let coarse = Lattice::fitting(&ball, 300);
        assert!((100..=300).contains(&coarse.corners.len()));
        for vertex in &coarse.vertices {
            let [x, y, z] = [0, 1, 2].map(|i| coarse.low[i] + vertex[i] as f64 * coarse.spacing[i]);
            assert!((x.hypot(y).hypot(z) - 2.0).abs() < coarse.spacing[0]);
        }
    }
}
