//! A triangle mesh: checked once, and then shared by all that use it.

use super::facets::Facets;
use super::mass::MassProperties;
use super::stations::Stations;
use super::topology::{self, Neighbours};
use super::{from_parry, solid};
use crate::error::{Error, ErrorKind, LENGTHS, MAX_COORDINATE, Result, coordinates, require};
use crate::math::Vec3;
use crate::parallel::FloatMode;
use parry3d_f64::math::Vector;
use parry3d_f64::shape::TriMesh;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// A surface of triangles, which may be concave, open and wound either way. Clones share it.
#[derive(Clone)]
pub struct Mesh(pub(super) Arc<Data>);

pub(super) struct Data {
    lists: Lists,
    /// The triangles that have an area, without repeats. `turns` is beside them.
    pub surface: TriMesh,
    /// 1 where a triangle is wound anticlockwise seen from outside a solid, -1 where it is wound
    /// the other way, and 0 where it is part of an open sheet.
    pub turns: Vec<i8>,
    pub has_inside: bool,
    pub neighbours: Neighbours,
    pub area: f64,
    pub mass: MassProperties,
    pub stations: Stations,
    pub facets: Option<Facets>,
}

/// All that is saved. The rest follows from it, bit for bit.
#[derive(PartialEq, Serialize, Deserialize)]
struct Lists {
    vertices: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The most triangles that a mesh may have. It, or a hull, takes three times as many vertices.
    pub(crate) const MAX_TRIANGLES: usize = 2_000_000;
    /// While a mesh is made.
    const TRIANGLE_BYTES: f64 = 450.0;

    /// Each triangle names three of `vertices` (m), counting from 0.
    pub fn new(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        let _mode = FloatMode::enter();
        check_count("vertices", vertices.len(), 3 * Self::MAX_TRIANGLES)?;
        check_count("triangles", triangles.len(), Self::MAX_TRIANGLES)?;
        check_points("vertices", vertices)?;
        check_indices(triangles, vertices.len())?;
        crate::error::afford("triangles", Self::TRIANGLE_BYTES * triangles.len() as f64)?;
        let (vertices, triangles) = topology::weld(vertices, triangles);
        let points: Vec<Vector> = vertices.iter().map(|&vertex| vertex.into()).collect();
        check_size("vertices", &points)?;
        let has_area = |triangle: &[u32; 3]| has_area(triangle.map(|index| points[index as usize]));
        let distinct = topology::without_repeats(&triangles);
        let (turns, mass) = solid::analyse(&points, &distinct);
        let (kept, turns): (Vec<_>, Vec<_>) =
            distinct.iter().zip(turns).filter(|(triangle, _)| has_area(triangle)).unzip();
        let neighbours = Neighbours::new(points.len(), &kept);
        let surface = TriMesh::new(points, kept)
            .map_err(|_| Error::invalid("triangles", "have no area; their corners lie in lines"))?;
        Ok(Self(Arc::new(Data {
            lists: Lists { vertices, triangles },
            stations: Stations::new(&surface),
            facets: Facets::new(&surface, &turns),
            area: surface.triangles().map(|triangle| triangle.scaled_normal().length() / 2.0).sum(),
            surface,
            has_inside: turns.iter().any(|&turn| turn != 0),
            turns,
            neighbours,
            mass,
        })))
    }

    /// In metres. Those that were given at the same place are one, and unused ones are gone.
    pub fn vertices(&self) -> &[[f64; 3]] {
        &self.0.lists.vertices
    }

    /// Places in [`Self::vertices`], in the order and with the winding that they were given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.lists.triangles
    }

    pub(crate) fn surface(&self) -> &TriMesh {
        &self.0.surface
    }

    pub(crate) fn stations(&self) -> &Stations {
        &self.0.stations
    }

    /// The full lengths of the box around it, along its own axes.
    pub(crate) fn size(&self) -> Vec3 {
        from_parry(self.surface().local_aabb().extents())
    }

    /// Its least width, but no more than a cube's of the same volume per area, so that a bucket is
    /// about as thin as its plates (m).
    pub(super) fn thickness(&self) -> f64 {
        self.size().min().min(6.0 * self.0.mass.mass / self.0.area)
    }
}

/// `points` with their x, y and z multiplied by `scale`.
pub(crate) fn scaled(points: &[[f64; 3]], scale: [f64; 3]) -> Result<Vec<[f64; 3]>> {
    for factor in scale {
        let rule = "from 1e-9 to 1e9, or the negative of that to mirror";
        require("scale", factor, (1e-9..=1e9).contains(&factor.abs()), rule)?;
    }
    if !points.is_empty() {
        check_count("vertices", points.len(), 3 * Mesh::MAX_TRIANGLES)?;
    }
    Ok(points.iter().map(|point| [0, 1, 2].map(|axis| point[axis] * scale[axis])).collect())
}

/// Whether a triangle is wide enough for its normal to be more than rounding.
fn has_area([a, b, c]: [Vector; 3]) -> bool {
    let longest = [b - a, c - b, a - c].map(Vector::length_squared).into_iter().fold(0.0, f64::max);
    (b - a).cross(c - a).length() > (1e-9 * longest).max(1e-24)
}

pub(super) fn check_count(key: &str, count: usize, limit: usize) -> Result<()> {
    if count == 0 {
        return Err(Error::invalid(key, "is empty"));
    }
    if count > limit {
        let why = format!("has {count} items; the limit is {limit}");
        return Err(Error::new(ErrorKind::Limit, why).within(key));
    }
    Ok(())
}

pub(super) fn check_points(key: &str, points: &[[f64; 3]]) -> Result<()> {
    let is_usable = |point: &[f64; 3]| point.iter().all(|part| part.abs() <= MAX_COORDINATE);
    match points.iter().position(|point| !is_usable(point)) {
        Some(index) => coordinates(&format!("{key}[{}]", index + 1), &points[index]),
        None => Ok(()),
    }
}

pub(super) fn check_size(key: &str, points: &[Vector]) -> Result<()> {
    let size = solid::bounds(points.iter().copied()).extents().max_element();
    if LENGTHS.contains(&size) {
        return Ok(());
    }
    let (least, most) = LENGTHS.into_inner();
    Err(Error::invalid(key, format!("span {size:e} m; they must span {least:e} to {most:e} m")))
}

fn check_indices(triangles: &[[u32; 3]], count: usize) -> Result<()> {
    let indices = triangles.as_flattened();
    let Some(place) = indices.iter().position(|&index| index as usize >= count) else {
        return Ok(());
    };
    let why = format!("is {}; it must be below {count}, as vertices count from 0", indices[place]);
    Err(Error::invalid(format!("triangles[{}][{}]", place / 3 + 1, place % 3 + 1), why))
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.lists == other.0.lists
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vertices, triangles) = (self.vertices().len(), self.triangles().len());
        write!(out, "Mesh({vertices} vertices, {triangles} triangles)")
    }
}

impl Serialize for Mesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.lists.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mesh {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let Lists { vertices, triangles } = Lists::deserialize(deserializer)?;
        Self::new(&vertices, &triangles).map_err(serde::de::Error::custom)
    }
}
