//! The frictional contact problem and its solvers.

use crate::rigs::shared::shared;
use crate::*;
use std::fs;

/// The standard residual of `reactions` for the problem in `text`, worked out apart from the engine.
fn residual(text: &str, reactions: &[[f64; 3]]) -> f64 {
    let numbers: Vec<f64> = text.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let (count, stored) = (numbers[1] as usize, numbers[5] as usize);
    let (offsets, rest) = numbers[10 + 2 * count..].split_at(count + 1);
    let (columns, rest) = rest.split_at(stored);
    let (blocks, rest) = rest.split_at(10 * stored);
    let (free, friction) = rest.split_at(3 * count);
    let error = |row: usize| {
        let u: [f64; 3] = std::array::from_fn(|i| {
            let entries = (offsets[row] as usize..offsets[row + 1] as usize)
                .flat_map(|at| (0..3).map(move |j| (at, j)));
            free[3 * row + i]
                + entries
                    .map(|(at, j)| {
                        blocks[10 * at + 1 + 3 * j + i] * reactions[columns[at] as usize][j]
                    })
                    .sum::<f64>()
        });
        let (r, mu) = (reactions[row], friction[row]);
        let [n, a, b] = [r[0] - u[0] - mu * u[1].hypot(u[2]), r[1] - u[1], r[2] - u[2]];
        let normal =
            if a.hypot(b) <= mu * n { n } else { (n + mu * a.hypot(b)) / (1.0 + mu * mu) }.max(0.0);
        let kept = (mu * normal / a.hypot(b).max(1e-300)).min(1.0);
        distance(r, [normal, a * kept, b * kept]).powi(2)
    };
    ((0..count).map(error).sum::<f64>() / free.iter().map(|it| it * it).sum::<f64>()).sqrt()
}

fn by(solver: FrictionSolver, max_iterations: u32) -> ExactDef {
    with(|def: &mut ExactDef| (def.solver, def.max_iterations) = (solver, max_iterations))
}

#[test]
fn auto_solves_every_published_problem_and_no_solver_misreports() {
    let truth = Truth { source: "problems of FCLIB, and the residual of Siconos", ..CLOSED };
    let Some(folder) = shared("data/fclib") else { return };
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "dat"));
    paths.sort();
    assert_eq!(paths.len(), 6);
    for path in paths {
        let (problem, text) =
            (ContactProblem::read(&path).unwrap(), fs::read_to_string(&path).unwrap());
        for solver in FrictionSolver::all() {
            let found = problem.solve(&by(solver, 1000)).unwrap();
            let own = residual(&text, &found.reactions);
            assert!(
                (own - found.residual).abs() < 1e-10 + 1e-3 * own,
                "{solver:?}: {own:e}, {:e}",
                found.residual
            );
            assert!(found.is_solved == (own <= 1e-8) && found.iterations <= 1000, "{solver:?}");
            if solver == FrictionSolver::Auto {
                let name =
                    path.file_name().unwrap().to_str().unwrap().split(['-', '_']).next().unwrap();
                truth.require(
                    format!("Residual of `auto` on {name}"),
                    [own, 0.0],
                    "",
                    Within::Margin(1e-8),
                );
            }
        }
    }
}

const UNIT: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

#[test]
fn every_solver_finds_contacts_open_stuck_and_sliding() {
    let free = [[1.0, 3.0, 0.0], [-2.0, 0.3, -0.4], [-2.0, 3.0, 4.0], [-2.0, 1.0, 0.0]];
    let problem =
        ContactProblem::new(&[0, 1, 2, 3].map(|at| ([at; 2], UNIT)), &free, &[0.5, 0.5, 0.5, 0.0])
            .unwrap();
    let expected = [[0.0; 3], [2.0, -0.3, 0.4], [2.0, -0.6, -0.8], [2.0, 0.0, 0.0]];
    for solver in FrictionSolver::all() {
        let found = problem.solve(&by(solver, 10_000)).unwrap();
        assert!(
            found.is_solved
                && found.reactions.iter().zip(expected).all(|(a, b)| distance(*a, b) < 1e-6),
            "{solver:?}: {found:?}"
        );
    }
}

