use super::mlcp::{Mlcp, Variable};
use super::*;
use crate::math::{Mat3, Random, Twist, Vec3};
use nalgebra::{DMatrix, DVector};

/// Tries all 3ⁿ assignments of free, lower and upper, and returns the one that is a solution.
fn enumerate(matrix: &DMatrix<f64>, variables: &[Variable]) -> DVector<f64> {
    let size = variables.len();
    let target = DVector::from_iterator(size, variables.iter().map(|v| v.target));
    (0..3usize.pow(size as u32))
        .find_map(|code| {
            let state = |i: usize| code / 3usize.pow(i as u32) % 3;
            let (mut left, mut right) = (matrix.clone(), target.clone());
            for i in (0..size).filter(|&i| state(i) != 0) {
                left.row_mut(i).fill(0.0);
                left[(i, i)] = 1.0;
                right[i] = if state(i) == 1 { variables[i].lower } else { variables[i].upper };
            }
            let x = left.lu().solve(&right).filter(|x| x.iter().all(|v| v.is_finite()))?;
            let w = matrix * &x - &target;
            let holds = |i: usize| match state(i) {
                0 => x[i] >= variables[i].lower - 1e-9 && x[i] <= variables[i].upper + 1e-9,
                1 => w[i] >= -1e-9,
                _ => w[i] <= 1e-9,
            };
            (0..size).all(holds).then_some(x)
        })
        .expect("a positive definite box MLCP has a solution")
}

#[test]
fn pivoting_agrees_with_exhaustive_enumeration() {
    let mut random = Random::new(7);
    let mut mlcp = Mlcp::default();
    for case in 0..1500 {
        let size = 1 + case % 7;
        // Fewer freedoms than rows, as with redundant contacts, and some exact zeros.
        let freedoms = 1 + case / 7 % 8;
        let jacobian = DMatrix::from_fn(size, freedoms, |_, _| {
            let entry = random.between(-1.0, 1.0);
            if entry.abs() < 0.3 { 0.0 } else { entry }
        });
        let mut matrix = &jacobian * jacobian.transpose();
        mlcp.clear();
        for column in 0..size {
            for row in (0..column).filter(|&row| matrix[(row, column)] != 0.0) {
                mlcp.push_entry(row, matrix[(row, column)]);
            }
            mlcp.finish_column(matrix[(column, column)]);
            let (lower, upper) = match random.between(0.0, 5.0) as u32 {
                0 => (f64::NEG_INFINITY, f64::INFINITY),
                1 => (0.0, f64::INFINITY),
                2 => (f64::NEG_INFINITY, 0.3),
                3 => (0.2, 0.2),
                _ => (random.between(-1.0, 0.0), random.between(0.0, 1.0)),
            };
            let softness = 10f64.powf(random.between(-4.0, 0.0));
            matrix[(column, column)] += softness;
            let (target, value) = (random.between(-2.0, 2.0), random.between(-1.0, 1.0));
            mlcp.variables[column] = Variable { target, softness, lower, upper, value };
        }
        let expected = enumerate(&matrix, &mlcp.variables);
        assert!(mlcp.solve(&mut Allowance(f64::MAX)).solved, "case {case}");
        for (variable, expected) in mlcp.variables.iter().zip(&expected) {
            assert!(
                (variable.value - expected).abs() < 1e-7 * (1.0 + expected.abs()),
                "case {case}"
            );
        }
    }
}

#[test]
fn a_singular_matrix_is_reported_and_keeps_the_guess() {
    let mut mlcp = Mlcp::default();
    mlcp.clear();
    mlcp.finish_column(1.0);
    mlcp.push_entry(0, 1.0);
    mlcp.finish_column(1.0);
    for (variable, target) in mlcp.variables.iter_mut().zip([1.0, -1.0]) {
        *variable = Variable { target, softness: 0.0, lower: -1e300, upper: 1e300, value: 0.5 };
    }
    assert!(!mlcp.solve(&mut Allowance(f64::MAX)).solved);
    assert!(mlcp.variables.iter().all(|variable| variable.value == 0.5));
}

/// Hangs 1 kg links and a last `load` in a line, and returns the top row's stretch at rest.
fn hanging_stretch(method: SolverMethod, links: usize, load: f64, compliance: f64) -> f64 {
    let settings = SolverDef { method, ..SolverDef::default() };
    let (mut solver, mut problem) = (Solver::default(), Problem::default());
    let mut state = vec![(0.0, Twist::default(), 0.0); links + 1];
    let gravity = Twist { linear: Vec3::z() * -9.81, ..Twist::default() };
    let up = Vec6::z();
    for _ in 0..1500 {
        problem.clear();
        let mut parts: Vec<(NodeId, BlockId)> = Vec::new();
        for (index, (height, velocity, force)) in state.iter().enumerate() {
            let mass = if index == links { load } else { 1.0 };
            let node = problem.add_node(1.0 / mass, Mat3::zeros(), velocity, &gravity);
            let above = if index == 0 { 0.0 } else { state[index - 1].0 };
            let row =
                Row::new(Law::Position { violation: height - above, compliance }, 0.0, *force);
            let links = parts.last().map(|part| (part.0, [-up])).into_iter().chain([(node, [up])]);
            parts.push((node, problem.add_block([row], Projection::Box, links)));
        }
        assert_eq!(solver.step(&mut problem, &mut (), &settings, 0.01).unwrap().fallbacks, 0);
        for (state, &(node, block)) in state.iter_mut().zip(&parts) {
            let height = state.0 + problem.mean_velocity(node, 0.01).linear.z * 0.01;
            *state = (height, problem.velocity(node), problem.rows_of(block)[0].force);
        }
    }
    -state[0].0
}

#[test]
fn a_compliant_row_follows_hookes_law() {
    for (method, links, load, compliance) in [
        (SolverMethod::Direct, 30, 1e4, 1e-9),
        (SolverMethod::Split, 3, 50.0, 1e-6),
        (SolverMethod::Iterative, 3, 5.0, 1e-6),
    ] {
        let expected = (links as f64 + load) * 9.81 * compliance;
        let stretch = hanging_stretch(method, links, load, compliance);
        assert!((stretch / expected - 1.0).abs() < 1e-3, "{method:?}: {stretch} for {expected}");
    }
}
