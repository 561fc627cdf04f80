//! A Rapier world for `with_rapier.py`: one command and its numbers to a line of input.

use cpu_time::ThreadTime;
use rapier3d::prelude::*;
use std::time::Instant;

/// The wall and CPU seconds of each step.
fn timed_steps(world: &mut PhysicsWorld, count: usize) -> Vec<f64> {
    let mut times = Vec::with_capacity(2 * count);
    for _ in 0..count {
        let (wall, cpu) = (Instant::now(), ThreadTime::now());
        world.step();
        times.extend([wall.elapsed(), cpu.elapsed()].map(|time| time.as_secs_f64()));
    }
    times
}

fn answer(numbers: impl IntoIterator<Item = f64>) {
    println!("{}", numbers.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(" "));
}

fn main() {
    let (mut world, mut bodies) = (PhysicsWorld::new(), Vec::new());
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let mut words = line.split_whitespace();
        let command = words.next().unwrap_or_default();
        let numbers: Vec<f32> = words.map(|word| word.parse().expect("a number")).collect();
        let vector = |first: usize| Vector::from_slice(&numbers[first..]);
        let dynamic = || RigidBodyBuilder::dynamic().can_sleep(false);
        match command {
            "world" => {
                world.gravity = vector(0);
                let settings = &mut world.integration_parameters;
                settings.dt = numbers[3];
                settings.num_solver_iterations = numbers[4] as usize;
                settings.length_unit = numbers[5];
                settings.warmstart_joints = true;
            }
            "contact_hz" => {
                let settings = &mut world.integration_parameters;
                settings.contact_softness.natural_frequency = numbers[0];
                settings.static_contact_softness.natural_frequency = 2.0 * numbers[0];
            }
            "wall" => {
                let slab = ColliderBuilder::cuboid(numbers[3], numbers[4], numbers[5]);
                let body = RigidBodyBuilder::fixed().translation(vector(0));
                world.insert(body, slab.friction(numbers[6]));
            }
            "sphere" => {
                let ball = ColliderBuilder::ball(numbers[3]).density(numbers[4]);
                let body = dynamic().translation(vector(0));
                bodies.push(world.insert(body, ball.friction(numbers[5])).0);
            }
            "link" => {
                let mass = MassProperties::new(Vector::ZERO, numbers[4], vector(5));
                let body = if bodies.is_empty() { RigidBodyBuilder::fixed() } else { dynamic() };
                let body = body.translation(vector(0)).rotation(Vector::Y * numbers[3]);
                bodies.push(world.insert_body(body.additional_mass_properties(mass)));
            }
            "hinge" => {
                let hinge = RevoluteJointBuilder::new(Vector::Y)
                    .local_anchor1(Vector::X * numbers[2])
                    .local_anchor2(Vector::X * -numbers[2]);
                let [first, second] = [0, 1].map(|end| bodies[numbers[end] as usize]);
                world.insert_impulse_joint(first, second, hinge);
            }
            "step" => answer(timed_steps(&mut world, numbers[0] as usize)),
            "state" => answer(bodies.iter().flat_map(|&handle| {
                let body = &world.bodies[handle];
                let (centre, axis) = (body.translation(), *body.rotation() * Vector::X);
                [centre.x, centre.y, centre.z, axis.x, axis.y, axis.z].map(f64::from)
            })),
            other => panic!("unknown command {other}"),
        }
    }
}
