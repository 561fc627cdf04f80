//! A loader's arm in a host of its own, beside the same arm built inside.
//!
//! The host is a second world without ground, which holds the soil's wrench over each step.

use crate::rigs::buckets::bucket;
use crate::rigs::*;
use gault::*;

const BUCKET_MASS: f64 = 400.0;
/// All that the draught has to stop.
const MOVING_MASS: f64 = 1200.0;
const MOST_PUSH: f64 = 5.5e3;

fn bucket_def() -> (BodyDef, ToolDef) {
    let (mut def, tool) = bucket(0.02);
    (def.motion, def.mass, def.position, def.rotation_deg) =
        (Motion::Dynamic, Some(BUCKET_MASS), [-1.5, 0.0, 0.02], [0.0, 25.0, 0.0]);
    (def, tool)
}

/// A carriage drives on while its boom sinks, until it stalls. Then the bucket curls and rises.
/// Returns the bucket.
fn add_arm(world: &mut World) -> BodyId {
    let [carriage, boom] =
        [(600.0, [-4.5, 0.0, 1.5]), (200.0, [-3.2, 0.0, 1.2])].map(|(mass, at)| {
            world.add_body("", &dynamic(Shape::Sphere { radius: 0.4 }, mass, at)).unwrap()
        });
    let bucket = world.add_body("bucket", &bucket_def().0).unwrap();
    let mut join =
        |kind, [first, second]: [Option<BodyId>; 2], anchor, axis, most, speeds: &[[f64; 2]]| {
            let (mut joint, mut motor) =
                (JointDef::new(kind, anchor).along(axis), MotorDef::new(Control::Speed, 0.0, most));
            motor.commands = speeds.to_vec();
            joint.motor = Some(motor);
            world.add_joint("", first, second.unwrap(), &joint).unwrap();
        };
    let (x, y) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    join(
        JointType::Prismatic,
        [None, Some(carriage)],
        [-4.5, 0.0, 1.5],
        x,
        MOST_PUSH,
        &[[0.0, 0.0], [0.5, 0.5], [7.0, 0.5], [7.5, 0.0]],
    );
    let lifting = [
        [0.0, 0.0],
        [0.5, 0.05],
        [2.0, 0.05],
        [2.5, 0.0],
        [7.5, 0.0],
        [8.0, -0.15],
        [10.0, -0.15],
        [10.5, 0.0],
    ];
    join(JointType::Hinge, [Some(carriage), Some(boom)], [-4.5, 0.0, 1.5], y, 2e5, &lifting);
    join(
        JointType::Hinge,
        [Some(boom), Some(bucket)],
        [-2.1, 0.0, 0.5],
        y,
        1e5,
        &[[7.0, 0.0], [7.5, -0.5], [8.8, -0.5], [9.3, 0.0]],
    );
    bucket
}

/// How far it drove, the draught that it stalled against, the work of the dig, and the weight that
/// it then feels. With `told`, it is in a host, and that is the given mass over the true one.
fn dig(step: f64, told: Option<f64>) -> [f64; 4] {
    let (mut ground, mut host) = (world(step), world(step));
    add_ground(&mut ground, &SoilDef::library("dirt-1").unwrap(), |def| def.size = [8.0, 4.0]);
    let (mut def, tool) = bucket_def();
    let (bucket, hosted) = match told {
        None => (add_arm(&mut ground), None),
        Some(told) => {
            (def.motion, def.mass) = (Motion::Coupled, Some(told * MOVING_MASS));
            (ground.add_body("bucket", &def).unwrap(), Some(add_arm(&mut host)))
        }
    };
    ground.set_tool(bucket, &tool).unwrap();
    let (mut draughts, mut weights, mut reach) = (Vec::new(), Vec::new(), 0.0);
    while ground.time() < 12.0 {
        ground.follow_paths(step).unwrap();
        hosted
            .into_iter()
            .for_each(|own| ground.drive_body(bucket, &host.body_state(own).unwrap()).unwrap());
        ground.step(step).unwrap();
        let wrench = ground.body_wrench(bucket).unwrap();
        if let Some(own) = hosted {
            host.follow_paths(step).unwrap();
            host.set_body_load(own, &wrench).unwrap();
            host.step(step).unwrap();
        }
        if (6.5..7.0).contains(&ground.time()) {
            draughts.push(-wrench.force[0]);
            reach = ground.body_state(bucket).unwrap().position[0] + 1.5;
        }
        weights.extend((ground.time() > 11.5).then_some(-wrench.force[2] / GRAVITY));
    }
    let figures = [
        reach,
        mean(&draughts),
        ground.tool_report(bucket).unwrap().unwrap().digging_energy,
        mean(&weights),
    ];
    println!("{step:.4} s, {told:.2?}: {figures:.3?} {:?}", ground.take_warnings());
    figures
}

fn assert_meets_the_inside(step: f64, told: &[f64]) {
    let inside @ [reach, draught, _, load] = dig(step, None);
    assert!(reach < 2.5 && (draught / MOST_PUSH - 1.0).abs() < 0.02 && load > 100.0);
    let errors: Vec<_> = told
        .iter()
        .flat_map(|&told| dig(step, Some(told)).into_iter().zip(inside).map(|(a, b)| a / b - 1.0))
        .collect();
    assert!(errors.iter().all(|error| error.abs() < 0.1), "{errors:.3?}");
}

#[test]
fn at_60_hz_it_digs_stalls_and_lifts_as_inside_with_a_mass_three_times_wrong() {
    assert_meets_the_inside(1.0 / 60.0, &[1.0, 1.0 / 3.0, 3.0]);
}

#[test]
fn so_it_does_at_a_millisecond() {
    assert_meets_the_inside(0.001, &[1.0, 1.0 / 3.0, 3.0]);
}
