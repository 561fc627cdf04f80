//! Sleeping, and filters on collisions.

use crate::rigs::*;
use gault::*;

fn drowsy() -> World {
    World::new(&with(|def: &mut SimulationDef| (def.step, def.sleep_time) = (0.01, 0.3))).unwrap()
}

fn add_floor(world: &mut World) -> BodyId {
    add_static(world, vec![block([20.0, 20.0, 1.0]).at([0.0, 0.0, -0.5])], 0.5)
}

fn add_cube(world: &mut World, position: [f64; 3]) -> BodyId {
    world.add_body("", &dynamic(Shape::Box { size: [0.4; 3] }, 10.0, position)).unwrap()
}

fn asleep<const N: usize>(world: &World, bodies: [BodyId; N]) -> [bool; N] {
    bodies.map(|body| world.is_asleep(body).unwrap())
}

fn height(world: &World, body: BodyId) -> f64 {
    world.body_state(body).unwrap().position[2]
}

#[test]
fn a_stack_sleeps_without_rows_keeps_its_weight_and_wakes_as_one() {
    let mut world = drowsy();
    let floor = add_floor(&mut world);
    let cubes =
        [[0.0, 0.0, 0.2], [0.0, 0.0, 0.6], [3.0, 0.0, 0.2]].map(|at| add_cube(&mut world, at));
    run(&mut world, 1.0, |_| {});
    assert_eq!((asleep(&world, cubes), world.statistics().rows), ([true; 3], 0));
    assert!((world.body_wrench(floor).unwrap().force[2] / (-30.0 * GRAVITY) - 1.0).abs() < 1e-6);

    let mut shot = dynamic(Shape::Sphere { radius: 0.1 }, 10.0, [-0.6, 0.0, 0.65]);
    shot.velocity[0] = 5.0;
    world.add_body("", &shot).unwrap();
    let mut twin = World::from_snapshot(Snapshot::from_bytes(&world.save()).unwrap());
    run(&mut world, 0.1, |_| {});
    assert_eq!(asleep(&world, cubes), [false, false, true]);
    assert!(world.body_state(cubes[1]).unwrap().velocity[0] > 1.5);
    run(&mut twin, 0.1, |_| {});
    assert!(twin.save() == world.save());

    world.remove_body(floor).unwrap();
    run(&mut world, 0.5, |_| {});
    assert!(height(&world, cubes[2]) < -1.0);
}

#[test]
fn a_motor_holds_its_effort_asleep_and_wakes_for_the_slowest_command() {
    let mut world = drowsy();
    let cube = add_cube(&mut world, [0.0; 3]);
    let mut def = JointDef::new(JointType::Prismatic, [0.0; 3]).along([0.0, 0.0, 1.0]);
    def.motor = Some(MotorDef::new(Control::Speed, 0.0, 1e3));
    let lift = world.add_joint("", None, cube, &def).unwrap();
    run(&mut world, 1.0, |_| {});
    assert!(world.is_asleep(cube).unwrap());
    assert!((world.joint_report(lift).unwrap().effort - 10.0 * GRAVITY).abs() < 1e-6);
    world.command_joint(lift, 1e-4).unwrap();
    run(&mut world, 2.0, |_| {});
    assert!((height(&world, cube) - 2e-4).abs() < 1e-7);
}

#[test]
fn a_sleeper_wakes_when_a_blade_digs_beside_it() {
    let mut world = drowsy();
    add_ground(&mut world, &steady_soil("sand-1"), |def| def.size = [8.0; 2]);
    let cubes = [[0.0, 0.75, 0.2], [0.0, 3.0, 0.2]].map(|at| add_cube(&mut world, at));
    let mut tool = blade(1.0, 0.5);
    tool.0.path = path(&[[1.0, -1.0, -0.3], [3.0, 1.0, -0.3]], 60.0, 0.0);
    add_tool(&mut world, &tool);
    run(&mut world, 1.0, |_| {});
    assert_eq!(asleep(&world, cubes), [true; 2]);
    let mut woke = [false; 2];
    run(&mut world, 2.0, |world| woke = [0, 1].map(|n| woke[n] || !asleep(world, cubes)[n]));
    assert_eq!(woke, [true, false]);
}

#[test]
fn filtered_bodies_fall_through_what_they_ignore() {
    let mut world = world(0.01);
    add_ground(&mut world, &steady_soil("dirt-1"), |def| {
        (def.size, def.position) = ([12.0; 2], [0.0, 0.0, -2.0])
    });
    let floor = add_floor(&mut world);
    let filter = |groups, ignore_groups, ignore_soil| {
        with(|def: &mut CollisionFilter| {
            (def.groups, def.ignore_groups, def.ignore_soil) = (groups, ignore_groups, ignore_soil)
        })
    };
    world.set_collision_filter(floor, &filter(0b10, 0b100, false)).unwrap();
    let cubes = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| add_cube(&mut world, [x, 0.0, 0.2]));
    world.set_collision_filter(cubes[1], &filter(0b100, 0, false)).unwrap();
    world.set_collision_filter(cubes[2], &filter(1, 0b10, true)).unwrap();
    for (cube, ignored) in [(3, true), (4, true), (4, false)] {
        world.ignore_pair(cubes[cube], floor, ignored).unwrap();
    }
    run(&mut world, 2.0, |_| {});
    assert_eq!(
        cubes.map(|cube| height(&world, cube).round().max(-9.0)),
        [0.0, -2.0, -9.0, -2.0, 0.0]
    );
}
