//! Tracks of links, and belts.

use crate::rigs::evidence::{self, *};
use crate::rigs::*;
use gault::*;

const RADIUS: f64 = 0.3;
const SPAN: f64 = 1.6;
const THICKNESS: f64 = 0.02;
const LINK_MASS: f64 = 3.0;

/// Two wheels on hinges to the world, turned about z by `heading_deg`.
struct Stand {
    world: World,
    wheels: [BodyId; 2],
    hubs: [JointId; 2],
}

impl Stand {
    fn new(step: f64, heading_deg: f64, gravity: f64, motors: [Option<MotorDef>; 2]) -> Self {
        let mut world = World::new(&with(|def: &mut SimulationDef| {
            (def.step, def.gravity) = (step, [0.0, 0.0, -gravity])
        }))
        .unwrap();
        let (sin, cos) = heading_deg.to_radians().sin_cos();
        let mut reach = -SPAN;
        let parts = motors.map(|motor| {
            reach += SPAN;
            let at = [reach * cos, reach * sin, 0.0];
            let mut def = dynamic(Shape::Cylinder { radius: RADIUS, length: 0.3 }, 40.0, at);
            (def.rotation_deg, def.friction) = ([0.0, 0.0, heading_deg], 0.3);
            let wheel = world.add_body("", &def).unwrap();
            let mut hub = JointDef::new(JointType::Hinge, at).along([-sin, cos, 0.0]);
            hub.motor = motor;
            (wheel, world.add_joint("", None, wheel, &hub).unwrap())
        });
        Self { world, wheels: parts.map(|part| part.0), hubs: parts.map(|part| part.1) }
    }

    fn fit(&mut self, links: u32, tension: f64, teeth: bool) -> Result<TrackId> {
        let mut def = TrackDef::new(links, 0.4, THICKNESS, LINK_MASS, tension);
        (def.friction, def.wheel_stiffness) = (0.3, Some(1e6));
        self.world.add_track("track", &self.wheels, &self.wheels[..2 * usize::from(teeth)], &def)
    }
}

fn speed_motor(speed: f64, max_effort: f64) -> Option<MotorDef> {
    Some(MotorDef::new(Control::Speed, speed, max_effort))
}

#[test]
fn a_track_has_the_tension_that_it_is_fitted_with() {
    for (step, heading, links, tension) in
        [(0.01, 0.0, 50, 5e3), (0.002, 117.0, 37, 2e4), (0.02, 90.0, 80, 1e4)]
    {
        let mut stand = Stand::new(step, heading, 0.0, [None, None]);
        let track = stand.fit(links, tension, false).unwrap();
        run(&mut stand.world, 1.0, |_| {});
        let state = stand.world.track_report(track).unwrap();
        assert!((state.tension / tension - 1.0).abs() < 0.1, "{links}: {state:?}");
        // Both runs pull on the wheel.
        let pull = norm(stand.world.body_wrench(stand.wheels[0]).unwrap().force);
        assert!((pull / (2.0 * state.tension) - 1.0).abs() < 0.02, "{links}: {pull}, {state:?}");
    }
}

#[test]
fn a_run_sags_as_a_catenary() {
    let mut stand = Stand::new(0.01, 0.0, GRAVITY, [None, None]);
    let track = stand.fit(100, 3e3, false).unwrap();
    run(&mut stand.world, 8.0, |_| {});
    let world = &stand.world;
    let links: Vec<_> = world
        .track_links(track)
        .unwrap()
        .map(|link| world.body_state(link).unwrap().position)
        .collect();
    let pitch = distance(links[0], links[1]);
    let mut lower: Vec<_> =
        links.iter().filter(|at| at[2] < 0.0 && (0.3..SPAN - 0.3).contains(&at[0])).collect();
    lower.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let [a, b, c] = [lower[0], lower[lower.len() / 2], lower[lower.len() - 1]];
    let curvature =
        2.0 * ((c[2] - b[2]) / (c[0] - b[0]) - (b[2] - a[2]) / (b[0] - a[0])) / (c[0] - a[0]);
    // Free wheels take no torque, so the two runs share the horizontal pull.
    let pull = world.body_wrench(stand.wheels[0]).unwrap().force[0] / 2.0;
    let expected = LINK_MASS * GRAVITY / pitch / pull;
    evidence::multibody(CLOSED_FORMS).require(
        "Curvature of a track's sag, as a catenary",
        [curvature, expected],
        "1/m",
        Within::Share(0.1),
    );
}

