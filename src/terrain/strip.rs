//! One stretch of a cutting edge: reading the ground ahead of it, and forming its wedge.

use super::aggregate::{Aggregate, Interface, Mechanism, Posed};
use super::blade::{Blade, Place};
use super::conversion::Intact;
use super::material::{Core, Material};
use super::penetration::Bite;
use super::tool::Stroke;
use super::wedge::{REACH, Section, Slice, Statics};
use super::{Site, Terrain};
use crate::heightfield::Surface;
use crate::math::Vec3;
use crate::solver::BlockId;
use serde::{Deserialize, Serialize};

const MOST_LINES: usize = 4;
const MOST_SAMPLES: usize = 48;
/// A wedge lighter than this share of a cubic cell is nothing.
const LEAST_MASS: f64 = 1e-9;
/// Soil crushes under this many times the push that fails its wedge, beside what a wave carries.
const CRUSHING: f64 = 1.5;
/// A standing wedge takes up a new failure angle in this time (s).
const TURNING_TIME: f64 = 0.2;
/// Between these ratios of depth to width, a blade becomes a tine that breaks soil out sideways too.
const NARROW: [f64; 2] = [1.0, 2.0];

/// How far a face moves to fail the soil (m).
pub(super) fn failure_travel(cell: f64) -> f64 {
    (cell / 5.0).min(0.01)
}

/// The share of an average over a cell of travel that is new after `travel`.
fn renewal(travel: &Vec3, cell: f64) -> f64 {
    1.0 - (-travel.norm() / cell).exp()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Wedge {
    pub aggregate: Aggregate,
    /// The force on its teeth in the last step (N).
    pub tooth_load: f64,
    /// `None` while there is no soil in it.
    pub angle: Option<f64>,
    /// The moving soil beyond what fills the hole that it came from (kg). It is averaged over a
    /// cell of travel, since particles and columns come and go in lumps.
    pile: f64,
    /// What it is made of, averaged likewise. `None` while it holds nothing.
    pub soil: Option<Material>,
    #[serde(skip)]
    pub now: Now,
}

/// What is worked out for a wedge in each step.
#[derive(Clone, Debug, Default)]
pub(super) struct Now {
    pub mechanism: Option<Mechanism>,
    pub bite: Option<Bite>,
    pub posed: Option<Posed>,
    pub bite_row: Option<BlockId>,
    /// Of intact soil at the edge (m).
    pub depth: f64,
    /// How far ahead it holds moving soil (m); `None` if it holds none.
    pub reach: Option<f64>,
    /// In kg.
    pub moving: f64,
    /// What was dug from its columns and is still ahead of the face (kg).
    pub hole: f64,
    /// The part of the wedge that lies on the face, behind the edge (kg).
    pub on_face: f64,
    /// One bit for each cell ahead that has a particle, if some particle is at the face.
    pub occupied: u128,
    pub touching: bool,
}

/// One wedge's stretch of the edge.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub index: usize,
    pub count: usize,
}

impl Strip {
    pub fn across(self, blade: &Blade, share: f64) -> f64 {
        blade.width * (self.index as f64 + share) / self.count as f64
    }

    /// Reads the intact surface along lines ahead of the strip. Off the map and in a patch there
    /// is no soil.
    pub fn sample(self, blade: &Blade, terrain: &Terrain, section: &mut Section) {
        let (cell, intact) = (terrain.cell(), Intact(terrain));
        let lines =
            ((blade.width / self.count as f64 / cell).round() as usize).clamp(1, MOST_LINES);
        let edges: [_; MOST_LINES] = std::array::from_fn(|line| {
            blade.edge_at(self.across(blade, (line as f64 + 0.5) / lines as f64))
        });
        let rise = |line: usize, ahead: f64| {
            let point = (edges[line] + blade.forward * ahead).xy();
            let on_map = intact.layout().cell_at(point).is_some() && !terrain.is_hidden_at(point);
            if on_map { intact.height_at(point) - edges[line].z } else { -cell }
        };
        // Below the bedrock there is nothing more to fail.
        let at_edge: [f64; MOST_LINES] =
            std::array::from_fn(|line| if line < lines { rise(line, 0.0) } else { 0.0 });
        let sunk = |line: usize| (at_edge[line] - terrain.columns.depth()).max(0.0);
        let deepest = (0..lines).map(|line| at_edge[line] - sunk(line)).fold(0.0, f64::max);
        let reach = REACH * deepest + 2.0 * cell;
        section.samples = ((2.0 * reach / cell).ceil() as usize + 1).min(MOST_SAMPLES);
        section.pitch = reach / (section.samples - 1) as f64;
        section.lumps.clear();
        section.rises.clear();
        for line in 0..lines {
            let (sunk, pitch) = (sunk(line), section.pitch);
            section.rises.extend(
                (0..section.samples).map(|sample| rise(line, sample as f64 * pitch) - sunk),
            );
        }
    }
}

