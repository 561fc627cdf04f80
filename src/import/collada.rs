//! COLLADA 1.4 and 1.5: the faces of its visual scene, as its nodes place them.

use super::markup::{self, attribute, child, children, flaw, needed_child, numbers};
use super::mesh::{Flaw, Soup, Up, as_text};
use super::obj::{MAX_CORNERS, add_polygon};
use super::placing::Placer;
use crate::math::Vec3;
use nalgebra::Matrix4;
use roxmltree::{Node, NodeId};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::str::FromStr;

const HOLDERS: [&str; 4] = ["instance_geometry", "instance_controller", "instance_node", "node"];
const PRIMITIVES: [&str; 5] = ["triangles", "polylist", "polygons", "trifans", "tristrips"];

pub(super) fn parse(bytes: &[u8]) -> Result<Soup, Flaw> {
    let text = as_text(bytes);
    let document = markup::parse(&text, "COLLADA")?;
    let root = document.root_element();
    let ids = root.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut reader = Reader { ids, meshes: HashMap::new(), placer: Placer::default() };
    let (unit, up) = conventions(root)?;
    let metres = Matrix4::new_scaling(unit);
    let named = child(root, "scene").and_then(|scene| child(scene, "instance_visual_scene"));
    let named = named.map(|instance| reader.follow(instance, "url")).transpose()?;
    match named.or_else(|| root.descendants().find(|node| node.has_tag_name("visual_scene"))) {
        Some(scene) => reader.visit(scene, &metres, 0)?,
        None => (children(root, "library_geometries").flat_map(|all| children(all, "geometry")))
            .try_for_each(|geometry| reader.place(geometry, &metres))?,
    }
    Ok(Soup { up, ..reader.placer.finish()? })
}

/// The file's unit (m) and up axis, or the format's defaults.
fn conventions(root: Node) -> Result<(f64, Up), Flaw> {
    let said = |name| child(root, "asset").and_then(|asset| child(asset, name));
    let unit = said("unit").map_or(Ok(1.0), |unit| {
        // Some exporters write this one number in the user's locale.
        let size = numbers(&unit.attribute("meter").unwrap_or("1").replace(',', "."));
        let size = size.map(|[size]| size).filter(|&size| size > 0.0);
        size.ok_or_else(|| flaw(unit, "must have a positive number as its meter"))
    })?;
    let up = said("up_axis").map_or(Ok(Up::Y), |axis| match axis.text().map(str::trim) {
        Some("X_UP") => Ok(Up::X),
        Some("Y_UP") => Ok(Up::Y),
        Some("Z_UP") => Ok(Up::Z),
        _ => Err(flaw(axis, "must be X_UP, Y_UP or Z_UP")),
    })?;
    Ok((unit, up))
}

struct Reader<'a> {
    ids: HashMap<&'a str, Node<'a, 'a>>,
    /// Each geometry that has been met, in its own frame.
    meshes: HashMap<NodeId, Soup>,
    placer: Placer,
}

impl<'a> Reader<'a> {
    /// The element that the attribute `name` of `node` points to.
    fn follow(&self, node: Node, name: &str) -> Result<Node<'a, 'a>, Flaw> {
        let url = attribute(node, name)?;
        let found = self.ids.get(url.strip_prefix('#').unwrap_or(url)).copied();
        found.ok_or_else(|| flaw(node, format!("names \"{url:.60}\", which is not in this file")))
    }

