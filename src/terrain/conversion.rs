//! Turning resting soil into fluidised mass and particles, and back under a rising edge.

use super::blade::{Blade, Place, region_around};
use super::ledger::Form;
use super::material::Core;
use super::mix::Mix;
use super::settling::{dug_particle, full_radius};
use super::{Site, Terrain};
use crate::geometry::PlacedShape;
use crate::granular::Particle;
use crate::heightfield::{Cell, Layout, Surface};
use crate::id::Key;
use crate::math::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// New particles weigh between these shares of their nominal mass; equal ones would crystallise.
pub(crate) const MASS_SPREAD: [f64; 2] = [0.7, 1.3];
/// A particle worn below this share of that ball dissolves.
const LEAST_MASS: f64 = 0.15;
/// A new particle starts at no less than this share of its radius, which fits between others.
const SEED_SIZE: f64 = 0.3;
const PLACES_TRIED: usize = 6;
/// In one column and one step; the rest waits as fluid until there is room.
const MOST_BIRTHS: usize = 16;

/// A column that an active zone has broken into.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Opening {
    pub cell: Cell,
    /// Its height before that. Wedges are measured against this, which particles cannot roughen.
    pub intact: f64,
    /// What the soil that was dug from it was like.
    pub dug: Core,
    /// Dug soil that is not yet a particle.
    pub fluid: Mix,
    /// How far a bucket's outside presses it in elastically (m).
    pub pressed: f64,
    /// A zone still holds it in this step.
    pub claimed: bool,
}

/// A terrain's surface as it was before the active zones opened it.
pub(super) struct Intact<'a>(pub &'a Terrain);

impl Surface for Intact<'_> {
    fn layout(&self) -> &Layout {
        self.0.columns.layout()
    }

    #[inline]
    fn height(&self, cell: Cell) -> f64 {
        let height = self.0.columns.height(cell);
        self.0
            .columns
            .opening(cell)
            .map_or(height, |place| height.max(self.0.openings[place].intact))
    }

    #[inline]
    fn heights(&self, cells: [Cell; 4]) -> [f64; 4] {
        self.0.columns.heights_and_openings(cells).map(|(height, opening)| {
            opening.map_or(height, |place| height.max(self.0.openings[place].intact))
        })
    }
}

impl Terrain {
    /// Of a particle of `kind` that is a cell wide (kg).
    fn nominal_mass(&self, kind: super::Kind) -> f64 {
        let (key, soil) = &self.columns.soils.0[kind];
        dug_particle(*key, soil, self.cell()).mass
    }

    pub(super) fn open(&mut self, cell: Cell) -> &mut Opening {
        let place = self.columns.opening(cell).unwrap_or_else(|| {
            self.columns.set_opening(cell, Some(self.openings.len()));
            self.openings.push(Opening {
                cell,
                intact: self.columns.height(cell),
                dug: Core::default(),
                fluid: Mix::default(),
                pressed: 0.0,
                claimed: false,
            });
            self.openings.len() - 1
        });
        &mut self.openings[place]
    }

    /// Fluidises the column's soil above `level`.
    pub(super) fn dig(&mut self, cell: Cell, level: f64) {
        // An edge that skims the surface must not stir up rounding errors.
        const SKIM: f64 = 1e-9;
        if self.columns.height(cell) > level + SKIM && !self.is_hidden(cell) {
            let mut dug = self.open(cell).dug;
            let soil = self.columns.cut(cell, level, Some(&mut dug));
            self.ledger.transfer(Form::Resting, Form::Fluid, &soil);
            let opening = self.open(cell);
            opening.dug = dug;
            opening.fluid.add(&soil);
        }
    }

    /// Lays `soil` in `form` to rest, loose.
    pub(super) fn deposit(&mut self, cell: Cell, soil: Mix, form: Form) {
        self.ledger.transfer(form, Form::Resting, &soil);
        self.columns.fill(cell, soil);
        self.avalanche.disturb(cell);
    }

    /// How much deeper than its edge `blade` cuts (m), by dragging out the grains that it catches.
    pub(super) fn overbreak(&self, blade: &Blade) -> f64 {
        /// Of a grain, under an upright blade. Resolved beds give that, whatever their strength.
        const SHARE: f64 = 0.3;
        let edge = blade.edge_at(blade.width / 2.0);
        let Some(cell) = self.columns.layout().cell_at(edge.xy()) else { return 0.0 };
        let grain = self.kind_at(cell, 0.0).map_or(0.0, |kind| self.columns.soils[kind].grain_size);
        if grain == 0.0 {
            return 0.0;
        }
        let ahead = (edge + blade.forward * self.cell()).xy();
        (SHARE * grain * blade.rake.sin()).min(Intact(self).height_at(ahead) - edge.z).max(0.0)
    }

