//! The global form: M v = H r + f and u = Hᵀ v + w, for bodies of up to six freedoms.
//!
//! W is never formed. Where bodies have many contacts each, it is dense and singular, while a
//! matrix over their velocities is small.

use super::lu::Lu;
use super::problem::Delassus;
use super::reduced::Reduced;
use crate::math::{Mat3, Vec3};
use nalgebra::{Matrix6, Matrix6x3, Vector6};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// One body's part in a contact.
pub(crate) struct Side {
    pub body: usize,
    /// Of H.
    pub jacobian: Matrix6x3<f64>,
    /// Of M⁻¹ H.
    pub response: Matrix6x3<f64>,
}

pub(crate) struct Contact {
    pub sides: SmallVec<[Side; 2]>,
    /// Added to W's diagonal. It is positive.
    pub compliance: Vec3,
}

impl Contact {
    #[inline]
    fn push(&self, reaction: &Vec3, motion: &mut [Vector6<f64>]) {
        self.sides.iter().for_each(|side| motion[side.body] += side.response * reaction);
    }

    #[inline]
    fn rate(&self, motion: &[Vector6<f64>]) -> Vec3 {
        self.sides.iter().map(|side| side.jacobian.tr_mul(&motion[side.body])).sum()
    }

    fn pairs(&self) -> impl Iterator<Item = [&Side; 2]> {
        self.sides.iter().flat_map(|first| self.sides.iter().map(move |second| [first, second]))
    }
}

pub(crate) struct Global {
    pub bodies: usize,
    pub contacts: Vec<Contact>,
}

impl Global {
    /// M⁻¹ H r.
    fn motion(&self, reactions: &[Vec3]) -> Vec<Vector6<f64>> {
        let mut motion = vec![Vector6::zeros(); self.bodies];
        self.contacts
            .iter()
            .zip(reactions)
            .for_each(|(contact, reaction)| contact.push(reaction, &mut motion));
        motion
    }

    /// The contacts of each body, with its side of them.
    fn by_body(&self) -> Vec<Vec<(usize, &Side)>> {
        let mut touching = vec![Vec::new(); self.bodies];
        for (at, contact) in self.contacts.iter().enumerate() {
            contact.sides.iter().for_each(|side| touching[side.body].push((at, side)));
        }
        touching
    }

    /// No more blocks than this are in its reduced form.
    pub fn reduced_size(&self) -> usize {
        self.by_body().iter().map(|contacts| contacts.len().pow(2)).sum::<usize>()
            + self.contacts.len()
    }

    pub fn reduced(&self) -> Reduced {
        let touching = self.by_body();
        let row = |(at, contact): (usize, &Contact)| {
            let mut blocks = BTreeMap::from([(at, Mat3::from_diagonal(&contact.compliance))]);
            for side in &contact.sides {
                for (other, theirs) in &touching[side.body] {
                    *blocks.entry(*other).or_default() += side.jacobian.tr_mul(&theirs.response);
                }
            }
            blocks.into_iter().collect()
        };
        Reduced(self.contacts.iter().enumerate().map(row).collect())
    }
}

impl Delassus for Global {
    fn diagonal(&self, contact: usize) -> Mat3 {
        let Contact { sides, compliance } = &self.contacts[contact];
        sides.iter().map(|side| side.jacobian.tr_mul(&side.response)).sum::<Mat3>()
            + Mat3::from_diagonal(compliance)
    }

    fn multiply(&self, reactions: &[Vec3], velocities: &mut [Vec3]) {
        let motion = self.motion(reactions);
        for ((velocity, contact), reaction) in
            velocities.iter_mut().zip(&self.contacts).zip(reactions)
        {
            *velocity = contact.rate(&motion) + contact.compliance.component_mul(reaction);
        }
    }

    fn sweep(
        &self,
        reactions: &mut [Vec3],
        count: u32,
        relax: &mut dyn FnMut(usize, &Vec3, Vec3) -> Vec3,
    ) {
        let mut motion = self.motion(reactions);
        for (at, contact) in (0..count).flat_map(|_| self.contacts.iter().enumerate()) {
            let old = reactions[at];
            reactions[at] =
                relax(at, &old, contact.rate(&motion) + contact.compliance.component_mul(&old));
            contact.push(&(reactions[at] - old), &mut motion);
        }
    }

    /// Each contact's x is eliminated, which leaves a system for the motion that x gives.
    fn solve(&self, blocks: &[[Mat3; 2]], right_side: &mut [Vec3], lu: &mut Lu) -> Option<()> {
        lu.clear::<6>(
            self.bodies,
            self.contacts.iter().flat_map(Contact::pairs).map(|pair| pair.map(|side| side.body)),
        )?;
        (0..self.bodies).for_each(|body| lu.add([body; 2], &Matrix6::identity()));
        let mut stiffnesses = Vec::with_capacity(blocks.len());
        for ((contact, [own, coupled]), part) in
            self.contacts.iter().zip(blocks).zip(&mut *right_side)
        {
            let inverse =
                (own + coupled * Mat3::from_diagonal(&contact.compliance)).try_inverse()?;
            let stiffness = inverse * coupled;
            for [first, second] in contact.pairs().filter(|_| stiffness != Mat3::zeros()) {
                lu.add(
                    [first.body, second.body],
                    &(first.response * stiffness * second.jacobian.transpose()),
                );
            }
            *part = inverse * *part;
            stiffnesses.push(stiffness);
        }
        let mut entries: Vec<_> = self.motion(right_side).iter().flatten().copied().collect();
        lu.solve(&mut entries)?;
        let motion: Vec<Vector6<f64>> =
            entries.as_chunks().0.iter().map(|&entries| entries.into()).collect();
        for ((part, contact), stiffness) in
            right_side.iter_mut().zip(&self.contacts).zip(stiffnesses)
        {
            *part -= stiffness * contact.rate(&motion);
        }
        Some(())
    }
}
