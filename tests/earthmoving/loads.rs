//! Soil that rides in a body, from a source to another terrain.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

#[test]
fn a_load_is_parked_hauled_and_tipped_onto_another_terrain() {
    let mut world = world(1.0 / 60.0);
    let [sand, dirt] =
        ["sand-1", "dirt-1"].map(|name| world.add_soil(name, &library(name)).unwrap());
    let [pit, dump] = [("pit", 0.0, 0.1), ("dump", 20.0, 0.2)].map(|(name, x, cell)| {
        world
            .add_terrain(
                name,
                dirt,
                &with(|def: &mut TerrainDef| (def.position[0], def.cell) = (x, cell)),
            )
            .unwrap()
    });
    let total = world.terrain_mass(pit).unwrap().held();
    let points =
        [[7.0, 0.0, 0.0, 1.5, 0.0], [19.0, 20.0, 0.0, 1.5, 0.0], [23.0, 20.0, 0.0, 1.5, 150.0]];
    let def = with(|def: &mut BodyDef| {
        (def.motion, def.shapes, def.path) = (Motion::Prescribed, bed(), eased(&points, 0.0))
    });
    let truck = world.add_body("truck", &def).unwrap();
    pour(&mut world, sand, [0.0, 0.0, 2.3], 200.0, 600.0);
    run(&mut world, 6.0, |_| {});
    let (count, mut forces) = (world.particles().len(), Vec::new());
    assert_eq!(world.statistics().particles, 0);
    assert_near(felt_mass(&mut world, truck, 1.0), 600.0, 1e-6);
    run(&mut world, 12.0, |world| {
        assert_eq!((world.statistics().particles, world.particles().len()), (0, count));
        assert_near(world.body_payload(truck).unwrap(), 600.0, 1e-9);
        forces.push(force(world, truck));
    });
    // It has the load's inertia: the truck sets off at 10 (π/12)² m/s².
    assert_near(
        mean(&forces[12..48].iter().map(|force| force[0]).collect::<Vec<_>>()),
        -600.0 * 0.685,
        0.05,
    );
    run(&mut world, 1.0, |world| forces.push(force(world, truck)));
    println!("{:.3}", worst_jump(&forces));
    assert!(world.statistics().particles > 0 && worst_jump(&forces) < 0.15);
    run(&mut world, 8.0, |_| {});
    assert_eq!((world.body_payload(truck).unwrap(), world.particles().len()), (0.0, 0));
    assert_near(world.weigh_terrain_soil(dump, sand).unwrap().resting, 600.0, 1e-9);
    assert_near(world.weigh_terrain(pit).unwrap().held(), total, 1e-12);
    assert_eq!(world.terrain_mass(pit).unwrap().lost, 0.0);
}

#[test]
fn a_light_bed_on_a_spring_sinks_by_its_load_awake_or_parked() {
    for park_time in [0.0, 0.5] {
        let mut world =
            World::new(&with(|def: &mut SimulationDef| def.particles.park_time = park_time))
                .unwrap();
        let soil = world.add_soil("soil", &library("gravel-1")).unwrap();
        let def = with(|def: &mut BodyDef| (def.shapes, def.mass) = (bed(), Some(50.0)));
        let (body, mut spring) =
            (world.add_body("bed", &def).unwrap(), JointDef::new(JointType::Prismatic, [0.0; 3]));
        (spring.axis, spring.stiffness, spring.damping) = (Some([0.0, 0.0, -1.0]), 1e5, 2e3);
        let spring = world.add_joint("spring", None, body, &spring).unwrap();
        pour(&mut world, soil, [0.0, 0.0, 0.8], 200.0, 800.0);
        run(&mut world, 10.0, |_| {});
        assert_eq!(world.statistics().particles == 0, park_time > 0.0);
        run(&mut world, 1.0, |world| {
            assert_near(world.joint_report(spring).unwrap().position, 850.0 * GRAVITY / 1e5, 0.01);
            assert_near(-force(world, body)[2], 800.0 * GRAVITY, 0.03);
        });
    }
}

