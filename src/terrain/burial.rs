//! A free body in the ground, such as a rock. The soil has a void for it, and holds it as far as
//! the soil around it is strong. Once most of that is gone, it lies on the surface as any body does.

use super::Terrain;
use super::layer::Origin;
use super::ledger::Form;
use super::material::Material;
use super::workload::MOST_COLUMNS;
use crate::heightfield::{Cell, Region, Surface};
use crate::id::Key;
use crate::math::{Bounds, Load, Vec2, Vec3, to_local, to_world};
use crate::rigid::Body;
use crate::solver::{BlockId, Law, Problem, Projection, Row};
use serde::{Deserialize, Serialize};
use std::f64::consts::{PI, TAU};

/// A body is buried if it starts with more than the first of these shares of its height in the
/// ground, and until it has less than the second.
const BURIED: [f64; 2] = [0.25, 0.2];
/// Its void caves in once it has moved by this share of its size.
const UNSEATED: f64 = 0.25;
/// The ground around it is read in this many directions, the first of which is x.
const SIDES: usize = 8;
/// A lone body meets this many times the passive pressure on a long wall (Broms 1964).
const SPREAD: f64 = 3.0;
const DAMPING_TIME: f64 = 0.01;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Burial {
    pub terrain: Key,
    /// Where the middle of its buried part started, in its frame and in the world, and the columns that have a void for it there.
    seat: [Vec3; 2],
    voids: Vec<Cell>,
    /// Whether it has been through a step.
    pub is_settled: bool,
    /// On it, about its middle: the force, and then the torque.
    loads: [f64; 6],
    #[serde(skip)]
    grip: Option<Grip>,
    #[serde(skip)]
    block: Option<BlockId>,
}

/// What the soil can give, for one step.
#[derive(Clone, Copy, Debug)]
struct Grip {
    middle: Vec3,
    bounds: [[f64; 2]; 6],
    stiffnesses: [f64; 2],
}

/// How far the ground stands above the bottom of `bounds`, on each side.
fn embedment(terrain: &Terrain, bounds: &Bounds) -> [f64; SIDES] {
    let (middle, half) =
        ((bounds.min + bounds.max).xy() / 2.0, (bounds.max - bounds.min).xy() / 2.0);
    std::array::from_fn(|side| {
        let (sin, cos) = (TAU * side as f64 / SIDES as f64).sin_cos();
        let point =
            middle + half.add_scalar(terrain.cell() / 2.0).component_mul(&Vec2::new(cos, sin));
        let ground = terrain.columns.plane_at(point).filter(|_| !terrain.is_hidden_at(point));
        ground.map_or(0.0, |ground| (ground.height - bounds.min.z).max(0.0))
    })
}

fn buried_share(depths: &[f64; SIDES], bounds: &Bounds) -> f64 {
    let height = bounds.max.z - bounds.min.z;
    depths.iter().map(|depth| (depth / height).min(1.0)).sum::<f64>() / SIDES as f64
}

/// Of its volume. On a slope, a flat body is low among the ground around it and yet not in it.
fn sunken_share(terrain: &Terrain, body: &Body, bounds: &Bounds) -> f64 {
    const SIDE: u32 = 8;
    let (mut sunk, mut whole) = (0.0, f64::MIN_POSITIVE);
    for (place, shape) in
        (0..SIDE * SIDE).flat_map(|place| body.world_shapes().map(move |it| (place, it)))
    {
        let shares = Vec2::new((place % SIDE).into(), (place / SIDE).into()).add_scalar(0.5)
            / f64::from(SIDE);
        let at = bounds.min.xy() + shares.component_mul(&(bounds.max - bounds.min).xy());
        if let Some((low, high)) = shape.underside(at.x, at.y).zip(shape.topside(at.x, at.y)) {
            sunk += (terrain.columns.height_at(at).min(high) - low).max(0.0);
            whole += high - low;
        }
    }
    sunk / whole
}

