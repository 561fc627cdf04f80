//! From each cell's rate of strain to its stress. Cells do not depend on each other here, so two packs make a
//! wide one.

use super::{STRENGTH, Substep};
use crate::parallel::{Kernel, LANES, Lanes};
use crate::solid::awake::Run;
use crate::solid::landing::tear;
use crate::solid::material::{Cell, Material};

pub(super) struct Stress<'a> {
    pub substep: &'a Substep<'a>,
    pub runs: &'a [Run],
}

impl Kernel for Stress<'_> {
    const WIDE: bool = true;

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for level in self.runs.chunk_by(|a, b| a.z == b.z) {
            let material = &self.substep.levels[level[0].z];
            let mut packs = level.iter().flat_map(|run| {
                let row = self.substep.lattice.row(run.y, run.z);
                row + run.packs.start..row + run.packs.end
            });
            while let Some(early) = packs.next() {
                let late = packs.next();
                let lanes = if late.is_some() { 2 * LANES } else { LANES };
                for first in (0..lanes).step_by(L::WIDTH) {
                    self.update::<L>(material, [early, late.unwrap_or(early)], first);
                }
            }
        }
    }
}

impl Stress<'_> {
    #[inline(always)]
    fn update<L: Lanes>(&self, material: &Material, packs: [usize; 2], first: usize) {
        let Substep { step, damping, cells, rates, stresses, .. } = self.substep;
        let (gradient, mut change) = (rates.load_pair::<L>(packs, first), [[L::splat(0.0); 3]; 3]);
        for value in 0..9 {
            change[value % 3][value / 3] = gradient[value] * L::of(*step);
        }
        let mut cell = Cell::from_parts(cells.load_pair::<L>(packs, first));
        let trial = material.trial(&cell, &material.frame(&cell.deformation), &change, *damping);
        let returned =
            material.surface.restore(&trial.stress, material.moduli(1.0 + damping), cell.volume);
        material.commit(&mut cell, &change, &trial, &returned, *damping);
        let piola = material.piola(&cell, &material.frame(&cell.deformation), &returned.stress);
        let mut columns = [L::splat(0.0); 9];
        for value in 0..9 {
            columns[value] = piola[value % 3][value / 3];
        }
        cells.store_pair(packs, first, 0, &cell.parts());
        rates.store_pair(packs, first, STRENGTH, &[returned.strength, tear(&cell)]);
        stresses.store_pair(packs, first, 0, &columns);
    }
}
