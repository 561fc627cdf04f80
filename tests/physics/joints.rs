//! Joints against closed forms.

use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use gault::JointType::*;
use gault::*;
use std::f64::consts::{PI, TAU};

const X: [f64; 3] = [1.0, 0.0, 0.0];
const Y: [f64; 3] = [0.0, 1.0, 0.0];
const Z: [f64; 3] = [0.0, 0.0, 1.0];

/// A body without shapes, equally hard to turn about any axis.
fn lump(mass: f64, moment: f64, position: [f64; 3]) -> BodyDef {
    with(|def: &mut BodyDef| {
        (def.mass, def.inertia, def.position) =
            (Some(mass), Some([moment, moment, moment, 0.0, 0.0, 0.0]), position)
    })
}

/// One body joined to the world.
fn rig(
    step: f64,
    body: &BodyDef,
    mut joint: JointDef,
    edit: impl FnOnce(&mut JointDef),
) -> (World, BodyId, JointId) {
    let mut world = world(step);
    edit(&mut joint);
    let body = world.add_body("body", body).unwrap();
    let joint = world.add_joint("joint", None, body, &joint).unwrap();
    (world, body, joint)
}

/// The mean time between rising zeros of `value`.
fn period(world: &mut World, duration: f64, value: impl Fn(&World) -> f64) -> f64 {
    let (step, mut last, mut zeros) = (world.settings().step, value(world), Vec::new());
    run(world, duration, |world| {
        let now = value(world);
        if last < 0.0 && now >= 0.0 {
            zeros.push(world.time() - step * now / (now - last));
        }
        last = now;
    });
    (zeros[zeros.len() - 1] - zeros[0]) / (zeros.len() - 1) as f64
}

#[test]
fn a_pendulum_has_its_period_on_a_hinge_a_ball_and_a_rod() {
    let (length, swing) = (1.5, 0.2f64);
    let bob = [length * swing.sin(), 0.0, -length * swing.cos()];
    let mut rod = JointDef::new(Distance, [0.0; 3]);
    rod.second_anchor = Some(bob);
    for (joint, moment) in [
        (JointDef::new(Hinge, [0.0; 3]).along(Y), 0.5),
        (JointDef::new(Ball, [0.0; 3]), 0.5),
        (rod, 0.0),
    ] {
        let (mut world, body, _) = rig(0.005, &lump(2.0, 0.5, bob), joint, |_| {});
        let expected = TAU
            * ((moment + 2.0 * length * length) / (2.0 * GRAVITY * length)).sqrt()
            * (1.0 + swing * swing / 16.0);
        let measured =
            period(&mut world, 12.0, |world| world.body_state(body).unwrap().position[0]);
        evidence::multibody(CLOSED_FORMS).require(
            "Period of a pendulum",
            [measured, expected],
            "s",
            Within::Share(1e-3),
        );
    }
}

#[test]
fn a_four_bar_of_redundant_hinges_follows_its_geometry() {
    // Crank 1, coupler 3, rocker 2.5, ground 3; the joint of coupler and rocker by two circles.
    let knee = |crank: f64| {
        let (x, y) = (crank.cos(), crank.sin());
        let (span, towards) = ((3.0 - x).hypot(y), (-y).atan2(3.0 - x));
        let angle = towards + ((9.0 + span * span - 6.25) / (6.0 * span)).acos();
        [x + 3.0 * angle.cos(), y + 3.0 * angle.sin(), 0.0]
    };
    let mut world = world(0.005);
    let pins = [[0.0; 3], X, knee(0.0), [3.0, 0.0, 0.0]];
    let links = [0, 1, 2].map(|n| {
        world
            .add_body(
                "",
                &lump(5.0, 1.0, [0, 1, 2].map(|axis| (pins[n][axis] + pins[n + 1][axis]) / 2.0)),
            )
            .unwrap()
    });
    let hinge = |pin: usize| JointDef::new(Hinge, pins[pin]).along(Z);
    let mut driven = hinge(0);
    driven.motor = Some(MotorDef::new(Control::Speed, 1.0, 1e5));
    let crank = world.add_joint("", None, links[0], &driven).unwrap();
    world.add_joint("", Some(links[0]), links[1], &hinge(1)).unwrap();
    world.add_joint("", Some(links[1]), links[2], &hinge(2)).unwrap();
    let rocker = world.add_joint("", None, links[2], &hinge(3)).unwrap();
    let swing = |crank: f64| knee(crank)[1].atan2(knee(crank)[0] - 3.0);
    run(&mut world, 15.0, |world| {
        let [crank, rocker] =
            [crank, rocker].map(|joint| world.joint_report(joint).unwrap().position);
        assert!((crank - world.time()).abs() < 1e-3);
        evidence::multibody(CLOSED_FORMS).require(
            "Angle of a four-bar's rocker",
            [rocker, swing(crank) - swing(0.0)],
            "rad",
            Within::Margin(1e-3),
        );
        assert!(world.joints().all(|joint| world.joint_report(joint).unwrap().gap < 1e-3));
        assert_eq!(world.statistics().fallbacks, 0);
    });
}

