//! A body that digs: its plate or bucket, and its active zone in each terrain.

use super::aggregate::DAMPING_TIME;
use super::blade::Blade;
use super::bucket::Bucket;
use super::compaction::Covered;
use super::deformer::Deformers;
use super::displacement::{Advance, Sole};
use super::shell::Shell;
use super::strip::Wedge;
use super::tool_def::Plate;
use super::wedge::Section;
use super::zone::Zone;
use super::{Site, Terrain, ToolDef};
use crate::collision::GroundTouch;
use crate::error::Result;
use crate::granular::Particles;
use crate::id::Key;
use crate::math::{Load, Pose, Vec3};
use crate::rigid::{Ballast, Body, Heap};
use crate::solver::Problem;
use serde::{Deserialize, Serialize};

/// A tool that goes more cells than this in a step has been put there, and cuts nothing on its way.
const LONGEST_STROKE: f64 = 1000.0;

/// The parts of the soil's resistance, as forces or as impulses.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Resistance {
    pub separation: Vec3,
    pub penetration: Vec3,
    pub deformation: Vec3,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tool {
    /// With its shapes found.
    pub def: ToolDef,
    plate: Plate,
    bucket: Option<Bucket>,
    /// Where it last dug. `None` if it has only just been placed.
    last_pose: Option<Pose>,
    workings: Vec<Working>,
    /// A bucket's soil, while it digs.
    deadload: Option<Ballast>,
    /// Since the host's step began.
    impulses: Resistance,
    /// Their means over the host's last step.
    pub forces: Resistance,
    /// In kg.
    pub payload: f64,
    /// The work that it has done on all that it touches (J).
    pub energy: f64,
    /// The part of its body's impulse in the host's step whose work is counted.
    counted: Load,
}

/// What a tool has in one terrain.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Working {
    terrain: Key,
    zone: Zone,
    sole: Sole,
    deformers: Deformers,
}

/// Buffers that tools and compaction share.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) sections: Vec<Section>,
    pub(super) section: Section,
    pub(super) neighbours: Vec<(Vec3, f64)>,
    pub(super) covered: Vec<Covered>,
}

/// A tool's move from the last step to this one.
pub(super) struct Stroke<'a> {
    pub tool: Key,
    pub def: &'a ToolDef,
    pub pose: &'a Pose,
    pub friction: f64,
    /// What the wedges lie on.
    pub blade: Blade,
    before: Blade,
    /// What the teeth lie in, and particles lie on. Only a bucket's differs from its `blade`.
    pub floor: Blade,
    /// A bucket's.
    pub shell: Option<&'a Shell>,
}

impl Stroke<'_> {
    /// How far the edge moved, at `across`.
    pub fn travel_at(&self, across: f64) -> Vec3 {
        self.blade.edge_at(across)
            - self.before.edge_at(across * self.before.width / self.blade.width)
    }

    /// How far behind the edge the wedges reach, at `rise` above it (m). In a bucket, what is
    /// behind the edge is deadload.
    pub fn setback(&self, rise: f64) -> f64 {
        if self.shell.is_some() { 0.0 } else { self.blade.setback(rise) }
    }
}

impl Tool {
    pub fn new(def: &ToolDef, body: &Body) -> Result<Self> {
        let def = def.completed(&body.shapes)?;
        let mut plate = def.plate()?;
        let bucket = Bucket::new(&def, &plate);
        if bucket.is_none() {
            plate.stray = plate.stray_of(&body.shapes);
        }
        Ok(Self {
            bucket,
            plate,
            def,
            last_pose: None,
            workings: Vec::new(),
            deadload: None,
            impulses: Resistance::default(),
            forces: Resistance::default(),
            payload: 0.0,
            energy: 0.0,
            counted: Load::default(),
        })
    }

    /// Lets go of its soil. Its next pose is reached without sweeping.
    pub fn lift_out(&mut self) {
        (self.last_pose, self.deadload) = (None, None);
        self.workings.clear();
    }

    /// In metres.
    pub fn edge_length(&self) -> f64 {
        (self.plate.edge[1] - self.plate.edge[0]).norm()
    }

