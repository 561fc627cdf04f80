//! Hosts that integrate their own bodies, explicitly, with the ground's force held over a step.

use crate::assert_near;
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;

#[derive(Clone, Copy, Debug)]
struct Host {
    mass: f64,
    /// What gault is told, over the truth.
    told_mass: f64,
    step: f64,
    is_late: bool,
    told_delay: Delay,
    /// Whether positions advance by the old velocity, and not the new.
    is_forward_euler: bool,
    gives_load: bool,
    is_wheel: bool,
}

const PLAIN: Host = Host {
    mass: 500.0,
    told_mass: 1.0,
    step: 0.01,
    is_late: false,
    told_delay: Delay::None,
    is_forward_euler: false,
    gives_load: false,
    is_wheel: false,
};
const LATE: Host = Host { is_late: true, told_delay: Delay::OneStep, ..PLAIN };

impl Host {
    /// Its underside is 0.25 m below its origin.
    fn add(&self, mass: f64, height: f64, edit: impl FnOnce(&mut BodyDef)) -> (World, BodyId) {
        let mut world = world(self.step.min(0.005));
        let (soil, shape) = match self.is_wheel {
            true => (bekker_soil(SANDY_LOAM), Shape::Cylinder { radius: 0.25, length: 0.3 }),
            false => (SoilDef::library("gravel-1").unwrap(), Shape::Box { size: [0.6, 0.6, 0.5] }),
        };
        let cell = if self.is_wheel { 0.04 } else { 0.1 };
        add_ground(&mut world, &soil, |def| {
            (def.size, def.depth, def.cell) = ([4.0; 2], 1.0, cell)
        });
        let mut def = dynamic(shape, mass, [0.0, 0.0, height]);
        edit(&mut def);
        let body = world.add_body("block", &def).unwrap();
        if self.is_wheel {
            world.set_wheel(body, &WheelDef::default()).unwrap();
        }
        (world, body)
    }
}

/// A body that the host moves up and down.
struct Block {
    host: Host,
    world: World,
    body: BodyId,
    height: f64,
    speed: f64,
    pending: f64,
}

fn moving_up(height: f64, speed: f64) -> BodyState {
    BodyState { position: [0.0, 0.0, height], velocity: [0.0, 0.0, speed], ..BodyState::default() }
}

impl Block {
    fn new(host: Host, height: f64) -> Self {
        let (world, body) = host.add(host.mass * host.told_mass, height, |def| {
            (def.motion, def.delay) = (Motion::Coupled, host.told_delay)
        });
        Self { host, body, world, height, speed: 0.0, pending: 0.0 }
    }

    /// Returns the ground's force.
    fn step(&mut self, load: f64) -> f64 {
        let Self { host, world, body, .. } = self;
        world.drive_body(*body, &moving_up(self.height, self.speed)).unwrap();
        if host.gives_load {
            world
                .set_body_load(*body, &Wrench { force: [0.0, 0.0, load], torque: [0.0; 3] })
                .unwrap();
        }
        world.step(host.step).unwrap();
        let mut force = world.body_wrench(*body).unwrap().force[2];
        if host.is_late {
            std::mem::swap(&mut force, &mut self.pending);
        }
        let before = self.speed;
        self.speed += ((force + load) / host.mass - GRAVITY) * host.step;
        self.height += host.step * if host.is_forward_euler { before } else { self.speed };
        force
    }
}

/// What is wrong with a block that is dropped 20 mm, unless it rests and carries its weight from 3 s
/// on; and any warnings.
fn drop_block(host: Host) -> (Option<String>, Vec<String>) {
    let (mut block, mut worst) = (Block::new(host, 0.27), [0.0f64; 2]);
    for count in 0..(3.5 / host.step) as u32 {
        let force = block.step(0.0);
        if f64::from(count) * host.step >= 2.9 {
            worst = [
                worst[0].max(block.speed.abs()),
                worst[1].max((force / (host.mass * GRAVITY) - 1.0).abs()),
            ];
        }
    }
    let Host { mass, told_mass, step, is_late, told_delay, is_forward_euler, is_wheel, .. } = host;
    let case = (mass, told_mass, step, is_late, told_delay, is_forward_euler, is_wheel);
    (
        (worst[0] >= 2e-3 || worst[1] >= 0.02).then(|| format!("{case:?}: {worst:.4?}")),
        block.world.take_warnings(),
    )
}

