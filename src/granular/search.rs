//! Finding the particles' contacts.

use super::Failure;
use super::batches::Link;
use super::block::{Block, WallTouch, all, each};
use super::contact::{Boundaries, Grain};
use super::grid::Grid;
use super::pairs::PairSearch;
use super::particles::Particles;
use super::spheres::Spheres;
use crate::collision::FORESIGHT;
use crate::parallel::dispatch;

/// How a step's work is run.
#[derive(Clone, Copy)]
pub(super) struct Means {
    pub simd: bool,
    pub threaded: bool,
}

#[derive(Default)]
pub(super) struct Search {
    pub spheres: Spheres,
    pub blocks: Vec<Block>,
    /// Those that fewer particles left unused, with their buffers.
    spare: Vec<Block>,
    grid: Grid,
    /// Whether it has ever looked less than a step ahead.
    pub has_narrowed: bool,
}

impl Search {
    /// Sorts `particles`, of which there are some, and finds what they may touch within `step`.
    pub fn find(
        &mut self,
        particles: &mut Particles,
        grains: &[Grain],
        boundaries: &impl Boundaries,
        step: f64,
        Means { simd, threaded }: Means,
    ) -> Result<(), Failure> {
        self.clear();
        let Self { spheres, blocks, spare, grid, has_narrowed } = self;
        grid.sort(particles);
        if grid.is_crowded() {
            return Err(Failure::Unlike);
        }
        blocks
            .extend(grid.blocks().map(|slots| Block { slots, ..spare.pop().unwrap_or_default() }));
        let (particles, grid, writer) = (&*particles, &*grid, spheres.resize(particles.len()));
        each(blocks, threaded, all, |Block { slots, .. }| {
            // SAFETY: blocks share no slots.
            unsafe { writer.set(slots.start, &particles[slots.clone()], &grid.origin, grains) };
        });
        for share in FORESIGHT {
            each(blocks, threaded, all, |block| {
                let (most, slots, found) =
                    (block.most_pairs(), block.slots.clone(), &mut block.neighbours);
                dispatch(
                    simd,
                    PairSearch { grid, spheres, slots, step: share * step, most, found },
                );
                block.list_contacts(particles, grains, boundaries, step);
            });
            if !blocks.iter().any(Block::is_crowded) {
                *has_narrowed |= share < 1.0;
                return Ok(());
            }
        }
        Err(Failure::Crowded)
    }

    pub fn clear(&mut self) {
        self.spare.extend(self.blocks.drain(..).rev());
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Link> {
        self.blocks.iter().flat_map(|block| &block.pairs)
    }

    pub fn walls(&self) -> impl Iterator<Item = &WallTouch> {
        self.blocks.iter().flat_map(|block| &block.walls)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::granular::{Particle, Wall};
    use crate::id::Key;
    use crate::math::{Random, Vec3};

    impl Boundaries for () {
        fn touch(&self, _: &Particle, _: &Grain, _: f64, _: &mut impl FnMut(Wall)) {}
    }

    #[test]
    fn the_pairs_are_those_of_trying_all_and_blocks_reach_only_their_neighbours() {
        let mut random = Random::new(1);
        for (size, simd) in
            [([1.5, 1.5, 1.5], true), ([0.3, 9.0, 0.3], false), ([1.0, 0.1, 30.0], true)]
        {
            let mut particles = Particles::default();
            for index in 0..3000 {
                let far =
                    Vec3::ith(Vec3::from(size).imax(), if index % 10 == 1 { 5e6 } else { 0.0 });
                let at = Vec3::from(size).map(|side| random.between(0.0, side)) + far;
                particles.add(Particle::new(at, random.between(0.01, 0.05), 1e3, Key::FIRST));
            }
            let mut search = Search::default();
            search
                .find(
                    &mut particles,
                    &[Grain::default()],
                    &(),
                    0.01,
                    Means { simd, threaded: false },
                )
                .unwrap();
            let is_near = |&[a, b]: &[u32; 2]| {
                let (a, b) = (&particles[a as usize], &particles[b as usize]);
                (a.position - b.position).norm()
                    < a.radius + b.radius + 0.1 * a.radius.min(b.radius)
            };
            let every = (0..3000).flat_map(|a| (a + 1..3000).map(move |b| [a, b]));
            assert!(search.pairs().map(|link| link.slots).eq(every.filter(is_near)));
            assert!(search.blocks.len() > 3);
            for [block, next] in search.blocks.array_windows() {
                assert!(block.pairs.iter().all(|link| (link.slots[1] as usize) < next.slots.end));
            }
        }
    }
}
