//! What a step warns of, once each.

use super::World;
use crate::coupling::Trouble;
use crate::id::Key;
use crate::solver::SolverMethod;
use std::collections::BTreeSet;

/// No soil compacts by this share of its depth, so what has sunk further has been pushed through the rest.
const TORN: f64 = 0.6;

#[derive(Default)]
pub(super) struct Raised {
    general: [bool; 11],
    of_hosts: BTreeSet<(Key, Trouble)>,
}

impl World {
    pub(super) fn raise_warnings(&mut self) {
        self.warn_of_hosts();
        let state = &self.state;
        let full = state.particles.len() + state.parked_count()
            >= state.settings.particles.max_count as usize;
        let waiting =
            full && state.terrains.values().any(|terrain| terrain.mass(None).fluidised > 0.0);
        let lost = state.terrains.values().any(|terrain| terrain.mass(None).lost > 0.0)
            || state.beds.values().any(|bed| bed.lost_mass > 0.0);
        let narrow = state
            .tools
            .values()
            .any(|tool| state.terrains.values().any(|terrain| tool.edge_length() < terrain.cell()));
        let inconsistent = state.couplings.values().any(|it| it.is_inconsistent());
        let coarse = state.wheels.values().any(|wheel| wheel.is_too_small);
        let torn = state
            .solids
            .values()
            .any(|solid| solid.is_ground() && solid.rut_depth() > TORN * solid.size()[2]);
        let warnings = [
            (
                torn,
                "a rut has gone through most of a solid's depth, so its lattice is torn and its surface is not to be trusted: make it deeper or stronger, or use a terrain",
            ),
            (
                coarse,
                "a terrain's cell is wider than a wheel's radius, so that wheel has plain friction and leaves no rut: use a finer cell",
            ),
            (
                inconsistent,
                "a coupled body's poses keep disagreeing with its motion, so it jumps through soil and its force is too low: give its velocity too, or set input = \"pose\"",
            ),
            (
                narrow,
                "a cutting edge is shorter than a terrain's cell: it feels the soil, but its cut is a cell wide or does not show",
            ),
            (
                waiting,
                "particles.max_count is reached: dug soil stays fluidised, and does not pile or spill",
            ),
            (
                state.power.is_bursting(),
                "a line has reached 1e9 Pa, where its pressure is cut off: give it a relief valve",
            ),
            (
                self.statistics.unsolved > 0,
                "the exact method missed solver.tolerance in a step, and went on with the best that it had: raise solver.max_iterations, or shorten the step",
            ),
            (
                self.statistics.overflows > 0,
                "real_time.memory is used up, so steps take more from the system and may be late: raise it",
            ),
            (
                self.work.contacts.has_narrowed() || self.work.particles.has_narrowed(),
                "too many bodies, particles or triangles lie within a step's travel of each other, so contacts are found late and they may overlap: shorten the step, or use coarser meshes",
            ),
            (lost, "soil left over a terrain's edge, and counts as lost_mass"),
            (
                self.statistics.fallbacks > 0,
                if state.settings.solver.method == SolverMethod::Auto {
                    "a direct solve did not end, or was too large, so a step was finished less exactly: raise solver.passes"
                } else {
                    "a direct solve did not end, or was too large, so a step was finished less exactly: raise solver.passes, or leave solver.method at \"auto\""
                },
            ),
        ];
        for ((holds, warning), raised) in warnings.into_iter().zip(&mut self.work.raised.general) {
            if holds && !std::mem::replace(raised, true) {
                self.warnings.push(warning.into());
            }
        }
    }

    fn warn_of_hosts(&mut self) {
        let gravity = self.state.settings.gravity.into();
        for (&key, coupling) in &self.state.couplings {
            let body = &self.state.bodies[key];
            let trouble = coupling.interface.as_ref().and_then(|it| it.trouble(body, &gravity));
            if let Some(trouble) = trouble.filter(|&it| self.work.raised.of_hosts.insert((key, it)))
            {
                self.warnings.push(format!("coupled body {:?}: {}", body.name, trouble.advice()));
            }
        }
    }
}