    /// Of a bucket's inner shape (m³); 0 for a blade.
    pub fn capacity(&self) -> f64 {
        self.bucket.as_ref().map_or(0.0, |bucket| bucket.capacity)
    }

    pub fn is_bucket(&self) -> bool {
        self.bucket.is_some()
    }

    /// Whether any of its wedges has soil.
    pub fn is_digging(&self) -> bool {
        self.workings.iter().any(|working| working.zone.is_engaged())
    }

    /// Whether its outside meets the ground in their way, and not through its shapes.
    pub fn has_deformers(&self) -> bool {
        self.bucket.as_ref().is_some_and(|bucket| bucket.has_deformers)
    }

    /// Where its deformers bear on a terrain.
    pub fn soles(&self, terrain: Key) -> impl Iterator<Item = GroundTouch> {
        let workings = self.workings.iter().filter(move |working| working.terrain == terrain);
        workings.flat_map(|working| working.sole.touches).flatten()
    }

    /// Its face, or a bucket's floor.
    pub(super) fn blade(&self, pose: &Pose) -> Option<Blade> {
        Blade::new(&self.bucket.as_ref().map_or(self.plate, |it| it.plate(&self.plate, 0.0)), pose)
    }

    fn shell(&self, pose: &Pose) -> Option<Shell> {
        self.bucket.as_ref().map(|bucket| bucket.shell(&self.plate, pose))
    }

    /// Called before it digs any terrain.
    pub fn begin_digging(&mut self, body: &Body, particles: &mut Particles, step: f64) {
        if let Some((shell, bucket)) = self.shell(&body.pose).zip(self.bucket.as_mut()) {
            bucket.weigh(&shell, &body.pose, particles, step);
        }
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
        let travel = |last: Pose| (body.origin() - last.translation.vector).xy().norm();
        if self.last_pose.is_some_and(|last| travel(last) > LONGEST_STROKE * terrain.cell()) {
            self.lift_out();
        }
        let place =
            self.workings.iter().position(|it| it.terrain == site.key).unwrap_or_else(|| {
                self.workings.push(Working {
                    terrain: site.key,
                    zone: Zone::new(self.edge_length(), terrain.cell()),
                    sole: Sole::default(),
                    deformers: Deformers::default(),
                });
                self.workings.len() - 1
            });
        let shell = self.shell(&body.pose);
        self.cut(place, (key, body), shell.as_ref(), terrain, site, scratch);
        let last_pose = self.last_pose.unwrap_or(body.pose);
        let before = self.shell(&last_pose).filter(|_| self.has_deformers());
        let Some((shell, before)) = shell.as_ref().zip(before.as_ref()) else { return };
        let advance =
            Advance { shell, before, back: last_pose * body.pose.inverse(), step: site.step };
        let Working { sole, deformers, .. } = &mut self.workings[place];
        if body.filter.ignore_soil {
            (*sole, *deformers) = Default::default();
            return;
        }
        sole.tread(&advance, terrain, site.gravity);
        deformers.survey(&advance, terrain, &mut scratch.section, [body.friction, site.gravity]);
    }

    fn cut(
        &mut self,
        place: usize,
        (key, body): (Key, &Body),
        shell: Option<&Shell>,
        terrain: &mut Terrain,
        site: &mut Site,
        scratch: &mut Scratch,
    ) {
        let face = match &self.bucket {
            Some(bucket) => bucket.blade(&self.plate, &body.pose),
            None => self.blade(&body.pose),
        };
        let Some((blade, floor)) = face.zip(self.blade(&body.pose)) else {
            return self.workings[place].zone.let_go();
        };
        let before = self.last_pose.and_then(|pose| self.blade(&pose)).unwrap_or(blade);
        let overbreak = terrain.overbreak(&floor);
        let [blade, floor, before] = [blade, floor, before].map(|it| it.lowered(overbreak));
        let (pushes, zone) = (self.has_deformers(), &mut self.workings[place].zone);
        let mut stroke = Stroke {
            tool: key,
            def: &self.def,
            pose: &body.pose,
            friction: body.friction,
            blade,
            before,
            floor,
            shell,
        };
        if shell.is_none() {
            zone.face_the_motion(&stroke, terrain.cell());
        }
        if zone.reversed {
            (stroke.blade, stroke.floor, stroke.before) =
                (blade.turned(), floor.turned(), before.turned());
        }
        terrain.sweep([&stroke.before, &stroke.blade], key, pushes, site);
        for shape in body.world_shapes().filter(|_| !pushes) {
            terrain.make_room(&floor, &shape, self.last_pose.is_none());
        }
        zone.update(&stroke, terrain, site, scratch);
    }