    fn visit(&mut self, node: Node, outer: &Matrix4<f64>, depth: usize) -> Result<(), Flaw> {
        let mut placement = *outer;
        for part in node.children() {
            self.placer.count_node(depth)?;
            placement = transform(part)?.map_or(placement, |own| placement * own);
        }
        // A camera's or a lamp's node may do what a mesh's may not.
        let has_faces = node.children().any(|part| HOLDERS.contains(&part.tag_name().name()));
        for part in node.children() {
            match part.tag_name().name() {
                "node" => self.visit(part, &placement, depth + 1)?,
                "instance_node" => self.visit(self.follow(part, "url")?, &placement, depth + 1)?,
                "instance_geometry" => self.place(self.follow(part, "url")?, &placement)?,
                "instance_controller" | "skew" | "lookat" if has_faces => {
                    return Err(flaw(part, "is not read; apply it before exporting the mesh"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn place(&mut self, geometry: Node, placement: &Matrix4<f64>) -> Result<(), Flaw> {
        if !self.meshes.contains_key(&geometry.id()) {
            let soup = child(geometry, "mesh").map(|mesh| self.read_mesh(mesh)).transpose()?;
            self.meshes.insert(geometry.id(), soup.unwrap_or_default());
        }
        self.placer.add(&self.meshes[&geometry.id()], placement)
    }

    fn read_mesh(&mut self, mesh: Node) -> Result<Soup, Flaw> {
        let mut soup = Soup::default();
        // Where the points of each <vertices> are in the soup.
        let mut spans = HashMap::new();
        for primitive in mesh.children().filter(|it| PRIMITIVES.contains(&it.tag_name().name())) {
            let corner = input(primitive, "VERTEX")?;
            let vertices = self.follow(corner, "source")?;
            let (first, count) = match spans.entry(vertices.id()) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let points =
                        self.points(self.follow(input(vertices, "POSITION")?, "source")?)?;
                    let span = (soup.vertices.len() as u32, points.len());
                    soup.vertices.extend(points);
                    *new.insert(span)
                }
            };
            let mut stride = 1;
            for any in children(primitive, "input") {
                stride = stride.max(whole(any, "offset", 0)? + 1);
            }
            if let Some(holed) = child(primitive, "ph") {
                return Err(flaw(holed, "is a face with holes; export the mesh as triangles"));
            }
            let is_one_list = primitive.tag_name().name() == "polylist";
            if let Some(second) = children(primitive, "p").nth(1).filter(|_| is_one_list) {
                return Err(flaw(second, "is the second of a <polylist>, which has only one"));
            }
            for run in children(primitive, "p") {
                let indices: Vec<u32> = list(run)?;
                let own = indices.iter().skip(whole(corner, "offset", 0)?).step_by(stride);
                if !indices.len().is_multiple_of(stride) {
                    return Err(flaw(run, format!("must have {stride} numbers for each corner")));
                }
                if let Some(index) = own.clone().find(|&&index| index as usize >= count) {
                    return Err(flaw(run, format!("names vertex {index} of only {count}")));
                }
                let corners: Vec<_> = own.map(|index| first + index).collect();
                add_faces(&mut soup, primitive, &corners)?;
            }
        }
        Ok(soup)
    }

    fn points(&mut self, source: Node) -> Result<Vec<[f64; 3]>, Flaw> {
        let accessor = needed_child(needed_child(source, "technique_common")?, "accessor")?;
        let values: Vec<f64> = list(self.follow(accessor, "source")?)?;
        self.placer.count_values(values.len())?;
        let (count, stride) = (whole(accessor, "count", 0)?, whole(accessor, "stride", 1)?);
        let rest = values.get(whole(accessor, "offset", 0)?..).unwrap_or_default();
        let points = rest.chunks(stride.max(1)).take(count).filter_map(<[f64]>::first_chunk);
        let points: Vec<_> = points.copied().collect();
        if points.len() < count {
            let why = format!("counts {count} points, but its array holds {}", points.len());
            return Err(flaw(accessor, why));
        }
        Ok(points)
    }
}

fn add_faces(soup: &mut Soup, primitive: Node, mut corners: &[u32]) -> Result<(), Flaw> {
    let sizes = match primitive.tag_name().name() {
        "triangles" => vec![3; corners.len() / 3],
        "polylist" => list(needed_child(primitive, "vcount")?)?,
        "polygons" => vec![corners.len()],
        kind => {
            Flaw::check_count(soup.triangles.len() + corners.len().saturating_sub(2))?;
            if kind == "trifans" {
                soup.add_fan(corners)
            } else {
                soup.add_strip(corners)
            }
            return Ok(());
        }
    };
    let mismatch = || flaw(primitive, "has corners that do not add up to its faces");
    for size in sizes {
        if size > MAX_CORNERS {
            return Err(flaw(primitive, format!("has a face of over {MAX_CORNERS} corners")));
        }
        let face = corners.split_off(..size).ok_or_else(mismatch)?;
        if size >= 3 {
            Flaw::check_count(soup.triangles.len() + size - 2)?;
            add_polygon(soup, face);
        }
    }
    if corners.is_empty() { Ok(()) } else { Err(mismatch()) }
}

fn transform(node: Node) -> Result<Option<Matrix4<f64>>, Flaw> {
    fn values<const N: usize>(node: Node) -> Result<[f64; N], Flaw> {
        numbers(node.text().unwrap_or_default())
            .ok_or_else(|| flaw(node, format!("must hold {N} numbers")))
    }
    Ok(Some(match node.tag_name().name() {
        "matrix" => Matrix4::from_row_slice(&values::<16>(node)?),
        "translate" => Matrix4::new_translation(&Vec3::from(values::<3>(node)?)),
        "scale" => Matrix4::new_nonuniform_scaling(&Vec3::from(values::<3>(node)?)),
        "rotate" => {
            let [x, y, z, degrees] = values(node)?;
            let axis = Vec3::new(x, y, z).try_normalize(0.0).unwrap_or_default();
            Matrix4::new_rotation(axis * degrees.to_radians())
        }
        _ => return Ok(None),
    }))
}

fn input<'a, 'b>(node: Node<'a, 'b>, semantic: &str) -> Result<Node<'a, 'b>, Flaw> {
    (children(node, "input").find(|input| input.attribute("semantic") == Some(semantic)))
        .ok_or_else(|| flaw(node, format!("needs an <input> of {semantic}")))
}

fn whole(node: Node, name: &str, default: usize) -> Result<usize, Flaw> {
    let Some(text) = node.attribute(name) else { return Ok(default) };
    let number = text.trim().parse::<u32>().map(|number| number as usize);
    number.map_err(|_| flaw(node, format!("must have a whole number as its {name}")))
}

fn list<T: FromStr>(node: Node) -> Result<Vec<T>, Flaw> {
    let refuse = |word| flaw(node, format!("holds \"{word:.40}\", which is not a number for it"));
    let texts = node.children().filter(Node::is_text).filter_map(|text| text.text());
    let words = texts.flat_map(str::split_whitespace);
    // With the room that the list grows into, and what is made of it.
    Flaw::check_memory(4 * size_of::<T>() * words.clone().count())?;
    words.map(|word| word.parse().map_err(|_| refuse(word))).collect()
}
