//! A sparse Cholesky factorisation whose entries are 6 × 6 blocks, one row and column to a node.
//!
//! Faer orders the nodes. Its own factorisations work entry by entry, or in panels far larger than
//! a chain of bodies has, and neither uses the blocks.

use super::six::{Six, Wide};
use crate::sparse;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

/// By columns.
pub(super) type Tile = [Six; 6];

/// Of a factor: 2.3 GB, with the matrix that it is made from.
const MAX_TILES: usize = 3_000_000;
const NONE: usize = usize::MAX;
const STRIDE: usize = 16;

#[inline(always)]
fn identity() -> Tile {
    let mut tile = Tile::default();
    for (index, column) in tile.iter_mut().enumerate() {
        column[index] = 1.0;
    }
    tile
}

#[inline(always)]
pub(super) fn load<W: Wide>([x, y, z, a, b, c]: &Tile) -> [W; 6] {
    [W::load(x), W::load(y), W::load(z), W::load(a), W::load(b), W::load(c)]
}

#[inline(always)]
pub(super) fn store<W: Wide>(columns: [W; 6], tile: &mut Tile) {
    for index in 0..6 {
        tile[index] = columns[index].stored();
    }
}

#[inline(always)]
fn times<W: Wide>([x, y, z, a, b, c]: [W; 6], vector: &Six) -> W {
    (x * vector[0] + y * vector[1] + z * vector[2])
        + (a * vector[3] + b * vector[4] + c * vector[5])
}

/// Each column times `vector`, part by part. Their sums are the transposed tile times it.
#[inline(always)]
fn products<W: Wide>(tile: &Tile, vector: W) -> [W; 6] {
    let [x, y, z, a, b, c] = load::<W>(tile);
    [x * vector, y * vector, z * vector, a * vector, b * vector, c * vector]
}

/// Which tiles of the lower triangle exist, fill included, with the nodes in elimination order.
#[derive(Default)]
pub(super) struct Structure {
    /// The pairs of nodes that it was made for.
    pairs: Vec<[usize; 2]>,
    /// Each node's turn.
    pub places: Vec<usize>,
    /// Of each column, which begins with its diagonal.
    starts: Vec<usize>,
    rows: Vec<usize>,
    scratch: Option<MemBuffer>,
    order: Vec<usize>,
    lists: [Vec<usize>; 3],
    placed: Vec<[usize; 2]>,
}

impl Structure {
    pub fn tiles(&self) -> usize {
        self.rows.len()
    }

    /// The tile in a `row` at or below the diagonal of `column`, both by place.
    #[inline(always)]
    pub fn tile(&self, row: usize, column: usize) -> usize {
        let mut at = self.starts[column];
        // Long columns are strided through; most are a few tiles.
        while at + STRIDE < self.starts[column + 1] && self.rows[at + STRIDE] <= row {
            at += STRIDE;
        }
        while self.rows[at] != row {
            at += 1;
        }
        at
    }

    /// The products of tiles in one factorisation; infinite if the factor would be too large.
    pub fn products(&self) -> f64 {
        let is_whole = self.starts.len() == self.places.len() + 1;
        if is_whole { sparse::products(&self.starts) } else { f64::INFINITY }
    }

    /// Fits it to `pairs` of coupled nodes, sorted and without repeats.
    pub fn analyse(&mut self, nodes: usize, pairs: &[[usize; 2]]) {
        if self.places.len() != nodes || self.pairs != pairs || self.starts.is_empty() {
            self.starts.clear();
            pairs.clone_into(&mut self.pairs);
            if self.choose_order(nodes) {
                self.fill(nodes);
            }
        }
    }

    fn choose_order(&mut self, nodes: usize) -> bool {
        let [starts, rows, _] = &mut self.lists;
        starts.clear();
        for (index, pair) in self.pairs.iter().enumerate() {
            starts.resize(pair[0] + 1, index);
        }
        starts.resize(nodes + 1, self.pairs.len());
        rows.clear();
        rows.extend(self.pairs.iter().map(|pair| pair[1]));
        let need = amd::order_scratch::<usize>(nodes, rows.len());
        if self.scratch.as_mut().is_none_or(|kept| !MemStack::new(kept).can_hold(need)) {
            self.scratch = MemBuffer::try_new(need.and(need)).ok();
        }
        self.order.resize(nodes, 0);
        self.places.resize(nodes, 0);
        let pattern = SymbolicSparseColMatRef::new_checked(nodes, nodes, starts, None, rows);
        self.scratch.as_mut().is_some_and(|scratch| {
            let stack = MemStack::new(scratch);
            amd::order(&mut self.order, &mut self.places, pattern, Default::default(), stack)
                .is_ok()
        })
    }

