//! Hulls and meshes against other bodies.

use super::*;

#[test]
fn every_kind_of_block_holds_under_its_friction_angle_and_slides_over_it_on_every_floor() {
    let friction = 0.4f64;
    for floor in floors() {
        for shape in blocks([0.5; 3]) {
            for (excess, heading) in [(-2f64, 0.4f64), (2.0, 0.0), (2.0, 2.0)] {
                let (sin, cos) = (friction.atan() + excess.to_radians()).sin_cos();
                let along = [heading.cos(), heading.sin(), 0.0];
                let gravity = [sin * along[0], sin * along[1], -cos].map(|part| part * GRAVITY);
                let settings =
                    with(|def: &mut SimulationDef| (def.step, def.gravity) = (0.01, gravity));
                let mut world = World::new(&settings).unwrap();
                add_static(&mut world, vec![floor.clone()], friction);
                let mut body = dynamic(shape.clone(), 500.0, [0.0, 0.0, 0.25]);
                body.friction = friction;
                let body = world.add_body("", &body).unwrap();
                run(&mut world, 1.0, |_| {});
                let start = state(&world, body);
                run(&mut world, 4.0, |_| {});
                let end = state(&world, body);
                let case =
                    format!("{shape:?} on {:?} at {excess}, {heading}: {end:?}", floor.shape);
                if excess < 0.0 {
                    assert!(distance(start.position, end.position) < 1e-4, "{case}");
                } else {
                    let gain = 4.0 * GRAVITY * (sin - friction * cos);
                    let expected = [0, 1, 2].map(|axis| start.velocity[axis] + gain * along[axis]);
                    assert!(distance(end.velocity, expected) < 0.03 * gain, "{case}");
                }
            }
        }
    }
}

#[test]
fn nothing_trips_on_the_seams_of_level_ground() {
    // Two halves whose vertices do not meet.
    let half = |count, x| Soup::sheet(count, |u, v| [10.0 * u + x, 10.0 * v, 0.0]);
    let halves = ShapeDef::new(half(31, -10.0).and(half(47, 10.0)).mesh());
    let round = [
        Shape::Sphere { radius: 0.25 },
        Shape::Capsule { radius: 0.25, length: 0.6 },
        Shape::Cylinder { radius: 0.25, length: 0.3 },
    ];
    for floor in floors().into_iter().skip(2).chain([halves]) {
        for shape in blocks([0.5; 3]).iter().chain(&round) {
            for (step, speed, friction) in [(0.002, 1.0, 0.0), (0.01, 5.0, 0.0), (0.02, 5.0, 0.1)] {
                let mut world = world(step);
                add_static(&mut world, vec![floor.clone()], friction);
                let mut body = dynamic(shape.clone(), 100.0, [-0.7, -0.3, 0.2501]);
                (body.friction, body.rotation_deg[2]) = (friction, 20.0);
                let (sin, cos) = 20f64.to_radians().sin_cos();
                body.velocity = [speed * cos, speed * sin, 0.0];
                let rolls = round.contains(shape);
                if rolls {
                    body.angular_velocity = [-sin, cos, 0.0].map(|part| part * speed / 0.25);
                }
                let body = world.add_body("", &body).unwrap();
                let case = format!("{shape:?} on {:?} at {step}", floor.shape);
                run(&mut world, 0.2, |_| {});
                run(&mut world, 1.0, |world| {
                    let state = state(world, body);
                    assert!(state.velocity[2].abs() < 1e-3, "{case}: {state:?}");
                });
                let expected = speed - if rolls { 0.0 } else { 1.2 * friction * GRAVITY };
                let left = norm(state(&world, body).velocity);
                assert!((left / expected - 1.0).abs() < 0.005, "{case}: {left}");
            }
        }
    }
}

#[test]
fn a_dropped_block_lands_on_a_face_and_a_buried_one_comes_out() {
    for floor in floors() {
        for shape in blocks([0.5; 3]) {
            for (step, z, rotation_deg) in [
                (0.005, 1.0, [20.0, 35.0, 10.0]),
                (0.02, 3.0, [50.0, 10.0, 70.0]),
                (0.01, 0.23, [1.0, 0.5, 30.0]),
            ] {
                let mut world = world(step);
                add_static(&mut world, vec![floor.clone()], 0.5);
                let mut body = dynamic(shape.clone(), 100.0, [0.1, 0.2, z]);
                body.rotation_deg = rotation_deg;
                let body = world.add_body("", &body).unwrap();
                run(&mut world, 3.0, |_| {});
                let (unrest, end) = (unrest(&mut world, body, 0.5), state(&world, body));
                let case = format!("{shape:?} on {:?} from {z}: {end:?}", floor.shape);
                assert!(unrest < 1e-4 && (end.position[2] - 0.25).abs() < 1e-4, "{case}");
            }
        }
    }
}

#[test]
fn blocks_of_any_two_kinds_stack_flush_or_askew() {
    for lower in blocks([0.5; 3]) {
        for upper in blocks([0.5; 3]) {
            for (x, yaw) in [(0.0, 0.0), (0.15, 0.0), (0.05, 45.0)] {
                let mut world = world(0.01);
                add_static(&mut world, vec![ShapeDef::new(lower.clone())], 0.5);
                let mut body = dynamic(upper.clone(), 100.0, [x, 0.0, 0.5]);
                body.rotation_deg[2] = yaw;
                let body = world.add_body("", &body).unwrap();
                run(&mut world, 0.5, |_| {});
                let (unrest, end) = (unrest(&mut world, body, 0.5), state(&world, body));
                let moved = distance(end.position, [x, 0.0, 0.5]);
                assert!(unrest < 1e-4 && moved < 2e-4, "{upper:?} on {lower:?} at {x}: {end:?}");
            }
        }
    }
}

