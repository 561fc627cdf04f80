//! Slopes that are too steep slide, but only where something has disturbed them.

use super::Terrain;
use crate::heightfield::{Cell, Surface};
use serde::{Deserialize, Serialize};

/// With the knight's moves, a pile is a cone to within 3 % of its slope, and not a pyramid.
#[rustfmt::skip]
const NEIGHBOURS: [[i32; 2]; 16] = [
    [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1],
    [2, 1], [-2, -1], [1, 2], [-1, -2], [2, -1], [-2, 1], [1, -2], [-1, 2],
];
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
    #[serde(skip)]
    visiting: Vec<Cell>,
}

impl Avalanche {
    pub fn disturb(&mut self, cell: Cell) {
        self.disturbed.push(cell);
    }
}

/// The slopes and the step that soil stands at.
struct Strength {
    loose_slope: f64,
    bank_slope: f64,
    wall_height: f64,
}

struct Slide {
    from: Cell,
    to: Cell,
    /// How much of the drop is too much (m), and that over the distance.
    excess: f64,
    steepness: f64,
}

impl Terrain {
    pub(super) fn relax_slopes(&mut self, gravity: f64, step: f64) {
        let strength = Strength {
            loose_slope: self.soil.repose_angle().tan(),
            bank_slope: self.soil.friction_angle().tan(),
            wall_height: self.soil.critical_height(gravity),
        };
        self.avalanche.due += PASS_RATE * step * (gravity / self.cell()).sqrt();
        let mut visiting = std::mem::take(&mut self.avalanche.visiting);
        while self.avalanche.due >= 1.0 && !self.avalanche.disturbed.is_empty() {
            self.avalanche.due -= 1.0;
            visiting.append(&mut self.avalanche.disturbed);
            visiting.sort_unstable();
            visiting.dedup();
            for cell in visiting.drain(..) {
                if let Some(slide) = self.steepest_slide(cell, &strength) {
                    self.slide(&slide);
                }
            }
        }
        self.avalanche.due = self.avalanche.due.fract();
        self.avalanche.visiting = visiting;
    }

    /// Open columns take no part: the soil moving in them holds their walls up.
    fn steepest_slide(&self, cell: Cell, strength: &Strength) -> Option<Slide> {
        let columns = &self.columns;
        if columns.opening(cell).is_some() || self.is_hidden(cell) {
            return None;
        }
        let (height, tolerance) = (columns.height(cell), TOLERANCE * self.cell());
        let gentlest = strength.loose_slope.min(strength.bank_slope);
        let slides = NEIGHBOURS.into_iter().filter_map(|offset @ [right, up]| {
            let other = columns.layout().neighbour(cell, offset)?;
            let distance = f64::from(right * right + up * up).sqrt() * self.cell();
            let drop = height - columns.height(other);
            if drop.abs() <= gentlest * distance + tolerance
                || columns.opening(other).is_some()
                || self.is_hidden(other)
            {
                return None;
            }
            let (from, to) = if drop > 0.0 { (cell, other) } else { (other, cell) };
            let stands = if columns.top_layer(from)?.loose {
                strength.loose_slope * distance
            } else {
                // Whatever held the ground up as it was given still does.
                let given = columns.initial_height(from) - columns.initial_height(to);
                given.max(strength.bank_slope * distance + strength.wall_height)
            };
            let excess = drop.abs() - stands;
            (excess > tolerance).then_some(Slide { from, to, excess, steepness: excess / distance })
        });
        slides.max_by(|a, b| a.steepness.total_cmp(&b.steepness))
    }

    fn slide(&mut self, &Slide { from, to, excess, .. }: &Slide) {
        let Some(top) = self.columns.top_layer(from) else { return };
        let loose_density = self.soil.loose_density();
        let wanted = excess * self.columns.area() / (1.0 / top.density + 1.0 / loose_density);
        let mass = self.columns.scrape(from, wanted);
        self.columns.fill(to, mass, loose_density);
        self.avalanche.disturb(from);
        self.avalanche.disturb(to);
    }
}
