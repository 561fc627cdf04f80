//! What a bucket's outside does to the columns beneath it.
//!
//! Moving level, it shears off what is in its way and leaves that in front of it. Moving down, it
//! presses the ground in elastically and compacts it, until the soil is squeezed out.

use super::Terrain;
use super::compaction::Pressure;
use super::ledger::Form;
use super::shell::Shell;
use crate::collision::{Footing, GroundTouch, Touch};
use crate::heightfield::{Cell, Surface};
use crate::math::{Pose, Vec2, Vec3, to_world};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// Columns within this many cells of the underside are held, so that nothing slides onto them.
const HELD: f64 = 0.5;
/// How sheared soil is shared among the columns that it is pushed onto.
const SPREAD: [f64; 3] = [0.5, 0.3, 0.2];
/// Tells these contacts from those of the body's shapes.
const FEATURE: u32 = 1 << 30;
/// Contacts are kept this far (m) beyond what the step can close.
const SKIN: f64 = 2e-3;
/// Slower than this (m/s) is at rest.
const CREEP: f64 = 1e-3;

/// A shell's move from the last step to this one.
pub(super) struct Advance<'a> {
    pub shell: &'a Shell,
    pub before: &'a Shell,
    /// Takes a point of it now to where that was.
    pub back: Pose,
    pub step: f64,
}

impl Advance<'_> {
    pub fn travel_at(&self, point: &Vec3) -> Vec3 {
        point - to_world(&self.back, point)
    }

    /// The height of the lowest corner as it passed over `point`, if it did.
    fn swept(&self, point: Vec2) -> Option<f64> {
        let corner = self.shell.lowest_corner();
        let [(before, _, from), (after, share, to)] = [self.before, self.shell].map(|shell| {
            let (offset, width) = (point - shell.corners[corner].xy(), shell.width.xy());
            let share = offset.dot(&width) / width.norm_squared();
            (offset.perp(&width), share, shell.corners[corner].z + shell.width.z * share)
        });
        let passed = (before > 0.0) != (after > 0.0) && (0.0..1.0).contains(&share);
        passed.then(|| from + (to - from) * before / (before - after))
    }
}

/// Where a shell bears on the ground, a quarter of it at a time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sole {
    /// That was pressed in the last step (m²).
    area: f64,
    #[serde(skip)]
    pub touches: [Option<GroundTouch>; 4],
}

/// Sums over the pressed columns of one quarter, and the nearest of the others.
#[derive(Clone, Copy, Default)]
struct Quarter {
    columns: f64,
    overlap: f64,
    /// These two are weighted by overlap.
    point: Vec3,
    normal: Vec3,
    nearest: Option<Touch>,
}

impl Sole {
    /// Makes the ground give way to the shell, and finds where it still bears.
    pub fn tread(&mut self, advance: &Advance, terrain: &mut Terrain, gravity: f64) {
        let (shell, cell) = (advance.shell, terrain.cell());
        let bounds = shell.bounds.joined(&advance.before.bounds);
        let plan = (shell.bounds.max - shell.bounds.min).xy().min().max(cell) * shell.width.norm();
        let (middle, mut quarters) = (shell.middle(), [Quarter::default(); 4]);
        for column in terrain.workable(terrain.beneath(&bounds)).cells() {
            if terrain.columns.height(column) < bounds.min.z - HELD * cell
                || terrain.is_hidden(column)
            {
                continue;
            }
            let Some(touch) = self.tread_on(column, advance, terrain, plan, gravity) else {
                continue;
            };
            let (offset, width) = ((touch.point - middle).xy(), shell.width.xy());
            quarters[usize::from(offset.dot(&width) > 0.0)
                + 2 * usize::from(offset.perp(&width) > 0.0)]
            .add(&touch);
        }
        let area = terrain.columns.area();
        self.area = quarters.iter().map(|quarter| quarter.columns * area).sum();
        self.touches = std::array::from_fn(|place| {
            let mut touch = quarters[place].touch()?;
            let travel = advance.travel_at(&touch.point);
            touch.normal = bearing_normal(&touch.normal, &(travel / advance.step));
            let share = quarters[place].columns.max(1.0) * area / plan;
            let (feature, footing) = (FEATURE | place as u32, Footing::Flat { area: plan });
            (touch.gap < SKIN + 2.0 * travel.norm()).then_some(GroundTouch {
                touch,
                feature,
                footing,
                share,
            })
        });
    }

