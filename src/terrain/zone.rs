//! The active zone of one blade in one terrain: parallel wedges, and the soil that moves in them.

use super::blade::{Blade, Place, region_around};
use super::strip::{Now, Strip, Wedge};
use super::tool::{Scratch, Stroke};
use super::wedge::{Lump, Section};
use super::{Site, Terrain};
use crate::granular::Particle;
use crate::heightfield::Surface;
use crate::math::{ramp, to_local};
use crate::rigid::Heap;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// Wedges are two cells wide, unless that would make more than this many.
const MOST_WEDGES: usize = 12;
/// Columns stay open this many cells behind the face, so that the surface at the edge is
/// interpolated between intact heights. Particles beside the blade stay loose as far out.
const BORDER: f64 = 1.5;
/// The rakes at which the face can meet soil at all.
const RAKES: std::ops::RangeInclusive<f64> = -0.2..=PI - 0.2;
/// The other face takes over after this many cells of travel, so that a shake does not swap them.
const REVERSAL: f64 = 0.25;
/// A wedge slides on the ground, so an edge more cells than this above it has none. What the tool
/// carries there acts through the particles' own contacts.
const FOOTING: f64 = 2.0;
/// For this long (s) after a bucket has left its cut, it does not feel the particles around it. Some are
/// still pinched against the ground.
const RELEASE: f64 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Zone {
    pub wedges: Vec<Wedge>,
    /// The plate's back is the face that works.
    pub reversed: bool,
    /// How far the plate has gone backwards, up to where it reverses (m).
    backing: f64,
    /// What is left of [`RELEASE`].
    releasing: f64,
    /// The soil behind a bucket's edge, in this step.
    #[serde(skip)]
    pub deadload: Heap,
}

impl Zone {
    pub fn new(edge_length: f64, cell: f64) -> Self {
        let count = ((edge_length / (2.0 * cell)).round() as usize).clamp(1, MOST_WEDGES);
        let wedges = vec![Wedge::default(); count];
        Self { wedges, reversed: false, backing: 0.0, releasing: 0.0, deadload: Heap::default() }
    }

    pub fn is_engaged(&self) -> bool {
        self.wedges.iter().any(|wedge| wedge.angle.is_some())
    }

    pub fn let_go(&mut self) {
        self.wedges.fill(Wedge::default());
        self.deadload = Heap::default();
    }

    /// Moves the zone to the side that the plate is moving towards, and lets go of the other's soil.
    pub fn face_the_motion(&mut self, stroke: &Stroke, cell: f64) {
        let (blade, turning_point) = (&stroke.blade, REVERSAL * cell);
        let travel = stroke.travel_at(blade.width / 2.0);
        let (ahead, pressing) = (travel.dot(&blade.forward), travel.dot(&blade.normal));
        // Pulling a raked plate out along itself is not backing.
        let backward = (-ahead.max(pressing)).max(0.0);
        let is_clear = !self.is_engaged();
        self.backing = (self.backing + backward - ahead.max(0.0)).clamp(0.0, turning_point);
        if is_clear && backward == 0.0 {
            self.backing = 0.0;
        }
        if self.backing == if self.reversed { 0.0 } else { turning_point } {
            self.reversed = !self.reversed;
            self.let_go();
        }
    }

    /// Lines 12 and 13 of the paper's Algorithm 1, and the aggregates of line 20.
    pub fn update(
        &mut self,
        stroke: &Stroke,
        terrain: &mut Terrain,
        site: &mut Site,
        scratch: &mut Scratch,
    ) {
        self.fluidise_failed_soil(&stroke.blade, terrain, scratch);
        self.survey(&stroke.blade, terrain, site, scratch);
        let count = self.wedges.len();
        for (index, wedge) in
            self.wedges.iter_mut().enumerate().filter(|it| it.1.now.reach.is_some())
        {
            wedge.sound(Strip { index, count }, stroke, terrain);
        }
        self.hold_columns(stroke, terrain, site, scratch);
        self.hold_particles(stroke, terrain.cell(), site, scratch);
        self.hold_deadload(stroke, terrain.cell(), site);
        for (index, (wedge, section)) in self.wedges.iter_mut().zip(&scratch.sections).enumerate() {
            wedge.shape(Strip { index, count }, section, stroke, terrain, site);
        }
    }

    fn index_at(&self, blade: &Blade, place: Place) -> usize {
        ((place.across / blade.width * self.wedges.len() as f64) as usize)
            .min(self.wedges.len() - 1)
    }

