//! A sparse matrix of square blocks, and its LU factorisation by faer.

use crate::sparse::{self, Allowance};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::perm::PermRef;
use faer::sparse::linalg::amd;
use faer::sparse::linalg::lu::simplicial::{self, SimplicialLu};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Conj, MatMut, Par};
use nalgebra::SMatrix;

/// It keeps its pattern and its order from its first use, so it serves one problem.
#[derive(Default)]
pub(crate) struct Lu {
    /// Of blocks: where each column starts, and their rows.
    starts: Vec<usize>,
    rows: Vec<usize>,
    /// The same of entries.
    entry_starts: Vec<usize>,
    entry_rows: Vec<usize>,
    values: Vec<f64>,
    /// Of columns and then of rows: the order, and its inverse.
    orders: [Vec<usize>; 4],
    factor: Option<(SimplicialLu<usize, f64>, MemBuffer)>,
    /// Of a factorisation.
    work: f64,
    allowance: Allowance,
}

impl Lu {
    pub fn within(allowance: Allowance) -> Self {
        Self { allowance, ..Self::default() }
    }

    /// Zeroes a matrix of `count` square blocks, which are on its diagonal and at the rows and columns of `places`.
    /// `None` once the allowance does not cover its factorisation.
    pub fn clear<const N: usize>(
        &mut self,
        count: usize,
        places: impl Iterator<Item = [usize; 2]>,
    ) -> Option<()> {
        if self.factor.is_none() {
            let mut places: Vec<_> = places
                .map(|[row, column]| [column, row])
                .chain((0..count).map(|at| [at; 2]))
                .collect();
            places.sort_unstable();
            places.dedup();
            self.starts =
                (0..=count).map(|column| places.partition_point(|it| it[0] < column)).collect();
            self.rows = places.iter().map(|it| it[1]).collect();
            self.analyse(count, N)?;
        }
        self.allowance.spend(self.work).then_some(())?;
        self.values.clear();
        self.values.resize(self.entry_rows.len(), 0.0);
        Some(())
    }

    fn analyse(&mut self, count: usize, size: usize) -> Option<()> {
        let pattern =
            SymbolicSparseColMatRef::new_checked(count, count, &self.starts, None, &self.rows);
        // Twice Cholesky's, for the two triangles.
        self.work = 2.0 * size.pow(3) as f64 * sparse::analyse(pattern).map_or(f64::MAX, |it| it.1);
        let mut scratch =
            MemBuffer::try_new(amd::order_scratch::<usize>(count, self.rows.len())).ok()?;
        let (mut order, mut places) = (vec![0; count], vec![0; count]);
        amd::order(
            &mut order,
            &mut places,
            pattern,
            Default::default(),
            MemStack::new(&mut scratch),
        )
        .ok()?;
        let entries = |blocks: &[usize]| -> Vec<_> {
            blocks.iter().flat_map(|at| size * at..size * (at + 1)).collect()
        };
        self.orders = [&order, &places, &order, &places].map(|it| entries(it));
        (self.entry_starts, self.entry_rows) = (vec![0], Vec::new());
        for column in 0..size * count {
            self.entry_rows.extend(entries(
                &self.rows[self.starts[column / size]..self.starts[column / size + 1]],
            ));
            self.entry_starts.push(self.entry_rows.len());
        }
        // The supernodal kernels keep buffers in thread-locals, which outlive an unloaded FMU.
        let need = simplicial::factorize_simplicial_numeric_lu_scratch::<usize, f64>(
            size * count,
            size * count,
        )
        .or(simplicial::solve_in_place_scratch::<usize, f64>(size * count, 1, Par::Seq));
        self.factor = Some((SimplicialLu::new(), MemBuffer::try_new(need).ok()?));
        Some(())
    }

    pub fn add<const N: usize>(&mut self, [row, column]: [usize; 2], block: &SMatrix<f64, N, N>) {
        let rank =
            self.rows[self.starts[column]..self.starts[column + 1]].partition_point(|&it| it < row);
        for (within, part) in block.data.0.iter().enumerate() {
            let first = self.entry_starts[N * column + within] + N * rank;
            self.values[first..first + N].iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
    }

    /// In place. `None` if the matrix is singular.
    pub fn solve(&mut self, right_side: &mut [f64]) -> Option<()> {
        let (size, (factor, scratch)) = (right_side.len(), self.factor.as_mut()?);
        self.values.iter().all(|it| it.is_finite()).then_some(())?;
        let [columns, column_places, rows, row_places] = &mut self.orders;
        let pattern = SymbolicSparseColMatRef::new_checked(
            size,
            size,
            &self.entry_starts,
            None,
            &self.entry_rows,
        );
        let (matrix, columns) = (
            SparseColMatRef::new(pattern, &self.values),
            PermRef::new_checked(columns, column_places, size),
        );
        simplicial::factorize_simplicial_numeric_lu(
            rows,
            row_places,
            factor,
            matrix,
            columns,
            MemStack::new(scratch),
        )
        .ok()?;
        let (rows, side) = (
            PermRef::new_checked(rows, row_places, size),
            MatMut::from_column_major_slice_mut(right_side, size, 1),
        );
        factor.solve_in_place_with_conj(
            rows,
            columns,
            Conj::No,
            side,
            Par::Seq,
            MemStack::new(scratch),
        );
        right_side.iter().all(|it| it.is_finite()).then_some(())
    }
}