#[test]
fn a_prism_stands_on_its_whole_end_with_few_contacts() {
    let hull = prism(64, 0.2, 1.0);
    for floor in floors() {
        for shape in [as_mesh(&hull), hull.clone(), Shape::Cylinder { radius: 0.2, length: 1.0 }] {
            // Its weight acts 0.1 m from its axis.
            let settings = with(|def: &mut SimulationDef| def.gravity = [1.2, -1.6, -10.0]);
            let mut world = World::new(&settings).unwrap();
            add_static(&mut world, vec![floor.clone()], 0.5);
            let mut body = dynamic(shape.clone(), 100.0, [0.03, 0.05, 0.5]);
            body.rotation_deg[0] = 90.0;
            let body = world.add_body("", &body).unwrap();
            run(&mut world, 1.0, |world| assert!(world.statistics().contacts <= 16));
            let (unrest, end) = (unrest(&mut world, body, 1.0), state(&world, body));
            let moved = distance(end.position, [0.03, 0.05, 0.5]);
            assert!(unrest < 1e-3 && moved < 1e-3, "{shape:?} on {:?}: {end:?}", floor.shape);
        }
    }
}

#[test]
fn a_ball_in_a_groove_is_held_by_both_sides_and_a_plank_balances_on_a_ridge() {
    for slope in [0.03, 0.2, 1.0, 3.0f64] {
        let fold = |sign: f64| Soup::sheet(4, |u, v| [u, v, sign * slope * u.abs()]).flipped(2);
        let height = 0.1 * slope.hypot(1.0);
        let cases = [(1.0, Shape::Sphere { radius: 0.1 }, height)].into_iter();
        for (sign, shape, height) in cases.chain(blocks([1.0, 0.3, 0.1]).map(|it| (-1.0, it, 0.05)))
        {
            let mut world = world(0.01);
            add_static(&mut world, vec![ShapeDef::new(fold(sign).mesh())], 0.5);
            let start = [0.0, 0.07, height + 0.001];
            let body = world.add_body("", &dynamic(shape.clone(), 10.0, start)).unwrap();
            run(&mut world, 0.3, |_| {});
            let end = state(&world, body);
            assert!(
                distance(end.position, [0.0, 0.07, height]) < 2e-4,
                "{shape:?} {slope} {end:?}"
            );
        }
    }
}

/// An open tray of sheet, on a floor, with one of each kind of shape dropped into it.
fn loaded_tray(floor: ShapeDef) -> (World, BodyId, Vec<BodyId>) {
    let mut world = world(0.01);
    add_static(&mut world, vec![floor], 0.5);
    let tray = Soup::block([1.6, 1.0, 0.6], 2, 5).flipped(2).mesh();
    let tray = world.add_body("tray", &dynamic(tray, 50.0, [0.0, 0.0, 0.3])).unwrap();
    let shapes = blocks([0.2; 3]).into_iter().chain([Shape::Sphere { radius: 0.1 }]);
    let drop = |(index, shape): (i32, Shape)| {
        let mut body = dynamic(shape, 10.0, [0.3 * f64::from(index - 2), 0.0, 0.4]);
        (body.rotation_deg, body.velocity) = ([10.0, 20.0, 0.0], [0.5, 2.5, -1.0]);
        world.add_body("", &body).unwrap()
    };
    let load = (0..).zip(shapes).map(drop).collect();
    (world, tray, load)
}

fn assert_tray_holds_its_load(floor: ShapeDef) {
    let (mut world, tray, load) = loaded_tray(floor);
    run(&mut world, 3.0, |_| {});
    let middle = state(&world, tray).position;
    assert!((middle[2] - 0.3).abs() < 1e-3, "{middle:?}");
    for body in load {
        let [x, y, z] = state(&world, body).position;
        let is_inside = (x - middle[0]).abs() < 0.75 && (y - middle[1]).abs() < 0.45;
        assert!(is_inside && (0.099..0.2).contains(&z), "{x}, {y}, {z}");
    }
    let floor = world.bodies().next().unwrap();
    let weight = -world.body_wrench(floor).unwrap().force[2];
    assert!((weight / (100.0 * GRAVITY) - 1.0).abs() < 0.01, "{weight}");
}

#[test]
fn a_dynamic_tray_holds_what_is_thrown_into_it() {
    let [block, ..] = floors();
    assert_tray_holds_its_load(block);
}

#[test]
#[ignore = "slow: `make validate` runs it"]
fn a_dynamic_tray_holds_it_on_a_mesh_too() {
    let [_, _, sheet, _] = floors();
    assert_tray_holds_its_load(sheet);
}

#[test]
fn restored_hulls_and_meshes_continue_bit_for_bit() {
    let [_, _, sheet, _] = floors();
    let (mut world, ..) = loaded_tray(sheet);
    run(&mut world, 0.3, |_| {});
    let mut copy = World::from_snapshot(Snapshot::from_bytes(&world.save()).unwrap());
    run(&mut world, 0.5, |_| {});
    run(&mut copy, 0.5, |_| {});
    assert!(world.save() == copy.save());
}