impl Burial {
    /// Makes room for `body` in the terrain at `key`, if it is deep enough in it.
    pub fn new(key: Key, terrain: &mut Terrain, owner: Key, body: &Body) -> Option<Self> {
        let bounds = body.bounds()?;
        let bedrock = terrain.bedrock_at((bounds.min + bounds.max).xy() / 2.0);
        if buried_share(&embedment(terrain, &bounds), &bounds) <= BURIED[0]
            || bounds.max.z < bedrock
            || sunken_share(terrain, body, &bounds) < BURIED[1]
        {
            return None;
        }
        let mut voids = Vec::new();
        // A body that is too large stops its first step, unless it has proved part of a machine by then.
        let Region { columns, rows, .. } = terrain.beneath(&bounds);
        let fits = columns * rows <= MOST_COLUMNS && terrain.can_open(columns * rows);
        for shape in body.world_shapes().filter(|_| fits) {
            for cell in terrain.beneath(&shape.bounds()).cells() {
                let (center, height) = (terrain.center(cell), terrain.columns.height(cell));
                let span =
                    shape.underside(center.x, center.y).zip(shape.topside(center.x, center.y));
                let Some((low, high)) = span.filter(|it| it.0 < height && !terrain.is_hidden(cell))
                else {
                    continue;
                };
                terrain.columns.rework(cell, [height - high, height - low], |_, layer| {
                    terrain.ledger.transfer(Form::Resting, Form::Elsewhere, &layer.mix);
                    layer.origin = Origin::Void(owner);
                });
                voids.push(cell);
            }
        }
        let (middle, depths) = ((bounds.min + bounds.max) / 2.0, embedment(terrain, &bounds));
        let seat = middle
            .xy()
            .push(bounds.min.z + (middle.z - bounds.min.z) * buried_share(&depths, &bounds));
        let (seat, loads) = ([to_local(&body.pose, &seat), seat], [0.0; 6]);
        Some(Self { terrain: key, seat, voids, is_settled: false, loads, grip: None, block: None })
    }

    /// Gives the soil back its place, as if the body had never been there.
    pub fn undo(&self, terrain: &mut Terrain, owner: Key) {
        for &cell in &self.voids {
            terrain.columns.edit(cell, |_, _, stack| {
                for layer in stack.0.iter_mut().filter(|it| it.origin == Origin::Void(owner)) {
                    terrain.ledger.transfer(Form::Elsewhere, Form::Resting, &layer.mix);
                    layer.origin = Origin::Bank;
                }
            });
        }
    }

    /// Lets what lies on the body's void drop into it.
    pub fn cave_in(&mut self, terrain: &mut Terrain, owner: Key) {
        for cell in self.voids.drain(..) {
            terrain.columns.edit(cell, |_, height, stack| {
                let before = stack.thickness();
                stack.0.retain(|layer| layer.origin != Origin::Void(owner));
                *height += stack.thickness() - before;
            });
            terrain.avalanche.disturb(cell);
        }
    }

    /// Finds what the soil can give in this step. Returns false if the body has come free.
    pub fn measure(
        &mut self,
        terrain: &mut Terrain,
        owner: Key,
        body: &Body,
        gravity: f64,
    ) -> bool {
        let Some(bounds) = body.bounds().filter(|it| terrain.admits(terrain.beneath(it))) else {
            return false;
        };
        let (size, middle) = (bounds.max - bounds.min, (bounds.min + bounds.max) / 2.0);
        let depths = embedment(terrain, &bounds);
        let is_unseated =
            (to_world(&body.pose, &self.seat[0]) - self.seat[1]).norm() > UNSEATED * size.min();
        // Shifted at the surface, it has broken out of the ground and lies in a hollow.
        let is_prised = is_unseated && depths.iter().all(|&depth| depth < size.z);
        let is_held = buried_share(&depths, &bounds) >= BURIED[1] && !is_prised;
        if !is_held || is_unseated {
            self.cave_in(terrain, owner);
        }
        let Some(cell) = terrain.columns.layout().cell_at(middle.xy()).filter(|_| is_held) else {
            terrain.clear_away(body, &bounds);
            return false;
        };
        let around = terrain.columns.core(cell, [bounds.min.z - size.z, bounds.max.z + size.z]);
        let soil = around.mean().unwrap_or_else(|| terrain.columns.topsoil(cell, size.z));
        let weight = body.mass.map_or(0.0, |mass| mass.mass) * gravity;
        self.grip = Some(Grip::new(&soil, &bounds, &depths, weight, gravity));
        self.is_settled = true;
        true
    }

