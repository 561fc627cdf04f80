//! What a block's particles do to the obstacles that they touch.

use super::Obstacle;
use super::batches::Batches;
use super::block::WallTouch;
use crate::math::{Load, Vec3};

/// An obstacle, and what this block has of it.
struct Share {
    obstacle: usize,
    center: Vec3,
    contacts: u32,
    /// In the present substep.
    impulse: Load,
}

/// A wall's contact, as one obstacle feels it.
struct Term {
    wall: u32,
    share: u32,
    sign: f64,
}

#[derive(Default)]
pub(super) struct Reactions {
    shares: Vec<Share>,
    terms: Vec<Term>,
}

impl Reactions {
    /// Also counts the contacts in each obstacle.
    pub fn list(&mut self, walls: &[WallTouch], obstacles: &mut [Obstacle]) {
        self.shares.clear();
        self.terms.clear();
        for (wall, touch) in (0..).zip(walls) {
            for (obstacle, sign) in [(touch.wall.obstacle, -1.0), (touch.wall.pusher, 1.0)] {
                let Some(obstacle) = obstacle else { continue };
                let known = self.shares.iter().rposition(|share| share.obstacle == obstacle);
                let share = known.unwrap_or_else(|| {
                    let (center, impulse) = (obstacles[obstacle].center, Load::default());
                    self.shares.push(Share { obstacle, center, contacts: 0, impulse });
                    self.shares.len() - 1
                });
                self.shares[share].contacts += u32::from(sign < 0.0);
                self.terms.push(Term { wall, share: share as u32, sign });
            }
        }
        self.shares.iter().for_each(|share| obstacles[share.obstacle].contacts += share.contacts);
    }

    /// Sums the impulses of the present substep.
    pub fn sum(&mut self, walls: &[WallTouch], batches: &Batches) {
        self.shares.iter_mut().for_each(|share| share.impulse = Load::default());
        for &Term { wall, share, sign } in &self.terms {
            let (touch, share) = (&walls[wall as usize], &mut self.shares[share as usize]);
            let [normal, sx, sy, sz, rx, ry, rz] =
                batches.impulses(wall as usize).map(|impulse| f64::from(impulse) * sign);
            let force = touch.wall.normal * normal + Vec3::new(sx, sy, sz);
            share.impulse.add_at(force, &(touch.point - share.center));
            share.impulse.torque += Vec3::new(rx, ry, rz);
        }
    }

    pub fn add_to(&self, obstacles: &mut [Obstacle]) {
        for Share { obstacle, impulse, .. } in &self.shares {
            obstacles[*obstacle].pending.force += impulse.force;
            obstacles[*obstacle].pending.torque += impulse.torque;
        }
    }
}
