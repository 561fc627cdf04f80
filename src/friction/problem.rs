//! The discrete frictional contact problem: u = W r + q, with each contact on its law.

use super::law::Law;
use super::lu::Lu;
use crate::math::{Mat3, Vec3};

/// W, the Delassus operator.
pub(crate) trait Delassus {
    /// A contact's own block.
    fn diagonal(&self, contact: usize) -> Mat3;

    fn multiply(&self, reactions: &[Vec3], velocities: &mut [Vec3]);

    /// Replaces each reaction in turn, `count` times over, by what `relax` makes of its contact, it,
    /// and its part of W r.
    fn sweep(
        &self,
        reactions: &mut [Vec3],
        count: u32,
        relax: &mut dyn FnMut(usize, &Vec3, Vec3) -> Vec3,
    );

    /// About how many sweeps cost as much as [`Self::solve`].
    fn sweeps_for_a_solve(&self) -> u32 {
        10
    }

    /// Solves (A + B W) x = `right_side` in place, given each contact's block of A and of B. `None`
    /// if that is singular.
    fn solve(&self, blocks: &[[Mat3; 2]], right_side: &mut [Vec3], lu: &mut Lu) -> Option<()>;
}

#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub(super) delassus: &'a dyn Delassus,
    /// W's own blocks.
    pub(super) diagonal: &'a [Mat3],
    /// q.
    pub(super) free: &'a [Vec3],
    pub(super) laws: &'a [Law],
    /// Each contact's mobility times this is added to W's diagonal.
    pub(super) softening: f64,
}

impl Problem<'_> {
    /// The greatest of a contact's own entries of W, or 1 if it has none.
    #[inline]
    pub(super) fn mobility(&self, contact: usize) -> f64 {
        let own = self.diagonal[contact].diagonal().max();
        if own > 0.0 { own } else { 1.0 }
    }

    #[inline]
    pub(super) fn softness(&self, contact: usize) -> f64 {
        self.softening * self.mobility(contact)
    }

    /// The reaction that undoes a unit of a contact's velocity, or less.
    #[inline]
    pub(super) fn step_length(&self, contact: usize) -> f64 {
        1.0 / (self.mobility(contact) * (1.0 + self.softening))
    }

    pub(super) fn find_velocities(&self, reactions: &[Vec3], velocities: &mut [Vec3]) {
        self.delassus.multiply(reactions, velocities);
        for (contact, velocity) in velocities.iter_mut().enumerate() {
            *velocity += self.free[contact] + reactions[contact] * self.softness(contact);
        }
    }

    /// The standard residual, less its division by |q|: the size of r − P(r − û).
    pub(super) fn error(&self, reactions: &[Vec3], velocities: &[Vec3]) -> f64 {
        // Where r dwarfs û, their difference is r again, and would pass for a solution.
        let errors =
            self.laws.iter().zip(reactions).zip(velocities).map(|((law, reaction), velocity)| {
                let lost = velocity.abs().max().min(f64::EPSILON * reaction.abs().max());
                let is_finite = (reaction.sum() + velocity.sum()).is_finite();
                let error = (reaction - law.advance(reaction, velocity, 1.0)).norm_squared();
                if is_finite { error.max(lost * lost) } else { f64::INFINITY }
            });
        errors.fold(0.0, |sum, error| sum + error).sqrt()
    }
}

pub(super) fn norm(vectors: &[Vec3]) -> f64 {
    vectors.iter().map(Vec3::norm_squared).sum::<f64>().sqrt()
}
