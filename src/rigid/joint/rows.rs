//! A joint's rows in the solver's problem.

use super::frames::{Frames, Freedom};
use super::{Joint, JointType};
use crate::error::LENGTHS;
use crate::math::{Load, Vec3, tangents};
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

/// A joint's bodies, and the points at which its rows act on them.
pub(super) struct Ends<'a> {
    pub first: Option<&'a Body>,
    pub second: &'a Body,
    pub points: [Vec3; 2],
}

impl Ends<'_> {
    /// How fast the second body moves from the first along `unit`.
    pub fn rate(&self, unit: &Load) -> f64 {
        let rate = |body: &Body, point| {
            unit.force.dot(&body.velocity_at(point)) + unit.torque.dot(&body.twist.angular)
        };
        rate(self.second, &self.points[1]) - self.first.map_or(0.0, |it| rate(it, &self.points[0]))
    }

    /// A `pull` between the points also stiffens them against moving sideways, by the pull over
    /// their distance, which the stepper does not see. Where the bodies are too light to bear that
    /// at this step, this adds a damper across the line that makes up for it.
    pub fn steady_span(&self, problem: &mut Problem, span: &Freedom, pull: f64, step: f64) {
        let mobility = |(body, point): (Option<&Body>, Vec3)| {
            let (linear, angular) = body?.mobility()?;
            let lever = point - body?.origin() - body?.center_offset();
            Some(linear + angular.norm() * lever.norm_squared())
        };
        let ends = [self.first, Some(self.second)].into_iter().zip(self.points);
        let mass = 1.0 / ends.filter_map(mobility).sum::<f64>();
        // Twice what a long chain of such joints needs to be stable.
        let damping = step * pull / span.offset.max(*LENGTHS.start()) - mass / (2.0 * step);
        if damping > 0.0 {
            let row = || Row::new(Law::Velocity { compliance: 1.0 / damping }, 0.0, 0.0);
            let across = tangents(&span.unit.force).map(|force| Load { force, ..span.unit });
            self.add(problem, [row(), row()], across);
        }
    }

    pub fn sides<const ROWS: usize>(&self, units: [Load; ROWS]) -> [Option<Side<ROWS>>; 2] {
        let first = self
            .first
            .map(|body| body.loaded_side(&self.points[0], units.map(|unit| unit.scaled(-1.0))));
        [first, Some(self.second.loaded_side(&self.points[1], units))]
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
