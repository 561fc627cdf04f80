//! Slopes that are too steep slide, but only where something has disturbed them.

use super::Terrain;
use crate::heightfield::{Cell, Surface};
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, SQRT_2};

/// With the knight's moves, a pile is a cone to within 3 % of its slope, and not a pyramid.
#[rustfmt::skip]
const NEIGHBOURS: [[i32; 2]; 16] = [
    [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1],
    [2, 1], [-2, -1], [1, 2], [-1, -2], [2, -1], [-2, 1], [1, -2], [-1, 2],
];
/// The first so many of those touch the column.
const ADJACENT: usize = 8;
/// Of a cell.
const FILM: f64 = 1e-4;
/// Passes in the time √(cell/g), so that a slide takes as long at any step.
const PASS_RATE: f64 = 12.0;
/// A drop that is too great by less than this share of a cell is left alone.
const TOLERANCE: f64 = 0.005;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Avalanche {
    /// Columns that have changed since they were last looked at.
    disturbed: Vec<Cell>,
    /// Passes that are due.
    due: f64,
    /// Columns that wheels were on in the last step.
    held: Vec<Cell>,
    /// Those that they are on in this one.
    #[serde(skip)]
    holding: Vec<Cell>,
    /// What is left of a pass, last first.
    visiting: Vec<Cell>,
}

impl Avalanche {
    pub fn disturb(&mut self, cell: Cell) {
        self.disturbed.push(cell);
    }
}

struct Slide {
    from: Cell,
    to: Cell,
    /// How much of the drop is too much (m), and that over the distance.
    excess: f64,
    steepness: f64,
    /// Of the soil that may go (m).
    depth: f64,
    swell: f64,
}

impl Terrain {
    /// Keeps soil from sliding to or from a column in this step.
    pub(super) fn hold(&mut self, cell: Cell) {
        self.avalanche.holding.push(cell);
    }

    /// A rut's walls may fall in once its wheel has left.
    fn release(&mut self) {
        let Self { columns, avalanche: Avalanche { held, holding, disturbed, .. }, .. } = self;
        // At a short step they are mostly the same.
        if holding != held {
            held.iter().for_each(|&cell| columns.set_held(cell, false));
            holding.iter().for_each(|&cell| columns.set_held(cell, true));
            disturbed.extend(held.iter().filter(|&&cell| !columns.is_held(cell)));
            std::mem::swap(held, holding);
        }
        holding.clear();
    }

    pub(super) fn relax_slopes(&mut self, gravity: f64, step: f64, mut allowance: usize) {
        self.release();
        self.avalanche.due += PASS_RATE * step * (gravity / self.cell()).sqrt();
        let mut visiting = std::mem::take(&mut self.avalanche.visiting);
        loop {
            while allowance > 0
                && let Some(cell) = visiting.pop()
            {
                self.relax(cell, gravity);
                allowance -= 1;
            }
            if allowance == 0 || self.avalanche.due < 1.0 || self.avalanche.disturbed.is_empty() {
                break;
            }
            self.avalanche.due -= 1.0;
            visiting.append(&mut self.avalanche.disturbed);
            visiting.sort_unstable_by_key(|&[x, y]| !(u64::from(x) << 32 | u64::from(y)));
            visiting.dedup();
        }
        self.avalanche.due = self.avalanche.due.fract();
        self.avalanche.visiting = visiting;
    }

    /// Open columns take no part: the soil or the tool that is in them holds their walls up.
    pub(super) fn can_slide(&self, cell: Cell) -> bool {
        self.columns.opening(cell).is_none() && !self.is_hidden(cell) && !self.columns.is_held(cell)
    }

    pub(super) fn distance(&self, [right, up]: [i32; 2]) -> f64 {
        f64::from(right * right + up * up).sqrt() * self.cell()
    }

    fn relax(&mut self, cell: Cell, gravity: f64) {
        if !self.can_slide(cell) {
            return;
        }
        let (height, tolerance) = (self.columns.height(cell), TOLERANCE * self.cell());
        let mut steepest = None::<Slide>;
        let distances = [1.0, SQRT_2, 5f64.sqrt(), 5f64.sqrt()].map(|cells| cells * self.cell());
        for (place, offset) in NEIGHBOURS.into_iter().enumerate() {
            let Some(other) = self.columns.layout().neighbour(cell, offset) else { continue };
            let (drop, distance) = (height - self.columns.height(other), distances[place / 4]);
            if drop.abs() <= self.gentlest_slope * distance + tolerance || !self.can_slide(other) {
                continue;
            }
            if drop < 0.0 && place < ADJACENT {
                self.undermine(cell, offset, gravity);
            }
            let (from, to) = if drop > 0.0 { (cell, other) } else { (other, cell) };
            let slide = self.slide_between(from, to, distance, gravity);
            if slide.excess > tolerance
                && steepest.as_ref().is_none_or(|it| slide.steepness > it.steepness)
            {
                steepest = Some(slide);
            }
        }
        if let Some(Slide { from, to, excess, depth, swell, .. }) = steepest {
            let level = self.columns.height(from) - (excess / (1.0 + swell)).min(depth);
            let soil = self.columns.cut(from, level, None);
            self.columns.fill(to, soil);
            self.avalanche.disturb(from);
            self.avalanche.disturb(to);
        }
    }

    fn slide_between(&self, from: Cell, to: Cell, distance: f64, gravity: f64) -> Slide {
        let columns = &self.columns;
        let (drop, loose) = (columns.height(from) - columns.height(to), columns.loose_depth(from));
        // A film too thin for a height to show is no layer.
        let is_loose = loose > FILM * self.cell();
        let depth = if is_loose { loose.min(drop) } else { drop };
        let soil = columns.top_strength(from, depth);
        let stands = if is_loose {
            soil.repose_angle.tan() * distance
        } else if columns.is_bare(from) {
            drop
        } else {
            // Whatever held the ground up as it was given still does.
            let given = columns.initial_height(from) - columns.initial_height(to);
            let wall =
                if soil.cohesion > 0.0 { soil.critical_height(FRAC_PI_2, gravity) } else { 0.0 };
            given.max(soil.friction_angle.tan() * distance + wall)
        };
        let (excess, swell) = (drop - stands, soil.density / soil.loose_density);
        Slide { from, to, excess, steepness: excess / distance, depth, swell }
    }
}
