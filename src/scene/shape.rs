//! A body's `shapes`, and the mesh files that they name.

use super::decode::{Fault, decode};
use super::include::portable;
use super::key::{Key, Step};
use crate::error::{Error, Result};
use crate::geometry::{Hull, Shape, ShapeDef, scaled};
use crate::import::{MeshFile, Up};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Value;

/// Few parts of a machine are this many metres long, and few are fewer millimetres.
const SUSPECT_LENGTH: f64 = 50.0;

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
    up: Option<Up>,
    #[serde(default)]
    decompose: bool,
}

#[derive(Deserialize)]
struct MeshKeys {
    file: String,
    scale: Option<Value>,
    up: Option<Up>,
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
    make: Make,
    file: String,
    /// `None` if the scene gives no scale.
    scale_bits: Option<[u64; 3]>,
    up: Option<Up>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Make {
    Mesh,
    Hull,
    Pieces,
}

impl Recipe {
    fn read(make: Make, keys: MeshKeys) -> std::result::Result<Self, Fault> {
        let scale = keys.scale.map(|given| scale(Some(given))).transpose()?;
        let scale_bits = scale.map(|scale| scale.map(f64::to_bits));
        Ok(Self { make, file: keys.file, scale_bits, up: keys.up })
    }

    fn key(&self) -> &'static str {
        if self.make == Make::Mesh { "mesh" } else { "convex" }
    }

    fn shapes(&self, file: &MeshFile) -> Result<Vec<Shape>> {
        let scale = self.scale_bits.map_or([1.0; 3], |bits| bits.map(f64::from_bits));
        Ok(match self.make {
            Make::Mesh => vec![Shape::Mesh(file.mesh(scale, self.up)?)],
            Make::Hull => vec![Shape::Convex(file.hull(scale, self.up)?)],
            Make::Pieces => file.pieces(scale, self.up)?.into_iter().map(Shape::Convex).collect(),
        })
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
        let mesh = keys.mesh.map(|keys| Recipe::read(Make::Mesh, keys).map(Form::File));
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

    /// Its one shape, or the pieces that it is decomposed into. `meshes` has read its file.
    pub fn defs(&self, meshes: &Meshes) -> Result<Vec<ShapeDef>> {
        let shapes = match &self.form {
            Form::Plain(shape) => vec![shape.clone()],
            Form::Points { points, scale } => {
                let hull = scaled(points, *scale).and_then(|points| Hull::new(&points));
                vec![Shape::Convex(hull.map_err(|error| error.within("convex"))?)]
            }
            Form::File(recipe) => meshes.shapes[recipe].clone(),
        };
        let Self { position, rotation_deg, .. } = *self;
        Ok(shapes.into_iter().map(|shape| ShapeDef { shape, position, rotation_deg }).collect())
    }

    /// For where only one shape will do.
    pub fn def(&self, meshes: &Meshes) -> Result<ShapeDef> {
        let only = <[_; 1]>::try_from(self.defs(meshes)?).map(|[def]| def);
        only.map_err(|_| Error::invalid("convex.decompose", "is only for a body's shapes"))
    }
}

fn convex(value: &Value) -> std::result::Result<Form, Fault> {
    if value.is_array() {
        return Ok(Form::Points { points: decode(value)?, scale: [1.0; 3] });
    }
    let keys: ConvexKeys = decode(value)?;
    let make = if keys.decompose { Make::Pieces } else { Make::Hull };
    match (keys.points, keys.file) {
        (Some(_), None) if keys.decompose || keys.up.is_some() => {
            Err(Fault::new("needs a file for decompose or up"))
        }
        (Some(points), None) => Ok(Form::Points { points, scale: scale(keys.scale)? }),
        (None, Some(file)) => {
            Recipe::read(make, MeshKeys { file, scale: keys.scale, up: keys.up }).map(Form::File)
        }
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
    shapes: BTreeMap<Recipe, Vec<Shape>>,
    /// The key of each table that names a file, with its place in `files` and its own `up`.
    uses: Vec<(Key, usize, Option<Up>)>,
    /// Of sizes that suggest another unit.
    pub doubts: Vec<Error>,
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
            if list == "shapes" && recipe.scale_bits.is_none() {
                self.doubts.extend(doubt_of_unit(&key, &self.files[place]));
            }
            self.uses.push((key, place, recipe.up));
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
            self.shapes.insert(recipe.clone(), recipe.shapes(&self.files[place])?);
        }
        Ok(place)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().flat_map(MeshFile::paths)
    }

    /// Each file under a plain name of its own. `set` gets each key that must change, and its text.
    pub fn pack(
        &self,
        mut set: impl FnMut(&Key, String) -> Result<()>,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let packed: Vec<_> = self.files.iter().map(MeshFile::packed).collect();
        let names: Vec<_> =
            (1..).zip(&packed).map(|(n, it)| format!("mesh-{n}.{}", it.0)).collect();
        for (table, place, own_up) in &self.uses {
            let key = |name: &str| Key([&table.0[..], &[Step::Name(name.into())]].concat());
            set(&key("file"), names[*place].clone())?;
            if let (None, Some(up)) = (own_up, packed[*place].2) {
                set(&key("up"), up.name().into())?;
            }
        }
        Ok(names.into_iter().zip(packed).map(|(name, (_, bytes, _))| (name, bytes)).collect())
    }
}

fn doubt_of_unit(key: &Key, file: &MeshFile) -> Option<Error> {
    let length = Some(file.length()).filter(|&length| length > SUSPECT_LENGTH)?;
    let why = format!(
        "is {length:.0} m long, so {} may be in millimetres; give scale = 0.001 if it is, \
         0.01 for centimetres, or 1 for metres",
        file.path.display()
    );
    Some(Error::invalid(key.to_string(), why))
}