#[test]
fn a_problem_without_a_solution_ends_unsolved_within_its_limit() {
    let opposed = UNIT.map(|row| row.map(|it| -it));
    let squeezed = [([0, 0], UNIT), ([1, 1], UNIT), ([0, 1], opposed), ([1, 0], opposed)];
    let huge = [
        ([0, 0], UNIT),
        ([0, 1], opposed.map(|row| row.map(|it| it * 1e50))),
        ([1, 0], opposed),
        ([1, 1], UNIT),
    ];
    for blocks in [&[][..], &squeezed, &huge] {
        let problem = ContactProblem::new(blocks, &[[-1.0, 0.0, 0.0]; 2], &[0.3; 2]).unwrap();
        for solver in FrictionSolver::all() {
            let found = problem.solve(&by(solver, 5000)).unwrap();
            assert!(
                !found.is_solved && found.iterations <= 5000 && found.residual.is_finite(),
                "{solver:?}: {found:?}"
            );
            assert!(found.reactions.as_flattened().iter().all(|it| it.is_finite()));
        }
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    let good = ContactProblem::new(&[([0, 0], UNIT)], &[[-1.5, 0.0, 0.0]], &[0.25]).unwrap();
    let (text, folder) = (good.to_text(), tempfile::tempdir().unwrap());
    let read = |text: &str| {
        fs::write(folder.path().join("p.dat"), text).unwrap();
        ContactProblem::read(folder.path().join("p.dat"))
    };
    assert_eq!(read(&format!("\u{feff}{}notes", text.replace('\n', "\r\n"))).unwrap(), good);
    for (text, words) in [
        (text.replace("-1.5", "nan"), "p.dat:9: an entry of q is \"nan\""),
        (text.replace("-1.5", "-1e300"), "q[1]"),
        (text.replace("0.25", "-0.25"), "friction[1]"),
        (text.replace("0.25", ""), "ends where a coefficient of friction"),
        (text.replacen('3', "2", 1), "p.dat:1: the dimension"),
        (text.replacen("1.0", "-1.0", 1), "semi-definite"),
        ("3 999999 1 2999997 2999997 9999999 999999 999999".into(), "ends where"),
        (String::new(), "ends where the dimension"),
    ] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_worlds_step_is_a_problem_whose_solution_carries_its_weights() {
    let mut world = exact(Stepper::Spook, 0.01, |_| {});
    assert_eq!(world.contact_problem().unwrap_err().kind(), ErrorKind::InvalidCall);
    add_static(&mut world, vec![block([9.0, 9.0, 1.0]).at([0.0, 0.0, -0.5])], 0.0);
    let ball = |x: f64, mass| dynamic(Shape::Sphere { radius: 0.1 }, mass, [x, 0.0, 0.1]);
    let [_, lever] =
        [ball(-1.0, 3.0), ball(1.0, 40.0)].map(|def| world.add_body("", &def).unwrap());
    // Its motor takes 100 N·m of the weight's moment.
    let mut hinge = JointDef::new(JointType::Hinge, [2.0, 0.0, 0.1]).along([0.0, 1.0, 0.0]);
    hinge.motor = Some(MotorDef::new(Control::Effort, 100.0, 1e3));
    world.add_joint("", None, lever, &hinge).unwrap();
    run(&mut world, 0.5, |_| {});
    let problem = world.contact_problem().unwrap();
    let found = problem.solve(&ExactDef::default()).unwrap();
    assert!(
        residual(&problem.to_text(), &found.reactions) < 1e-8
            && world.solver_residual().unwrap() < 1e-8
    );
    for (reaction, force) in found.reactions.iter().zip([3.0 * GRAVITY, 40.0 * GRAVITY - 100.0]) {
        assert!((reaction[0] / (0.01 * force) - 1.0).abs() < 1e-4, "{found:?}");
    }
}

#[test]
fn every_solver_steps_a_world() {
    for solver in FrictionSolver::all() {
        let mut world = exact(Stepper::Spook, 0.01, |def| {
            (def.gravity, def.solver.friction_solver) = (tilted(30.0, 20.0), solver)
        });
        add_static(&mut world, vec![block([9.0, 9.0, 1.0]).at([0.0, 0.0, -0.5])], 0.3);
        let mut def = dynamic(Shape::Box { size: [1.0, 1.0, 0.4] }, 50.0, [0.0, 0.0, 0.2]);
        def.friction = 0.3;
        let body = world.add_body("", &def).unwrap();
        run(&mut world, 0.5, |_| {});
        let (speed, expected) = (
            norm(world.body_state(body).unwrap().velocity),
            0.5 * GRAVITY * (0.5 - 0.3 * 0.75f64.sqrt()),
        );
        assert!((speed / expected - 1.0).abs() < 1e-3, "{solver:?}: {speed} for {expected}");
    }
}

#[test]
fn a_step_that_misses_its_tolerance_says_so() {
    let mut world = exact(Stepper::Spook, 0.01, |def| def.solver.max_iterations = 1);
    add_static(&mut world, vec![block([9.0, 9.0, 1.0]).at([0.0, 0.0, -0.5])], 0.3);
    for (mass, z) in [(1.0, 0.5), (1e3, 1.5)] {
        world.add_body("", &dynamic(Shape::Box { size: [1.0; 3] }, mass, [0.0, 0.0, z])).unwrap();
    }
    world.step(0.01).unwrap();
    assert!(
        world.statistics().unsolved == 1 && world.take_warnings()[0].contains("max_iterations")
    );
}
