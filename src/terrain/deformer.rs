//! Soil deformers: what a bucket's sides, back and floor feel as they push soil level.
//!
//! Each strip of them is elastic up to the force of the wedge that it would fail, and opens a gap
//! when it draws back. The soil that it shears is moved by [`super::displacement`], as resting
//! soil, so a deformer needs no particles.

use super::aggregate::{DAMPING_TIME, Interface, Springs};
use super::displacement::Advance;
use super::shell::Shell;
use super::strip::failure_travel;
use super::wedge::{REACH, Section, Statics};
use super::{FailureAngle, Terrain};
use crate::heightfield::Surface;
use crate::math::{Vec2, Vec3};
use crate::rigid::Body;
use crate::solver::{BlockId, Problem};
use serde::{Deserialize, Serialize};

/// Strips on each of the four sides.
const STRIPS: usize = 3;
const SAMPLES: usize = 24;
/// The force follows the ground over this many cells of travel, since soil is moved a column at a
/// time, or in this time (s) at rest.
const LAG: [f64; 2] = [1.5, 1.0];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Deformers([Pad; 4 * STRIPS]);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Pad {
    springs: Springs,
    /// Between it and the soil that it has drawn back from (m).
    gap: f64,
    /// The level force that fails the soil (N); `None` while it meets none.
    strength: Option<f64>,
    #[serde(skip)]
    now: Option<Facing>,
}

/// A pad, for one step.
#[derive(Clone, Copy, Debug)]
struct Facing {
    point: Vec3,
    outward: Vec3,
    limit: f64,
    stiffness: f64,
    /// The speed (m/s) at which rising takes a sloping face away from the soil.
    relief: f64,
    widest_gap: f64,
    block: Option<BlockId>,
}

/// The part of a strip that is in the soil.
#[derive(Clone, Copy, Default)]
struct Wetted {
    /// In metres.
    depth: f64,
    /// Sums over that depth, of its points and of how far it leans out.
    points: Vec3,
    overhang: f64,
    /// Its highest point.
    top: Vec3,
}

/// One strip of a shell's side.
struct Strip {
    outward: Vec3,
    width: f64,
    wetted: Wetted,
    /// Above this, the cutting edge has the soil.
    ceiling: f64,
}

fn ground(terrain: &Terrain, point: Vec2) -> f64 {
    let is_soil = terrain.columns.layout().cell_at(point).is_some() && !terrain.is_hidden_at(point);
    if is_soil { terrain.columns.height_at(point) } else { -crate::error::MAX_COORDINATE }
}

impl Wetted {
    /// Adds what is in soil of the face that rises `from` one point `to` another.
    fn add(&mut self, [from, to]: [Vec3; 2], outward: &Vec3, terrain: &Terrain) {
        let (rise, length) = (to.z - from.z, (to - from).norm());
        if rise <= 1e-9 {
            return;
        }
        // The columns right at a steep face have been sheared, so its soil is read beyond them.
        let shift = outward.xy() * terrain.cell() * (rise / length).powi(2);
        let cover = |point: &Vec3| ground(terrain, point.xy() + shift) - point.z;
        let pieces = ((to - from).xy().norm() / terrain.cell()).ceil().clamp(1.0, 8.0);
        for piece in 0..pieces as u32 {
            let [low, high] =
                [0.0, 1.0].map(|end| from.lerp(&to, (f64::from(piece) + end) / pieces));
            let (below, above) = (cover(&low), cover(&high));
            if below.max(above) <= 0.0 {
                continue;
            }
            let crossing = low.lerp(&high, (below / (below - above)).clamp(0.0, 1.0));
            let (low, high) = (
                if below < 0.0 { crossing } else { low },
                if above < 0.0 { crossing } else { high },
            );
            self.depth += high.z - low.z;
            self.points += (low + high) / 2.0 * (high.z - low.z);
            self.overhang += (high - low).dot(outward).max(0.0);
            self.top = high;
        }
    }
}