    pub fn add_rows(&mut self, problem: &mut Problem, body: &Body) {
        self.block = self.grip.filter(|_| body.slumber.is_none()).map(|grip| {
            let (link, rates) = body.loaded_side(&grip.middle, Load::units(&Default::default()));
            let rows = std::array::from_fn::<_, 6, _>(|row| {
                let (stiffness, bounds) = (grip.stiffnesses[row / 3], grip.bounds[row]);
                let load = self.loads[row].clamp(bounds[0], bounds[1]);
                let law = Law::Spring { load, stiffness, damping_time: DAMPING_TIME };
                Row { bounds, ..Row::new(law, rates[row], load) }
            });
            problem.add_block(rows, Projection::Box, link)
        });
    }

    pub fn take_solution(&mut self, problem: &Problem, body: &mut Body, step: f64) {
        let mut impulses = self.loads.map(|load| load * step);
        if let Some(rows) = self.block.map(|block| problem.rows_of(block)) {
            self.loads = std::array::from_fn(|row| rows[row].law.load());
            impulses = std::array::from_fn(|row| rows[row].impulse);
        }
        if let Some(grip) = self.grip {
            body.receive(Vec3::from_row_slice(&impulses[..3]), &grip.middle);
            body.impulse.torque += Vec3::from_row_slice(&impulses[3..]);
        }
    }
}

impl Grip {
    /// For a body that fills `bounds` about as an ellipsoid does.
    fn new(
        soil: &Material,
        bounds: &Bounds,
        depths: &[f64; SIDES],
        weight: f64,
        gravity: f64,
    ) -> Self {
        let size = bounds.max - bounds.min;
        let (width, plan) = (size.xy().mean(), PI / 4.0 * size.x * size.y);
        let (unit_weight, friction) = (soil.density * gravity, soil.friction_angle.tan());
        // The height of a side that is in soil, and the vertical stress half-way up that.
        let wetted =
            |depth: f64| (depth.min(size.z), unit_weight * (depth - depth.min(size.z) / 2.0));
        let sliding = weight * friction + soil.cohesion * plan;
        let ploughing = |side: usize, across: f64| {
            let ((height, stress), passive) = (wetted(depths[side]), soil.passive_ratio());
            let pressure = passive * stress + 2.0 * soil.cohesion * passive.sqrt();
            // Near the surface the wedge is too short to spread.
            let spread = (1.0 + depths[side] / across).min(SPREAD);
            sliding + spread * pressure * PI / 4.0 * across * height
        };
        let depth = depths.iter().sum::<f64>() / SIDES as f64;
        let at_rest = 1.0 - soil.friction_angle.sin();
        let shear = |stress: f64| soil.cohesion + at_rest * stress * friction;
        let lifting = unit_weight * plan * (depth - size.z).max(0.0)
            + PI * width * depth * shear(unit_weight * depth / 2.0);
        let sinking = 2.0 * weight + lifting + plan * soil.bearing_capacity(width, gravity);
        let (height, stress) = wetted(depth);
        let turning = (sliding + PI * width * height * shear(stress)) * width / 2.0;
        // The two halves of what is buried press on opposite sides.
        let tilting = turning
            + (ploughing(0, width) + ploughing(SIDES / 2, width) - 2.0 * sliding) * height / 8.0;
        let stiffness = soil.contact_modulus * width;
        Self {
            middle: ((bounds.min + bounds.max).xy() / 2.0).push(bounds.min.z + height / 2.0),
            bounds: [
                [-ploughing(0, size.y), ploughing(SIDES / 2, size.y)],
                [-ploughing(SIDES / 4, size.x), ploughing(3 * SIDES / 4, size.x)],
                [-lifting, sinking],
                [-tilting, tilting],
                [-tilting, tilting],
                [-turning, turning],
            ],
            stiffnesses: [stiffness, stiffness * width.max(height).powi(2) / 4.0],
        }
    }
}

impl Terrain {
    /// Moves the soil that `body` overlaps to beside it, or the ground would throw it out.
    fn clear_away(&mut self, body: &Body, bounds: &Bounds) {
        let middle = (bounds.min + bounds.max).xy() / 2.0;
        let reach = (bounds.max - bounds.min).xy().max() / 2.0 + self.cell();
        for cell in self.beneath(bounds).cells() {
            let center = self.center(cell);
            let undersides = body.world_shapes().filter_map(|it| it.underside(center.x, center.y));
            if let Some(level) = undersides.reduce(f64::min) {
                let outward = (center - middle).try_normalize(1e-9).unwrap_or_else(Vec2::x);
                self.shove(cell, level, &[(middle + outward * reach, 1.0)]);
            }
        }
    }
}