#[test]
fn a_sprocket_carries_torque_and_runs_the_track_at_its_pitch_line() {
    for (speed, step) in [(3.0, 0.01), (-5.0, 0.005)] {
        let mut stand =
            Stand::new(step, 30.0, GRAVITY, [speed_motor(speed, 5e3), speed_motor(0.0, 1500.0)]);
        let track = stand.fit(60, 4e3, true).unwrap();
        run(&mut stand.world, 1.0, |_| {});
        let (mut speeds, mut torques) = (Vec::new(), Vec::new());
        run(&mut stand.world, 3.0, |world| {
            speeds.push(world.track_report(track).unwrap().speed);
            torques.push(world.joint_report(stand.hubs[0]).unwrap().effort * speed.signum());
        });
        let expected = speed * (RADIUS + THICKNESS / 2.0);
        assert!((mean(&speeds) / expected - 1.0).abs() < 0.03, "{} for {expected}", mean(&speeds));
        assert!((1500.0..1800.0).contains(&mean(&torques)), "{}", mean(&torques));
        assert!(!stand.world.track_report(track).unwrap().is_shed);
    }
}

#[test]
fn a_smooth_wheel_slips_at_the_capstan_ratio() {
    let mut stand = Stand::new(0.005, 0.0, 0.0, [speed_motor(0.5, 1e4), speed_motor(-0.5, 1e4)]);
    stand.fit(80, 5e3, false).unwrap();
    run(&mut stand.world, 1.0, |_| {});
    let mut ratios = Vec::new();
    run(&mut stand.world, 1.0, |world| {
        let sum = norm(world.body_wrench(stand.wheels[0]).unwrap().force);
        let difference =
            world.joint_report(stand.hubs[0]).unwrap().effort / (RADIUS + THICKNESS / 2.0);
        ratios.push((sum + difference) / (sum - difference));
    });
    // Euler and Eytelwein's formula, over half a turn.
    let expected = (0.3 * std::f64::consts::PI).exp();
    evidence::multibody(CLOSED_FORMS).require(
        "Ratio of a slipping track's tensions, by Euler and Eytelwein",
        [mean(&ratios), expected],
        "",
        Within::Share(0.05),
    );
}

#[test]
fn a_track_whose_wheel_leaves_it_is_shed_and_goes_with_that_wheel() {
    let mut stand = Stand::new(0.01, 0.0, GRAVITY, [None, None]);
    let track = stand.fit(40, 1e3, false).unwrap();
    let world = &mut stand.world;
    world.remove_joint(stand.hubs[1]).unwrap();
    let mut aside = world.body_state(stand.wheels[1]).unwrap();
    aside.position[1] = 1.0;
    world.teleport_body(stand.wheels[1], &aside).unwrap();
    run(world, 0.5, |_| {});
    assert!(world.track_report(track).unwrap().is_shed);
    let signals = Signals::of(world);
    assert_eq!(signals[signals.find("track.shed").unwrap()].get(world).unwrap(), 1.0);
    world.remove_body(stand.wheels[1]).unwrap();
    assert_eq!((world.bodies().count(), world.tracks().count()), (1, 0));
    run(world, 0.1, |_| {});
}

