//! The exact solution for one contact: it is open, it sticks, or it slides along one of the roots of a
//! trigonometric polynomial of the second degree.

use super::law::{Law, joined, tangential};
use crate::math::{Mat3, Vec2, Vec3};
use std::f64::consts::TAU;

/// Four roots at most lie among this many headings.
const HEADINGS: u32 = 256;

/// u = W r + q, for one contact.
pub(super) struct OneContact<'a> {
    pub delassus: &'a Mat3,
    /// Zero if there is none.
    pub inverse: &'a Mat3,
    pub free: Vec3,
}

impl OneContact<'_> {
    /// A law that is not Coulomb's is only relaxed from the `guess`, unless it sticks.
    #[inline]
    pub fn solve(&self, law: &Law, guess: &Vec3) -> Vec3 {
        if matches!(law, Law::Coulomb { .. }) && self.free.x >= 0.0 {
            return Vec3::zeros();
        }
        let stuck = -self.inverse * self.free;
        if *self.inverse != Mat3::zeros() && law.project(&stuck) == stuck {
            return stuck;
        }
        let slid = match *law {
            Law::Coulomb { friction } => self.slide(friction, guess, &stuck),
            _ => None,
        };
        slid.unwrap_or_else(|| self.relax(&law.as_disc(), *guess))
    }

    fn relax(&self, law: &Law, mut reaction: Vec3) -> Vec3 {
        let over = |mobility: f64| if mobility > 0.0 { 1.0 / mobility } else { 1.0 };
        let velocity = |reaction: &Vec3| self.delassus * reaction + self.free;
        let own = self.delassus.diagonal();
        let steps: &[Vec3] = match law {
            Law::Box(_) => &[0, 1, 2].map(|row| Vec3::ith(row, over(own[row]))),
            Law::Disc { .. } => &[
                Vec3::x() * over(own.x),
                joined(0.0, &Vec2::repeat(over(own.y.max(own.z) + self.delassus.m23.abs()))),
            ],
            _ => &[Vec3::repeat(over(self.delassus.abs().column_sum().max())); 3],
        };
        for lengths in steps {
            reaction = law.project(&(reaction - velocity(&reaction).component_mul(lengths)));
        }
        reaction
    }

    /// For a reaction on the cone against `heading` that leaves no normal velocity: its normal part's
    /// divisor, and the slip times that. Both are linear in `ray`, which is (1, −μ · heading).
    fn slip(&self, ray: &Vec3) -> (f64, Vec2) {
        let motion = self.delassus * ray;
        (motion.x, tangential(&self.free) * motion.x - tangential(&motion) * self.free.x)
    }

    fn slide(&self, friction: f64, guess: &Vec3, stuck: &Vec3) -> Option<Vec3> {
        let ray = |heading: &Vec2| joined(1.0, &(heading * -friction));
        let admit = |heading: Vec2| {
            let (divisor, slip) = self.slip(&ray(&heading));
            (divisor > 0.0 && (friction == 0.0 || slip.dot(&heading) >= 0.0))
                .then(|| ray(&heading) * (-self.free.x / divisor))
        };
        let against = |reaction: &Vec3| (-tangential(reaction)).try_normalize(0.0);
        let mut heading = against(guess).or_else(|| against(stuck)).unwrap_or_else(Vec2::x);
        // Newton's method from the last heading nearly always finds it.
        for _ in 0..8 {
            let (slip, across) = (self.slip(&ray(&heading)).1, Vec2::new(-heading.y, heading.x));
            let turning = self.slip(&joined(0.0, &(across * -friction))).1;
            let turn = across.dot(&slip) / (heading.dot(&slip) - across.dot(&turning));
            heading = (heading + across * turn).normalize();
            if turn.abs() < 1e-8 || friction == 0.0 {
                match admit(if friction == 0.0 { across } else { heading }) {
                    None => break,
                    found => return found,
                }
            }
        }
        let heading = |angle: f64| Vec2::new(angle.cos(), angle.sin());
        let is_left = |angle: f64| heading(angle).perp(&self.slip(&ray(&heading(angle))).1) > 0.0;
        (0..HEADINGS).find_map(|at| {
            let mut bracket = [at, at + 1].map(|at| TAU * f64::from(at) / f64::from(HEADINGS));
            let first = is_left(bracket[0]);
            (first != is_left(bracket[1])).then_some(())?;
            for _ in 0..50 {
                let middle = (bracket[0] + bracket[1]) / 2.0;
                bracket[usize::from(is_left(middle) != first)] = middle;
            }
            admit(heading(bracket[0]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn random_contacts_are_solved_to_rounding() {
        let mut random = Random::new(3);
        for case in 0..20_000 {
            let root = Mat3::from_fn(|_, _| random.between(-1.0, 1.0));
            let delassus = root * root.transpose() + Mat3::identity() * 0.01;
            let [free, guess] = [(); 2].map(|()| Vec3::from_fn(|_, _| random.between(-1.0, 1.0)));
            let law = Law::Coulomb { friction: f64::from(case % 20) / 10.0 };
            let reaction =
                OneContact { delassus: &delassus, inverse: &delassus.try_inverse().unwrap(), free }
                    .solve(&law, &guess);
            let error =
                (reaction - law.advance(&reaction, &(delassus * reaction + free), 1.0)).norm();
            assert!(error < 1e-10 * (1.0 + reaction.norm()), "case {case}: {error}");
        }
    }
}
