//! What can be done to one column, and asked of it. The ledger is the caller's business.

use super::columns::Columns;
use super::layer::{Layer, Origin};
use super::material::{Core, Material};
use super::mix::Mix;
use crate::heightfield::{Cell, Surface};

/// A layer with less of its cohesion than this lies at its angle of repose.
const LOOSE: f64 = 0.5;

impl Columns {
    /// The soil that lies between two heights.
    pub(super) fn core(&self, cell: Cell, heights: [f64; 2]) -> Core {
        self.core_of(cell, heights, |layer| self.soils.material(layer))
    }

    #[inline]
    fn core_of(&self, cell: Cell, [low, high]: [f64; 2], of: impl Fn(&Layer) -> Material) -> Core {
        let (height, stack, mut core) = (self.height(cell), self.stack(cell), Core::default());
        for (depth, layer) in stack.downwards().take_while(|(depth, _)| height - depth > low) {
            let part = (height - depth).min(high) - (height - depth - layer.thickness).max(low);
            if part > 0.0 && layer.is_soil() {
                core.add(&of(layer), part);
            }
        }
        core
    }

    /// The mean of the top `depth`. Bare bedrock counts as the terrain's own soil.
    pub fn topsoil(&self, cell: Cell, depth: f64) -> Material {
        self.top_of(cell, depth, |layer| self.soils.material(layer))
    }

    /// [`Self::topsoil`] without its moduli.
    pub(super) fn top_strength(&self, cell: Cell, depth: f64) -> Material {
        self.top_of(cell, depth, |layer| self.soils.strength(layer))
    }

    /// Its contact modulus alone.
    pub(super) fn top_modulus(&self, cell: Cell, depth: f64) -> f64 {
        let of = |layer: &Layer| Material {
            contact_modulus: self.soils.moduli(layer)[1],
            ..Material::default()
        };
        self.top_of(cell, depth, of).contact_modulus
    }

    #[inline]
    fn top_of(&self, cell: Cell, depth: f64, of: impl Fn(&Layer) -> Material) -> Material {
        let height = self.height(cell);
        let mean = self.core_of(cell, [height - depth, height], &of).mean();
        mean.unwrap_or_else(|| of(&Layer::bank(&self.soils, self.own_kind, 1.0, 1.0)))
    }

    /// How deep the loose soil on top is (m).
    pub(super) fn loose_depth(&self, cell: Cell) -> f64 {
        let stack = self.stack(cell);
        let loose = stack.0.iter().rev().take_while(|layer| self.soils.bonding(layer) < LOOSE);
        loose.fold(0.0, |depth, layer| depth + layer.thickness)
    }

    pub(super) fn is_bare(&self, cell: Cell) -> bool {
        self.stack(cell).0.is_empty()
    }

    /// Removes what is above `level`, as far down as the bedrock. Returns its soil, and adds what
    /// that was like to `core`.
    pub(super) fn cut(&mut self, cell: Cell, level: f64, mut core: Option<&mut Core>) -> Mix {
        let mut removed = Mix::default();
        if level >= self.height(cell) || self.is_bare(cell) {
            return removed;
        }
        self.edit(cell, |soils, height, stack| {
            let first = stack.part_at(*height - level);
            let mut thickness = 0.0;
            for layer in stack.0.drain(first..) {
                thickness += layer.thickness;
                if layer.is_soil() {
                    core.iter_mut()
                        .for_each(|core| core.add(&soils.material(&layer), layer.thickness));
                    removed.add(&layer.mix);
                }
            }
            *height = if first > 0 { level } else { *height - thickness };
        });
        removed
    }

    /// Lays `mix` on top, loose.
    pub(super) fn fill(&mut self, cell: Cell, mix: Mix) {
        if !mix.is_empty() {
            self.lay(cell, Layer::loose(&self.soils, mix, self.area()));
        }
    }

    pub(super) fn lay(&mut self, cell: Cell, layer: Layer) {
        let voxel = self.layout().cell;
        self.edit(cell, |_, height, stack| {
            *height += layer.thickness;
            stack.lay(layer, voxel);
        });
    }

    /// Changes the layers between two depths. What lies on them follows their thickness.
    pub(super) fn rework(
        &mut self,
        cell: Cell,
        depths: [f64; 2],
        mut change: impl FnMut(&super::Soils, &mut Layer),
    ) {
        self.edit(cell, |soils, height, stack| {
            for layer in stack.between(depths).iter_mut().filter(|layer| layer.is_soil()) {
                let before = layer.thickness;
                change(soils, layer);
                *height += layer.thickness - before;
            }
        });
    }

    /// Breaks up the soil above `level` where it lies, and lets it swell.
    pub(super) fn loosen(&mut self, cell: Cell, level: f64) {
        self.rework(cell, [0.0, self.height(cell) - level], |soils, layer| {
            layer.origin = Origin::Tipped;
            layer.repack(soils.packings(&layer.mix)[0]);
        });
    }
}
