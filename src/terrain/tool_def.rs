//! How a user describes a digging tool.

use crate::error::{Error, LENGTHS, Result, all_in_range, coordinates, in_range, require};
use crate::math::Vec3;
use crate::soil::STRENGTHS;
use serde::{Deserialize, Serialize};

const MAX_SHAPE_POINTS: usize = 10_000;

/// Makes a body a blade or a bucket. Points and directions are in the body's frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolDef {
    /// The ends of the edge that cuts (m).
    pub cutting_edge: [[f64; 3]; 2],
    /// The ends of the far edge of the working face, which for a bucket is its mouth (m).
    pub top_edge: [[f64; 3]; 2],
    /// Any direction out of the working face.
    pub face: [f64; 3],
    /// Points on the inside of a bucket's floor and back, anywhere along its width (m). With none
    /// it is a blade. `None` takes them from the body's shapes, if those make a bucket behind the face.
    #[serde(default)]
    pub inner_shape: Option<Vec<[f64; 3]>>,
    /// The same for its outside, whose faces and ends are its soil deformers. With none, its
    /// outside meets the ground as any body's does. `None` takes them from the body's shapes.
    #[serde(default)]
    pub outer_shape: Option<Vec<[f64; 3]>>,
    /// The shear strength between the face and soil under no normal stress (Pa).
    #[serde(default)]
    pub adhesion: f64,
    /// What resists penetration. `None` is an ideally sharp edge.
    #[serde(default)]
    pub teeth: Option<TeethDef>,
    /// How the plane that the soil fails on is chosen.
    #[serde(default)]
    pub failure_angle: FailureAngle,
}

/// How the plane that soil fails on ahead of a tool is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailureAngle {
    /// The plane that takes the least force, given the ground's shape and the pile.
    #[default]
    LeastForce,
    /// 90° − (friction angle + rake) / 2, as Servin, Berglund and Nystedt extend Rankine's angle.
    /// It is exact for a smooth upright face, and gives too great a force for a rough one.
    Rankine,
}

/// Conical teeth spread evenly along a cutting edge. A blunt edge is many small ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TeethDef {
    /// How many there are.
    pub count: u32,
    /// From tip to root (m).
    pub length: f64,
    /// At the wide end (m).
    pub root_radius: f64,
    /// At the point (m); less than at the root.
    pub tip_radius: f64,
    /// Multiplies the resistance that cavity expansion gives.
    #[serde(default = "unscaled")]
    pub scale: f64,
}

fn unscaled() -> f64 {
    1.0
}

impl TeethDef {
    /// Teeth with a `scale` of 1.
    pub fn new(count: u32, length: f64, root_radius: f64, tip_radius: f64) -> Self {
        Self { count, length, root_radius, tip_radius, scale: unscaled() }
    }

    fn validate(&self) -> Result<()> {
        in_range("count", self.count.into(), 1.0..=1e6)?;
        in_range("length", self.length, LENGTHS)?;
        in_range("root_radius", self.root_radius, LENGTHS)?;
        let tapers = (0.0..self.root_radius).contains(&self.tip_radius);
        require("tip_radius", self.tip_radius, tapers, "at least 0 and below root_radius")?;
        in_range("scale", self.scale, 0.0..=1e6)
    }
}

/// The flat working face of a tool.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Plate {
    /// The ends of the cutting edge, ordered so that edge × `up` is `normal`.
    pub edge: [Vec3; 2],
    /// In the face, from the cutting edge towards the top edge.
    pub up: Vec3,
    pub normal: Vec3,
    /// From the cutting edge to the top edge (m).
    pub height: f64,
    /// How far ahead of it or behind the real edge may be (m).
    pub stray: f64,
}

impl ToolDef {
    /// A smooth tool with an ideally sharp edge.
    pub fn new(cutting_edge: [[f64; 3]; 2], top_edge: [[f64; 3]; 2], face: [f64; 3]) -> Self {
        Self { cutting_edge, top_edge, face, ..Self::default() }
    }

    /// Checks every key, and gives the face that they describe.
    pub(crate) fn plate(&self) -> Result<Plate> {
        for (key, ends) in [("cutting_edge", self.cutting_edge), ("top_edge", self.top_edge)] {
            for (number, end) in (1..).zip(ends) {
                all_in_range(&format!("{key}[{number}]"), &end, -1e3..=1e3)?;
            }
        }
        for (key, points) in
            [("inner_shape", &self.inner_shape), ("outer_shape", &self.outer_shape)]
        {
            let points = points.as_deref().unwrap_or_default();
            if points.len() > MAX_SHAPE_POINTS {
                let why = format!("has {} points; the limit is {MAX_SHAPE_POINTS}", points.len());
                return Err(Error::invalid(key, why));
            }
            for (number, point) in (1..).zip(points) {
                all_in_range(&format!("{key}[{number}]"), point, -1e3..=1e3)?;
            }
        }
        coordinates("face", &self.face)?;
        in_range("adhesion", self.adhesion, STRENGTHS)?;
        if let Some(teeth) = &self.teeth {
            teeth.validate().map_err(|error| error.within("teeth"))?;
        }
        let (mut edge, top) = (self.cutting_edge.map(Vec3::from), self.top_edge.map(Vec3::from));
        let along = (edge[1] - edge[0])
            .try_normalize(1e-4)
            .ok_or_else(|| Error::invalid("cutting_edge", "has no length; its ends must differ"))?;
        let rise = (top[0] + top[1] - edge[0] - edge[1]) / 2.0;
        let rise = rise - along * rise.dot(&along);
        let up = rise.try_normalize(1e-4).ok_or_else(|| {
            Error::invalid("top_edge", "is in line with cutting_edge; it must lie beside it")
        })?;
        let face = Vec3::from(self.face);
        let side = along.cross(&up).dot(&face);
        if side.abs() <= 1e-3 * face.norm() {
            return Err(Error::invalid(
                "face",
                "lies in the plane of the edges; it must point out of it",
            ));
        }
        if side < 0.0 {
            edge.reverse();
        }
        Ok(Plate {
            edge,
            up,
            normal: along.cross(&up) * side.signum(),
            height: rise.norm(),
            stray: 0.0,
        })
    }
}
