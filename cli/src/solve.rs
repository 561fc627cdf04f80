//! `gault solve`.

use crate::console;
use crate::failure::{Failure, Result};
use crate::files::refuse_overwriting;
use crate::values::positive;
use clap::builder::PossibleValuesParser;
use gault::{ContactProblem, ExactDef, FrictionSolver};
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// The problem, in the sparse block format of Siconos
    file: PathBuf,
    /// All but auto are experimental
    #[arg(long, value_name = "NAME", default_value = "auto")]
    #[arg(value_parser = PossibleValuesParser::new(FrictionSolver::all().map(FrictionSolver::name)))]
    solver: String,
    /// The file for the reactions, one number a line
    #[arg(short, long, visible_alias = "output", value_name = "REACTIONS")]
    out: Option<PathBuf>,
    /// Of the residual
    #[arg(long, default_value = "1e-8", value_parser = positive)]
    tolerance: f64,
    /// Sweeps, projections and Newton steps count as one each
    #[arg(long, value_name = "N", default_value_t = ExactDef::default().max_iterations)]
    max_iterations: u32,
}

pub fn execute(args: &Args) -> Result<()> {
    let (problem, mut def) = (ContactProblem::read(&args.file)?, ExactDef::default());
    refuse_overwriting(args.out.as_slice(), [args.file.as_path()])?;
    (def.solver, def.tolerance, def.max_iterations) =
        (FrictionSolver::named(&args.solver)?, args.tolerance, args.max_iterations);
    let start = Instant::now();
    let found = problem.solve(&def)?;
    let time = start.elapsed().as_secs_f64();
    if let Some(out) = &args.out {
        let lines: String =
            found.reactions.as_flattened().iter().map(|it| format!("{it:e}\n")).collect();
        std::fs::write(out, lines).map_err(|error| Failure::unwritable(out, error))?;
    }
    console::say(format_args!("residual {:.3e}", found.residual));
    console::say(format_args!("iterations {}", found.iterations));
    console::say(format_args!("time {time:.6} s"));
    if found.is_solved {
        return Ok(());
    }
    let why = if found.iterations >= def.max_iterations {
        "it is at --max-iterations"
    } else {
        "it has stopped getting nearer, and the problem may have no solution"
    };
    Err(Failure::Failed(format!(
        "{} did not reach the tolerance of {:e}: {why}. Its best residual is {:.3e}",
        args.solver, def.tolerance, found.residual
    )))
}
