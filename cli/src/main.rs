//! The `gault` command. `docs/command.md` is its manual.

mod check;
mod console;
mod failure;
mod files;
mod fmu;
mod ground;
mod lab;
mod packing;
mod progress;
mod replay;
mod report;
mod run;
mod runtimes;
mod scene_args;
mod soils;
mod solve;
mod starters;
mod surface;
mod values;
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
    /// Write a commented scene to start a kind of job from
    New(starters::Args),
    /// Run a scene, and write its signals, its final ground and a report with a replay
    Run(run::Args),
    /// Validate a scene and list its signals
    Check(check::Args),
    /// Pack a scene as a self-contained co-simulation FMU
    Fmu(fmu::Args),
    /// Make an FMU of ground for your own wheels or bucket, with no scene to write
    Ground(Box<ground::Args>),
    /// Test a soil's particles in a triaxial cell
    Triaxial(lab::triaxial::Args),
    /// Find the particles for a soil's bulk numbers, or fit a soil to measurements
    Calibrate(lab::calibrate::Args),
    /// Solve one frictional contact problem
    Solve(solve::Args),
    /// List the library's soils
    Soils(soils::Args),
    /// Print the JSON Schema of scenes, for editors
    Schema,
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::New(args) => starters::execute(&args),
        Command::Run(args) => run::execute(&args),
        Command::Check(args) => check::execute(&args),
        Command::Fmu(args) => fmu::execute(&args),
        Command::Ground(args) => ground::execute(&args),
        Command::Triaxial(args) => lab::triaxial::execute(&args),
        Command::Calibrate(args) => lab::calibrate::execute(&args),
        Command::Solve(args) => solve::execute(&args),
        Command::Soils(args) => soils::execute(&args),
        Command::Schema => starters::print_schema(),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