impl Strip {
    /// `side` is ahead, behind, and then the edge's two ends.
    fn new(shell: &Shell, side: usize, share: f64, terrain: &Terrain) -> Self {
        if !shell.is_level() {
            return Self::of_upended(shell, side, share, terrain);
        }
        let along = shell.width.xy().normalize().push(0.0);
        let forward = along.cross(&Vec3::z());
        let outward = [forward, -forward, -along, along][side];
        let (mut wetted, count) = (Wetted::default(), shell.corners.len());
        if side < 2 {
            // From the lowest corner the profile runs forwards to the edge, and back to the top.
            let (mut corner, turn) = (shell.lowest_corner(), if side == 0 { count - 1 } else { 1 });
            for _ in 0..count {
                let next = (corner + turn) % count;
                let face = shell.outward(if side == 0 { next } else { corner });
                if face.is_none_or(|face| face.dot(&outward) < -1e-9) {
                    break;
                }
                let ends = [corner, next].map(|corner| shell.corners[corner] + shell.width * share);
                wetted.add(ends, &outward, terrain);
                corner = next;
            }
            let ceiling = if side == 0 && corner == 0 {
                (shell.corners[0] + shell.width * share).z
            } else {
                f64::MAX
            };
            return Self {
                outward,
                width: shell.width.xy().norm() / STRIPS as f64,
                wetted,
                ceiling,
            };
        }
        let end = shell.width * if side == 2 { 1e-6 } else { 1.0 - 1e-6 };
        let places = shell.corners.iter().map(|corner| (corner - shell.corners[0]).dot(&forward));
        let (rear, front) =
            places.fold((0.0f64, 0.0f64), |(rear, front), at| (rear.min(at), front.max(at)));
        let ahead = rear + (front - rear) * share;
        let mut heights = (0..count).filter_map(|corner| {
            let [from, to] = [corner, (corner + 1) % count].map(|at| shell.corners[at] + end);
            let [before, after] =
                [from, to].map(|at| (at - shell.corners[0]).dot(&forward) - ahead);
            ((before > 0.0) != (after > 0.0)).then(|| from.lerp(&to, before / (before - after)))
        });
        if let Some((a, b)) = heights.next().zip(heights.next()) {
            wetted.add(if a.z < b.z { [a, b] } else { [b, a] }, &outward, terrain);
        }
        Self { outward, width: (front - rear) / STRIPS as f64, wetted, ceiling: f64::MAX }
    }

    /// A bucket that lies on one end has upright sides all round.
    fn of_upended(shell: &Shell, side: usize, share: f64, terrain: &Terrain) -> Self {
        const STATIONS: u32 = 24;
        let forward = (shell.corners[0] - shell.corners[1]).xy().normalize();
        let left = Vec2::new(-forward.y, forward.x);
        let outward = [forward, -forward, -left, left][side];
        let [(inner, outer), (first, last)] =
            [outward, Vec2::new(-outward.y, outward.x)].map(|axis| {
                let corners =
                    shell.corners.iter().flat_map(|corner| [*corner, corner + shell.width]);
                let places = corners.map(|corner| (corner - shell.corners[0]).xy().dot(&axis));
                places.fold((0.0f64, 0.0f64), |(low, high), at| (low.min(at), high.max(at)))
            });
        let line = shell.corners[0].xy()
            + Vec2::new(-outward.y, outward.x) * (first + (last - first) * share);
        let points = (0..=STATIONS).map(|at| {
            line + outward * (inner + (outer - inner) * f64::from(at) / f64::from(STATIONS))
        });
        let undersides = points.filter_map(|point| Some(point.push(shell.span(point)?.low)));
        let (mut wetted, outward) = (Wetted::default(), outward.push(0.0));
        if let Some(foot) = undersides.reduce(|before, next| next.xy().push(before.z.min(next.z))) {
            wetted.add([foot, foot.xy().push(shell.bounds.max.z)], &outward, terrain);
        }
        Self { outward, width: (last - first) / STRIPS as f64, wetted, ceiling: f64::MAX }
    }

    /// The level force (N) that fails the soil at an upright wall as deep, which moves at `speed`.
    fn strength(
        &self,
        terrain: &Terrain,
        section: &mut Section,
        [friction, speed, gravity]: [f64; 3],
    ) -> f64 {
        let (Wetted { depth, top, .. }, cell) = (self.wetted, terrain.cell());
        let (start, foot) = (top.xy() + self.outward.xy() * cell, top.z - depth);
        (section.samples, section.pitch) = (SAMPLES, (REACH * depth + cell) / (SAMPLES - 1) as f64);
        section.lumps.clear();
        section.rises.clear();
        let place = |sample: usize| start + self.outward.xy() * (sample as f64 * section.pitch);
        let rises = (1..SAMPLES)
            .map(|at| (ground(terrain, place(at)).min(self.ceiling) - foot).max(-depth));
        section.rises.extend([depth].into_iter().chain(rises));
        let column = terrain.columns.layout().stencil(start + self.outward.xy() * depth).cells[0];
        let core = terrain.columns.core(column, [foot, top.z]).mean();
        let soil = core.unwrap_or_else(|| terrain.columns.topsoil(column, depth));
        let mut statics = Statics::upright(&soil, friction, gravity);
        let range = statics.ease(section);
        let angle = statics.failure_angle(FailureAngle::LeastForce, section, range);
        let (push, _) = statics.push(&section.slice(angle), angle);
        let level = push.max(0.0) * (statics.rake + statics.face_friction).sin();
        (level + soil.density * depth * speed * speed) * self.width
    }
}

