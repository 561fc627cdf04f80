//! A box MLCP with a sparse positive definite matrix, by block principal pivoting on an LDLᵀ.
//!
//! Finds `x` within its bounds such that `w = A x − target` is zero where `x` is between them,
//! not negative at a lower bound and not positive at an upper one (Júdice and Pires 1994).

use super::dense::{self, Dense, is_dense};
use crate::sparse::{self, Allowance};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::cholesky::{LdltRef, SymbolicCholesky};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Conj, MatMut, Par, Side};

const MAX_PIVOTS: u32 = 100;
/// A factorisation dearer than this, as of 1400 rows at one body, leaves a step too few pivots.
pub(super) const MAX_WORK: f64 = 5e8;
/// The work of a pivot besides its factorisation, for each entry of the matrix and of its factor.
const ENTRY_WORK: f64 = 4.0;
/// Block pivots allowed without progress, before single pivots, which cannot cycle, take over.
const PATIENCE: u32 = 5;
/// Violations below this share of the problem's scale are rounding.
const TOLERANCE: f64 = 1e-10;
/// A solution whose residual is above this share of its terms came from a broken factorisation.
const WORST_RESIDUAL: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Variable {
    pub target: f64,
    /// Added to the matrix's diagonal.
    pub softness: f64,
    pub lower: f64,
    pub upper: f64,
    /// The guess, which also gives the first active set; then the solution.
    pub value: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    /// If not, the values are still the guess.
    pub solved: bool,
    pub factorizations: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Lower,
    Upper,
}

/// The upper triangle by columns, each ending with its diagonal.
#[derive(Clone, Default, PartialEq)]
struct Pattern {
    starts: Vec<usize>,
    rows: Vec<usize>,
}

impl Pattern {
    fn symbolic(&self) -> SymbolicSparseColMatRef<'_, usize> {
        let size = self.starts.len() - 1;
        SymbolicSparseColMatRef::new_checked(size, size, &self.starts, None, &self.rows)
    }

    /// Each column, its entries above the diagonal, and its diagonal entry.
    fn columns(&self) -> impl Iterator<Item = (usize, std::ops::Range<usize>, usize)> {
        let ends = self.starts.windows(2).enumerate();
        ends.map(|(column, ends)| (column, ends[0]..ends[1] - 1, ends[1] - 1))
    }
}

/// Kept while the pattern holds. Bound variables stay in it as rows of the identity.
struct Factorization {
    pattern: Pattern,
    symbolic: SymbolicCholesky<usize>,
    /// Of a pivot.
    work: f64,
    factor: Vec<f64>,
    scratch: MemBuffer,
    /// The matrix that `factor` belongs to.
    values: Vec<f64>,
}

impl Factorization {
    fn analyse(pattern: &Pattern) -> Option<Self> {
        let (symbolic, work) = sparse::analyse(pattern.symbolic()).filter(|it| it.1 <= MAX_WORK)?;
        let need = symbolic
            .factorize_numeric_ldlt_scratch::<f64>(Par::Seq, Default::default())
            .or(symbolic.solve_in_place_scratch::<f64>(1, Par::Seq));
        Some(Self {
            pattern: pattern.clone(),
            work: work + ENTRY_WORK * (pattern.rows.len() + symbolic.len_val()) as f64,
            factor: vec![0.0; symbolic.len_val()],
            scratch: MemBuffer::try_new(need).ok()?,
            symbolic,
            values: Vec::new(),
        })
    }

    fn factorize(&mut self, values: &[f64]) -> bool {
        self.values.clear();
        let factored = self.symbolic.factorize_numeric_ldlt(
            &mut self.factor,
            SparseColMatRef::new(self.pattern.symbolic(), values),
            Side::Upper,
            Default::default(),
            Par::Seq,
            MemStack::new(&mut self.scratch),
            Default::default(),
        );
        if factored.is_ok() {
            self.values.extend_from_slice(values);
        }
        factored.is_ok()
    }