fn assert_all_rest(hosts: impl Iterator<Item = Host>, may_warn: bool) {
    let faults = hosts.flat_map(|host| {
        let (fault, warnings) = drop_block(host);
        fault.into_iter().chain(
            warnings
                .into_iter()
                .filter(move |_| !may_warn)
                .map(move |it| format!("{host:?}: {it}")),
        )
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn sweep(host: Host, masses: &[f64], steps: &[f64]) -> impl Iterator<Item = Host> {
    let of_mass = move |&mass: &f64| {
        steps.iter().flat_map(move |&step| {
            [false, true].map(|is_forward_euler| Host { mass, step, is_forward_euler, ..host })
        })
    };
    masses.iter().flat_map(of_mass)
}

const STEPS: [f64; 5] = [0.001, 0.002, 0.005, 0.01, 0.02];

#[test]
fn a_hosts_block_comes_to_rest_at_any_mass_step_and_delay() {
    assert_all_rest(
        [PLAIN, LATE]
            .into_iter()
            .flat_map(|host| sweep(host, &[20.0, 100.0, 500.0, 3e3, 20e3], &STEPS)),
        false,
    );
}

#[test]
fn so_does_its_wheel() {
    let hosts = [PLAIN, LATE].map(|host| Host { is_wheel: true, ..host });
    assert_all_rest(hosts.into_iter().flat_map(|host| sweep(host, &[20.0, 500.0], &STEPS)), false);
}

#[test]
fn an_unknown_delay_serves_either_master() {
    let hosts = [PLAIN, LATE].map(|host| Host { told_delay: Delay::Unknown, ..host });
    assert_all_rest(
        hosts.into_iter().flat_map(|host| sweep(host, &[20.0, 500.0, 20e3], &STEPS[..4])),
        false,
    );
}

#[test]
fn a_mass_may_be_three_times_too_high_or_too_low() {
    let told = |host| [1.0 / 3.0, 0.5, 1.5, 2.0, 3.0].map(|told_mass| Host { told_mass, ..host });
    assert_all_rest(
        [PLAIN, LATE]
            .into_iter()
            .flat_map(told)
            .flat_map(|host| sweep(host, &[20.0, 500.0], &[0.001, 0.005])),
        true,
    );
    assert_all_rest(
        told(PLAIN).into_iter().flat_map(|host| sweep(host, &[20.0, 500.0], &[1.0 / 60.0])),
        true,
    );

    let mut block = Block::new(Host { told_mass: 3.0, ..PLAIN }, 0.27);
    (0..100).for_each(|_| _ = block.step(0.0));
    assert_near(block.world.interface_report(block.body).unwrap().unwrap().mass, 500.0, 0.01);
    assert!(
        block
            .world
            .take_warnings()
            .iter()
            .any(|it| it.contains("\"block\"") && it.contains("lighter"))
    );
}

#[test]
fn a_wrong_delay_gets_a_warning_that_gives_the_right_one() {
    for (host, advice) in [
        (Host { is_late: true, ..PLAIN }, "set delay = 1"),
        (Host { is_late: false, ..LATE }, "set delay = 0"),
    ] {
        for host in sweep(host, &[20.0, 500.0], &[0.005, 0.02]) {
            let (fault, warnings) = drop_block(host);
            assert!(
                fault.is_none() || warnings.iter().any(|it| it.contains(advice)),
                "{fault:?}: {warnings:?}"
            );
        }
    }
    assert!(drop_block(Host { is_late: true, mass: 20.0, ..PLAIN }).0.is_some());
}

#[test]
fn a_hosts_quarter_car_meets_the_same_one_built_inside() {
    // 450 kg on a spring over 50 kg is let go with the spring slack.
    const SPRING: [f64; 2] = [3e4, 2e3];
    let inside = |host: Host| {
        let (mut world, wheel) = host.add(50.0, 0.25, |_| {});
        let body = world
            .add_body("", &dynamic(Shape::Sphere { radius: 0.3 }, 450.0, [0.0, 0.0, 1.5]))
            .unwrap();
        let along_z =
            || JointDef::new(JointType::Prismatic, [0.0, 0.0, 1.0]).along([0.0, 0.0, 1.0]);
        let mut strut = along_z();
        (strut.stiffness, strut.damping) = (SPRING[0], SPRING[1]);
        world.add_joint("", Some(wheel), body, &strut).unwrap();
        world.add_joint("", None, body, &along_z()).unwrap();
        (0..(2.0 / host.step) as u32).map(move |_| {
            world.step(host.step).unwrap();
            [
                world.body_wrench(wheel).unwrap().force[2],
                1.5 - world.body_state(body).unwrap().position[2],
            ]
        })
    };
    let hosts =
        [(PLAIN, 0.001, false), (LATE, 0.001, false), (PLAIN, 0.005, false), (LATE, 0.005, true)];
    for ((host, step, gives_load), is_wheel) in
        hosts.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let host = Host { mass: 50.0, step, gives_load, is_wheel, ..host };
        let (mut wheel, mut height, mut speed) = (Block::new(host, 0.25), 0.25f64, 0.0f64);
        let errors = inside(host).map(|[force, sag]| {
            let push = SPRING[0] * (wheel.height - height) + SPRING[1] * (wheel.speed - speed);
            speed += (push / 450.0 - GRAVITY) * step;
            height += speed * step;
            [
                (wheel.step(-push) - force) / (500.0 * GRAVITY),
                (0.25 - height - sag) / (450.0 * GRAVITY / SPRING[0]),
            ]
        });
        let worst = errors
            .skip((0.1 / step) as usize)
            .fold([0.0f64; 2], |worst, it: [f64; 2]| [0, 1].map(|at| worst[at].max(it[at].abs())));
        println!(
            "{step} {} {gives_load} {is_wheel}: {worst:.4?} {:.4} {:?}",
            host.is_late,
            wheel.height - 0.25,
            wheel.world.take_warnings()
        );
        assert!(worst.iter().all(|&error| error < 0.05));
    }
}

#[test]
fn a_host_that_applies_the_stiffness_implicitly_needs_no_mass() {
    for host in [false, true]
        .into_iter()
        .flat_map(|is_wheel| sweep(Host { is_wheel, ..PLAIN }, &[20.0, 500.0], &[0.001, 0.005]))
    {
        let (mut world, body) =
            host.add(1.0, 0.27, |def| (def.motion, def.mass) = (Motion::Coupled, None));
        let (Host { mass, step, .. }, mut height, mut speed, mut force) = (host, 0.27, 0.0f64, 0.0);
        for _ in 0..(3.0 / step) as u32 {
            world.drive_body(body, &moving_up(height, speed)).unwrap();
            world.step(step).unwrap();
            let Impedance { stiffness, damping, .. } = world.body_impedance(body).unwrap().unwrap();
            force = world.body_wrench(body).unwrap().force[2];
            speed += step * (force - mass * GRAVITY)
                / (mass + step * (damping[2][2] + step * stiffness[2][2]));
            height += step * speed;
        }
        assert!(speed.abs() < 2e-3, "{host:?}: {speed}");
        assert_near(force, mass * GRAVITY, 0.02);
    }
}

#[test]
fn a_blocks_stiffness_is_that_of_a_half_space() {
    let (mut world, body) =
        PLAIN.add(1.0, 0.249, |def| (def.motion, def.mass) = (Motion::Coupled, None));
    world.step(0.01).unwrap();
    let (signals, soil) = (Signals::of(&world), SoilDef::library("gravel-1").unwrap());
    let stiffness = signals[signals.find("block.stiffness[3]").unwrap()].get(&world).unwrap();
    // A rigid square punch (Gorbunov-Possadov).
    assert_near(
        stiffness,
        soil.youngs_modulus / (1.0 - soil.poissons_ratio.powi(2)) * 0.6 / 0.88,
        0.05,
    );
    assert_near(stiffness * 0.001, world.body_wrench(body).unwrap().force[2], 0.05);
}

#[test]
fn a_host_may_give_the_wrench_and_read_the_pose() {
    let (mut world, body) =
        PLAIN.add(500.0, 0.25, |def| (def.load_inputs, def.friction) = (true, 0.5));
    let signals = Signals::of(&world);
    let push = &signals[signals.find("block.load_force[1]").unwrap()];
    run(&mut world, 1.0, |_| {});
    let [held, sliding]: [f64; 2] = [0.4, 0.6].map(|share| {
        push.set(&mut world, share * 500.0 * GRAVITY).unwrap();
        run(&mut world, 1.0, |_| {});
        world.body_state(body).unwrap().velocity[0]
    });
    assert!(held.abs() < 1e-3);
    assert_near(sliding, 0.1 * GRAVITY, 0.05);
}

#[test]
fn inputs_follow_their_rates_within_a_step() {
    let mut world = world(0.001);
    let ball = |motion, input, mass: Option<f64>, y| {
        let mut def = dynamic(Shape::Sphere { radius: 0.1 }, 1.0, [0.0, y, 0.0]);
        (def.motion, def.input, def.mass, def.load_inputs) = (motion, input, mass, mass.is_some());
        def
    };
    let bodies = [
        ("state", ball(Motion::Coupled, CoupledInput::State, None, 0.0)),
        ("pose", ball(Motion::Coupled, CoupledInput::Pose, None, 1.0)),
        ("free", ball(Motion::Dynamic, CoupledInput::State, Some(2.0), 2.0)),
    ];
    let [state, pose, free] = bodies.map(|(name, def)| world.add_body(name, &def).unwrap());
    let signals = Signals::of(&world);
    let rates = [
        ("state.velocity[1]", 4.0),
        ("pose.position[1]", 3.0),
        ("pose.orientation[4]", 0.5),
        ("free.load_force[1]", 8.0),
    ];
    let rates = rates.map(|(name, rate)| (&signals[signals.find(name).unwrap()], rate));
    world.step_with_rates(0.5, &rates).unwrap();
    let [state, pose, free] = [state, pose, free].map(|body| world.body_state(body).unwrap());
    assert_near(state.position[0], 4.0 * 0.5 * 0.5 / 2.0, 1e-9);
    assert_near(pose.position[0], 1.5, 1e-9);
    assert_near(pose.orientation[3], 0.25f64.sin(), 1e-9);
    assert_near(free.velocity[0], 8.0 * 0.5 * 0.5 / 2.0 / 2.0, 1e-9);
    assert_eq!(rates[3].0.get(&world).unwrap(), 0.0);
    let output = &signals[signals.find("free.position[1]").unwrap()];
    assert!(
        world.step_with_rates(0.1, &[(output, 1.0)]).is_err()
            && world.step_with_rates(0.1, &[(rates[0].0, f64::NAN)]).is_err()
    );
    assert_eq!(world.time(), 0.5);
}

#[test]
fn without_a_host_it_comes_to_rest_as_a_dynamic_body_does() {
    for delay in [Delay::None, Delay::OneStep, Delay::Unknown] {
        let (mut world, body) =
            PLAIN.add(500.0, 0.5, |def| (def.motion, def.delay) = (Motion::Coupled, delay));
        run(&mut world, 3.0, |_| {});
        assert_near(world.body_wrench(body).unwrap().force[2], 500.0 * GRAVITY, 1e-3);
        assert_eq!(world.take_warnings(), [""; 0]);
    }
}