    /// Called once it has dug every terrain.
    pub fn finish_digging(&mut self, body: &mut Body) {
        self.last_pose = Some(body.pose);
        let pushed = self.wedges().fold(0.0, |sum, wedge| sum + wedge.now.moving);
        self.payload = self.bucket.as_ref().map_or(pushed, |bucket| bucket.load.mass);
        // The next solve must expect the soil's weight once: from the particles, or as deadload.
        match (self.is_bucket() && self.is_digging(), &self.deadload) {
            (true, None) => {
                (self.deadload, body.particle_load) = (Some(Ballast::new(body)), Load::default());
            }
            (false, Some(deadload)) => {
                // The particles have lain on it as on a wall that does not yield.
                (body.particle_load, body.yielding) = (deadload.load, 0.0);
                self.deadload = None;
            }
            _ => {}
        }
    }

    /// A bucket's load, while it feels that through the particles' own contacts.
    pub fn felt_load(&self) -> Option<&Heap> {
        self.bucket.as_ref().filter(|_| self.deadload.is_none()).map(|bucket| &bucket.load)
    }

    fn wedges(&mut self) -> impl Iterator<Item = &mut Wedge> {
        self.workings.iter_mut().flat_map(|working| &mut working.zone.wedges)
    }

    pub fn add_rows(&mut self, problem: &mut Problem, body: &Body, gravity: &Vec3, step: f64) {
        for Wedge { aggregate, tooth_load, now, .. } in self.wedges() {
            now.posed = now
                .mechanism
                .map(|mechanism| aggregate.add_rows(problem, &mechanism, body, gravity));
            now.bite_row = now.bite.map(|bite| bite.add_row(problem, body, *tooth_load));
        }
        let mut heap = Heap::default();
        for Working { zone, deformers, .. } in &mut self.workings {
            deformers.add_rows(problem, body);
            heap.join(&zone.deadload);
        }
        // What lies on the secondary plate below the ground's level already weighs in the wedges.
        let in_wedges = self.wedges().fold(0.0, |sum, wedge| sum + wedge.now.on_face);
        if let Some(deadload) = &mut self.deadload {
            deadload.add_rows(problem, body, &heap.less(in_wedges), gravity, step);
        }
    }

    pub fn take_solution(&mut self, problem: &Problem, body: &mut Body, step: f64) {
        let mut impulses = self.impulses;
        for Wedge { aggregate, tooth_load, now, .. } in self.wedges() {
            if let Some((mechanism, posed)) = now.mechanism.zip(now.posed) {
                let impulse = aggregate.take_solution(problem, &posed, &mechanism, body, step);
                body.receive(impulse, &mechanism.center_of_pressure);
                body.bear_on_contact(
                    [mechanism.stiffness, DAMPING_TIME],
                    impulse != Vec3::zeros(),
                    &mechanism.center_of_pressure,
                );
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
        for working in &mut self.workings {
            impulses.deformation += working.deformers.take_solution(problem, body, step);
        }
        if let Some(deadload) = &mut self.deadload {
            deadload.take_solution(problem, body, step);
        }
        self.impulses = impulses;
    }

    /// Called at the end of each step.
    pub fn count_work(&mut self, body: &Body) {
        let before = std::mem::replace(&mut self.counted, body.impulse);
        self.energy -= (body.impulse.force - before.force).dot(&body.twist.linear)
            + (body.impulse.torque - before.torque).dot(&body.twist.angular);
    }

    /// Ends a host's step of `duration`.
    pub fn publish(&mut self, duration: f64) {
        self.counted = Load::default();
        let Resistance { separation, penetration, deformation } =
            std::mem::take(&mut self.impulses);
        self.forces = Resistance {
            separation: separation / duration,
            penetration: penetration / duration,
            deformation: deformation / duration,
        };
    }
}