    /// Soil stays at rest until its wedge slips, so a tool that only leans on it leaves no mark.
    fn fluidise_failed_soil(&self, blade: &Blade, terrain: &mut Terrain, scratch: &mut Scratch) {
        let count = self.wedges.len();
        scratch.sections.resize_with(scratch.sections.len().max(count), Section::default);
        for (index, wedge) in self.wedges.iter().enumerate() {
            let Some(angle) = wedge.angle.filter(|_| wedge.aggregate.failing) else { continue };
            let (strip, section) = (Strip { index, count }, &mut scratch.sections[index]);
            strip.sample(blade, terrain, section);
            let (reach, climb) = (section.slice(angle).reach, angle.tan());
            let corners = [0.0, 1.0].into_iter().flat_map(|share| {
                [0.0, reach]
                    .map(|ahead| blade.point(Place { across: strip.across(blade, share), ahead }))
            });
            let region = region_around(terrain.columns.layout(), corners, 1e-6);
            for cell in terrain.workable(region).cells() {
                let place = blade.locate(terrain.center(cell));
                if blade.spans(place)
                    && self.index_at(blade, place) == index
                    && (0.0..reach).contains(&place.ahead)
                {
                    terrain.dig(cell, blade.edge_at(place.across).z + place.ahead * climb);
                }
            }
        }
    }

    /// Finds how deep each wedge is, and how far the soil that it moves reaches.
    fn survey(&mut self, blade: &Blade, terrain: &Terrain, site: &Site, scratch: &mut Scratch) {
        let (count, cell) = (self.wedges.len(), terrain.cell());
        for (index, (wedge, section)) in
            self.wedges.iter_mut().zip(&mut scratch.sections).enumerate()
        {
            Strip { index, count }.sample(blade, terrain, section);
            wedge.now = Now { depth: section.depth(), ..Now::default() };
        }
        for particle in site.particles.iter().filter(|particle| particle.home == Some(site.key)) {
            if let Some(place) = in_front(blade, particle).filter(|&place| blade.spans(place)) {
                let index = self.index_at(blade, place);
                let now = &mut self.wedges[index].now;
                now.occupied |= 1u128.checked_shl((place.ahead / cell) as u32).unwrap_or(0);
                let to_face = blade.clearance(&particle.position);
                now.touching |= to_face < cell && place.ahead < cell + blade.height;
            }
        }
        for (wedge, section) in self.wedges.iter_mut().zip(&scratch.sections) {
            let now = &mut wedge.now;
            // The pile ends at the first two cells in a row that have no particle.
            let pile = f64::from((now.occupied | now.occupied >> 1).trailing_ones()) * cell;
            let ground = section.pitch * (section.samples - 1) as f64;
            now.reach = match (now.depth > 0.0, now.touching) {
                _ if !RAKES.contains(&blade.rake) => None,
                (true, _) => Some(pile.max(ground)),
                (false, true) if section.rise_at(0.0) > -FOOTING * cell => Some(pile),
                (false, _) => None,
            };
        }
    }

    /// Keeps the columns under the zone open, moves their fluid along, and makes particles of it.
    fn hold_columns(
        &mut self,
        stroke: &Stroke,
        terrain: &mut Terrain,
        site: &mut Site,
        scratch: &mut Scratch,
    ) {
        let (blade, cell) = (&stroke.blade, terrain.cell());
        let overrun = blade.setback(f64::INFINITY)
            + blade.stray
            + BORDER * cell
            + stroke.travel_at(blade.width / 2.0).norm();
        for opening in 0..terrain.openings.len() {
            let place = blade.locate(terrain.center(terrain.openings[opening].cell));
            let is_behind = (-overrun..=0.0).contains(&place.ahead)
                && blade.distance(Place { ahead: 0.0, ..place }) < cell;
            if is_behind && !terrain.openings[opening].fluid.is_empty() {
                terrain.carry_fluid(opening, blade);
            }
        }
        for opening in 0..terrain.openings.len() {
            let column = terrain.openings[opening].cell;
            let place = blade.locate(terrain.center(column));
            let index = self.index_at(blade, place);
            let wedge = &mut self.wedges[index];
            let Some((reach, soil)) = wedge.now.reach.zip(wedge.soil) else { continue };
            let (edge, floor) = (blade.edge_at(place.across).z, terrain.columns.height(column));
            let top = terrain.openings[opening].intact.max(floor);
            let back = stroke.setback(top - edge) + blade.stray + BORDER * cell;
            if !(-back..reach + cell).contains(&place.ahead)
                || blade.distance(Place { ahead: 0.0, ..place }) >= cell
            {
                continue;
            }
            terrain.openings[opening].claimed = true;
            let velocity = wedge.aggregate.velocity;
            terrain.condense(opening, &stroke.floor, velocity, site, &mut scratch.neighbours);
            let [low, high] = [floor, top].map(|z| stroke.setback(z - edge));
            let ahead_of_face = ramp((place.ahead + (low + high) / 2.0) / (cell + high - low));
            wedge.now.hole += ahead_of_face
                * (top - floor.max(edge).min(top))
                * terrain.columns.area()
                * soil.density;
            wedge.now.moving += terrain.openings[opening].fluid.mass();
        }
    }

