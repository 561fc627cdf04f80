//! A joint's rows in the solver's problem.

use super::frames::{Frames, Freedom};
use super::{Joint, JointType};
use crate::error::LENGTHS;
use crate::math::{Load, Twist, Vec3, tangents};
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
            JointType::Ball => (self.hold_axes([0, 1, 2]), 3),
            JointType::Hinge => (self.hold_axes([0, 1, 2, 4, 5]), 3),
            JointType::Cylindrical => (self.hold_axes([1, 2, 4, 5]), 2),
            JointType::Prismatic => (self.hold_axes([1, 2, 3, 4, 5]), 2),
            JointType::Lock => (self.hold_axes([0, 1, 2, 3, 4, 5]), 3),
            JointType::Distance if def.fitting().is_none() => {
                let spans = self.frames.each_ref().map(Frames::span);
                (self.hold([spans[1].unit], [spans.map(|span| span.offset - start)]), 1)
            }
            JointType::Distance => (None, 0),
        }
    }

    /// `held` are places among [`Frames::offsets`].
    #[inline(always)]
    fn hold_axes<const ROWS: usize>(&mut self, held: [usize; ROWS]) -> Option<BlockId> {
        let ([before, now, after], r#type) = (self.frames, self.joint.def.r#type);
        let all = [before.offsets(r#type), now.offsets(r#type), after.offsets(r#type)];
        let (mut units, mut offsets) = ([Load::default(); ROWS], [[0.0; 3]; ROWS]);
        for (row, index) in held.into_iter().enumerate() {
            units[row] = now.unit(index);
            offsets[row] = [all[0][index], all[1][index], all[2][index]];
        }
        self.hold(units, offsets)
    }

    /// Each row has an offset in each of the three frames.
    #[inline(always)]
    fn hold<const ROWS: usize>(
        &mut self,
        units: [Load; ROWS],
        offsets: [[f64; 3]; ROWS],
    ) -> Option<BlockId> {
        // The arc is only a forecast. Trusted where spins change quickly, it would add energy.
        let trust =
            self.ends.first.map_or(1.0, Body::steadiness).min(self.ends.second.steadiness());
        let (velocity, frequency) = (self.ends.relative().linear, 1.0 / self.step);
        let mut rows = [Row::new(Law::Velocity { compliance: 0.0 }, 0.0, 0.0); ROWS];
        for (index, row) in rows.iter_mut().enumerate() {
            let ([before, now, after], force) = (offsets[index], units[index].force);
            row.law = Law::Position { violation: now, compliance: self.joint.def.compliance };
            row.force = self.joint.holding[index];
            row.curvature = trust * (before - 2.0 * now + after) * (frequency * frequency);
            // An arc's chord is also shorter than its tangent. Turns have no such lever, and on a
            // fast shaft the allowance would feed on itself.
            if force != Vec3::zeros() {
                let chord = (after - before) * (frequency / 2.0);
                row.known_rate = trust * (chord - force.dot(&velocity));
            }
        }
        Some(self.ends.add(self.problem, rows, units))
    }
}

/// A joint's bodies, and the points at which its rows act on them.
pub(super) struct Ends<'a> {
    pub first: Option<&'a Body>,
    pub second: &'a Body,
    pub points: [Vec3; 2],
}

impl Ends<'_> {
    /// The second body's motion from the first.
    #[inline]
    fn relative(&self) -> Twist {
        let mut twist =
            Twist { linear: self.second.velocity_at(&self.points[1]), ..self.second.twist };
        if let Some(first) = self.first {
            twist.linear -= first.velocity_at(&self.points[0]);
            twist.angular -= first.twist.angular;
        }
        twist
    }

    /// How fast that is along `unit`.
    pub fn rate(&self, unit: &Load) -> f64 {
        let Twist { linear, angular } = self.relative();
        unit.force.dot(&linear) + unit.torque.dot(&angular)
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

    #[inline(always)]
    pub fn add<const ROWS: usize>(
        &self,
        problem: &mut Problem,
        rows: [Row; ROWS],
        units: [Load; ROWS],
    ) -> BlockId {
        let block = problem.open_block(&rows, Projection::Box);
        if let Some(first) = self.first {
            first.link(problem, &self.points[0], &units, -1.0);
        }
        self.second.link(problem, &self.points[1], &units, 1.0);
        block
    }
}
