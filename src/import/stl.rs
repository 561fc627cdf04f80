//! STL, binary and in text. `stl_io` parses; it is handed the plainest form of each.

use super::mesh::{Flaw, Soup, as_text};
use crate::error::MAX_COORDINATE;
use std::io::Cursor;

/// Of a binary file: a comment, and then the number of triangles.
const COMMENT: usize = 80;
const HEADER: usize = COMMENT + 4;
const RECORD: u64 = 50;

pub(super) fn parse(bytes: &[u8]) -> Result<Soup, Flaw> {
    let mut plain = Cursor::new(plain_form(bytes)?);
    let facets =
        stl_io::create_stl_reader(&mut plain).map_err(|error| Flaw::new(error.to_string()))?;
    let mut soup = Soup::default();
    for (index, facet) in (0u32..).zip(facets) {
        let refuse =
            |why: String| Flaw::new(format!("facet {} is faulty: {:.100}", index + 1, why));
        let corners = facet.map_err(|error| refuse(error.to_string()))?.vertices;
        let corners = corners.map(|corner| corner.0.map(f64::from));
        if !corners.as_flattened().iter().all(|part| part.abs() <= MAX_COORDINATE) {
            return Err(refuse(format!("its corners must be within {MAX_COORDINATE:e} of 0")));
        }
        soup.vertices.extend(corners);
        soup.triangles.push([0, 1, 2].map(|corner| 3 * index + corner));
        Flaw::check_count(soup.triangles.len())?;
    }
    Ok(soup)
}

/// Many binary files begin with "solid", as text does, so their length decides.
fn plain_form(bytes: &[u8]) -> Result<Vec<u8>, Flaw> {
    let counts = bytes
        .get(COMMENT..)
        .and_then(<[u8]>::split_first_chunk)
        .map(|(said, rest)| (u64::from(u32::from_le_bytes(*said)), rest.len() as u64 / RECORD));
    if counts.is_some_and(|(said, held)| said == held) {
        return Ok([&[0; COMMENT], &bytes[COMMENT..]].concat());
    }
    let mut text = as_text(bytes);
    text.make_ascii_lowercase();
    if text.trim_start().starts_with("solid") && !text.trim_end_matches('\0').contains('\0') {
        return one_solid(&text).map(String::into_bytes);
    }
    let is_text = !text.contains('\0');
    Err(Flaw::new(match counts.filter(|_| !is_text) {
        Some((said, held)) => {
            format!("its header counts {said} triangles, but it has the bytes of {held}")
        }
        None => format!(
            "the file is not STL, which is text that begins with \"solid\", \
             or binary with a header of {HEADER} bytes"
        ),
    }))
}

/// The facets of all the solids in `text`, without their normals, which are often not numbers.
fn one_solid(text: &str) -> Result<String, Flaw> {
    let (mut kept, mut is_open, mut facets) = (String::from("solid all\n"), false, 0);
    for line in text.trim_end_matches('\0').lines().map(str::trim) {
        if line.starts_with("solid") || line.starts_with("endsolid") {
            is_open = line.starts_with("solid");
        } else if line.starts_with("facet") {
            facets += 1;
            Flaw::check_count(facets)?;
            kept.push_str("facet normal 0 0 0\n");
        } else if let Some((end, _)) = line.char_indices().nth(1000) {
            return Err(Flaw::new(format!("a line is too long to be STL: {:.40}…", &line[..end])));
        } else {
            kept.extend([line, "\n"]);
        }
    }
    if is_open {
        return Err(Flaw::new("the file ends before its \"endsolid\"; it has been cut short"));
    }
    Ok(kept + "endsolid\n")
}
