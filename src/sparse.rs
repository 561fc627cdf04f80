//! What a sparse factorisation will cost, and how much of that may be spent.

use faer::Side;
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::SupernodalThreshold;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, SymbolicCholesky, SymbolicCholeskyRaw, SymmetricOrdering,
    factorize_symbolic_cholesky,
};

/// Orders a symmetric matrix by its `upper` triangle. Gives the multiply-adds of a factorisation too.
pub(crate) fn analyse(
    upper: SymbolicSparseColMatRef<'_, usize>,
) -> Option<(SymbolicCholesky<usize>, f64)> {
    // The supernodal kernels keep buffers in thread-locals, which outlive an unloaded FMU.
    let parameters = CholeskySymbolicParams {
        supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SIMPLICIAL,
        ..Default::default()
    };
    let symbolic =
        factorize_symbolic_cholesky(upper, Side::Upper, SymmetricOrdering::Amd, parameters).ok()?;
    let SymbolicCholeskyRaw::Simplicial(factor) = symbolic.raw() else { return None };
    let work = products(factor.col_ptr());
    Some((symbolic, work))
}

/// Of entries, in making a factor whose columns begin at `starts`.
pub(crate) fn products(starts: &[usize]) -> f64 {
    starts.windows(2).map(|ends| ((ends[1] - ends[0]) as f64).powi(2) / 2.0).sum()
}

/// The work that is left for factorising, in multiply-adds of about a nanosecond. That work grows much
/// faster than its problem does, so a count of passes does not bound it, and a clock would not repeat.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance(pub f64);

impl Allowance {
    pub fn covers(self, work: f64) -> bool {
        work <= self.0
    }

    /// Takes `work` from it, if there is that much. Returns whether there was.
    pub fn spend(&mut self, work: f64) -> bool {
        let is_covered = self.covers(work);
        if is_covered {
            self.0 -= work;
        }
        is_covered
    }
}