    /// A column holds its own pairs, and the rows of its children in the elimination tree.
    fn fill(&mut self, nodes: usize) {
        let Self { pairs, places, starts, rows, lists: [eldest, sibling, column], placed, .. } =
            self;
        placed.clear();
        placed.extend(pairs.iter().map(|pair| {
            let [a, b] = pair.map(|node| places[node]);
            [a.min(b), a.max(b)]
        }));
        placed.sort_unstable();
        for list in [&mut *eldest, &mut *sibling] {
            list.clear();
            list.resize(nodes, NONE);
        }
        rows.clear();
        starts.push(0);
        let mut own = placed.iter().peekable();
        for place in 0..nodes {
            column.clear();
            column.push(place);
            while let Some(pair) = own.next_if(|pair| pair[0] == place) {
                column.push(pair[1]);
            }
            let mut child = eldest[place];
            while child != NONE {
                column.extend_from_slice(&rows[starts[child] + 2..starts[child + 1]]);
                child = sibling[child];
            }
            column.sort_unstable();
            column.dedup();
            if let Some(&parent) = column.get(1) {
                sibling[place] = std::mem::replace(&mut eldest[parent], place);
            }
            if rows.len() + column.len() > MAX_TILES {
                return;
            }
            rows.extend_from_slice(column);
            starts.push(rows.len());
        }
    }

    /// Sets `tiles` to the identity.
    pub fn identity(&self, tiles: &mut Vec<Tile>) {
        tiles.clear();
        tiles.resize(self.tiles(), Tile::default());
        for &diagonal in &self.starts[..self.places.len()] {
            tiles[diagonal] = identity();
        }
    }

    /// Replaces a matrix by its factor L, with L⁻ᵀ in the diagonal tiles. Returns whether it
    /// was positive definite.
    #[inline(always)]
    pub fn factorize<W: Wide>(&self, tiles: &mut [Tile]) -> bool {
        for ends in self.starts.windows(2) {
            let (done, later) = tiles.split_at_mut(ends[1]);
            let (diagonal, below) = done[ends[0]..].split_at_mut(1);
            if !factorize_panel::<W>(&mut diagonal[0], below) {
                return false;
            }
            let rows = &self.rows[ends[0] + 1..ends[1]];
            for (index, (&column, right)) in rows.iter().zip(&*below).enumerate() {
                let mut at = self.starts[column];
                for (&row, left) in rows[index..].iter().zip(&below[index..]) {
                    while self.rows[at] != row {
                        at += 1;
                    }
                    subtract_product::<W>(&mut later[at - ends[1]], left, right);
                }
            }
        }
        true
    }

    /// Replaces a right side, by place, with the solution.
    #[inline(always)]
    pub fn solve<W: Wide>(&self, factor: &[Tile], vector: &mut [Six]) {
        for (column, ends) in self.starts.windows(2).enumerate() {
            let part = W::sums(products(&factor[ends[0]], W::load(&vector[column]))).stored();
            vector[column] = part;
            let below = ends[0] + 1..ends[1];
            for (&row, tile) in self.rows[below.clone()].iter().zip(&factor[below]) {
                vector[row] = (W::load(&vector[row]) - times(load(tile), &part)).stored();
            }
        }
        for (column, ends) in self.starts.windows(2).enumerate().rev() {
            let (mut taken, below) = ([W::zero(); 6], ends[0] + 1..ends[1]);
            // The nearest row is the last to be known.
            for (&row, tile) in self.rows[below.clone()].iter().zip(&factor[below]).rev() {
                let products = products(tile, W::load(&vector[row]));
                for index in 0..6 {
                    taken[index] = taken[index] + products[index];
                }
            }
            let part = (W::load(&vector[column]) - W::sums(taken)).stored();
            vector[column] = times::<W>(load(&factor[ends[0]]), &part).stored();
        }
    }
}

/// `tile −= left · rightᵀ`.
#[inline(always)]
fn subtract_product<W: Wide>(tile: &mut Tile, left: &Tile, right: &Tile) {
    let mut columns = load::<W>(tile);
    for inner in 0..6 {
        let left = W::load(&left[inner]);
        for (index, column) in columns.iter_mut().enumerate() {
            *column = *column - left * right[inner][index];
        }
    }
    store(columns, tile);
}