impl Deformers {
    pub fn survey(
        &mut self,
        advance: &Advance,
        terrain: &Terrain,
        section: &mut Section,
        [friction, gravity]: [f64; 2],
    ) {
        let (shell, cell, step) = (advance.shell, terrain.cell(), advance.step);
        for (place, pad) in self.0.iter_mut().enumerate() {
            let share = ((place % STRIPS) as f64 + 0.5) / STRIPS as f64;
            let strip = Strip::new(shell, place / STRIPS, share, terrain);
            let Strip { outward, wetted: Wetted { depth, points, overhang, .. }, .. } = strip;
            if depth < 1e-6 * cell {
                // Coming at it level, its soil is read a cell before it gets there.
                let travel = advance.travel_at(&shell.middle());
                let gap = if travel.dot(&outward) > travel.z.abs() { cell } else { 0.0 };
                *pad = Pad { gap, ..Pad::default() };
                continue;
            }
            let point = points / depth;
            let travel = advance.travel_at(&point);
            let relief = travel.z.max(0.0) * overhang / depth;
            let closing = travel.dot(&outward) - relief;
            // Sliding along itself, it meets fresh soil.
            let slide = (travel - outward * travel.dot(&outward)).norm() / strip.width.max(cell);
            pad.springs.scale(1.0 / (1.0 + slide));
            pad.gap /= 1.0 + if place / STRIPS < 2 { 0.0 } else { slide };
            if pad.springs.is_slack() && 2.0 * closing <= pad.gap + 1e-9 {
                pad.gap = (pad.gap - closing).clamp(0.0, cell);
                (pad.strength, pad.now) = (None, None);
                continue;
            }
            let now =
                strip.strength(terrain, section, [friction, closing.max(0.0) / step, gravity]);
            let renewal = 1.0 - (-travel.norm() / (LAG[0] * cell) - step / LAG[1]).exp();
            let limit = pad.strength.map_or(now, |before| before + (now - before) * renewal);
            pad.strength = Some(limit);
            pad.now = (limit > 1e-9).then_some(Facing {
                point,
                outward,
                limit,
                stiffness: limit / failure_travel(cell),
                relief: relief / step,
                widest_gap: cell,
                block: None,
            });
        }
    }

    pub fn add_rows(&mut self, problem: &mut Problem, tool: &Body) {
        for Pad { springs, gap, now, .. } in &mut self.0 {
            let Some(facing) = now else { continue };
            let face = Interface { axes: facing.axes(), friction: tool.friction, cohesion: 0.0 };
            let (link, mut rates) = tool.side(&facing.point, face.axes);
            rates[0] += facing.relief;
            let (mut rows, cone) = face.block(springs, facing.stiffness, rates, *gap);
            rows[0].bounds[1] = facing.limit;
            facing.block = Some(problem.add_block(rows, cone, link));
        }
    }

    /// Returns the impulse on `tool`, which it also gives to that.
    pub fn take_solution(&mut self, problem: &Problem, tool: &mut Body, step: f64) -> Vec3 {
        let mut total = Vec3::zeros();
        for Pad { springs, gap, now, .. } in &mut self.0 {
            let Some((facing, block)) = now.take().and_then(|it| Some((it, it.block?))) else {
                continue;
            };
            let rows = problem.rows_of(block);
            let parting = facing.relief - facing.outward.dot(&tool.velocity_at(&facing.point));
            (*springs, *gap) = match rows[0].force > 0.0 {
                true => (Springs::of(rows), 0.0),
                false => {
                    (Springs::default(), (*gap + parting * step).clamp(0.0, facing.widest_gap))
                }
            };
            let impulse =
                rows.iter().zip(facing.axes()).map(|(row, axis)| axis * row.impulse).sum();
            tool.receive(impulse, &facing.point);
            tool.bear_on_contact(
                [facing.stiffness, DAMPING_TIME],
                rows[0].force > 0.0,
                &facing.point,
            );
            total += impulse;
        }
        total
    }
}

impl Facing {
    /// The normal, into the tool, and two tangents.
    fn axes(&self) -> [Vec3; 3] {
        [-self.outward, Vec3::z(), Vec3::z().cross(&self.outward)]
    }
}
