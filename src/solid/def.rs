//! How a user describes a solid.

use crate::error::{Error, LENGTHS, Result, all_in_range, coordinates, in_range, speeds};
use crate::heightfield::HeightGrid;
use crate::id::SoilId;
use serde::{Deserialize, Serialize};

/// A block of elastoplastic material. Its own axes are the world's, turned by `rotation_deg`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolidDef {
    /// Along its x, y and z (m).
    pub size: [f64; 3],
    /// The centre of its top surface (m), from which `heights` are measured.
    pub position: [f64; 3],
    /// Roll, pitch and yaw about `position`.
    pub rotation_deg: [f64; 3],
    /// Between particles (m). Each side is divided evenly, into parts as near to this as can be.
    pub spacing: f64,
    /// What holds the two faces across its x, and the two across its y.
    pub walls: [Boundary; 2],
    /// What holds its bottom face. Ground that stands on its base starts in equilibrium.
    pub base: Boundary,
    /// Its top; the base and the layers follow that. `None` is level.
    pub heights: Option<HeightGrid>,
    /// The easting, northing and height of `position` on a map, for the results alone.
    pub map_position: Option<[f64; 3]>,
    /// Other soils beneath its own, from the top down.
    pub layers: Vec<LayerDef>,
    /// Even pressures on its top.
    pub surcharges: Vec<SurchargeDef>,
    /// Of its centre at the start (m/s), if nothing holds it.
    pub velocity: [f64; 3],
    /// At the start (rad/s), if nothing holds it.
    pub angular_velocity: [f64; 3],
    /// How it is solved.
    pub method: SolidMethod,
    /// Where it yields.
    pub strength: Strength,
    /// How plastic strain is told from elastic.
    pub plastic_split: PlasticSplit,
    /// How strain is found from the particles.
    pub gradient_operator: GradientOperator,
    /// What resists the motions that the operator cannot see.
    pub stabilisation: Stabilisation,
    /// Soil this near (m) to a load is awake. `None` is the solid's depth.
    pub wake_distance: Option<f64>,
}

impl Default for SolidDef {
    fn default() -> Self {
        Self {
            size: [4.0, 4.0, 1.0],
            position: [0.0; 3],
            rotation_deg: [0.0; 3],
            spacing: 0.1,
            walls: [Boundary::Fixed; 2],
            base: Boundary::Fixed,
            heights: None,
            map_position: None,
            layers: Vec::new(),
            surcharges: Vec::new(),
            velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            method: SolidMethod::default(),
            strength: Strength::default(),
            plastic_split: PlasticSplit::default(),
            gradient_operator: GradientOperator::default(),
            stabilisation: Stabilisation::default(),
            wake_distance: None,
        }
    }
}

/// The soil from some depth down to the next layer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerDef {
    /// What it is made of.
    pub soil: SoilId,
    /// Of its top, below that of the solid or the terrain (m).
    pub depth: f64,
}

impl LayerDef {
    /// `soil` from `depth` down.
    pub fn new(soil: SoilId, depth: f64) -> Self {
        Self { soil, depth }
    }
}

/// A dead load on a rectangle of a solid's top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SurchargeDef {
    /// Force over the undeformed area (Pa), along the solid's −z. A negative one pulls.
    pub pressure: f64,
    /// Along the solid's x and y (m).
    pub size: [f64; 2],
    /// Of its centre, from the solid's `position` along the solid's axes (m).
    #[serde(default)]
    pub position: [f64; 2],
    /// It rises from nothing in this time (s).
    #[serde(default)]
    pub ramp: f64,
}

impl SurchargeDef {
    /// `pressure` on the middle of the top, all at once.
    pub fn new(pressure: f64, size: [f64; 2]) -> Self {
        Self { pressure, size, position: [0.0; 2], ramp: 0.0 }
    }

    fn validate(&self) -> Result<()> {
        in_range("pressure", self.pressure, -1e12..=1e12)?;
        all_in_range("size", &self.size, LENGTHS)?;
        coordinates("position", &self.position)?;
        in_range("ramp", self.ramp, 0.0..=1e9)
    }
}

/// What holds a face of a solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Boundary {
    /// It cannot move.
    #[default]
    Fixed,
    /// It stays in its plane, without friction.
    Slip,
    /// Nothing; it meets bodies as the top does.
    Free,
}

