//! A problem that stands apart from any world.

use super::{ExactDef, Law, Reduced};
use crate::error::{Error, Result, all_in_range};
use crate::math::{Mat3, Vec3};
use crate::parallel::FloatMode;

/// Numbers beyond this would overflow as they are squared.
const LARGEST: f64 = 1e60;

/// Find reactions r and velocities u = W r + q that meet Signorini's condition and Coulomb's law at
/// every contact. A contact's three numbers are its normal, and then two tangents.
#[derive(Clone, Debug, PartialEq)]
pub struct ContactProblem {
    pub(crate) delassus: Reduced,
    pub(crate) free: Vec<Vec3>,
    pub(crate) friction: Vec<f64>,
}

/// The best that a solver found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactSolution {
    /// For each contact. They are finite.
    pub reactions: Vec<[f64; 3]>,
    /// |r − P(r − û)| / |q|, where P projects onto the cones and û is De Saxcé's modified velocity.
    pub residual: f64,
    /// Sweeps, projections and Newton steps.
    pub iterations: u32,
    /// Whether the residual is within the tolerance.
    pub is_solved: bool,
}

impl ContactProblem {
    /// From W's `blocks`, each with its row and its column of contacts and its entries row by row;
    /// q; and each contact's coefficient of friction. Blocks at one place add up.
    pub fn new(
        blocks: &[([usize; 2], [[f64; 3]; 3])],
        free: &[[f64; 3]],
        friction: &[f64],
    ) -> Result<Self> {
        let count = free.len();
        if friction.len() != count {
            return Err(Error::invalid(
                "friction",
                format!("has {} values for {count} contacts", friction.len()),
            ));
        }
        all_in_range("q", free.as_flattened(), -LARGEST..=LARGEST)?;
        all_in_range("friction", friction, 0.0..=1e6)?;
        let mut rows = vec![Vec::new(); count];
        for (number, ([row, column], entries)) in (1..).zip(blocks) {
            let key = format!("blocks[{number}]");
            if *row.max(column) >= count {
                return Err(Error::invalid(
                    key,
                    format!("is at row {row} and column {column}; both must be below {count}"),
                ));
            }
            all_in_range(&key, entries.as_flattened(), -LARGEST..=LARGEST)?;
            if row == column && (0..3).any(|at| entries[at][at] < 0.0) {
                return Err(Error::invalid(
                    key,
                    "has a negative number on W's diagonal; W must be positive semi-definite",
                ));
            }
            rows[*row].push((*column, Mat3::from(*entries).transpose()));
        }
        Ok(Self {
            delassus: Reduced(rows),
            free: free.iter().map(|&it| it.into()).collect(),
            friction: friction.to_vec(),
        })
    }

    /// How many it has.
    pub fn contacts(&self) -> usize {
        self.free.len()
    }

    /// From no reactions. Missing the tolerance is no error: the solution says so.
    pub fn solve(&self, def: &ExactDef) -> Result<ContactSolution> {
        let _mode = FloatMode::enter();
        def.validate()?;
        let laws: Vec<_> =
            self.friction.iter().map(|&friction| Law::Coulomb { friction }).collect();
        let mut reactions = vec![Vec3::zeros(); laws.len()];
        let (residual, iterations) =
            super::solve(&self.delassus, &self.free, &laws, def, &mut reactions);
        Ok(ContactSolution {
            reactions: reactions.into_iter().map(Into::into).collect(),
            residual,
            iterations,
            is_solved: residual <= def.tolerance,
        })
    }
}
