//! What the semismooth Newton methods share: the step, and the search along it.

use crate::friction::law::{Law, Linearised};
use crate::friction::search::{Patience, Search};
use crate::math::Vec3;

/// Of a contact's law, reaction, velocity and step length.
pub(super) type Equation = fn(&Law, &Vec3, &Vec3, f64) -> Linearised;

/// A step must get beneath the worst merit of this many before it. The merit has kinks, and a strict
/// descent would creep along them.
const MEMORY: usize = 4;
const HALVINGS: i32 = 12;
/// W is singular wherever contacts are redundant, so the matrix, and it alone, is softened by this.
const LEAST_SOFTENING: f64 = 1e-10;

pub(super) fn solve(search: &mut Search, equation: Equation) {
    let (problem, count) = (search.problem, search.reactions.len());
    let (mut merits, mut patience) = (Vec::new(), Patience::new(50));
    let mut motion = vec![Vec3::zeros(); count];
    while patience.lasts(search) {
        let Search { reactions, velocities, lu, .. } = search;
        let at = |contact: usize, reaction: Vec3, velocity: Vec3| {
            equation(&problem.laws[contact], &reaction, &velocity, problem.step_length(contact))
        };
        let (mut step, mut blocks, mut merit) =
            (Vec::with_capacity(count), Vec::with_capacity(count), 0.0);
        for contact in 0..count {
            let Linearised { value, by_reaction, by_velocity } =
                at(contact, reactions[contact], velocities[contact]);
            let softness = problem.softening.max(LEAST_SOFTENING) * problem.mobility(contact);
            merit += value.norm_squared() * problem.mobility(contact);
            step.push(-value);
            blocks.push([by_reaction + by_velocity * softness, by_velocity]);
        }
        if problem.delassus.solve(&blocks, &mut step, lu).is_none() {
            return search.judge(1);
        }
        problem.delassus.multiply(&step, &mut motion);
        merits.push(merit);
        let worst = merits.iter().rev().take(MEMORY).fold(0.0, |worst, merit| merit.max(worst));
        let merit_at = |length: f64| -> f64 {
            let part = |contact: usize| {
                let change = motion[contact] + step[contact] * problem.softness(contact);
                let value = at(
                    contact,
                    reactions[contact] + step[contact] * length,
                    velocities[contact] + change * length,
                )
                .value;
                value.norm_squared() * problem.mobility(contact)
            };
            (0..count).map(part).sum()
        };
        let mut lengths = (0..=HALVINGS).map(|halvings| 0.5f64.powi(halvings));
        let Some(length) = lengths.find(|&length| merit_at(length) < (1.0 - 1e-4 * length) * worst)
        else {
            return search.judge(1);
        };
        reactions.iter_mut().zip(&step).for_each(|(reaction, step)| *reaction += step * length);
        search.judge(1);
    }
}
