//! The shafts and lines that parts act on, and what a part sees in each stage of a step.

use super::line::Line;
use super::part::End;
use crate::id::Arena;
use crate::rigid::Joint;
use crate::solver::{NodeId, Problem};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Network {
    pub shafts: Arena<Shaft>,
    pub lines: Arena<Line>,
}

impl Network {
    /// `None` for a port that is open to the air.
    pub fn line(&mut self, end: End) -> Option<&mut Line> {
        let End::Line(key) = end else { return None };
        Some(&mut self.lines[key])
    }

    /// At the end of the last step (Pa).
    pub fn pressure(&self, end: End) -> f64 {
        if let End::Line(key) = end { self.lines[key].pressure } else { 0.0 }
    }

    /// Over the step just solved (Pa).
    pub fn mean_pressure(&self, end: End) -> f64 {
        if let End::Line(key) = end { self.lines[key].mean_pressure } else { 0.0 }
    }

    /// Moves a `volume` of oil from the first end to the second.
    pub fn carry(&mut self, ends: [End; 2], volume: f64) {
        for (end, gain) in ends.into_iter().zip([-volume, volume]) {
            if let Some(line) = self.line(end) {
                line.oil += gain;
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Shaft {
    inertia: f64,
    pub angle: f64,
    pub speed: f64,
    #[serde(skip)]
    pub node: Option<NodeId>,
}

impl Shaft {
    pub fn new(inertia: f64, speed: f64) -> Self {
        Self { inertia, angle: 0.0, speed, node: None }
    }

    pub fn add_node(&mut self, problem: &mut Problem) {
        self.node = Some(problem.add_scalar_node(1.0 / self.inertia, self.speed, 0.0));
    }

    pub fn take_solution(&mut self, problem: &Problem, step: f64) {
        if let Some(node) = self.node {
            self.speed = problem.velocity(node).linear.x;
            self.angle += problem.mean_velocity(node, step).linear.x * step;
        }
    }
}

/// The world between steps.
pub(super) struct View<'a> {
    pub network: &'a Network,
    pub joints: &'a Arena<Joint>,
}

impl View<'_> {
    /// Of a shaft or a joint.
    pub fn speed(&self, end: End) -> f64 {
        match end {
            End::Shaft(key) => self.network.shafts[key].speed,
            End::Joint(key) => self.joints[key].speed,
            End::Line(_) | End::Open => 0.0,
        }
    }
}

/// The world while rows are added.
pub(super) struct Posing<'a> {
    pub problem: &'a mut Problem,
    pub network: &'a mut Network,
    pub joints: &'a Arena<Joint>,
    pub step: f64,
}

impl Posing<'_> {
    /// Of a shaft or a joint, as the step starts.
    pub fn speed(&self, end: End) -> f64 {
        View { network: self.network, joints: self.joints }.speed(end)
    }
}

/// The world after the solve.
pub(super) struct Solution<'a> {
    pub problem: &'a Problem,
    pub network: &'a mut Network,
    pub joints: &'a mut Arena<Joint>,
    pub step: f64,
}