/// Two ways to solve the same model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SolidMethod {
    /// `Fast`, unless the material is too stiff for it or the operator needs `Implicit`.
    #[default]
    Auto,
    /// Explicit substeps, each shorter than a wave takes between particles.
    Fast,
    /// In one matrix with the bodies, at the world's step.
    Implicit,
}

/// The yield surface, between the soil's caps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strength {
    /// The stated friction angle under any stress, and flow at the dilatancy angle.
    #[default]
    MohrCoulomb,
    /// The cone of Nordberg and Servin (2018), with associated flow. It has the stated angle in
    /// triaxial compression only, and is stronger under any other stress.
    DruckerPrager,
    /// It never yields.
    Elastic,
}

/// How plastic strain is told from elastic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlasticSplit {
    /// F = Fₑ Fₚ, which holds at any strain.
    #[default]
    Multiplicative,
    /// A sum of Green strains, as in the paper. It softens falsely beyond a few per cent.
    Additive,
}

/// How strain is found from the particles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GradientOperator {
    /// The mean gradient over a particle's cell, which is exact for even strain.
    #[default]
    Smoothed,
    /// Moving least squares with a quadratic basis, as in the paper. Only `Implicit` has it.
    Mls,
}

/// What resists the motions that a gradient operator cannot see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stabilisation {
    /// Bonds between neighbours, which yield with the soil.
    #[default]
    Bonds,
    /// The paper's constraint on the divergence of stress, with its factor α. Only `Implicit` has
    /// it, and it hinders plastic flow.
    StressDivergence(f64),
}

impl SolidDef {
    pub(crate) const SPACINGS: std::ops::RangeInclusive<f64> = 1e-4..=1e3;

    pub(crate) fn validate(&self) -> Result<()> {
        all_in_range("size", &self.size, LENGTHS)?;
        in_range("spacing", self.spacing, Self::SPACINGS)?;
        if self.size.iter().any(|&length| length < 0.75 * self.spacing) {
            let (size, spacing) = (self.size, self.spacing);
            let why = format!("is {size:?}; each side must be at least the spacing, {spacing}");
            return Err(Error::invalid("size", why));
        }
        coordinates("position", &self.position)?;
        coordinates("rotation_deg", &self.rotation_deg)?;
        coordinates("map_position", &self.map_position.unwrap_or_default())?;
        if let Some(grid) = &self.heights {
            grid.validate().map_err(|error| error.within("heights"))?;
        }
        self.validate_layers()?;
        for (number, surcharge) in (1..).zip(&self.surcharges) {
            surcharge.validate().map_err(|error| error.within(format!("surcharges[{number}]")))?;
        }
        for (key, given) in
            [("velocity", self.velocity), ("angular_velocity", self.angular_velocity)]
        {
            speeds(key, &given)?;
            if given != [0.0; 3] && !self.is_free() {
                return Err(Error::invalid(key, "needs a solid whose walls and base are \"free\""));
            }
        }
        in_range("wake_distance", self.wake_distance.unwrap_or(0.0), 0.0..=1e9)?;
        self.validate_model()
    }

    fn validate_layers(&self) -> Result<()> {
        let mut above = 0.0;
        for (number, LayerDef { depth, .. }) in (1..).zip(&self.layers) {
            let rule = format!("more than {above}, and less than the solid's {}", self.size[2]);
            let is_between = above < *depth && *depth < self.size[2];
            crate::error::require(&format!("layers[{number}].depth"), *depth, is_between, &rule)?;
            above = *depth;
        }
        Ok(())
    }

    fn validate_model(&self) -> Result<()> {
        if let Stabilisation::StressDivergence(factor) = self.stabilisation {
            in_range("stabilisation.stress_divergence", factor, 0.0..=1e4)?;
        }
        if self.method == SolidMethod::Fast && self.needs_implicit() {
            let why =
                "is \"fast\", which has only the smoothed operator and bonds; use \"implicit\"";
            return Err(Error::invalid("method", why));
        }
        if self.plastic_split == PlasticSplit::Additive && self.heights.is_some() {
            return Err(Error::invalid(
                "plastic_split",
                "is \"additive\", which needs a level top",
            ));
        }
        Ok(())
    }

    pub(super) fn needs_implicit(&self) -> bool {
        self.gradient_operator != GradientOperator::Smoothed
            || self.stabilisation != Stabilisation::Bonds
    }

    fn is_free(&self) -> bool {
        self.walls == [Boundary::Free; 2] && self.base == Boundary::Free
    }
}
