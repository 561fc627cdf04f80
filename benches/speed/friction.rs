//! The solvers of the frictional contact problem.

use super::{best_seconds, verdict};
use crate::rigs::shared::shared;
use gault::{ContactProblem, ExactDef, FrictionSolver};
use std::path::PathBuf;
use std::process::Command;

/// The milliseconds that Siconos's Gauss–Seidel takes over `paths`, if Debian's `python3-siconos` is there.
fn siconos(paths: &[PathBuf]) -> Option<f64> {
    let script = shared("peers/bench_siconos.py")?;
    let output =
        Command::new("/usr/bin/python3").arg("-B").arg(script).args(paths).output().ok()?;
    let text = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    print!("{text}");
    text.split("\"ms\": ").skip(1).map(|rest| rest.split(',').next()?.parse::<f64>().ok()).sum()
}

pub fn all() {
    let Some(folder) = shared("data/fclib") else { return };
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "dat"));
    paths.sort();
    let problems: Vec<_> = paths.iter().map(|path| ContactProblem::read(path).unwrap()).collect();
    let mut totals = Vec::new();
    for solver in FrictionSolver::all() {
        let (mut def, mut total) = (ExactDef::default(), 0.0);
        def.solver = solver;
        print!("| `{}` |", solver.name());
        for problem in &problems {
            let (ms, found) = (
                1e3 * best_seconds(|| (), |()| drop(problem.solve(&def))),
                problem.solve(&def).unwrap(),
            );
            let time = if ms < 10.0 { format!("{ms:.1}") } else { format!("{ms:.0}") };
            print!(
                " {} |",
                if found.is_solved { time } else { format!("*{:.0e}*", found.residual) }
            );
            total += ms;
        }
        println!();
        totals.push(total);
    }
    match siconos(&paths) {
        Some(peer) => println!(
            "  goal of half of Siconos's time: {} ({:.0} ms against {peer:.0})",
            verdict(totals[0] <= peer / 2.0),
            totals[0]
        ),
        None => println!("  skipped: the comparison with Siconos, which needs python3-siconos"),
    }
}