    /// Marks the particles that the zone moves, and lists those that weigh on each wedge.
    fn hold_particles(
        &mut self,
        stroke: &Stroke,
        cell: f64,
        site: &mut Site,
        scratch: &mut Scratch,
    ) {
        let blade = &stroke.blade;
        for particle in site.particles.iter_mut().filter(|particle| particle.home == Some(site.key))
        {
            let place = blade.locate(particle.position.xy());
            let rise = particle.position.z - blade.edge_at(place.across).z;
            let index = self.index_at(blade, place);
            let now = &mut self.wedges[index].now;
            let beside = blade.distance(Place { ahead: 0.0, ..place });
            // Those that spill round the ends are held until the plate is past. They would jam
            // between it and the cut's wall, as the fine soil that they stand for does not.
            let back = stroke.setback(rise) + blade.stray + cell;
            let in_reach = now.reach.is_some_and(|reach| (-back..=reach).contains(&place.ahead));
            if !in_reach || beside > BORDER * cell || rise < -particle.radius {
                continue;
            }
            // One that two tools reach weighs on the first.
            let is_own = *particle.carrier.get_or_insert(stroke.tool) == stroke.tool;
            if is_own && blade.spans(place) && in_front(blade, particle).is_some() {
                let mass = particle.mass * stroke.share_ahead(place, particle);
                now.moving += mass;
                let section = &mut scratch.sections[index];
                let diameter = 2.0 * particle.radius;
                // Those down in the hole stand for the wedge itself, and hardly for the pile.
                let proud = ramp((rise - section.rise_at(place.ahead)) / diameter).max(0.01);
                section.lumps.push(Lump {
                    ahead: place.ahead,
                    rise,
                    diameter,
                    weight: proud * mass,
                });
            }
        }
    }
}

impl Zone {
    /// While a bucket digs, it feels no particle's contacts: those in it are its deadload, and those
    /// around it would jam against the walls of its cut.
    fn hold_deadload(&mut self, stroke: &Stroke, cell: f64, site: &mut Site) {
        self.deadload = Heap::default();
        let is_engaged = self.wedges.iter().any(|wedge| wedge.now.reach.is_some());
        self.releasing = if is_engaged { RELEASE } else { (self.releasing - site.step).max(0.0) };
        let Some(shell) = stroke.shell.filter(|_| self.releasing > 0.0) else { return };
        for particle in site.particles.iter_mut() {
            let is_held = shell.holds(particle).is_some();
            if is_held && !is_engaged {
                continue;
            }
            if is_held || (particle.settles && shell.clearance(&particle.position) < BORDER * cell)
            {
                let in_wedge = particle.carrier.replace(stroke.tool) == Some(stroke.tool);
                let place = stroke.blade.locate(particle.position.xy());
                let ahead = if in_wedge { stroke.share_ahead(place, particle) } else { 0.0 };
                if is_held {
                    self.deadload.add(
                        particle.mass * (1.0 - ahead),
                        &to_local(stroke.pose, &particle.position),
                    );
                }
            }
        }
    }
}

impl Stroke<'_> {
    /// The share of a particle at `place` that belongs to the wedges.
    fn share_ahead(&self, place: Place, particle: &Particle) -> f64 {
        if self.shell.is_some() { ramp(place.ahead / (2.0 * particle.radius)) } else { 1.0 }
    }
}

/// Where `particle` is, if the face is behind it and the edge is not above it.
fn in_front(blade: &Blade, particle: &Particle) -> Option<Place> {
    let place = blade.locate(particle.position.xy());
    let rise = particle.position.z - blade.edge_at(place.across).z;
    let over_the_back = place.ahead < -blade.setback(f64::INFINITY) - particle.radius;
    let faced = blade.clearance(&particle.position) > 0.0 || place.ahead > 0.0;
    (faced && rise > -particle.radius && !over_the_back).then_some(place)
}
