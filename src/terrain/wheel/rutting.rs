//! What a wheel does to the columns that it presses down, and where their soil goes.

use super::super::Terrain;
use super::super::ledger::Form;
use super::super::mix::Mix;
use super::outline::Sole;
use crate::heightfield::{Cell, Surface};
use crate::math::{Vec2, Vec3};

/// A rut packs the soil about this many of its wheel's widths down.
const PACKED_DEPTH: f64 = 1.0;
/// The share of a rut that packs the soil beneath it, if that can be packed. The rest goes to the berms.
const PACKED: f64 = 0.6;

/// What a wheel has taken from under itself at one time.
pub(super) struct Spoil {
    soil: Mix,
    /// The part of it that slip dug out (m³).
    scoured: f64,
    /// How the wheel slid forwards over that, on the whole. Only its sign is read.
    skid: f64,
}

impl Spoil {
    pub fn new(skid: f64) -> Self {
        Self { soil: Mix::default(), scoured: 0.0, skid }
    }
}

impl Terrain {
    /// Lowers a column that has `yielded` to a wheel `width` wide, and that slip has `scoured`.
    pub(super) fn rut(
        &mut self,
        cell: Cell,
        [yielded, scoured]: [f64; 2],
        width: f64,
        spoil: &mut Spoil,
    ) {
        let (before, rut) = (self.columns.height(cell), self.columns.rut(cell));
        let (depth, packed) = (PACKED_DEPTH * width, PACKED * yielded);
        self.columns.edit(cell, |soils, height, stack| {
            // Whole layers are packed, or each step would split off another sliver.
            let deepest =
                stack.downwards().find(|(top, layer)| top + layer.thickness > 0.75 * depth);
            if deepest.is_some_and(|(top, layer)| top + layer.thickness > 2.0 * depth) {
                stack.part_at(depth);
            }
            let reached = stack.downwards().take_while(|(top, _)| *top <= 0.75 * depth);
            let (count, thickness) =
                reached.fold((0, 0.0), |sum, it| (sum.0 + 1, sum.1 + it.1.thickness));
            let squeeze = 1.0 / (1.0 - (packed / thickness).min(0.5));
            for layer in stack.0.iter_mut().rev().take(count).filter(|layer| layer.is_soil()) {
                if soils.mean(&layer.mix, |soil| soil.compression_index) > 0.0 {
                    let (before, tightest) =
                        (layer.thickness, soils.mean(&layer.mix, |it| it.max_density_ratio));
                    layer.repack((layer.packing * squeeze).min(tightest).max(layer.packing));
                    *height += layer.thickness - before;
                }
            }
        });
        spoil.soil.add(&self.columns.cut(cell, before - yielded - scoured, None));
        spoil.scoured += scoured * self.columns.area();
        self.columns.set_rut(cell, rut + before - self.columns.height(cell));
    }

    /// What slip has dug comes out the way that it was dragged: behind a wheel that spins, and ahead
    /// of one that skids. The rest goes to its sides, and what would land on a solid to `fallback`.
    pub(super) fn heap_up(
        &mut self,
        mut spoil: Spoil,
        sole: &Sole,
        [rear, front]: [f64; 2],
        sinkage: f64,
        fallback: Cell,
    ) {
        if spoil.soil.is_empty() {
            return;
        }
        let (cell, side) = (self.cell(), sole.axis.xy().normalize());
        let middle = sole.bottom(&Vec3::z()).xy();
        let place = |ahead: f64, out: f64| middle + sole.forward.xy() * ahead + side * out;
        let [across, along] =
            [sole.width, front - rear].map(|it| (it / cell).round().clamp(1.0, 64.0) as usize);
        let share = |at: usize, count: usize| (at as f64 + 0.5) / count as f64;
        if sole.radius.is_some() {
            let thrown = spoil
                .soil
                .split((spoil.scoured / self.columns.soils.bank_volume(&spoil.soil)).min(1.0));
            let end = if spoil.skid < 0.0 { rear - 2.0 * cell } else { front + 2.0 * cell };
            let places = (0..across).map(|at| place(end, sole.width * (share(at, across) - 0.5)));
            self.spread(thrown, places, fallback);
        }
        let out = sole.width / 2.0 + (2.0 * cell).max(1.5 * sinkage.min(sole.width));
        let beside = (0..2 * along)
            .map(|at| place(rear + (front - rear) * share(at / 2, along), [out, -out][at % 2]));
        self.spread(spoil.soil, beside, fallback);
    }

    /// Shares `spoil` evenly among `places`.
    fn spread(
        &mut self,
        mut spoil: Mix,
        places: impl ExactSizeIterator<Item = Vec2>,
        fallback: Cell,
    ) {
        for (left, place) in (1..=places.len()).rev().zip(places) {
            let part = spoil.split(1.0 / left as f64);
            match self.columns.layout().cell_at(place) {
                _ if part.is_empty() => {}
                Some(cell) => self.deposit(
                    if self.is_hidden(cell) { fallback } else { cell },
                    part,
                    Form::Resting,
                ),
                None => self.ledger.transfer(Form::Resting, Form::Lost, &part),
            }
        }
    }

    /// Of the surface as it was before wheels rutted it, over `reach` to each side of `point`.
    pub(super) fn crown_normal(&self, point: Vec2, reach: f64) -> Vec3 {
        let crown = |at: Vec2| {
            let stencil = self.columns.layout().stencil(at);
            stencil.interpolate(
                stencil.cells.map(|cell| self.columns.height(cell) + self.columns.rut(cell)),
            )
        };
        let drop = |axis: Vec2| crown(point - axis * reach) - crown(point + axis * reach);
        Vec3::new(drop(Vec2::x()), drop(Vec2::y()), 2.0 * reach).normalize()
    }
}
