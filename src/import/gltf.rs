//! glTF 2, as `.gltf` or `.glb`: the faces of its scene, as its nodes place them.
//!
//! The `gltf` crate parses. Its checker and its accessors panic on faulty files, so indices and
//! ranges are checked here.

use super::mesh::{Flaw, MAX_BYTES, Soup, Up, as_text, read_bytes};
use super::placing::Placer;
use crate::math::Vec3;
use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root, buffer};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use percent_encoding::percent_decode_str;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const GLB_HEADER: usize = 12;
/// What the names of extensions begin with that leave the faces as they are read here.
const HARMLESS: [&str; 5] =
    ["KHR_materials", "KHR_texture", "EXT_texture", "KHR_lights", "KHR_mesh_quantization"];

/// Buffers that are files of their own lie relative to `folder`.
pub(super) fn parse(bytes: &[u8], folder: &Path) -> Result<Soup, Flaw> {
    let (text, chunk) = unwrap(bytes)?;
    Flaw::check_memory(text.bytes().map(json_bytes).sum())?;
    let outline: gltf::json::Value = gltf::json::deserialize::from_str(&text).map_err(invalid)?;
    check_kind(&outline)?;
    let root: Root = gltf::json::deserialize::from_value(outline).map_err(invalid)?;
    let mut side_files = Vec::new();
    let buffers = read_buffers(&root, chunk, folder, &mut side_files)?;
    let mut reader =
        Reader { root: &root, buffers, meshes: HashMap::new(), placer: Placer::default() };
    if root.scenes.is_empty() {
        (0..root.meshes.len()).try_for_each(|mesh| reader.place(mesh, &Matrix4::identity()))?;
    } else {
        let scene = item(&root.scenes, root.scene.map_or(0, |it| it.value()), "scene")?;
        scene.nodes.iter().try_for_each(|&node| reader.visit(node, &Matrix4::identity(), 0))?;
    }
    Ok(Soup { up: Up::Y, side_files, ..reader.placer.finish()? })
}

/// The most memory that parsing takes for what `mark` begins.
fn json_bytes(mark: u8) -> usize {
    match mark {
        b'{' => 800,
        b',' | b'[' | b':' => 160,
        _ => 0,
    }
}

fn invalid(error: impl ToString) -> Flaw {
    Flaw::new(format!("the file is not valid glTF: {:.200}", error.to_string()))
}

/// The JSON, and a binary file's own buffer.
fn unwrap(bytes: &[u8]) -> Result<(String, Vec<u8>), Flaw> {
    if !bytes.starts_with(b"glTF") {
        return Ok((as_text(bytes), Vec::new()));
    }
    let said = bytes.get(8..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
    let whole = said.and_then(|said| bytes.get(..said as usize)).filter(|it| it.len() > GLB_HEADER);
    let whole = whole.ok_or_else(|| invalid("it does not have the length that its header says"))?;
    let glb = gltf::Glb::from_slice(whole).map_err(invalid)?;
    Ok((as_text(&glb.json).replace('\0', " "), glb.bin.unwrap_or_default().into_owned()))
}

fn check_kind(outline: &gltf::json::Value) -> Result<(), Flaw> {
    if !outline["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(invalid("its asset.version must be 2.0"));
    }
    let names =
        |key: &str| outline[key].as_array().into_iter().flatten().filter_map(|it| it.as_str());
    let repeating = names("extensionsUsed").filter(|&name| name == "EXT_mesh_gpu_instancing");
    let mut needed = names("extensionsRequired").chain(repeating);
    match needed.find(|name| !HARMLESS.iter().any(|start| name.starts_with(start))) {
        Some(name) => Err(Flaw::new(format!("the file needs {name:.60}; export it without that"))),
        None => Ok(()),
    }
}

fn read_buffers(
    root: &Root,
    mut chunk: Vec<u8>,
    folder: &Path,
    side_files: &mut Vec<PathBuf>,
) -> Result<Vec<Vec<u8>>, Flaw> {
    let (mut buffers, mut total) = (Vec::new(), 0);
    for buffer in &root.buffers {
        let bytes = match buffer.uri.as_deref() {
            None => std::mem::take(&mut chunk),
            Some(uri) if uri.starts_with("data:") => {
                let (_, code) = uri.split_once(";base64,").unwrap_or_default();
                BASE64_STANDARD.decode(code).map_err(invalid)?
            }
            Some(uri) if uri.contains("://") => {
                return Err(Flaw::new(format!("a buffer is at {uri:.80}; it must be a file")));
            }
            Some(uri) => {
                let path = folder.join(&*percent_decode_str(uri).decode_utf8_lossy());
                let bytes = read_bytes(&path)
                    .map_err(|error| Flaw::new(format!("its buffer cannot be used: {error}")))?;
                side_files.push(path);
                bytes
            }
        };
        total += bytes.len() as u64;
        if total > MAX_BYTES {
            return Err(Flaw::new(format!("its buffers hold over {} MiB", MAX_BYTES >> 20)));
        }
        buffers.push(bytes);
    }
    Ok(buffers)
}

fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T, Flaw> {
    list.get(index).ok_or_else(|| invalid(format!("it names {kind} {index} of {}", list.len())))
}

struct Reader<'a> {
    root: &'a Root,
    buffers: Vec<Vec<u8>>,
    /// Each mesh that has been met, in its own frame.
    meshes: HashMap<usize, Soup>,
    placer: Placer,
}