impl Wedge {
    /// Takes in the soil that is ahead of it, `depth` deep, with what has been dug from there.
    pub fn sound(&mut self, strip: Strip, stroke: &Stroke, terrain: &Terrain) {
        let (blade, columns, cell) = (&stroke.blade, &terrain.columns, terrain.cell());
        let (across, mut core) = (strip.across(blade, 0.5), Core::default());
        let column = |ahead| columns.layout().cell_at(blade.point(Place { across, ahead }));
        let reach = self.now.depth / self.angle.unwrap_or(1.0).tan();
        for column in
            [0.25, 0.75].into_iter().filter_map(|share| column(cell / 2.0 + share * reach))
        {
            core.join(&columns.core(column, [blade.edge_at(across).z, f64::MAX]));
            columns.opening(column).into_iter().for_each(|it| core.join(&terrain.openings[it].dug));
        }
        let beneath =
            || columns.topsoil(columns.layout().stencil(blade.edge_at(across).xy()).cells[0], cell);
        let found = core.mean().or(self.soil).unwrap_or_else(beneath);
        let renewal = renewal(&stroke.travel_at(across), cell);
        self.soil = Some(self.soil.map_or(found, |soil| soil.towards(&found, renewal)));
    }

    /// Works out the wedge's mass and contacts from what the zone has measured.
    pub fn shape(
        &mut self,
        strip: Strip,
        section: &Section,
        stroke: &Stroke,
        terrain: &Terrain,
        site: &Site,
    ) {
        let Some(soil) = &self.now.reach.and(self.soil) else {
            *self = Self::default();
            return;
        };
        let cut = Cut::new(strip, stroke, soil, site, terrain.cell(), self.now.depth);
        let Cut { cell, width, depth, travel, .. } = cut;
        let renewal = renewal(&travel, cell);
        self.pile += (self.now.moving - self.now.hole - self.pile) * renewal;
        self.pile = self.pile.min(self.now.moving);

        let (mut statics, wetted) = cut.statics(self.pile.max(0.0) / width);
        self.now.on_face = soil.density * statics.face_area.max(0.0) * width;
        let angle = self.turn(&cut, &mut statics, section, renewal);
        let slice = section.slice(angle);
        self.now.bite = cut.bite(strip);

        let mass = statics.mass(&slice) * width;
        if mass < LEAST_MASS * soil.density * cell.powi(3) {
            self.aggregate = Aggregate::default();
            return;
        }
        self.aggregate.take_in(
            mass,
            soil.density * depth * width * travel.dot(&stroke.blade.forward).max(0.0),
        );
        self.now.mechanism = Some(cut.mechanism(&statics, &slice, angle, mass, wetted));
    }

    /// Turns its failure plane towards the one that `statics` wants, and returns the new angle.
    fn turn(&mut self, cut: &Cut, statics: &mut Statics, section: &Section, renewal: f64) -> f64 {
        let range = statics.ease(section);
        let wanted = statics.failure_angle(cut.stroke.def.failure_angle, section, range);
        let turn = renewal.max(cut.site.step / TURNING_TIME).min(1.0);
        let angle =
            self.angle.map_or(wanted, |old| old + (wanted - old) * turn).clamp(range[0], range[1]);
        *self.angle.insert(statics.catch_up(section, angle, wanted))
    }
}

/// One strip's cut in this step. Lengths are in metres.
struct Cut<'a, 'b> {
    stroke: &'a Stroke<'a>,
    soil: &'a Material,
    site: &'a Site<'b>,
    cell: f64,
    width: f64,
    depth: f64,
    /// The middle of its edge, and how far that has moved.
    edge: Vec3,
    travel: Vec3,
}

