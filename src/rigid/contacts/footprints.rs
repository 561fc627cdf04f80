//! What each shape presses on the ground with.

use super::Contacts;
use super::memory::Other;
use crate::id::Key;
use crate::math::Vec3;
use crate::solver::Problem;
use smallvec::SmallVec;

pub(crate) struct Footprint<'a> {
    pub body: Key,
    pub shape: usize,
    pub ground: Key,
    /// The contacts that bear.
    pub points: &'a [Vec3],
    /// The sum of their normal forces (N), and roughly their area (m²).
    pub force: f64,
    pub area: f64,
}

impl Contacts {
    /// Calls `found` for each shape that bore on a terrain in the step just solved.
    pub fn footprints(&self, problem: &Problem, mut found: impl FnMut(Footprint)) {
        let owner = |place: usize| match self.contacts.get(place)?.pair {
            super::Pair { body, shape, other: Other::Ground { ground, .. } } => {
                Some((body, shape, ground))
            }
            _ => None,
        };
        let (mut points, mut force, mut area) = (SmallVec::<[Vec3; 32]>::new(), 0.0, 0.0);
        // They are sorted, so those of one shape on one ground are together.
        for (place, (contact, posed)) in self.contacts.iter().zip(&self.posed).enumerate() {
            let Some(own @ (body, shape, ground)) = owner(place) else { continue };
            let normal = problem.rows_of(posed.block)[0].force;
            if normal > 0.0 {
                points.push(contact.touch.point);
                (force, area) = (force + normal, area + contact.area);
            }
            if owner(place + 1) != Some(own) && force > 0.0 {
                found(Footprint {
                    body,
                    shape: shape as usize,
                    ground,
                    points: &points,
                    force,
                    area,
                });
                points.clear();
                (force, area) = (0.0, 0.0);
            }
        }
    }
}
