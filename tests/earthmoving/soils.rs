//! Several soils in one terrain, and what a host reads and sets.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

fn assert_cycles_keep_each_soil(count: usize) {
    let (mut world, ground, soils) = dig_and_dump(count);
    let start = soils.map(|soil| world.terrain_soil_mass(ground, soil).unwrap().held());
    for _ in 0..count {
        run(&mut world, CYCLE / 2.0, |_| {});
        let carried = |soil| world.particles().filter(|particle| particle.soil == soil).count();
        assert!(soils.into_iter().all(|soil| carried(soil) > 20));
        run(&mut world, CYCLE / 2.0, |_| {});
    }
    let errors = [0, 1, 2].map(|at| {
        let mass = world.weigh_terrain_soil(ground, soils[at]).unwrap();
        ((mass.held() + mass.lost) / start[at] - 1.0).abs()
    });
    println!("{errors:?}");
    assert!(errors.iter().all(|&error| error < 1e-12));
    // The first load lies where it was tipped, mixed.
    let (aside, mut shares) = (-0.8 * count as f64, [0.0; 200]);
    let pile = cells(&world, ground, [[2.0, aside - 0.5], [4.0, aside + 0.5]]);
    world.read_terrain_soil_share(ground, pile, 0.05, soils[1], &mut shares).unwrap();
    assert!(shares.iter().filter(|share| (0.1..0.9).contains(*share)).count() > 30, "{shares:.1?}");
}

#[test]
fn dug_soil_keeps_its_kind_and_its_mass() {
    assert_cycles_keep_each_soil(3);
}

#[test]
#[ignore = "slow; make validate runs it"]
fn it_does_so_for_a_hundred_cycles() {
    assert_cycles_keep_each_soil(100);
}

fn layered(
    edit: impl FnOnce(&mut TerrainDef, [SoilId; 3]),
) -> Result<(World, TerrainId, [SoilId; 3])> {
    let mut world = world(0.01);
    let soils = ["sand-1", "dirt-2", "forest"]
        .map(|name| world.add_soil(name, &steady_soil(name)).unwrap());
    let ground = world.add_terrain("ground", soils[0], &with(|def| edit(def, soils)))?;
    Ok((world, ground, soils))
}

#[test]
fn regions_replace_strata_and_are_weighed_exactly() {
    let (world, ground, soils) = layered(|def, soils| {
        def.layers = vec![LayerDef::new(soils[1], 0.5)];
        let mut ell = SoilRegionDef::new(
            soils[2],
            vec![[0.0, 0.0], [9.0, 0.0], [9.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]],
        );
        (ell.top, ell.bottom) = (0.25, Some(1.0));
        def.regions = vec![ell];
    })
    .unwrap();
    // What is on the terrain of the region is 7 m².
    let volumes = [50.0 - 7.0 * 0.25, 150.0 - 7.0 * 0.5, 7.0 * 0.75];
    for ((soil, volume), density) in soils.into_iter().zip(volumes).zip([1474.0, 1474.0, 2000.0]) {
        assert_near(world.terrain_soil_mass(ground, soil).unwrap().held(), volume * density, 1e-12);
    }
    let at = |x: f64, y: f64, depth| {
        world
            .terrain_soils(ground, cells(&world, ground, [[x, y], [x + 0.1, y + 0.1]]), depth)
            .unwrap()
            .next()
            .unwrap()
    };
    assert_eq!(
        [0.1, 0.3, 1.1, 2.1].map(|depth| at(0.5, 2.0, depth)),
        [Some(soils[0]), Some(soils[2]), Some(soils[1]), None]
    );
    assert_eq!(at(2.0, 2.0, 0.3), Some(soils[0]));
}

