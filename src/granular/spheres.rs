//! The particles' places and laws in the lanes' precision.
//!
//! A coordinate is the sum of two f32, so a difference keeps its precision however far from the origin
//! the particles are.

use super::contact::Grain;
use super::particles::Particle;
use crate::math::Vec3;
use crate::parallel::{Quad, Shared, WIDE};

pub(super) const COARSE: usize = 0;
pub(super) const FINE: usize = 3;
pub(super) const VELOCITY: usize = 6;
pub(super) const SPEED: usize = 9;
pub(super) const RADIUS: usize = 10;
pub(super) const COLUMNS: usize = 11;

#[derive(Clone, Copy, Default)]
pub(super) struct Sphere {
    /// With the radius last.
    pub coarse: Quad,
    pub fine: Quad,
    /// As [`Grain::quad`].
    pub grain: Quad,
}

#[derive(Default)]
pub(super) struct Spheres {
    /// For the search, which reads runs of particles. Each is longer than their list by a pack.
    pub columns: [Vec<f32>; COLUMNS],
    /// For the contacts, which pick them singly. The last is for idle lanes.
    pub list: Vec<Sphere>,
}

/// Lets several threads fill [`Spheres`].
pub(super) struct Writer<'a> {
    columns: [Shared<'a, f32>; COLUMNS],
    list: Shared<'a, Sphere>,
}

impl Spheres {
    pub fn resize(&mut self, count: usize) -> Writer<'_> {
        self.list.resize(count + 1, Sphere::default());
        self.list[count] = Sphere { coarse: [1.0; 4], ..Sphere::default() };
        self.columns.iter_mut().for_each(|column| column.resize(count + WIDE, 0.0));
        let columns = self.columns.each_mut().map(|column| Shared::new(column));
        Writer { columns, list: Shared::new(&mut self.list) }
    }
}

impl Writer<'_> {
    /// # Safety
    /// No other thread is setting the slots from `first` that `particles` take.
    pub unsafe fn set(
        &self,
        first: usize,
        particles: &[Particle],
        origin: &Vec3,
        grains: &[Grain],
    ) {
        let slots = first..first + particles.len();
        // SAFETY: the caller's promise.
        let (list, columns) = unsafe {
            (
                self.list.part(slots.clone()),
                self.columns.each_ref().map(|it| it.part(slots.clone())),
            )
        };
        for (index, (particle, sphere)) in particles.iter().zip(list).enumerate() {
            let (offset, velocity) = (particle.position - origin, particle.velocity.cast::<f32>());
            let (coarse, radius) = (offset.cast::<f32>(), particle.radius as f32);
            let fine = (offset - coarse.cast()).cast::<f32>();
            *sphere = Sphere {
                coarse: coarse.push(radius).into(),
                fine: fine.push(0.0).into(),
                grain: grains[particle.soil.slot()].quad(),
            };
            for axis in 0..3 {
                columns[COARSE + axis][index] = coarse[axis];
                columns[FINE + axis][index] = fine[axis];
                columns[VELOCITY + axis][index] = velocity[axis];
            }
            (columns[SPEED][index], columns[RADIUS][index]) = (velocity.norm(), radius);
        }
    }
}
