//! A sparse Cholesky factorisation whose entries are 6 × 6 blocks, one row and column to a node.
//!
//! Faer orders the nodes. Its own factorisations work entry by entry, or in panels far larger than
//! a chain of bodies has, and neither uses the blocks.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;
use std::array::from_fn;

pub(super) type Six = [f64; 6];
/// By columns.
pub(super) type Tile = [Six; 6];

const NONE: usize = usize::MAX;
const STRIDE: usize = 16;

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Six, vector: &Six, factor: f64) {
    let mut result = *sum;
    for (part, addend) in result.iter_mut().zip(vector) {
        *part += addend * factor;
    }
    *sum = result;
}

#[inline(always)]
pub(super) fn dot(a: &Six, b: &Six) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

#[inline(always)]
fn times(tile: &Tile, vector: &Six) -> Six {
    let mut product = [0.0; 6];
    for (column, part) in tile.iter().zip(vector) {
        add_scaled(&mut product, column, *part);
    }
    product
}

#[inline(always)]
fn transposed_times(tile: &Tile, vector: &Six) -> Six {
    let mut product = [0.0; 6];
    for (part, column) in product.iter_mut().zip(tile) {
        *part = dot(column, vector);
    }
    product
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

    /// The products of tiles in one factorisation.
    pub fn work(&self) -> usize {
        self.starts.windows(2).map(|ends| (ends[1] - ends[0]).pow(2) / 2).sum()
    }

    /// Fits it to `pairs` of coupled nodes, sorted and without repeats. Returns whether it could.
    pub fn analyse(&mut self, nodes: usize, pairs: &[[usize; 2]]) -> bool {
        if self.places.len() == nodes && self.pairs == pairs && !self.starts.is_empty() {
            return true;
        }
        self.starts.clear();
        pairs.clone_into(&mut self.pairs);
        let ordered = self.choose_order(nodes);
        if ordered {
            self.fill(nodes);
        }
        ordered
    }

    fn choose_order(&mut self, nodes: usize) -> bool {
        let [starts, rows, _] = &mut self.lists;
        starts.clear();
        starts.extend((0..=nodes).map(|node| self.pairs.partition_point(|pair| pair[0] < node)));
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
            rows.extend_from_slice(column);
            starts.push(rows.len());
        }
    }

    /// Sets `tiles` to the identity.
    pub fn identity(&self, tiles: &mut Vec<Tile>) {
        tiles.clear();
        tiles.resize(self.tiles(), [[0.0; 6]; 6]);
        for &diagonal in &self.starts[..self.places.len()] {
            tiles[diagonal] = from_fn(|column| from_fn(|row| f64::from(row == column)));
        }
    }

    /// Replaces a matrix by its factor L, with the diagonal tiles inverted. Returns whether it
    /// was positive definite.
    #[inline(always)]
    pub fn factorize(&self, tiles: &mut [Tile]) -> bool {
        for ends in self.starts.windows(2) {
            let (done, later) = tiles.split_at_mut(ends[1]);
            let (diagonal, below) = done[ends[0]..].split_at_mut(1);
            if !factorize_panel(&mut diagonal[0], below) {
                return false;
            }
            let rows = &self.rows[ends[0] + 1..ends[1]];
            for (index, (&column, right)) in rows.iter().zip(&*below).enumerate() {
                let mut at = self.starts[column];
                for (&row, left) in rows[index..].iter().zip(&below[index..]) {
                    while self.rows[at] != row {
                        at += 1;
                    }
                    subtract_product(&mut later[at - ends[1]], left, right);
                }
            }
        }
        true
    }

    /// Replaces a right side, by place, with the solution.
    #[inline(always)]
    pub fn solve(&self, factor: &[Tile], vector: &mut [Six]) {
        for (column, ends) in self.starts.windows(2).enumerate() {
            let part = times(&factor[ends[0]], &vector[column]);
            vector[column] = part;
            let below = ends[0] + 1..ends[1];
            for (&row, tile) in self.rows[below.clone()].iter().zip(&factor[below]) {
                add_scaled(&mut vector[row], &times(tile, &part), -1.0);
            }
        }
        for (column, ends) in self.starts.windows(2).enumerate().rev() {
            let mut part = vector[column];
            let below = ends[0] + 1..ends[1];
            for (&row, tile) in self.rows[below.clone()].iter().zip(&factor[below]) {
                add_scaled(&mut part, &transposed_times(tile, &vector[row]), -1.0);
            }
            vector[column] = transposed_times(&factor[ends[0]], &part);
        }
    }
}