#[test]
fn a_spinning_top_precesses_at_its_rate() {
    let (mass, arm, spin, axial, transverse) = (2.0, 0.1, 100.0, 0.04, 0.02);
    // With its axis level, steady precession is m g l / (I ω) exactly.
    let rate = mass * GRAVITY * arm / (axial * spin);
    let mut top = lump(mass, 1.0, [arm, 0.0, 0.0]);
    top.inertia = Some([axial, transverse, transverse, 0.0, 0.0, 0.0]);
    (top.angular_velocity, top.velocity) = ([spin, 0.0, rate], [0.0, rate * arm, 0.0]);
    let (mut world, top, _) = rig(0.001, &top, JointDef::new(Ball, [0.0; 3]), |_| {});
    run(&mut world, 4.0, |_| {});
    let [x, y, z] = world.body_state(top).unwrap().position;
    assert!(z.abs() < 0.02 * arm, "{z}");
    evidence::multibody(CLOSED_FORMS).require(
        "Precession of a top",
        [y.atan2(x) / 4.0, rate],
        "rad/s",
        Within::Share(0.02),
    );
}

#[test]
fn ten_tonnes_swing_on_thirty_one_kilogram_links() {
    for kind in [Ball, Distance] {
        let (mut world, pitch, swing) = (world(0.01), 0.1, 0.05f64);
        let at = |along: f64| [along * pitch * swing.sin(), 0.0, -along * pitch * swing.cos()];
        let mut above = None;
        for link in 0..=30 {
            let top = f64::from(link);
            let joint = if kind == Ball {
                JointDef::new(Ball, at(top))
            } else {
                // Beads, with a rod from each to the next.
                let mut rod = JointDef::new(Distance, at((top - 0.5).max(0.0)));
                rod.second_anchor = Some(at((top + 0.5).min(30.0)));
                rod
            };
            let def =
                if link < 30 { lump(1.0, 1e-3, at(top + 0.5)) } else { lump(1e4, 100.0, at(30.0)) };
            let body = world.add_body("", &def).unwrap();
            world.add_joint("", above, body, &joint).unwrap();
            above = Some(body);
        }
        let load = |world: &World| world.body_state(above.unwrap()).unwrap().position;
        let measured = period(&mut world, 20.0, |world| {
            assert!(norm(load(world)) < 3.003, "{kind:?}: stretched to {}", norm(load(world)));
            load(world)[0]
        });
        let expected = TAU * (3.0 / GRAVITY).sqrt();
        evidence::multibody(CLOSED_FORMS).require(
            "Period of ten tonnes on thirty 1 kg links, at 10 ms",
            [measured, expected],
            "s",
            Within::Share(0.02),
        );
    }
}

#[test]
fn each_joint_leaves_only_its_own_freedoms() {
    let axis = [0.6, 0.0, 0.8];
    for (kind, slides, turns) in
        [(Hinge, 0.0, 1.0), (Prismatic, 1.0, 0.0), (Cylindrical, 1.0, 1.0), (Lock, 0.0, 0.0)]
    {
        let mut body = lump(3.0, 1.0, [0.0; 3]);
        body.angular_velocity = [1.0, 2.0, 3.0];
        let (mut world, body, _) =
            rig(0.01, &body, JointDef::new(kind, [0.0; 3]).along(axis), |_| {});
        run(&mut world, 1.0, |_| {});
        let state = world.body_state(body).unwrap();
        assert!(
            distance(state.velocity, axis.map(|part| -part * slides * 0.8 * GRAVITY)) < 1e-3,
            "{kind:?}"
        );
        assert!(
            distance(state.angular_velocity, axis.map(|part| part * turns * 3.0)) < 1e-2,
            "{kind:?}: {state:?}"
        );
    }
}

