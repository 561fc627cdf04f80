//! Where the particles were.

use super::bytes::{Bytes, quantise};
use super::reel::{Frame, Reel};
use super::{Stream, from_origin};
use gault::World;

const MEMORY: usize = 96 << 20;
/// In one frame.
const MAX_PARTICLES: usize = 100_000;
const QUANTA_PER_RADIUS: f64 = 24.0;

struct Particle {
    /// The low half of its id, which tells apart all that live at one time.
    id: u32,
    /// Its centre from the origin, and its radius.
    ball: [f32; 4],
}

/// In order of id.
impl Frame for Vec<Particle> {
    fn size(&self) -> usize {
        self.capacity() * size_of::<Particle>()
    }
}

pub struct Particles {
    origin: [f64; 3],
    /// The most that one shown particle has stood for.
    sparsest: usize,
    reel: Reel<Vec<Particle>>,
}

impl Particles {
    pub fn new(origin: [f64; 3]) -> Self {
        Self { origin, sparsest: 1, reel: Reel::new(MEMORY) }
    }

    pub fn record(&mut self, world: &World, time: f64) {
        let one_in = world.particles().len().div_ceil(MAX_PARTICLES).next_power_of_two();
        self.sparsest = self.sparsest.max(one_in);
        // Fibonacci hashing, since every nth id of a lattice would leave stripes.
        let is_shown = |id: u64| id.wrapping_mul(0x9E37_79B9_7F4A_7C15) <= u64::MAX / one_in as u64;
        let shown = world.particles().filter(|particle| is_shown(particle.id)).map(|particle| {
            let [x, y, z] = from_origin(particle.position, self.origin);
            Particle {
                id: particle.id as u32,
                ball: [x, y, z, particle.radius].map(|it| it as f32),
            }
        });
        let mut frame: Vec<_> = shown.collect();
        frame.shrink_to_fit();
        frame.sort_unstable_by_key(|particle| particle.id);
        self.reel.push(time, frame);
    }

    pub fn note(&self) -> Option<String> {
        let one_in = self.sparsest;
        (one_in > 1).then(|| format!("The replay shows as few as one particle in {one_in}."))
    }

    fn quantum(&self) -> f64 {
        let particles = || self.reel.frames().iter().flat_map(|(_, frame)| frame);
        let radii: f64 = particles().map(|particle| f64::from(particle.ball[3])).sum();
        (radii / particles().count().max(1) as f64 / QUANTA_PER_RADIUS).max(1e-9)
    }
}

impl Stream for Particles {
    /// A particle differs from itself in the frame before or, if it is new, from the one before it.
    fn encode(&self) -> Bytes {
        let (mut bytes, quantum) = (Bytes::default(), self.quantum());
        bytes.double(quantum);
        bytes.count(self.reel.frames().len());
        let mut earlier: &[Particle] = &[];
        for (time, frame) in self.reel.frames() {
            bytes.double(*time);
            bytes.count(frame.len());
            bytes.differences(frame.iter().map(|particle| particle.id.into()));
            let reference = |(index, particle): (usize, &Particle)| {
                let same = earlier.binary_search_by_key(&particle.id, |it| it.id).ok();
                let reference = same.map(|at| &earlier[at]).or_else(|| frame[..index].last());
                reference.map_or([0.0; 4], |reference| reference.ball)
            };
            let references: Vec<_> = frame.iter().enumerate().map(reference).collect();
            for part in 0..4 {
                let quanta = |ball: &[f32; 4]| quantise(ball[part].into(), quantum);
                for (particle, reference) in frame.iter().zip(&references) {
                    bytes.integer(quanta(&particle.ball) - quanta(reference));
                }
            }
            earlier = frame;
        }
        bytes
    }

    fn thin(&mut self) -> bool {
        self.reel.halve()
    }
}