impl Reader<'_> {
    fn visit(&mut self, node: Index<Node>, outer: &Matrix4<f64>, depth: usize) -> Result<(), Flaw> {
        self.placer.count_node(depth)?;
        let node = item(&self.root.nodes, node.value(), "node")?;
        let placement = outer * transform(node);
        if let Some(mesh) = node.mesh {
            self.place(mesh.value(), &placement)?;
        }
        let mut children = node.children.iter().flatten();
        children.try_for_each(|&child| self.visit(child, &placement, depth + 1))
    }

    fn place(&mut self, mesh: usize, placement: &Matrix4<f64>) -> Result<(), Flaw> {
        if !self.meshes.contains_key(&mesh) {
            let mut soup = Soup::default();
            for primitive in &item(&self.root.meshes, mesh, "mesh")?.primitives {
                self.add_faces(&mut soup, primitive)?;
            }
            self.meshes.insert(mesh, soup);
        }
        self.placer.add(&self.meshes[&mesh], placement)
    }

    fn add_faces(&mut self, soup: &mut Soup, primitive: &Primitive) -> Result<(), Flaw> {
        let add: fn(&mut Soup, &[u32]) = match primitive.mode {
            Valid(Mode::Triangles) => |soup, all| soup.triangles.extend(all.as_chunks::<3>().0),
            Valid(Mode::TriangleStrip) => Soup::add_strip,
            Valid(Mode::TriangleFan) => Soup::add_fan,
            _ => return Ok(()),
        };
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(());
        };
        let points = self.read(positions, Type::Vec3)?;
        let (first, count) = (soup.vertices.len(), points.len() / 3);
        soup.vertices.extend(points.as_chunks::<3>().0);
        let corners = match primitive.indices {
            Some(indices) => self.read(indices, Type::Scalar)?,
            None => (0..count).map(|index| index as f64).collect(),
        };
        if let Some(index) = corners.iter().find(|index| !(0.0..count as f64).contains(index)) {
            return Err(invalid(format!("a face names vertex {index} of {count}")));
        }
        add(soup, &corners.iter().map(|&it| first as u32 + it as u32).collect::<Vec<_>>());
        Flaw::check_count(soup.triangles.len())
    }

    /// All the numbers of an accessor, which must be of `kind`.
    fn read(&mut self, index: Index<Accessor>, kind: Type) -> Result<Vec<f64>, Flaw> {
        let accessor = item(&self.root.accessors, index.value(), "accessor")?;
        let (Valid(component), true) = (accessor.component_type, accessor.type_ == Valid(kind))
        else {
            return Err(invalid(format!("accessor {index} is of the wrong type")));
        };
        let (count, width) = (accessor.count.0 as usize, kind.multiplicity());
        self.placer.count_values(count.saturating_mul(width))?;
        let start = accessor.byte_offset.map_or(0, |it| it.0);
        let mut values = match accessor.buffer_view {
            Some(view) => self.numbers(view, start, component.0, [count, width])?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            let (count, at, new) =
                (count.min(sparse.count.0 as usize), &sparse.indices, &sparse.values);
            let faulty = || invalid(format!("accessor {index} has faulty sparse indices"));
            let Valid(of_places) = at.component_type else { return Err(faulty()) };
            let places = self.numbers(at.buffer_view, at.byte_offset.0, of_places.0, [count, 1])?;
            let new =
                self.numbers(new.buffer_view, new.byte_offset.0, component.0, [count, width])?;
            for (place, new) in places.into_iter().zip(new.chunks(width)) {
                let old = values.chunks_mut(width).nth(place as usize).ok_or_else(faulty)?;
                old.copy_from_slice(new);
            }
        }
        if accessor.normalized {
            let full = full_scale(component.0);
            values.iter_mut().for_each(|value| *value = (*value / full).max(-1.0));
        }
        Ok(values)
    }

    /// `count` groups of `width` numbers, from byte `start` of a view.
    fn numbers(
        &self,
        index: Index<buffer::View>,
        start: u64,
        component: ComponentType,
        [count, width]: [usize; 2],
    ) -> Result<Vec<f64>, Flaw> {
        let view = item(&self.root.buffer_views, index.value(), "buffer view")?;
        let buffer = item(&self.buffers, view.buffer.value(), "buffer")?;
        let bytes = (buffer.get(view.byte_offset.map_or(0, |it| it.0 as usize)..))
            .and_then(|rest| rest.get(start as usize..view.byte_length.0 as usize));
        let size = component.size();
        let stride = view.byte_stride.map_or(0, |it| it.0).max(size * width);
        let groups = bytes.unwrap_or_default().chunks(stride).take(count);
        let numbers = groups.flat_map(|group| group.chunks_exact(size).take(width));
        let values: Vec<_> = numbers.map(|bytes| number(bytes, component)).collect();
        if values.len() < count * width {
            return Err(invalid(format!("buffer view {index} is too short for its accessor")));
        }
        Ok(values)
    }
}

fn number(bytes: &[u8], component: ComponentType) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    match component {
        ComponentType::F32 => f32::from_bits(bits).into(),
        ComponentType::I8 => (bits as i8).into(),
        ComponentType::I16 => (bits as i16).into(),
        _ => bits.into(),
    }
}

/// The number that stands for 1 in a normalised accessor.
fn full_scale(component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        _ => 1.0,
    }
}

fn transform(node: &Node) -> Matrix4<f64> {
    if let Some(matrix) = node.matrix {
        return Matrix4::from_column_slice(&matrix.map(f64::from));
    }
    let vector = |given: Option<[f32; 3]>, or| Vec3::from(given.unwrap_or([or; 3]).map(f64::from));
    let [x, y, z, w] = node.rotation.unwrap_or_default().0.map(f64::from);
    let turn = UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z));
    Matrix4::new_translation(&vector(node.translation, 0.0))
        * turn.to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&vector(node.scale, 1.0))
}
