//! Bodies against each other.

use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use gault::*;

const METHODS: [SolverMethod; 3] =
    [SolverMethod::Direct, SolverMethod::Split, SolverMethod::Iterative];

fn floored(step: f64, method: SolverMethod, gravity: [f64; 3], friction: f64) -> World {
    let settings = with(|def: &mut SimulationDef| {
        (def.step, def.solver.method, def.gravity) = (step, method, gravity)
    });
    let mut world = World::new(&settings).unwrap();
    add_static(&mut world, vec![block([100.0, 100.0, 1.0]).at([0.0, 0.0, -0.5])], friction);
    world
}

#[test]
fn a_bouncing_ball_keeps_its_restitution() {
    for (restitution, step) in [(0.5, 0.01), (0.8, 0.001), (0.8, 1.0 / 60.0), (1.0, 0.01)] {
        let mut world = floored(step, SolverMethod::Auto, [0.0, 0.0, -GRAVITY], 0.5);
        let mut ball = dynamic(Shape::Sphere { radius: 0.1 }, 1.0, [0.0, 0.0, 2.1]);
        ball.restitution = restitution;
        let (ball, mut heights) = (world.add_body("ball", &ball).unwrap(), Vec::new());
        run(&mut world, 8.0, |world| {
            heights.push(world.body_state(ball).unwrap().position[2] - 0.1)
        });
        let peaks = heights.windows(3).filter(|h| h[1] > h[0] && h[1] >= h[2]).map(|h| h[1]);
        let peaks: Vec<f64> = [2.0].into_iter().chain(peaks).take(4).collect();
        assert_eq!(peaks.len(), 4);
        for pair in peaks.windows(2) {
            let measured = (pair[1] / pair[0]).sqrt();
            evidence::multibody(CLOSED_FORMS).require(
                "Restitution of a ball, at steps of 1 to 17 ms",
                [measured, restitution],
                "",
                Within::Margin(0.01),
            );
        }
        assert!(heights.iter().all(|&height| height > -1e-3));
        assert!(restitution == 1.0 || heights[heights.len() - 1].abs() < 1e-6);
    }
}

#[test]
fn colliding_balls_keep_momentum_and_part_by_newtons_law() {
    for method in METHODS {
        let mut world = floored(0.01, method, [0.0; 3], 0.5);
        let balls = [(1.0, -1.0, 3.0), (3.0, 0.013, -1.0)].map(|(mass, x, speed)| {
            let mut ball = dynamic(Shape::Sphere { radius: 0.1 }, mass, [x, 0.0, 1.0]);
            (ball.velocity, ball.restitution) = ([speed, 0.0, 0.0], 0.6);
            world.add_body("", &ball).unwrap()
        });
        run(&mut world, 0.5, |_| {});
        let [light, heavy] = balls.map(|ball| world.body_state(ball).unwrap().velocity[0]);
        assert!(
            (light + 3.0 * heavy).abs() < 1e-9 && (heavy - light - 2.4).abs() < 1e-3,
            "{method:?}: {light}, {heavy}"
        );
    }
}

