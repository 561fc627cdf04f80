//! A small or crowded matrix, stored whole. Rows that all meet at one body, as a bucket's do, leave no
//! zeros for a sparse factorisation to skip, and only the free variables need factorising.

use crate::parallel::{Kernel, Lanes, dispatch};

/// Columns are worked on in pieces of this many rows, which stay in registers.
const PIECE: usize = 16;
type Piece = [f64; PIECE];

/// Whether a matrix of `size` with so many `entries` in one triangle is solved sooner whole.
pub(super) fn is_dense(size: usize, entries: usize) -> bool {
    size <= 2 * PIECE || (size <= 256 && 12 * entries >= size * size)
}

/// Of a factorisation and a solve, in the time of scalar multiply-adds. The former does four at once.
pub(super) fn work(size: usize) -> f64 {
    (size * size * (1 + size / 24)) as f64
}

#[derive(Default)]
pub(super) struct Dense {
    size: usize,
    /// By columns.
    matrix: Vec<f64>,
    /// Whether `factor` is of this matrix, and of the `free` variables.
    is_factored: bool,
    free: Vec<usize>,
    /// L of L D Lᵀ beneath the diagonal, by columns, and zero elsewhere.
    factor: Vec<f64>,
    pivots: Vec<f64>,
    work: Vec<f64>,
}

impl Dense {
    pub fn clear(&mut self, size: usize) {
        (self.size, self.is_factored) = (size, false);
        self.matrix.clear();
        self.matrix.resize(size * size, 0.0);
    }

    /// Sets an entry and its mirror image.
    #[inline]
    pub fn set(&mut self, row: usize, column: usize, value: f64) {
        self.matrix[row * self.size + column] = value;
        self.matrix[column * self.size + row] = value;
    }

    pub fn set_diagonal(&mut self, values: impl Iterator<Item = f64>) {
        for (entry, value) in self.matrix.iter_mut().step_by(self.size + 1).zip(values) {
            self.is_factored &= std::mem::replace(entry, value) == value;
        }
    }

    /// Adds the matrix times `values` to `sums`.
    pub fn multiply(&self, values: &[f64], sums: &mut [f64]) {
        dispatch(true, Multiply { matrix: &self.matrix, values, sums });
    }

    /// Factorises the part that is of the `free` variables. `None` if that fails, and otherwise whether
    /// there was anything to do.
    pub fn factorize(&mut self, free: impl Iterator<Item = usize> + Clone) -> Option<bool> {
        if self.is_factored && free.clone().eq(self.free.iter().copied()) {
            return Some(false);
        }
        self.free.clear();
        self.free.extend(free);
        dispatch(true, Factorize(self));
        self.is_factored = self.pivots.iter().all(|pivot| pivot.is_finite() && *pivot != 0.0);
        self.is_factored.then_some(true)
    }

    /// Solves for the free variables' parts of `values`, in place.
    pub fn solve(&mut self, values: &mut [f64]) {
        let Self { free, factor, pivots, work, .. } = self;
        let stride = free.len().next_multiple_of(PIECE).max(1);
        work.clear();
        work.extend(free.iter().map(|&index| values[index]));
        let columns = factor.chunks_exact(stride).enumerate();
        for (index, column) in columns.clone() {
            let (known, rest) = work.split_at_mut(index + 1);
            rest.iter_mut()
                .zip(&column[index + 1..])
                .for_each(|(sum, it)| *sum -= it * known[index]);
        }
        for (index, column) in columns.rev() {
            work[index] =
                work[index] / pivots[index] - dot(&work[index + 1..], &column[index + 1..]);
            values[free[index]] = work[index];
        }
    }
}

/// In four sums, so that each need not wait for the last.
fn dot(values: &[f64], longer: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) =
        (values.as_chunks::<4>(), longer[..values.len()].as_chunks::<4>());
    let sums = a
        .iter()
        .zip(b)
        .fold([0.0; 4], |sums, (a, b)| std::array::from_fn(|i| sums[i] + a[i] * b[i]));
    a_rest
        .iter()
        .zip(b_rest)
        .fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

struct Multiply<'a> {
    matrix: &'a [f64],
    values: &'a [f64],
    sums: &'a mut [f64],
}

impl Kernel for Multiply<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (column, &value) in self.matrix.chunks_exact(self.values.len().max(1)).zip(self.values)
        {
            if value != 0.0 {
                for (sum, entry) in self.sums.iter_mut().zip(column) {
                    *sum += entry * value;
                }
            }
        }
    }
}

struct Factorize<'a>(&'a mut Dense);

impl Kernel for Factorize<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Dense { size, matrix, free, factor, pivots, work, .. } = self.0;
        let pieces = free.len().div_ceil(PIECE);
        factor.clear();
        factor.resize(free.len() * pieces * PIECE, 0.0);
        pivots.clear();
        for (index, &variable) in free.iter().enumerate() {
            let (done, rest) = factor.split_at_mut(index * pieces * PIECE);
            let (column, source) =
                (&mut rest[..pieces * PIECE], &matrix[variable * *size..][..*size]);
            for (entry, &row) in column[index..].iter_mut().zip(&free[index..]) {
                *entry = source[row];
            }
            work.clear();
            work.extend(
                done.chunks_exact(pieces * PIECE)
                    .zip(&*pivots)
                    .map(|(it, pivot)| it[index] * pivot),
            );
            let (done, own): (&[Piece], &mut [Piece]) =
                (done.as_chunks().0, column.as_chunks_mut().0);
            for piece in index / PIECE..pieces {
                let mut sums = own[piece];
                for (earlier, &weight) in done.chunks_exact(pieces).zip(&*work) {
                    for (sum, entry) in sums.iter_mut().zip(&earlier[piece]) {
                        *sum -= entry * weight;
                    }
                }
                own[piece] = sums;
            }
            pivots.push(column[index]);
            let scale = 1.0 / column[index];
            column[index / PIECE * PIECE..=index].fill(0.0);
            column[index + 1..].iter_mut().for_each(|entry| *entry *= scale);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{DMatrix, DVector};

    #[test]
    fn the_free_part_is_solved_as_another_factorisation_solves_it() {
        for size in [1, 15, 24, 70] {
            let root =
                DMatrix::from_fn(size, size, |i, j| ((3 * i * i + 7 * j + i * j) as f64).sin());
            let matrix = &root * root.transpose() + DMatrix::identity(size, size);
            let (mut dense, free) = (Dense::default(), (0..size).filter(|index| index % 3 != 1));
            dense.clear(size);
            (0..size * size).for_each(|at| dense.set(at % size, at / size, matrix[at]));
            assert_eq!([(); 2].map(|()| dense.factorize(free.clone())), [Some(true), Some(false)]);
            let (free, mut values): (Vec<_>, _) =
                (free.collect(), DVector::from_fn(size, |i, _| i as f64 - 4.0));
            let part = matrix.select_rows(&free).select_columns(&free);
            let expected = part.lu().solve(&values.select_rows(&free)).unwrap();
            dense.solve(values.as_mut_slice());
            assert!((values.select_rows(&free) - expected).amax() < 1e-10);
        }
    }
}