#[test]
fn a_blade_feels_the_soil_that_it_is_in() {
    let draughts = [0.3, 0.1, 1e-3].map(|depth| {
        let (mut world, ..) =
            layered(|def, soils| def.layers = vec![LayerDef::new(soils[1], depth)]).unwrap();
        let mut tool = blade(1.0, 0.8);
        tool.0.path = path(&[[0.0, 0.0, -0.2], [1.0, 0.05, -0.2]], 60.0, 0.0);
        let blade = add_tool(&mut world, &tool);
        run(&mut world, 0.3, |_| {});
        draught(&world, blade, 0.0)
    });
    let [weak, strong] = ["sand-1", "dirt-2"]
        .map(|soil| Cut { soil, rake_deg: 60.0, friction: 0.4, ..Cut::PLAIN }.least_force());
    for (draught, expected) in draughts.into_iter().zip([weak, (weak + strong) / 2.0, strong]) {
        assert_near(draught, expected, 0.15);
    }
}

#[test]
fn a_host_sets_heights_compaction_and_soil_and_reads_cut_and_fill() {
    let (mut world, ground, soils) = layered(|_, _| {}).unwrap();
    let (total, since) = (account(&world, ground), world.terrain_revision(ground).unwrap());
    let [pit, pad] =
        [[[-3.0, -1.0], [-1.0, 1.0]], [[1.0, 0.0], [4.0, 1.0]]].map(|it| cells(&world, ground, it));
    world.set_terrain_heights(ground, pit, &[-0.05; 400]).unwrap();
    world.set_terrain_heights(ground, pad, &[0.06; 300]).unwrap();
    run(&mut world, 0.5, |_| {});
    let (all, part) = (
        world.terrain_earthworks(ground, None).unwrap(),
        world.terrain_earthworks(ground, Some(pad)).unwrap(),
    );
    assert_near(all.cut, 0.2, 1e-9);
    assert_near(all.fill, 0.18, 1e-9);
    assert!(part.cut == 0.0 && (part.fill - all.fill).abs() < 1e-9);
    assert_near(world.terrain_mass(ground).unwrap().received, -0.02 * 1474.0, 1e-9);
    assert!(world.changed_regions(ground, since).unwrap().count() > 0);

    world.set_terrain_soil(ground, pad, [0.0, 0.2], soils[2]).unwrap();
    assert_near(world.weigh_terrain_soil(ground, soils[2]).unwrap().held(), 0.6 * 2000.0, 1e-12);
    world.set_terrain_compaction(ground, pad, [0.0, 0.2], &[0.1; 300]).unwrap();
    let mut read = [0.0; 300];
    world.read_terrain_compaction(ground, pad, 0.1, &mut read).unwrap();
    assert!(read.iter().all(|value| (value - 0.1).abs() < 1e-12));
    assert_near(world.terrain_height_at(ground, [2.0, 0.5]).unwrap(), 0.04, 1e-9);
    assert_near(account(&world, ground), total, 1e-12);
}

#[test]
fn bad_edits_and_bad_geology_are_refused_and_change_nothing() {
    let (mut world, ground, soils) = layered(|_, _| {}).unwrap();
    let (before, region) = (world.save(), Region { column: 0, row: 0, columns: 2, rows: 1 });
    let geology = |edit: fn(&mut TerrainDef, [SoilId; 3])| layered(edit).map(drop);
    for (outcome, expected) in [
        (world.set_terrain_heights(ground, region, &[0.1]), "heights has 1 numbers"),
        (
            world.set_terrain_heights(ground, region, &[0.1, -2.5]),
            "heights[2] is -2.5, below the bedrock",
        ),
        (world.set_terrain_heights(ground, region, &[0.1, f64::NAN]), "heights[2]"),
        (world.set_terrain_heights(ground, Region { column: 99, ..region }, &[0.1; 2]), "region"),
        (world.set_terrain_compaction(ground, region, [0.0, 1.0], &[0.1, 1.0]), "values[2]"),
        (world.set_terrain_compaction(ground, region, [0.5, 0.2], &[0.1; 2]), "bottom"),
        (world.set_terrain_soil(ground, region, [f64::NAN, 1.0], soils[1]), "top"),
        (world.set_terrain_soil(ground, region, [0.0, 1.0], SoilId::from_bits(7)), "soil"),
        (geology(|def, soils| def.layers = vec![LayerDef::new(soils[1], 2.0)]), "layers[1].depth"),
        (
            geology(|def, soils| {
                def.regions = vec![SoilRegionDef::new(soils[1], vec![[0.0; 2]; 2])]
            }),
            "regions[1].outline",
        ),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(world.save() == before);
}
