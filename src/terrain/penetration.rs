//! The resistance of soil to teeth that are driven into it (the terrain paper's Eq 39).

use super::TeethDef;
use super::material::Material;
use crate::math::Vec3;
use crate::rigid::Body;
use crate::solver::{BlockId, Law, Problem, Projection, Row};
use std::f64::consts::PI;

/// The pressure (Pa) that expands a cylindrical cavity at `depth`, for a tooth at `rake`.
fn tooth_pressure(soil: &Material, gravity: f64, depth: f64, rake: f64) -> f64 {
    let (sin, cos) = soil.friction_angle.sin_cos();
    // Jaky's coefficient of earth pressure at rest.
    let lateral = 1.0 - sin;
    let mean =
        soil.density * gravity * depth * ((1.0 + lateral) + (1.0 - lateral) * (2.0 * rake).cos())
            / 2.0;
    let (strength, passive) = (2.0 * soil.cohesion * cos / (1.0 - sin), (1.0 + sin) / (1.0 - sin));
    mean + (strength + (passive - 1.0) * mean) / (2.0 + passive)
}

/// A stretch of toothed edge in the ground, for one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bite {
    pub point: Vec3,
    /// In which the soil pushes back.
    pub direction: Vec3,
    /// The force at which the teeth go in (N).
    pub limit: f64,
    /// The way that they go in before that (m).
    pub give: f64,
    /// How far they moved sideways in the last step, in tooth lengths.
    pub drift: f64,
}

impl TeethDef {
    /// The force (N) that drives all the teeth in at `depth`.
    pub(super) fn resistance(
        &self,
        soil: &Material,
        gravity: f64,
        depth: f64,
        rake: f64,
        [friction, adhesion]: [f64; 2],
    ) -> f64 {
        let taper = (self.root_radius - self.tip_radius) / self.length;
        // Even a blunt tip comes in gradually, as the surface is not sharp on its scale.
        let entered = (depth / self.length).min(1.0);
        let area = entered * PI * (self.tip_radius + taper * self.length * entered).powi(2);
        let pressure = tooth_pressure(soil, gravity, depth, rake);
        self.scale
            * f64::from(self.count)
            * (pressure + (adhesion + pressure * friction) / taper)
            * area
    }
}

impl Bite {
    /// `load` is the force of the last step. Teeth that move sideways meet fresh soil, and shed it.
    pub fn add_row(&self, problem: &mut Problem, tool: &Body, load: f64) -> BlockId {
        let kept = 1.0 / (1.0 + self.drift);
        let law = Law::Spring {
            load: load * kept,
            stiffness: kept * self.limit / self.give,
            damping_time: 0.0,
        };
        let (link, [rate]) = tool.side(&self.point, [self.direction]);
        let row = Row { bounds: [0.0, self.limit], ..Row::new(law, rate, load) };
        problem.add_block([row], Projection::Box, link)
    }
}
