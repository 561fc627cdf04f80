//! The Jacobians of constraint blocks over particles, and the sum of their products.

use crate::math::{Mat3, Vec3};

/// For each block, the particles that it reads and their weights.
#[derive(Default)]
pub(super) struct Stencils<W> {
    ends: Vec<usize>,
    pub terms: Vec<(usize, W)>,
    /// Each term's particle, block and own index, sorted.
    uses: Vec<[u32; 3]>,
}

impl<W> Stencils<W> {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.terms.clear();
        self.uses.clear();
    }

    pub fn push(&mut self, terms: impl IntoIterator<Item = (usize, W)>) {
        for term in terms {
            self.uses.push([term.0, self.ends.len(), self.terms.len()].map(|index| index as u32));
            self.terms.push(term);
        }
        self.ends.push(self.terms.len());
    }

    pub fn finish(&mut self) {
        self.uses.sort_unstable();
    }

    pub fn span(&self, block: usize) -> std::ops::Range<usize> {
        block.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[block]
    }

    pub fn of(&self, block: usize) -> &[(usize, W)] {
        &self.terms[self.span(block)]
    }

    /// The blocks that read `particle`, each with the index of that term.
    pub fn using(&self, particle: usize) -> impl Iterator<Item = (usize, usize)> {
        let first = self.uses.partition_point(|[other, ..]| (*other as usize) < particle);
        let own =
            self.uses[first..].iter().take_while(move |[other, ..]| *other as usize == particle);
        own.map(|[_, block, term]| (*block as usize, *term as usize))
    }
}

/// How a block of three rows depends on a particle's velocity.
pub(super) trait Weight: Copy + Default {
    fn times(&self, velocity: &Vec3) -> Vec3;
    fn transposed_times(&self, force: &Vec3) -> Vec3;
    /// Adds `factor · selfᵀ · other`.
    fn add_product(&self, other: &Self, factor: f64, sum: &mut Mat3);
}

impl Weight for f64 {
    fn times(&self, velocity: &Vec3) -> Vec3 {
        velocity * *self
    }

    fn transposed_times(&self, force: &Vec3) -> Vec3 {
        force * *self
    }

    fn add_product(&self, other: &Self, factor: f64, sum: &mut Mat3) {
        (0..3).for_each(|axis| sum[(axis, axis)] += self * other * factor);
    }
}

impl Weight for Mat3 {
    fn times(&self, velocity: &Vec3) -> Vec3 {
        self * velocity
    }

    fn transposed_times(&self, force: &Vec3) -> Vec3 {
        self.tr_mul(force)
    }

    fn add_product(&self, other: &Self, factor: f64, sum: &mut Mat3) {
        *sum += self.tr_mul(other) * factor;
    }
}

/// Sums by particle, of which few are in use at a time.
#[derive(Default)]
pub(super) struct Sums<W> {
    values: Vec<Option<W>>,
    used: Vec<usize>,
}

impl<W: Default + Clone> Sums<W> {
    #[inline]
    pub fn at(&mut self, particle: usize) -> &mut W {
        if particle >= self.values.len() {
            self.values.resize(particle + 1, None);
        }
        self.values[particle].get_or_insert_with(|| {
            self.used.push(particle);
            W::default()
        })
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (usize, W)> {
        self.used.sort_unstable();
        self.used.drain(..).filter_map(|particle| Some((particle, self.values[particle].take()?)))
    }
}