    /// The gap of what it returns is vertical.
    fn tread_on(
        &self,
        column: Cell,
        advance: &Advance,
        terrain: &mut Terrain,
        plan: f64,
        gravity: f64,
    ) -> Option<Touch> {
        let (center, cell) = (terrain.center(column), terrain.cell());
        let (underside, swept) = (advance.shell.underside(center), advance.swept(center));
        let level = underside.map(|it| it.0).into_iter().chain(swept).reduce(f64::min)?;
        let overlap = terrain.columns.height(column) - level;
        if overlap < -HELD * cell {
            return None;
        }
        let travel = advance.travel_at(&center.push(level));
        let mut pressed = terrain.open(column).pressed;
        if overlap > 0.0 {
            pressed += (-travel.z).max(0.0);
            let is_sheared = overlap > pressed + 1e-9;
            // As Boussinesq's punch of the same plan.
            let stiffness = 2.0 * terrain.modulus_at(center) / (PI * plan).sqrt();
            let (area, soil) = (self.area.max(cell * cell), terrain.columns.topsoil(column, cell));
            pressed = pressed.min(soil.bearing_capacity(area.sqrt(), gravity) / stiffness);
            if overlap > pressed + 1e-9 {
                let way = travel.xy().try_normalize(1e-12).filter(|_| is_sheared);
                let landings = landings(advance.shell, terrain, center, way);
                terrain.shove(column, level + pressed, &landings);
            }
            let overlap = overlap.min(pressed);
            terrain.compact(
                column,
                Pressure { surface: stiffness * overlap, area, overlap, step: advance.step },
            );
        }
        let height = terrain.columns.height(column);
        let opening = terrain.open(column);
        opening.pressed = (height - level).clamp(0.0, pressed);
        // Unless a wedge is using it, no later one must take what was here for intact.
        if !std::mem::replace(&mut opening.claimed, true) {
            opening.intact = height;
        }
        let (level, normal) = underside.filter(|_| !terrain.columns.is_bare(column))?;
        Some(Touch { point: center.push(level), normal, gap: level - height })
    }
}

/// Where soil from under `shell` at `start` comes out, going its `way` or else the shortest.
fn landings(shell: &Shell, terrain: &Terrain, start: Vec2, way: Option<Vec2>) -> [(Vec2, f64); 3] {
    let cell = terrain.cell();
    let most = ((shell.bounds.max - shell.bounds.min).xy().norm() / cell) as u32 + 2;
    let exit = |way: &Vec2| {
        let is_free = |count: &u32| {
            let place = terrain.columns.layout().cell_at(start + way * (f64::from(*count) * cell));
            place.is_none_or(|place| {
                let roof = shell.underside(terrain.center(place));
                roof.is_none_or(|(level, _)| level > terrain.columns.height(place) + HELD * cell)
            })
        };
        (1..most).find(is_free).unwrap_or(most)
    };
    let way = way.unwrap_or_else(|| {
        let along = shell.width.xy().try_normalize(1e-9).unwrap_or_else(Vec2::y);
        let ahead = Vec2::new(along.y, -along.x);
        [-ahead, ahead, along, -along].into_iter().min_by_key(exit).expect("there are four")
    });
    let first = f64::from(exit(&way));
    std::array::from_fn(|place| (start + way * ((first + place as f64) * cell), SPREAD[place]))
}

/// Moving level into the soil shears it and adds no load, so only a sloping face that moves away
/// from the soil makes the contact lean.
fn bearing_normal(face: &Vec3, velocity: &Vec3) -> Vec3 {
    let leaving = face.xy().dot(&velocity.xy()).max(0.0);
    let sinking = (-face.z * velocity.z).max(0.0);
    let lean = (leaving / (0.2 * sinking + CREEP)).min(1.0);
    (face.xy() * lean).push(face.z.max(1e-3)).normalize()
}

impl Quarter {
    fn add(&mut self, touch: &Touch) {
        if touch.gap < 0.0 {
            self.columns += 1.0;
            self.overlap -= touch.gap;
            self.point -= touch.point * touch.gap;
            self.normal -= touch.normal * touch.gap;
        } else if self.nearest.is_none_or(|nearest| touch.gap < nearest.gap) {
            self.nearest = Some(*touch);
        }
    }

    fn touch(&self) -> Option<Touch> {
        if self.overlap < 1e-12 {
            return self.nearest;
        }
        let (point, normal) = (self.point / self.overlap, self.normal / self.overlap);
        Some(Touch { point, normal, gap: -self.overlap / self.columns })
    }
}

impl Terrain {
    /// Moves the soil above `level` to `landings`, each of which is a place and its share.
    pub(super) fn shove(&mut self, cell: Cell, level: f64, landings: &[(Vec2, f64)]) {
        let (mut soil, mut left) = (self.columns.cut(cell, level, None), 1.0);
        self.avalanche.disturb(cell);
        for (number, &(place, share)) in (1..).zip(landings) {
            let part = soil.split(if number == landings.len() { 1.0 } else { share / left });
            left -= share;
            match self.columns.layout().cell_at(place) {
                Some(other) if self.is_hidden(other) => self.columns.fill(cell, part),
                // In a wedge it moves on with the rest.
                Some(other)
                    if self
                        .columns
                        .opening(other)
                        .is_some_and(|it| !self.openings[it].fluid.is_empty()) =>
                {
                    self.ledger.transfer(Form::Resting, Form::Fluid, &part);
                    self.open(other).fluid.add(&part);
                }
                Some(other) => self.deposit(other, part, Form::Resting),
                None => self.ledger.transfer(Form::Resting, Form::Lost, &part),
            }
        }
    }
}