#[test]
fn a_parked_load_wakes_for_more_soil_for_a_stone_and_when_its_body_goes() {
    let mut world = world(1.0 / 60.0);
    let ground = add_ground(&mut world, &library("sand-1"), |_| {});
    let def = with(|def: &mut BodyDef| {
        (def.motion, def.shapes, def.position) = (Motion::Static, bed(), [0.0, 0.0, 1.0])
    });
    let (bin, soil) = (world.add_body("bin", &def).unwrap(), world.find_soil("soil").unwrap());
    for turn in 1..=2 {
        pour(&mut world, soil, [0.0, 0.0, 1.8], 200.0, 400.0);
        run(&mut world, 6.0, |_| {});
        assert_eq!(world.statistics().particles, 0);
        assert_near(world.body_payload(bin).unwrap(), 400.0 * f64::from(turn), 1e-9);
    }
    let saved = world.save();
    let stone =
        world.add_body("", &dynamic(Shape::Box { size: [0.4; 3] }, 50.0, [0.0, 0.0, 2.0])).unwrap();
    run(&mut world, 2.0, |_| {});
    assert!(world.body_state(stone).unwrap().position[2] > 1.35);
    // It is parked again with the stone on it, which it goes on bearing.
    run(&mut world, 4.0, |_| {});
    assert_eq!(world.statistics().particles, 0);
    assert_near(felt_mass(&mut world, bin, 2.0), 850.0, 1e-3);
    assert!(world.body_state(stone).unwrap().position[2] > 1.35);
    world.remove_body(stone).unwrap();
    assert_near(felt_mass(&mut world, bin, 2.0), 800.0, 0.01);
    world.restore(&saved).unwrap();
    world.remove_body(bin).unwrap();
    run(&mut world, 4.0, |_| {});
    assert_near(world.terrain_earthworks(ground, None).unwrap().fill * 1474.0, 800.0, 1e-9);
}

#[test]
fn a_source_follows_its_rate_and_its_body() {
    let mut world = world(0.01);
    let ground = add_ground(&mut world, &library("sand-1"), |_| {});
    let path = way(&[[0.0, -3.0, 0.0, 0.6, 0.0], [6.0, 3.0, 0.0, 0.6, 0.0]], 0.0);
    let spreader = world
        .add_body(
            "",
            &with(|def: &mut BodyDef| (def.motion, def.path) = (Motion::Prescribed, path)),
        )
        .unwrap();
    let soil = world.find_soil("soil").unwrap();
    let source = world.add_source("chute", soil, Some(spreader), &SourceDef::default()).unwrap();
    for rate in [0.0, 50.0, 0.0] {
        world.command_source(source, rate).unwrap();
        run(&mut world, 2.0, |_| {});
    }
    assert_near(world.source_report(source).unwrap().poured_mass, 100.0, 0.015);
    let middle = cells(&world, ground, [[-1.3, -0.7], [2.0, 0.7]]);
    assert_near(world.terrain_earthworks(ground, Some(middle)).unwrap().fill * 1474.0, 100.0, 0.03);
    assert!(world.command_source(source, -1.0).unwrap_err().to_string().contains("chute.rate"));
    world.remove_body(spreader).unwrap();
    assert_eq!(world.sources().count(), 0);
}

#[test]
fn a_light_skip_with_a_thin_floor_keeps_its_load_on_the_ground_and_stands_still() {
    for park_time in [0.0, 0.5] {
        let mut world =
            World::new(&with(|def: &mut SimulationDef| def.particles.park_time = park_time))
                .unwrap();
        let ground = add_ground(&mut world, &library("dirt-1"), |_| {});
        let mut shapes = bed();
        shapes[0] = block([1.7, 1.3, 0.01]).at([0.0, 0.0, -0.005]);
        let def = with(|def: &mut BodyDef| {
            (def.shapes, def.mass, def.position[2]) = (shapes, Some(200.0), 0.01)
        });
        let (skip, sand) = (
            world.add_body("skip", &def).unwrap(),
            world.add_soil("sand", &library("sand-1")).unwrap(),
        );
        pour(&mut world, sand, [0.0, 0.0, 0.8], 200.0, 500.0);
        run(&mut world, 8.0, |_| {});
        run(&mut world, 1.0, |world| {
            assert_near(world.body_payload(skip).unwrap(), 500.0, 1e-9);
            assert!(norm(world.body_state(skip).unwrap().velocity) < 2e-3);
        });
        assert_eq!(world.terrain_earthworks(ground, None).unwrap().fill, 0.0);
    }
}

#[test]
fn a_parked_load_is_flung_off_a_table_that_spins() {
    let mut world = world(0.01);
    let soil = world.add_soil("soil", &library("gravel-1")).unwrap();
    let point = |at: u32| {
        PathPoint::new(
            4.0 + 0.01 * f64::from(at),
            [0.0; 3],
            [0.0, 0.0, (1e-4 * f64::from(at * at)).to_degrees()],
        )
    };
    let shapes = vec![block([2.4, 2.4, 0.1]).at([0.0, 0.0, -0.05])];
    let def = with(|def: &mut BodyDef| {
        (def.motion, def.shapes, def.path) =
            (Motion::Prescribed, shapes, (0..=500).map(point).collect())
    });
    let table = world.add_body("table", &def).unwrap();
    pour(&mut world, soil, [0.0, 0.0, 0.3], 100.0, 150.0);
    run(&mut world, 4.0, |_| {});
    assert_eq!(world.statistics().particles, 0);
    run(&mut world, 4.9, |_| {});
    assert!(world.body_payload(table).unwrap() < 30.0);
}
