//! What each particle lies on, through all those that it touches.

use super::Particles;
use super::block::Block;
use super::search::Search;

/// Particles touch across a gap of this share of the radius.
const TOUCHING: f32 = 0.1;

fn is_touching(block: &Block, trace: u32) -> bool {
    let (_, [.., gap]) = block.traces[trace as usize];
    gap < TOUCHING
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Support {
    Air,
    /// One obstacle alone.
    Body(usize),
    /// Several, of which this one is touched lowest.
    Bodies(usize),
    /// The ground, or a tool that is digging it.
    Ground,
}

/// The particles' heaps, as a forest.
#[derive(Default)]
pub(super) struct Supports {
    parents: Vec<u32>,
    /// By root, with the height of the lowest contact.
    found: Vec<(Support, f64)>,
}

impl Supports {
    fn root(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] as usize != slot {
            self.parents[slot] = self.parents[self.parents[slot] as usize];
            slot = self.parents[slot] as usize;
        }
        slot
    }

    /// By particle, from the contacts of the step that `particles` have just been through.
    pub fn find(
        &mut self,
        search: &Search,
        particles: &Particles,
    ) -> impl Iterator<Item = Support> {
        self.parents.clear();
        self.parents.extend(0..particles.len() as u32);
        self.found.clear();
        self.found.resize(particles.len(), (Support::Air, f64::MAX));
        for block in &search.blocks {
            for link in block.pairs.iter().filter(|link| is_touching(block, link.trace)) {
                let [a, b] = link.slots.map(|slot| self.root(slot as usize));
                self.parents[a.max(b)] = a.min(b) as u32;
            }
        }
        let walls = search.blocks.iter().flat_map(|block| {
            block.walls.iter().filter(move |touch| is_touching(block, touch.trace))
        });
        for touch in walls {
            let root = self.root(touch.slot as usize);
            let (support, lowest) = &mut self.found[root];
            *support = match (*support, touch.wall.obstacle) {
                (Support::Ground, _) | (_, None) => Support::Ground,
                (Support::Air, Some(new)) => Support::Body(new),
                (Support::Body(old), Some(new)) if old == new => Support::Body(old),
                (Support::Body(old) | Support::Bodies(old), Some(new)) => {
                    Support::Bodies(if touch.point.z < *lowest { new } else { old })
                }
            };
            *lowest = lowest.min(touch.point.z);
        }
        (0..particles.len()).map(|slot| {
            let root = self.root(slot);
            self.found[root].0
        })
    }
}
