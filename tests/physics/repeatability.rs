//! Same input, same bits.

use crate::rigs::*;
use gault::*;

/// A dig with a few loose bodies in the way, so that every kind of state is in use.
fn busy_site() -> (World, TerrainId) {
    let (mut world, ground, _) =
        bulldozing(&steady_soil("dirt-1"), &SimulationDef::default(), 0.1, 15.0);
    let mut ball = dynamic(Shape::Sphere { radius: 0.15 }, 20.0, [-1.0, -0.2, 3.0]);
    ball.restitution = 0.7;
    world.add_body("ball", &ball).unwrap();
    for z in [0.2, 0.6] {
        world.add_body("", &dynamic(Shape::Box { size: [0.3; 3] }, 40.0, [-1.5, -0.5, z])).unwrap();
    }
    (world, ground)
}

#[test]
fn restored_state_continues_bit_for_bit() {
    let (mut world, ground) = busy_site();
    let mut saved = vec![world.save()];
    for _ in 0..5 {
        run(&mut world, 3.0, |_| {});
        saved.push(world.save());
    }
    let surface = heights(&world, ground);
    for (index, states) in saved.windows(2).enumerate() {
        let mut fresh = World::from_snapshot(Snapshot::from_bytes(&states[0]).unwrap());
        world.restore(&states[0]).unwrap();
        for world in [&mut fresh, &mut world] {
            run(world, 3.0, |_| {});
            assert!(world.save() == states[1], "from state {index}");
        }
    }
    assert_eq!(heights(&world, ground), surface);
}

#[test]
fn threads_and_simd_change_no_bit() {
    let positions = |threads, simd| {
        // Large enough for the work to be shared.
        let (mut world, walls) = Bed { side: 25, layers: 8 }
            .particles(&with(|def: &mut SimulationDef| def.particles.simd = simd));
        world.set_threads(threads).unwrap();
        run(&mut world, 1.0, |_| {});
        (centres(&world), world.body_wrench(walls).unwrap())
    };
    let one = positions(1, true);
    assert!(positions(2, true) == one && positions(3, false) == one);
}

/// One thread takes the middle sweeps in waves, and two take them one by one.
#[test]
fn many_sweeps_give_the_same_bits_on_two_threads() {
    for (side, iterations) in [(25, 3), (28, 9)] {
        let [one, two] = [1, 2].map(|threads| {
            let settings = with(|def: &mut SimulationDef| def.particles.iterations = iterations);
            let (mut world, _) = Bed { side, layers: 8 }.particles(&settings);
            world.set_threads(threads).unwrap();
            run(&mut world, 0.4, |_| {});
            world.save()
        });
        assert!(one == two, "{iterations}");
    }
}

#[test]
fn a_dig_gives_the_same_bits_on_two_threads() {
    let [one, two] = [1, 2].map(|threads| {
        let (mut world, _) = busy_site();
        world.set_threads(threads).unwrap();
        run(&mut world, 8.0, |_| {});
        world.save()
    });
    assert!(one == two);
}

#[test]
fn a_long_step_is_its_substeps_and_reports_their_mean() {
    let settings = with(|def: &mut SimulationDef| def.step = 1.0 / 64.0);
    let [(mut long, ground, blade), (mut short, other_ground, other_blade)] =
        [0, 1].map(|_| bulldozing(&steady_soil("sand-1"), &settings, 0.1, 0.0));
    long.step(3.0).unwrap();
    let mut forces = Vec::new();
    run(&mut short, 3.0, |world| forces.push(draught(world, other_blade, 0.0)));
    assert_eq!((long.time(), long.statistics().substeps), (3.0, 192));
    assert_eq!(heights(&long, ground), heights(&short, other_ground));
    assert!((draught(&long, blade, 0.0) / mean(&forces) - 1.0).abs() < 1e-12);
}

#[test]
fn a_damaged_state_is_refused_and_changes_nothing() {
    let (mut world, _) = busy_site();
    run(&mut world, 2.0, |_| {});
    let good = world.save();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for bad in [&flipped[..], &good[..good.len() - 1], b"not a state", &[]] {
        assert_eq!(world.restore(bad).unwrap_err().kind(), ErrorKind::InvalidState);
    }
    assert!(world.save() == good);
}

#[test]
fn an_id_from_an_abandoned_future_names_nothing() {
    let mut world = world(0.01);
    let (start, def) = (world.snapshot(), dynamic(Shape::Sphere { radius: 1.0 }, 1.0, [0.0; 3]));
    let abandoned = world.add_body("first", &def).unwrap();
    world.restore_snapshot(start);
    world.add_body("second", &def).unwrap();
    assert_eq!(world.body_state(abandoned).unwrap_err().kind(), ErrorKind::InvalidId);
}
