//! A body's `shapes`, and the mesh files that they name.

use super::decode::{Fault, decode};
use super::include::portable;
use super::key::{Key, Step};
use crate::error::Result;
use crate::geometry::{Hull, Shape, ShapeDef, scaled};
use crate::import::MeshFile;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Value;

#[derive(Deserialize)]
pub(super) struct ShapeKeys {
    r#box: Option<[f64; 3]>,
    /// A radius, or a table of one.
    sphere: Option<Value>,
    capsule: Option<RodKeys>,
    cylinder: Option<RodKeys>,
    /// A list of points, or a table.
    convex: Option<Value>,
    mesh: Option<MeshKeys>,
    #[serde(default)]
    position: [f64; 3],
    #[serde(default)]
    rotation_deg: [f64; 3],
}

#[derive(Deserialize)]
struct SphereKeys {
    radius: f64,
}

#[derive(Deserialize)]
struct RodKeys {
    radius: f64,
    length: f64,
}

#[derive(Deserialize)]
struct ConvexKeys {
    points: Option<Vec<[f64; 3]>>,
    file: Option<String>,
    scale: Option<Value>,
}

#[derive(Deserialize)]
struct MeshKeys {
    file: String,
    scale: Option<Value>,
}

/// One of a body's shapes, as the scene has it.
#[derive(Clone, Debug)]
pub(super) struct Part {
    form: Form,
    position: [f64; 3],
    rotation_deg: [f64; 3],
}

#[derive(Clone, Debug)]
enum Form {
    Plain(Shape),
    Points { points: Vec<[f64; 3]>, scale: [f64; 3] },
    File(Recipe),
}

/// How a shape is made from a file. Parts with the same recipe share one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Recipe {
    is_convex: bool,
    file: String,
    scale_bits: [u64; 3],
}

impl Recipe {
    fn new(is_convex: bool, file: String, scale: [f64; 3]) -> Self {
        Self { is_convex, file, scale_bits: scale.map(f64::to_bits) }
    }

    fn key(&self) -> &'static str {
        if self.is_convex { "convex" } else { "mesh" }
    }
}

impl Part {
    pub fn read(keys: ShapeKeys) -> std::result::Result<Self, Fault> {
        let radius = keys.sphere.map(|sphere| match sphere {
            Value::Table(_) => decode(&sphere).map(|SphereKeys { radius }| radius),
            _ => decode(&sphere),
        });
        let radius = radius.transpose().map_err(|fault| fault.within("sphere"))?;
        let plain = [
            keys.r#box.map(|size| Shape::Box { size }),
            radius.map(|radius| Shape::Sphere { radius }),
            keys.capsule.map(|RodKeys { radius, length }| Shape::Capsule { radius, length }),
            keys.cylinder.map(|RodKeys { radius, length }| Shape::Cylinder { radius, length }),
        ];
        let convex = keys.convex.as_ref().map(convex).transpose();
        let mesh = keys.mesh.map(|MeshKeys { file, scale: factor }| {
            scale(factor).map(|scale| Form::File(Recipe::new(false, file, scale)))
        });
        let mut given = (plain.into_iter().flatten().map(Form::Plain))
            .chain(convex.map_err(|fault| fault.within("convex"))?)
            .chain(mesh.transpose().map_err(|fault| fault.within("mesh"))?);
        match (given.next(), given.next()) {
            (Some(form), None) => {
                Ok(Self { form, position: keys.position, rotation_deg: keys.rotation_deg })
            }
            _ => Err(Fault::new(
                "must have exactly one of box, sphere, capsule, cylinder, convex and mesh",
            )),
        }
    }

