//! Drivelines and hydraulics, as constraint blocks in the bodies' solve.
//!
//! A [`Part`] is a definition and its [`Working`] state. Shafts and oil lines are parts too, and
//! keep what others act on in the [`Network`]. Each kind of part is one [`Kind`].

mod def;
mod driveline;
mod hydraulic;
mod kind;
mod line;
mod network;
mod part;
mod passage;
mod rate;

pub use def::PartDef;
pub use driveline::{
    BrakeDef, ClutchDef, ConverterDef, DifferentialDef, EngineDef, GearDef, GearboxDef, Governor,
    ShaftDef,
};
pub use hydraulic::{
    CheckValveDef, CylinderDef, HydraulicMotorDef, LineDef, PumpDef, ReliefValveDef, TankDef,
    ValveDef,
};
pub(crate) use kind::Sort;
pub(crate) use part::{End, Part};

use crate::id::{Arena, Key};
use crate::rigid::{Body, Joint};
use crate::solver::Problem;
use line::Line;
use network::{Network, Posing, Solution, View};
use serde::{Deserialize, Serialize};

/// All parts of a world.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Power {
    pub parts: Arena<Part>,
    network: Network,
}

impl Power {
    /// Puts a part that has just been added to work.
    pub fn install(&mut self, key: Key, joints: &Arena<Joint>) {
        let part = &mut self.parts[key];
        part.def.kind().install(&mut part.working, &mut self.network);
        self.refit_lines(joints);
    }

    /// Removes a part that no other uses.
    pub fn remove(&mut self, key: Key, joints: &Arena<Joint>) -> Option<Part> {
        let part = self.parts.remove(key)?;
        match part.working.own {
            End::Shaft(shaft) => drop(self.network.shafts.remove(shaft)),
            End::Line(line) => drop(self.network.lines.remove(line)),
            End::Joint(_) | End::Open => {}
        }
        self.refit_lines(joints);
        Some(part)
    }

    /// Takes `end`, which is about to go, from its users. Returns those that cannot do without it.
    pub fn disconnect(&mut self, end: End) -> Vec<Key> {
        let users = self.parts.iter_mut();
        users.filter_map(|(key, part)| (!part.can_lose(end)).then_some(key)).collect()
    }

    /// Keeps each line's pressure when its cylinders come, go or jump.
    pub fn refit_lines(&mut self, joints: &Arena<Joint>) {
        self.measure_lines(joints, Line::refit);
    }

    /// Lets each line feel where a step has left its pistons.
    pub fn follow_pistons(&mut self, joints: &Arena<Joint>) {
        self.measure_lines(joints, Line::follow);
    }

    fn measure_lines(&mut self, joints: &Arena<Joint>, take: fn(&mut Line)) {
        for part in self.parts.values() {
            if let PartDef::Cylinder(cylinder) = &part.def {
                cylinder.add_chambers(&part.working, joints, &mut self.network);
            }
        }
        self.network.lines.values_mut().for_each(take);
    }

    /// The bodies must have added their nodes.
    pub fn add_rows(
        &mut self,
        problem: &mut Problem,
        bodies: &Arena<Body>,
        joints: &Arena<Joint>,
        step: f64,
    ) {
        let Self { parts, network } = self;
        network.shafts.values_mut().for_each(|shaft| shaft.add_node(problem));
        for part in parts.values_mut() {
            part.working.start_step(network, bodies, joints);
            part.def.kind().prepare(&mut part.working, network, step);
        }
        let mut posing = Posing { problem, network, joints, step };
        for part in parts.values_mut() {
            part.def.kind().add_rows(&mut part.working, &mut posing);
        }
        network.lines.values_mut().for_each(|line| line.add_row(problem));
    }

    /// The joints must have taken theirs.
    pub fn take_solution(&mut self, problem: &Problem, joints: &mut Arena<Joint>, step: f64) {
        let Self { parts, network } = self;
        network.shafts.values_mut().for_each(|shaft| shaft.take_solution(problem, step));
        network.lines.values_mut().for_each(|line| line.take_solution(problem, step));
        let mut solution = Solution { problem, network, joints, step };
        parts.values_mut().for_each(|part| part.take_solution(&mut solution));
    }

    /// Ends a host's step of `duration`.
    pub fn publish(&mut self, duration: f64) {
        self.parts.values_mut().for_each(|part| part.publish(duration));
    }

    /// The part's output number `index`, counted as in [`PartDef::outputs`].
    pub fn output(&self, key: Key, index: usize, joints: &Arena<Joint>) -> f64 {
        self.parts[key].output(index, &View { network: &self.network, joints })
    }

    /// The joints that parts act on.
    pub fn joints(&self) -> impl Iterator<Item = Key> {
        let ends = self.parts.values().flat_map(|part| &part.working.ends);
        ends.filter_map(|end| if let End::Joint(joint) = end { Some(*joint) } else { None })
    }

    /// Whether a line is at the greatest pressure that one can have.
    pub fn is_bursting(&self) -> bool {
        self.network.lines.values().any(Line::is_bursting)
    }
}
