//! The `gault` command. `docs/command.md` is its manual.

mod check;
mod console;
mod failure;
mod fmu;
mod ground;
mod packing;
mod replay;
mod report;
mod run;
mod scene_args;
mod surface;
mod vtk;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Real-time deformable ground for simulators that already exist
#[derive(Parser)]
#[command(name = "gault", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scene, and write its signals, its final ground and a report with a replay
    Run(run::Args),
    /// Validate a scene and list its signals
    Check(check::Args),
    /// Pack a scene as a self-contained co-simulation FMU
    Fmu(fmu::Args),
    /// Make an FMU of ground for your own wheels or bucket, with no scene to write
    Ground(Box<ground::Args>),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(args) => run::execute(&args),
        Command::Check(args) => check::execute(&args),
        Command::Fmu(args) => fmu::execute(&args),
        Command::Ground(args) => ground::execute(&args),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
