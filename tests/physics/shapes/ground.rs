//! Hulls and meshes on terrain.

use super::*;

fn site(step: f64, gravity: [f64; 3], height: impl Fn(f64, f64) -> f64) -> World {
    let settings = with(|def: &mut SimulationDef| (def.step, def.gravity) = (step, gravity));
    let mut world = World::new(&settings).unwrap();
    add_ground(&mut world, &steady_soil("dirt-1"), |def| {
        (def.size, def.cell, def.heights) = ([16.0; 2], 0.1, Some(relief(160, 0.1, &height)));
    });
    world
}

#[test]
fn every_kind_of_block_holds_under_its_friction_angle_and_slides_over_it_on_terrain() {
    for shape in blocks([0.5; 3]) {
        for excess in [-2f64, 2.0] {
            let (sin, cos) = (0.4f64.atan() + excess.to_radians()).sin_cos();
            let mut world = site(0.01, [GRAVITY * sin, 0.0, -GRAVITY * cos], |_, _| 0.0);
            let mut body = dynamic(shape.clone(), 200.0, [-4.0, 0.0, 0.25]);
            body.friction = 0.4;
            let body = world.add_body("", &body).unwrap();
            run(&mut world, 1.0, |_| {});
            let start = state(&world, body);
            run(&mut world, 4.0, |_| {});
            let (end, gain) = (state(&world, body), 4.0 * GRAVITY * (sin - 0.4 * cos));
            if excess < 0.0 {
                assert!(distance(start.position, end.position) < 1e-4, "{shape:?}: {end:?}");
            } else {
                let gained = end.velocity[0] - start.velocity[0];
                assert!((gained / gain - 1.0).abs() < 0.03, "{shape:?}: {end:?}");
            }
        }
    }
}

#[test]
fn a_finely_faceted_roller_rolls_down_a_slope_with_little_resistance() {
    let hull = prism(720, 0.4, 0.5);
    for shape in [as_mesh(&hull), hull] {
        for step in [0.002, 0.01, 0.02] {
            let (sin, cos) = 8f64.to_radians().sin_cos();
            let mut world = site(step, [GRAVITY * sin, 0.0, -GRAVITY * cos], |_, _| 0.0);
            let body = dynamic(shape.clone(), 200.0, [-4.0, 0.0, 0.4]);
            let body = world.add_body("", &body).unwrap();
            run(&mut world, 2.0, |world| {
                let z = state(world, body).position[2];
                assert!((z - 0.4).abs() < 2e-3, "{shape:?} at {step}: {z} at {}", world.time());
                assert!(world.statistics().contacts <= 12);
            });
            // A cylinder gains 2/3 g (sin − resistance).
            let resistance = sin - state(&world, body).velocity[0] / (2.0 * 2.0 / 3.0 * GRAVITY);
            assert!((0.0..0.02).contains(&resistance), "{shape:?} at {step}: {resistance}");
        }
    }
}

#[test]
fn a_block_rests_on_bumps_that_are_between_its_corners() {
    let ridges = |x: f64, _| 0.1 * (-((x.abs() - 0.55) / 0.2).powi(2)).exp();
    for shape in blocks([2.0, 1.0, 0.2]).into_iter().skip(1) {
        for step in [0.002, 0.02] {
            let mut world = site(step, [0.0, 0.0, -GRAVITY], ridges);
            let body =
                world.add_body("", &dynamic(shape.clone(), 200.0, [0.0, 0.0, 0.25])).unwrap();
            run(&mut world, 2.0, |_| {});
            let (unrest, end) = (unrest(&mut world, body, 0.5), state(&world, body));
            assert!(unrest < 1e-4 && (end.position[2] - 0.2).abs() < 0.005, "{shape:?}: {end:?}");
        }
    }
}

#[test]
fn a_mesh_far_from_its_origin_turns_about_its_own_centre_of_mass() {
    let mut world = World::new(&with(|def: &mut SimulationDef| def.gravity = [0.0; 3])).unwrap();
    let mut body =
        dynamic(Soup::block([0.5; 3], 1, 6).moved([3.0, 0.0, 0.0]).mesh(), 1.0, [0.0; 3]);
    (body.angular_velocity[2], body.velocity[1]) = (1.0, -3.0);
    let body = world.add_body("", &body).unwrap();
    run(&mut world, 1.0, |_| {});
    let expected = [3.0 - 3.0 * 1f64.cos(), -3.0 * 1f64.sin(), 0.0];
    assert!(distance(state(&world, body).position, expected) < 1e-9);
}
