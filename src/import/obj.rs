//! Wavefront OBJ: the vertices and faces of all its objects. Tobj parses, and earcut splits polygons.

use super::mesh::{Flaw, Soup, as_text};
use crate::error::MAX_COORDINATE;
use earcut::{Earcut, utils3d::project3d_to_2d};
use tobj::{LoadError, LoadOptions};

/// Splitting a polygon can take a time that grows with the square of its corners.
pub(super) const MAX_CORNERS: usize = 10_000;
/// The memory that tobj takes for each.
const VERTEX_BYTES: usize = 120;
const TRIANGLE_BYTES: usize = 150;

pub(super) fn parse(bytes: &[u8]) -> Result<Soup, Flaw> {
    let text = geometry_only(&as_text(bytes))?;
    let mut rest = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut rest, &LoadOptions::default(), |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| {
        let line = Some(text[..text.len() - rest.len()].matches('\n').count());
        match error {
            LoadError::PositionParseError => Flaw("a vertex must be three numbers".into(), line),
            LoadError::FaceParseError => Flaw("a face must list vertices by number".into(), line),
            LoadError::FaceVertexOutOfBounds => {
                Flaw::new("a face names a vertex that the file lacks; they count from 1")
            }
            other => Flaw(other.to_string(), line),
        }
    })?;
    // Without its `o` and `g` lines a file is one model.
    let mesh = models.into_iter().next().map(|model| model.mesh).unwrap_or_default();
    let mut soup = Soup { vertices: mesh.positions.as_chunks().0.to_vec(), ..Soup::default() };
    if let Some(vertex) = soup.vertices.iter().find(|vertex| !vertex.iter().all(is_coordinate)) {
        let why = format!("a vertex is at {vertex:?}; it must be within {MAX_COORDINATE:e} of 0");
        return Err(Flaw::new(why));
    }
    let (mut rest, mut arities) = (mesh.indices.as_slice(), mesh.face_arities.iter());
    // Tobj lists no arities if all faces are triangles.
    while let Some(face) = rest.split_off(..arities.next().map_or(3, |&count| count as usize)) {
        add_polygon(&mut soup, face);
    }
    Ok(soup)
}

/// Text that [`parse`] reads as the same bits, if the vertices are in the order of their first use.
pub(super) fn write(soup: &Soup) -> String {
    let vertices = soup.vertices.iter().map(|[x, y, z]| format!("v {x:?} {y:?} {z:?}\n"));
    let faces = soup.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    vertices.chain(faces).collect()
}

fn is_coordinate(value: &f64) -> bool {
    value.abs() <= MAX_COORDINATE
}

/// The positions and faces, each on the line where it ends. Nothing else can then be at fault:
/// not a colour, a normal, a comment or a missing material.
fn geometry_only(text: &str) -> Result<String, Flaw> {
    let (mut kept, mut statement) = (String::new(), String::new());
    let (mut vertices, mut triangles) = (0usize, 0);
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') || !statement.trim_start().starts_with(['v', 'f']) {
            let mut words = statement.split_whitespace();
            match words.next() {
                Some("v") => {
                    vertices += 1;
                    kept.push('v');
                    kept.extend(words.take(3).flat_map(|word| [" ", word]));
                }
                Some("f") => {
                    let corners = words.count();
                    if !(3..=MAX_CORNERS).contains(&corners) {
                        let why = format!("a face has {corners} corners, not 3 to {MAX_CORNERS}");
                        return Err(Flaw(why, Some(number)));
                    }
                    triangles += corners - 2;
                    kept.push_str(&statement);
                }
                _ => {}
            }
            Flaw::check_count(triangles.max(vertices.div_ceil(3)))?;
            statement.clear();
        }
        kept.push('\n');
    }
    Flaw::check_memory(VERTEX_BYTES * vertices + TRIANGLE_BYTES * triangles)?;
    Ok(kept)
}

/// A fan would spill out of a concave polygon.
pub(super) fn add_polygon(soup: &mut Soup, face: &[u32]) {
    let (mut flat, mut places) = (Vec::new(), Vec::<u32>::new());
    if face.len() > 3 {
        let corners: Vec<_> = face.iter().map(|&index| soup.vertices[index as usize]).collect();
        if corners.as_flattened().iter().all(is_coordinate)
            && project3d_to_2d(&corners, corners.len(), &mut flat)
        {
            Earcut::new().earcut(flat, &[], &mut places);
        }
    }
    if places.is_empty() {
        soup.add_fan(face);
    }
    let ears = places.as_chunks::<3>().0.iter();
    soup.triangles.extend(ears.map(|ear| ear.map(|place| face[place as usize])));
}