fn lift(edit: impl FnOnce(&mut JointDef)) -> (World, BodyId, JointId) {
    rig(0.01, &lump(100.0, 1.0, [0.0; 3]), JointDef::new(Prismatic, [0.0; 3]).along(Z), edit)
}

#[test]
fn a_motor_holds_its_speed_within_its_effort_and_stalls_at_a_limit() {
    let (mut world, _, joint) = lift(|def| {
        (def.motor, def.limits) =
            (Some(MotorDef::new(Control::Speed, 0.5, 2000.0)), Some([-0.3, 1.0]))
    });
    run(&mut world, 1.0, |_| {});
    let state = world.joint_report(joint).unwrap();
    assert!(
        (state.speed - 0.5).abs() < 1e-6 && (state.effort - 100.0 * GRAVITY).abs() < 1e-3,
        "{state:?}"
    );
    for (target, stop) in [(0.5, 1.0), (-2.0, -0.3)] {
        world.command_joint(joint, target).unwrap();
        run(&mut world, 2.0, |world| {
            assert!((-0.3001..1.0001).contains(&world.joint_report(joint).unwrap().position))
        });
        let state = world.joint_report(joint).unwrap();
        assert!(
            (state.position - stop).abs() < 1e-5
                && (state.effort - 2000.0f64.copysign(target)).abs() < 1e-6,
            "{state:?}"
        );
    }
}

#[test]
fn a_weak_motor_or_brake_gives_just_its_effort() {
    let edits: [fn(&mut JointDef); 3] = [
        |def| def.motor = Some(MotorDef::new(Control::Speed, 1.0, 600.0)),
        |def| def.motor = Some(MotorDef::new(Control::Effort, 600.0, 1e4)),
        |def| def.friction = 600.0,
    ];
    for edit in edits {
        let (mut world, _, joint) = lift(edit);
        run(&mut world, 1.0, |_| {});
        assert!((world.joint_report(joint).unwrap().speed - (6.0 - GRAVITY)).abs() < 1e-6);
    }
    let (mut world, _, joint) = lift(|def| def.friction = 1000.0);
    run(&mut world, 60.0, |_| {});
    assert!(world.joint_report(joint).unwrap().position.abs() < 1e-6);
}

#[test]
fn a_position_motor_follows_its_table_no_faster_than_allowed() {
    let mut motor = MotorDef::new(Control::Position, 0.0, 1e4);
    (motor.commands, motor.max_speed) = (vec![[1.0, 0.0], [1.1, 0.8]], Some(0.4));
    let (mut world, _, joint) = lift(|def| def.motor = Some(motor));
    run(&mut world, 6.0, |world| assert!(world.joint_report(joint).unwrap().speed < 0.4 + 1e-6));
    assert!((world.joint_report(joint).unwrap().position - 0.8).abs() < 1e-6);
}

#[test]
fn a_spring_and_a_damper_have_their_sag_period_and_decay() {
    let (stiffness, damping) = (1e4, 100.0);
    let (mut world, _, joint) = lift(|def| (def.stiffness, def.damping) = (stiffness, damping));
    let offset =
        |world: &World| world.joint_report(joint).unwrap().position + 100.0 * GRAVITY / stiffness;
    let (start, expected) = (offset(&world), TAU / (100.0f64 - 0.25).sqrt());
    assert!((period(&mut world, 4.5 * expected, offset) / expected - 1.0).abs() < 0.01);
    assert!((offset(&world) / (-start * (-0.5 * world.time()).exp()) - 1.0).abs() < 0.03);

    let (mut world, _, joint) = lift(|def| def.damping = 2000.0);
    run(&mut world, 2.0, |_| {});
    assert!((world.joint_report(joint).unwrap().speed + 100.0 * GRAVITY / 2000.0).abs() < 1e-6);
}

