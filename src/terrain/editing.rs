//! What a host reads from a terrain's columns, and writes to them.

use super::Terrain;
use super::layer::{Layer, Origin};
use super::ledger::Form;
use super::mix::Kind;
use crate::heightfield::{Cell, Surface};

impl Terrain {
    /// The share of its volume in the bank that the soil at `depth` has lost.
    pub fn compaction(&self, cell: Cell, depth: f64) -> f64 {
        self.columns.stack(cell).soil_at(depth).map_or(0.0, |layer| 1.0 - 1.0 / layer.packing)
    }

    /// The soil that most of the mass at `depth` is of. `None` in the bedrock.
    pub fn kind_at(&self, cell: Cell, depth: f64) -> Option<Kind> {
        Some(self.columns.stack(cell).soil_at(depth)?.mix.heaviest()?.0)
    }

    /// The share of the mass at `depth` that is of `kind`.
    pub fn share_of(&self, kind: Kind, cell: Cell, depth: f64) -> f64 {
        let stack = self.columns.stack(cell);
        stack.soil_at(depth).map_or(0.0, |layer| layer.mix.mass_of(Some(kind)) / layer.mix.mass())
    }

    /// Takes soil away, or adds more of the topmost, as dense as in the bank.
    pub fn set_height(&mut self, cell: Cell, height: f64) {
        let rise = height - self.columns.height(cell);
        if rise == 0.0 || self.is_hidden(cell) {
            return;
        }
        let removed = self.columns.cut(cell, height, None);
        self.ledger.transfer(Form::Resting, Form::Elsewhere, &removed);
        let kind = self.kind_at(cell, 0.0).unwrap_or(self.columns.own_kind);
        let layer = Layer::bank(&self.columns.soils, kind, rise, self.columns.area());
        if !layer.mix.is_empty() {
            self.ledger.transfer(Form::Elsewhere, Form::Resting, &layer.mix);
            self.columns.lay(cell, layer);
            self.columns.edit(cell, |_, own, _| *own = height);
        }
        self.reshaped(cell);
    }

    /// Keeps the soil's mass, so the surface moves.
    pub fn set_compaction(&mut self, cell: Cell, depths: [f64; 2], compaction: f64) {
        if self.is_hidden(cell) {
            return;
        }
        self.columns.rework(cell, depths, |soils, layer| {
            let [loosest, tightest] = soils.packings(&layer.mix);
            layer.repack((1.0 / (1.0 - compaction)).min(tightest).max(loosest));
            if compaction < 0.0 {
                layer.origin = Origin::Tipped;
            }
        });
        self.reshaped(cell);
    }

    /// Keeps the surface, so the mass changes.
    pub fn set_soil(&mut self, cell: Cell, depths: [f64; 2], kind: Kind) {
        if self.is_hidden(cell) {
            return;
        }
        let (area, ledger) = (self.columns.area(), &mut self.ledger);
        self.columns.rework(cell, depths, |soils, layer| {
            let new = Layer::bank(soils, kind, layer.thickness, area);
            if !new.mix.is_empty() {
                ledger.transfer(Form::Resting, Form::Elsewhere, &layer.mix);
                ledger.transfer(Form::Elsewhere, Form::Resting, &new.mix);
                *layer = new;
            }
        });
        self.reshaped(cell);
    }

    /// A wedge that has the column open measures it anew, and its slopes are looked at.
    fn reshaped(&mut self, cell: Cell) {
        if let Some(place) = self.columns.opening(cell) {
            self.openings[place].intact = self.columns.height(cell);
        }
        self.avalanche.disturb(cell);
    }
}