impl<'a, 'b> Cut<'a, 'b> {
    fn new(
        strip: Strip,
        stroke: &'a Stroke,
        soil: &'a Material,
        site: &'a Site<'b>,
        cell: f64,
        depth: f64,
    ) -> Self {
        let blade = &stroke.blade;
        let (across, width) = (strip.across(blade, 0.5), blade.width / strip.count as f64);
        let (edge, travel) = (blade.edge_at(across), stroke.travel_at(across));
        Self { stroke, soil, site, cell, width, depth, edge, travel }
    }

    /// The wedge's loads under a `pile` (kg/m), and how far up the face soil then reaches.
    fn statics(&self, pile: f64) -> (Statics, f64) {
        let Self { stroke, soil, site, depth, .. } = *self;
        let blade = &stroke.blade;
        let heap = (2.0 * pile / soil.loose_density * soil.repose_angle.tan()).sqrt();
        let (sin, cos) = blade.rake.max(0.01).sin_cos();
        let (buried, wetted) =
            ((depth / sin).min(blade.height), ((depth + heap) / sin).min(blade.height));
        let statics = Statics {
            rake: blade.rake.max(0.0),
            adhesion: stroke.def.adhesion * wetted,
            face_area: buried * cos * (depth - buried * sin / 2.0),
            pile,
            flanks: ((depth / blade.width - NARROW[0]) / (NARROW[1] - NARROW[0])).clamp(0.0, 1.0)
                / blade.width,
            ..Statics::upright(soil, stroke.friction, site.gravity)
        };
        (statics, wetted)
    }

    /// What resists the teeth, if there are any.
    fn bite(&self, strip: Strip) -> Option<Bite> {
        let Self { stroke, soil, site, cell, depth, edge, travel, .. } = *self;
        let teeth = stroke.def.teeth.as_ref()?;
        let all = teeth.resistance(
            soil,
            site.gravity,
            depth,
            stroke.floor.rake,
            [stroke.friction, stroke.def.adhesion],
        );
        let drift = (travel - stroke.floor.up * travel.dot(&stroke.floor.up)).norm() / teeth.length;
        let limit = all / strip.count as f64;
        (limit > 1e-9).then_some(Bite {
            point: edge,
            direction: stroke.floor.up,
            limit,
            give: failure_travel(cell) / 2.0,
            drift,
        })
    }

    /// The contacts of a wedge of `mass` that fails at `angle` and reaches `wetted` up the face.
    fn mechanism(
        &self,
        statics: &Statics,
        slice: &Slice,
        angle: f64,
        mass: f64,
        wetted: f64,
    ) -> Mechanism {
        let Self { stroke, soil, site, cell, width, edge, travel, .. } = *self;
        let blade = &stroke.blade;
        let (push, cohesive) = statics.push(slice, angle);
        let push = push.max(0.1 * mass / width * site.gravity);
        // Each spring's give is magnified by up to this as the wedge rides up both planes.
        let leverage = 1.0 / angle.sin().min(statics.rake.sin()).max(0.03);
        // Weight presses like a liquid, a third of the way up; cohesion evenly, half-way up.
        let arm = wetted * (1.0 / 3.0 + (cohesive / push).min(1.0) / 6.0);
        let cohesion = soil.cohesion * statics.sheared_length(slice) * width;
        // A long wedge cannot be set moving at once: the face's pressure is ρ c v at most.
        let impedance = (soil.density * soil.youngs_modulus).sqrt();
        let wave = impedance * travel.dot(&blade.normal).max(0.0) / site.step * wetted * width;
        Mechanism {
            mass,
            greatest_push: CRUSHING * (push * width).max(mass * site.gravity + cohesion) + wave,
            face: Interface {
                axes: blade.axes(statics.rake),
                friction: statics.face_friction.tan(),
                cohesion: statics.adhesion * width,
            },
            ground: Interface {
                axes: blade.axes(-angle),
                friction: statics.soil_friction.tan(),
                cohesion,
            },
            center_of_pressure: edge + blade.up * arm,
            stiffness: 2.0 * leverage * push * width / failure_travel(cell),
            widest_gap: cell,
        }
    }
}