#[test]
fn a_box_holds_just_under_its_friction_angle_and_slides_just_over_it_in_any_heading() {
    let friction = 0.4f64;
    for method in METHODS {
        for heading in [0.0f64, 22.5, 45.0, 110.0].map(f64::to_radians) {
            for excess in [-2f64, 2.0] {
                let (sin, cos) = (friction.atan() + excess.to_radians()).sin_cos();
                let gravity =
                    [sin * heading.cos(), sin * heading.sin(), -cos].map(|part| part * GRAVITY);
                let mut world = floored(0.01, method, gravity, friction);
                let mut body =
                    dynamic(Shape::Box { size: [1.0, 1.0, 0.5] }, 500.0, [0.0, 0.0, 0.25]);
                body.friction = friction;
                let body = world.add_body("box", &body).unwrap();
                run(&mut world, 1.0, |_| {});
                let start = world.body_state(body).unwrap();
                run(&mut world, 4.0, |_| {});
                let (end, case) =
                    (world.body_state(body).unwrap(), format!("{method:?} at {heading}"));
                if excess < 0.0 {
                    let crept = [1e3 * distance(start.position, end.position), 0.0];
                    evidence::multibody(CLOSED_FORMS).require(
                        "Creep in 4 s of a box 2° under its friction angle",
                        crept,
                        "mm",
                        Within::Margin(0.1),
                    );
                } else {
                    let gain = 4.0 * GRAVITY * (sin - friction * cos);
                    let gains = [distance(end.velocity, start.velocity), gain];
                    evidence::multibody(CLOSED_FORMS).require(
                        "Speed that a box gains 2° over its friction angle",
                        gains,
                        "m/s",
                        Within::Share(0.03),
                    );
                    let expected = [0, 1].map(|axis| {
                        start.velocity[axis] + gain * [heading.cos(), heading.sin()][axis]
                    });
                    assert!(
                        distance(end.velocity, [expected[0], expected[1], 0.0]) < 0.03 * gain,
                        "{case}: {end:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_heavy_box_rests_on_light_ones() {
    for (method, final_direct_pass) in
        [(SolverMethod::Direct, true), (SolverMethod::Split, true), (SolverMethod::Split, false)]
    {
        let settings = with(|def: &mut SimulationDef| {
            (def.solver.method, def.solver.final_direct_pass) = (method, final_direct_pass)
        });
        let mut world = World::new(&settings).unwrap();
        let floor = add_static(&mut world, vec![block([9.0, 9.0, 1.0]).at([0.0, 0.0, -0.5])], 0.5);
        let stack = [(1.0, 0.25), (1.0, 0.75), (1.0, 1.25), (1e4, 1.75)].map(|(mass, z)| {
            world
                .add_body(
                    "",
                    &dynamic(Shape::Box { size: [1.0, 1.0, 0.5] }, mass, [0.02 * z, 0.0, z]),
                )
                .unwrap()
        });
        run(&mut world, 5.0, |_| {});
        let top = world.body_state(stack[3]).unwrap().position;
        assert!(distance(top, [0.035, 0.0, 1.75]) < 1e-3, "{method:?}: {top:?}");
        assert!(
            (world.body_wrench(floor).unwrap().force[2] / (-10003.0 * GRAVITY) - 1.0).abs() < 1e-3
        );
    }
}

#[test]
fn every_shape_rests_on_every_other() {
    let shapes = [
        Shape::Box { size: [0.4, 0.6, 0.4] },
        Shape::Sphere { radius: 0.2 },
        Shape::Capsule { radius: 0.2, length: 0.6 },
        Shape::Cylinder { radius: 0.2, length: 0.6 },
    ];
    for below in &shapes {
        for above in &shapes {
            let mut world = world(0.01);
            // Two side by side, so that round ones make a cradle.
            let cradle = [-0.2, 0.2].map(|x| ShapeDef::new(below.clone()).at([x, 0.0, 0.0]));
            add_static(&mut world, cradle.into(), 0.8);
            let body = world.add_body("", &dynamic(above.clone(), 10.0, [0.0, 0.0, 0.42])).unwrap();
            run(&mut world, 0.8, |_| {});
            let flat = matches!((below, above), (Shape::Box { .. }, _) | (_, Shape::Box { .. }));
            let (expected, z) = (
                if flat { 0.4 } else { 0.12f64.sqrt() },
                world.body_state(body).unwrap().position[2],
            );
            assert!((z - expected).abs() < 2e-3, "{above:?} on {below:?}: {z}");
        }
    }
}

#[test]
fn a_fast_small_ball_does_not_pass_through_a_thin_wall() {
    let mut world = floored(1.0 / 60.0, SolverMethod::Auto, [0.0; 3], 0.5);
    add_static(&mut world, vec![block([0.01, 4.0, 4.0]).at([3.0, 0.0, 2.0])], 0.5);
    let mut ball = dynamic(Shape::Sphere { radius: 0.02 }, 0.1, [0.0, 0.0, 1.0]);
    ball.velocity = [100.0, 0.0, 0.0];
    let ball = world.add_body("ball", &ball).unwrap();
    run(&mut world, 1.0, |world| assert!(world.body_state(ball).unwrap().position[0] < 2.976));
}

#[test]
fn a_tumbling_body_keeps_its_energy_and_its_centre_of_mass_on_course() {
    let mut world =
        World::new(&with(|def: &mut SimulationDef| (def.step, def.gravity) = (0.005, [0.0; 3])))
            .unwrap();
    let moments = [1.0, 2.0, 3.0];
    let def = with(|def: &mut BodyDef| {
        (def.mass, def.inertia, def.center_of_mass) =
            (Some(1.0), Some([1.0, 2.0, 3.0, 0.0, 0.0, 0.0]), Some([0.5, 0.0, 0.0]));
        def.angular_velocity = [0.1, 3.0, 0.1];
    });
    let body = world.add_body("body", &def).unwrap();
    run(&mut world, 10.0, |_| {});
    let BodyState { position, orientation: [w, x, y, z], angular_velocity, .. } =
        world.body_state(body).unwrap();
    let rotation = nalgebra::UnitQuaternion::new_normalize(nalgebra::Quaternion::new(w, x, y, z));
    let energy =
        |spin: [f64; 3]| (0..3).map(|axis| moments[axis] * spin[axis].powi(2)).sum::<f64>();
    let spin = rotation.inverse_transform_vector(&angular_velocity.into());
    assert!((energy(spin.into()) / energy(def.angular_velocity) - 1.0).abs() < 1e-9);
    let momentum = rotation * spin.component_mul(&nalgebra::Vector3::from(moments));
    assert!(distance(momentum.into(), [0.1, 6.0, 0.3]) < 0.02 * 6.0, "{momentum}");
    let center =
        nalgebra::Vector3::from(position) + rotation * nalgebra::Vector3::new(0.5, 0.0, 0.0);
    assert!(distance(center.into(), [0.5, 0.5, -15.0]) < 1e-9);
}

#[test]
fn a_coupled_body_pushes_a_dynamic_one_and_feels_it() {
    let mut world = floored(0.01, SolverMethod::Auto, [0.0, 0.0, -GRAVITY], 0.5);
    world
        .add_body("crate", &dynamic(Shape::Box { size: [1.0, 1.0, 0.4] }, 100.0, [0.0, 0.0, 0.2]))
        .unwrap();
    // It overlaps the static floor, which is the host's business.
    let ram = with(|def: &mut BodyDef| {
        (def.motion, def.friction, def.shapes) =
            (Motion::Coupled, 0.0, vec![block([0.2, 2.0, 1.0])])
    });
    let ram = world.add_body("ram", &ram).unwrap();
    world
        .drive_body(
            ram,
            &BodyState {
                position: [-0.7, 0.0, 0.2],
                velocity: [0.2, 0.0, 0.0],
                ..BodyState::default()
            },
        )
        .unwrap();
    run(&mut world, 2.0, |_| {});
    assert!((world.body_state(ram).unwrap().position[0] + 0.3).abs() < 1e-12);
    assert!(distance(world.body_wrench(ram).unwrap().force, [-50.0 * GRAVITY, 0.0, 0.0]) < 1.0);
}

#[test]
fn a_thousand_balls_settle_in_a_box() {
    let (bed, mut world) = (Bed { side: 10, layers: 10 }, world(1.0 / 60.0));
    bed.add_box(&mut world);
    let ball = |at| dynamic(Shape::Sphere { radius: Bed::RADIUS }, 1.152, at);
    let balls: Vec<BodyId> =
        bed.centres().into_iter().map(|at| world.add_body("", &ball(at)).unwrap()).collect();
    let centres = |world: &World| {
        balls.iter().map(|&ball| world.body_state(ball).unwrap().position).collect::<Vec<_>>()
    };
    run(&mut world, 6.0, |_| {});
    let before = centres(&world);
    run(&mut world, 1.0, |_| {});
    let (overlap, drift) =
        (bed.mean_overlap(&centres(&world)), mean_drift(&before, &centres(&world)));
    assert!(overlap < 0.01 && drift < 1e-4, "overlap {overlap}, drift {drift} m/s");
}
