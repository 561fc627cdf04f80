//! Bodies in the ground.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

fn rock(position: [f64; 3]) -> BodyDef {
    let corners = [
        [0.2, 0.0, 0.05],
        [-0.18, 0.05, 0.0],
        [0.0, 0.19, -0.03],
        [0.03, -0.2, 0.0],
        [0.0, 0.0, 0.15],
        [0.1, 0.08, -0.14],
        [-0.08, -0.07, -0.15],
        [-0.1, 0.1, 0.1],
        [0.12, -0.12, 0.1],
    ];
    dynamic(Shape::Convex(Hull::new(&corners).unwrap()), 55.0, position)
}

#[test]
fn a_rock_stays_where_it_is_buried_and_takes_the_place_of_its_soil() {
    for depth in [0.0, 0.15, 1.0] {
        let mut world = world(1.0 / 60.0);
        let ground = add_ground(&mut world, &library("sand-1"), |def| def.cell = 0.05);
        let ball = dynamic(Shape::Sphere { radius: 0.25 }, 170.0, [0.0, 0.0, -depth]);
        let rock = world.add_body("rock", &ball).unwrap();
        run(&mut world, 5.0, |_| {});
        assert!(distance(world.body_state(rock).unwrap().position, ball.position) < 2e-3);
        assert_near(force(&world, rock)[2], 170.0 * GRAVITY, 1e-3);
        assert!(heights(&world, ground).iter().all(|&height| height == 0.0));
        let sunk = (0.25 + depth).min(0.5);
        let volume = std::f64::consts::PI * sunk * sunk * (0.25 - sunk / 3.0);
        assert_near(-world.terrain_mass(ground).unwrap().received, 1474.0 * volume, 0.05);
        world.remove_body(rock).unwrap();
        run(&mut world, 2.0, |_| {});
        let Earthworks { cut, fill, .. } = world.terrain_earthworks(ground, None).unwrap();
        assert_near(cut - fill, volume, 0.05);
    }
}

#[test]
fn a_bucket_uncovers_a_rock_feels_it_and_lifts_it() {
    // Further on, they would meet a bucket that is full.
    for (soil, place) in [
        ("dirt-1", [-0.9, 0.1, -0.03]),
        ("sand-1", [-0.75, -0.1, -0.18]),
        ("dirt-1", [-0.7, 0.0, -0.15]),
    ] {
        let deep = SCOOP.map(|[time, x, y, z, pitch]| {
            [
                time,
                x - if time == 0.0 { 0.3 } else { 0.0 },
                y,
                if z < 0.0 { -0.38 } else { z },
                pitch,
            ]
        });
        let [plain, rocky] = [false, true].map(|is_rocky| {
            let mut world = world(0.01);
            let ground = add_ground(&mut world, &library(soil), |_| {});
            let rock = is_rocky.then(|| world.add_body("rock", &rock(place)).unwrap());
            let (total, bucket) = (account(&world, ground), add_bucket(&mut world, 0.02, way(&deep, 0.0)));
            let mut fastest = 0.0f64;
            run(&mut world, 9.0, |world| fastest = rock.map_or(0.0, |it| fastest.max(norm(world.body_state(it).unwrap().velocity))));
            assert_near(account(&world, ground), total, 1e-12);
            let height = rock.map(|it| world.body_state(it).unwrap().position[2]);
            let (felt, payload) = (felt_mass(&mut world, bucket, 1.0), world.body_payload(bucket).unwrap());
            println!("{soil}: at {height:.2?} after up to {fastest:.2} m/s; feels {felt:.0} kg with {payload:.0} of soil");
            assert!(height.is_none_or(|height| height > 0.5) && fastest < 3.0);
            felt - payload
        });
        assert!((rocky - plain - 55.0).abs() < 15.0);
    }
}

#[test]
fn a_buried_boulder_resists_a_blade_more_than_its_soil_did() {
    let [plain, rocky] = [false, true].map(|is_rocky| {
        let mut world = world(0.01);
        add_ground(&mut world, &library("dirt-1"), |_| {});
        if is_rocky {
            world
                .add_body("rock", &dynamic(Shape::Box { size: [0.6; 3] }, 560.0, [0.8, 0.0, -0.35]))
                .unwrap();
        }
        let mut tool = blade(1.0, 0.8);
        tool.0.path = path(&[[0.0, 0.0, -0.15], [6.0, 0.6, -0.15]], 80.0, 0.0);
        let (blade, mut peak) = (add_tool(&mut world, &tool), 0.0f64);
        run(&mut world, 6.0, |world| peak = peak.max(draught(world, blade, 0.0)));
        peak
    });
    println!("{rocky:.0} N for {plain:.0}");
    assert!((3.0 * plain..30.0 * plain).contains(&rocky));
}

#[test]
fn a_wheel_that_starts_low_is_not_buried_once_it_has_a_joint() {
    let mut world = world(0.01);
    let ground = add_ground(&mut world, &library("dirt-1"), |_| {});
    let wheel =
        world.add_body("wheel", &dynamic(Shape::Sphere { radius: 0.3 }, 50.0, [0.0; 3])).unwrap();
    let mut lift = JointDef::new(JointType::Prismatic, [0.0; 3]);
    lift.axis = Some([0.0, 0.0, 1.0]);
    world.add_joint("lift", None, wheel, &lift).unwrap();
    assert!(world.terrain_mass(ground).unwrap().received.abs() < 1e-9);
    run(&mut world, 8.0, |_| {});
    assert!(world.body_state(wheel).unwrap().position[2] > 0.15);
}

#[test]
fn a_slab_on_a_slope_is_not_buried() {
    let mut world = world(0.01);
    add_ground(&mut world, &library("dirt-1"), |def| {
        def.heights = Some(relief(100, 0.1, |x, _| -0.176 * x))
    });
    let mut slab = dynamic(Shape::Box { size: [3.0, 1.0, 0.1] }, 100.0, [0.0, 0.0, 0.05]);
    (slab.rotation_deg[1], slab.friction) = (10.0, 0.05);
    let slab = world.add_body("slab", &slab).unwrap();
    run(&mut world, 1.0, |_| {});
    assert!(world.body_state(slab).unwrap().position[0] > 0.5);
}

#[test]
fn a_post_that_is_pushed_over_turns_about_its_foot() {
    let mut world = world(0.01);
    add_ground(&mut world, &library("dirt-1"), |_| {});
    let post = world
        .add_body("post", &dynamic(Shape::Box { size: [0.2, 0.2, 3.0] }, 80.0, [0.0, 0.0, 0.6]))
        .unwrap();
    let path = way(&[[0.0, -0.25, 0.0, 1.8, 0.0], [3.0, 0.03, 0.0, 1.8, 0.0]], 0.0);
    let shapes = vec![ShapeDef::new(Shape::Sphere { radius: 0.1 })];
    world
        .add_body(
            "",
            &with(|def: &mut BodyDef| {
                (def.motion, def.shapes, def.path) = (Motion::Prescribed, shapes, path)
            }),
        )
        .unwrap();
    run(&mut world, 3.0, |_| {});
    // It is pushed by 0.23 m at 1.8 m, and its middle is at 0.6 m.
    let moved = world.body_state(post).unwrap().position[0];
    assert!((0.23 * 0.6 / 1.8..0.23 * 1.5 / 2.7).contains(&moved), "{moved}");
}