/// The diagonal tile is taken apart as U D Uᵀ, so that no column waits for a square root.
#[inline(always)]
fn factorize_panel<W: Wide>(diagonal: &mut Tile, below: &mut [Tile]) -> bool {
    let (mut columns, mut unit, mut scales) = (load::<W>(diagonal), Tile::default(), [0.0; 6]);
    let mut is_definite = true;
    for own in 0..6 {
        let entries = columns[own].stored();
        is_definite &= (f64::MIN_POSITIVE..f64::INFINITY).contains(&entries[own]);
        let reciprocal = 1.0 / entries[own];
        let scaled = columns[own] * reciprocal;
        for (later, column) in columns.iter_mut().enumerate() {
            if later > own {
                *column = *column - scaled * entries[later];
            }
        }
        (unit[own], scales[own]) = (scaled.stored(), reciprocal.sqrt());
    }
    // By substitution: a product with the inverse would lose the masses beside stiff joints.
    for tile in below {
        divide::<W>(tile, &unit, &scales);
    }
    *diagonal = identity();
    divide::<W>(diagonal, &unit, &scales);
    is_definite
}

/// `tile ← tile · L⁻ᵀ`, where the columns of L are those of `unit` over their `scales`.
#[inline(always)]
fn divide<W: Wide>(tile: &mut Tile, unit: &Tile, scales: &[f64; 6]) {
    let mut columns = load::<W>(tile);
    for own in 0..6 {
        let known = columns[own];
        for (later, column) in columns.iter_mut().enumerate() {
            if later > own {
                *column = *column - known * unit[own][later];
            }
        }
        tile[own] = (known * scales[own]).stored();
    }
}

#[cfg(test)]
mod tests {
    use super::super::six::{Job, dispatch};
    use super::*;
    use crate::math::Random;
    use nalgebra::{DMatrix, DVector};
    use std::array::from_fn;

    struct Solve<'a>(&'a Structure, Vec<Tile>, Vec<Six>);

    impl Job for Solve<'_> {
        type Output = Option<Vec<f64>>;

        fn run<W: Wide>(self) -> Self::Output {
            let Self(structure, mut tiles, mut vector) = self;
            structure.factorize::<W>(&mut tiles).then_some(())?;
            structure.solve::<W>(&tiles, &mut vector);
            Some(vector.iter().flat_map(|six| six.to_vec()).collect())
        }
    }

    #[test]
    fn block_solves_agree_with_a_dense_factorisation_and_in_every_instruction_set() {
        let (mut random, mut structure, mut tiles) = (Random::new(3), Structure::default(), vec![]);
        for nodes in [1, 2, 7, 30, 12] {
            let mut pairs: Vec<_> = (0..nodes * nodes).map(|n| [n / nodes, n % nodes]).collect();
            pairs.retain(|pair| pair[0] < pair[1] && random.between(0.0, nodes as f64) < 3.0);
            structure.analyse(nodes, &pairs);
            let mut dense = DMatrix::<f64>::identity(6 * nodes, 6 * nodes);
            for pair in pairs.iter().flat_map(|pair| [pair; 3]) {
                let is_linked =
                    |index: usize| pair.iter().any(|&n| structure.places[n] == index / 6);
                let row = DVector::from_fn(6 * nodes, |index, _| {
                    f64::from(is_linked(index)) * random.between(-30.0, 30.0)
                });
                dense += &row * row.transpose();
            }
            structure.identity(&mut tiles);
            for (column, ends) in structure.starts.windows(2).enumerate() {
                for (tile, row) in tiles.iter_mut().zip(&structure.rows).take(ends[1]).skip(ends[0])
                {
                    *tile = from_fn(|j| from_fn(|i| dense[(6 * row + i, 6 * column + j)]).into());
                }
            }
            let vector: Vec<[f64; 6]> =
                (0..nodes).map(|_| from_fn(|_| random.between(-1.0, 1.0))).collect();
            let expected = dense.cholesky().unwrap().solve(&DVector::from(vector.concat()));
            let solve = |bits, tiles: &[Tile]| {
                let vector = vector.iter().map(|&six| six.into()).collect();
                dispatch(bits, Solve(&structure, tiles.to_vec(), vector))
            };
            let [narrow, wider @ ..] = [128, 256, 512].map(|bits| solve(bits, &tiles).unwrap());
            assert!(wider.iter().all(|found| *found == narrow));
            assert!((DVector::from(narrow) - &expected).norm() < 1e-10 * expected.norm());
            tiles[0][4][4] = -1.0;
            assert_eq!([128, 256, 512].map(|bits| solve(bits, &tiles)), [None, None, None]);
        }
    }
}