    fn solve(&mut self, right_side: &mut [f64]) {
        let size = right_side.len();
        LdltRef::new(&self.symbolic, &self.factor).solve_in_place_with_conj(
            Conj::No,
            MatMut::from_column_major_slice_mut(right_side, size, 1),
            Par::Seq,
            MemStack::new(&mut self.scratch),
        );
    }
}

#[derive(Default)]
pub(super) struct Mlcp {
    pub variables: Vec<Variable>,
    pattern: Pattern,
    values: Vec<f64>,
    factorization: Option<Factorization>,
    dense: Dense,
    /// Whether that has the matrix, and stands in for `factorization`.
    is_dense: bool,
    states: Vec<State>,
    masked: Vec<f64>,
    trial: Vec<f64>,
    slack: Vec<f64>,
    flips: Vec<(usize, State)>,
}

impl Mlcp {
    pub fn clear(&mut self) {
        self.is_dense = false;
        self.variables.clear();
        self.values.clear();
        self.pattern.rows.clear();
        self.pattern.starts.clear();
        self.pattern.starts.push(0);
    }

    /// Adds an entry above the diagonal of the column being built. Rows must rise.
    pub fn push_entry(&mut self, row: usize, value: f64) {
        self.pattern.rows.push(row);
        self.values.push(value);
    }

    pub fn finish_column(&mut self, diagonal: f64) {
        self.push_entry(self.variables.len(), diagonal);
        self.pattern.starts.push(self.values.len());
        self.variables.push(Variable::default());
    }

    /// Orders the matrix, once its columns are in. Returns the work of a pivot, unless that is too much.
    pub fn analyse(&mut self) -> Option<f64> {
        let Self { pattern, values, variables, .. } = self;
        if is_dense(variables.len(), values.len()) {
            return Some(dense::work(variables.len()));
        }
        if self.factorization.as_ref().is_none_or(|kept| kept.pattern != *pattern) {
            self.factorization = Factorization::analyse(pattern);
        }
        self.factorization.as_ref().map(|factorization| factorization.work)
    }

    /// A pivot is paid for even if its factor is at hand, since a restored world would not have that.
    pub fn solve(&mut self, allowance: &mut Allowance) -> Outcome {
        let mut outcome = Outcome { solved: false, factorizations: 0 };
        let Some(work) = self.analyse() else { return outcome };
        self.fill_dense();
        self.states.clear();
        self.states.extend(self.variables.iter().map(first_state));
        let (mut fewest, mut patience) = (usize::MAX, PATIENCE);
        for _ in 0..MAX_PIVOTS {
            if !allowance.spend(work)
                || !self.solve_free(&mut outcome.factorizations)
                || !self.find_flips()
            {
                break;
            }
            if self.flips.is_empty() {
                for (variable, value) in self.variables.iter_mut().zip(&self.trial) {
                    variable.value = value.max(variable.lower).min(variable.upper);
                }
                outcome.solved = true;
                break;
            }
            let mut skipped = 0;
            if self.flips.len() < fewest {
                (fewest, patience) = (self.flips.len(), PATIENCE);
            } else if patience > 0 {
                patience -= 1;
            } else {
                skipped = self.flips.len() - 1;
            }
            for &(index, state) in &self.flips[skipped..] {
                self.states[index] = state;
            }
        }
        outcome
    }

    fn fill_dense(&mut self) {
        let Self { pattern, values, variables, dense, .. } = self;
        if !is_dense(variables.len(), values.len()) {
            return;
        }
        if !std::mem::replace(&mut self.is_dense, true) {
            dense.clear(variables.len());
            for (column, above, _) in pattern.columns() {
                above.for_each(|at| dense.set(pattern.rows[at], column, values[at]));
            }
        }
        dense.set_diagonal(
            pattern.columns().map(|(column, _, at)| values[at] + variables[column].softness),
        );
    }