    /// `meshes` has read its file.
    pub fn def(&self, meshes: &Meshes) -> Result<ShapeDef> {
        let shape = match &self.form {
            Form::Plain(shape) => shape.clone(),
            Form::Points { points, scale } => {
                let hull = scaled(points, *scale).and_then(|points| Hull::new(&points));
                Shape::Convex(hull.map_err(|error| error.within("convex"))?)
            }
            Form::File(recipe) => meshes.shapes[recipe].clone(),
        };
        Ok(ShapeDef { shape, position: self.position, rotation_deg: self.rotation_deg })
    }
}

fn convex(value: &Value) -> std::result::Result<Form, Fault> {
    if value.is_array() {
        return Ok(Form::Points { points: decode(value)?, scale: [1.0; 3] });
    }
    let keys: ConvexKeys = decode(value)?;
    let scale = scale(keys.scale)?;
    match (keys.points, keys.file) {
        (Some(points), None) => Ok(Form::Points { points, scale }),
        (None, Some(file)) => Ok(Form::File(Recipe::new(true, file, scale))),
        _ => Err(Fault::new("must have exactly one of points and file")),
    }
}

/// One number, or one for each axis.
fn scale(value: Option<Value>) -> std::result::Result<[f64; 3], Fault> {
    let factors = match &value {
        None => Ok([1.0; 3]),
        Some(list @ Value::Array(_)) => decode(list),
        Some(number) => decode(number).map(|factor| [factor; 3]),
    };
    factors.map_err(|fault| fault.within("scale"))
}

/// A scene's mesh files, each read once, and the shapes made from them.
#[derive(Debug, Default)]
pub(super) struct Meshes {
    files: Vec<MeshFile>,
    /// The place in `files` of each name that the scene uses.
    places: BTreeMap<String, usize>,
    shapes: BTreeMap<Recipe, Shape>,
    /// Each `file` key, with its place in `files`.
    uses: Vec<(Key, usize)>,
}

impl Meshes {
    /// Reads what the `parts` of `object` need. Each has its key there, and its place in that list
    /// if it is in one. Paths are relative to `folder`.
    pub fn read<'a>(
        &mut self,
        object: &Key,
        parts: impl Iterator<Item = (&'a str, Option<usize>, &'a Part)>,
        folder: &Path,
    ) -> Result<()> {
        for (list, index, part) in parts {
            let Form::File(recipe) = &part.form else { continue };
            let mut key = object.clone();
            let step = |name: &str| Step::Name(name.into());
            key.0.extend(
                [step(list)].into_iter().chain(index.map(Step::Index)).chain([step(recipe.key())]),
            );
            let place = self
                .make(recipe, folder)
                .map_err(|error| error.of_file().within(key.to_string()))?;
            key.0.push(step("file"));
            self.uses.push((key, place));
        }
        Ok(())
    }

    fn make(&mut self, recipe: &Recipe, folder: &Path) -> Result<usize> {
        if !self.places.contains_key(&recipe.file) {
            let path = folder.join(portable(&recipe.file));
            let known = self.files.iter().position(|file| file.path == path);
            self.places.insert(recipe.file.clone(), known.unwrap_or(self.files.len()));
            if known.is_none() {
                self.files.push(MeshFile::read(&path)?);
            }
        }
        let place = self.places[&recipe.file];
        if !self.shapes.contains_key(recipe) {
            let (file, scale) = (&self.files[place], recipe.scale_bits.map(f64::from_bits));
            let shape = if recipe.is_convex {
                Shape::Convex(file.hull(scale)?)
            } else {
                Shape::Mesh(file.mesh(scale)?)
            };
            self.shapes.insert(recipe.clone(), shape);
        }
        Ok(place)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// Each file under a plain name of its own. `rename` gets each key that is to name one.
    pub fn pack(
        &self,
        mut rename: impl FnMut(&Key, String) -> Result<()>,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let name = |place: usize| format!("mesh-{}.{}", place + 1, self.files[place].extension);
        self.uses.iter().try_for_each(|(key, place)| rename(key, name(*place)))?;
        Ok((0..).zip(&self.files).map(|(place, file)| (name(place), file.bytes.clone())).collect())
    }
}
