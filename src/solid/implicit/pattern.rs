//! Which particles each block reads, and with what weights.

use super::Implicit;
use super::cells::{Term, coupling};
use super::operator::{Operator, RADIUS};
use super::stencils::Sums;
use super::ties::Tie;
use crate::math::{Mat3, Vec3};
use crate::parallel::LANES;
use crate::solid::Solid;
use crate::solid::def::Stabilisation;
use crate::solid::lattice::Place;
use crate::solid::material::Cell;
use crate::solid::tensor::to_mat3;

impl Solid {
    pub(super) fn find_pattern(&mut self) {
        let mut own = std::mem::take(&mut self.work.implicit);
        self.number_particles(&mut own);
        let (mut operator, mut terms) = (Operator::new(self.scheme.operator), Vec::new());
        own.gradients.clear();
        for &place in &own.places {
            operator.stencil(&self.lattice, place, &mut terms);
            let number = |other: Place| own.numbers[self.lattice.slot(other)];
            let moving =
                terms.iter().filter_map(|&(other, weight)| Some((number(other)? as usize, weight)));
            let mut moving: Vec<_> = moving.collect();
            moving.sort_unstable_by_key(|term| term.0);
            own.gradients.push(moving);
        }
        own.gradients.finish();
        if self.scheme.stabilisation == Stabilisation::Bonds {
            self.find_bonds(&mut own);
        }
        self.work.implicit = own;
        self.find_divergences();
        self.work.implicit.find_pairs();
    }

    /// Neighbours along the shortest axis share a node, which adds the least to the factor.
    fn number_particles(&self, own: &mut Implicit) {
        let order = self.numbering();
        own.places.clear();
        own.places.extend(self.awake_places());
        own.places.sort_unstable_by_key(order);
        own.movers.clear();
        own.numbers.clear();
        own.numbers.resize(self.lattice.packs() * LANES, None);
        let mut single = None;
        for place in &own.places {
            let (slot, [a, b, _]) = (self.lattice.slot(*place), order(place));
            if self.work.activity.freedoms.vector(slot) != Vec3::zeros() {
                let shares = single == Some([a, b]);
                single = (!shares).then_some([a, b]);
                own.numbers[slot] = Some(own.movers.len() as u32);
                own.movers.push((slot, shares));
            }
        }
    }

    /// What the awake places are sorted by.
    fn numbering(&self) -> impl Fn(&Place) -> Place + Copy + use<> {
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| std::cmp::Reverse(self.lattice.axes[axis].count));
        move |place| axes.map(|axis| place[axis])
    }

    fn cell_number(&self, own: &Implicit, place: Place) -> Option<usize> {
        own.places.binary_search_by_key(&self.numbering()(&place), self.numbering()).ok()
    }

    fn find_bonds(&self, own: &mut Implicit) {
        let mut sums = Sums::<f64>::default();
        own.bonds.clear();
        own.bond_places.clear();
        for (index, axis) in
            (0..own.places.len()).flat_map(|index| [0, 1, 2].map(|axis| (index, axis)))
        {
            let (place, along) = (own.places[index], &self.lattice.axes[axis]);
            let mut next = place;
            next[axis] += 1;
            let Some(other) = self.cell_number(own, next) else { continue };
            for (end, cell, sign) in [(place, index, -1.0), (next, other, 1.0)] {
                if let Some(number) = own.numbers[self.lattice.slot(end)] {
                    *sums.at(number as usize) += sign / along.pitch;
                }
                for (particle, weight) in own.gradients.of(cell) {
                    *sums.at(*particle) -= weight[axis] / 2.0;
                }
            }
            own.bonds.stencils.push(sums.drain().filter(|term| term.1.abs() * along.pitch > 1e-12));
            let volume = self.lattice.volume(place) / along.share(place[axis]);
            own.bonds.ties.push(Tie::new(
                Some([index, other]),
                volume,
                self.levels[place[2]].shear,
            ));
            own.bond_places.push((self.lattice.slot(place), axis));
        }
        own.bonds.stencils.finish();
    }

    /// Eq 29 and 31 of the paper, at the present shape. In ground, weight is part of the balance.
    pub(super) fn find_divergences(&mut self) {
        let Stabilisation::StressDivergence(factor @ f64::MIN_POSITIVE..) =
            self.scheme.stabilisation
        else {
            return;
        };
        let mut own = std::mem::take(&mut self.work.implicit);
        let (mut operator, mut terms) = (Operator::new(self.scheme.operator), Vec::new());
        let cell_at =
            |place: Place| Cell::from_parts(self.particles.cells.get(self.lattice.slot(place)));
        own.divergences.clear();
        for index in 0..own.places.len() {
            let (place, material) = (own.places[index], &self.levels[own.places[index][2]]);
            let modulus = material.youngs_modulus();
            let scale = RADIUS * self.spacing / modulus;
            let inverse = to_mat3(&material.frame(&cell_at(place).deformation).inverse);
            let mut divergence = self.gravity * material.density * f64::from(self.is_ground());
            operator.stencil(&self.lattice, place, &mut terms);
            for &(other, weight) in &terms {
                let (cell, theirs, weight) =
                    (cell_at(other), &self.levels[other[2]], inverse.tr_mul(&weight));
                divergence += to_mat3(&theirs.stress(&cell.elastic).matrix()) * weight;
                let inverse = to_mat3(&theirs.frame(&cell.deformation).inverse);
                let Some(number) = self.cell_number(&own, other) else { continue };
                for (particle, inner) in own.gradients.of(number) {
                    let level = Mat3::identity();
                    let [outer, inner] = [weight * scale, inverse.tr_mul(inner)]
                        .map(|weight| Term::new(weight, &level));
                    let part = coupling([theirs.lame, theirs.shear], [&outer, &inner], &level);
                    *own.sums.at(*particle) += if theirs.is_additive {
                        part * to_mat3(&cell.deformation).transpose()
                    } else {
                        part
                    };
                }
            }
            own.divergences.stencils.push(own.sums.drain());
            let mut tie = Tie::new(None, self.lattice.volume(place), factor * modulus);
            tie.start = divergence * scale * tie.modulus;
            own.divergences.ties.push(tie);
        }
        own.divergences.stencils.finish();
        self.work.implicit = own;
    }
}

impl Implicit {
    /// Keeps one pair of movers for each pair of nodes.
    fn find_pairs(&mut self) {
        let mut seen = Sums::<()>::default();
        let first = |mover: usize| mover - usize::from(self.movers[mover].1);
        self.pairs.clear();
        for particle in 0..self.movers.len() {
            let mut see = |other: usize| *seen.at(first(other));
            for (block, _) in self.gradients.using(particle) {
                self.gradients.of(block).iter().for_each(|term| see(term.0));
            }
            for (block, _) in self.bonds.stencils.using(particle) {
                self.bonds.stencils.of(block).iter().for_each(|term| see(term.0));
            }
            for (block, _) in self.divergences.stencils.using(particle) {
                self.divergences.stencils.of(block).iter().for_each(|term| see(term.0));
            }
            if self.movers.get(particle + 1).is_none_or(|next| !next.1) {
                let own = first(particle);
                self.pairs
                    .extend(seen.drain().filter(|other| other.0 > own).map(|other| [own, other.0]));
            }
        }
    }
}
