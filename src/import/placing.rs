//! Gathers the meshes that a file's tree of nodes places, within limits that a tree which
//! repeats or holds itself soon meets.

use super::mesh::{Flaw, Soup};
use crate::error::MAX_COORDINATE;
use crate::geometry::Mesh;
use nalgebra::Matrix4;
use std::collections::HashMap;

const MAX_DEPTH: usize = 64;
const MAX_VISITS: usize = 2_000_000;
/// Meshes can share one long array, and each then reads it.
const MAX_VALUES: usize = 24 * Mesh::MAX_TRIANGLES;
/// The memory of each, while a file is read.
const VALUE_BYTES: usize = 24;
const TRIANGLE_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Placer {
    soup: Soup,
    visits: usize,
    values: usize,
}

impl Placer {
    pub fn count_node(&mut self, depth: usize) -> Result<(), Flaw> {
        self.visits += 1;
        if depth > MAX_DEPTH {
            let why = format!("its nodes nest more than {MAX_DEPTH} deep, or one holds itself");
            return Err(Flaw::new(why));
        }
        if self.visits > MAX_VISITS {
            return Err(Flaw::new(format!("its scene has more than {MAX_VISITS} parts")));
        }
        Ok(())
    }

    pub fn count_values(&mut self, count: usize) -> Result<(), Flaw> {
        let earlier = self.values;
        self.values = earlier.saturating_add(count);
        if self.values > MAX_VALUES {
            return Err(Flaw::new(format!("its meshes read more than {MAX_VALUES} numbers")));
        }
        check_growth(earlier, count, VALUE_BYTES)
    }

    /// Takes only the vertices in use, as the triangles come to them, which is how OBJ is read too.
    pub fn add(&mut self, part: &Soup, placement: &Matrix4<f64>) -> Result<(), Flaw> {
        let Soup { vertices, triangles, .. } = &mut self.soup;
        Flaw::check_count(triangles.len() + part.triangles.len())?;
        check_growth(triangles.len(), part.triangles.len(), TRIANGLE_BYTES)?;
        let is_mirrored = placement.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
        let mut places = HashMap::new();
        for &[a, b, c] in &part.triangles {
            triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|index| {
                *places.entry(index).or_insert_with(|| {
                    let point = placement.transform_point(&part.vertices[index as usize].into());
                    vertices.push(point.into());
                    vertices.len() as u32 - 1
                })
            }));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Soup, Flaw> {
        let is_usable = |vertex: &[f64; 3]| vertex.iter().all(|it| it.abs() <= MAX_COORDINATE);
        match self.soup.vertices.iter().find(|vertex| !is_usable(vertex)) {
            Some(vertex) => Err(Flaw::new(format!(
                "a vertex is at {vertex:?}; it must be within {MAX_COORDINATE:e} of 0"
            ))),
            None => Ok(self.soup),
        }
    }
}

/// Asks for the memory of all items, since a list that grows is held twice, but not for every few.
fn check_growth(earlier: usize, added: usize, bytes_each: usize) -> Result<(), Flaw> {
    const BATCH: usize = 1 << 16;
    let all = earlier + added;
    if all / BATCH == earlier / BATCH { Ok(()) } else { Flaw::check_memory(all * bytes_each) }
}
