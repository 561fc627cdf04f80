//! Tools where they should not be.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

/// Follows `points` with a bucket and with a blade, on a small, shallow terrain.
fn assert_survives(points: &[[f64; 5]], teleports: bool) {
    for mut tool in [bucket(0.02), blade(1.0, 0.7)] {
        let mut world = world(1.0 / 60.0);
        let ground = add_ground(&mut world, &library("dirt-1"), |def| {
            (def.size, def.depth) = ([4.0; 2], 0.6)
        });
        let total = account(&world, ground);
        (tool.0.motion, tool.0.path) = (Motion::Coupled, way(points, 17.0));
        let body = add_tool(&mut world, &tool);
        for count in 0..(60.0 * (points.last().unwrap()[0] + 2.0)) as u32 {
            world.follow_paths(1.0 / 60.0).unwrap();
            if teleports && count % 40 == 39 {
                let mut state = world.body_input(body).unwrap();
                state.position = [0, 1, 2]
                    .map(|axis| [1.5, 1.5, 0.5][axis] * f64::from(count * (axis as u32 + 3)).sin());
                world.teleport_body(body, &state).unwrap();
            }
            world.step(1.0 / 60.0).unwrap();
            let Wrench { force, torque } = world.body_wrench(body).unwrap();
            assert!(norm(force) < 1e8 && norm(torque) < 1e8, "{force:?} at {}", world.time());
        }
        assert_near(account(&world, ground), total, 1e-12);
        assert!(heights(&world, ground).iter().all(|height| (-0.6 - 1e-9..3.0).contains(height)));
    }
}

#[test]
fn a_tool_may_leave_the_map_either_way() {
    assert_survives(
        &[
            [0.0, 0.0, 0.0, 0.1, 20.0],
            [1.0, 0.8, 0.0, -0.2, 20.0],
            [4.0, 4.0, 0.0, -0.2, 20.0],
            [8.0, -4.0, 1.0, -0.2, 20.0],
        ],
        false,
    );
}

#[test]
fn a_tool_may_hit_the_bedrock() {
    assert_survives(
        &[
            [0.0, -1.0, 0.0, 0.1, 50.0],
            [2.0, 0.0, 0.0, -0.8, 50.0],
            [4.0, 1.0, 0.0, -0.8, -20.0],
            [5.0, 1.0, 0.0, 1.0, -40.0],
        ],
        false,
    );
}

#[test]
fn a_tool_may_start_buried_and_tumble() {
    assert_survives(
        &[
            [0.0, 0.0, 0.0, -0.5, 10.0],
            [1.0, 0.0, 0.0, -0.5, 10.0],
            [4.0, 0.5, 0.5, -0.3, 400.0],
            [5.0, 0.5, 0.5, 1.0, 0.0],
        ],
        false,
    );
}

#[test]
fn a_tool_may_be_teleported_while_it_digs() {
    assert_survives(&SCOOP, true);
}