    /// Puts the bound variables on their bounds and solves for the others, into `trial`.
    fn solve_free(&mut self, factorizations: &mut u32) -> bool {
        self.trial.clear();
        self.trial.extend(self.variables.iter().zip(&self.states).map(|(variable, state)| {
            match state {
                State::Free => 0.0,
                State::Lower => variable.lower,
                State::Upper => variable.upper,
            }
        }));
        self.update_slack();
        let Some(is_new) = self.correct() else { return false };
        *factorizations += u32::from(is_new);
        for ((value, correction), state) in self.trial.iter_mut().zip(&self.slack).zip(&self.states)
        {
            if *state == State::Free {
                *value = -correction;
            }
        }
        self.update_slack();
        true
    }

    /// Turns the free variables' slack into what they have too much. Returns whether that took a new
    /// factorisation, or `None` if one failed.
    fn correct(&mut self) -> Option<bool> {
        if self.is_dense {
            let free = (0..self.states.len()).filter(|&index| self.states[index] == State::Free);
            let is_new = self.dense.factorize(free)?;
            self.dense.solve(&mut self.slack);
            return Some(is_new);
        }
        self.mask();
        let factorization = self.factorization.as_mut()?;
        let is_new = factorization.values != self.masked;
        if is_new && !factorization.factorize(&self.masked) {
            return None;
        }
        factorization.solve(&mut self.slack);
        Some(is_new)
    }

    fn mask(&mut self) {
        self.masked.clear();
        let is_free = |index: usize| self.states[index] == State::Free;
        for (column, above, diagonal) in self.pattern.columns() {
            if is_free(column) {
                let kept =
                    |at: usize| if is_free(self.pattern.rows[at]) { self.values[at] } else { 0.0 };
                self.masked.extend(above.map(kept));
                self.masked.push(self.values[diagonal] + self.variables[column].softness);
            } else {
                self.masked.extend(above.map(|_| 0.0));
                self.masked.push(1.0);
            }
        }
    }

    fn update_slack(&mut self) {
        self.slack.clear();
        if self.is_dense {
            self.slack.extend(self.variables.iter().map(|variable| -variable.target));
            return self.dense.multiply(&self.trial, &mut self.slack);
        }
        for (column, above, diagonal) in self.pattern.columns() {
            let (variable, value) = (&self.variables[column], self.trial[column]);
            let mut own = (self.values[diagonal] + variable.softness) * value - variable.target;
            for (&row, entry) in self.pattern.rows[above.clone()].iter().zip(&self.values[above]) {
                own += entry * self.trial[row];
                self.slack[row] += entry * value;
            }
            self.slack.push(own);
        }
    }

    /// Lists the variables in the wrong state. Returns whether the trial can be trusted at all.
    fn find_flips(&mut self) -> bool {
        let (mut values, mut rates, mut terms) = (0.0_f64, 0.0_f64, 0.0_f64);
        for (column, _, diagonal) in self.pattern.columns() {
            let (variable, value) = (&self.variables[column], self.trial[column].abs());
            values = values.max(value);
            terms = terms.max(value * (self.values[diagonal] + variable.softness));
            if self.states[column] == State::Free {
                rates = rates.max(variable.target.abs());
            }
        }
        let (near, still) = (TOLERANCE * values, TOLERANCE * rates);
        self.flips.clear();
        for (index, variable) in self.variables.iter().enumerate() {
            let (value, slack) = (self.trial[index], self.slack[index]);
            let flip = match self.states[index] {
                _ if !slack.is_finite() => return false,
                State::Free if slack.abs() > WORST_RESIDUAL * (terms + rates) => return false,
                _ if variable.lower == variable.upper => continue,
                State::Free if value < variable.lower - near => State::Lower,
                State::Free if value > variable.upper + near => State::Upper,
                State::Lower if slack < -still => State::Free,
                State::Upper if slack > still => State::Free,
                _ => continue,
            };
            self.flips.push((index, flip));
        }
        true
    }
}

fn first_state(variable: &Variable) -> State {
    let near = 1e-6 * variable.value.abs();
    if variable.value <= variable.lower + near {
        State::Lower
    } else if variable.value >= variable.upper - near {
        State::Upper
    } else {
        State::Free
    }
}