#[test]
fn a_rope_is_slack_until_its_limit() {
    let rope =
        |def: &mut JointDef| (def.second_anchor, def.limits) = (Some([0.0; 3]), Some([0.0, 2.0]));
    let (mut world, _, joint) =
        rig(0.01, &lump(50.0, 1.0, [0.0; 3]), JointDef::new(Distance, Z), rope);
    run(&mut world, 0.3, |_| {});
    assert!((world.joint_report(joint).unwrap().speed - 0.3 * GRAVITY).abs() < 1e-9);
    run(&mut world, 1.0, |_| {});
    assert!((world.joint_report(joint).unwrap().position - 2.0).abs() < 1e-5);
}

#[test]
fn a_fast_hinge_counts_its_turns() {
    let spin =
        |def: &mut JointDef| def.motor = Some(MotorDef::new(Control::Speed, 130.0 * PI, 1e9));
    let (mut world, _, joint) =
        rig(0.01, &lump(1.0, 1.0, [0.0; 3]), JointDef::new(Hinge, [0.0; 3]).along(X), spin);
    run(&mut world, 1.0, |_| {});
    assert!((world.joint_report(joint).unwrap().position - 130.0 * PI).abs() < 1e-3);
}

#[test]
fn a_contradictory_loop_gives_a_stable_answer() {
    let (mut world, body, _) =
        rig(0.01, &lump(10.0, 1.0, [0.0; 3]), JointDef::new(Lock, [0.0; 3]), |_| {});
    world
        .teleport_body(body, &BodyState { position: [0.1, 0.0, 0.0], ..BodyState::default() })
        .unwrap();
    world.add_joint("", None, body, &JointDef::new(Lock, [0.1, 0.0, 0.0])).unwrap();
    run(&mut world, 2.0, |_| {});
    let state = world.body_state(body).unwrap();
    assert!(
        distance(state.position, [0.05, 0.0, 0.0]) < 1e-4 && norm(state.velocity) < 1e-4,
        "{state:?}"
    );
}

#[test]
fn a_body_between_two_ropes_that_are_too_short_stays_between_them() {
    let mut world = world(0.01);
    let body = world.add_body("", &lump(10.0, 1.0, [0.0; 3])).unwrap();
    for side in [-1.0, 1.0] {
        let mut rope = JointDef::new(Distance, [1.5 * side, 0.0, 0.0]);
        (rope.second_anchor, rope.limits) = (Some([0.5 * side, 0.0, 0.0]), Some([0.0, 0.5]));
        world.add_joint("", None, body, &rope).unwrap();
    }
    let state = |world: &World| world.body_state(body).unwrap();
    run(&mut world, 3.0, |world| assert!(norm(state(world).position) < 0.01, "{:?}", state(world)));
    assert!(norm(state(&world).velocity) < 1e-4, "{:?}", state(&world));
}

#[test]
fn joined_bodies_pass_through_each_other_unless_asked_and_go_with_their_joints() {
    for collide in [false, true] {
        let mut world = world(0.01);
        let floor = add_static(&mut world, vec![block([2.0, 2.0, 1.0]).at([0.0, 0.0, -0.5])], 0.5);
        let ball = world
            .add_body("", &dynamic(Shape::Sphere { radius: 0.1 }, 1.0, [0.0, 0.0, 0.1]))
            .unwrap();
        let mut slide = JointDef::new(Prismatic, [0.0; 3]).along(Z);
        slide.collide = collide;
        let joint = world.add_joint("slide", Some(floor), ball, &slide).unwrap();
        run(&mut world, 0.3, |_| {});
        assert_eq!(world.joint_report(joint).unwrap().position > -1e-3, collide);
        world.remove_body(floor).unwrap();
        assert_eq!(world.joint_report(joint).unwrap_err().kind(), ErrorKind::InvalidId);
        assert!(world.find_joint("slide").is_err() && world.step(0.01).is_ok());
    }
}

/// A blade 0.2 m deep on a slide, driven forward at 0.2 m/s with at most `effort`.
fn ram(effort: f64) -> (World, BodyId, JointId) {
    let mut world = world(0.01);
    add_ground(&mut world, &steady_soil("sand-1"), |_| {});
    let mut tool = blade(1.0, 0.8);
    (tool.0.motion, tool.0.mass, tool.0.position) =
        (Motion::Dynamic, Some(100.0), [0.0, 0.0, -0.2]);
    let blade = add_tool(&mut world, &tool);
    let mut slide = JointDef::new(Prismatic, [0.0; 3]).along(X);
    slide.motor = Some(MotorDef::new(Control::Speed, 0.2, effort));
    let joint = world.add_joint("ram", None, blade, &slide).unwrap();
    (world, blade, joint)
}