    /// Brings each column that the edge passed between `from` and `to` to the edge's height. One
    /// that it passed backwards is left if the tool's back `pushes` it aside.
    pub(super) fn sweep(
        &mut self,
        [from, to]: [&Blade; 2],
        tool: Key,
        pushes: bool,
        site: &mut Site,
    ) {
        let ends = from.corners([0.0; 2]).chain(to.corners([0.0; 2]));
        for cell in self.workable(region_around(self.columns.layout(), ends, 1e-6)).cells() {
            let (before, after) = (from.locate(self.center(cell)), to.locate(self.center(cell)));
            if (before.ahead > 0.0) == (after.ahead > 0.0) || (pushes && after.ahead > 0.0) {
                continue;
            }
            let share = before.ahead / (before.ahead - after.ahead);
            let across = before.across + (after.across - before.across) * share;
            if !to.spans(Place { across, ahead: 0.0 }) {
                continue;
            }
            let (start, end) = (from.edge_at(across).z, to.edge_at(across).z);
            let level = start + (end - start) * share;
            self.dig(cell, level);
            if before.ahead > 0.0 {
                self.fill_gap(cell, level, tool, site);
            }
        }
    }

    /// Fine soil would run under an edge through a gap that stops our coarse particles, so the
    /// column takes it from its fluid, and then from the particles over it.
    fn fill_gap(&mut self, cell: Cell, level: f64, tool: Key, site: &mut Site) {
        let (gap, width) = (level - self.columns.height(cell), self.cell());
        if gap <= 1e-6 * width || gap > width || self.is_hidden(cell) {
            return;
        }
        // These are volumes of loose soil.
        let wanted = gap * self.columns.area();
        let fluid = |terrain: &Self| {
            let opening = terrain.columns.opening(cell).map(|place| &terrain.openings[place]);
            opening.map_or(0.0, |opening| terrain.columns.soils.loose_volume(&opening.fluid))
        };
        let (top, mut held) = (self.center(cell).push(level), fluid(self));
        while held < wanted && site.looks.spend(site.particles.len() as f64) {
            let distance = |particle: &Particle| (particle.position - top).norm();
            let nearest = (site.particles.iter_mut())
                .filter(|particle| {
                    particle.carrier == Some(tool)
                        && particle.home == Some(site.key)
                        && !particle.sheltered
                })
                .filter(|particle| particle.mass > 0.0 && distance(particle) < 2.0 * width)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let Some(particle) = nearest else { break };
            let (kind, soil) = (particle.soil.slot(), &self.columns.soils[particle.soil.slot()]);
            let left = particle.mass - (wanted - held) * soil.loose_density();
            let left = if left < LEAST_MASS * self.nominal_mass(kind) { 0.0 } else { left };
            let taken = Mix::of(kind, std::mem::replace(&mut particle.mass, left) - left);
            particle.radius = particle.radius.min(full_radius(soil, left));
            self.ledger.transfer(Form::Particle, Form::Fluid, &taken);
            self.open(cell).fluid.add(&taken);
            held = fluid(self);
            if left > 0.0 {
                break;
            }
            site.particles.retain(|particle| particle.mass > 0.0);
        }
        if held > 0.0 {
            let soil = self.open(cell).fluid.split(wanted / held);
            self.deposit(cell, soil, Form::Fluid);
        }
    }

    /// Digs out what `shape` displaces: near the edge, where the tool cuts its own
    /// thickness but no deeper than the edge; and, if it has just been placed, everywhere.
    pub(super) fn make_room(&mut self, blade: &Blade, shape: &PlacedShape, just_placed: bool) {
        let (bounds, width) = (shape.bounds(), blade.kerf(shape, self.cell()));
        let region = if just_placed {
            self.beneath(&bounds)
        } else {
            region_around(self.columns.layout(), blade.corners([0.0; 2]), width)
        };
        for cell in self.workable(region).cells() {
            let center = self.center(cell);
            let place = blade.locate(center);
            let at_edge = blade.distance(place) <= width;
            if (at_edge || just_placed)
                && self.columns.height(cell) > bounds.min.z
                && let Some(underside) = shape.underside(center.x, center.y)
            {
                let edge = blade.edge_at(place.across.clamp(0.0, blade.width)).z;
                self.dig(cell, if at_edge { underside.max(edge) } else { underside });
            }
        }
    }

