//! A rock mass, and the sets of joints that cut it.

mod quarry;
mod saw;

use super::BondDef;
use crate::error::{LENGTHS, Result, coordinates, in_range};
use crate::geometry::{HalfSpace, Polyhedron, ShapeDef};
use crate::math::{Random, Vec3};
use saw::MAX_PIECES;
use serde::{Deserialize, Serialize};

/// Parallel joints, each right through the rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct JointSetDef {
    /// From the horizontal.
    pub dip_deg: f64,
    /// In which they fall, clockwise from y, which is north. 90 is along x.
    #[serde(default)]
    pub dip_direction_deg: f64,
    /// Between them (m). `None` is one joint alone.
    #[serde(default)]
    pub spacing: Option<f64>,
    /// A point of one of them, in the rock's frame (m).
    #[serde(default)]
    pub through: [f64; 3],
    /// The most that each is shifted at random, as a share of the spacing.
    #[serde(default)]
    pub scatter: f64,
    /// `None` is friction alone.
    #[serde(default)]
    pub bond: Option<BondDef>,
}

impl JointSetDef {
    /// Evenly spaced from the rock's origin, with friction alone.
    pub fn new(dip_deg: f64, dip_direction_deg: f64, spacing: Option<f64>) -> Self {
        Self { dip_deg, dip_direction_deg, spacing, through: [0.0; 3], scatter: 0.0, bond: None }
    }

    fn validate(&self) -> Result<()> {
        in_range("dip_deg", self.dip_deg, 0.0..=90.0)?;
        in_range("dip_direction_deg", self.dip_direction_deg, -360.0..=360.0)?;
        in_range("spacing", self.spacing.unwrap_or(1.0), LENGTHS)?;
        coordinates("through", &self.through)?;
        in_range("scatter", self.scatter, 0.0..=0.45)?;
        self.bond.as_ref().map_or(Ok(()), BondDef::validate).map_err(|error| error.within("bond"))
    }

    /// Those that cross `whole`, each with the space beneath it, from the lowest.
    fn joints(&self, whole: &Polyhedron, random: &mut Random) -> Option<Vec<HalfSpace>> {
        let (dip, (east, north)) =
            (self.dip_deg.to_radians(), self.dip_direction_deg.to_radians().sin_cos());
        let first = HalfSpace::through(
            &self.through.into(),
            Vec3::new(dip.sin() * east, dip.sin() * north, dip.cos()),
        );
        let Some(spacing) = self.spacing else { return Some(vec![first]) };
        let [low, high] =
            whole.span(&first.normal).map(|end| ((end - first.level) / spacing).round() as i64);
        let joint = |number: i64| HalfSpace {
            level: first.level
                + spacing * (number as f64 + self.scatter * random.between(-1.0, 1.0)),
            ..first
        };
        (high - low <= MAX_PIECES as i64).then(|| (low..=high).map(joint).collect())
    }
}

/// Rock that joints cut into rigid blocks. Its shapes are in its own frame, and are not meshes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RockDef {
    /// Its outline.
    pub shape: ShapeDef,
    /// What is taken out of that, such as a tunnel or a bench.
    pub voids: Vec<ShapeDef>,
    /// Blocks that reach into any of these are static.
    pub fixed: Vec<ShapeDef>,
    /// What cuts it.
    pub joint_sets: Vec<JointSetDef>,
    /// Of its origin (m).
    pub position: [f64; 3],
    /// Roll, pitch and yaw, which turn its joints too.
    pub rotation_deg: [f64; 3],
    /// In kg/m³.
    pub density: f64,
    /// Of its blocks, and so of its joints.
    pub friction: f64,
    /// Of its blocks.
    pub restitution: f64,
}

impl RockDef {
    /// One block at the origin, of 2600 kg/m³ and a friction of 0.7.
    pub fn new(shape: ShapeDef) -> Self {
        Self {
            shape,
            voids: Vec::new(),
            fixed: Vec::new(),
            joint_sets: Vec::new(),
            position: [0.0; 3],
            rotation_deg: [0.0; 3],
            density: 2600.0,
            friction: 0.7,
            restitution: 0.0,
        }
    }
}
