//! A body that digs: its plate, and its active zone in each terrain.

use super::blade::Blade;
use super::def::Plate;
use super::strip::Wedge;
use super::wedge::Section;
use super::zone::Zone;
use super::{Site, Terrain, ToolDef};
use crate::error::Result;
use crate::id::Key;
use crate::math::{Pose, Vec3};
use crate::rigid::Body;
use crate::solver::Problem;
use serde::{Deserialize, Serialize};

/// The two parts of the soil's resistance, as forces or as impulses.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Resistance {
    pub separation: Vec3,
    pub penetration: Vec3,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub def: ToolDef,
    plate: Plate,
    /// Where it last dug. `None` if it has only just been placed.
    last_pose: Option<Pose>,
    zones: Vec<Zone>,
    /// Since the host's step began.
    impulses: Resistance,
    /// Their means over the host's last step.
    pub forces: Resistance,
    /// In kg.
    pub payload: f64,
}

/// Buffers that tools share.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) sections: Vec<Section>,
    pub(super) neighbours: Vec<(Vec3, f64)>,
}

/// A tool's move from the last step to this one.
pub(super) struct Stroke<'a> {
    pub tool: Key,
    pub def: &'a ToolDef,
    pub friction: f64,
    pub blade: Blade,
    before: Blade,
}

impl Stroke<'_> {
    /// How far the edge moved, at `across`.
    pub fn travel_at(&self, across: f64) -> Vec3 {
        self.blade.edge_at(across)
            - self.before.edge_at(across * self.before.width / self.blade.width)
    }
}

impl Tool {
    pub fn new(def: &ToolDef) -> Result<Self> {
        Ok(Self {
            plate: def.plate()?,
            def: def.clone(),
            last_pose: None,
            zones: Vec::new(),
            impulses: Resistance::default(),
            forces: Resistance::default(),
            payload: 0.0,
        })
    }

    /// Lets go of its soil. Its next pose is reached without sweeping.
    pub fn lift_out(&mut self) {
        self.last_pose = None;
        self.zones.clear();
    }

    /// In metres.
    pub fn edge_length(&self) -> f64 {
        (self.plate.edge[1] - self.plate.edge[0]).norm()
    }

    pub fn is_digging(&self) -> bool {
        !self.zones.is_empty()
    }

    pub(super) fn blade(&self, pose: &Pose) -> Option<Blade> {
        Blade::new(&self.plate, pose)
    }

    /// Cuts what the edge has passed through, and forms the wedges ahead of it.
    pub fn dig(
        &mut self,
        key: Key,
        body: &Body,
        terrain: &mut Terrain,
        site: &mut Site,
        scratch: &mut Scratch,
    ) {
        let Some(blade) = self.blade(&body.pose) else {
            self.zones.clear();
            return;
        };
        let before = self.last_pose.and_then(|pose| self.blade(&pose));
        let place =
            self.zones.iter().position(|zone| zone.terrain == site.key).unwrap_or_else(|| {
                self.zones.push(Zone::new(site.key, self.edge_length(), terrain.cell()));
                self.zones.len() - 1
            });
        let (zone, before) = (&mut self.zones[place], before.unwrap_or(blade));
        let mut stroke =
            Stroke { tool: key, def: &self.def, friction: body.friction, blade, before };
        zone.face_the_motion(&stroke, terrain.cell());
        if zone.reversed {
            (stroke.blade, stroke.before) = (blade.turned(), before.turned());
        }
        terrain.sweep(&stroke.before, &stroke.blade, key, site);
        for shape in body.world_shapes() {
            terrain.make_room(&blade, &shape, self.last_pose.is_none());
        }
        zone.update(&stroke, terrain, site, scratch);
    }

    /// Called once it has dug every terrain.
    pub fn finish_digging(&mut self, body: &Body) {
        self.last_pose = Some(body.pose);
        self.payload = self.wedges().fold(0.0, |sum, wedge| sum + wedge.now.moving);
    }

    fn wedges(&mut self) -> impl Iterator<Item = &mut Wedge> {
        self.zones.iter_mut().flat_map(|zone| &mut zone.wedges)
    }

    pub fn add_rows(&mut self, problem: &mut Problem, body: &Body, gravity: &Vec3) {
        for Wedge { aggregate, tooth_load, now, .. } in self.wedges() {
            now.posed = now
                .mechanism
                .map(|mechanism| aggregate.add_rows(problem, &mechanism, body, gravity));
            now.bite_row = now.bite.map(|bite| bite.add_row(problem, body, *tooth_load));
        }
    }

    pub fn take_solution(&mut self, problem: &Problem, body: &mut Body, step: f64) {
        let mut impulses = self.impulses;
        for Wedge { aggregate, tooth_load, now, .. } in self.wedges() {
            if let Some((mechanism, posed)) = now.mechanism.zip(now.posed) {
                let impulse = aggregate.take_solution(problem, &posed, &mechanism, body, step);
                body.receive(impulse, &mechanism.center_of_pressure);
                impulses.separation += impulse;
            }
            *tooth_load = 0.0;
            if let Some((bite, block)) = now.bite.zip(now.bite_row) {
                let row = &problem.rows_of(block)[0];
                *tooth_load = row.force;
                body.receive(bite.direction * row.impulse, &bite.point);
                impulses.penetration += bite.direction * row.impulse;
            }
        }
        self.impulses = impulses;
    }

    /// Ends a host's step of `duration`.
    pub fn publish(&mut self, duration: f64) {
        let Resistance { separation, penetration } = std::mem::take(&mut self.impulses);
        self.forces =
            Resistance { separation: separation / duration, penetration: penetration / duration };
    }
}
