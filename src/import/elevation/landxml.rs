//! The surfaces of LandXML: points as north, east and height, and faces that name them.

use super::geokeys::GeoKeys;
use super::limits::{MAX_FACES, MAX_LINE_BYTES, MAX_NESTING, MAX_POINTS, MAX_TEXT_BYTES};
use super::map::{Stated, Unit};
use super::points;
use super::request::{Part, Request};
use super::tin::{self, Point};
use crate::error::{Error, ErrorKind, MAX_COORDINATE, Result};
use crate::import::text::read_any_text;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::collections::HashMap;

/// What a file holds of the chosen surface.
#[derive(Default)]
struct Content {
    stated: Stated,
    epsg: Option<u16>,
    /// Of all its surfaces.
    names: Vec<String>,
    is_in_chosen: bool,
    points: Vec<Point>,
    places: HashMap<u64, u32>,
    faces: Vec<[u32; 3]>,
    has_faces: bool,
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found =
        tag.try_get_attribute(name).ok()?.filter(|it| it.value.len() <= MAX_LINE_BYTES as usize)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.trim().into())
}

impl Content {
    fn open(&mut self, tag: &BytesStart, wanted: Option<&str>) {
        match tag.local_name().as_ref() {
            "Metric" | "Imperial" => {
                let unit = |key| attribute(tag, key).and_then(|name| Unit::named(&name));
                self.stated.unit = unit("linearUnit");
                self.stated.height_unit =
                    unit("elevationUnit").or(self.stated.unit).and_then(Unit::metres);
            }
            "CoordinateSystem" => {
                self.epsg = attribute(tag, "epsgCode").and_then(|code| code.parse().ok());
                self.stated.crs =
                    attribute(tag, "ogcWktCode").and_then(|wkt| GeoKeys::of_wkt(&wkt));
            }
            "Surface" => {
                let name = attribute(tag, "name").unwrap_or_default();
                self.is_in_chosen = wanted.map_or(self.names.is_empty(), |wanted| wanted == name);
                self.names.push(name);
            }
            _ => {}
        }
    }

    /// The error says what is wrong with the element.
    fn close(&mut self, tag: &BytesStart, text: &str) -> std::result::Result<(), &'static str> {
        let words = text.split_whitespace().take(5);
        match tag.local_name().as_ref() {
            "Surface" => self.is_in_chosen = false,
            "P" if self.is_in_chosen => {
                let number =
                    |it: &str| it.parse().ok().filter(|it: &f64| it.abs() <= MAX_COORDINATE);
                let [Some(north), Some(east), Some(height)] =
                    words.map(number).collect::<Vec<_>>()[..]
                else {
                    return Err("a point must be north, east and height, with decimal points");
                };
                let id = attribute(tag, "id").and_then(|id| id.parse().ok());
                let id = id.ok_or("a point must have a whole number as its id")?;
                if self.places.insert(id, self.points.len() as u32).is_some() {
                    return Err("an earlier point has the same id");
                }
                self.points.push([east, north, height]);
            }
            "F" if self.is_in_chosen => {
                self.has_faces = true;
                let place = |id: &str| self.places.get(&id.parse().ok()?).copied();
                let corners: Option<Vec<_>> = words.map(place).collect();
                // A face outside the surface's boundary is marked as invisible.
                let is_hidden = matches!(attribute(tag, "i").as_deref(), Some("1" | "true"));
                match corners.ok_or("this face names a point that the surface lacks")?[..] {
                    _ if is_hidden => {}
                    [a, b, c] => self.faces.push([a, b, c]),
                    [a, b, c, d] => self.faces.extend([[a, b, c], [a, c, d]]),
                    _ => return Err("a face must have three or four points"),
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// For the next element. Returns whether there was the memory.
    fn make_room(&mut self) -> bool {
        self.points
            .try_reserve(1)
            .and(self.places.try_reserve(1))
            .and(self.faces.try_reserve(2))
            .is_ok()
    }

    fn read(request: &Request, text: &str) -> Result<Self> {
        const MAX_SURFACES: u64 = 10_000;
        let (mut reader, mut content) = (Reader::from_str(text), Self::default());
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut inner) = (Vec::new(), String::new());
        loop {
            let (event, at) = (reader.read_event(), reader.buffer_position() as usize);
            let fault = |why: &str| {
                let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
                Error::new(ErrorKind::File, why).at(format!("{}:{line}", request.name))
            };
            let has_numbers = |tag: &BytesStart| matches!(tag.local_name().as_ref(), "P" | "F");
            let is_wanted = content.is_in_chosen && open.last().is_some_and(has_numbers);
            let mut add = |text: &str| {
                let (length, what) =
                    ((inner.len() + text.len()) as u64, "bytes in a point or a face");
                request
                    .limit(length, MAX_LINE_BYTES, what, "export it again")
                    .map(|()| inner += text)
            };
            match event.map_err(|error| fault(&format!("the XML is damaged: {error}")))? {
                Event::Start(tag) if open.is_empty() && tag.local_name().as_ref() != "LandXML" => {
                    return Err(fault("the file is XML, but not LandXML"));
                }
                Event::Start(tag) => {
                    content.open(&tag, request.keys.surface.as_deref());
                    open.push(tag);
                    inner.clear();
                }
                Event::Text(text) if is_wanted => add(&text)?,
                Event::CData(text) if is_wanted => add(&text)?,
                Event::GeneralRef(_) if is_wanted => add(" ")?,
                Event::End(_) => {
                    open.pop().map_or(Ok(()), |tag| content.close(&tag, &inner)).map_err(fault)?;
                }
                Event::Eof if open.is_empty() => return Ok(content),
                Event::Eof => return Err(fault("the file is cut short; export it again")),
                _ => {}
            }
            for (count, limit, what) in [
                (open.len(), MAX_NESTING, "nested elements"),
                (content.names.len(), MAX_SURFACES, "surfaces"),
                (content.points.len(), MAX_POINTS, "points"),
                (content.faces.len(), MAX_FACES, "faces"),
            ] {
                request.limit(count as u64, limit, what, "export a smaller surface by itself")?;
            }
            if !content.make_room() {
                let why = "its surface takes memory that the system cannot give";
                return Err(Error::new(ErrorKind::Limit, why).at(request.name));
            }
        }
    }
}

pub(super) fn read(request: &mut Request) -> Result<Part> {
    let Content { mut stated, epsg, names, points, faces, has_faces, .. } =
        Content::read(request, &read_any_text(request.path, MAX_TEXT_BYTES)?)?;
    let has = || format!("{} has {:?}", request.name, &names[..names.len().min(30)]);
    match &request.keys.surface {
        None if names.len() > 1 => {
            return Err(Error::invalid("heights.surface", format!("is missing; {}", has())));
        }
        Some(name) if !names.contains(name) => {
            return Err(Error::invalid("heights.surface", format!("is {name:?}, but {}", has())));
        }
        _ if points.is_empty() => {
            return Err(request.fault("it has no surface with points; export its points and faces"));
        }
        _ => {}
    }
    stated.doubt = Some("it states no known linearUnit".into());
    stated.crs = epsg.map(|code| GeoKeys::of_epsg(code, Unit::Length(1.0))).or(stated.crs);
    if !has_faces {
        return points::scattered(request, points, stated);
    }
    let (mut part, _) = tin::place(request, &points, stated)?;
    tin::draw(request, &mut part, faces.iter().map(|face| face.map(|at| points[at as usize])))?;
    Ok(part)
}
