//! `[bond.NAME]` and `[rock.NAME]`.

use super::body::find_all;
use super::decode::{Fault, decode, decode_except, decode_key};
use super::shape::{Meshes, Part, ShapeKeys};
use crate::error::Result;
use crate::geometry::{Shape, ShapeDef};
use crate::rigid::{BondDef, JointSetDef, RockDef};
use crate::world::World;
use serde::Deserialize;
use toml::Value;

#[derive(Clone, Debug)]
pub(super) struct Bond {
    pub def: BondDef,
    bodies: Vec<String>,
}

impl Bond {
    pub fn read(value: &Value) -> std::result::Result<Self, Fault> {
        let (def, bodies): (_, Option<Vec<String>>) =
            (decode_except(value, &["bodies"])?, decode_key(value, "bodies")?);
        let bodies = bodies
            .filter(|it| it.len() == 2)
            .ok_or_else(|| Fault::new("must name two bodies").within("bodies"))?;
        Ok(Self { def, bodies })
    }

    pub fn add_to(&self, world: &mut World, name: &str) -> Result<()> {
        let bodies = find_all(world, "bodies", &self.bodies)?;
        world.add_bond(name, bodies[0], bodies[1], &self.def).map(drop)
    }
}

#[derive(Deserialize)]
struct RockKeys {
    shape: ShapeKeys,
    #[serde(default)]
    voids: Vec<ShapeKeys>,
    #[serde(default)]
    fixed: Vec<ShapeKeys>,
    #[serde(default)]
    joint_sets: Vec<JointSetDef>,
    bond: Option<BondDef>,
    #[serde(default)]
    position: [f64; 3],
    #[serde(default)]
    rotation_deg: [f64; 3],
    density: Option<f64>,
    friction: Option<f64>,
    #[serde(default)]
    restitution: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Rock {
    /// Without its shapes, which may need files.
    pub def: RockDef,
    /// For the sets that have none of their own.
    pub bond: Option<BondDef>,
    shape: Part,
    voids: Vec<Part>,
    fixed: Vec<Part>,
}

impl Rock {
    pub fn read(value: &Value) -> std::result::Result<Self, Fault> {
        let RockKeys {
            shape,
            voids,
            fixed,
            joint_sets,
            bond,
            position,
            rotation_deg,
            density,
            friction,
            restitution,
        } = decode(value)?;
        let parts = |key: &str, shapes: Vec<ShapeKeys>| -> std::result::Result<Vec<_>, Fault> {
            shapes
                .into_iter()
                .enumerate()
                .map(|(at, keys)| Part::read(keys).map_err(|fault| fault.in_item(at).within(key)))
                .collect()
        };
        let plain = RockDef::new(ShapeDef::new(Shape::Box { size: [1.0; 3] }));
        let (density, friction) =
            (density.unwrap_or(plain.density), friction.unwrap_or(plain.friction));
        Ok(Self {
            def: RockDef {
                joint_sets,
                position,
                rotation_deg,
                density,
                friction,
                restitution,
                ..plain
            },
            bond,
            shape: Part::read(shape).map_err(|fault| fault.within("shape"))?,
            voids: parts("voids", voids)?,
            fixed: parts("fixed", fixed)?,
        })
    }

    /// Each with its key in the rock.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Option<usize>, &Part)> {
        let lists = [("voids", &self.voids), ("fixed", &self.fixed)].into_iter();
        let listed = lists.flat_map(|(key, parts)| {
            parts.iter().enumerate().map(move |(at, part)| (key, Some(at), part))
        });
        [("shape", None, &self.shape)].into_iter().chain(listed)
    }

    pub fn add_to(&self, world: &mut World, name: &str, meshes: &Meshes) -> Result<()> {
        let shapes = self.parts().map(|(key, at, part)| {
            part.def(meshes).map_err(|error| {
                error.within(at.map_or(key.into(), |at| format!("{key}[{}]", at + 1)))
            })
        });
        let mut shapes = shapes.collect::<Result<Vec<_>>>()?;
        let (fixed, voids) = (shapes.split_off(1 + self.voids.len()), shapes.split_off(1));
        let mut def = RockDef { shape: shapes.remove(0), voids, fixed, ..self.def.clone() };
        self.bond
            .as_ref()
            .map_or(Ok(()), BondDef::validate)
            .map_err(|error| error.within("bond"))?;
        def.joint_sets
            .iter_mut()
            .for_each(|set| set.bond = set.bond.take().or_else(|| self.bond.clone()));
        world.add_rock(name, &def).map(drop)
    }
}
