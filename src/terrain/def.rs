//! How a user describes a terrain and a digging tool.

use crate::error::{
    Error, ErrorKind, LENGTHS, Result, all_in_range, coordinates, in_range, require,
};
use crate::heightfield::{HeightGrid, Layout};
use crate::math::Vec3;
use crate::soil::STRENGTHS;
use serde::{Deserialize, Serialize};

/// Enough for 6 km square at 0.1 m. The index of tiles takes a byte for every 64 cells.
const MAX_CELLS: f64 = 4e9;
/// Along one side; it keeps a thin strip's index as small as a square's.
const MAX_CELLS_ALONG: f64 = 1e6;

/// A rectangle of ground that can be dug, along the world's x and y.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainDef {
    /// Along x and y (m); rounded to whole cells.
    pub size: [f64; 2],
    /// The centre of its top surface (m), from which `heights` are measured.
    pub position: [f64; 3],
    /// The width of a cell (m). Particles are about as wide.
    pub cell: f64,
    /// Of soil below the surface (m); bedrock lies under it.
    pub depth: f64,
    /// The surface. `None` is level.
    pub heights: Option<HeightGrid>,
    /// The easting, northing and height of `position` on a map. It changes nothing in the
    /// simulation; results are written in those coordinates.
    pub map_position: Option<[f64; 3]>,
}

impl Default for TerrainDef {
    fn default() -> Self {
        Self {
            size: [10.0; 2],
            position: [0.0; 3],
            cell: 0.1,
            depth: 2.0,
            heights: None,
            map_position: None,
        }
    }
}

impl TerrainDef {
    /// Checks every key, and gives the cells that they describe.
    pub(crate) fn layout(&self) -> Result<Layout> {
        in_range("cell", self.cell, 1e-3..=1e3)?;
        all_in_range("size", &self.size, LENGTHS)?;
        all_in_range("size", &self.size, self.cell..=f64::MAX).map_err(|_| {
            Error::invalid(
                "size",
                format!("is {:?}; each side must be at least a cell, {}", self.size, self.cell),
            )
        })?;
        coordinates("position", &self.position)?;
        in_range("depth", self.depth, LENGTHS)?;
        coordinates("map_position", &self.map_position.unwrap_or_default())?;
        if let Some(grid) = &self.heights {
            grid.validate().map_err(|error| error.within("heights"))?;
        }
        let counts = self.size.map(|length| (length / self.cell).round());
        if counts[0] * counts[1] > MAX_CELLS || counts[0].max(counts[1]) > MAX_CELLS_ALONG {
            let why = format!(
                "gives {} x {} cells; the limit is {MAX_CELLS:e}, and {MAX_CELLS_ALONG:e} along a side, so use a larger cell",
                counts[0], counts[1]
            );
            return Err(Error::new(ErrorKind::Limit, why).within("size"));
        }
        Ok(Layout {
            columns: counts[0] as usize,
            rows: counts[1] as usize,
            cell: self.cell,
            corner: [0, 1].map(|axis| self.position[axis] - counts[axis] * self.cell / 2.0),
        })
    }
}

/// Makes a body a blade. Points and directions are in the body's frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolDef {
    /// The ends of the edge that cuts (m).
    pub cutting_edge: [[f64; 3]; 2],
    /// The ends of the far edge of the working face (m).
    pub top_edge: [[f64; 3]; 2],
    /// Any direction out of the working face.
    pub face: [f64; 3],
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
        Ok(Plate { edge, up, normal: along.cross(&up) * side.signum(), height: rise.norm() })
    }
}