    /// Carries the fluid of the open column at `place` along with the face that has reached it.
    pub(super) fn carry_fluid(&mut self, place: usize, blade: &Blade) {
        let (width, at) = (self.cell(), blade.locate(self.center(self.openings[place].cell)));
        let inset = width.min(blade.width) / 2.0;
        let onward =
            Place { across: at.across.clamp(inset, blade.width - inset), ahead: 0.75 * width };
        let fluid = std::mem::take(&mut self.openings[place].fluid);
        match self.columns.layout().cell_at(blade.point(onward)) {
            Some(cell) if self.is_hidden(cell) => self.openings[place].fluid = fluid,
            Some(cell) => self.open(cell).fluid.add(&fluid),
            None => self.ledger.transfer(Form::Fluid, Form::Lost, &fluid),
        }
    }

    /// Makes particles from the fluid of the open column at `place`, where there is room for them.
    pub(super) fn condense(
        &mut self,
        place: usize,
        blade: &Blade,
        velocity: Vec3,
        site: &mut Site,
        neighbours: &mut Vec<(Vec3, f64)>,
    ) {
        // Each particle is of one kind, so that dug soil keeps it.
        let plentiful = |terrain: &Self| {
            let kinds = terrain.openings[place].fluid.parts();
            let amounts = kinds.map(|(kind, mass)| (kind, mass, terrain.nominal_mass(kind)));
            amounts.filter(|it| it.1 >= MASS_SPREAD[0] * it.2).max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let count = site.particles.len();
        if plentiful(self).is_none()
            || count >= site.max_particles
            || !site.looks.spend(count as f64)
        {
            return;
        }
        let (cell, width) = (self.openings[place].cell, self.cell());
        let center = self.center(cell);
        neighbours.clear();
        let near = site
            .particles
            .iter()
            .filter(|other| (other.position.xy() - center).amax() < 2.0 * width);
        neighbours.extend(near.map(|other| (other.position, other.radius)));
        let headroom =
            self.columns.soils.loose_volume(&self.openings[place].fluid) / self.columns.area();
        for _ in 0..MOST_BIRTHS.min(site.max_particles - count) {
            let Some((kind, fluid, nominal)) = plentiful(self) else { break };
            let (key, soil) = &self.columns.soils.0[kind];
            let mass = fluid.min(nominal * site.random.between(MASS_SPREAD[0], MASS_SPREAD[1]));
            let (full, model) = (full_radius(soil, mass), dug_particle(*key, soil, width));
            let (position, room) = (0..PLACES_TRIED)
                .map(|_| self.try_place(center, headroom, full, blade, site, neighbours))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .expect("some places are tried");
            if room <= 0.0 {
                break;
            }
            let radius = room.clamp(SEED_SIZE * full, full);
            let soil = self.openings[place].fluid.take_kind(kind, mass);
            let (mass, home) = (soil.mass(), Some(site.key));
            site.particles.add(Particle { position, velocity, radius, mass, home, ..model });
            neighbours.push((position, radius));
            self.ledger.transfer(Form::Fluid, Form::Particle, &soil);
        }
    }

    /// A random place over `center`, in front of the face, and the radius that is free there.
    fn try_place(
        &self,
        center: Vec2,
        headroom: f64,
        radius: f64,
        blade: &Blade,
        site: &mut Site,
        neighbours: &[(Vec3, f64)],
    ) -> (Vec3, f64) {
        let seed = SEED_SIZE * radius;
        let jitter = Vec2::from_fn(|_, _| site.random.between(-radius, radius));
        let rise = site.random.between(seed, seed.max(headroom));
        let mut position = (center + jitter).push(self.columns.height_at(center + jitter) + rise);
        position += blade.normal * (seed - blade.clearance(&position)).max(0.0);
        let walls =
            blade.clearance(&position).min(position.z - self.columns.height_at(position.xy()));
        let gaps =
            neighbours.iter().map(|(other, other_radius)| (position - other).norm() - other_radius);
        (position, gaps.fold(walls, f64::min))
    }

    /// Columns that no zone holds become plain ground again, and their fluid settles on them.
    pub(super) fn close_abandoned_columns(&mut self) {
        for place in (0..self.openings.len()).rev() {
            if std::mem::take(&mut self.openings[place].claimed) {
                continue;
            }
            let Opening { cell, fluid, .. } = self.openings.swap_remove(place);
            self.columns.set_opening(cell, None);
            if let Some(moved) = self.openings.get(place) {
                self.columns.set_opening(moved.cell, Some(place));
            }
            self.deposit(cell, fluid, Form::Fluid);
        }
        if self.openings.is_empty() {
            self.ledger.close(Form::Fluid);
        }
    }
}
