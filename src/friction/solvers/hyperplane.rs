//! Hyperplane projection (Solodov and Svaiter 1999): a trial step gives a plane that parts the
//! reactions from all solutions, and they are projected onto it and then onto their laws.

use super::projection::Trial;
use crate::friction::search::Search;

pub(in crate::friction) fn solve(search: &mut Search) {
    let (mut trial, problem) = (Trial::new(search), search.problem);
    while !search.is_over() {
        trial.take(search);
        // The plane's normal is the trial's velocity plus the normal of the law's set there. Without
        // that part, open contacts would shorten every step.
        let (mut distance, mut size) = (0.0, f64::MIN_POSITIVE);
        for (contact, law) in problem.laws.iter().enumerate() {
            let (length, step) = (
                trial.share * problem.step_length(contact),
                search.reactions[contact] - trial.reactions[contact],
            );
            let normal = step / length + law.modified(&trial.velocities[contact])
                - law.modified(&search.velocities[contact]);
            distance += normal.dot(&step);
            size += normal.norm_squared() * length;
            trial.velocities[contact] = normal * length;
        }
        for ((reaction, law), way) in
            search.reactions.iter_mut().zip(problem.laws).zip(&trial.velocities)
        {
            *reaction = law.project(&(*reaction - way * (distance / size)));
        }
        search.judge(1);
    }
}
