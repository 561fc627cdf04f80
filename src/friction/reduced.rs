//! The reduced form: W itself, in sparse blocks.

use super::lu::Lu;
use super::problem::Delassus;
use crate::math::{Mat3, Vec3};

/// For each contact, the others that move it and their blocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reduced(pub Vec<Vec<(usize, Mat3)>>);

impl Reduced {
    #[inline]
    fn row_times(&self, contact: usize, reactions: &[Vec3]) -> Vec3 {
        self.0[contact].iter().map(|(other, block)| block * reactions[*other]).sum()
    }

    pub fn blocks(&self) -> impl Iterator<Item = ([usize; 2], &Mat3)> {
        self.0.iter().enumerate().flat_map(|(row, blocks)| {
            blocks.iter().map(move |(column, block)| ([row, *column], block))
        })
    }
}

impl Delassus for Reduced {
    fn diagonal(&self, contact: usize) -> Mat3 {
        self.0[contact].iter().filter(|it| it.0 == contact).map(|it| it.1).sum()
    }

    fn multiply(&self, reactions: &[Vec3], velocities: &mut [Vec3]) {
        for (contact, velocity) in velocities.iter_mut().enumerate() {
            *velocity = self.row_times(contact, reactions);
        }
    }

    fn sweep(
        &self,
        reactions: &mut [Vec3],
        count: u32,
        relax: &mut dyn FnMut(usize, &Vec3, Vec3) -> Vec3,
    ) {
        for contact in (0..count).flat_map(|_| 0..self.0.len()) {
            reactions[contact] =
                relax(contact, &reactions[contact], self.row_times(contact, reactions));
        }
    }

    /// A factorisation grows as the square of a row's blocks, and with its fill.
    fn sweeps_for_a_solve(&self) -> u32 {
        let sum = |power| self.0.iter().map(|row| (row.len() as f64).powi(power)).sum::<f64>();
        10 + (5.0 * sum(2) / sum(1)) as u32
    }

    fn solve(&self, blocks: &[[Mat3; 2]], right_side: &mut [Vec3], lu: &mut Lu) -> Option<()> {
        lu.clear::<3>(blocks.len(), self.blocks().map(|it| it.0))?;
        blocks.iter().enumerate().for_each(|(at, [own, _])| lu.add([at; 2], own));
        self.blocks().for_each(|(place, block)| lu.add(place, &(blocks[place[0]][1] * block)));
        let mut entries: Vec<_> = right_side.iter().flatten().copied().collect();
        lu.solve(&mut entries)?;
        right_side
            .iter_mut()
            .zip(entries.as_chunks().0)
            .for_each(|(part, &entries)| *part = entries.into());
        Some(())
    }
}