/// `tile −= left · rightᵀ`.
#[inline(always)]
fn subtract_product(tile: &mut Tile, left: &Tile, right: &Tile) {
    for (index, column) in tile.iter_mut().enumerate() {
        let mut sum = *column;
        for (left, right) in left.iter().zip(right) {
            add_scaled(&mut sum, left, -right[index]);
        }
        *column = sum;
    }
}

#[inline(always)]
fn factorize_panel(diagonal: &mut Tile, below: &mut [Tile]) -> bool {
    let (mut lower, mut scales) = (*diagonal, [0.0; 6]);
    for column in 0..6 {
        let mut sum = lower[column];
        for earlier in &lower[..column] {
            add_scaled(&mut sum, earlier, -earlier[column]);
        }
        if !(f64::MIN_POSITIVE..f64::INFINITY).contains(&sum[column]) {
            return false;
        }
        scales[column] = 1.0 / sum[column].sqrt();
        lower[column] = [0.0; 6];
        add_scaled(&mut lower[column], &sum, scales[column]);
    }
    // By substitution: a product with the inverse would lose the masses beside stiff joints.
    for tile in below {
        divide(tile, &lower, &scales);
    }
    let mut inverse = [[0.0; 6]; 6];
    for (index, column) in inverse.iter_mut().enumerate() {
        column[index] = 1.0;
    }
    divide(&mut inverse, &lower, &scales);
    for (index, column) in diagonal.iter_mut().enumerate() {
        for (entry, row) in column.iter_mut().zip(&inverse) {
            *entry = row[index];
        }
    }
    true
}

/// `tile ← tile · lower⁻ᵀ`, where `scales` are the reciprocals of `lower`'s diagonal.
#[inline(always)]
fn divide(tile: &mut Tile, lower: &Tile, scales: &Six) {
    for column in 0..6 {
        let mut sum = tile[column];
        for (earlier, weights) in tile[..column].iter().zip(lower) {
            add_scaled(&mut sum, earlier, -weights[column]);
        }
        tile[column] = [0.0; 6];
        add_scaled(&mut tile[column], &sum, scales[column]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;
    use nalgebra::{DMatrix, DVector};

    #[test]
    fn block_solves_agree_with_a_dense_factorisation() {
        let (mut random, mut structure, mut tiles) = (Random::new(3), Structure::default(), vec![]);
        for nodes in [1, 2, 7, 30, 12] {
            let mut pairs: Vec<_> = (0..nodes * nodes).map(|n| [n / nodes, n % nodes]).collect();
            pairs.retain(|pair| pair[0] < pair[1] && random.between(0.0, nodes as f64) < 3.0);
            assert!(structure.analyse(nodes, &pairs));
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
                    *tile = from_fn(|j| from_fn(|i| dense[(6 * row + i, 6 * column + j)]));
                }
            }
            let mut vector: Vec<Six> =
                (0..nodes).map(|_| from_fn(|_| random.between(-1.0, 1.0))).collect();
            let expected = dense.cholesky().unwrap().solve(&DVector::from(vector.concat()));
            assert!(structure.factorize(&mut tiles));
            structure.solve(&tiles, &mut vector);
            assert!((DVector::from(vector.concat()) - &expected).norm() < 1e-10 * expected.norm());
        }
    }
}