#[test]
fn a_track_that_cannot_be_fitted_is_refused_and_changes_nothing() {
    let mut stand = Stand::new(0.01, 0.0, GRAVITY, [None, None]);
    let mut odd = |shape, at, yaw| {
        let mut def = dynamic(shape, 1.0, at);
        def.rotation_deg[2] = yaw;
        stand.world.add_body("", &def).unwrap()
    };
    let rim = || Shape::Cylinder { radius: 0.2, length: 0.2 };
    let odd = [
        odd(Shape::Sphere { radius: 0.2 }, [3.0, 0.0, 0.0], 0.0),
        odd(rim(), [3.0, 0.0, 0.0], 5.0),
        odd(rim(), [3.0, 0.1, 0.0], 0.0),
    ];
    let (before, first) = (stand.world.save(), stand.wheels[0]);
    let def = TrackDef::new(60, 0.4, 0.02, 1.0, 1e3);
    for (wheels, words) in [
        (vec![first], "2 to 100 wheels"),
        (vec![first, first], "part of a track already"),
        (vec![first, odd[0]], "no cylinder"),
        (vec![first, odd[1]], "not parallel"),
        (vec![first, odd[2]], "0.100 m to the side"),
    ] {
        let message = stand.world.add_track("", &wheels, &[], &def).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    for (links, tension, words) in [
        (10, 1e3, "links is 10; it must be at least 18"),
        (40, 1e9, "tension"),
        (40, f64::NAN, "tension"),
    ] {
        let message = stand.fit(links, tension, false).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(stand.world.save() == before);
}

#[test]
fn a_belt_drives_its_body_at_its_speed_and_pulls_up_to_its_friction() {
    for (slope_deg, heading_deg, on_soil) in
        [(10.0_f64, 0.0_f64, false), (20.0, 130.0, true), (35.0, 45.0, false)]
    {
        let ((rise, level), (sin, cos)) =
            (slope_deg.to_radians().sin_cos(), heading_deg.to_radians().sin_cos());
        let gravity = [-rise * cos, -rise * sin, -level].map(|part| part * GRAVITY);
        let mut world = World::new(&with(|def: &mut SimulationDef| def.gravity = gravity)).unwrap();
        if on_soil {
            add_ground(&mut world, &steady_soil("dirt-1"), |def| def.size = [20.0; 2]);
        } else {
            add_static(&mut world, vec![block([50.0, 50.0, 1.0]).at([0.0, 0.0, -0.5])], 0.5);
        }
        let mut def = dynamic(Shape::Box { size: [2.0, 0.8, 0.4] }, 500.0, [0.0, 0.0, 0.2]);
        def.rotation_deg[2] = heading_deg;
        let body = world.add_body("crawler", &def).unwrap();
        world.set_belt(body, &with(|def: &mut BeltDef| def.speed = 0.7.into())).unwrap();
        run(&mut world, 2.0, |_| {});
        let [x, y, _] = world.body_state(body).unwrap().velocity;
        let (force, weight) = (world.belt_report(body).unwrap().unwrap().force, 500.0 * GRAVITY);
        assert!(
            (force / (weight * rise.min(0.5 * level)) - 1.0).abs() < 0.01,
            "{slope_deg}: {force}"
        );
        let expected = if rise < 0.5 * level { 0.7 } else { 2.0 * GRAVITY * (0.5 * level - rise) };
        assert!(((x * cos + y * sin) / expected - 1.0).abs() < 0.01, "{slope_deg}: {x}, {y}");
    }
}

#[test]
fn a_conveyor_carries_bodies_and_particles() {
    let mut world = world(0.01);
    let conveyor = add_static(&mut world, vec![block([20.0, 4.0, 0.2]).at([0.0, 0.0, -0.1])], 0.8);
    world.set_belt(conveyor, &BeltDef::default()).unwrap();
    world.command_belt(conveyor, 1.0).unwrap();
    let crate_ =
        world.add_body("", &dynamic(Shape::Box { size: [0.4; 3] }, 5.0, [0.0, 1.0, 0.2])).unwrap();
    let soil = world.add_soil("soil", &steady_soil("sand-1")).unwrap();
    world.add_particles(soil, &[ParticleDef::new([0.0, -1.0, 0.05], 0.05)]).unwrap();
    run(&mut world, 3.0, |_| {});
    assert!((world.body_state(crate_).unwrap().velocity[0] - 1.0).abs() < 1e-6);
    assert!((world.particles().next().unwrap().velocity[0] - 1.0).abs() < 0.01);
}
