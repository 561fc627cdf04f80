//! Impacts, sliding, toppling and rocking, by each stepper.

use crate::*;

const CLASSICAL: [Stepper; 2] = [Stepper::MoreauJean, Stepper::SchatzmanPaoli];

fn on_floor(mut world: World, mut def: BodyDef, friction: f64) -> (World, BodyId) {
    add_static(&mut world, vec![block([200.0, 200.0, 1.0]).at([0.0, 0.0, -0.5])], friction);
    def.friction = friction;
    let body = world.add_body("body", &def).unwrap();
    (world, body)
}

fn ball(restitution: f64) -> BodyDef {
    let mut ball = dynamic(Shape::Sphere { radius: 0.1 }, 2.0, [0.0, 0.0, 1.1]);
    ball.restitution = restitution;
    ball
}

#[test]
fn a_ball_passes_its_accumulation_of_impacts_and_rests() {
    for (stepper, restitution) in
        CLASSICAL.into_iter().flat_map(|it| [0.5, 0.8, 0.9].map(|e| (it, e)))
    {
        let zeno = (2.0 / GRAVITY).sqrt() * (1.0 + restitution) / (1.0 - restitution);
        let ((mut world, body), mut last) =
            (on_floor(exact(stepper, 2e-4, |_| {}), ball(restitution), 0.5), 0.0);
        run(&mut world, zeno + 1.0, |world| {
            let state = world.body_state(body).unwrap();
            assert!(state.position[2] > 0.098);
            last = if state.velocity[2].abs() > 0.005 { world.time() } else { last };
        });
        CLOSED.require(
            format!("When a bouncing ball rests, by {stepper:?}"),
            [last, zeno],
            "s",
            Within::Share(0.02),
        );
        let state = world.body_state(body).unwrap();
        assert!(
            norm(state.velocity) < 1e-8 && (state.position[2] - 0.1).abs() < 2e-4,
            "{stepper:?}: {state:?}"
        );
        assert!((world.body_wrench(body).unwrap().force[2] / (2.0 * GRAVITY) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_spring_loses_what_its_theta_says() {
    for theta in [0.5f64, 0.6, 1.0] {
        let mut world = exact(Stepper::MoreauJean, 0.01, |def| {
            (def.gravity, def.solver.theta) = ([0.0; 3], theta)
        });
        let (body, mut spring) = (
            world.add_body("", &ball(0.0)).unwrap(),
            JointDef::new(JointType::Prismatic, [0.0; 3]).along([1.0, 0.0, 0.0]),
        );
        (spring.stiffness, spring.rest_position) = (200.0, Some(1.0));
        let spring = world.add_joint("", None, body, &spring).unwrap();
        run(&mut world, 2.0, |_| {});
        let JointReport { position, speed, .. } = world.joint_report(spring).unwrap();
        let kept = (1.0 + (0.1 * (1.0 - theta)).powi(2)) / (1.0 + (0.1 * theta).powi(2));
        let energies = [100.0 * (position - 1.0).powi(2) + speed * speed, 100.0 * kept.powi(200)];
        CLOSED.require(
            "Energy of a spring after 200 steps, with θ from ½ to 1",
            energies,
            "J",
            Within::Share(1e-5),
        );
    }
}

#[test]
fn energy_is_kept_with_a_theta_of_a_half_and_a_restitution_of_one() {
    let energies = |step: f64, def: &BodyDef| {
        let (mut world, body) =
            on_floor(exact(Stepper::MoreauJean, step, |_| {}), def.clone(), 0.0);
        let mut energies = Vec::new();
        run(&mut world, 20.0, |world| {
            let BodyState { position, velocity, angular_velocity, .. } =
                world.body_state(body).unwrap();
            energies.push(
                2.0 * (GRAVITY * position[2] + norm(velocity).powi(2) / 2.0)
                    + 0.05 * norm(angular_velocity).powi(2) / 2.0,
            );
        });
        energies
    };
    let mut die = ball(1.0);
    (die.shapes, die.rotation_deg) = (vec![block([0.4; 3])], [20.0, 30.0, 0.0]);
    die.inertia = Some([0.05, 0.05, 0.05, 0.0, 0.0, 0.0]);
    for (step, def) in [(0.01, ball(1.0)), (0.001, ball(1.0)), (0.005, die)] {
        let worst = energies(step, &def)
            .into_iter()
            .max_by(|a, b| (a - 2.2 * GRAVITY).abs().total_cmp(&(b - 2.2 * GRAVITY).abs()));
        CLOSED.require(
            "Energy in 20 s of bouncing, with θ = ½ and e = 1",
            [worst.unwrap(), 2.2 * GRAVITY],
            "J",
            Within::Share(1e-5),
        );
    }
}

#[test]
fn a_sliding_box_keeps_its_heading_and_stops_where_coulomb_says() {
    for (stepper, turn) in STEPPERS.into_iter().flat_map(|it| (0..12).map(move |turn| (it, turn))) {
        let heading = (31.0 * f64::from(turn)).to_radians();
        let mut def = dynamic(Shape::Box { size: [1.0, 0.6, 0.3] }, 80.0, [0.0, 0.0, 0.15]);
        def.velocity = [3.0 * heading.cos(), 3.0 * heading.sin(), 0.0];
        let (mut world, body) = on_floor(exact(stepper, 0.002, |_| {}), def, 0.4);
        run(&mut world, 1.0, |world| assert_eq!(world.statistics().unsolved, 0));
        let [x, y, _] = world.body_state(body).unwrap().position;
        let veer =
            (y * heading.cos() - x * heading.sin()).atan2(x * heading.cos() + y * heading.sin());
        CLOSED.require(
            "How far a sliding box veers",
            [veer.to_degrees(), 0.0],
            "°",
            Within::Margin(0.01),
        );
        CLOSED.require(
            "How far it slides",
            [x.hypot(y), 9.0 / (0.8 * GRAVITY)],
            "m",
            Within::Share(0.005),
        );
    }
}

#[test]
fn a_block_on_an_incline_slides_or_topples_where_statics_says() {
    for stepper in STEPPERS {
        for (way, friction, width, heading_deg) in [
            ("slides", 0.3f64, 1.0f64, 37.0),
            ("slides", 0.7, 2.0, 200.0),
            ("topples", 0.9, 0.4, 0.0),
            ("topples", 0.3, 0.25, 90.0),
        ] {
            let moves = |slope_deg| {
                let def = dynamic(Shape::Box { size: [width, width, 1.0] }, 500.0, [0.0, 0.0, 0.5]);
                let (mut world, body) = on_floor(
                    exact(stepper, 0.01, |def| def.gravity = tilted(slope_deg, heading_deg)),
                    def,
                    friction,
                );
                run(&mut world, 1.5, |_| {});
                let state = world.body_state(body).unwrap();
                let has_moved = distance(state.position, [0.0, 0.0, 0.5]) > 1e-3;
                assert!(
                    !has_moved || (state.orientation[0] < 1.0 - 1e-7) == (way == "topples"),
                    "{state:?}"
                );
                has_moved
            };
            let statics = friction.min(width).atan().to_degrees();
            CLOSED.require(
                format!("The incline on which a block {way}"),
                [onset(statics, moves), statics],
                "°",
                Within::Margin(0.5),
            );
        }
    }
}

#[test]
fn a_rocking_block_follows_housners_period() {
    let ([half_width, half_height], alpha) = ([0.1f64, 0.6], (0.1f64 / 0.6).atan());
    let rate = (0.75 * GRAVITY / half_width.hypot(half_height)).sqrt();
    for (stepper, share) in
        STEPPERS.into_iter().flat_map(|it| [0.2, 0.5, 0.8].map(|share| (it, share)))
    {
        let (sin, cos) = (share * alpha).sin_cos();
        let center =
            [half_height * sin - half_width * cos, 0.0, half_height * cos + half_width * sin];
        let mut def = dynamic(Shape::Box { size: [0.2, 0.5, 1.2] }, 300.0, center);
        def.rotation_deg[1] = (share * alpha).to_degrees();
        let ((mut world, body), mut tilts) =
            (on_floor(exact(stepper, 5e-4, |_| {}), def, 0.8), Vec::new());
        run(&mut world, 2.0, |world| {
            tilts.push(2.0 * world.body_state(body).unwrap().orientation[2].asin())
        });
        let quarter = 5e-4 * (1 + tilts.iter().position(|&tilt| tilt <= 0.0).unwrap()) as f64;
        let housner = 4.0 / rate * (1.0 / (1.0 - share)).acosh();
        CLOSED.require(
            "Period of a rocking block, by Housner",
            [4.0 * quarter, housner],
            "s",
            Within::Share(0.01),
        );
        let kept = (1.0 - 1.5 * alpha.sin().powi(2)).powi(2);
        let next =
            alpha - (alpha.cos() + kept * ((alpha - share * alpha).cos() - alpha.cos())).acos();
        let swing = -tilts.iter().copied().fold(0.0, f64::min);
        // SPOOK's contacts are damped springs, which take more.
        let holds = CLOSED.report(
            format!("Its swing after an impact, by {stepper:?}"),
            [swing, next],
            "rad",
            Within::Share(0.02),
        );
        assert!(holds || stepper == Stepper::Spook);
    }
}

#[test]
fn a_pendulum_keeps_its_period_and_its_swing_under_every_stepper() {
    for stepper in STEPPERS {
        let (mut world, swing) = (exact(stepper, 0.005, |_| {}), 0.3f64);
        let bob = world
            .add_body(
                "",
                &dynamic(Shape::Sphere { radius: 0.1 }, 2.0, [swing.sin(), 0.0, -swing.cos()]),
            )
            .unwrap();
        let hinge = world
            .add_joint(
                "",
                None,
                bob,
                &JointDef::new(JointType::Hinge, [0.0; 3]).along([0.0, 1.0, 0.0]),
            )
            .unwrap();
        let period =
            std::f64::consts::TAU * (1.004 / GRAVITY).sqrt() * (1.0 + swing * swing / 16.0);
        run(&mut world, 5.0 * period, |world| {
            assert!(world.joint_report(hinge).unwrap().gap < 1e-4)
        });
        let state = world.joint_report(hinge).unwrap();
        assert!(
            state.position.abs() < 0.01 * swing && state.speed.abs() < 0.02,
            "{stepper:?}: {state:?}"
        );
    }
}

#[test]
fn a_plate_sinks_as_far_into_a_solid_under_every_stepper() {
    for method in [SolidMethod::Fast, SolidMethod::Implicit] {
        let sinkage = |mut world: World| {
            solids::add_solid(
                &mut world,
                &vehicles::forest(),
                &vehicles::lane([0.8, 0.8, 0.4], 0.1, method),
            );
            let plate = world
                .add_body(
                    "",
                    &dynamic(Shape::Box { size: [0.35, 0.35, 0.1] }, 150.0, [0.0, 0.0, 0.05]),
                )
                .unwrap();
            run(&mut world, 0.6, |_| {});
            0.05 - world.body_state(plate).unwrap().position[2]
        };
        let plain = sinkage(world(0.005));
        for stepper in STEPPERS {
            let own = sinkage(exact(stepper, 0.005, |_| {}));
            assert!(
                plain > 1e-3 && (own / plain - 1.0).abs() < 0.05,
                "{method:?}, {stepper:?}: {own} for {plain}"
            );
        }
    }
}