#[test]
fn a_ram_stalls_below_the_wedges_force_and_cuts_above_it() {
    let wedge = Cut { friction: 0.4, ..Cut::PLAIN }.least_force();
    let (mut weak, _, joint) = ram(0.8 * wedge);
    run(&mut weak, 2.0, |_| {});
    let stalled = weak.joint_report(joint).unwrap().position;
    run(&mut weak, 10.0, |_| {});
    assert!(
        stalled < 0.02 && (weak.joint_report(joint).unwrap().position - stalled).abs() < 1e-5,
        "{stalled}"
    );

    let (mut strong, blade, joint) = ram(10.0 * wedge);
    run(&mut strong, 2.0, |_| {});
    let state = strong.joint_report(joint).unwrap();
    assert!(
        (state.position - 0.4).abs() < 1e-3
            && (state.effort / draught(&strong, blade, 0.0) - 1.0).abs() < 1e-3,
        "{state:?}"
    );
}

#[test]
fn a_restored_machine_continues_bit_for_bit() {
    let (mut world, ..) = ram(2e4);
    run(&mut world, 1.0, |_| {});
    let mut copy = World::from_snapshot(Snapshot::from_bytes(&world.save()).unwrap());
    [&mut world, &mut copy].into_iter().for_each(|world| run(world, 1.0, |_| {}));
    assert!(world.save() == copy.save());
}

#[test]
fn a_crank_stays_together_and_takes_no_effort_at_a_third_of_a_radian_a_step() {
    for (speed, step) in [(5.0, 1.0 / 60.0), (20.0, 0.005), (20.0, 1.0 / 60.0)] {
        let motor =
            |def: &mut JointDef| def.motor = Some(MotorDef::new(Control::Speed, speed, 1e4));
        let (mut world, _, joint) =
            rig(step, &lump(10.0, 0.1, X), JointDef::new(Hinge, [0.0; 3]).along(Z), motor);
        run(&mut world, 2.0, |_| {});
        let state = world.joint_report(joint).unwrap();
        assert!(state.gap < 1e-3 && state.effort.abs() < 1.0, "{state:?}");
    }
}

#[test]
fn a_teleport_back_to_the_start_resets_a_hinge() {
    let motor = |def: &mut JointDef| def.motor = Some(MotorDef::new(Control::Speed, 7.0, 1e4));
    let (mut world, body, joint) =
        rig(0.01, &lump(1.0, 1.0, [0.0; 3]), JointDef::new(Hinge, [0.0; 3]).along(Z), motor);
    run(&mut world, 1.0, |_| {});
    world.teleport_body(body, &BodyState::default()).unwrap();
    let state = world.joint_report(joint).unwrap();
    assert!(state.position.abs() < 1e-12 && state.speed == 0.0, "{state:?}");
}

#[test]
fn a_whipping_chain_gains_no_energy() {
    for (step, tip) in [(0.01, 1.0), (1.0 / 60.0, 1.0), (0.01, 100.0), (0.002, 1000.0)] {
        let (mut world, mut links) = (world(step), Vec::new());
        for link in 0..30 {
            let (mass, x) = (if link == 29 { tip } else { 1.0 }, 0.1 * f64::from(link));
            let body = world.add_body("", &lump(mass, 1e-3 * mass, [x + 0.05, 0.0, 0.0])).unwrap();
            let above = links.last().map(|&(body, _)| body);
            world
                .add_joint("", above, body, &JointDef::new(Hinge, [x, 0.0, 0.0]).along(Y))
                .unwrap();
            links.push((body, mass));
        }
        let energy = |world: &World| -> f64 {
            let each = |&(body, mass): &(BodyId, f64)| {
                let state = world.body_state(body).unwrap();
                mass * (GRAVITY * state.position[2] + norm(state.velocity).powi(2) / 2.0)
            };
            links.iter().map(each).sum()
        };
        // Of what it would give up by hanging straight down.
        let allowed = 0.02 * GRAVITY * (29.0 * 1.45 + tip * 2.95);
        run(&mut world, 20.0, |world| {
            assert!(
                energy(world) < allowed,
                "{} J at {} s, {step}, {tip}",
                energy(world),
                world.time()
            )
        });
    }
}
