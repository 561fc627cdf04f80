//! What the default solver loses beside the exact one.

use crate::rigs::evidence::*;
use crate::rigs::*;
use gault::*;
use std::time::Instant;

const TRUTH: Truth = Truth { topic: "The split solver", source: "the exact method" };

/// `read` after `duration`. It prints the median residual, and the seconds that the steps took.
fn measure<const N: usize>(
    mut world: World,
    duration: f64,
    read: impl Fn(&World) -> [f64; N],
) -> [f64; N] {
    let (mut residuals, mut seconds, mut unsolved) = (Vec::new(), 0.0, 0);
    for _ in 0..(10.0 * duration) as u32 {
        let start = Instant::now();
        run(&mut world, 0.1, |world| unsolved += world.statistics().unsolved);
        seconds += start.elapsed().as_secs_f64();
        residuals.push(world.solver_residual().unwrap());
    }
    residuals.sort_by(f64::total_cmp);
    let (method, median) = (world.settings().solver.method, residuals[residuals.len() / 2]);
    println!("{method:?}: {seconds:.2} s, median residual {median:.0e}, {unsolved} unsolved");
    read(&world)
}

#[test]
fn a_vehicle_goes_as_far_by_the_split_solver() {
    let drive = |method: &str| {
        let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/validate/skid_steer.toml");
        let world = Scene::load(scene, &[&format!("simulation.solver.method='{method}'")])
            .unwrap()
            .build()
            .unwrap();
        measure(world, 6.0, |world| {
            let BodyState { position: [x, y, _], orientation: [w, .., z], .. } =
                world.body_state(world.find_body("chassis").unwrap()).unwrap();
            [x.hypot(y), 2.0 * z.atan2(w).to_degrees()]
        })
    };
    let exact = drive("exact");
    for method in ["auto", "split", "iterative"] {
        let own = drive(method);
        TRUTH.require(
            format!("A skid-steered cart by `{method}`: distance"),
            [own[0], exact[0]],
            "m",
            Within::Share(0.05),
        );
        TRUTH.require(
            format!("A skid-steered cart by `{method}`: turn"),
            [own[1], exact[1]],
            "°",
            Within::Share(0.05),
        );
    }
}

#[test]
fn a_pile_on_an_incline_creeps_by_the_split_solver() {
    // A pyramid of 30 boxes, whose heaviest are on top, 2° under its friction angle.
    let creep = |method| {
        let (sin, cos) = (0.4f64.atan() - 2f64.to_radians()).sin_cos();
        let mut world = World::new(&with(|def: &mut SimulationDef| {
            (def.step, def.solver.method) = (0.01, method);
            def.gravity = [0.8 * sin, 0.6 * sin, -cos].map(|part| part * GRAVITY);
        }))
        .unwrap();
        add_static(&mut world, vec![block([20.0, 20.0, 1.0]).at([0.0, 0.0, -0.5])], 0.4);
        let mut starts = Vec::new();
        for (layer, at) in
            (0..4).flat_map(|layer| (0..(4 - layer) * (4 - layer)).map(move |at| (layer, at)))
        {
            let [x, y] = [at % (4 - layer), at / (4 - layer)]
                .map(|it| 1.05 * (f64::from(it) + f64::from(layer) / 2.0));
            let mut def = dynamic(
                Shape::Box { size: [1.0, 1.0, 0.3] },
                10.0 * 4f64.powi(layer),
                [x, y, 0.15 + 0.3 * f64::from(layer)],
            );
            def.friction = 0.4;
            starts.push((world.add_body("", &def).unwrap(), def.position));
        }
        measure(world, 5.0, |world| {
            [starts
                .iter()
                .map(|(body, start)| {
                    1e3 * distance(world.body_state(*body).unwrap().position, *start)
                })
                .fold(0.0, f64::max)]
        })[0]
    };
    let exact = creep(SolverMethod::Exact);
    assert!(exact < 0.1, "{exact} mm");
    for (name, method) in [
        ("auto", SolverMethod::Auto),
        ("split", SolverMethod::Split),
        ("nodal", SolverMethod::Nodal),
        ("iterative", SolverMethod::Iterative),
    ] {
        TRUTH.report(
            format!("A pile of boxes by `{name}`: movement in 5 s"),
            [creep(method), exact],
            "mm",
            Within::Margin(1.0),
        );
    }
}
