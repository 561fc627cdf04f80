//! The layers of one column.

use super::material::Soils;
use super::mix::{Kind, Mix};
use crate::id::Key;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A layer is not split within this (m) of its faces.
const SLIVER: f64 = 1e-9;
/// Beneath this many voxels, tipped layers blend while together they are at most the second thick.
const BURIED: f64 = 2.0;
const THICKEST_BLEND: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Origin {
    /// It lies as it was given.
    Bank,
    /// It has been dug or has slid.
    Tipped,
    /// A buried body has its place. Its soil is off the terrain's account.
    Void(Key),
}

/// A run of voxels in the same state.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(Mix, f64, f64, Origin)", into = "(Mix, f64, f64, Origin)")]
pub(super) struct Layer {
    /// Never empty.
    pub mix: Mix,
    /// In metres.
    pub thickness: f64,
    /// Its density over that in the bank: the terrain paper's w.
    pub packing: f64,
    pub origin: Origin,
}

// Saved without field names, which would triple the size of a state.
impl From<(Mix, f64, f64, Origin)> for Layer {
    fn from((mix, thickness, packing, origin): (Mix, f64, f64, Origin)) -> Self {
        Self { mix, thickness, packing, origin }
    }
}

impl From<Layer> for (Mix, f64, f64, Origin) {
    fn from(layer: Layer) -> Self {
        (layer.mix, layer.thickness, layer.packing, layer.origin)
    }
}

impl Layer {
    /// Undisturbed soil in a column of `area`.
    pub fn bank(soils: &Soils, kind: Kind, thickness: f64, area: f64) -> Self {
        let mix = Mix::of(kind, thickness * area * soils[kind].density);
        Self { mix, thickness, packing: 1.0, origin: Origin::Bank }
    }

    /// `mix` as it lies when it is tipped into a column of `area`.
    pub fn loose(soils: &Soils, mix: Mix, area: f64) -> Self {
        let (thickness, [packing, _]) = (soils.loose_volume(&mix) / area, soils.packings(&mix));
        Self { mix, thickness, packing, origin: Origin::Tipped }
    }

    pub fn is_soil(&self) -> bool {
        !matches!(self.origin, Origin::Void(_))
    }

    /// Keeps its mass.
    pub fn repack(&mut self, packing: f64) {
        self.thickness *= self.packing / packing;
        self.packing = packing;
    }

    /// Takes its top `thickness`, if that leaves soil on both sides.
    fn split(&mut self, thickness: f64) -> Option<Self> {
        let mut rest = self.mix.clone();
        let mix = rest.split(thickness / self.thickness);
        (!mix.is_empty() && !rest.is_empty()).then(|| {
            (self.mix, self.thickness) = (rest, self.thickness - thickness);
            Self { mix, thickness, ..*self }
        })
    }

    fn absorb(&mut self, other: &Self) {
        self.mix.add(&other.mix);
        self.thickness += other.thickness;
        self.packing += (other.packing - self.packing) * other.thickness / self.thickness;
    }
}

/// From the bedrock up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stack(pub SmallVec<[Layer; 2]>);

impl Stack {
    /// Each layer with the depth of its top, from the surface down.
    pub fn downwards(&self) -> impl Iterator<Item = (f64, &Layer)> {
        self.0.iter().rev().scan(0.0, |depth, layer| {
            Some((std::mem::replace(depth, *depth + layer.thickness), layer))
        })
    }

    /// The soil at `depth`, or the next beneath a void. `None` in the bedrock.
    pub fn soil_at(&self, depth: f64) -> Option<&Layer> {
        let mut layers = self.downwards().filter(|(_, layer)| layer.is_soil());
        layers.find(|(top, layer)| top + layer.thickness > depth).map(|(_, layer)| layer)
    }

    pub fn thickness(&self) -> f64 {
        self.0.iter().map(|layer| layer.thickness).sum()
    }

    pub fn mass_of(&self, kind: Option<Kind>) -> f64 {
        self.0.iter().filter(|layer| layer.is_soil()).map(|layer| layer.mix.mass_of(kind)).sum()
    }

    /// Makes `depth` a boundary between layers, and returns the place of the first above it.
    pub fn part_at(&mut self, mut depth: f64) -> usize {
        for place in (0..self.0.len()).rev() {
            let thickness = self.0[place].thickness;
            if depth < SLIVER.min(thickness / 2.0) {
                return place + 1;
            }
            if depth < thickness - SLIVER {
                let top = self.0[place].split(depth);
                top.into_iter().for_each(|top| self.0.insert(place + 1, top));
                return place + 1;
            }
            depth -= thickness;
        }
        0
    }

    /// The layers between two depths, which become boundaries.
    pub fn between(&mut self, [top, bottom]: [f64; 2]) -> &mut [Layer] {
        let first = self.part_at(bottom);
        let end = self.part_at(top);
        &mut self.0[first..end.max(first)]
    }

    /// Lays `layer` on top. Tipped soil mixes with what was tipped before it, a `voxel` at a time.
    pub fn lay(&mut self, layer: Layer, voxel: f64) {
        let joins = |top: &Layer| {
            let is_same = top.mix.is_like(&layer.mix) && (top.packing - layer.packing).abs() < 1e-9;
            // Films are not kept apart, or traffic on a fill would add layers without end.
            let room = if top.packing > layer.packing + 0.02 { voxel / 4.0 } else { voxel };
            top.origin == layer.origin
                && (is_same || (layer.origin == Origin::Tipped && top.thickness < room))
        };
        match self.0.last_mut() {
            Some(top) if joins(top) => top.absorb(&layer),
            _ => {
                self.blend_buried(voxel);
                self.fit_room();
                self.0.push(layer);
            }
        }
    }

    /// Buried fill keeps no more detail than a `voxel`, so a column's layers are bounded by its depth,
    /// however often it is dug and filled.
    fn blend_buried(&mut self, voxel: f64) {
        let mut depth = 0.0;
        for place in (1..self.0.len()).rev() {
            let [lower, upper] = [&self.0[place - 1], &self.0[place]];
            let blends = depth >= BURIED * voxel
                && [lower.origin, upper.origin] == [Origin::Tipped; 2]
                && lower.thickness + upper.thickness <= THICKEST_BLEND * voxel;
            if blends {
                let upper = self.0.remove(place);
                self.0[place - 1].absorb(&upper);
            } else {
                depth += upper.thickness;
            }
        }
    }

    /// Leaves room for a layer or two. Doubling would keep room for ever for the most that it has had.
    fn fit_room(&mut self) {
        let (count, room) = (self.0.len(), self.0.capacity());
        if room == count || room > count + 4 {
            self.0.grow(count + 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thin_lifts_blend_once_buried_and_keep_their_mass_and_volume() {
        let mut stack = Stack::default();
        for lift in 0..100 {
            let mix = Mix::of(lift % 2, 1.0);
            stack.lay(Layer { mix, thickness: 0.03, packing: 0.8, origin: Origin::Tipped }, 0.1);
            // As a roller would, so that the next lift is a layer of its own.
            stack.0.last_mut().unwrap().repack(0.9);
        }
        assert!(stack.0.len() < 35 && stack.0.capacity() <= stack.0.len() + 4, "{}", stack.0.len());
        assert_eq!([0, 1].map(|kind| stack.mass_of(Some(kind))), [50.0; 2]);
        let bank: f64 = stack.0.iter().map(|layer| layer.thickness * layer.packing).sum();
        assert!((bank - 100.0 * 0.03 * 0.8).abs() < 1e-12);
        assert!(stack.downwards().all(|(top, layer)| top > 0.15 || layer.thickness < 0.03));
    }
}
