//! The solvers, a file each. Acary, Brémond and Huber (2018) compare them all.

mod alart_curnier;
mod alternating;
mod auto;
mod convex;
mod extragradient;
mod fischer_burmeister;
mod fixed_point;
mod gauss_seidel;
mod hyperplane;
mod natural_map;
mod newton;
mod projection;
mod proximal;
mod smoothing;
mod tangential_velocity;
mod tresca;

use super::search::Method;
use crate::error::{Error, Result, suggestion};
use serde::{Deserialize, Serialize};

/// A solver for the frictional contact problem. All but `Auto` are experimental: a later release may
/// change which problems they solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FrictionSolver {
    /// Combines the others to reach the tolerance.
    #[default]
    Auto,
    /// Nonsmooth Gauss–Seidel, with each contact solved exactly.
    GaussSeidel,
    /// Fixed-point iterations with projection.
    FixedPoint,
    /// Korpelevich's extragradient method.
    Extragradient,
    /// Hyperplane projection.
    Hyperplane,
    /// Semismooth Newton on Alart and Curnier's equations.
    AlartCurnier,
    /// Semismooth Newton on the natural map.
    NaturalMap,
    /// Semismooth Newton on Fischer and Burmeister's function.
    FischerBurmeister,
    /// The proximal point method, around Newton on Alart–Curnier.
    Proximal,
    /// A fixed point on Tresca's thresholds.
    Tresca,
    /// A fixed point on the sizes of the slips.
    TangentialVelocity,
    /// Normal reactions and shear in turn.
    Alternating,
}

/// In the order of their numbers in C and in an FMU.
const SOLVERS: [(FrictionSolver, &str, Method); 12] = [
    (FrictionSolver::Auto, "auto", auto::solve),
    (FrictionSolver::GaussSeidel, "gauss_seidel", gauss_seidel::solve),
    (FrictionSolver::FixedPoint, "fixed_point", fixed_point::solve),
    (FrictionSolver::Extragradient, "extragradient", extragradient::solve),
    (FrictionSolver::Hyperplane, "hyperplane", hyperplane::solve),
    (FrictionSolver::AlartCurnier, "alart_curnier", alart_curnier::solve),
    (FrictionSolver::NaturalMap, "natural_map", natural_map::solve),
    (FrictionSolver::FischerBurmeister, "fischer_burmeister", fischer_burmeister::solve),
    (FrictionSolver::Proximal, "proximal", proximal::solve),
    (FrictionSolver::Tresca, "tresca", tresca::solve),
    (FrictionSolver::TangentialVelocity, "tangential_velocity", tangential_velocity::solve),
    (FrictionSolver::Alternating, "alternating", alternating::solve),
];

impl FrictionSolver {
    pub(crate) const NAMES: [&str; SOLVERS.len()] = {
        let (mut names, mut at) = ([""; SOLVERS.len()], 0);
        while at < names.len() {
            names[at] = SOLVERS[at].1;
            at += 1;
        }
        names
    };

    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> {
        SOLVERS.iter().map(|it| it.0)
    }

    /// As scenes and the command call it, such as `gauss_seidel`.
    pub fn name(self) -> &'static str {
        SOLVERS[self as usize].1
    }

    /// The one of that [`Self::name`].
    pub fn named(name: &str) -> Result<Self> {
        Self::all().find(|it| it.name() == name).ok_or_else(|| {
            let names = Self::NAMES;
            let why = format!(
                "is {name:?}; it must be one of {}{}",
                names.join(", "),
                suggestion(name, names)
            );
            Error::invalid("solver", why)
        })
    }

    pub(super) fn method(self) -> Method {
        SOLVERS[self as usize].2
    }
}
