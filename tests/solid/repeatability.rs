//! The same bits on any threads and lanes, and after a restore.

use crate::rigs::solids::*;
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;

fn rolling(size: [f64; 3], spacing: f64, method: SolidMethod, simd: bool) -> (World, SolidId) {
    let mut world =
        World::new(&with(|def: &mut SimulationDef| (def.step, def.particles.simd) = (0.01, simd)))
            .unwrap();
    let mut def = lane(size, spacing, method);
    def.wake_distance = Some(0.3);
    let solid = add_solid(&mut world, &forest(), &def);
    add_wheel(&mut world, 1200.0, 0.3, &[[0.0, -2.0], [2.0, 2.0]]);
    (world, solid)
}

#[test]
fn threads_and_lanes_change_no_bit() {
    let [one, three, scalar] = [(1, true), (3, true), (1, false)].map(|(threads, simd)| {
        let (mut world, solid) = rolling([6.0, 2.0, 0.6], 0.075, SolidMethod::Fast, simd);
        world.set_threads(threads).unwrap();
        run(&mut world, 0.4, |_| {});
        assert!(world.solid_report(solid).unwrap().awake_particles > 4096, "too few for threads");
        particles(&world, solid)
    });
    assert!(one == three && one == scalar);
}

#[test]
fn a_restored_solid_continues_bit_for_bit_while_tiles_wake_and_sleep() {
    for (method, spacing) in [(SolidMethod::Fast, 0.1), (SolidMethod::Implicit, 0.3)] {
        let (mut world, solid) = rolling([9.0, 1.8, 0.6], spacing, method, true);
        let (mut counts, mut saved) = (Vec::new(), world.save());
        for _ in 0..12 {
            let mut copy = World::from_snapshot(Snapshot::from_bytes(&saved).unwrap());
            run(&mut world, 0.17, |_| {});
            run(&mut copy, 0.17, |_| {});
            saved = world.save();
            assert!(copy.save() == saved, "{method:?} at {} s", world.time());
            counts.push(world.solid_report(solid).unwrap().awake_particles);
        }
        assert!(counts.iter().any(|count| *count != counts[0]), "{counts:?}");
    }
}
