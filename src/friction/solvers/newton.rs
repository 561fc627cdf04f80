//! What the semismooth Newton methods share: the step, and the search along it.

use crate::friction::law::{Law, Linearised};
use crate::friction::search::{Patience, Search};
use crate::math::Vec3;

/// Of a contact's law, reaction, velocity and step length.
pub(super) type Equation<'a> = &'a dyn Fn(&Law, &Vec3, &Vec3, f64) -> Linearised;

/// A step must get beneath the worst merit of this many before it. The merit has kinks, and a strict
/// descent would creep along them.
const MEMORY: usize = 4;
const HALVINGS: i32 = 12;
/// W is singular wherever contacts are redundant, so the matrix, and it alone, is softened by this.
const LEAST_SOFTENING: f64 = 1e-10;

pub(super) fn solve(search: &mut Search, equation: Equation) {
    let (mut merits, mut patience) = (Vec::new(), Patience::new(50));
    while patience.lasts(search) && step(search, equation, &mut merits).is_some() {}
}

/// Adds the merit that it starts from to `merits`. Returns the one that it ends at, or `None` if it is stuck.
pub(super) fn step(search: &mut Search, equation: Equation, merits: &mut Vec<f64>) -> Option<f64> {
    let Search { problem, reactions, velocities, lu, iterations, .. } = search;
    let at = |contact: usize, reaction: Vec3, velocity: Vec3| {
        equation(&problem.laws[contact], &reaction, &velocity, problem.step_length(contact))
    };
    let count = reactions.len();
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
    *iterations += 1;
    merits.push(merit);
    problem.delassus.solve(&blocks, &mut step, lu)?;
    let mut motion = step.clone();
    problem.delassus.multiply(&step, &mut motion);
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
    let mut trials = (0..=HALVINGS)
        .map(|halvings| 0.5f64.powi(halvings))
        .map(|length| (length, merit_at(length)));
    let (length, merit) = trials.find(|(length, merit)| *merit < (1.0 - 1e-4 * length) * worst)?;
    reactions.iter_mut().zip(&step).for_each(|(reaction, step)| *reaction += step * length);
    search.judge(0);
    Some(merit)
}
