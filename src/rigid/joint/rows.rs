//! A joint's rows in the solver's problem.

use super::frames::{Frames, Freedom};
use super::{Joint, JointType};
use crate::math::{Load, Vec3};
use crate::rigid::Body;
use crate::solver::{BlockId, Law, NodeId, Problem, Projection, Row, Vec6};

/// A body's link to some rows if forces move it, and otherwise the rates that its motion gives them.
pub(super) type Side<const ROWS: usize> = (Option<(NodeId, [Vec6; ROWS])>, [f64; ROWS]);

/// Adds the rows that hold what a joint does not leave free.
pub(super) struct Holder<'a> {
    pub joint: &'a Joint,
    pub problem: &'a mut Problem,
    pub ends: &'a Ends<'a>,
    /// A step ago at the present velocities, now, and a step on.
    pub frames: &'a [Frames; 3],
    pub step: f64,
}

impl Holder<'_> {
    /// Returns the block, and how many of its rows are forces.
    pub fn hold_type(&mut self) -> (Option<BlockId>, usize) {
        let Joint { def, start, .. } = self.joint;
        match def.r#type {
            JointType::Ball => (self.hold(Frames::slides), 3),
            JointType::Hinge => {
                let held = |at: &Frames| {
                    let ([x, y, z], [pitch, yaw]) = (at.slides(), at.tilts());
                    [x, y, z, pitch, yaw]
                };
                (self.hold(held), 3)
            }
            JointType::Cylindrical => {
                let held = |at: &Frames| {
                    let ([_, y, z], [pitch, yaw]) = (at.slides(), at.tilts());
                    [y, z, pitch, yaw]
                };
                (self.hold(held), 2)
            }
            JointType::Prismatic => {
                let held = |at: &Frames| {
                    let ([_, y, z], [roll, pitch, yaw]) = (at.slides(), at.turns());
                    [y, z, roll, pitch, yaw]
                };
                (self.hold(held), 2)
            }
            JointType::Lock => {
                let held = |at: &Frames| {
                    let ([x, y, z], [roll, pitch, yaw]) = (at.slides(), at.turns());
                    [x, y, z, roll, pitch, yaw]
                };
                (self.hold(held), 3)
            }
            JointType::Distance if def.fitting().is_none() => {
                (self.hold(|at| [Freedom { offset: at.span().offset - start, ..at.span() }]), 1)
            }
            JointType::Distance => (None, 0),
        }
    }

    fn hold<const ROWS: usize>(
        &mut self,
        held: impl Fn(&Frames) -> [Freedom; ROWS],
    ) -> Option<BlockId> {
        let [before, now, after] = self.frames.each_ref().map(held);
        // The arc is only a forecast. Trusted where spins change quickly, it would add energy.
        let trust =
            self.ends.first.map_or(1.0, Body::steadiness).min(self.ends.second.steadiness());
        let rows = std::array::from_fn(|row| {
            let law =
                Law::Position { violation: now[row].offset, compliance: self.joint.def.compliance };
            let bend = before[row].offset - 2.0 * now[row].offset + after[row].offset;
            // An arc's chord is also shorter than its tangent. Turns have no such lever, and on a
            // fast shaft the allowance would feed on itself.
            let chord = (after[row].offset - before[row].offset) / (2.0 * self.step);
            let is_turn = now[row].unit.force == Vec3::zeros();
            let shortfall = if is_turn { 0.0 } else { chord - self.ends.rate(&now[row].unit) };
            Row {
                curvature: trust * bend / (self.step * self.step),
                ..Row::new(law, trust * shortfall, self.joint.holding[row])
            }
        });
        Some(self.ends.add(self.problem, rows, now.map(|freedom| freedom.unit)))
    }
}

/// A joint's bodies, and the point at which its rows act on both.
pub(super) struct Ends<'a> {
    pub first: Option<&'a Body>,
    pub second: &'a Body,
    pub point: Vec3,
}

impl Ends<'_> {
    /// How fast the second body moves from the first along `unit`.
    pub fn rate(&self, unit: &Load) -> f64 {
        let rate = |body: &Body| {
            unit.force.dot(&body.velocity_at(&self.point)) + unit.torque.dot(&body.twist.angular)
        };
        rate(self.second) - self.first.map_or(0.0, rate)
    }

    pub fn sides<const ROWS: usize>(&self, units: [Load; ROWS]) -> [Option<Side<ROWS>>; 2] {
        let first = self
            .first
            .map(|body| body.loaded_side(&self.point, units.map(|unit| unit.scaled(-1.0))));
        [first, Some(self.second.loaded_side(&self.point, units))]
    }

    pub fn add<const ROWS: usize>(
        &self,
        problem: &mut Problem,
        mut rows: [Row; ROWS],
        units: [Load; ROWS],
    ) -> BlockId {
        let sides = self.sides(units);
        for (_, rates) in sides.iter().flatten() {
            rows.iter_mut().zip(rates).for_each(|(row, rate)| row.known_rate += rate);
        }
        problem.add_block(
            rows,
            Projection::Box,
            sides.into_iter().flatten().filter_map(|(link, _)| link),
        )
    }
}
